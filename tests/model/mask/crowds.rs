//! More shapes and corners on one tile than a thread's loops may run through on lavapipe.

use std::f32::consts::TAU;

use zonelight::{
    Canvas, FillLight, LightMask, Outline, Queries, Shape, Wall,
    glam::{Vec2, Vec3},
};

use super::texels::masked_floor;
use crate::kit::{
    dice::Dice,
    picture::{clearly, from_above, in_studio, white_if},
    set::Set,
};

/// A canvas of 16 m whose last tiles are not whole, and which has wrapped round.
fn small_canvas() -> Set {
    masked_floor(|_| LightMask::new(Canvas::new([40, 24]), [16.0; 2]).with_center([0.8, 0.7]))
}

fn ring(corners: u32, radius: f32) -> impl Iterator<Item = Vec2> {
    (0..corners).map(move |corner| Vec2::from_angle(corner as f32 / corners as f32 * TAU) * radius)
}

#[test]
fn the_first_and_the_last_of_a_crowd_of_circles_are_painted() {
    let mut set = small_canvas();
    set.edit_default_zone(|zone| zone.look.ambient = Vec3::ZERO);
    set.edit_mask(|mask| mask.fill_light = Some(FillLight::new(1.0))).unwrap();
    let hole = Vec2::new(-2.0, -2.0);
    set.put(Shape::circle([0.0; 2], 30.0).with_color(Vec3::X));
    for _ in 0..70_000 {
        set.put(Shape::circle(hole, 0.1));
    }
    set.put(Shape::circle(hole, 3.0).with_subtract(true));
    in_studio(|studio| {
        studio.draw(&set, from_above([0.0; 2], 12.0), 24).assert(0.005, |pixel| {
            clearly(pixel.xz(), 1.0, |point| Vec3::X * white_if(point.distance(hole) > 3.0))
        });
    });
}

#[test]
fn a_crowd_of_polygons_is_joined_in_order_as_the_queries_join_it() {
    let (mut set, mut dice, mut queries) = (small_canvas(), Dice::new(1), Queries::new());
    let blob = Outline::Polygon { points: ring(4096, 2.0).collect() };
    for _ in 0..60 {
        let shape = Shape::new(dice.vec2(-5.0..5.0), blob.clone());
        set.put(shape.with_subtract(dice.one_in(3)).with_smooth(dice.pick(&[0.0, 2.0])));
    }
    in_studio(|studio| {
        // Pixels as narrow as the line's blend, of which every fourth is asked about.
        let (picture, query) =
            (studio.draw(&set, from_above([0.0; 2], 12.0), 32), queries.of(&set));
        assert!((0.2..0.8).contains(&picture.mean()));
        picture.assert(0.02, |pixel| {
            let is_asked = pixel.place.x % 2 == 0 && pixel.place.y % 2 == 0;
            is_asked.then(|| Vec3::splat(query.lit(pixel.xz()).unwrap()))
        });
    });
}

#[test]
fn one_viewer_may_see_tens_of_thousands_of_walls() {
    let mut set = small_canvas();
    // Posts with gaps between them, each of which adds four corners, inside a square room.
    let ends: Vec<_> = ring(36_000, 3.0).collect();
    for post in ends.chunks(2) {
        set.put(Wall::new(post[0], post[1]));
    }
    let corners = [[4.5, 4.5], [-4.5, 4.5], [-4.5, -4.5], [4.5, -4.5], [4.5, 4.5]];
    corners.windows(2).for_each(|ends| _ = set.put(Wall::new(ends[0], ends[1])));
    set.put(Shape::circle([0.0; 2], 20.0).with_line_of_sight(true));
    in_studio(|studio| {
        studio.draw(&set, from_above([0.0; 2], 14.0), 28).assert(0.005, |pixel| match pixel.xz() {
            point if point.length() < 2.3 => Some(Vec3::ONE),
            point => (point.abs().max_element() > 5.0).then_some(Vec3::ZERO),
        });
    });
}
