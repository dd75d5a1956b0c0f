//! An oblique near plane, as a reflection in water has.

use zonelight::{
    Camera, Haze, Look, Material, Projection, Scene, Transform, Zone,
    glam::{Mat4, Vec3, Vec4, camera::rh::proj::vulkan},
};

use crate::{
    deferred::{Deferred, at_depth_2},
    engine::Lighting,
    host::{Form, Prop},
    rig::{SIZE, assert_differ, with_gpu},
    scenes::{self, FAR, FOV, NEAR},
    support::Tolerance,
};

/// The water's surface lies just above the floor.
const LEVEL: f32 = 0.01;

/// Under the water, where the mirror image of a camera above it is.
fn mirrored() -> Camera {
    Camera::looking_at([1.0, -3.0, 9.0], [0.0, 1.5, 0.0]).with_near(NEAR).with_far(FAR)
}

/// Lengyel's construction, for standard depth.
fn clipped(projection: Mat4, camera: &Camera) -> Mat4 {
    let world_from_view = Mat4::from_rotation_translation(camera.rotation, camera.position);
    let plane = world_from_view.transpose() * Vec4::new(0.0, 1.0, 0.0, -LEVEL);
    let in_clip = projection.inverse().transpose() * plane;
    let corner = projection.inverse() * Vec4::new(in_clip.x.signum(), in_clip.y.signum(), 1.0, 1.0);
    let mut rows = projection.transpose();
    rows.z_axis = plane / plane.dot(corner);
    rows.transpose()
}

/// Lit haze and occlusion, which are both found from the depth buffer.
fn above_water() -> (Scene, Vec<Prop>) {
    let mut scene = scenes::glowing();
    scene.set_settings(*scenes::bouncing().settings()).unwrap();
    // The floor goes, and the pillar stands on the water.
    let mut props = scenes::props().split_off(1);
    props.iter_mut().for_each(|prop| prop.transform.translation.y += 0.1);
    // Those zones reach below it.
    let zones: Vec<_> = scene.iter::<Zone>().map(|(zone, _)| zone).collect();
    for zone in zones {
        scene.edit(zone, |zone| zone.transform.position.y += 1.1).unwrap();
    }
    Prop::add_all(&props, &mut scene, true).unwrap();
    (scene, props)
}

#[test]
fn nothing_behind_an_oblique_near_plane_shows_at_either_depth() {
    let (clear, _) = above_water();
    let (mut scene, mut props) = above_water();
    let bed = Prop::new(Form::Cube, [0.0, -1.0, 0.0], [30.0, 1.0, 30.0], Material::default());
    Prop::add_all(&[bed], &mut scene, true).unwrap();
    props.push(bed);
    let murk =
        Look::new([0.0, 0.3, 0.1]).with_haze(Haze::new([0.0, 0.2, 0.1], 0.5)).with_exposure(3.0);
    let lake = Zone::new(Transform::at([0.0, -5.0, 0.0]), [60.0, 10.0, 60.0]);
    scene.add(lake.with_look(murk).with_override(true)).unwrap();

    let aspect = SIZE.x as f32 / SIZE.y as f32;
    let perspective = vulkan::perspective(FOV, aspect, NEAR, FAR);
    let flat = vulkan::orthographic(-2.5 * aspect, 2.5 * aspect, -2.5, 2.5, NEAR, FAR);
    let reverse = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
    with_gpu(|gpu, device| {
        let mut engine =
            Deferred::new(gpu, device.host(), (&scene, &props), Lighting::ByResolve, SIZE);
        for (kind, square_on) in [("perspective", perspective), ("flat", flat)] {
            let with = |matrix| mirrored().with_projection(Projection::Matrix(matrix));
            let want = at_depth_2(device, &clear, with(square_on), SIZE);
            assert_differ(&at_depth_2(device, &scene, with(square_on), SIZE), &want);

            let oblique = clipped(square_on, &mirrored());
            for (sense, matrix) in [("standard", oblique), ("reversed", reverse * oblique)] {
                let camera = with(matrix).with_zone_at([1.0, 3.0, 9.0]);
                let name = format!("oblique-{kind}-{sense}");
                Tolerance::default().assert(
                    &name,
                    &at_depth_2(device, &scene, camera, SIZE),
                    &want,
                );
                let got = engine.render((&scene, &camera), drop, &[], |it| it).unwrap();
                Tolerance::default().assert(&format!("{name}-host"), &got, &want);
            }
        }
    });
}

#[test]
fn a_mirror_seen_head_on_starts_its_air_at_the_plane_too() {
    let clear = scenes::with_props(scenes::plain());
    let mut scene = scenes::with_props(scenes::plain());
    let murk = Look::new([0.1; 3]).with_haze(Haze::new([0.0, 0.6, 0.1], 0.5));
    let behind = Zone::new(Transform::at([0.0, 12.0, 9.0]), [20.0, 22.0, 5.0]);
    scene.add(behind.with_look(murk)).unwrap();

    // The mirror is 6 m ahead.
    let matrix = vulkan::perspective(FOV, SIZE.x as f32 / SIZE.y as f32, 6.0, FAR);
    let camera =
        Camera::looking_at([0.0, 2.0, 12.0], [0.0, 2.0, 0.0]).with_near(NEAR).with_far(FAR);
    let camera = camera.with_projection(Projection::Matrix(matrix));
    with_gpu(|_, device| {
        let want = at_depth_2(device, &clear, camera, SIZE);
        assert_differ(&at_depth_2(device, &scene, camera, SIZE), &want);
        let got = at_depth_2(device, &scene, camera.with_oblique(true), SIZE);
        Tolerance::default().assert("oblique-head-on", &got, &want);
    });
}
