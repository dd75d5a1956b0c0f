//! The scene's copy on the device. Each part follows the scene's journals, and uploads only what
//! changed.

#![forbid(unsafe_code)]

mod atlas;
mod batches;
mod blocks;
mod canvas;
mod canvases;
mod draw_data;
mod interned;
mod lent_textures;
mod lights;
mod map_pages;
mod maps;
mod material_image;
mod material_maps;
mod materials;
mod meshes;
mod motion;
mod objects;
mod paint_batches;
mod placeholders;
mod poses;
mod seating;
mod stale_tiles;
mod texels;
mod zone_cubes;
mod zone_facets;
mod zone_probes;
mod zone_textures;
mod zone_volumes;
mod zones;

pub(crate) use self::{
    batches::{BatchCounts, DrawState, Run},
    canvas::PaintJob,
    canvases::Canvases,
    draw_data::{DrawData, Salvage},
    lent_textures::LentTextures,
    lights::{LightShadow, Lights},
    map_pages::MAP_PAGE,
    maps::{MapKind, Maps},
    material_maps::MaterialMaps,
    motion::Motion,
    objects::{ChangedObjects, Objects},
    placeholders::Placeholders,
    texels::HALF_FORMAT,
    zone_cubes::{CUBE_LEVELS, Unfiltered},
    zones::Zones,
};
