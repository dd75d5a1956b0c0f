//! The whole renderer inside an engine that owns the device, the frame loop and the image.
//!
//! It draws a view and a map into two rectangles of one image, with two frames in flight.
//!
//!     cargo run --example embed_renderer -- picture.png

#[path = "../host/mod.rs"]
mod host;

use host::{Frames, Prop, Result, temple};
use zonelight::{Camera, ImageState, Projection, Rect, Renderer, View, ash::vk};

const FORMAT: vk::Format = vk::Format::R8G8B8A8_SRGB;

fn main() -> Result {
    host::run_example(|gpu, size| {
        let mut scene = temple::atmosphere()?;
        Prop::add_all(&temple::props(), &mut scene, true)?;

        // SAFETY: the device meets the requirements and outlives the renderer, and `frames`, which
        // is dropped first, waits for all that it recorded.
        let mut renderer = unsafe { Renderer::new(gpu.lend()) }?;
        renderer.prepare(&scene, FORMAT)?;
        let image = gpu.image(FORMAT, size)?;
        let mut frames = Frames::new(gpu, 2)?;

        let overhead = Camera::looking_at([-3.0, 30.0, -7.0], [-3.0, 0.0, -7.0]);
        let overhead = overhead.with_projection(Projection::Orthographic(36.0)).with_far(200.0);
        for step in [0.0, 1.0] {
            let eye = Camera::looking_at([4.2, 2.8, 13.0 - step], [-2.5, 3.0, -12.0]);
            let eye = eye.with_projection(Projection::Perspective(0.8)).with_far(200.0);

            // The second view finds the image as the first one leaves it.
            let picture = image.lend(ImageState::UNDEFINED, ImageState::COLOR_ATTACHMENT);
            let map = image.lend(ImageState::COLOR_ATTACHMENT, ImageState::TRANSFER_SOURCE);
            let map = map.with_rect(Rect::new(size - size.y * 3 / 10, [size.y * 3 / 11; 2]));
            let mut views = [View::new(eye, picture), View::new(overhead, map)];

            let frame = frames.begin()?;
            // SAFETY: the frame is recording, and is submitted next.
            unsafe { renderer.record(&frame, &scene, &mut views) }?;
            frames.submit()?;
        }
        frames.wait()?;

        for (purpose, bytes) in &renderer.stats().memory {
            println!("{purpose:?}: {} KiB", bytes >> 10);
        }
        gpu.picture(&image)
    })
}
