//! The scenes of `zonelight bench`, less the zones, which Bevy does not have, and what they share.

use bevy::{
    camera::{Exposure, RenderTarget},
    core_pipeline::{
        prepass::{DeferredPrepass, DepthPrepass},
        tonemapping::{DebandDither, Tonemapping},
    },
    light::{
        CascadeShadowConfig, CascadeShadowConfigBuilder, ShadowFilteringMethod,
        cluster::ClusterConfig,
    },
    prelude::*,
    render::{occlusion_culling::OcclusionCulling, view::NoIndirectDrawing},
};

use crate::{Arguments, field, keep, nave};

const GREY: Color = Color::linear_rgb(0.5, 0.5, 0.5);
/// The share of `albedo * ambient` that Bevy's surfaces reflect.
const AMBIENT_RESPONSE: f32 = 0.45;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Workload {
    /// 256 rooms in rows, each with 16 textured props and a lamp.
    Keep,
    /// 1,000 cubes and 16 lights.
    Yard,
    /// 10,000 cubes and 64 lights.
    Town,
    /// 100,000 cubes and 256 lights.
    City,
    /// A hall of fog, lit by a sun through its windows, 16 lamps and a torch.
    Nave,
}

#[derive(Resource, Default)]
pub struct FrameNumber(pub u32);

pub fn spawn(world: &mut World, target: Handle<Image>, arguments: &Arguments) {
    let camera = camera(target);
    match arguments.workload {
        Workload::Yard => field::spawn(world, camera, 1000, 16, arguments.shadows),
        Workload::Town => field::spawn(world, camera, 10_000, 64, arguments.shadows),
        Workload::City => field::spawn(world, camera, 100_000, 256, arguments.shadows),
        Workload::Nave => nave::spawn(world, camera, arguments.steps),
        Workload::Keep => keep::spawn(world, camera, arguments.rooms, arguments.shadowed),
    }
    if arguments.occlusion_culling {
        let mut viewers =
            world.query_filtered::<Entity, Or<(With<Camera>, With<DirectionalLight>)>>();
        for viewer in viewers.iter(world).collect::<Vec<_>>() {
            world.entity_mut(viewer).remove::<NoIndirectDrawing>().insert(OcclusionCulling);
        }
    }
}

pub fn grey(world: &mut World) -> MeshMaterial3d<StandardMaterial> {
    let grey = StandardMaterial { base_color: GREY, perceptual_roughness: 0.8, ..default() };
    MeshMaterial3d(world.add_asset::<StandardMaterial>(grey))
}

pub fn ambient(level: f32) -> GlobalAmbientLight {
    GlobalAmbientLight { brightness: level / AMBIENT_RESPONSE, ..default() }
}

/// As in zonelight, each cascade reaches three times as far as the last.
pub fn cascades(near: f32, far: f32) -> CascadeShadowConfig {
    let builder = CascadeShadowConfigBuilder {
        num_cascades: 4,
        minimum_distance: near,
        first_cascade_far_bound: far / 27.0,
        maximum_distance: far,
        overlap_proportion: 0.1,
    };
    builder.build()
}

pub fn lens(near: f32, far: f32) -> Projection {
    Projection::Perspective(PerspectiveProjection {
        fov: 60_f32.to_radians(),
        near,
        near_clip_plane: vec4(0.0, 0.0, -1.0, -near),
        far,
        ..default()
    })
}

/// With no lens or place yet.
fn camera(target: Handle<Image>) -> impl Bundle {
    // The exposure scales light by exactly 1.
    let picture = (Exposure { ev100: -1.2_f32.log2() }, Tonemapping::None, Msaa::Off);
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
    (Camera3d::default(), RenderTarget::from(target), deferred, picture, settings)
}
