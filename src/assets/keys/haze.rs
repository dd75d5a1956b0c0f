//! A zone's `haze`.

use glam::Vec3;

use super::shape::read_blend;
use crate::{
    Haze, HazeBillow,
    assets::{
        document::{
            Reader,
            form::{COLOR, NUMBER, PER_AXIS, SHARES, WIND},
        },
        error::Result,
        importer::Importer,
    },
};

pub fn read(importer: &mut Importer<'_>, table: &Reader<'_>) -> Result<Haze> {
    let mut haze = Haze::default();
    table.set("color", COLOR, &mut haze.color)?;
    table.set("density", PER_AXIS, &mut haze.density)?;
    read_blend(table, &mut haze.blend, &mut haze.blend_faces)?;
    table.set("falloff", NUMBER, &mut haze.falloff)?;
    table.set("level", NUMBER, &mut haze.level)?;
    haze.texture = importer.texture(table, "texture")?;
    haze.billow = table.nested("billow", read_billow)?;
    read_scattering(importer, table, &mut haze.scatter, &mut haze.anisotropy)?;
    Ok(haze)
}

/// Ground fog has these keys too.
pub fn read_scattering(
    importer: &mut Importer<'_>,
    table: &Reader<'_>,
    scatter: &mut Vec3,
    anisotropy: &mut f32,
) -> Result {
    table.set("scatter", SHARES, scatter)?;
    table.set("anisotropy", NUMBER, anisotropy)?;
    if !table.has("scatter") {
        importer.warn_of_unused(table, &["anisotropy"], "there is no `scatter`");
    }
    Ok(())
}

fn read_billow(table: &Reader<'_>) -> Result<HazeBillow> {
    let mut billow = HazeBillow::default();
    table.set("amount", NUMBER, &mut billow.amount)?;
    table.set("size", NUMBER, &mut billow.size)?;
    table.set("wind", WIND, &mut billow.wind)?;
    Ok(billow)
}
