//! Fog of war: seen now, explored, and never seen.

use zonelight::{
    Canvas, Explored, GroundFog, LightMask, Queries, Rect, Shape, TexelFormat, Texture, TextureId,
    Wall,
    glam::{Vec2, Vec3},
};

use super::{
    painter::canvas,
    texels::{masked_floor, showing},
};
use crate::kit::{
    picture::{clearly, from_above, in_new_studio, in_studio},
    set::{Set, smoothstep},
};

const BRIGHTNESS: f32 = 0.25;

fn remember(set: &mut Set) -> TextureId {
    let memory = set.put(Texture::blank([128; 2], TexelFormat::R8).unwrap());
    let explored = Explored::new(memory, [32.0; 2]).with_brightness(BRIGHTNESS);
    set.edit_mask(|mask| mask.explored = Some(explored)).unwrap();
    memory
}

/// A scout who sees 5 m has walked from x = -8 to 8, with a wall along z = 2.
fn after_a_walk() -> (Set, TextureId, Queries) {
    let (mut set, mut queries) = (canvas(), Queries::new());
    let memory = remember(&mut set);
    set.put(Wall::new([-20.0, 2.0], [20.0, 2.0]));
    let scout = set.put(Shape::circle([0.0; 2], 5.0).with_line_of_sight(true));
    for step in -16..=16 {
        set.edit(scout, |scout| scout.position.x = step as f32 / 2.0).unwrap();
        // Asking in between must not lose what has changed.
        assert_eq!(queries.of(&set).lit([step as f32 / 2.0, 0.0]), Some(1.0));
        queries.explore(&mut set).unwrap();
    }
    (set, memory, queries)
}

#[test]
fn explored_land_is_dim_and_clear_of_the_fog_that_hides_the_rest() {
    let (mut set, ..) = after_a_walk();
    set.edit_mask(|mask| mask.ground_fog = Some(GroundFog::new(Vec3::Z, 10.0, 2.0))).unwrap();
    in_studio(|studio| {
        studio.draw(&set, from_above([0.0; 2], 30.0), 80).assert(0.005, |pixel| {
            clearly(pixel.xz(), 0.6, |point| {
                let saw = |x: f32| point.y < 2.0 && point.distance(Vec2::X * x) < 5.0;
                match (saw(8.0), saw(point.x.clamp(-8.0, 8.0))) {
                    (true, _) => Vec3::ONE,
                    (false, true) => Vec3::splat(BRIGHTNESS),
                    (false, false) => Vec3::Z,
                }
            })
        });
    });
}

#[test]
fn a_saved_map_loads_into_a_running_game_and_the_queries_agree() {
    let (walked, memory, mut queries) = after_a_walk();
    let saved = walked.get(memory).unwrap().bytes().to_vec();

    let (mut set, camera) = (canvas(), from_above([-10.0, 0.0], 12.0));
    let memory = remember(&mut set);
    set.edit_mask(|mask| mask.explored.as_mut().unwrap().brightness = 1.0).unwrap();
    in_studio(|studio| {
        assert_eq!(studio.draw(&set, camera, 48).mean(), 0.0);
        set.write_texture(memory, Rect::new([0; 2], [128; 2]), &saved).unwrap();
        let (picture, query) = (studio.draw(&set, camera, 48), queries.of(&walked));
        picture.assert(0.02, |pixel| Vec3::splat(query.explored(pixel.xz())));
        assert!(picture.mean() > 0.3);
    });
}

#[test]
fn only_the_frontier_is_uploaded() {
    let (mut set, _, mut queries) = after_a_walk();
    in_new_studio(|studio| {
        let mut uploaded = |set: &mut Set| {
            // The shapes go first, so that only the explored map is left to count.
            studio.offscreen.update(set).unwrap();
            queries.explore(set).unwrap();
            studio.offscreen.update(set).unwrap();
            studio.stats().uploaded_bytes
        };
        assert_eq!(uploaded(&mut set), 0);
        set.put(Shape::circle([0.0, -1.0], 1.0));
        assert_eq!(uploaded(&mut set), 0);
        set.put(Shape::circle([10.0, 10.0], 1.0));
        assert!((1..=32 * 32).contains(&uploaded(&mut set)));
    });
}

#[test]
fn a_mask_written_by_hand_is_explored_too() {
    let (mut set, texture) = showing(Texture::blank([8; 2], TexelFormat::R32Float).unwrap(), 32.0);
    let (memory, mut queries) = (remember(&mut set), Queries::new());
    let mut explored_after = |set: &mut Set, red: f32| {
        set.write_texture(texture, Rect::new([5, 1], [2, 2]), &[red; 4]).unwrap();
        queries.explore(set).unwrap();
        [[8.0, -8.0], [-8.0, 8.0]].map(|point| queries.of(set).explored(point))
    };
    assert_eq!(explored_after(&mut set, 0.0), [0.0, 0.0]);
    assert_eq!(explored_after(&mut set, 1.0), [1.0, 0.0]);
    assert_eq!(explored_after(&mut set, 0.0), [1.0, 0.0]);
    set.replace(memory, Texture::blank([64; 2], TexelFormat::R8).unwrap()).unwrap();
    assert_eq!(explored_after(&mut set, 0.0), [0.0, 0.0]);

    // Past the mask's edge, what the edge lights is explored.
    set.edit_mask(|mask| mask.size = Vec2::splat(8.0)).unwrap();
    set.write_texture(texture, Rect::new([7, 6], [1, 2]), &[1f32; 2]).unwrap();
    queries.explore(&mut set).unwrap();
    assert_eq!([[14.0, 14.0], [14.0, -14.0]].map(|at| queries.of(&set).explored(at)), [1.0, 0.0]);
}

#[test]
fn the_explored_edge_is_round_however_much_coarser_it_is_than_the_canvas() {
    let mut set = masked_floor(|_| LightMask::new(Canvas::new([2048; 2]), [32.0; 2]));
    let memory = set.put(Texture::blank([32; 2], TexelFormat::R8).unwrap());
    set.edit_mask(|mask| mask.explored = Some(Explored::new(memory, [32.0; 2]))).unwrap();
    set.put(Shape::circle([0.3, 0.1], 10.0));
    let mut queries = Queries::new();
    queries.explore(&mut set).unwrap();
    let query = queries.of(&set);
    for degrees in 0..360 {
        for inside in [-0.6, -0.2, 0.0, 0.3, 0.6] {
            let way = Vec2::from_angle((degrees as f32).to_radians());
            let explored = query.explored(Vec2::new(0.3, 0.1) + way * (10.0 - inside));
            assert!((explored - smoothstep(-0.5, 0.5, inside)).abs() < 0.05, "{degrees}, {inside}");
        }
    }
}

#[test]
fn the_explored_edge_of_a_mask_of_shares_is_as_soft_as_its_own() {
    let mut set = masked_floor(|set| {
        LightMask::new(set.map(32, 32.0, |at| (0.5 + at.x / 12.0).clamp(0.0, 1.0)), [32.0; 2])
    });
    remember(&mut set);
    let mut queries = Queries::new();
    queries.explore(&mut set).unwrap();
    let query = queries.of(&set);
    for point in (-8..=8).map(|x| [x as f32, 0.0]) {
        assert!((query.explored(point) - query.lit(point).unwrap()).abs() < 0.11, "{point:?}");
    }
}

#[test]
fn a_wall_that_was_seen_from_both_sides_leaves_no_seam() {
    let (mut set, mut queries) = (canvas(), Queries::new());
    remember(&mut set);
    set.put(Wall::new([-20.0, -3.0], [20.0, 3.0]));
    for z in [-3.0, 3.0] {
        set.put(Shape::circle([0.0, z], 9.0).with_line_of_sight(true));
        queries.explore(&mut set).unwrap();
    }
    let query = queries.of(&set);
    assert!((-50..50).all(|step| query.explored(Vec2::new(0.1, 0.015) * step as f32) == 1.0));
}
