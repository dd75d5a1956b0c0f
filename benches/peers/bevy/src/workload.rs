//! The scenes of `zonelight bench`, less the zones, which Bevy does not have.
//!
//! Two things look different at the same cost: Bevy measures fog from the eye and not by depth, and
//! squares the window that ends a point light's range.

use std::f32::consts::PI;

use bevy::{
    camera::{Exposure, RenderTarget},
    core_pipeline::{
        prepass::{DeferredPrepass, DepthPrepass},
        tonemapping::{DebandDither, Tonemapping},
    },
    light::{
        CascadeShadowConfigBuilder, DirectionalLightShadowMap, ShadowFilteringMethod,
        cluster::ClusterConfig,
    },
    prelude::*,
    render::view::NoIndirectDrawing,
};

const GREY: Color = Color::linear_rgb(0.5, 0.5, 0.5);
const FOG: Color = Color::linear_rgb(0.35, 0.42, 0.5);
const LAMP: Color = Color::linear_rgb(1.0, 0.8, 0.6);
const AMBIENT: f32 = 0.15;
/// The share of `albedo * ambient` that Bevy's surfaces reflect.
const AMBIENT_RESPONSE: f32 = 0.45;
const SUN_LUX: f32 = 2.0;
const LAMP_CANDELAS: f32 = 20.0;
const NEAR: f32 = 0.5;
/// One cube in so many moves each frame.
const MOVING_STRIDE: u32 = 10;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Workload {
    /// 1,000 cubes and 16 lights.
    Yard,
    /// 10,000 cubes and 64 lights.
    Town,
    /// 100,000 cubes and 256 lights.
    City,
}

#[derive(Resource, Default)]
pub struct FrameNumber(pub u32);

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

impl Workload {
    pub fn spawn(self, world: &mut World, target: Handle<Image>, shadows: bool) {
        let (cubes, lamps) = match self {
            Self::Yard => (1000, 16),
            Self::Town => (10_000, 64),
            Self::City => (100_000, 256),
        };
        let extent = 2.0 * side(cubes) as f32;
        spawn_cubes(world, cubes, extent);
        spawn_lights(world, lamps, extent, shadows);
        spawn_camera(world, target, extent);
    }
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
    let grey = StandardMaterial { base_color: GREY, perceptual_roughness: 0.8, ..default() };
    let grey = MeshMaterial3d(world.add_asset::<StandardMaterial>(grey));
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
    world.insert_resource(GlobalAmbientLight {
        brightness: AMBIENT / AMBIENT_RESPONSE,
        ..default()
    });
    world.insert_resource(DirectionalLightShadowMap { size: 2048 });
    // As in zonelight, each cascade reaches three times as far as the last.
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 4,
        minimum_distance: NEAR,
        first_cascade_far_bound: 2.0 * extent / 27.0,
        maximum_distance: 2.0 * extent,
        overlap_proportion: 0.1,
    };
    world.spawn((
        DirectionalLight { illuminance: SUN_LUX, shadow_maps_enabled: shadows, ..default() },
        Transform::default().looking_to(vec3(-0.4, -1.0, -0.3), Vec3::Y),
        cascades.build(),
    ));

    let (lumens, range) = (4.0 * PI * LAMP_CANDELAS, extent / (lamps as f32).sqrt());
    for (_, at) in grid(lamps, extent) {
        let lamp = PointLight { color: LAMP, intensity: lumens, range, ..default() };
        world.spawn((lamp, Transform::from_xyz(at.x, 2.0, at.y)));
    }
}

fn spawn_camera(world: &mut World, target: Handle<Image>, extent: f32) {
    world.insert_resource(ClearColor(FOG));
    let lens = PerspectiveProjection {
        fov: 60_f32.to_radians(),
        near: NEAR,
        near_clip_plane: vec4(0.0, 0.0, -1.0, -NEAR),
        far: 2.0 * extent,
        ..default()
    };
    let falloff = FogFalloff::Linear { start: 0.3 * extent, end: 1.5 * extent };
    let picture = (
        Projection::Perspective(lens),
        Transform::from_xyz(0.0, 0.25 * extent, 0.55 * extent).looking_at(Vec3::ZERO, Vec3::Y),
        DistanceFog { color: FOG, falloff, ..default() },
        // This scales light by exactly 1.
        Exposure { ev100: -1.2_f32.log2() },
        Tonemapping::None,
        Msaa::Off,
    );
    // Bevy's fastest settings on a software device, with its cheapest shadow filter and no dither.
    let settings = (
        NoIndirectDrawing,
        ClusterConfig::XYZ {
            dimensions: uvec3(32, 18, 16),
            z_config: default(),
            dynamic_resizing: false,
        },
        ShadowFilteringMethod::Hardware2x2,
        DebandDither::Disabled,
    );
    let deferred = (DepthPrepass, DeferredPrepass);
    world.spawn((Camera3d::default(), RenderTarget::from(target), deferred, picture, settings));
}
