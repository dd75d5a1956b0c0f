//! `zonelight render`: one picture of a scene.

use std::path::PathBuf;

use zonelight::{
    DebugView, Tonemap,
    assets::{check_picture_path, save_picture},
    glam::UVec2,
    standalone::{Capture, Device, DeviceOptions, Offscreen, Shot},
};

use crate::{Result, supersample};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .toml, .gltf or .glb file.
    scene: PathBuf,
    /// A .png file, or an .exr file for exposed linear light with no tone map.
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Pixels, in place of the scene's own size.
    #[arg(long, value_name = "WxH", value_parser = crate::parse_size)]
    size: Option<UVec2>,
    /// One of the scene's named cameras, in place of its main one.
    #[arg(long, value_name = "NAME")]
    camera: Option<String>,
    /// Seconds, for what the wind moves, in place of the scene's own time.
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    time: Option<f64>,
    /// Draws N by N samples for each pixel, and averages them.
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=8))]
    supersample: u32,
    /// What to show.
    #[arg(long, default_value = "final", value_parser = crate::debug_view_parser())]
    view: DebugView,
    /// Runs under the validation layer, and fails on any warning.
    #[arg(long)]
    validate: bool,
    /// Also saves a RenderDoc capture of the frame.
    #[arg(long, value_name = "FILE.rdc")]
    capture: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result {
    check_picture_path(&arguments.output)?;
    let mut file = crate::load(&arguments.scene)?;
    if let Some(size) = arguments.size {
        file.set_size(size);
    }
    if let Some(name) = &arguments.camera {
        file.camera = crate::camera_named(&file, name)?;
    }
    let size = supersample::drawn_size(file.size, arguments.supersample)?;
    let mut settings = *file.scene.settings();
    settings.time = arguments.time.unwrap_or(settings.time);
    let is_exr = arguments.output.extension().is_some_and(|it| it.eq_ignore_ascii_case("exr"));
    if is_exr {
        settings.tonemap = Tonemap::None;
    }
    // After the bake, which is of the file as it stands.
    crate::bake::light(&arguments.scene, &mut file.scene, arguments.validate)?;
    file.scene.set_settings(settings)?;

    let shot = Shot::new(file.camera).with_debug_view(arguments.view);
    // On a device of its own, since RenderDoc would mute validation.
    if let Some(path) = &arguments.capture {
        let device = Device::new(DeviceOptions::default().with_renderdoc(true))?;
        let mut offscreen = Offscreen::new(&device)?.with_float(is_exr);
        let capture = Capture::start(&device)?;
        offscreen.draw(&file.scene, &shot, size)?;
        capture.save(path)?;
    }

    let device = Device::new(DeviceOptions::default().with_validation(arguments.validate))?;
    let mut offscreen = Offscreen::new(&device)?.with_float(is_exr);
    let picture = offscreen.render(&file.scene, &shot, size)?;
    let stats = offscreen.stats();
    if stats.haze_dropped > 0 {
        let pixels = stats.haze_dropped;
        crate::tell("warning", format_args!("{pixels} pixels crossed more hazy zones than count"));
    }
    if stats.shadows_over_budget > 0 {
        let lights = stats.shadows_over_budget;
        let advice = "raise render.local_shadow_maps";
        crate::tell("warning", format_args!("{lights} lights got no shadow; {advice}"));
    }
    drop(offscreen);
    device.close()?;
    let picture = supersample::averaged(picture, arguments.supersample)?;
    Ok(save_picture(&arguments.output, &picture)?)
}
