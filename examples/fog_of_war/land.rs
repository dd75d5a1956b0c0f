//! The map: its hills, its ravine, the bridge and the walls. Points are x and z, in metres.

use zonelight::glam::{Vec2, Vec3, vec2};

pub const SIZE: Vec2 = vec2(160.0, 112.0);
/// The ravine runs along z. This is from its middle to its rim.
pub const RAVINE_HALF_WIDTH: f32 = 9.0;
const RAVINE_DEPTH: f32 = 8.0;
/// Half of the bridge's length and width. It lies across the middle of the map.
pub const BRIDGE: Vec2 = vec2(10.0, 3.0);
pub const DECK_HEIGHT: f32 = 0.15;
/// Of the team on the +x side. The map is the same when it is turned half round.
pub const CAMP: Vec2 = vec2(58.0, 0.0);
pub const TOWER: Vec2 = vec2(45.0, 7.0);

struct Hill {
    center: Vec2,
    radius: f32,
    height: f32,
}

const HILLS: [Hill; 5] = [
    Hill { center: vec2(26.0, 17.0), radius: 15.0, height: 5.5 },
    Hill { center: vec2(24.0, -9.0), radius: 7.5, height: 3.4 },
    Hill { center: vec2(38.0, -30.0), radius: 18.0, height: 7.0 },
    Hill { center: vec2(60.0, 38.0), radius: 20.0, height: 8.0 },
    Hill { center: vec2(72.0, -44.0), radius: 16.0, height: 14.0 },
];

#[derive(Clone, Copy)]
pub struct Barrier {
    pub ends: [Vec2; 2],
    pub height: f32,
}

/// A unit sees over a fence, and only the tower sees over a wall.
const FENCE: f32 = 1.0;
const WALL: f32 = 3.0;
const BARRIERS: [(&[Vec2], f32); 6] = [
    (&[vec2(42.0, 3.0), vec2(42.0, 14.0), vec2(56.0, 16.0)], WALL),
    (&[vec2(42.0, -3.0), vec2(42.0, -14.0), vec2(56.0, -16.0)], WALL),
    (&[vec2(62.0, 16.0), vec2(74.0, 13.0), vec2(74.0, -13.0), vec2(62.0, -16.0)], WALL),
    (&[vec2(14.0, -5.0), vec2(14.0, -11.0)], WALL),
    (&[vec2(13.0, 6.0), vec2(18.0, 6.0)], FENCE),
    (&[vec2(30.0, 4.0), vec2(37.0, 5.0), vec2(38.0, 10.0)], FENCE),
];

pub fn barriers() -> impl Iterator<Item = Barrier> {
    let own = BARRIERS.iter().flat_map(|&(corners, height)| {
        corners.array_windows().map(move |&ends| Barrier { ends, height })
    });
    own.flat_map(|barrier| [barrier, Barrier { ends: barrier.ends.map(|end| -end), ..barrier }])
}

pub fn distance_to_barrier(point: Vec2) -> f32 {
    let distance = |Barrier { ends: [from, to], .. }| {
        let along = (point - from).dot(to - from) / from.distance_squared(to);
        point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
    };
    barriers().map(distance).fold(f32::MAX, f32::min)
}

/// 1 at `whole`, falling smoothly to 0 at `gone`.
pub fn fade(value: f32, whole: f32, gone: f32) -> f32 {
    let t = ((value - gone) / (whole - gone)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

pub fn height(point: Vec2) -> f32 {
    let hill = |hill: &Hill| {
        let distance = point.distance(hill.center).min(point.distance(-hill.center));
        hill.height * fade(distance, 0.0, hill.radius)
    };
    let aside = (point.x - 1.2 * (0.21 * point.y).sin() * fade(point.y.abs(), 12.0, 4.0)).abs();
    // Its ends are ramps that a unit can walk down.
    let ravine = fade(aside, 4.5, RAVINE_HALF_WIDTH) * fade(point.y.abs(), 14.0, 42.0);
    HILLS.iter().map(hill).sum::<f32>() - RAVINE_DEPTH * ravine
}

pub fn has_bridge(point: Vec2) -> bool {
    point.abs().cmplt(BRIDGE).all()
}

/// The highest place to stand.
pub fn surface(point: Vec2) -> Vec3 {
    Vec3::new(point.x, if has_bridge(point) { DECK_HEIGHT } else { height(point) }, point.y)
}

/// Rise over run.
pub fn slope(point: Vec2) -> Vec2 {
    let rise = |step: Vec2| height(point + 0.5 * step) - height(point - 0.5 * step);
    vec2(rise(Vec2::X), rise(Vec2::Y))
}

/// Linear RGB: grass, with sand in the ravine and rock where it is steep.
pub fn color(point: Vec2) -> Vec3 {
    let patches = (0.31 * point.x + (0.23 * point.y).sin()).sin() * (0.27 * point.y).cos();
    let grass = Vec3::new(0.13, 0.24, 0.06).lerp(Vec3::new(0.24, 0.3, 0.08), 0.5 + 0.5 * patches);
    let road = fade(point.y.abs(), 1.2, 2.8) * fade(point.x.abs(), CAMP.x, CAMP.x + 4.0);
    let soil = grass.lerp(Vec3::new(0.42, 0.33, 0.19), fade(height(point), -5.0, -2.0).max(road));
    soil.lerp(Vec3::new(0.27, 0.24, 0.22), fade(slope(point).length(), 1.0, 0.55))
}

/// The centres of the texels of a picture of the map, in reading order.
pub fn texel_centers([columns, rows]: [u32; 2]) -> impl Iterator<Item = Vec2> {
    let center = move |index: u32| vec2((index % columns) as f32, (index / columns) as f32) + 0.5;
    let resolution = vec2(columns as f32, rows as f32);
    (0..columns * rows).map(move |index| (center(index) / resolution - 0.5) * SIZE)
}
