//! The manual's recipe for an engine with z up, centimetres, and a left hand.

use zonelight::{
    Camera, GBuffer, ImageState, Projection,
    ash::vk::Format,
    glam::{Mat3, Mat4, Quat, UVec2, Vec3, Vec4},
};

use crate::{
    deferred::{Deferred, at_depth_2},
    engine::Lighting,
    host::Prop,
    rig::{SIZE, assert_differ, image_of, with_gpu},
    scenes::{self, FAR, FOV, NEAR},
    support::Tolerance,
};

/// The engine has x forward, y right and z up.
const AXES: Mat3 = Mat3::from_cols(Vec3::NEG_Z, Vec3::X, Vec3::Y);
const METRES: f32 = 0.01;
/// Its cameras look down +z, with x right and y up.
const VIEW_AXES: Mat3 = Mat3::from_cols(Vec3::X, Vec3::Y, Vec3::NEG_Z);

fn convert_camera(position: Vec3, rotation: Mat3, clip_from_view: Mat4) -> Camera {
    let rotation = Quat::from_mat3(&(AXES * rotation * VIEW_AXES.transpose()));
    let projection = clip_from_view * Mat4::from_mat3(VIEW_AXES.transpose() / METRES);
    Camera::new(AXES * position * METRES, rotation).with_projection(Projection::Matrix(projection))
}

/// A floor at z = 0, as the engine would draw it: with its own numbers, and none of zonelight's.
fn floor_depth(clip_from_world: Mat4, pixel: UVec2) -> f32 {
    let clip = (pixel.as_vec2() + 0.5) / SIZE.as_vec2() * 2.0 - 1.0;
    let world_from_clip = clip_from_world.as_dmat4().inverse();
    let [near, farther] =
        [1.0, 0.5].map(|z| world_from_clip.project_point3(clip.as_dvec2().extend(z)));
    let along = near.z / (near.z - farther.z);
    let hit = near.lerp(farther, along);
    let is_on_floor = along > 0.0 && hit.abs().max_element() < 1500.0;
    if is_on_floor { clip_from_world.project_point3(hit.as_vec3()).z } else { 0.0 }
}

#[test]
fn an_engine_with_z_up_centimetres_and_a_left_hand_gets_the_same_picture() {
    let position = Vec3::new(-900.0, 100.0, 400.0);
    let forward = (Vec3::Z * 100.0 - position).normalize();
    let right = Vec3::Z.cross(forward).normalize();
    let rotation = Mat3::from_cols(right, forward.cross(right), forward);
    // Reversed and infinite, with y down in clip space.
    let (focal, aspect) = ((FOV / 2.0).tan().recip(), SIZE.x as f32 / SIZE.y as f32);
    let clip_from_view = Mat4::from_cols(
        Vec4::X * focal / aspect,
        Vec4::Y * -focal,
        Vec4::W,
        Vec4::Z * NEAR / METRES,
    );
    let view_from_world = Mat4::from_mat3(rotation.transpose()) * Mat4::from_translation(-position);
    let camera = convert_camera(position, rotation, clip_from_view).with_far(FAR);

    let floor = [scenes::props()[0]];
    let mut scene = scenes::glowing();
    Prop::add_all(&floor, &mut scene, true).unwrap();
    with_gpu(|gpu, device| {
        let state = ImageState::TRANSFER_DESTINATION;
        let flat = |texel: Vec4| {
            image_of(gpu, Format::R32G32B32A32_SFLOAT, SIZE, |_| texel).lend(state, state)
        };
        let depth = image_of(gpu, Format::D32_SFLOAT, SIZE, |at| {
            floor_depth(clip_from_view * view_from_world, at)
        });
        let gbuffer =
            GBuffer::unlit(depth.lend(state, state), flat(Vec4::splat(0.5)), flat(Vec4::Z));

        let mut engine =
            Deferred::new(gpu, device.host(), (&scene, &floor), Lighting::ByResolve, SIZE);
        let mut render =
            |gbuffer| engine.render((&scene, &camera), drop, &[], |_| gbuffer).unwrap();
        let want = at_depth_2(device, &scene, scenes::camera(), SIZE);
        Tolerance::default().assert("z-up", &render(gbuffer.with_normal_axes(AXES)), &want);
        assert_differ(&render(gbuffer), &want);
    });
}
