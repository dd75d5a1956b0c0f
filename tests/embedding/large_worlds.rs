//! Shifting the origin, in a scene with one of everything that has a place.

use zonelight::{
    Aabb, Billow, Boundary, Camera, Canvas, Explored, Fog, Ground, GroundFog, Group, Haze,
    HazeBillow, HeightFog, HeightMap, Light, LightMask, Look, Object, Probes, Queries, Relief,
    Scene, SceneError, Shape, TexelFormat, Texture, TextureId, Transform, Wall, Zone, ZoneWatcher,
    bake::{Bake, BakeOptions},
    glam::{DVec3, Vec2, Vec3, Vec3Swizzles},
};

use crate::{
    deferred::at_depth_2,
    rig::{Rig, SIZE, UNORM, assert_differ, with_gpu},
    scenes,
    support::Tolerance,
};

/// A pixel or two on an edge may round the other way.
const UNCHANGED: Tolerance = Tolerance { radius: 0, share: 0.998, linear: 0.0, relative: 0.0 };
const FAR_AWAY: DVec3 = DVec3::new(300_000.123_456, -40.7, -212_345.678_9);

fn valley() -> (Scene, TextureId) {
    let mut scene = scenes::with_props(scenes::plain());
    scene.set_settings(scene.settings().with_time(3.0)).unwrap();
    let (sun, _) = scene.iter::<Light>().next().unwrap();
    scene.edit(sun, |sun| sun.shadows = true).unwrap();
    scene.add(Light::point([0.0, 2.5, 4.0]).with_intensity(20.0).with_shadows(true)).unwrap();

    let billow = HazeBillow::new(1.0, 3.0).with_wind([0.5, 0.0, 0.2]);
    let mut open = *scene.default_zone();
    open.look.height_fog = Some(HeightFog::new(2.5, 2.0).with_ramp(20.0));
    open.look.haze =
        Some(Haze::new([0.5; 3], 0.05).with_falloff(0.5).with_level(1.0).with_billow(billow));
    scene.set_default_zone(open).unwrap();
    let smoke = Look::new([0.1; 3]).with_haze(Haze::new([0.8, 0.3, 0.1], 0.3).with_billow(billow));
    scene.add(Zone::new(Transform::at([2.0, 2.1, 4.0]), [4.0; 3]).with_look(smoke)).unwrap();
    let elsewhere = scene.add(Group::new(Transform::at([5.0, 1.0, 0.0]), Aabb::centered([1.0; 3])));
    let (crate_, _) = scene.iter::<Object>().nth(1).unwrap();
    scene.edit(crate_, |object| object.group = elsewhere.ok()).unwrap();

    let heights: Vec<_> = (0..16).map(|texel| (texel as f32).sin() * 0.5).collect();
    let hills = scene.add(Texture::flat([4, 4], TexelFormat::R32Float, &heights).unwrap()).unwrap();
    let ground = Ground::new(0.1)
        .with_relief(Relief::Map(HeightMap::new(hills, [20.0; 2]).with_center([1.0, 2.0])));
    scene.set_ground(ground).unwrap();
    let memory = scene.add(Texture::blank([48; 2], TexelFormat::R8).unwrap()).unwrap();
    let fog = GroundFog::new([0.1, 0.15, 0.6], 0.8, 1.0).with_billow(Billow::new(0.8, 3.0));
    // Its texels are coarse, so that it shows where they lie.
    let mask = LightMask::new(Canvas::new([12; 2]), [31.0; 2])
        .with_center([0.7, -0.4])
        .with_boundary(Boundary::default().with_blend_width(0.1))
        .with_fill(0.3)
        .with_ground_fog(fog)
        .with_explored(Explored::new(memory, [30.0; 2]).with_center([0.5, 0.25]));
    scene.add(mask.with_heights([f32::NEG_INFINITY, 1.7]).with_ground(ground)).unwrap();
    scene.add(Wall::new([2.0, -1.0], [2.5, 4.0])).unwrap();
    let scout = scene.add(Shape::circle([-6.0, -3.0], 4.0).with_line_of_sight(true)).unwrap();
    Queries::new().explore(&mut scene).unwrap();
    scene.edit(scout, |scout| scout.position = Vec2::new(0.3, 2.0)).unwrap();
    (scene, memory)
}

fn camera(scene: &Scene) -> Camera {
    let mut camera = scenes::camera();
    camera.position = (camera.position.as_dvec3() - scene.origin()).as_vec3();
    camera
}

/// What gameplay learns on a grid of points that are fixed in the world.
fn survey(queries: &mut Queries, scene: &Scene) -> Vec<f32> {
    let query = queries.of(scene);
    let grid =
        (0..400).map(|at| DVec3::new(f64::from(at % 20) - 9.37, 1.3, f64::from(at / 20) - 9.21));
    let answers = |point: DVec3| {
        let point = (point - scene.origin()).as_vec3();
        let look = query.look_at(point);
        let zone = query.zone_at(point).map_or(-1.0, |zone| zone.index() as f32);
        let haze = look.haze.unwrap().density.x;
        [zone, look.ambient.x, haze, query.lit(point.xz()).unwrap(), query.explored(point.xz())]
    };
    grid.flat_map(answers).collect()
}

#[test]
fn the_picture_the_explored_map_and_the_queries_carry_on_through_shifts() {
    let (mut scene, memory) = valley();
    let (mut queries, mut watcher) = (Queries::new(), ZoneWatcher::new());
    queries.explore(&mut scene).unwrap();
    let explored = scene.get(memory).unwrap().bytes().to_vec();
    let answers = survey(&mut queries, &scene);
    scene.iter::<Object>().for_each(|(object, _)| watcher.watch(object));
    assert!(!watcher.update(queries.of(&scene), camera(&scene).position).is_empty());

    with_gpu(|gpu, device| {
        let (mut rig, image) = (Rig::new(gpu, device.host()), gpu.image(UNORM, SIZE * 2).unwrap());
        let want = rig.render(&scene, camera(&scene), &image);
        // Nearby, and then far away and nearly back, with frames drawn there too.
        for shifts in [&[DVec3::new(7.77, 1.23, -3.21)][..], &[FAR_AWAY, 0.37 - FAR_AWAY]] {
            for &shift in shifts {
                scene.shift_origin(shift).unwrap();
                rig.render(&scene, camera(&scene), &image);
            }
            UNCHANGED.assert("shifted", &rig.render(&scene, camera(&scene), &image), &want);
            UNCHANGED.assert(
                "shifted-fresh",
                &at_depth_2(device, &scene, camera(&scene), SIZE * 2),
                &want,
            );

            queries.explore(&mut scene).unwrap();
            let map = scene.get(memory).unwrap().bytes();
            assert!(map.iter().zip(&explored).all(|(now, then)| now.abs_diff(*then) <= 1));
            for (now, then) in survey(&mut queries, &scene).into_iter().zip(&answers) {
                assert!((now - then).abs() < 1e-3, "{now} for {then}");
            }
            assert_eq!(watcher.update(queries.of(&scene), camera(&scene).position), []);
        }
        assert_differ(&rig.render(&scene, scenes::camera(), &image), &want);
    });
}

#[test]
fn at_300_km_a_walk_of_a_centimetre_a_frame_never_stands_still() {
    let mut scene = Scene::new();
    scene.shift_origin(FAR_AWAY).unwrap();
    scene.set_settings(*scenes::plain().settings()).unwrap();
    let look = Look::new(Vec3::ONE).with_fog(Fog::new(Vec3::X, 0.0, 4.0));
    scene.set_default_zone(zonelight::DefaultZone::new(look)).unwrap();
    let scene = scenes::with_props(scene);
    with_gpu(|gpu, device| {
        let (mut rig, image) = (Rig::new(gpu, device.host()), gpu.image(UNORM, SIZE).unwrap());
        let mut shoot = |step: u32| {
            // The game keeps its own positions in `f64`.
            let player = FAR_AWAY + DVec3::new(-2.0 + 0.01 * f64::from(step), 1.0, 4.0);
            let eye = (player - scene.origin()).as_vec3();
            rig.render(&scene, Camera::looking_at(eye, eye + Vec3::new(0.5, 0.0, -1.0)), &image)
        };
        let pictures: Vec<_> = (0..20).map(&mut shoot).collect();
        assert!(pictures.windows(2).all(|pair| pair[0].bytes() != pair[1].bytes()));
    });
}

#[test]
fn a_shift_that_leaves_anything_out_of_range_changes_nothing() {
    let (mut scene, _) = valley();
    let before = format!("{:?}", scene.iter::<Object>().collect::<Vec<_>>());
    for by in [[2e8, 0.0, 0.0], [0.0, f64::NAN, 0.0], [0.0, 0.0, f64::INFINITY], [1e300; 3]] {
        assert!(matches!(scene.shift_origin(by), Err(SceneError::Invalid { field: "by", .. })));
    }
    assert_eq!(scene.origin(), DVec3::ZERO);
    assert_eq!(format!("{:?}", scene.iter::<Object>().collect::<Vec<_>>()), before);

    // With nothing left behind, the origin may go any distance.
    let mut empty = Scene::new();
    empty.shift_origin([4e12, 0.0, -0.001]).unwrap();
    assert_eq!(empty.origin(), DVec3::new(4e12, 0.0, -0.001));
}

#[test]
fn what_moved_between_two_shifts_is_taken_where_it_now_is() {
    let mut scene = Scene::new();
    let lamps = [(); 2].map(|()| scene.add(Light::point([0.001, 0.0, 0.0])).unwrap());
    scene.shift_origin([300_000.0, 0.0, 0.0]).unwrap();
    scene.edit(lamps[1], |lamp| lamp.position.x += 2.0).unwrap();
    scene.shift_origin([-300_000.0, 0.0, 0.0]).unwrap();
    assert_eq!(lamps.map(|lamp| scene.get(lamp).unwrap().position.x), [0.001, 2.0]);
}

#[test]
fn a_bake_finds_its_zones_after_a_shift() {
    let room = Zone::new(Transform::at([0.1, 1.3, -0.0]), [2.0; 3]).with_probes(Probes::new(1.0));
    let level = || {
        let mut scene = scenes::with_props(scenes::plain());
        let zone = scene.add(room.clone()).unwrap();
        (scene, zone)
    };
    let baked = |scene: &Scene| {
        let mut bake = Bake::default();
        bake.trace_probes(scene, BakeOptions::default()).unwrap();
        bake
    };
    let (mut near, _) = level();
    near.shift_origin([8.0, 0.0, 0.0]).unwrap();
    for bake in [baked(&level().0), baked(&near)] {
        let (mut scene, zone) = level();
        scene.shift_origin(FAR_AWAY).unwrap();
        bake.apply(&mut scene).unwrap();
        assert!(scene.get(zone).unwrap().probes.as_ref().unwrap().baked.is_some());
    }
}
