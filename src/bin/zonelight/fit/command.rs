//! `zonelight fit`: prints rooms as a scene file's zones.

use std::{
    io::{self, BufWriter, Write},
    ops::RangeInclusive,
    path::PathBuf,
};

use zonelight::{glam::Vec3, limits};

use super::{Error, Level, Options, Room};
use crate::Result;

/// An outline with more corners than this is written over several lines.
const CORNERS_A_LINE: usize = 5;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("which").required(true))]
pub struct Arguments {
    /// A .toml, .gltf or .glb file.
    scene: PathBuf,
    /// Fits the room that holds this point.
    #[arg(long, group = "which", value_name = "X,Y,Z", value_parser = parse_point, allow_hyphen_values = true)]
    at: Option<Vec3>,
    /// Fits every room.
    #[arg(long, group = "which")]
    all: bool,
    /// The widest gap from floor to ceiling that is a door.
    #[arg(long, value_name = "METRES", default_value_t = Options::default().door)]
    #[arg(value_parser = |text: &str| parse_number(text, 0.0..=50.0), allow_negative_numbers = true)]
    door: f32,
    /// The size of the smallest detail. Larger is faster.
    #[arg(long, value_name = "METRES", default_value_t = Options::default().cell)]
    #[arg(value_parser = |text: &str| parse_number(text, 0.02..=0.5), allow_negative_numbers = true)]
    cell: f32,
    /// Imagines a ceiling at this height, over a level that has none.
    #[arg(long, value_name = "Y", value_parser = parse_coordinate, allow_negative_numbers = true)]
    ceiling: Option<f32>,
}

pub fn run(arguments: &Arguments) -> Result {
    let scene = crate::load(&arguments.scene)?.scene;
    let level = Level::of(&scene);
    let options =
        Options { door: arguments.door, cell: arguments.cell, ceiling: arguments.ceiling };
    let rooms = level.find(arguments.at, &options);
    let rooms = rooms.map_err(|error| format!("{error}{}", advice(error, &options)))?;

    let mut out = BufWriter::new(io::stdout().lock());
    for (room, name) in rooms.iter().zip(crate::unused_zone_names(&scene, "room")) {
        write_zone(&mut out, room, &name)?;
    }
    Ok(out.flush()?)
}

fn advice(error: Error, options: &Options) -> &'static str {
    match error {
        Error::NoCeiling if options.ceiling.is_none() => "; --ceiling Y imagines one",
        Error::Gap { width } if width > options.door => "; a larger --door takes it for a door",
        Error::TooLarge { .. } | Error::TooDense => "; a larger --cell allows more",
        _ => "",
    }
}

/// It starts with a line break, since the file that it is added to may not end with one.
fn write_zone(out: &mut impl Write, room: &Room, name: &str) -> io::Result<()> {
    writeln!(out, "\n[[zone]]")?;
    writeln!(out, "name = \"{name}\"")?;
    writeln!(out, "shape = \"prism\"")?;
    writeln!(out, "position = {}", list(&room.position.to_array()))?;
    let corners: Vec<_> = room.points.iter().map(|point| list(&point.to_array())).collect();
    if corners.len() <= CORNERS_A_LINE {
        writeln!(out, "points = [{}]", corners.join(", "))?;
    } else {
        writeln!(out, "points = [")?;
        for line in corners.chunks(CORNERS_A_LINE) {
            writeln!(out, "    {},", line.join(", "))?;
        }
        writeln!(out, "]")?;
    }
    writeln!(out, "heights = {}", list(&room.heights))
}

fn list(numbers: &[f32]) -> String {
    // Adding zero turns -0 into 0.
    let numbers: Vec<_> = numbers.iter().map(|number| (number + 0.0).to_string()).collect();
    format!("[{}]", numbers.join(", "))
}

fn parse_point(text: &str) -> std::result::Result<Vec3, String> {
    let parts: Vec<_> = text.split(',').collect();
    let [x, y, z] = parts[..] else {
        return Err("a point is three numbers with commas between them, such as 2,1.5,-4".into());
    };
    Ok(Vec3::new(parse_coordinate(x)?, parse_coordinate(y)?, parse_coordinate(z)?))
}

fn parse_coordinate(text: &str) -> std::result::Result<f32, String> {
    parse_number(text, -limits::DISTANCE..=limits::DISTANCE)
}

fn parse_number(text: &str, range: RangeInclusive<f32>) -> std::result::Result<f32, String> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!("{text:?} is not a number from {} to {}", range.start(), range.end())
    })
}
