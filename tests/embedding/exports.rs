//! What else a view takes and hands back: normals, objects, a reactive mask, a mip bias and its own
//! exposure.

use zonelight::{
    AlphaMode, Camera, Filter, HostImage, ImageState, Material, Mesh, NO_OBJECT, Object,
    Projection, Rect, Sampler, Scene, TexelFormat, Texture, TextureMap, Transform, View,
    ash::vk::Format,
    glam::{UVec2, Vec3, Vec4},
};

use crate::{
    host::{Gpu, Image},
    rig::{FLOAT, Rig, light, refused, view_into, with_gpu},
    wall::unfogged,
};

/// One pixel for each metre of a row, from x = -2 to 2.
const ROW: UVec2 = UVec2::new(4, 1);

fn from_above(metres_high: f32) -> Camera {
    let camera = Camera::looking_at(Vec3::Y * 5.0, Vec3::ZERO);
    camera.with_projection(Projection::Orthographic(metres_high))
}

fn add_tile(scene: &mut Scene, material: Material, at: [f32; 2]) -> u32 {
    let (cube, material) = (scene.add(Mesh::cube()).unwrap(), scene.add(material).unwrap());
    let place = Transform::at([at[0], at[1], 0.0]).with_scale([1.0, 0.1, 1.0]);
    scene.add(Object::new(cube, material, place)).unwrap().index()
}

/// An image whose last four texels are the row.
fn with_margin(gpu: &Gpu, format: Format) -> (Image, HostImage) {
    let image = gpu.image(format, ROW + UVec2::new(3, 2)).unwrap();
    let lent = image.lend(ImageState::UNDEFINED, ImageState::TRANSFER_SOURCE);
    (image, lent.with_rect(Rect::new([3, 2], ROW)))
}

fn row<T: bytemuck::Pod>(gpu: &Gpu, image: &Image) -> [T; 4] {
    *gpu.texels(image).unwrap().last_chunk().unwrap()
}

#[test]
fn normals_objects_and_the_reactive_mask_come_back_in_their_rectangles() {
    let mut scene = unfogged();
    let white = Material::new(Vec3::ONE).with_unlit(true).with_roughness(0.6);
    let tiles = [-1.5, -0.5, 0.5].map(|x| add_tile(&mut scene, white, [x, 0.0]));
    with_gpu(|gpu, device| {
        let (mut rig, target) = (Rig::new(gpu, device.host()), gpu.image(FLOAT, ROW).unwrap());
        let (signed, lent_signed) = with_margin(gpu, Format::R32G32B32A32_SFLOAT);
        let (unsigned, lent_unsigned) = with_margin(gpu, Format::R8G8B8A8_UNORM);
        let (objects, lent_objects) = with_margin(gpu, Format::R32_UINT);
        let (reactive, lent_reactive) = with_margin(gpu, Format::R32_SFLOAT);
        let view = || view_into(from_above(1.0), &target);
        let full = || view().with_objects(lent_objects).with_reactive(lent_reactive);

        rig.draw(&scene, &mut [full().with_normals(lent_signed)]);
        let [up, .., none] = row::<Vec4>(gpu, &signed);
        assert!(up.abs_diff_eq(Vec4::new(0.0, 1.0, 0.0, 0.6), 3e-3) && none == Vec4::ZERO, "{up}");
        assert_eq!(row::<u32>(gpu, &objects), [tiles[0], tiles[1], tiles[2], NO_OBJECT]);
        assert_eq!(row::<f32>(gpu, &reactive), [0.0; 4]);

        // Smoke takes 0.4 of one tile's light, and a flame doubles another's.
        let smoke = Material::new(Vec3::ZERO).with_unlit(true).with_alpha(0.4);
        add_tile(&mut scene, smoke.with_alpha_mode(AlphaMode::Blend), [-0.5, 1.0]);
        add_tile(&mut scene, white.with_alpha_mode(AlphaMode::Additive), [0.5, 1.0]);
        rig.draw(&scene, &mut [full().with_normals(lent_unsigned)]);
        let got = Vec4::from(row::<f32>(gpu, &reactive));
        assert!(got.abs_diff_eq(Vec4::new(0.0, 0.4, 0.5, 0.0), 3e-3), "{got}");
        assert_eq!(row::<u32>(gpu, &objects)[1], tiles[1]);
        let [x, y, z, roughness] = row::<[u8; 4]>(gpu, &unsigned)[0];
        assert!(x.abs_diff(127) <= 1 && z.abs_diff(127) <= 1 && [y, roughness] == [255, 153]);

        let small = lent_objects.with_rect(Rect::new([0, 0], [2, 1]));
        for (field, bad) in [
            ("objects", view().with_objects(lent_reactive)),
            ("objects", view().with_objects(small)),
            ("normals", view().with_normals(lent_objects)),
            ("reactive", view().with_reactive(lent_signed)),
            ("motion", view().with_motion(lent_unsigned, from_above(1.0))),
            ("far", view().with_motion(lent_signed, from_above(1.0).with_far(f32::NAN))),
            ("mip_bias", view().with_mip_bias(f32::NAN)),
            ("jitter", view_into(from_above(1.0).with_jitter([f32::NAN, 0.0]), &target)),
        ] {
            assert_eq!(refused(rig.record(&scene, &mut [bad])), field);
        }
    });
}

#[test]
fn a_mip_bias_chooses_a_finer_or_a_coarser_level() {
    // Its stripes are four texels wide, so they are whole at level 2, and gone at level 3.
    let stripes: Vec<u8> = (0..64 * 64).map(|texel| if texel % 8 < 4 { 255 } else { 0 }).collect();
    with_gpu(|gpu, device| {
        let mut rig = Rig::new(gpu, device.host());
        // At 16 pixels it is read at level 2.
        let target = gpu.image(FLOAT, [16, 16]).unwrap();
        for mode in [AlphaMode::Opaque, AlphaMode::Mask, AlphaMode::Blend] {
            let mut scene = unfogged();
            let texture = scene.add(Texture::flat([64, 64], TexelFormat::R8, &stripes).unwrap());
            let sampler =
                Sampler::default().with_minify(Filter::Nearest).with_magnify(Filter::Nearest);
            let map = TextureMap::from(texture.unwrap()).with_sampler(sampler);
            let material = Material::new(Vec3::ONE).with_unlit(true).with_color_map(map);
            add_tile(&mut scene, material.with_alpha_mode(mode), [0.0, 0.0]);
            let mut contrast = |metres, bias| {
                rig.draw(&scene, &mut [view_into(from_above(metres), &target).with_mip_bias(bias)]);
                let light = light(gpu, &target);
                let middle = [7, 8].into_iter().flat_map(|y| &light[16 * y + 7..][..2]);
                middle.map(|light| (light.x - 0.5).abs()).fold(0.0, f32::max)
            };
            assert!(contrast(1.0, 0.0) > 0.4 && contrast(1.0, 1.0) < 0.05, "{mode:?}");
            // From twice as far it is read at level 3.
            assert!(contrast(2.0, 0.0) < 0.05 && contrast(2.0, -1.0) > 0.4, "{mode:?}");
        }
    });
}

#[test]
fn views_of_one_frame_have_their_own_exposures() {
    let mut scene = unfogged();
    add_tile(&mut scene, Material::new([0.25; 3]).with_unlit(true), [-1.5, 0.0]);
    with_gpu(|gpu, device| {
        let images = [(); 2].map(|()| gpu.image(FLOAT, ROW).unwrap());
        let views: &mut [View<'_>] = &mut [
            view_into(from_above(1.0).with_exposure(3.0), &images[0]),
            view_into(from_above(1.0), &images[1]),
        ];
        Rig::new(gpu, device.host()).draw(&scene, views);
        let [own, scenes] = images.map(|image| light(gpu, &image)[0].x);
        assert!((own - 0.75).abs() < 3e-3 && (scenes - 0.25).abs() < 3e-3, "{own} and {scenes}");
    });
}
