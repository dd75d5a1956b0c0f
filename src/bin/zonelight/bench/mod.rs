//! `zonelight bench`: times a workload or a scene file, waiting for the device after every frame.

mod army;
mod field;
mod keep;
mod keep_plan;
mod nave;
mod nested;
mod report;
mod workload;

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use clap::ValueEnum;
use serde_json::json;
use zonelight::{
    ResolveStage,
    assets::{check_picture_path, save_picture},
    glam::UVec2,
    limits,
    standalone::{Device, DeviceOptions, Offscreen, Shot},
};

use self::{
    army::Army, field::Field, keep::Keep, nave::Nave, nested::Nested, report::Samples,
    workload::Workload,
};
use crate::Result;

const SIZE: [u32; 2] = [1280, 720];
const WARM_UP_FRAMES: u32 = 5;
/// The `classify` workload's two runs.
const FEW_ZONES: u32 = 1024;
const MANY_ZONES: u32 = 16_384;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Name {
    /// 256 rooms in rows, each with 16 textured props and a shadowed lamp.
    Keep,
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
    /// A hall of haze, lit by a sun through its windows, 16 lamps and a torch.
    Nave,
    /// Boxes of haze, one inside another.
    Nested,
    /// 2,000 units that walk among 5,000 walls, and explore.
    Army,
}

#[derive(Clone, PartialEq)]
enum Subject {
    Standard(Name),
    File(PathBuf),
}

fn parse_subject(text: &str) -> std::result::Result<Subject, String> {
    if Path::new(text).extension().is_some() {
        return Ok(Subject::File(text.into()));
    }
    Name::from_str(text, false).map(Subject::Standard).map_err(|_| subjects())
}

fn subjects() -> String {
    let names = Name::value_variants().iter().filter_map(Name::to_possible_value);
    let lines = names.map(|name| {
        format!("\n  {:<10} {}", name.get_name(), name.get_help().cloned().unwrap_or_default())
    });
    format!("A .toml, .gltf or .glb file, or one of:{}", lines.collect::<String>())
}

#[derive(Clone, Copy, ValueEnum)]
enum Stage {
    Fragment,
    Compute,
}

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_parser = parse_subject, help = subjects())]
    workload: Subject,
    /// Prints one JSON object.
    #[arg(long)]
    json: bool,
    /// Gives the sun four cascades of 2048 texels.
    #[arg(long)]
    shadows: bool,
    /// Leaves the zones out.
    #[arg(long)]
    no_zones: bool,
    /// Leaves the nave's haze unlit.
    #[arg(long)]
    no_scatter: bool,
    /// Adds ambient occlusion to the nave.
    #[arg(long)]
    occlusion: bool,
    /// The rooms along each side of the keep.
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..=128))]
    rooms: u32,
    /// Gives the keep's props no levels of detail.
    #[arg(long)]
    no_lods: bool,
    /// Draws what is hidden too.
    #[arg(long)]
    no_occlusion_culling: bool,
    /// The nave's length, in bays of 6 m with two lamps each.
    #[arg(long, default_value_t = 8, value_parser = clap::value_parser!(u32).range(2..=10_000))]
    bays: u32,
    /// How many boxes are nested.
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=128))]
    zones: u32,
    /// How many units the army has.
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=32_000))]
    units: u32,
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
    /// Pixels, in place of 1280x720, or a file's own size.
    #[arg(long, value_name = "WxH", value_parser = crate::parse_size)]
    size: Option<UVec2>,
    /// The stage that resolves, in place of the device's default.
    #[arg(long)]
    resolve: Option<Stage>,
}

/// A workload, and the pixels to draw it at.
struct Run {
    workload: Box<dyn Workload>,
    size: UVec2,
}

impl Arguments {
    /// `classify` runs with `classify_zones`.
    fn run(&self, classify_zones: u32) -> Result<Run> {
        let size = self.size.unwrap_or(SIZE.into());
        let name = match &self.workload {
            Subject::Standard(name) => *name,
            Subject::File(path) => {
                let mut file = crate::load(path)?;
                crate::bake::light(path, &mut file.scene, false)?;
                file.set_size(self.size.unwrap_or(file.size));
                return Ok(Run { size: file.size, workload: Box::new(file) });
            }
        };
        let (cubes, zones, lights, moving_stride) = match name {
            Name::Yard => (1000, 16, 16, 10),
            Name::Town | Name::Night | Name::NightFog => (10_000, 256, 64, 10),
            Name::City => (100_000, 1024, 256, 10),
            Name::Classify => (1_000_000, classify_zones, 0, 1),
            Name::Army => return Ok(Run { workload: Box::new(Army::new(self.units)?), size }),
            Name::Nested => return Ok(Run { workload: Box::new(Nested::new(self.zones)?), size }),
            Name::Keep => {
                let recipe = keep::Recipe {
                    rooms: self.rooms,
                    with_lods: !self.no_lods,
                    moves: !self.still,
                };
                return Ok(Run { workload: Box::new(Keep::new(recipe)?), size });
            }
            Name::Nave => {
                let recipe = nave::Recipe {
                    bays: self.bays,
                    scatters: !self.no_scatter,
                    occludes: self.occlusion,
                    moves: !self.still,
                };
                return Ok(Run { workload: Box::new(Nave::new(recipe)?), size });
            }
        };
        let field = Field::new(field::Recipe {
            cubes: self.cubes.unwrap_or(cubes),
            zones: if self.no_zones { 0 } else { zones },
            lights,
            moving_stride: if self.still { 0 } else { moving_stride },
            shadows: self.shadows,
            night: matches!(name, Name::Night | Name::NightFog),
            ground_fog: name == Name::NightFog,
        })?;
        Ok(Run { workload: Box::new(field), size })
    }

    fn only_classifies(&self) -> bool {
        self.workload == Subject::Standard(Name::Classify)
    }

    /// Also gives the time from `started` to the end of the first frame.
    fn measure(
        &self,
        device: &Device,
        Run { mut workload, size }: Run,
        started: Instant,
    ) -> Result<(Samples, Duration)> {
        if self.no_occlusion_culling {
            let settings = workload.scene().settings().with_occlusion_culling(false);
            workload.scene_mut().set_settings(settings)?;
        }
        let mut offscreen = Offscreen::new(device)?;
        let (mut samples, mut first_frame) = (Samples::default(), None);
        for frame in 0..WARM_UP_FRAMES + self.frames {
            let start = Instant::now();
            workload.advance(frame)?;
            let edits = start.elapsed();
            match self.only_classifies() {
                true => offscreen.update(workload.scene())?,
                false => offscreen.draw(workload.scene(), &Shot::new(workload.camera()), size)?,
            }
            first_frame.get_or_insert(started.elapsed());
            if frame >= WARM_UP_FRAMES {
                samples.add(start.elapsed(), edits, offscreen.stats());
            }
        }
        if let Some(path) = &self.png {
            workload.advance(0)?;
            let shot = Shot::new(workload.camera());
            save_picture(path, &offscreen.render(workload.scene(), &shot, size)?)?;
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
    let (samples, first_frame) = arguments.measure(&device, arguments.run(MANY_ZONES)?, started)?;
    let mut report = samples.report(&device.info().name, first_frame);
    if arguments.only_classifies() && !arguments.no_zones {
        let (few, _) = arguments.measure(&device, arguments.run(FEW_ZONES)?, started)?;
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
