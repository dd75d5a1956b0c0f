//! `[ground]`, and a mask's own.

use glam::UVec2;

use crate::{
    Ground, HeightMap, Object, Relief,
    assets::{
        document::{
            Reader,
            form::{BOOL, EXTENT, NUMBER, VEC2},
        },
        error::Result,
        importer::Importer,
    },
    scene::check,
};

/// Whether the file has the ground baked, which may depend on objects that come later.
pub struct Baking {
    bake: Option<bool>,
    resolution: UVec2,
}

impl Default for Baking {
    fn default() -> Self {
        Self { bake: None, resolution: UVec2::splat(512) }
    }
}

pub fn read(importer: &mut Importer<'_>, table: &Reader<'_>) -> Result<Baking> {
    let (ground, baking) = read_keys(importer, table)?;
    importer.scene.set_ground(ground)?;
    Ok(baking)
}

/// It is baked only if it says so: the objects marked `ground` may be another storey's.
pub fn read_own(importer: &mut Importer<'_>, table: &Reader<'_>) -> Result<Ground> {
    let (mut ground, baking) = read_keys(importer, table)?;
    match baking.bake {
        Some(true) => ground.relief = Relief::Baked(baking.resolution),
        _ => importer.warn_of_unused(table, &["resolution"], "the ground is not baked"),
    }
    importer.scene.check_ground(&ground)?;
    Ok(ground)
}

fn read_keys(importer: &mut Importer<'_>, table: &Reader<'_>) -> Result<(Ground, Baking)> {
    let mut ground = Ground::default();
    table.set("height", NUMBER, &mut ground.height)?;
    let mut baking = Baking { bake: table.get("bake", BOOL)?, ..Baking::default() };
    table.set("resolution", EXTENT, &mut baking.resolution)?;
    let (size, center) = (table.get("size", VEC2)?, table.get("center", VEC2)?);
    let (scale, texture) = (table.get("scale", NUMBER)?, importer.texture(table, "texture")?);
    table.finish()?;

    if baking.bake != Some(false) {
        check::resolution(baking.resolution)?;
    }
    if baking.bake == Some(true) {
        table.forbid(&["texture"], "the ground is baked")?;
    }
    if let Some(texture) = texture {
        let map = HeightMap::new(texture, size.ok_or_else(|| table.missing("size"))?);
        let map = map.with_center(center.unwrap_or(map.center));
        ground.relief = Relief::Map(map.with_scale(scale.unwrap_or(map.scale)));
    } else {
        importer.warn_of_unused(table, &["size", "center", "scale"], "there is no texture");
    }
    Ok((ground, baking))
}

impl Baking {
    /// Call it once the objects are in the scene. `table` is the file's `[ground]`.
    pub fn apply(self, importer: &mut Importer<'_>, table: Option<Reader<'_>>) -> Result {
        let ground = *importer.scene.ground();
        let is_flat = ground.relief == Relief::Flat;
        let is_marked = || importer.scene.iter::<Object>().any(|(_, object)| object.ground);
        if self.bake.unwrap_or_else(|| is_flat && is_marked()) {
            importer.scene.set_ground(ground.with_relief(Relief::Baked(self.resolution)))?;
        } else if let Some(table) = table.filter(|_| self.bake.is_none()) {
            let reason =
                if is_flat { "no object is marked `ground`" } else { "the texture gives it" };
            importer.warn_of_unused(&table, &["resolution"], reason);
        }
        Ok(())
    }
}
