//! zonelight's air over a picture that wgpu drew, with shafts cut by wgpu's own shadow map.
//!
//!     cargo run --manifest-path examples/wgpu_host/Cargo.toml -- picture.png [--validate]

mod air;
mod device;
mod engine;
#[cfg(test)]
mod tests;
mod validation;
mod world;

use image::RgbaImage;
use zonelight::glam::UVec2;

use crate::{air::Air, engine::Engine, world::World};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn draw(world: &World, size: UVec2, validate: bool) -> Result<RgbaImage> {
    let (device, queue) = device::open(validate)?;
    let engine = Engine::new(&device, world, size);
    let mut air = Air::new(&device)?;
    queue.submit([engine.draw(&device)]);
    air.submit(&queue, world, &engine)?;
    engine.read_picture(&device, &queue)
}

fn main() -> Result {
    const USAGE: &str = "the arguments are OUTPUT.png [--validate]";
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let (output, validate) = match &arguments[..] {
        [output] => (output, false),
        [output, flag] if flag == "--validate" => (output, true),
        _ => return Err(USAGE.into()),
    };
    validation::listen();
    draw(&World::new()?, UVec2::new(1280, 720), validate)?.save(output)?;
    validation::check()
}
