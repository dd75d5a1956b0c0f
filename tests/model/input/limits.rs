//! A scene works at its stated limits, and refuses to pass them.

use zonelight::{
    DefaultZone, Influence, Item, Light, Look, Material, Mesh, Object, SceneError, Settings,
    TexelFormat, Texture, TextureMap, Transform, Zone,
    glam::{Affine2, Affine3A, Vec3},
    limits,
};

use crate::kit::{
    picture::{from_above, in_studio},
    set::{Set, matte},
};

#[track_caller]
fn assert_full<T: Item>(set: &mut Set, one_more: T, most: usize) {
    let error = set.add(one_more).unwrap_err();
    assert!(matches!(error, SceneError::Limit { limit, .. } if limit == most), "{error}");
}

#[test]
fn the_most_objects_in_the_most_zones_are_classified_and_drawn() {
    const { assert!(limits::OBJECTS >= 1_000_000 && limits::ZONES >= 65_535) };
    let mut set = Set::new(0.0);
    let place = |number: usize| Vec3::new((number % 256) as f32, 0.0, (number / 256) as f32);
    for number in 0..limits::ZONES {
        let look = Look::new(place(number));
        set.put(Zone::new(Transform::at(place(number)), Vec3::ONE).with_look(look));
    }
    for number in 0..limits::OBJECTS {
        set.block(place(number % limits::ZONES), Vec3::splat(0.5));
    }
    assert_full(&mut set, Zone::new(Transform::default(), Vec3::ONE), limits::ZONES);
    let object = set.iter::<Object>().next().unwrap().1.clone();
    assert_full(&mut set, object, limits::OBJECTS);

    in_studio(|studio| {
        let last = place(limits::ZONES - 1);
        assert_eq!(studio.draw(&set, from_above([last.x, last.z], 0.1), 1).middle(), last);
        let found = studio.offscreen.classifications().unwrap();
        let zones = found.iter().map(|found| found.zone as usize);
        assert!(zones.eq((0..limits::OBJECTS).map(|number| number % limits::ZONES + 1)));
    });
}

#[test]
fn the_most_materials_are_drawn_each_with_its_own_texture_transform() {
    let mut set = Set::new(1.0);
    let texture = set.texture(2, &[Vec3::X.extend(1.0), Vec3::Y.extend(1.0)]);
    let reading = |u: f32| {
        let transform =
            Affine2::from_scale_angle_translation([1e-3; 2].into(), 0.0, [u, 0.5].into());
        matte(Vec3::ONE).with_color_map(TextureMap::from(texture).with_transform(transform))
    };
    (set.count::<Material>()..limits::MATERIALS - 1).for_each(|_| _ = set.put(reading(0.25)));
    let floor = set.floor(4.0);
    set.dress(floor, reading(0.75));
    assert_full(&mut set, matte(Vec3::ONE), limits::MATERIALS);
    in_studio(|studio| studio.draw(&set, from_above([0.0; 2], 1.0), 2).assert(0.01, |_| Vec3::Y));
}

#[test]
fn a_crowd_of_skinned_characters_is_drawn_and_joints_stop_at_their_limit() {
    let mut set = Set::new(1.0);
    let mut rigged = |joints: u16| {
        let last = Influence { joints: [joints - 1; 4], weights: [0.25; 4] };
        set.put(Mesh::plane().with_influences(vec![last; Mesh::plane().positions.len()]))
    };
    let (character, giant) = (rigged(64), rigged(limits::JOINTS as u16));
    let add = |set: &mut Set, mesh, x: f32| {
        let object = set.put(Object::new(mesh, set.white, Transform::at(Vec3::X * 50.0)));
        let joints = if mesh == giant { limits::JOINTS } else { 64 };
        set.set_pose(object, &vec![Affine3A::from_translation(Vec3::X * x); joints])
            .map(|()| object)
    };
    // Their joints take more than the 128 MiB that some devices allow a storage buffer.
    let crowd: Vec<_> = (1..50_000).map(|_| add(&mut set, character, 0.0).unwrap()).collect();
    add(&mut set, character, -50.0).unwrap();
    in_studio(|studio| {
        studio.draw(&set, from_above([0.0; 2], 0.5), 2).assert(0.01, |_| Vec3::ONE);
        // The last one's joints move down.
        crowd.iter().for_each(|&object| _ = set.remove(object).unwrap());
        studio.draw(&set, from_above([0.0; 2], 0.5), 2).assert(0.01, |_| Vec3::ONE);
    });

    let fitting = (limits::POSED_JOINTS - 64) / limits::JOINTS;
    let giants: Vec<_> = (0..fitting).map(|_| add(&mut set, giant, 0.0).unwrap()).collect();
    assert!(matches!(
        add(&mut set, giant, 0.0),
        Err(SceneError::Limit { kind: "posed joint", .. })
    ));
    set.remove(giants[0]).unwrap();
    add(&mut set, giant, 0.0).unwrap();
}

#[test]
fn zones_cubes_stop_at_their_limit() {
    let mut set = Set::new(0.0);
    let mut new_look = |_| {
        Look::new(Vec3::ZERO)
            .with_texture(set.put(Texture::cube(1, TexelFormat::R8, &[9_u8; 6]).unwrap()))
    };
    let (spare, looks) = (new_look(0), Vec::from_iter((0..limits::ZONE_CUBES).map(&mut new_look)));
    let zone = |look| Zone::new(Transform::default(), Vec3::ONE).with_look(look);
    let zones: Vec<_> = looks.iter().map(|&look| set.put(zone(look))).collect();
    assert_full(&mut set, zone(spare), limits::ZONE_CUBES);
    assert!(set.set_default_zone(DefaultZone::new(spare)).is_err());

    // A cube may be shared, traded, or held by a zone that is off.
    set.put(zone(looks[0]));
    assert!(set.replace(zones[0], zone(spare)).is_err());
    set.replace(zones[1], zone(spare)).unwrap();
    set.edit(zones[2], |zone| zone.enabled = false).unwrap();
    set.put(zone(looks[1]));
    assert!(set.edit(zones[2], |zone| zone.enabled = true).is_err());
}

#[test]
fn nearly_the_most_lights_on_one_spot_all_shine() {
    let (mut set, count) = (Set::new(0.0), 65_000);
    set.floor(4.0);
    let lamp =
        Light::point(Vec3::Y).with_range(100.0).with_intensity(std::f32::consts::PI / count as f32);
    (0..count).for_each(|_| _ = set.put(lamp));
    in_studio(|studio| {
        studio.draw(&set, from_above([0.0; 2], 0.01), 1).assert(0.003, |_| Vec3::ONE)
    });
}

#[test]
fn lights_stop_at_their_limits() {
    let (mut set, sun) = (Set::new(0.0), Light::directional(Vec3::NEG_Y));
    for (light, most) in [
        (sun.with_shadows(true), limits::SHADOWED_DIRECTIONAL_LIGHTS),
        (sun, limits::DIRECTIONAL_LIGHTS),
        (Light::point(Vec3::ZERO), limits::LIGHTS),
    ] {
        (set.count::<Light>()..most).for_each(|_| _ = set.put(light));
        assert_full(&mut set, light, most);
    }
    let maps = limits::LOCAL_SHADOW_MAPS as u32 + 1;
    assert!(set.set_settings(Settings::default().with_local_shadow_maps(maps)).is_err());
}

#[test]
fn an_enormous_texture_is_refused_before_memory_is_taken() {
    let side = limits::TEXTURE_SIDE;
    assert!(Texture::blank([side, 1], TexelFormat::R8).is_ok());
    for (result, limit) in [
        (Texture::blank([side + 1, 1], TexelFormat::R8), "16384 texels"),
        (Texture::blank([side; 2], TexelFormat::Rgba32Float), "1024 MiB"),
        (Texture::cube::<u8>(u32::MAX, TexelFormat::R8, &[]), "16384 texels"),
        (Texture::volume::<u8>([1, 1, 513], TexelFormat::R8, &[]), "512 texels"),
    ] {
        assert!(result.unwrap_err().to_string().contains(limit));
    }
}
