//! The engine's one pass, into a multisampled image.

use image::RgbaImage;
use zonelight::{
    Atmosphere, Camera, DefaultZone, Fog, Haze, HostBounds, ImageState, Light, Look, Material,
    Scene, Tonemap,
    ash::vk::{self, Format},
    glam::UVec2,
};

use crate::host::{Form, Frames, Gpu, PipelineDesc, Prop, Props, Rendering, Result, temple};

const COLOR_FORMAT: Format = Format::R8G8B8A8_SRGB;
const DEPTH_FORMAT: Format = Format::D32_SFLOAT;
const SAMPLES: vk::SampleCountFlags = vk::SampleCountFlags::TYPE_4;

pub fn camera() -> Camera {
    Camera::looking_at([0.9, 2.4, 11.5], [-3.0, 3.0, -12.0]).with_far(150.0)
}

/// The temple in a low haze that its lamps light. It has no sky, since that is the engine's, and
/// none of what this engine lacks: shadows, bloom and a tone map.
pub fn scene() -> Result<Scene> {
    let mut scene = temple::atmosphere()?;
    scene.set_settings(scene.settings().with_tonemap(Tonemap::None).with_bloom(0.0))?;
    let haze = Haze::new([0.03, 0.03, 0.08], 0.025).with_falloff(0.15).with_scatter([0.25; 3]);
    let look = Look::new(scene.default_zone().look.ambient).with_fog(Fog::NONE).with_haze(haze);
    scene.set_default_zone(DefaultZone::new(look))?;
    let lights: Vec<_> = scene.iter::<Light>().map(|(light, _)| light).collect();
    for light in lights {
        scene.edit(light, |light| light.shadows = false)?;
    }
    Ok(scene)
}

pub fn draw(gpu: &Gpu, scene: &Scene, props: &[Prop], size: UVec2) -> Result<RgbaImage> {
    let camera = camera();
    // A prop's object index is its place among the bounds.
    let bounds = gpu.buffer(&props.iter().map(Prop::bounds).collect::<Vec<_>>())?;
    let bounds = HostBounds::new(bounds.raw, props.len() as u32);
    let props = Props::new(gpu, (0..).zip(props))?;
    let sky_box = Prop::new(Form::Cube, camera.position, [10.0; 3], Material::default());
    let sky_box = Props::new(gpu, [(0, &sky_box)])?;

    // SAFETY: the device meets the requirements and outlives the atmosphere, and `frames`, which is
    // dropped first, waits for all that it recorded.
    let mut atmosphere = unsafe { Atmosphere::new(gpu.lend()) }?;
    let desc = PipelineDesc {
        set_layout: atmosphere.descriptor_set_layout(),
        features: Atmosphere::features(scene),
        color_formats: &[COLOR_FORMAT],
        depth_format: DEPTH_FORMAT,
        samples: Some(SAMPLES),
        ..PipelineDesc::default()
    };
    let surfaces =
        gpu.pipeline(PipelineDesc { fragment: Some(include_str!("surface.frag")), ..desc })?;
    let sky = gpu.pipeline(PipelineDesc { fragment: Some(include_str!("sky.frag")), ..desc })?;
    let picture = gpu.image(COLOR_FORMAT, size)?;
    let rendering = Rendering {
        colors: &[gpu.multisampled(COLOR_FORMAT, size, SAMPLES)?],
        resolved: Some(&picture),
        depth: &gpu.multisampled(DEPTH_FORMAT, size, SAMPLES)?,
        farthest: 0.0,
    };
    let mut frames = Frames::new(gpu, 1)?;

    let frame = frames.begin()?.with_bounds(bounds);
    let commands = frame.commands;
    // SAFETY: the frame is recording, and is submitted next.
    let mut air = unsafe { atmosphere.begin(&frame, scene) }?;
    // There is no resolve: the view is only the descriptor set that the shaders read.
    let view = air.view(&camera, size)?;
    gpu.render(commands, rendering, || {
        let set = Some(view.descriptor_set());
        let viewpoint = (view.clip_from_offset(), camera.position);
        let depth_test = (vk::CompareOp::GREATER_OR_EQUAL, 0.0);
        props.draw(commands, &surfaces, set, viewpoint, depth_test);
        sky_box.draw(commands, &sky, set, viewpoint, depth_test);
    });
    air.finish();
    gpu.transition(commands, &picture, ImageState::COLOR_ATTACHMENT, ImageState::TRANSFER_SOURCE);
    frames.submit()?;
    frames.wait()?;
    gpu.picture(&picture)
}
