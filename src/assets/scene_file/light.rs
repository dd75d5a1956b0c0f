//! `[[light]]`.

use glam::Vec3;

use crate::{
    Light, LightId, LightKind,
    assets::{
        document::{
            Reader,
            form::{COLOR, NUMBER, PAIR, VEC3},
        },
        error::Result,
        importer::Importer,
        keys::{self, light::KINDS},
    },
};

pub fn read(importer: &mut Importer<'_>, table: &Reader<'_>) -> Result<LightId> {
    let mut light = Light::point(Vec3::ZERO);
    light.kind = table.require_choice("type", KINDS)?;
    let vectors = [
        ("position", &mut light.position, LightKind::Directional),
        ("direction", &mut light.direction, LightKind::Point),
    ];
    for (key, field, optional_for) in vectors {
        if light.kind != optional_for && !table.has(key) {
            return Err(table.missing(key));
        }
        table.set(key, VEC3, field)?;
    }
    table.set("color", COLOR, &mut light.color)?;
    table.set("intensity", NUMBER, &mut light.intensity)?;
    table.set("range", NUMBER, &mut light.range)?;
    if let Some(degrees) = table.get("cone", PAIR)? {
        light.cone = degrees.map(f32::to_radians);
    }
    keys::light::read(importer, table, &mut light)?;
    Ok(importer.scene.add(light)?)
}
