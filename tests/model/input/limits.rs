//! A scene works at its stated limits, and refuses to pass them.

use zonelight::{
    Item, Light, Look, Object, SceneError, Settings, TexelFormat, Texture, Transform, Zone,
    glam::Vec3, limits,
};

use crate::kit::{
    picture::{from_above, in_studio},
    set::Set,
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
