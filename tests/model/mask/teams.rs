//! Several masks: one for each team, and one for each storey.

use zonelight::{
    Boundary, Camera, Canvas, Crossing, DarkFog, Explored, FillLight, Ground, GroundFog, HeightMap,
    Light, LightMask, LocalLights, MaskId, Projection, Queries, Rect, Relief, SceneError, Shape,
    SightWatcher, TexelFormat, Texture, Wall,
    glam::{Vec2, Vec3, Vec3Swizzles},
    limits,
    standalone::Shot,
};

use crate::kit::{
    dice::Dice,
    picture::{clearly, from_above, in_studio, white_if},
    set::Set,
};

const SIDE: f32 = 32.0;

fn canvas(resolution: u32) -> LightMask {
    LightMask::new(Canvas::new([resolution; 2]), [SIDE; 2]).with_fill(0.0)
}

fn with_memory(set: &mut Set, mask: LightMask) -> MaskId {
    let memory = set.put(Texture::blank([64; 2], TexelFormat::R8).unwrap());
    set.put(mask.with_explored(Explored::new(memory, [SIDE; 2]).with_brightness(0.25)))
}

fn floor() -> Set {
    let mut set = Set::new(1.0);
    set.floor(SIDE);
    set
}

#[test]
fn each_half_of_a_split_screen_shows_its_own_teams_sight() {
    let mut set = floor();
    let scouts = [Vec2::new(-6.0, 2.0), Vec2::new(5.0, -4.0), Vec2::ZERO];
    for (team, scout) in scouts.into_iter().enumerate() {
        let mask = set.put(canvas(128).with_view_mask(1 << team));
        set.put(Shape::circle(scout, 7.0).with_mask(mask));
    }
    let camera = |view_mask| from_above([0.0; 2], 30.0).with_view_mask(view_mask);
    in_studio(|studio| {
        let alone = [1, 2, 6, 8].map(|view_mask| studio.draw(&set, camera(view_mask), 40));
        for (picture, scout) in alone.iter().zip([scouts[0], scouts[1], scouts[1]]) {
            picture.assert(0.005, |pixel| {
                clearly(pixel.xz(), 0.6, |point| white_if(point.distance(scout) < 7.0))
            });
        }
        alone[3].assert(0.001, |_| Vec3::ONE);

        let others = [2, 6, 8].map(camera);
        let shot = Shot::new(camera(1)).with_split(&others);
        let split = studio.shoot(&set, shot, [80; 2]);
        for ((_, pane), picture) in shot.panes([80; 2]).zip(&alone) {
            picture.assert(0.0, |pixel| split.at(pane.origin + pixel.place));
        }
    });
}

/// Eight shelves side by side along x, each in a storey of its own.
fn shelf_of(x: f32) -> usize {
    ((x + SIDE / 2.0) / 4.0) as usize
}

#[test]
fn eight_storeys_of_every_source_and_size_agree_with_the_queries_as_they_change() {
    use TexelFormat::*;
    let (mut set, mut dice, mut queries) = (Set::new(1.0), Dice::new(1), Queries::new());
    let (mut masks, mut shapes, mut textures) = (Vec::new(), Vec::new(), Vec::new());
    for storey in 0..8 {
        let y = storey as f32;
        // Its top is the storey's floor, which only the step along the normal puts inside it.
        set.block([4.0 * y - 14.0, y - 0.105, 0.0], [4.0, 0.2, SIDE]);
        let mut mask = canvas(64 + 23 * storey);
        if storey % 3 == 1 {
            let format = [R8, R32Float, Rgba16][storey as usize / 3];
            let texture = set.put(Texture::blank([9, 5 + storey], format).unwrap());
            textures.push((texture, format));
            mask = LightMask::new(texture, [SIDE; 2]).with_fill(0.0);
        }
        let id = with_memory(&mut set, mask.with_heights([y, y + 1.0]));
        masks.push(id);
        shapes.push(set.put(Shape::circle([4.0 * y - 14.0, 0.0], 3.0).with_mask(id)));
    }
    in_studio(|studio| {
        for step in 0..12 {
            set.edit(dice.pick(&shapes), |shape| shape.position.y = dice.number(-12.0..12.0))
                .unwrap();
            let (texture, format) = textures[step % 3];
            let white: &[u8] = if format == R32Float { &1f32.to_ne_bytes() } else { &[255] };
            let bytes: Vec<_> = white.iter().cycle().take(9 * format.bytes()).copied().collect();
            set.write_texture(texture, Rect::new([0, dice.below(6)], [9, 1]), &bytes).unwrap();
            set.scroll(masks[4], dice.vec2(-6.0..6.0)).unwrap();
            set.edit(masks[2], |mask| mask.center = dice.vec2(-3.0..3.0)).unwrap();
            queries.explore_all(&mut set).unwrap();

            let camera = from_above(dice.vec2(-4.0..4.0), 24.0);
            let (picture, query) = (studio.draw(&set, camera, 96), queries.of(&set));
            picture.assert(0.02, |pixel| {
                let shelf = clearly(pixel.xz(), 0.05, |point| shelf_of(point.x))?;
                let mask = query.mask_at(pixel.on_floor().with_y(shelf as f32), 1);
                assert_eq!(mask, Some(masks[shelf]));
                let query = query.for_mask(masks[shelf]).unwrap();
                Some(Vec3::splat(query.lit(pixel.xz())?.max(0.25 * query.explored(pixel.xz()))))
            });
            assert!((0.05..0.8).contains(&picture.mean()));
        }
    });
}

#[test]
fn a_storey_in_an_atlas_looks_as_it_does_alone() {
    let mut set = floor();
    set.put(Light::directional([0.0, -1.0, 0.0]));
    set.put(Light::point([2.0, 3.0, 0.0]).with_intensity(9.0));
    let storey = |set: &mut Set, seed: f32, heights| {
        let hills = set.map(20, SIDE, |at| (0.4 * at.x + seed).sin());
        let sun_map = set.map(7, SIDE, |at| 0.5 + 0.5 * (at.y + seed).sin());
        let mask = canvas(100)
            .with_heights(heights)
            .with_sun_map(sun_map)
            .with_ground(
                Ground::new(0.2).with_relief(Relief::Map(HeightMap::new(hills, [SIDE; 2]))),
            )
            .with_fill_light(FillLight::new(seed))
            .with_local_lights(LocalLights::default())
            .with_ground_fog(GroundFog::new([0.1, 0.2, seed], 0.6, 2.0).with_glow(0.5));
        let mask = with_memory(set, mask);
        set.put(Wall::new([-9.0, seed], [3.0, 2.0]).with_mask(mask));
        let lamp = Shape::circle([seed, -3.0], 7.0).with_color([1.0, 0.5, 0.2]);
        set.put(lamp.with_line_of_sight(true).with_mask(mask));
        mask
    };
    let (attic, ground) = (storey(&mut set, 3.0, [50.0, 60.0]), storey(&mut set, 0.5, [-9.0, 9.0]));
    Queries::new().explore_all(&mut set).unwrap();
    let camera = Camera::looking_at([3.0, 8.0, 14.0], [0.0; 3]).with_far(60.0);
    in_studio(|studio| {
        let together = studio.draw(&set, camera, 48);
        set.edit(attic, |mask| mask.view_mask = 0).unwrap();
        together.assert_like(&studio.draw(&set, camera, 48), 0.002);
        set.edit(ground, |mask| mask.view_mask = 0).unwrap();
        assert!(together.difference(&studio.draw(&set, camera, 48)) > 0.3);
    });
}

#[test]
fn each_storeys_ground_fog_lies_only_within_its_heights() {
    let mut set = floor();
    let dark = set.map(1, SIDE, |_| 0.0);
    let mut fog_in = |heights, level: f32, color: Vec3, density| {
        let fog = GroundFog::new(color, density, 3.0).with_softness(0.0).with_depth(0.0);
        let mask = LightMask::new(dark, [SIDE; 2]).with_ground(Ground::new(level));
        set.put(mask.with_heights(heights).with_ground_fog(fog));
    };
    // Red from 5 to 6, and blue from 1 to 3: the first mask takes what the two share.
    fog_in([3.0, 6.0], 5.0, Vec3::X, 0.5);
    fog_in([1.0, 20.0], 0.5, Vec3::Z, 0.2);
    in_studio(|studio| {
        let camera = Camera::looking_at([0.0, 12.0, 5.0], [0.0; 3]);
        studio.draw(&set, camera, 32).assert(0.01, |pixel| {
            let through = |depth: f32| (depth / pixel.direction.y).exp();
            Vec3::X.lerp(Vec3::Z.lerp(Vec3::ONE, through(0.2 * 2.0)), through(0.5 * 1.0))
        });
    });
}

#[test]
fn walls_stop_their_own_masks_shapes_and_those_of_masks_that_take_them() {
    let (mut set, mut queries) = (floor(), Queries::new());
    let first = set.put(canvas(64));
    let second = set.put(canvas(64).with_walls_from(first));
    let third = set.put(canvas(64).with_walls_from(second));
    let apart = set.put(canvas(64));
    let masks = [first, second, third, apart];
    for mask in masks {
        set.put(Shape::circle([0.0; 2], 9.0).with_line_of_sight(true).with_mask(mask));
    }
    let mut lit = |set: &Set, point: [f32; 2]| {
        let query = queries.of(set);
        masks.map(|mask| query.for_mask(mask).unwrap().lit(point).unwrap())
    };
    assert_eq!(lit(&set, [5.0, 0.0]), [1.0; 4]);
    set.put(Wall::new([3.0, -9.0], [3.0, 9.0]));
    set.put(Wall::new([-3.0, -9.0], [-3.0, 9.0]).with_mask(second));
    assert_eq!(lit(&set, [5.0, 0.0]), [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(lit(&set, [-5.0, 0.0]), [1.0, 0.0, 0.0, 1.0]);
    set.edit(second, |mask| mask.walls_from = None).unwrap();
    assert_eq!(lit(&set, [5.0, 0.0]), [0.0, 1.0, 1.0, 1.0]);

    let circle = set.edit(first, |mask| mask.walls_from = Some(third)).unwrap_err();
    assert!(circle.to_string().contains("walls_from"), "{circle}");
    assert!(matches!(set.remove(second), Err(SceneError::InUse { .. })));
}

#[test]
fn the_released_calls_mean_the_first_mask() {
    let (mut set, mut queries) = (floor(), Queries::new());
    let [first, second] = [(); 2].map(|()| with_memory(&mut set, canvas(64)));
    set.put(Shape::circle([-5.0, 0.0], 2.0));
    set.put(Shape::circle([5.0, 0.0], 2.0).with_mask(second));
    set.edit_mask(|mask| mask.sun = 0.5).unwrap();
    assert_eq!([first, second].map(|mask| set.get(mask).unwrap().sun), [0.5, 0.0]);

    queries.explore(&mut set).unwrap();
    let query = queries.of(&set);
    assert_eq!([-5.0, 5.0].map(|x| query.explored([x, 0.0])), [1.0, 0.0]);
    assert_eq!(query.for_mask(second).unwrap().explored([5.0, 0.0]), 0.0);

    set.set_mask(None).unwrap();
    assert_eq!(set.mask(), set.get(second).ok());
    let query = queries.of(&set);
    assert_eq!([-5.0, 5.0].map(|x| query.lit([x, 0.0])), [Some(1.0); 2]);
    assert!(query.for_mask(first).is_err());
}

#[test]
fn a_scene_holds_many_masks_and_a_view_is_told_when_it_takes_too_many() {
    let mut set = floor();
    for number in 0..limits::MASKS {
        let storey = (number % 16) as f32;
        let mask = canvas(16).with_view_mask(1 << (number / 8));
        set.put(mask.with_heights([storey, storey + 1.0]));
    }
    assert!(matches!(set.add(canvas(16)), Err(SceneError::Limit { .. })));
    in_studio(|studio| {
        let camera = from_above([0.0; 2], 8.0);
        let refusal = studio.offscreen.render(&set, &Shot::new(camera.with_view_mask(3)), [8; 2]);
        let refusal = refusal.unwrap_err().to_string();
        assert!(refusal.contains("at most 8 masks, and this takes 16"), "{refusal}");
        let means = [1, 2].map(|team| studio.draw(&set, camera.with_view_mask(team), 8).mean());
        assert_eq!(means, [0.0, 1.0]);
    });
}

#[test]
fn a_server_follows_eight_teams_and_allies_share_what_they_explore() {
    let (mut set, mut queries) = (Set::new(0.0), Queries::new());
    let mut masks: Vec<_> =
        (0..7).map(|team| with_memory(&mut set, canvas(64).with_view_mask(1 << team))).collect();
    let ally = set.get(masks[0]).unwrap().with_view_mask(1 << 7);
    masks.push(set.put(ally));
    let lane = |team: usize| 4.0 * team as f32 - 14.0;
    let scout = |team, z| Shape::circle([lane(team), z], 1.5).with_mask(masks[team]);
    let scouts: Vec<_> = (0..8).map(|team| set.put(scout(team, 0.0))).collect();
    for z in 0..10 {
        (0..8).for_each(|team| _ = set.replace(scouts[team], scout(team, z as f32)).unwrap());
        queries.explore_all(&mut set).unwrap();
    }
    for (team, &mask) in masks.iter().enumerate() {
        let query = queries.of(&set).for_mask(mask).unwrap();
        for other in 0..8 {
            let is_ally = team % 7 == other % 7;
            assert_eq!(query.explored([lane(other), 3.0]), f32::from(is_ally), "{team}, {other}");
            assert_eq!(query.lit([lane(other), 9.0]), Some(f32::from(team == other)));
        }
    }
}

#[test]
fn a_minimap_holds_what_the_picture_shows() {
    let (mut set, mut queries) = (floor(), Queries::new());
    set.put(canvas(64).with_view_mask(1));
    let mask = with_memory(&mut set, canvas(64).with_view_mask(2));
    let scout = set.put(Shape::circle([-8.0, -6.0], 5.0).with_mask(mask));
    queries.explore_all(&mut set).unwrap();
    set.edit(scout, |scout| scout.position = Vec2::new(4.0, -2.0)).unwrap();
    let query = queries.of(&set).for_mask(mask).unwrap();
    let minimap = query.minimap([96; 2]).unwrap();
    in_studio(|studio| {
        let picture = studio.draw(&set, from_above([0.0; 2], SIDE).with_view_mask(2), 96);
        picture.assert(0.02, |pixel| minimap.texel(pixel.place.extend(0)).truncate());
    });
    assert!([0, 64, 255].iter().all(|code| minimap.bytes().contains(code)));
    assert!(query.minimap([0, 4]).is_err());
}

#[test]
fn a_watcher_reports_each_coming_and_going_once_by_the_storey_that_it_is_in() {
    let (mut set, mut queries, mut watcher) = (floor(), Queries::new(), SightWatcher::new(2));
    set.put(canvas(64).with_view_mask(1));
    let cellar = set.put(canvas(64).with_view_mask(2).with_heights([-9.0, 0.0]));
    let above = set.put(canvas(64).with_view_mask(2));
    let scout = set.put(Shape::circle([0.0; 2], 3.0).with_mask(above));
    let places = [[0.0, 1.0, 0.0], [0.0, -1.0, 0.0], [9.0, 1.0, 0.0]].map(Vec3::from);
    let [near, below, far] = places.map(|place| set.block(place, [1.0; 3]));
    [far, below, near].into_iter().for_each(|object| watcher.watch(object));
    let mut events = |set: &Set| {
        let events = watcher.update(queries.of(set)).iter();
        events.map(|event| (event.object, event.crossing)).collect::<Vec<_>>()
    };
    assert_eq!(events(&set), [(near, Crossing::Enter)]);
    assert_eq!(events(&set), []);
    set.edit(scout, |scout| scout.position = places[2].xz()).unwrap();
    assert_eq!(events(&set), [(near, Crossing::Exit), (far, Crossing::Enter)]);
    set.put(Shape::circle([0.0; 2], 3.0).with_mask(cellar));
    set.remove(far).unwrap();
    assert_eq!(events(&set), [(below, Crossing::Enter), (far, Crossing::Exit)]);
    assert_eq!(events(&set), []);
}

#[test]
fn two_canvases_that_trade_their_textures_are_painted_again() {
    let mut set = floor();
    let textures = [-1.0, 1.0].map(|side| set.map(4, SIDE, |_| side));
    let over = |texture| Canvas::new([32; 2]).with_texture(texture).into();
    let masks = [0, 1].map(|team| {
        let mask = canvas(32).with_boundary(Boundary::default()).with_view_mask(1 << team);
        let id = set.put(mask);
        set.edit(id, |mask| mask.source = over(textures[team])).unwrap();
        id
    });
    in_studio(|studio| {
        let camera = from_above([0.0; 2], 8.0).with_view_mask(1);
        assert_eq!(studio.draw(&set, camera, 4).mean(), 0.0);
        for (mask, texture) in masks.into_iter().zip(textures.into_iter().rev()) {
            set.edit(mask, |mask| mask.source = over(texture)).unwrap();
        }
        assert_eq!(studio.draw(&set, camera, 4).mean(), 1.0);
    });

    let shared = [(); 2].map(|()| set.put(LightMask::new(textures[0], [SIDE; 2])));
    let refusal = set.scroll(shared[0], [9.0, 0.0]).unwrap_err().to_string();
    assert!(refusal.contains("no other mask"), "{refusal}");
}

#[test]
fn the_background_takes_the_mask_with_no_heights_even_from_above_a_higher_ground() {
    let mut set = Set::new(1.0);
    set.edit_default_zone(|zone| zone.look.fog.color = Vec3::ONE);
    let night = DarkFog::default().with_color(Vec3::ZERO);
    set.put(canvas(16).with_heights([0.0, 60.0]).with_ground(Ground::new(50.0)).with_fog(night));
    let mask = set.put(LightMask::new(Canvas::new([256; 2]), [400.0; 2]).with_fog(night));
    set.put(Shape::circle([0.0; 2], 150.0).with_mask(mask));
    let camera = Camera::looking_at([0.0, 100.0, 0.0], [0.0; 3]).with_far(80.0);
    let camera = camera.with_projection(Projection::Perspective(0.2));
    in_studio(|studio| studio.draw(&set, camera, 8).assert(0.001, |_| Vec3::ONE));
}
