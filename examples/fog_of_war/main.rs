//! Fog of war for two teams in a split screen, among hills and over a ravine with a bridge.
//!
//! [`fog`] sets up the masks and follows what each team sees: start there. [`battle`] moves the
//! units over the [`land`] by [`paths`]. [`scenery`] dresses the scene, [`hud`] draws the
//! minimaps, and [`shell`] is the window.
//!
//! `cargo run --release --example fog_of_war` plays. With `-- OUT.png`, or with no display, it
//! fights a scripted battle and writes a picture.

mod battle;
mod fog;
mod hud;
mod land;
mod paths;
mod player;
mod scenery;
mod shell;
#[cfg(test)]
mod tests;

use std::{path::Path, process::ExitCode};

use winit::event_loop::EventLoop;
use zonelight::{
    Texture,
    assets::{check_picture_path, save_picture},
    glam::{UVec2, Vec2, vec2},
    standalone::{Device, DeviceOptions, Offscreen, Shot},
};

use self::{
    battle::{Battle, Team},
    hud::Hud,
    player::Player,
};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const UNITS_A_TEAM: usize = 150;
const SIZE: UVec2 = UVec2::new(1280, 720);

/// Each team sends its units to these places in equal shares.
const MARCHES: [[Vec2; 3]; 2] = [
    [vec2(4.0, 0.0), vec2(-24.0, -17.0), vec2(-22.0, 15.0)],
    [vec2(12.0, 1.0), vec2(27.0, 18.0), vec2(1.0, -13.0)],
];
/// Enough for the longest march, down into the ravine.
const SCRIPTED_STEPS: u32 = 260;

fn scripted_battle(units_a_team: usize) -> Result<Battle> {
    let mut battle = Battle::new(units_a_team)?;
    for (team, goals) in Team::BOTH.into_iter().zip(MARCHES) {
        for (share, goal) in goals.into_iter().enumerate() {
            let own = battle.units.iter_mut().filter(|unit| unit.team == team);
            own.enumerate().for_each(|(number, unit)| unit.is_selected = number % 3 == share);
            battle.order(team, land::surface(goal));
        }
    }
    (0..SCRIPTED_STEPS).try_for_each(|_| battle.step())?;
    Ok(battle)
}

/// Both teams look at the bridge.
fn picture(battle: &mut Battle, options: DeviceOptions, size: UVec2) -> Result<Texture> {
    battle.units.iter_mut().for_each(|unit| unit.is_selected = false);
    let mut players = Team::BOTH.map(Player::new);
    for player in &mut players {
        player.focus = vec2(4.0 + 8.0 * player.team.side(), 0.0);
    }
    let [left, right] = players.each_ref().map(Player::camera);
    let mut hud = Hud::new(battle)?;
    let split = [right];
    let shot = Shot::new(left).with_split(&split).with_overlay(hud.draw(battle, &players, size)?);
    Ok(Offscreen::new(&Device::new(options)?)?.render(&battle.scene, &shot, size)?)
}

fn write_picture(path: &Path) -> Result {
    check_picture_path(path)?;
    let mut battle = scripted_battle(UNITS_A_TEAM)?;
    save_picture(path, &picture(&mut battle, DeviceOptions::default(), SIZE)?)?;
    let [blue, red] = Team::BOTH.map(|team| battle.fog.of(team).enemies_in_sight.len());
    println!("{}: blue sees {blue} enemies, and red sees {red}", path.display());
    Ok(())
}

fn run() -> Result {
    if let Some(path) = std::env::args_os().nth(1) {
        return write_picture(Path::new(&path));
    }
    match EventLoop::new() {
        Ok(events) => shell::play(events),
        Err(_) => write_picture(Path::new("fog-of-war.png")),
    }
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
