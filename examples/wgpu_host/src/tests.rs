//! Holds the picture to the one that zonelight's whole renderer draws of the same world.

#[path = "../../../tests/support/tolerance.rs"]
mod tolerance;

use tolerance::Tolerance;
use zonelight::{
    Material, Mesh, Object, TexelFormat, Texture,
    glam::{UVec2, Vec3},
    standalone::{Device, DeviceOptions, Offscreen, Shot},
};

use crate::{draw, validation, world::World};

const SIZE: UVec2 = UVec2::new(320, 180);

/// The engine's sky, as a cube.
fn sky_cube([horizon, zenith]: [Vec3; 2]) -> Texture {
    const SIDE: u32 = 128;
    let texel = |place: u32| {
        let across = |texel: u32| ((texel % SIDE) as f32 + 0.5) / SIDE as f32 * 2.0 - 1.0;
        let (u, v) = (across(place), across(place / SIDE));
        let y = [-v, -v, 1.0, -1.0, -v, -v][(place / SIDE / SIDE) as usize];
        let up = y / Vec3::new(u, v, 1.0).length();
        zenith.lerp(horizon, (-4.0 * up.max(0.0)).exp()).extend(1.0)
    };
    let texels: Vec<_> = (0..6 * SIDE * SIDE).map(texel).collect();
    Texture::cube(SIDE, TexelFormat::Rgba32Float, &texels).unwrap()
}

#[test]
fn the_picture_is_the_whole_renderers() {
    validation::listen();
    let mut world = World::new().unwrap();
    let got = draw(&world, SIZE, true).unwrap();
    let got = Texture::flat(SIZE, TexelFormat::Rgba8, got.as_raw()).unwrap();
    validation::check().unwrap();

    let World { scene, sun, blocks, camera, sky } = &mut world;
    let cube = scene.add(Mesh::cube()).unwrap();
    for block in blocks {
        let matte = scene.add(Material::new(block.color).with_specular(0.0)).unwrap();
        scene.add(Object::new(cube, matte, block.transform)).unwrap();
    }
    let mut open = scene.default_zone().with_sky(true);
    open.look.texture = Some(scene.add(sky_cube(*sky)).unwrap());
    scene.set_default_zone(open).unwrap();

    let device = Device::new(DeviceOptions::default().with_validation(true)).unwrap();
    let mut offscreen = Offscreen::new(&device).unwrap();
    let want = offscreen.render(scene, &Shot::new(*camera), SIZE).unwrap();
    let tolerance = Tolerance::default();
    let share = tolerance.agreement(&got, &want);
    assert!(share >= tolerance.share, "{share} of the pixels agree");

    // Shadows and shafts are much of the picture, so the comparison can fail.
    scene.edit(*sun, |sun| sun.shadows = false).unwrap();
    let unshadowed = offscreen.render(scene, &Shot::new(*camera), SIZE).unwrap();
    assert!(tolerance.agreement(&got, &unshadowed) < 0.8);
}
