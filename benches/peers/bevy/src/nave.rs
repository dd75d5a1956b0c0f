//! A closed hall of volumetric fog, with sunlit windows, lamps and a torch.
//!
//! Its lamps glow more than zonelight's at the same cost: Bevy gives them no phase function.

use std::f32::consts::PI;

use bevy::{
    light::{
        DirectionalLightShadowMap, FogVolume, PointLightShadowMap, VolumetricFog, VolumetricLight,
    },
    prelude::*,
};

use crate::workload::{FrameNumber, ambient, cascades, grey, lens};

/// Metres. The hall runs from z = 0 toward -z, in bays.
const WIDTH: f32 = 16.0;
const HEIGHT: f32 = 12.0;
const BAY: f32 = 6.0;
const BAYS: u32 = 8;
const WALL: f32 = 0.4;
const WINDOW_WIDTH: f32 = 2.0;
const WINDOW_SILL: f32 = 5.0;
const WINDOW_TOP: f32 = 9.0;
const NEAR: f32 = 0.1;
const SHADOW_DISTANCE: f32 = 250.0;
/// Metres a frame.
const PACE: f32 = 0.05;
/// From the eye.
const TORCH: Vec3 = vec3(0.4, -0.4, 0.0);
/// Extinction per metre.
const DENSITY: f32 = 0.03;

/// It keeps this far from the walker's eye.
#[derive(Component)]
pub struct Carried(Vec3);

/// Makes one frame's changes.
pub fn advance(frame: Res<FrameNumber>, mut carried: Query<(&mut Transform, &Carried)>) {
    let eye = vec3(0.0, 1.7, -1.0 - PACE * frame.0 as f32 % BAY);
    for (mut transform, Carried(offset)) in &mut carried {
        transform.translation = eye + *offset;
    }
}

/// The fog takes `steps` along each ray.
pub fn spawn(world: &mut World, camera: impl Bundle, steps: u32) {
    spawn_stone(world);
    spawn_lights(world);

    let size = vec3(WIDTH, HEIGHT, BAY * BAYS as f32);
    let volume = size + 2.0 * WALL;
    let fog = FogVolume {
        density_factor: DENSITY,
        absorption: 0.0,
        scattering: 1.0,
        scattering_asymmetry: 0.4,
        // Bevy dims every light as if it had crossed the volume's radius.
        light_intensity: (DENSITY * volume.length() / 2.0).exp(),
        ..default()
    };
    world.spawn((fog, Transform::from_translation(size * vec3(0.0, 0.5, -0.5)).with_scale(volume)));

    world.insert_resource(ClearColor(Color::BLACK));
    world.spawn((
        camera,
        lens(NEAR, 1000.0),
        Transform::default().looking_to(vec3(0.0, 0.1, -1.0), Vec3::Y),
        Carried(Vec3::ZERO),
        VolumetricFog { step_count: steps, ambient_intensity: 0.0, ..default() },
    ));
}

fn spawn_stone(world: &mut World) {
    let stone = grey(world);
    let cube = Mesh3d(world.add_asset::<Mesh>(Cuboid::from_length(1.0)));
    let mut block = |min: [f32; 3], max: [f32; 3]| {
        let [min, max] = [min, max].map(Vec3::from);
        let place = Transform::from_translation(min.midpoint(max)).with_scale(max - min);
        world.spawn((cube.clone(), stone.clone(), place));
    };
    let inner = WIDTH / 2.0;
    let outer = inner + WALL;
    let end = -BAY * BAYS as f32;
    block([-outer, -WALL, end - WALL], [outer, 0.0, WALL]);
    block([-outer, HEIGHT, end - WALL], [outer, HEIGHT + WALL, WALL]);
    block([-outer, 0.0, 0.0], [outer, HEIGHT, WALL]);
    block([-outer, 0.0, end - WALL], [outer, HEIGHT, end]);
    block([inner, 0.0, end], [outer, HEIGHT, 0.0]);
    block([-outer, 0.0, end], [-inner, WINDOW_SILL, 0.0]);
    block([-outer, WINDOW_TOP, end], [-inner, HEIGHT, 0.0]);
    for middle in bay_middles() {
        let pier = (BAY - WINDOW_WIDTH) / 2.0;
        for start in [middle - BAY / 2.0, middle + WINDOW_WIDTH / 2.0] {
            block([-outer, WINDOW_SILL, start], [-inner, WINDOW_TOP, start + pier]);
        }
        for x in [-4.0, 4.0] {
            block([x - 0.5, 0.0, middle - 0.5], [x + 0.5, HEIGHT, middle + 0.5]);
        }
    }
}

fn spawn_lights(world: &mut World) {
    let lumens = |candelas: f32| 4.0 * PI * candelas;
    world.insert_resource(ambient(0.03));
    world.insert_resource(DirectionalLightShadowMap { size: 2048 });
    world.insert_resource(PointLightShadowMap { size: 512 });

    let sun = DirectionalLight {
        color: Color::linear_rgb(1.0, 0.95, 0.85),
        illuminance: 12.0,
        shadow_maps_enabled: true,
        ..default()
    };
    let facing = Transform::default().looking_to(vec3(1.0, -0.7, 0.35), Vec3::Y);
    world.spawn((sun, facing, cascades(NEAR, SHADOW_DISTANCE), VolumetricLight));

    for (bay, z) in bay_middles().enumerate() {
        for (x, shadowed_bay) in [(7.0, 1), (-7.0, 3)] {
            let lamp = PointLight {
                color: Color::linear_rgb(1.0, 0.6, 0.3),
                intensity: lumens(20.0),
                range: 6.0,
                shadow_maps_enabled: bay % 4 == shadowed_bay,
                ..default()
            };
            world.spawn((lamp, Transform::from_xyz(x, 3.0, z), VolumetricLight));
        }
    }

    let torch = SpotLight {
        intensity: lumens(60.0),
        range: 20.0,
        inner_angle: 15_f32.to_radians(),
        outer_angle: 25_f32.to_radians(),
        shadow_maps_enabled: true,
        ..default()
    };
    let facing = Transform::default().looking_to(vec3(-0.05, -0.05, -1.0), Vec3::Y);
    world.spawn((torch, facing, Carried(TORCH), VolumetricLight));
}

fn bay_middles() -> impl Iterator<Item = f32> {
    (0..BAYS).map(|bay| -BAY * (bay as f32 + 0.5))
}
