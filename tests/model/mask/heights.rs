//! Sight over low walls and hills, against rays that are cast one by one.

use zonelight::{
    Boundary, Canvas, Explored, Ground, HeightMap, LightMask, Queries, Rect, Relief, Shape,
    TexelFormat, Texture, TextureId, Wall,
    glam::{FloatExt, Vec2, Vec3},
};

use super::texels::masked_floor;
use crate::kit::{
    dice::Dice,
    picture::{clearly, from_above, in_studio},
    set::{Set, texel_centers},
};

const SIDE: f32 = 48.0;
const RANGE: f32 = 18.0;
/// Metres under the line of sight from which a hill hides the ground.
const GRACE: f32 = 0.1;

/// Heights over the whole of `SIDE`.
struct Hills {
    texels: u32,
    heights: Vec<f32>,
}

impl Hills {
    fn of(texels: u32, height: impl Fn(Vec2) -> f32) -> Self {
        Self { texels, heights: texel_centers(texels, SIDE).map(height).collect() }
    }

    fn rolling(dice: &mut Dice, texels: u32) -> Self {
        let waves = [(); 4].map(|()| (dice.vec2(-0.5..0.5), dice.number(0.0..6.0)));
        Self::of(texels, |at| waves.iter().map(|&(way, phase)| (at.dot(way) + phase).sin()).sum())
    }

    fn at(&self, point: Vec2) -> f32 {
        let last = self.texels as f32 - 1.0;
        let place = ((point / SIDE + 0.5) * self.texels as f32 - 0.5).map(|it| it.clamp(0.0, last));
        let texel = |x: f32, y: f32| self.heights[(y * self.texels as f32 + x) as usize];
        let row = |y| texel(place.x.floor(), y).lerp(texel(place.x.ceil(), y), place.x.fract());
        row(place.y.floor()).lerp(row(place.y.ceil()), place.y.fract())
    }

    /// The ground is twice the texture's red, and starts 3 m up.
    fn lay(&self, set: &mut Set) -> (Ground, TextureId) {
        let reds: Vec<_> = self.heights.iter().map(|height| height / 2.0).collect();
        let map = set.put(Texture::flat([self.texels; 2], TexelFormat::R32Float, &reds).unwrap());
        let relief = Relief::Map(HeightMap::new(map, [SIDE; 2]).with_scale(2.0));
        (Ground::new(3.0).with_relief(relief), map)
    }
}

fn is_seen(viewer: &Shape, walls: &[Wall], hills: &Hills, point: Vec2) -> bool {
    let (eye, ray) = (viewer.position, point - viewer.position);
    let ends = [hills.at(eye) + viewer.eye_height, hills.at(point)];
    let blocks = |wall: &Wall| {
        let (line, to_wall) = (wall.to - wall.from, wall.from - eye);
        let [along_ray, along_wall] =
            [line, ray].map(|it| to_wall.perp_dot(it) / ray.perp_dot(line));
        let top = || hills.at(eye + ray * along_ray) + wall.height;
        [along_ray, along_wall].iter().all(|share| (0.0..1.0).contains(share))
            && top() > ends[0].lerp(ends[1], along_ray)
    };
    let is_buried = |step: u32| {
        let share = step as f32 / 200.0;
        hills.at(eye + ray * share) > ends[0].lerp(ends[1] + GRACE, share)
    };
    ray.length() < RANGE && !walls.iter().any(blocks) && !(1..200).any(is_buried)
}

fn fine_canvas() -> Set {
    let line = Boundary::default().with_blend_width(0.2);
    masked_floor(|_| LightMask::new(Canvas::new([480; 2]), [SIDE; 2]).with_boundary(line))
}

fn viewer_at(position: impl Into<Vec2>) -> Shape {
    Shape::circle(position, RANGE).with_line_of_sight(true).with_terrain(true)
}

fn random_walls(dice: &mut Dice, count: u32) -> Vec<Wall> {
    let mut last = Vec2::ZERO;
    let wall = |_| {
        // Half of them go on from the one before, where light could leak.
        let from = if dice.one_in(2) { last } else { dice.vec2(-16.0..16.0) };
        last = from + dice.vec2(-7.0..7.0);
        Wall::new(from, last).with_height(dice.pick(&[0.4, 1.0, 1.5, 2.5, 5.0, f32::INFINITY]))
    };
    (0..count).map(wall).collect()
}

/// Gives how many points were clearly hidden and clearly seen, and how many of those were wrong.
fn compare(dice: &mut Dice, hills: &Hills, walls: &[Wall], margin: f32) -> [u32; 3] {
    let mut set = fine_canvas();
    if hills.texels > 1 {
        let (ground, _) = hills.lay(&mut set);
        set.set_ground(ground).unwrap();
    }
    walls.iter().for_each(|&wall| _ = set.put(wall));
    let viewer = viewer_at(dice.vec2(-4.0..4.0)).with_eye_height(dice.pick(&[1.2, 1.7, 3.0, 8.0]));
    set.put(viewer.clone());
    let mut queries = Queries::new();
    let query = queries.of(&set);

    let mut counts = [0; 3];
    for _ in 0..150 {
        let point =
            viewer.position + Vec2::from_angle(dice.number(0.0..6.3)) * dice.number(0.0..RANGE);
        let test = |point| is_seen(&viewer, walls, hills, point);
        let rings = [margin, margin / 2.0].map(|margin| clearly(point, margin, test));
        if let [Some(seen), Some(_)] = rings {
            counts[usize::from(seen)] += 1;
            counts[2] += u32::from((query.lit(point).unwrap() >= 0.5) != seen);
        }
    }
    counts
}

fn summed(counts: impl Iterator<Item = [u32; 3]>) -> [u32; 3] {
    counts.fold([0; 3], |sum, counts| [0, 1, 2].map(|index| sum[index] + counts[index]))
}

#[test]
fn an_eye_sees_over_lower_walls_just_as_rays_do() {
    let (mut dice, level) = (Dice::new(1), Hills::of(1, |_| 0.0));
    let [hidden, seen, wrong] = summed((0..30).map(|round| {
        let walls = random_walls(&mut dice, 1 + round % 14);
        compare(&mut dice, &level, &walls, 0.2)
    }));
    assert!(hidden > 400 && seen > 1000 && wrong == 0, "{wrong} of {hidden} and {seen}");
}

#[test]
fn hills_and_the_walls_on_them_hide_what_they_hide_from_rays() {
    let mut dice = Dice::new(2);
    let [hidden, seen, wrong] = summed((0..30).map(|round| {
        let hills = Hills::rolling(&mut dice, [12, 48, 120][round as usize % 3]);
        let walls = random_walls(&mut dice, round % 5 * 2);
        compare(&mut dice, &hills, &walls, 0.5)
    }));
    assert!(hidden > 700 && seen > 1000 && wrong == 0, "{wrong} of {hidden} and {seen}");
}

#[test]
fn a_tower_sees_over_a_fence_that_stops_a_crawler() {
    let mut set = fine_canvas();
    set.put(Wall::new([-20.0, 3.0], [20.0, 3.0]).with_height(1.0));
    let viewer = set.put(viewer_at([0.0, 0.0]));
    let mut queries = Queries::new();
    // The shadow ends at 3 * eye / (eye - 1).
    for (eye_height, lit) in [(0.5, [0.0; 3]), (2.0, [0.0, 0.0, 1.0]), (7.0, [0.0, 1.0, 1.0])] {
        set.edit(viewer, |viewer| viewer.eye_height = eye_height).unwrap();
        let query = queries.of(&set);
        assert_eq!([3.25, 5.5, 6.5].map(|z| query.lit([0.0, z]).unwrap()), lit, "{eye_height}");
    }
}

#[test]
fn a_ridge_one_texel_wide_hides_its_far_side_only_from_shapes_that_ask() {
    let mut set = fine_canvas();
    let (ground, _) =
        Hills::of(480, |at| 2.0 * f32::from((at.x - 5.05).abs() < 0.04)).lay(&mut set);
    set.edit_mask(|mask| mask.ground = Some(ground)).unwrap();
    let viewer = set.put(viewer_at([0.0, 0.0]));
    let mut queries = Queries::new();
    for z in -10..=10 {
        let query = queries.of(&set);
        assert_eq!([4.0, 9.0].map(|x| query.lit([x, z as f32])), [Some(1.0), Some(0.0)], "{z}");
    }
    set.edit(viewer, |viewer| viewer.terrain = false).unwrap();
    assert_eq!(queries.of(&set).lit([9.0, 0.0]), Some(1.0));
}

#[test]
fn the_picture_the_queries_and_the_explored_map_agree_as_hills_and_walls_change() {
    let (mut dice, mut set, mut queries) = (Dice::new(3), fine_canvas(), Queries::new());
    set.edit_mask(|mask| mask.boundary = Some(Boundary::default())).unwrap();
    let (ground, map) = Hills::rolling(&mut dice, 48).lay(&mut set);
    set.set_ground(ground).unwrap();
    let walls: Vec<_> = random_walls(&mut dice, 8).into_iter().map(|wall| set.put(wall)).collect();
    let viewers = [(); 3].map(|()| set.put(viewer_at(dice.vec2(-9.0..9.0))));
    in_studio(|studio| {
        for step in 0..12 {
            let place = dice.vec2(-9.0..9.0);
            match step % 4 {
                0 => set.edit(dice.pick(&viewers), |viewer| viewer.position = place),
                1 => set.edit(dice.pick(&walls), |wall| wall.height = place.x.abs()),
                2 => {
                    set.write_texture(map, Rect::new((place + 24.0).as_uvec2(), [3, 3]), &[4f32; 9])
                }
                _ => set.edit_mask(|mask| mask.ground = (step == 3).then(Ground::default)),
            }
            .unwrap();
            let picture = studio.draw(&set, from_above(place, 8.0), 96);
            let mut fresh = Queries::new();
            let (query, fresh) = (queries.of(&set), fresh.of(&set));
            picture.assert(0.02, |pixel| {
                assert_eq!(query.lit(pixel.xz()), fresh.lit(pixel.xz()));
                query.lit(pixel.xz()).map(Vec3::splat)
            });
        }
    });

    let memory = set.put(Texture::blank([240; 2], TexelFormat::R8).unwrap());
    set.edit_mask(|mask| mask.explored = Some(Explored::new(memory, [SIDE; 2]))).unwrap();
    queries.explore(&mut set).unwrap();
    let query = queries.of(&set);
    let mut counts = [0; 2];
    for point in texel_centers(60, SIDE) {
        let lit =
            clearly(point, 0.3, |point| query.lit(point).unwrap().to_bits()).map(f32::from_bits);
        if let Some(lit) = lit {
            assert_eq!(query.explored(point) >= 0.5, lit >= 0.5, "{point}");
            counts[usize::from(lit >= 0.5)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}
