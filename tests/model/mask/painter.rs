//! Shapes, joins, colours and lines of sight.

use zonelight::{
    Boundary, Canvas, FillLight, LightMask, Outline, Queries, Scene, Shape, Wall,
    glam::{Quat, Vec2, Vec3, Vec3Swizzles},
};

use super::texels::masked_floor;
use crate::kit::{
    dice::Dice,
    picture::{Picture, Pixel, Studio, clearly, from_above, in_studio, white_if},
    set::{Set, texel_centers},
};

/// A canvas of 32 m, in texels of 1/8 m.
pub fn canvas() -> Set {
    masked_floor(|_| LightMask::new(Canvas::new([256; 2]), [32.0; 2]))
}

fn whole(studio: &mut Studio<'_>, set: &Set) -> Picture {
    studio.draw(set, from_above(set.mask().unwrap().center, 30.0), 80)
}

fn crosses(a: [Vec2; 2], b: [Vec2; 2]) -> bool {
    let parts = |[from, to]: [Vec2; 2], [p, q]: [Vec2; 2]| {
        (to - from).perp_dot(p - from) * (to - from).perp_dot(q - from) < 0.0
    };
    parts(a, b) && parts(b, a)
}

fn covers(scene: &Scene, shape: &Shape, point: Vec2) -> bool {
    let hides = |(_, wall): (_, &Wall)| crosses([wall.from, wall.to], [shape.position, point]);
    let offset = (point - shape.position).extend(0.0).xzy();
    let own = (Quat::from_rotation_y(-shape.rotation) * offset).xz();
    let inside = match &shape.outline {
        Outline::Circle { radius } => own.length() < *radius,
        Outline::Capsule { to, radius } => {
            own.distance(*to * (own.dot(*to) / to.dot(*to)).clamp(0.0, 1.0)) < *radius
        }
        Outline::Box { size } => own.abs().cmplt(*size / 2.0).all(),
        Outline::Cone { radius, half_angle } => {
            own.length() < *radius && own.angle_to(Vec2::NEG_Y).abs() < *half_angle
        }
        Outline::Polygon { points } => {
            let edges = points.iter().zip(points.iter().cycle().skip(1));
            edges.filter(|&(&a, &b)| crosses([a, b], [own, Vec2::new(1e3, 7e2)])).count() % 2 == 1
        }
        other => unreachable!("{other:?}"),
    };
    inside && !(shape.line_of_sight && scene.iter().any(hides))
}

/// Without smoothing, the last shape that covers a point decides.
fn is_lit(scene: &Scene, point: Vec2) -> bool {
    let covering = scene.iter::<Shape>().filter(|(_, shape)| covers(scene, shape, point));
    covering.max_by_key(|&(id, _)| id).is_some_and(|(_, shape)| !shape.subtract)
}

#[track_caller]
fn assert_shows_its_shapes(studio: &mut Studio<'_>, set: &Set) {
    let picture = whole(studio, set);
    let want = |point| clearly(point, 0.45, |point| is_lit(set, point));
    picture.assert(0.01, |pixel| want(pixel.xz()).map(white_if));
    assert!(picture.mean() > 0.03);
}

fn outlines() -> [Outline; 6] {
    let arrow = [[0.0, -9.0], [8.0, 6.0], [0.0, 1.0], [-5.0, 6.0]].map(Vec2::from);
    [
        Outline::Circle { radius: 6.0 },
        Outline::Capsule { to: Vec2::new(7.0, -3.0), radius: 2.5 },
        Outline::Box { size: Vec2::new(14.0, 5.0) },
        Outline::Cone { radius: 10.0, half_angle: 0.6 },
        Outline::Cone { radius: 7.0, half_angle: 2.4 },
        Outline::Polygon { points: arrow.into() },
    ]
}

#[test]
fn each_outline_turns_as_an_object_does_and_adds_or_subtracts() {
    in_studio(|studio| {
        for outline in outlines() {
            let mut set = canvas();
            let shape = Shape::new([1.0, -2.0], outline).with_rotation(0.7);
            set.put(shape.clone());
            assert_shows_its_shapes(studio, &set);
            set.put(Shape::circle([0.0; 2], 100.0));
            set.put(shape.with_subtract(true));
            assert_shows_its_shapes(studio, &set);
        }
    });
}

#[test]
fn a_pool_stops_at_walls_and_follows_a_door() {
    let mut set = canvas();
    let lantern = set.put(Shape::circle([0.0; 2], 13.0).with_line_of_sight(true));
    let corners = [[4.0, -2.0], [4.0, -5.0], [-5.0, -5.0], [-5.0, 5.0], [4.0, 5.0], [4.0, 2.0]];
    corners.windows(2).for_each(|ends| _ = set.put(Wall::new(ends[0], ends[1])));
    in_studio(|studio| {
        assert_shows_its_shapes(studio, &set);
        let door = set.put(Wall::new(corners[0], corners[5]));
        assert_shows_its_shapes(studio, &set);
        set.edit(door, |door| door.to = Vec2::new(7.0, 0.0)).unwrap();
        assert_shows_its_shapes(studio, &set);
        set.remove(door).unwrap();
        set.edit(lantern, |lantern| lantern.position = Vec2::new(9.0, 4.0)).unwrap();
        assert_shows_its_shapes(studio, &set);
    });
}

#[test]
fn a_smooth_join_fills_the_neck_between_two_shapes() {
    let mut set = canvas();
    set.put(Shape::circle([-4.5, 0.0], 4.0));
    let second = set.put(Shape::circle([4.5, 0.0], 4.0));
    in_studio(|studio| {
        let apart = whole(studio, &set);
        set.edit(second, |shape| shape.smooth = 4.0).unwrap();
        let joined = whole(studio, &set);
        assert!(apart.middle().y < 0.01 && joined.middle().y > 0.99);
        joined.assert(0.001, |pixel| (pixel.xz().x.abs() > 4.5).then(|| apart.at(pixel.place)));
    });
}

#[test]
fn fill_light_covers_a_join_and_leaves_a_hole() {
    let mut set = canvas();
    set.put(Shape::circle([-4.0, 0.0], 3.0));
    set.put(Shape::circle([4.0, 0.0], 3.0).with_smooth(8.0));
    set.put(Shape::circle([0.0, 10.0], 4.0).with_color(Vec3::X));
    set.put(Shape::circle([0.0, 10.0], 3.0).with_subtract(true));
    set.put(Shape::circle([0.0, 10.0], 2.0).with_color(Vec3::Z));
    in_studio(|studio| {
        let lit = whole(studio, &set);
        set.edit_default_zone(|zone| zone.look.ambient = Vec3::ZERO);
        set.edit_mask(|mask| mask.fill_light = Some(FillLight::new(1.0))).unwrap();
        whole(studio, &set).assert(0.05, |pixel| match pixel.xz() {
            point if point.distance(Vec2::Y * 10.0) < 1.5 => Some(Vec3::Z),
            point => (point.y < 4.0).then(|| lit.at(pixel.place)),
        });
    });
}

#[test]
fn each_shape_lights_the_land_in_its_own_colour() {
    let mut set = canvas();
    set.edit_default_zone(|zone| zone.look.ambient = Vec3::ZERO);
    set.edit_mask(|mask| mask.fill_light = Some(FillLight::new(2.0))).unwrap();
    let pools = [(Vec2::new(-4.0, 0.0), Vec3::new(0.5, 0.2, 0.0)), (Vec2::X * 4.0, Vec3::Z)];
    let shapes = pools.map(|(center, color)| set.put(Shape::circle(center, 8.0).with_color(color)));
    in_studio(|studio| {
        whole(studio, &set).assert(0.005, |pixel| {
            clearly(pixel.xz(), 0.7, |point| {
                let over = pools.iter().filter(|(center, _)| center.distance(point) < 8.0);
                2.0 * over.fold(Vec3::ZERO, |brightest, &(_, color)| brightest.max(color))
            })
        });

        set.edit(shapes[1], |shape| shape.falloff = 6.0).unwrap();
        let picture = whole(studio, &set);
        let inward = [70, 66, 62, 58, 52].map(|x| picture.at([x, 40]).z);
        assert!(
            inward.is_sorted_by(|a, b| a < b) && inward[0] < 0.3 && inward[4] > 1.99,
            "{inward:?}"
        );

        set.edit(shapes[1], |shape| shape.line_of_sight = true).unwrap();
        set.put(Wall::new([6.0, -20.0], [6.0, 20.0]));
        let up_to_the_wall = |pixel: &Pixel| (pixel.xz().x < 5.5).then(|| picture.at(pixel.place));
        whole(studio, &set).assert(0.005, up_to_the_wall);
    });
}

#[test]
fn through_random_edits_the_canvas_equals_a_fresh_one_and_the_queries_agree() {
    let (mut dice, mut queries) = (Dice::new(1), Queries::new());
    in_studio(|studio| {
        for over_a_texture in [false, true] {
            let (mut set, mut shapes, mut walls) = (canvas(), Vec::new(), Vec::new());
            if over_a_texture {
                let shore = set.map(16, 32.0, |point| 0.5 * (point.x - 8.0));
                let canvas = Canvas::new([200, 256]).with_texture(shore).into();
                let boundary = Some(Boundary::default().with_scale(2.0));
                set.edit_mask(|mask| (mask.source, mask.boundary) = (canvas, boundary)).unwrap();
            }
            for frame in 0..40 {
                let from = dice.vec2(-16.0..16.0);
                let shape = Shape::new(dice.vec2(-16.0..16.0), dice.pick(&outlines()))
                    .with_rotation(dice.number(0.0..6.0))
                    .with_subtract(dice.one_in(3))
                    .with_smooth(dice.pick(&[0.0, 0.0, 1.5]))
                    .with_line_of_sight(dice.one_in(2));
                match if frame < 8 { frame % 2 } else { dice.below(6) } {
                    0 => shapes.push(set.put(shape)),
                    1 => walls.push(set.put(Wall::new(from, from + dice.vec2(-9.0..9.0)))),
                    2 if shapes.len() > 3 => drop(set.remove(dice.take(&mut shapes)).unwrap()),
                    3 if !walls.is_empty() => _ = set.remove(dice.take(&mut walls)).unwrap(),
                    4 => set.edit_mask(|mask| mask.center = from / 2.0).unwrap(),
                    _ => drop(set.replace(dice.pick(&shapes), shape).unwrap()),
                }
                let camera = from_above(set.mask().unwrap().center + from * 0.7, 12.0);
                let (picture, query) = (studio.draw(&set, camera, 40), queries.of(&set));
                picture.assert(0.02, |pixel| query.lit(pixel.xz()).map(Vec3::splat));
            }
            whole(studio, &set).assert_like(&whole(&mut studio.fresh(), &set), 0.002);
        }
    });
}

#[test]
fn the_cost_follows_the_area_changed_among_thousands_of_shapes() {
    let mut set = masked_floor(|_| LightMask::new(Canvas::new([1024; 2]), [256.0; 2]));
    let pools: Vec<_> =
        texel_centers(64, 256.0).map(|at| set.put(Shape::circle(at, 1.0))).collect();
    in_studio(|studio| {
        // A pixel on each pool.
        studio.draw(&set, from_above([0.0; 2], 256.0), 64).assert(0.16, |_| Vec3::ONE);
        assert_eq!(studio.stats().painted_texels, 1024 * 1024);
        let mut painted = |set: &Set| {
            studio.draw(set, from_above([0.0; 2], 256.0), 64);
            studio.stats().painted_texels
        };
        assert_eq!(painted(&set), 0);
        set.edit(pools[1000], |pool| pool.position.x += 0.5).unwrap();
        assert!((1..=64 * 64).contains(&painted(&set)));
        set.edit_mask(|mask| mask.center.x += 1.0).unwrap();
        assert_eq!(painted(&set), 16 * 1024);
    });
}

#[test]
fn a_canvas_that_follows_a_walker_does_not_swim() {
    let origin = Vec2::new(8000.0, -8000.0);
    let mut set = masked_floor(|_| LightMask::new(Canvas::new([50; 2]), [32.0; 2]));
    set.put(Shape::new(origin, Outline::Box { size: Vec2::splat(5.0) }).with_rotation(0.3));
    let mut dice = Dice::new(2);
    in_studio(|studio| {
        let mut pictures = (0..20).map(|_| {
            set.edit_mask(|mask| mask.center = origin + dice.vec2(-10.0..10.0)).unwrap();
            studio.draw(&set, from_above(origin, 8.0), 32)
        });
        let first = pictures.next().unwrap();
        assert!((0.35..0.42).contains(&first.mean()));
        pictures.for_each(|picture| picture.assert_like(&first, 0.002));
    });
}
