//! `zonelight bake`, and the baked light of the scenes that other commands draw.

use std::{
    io::{self, ErrorKind, IsTerminal, Write},
    ops::ControlFlow,
    path::{Path, PathBuf},
    time::Instant,
};

use zonelight::{
    Scene, Zone, ZoneId,
    bake::{Bake, BakeError, BakeOptions, Progress},
    standalone::{Device, DeviceOptions, Offscreen},
};

use crate::{Result, tell};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .toml, .gltf or .glb file. Its bake is written beside it, with `.bake` added to its name.
    scene: PathBuf,
    /// Bakes every zone again, and replaces whatever file is there.
    #[arg(long)]
    force: bool,
    /// Draws captures under the validation layer, and fails on any warning.
    #[arg(long)]
    validate: bool,
}

pub fn run(arguments: &Arguments) -> Result {
    let started = Instant::now();
    let mut scene = crate::load(&arguments.scene)?.scene;
    if !wants_a_bake(&scene) {
        tell(
            "warning",
            "no zone has `probes` or `texture = \"capture\"`, so there is nothing to bake",
        );
        return Ok(());
    }
    let path = Bake::path_beside(&arguments.scene);
    let mut bake = match saved(&path) {
        _ if arguments.force => Bake::default(),
        Ok(bake) => bake.unwrap_or_default(),
        Err(error @ BakeError::Damaged(_)) => {
            tell("warning", format_args!("{error}; baking it again"));
            Bake::default()
        }
        Err(error) => return Err(format!("{error}; --force replaces it").into()),
    };

    let stale = stale_zones(&bake, &scene);
    if stale.is_empty() {
        return Ok(writeln!(io::stdout(), "{} is up to date", path.display())?);
    }
    Bake::check_path(&path)?;
    let names = names(&scene, &stale);
    update_aloud(&mut bake, &mut scene, arguments.validate)?;
    bake.save(&path)?;
    let seconds = started.elapsed().as_secs_f32();
    Ok(writeln!(io::stdout(), "baked {names} into {} in {seconds:.1} s", path.display())?)
}

/// Lights the scene of the file at `path`: from its saved bake, or else by baking in memory.
pub fn light(path: &Path, scene: &mut Scene, validate: bool) -> Result {
    if !wants_a_bake(scene) {
        return Ok(());
    }
    let path = Bake::path_beside(path);
    let (mut bake, trouble) = match saved(&path) {
        Ok(Some(bake)) => (bake, format!("{} is stale", path.display())),
        Ok(None) => (Bake::default(), format!("{} is missing", path.display())),
        Err(error) => (Bake::default(), error.to_string()),
    };
    let stale = stale_zones(&bake, scene);
    if !stale.is_empty() {
        let names = names(scene, &stale);
        let advice = "`zonelight bake` saves the result";
        tell("warning", format_args!("{trouble}, so {names} will be baked in memory; {advice}"));
    }
    update_aloud(&mut bake, scene, validate)
}

pub fn wants_a_bake(scene: &Scene) -> bool {
    scene.iter::<Zone>().any(|(_, zone)| zone.probes.is_some() || zone.capture_at.is_some())
}

pub fn saved(path: &Path) -> std::result::Result<Option<Bake>, BakeError> {
    match Bake::load(path) {
        Err(BakeError::Unreadable { cause, .. }) if cause.kind() == ErrorKind::NotFound => Ok(None),
        loaded => loaded.map(Some),
    }
}

pub fn stale_zones(bake: &Bake, scene: &Scene) -> Vec<ZoneId> {
    let mut zones = [bake.stale_probes(scene), bake.stale_captures(scene)].concat();
    zones.sort();
    zones.dedup();
    zones
}

fn names(scene: &Scene, zones: &[ZoneId]) -> String {
    const MOST_NAMED: usize = 8;
    let name = |&id: &ZoneId| crate::zone_label(scene, id);
    match zones.len() {
        0..=MOST_NAMED => zones.iter().map(name).collect::<Vec<_>>().join(", "),
        many => format!("{many} zones"),
    }
}

fn update_aloud(bake: &mut Bake, scene: &mut Scene, validate: bool) -> Result {
    let mut shown = None;
    let mut show = |progress| {
        show_progress(progress, &mut shown);
        ControlFlow::Continue(())
    };
    bake.trace_probes(scene, BakeOptions::default().with_progress(&mut show))?;
    capture(bake, scene, validate, |names| tell("capturing", names))
}

/// Draws the cubes that are stale, on a device that is made only if there are any, and applies all.
/// `announce` is given their zones' names first.
pub fn capture(bake: &mut Bake, scene: &mut Scene, validate: bool, announce: fn(String)) -> Result {
    let stale = bake.stale_captures(scene);
    if stale.is_empty() {
        return Ok(bake.apply(scene)?);
    }
    announce(names(scene, &stale));
    let device = Device::new(DeviceOptions::default().with_validation(validate))?;
    bake.capture(scene, &mut Offscreen::new(&device)?)?;
    Ok(device.close()?)
}

/// A terminal gets one line that counts up, and a log gets a line for each tenth.
fn show_progress(Progress { done, total, .. }: Progress, shown: &mut Option<u64>) {
    let is_terminal = io::stderr().is_terminal();
    let percent = 100 * done / total;
    let percent = if is_terminal { percent } else { percent / 10 * 10 };
    if shown.replace(percent) != Some(percent) {
        let end = if is_terminal && percent < 100 { '\r' } else { '\n' };
        let _ = write!(io::stderr(), "tracing: {percent}% of {total} probes{end}");
    }
}
