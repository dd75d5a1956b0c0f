//! The lie of the land: where everything is, how high the ground stands, and what is in the way.

use zonelight::glam::{FloatExt, Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::math::{around, between, distance_to_path, ease, lift, noise, rough_noise};

/// Metres along each side of the square that holds the island. All water lies at y = 0.
pub const SIDE: f32 = 180.0;
pub const START: Vec2 = vec2(1.0, 54.0);
pub const MARSH: Vec2 = vec2(-42.0, 8.0);
pub const LAKE: Vec2 = vec2(14.0, -10.0);
pub const LAKE_RADIUS: f32 = 18.0;
/// The crest of the ridge that the moon does not reach.
pub const RIM: [[f32; 2]; 2] = [[16.0, -55.0], [48.0, -36.0]];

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
/// Arches through the hollow: metres in from the mouth, half width and height.
pub const HOLLOW: &[[f32; 3]] = &[
    [0.0, 2.7, 4.4],
    [6.0, 2.4, 4.0],
    [14.0, 2.8, 4.4],
    [17.0, 7.0, 7.0],
    [24.0, 10.0, 9.5],
    [31.0, 8.5, 8.0],
    [36.0, 0.01, 0.01],
];
/// The same, through the crag around it.
pub const CRAG: &[[f32; 3]] = &[
    [0.0, 2.7, 4.4],
    [0.4, 5.5, 6.8],
    [5.0, 9.5, 9.5],
    [14.0, 15.0, 14.0],
    [24.0, 17.0, 19.0],
    [36.0, 14.0, 13.0],
    [44.0, 0.01, 0.01],
];

/// Each beacon's name and place, and the metres that its light clears.
pub const BEACONS: [(&str, Vec2, f32); 5] = [
    ("hill", vec2(11.0, 21.0), 13.0),
    ("marsh", vec2(-43.0, 5.0), 19.0),
    ("cave", vec2(MOUTH.x, MOUTH.z - 26.0), 9.0),
    ("lake", LAKE, 19.0),
    ("rim", vec2(34.0, -45.0), 14.0),
];

pub const TRAILS: [&[[f32; 2]]; 5] = [
    &[[1.0, 58.0], [0.0, 47.0], [4.0, 38.0], [9.0, 30.0], [10.0, 24.0], [6.0, 14.0], [8.0, 6.0]],
    &[[4.0, 38.0], [-3.0, 43.0], [-9.0, 45.0], [-15.0, 44.0], [-15.0, 40.0]],
    &[[-15.0, 44.0], [-23.0, 42.0], [-27.0, 30.0], [-35.0, 17.0], [-40.0, 7.0], [-27.0, -4.0]],
    &[[-26.0, -14.0], [-27.0, -4.0], [-14.0, -4.0], [-2.0, -7.0]],
    &[[21.0, -24.0], [27.0, -32.0], [32.0, -42.0]],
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
        + hill(BEACONS[0].1, 19.0, 4.5)
        + hill(vec2(45.0, 14.0), 26.0, 7.0)
        + hill(vec2(-40.0, 44.0), 20.0, 4.5)
        + 10.0 * ease(25.0, 1.0, distance_to_path(point, &RIM));
    let hollow = [[MOUTH.x, MOUTH.z], [MOUTH.x, MOUTH.z - 28.0]];
    land.lerp(-0.02 + 0.55 * noise(point / 3.2), marshiness(point))
        .lerp(-3.0, ease(62.0, 78.0, point.length() + 5.0 * noise(point / 14.0)))
        .lerp(-6.5 + 0.5 * noise(point / 3.0), ease(LAKE_RADIUS + 1.0, 6.0, point.distance(LAKE)))
        .lerp(MOUTH.y, ease(17.0, 11.0, distance_to_path(point, &hollow)))
        .lerp(LODGE.y - 0.06, ease(14.0, 8.0, point.distance(LODGE.xz())))
}

/// The point on the ground.
pub fn grounded(point: Vec2) -> Vec3 {
    lift(point, height(point))
}

/// The half width and height of `arches`, at `depth` metres in from the mouth.
pub fn arch(arches: &[[f32; 3]], depth: f32) -> Option<Vec2> {
    let pair = arches.windows(2).find(|pair| (pair[0][0]..=pair[1][0]).contains(&depth))?;
    let [near, far] = [pair[0], pair[1]].map(Vec3::from);
    Some(near.lerp(far, (depth - near.x) / (far.x - near.x)).yz())
}

/// Whether `point` is under `arches`, once they are widened by `margin` metres.
pub fn is_under(arches: &[[f32; 3]], point: Vec3, margin: f32) -> bool {
    let local = point - MOUTH;
    arch(arches, -local.z)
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
    in_lodge || (is_under(CRAG, point, MARGIN) && !is_under(HOLLOW, point, -1.5 * MARGIN))
}

/// Whether `point` is `margin` metres clear of the lodge, the crag and the beacons.
pub fn is_open(point: Vec2, margin: f32) -> bool {
    ((point - LODGE.xz()).abs() - LODGE_SIZE.xz() / 2.0).max_element() > margin
        && !is_under(CRAG, lift(point, MOUTH.y), margin)
        && BEACONS.iter().all(|beacon| point.distance(beacon.1) > 1.5 + 1.5 * margin)
}

pub struct Tree {
    pub foot: Vec3,
    pub scale: f32,
    /// Trees die in the marsh, and on the rim.
    pub dead: bool,
}

/// The woods, which are the same every time.
pub fn woods() -> Vec<Tree> {
    let (mut trees, mut random) = (Vec::<Tree>::new(), fastrand::Rng::with_seed(7));
    for _ in 0..1500 {
        let point = around(&mut random, Vec2::ZERO, 70.0);
        let (foot, scale) = (grounded(point), between(&mut random, 0.65, 1.35));
        let dead = marshiness(point).max(moonlessness(point)) > 0.45;
        let (room, grove) = if dead { (6.5, 1.0) } else { (3.0, noise(point / 13.0 + 40.0)) };
        if foot.y > if dead { -0.2 } else { 0.7 }
            && grove > -0.25
            && is_open(point, 3.5)
            && distance_to_trail(point) > 3.6
            && trees.iter().all(|tree| tree.foot.xz().distance(point) > room)
        {
            trees.push(Tree { foot, scale, dead });
        }
    }
    trees
}

/// Whether the keeper can stand at `point`.
pub fn is_walkable(point: Vec2, woods: &[Tree]) -> bool {
    let ground = grounded(point);
    (ground.y > -0.8 || point.distance(LAKE) < LAKE_RADIUS)
        && !is_solid(ground + Vec3::Y * 1.5)
        && point.distance(LODGE.xz() + TABLE) > 1.3
        && BEACONS.iter().all(|beacon| point.distance(beacon.1) > 1.4)
        && woods.iter().all(|tree| point.distance_squared(tree.foot.xz()) > 0.4)
}
