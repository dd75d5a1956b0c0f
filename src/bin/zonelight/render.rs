//! `zonelight render`: one picture of a scene.

use std::path::PathBuf;

use zonelight::{
    DebugView, Tonemap,
    assets::{check_picture_path, save_picture},
    glam::UVec2,
    standalone::{Capture, Device, DeviceOptions, Offscreen, Shot},
};

use crate::Result;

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
    crate::bake::Lighter::new(&arguments.scene, arguments.validate).light(&mut file.scene)?;
    let is_exr = arguments.output.extension().is_some_and(|it| it.eq_ignore_ascii_case("exr"));
    if is_exr {
        file.scene.set_settings(file.scene.settings().with_tonemap(Tonemap::None))?;
    }
    if let Some(size) = arguments.size {
        file.set_size(size);
    }

    let (shot, size) = (Shot::new(file.camera).with_debug_view(arguments.view), file.size);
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
    Ok(save_picture(&arguments.output, &picture)?)
}
