//! The lie of the land: where everything is, how high the ground stands, and what is in the way.

use std::f32::consts::TAU;

use zonelight::glam::{FloatExt, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, vec2, vec3};

use super::{beacons::BEACONS, bridge, woods::Tree};
use crate::math::{distance_to_path, ease, lift, noise, rough_noise};

/// Metres along each side of the square that holds the island. All water lies at y = 0.
pub const SIDE: f32 = 180.0;
pub const START: Vec2 = vec2(1.0, 54.0);
pub const HILL: Vec2 = vec2(11.0, 21.0);
pub const MARSH: Vec2 = vec2(-42.0, 8.0);
pub const LAKE: Vec2 = vec2(14.0, -10.0);
pub const LAKE_RADIUS: f32 = 18.0;
/// Metres, for each column of the shrine on the lake's bed.
pub const COLUMN_HEIGHTS: [f32; 8] = [1.5, 4.6, 2.4, 4.6, 4.6, 3.0, 4.6, 1.0];
/// The crest of the ridge that the moon does not reach.
pub const RIM: [[f32; 2]; 2] = [[16.0, -55.0], [48.0, -36.0]];
/// The pillar of rock at the far end of the bridge.
pub const STACK: Vec2 = vec2(bridge::HEAD.x, bridge::HEAD.z - bridge::LENGTH - 5.0);
/// Metres from the fog's floor to the crests of its billows.
pub const FOG_TOP: f32 = 2.7;
/// Metres of rise a metre, beyond which the keeper cannot walk.
const STEEPEST: f32 = 1.3;

/// The middle of the lodge's floor. Its door is in the middle of the south wall.
pub const LODGE: Vec3 = vec3(-15.0, 3.0, 35.0);
pub const LODGE_SIZE: Vec3 = vec3(9.0, 3.6, 8.0);
/// The doorway's half width, and its height.
pub const DOOR: Vec2 = vec2(1.0, 2.7);
/// From the middle of the lodge.
pub const TABLE: Vec2 = vec2(-2.4, 0.2);

/// The floor of the tunnel's mouth. The tunnel runs north, and opens into the cave.
pub const MOUTH: Vec3 = vec3(-26.0, 2.0, -14.0);
pub const TUNNEL_LENGTH: f32 = 14.0;
pub const CRAG_LENGTH: f32 = 44.0;
/// The middle of the cave's floor. The cave is a dome.
pub const CAVE: Vec3 = vec3(MOUTH.x, MOUTH.y, MOUTH.z - 24.5);
/// The dome's radius and height.
pub const DOME: Vec2 = vec2(11.0, 9.5);
/// Arches through the tunnel: metres in from the mouth, half width and height.
const TUNNEL: &[[f32; 3]] = &[[0.0, 2.7, 4.4], [6.0, 2.4, 4.0], [TUNNEL_LENGTH + 1.0, 2.8, 4.4]];
/// The same, through the crag around the tunnel and the cave.
const CRAG: &[[f32; 3]] = &[
    [0.0, 2.7, 4.4],
    [0.4, 5.5, 6.8],
    [5.0, 9.5, 9.5],
    [14.0, 15.0, 14.0],
    [24.0, 17.0, 19.0],
    [36.0, 14.0, 13.0],
    [CRAG_LENGTH, 0.01, 0.01],
];

pub const TRAILS: [&[[f32; 2]]; 5] = [
    &[[1.0, 58.0], [0.0, 47.0], [4.0, 38.0], [9.0, 30.0], [10.0, 24.0], [6.0, 14.0], [8.0, 6.0]],
    &[[4.0, 38.0], [-3.0, 43.0], [-9.0, 45.0], [-15.0, 44.0], [-15.0, 40.0]],
    &[[-15.0, 44.0], [-23.0, 42.0], [-27.0, 30.0], [-35.0, 17.0], [-40.0, 7.0], [-27.0, -4.0]],
    &[[-26.0, -14.0], [-27.0, -4.0], [-14.0, -4.0], [-2.0, -7.0]],
    &[[21.0, -24.0], [27.0, -32.0], [32.0, -42.0], [bridge::HEAD.x, bridge::HEAD.z]],
];

pub fn distance_to_trail(point: Vec2) -> f32 {
    TRAILS.iter().map(|trail| distance_to_path(point, trail)).fold(f32::MAX, f32::min)
}

/// How marshy `point` is, 0 to 1.
pub fn marshiness(point: Vec2) -> f32 {
    ease(23.0, 13.0, point.distance(MARSH))
}

/// How much of the moon is lost at `point`, 0 to 1.
pub fn moonlessness(point: Vec2) -> f32 {
    ease(21.0, 13.0, distance_to_path(point, &RIM))
}

/// The ground's y.
pub fn height(point: Vec2) -> f32 {
    let hill = |center, radius, rise: f32| rise * ease(radius, 0.0, point.distance(center));
    let land = 2.6
        + 1.8 * rough_noise(point / 17.0)
        + hill(HILL, 19.0, 4.5)
        + hill(vec2(45.0, 14.0), 26.0, 7.0)
        + hill(vec2(-40.0, 44.0), 20.0, 4.5)
        + 10.0 * ease(25.0, 1.0, distance_to_path(point, &RIM));
    let cave_floor = [[MOUTH.x, MOUTH.z], [MOUTH.x, MOUTH.z - 28.0]];
    land.lerp(-0.02 + 0.55 * noise(point / 3.2), marshiness(point))
        .lerp(-3.0, ease(62.0, 78.0, point.length() + 5.0 * noise(point / 14.0)))
        .lerp(-6.5 + 0.5 * noise(point / 3.0), ease(LAKE_RADIUS + 1.0, 6.0, point.distance(LAKE)))
        .lerp(MOUTH.y, ease(17.0, 11.0, distance_to_path(point, &cave_floor)))
        .lerp(LODGE.y - 0.06, ease(14.0, 8.0, point.distance(LODGE.xz())))
        .lerp(bridge::HEAD.y, ease(8.0, 2.5, point.distance(bridge::HEAD.xz())))
        .lerp(-3.0, ease(24.2, 17.5, point.distance(STACK)))
        .lerp(bridge::HEAD.y, ease(9.2, 5.0, point.distance(STACK)))
}

/// The y that the fog lies on: the ground, the water, or a bank of more fog under the bridge.
pub fn fog_floor(point: Vec2) -> f32 {
    height(point).max(5.5 * ease(42.0, 20.0, point.distance(STACK)))
}

/// The y of the ground, or of the bridge over it.
pub fn footing(point: Vec2) -> f32 {
    height(point).max(bridge::footing(point).unwrap_or(f32::MIN))
}

/// Metres that the ground rises a metre, the steepest way.
pub fn steepness(point: Vec2) -> f32 {
    const STRIDE: f32 = 0.1;
    let rises =
        Vec2::AXES.map(|axis| height(point + axis * STRIDE) - height(point - axis * STRIDE));
    Vec2::from(rises).length() / (2.0 * STRIDE)
}

/// Whether the ground is too steep to walk on. The lake's bed is swum over, and so never is.
pub fn is_cliff(point: Vec2) -> bool {
    steepness(point) > STEEPEST && point.distance(LAKE) > LAKE_RADIUS + 1.0
}

/// The point on the ground.
pub fn grounded(point: Vec2) -> Vec3 {
    lift(point, height(point))
}

/// The half width and height of `arches`, at `depth` metres in from the mouth.
fn arch(arches: &[[f32; 3]], depth: f32) -> Option<Vec2> {
    let pair = arches.windows(2).find(|pair| (pair[0][0]..=pair[1][0]).contains(&depth))?;
    let [near, far] = [pair[0], pair[1]].map(Vec3::from);
    Some(near.lerp(far, (depth - near.x) / (far.x - near.x)).yz())
}

/// The half width and height of the crag, at `depth` metres in from the mouth.
pub fn crag(depth: f32) -> Option<Vec2> {
    arch(CRAG, depth)
}

/// The same, of the tunnel and the cave.
pub fn hollow(depth: f32) -> Option<Vec2> {
    let off_middle = (MOUTH.z - depth - CAVE.z) / DOME.x;
    let dome = (off_middle.abs() <= 1.0).then(|| DOME * (1.0 - off_middle * off_middle).sqrt());
    dome.into_iter().chain(arch(TUNNEL, depth)).reduce(Vec2::max)
}

/// Whether `point` is under `vault`, the crag or the hollow, once it is widened by `margin` metres.
pub fn is_under(vault: fn(f32) -> Option<Vec2>, point: Vec3, margin: f32) -> bool {
    let local = point - MOUTH;
    vault(-local.z)
        .is_some_and(|size| (local.xy() / (size + margin).max(Vec2::splat(1e-3))).length() < 1.0)
}

/// Whether `point` is in, or brushing, the lodge's walls or the crag's rock.
pub fn is_solid(point: Vec3) -> bool {
    const MARGIN: f32 = 0.5;
    let local = point - LODGE;
    let past_walls = (local.xz().abs() - LODGE_SIZE.xz() / 2.0).max_element();
    let in_room = past_walls < -MARGIN && local.y < LODGE_SIZE.y - MARGIN;
    let in_door = local.z > 0.0 && local.x.abs() < DOOR.x - 0.25 && local.y < DOOR.y - 0.15;
    let in_lodge = past_walls < MARGIN && local.y < 2.0 * LODGE_SIZE.y && !in_room && !in_door;
    in_lodge || (is_under(crag, point, MARGIN) && !is_under(hollow, point, -1.5 * MARGIN))
}

/// Whether `point` is in the lodge, the tunnel or the cave.
pub fn is_roofed(point: Vec3) -> bool {
    let in_lodge = (point - LODGE).abs().cmplt(LODGE_SIZE * vec3(0.5, 1.0, 0.5)).all();
    in_lodge || is_under(hollow, point, 0.0)
}

/// The foot of one of the drowned shrine's columns.
pub fn column(index: usize) -> Vec3 {
    let way = Vec2::from_angle((index as f32 + 0.5) / COLUMN_HEIGHTS.len() as f32 * TAU);
    lift(LAKE + way.yx() * 5.6, -6.9)
}

/// Whether `point` is `margin` metres clear of the lodge, the crag and the beacons.
pub fn is_open(point: Vec2, margin: f32) -> bool {
    ((point - LODGE.xz()).abs() - LODGE_SIZE.xz() / 2.0).max_element() > margin
        && !is_under(crag, lift(point, MOUTH.y), margin)
        && BEACONS.iter().all(|beacon| point.distance(beacon.place) > 1.5 + 1.5 * margin)
}

/// Whether the keeper can stand at `point`.
pub fn is_walkable(point: Vec2, woods: &[Tree]) -> bool {
    if bridge::footing(point).is_some() {
        return true;
    }
    let ground = grounded(point);
    (ground.y > -0.8 || point.distance(LAKE) < LAKE_RADIUS)
        && !is_cliff(point)
        && !is_solid(ground + Vec3::Y * 1.5)
        && point.distance(LODGE.xz() + TABLE) > 1.3
        && BEACONS.iter().all(|beacon| point.distance(beacon.place) > 1.4)
        && woods.iter().all(|tree| point.distance_squared(tree.foot.xz()) > 0.4)
}
