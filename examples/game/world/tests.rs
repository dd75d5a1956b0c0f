//! Whole games, played through the inputs with no GPU.

use super::*;
use crate::tour::{
    ROUTE,
    script::Cue::{self, *},
};

const TO_THE_LODGE: &[Cue] =
    &[Walk(0.0, 47.0), Walk(-9.0, 45.0), Walk(-15.0, 43.0), Walk(-15.0, 35.0)];

fn play(cues: &[Cue]) -> Result<(World, Scene)> {
    let mut scene = Scene::new();
    let mut world = World::new(&mut scene)?;
    cues.iter().try_for_each(|cue| cue.play(&mut world, &mut scene))?;
    Ok((world, scene))
}

#[test]
fn the_route_wins_with_oil_to_spare_and_brings_the_dawn() -> Result {
    let (mut world, mut scene) = play(&[])?;
    let (mut visited, mut least_oil) = (Vec::new(), 1f32);
    for cue in ROUTE {
        cue.play(&mut world, &mut scene)?;
        visited.extend(world.state.place.map(|(place, _)| place));
        least_oil = least_oil.min(world.state.oil);
    }
    assert_eq!(world.state.outcome, Some(Outcome::Won));
    assert!(world.state.dawn > 0.99);
    assert!(least_oil > 0.4, "{least_oil} leaves a person no room to get lost");
    for place in Place::ALL.into_iter().filter(|&place| place != Place::Mouth) {
        assert!(visited.contains(&place), "{place:?} was never entered");
    }
    Ok(())
}

#[test]
fn lingering_in_the_woods_loses_to_the_shades() -> Result {
    let (mut world, mut scene) = play(&[Walk(0.0, 47.0), Wait(0.8 * OIL_SECONDS)])?;
    assert_eq!(world.state.outcome, Some(Outcome::Lost), "sooner than the oil alone would last");

    let fallen = world.state.keeper;
    world.step(&mut scene, Input { walk: Vec2::Y, ..Input::default() })?;
    assert_eq!(world.state.keeper, fallen);
    world.restart();
    assert_eq!(world.state, State::new());
    Ok(())
}

#[test]
fn the_lodge_keeps_the_lantern_full_and_the_shades_out() -> Result {
    let (world, _) = play(&[TO_THE_LODGE, &[Wait(OIL_SECONDS)]].concat())?;
    assert!(world.state.is_in(Place::Lodge));
    assert_eq!((world.state.oil, world.state.outcome), (1.0, None));
    Ok(())
}

#[test]
fn walls_stop_the_keeper_and_the_camera() -> Result {
    let (mut world, mut scene) = play(TO_THE_LODGE)?;
    for _ in 0..600 {
        world.step(&mut scene, Input { walk: Vec2::Y, ..Input::default() })?;
    }
    for _ in 0..400 {
        world.step(&mut scene, Input { look: Vec2::X * STEP, ..Input::default() })?;
        let from_middle = (world.state.camera().position - island::LODGE).xz();
        assert!(from_middle.abs().cmplt(island::LODGE_SIZE.xz() / 2.0).all());
    }
    assert!(world.state.is_in(Place::Lodge));
    Ok(())
}

#[test]
fn a_flare_spends_oil_to_burn_a_shade() -> Result {
    let (mut world, mut scene) = play(&[Lure(4.0)])?;
    let before = world.state;
    let is_near = |it: &shades::Shade| it.life > 0.0 && it.position.distance(island::START) < 4.0;
    for _ in 0..30 {
        world.step(&mut scene, Input { act: true, ..Input::default() })?;
    }
    assert!(before.shades.iter().any(is_near) && !world.state.shades.iter().any(is_near));
    assert!((before.oil - world.state.oil - FLARE_COST).abs() < 0.01);
    Ok(())
}

#[test]
fn the_lakes_beacon_takes_a_dive() -> Result {
    let to_the_lake = [Walk(4.0, 38.0), Walk(9.0, 30.0), Walk(6.0, 14.0), Walk(8.0, 6.0)];
    for (last, is_lit) in [(Walk(14.0, -8.0), false), (Dive(14.0, -8.0), true)] {
        let (world, _) = play(&[&to_the_lake[..], &[last]].concat())?;
        assert_eq!(world.state.fires[3] > 0.0, is_lit);
    }
    Ok(())
}
