//! `zonelight bench`: times a standard workload, waiting for the device after every frame.

mod report;
mod workload;

use std::{
    io::{self, Write},
    path::PathBuf,
    time::{Duration, Instant},
};

use serde_json::json;
use zonelight::{
    ResolveStage,
    assets::{check_picture_path, save_picture},
    limits,
    standalone::{Device, DeviceOptions, Offscreen, Shot},
};

use self::{
    report::Samples,
    workload::{Recipe, Workload},
};
use crate::Result;

const SIZE: [u32; 2] = [1280, 720];
const WARM_UP_FRAMES: u32 = 5;
/// The `classify` workload's two runs.
const FEW_ZONES: u32 = 1024;
const MANY_ZONES: u32 = 16_384;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Name {
    /// 1,000 cubes, 16 zones and 16 lights.
    Yard,
    /// 10,000 cubes, 256 zones and 64 lights.
    Town,
    /// 100,000 cubes, 1,024 zones and 256 lights.
    City,
    /// The town under a mask that 64 lanterns repaint.
    Night,
    /// The night with ground fog.
    NightFog,
    /// Classifies 1,000,000 moving objects among 1,024 zones, and then 16,384.
    Classify,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Stage {
    Fragment,
    Compute,
}

#[derive(clap::Args)]
pub struct Arguments {
    workload: Name,
    /// Prints one JSON object.
    #[arg(long)]
    json: bool,
    /// Gives the sun four cascades of 2048 texels.
    #[arg(long)]
    shadows: bool,
    /// Leaves the zones out.
    #[arg(long)]
    no_zones: bool,
    /// Moves nothing.
    #[arg(long)]
    still: bool,
    /// Saves a picture of frame 0.
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// How many frames to time.
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
    /// In place of the workload's own number.
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..limits::OBJECTS as i64))]
    cubes: Option<u32>,
    /// Pixels, in place of 1280x720.
    #[arg(long, value_name = "WxH", value_parser = crate::parse_size)]
    size: Option<zonelight::glam::UVec2>,
    /// The stage that resolves, in place of the device's default.
    #[arg(long)]
    resolve: Option<Stage>,
}

impl Arguments {
    fn recipe(&self) -> Recipe {
        let (cubes, zones, lights, moving_stride) = match self.workload {
            Name::Yard => (1000, 16, 16, 10),
            Name::Town | Name::Night | Name::NightFog => (10_000, 256, 64, 10),
            Name::City => (100_000, 1024, 256, 10),
            Name::Classify => (1_000_000, MANY_ZONES, 0, 1),
        };
        Recipe {
            cubes: self.cubes.unwrap_or(cubes),
            zones: if self.no_zones { 0 } else { zones },
            lights,
            moving_stride: if self.still { 0 } else { moving_stride },
            shadows: self.shadows,
            night: matches!(self.workload, Name::Night | Name::NightFog),
            ground_fog: self.workload == Name::NightFog,
        }
    }

    /// Also gives the time from `started` to the end of the first frame.
    fn measure(
        &self,
        device: &Device,
        recipe: Recipe,
        started: Instant,
    ) -> Result<(Samples, Duration)> {
        let (mut workload, mut offscreen) = (Workload::new(recipe)?, Offscreen::new(device)?);
        let (shot, size) = (Shot::new(workload.camera), self.size.unwrap_or(SIZE.into()));
        let (mut samples, mut first_frame) = (Samples::default(), None);
        for frame in 0..WARM_UP_FRAMES + self.frames {
            let start = Instant::now();
            workload.advance(frame)?;
            let edits = start.elapsed();
            match self.workload {
                Name::Classify => offscreen.update(&workload.scene)?,
                _ => offscreen.draw(&workload.scene, &shot, size)?,
            }
            first_frame.get_or_insert(started.elapsed());
            if frame >= WARM_UP_FRAMES {
                samples.add(start.elapsed(), edits, offscreen.stats());
            }
        }
        if let Some(path) = &self.png {
            workload.advance(0)?;
            save_picture(path, &offscreen.render(&workload.scene, &shot, size)?)?;
        }
        Ok((samples, first_frame.unwrap_or_default()))
    }
}

pub fn run(arguments: &Arguments, started: Instant) -> Result {
    arguments.png.iter().try_for_each(check_picture_path)?;
    let device =
        Device::new(DeviceOptions::default().with_resolve_stage(match arguments.resolve {
            None => ResolveStage::Auto,
            Some(Stage::Fragment) => ResolveStage::Fragment,
            Some(Stage::Compute) => ResolveStage::Compute,
        }))?;
    let recipe = arguments.recipe();
    let (samples, first_frame) = arguments.measure(&device, recipe, started)?;
    let mut report = samples.report(&device.info().name, first_frame);
    if arguments.workload == Name::Classify && !arguments.no_zones {
        let (few, _) =
            arguments.measure(&device, Recipe { zones: FEW_ZONES, ..recipe }, started)?;
        report["classify_ms"] = json!({
            FEW_ZONES.to_string(): few.pass("classify"),
            MANY_ZONES.to_string(): samples.pass("classify"),
        });
    }

    let mut out = io::stdout().lock();
    Ok(if arguments.json {
        writeln!(out, "{report}")
    } else {
        report::write_table(&mut out, &report, 0)
    }?)
}
