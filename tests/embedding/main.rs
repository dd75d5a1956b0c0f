//! zonelight on a device that it borrows: every point of the embedding contract, driven through the
//! examples' own raw-ash engine.

#[allow(dead_code)]
#[path = "../assets/support/containers.rs"]
mod containers;
#[path = "../../examples/embed_gbuffer/engine.rs"]
mod engine;
#[path = "../../examples/embed_forward/forward.rs"]
mod forward;
#[path = "../../examples/host/mod.rs"]
mod host;
#[path = "../support/mod.rs"]
mod support;

mod air_alone;
mod blocks;
mod bounds;
mod command_buffers;
mod conventions;
mod deferred;
mod depths;
mod device;
mod exports;
mod frames;
mod gbuffer;
mod hazards;
mod host_draws;
mod large_worlds;
mod lent_shadows;
mod lent_textures;
mod memory;
mod motion;
mod oblique;
mod one_sun_map;
mod own_picture;
mod packaging;
mod prepare;
mod rig;
mod scenes;
mod views;
mod wall;
