//! What probes hold, and that walls stop it.

use std::f32::consts::PI;

use zonelight::{
    AlphaMode, Camera, DebugView, Influence, Light, Material, Mesh, Object, Queries, TexelFormat,
    Texture, Transform, Zoning,
    glam::{Affine3A, Quat, Vec3, Vec4},
    standalone::Shot,
};

use crate::kit::{
    dice::Dice,
    picture::{Picture, Studio, from_above, in_studio},
    set::{Set, matte},
};

/// In a closed room of this, all light is 0.5, whatever the room's shape.
fn furnace() -> Material {
    matte([0.6; 3]).with_emissive([0.2; 3])
}

/// What a surface that faces up reflects.
fn light_at(set: &Set, point: impl Into<Vec3>) -> Vec3 {
    Queries::new().of(set).look_at(point).ambient
}

fn ambient_view(studio: &mut Studio<'_>, set: &Set, camera: Camera) -> Picture {
    studio.shoot(set, Shot::new(camera).with_debug_view(DebugView::Ambient), [48; 2])
}

#[test]
fn every_bounce_counts_and_probes_inside_walls_leave_no_blotch() {
    let (mut set, mut dice) = (Set::new(0.0), Dice::new(1));
    let [wall, ..] = set.room(Transform::default(), [6.0, 3.0, 6.0], furnace());
    let material = set.get(wall).unwrap().material;
    for _ in 0..7 {
        let place = Transform::at(dice.vec3(-2.5..2.5).round().with_y(-1.0) - Vec3::Z * 0.5);
        let place = place.with_rotation(dice.rotation()).with_scale(dice.vec3(0.3..1.5));
        set.put(Object::new(set.cube, material, place).with_zoning(Zoning::Pixel));
    }
    let zone = set.probed(Transform::default(), [6.3, 3.3, 6.3], 0.7);
    let bake = set.bake();
    let grid = bake.probes(set.get(zone).unwrap()).unwrap();
    assert!(grid.bytes() <= 256 * grid.counts().element_product() as usize);
    in_studio(|studio| {
        for eye in [[2.8, 1.3, 2.8], [-2.8, 1.0, 2.8]] {
            let camera = Camera::looking_at(eye, [0.0, -1.0, 0.0]);
            ambient_view(studio, &set, camera).assert(0.05, |_| Vec3::splat(0.5));
        }
    });
}

#[test]
fn a_sealed_room_stays_black_beside_a_bright_one_wherever_its_wall_falls() {
    let mut dice = Dice::new(2);
    in_studio(|studio| {
        for turn in [0.0, 0.0, 0.0, 0.0, 0.05, 0.2, 0.3, 0.5, 0.8, 1.2] {
            let mut set = Set::new(50.0);
            let rotation = Quat::from_rotation_y(turn);
            let center = dice.vec3(-0.5..0.5);
            let beside = center + rotation * Vec3::X * 3.1;
            set.room(Transform::at(center).with_rotation(rotation), [3.0; 3], matte([0.8; 3]));
            let bright = Transform::at(beside + rotation * Vec3::X * 0.1).with_rotation(rotation);
            set.room(bright, [3.0; 3], matte([0.8; 3]));
            set.put(Light::point(beside).with_intensity(200.0).with_shadows(true));
            // One grid spans both rooms, and the bright air round them.
            set.probed(Transform::at([1.0, 0.0, -1.0]), [10.0, 5.0, 9.0], 1.0);
            set.bake();
            assert!(light_at(&set, beside).x > 20.0);
            for corner in
                (0..8).map(|bits| Vec3::from([1, 2, 4].map(|bit| (bits / bit % 2) as f32)))
            {
                let camera = Camera::looking_at(center, center + rotation * (corner - 0.5));
                ambient_view(studio, &set, camera).assert(0.002, |_| Vec3::ZERO);
            }
        }
    });
}

#[test]
fn neighbouring_zones_meet_with_no_seam() {
    let mut set = Set::new(0.0);
    set.room(Transform::default(), [8.0, 3.0, 4.0], matte([0.6; 3]));
    set.put(Light::point([-3.0, 0.0, 0.0]).with_intensity(10.0).with_shadows(true));
    set.probed(Transform::at([-2.0, 0.0, 0.0]), [4.0, 3.0, 4.0], 0.5);
    set.probed(Transform::at([2.0, 0.0, 0.0]), [4.0, 3.0, 4.0], 0.8);
    set.bake();
    for [y, z] in [[-1.49, 0.0], [-1.49, 1.3], [0.0, -1.99], [0.4, 0.3]] {
        let [left, right] = [-0.001, 0.001].map(|x| light_at(&set, [x, y, z]).x);
        assert!((left / right - 1.0).abs() < 0.03, "{left} and {right} at {y}, {z}");
    }
    assert!(light_at(&set, [-2.0, -1.4, 0.0]).x > 2.0 * light_at(&set, [3.0, -1.4, 0.0]).x);
}

#[test]
fn probes_move_with_their_zone() {
    let mut set = Set::new(0.0);
    let walls = set.room(Transform::default(), [4.0, 3.0, 5.0], matte([0.5; 3]));
    set.dress(walls[0], matte([0.5; 3]).with_emissive(Vec3::X));
    let ball = set.ball();
    set.edit(ball, |ball| ball.bake = false).unwrap();
    let cabin = set.probed(Transform::default(), [4.0, 3.0, 5.0], 1.0);
    set.bake();
    let camera = Camera::looking_at([0.0, 0.5, 2.3], Vec3::ZERO);
    in_studio(|studio| {
        let moored = ambient_view(studio, &set, camera);
        assert!(moored.at([14, 24]).x > 1.5 * moored.at([34, 24]).x);

        let voyage = Transform::at([300.0, 7.0, -90.0]).with_rotation(Dice::new(3).rotation());
        for object in walls.into_iter().chain([ball]) {
            let own = set.get(object).unwrap().transform;
            set.set_transform(object, Affine3A::from(voyage) * own).unwrap();
        }
        set.edit(cabin, |cabin| cabin.transform = voyage).unwrap();
        let eye = Affine3A::from(voyage).transform_point3(camera.position);
        let aboard = Camera::new(eye, voyage.rotation * camera.rotation);
        // Along an edge, rounding may choose the other wall.
        let at_sea = ambient_view(studio, &set, aboard);
        let moved = at_sea.pixels.iter().filter(|it| it.color.distance(moored.at(it.place)) > 0.01);
        assert!(moved.count() < 10);
    });
}

#[test]
fn the_picture_shows_what_the_queries_give_as_day_fades_to_night() {
    let (mut set, mut dice) = (Set::new(1.0), Dice::new(4));
    let floor = set.floor(30.0);
    set.edit(floor, |floor| floor.zoning = Zoning::Pixel).unwrap();
    (0..8).for_each(|_| _ = set.block(dice.vec3(-4.0..4.0).with_y(1.2), [1.5, 0.2, 1.5]));
    let tilted = Transform::default().with_rotation(dice.rotation()).with_scale([-1.0, 1.3, 0.8]);
    let zone = set.probed(tilted, [6.0; 3], 1.2);
    set.edit(zone, |zone| zone.blend = 1.0).unwrap();
    set.edit_default_zone(|outside| outside.look.ambient = Vec3::Z * 0.2);
    let night = set.bake().probes(set.get(zone).unwrap()).cloned();
    set.edit_default_zone(|outside| outside.look.ambient = Vec3::ONE);
    set.bake();
    set.edit(zone, |zone| zone.probes.as_mut().unwrap().second = night).unwrap();

    let mut camera = from_above([0.0; 2], 12.0);
    camera.position.y = 1.0;
    in_studio(|studio| {
        let [day, dusk, night] = [0.0, 0.25, 1.0].map(|fade| {
            set.edit(zone, |zone| zone.probes.as_mut().unwrap().fade = fade).unwrap();
            let picture = studio.draw(&set, camera, 40);
            assert!(fade == 0.0 || studio.stats().uploaded_bytes < 16 << 10);
            let mut queries = Queries::new();
            let query = queries.of(&set);
            // The floor is zoned 1 cm above itself, so only whole weights are compared.
            let is_whole = |point| query.zone_at(point) == query.zone_at(point + Vec3::Y * 0.02);
            picture.assert(0.02, |it| {
                is_whole(it.on_floor()).then(|| query.look_at(it.on_floor()).ambient)
            });
            picture.middle()
        });
        assert!(day.x > 0.3 && night.x == 0.0 && dusk.abs_diff_eq(day.lerp(night, 0.25), 0.005));
    });
}

/// The light under a black roof of this material, beneath a white sky.
fn under_roof(roof: impl FnOnce(&mut Set) -> Object) -> Vec3 {
    let mut set = Set::new(1.0);
    let mut roof = roof(&mut set);
    roof.transform = Transform::at([0.0, 2.0, 0.0]).with_scale([400.0; 3]).into();
    set.put(roof);
    set.probed(Transform::default(), [1.0; 3], 1.0);
    set.bake();
    light_at(&set, Vec3::ZERO)
}

#[test]
fn textures_and_cut_outs_count_and_moving_things_do_not() {
    let roof = |material: fn(&mut Set) -> Material| {
        move |set: &mut Set| {
            let material = material(set).with_double_sided(true);
            Object::new(set.plane, set.put(material), Transform::default())
        }
    };
    let black = roof(|_| matte(Vec3::ZERO));
    let slats = roof(|set| {
        let texels: Vec<_> = (0..4000).map(|at| Vec4::W * f32::from(at % 4 == 0)).collect();
        matte(Vec3::ONE).with_color_map(set.texture(4000, &texels)).with_alpha_mode(AlphaMode::Mask)
    });
    let glowing = roof(|set| {
        let green = set.texture(1, &[Vec4::new(0.0, 1.0, 0.0, 1.0)]);
        matte(Vec3::ZERO).with_emissive([0.5; 3]).with_emissive_map(green)
    });
    let red = roof(|set| {
        let red = set.texture(1, &[Vec4::new(0.4, 0.0, 0.0, 1.0)]);
        matte(Vec3::ONE).with_color_map(red)
    });
    let skin = |set: &mut Set| {
        let joint = Influence { joints: [0; 4], weights: [1.0; 4] };
        Object::new(
            set.put(Mesh::plane().with_influences(vec![joint; 4])),
            set.white,
            Transform::default(),
        )
    };
    for (got, want) in [
        (under_roof(black), Vec3::ZERO),
        (under_roof(slats), Vec3::splat(0.75)),
        (under_roof(glowing), Vec3::Y * 0.5),
        (under_roof(red), Vec3::X * 0.4),
        (under_roof(|set| black(set).with_bake(false)), Vec3::ONE),
        (under_roof(skin), Vec3::ONE),
    ] {
        assert!(got.abs_diff_eq(want, 0.04), "{got} for {want}");
    }
}

#[test]
fn a_sunlit_floor_and_a_zones_own_ambient_light_what_faces_them() {
    let mut set = Set::new(0.0);
    let floor = set.floor(2000.0);
    set.dress(floor, matte([0.5, 0.25, 0.0]));
    set.put(Light::directional([0.0, -0.6, 0.8]).with_intensity(PI).with_shadows(true));
    set.put(Light::directional(Vec3::NEG_Y).with_bake(false));
    set.edit_default_zone(|zone| zone.look.ambient_ground = Some(Vec3::ZERO));
    set.edit_default_zone(|zone| zone.look.ambient = Vec3::splat(0.2));
    set.probed(Transform::at([0.0, 2.0, 0.0]), [1.0; 3], 1.0);
    set.bake();
    let look = Queries::new().of(&set).look_at([0.0, 2.0, 0.0]);
    assert!(look.ambient.abs_diff_eq(Vec3::splat(0.2), 0.005), "{look:?}");
    let from_below = Vec3::new(0.5, 0.25, 0.0) * (0.6 + 0.2);
    assert!(look.ambient_ground.unwrap().abs_diff_eq(from_below, 0.01), "{look:?}");
}

#[test]
fn a_small_sun_in_the_sky_gives_its_light_without_speckles() {
    let mut set = Set::new(0.0);
    let mut texels = vec![0.0f32; 6 * 64 * 64];
    // In the middle of +y, where a texel spans (2 / 64)^2 steradians.
    texels[(2 * 64 + 32) * 64 + 32] = PI * 1024.0;
    let sky = set.put(Texture::cube(64, TexelFormat::R32Float, &texels).unwrap());
    set.edit_default_zone(|zone| {
        zone.look =
            zone.look.with_texture(sky).with_texture_lighting(true).with_texture_intensity(0.5);
    });
    set.probed(Transform::default(), [3.0; 3], 1.0);
    set.bake();
    let mut dice = Dice::new(5);
    for got in (0..20).map(|_| light_at(&set, dice.vec3(-1.5..1.5)).x) {
        assert!((got - 0.5).abs() < 0.02, "{got}");
    }
}
