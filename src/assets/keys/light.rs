//! The keys of a light that `KHR_lights_punctual` lacks.

use crate::{
    Light, LightKind,
    assets::{
        document::{
            Reader,
            form::{BITS, BOOL, COLOR, NUMBER},
        },
        error::Result,
        importer::Importer,
    },
};

pub const KINDS: &[(&str, LightKind)] = &[
    ("directional", LightKind::Directional),
    ("point", LightKind::Point),
    ("spot", LightKind::Spot),
];

/// Lays the table's keys over `light`.
pub fn read(importer: &mut Importer<'_>, table: &Reader<'_>, light: &mut Light) -> Result {
    table.set("shadows", BOOL, &mut light.shadows)?;
    table.set("fill", BOOL, &mut light.fill)?;
    table.set("bounce", COLOR, &mut light.bounce)?;
    table.set("scatter", NUMBER, &mut light.scatter)?;
    table.set("bake", BOOL, &mut light.bake)?;
    table.set("hide_in_dark", BOOL, &mut light.hide_in_dark)?;
    table.set("hide_until_explored", BOOL, &mut light.hide_until_explored)?;
    table.set("light_mask", BITS, &mut light.light_mask)?;
    table.set("view_mask", BITS, &mut light.view_mask)?;
    if !light.is_directional() && (light.fill || light.bounce != glam::Vec3::ZERO) {
        let path = table.path();
        let message = format_args!("{path}: only a directional light has `fill` and `bounce`");
        importer.warn_in(table, message);
    }
    let is_directional = light.is_directional();
    for (key, hides) in [
        ("hide_in_dark", &mut light.hide_in_dark),
        ("hide_until_explored", &mut light.hide_until_explored),
    ] {
        if is_directional && std::mem::take(hides) {
            importer.warn_of_unused(table, &[key], "a directional light has no position");
        }
    }
    Ok(())
}
