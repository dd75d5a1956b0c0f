//! Rows of roofed rooms, each with its props and a lamp.

use std::f32::consts::PI;

use bevy::{
    asset::RenderAssetUsages,
    image::{ImageSampler, ImageSamplerDescriptor},
    light::{DirectionalLightShadowMap, PointLightShadowMap},
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};

use crate::{
    keep_plan::{self as plan, Prop},
    workload::{FrameNumber, ambient, cascades, grey, lens},
};

const NEAR: f32 = 0.1;
const SHADOW_DISTANCE: f32 = 250.0;

#[derive(Component)]
pub struct Mover(Prop);

#[derive(Component)]
pub struct Walker;

/// Makes one frame's changes.
pub fn advance(
    frame: Res<FrameNumber>,
    mut movers: Query<(&mut Transform, &Mover), Without<Walker>>,
    mut walkers: Query<&mut Transform, With<Walker>>,
) {
    for (mut transform, Mover(prop)) in &mut movers {
        transform.translation = prop.position(frame.0).into();
    }
    for mut transform in &mut walkers {
        transform.translation = plan::eye(frame.0).into();
    }
}

/// Bevy has no budget for shadows, so only the first `shadowed` lamps along the walk cast any.
pub fn spawn(world: &mut World, camera: impl Bundle, rooms: u32, shadowed: usize) {
    let stone = grey(world);
    let cube = Mesh3d(world.add_asset::<Mesh>(Cuboid::from_length(1.0)));
    for block in plan::blocks(rooms) {
        let place = Transform::from_translation(block.center.into()).with_scale(block.size.into());
        world.spawn((cube.clone(), stone.clone(), place));
    }
    spawn_props(world, rooms);
    spawn_lights(world, rooms, shadowed);
    world.insert_resource(ClearColor(Color::BLACK));
    world.spawn((camera, lens(NEAR, 1000.0), Transform::default(), Walker));
}

fn spawn_props(world: &mut World, rooms: u32) {
    let meshes: Vec<_> = (0..plan::MESHES).map(|seed| world.add_asset(lump(seed))).collect();
    let materials: Vec<_> = (0..plan::MATERIALS).map(|number| material(world, number)).collect();
    for prop in plan::props(rooms) {
        let mut entity = world.spawn((
            Mesh3d(meshes[prop.mesh].clone()),
            MeshMaterial3d(materials[prop.material].clone()),
            Transform::from_translation(prop.position(0).into()),
        ));
        if prop.moves {
            entity.insert(Mover(prop));
        }
    }
}

fn lump(seed: u32) -> Mesh {
    let lump = plan::lump(seed);
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, lump.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, lump.normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_TANGENT, lump.tangents)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, lump.uvs)
        .with_inserted_indices(Indices::U32(lump.indices))
}

/// Bevy makes no mipmaps, which on a software device is the quicker way.
fn material(world: &mut World, number: u32) -> Handle<StandardMaterial> {
    let maps = plan::maps(number);
    let mut add = |texels, format| {
        let side = plan::TEXTURE_SIDE;
        let size = Extent3d { width: side, height: side, depth_or_array_layers: 1 };
        let usage = RenderAssetUsages::RENDER_WORLD;
        let mut image = Image::new(size, TextureDimension::D2, texels, format, usage);
        image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor::linear());
        Some(world.add_asset::<Image>(image))
    };
    let material = StandardMaterial {
        base_color_texture: add(maps.color, TextureFormat::Rgba8UnormSrgb),
        normal_map_texture: add(maps.normal, TextureFormat::Rgba8Unorm),
        perceptual_roughness: 0.8,
        ..default()
    };
    world.add_asset(material)
}

fn spawn_lights(world: &mut World, rooms: u32, shadowed: usize) {
    world.insert_resource(ambient(plan::AMBIENT));
    world.insert_resource(DirectionalLightShadowMap { size: 2048 });
    world.insert_resource(PointLightShadowMap { size: 512 });
    world.spawn((
        DirectionalLight { illuminance: plan::SUN_LUX, shadow_maps_enabled: true, ..default() },
        Transform::default().looking_to(Vec3::from(plan::SUN_DIRECTION), Vec3::Y),
        cascades(NEAR, SHADOW_DISTANCE),
    ));

    // The lamps of the next rows shine through the walls of the walk unless they cast shadows.
    let mut lamps: Vec<_> =
        plan::rooms(rooms).map(|[x, z]| vec3(x, plan::LAMP_HEIGHT, z)).collect();
    lamps.sort_by_key(|lamp| (2.0 * lamp.x.abs() - lamp.z) as u32);
    for (rank, position) in lamps.into_iter().enumerate() {
        let lamp = PointLight {
            color: LinearRgba::from_f32_array_no_alpha(plan::LAMP_COLOR).into(),
            intensity: 4.0 * PI * plan::LAMP_CANDELAS,
            range: plan::LAMP_RANGE,
            shadow_maps_enabled: rank < shadowed,
            ..default()
        };
        world.spawn((lamp, Transform::from_translation(position)));
    }
}
