//! The scene's copy on the device. Each part follows the scene's journals, and uploads only what
//! changed.

#![forbid(unsafe_code)]

mod atlas;
mod batches;
mod canvas;
mod content;
mod interned;
mod lights;
mod maps;
mod material_maps;
mod meshes;
mod objects;
mod paint_batches;
mod placeholders;
mod texels;
mod zone_textures;
mod zones;

pub(crate) use self::{
    batches::{DrawState, Run},
    canvas::PaintJob,
    content::Content,
    lights::Lights,
    maps::{Map, Maps},
    material_maps::MaterialMaps,
    objects::{List, Objects},
    placeholders::Placeholders,
    texels::HALF_FORMAT,
    zone_textures::CUBE_LEVELS,
    zones::Zones,
};
