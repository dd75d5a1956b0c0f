//! A field of cubes under a sun and lamps.
//!
//! Two things look different at the same cost: Bevy measures fog from the eye and not by depth, and
//! squares the window that ends a point light's range.

use std::f32::consts::PI;

use bevy::{light::DirectionalLightShadowMap, prelude::*};

use crate::workload::{FrameNumber, ambient, cascades, grey, lens};

const FOG: Color = Color::linear_rgb(0.35, 0.42, 0.5);
const LAMP: Color = Color::linear_rgb(1.0, 0.8, 0.6);
const AMBIENT: f32 = 0.15;
const SUN_LUX: f32 = 2.0;
const LAMP_CANDELAS: f32 = 20.0;
const NEAR: f32 = 0.5;
/// One cube in so many moves each frame.
const MOVING_STRIDE: u32 = 10;

#[derive(Component)]
pub struct Mover {
    number: f32,
    rest_x: f32,
}

/// Makes one frame's changes.
pub fn advance(frame: Res<FrameNumber>, mut movers: Query<(&mut Transform, &Mover)>) {
    let phase = 0.1 * frame.0 as f32;
    for (mut transform, mover) in &mut movers {
        transform.translation.x = mover.rest_x + 3.0 * (phase + mover.number).sin();
    }
}

pub fn spawn(world: &mut World, camera: impl Bundle, cubes: u32, lamps: u32, shadows: bool) {
    let extent = 2.0 * side(cubes) as f32;
    spawn_cubes(world, cubes, extent);
    spawn_lights(world, lamps, extent, shadows);
    spawn_camera(world, camera, extent);
}

fn side(count: u32) -> u32 {
    f64::from(count).sqrt().ceil() as u32
}

/// The centres of the cells of a square grid of `count` over `extent` metres.
fn grid(count: u32, extent: f32) -> impl Iterator<Item = (u32, Vec2)> {
    let side = side(count);
    let cell = extent / side as f32;
    (0..count).map(move |i| (i, (uvec2(i % side, i / side).as_vec2() + 0.5) * cell - extent / 2.0))
}

fn spawn_cubes(world: &mut World, count: u32, extent: f32) {
    let grey = grey(world);
    let cube = Mesh3d(world.add_asset::<Mesh>(Cuboid::from_length(1.0)));
    for (number, at) in grid(count, extent) {
        let place = Transform::from_xyz(at.x, 0.5, at.y);
        let mut entity = world.spawn((cube.clone(), grey.clone(), place));
        if number.is_multiple_of(MOVING_STRIDE) {
            entity.insert(Mover { number: number as f32, rest_x: at.x });
        }
    }
    let floor = world.add_asset::<Mesh>(Plane3d::new(Vec3::Y, Vec2::splat(extent / 2.0)));
    world.spawn((Mesh3d(floor), grey));
}

fn spawn_lights(world: &mut World, lamps: u32, extent: f32, shadows: bool) {
    world.insert_resource(ambient(AMBIENT));
    world.insert_resource(DirectionalLightShadowMap { size: 2048 });
    world.spawn((
        DirectionalLight { illuminance: SUN_LUX, shadow_maps_enabled: shadows, ..default() },
        Transform::default().looking_to(vec3(-0.4, -1.0, -0.3), Vec3::Y),
        cascades(NEAR, 2.0 * extent),
    ));

    let (lumens, range) = (4.0 * PI * LAMP_CANDELAS, extent / (lamps as f32).sqrt());
    for (_, at) in grid(lamps, extent) {
        let lamp = PointLight { color: LAMP, intensity: lumens, range, ..default() };
        world.spawn((lamp, Transform::from_xyz(at.x, 2.0, at.y)));
    }
}

fn spawn_camera(world: &mut World, camera: impl Bundle, extent: f32) {
    world.insert_resource(ClearColor(FOG));
    let falloff = FogFalloff::Linear { start: 0.3 * extent, end: 1.5 * extent };
    world.spawn((
        camera,
        lens(NEAR, 2.0 * extent),
        Transform::from_xyz(0.0, 0.25 * extent, 0.55 * extent).looking_at(Vec3::ZERO, Vec3::Y),
        DistanceFog { color: FOG, falloff, ..default() },
    ));
}
