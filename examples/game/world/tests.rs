//! Whole games, played through the inputs with no GPU.

use super::{beacons::RING_RADIUS, *};
use crate::tour::{
    ROUTE,
    script::Cue::{self, *},
};

const TO_THE_LODGE: &[Cue] =
    &[Walk(0.0, 47.0), Walk(-9.0, 45.0), Walk(-15.0, 43.0), Walk(-15.0, 35.0)];

/// Puts the keeper at `point`, with the camera at `yaw`.
fn stand(world: &mut World, point: Vec2, yaw: f32) {
    world.restart();
    world.state.keeper = lift(point, island::footing(point));
    world.state.look.x = yaw;
}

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

#[test]
fn a_beacon_lights_as_the_keeper_crosses_its_ring_from_any_side() -> Result {
    let (mut world, mut scene) = play(&[])?;
    for (index, beacon) in BEACONS.into_iter().enumerate() {
        for yaw in [0.0, 1.3, 2.5, 3.8, 5.0] {
            stand(&mut world, beacon.place - heading(yaw) * (RING_RADIUS + 1.0), yaw);
            let input = Input { walk: Vec2::Y, act: beacon.name == "lake", ..Input::default() };
            while world.state.fires[index] == 0.0 && world.state.time < 2.0 {
                assert_ne!(beacon.approach(world.state.keeper), Approach::Arrived);
                world.step(&mut scene, input)?;
            }
            let inside = RING_RADIUS - world.state.keeper.xz().distance(beacon.place);
            let stride = WALKING_SPEED * STEP;
            assert!((0.0..stride).contains(&inside), "{} at {yaw}: {inside} m", beacon.name);
        }
    }
    Ok(())
}

#[test]
fn the_bridge_carries_the_keeper_over_the_sea_and_back() -> Result {
    let (mut world, mut scene) = play(&[])?;
    let head = bridge::HEAD.xz();
    stand(&mut world, head + Vec2::Y * 2.0, 0.0);
    let (mut most_air, mut furthest) = (0f32, 0f32);
    for walk in [Vec2::Y, -Vec2::Y] {
        for _ in 0..290 {
            let before = world.state.keeper;
            world.step(&mut scene, Input { walk, ..Input::default() })?;
            let keeper = world.state.keeper;
            assert!((keeper.y - before.y).abs() < 0.05, "a step from {before} to {keeper}");
            most_air = most_air.max(keeper.y - island::fog_floor(keeper.xz()) - island::FOG_TOP);
            furthest = furthest.max(head.y - keeper.z);
        }
    }
    assert!(most_air > 2.0, "the deck is only {most_air} m over the fog");
    assert!(furthest > bridge::LENGTH && world.state.keeper.z > head.y);
    Ok(())
}

#[test]
fn no_walk_leads_off_the_bridge_or_the_stack() -> Result {
    let (mut world, mut scene) = play(&[])?;
    let starts = [0.3, 0.6, 0.9, 1.05].map(|share| bridge::deck(share).xz());
    for start in starts {
        for yaw in [-1.9, -1.57, -0.9, -0.3, 0.3, 0.9, 1.57, 1.9] {
            stand(&mut world, start, yaw);
            for _ in 0..150 {
                world.step(&mut scene, Input { walk: Vec2::Y, ..Input::default() })?;
            }
            let keeper = world.state.keeper;
            assert!(keeper.y > bridge::HEAD.y - 1.0, "from {start} at {yaw} to {keeper}");
        }
    }
    Ok(())
}

#[test]
fn no_shade_reaches_the_keeper_on_the_bridge() -> Result {
    let (mut world, mut scene) = play(&[])?;
    stand(&mut world, bridge::deck(0.3).xz(), 0.0);
    while world.state.time < 0.9 * OIL_SECONDS {
        world.step(&mut scene, Input::default())?;
        assert_eq!(world.state.chill, 0.0);
    }
    Ok(())
}

#[test]
fn on_every_slope_the_camera_is_over_the_fog_and_sees_the_keeper() -> Result {
    let (mut world, _) = play(&[])?;
    let points = (-20..=18).flat_map(|x| (-20..=18).map(move |z| Vec2::new(x as f32, z as f32)));
    let mut on_steep_ground = 0;
    for point in points.map(|point| point * 4.0) {
        if !island::is_walkable(point, &world.woods) || island::footing(point) < 0.0 {
            continue;
        }
        on_steep_ground += usize::from(island::steepness(point) > 0.7);
        for yaw in [0.0, 1.0, 2.1, 3.1, 4.2, 5.2] {
            stand(&mut world, point, yaw);
            // The player drags the camera as low as it goes.
            world.state.swing_boom(Vec2::Y);
            let (eye, chest) = (world.state.camera().position, world.state.keeper + Vec3::Y);

            // A wall shortens the boom to within the lantern's pool, where there is no fog.
            let is_in_pool = eye.xz().distance(point) < world.state.lantern_reach();
            let is_over_fog = eye.y > island::fog_floor(eye.xz()) + island::FOG_TOP;
            assert!(is_over_fog || is_in_pool, "in the fog behind {point} at {yaw}");
            for on_line in (0..=30).map(|step| chest.lerp(eye, step as f32 / 30.0)) {
                assert!(on_line.y > island::height(on_line.xz()), "a hill hides {point} at {yaw}");
            }
        }
    }
    assert!(on_steep_ground > 10, "only {on_steep_ground} places were steep");
    Ok(())
}

#[test]
fn the_camera_looks_up_a_slope_that_the_keeper_faces() -> Result {
    let (mut world, _) = play(&[])?;
    let mut pitch_at = |point: Vec2| {
        stand(&mut world, point, 0.0);
        (0..120).for_each(|_| world.state.swing_boom(Vec2::ZERO));
        world.state.camera().forward().y.asin()
    };
    let (level, uphill) = (pitch_at(island::START), pitch_at(island::HILL + Vec2::Y * 9.0));
    assert!(uphill > level + 0.15, "{uphill} radians against {level}");
    Ok(())
}

#[test]
fn the_camera_stays_in_front_of_a_beacon() -> Result {
    let (mut world, _) = play(&[])?;
    let beacon = BEACONS[1].place;
    for metres in [4.0, 6.0, 8.0] {
        stand(&mut world, beacon + heading(0.0) * metres, 0.0);
        (0..60).for_each(|_| world.state.swing_boom(Vec2::ZERO));
        assert!(world.state.camera().position.z < beacon.y - 1.0, "from {metres} m");
    }
    Ok(())
}
