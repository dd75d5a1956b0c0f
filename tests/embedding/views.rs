//! Several views in a frame, rectangles of a host's images, the depth, and a host's mask.

use zonelight::{
    Boundary, Camera, Canvas, Fog, GroundFog, ImageState, Light, LightMask, Look, MaskSource,
    Object, Projection, Rect, RenderError, TexelFormat, Texture, Transform, View, Zone,
    ash::vk::Format,
    glam::{Mat4, UVec2, Vec3, camera::rh::proj::vulkan},
};

use crate::{
    rig::{
        Rig, SAME, SIZE, UNORM, assert_differ, crop, image_of, picture, refused, view_into,
        with_gpu,
    },
    scenes,
};

#[test]
fn views_share_one_upload_and_each_has_its_own_zone_mask_and_rectangle() {
    const PAINT: [u8; 4] = [255, 0, 255, 255];
    let mut scene = scenes::with_props(scenes::plain());
    let lake = Look::new([0.0, 0.2, 0.5]).with_fog(Fog::new([0.0, 0.1, 0.3], 0.0, 25.0));
    let diver = Camera::looking_at([-6.0, 3.0, 9.0], Vec3::Y);
    let lake = Zone::new(Transform::at(diver.position), [2.0; 3]).with_look(lake);
    scene.add(lake.with_override(true)).unwrap();
    let lamp =
        scene.add(Light::point([1.0, 2.0, 5.0]).with_intensity(20.0).with_view_mask(1)).unwrap();
    let (ball, _) = scene.iter::<Object>().nth(2).unwrap();
    scene.edit(ball, |ball| ball.view_mask = 1).unwrap();
    let cameras = [scenes::camera(), diver, scenes::camera().with_view_mask(2)];

    with_gpu(|gpu, device| {
        let origins = [0, 1, 2].map(|place| UVec2::new(3 + place * (SIZE.x + 1), 5));
        let screen = image_of(gpu, UNORM, origins[2] + SIZE + 2, |_| PAINT);
        let states = [
            ImageState::TRANSFER_DESTINATION,
            ImageState::SAMPLED,
            ImageState::COLOR_ATTACHMENT,
            ImageState::TRANSFER_SOURCE,
        ];
        let mut views = [0, 1, 2].map(|place| {
            let target = screen.lend(states[place], states[place + 1]);
            View::new(cameras[place], target.with_rect(Rect::new(origins[place], SIZE)))
        });
        let mut rig = Rig::new(gpu, device.host());
        rig.draw(&scene, &mut views);
        let (together, all) = (rig.renderer.stats().clone(), picture(gpu, &screen));
        let painted = all.bytes().as_chunks().0.iter().filter(|&&texel| texel == PAINT).count();
        assert_eq!(painted as u32, screen.size.element_product() - 3 * SIZE.element_product());

        let image = gpu.image(UNORM, SIZE).unwrap();
        rig.renderer.abandon();
        let open = rig.render(&scene, cameras[0], &image);
        let alone = rig.renderer.stats();
        assert_eq!([together.classified, alone.classified], [scene.count::<Object>() as u32; 2]);
        assert!(alone.uploaded_bytes > 100 << 10);
        assert!(together.uploaded_bytes - alone.uploaded_bytes < 20 << 10);

        let under_water = rig.render(&scene, diver, &image);
        assert!(under_water.texel([0, 0, 0]).x < 0.01 && open.texel([0, 0, 0]).x > 0.3);
        scene.remove(lamp).and(scene.remove(ball)).unwrap();
        let bare = rig.render(&scene, cameras[0], &image);
        assert_differ(&open, &bare);
        for (origin, want) in origins.into_iter().zip([open, under_water, bare]) {
            SAME.assert("split-screen", &crop(&all, origin, SIZE), &want);
        }
    });
}

#[test]
fn the_host_gets_the_depth_back_in_its_own_format_and_rectangle() {
    const KEPT: f32 = 0.25;
    let scene = scenes::with_props(scenes::plain());
    // Straight down at the floor's edge, which lies at x = 15.
    let camera = Camera::looking_at([15.0, 4.0, 0.0], [15.0, 0.0, 0.0]);
    let standard =
        camera.with_projection(Projection::Matrix(vulkan::perspective(1.0, 1.5, 1.0, 50.0)));
    let rect = Rect::new([7, 3], SIZE);

    with_gpu(|gpu, device| {
        let (mut rig, image) = (Rig::new(gpu, device.host()), gpu.image(UNORM, SIZE).unwrap());
        let float = image_of(gpu, Format::D32_SFLOAT, SIZE + 9, |_| KEPT);
        let short = image_of(gpu, Format::D16_UNORM, SIZE + 9, |_| (KEPT * 65535.0) as u16);
        for (camera, depth, cleared) in [(camera, float, 0.0), (standard, short, 1.0)] {
            let lent = depth.lend(ImageState::TRANSFER_DESTINATION, ImageState::TRANSFER_SOURCE);
            rig.draw(&scene, &mut [view_into(camera, &image).with_depth(lent.with_rect(rect))]);
            let depths: Vec<f32> = match depth.format {
                Format::D32_SFLOAT => gpu.texels(&depth).unwrap(),
                _ => gpu
                    .texels::<u16>(&depth)
                    .unwrap()
                    .iter()
                    .map(|&z| f32::from(z) / 65535.0)
                    .collect(),
            };
            let floor = camera.clip_from_view(1.0).project_point3(Vec3::NEG_Z * 4.0).z;
            for (place, got) in (0..).zip(depths) {
                let at = UVec2::new(place % depth.size.x, place / depth.size.x)
                    .wrapping_sub(rect.origin);
                let want = if at.cmpge(SIZE).any() {
                    KEPT
                } else if at.x < SIZE.x / 2 {
                    floor
                } else {
                    cleared
                };
                assert!((got - want).abs() < 1e-4, "{got} for {want} at {at}");
            }
        }
    });
}

#[test]
fn a_hosts_mask_image_shows_as_the_same_texture_would_in_that_frame() {
    const TEXELS: UVec2 = UVec2::new(16, 12);
    let disc =
        |middle: f32| move |texel: UVec2| 4.0 - texel.as_vec2().distance([middle, 6.0].into());
    let mut scene = scenes::with_props(scenes::plain());
    let mask = LightMask::new(MaskSource::Host, [16.0, 12.0])
        .with_boundary(Boundary::default())
        .with_ground_fog(GroundFog::new([0.1, 0.15, 0.3], 0.8, 1.0));

    with_gpu(|gpu, device| {
        let (mut rig, image) = (Rig::new(gpu, device.host()), gpu.image(UNORM, SIZE).unwrap());
        let (rect, mut got) = (Rect::new([3, 2], TEXELS), Vec::new());
        let attic = LightMask::new(Canvas::new([8; 2]), [8.0; 2]).with_heights([900.0, 901.0]);
        let attic = scene.add(attic).unwrap();
        scene.add(mask).unwrap();
        assert_eq!(refused(rig.record(&scene, &mut [])), "frame.mask");
        for middle in [5.0, 10.0] {
            // The second time it is read from an atlas, beside a mask that holds nothing in view.
            scene.edit(attic, |attic| attic.view_mask = u32::from(middle > 5.0)).unwrap();
            // Nothing outside the rectangle may show.
            let texel = |at: UVec2| {
                Some(at.wrapping_sub(rect.origin))
                    .filter(|at| at.cmplt(TEXELS).all())
                    .map_or(99.0, disc(middle))
            };
            let lent = image_of(gpu, Format::R32_SFLOAT, TEXELS + 5, texel);
            let lent =
                lent.lend(ImageState::TRANSFER_DESTINATION, ImageState::SAMPLED).with_rect(rect);
            let frame = rig.frames.begin().unwrap().with_mask(lent);
            rig.record_in(&frame, &scene, &mut [view_into(scenes::camera(), &image)]).unwrap();
            rig.frames.submit().unwrap();
            got.push((middle, picture(gpu, &image)));
        }
        assert_differ(&got[0].1, &got[1].1);
        scene.remove(attic).unwrap();

        for (middle, got) in got {
            let texels =
                (0..TEXELS.element_product()).map(|at| UVec2::new(at % TEXELS.x, at / TEXELS.x));
            let texture = Texture::flat(
                TEXELS,
                TexelFormat::R32Float,
                &texels.map(disc(middle)).collect::<Vec<_>>(),
            );
            let source = scene.add(texture.unwrap()).unwrap().into();
            scene.edit_mask(|mask| mask.source = source).unwrap();
            SAME.assert("host-mask", &got, &rig.render(&scene, scenes::camera(), &image));
        }
    });
}

#[test]
fn a_bad_view_is_refused_before_anything_is_recorded() {
    let scene = scenes::with_props(scenes::plain());
    with_gpu(|gpu, device| {
        let (mut rig, image) = (Rig::new(gpu, device.host()), gpu.image(UNORM, SIZE).unwrap());
        let want = rig.render(&scene, scenes::camera(), &image);
        let (camera, target) = (scenes::camera(), view_into(scenes::camera(), &image).target);
        let depth = gpu.image(Format::D32_SFLOAT, SIZE / 2).unwrap();
        for (field, view) in [
            ("target", View::new(camera, target.with_rect(Rect::new([1, 0], SIZE)))),
            ("target", View::new(camera, target.with_rect(Rect::new([0, 0], [0, 4])))),
            ("target", View::new(camera, target.with_rect(Rect::new([u32::MAX; 2], [2, 2])))),
            ("target", View::new(camera, image.lend(ImageState::UNDEFINED, ImageState::UNDEFINED))),
            ("depth", View::new(camera, target).with_depth(target)),
            (
                "depth",
                View::new(camera, target)
                    .with_depth(depth.lend(ImageState::UNDEFINED, ImageState::SAMPLED)),
            ),
            ("near", View::new(camera.with_near(100.0), target)),
            (
                "projection",
                View::new(camera.with_projection(Projection::Matrix(Mat4::ZERO)), target),
            ),
        ] {
            assert_eq!(refused(rig.record(&scene, &mut [view])), field);
        }
        let integers = gpu.image(Format::R32_UINT, SIZE).unwrap();
        let unsupported = rig.record(&scene, &mut [view_into(camera, &integers)]);
        assert!(
            matches!(unsupported, Err(RenderError::Unsupported(text)) if text.contains("R32_UINT"))
        );

        SAME.assert("after-refusals", &rig.render(&scene, camera, &image), &want);
        assert_eq!(rig.renderer.stats().classified, 0);
    });
}
