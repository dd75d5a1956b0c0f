//! `[ground]`.

use glam::UVec2;

use crate::{
    Ground, HeightMap, Object, Relief, Scene,
    assets::{
        document::{
            Table,
            form::{BOOL, EXTENT, NUMBER, VEC2},
        },
        error::Result,
        importer::Importer,
    },
};

const BAKED_RESOLUTION: UVec2 = UVec2::splat(512);

/// Gives `bake`, if the table has it.
pub fn read(importer: &mut Importer<'_>, table: &Table<'_>) -> Result<Option<bool>> {
    let mut ground = Ground::default();
    table.set("height", NUMBER, &mut ground.height)?;
    let (bake, resolution) = (table.get("bake", BOOL)?, table.get("resolution", EXTENT)?);
    let (size, center) = (table.get("size", VEC2)?, table.get("center", VEC2)?);
    let (scale, texture) = (table.get("scale", NUMBER)?, importer.texture(table, "texture")?);
    table.finish()?;

    if bake == Some(true) {
        table.forbid(&["texture"], "the ground is baked")?;
        ground.relief = Relief::Baked(resolution.unwrap_or(BAKED_RESOLUTION));
    } else if bake.is_none() {
        table.forbid(&["resolution"], "`bake` is not set")?;
    }
    if let Some(texture) = texture {
        let map = HeightMap::new(texture, size.ok_or_else(|| table.missing("size"))?);
        let map = map.with_center(center.unwrap_or(map.center));
        ground.relief = Relief::Map(map.with_scale(scale.unwrap_or(map.scale)));
    } else {
        table.forbid(&["size", "center", "scale"], "there is no texture")?;
    }
    importer.scene.set_ground(ground)?;
    Ok(bake)
}

/// For a file that leaves `bake` out.
pub fn bake_if_marked(scene: &mut Scene) -> Result {
    let ground = *scene.ground();
    if ground.relief == Relief::Flat && scene.iter::<Object>().any(|(_, object)| object.ground) {
        scene.set_ground(ground.with_relief(Relief::Baked(BAKED_RESOLUTION)))?;
    }
    Ok(())
}
