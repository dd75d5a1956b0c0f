//! Last Light: carry a lantern across an island at night, and light its beacons before the oil
//! runs out. See `docs/game.md`.
//!
//! [`world`] is the simulation, and needs no GPU. [`art`] dresses its scene and poses it for a
//! frame. [`shell`] is the window, the loop and the HUD, and [`tour`] plays with no display.

mod art;
mod math;
mod shell;
mod tour;
mod world;

use std::{path::PathBuf, process::ExitCode};

use clap::Parser;
use zonelight::{glam::UVec2, standalone::DeviceOptions};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Light the island's beacons before the oil runs out.
#[derive(Parser)]
struct Arguments {
    /// Plays a scripted route with no display, and writes a picture of each place into DIR.
    #[arg(long, value_name = "DIR")]
    tour: Option<PathBuf>,
    /// Pixels of the window or the pictures.
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = parse_size)]
    size: UVec2,
    /// Runs under the validation layer, and fails on any message.
    #[arg(long)]
    validate: bool,
    /// Loads RenderDoc, so that F12 saves a capture.
    #[arg(long, conflicts_with_all = ["tour", "validate"])]
    capture: bool,
}

fn parse_size(text: &str) -> std::result::Result<UVec2, &'static str> {
    let side = |text: &str| text.parse().ok().filter(|&side| side > 0);
    let size = text.split_once('x').and_then(|(x, y)| Some(UVec2::new(side(x)?, side(y)?)));
    size.ok_or("a size is two whole numbers above 0, such as 1280x720")
}

fn main() -> ExitCode {
    let Arguments { tour, size, validate, capture } = Arguments::parse();
    let options = DeviceOptions::default().with_validation(validate);
    let outcome = match tour {
        Some(folder) => tour::write(&folder, size, options),
        None => shell::play(size, options.with_renderdoc(capture)),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
