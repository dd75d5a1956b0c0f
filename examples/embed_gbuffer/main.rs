//! Only the atmosphere, inside a deferred engine with its own objects, G-buffer, shadow maps and
//! standard depth.
//!
//! The scene holds zones, lights and the mask, and nothing else. zonelight classifies the engine's
//! objects from a buffer of their bounds, and then lights the G-buffer and adds the air.
//!
//!     cargo run --example embed_gbuffer -- picture.png

mod engine;
#[path = "../host/mod.rs"]
mod host;

use engine::{Engine, Lighting};
use host::{Frames, Prop, Props, Result, ShadowAtlas, ShadowStyle, temple};
use image::imageops::{self, FilterType};
use zonelight::{
    Atmosphere, Camera, HostBounds, ImageState, Projection, ash::vk, glam::camera::rh::proj::vulkan,
};

const FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;

fn main() -> Result {
    host::run_example(|gpu, size| {
        let (scene, props) = (temple::atmosphere()?, temple::props());
        // A prop's object index is its place among the bounds.
        let bounds = gpu.buffer(&props.iter().map(Prop::bounds).collect::<Vec<_>>())?;
        let bounds = HostBounds::new(bounds.raw, props.len() as u32);
        let meshes = Props::new(gpu, (0..).zip(&props))?;

        // SAFETY: the device meets the requirements and outlives the atmosphere, and `frames`,
        // which is dropped first, waits for all that it recorded.
        let mut atmosphere = unsafe { Atmosphere::new(gpu.lend()) }?;
        // Antialiasing is the engine's own. This one draws large, and shrinks the picture.
        let drawn_size = size * 2;
        let engine = Engine::new(gpu, &atmosphere, &scene, Lighting::ByResolve, drawn_size)?;
        let image = gpu.image(FORMAT, drawn_size)?;
        let mut frames = Frames::new(gpu, 1)?;

        // zonelight reads the depth convention from the engine's own matrix.
        let aspect = size.x as f32 / size.y as f32;
        let projection = vulkan::perspective(0.8, aspect, 0.3, 200.0);
        let camera = Camera::looking_at([-0.3, 2.0, 11.0], [-3.5, 3.2, -12.0]);
        let camera = camera.with_projection(Projection::Matrix(projection));

        let style = ShadowStyle { side: 1024, ends: &[12.0, 35.0, 80.0], reversed: false };
        let layout = atmosphere.descriptor_set_layout();
        let shadows = ShadowAtlas::new(gpu, layout, &scene, &props, (&camera, aspect), style)?;

        let frame = frames.begin()?.with_bounds(bounds);
        shadows.draw(frame.commands);
        // SAFETY: the frame is recording and is submitted next, and the images are as described.
        unsafe {
            let mut air = atmosphere.begin(&frame, &scene)?;
            let mut view = air.view_with_shadows(&camera, drawn_size, &shadows.lend())?;
            let gbuffer = engine.draw(frame.commands, &view, &camera, &meshes);
            view.resolve(
                &gbuffer,
                &image.lend(ImageState::UNDEFINED, ImageState::TRANSFER_SOURCE),
            )?;
            air.finish();
        }
        frames.submit()?;
        frames.wait()?;

        Ok(imageops::resize(&gpu.picture(&image)?, size.x, size.y, FilterType::Triangle))
    })
}
