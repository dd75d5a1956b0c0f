//! The `zonelight` command. It uses only the library's public API.

mod bake;
mod bench;
mod classify;
mod fit;
mod info;
mod render;
mod strays;
mod supersample;
#[cfg(feature = "viewer")]
mod view;

use std::{
    collections::HashSet,
    io::{self, Write},
    path::Path,
    process::ExitCode,
    time::Instant,
};

use clap::{
    Parser,
    builder::{PossibleValuesParser, TypedValueParser},
};
use zonelight::{
    Camera, DebugView, Scene, Zone, ZoneId,
    assets::{AssetError, SceneFile},
    glam::UVec2,
};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Draws worlds in which each region has its own light and air.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Draws a scene to a PNG or EXR file.
    Render(render::Arguments),
    /// Opens a scene in a window, to fly through it and edit it. It reloads when its files change.
    #[cfg(feature = "viewer")]
    View(view::Arguments),
    /// Bakes a scene's light probes and captured reflections, into a file beside it.
    Bake(bake::Arguments),
    /// Prints each object's zone as the GPU found it, one JSON object a line.
    Classify(classify::Arguments),
    /// Fits prism zones to the rooms of a scene, and prints them for its file.
    Fit(fit::command::Arguments),
    /// Times a standard workload, or a scene.
    Bench(bench::Arguments),
    /// Lists the Vulkan devices, and what each lacks.
    Info,
}

fn main() -> ExitCode {
    let started = Instant::now();
    env_logger::init_from_env(env_logger::Env::default().default_filter_or("zonelight=warn"));
    let outcome = match Command::parse() {
        Command::Render(arguments) => render::run(&arguments),
        #[cfg(feature = "viewer")]
        Command::View(arguments) => view::run(&arguments),
        Command::Bake(arguments) => bake::run(&arguments),
        Command::Classify(arguments) => classify::run(&arguments),
        Command::Fit(arguments) => fit::command::run(&arguments),
        Command::Bench(arguments) => bench::run(&arguments, started),
        Command::Info => info::run(),
    };
    match outcome {
        // A reader such as `head` may stop early.
        Err(error) if !is_broken_pipe(&*error) => {
            tell("error", error);
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_broken_pipe(error: &(dyn std::error::Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
}

/// Unlike `eprintln!`, it does not panic when nothing is listening.
fn tell(kind: &str, message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{kind}: {message}");
}

/// Loads a scene, and tells of whatever was left out of it.
fn load(path: &Path) -> Result<SceneFile> {
    let file = load_quietly(path)?;
    file.warnings.iter().for_each(|warning| tell("warning", warning));
    Ok(file)
}

fn load_quietly(path: &Path) -> std::result::Result<SceneFile, AssetError> {
    let mut file = SceneFile::load(path)?;
    let strays = strays::warning(&file.scene);
    file.warnings.extend(strays.map(|warning| format!("{}: {warning}", path.display())));
    Ok(file)
}

fn camera_named(file: &SceneFile, name: &str) -> Result<Camera> {
    if let Some(found) = file.cameras.iter().find(|camera| &*camera.name == name) {
        return Ok(found.camera);
    }
    let names: Vec<_> = file.cameras.iter().map(|camera| format!("{:?}", camera.name)).collect();
    let known = if names.is_empty() { "none with a name".into() } else { names.join(", ") };
    Err(format!("there is no camera named {name:?}; the scene has {known}").into())
}

/// Its own name, or its place as the scene file's errors spell it.
fn zone_label(scene: &Scene, id: ZoneId) -> String {
    match scene.get(id).ok().and_then(|zone| zone.name.as_ref()) {
        Some(name) => format!("{name:?}"),
        None => format!("zone[{}]", id.index()),
    }
}

/// `base-1`, `base-2` and so on, less those that zones have.
fn unused_zone_names(scene: &Scene, base: &str) -> impl Iterator<Item = String> {
    let zones = scene.iter::<Zone>();
    let taken: HashSet<_> = zones.filter_map(|(_, zone)| zone.name.as_deref()).collect();
    let names = (1..).map(move |number| format!("{base}-{number}"));
    names.filter(move |name| !taken.contains(name.as_str()))
}

fn parse_size(text: &str) -> std::result::Result<UVec2, &'static str> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×']);
    let size = sides.and_then(|(width, height)| Some(UVec2::new(side(width)?, side(height)?)));
    size.ok_or("a size is two whole numbers above 0, such as 1280x720")
}

fn debug_view_parser() -> impl TypedValueParser<Value = DebugView> {
    PossibleValuesParser::new(DebugView::ALL.iter().map(|view| view.name())).map(|name| {
        DebugView::ALL.iter().copied().find(|view| view.name() == name).unwrap_or_default()
    })
}
