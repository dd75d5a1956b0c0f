//! A sun with one fixed map, which is not fitted to the view.

use zonelight::{
    Camera, DefaultZone, Haze, HostShadow, HostShadowMap, ImageState, Light, Scene, Texture,
    ash::vk,
    glam::{
        Mat4, UVec2, Vec3,
        camera::rh::{proj::vulkan, view::look_to_mat4},
    },
};

use crate::{
    deferred::{Deferred, at_depth_2},
    engine::Lighting,
    host::{Gpu, PipelineDesc, Props, Rendering},
    rig::{assert_differ, with_gpu},
    scenes,
    support::Tolerance,
};

const SIZE: UVec2 = UVec2::new(320, 180);
const FORMAT: vk::Format = vk::Format::D32_SFLOAT;

/// The box round the origin that a map covers, in metres to each side.
#[derive(Clone, Copy)]
struct Reach {
    across: f32,
    along: f32,
}

fn sunny() -> Scene {
    let mut scene = scenes::with_props(scenes::plain());
    let (sun, _) = scene.iter::<Light>().next().unwrap();
    scene.edit(sun, |sun| sun.shadows = true).unwrap();
    scene
}

fn draw_map(gpu: &Gpu, engine: &Deferred<'_>, matrix: Mat4) -> HostShadowMap {
    let image = gpu.image(FORMAT, UVec2::splat(2048)).unwrap();
    let set_layout = engine.atmosphere.descriptor_set_layout();
    let desc = PipelineDesc { set_layout, depth_format: FORMAT, ..PipelineDesc::default() };
    let pipeline = gpu.pipeline(desc).unwrap();
    let props = Props::new(gpu, (0..).zip(&scenes::props())).unwrap();
    gpu.run(|commands| {
        let rendering = Rendering { colors: &[], resolved: None, depth: &image, farthest: 1.0 };
        gpu.render(commands, rendering, || {
            props.draw(commands, &pipeline, None, (matrix, Vec3::ZERO), (vk::CompareOp::LESS, 1.0))
        });
    })
    .unwrap();
    let state = ImageState::DEPTH_ATTACHMENT;
    HostShadowMap::new(image.lend(state, state), matrix)
}

fn render(
    gpu: &Gpu,
    engine: &mut Deferred<'_>,
    scene: &Scene,
    camera: Camera,
    Reach { across, along }: Reach,
) -> Texture {
    let (sun, light) = scene.iter::<Light>().next().unwrap();
    let matrix = vulkan::orthographic(-across, across, -across, across, -along, along)
        * look_to_mat4(Vec3::ZERO, light.direction.normalize(), Vec3::Y);
    let maps = [draw_map(gpu, engine, matrix)];
    engine.render((scene, &camera), drop, &[HostShadow::new(sun, &maps)], |it| it).unwrap()
}

#[test]
fn land_and_air_that_it_does_not_cover_are_lit() {
    let mut hazy = sunny();
    let haze = Haze::new([0.0; 3], 0.04).with_scatter([1.0; 3]);
    hazy.set_default_zone(DefaultZone::new(hazy.default_zone().look.with_haze(haze))).unwrap();
    let (camera, props) = (scenes::camera(), scenes::props());
    with_gpu(|gpu, device| {
        for scene in [sunny(), hazy] {
            let mut engine =
                Deferred::new(gpu, device.host(), (&scene, &props), Lighting::ByResolve, SIZE);
            let got = render(gpu, &mut engine, &scene, camera, Reach { across: 2.5, along: 6.0 });
            assert_differ(&got, &engine.render((&scene, &camera), drop, &[], |it| it).unwrap());

            // A map that holds less can only shadow less. A few pixels lie on sharper edges.
            let all = at_depth_2(device, &scene, camera, SIZE);
            let pairs = got.bytes().chunks(4).zip(all.bytes().chunks(4));
            let darker = pairs.filter(|(got, all)| got[1].saturating_add(10) < all[1]).count();
            assert!(darker < 300, "{darker} pixels are darker than with every shadow");
        }
    });
}

#[test]
fn no_surface_shadows_itself_however_deep_the_view_and_the_map() {
    let (scene, props) = (sunny(), scenes::props());
    with_gpu(|gpu, device| {
        let mut engine =
            Deferred::new(gpu, device.host(), (&scene, &props), Lighting::ByResolve, SIZE);
        for (far, along) in [(60.0, 50.0), (100_000.0, 50.0), (100_000.0, 2000.0)] {
            let camera = scenes::camera().with_far(far);
            let got = render(gpu, &mut engine, &scene, camera, Reach { across: 22.0, along });
            let want = at_depth_2(device, &scene, camera, SIZE);
            Tolerance::default().assert(&format!("one-map-{far}-{along}"), &got, &want);
        }
    });
}
