//! Times one of zonelight's benchmark workloads in Bevy, as `zonelight bench` does: into an image,
//! waiting for the device after every frame.
//!
//! Build it with `--release`: a debug build of Bevy refuses the grid of light clusters.

mod field;
mod keep;
#[path = "../../../../src/bin/zonelight/bench/keep_plan.rs"]
mod keep_plan;
mod nave;
mod workload;

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use bevy::{
    light::cluster::GlobalClusterSettings,
    log::{Level, LogPlugin},
    pbr::DefaultOpaqueRendererMethod,
    prelude::*,
    render::{
        RenderApp, RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{CachedPipelineState, PipelineCache, PollType, TextureFormat},
        renderer::{RenderAdapterInfo, RenderDevice},
        view::screenshot::{Screenshot, save_to_disk},
    },
    window::ExitCondition,
};
use clap::Parser;

use self::workload::{FrameNumber, Workload};

const SIZE: UVec2 = UVec2::new(1280, 720);
const WARM_UP_FRAMES: u32 = 5;
/// How long Bevy may take to build its pipelines, or to hand over a picture.
const PATIENCE: Duration = Duration::from_secs(300);

/// Times one of zonelight's benchmark workloads in Bevy's deferred renderer.
#[derive(Parser)]
struct Arguments {
    workload: Workload,
    /// Prints one JSON object.
    #[arg(long)]
    json: bool,
    /// Gives the sun four cascades of 2048 texels.
    #[arg(long)]
    shadows: bool,
    /// The steps that the nave's fog takes along each ray.
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u32).range(1..=4096))]
    steps: u32,
    /// The rooms along each side of the keep.
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..=128))]
    rooms: u32,
    /// How many of the keep's lamps cast shadows. In zonelight, 64 do.
    #[arg(long, default_value_t = 8)]
    shadowed: usize,
    /// Culls on the device, by occlusion too.
    #[arg(long)]
    occlusion_culling: bool,
    /// Saves a picture of frame 0.
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// How many frames to time.
    #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    frames: u32,
}

struct Bench {
    app: App,
    target: Handle<Image>,
}

impl Bench {
    fn new(arguments: &Arguments) -> Self {
        let plugins = DefaultPlugins
            .set(LogPlugin { level: Level::ERROR, filter: String::new(), ..default() })
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            // Frames drawn while pipelines compile would only take the cores from the compiler.
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            // A frame ends when the device has drawn it, so there is nothing to overlap.
            .disable::<PipelinedRenderingPlugin>();
        let mut app = App::new();
        app.add_plugins(plugins)
            .insert_resource(DefaultOpaqueRendererMethod::deferred())
            .init_resource::<FrameNumber>()
            .add_systems(Update, (field::advance, keep::advance, nave::advance));
        app.finish();
        app.cleanup();

        let world = app.world_mut();
        // On a software device, lights are clustered faster by Bevy's CPU path.
        world.resource_mut::<GlobalClusterSettings>().gpu_clustering = None;
        let image = Image::new_target_texture(SIZE.x, SIZE.y, TextureFormat::Rgba8UnormSrgb, None);
        let target = world.add_asset::<Image>(image);
        workload::spawn(world, target.clone(), arguments);
        Self { app, target }
    }

    fn draw(&mut self, frame: u32) -> Result<Duration> {
        let start = Instant::now();
        self.app.insert_resource(FrameNumber(frame)).update();
        if self.app.should_exit().is_some() {
            return Err("Bevy stopped drawing".into());
        }
        self.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely())?;
        Ok(start.elapsed())
    }

    /// How many pipelines there are, if there are some and all are built.
    fn pipelines(&self) -> Option<usize> {
        let cache = self.app.sub_app(RenderApp).world().resource::<PipelineCache>();
        let built = cache.pipelines().all(|one| matches!(one.state, CachedPipelineState::Ok(_)));
        Some(cache.pipelines().count()).filter(|&count| built && count > 0)
    }

    /// Gives the end of the first complete frame. Bevy skips draws whose pipelines it lacks, so that
    /// is the frame after which it asks for no more.
    fn warm_up(&mut self) -> Result<Instant> {
        let start = Instant::now();
        let (mut complete, mut known, mut steady_frames) = (start, None, 0);
        while steady_frames < WARM_UP_FRAMES {
            if start.elapsed() > PATIENCE {
                return Err("Bevy did not build all of its pipelines".into());
            }
            self.draw(steady_frames)?;
            let pipelines = self.pipelines();
            if pipelines.is_none() || pipelines != known {
                (complete, known, steady_frames) = (Instant::now(), pipelines, 0);
            } else {
                steady_frames += 1;
            }
        }
        Ok(complete)
    }

    fn save_picture(&mut self, path: &Path) -> Result {
        // Bevy only logs a failure to save, so an empty file stands for one.
        fs::File::create(path).map_err(|error| format!("{}: {error}", path.display()))?;
        let (start, screenshot) = (Instant::now(), Screenshot::image(self.target.clone()));
        let request =
            self.app.world_mut().spawn(screenshot).observe(save_to_disk(path.to_owned())).id();
        while self.app.world().get_entity(request).is_ok() && start.elapsed() < PATIENCE {
            self.draw(0)?;
        }
        match fs::metadata(path)?.len() {
            0 => Err(format!("{}: Bevy saved no picture", path.display()).into()),
            _ => Ok(()),
        }
    }
}

/// The most memory that the process has held, where the system says.
fn peak_rss_mib() -> Option<f64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim_end_matches("kB").trim().parse::<f64>().ok()? / 1024.0)
}

fn main() -> Result {
    let started = Instant::now();
    let arguments = Arguments::parse();
    let mut bench = Bench::new(&arguments);
    let first_frame = bench.warm_up()? - started;
    let frames = WARM_UP_FRAMES..WARM_UP_FRAMES + arguments.frames;
    let mut times = frames.map(|frame| bench.draw(frame)).collect::<Result<Vec<_>>>()?;
    times.sort();

    let milliseconds = |time: Duration| format!("{:.4}", time.as_secs_f64() * 1e3);
    let report = [
        ("device", format!("{:?}", bench.app.world().resource::<RenderAdapterInfo>().name)),
        ("frame_ms", milliseconds(times[times.len() / 2])),
        ("first_frame_ms", milliseconds(first_frame)),
        ("peak_rss_mib", peak_rss_mib().map_or("null".into(), |peak| format!("{peak:.4}"))),
    ];
    if let Some(path) = &arguments.png {
        bench.save_picture(path)?;
    }
    if arguments.json {
        println!("{{{}}}", report.map(|(key, value)| format!("{key:?}:{value}")).join(","));
    } else {
        println!("{}", report.map(|(key, value)| format!("{key:<18}{value}")).join("\n"));
    }
    Ok(())
}
