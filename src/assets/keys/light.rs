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
    table.set("light_mask", BITS, &mut light.light_mask)?;
    table.set("view_mask", BITS, &mut light.view_mask)?;
    if !light.is_directional() && (light.fill || light.bounce != glam::Vec3::ZERO) {
        let path = table.path();
        importer.warn(format_args!("{path}: only a directional light has `fill` and `bounce`"));
    }
    if light.is_directional() && std::mem::take(&mut light.hide_in_dark) {
        importer.warn_of_unused(table, &["hide_in_dark"], "a directional light has no position");
    }
    Ok(())
}
