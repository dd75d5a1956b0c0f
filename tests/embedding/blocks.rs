//! Compressed textures, on a device that reads them and on one that is not said to.

use zonelight::{
    AlphaMode, Camera, DefaultZone, Filter, Look, Material, MaterialId, MemoryUse, Mesh, Object,
    Projection, Rect, Sampler, Scene, Settings, Texture, TextureMap, Tonemap, Transform,
    ash::vk::Format,
    assets::load_texture,
    glam::{UVec2, Vec3},
};

use crate::{
    containers::{Dds, DdsFormat, Ktx2},
    rig::{FLOAT, Rig, light, view_into, with_gpu},
};

fn load(bytes: &[u8]) -> Texture {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    load_texture(file.path()).unwrap()
}

/// A square that fills the view, in plain linear light.
fn square() -> (Scene, MaterialId) {
    let mut scene = Scene::new();
    scene
        .set_settings(Settings::default().with_tonemap(Tonemap::None).with_antialias(false))
        .unwrap();
    scene.set_default_zone(DefaultZone::new(Look::new(Vec3::ONE))).unwrap();
    let (plane, material) =
        (scene.add(Mesh::plane()).unwrap(), scene.add(Material::default()).unwrap());
    scene.add(Object::new(plane, material, Transform::default())).unwrap();
    (scene, material)
}

fn draw(rig: &mut Rig<'_>, scene: &Scene, side: u32) -> Vec<Vec3> {
    let camera =
        Camera::looking_at(Vec3::Y, Vec3::ZERO).with_projection(Projection::Orthographic(1.0));
    let image = rig.gpu.image(FLOAT, UVec2::splat(side)).unwrap();
    rig.draw(scene, &mut [view_into(camera, &image)]);
    light(rig.gpu, &image)
}

/// On a renderer that keeps blocks, and on one that decodes them.
fn with_rigs(test: impl FnOnce([Rig<'_>; 2])) {
    with_gpu(|gpu, device| {
        assert!(device.host().bc_textures);
        test([true, false].map(|keeps| Rig::new(gpu, device.host().with_bc_textures(keeps))));
    });
}

/// Each level of a square picture, filled with one block.
fn chain(side: u32, block: impl Fn(u32) -> Vec<u8>) -> Vec<Vec<u8>> {
    let blocks = |level: u32| (side >> level).div_ceil(4).pow(2) as usize;
    (0..=side.ilog2()).map(|level| block(level).repeat(blocks(level))).collect()
}

/// BC1 of one colour, in 5, 6 and 5 bits.
fn solid(color: u16) -> Vec<u8> {
    [color.to_le_bytes(), [0; 2], [0; 2], [0; 2]].concat()
}

const RED: u16 = 0xF800;
const GREEN: u16 = 0x07E0;

#[test]
fn blocks_take_an_eighth_of_the_memory_and_bring_their_own_mipmaps() {
    let levels = chain(512, |level| solid(if level == 7 { GREEN } else { RED }));
    let dds =
        Dds { levels: 10, ..Dds::new(DdsFormat::Code(b"DXT1"), [512, 512, 0], &levels.concat()) };
    let first = Ktx2::new(Format::BC1_RGB_SRGB_BLOCK, [512, 512, 0], &levels[0]);
    let ktx2 = Ktx2 { zstd: true, mipmaps: levels[1..].into(), ..first.clone() };
    let nearest = Sampler::default().with_mipmaps(Some(Filter::Nearest));
    // Each file, how it is read, what shows at level 7, and whether it can stay compressed.
    let cases = [
        (dds.bytes(), nearest, Vec3::Y, true),
        (ktx2.bytes(), nearest, Vec3::Y, true),
        (first.bytes(), nearest.with_mipmaps(None), Vec3::X, true),
        (first.bytes(), nearest, Vec3::X, false),
    ];
    with_rigs(|mut rigs| {
        for (file, sampler, want, stays) in cases {
            let (mut scene, material) = square();
            let map = TextureMap::from(scene.add(load(&file)).unwrap()).with_sampler(sampler);
            scene.replace(material, Material::new(Vec3::ONE).with_color_map(map)).unwrap();
            let [kept, decoded] = rigs.each_mut().map(|rig| {
                // The last scene's image goes once its frames have finished.
                for _ in 0..3 {
                    assert!(draw(rig, &scene, 4).iter().all(|found| found.abs_diff_eq(want, 0.01)));
                }
                let memory = &rig.renderer.stats().memory;
                memory.iter().find(|(purpose, _)| *purpose == MemoryUse::Textures).unwrap().1
            });
            assert!(decoded >= 1 << 20);
            assert_eq!(kept * 7 < decoded, stays, "{kept} bytes, against {decoded}");
        }
    });
}

#[test]
fn every_format_draws_the_same_compressed_and_decoded() {
    // Each with the bytes in its block, and a swizzle.
    let formats = [
        (Format::BC1_RGB_UNORM_BLOCK, 8, "rgba"),
        (Format::BC1_RGBA_SRGB_BLOCK, 8, "rgba"),
        (Format::BC2_SRGB_BLOCK, 16, "bgra"),
        (Format::BC3_UNORM_BLOCK, 16, "ag01"),
        (Format::BC3_SRGB_BLOCK, 16, "aaar"),
        (Format::BC4_UNORM_BLOCK, 8, "rgba"),
        (Format::BC4_UNORM_BLOCK, 8, "0r01"),
        (Format::BC4_SNORM_BLOCK, 8, "rgba"),
        (Format::BC5_UNORM_BLOCK, 16, "rgba"),
        (Format::BC5_SNORM_BLOCK, 16, "rgba"),
        (Format::BC6H_UFLOAT_BLOCK, 16, "rgba"),
        (Format::BC7_UNORM_BLOCK, 16, "rgba"),
        (Format::BC7_SRGB_BLOCK, 16, "rgba"),
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    with_rigs(|mut rigs| {
        let (mut scene, material) = square();
        for (format, block_bytes, swizzle) in formats {
            // No side is a whole number of blocks.
            let mut noise = |blocks: usize| (0..blocks * block_bytes).map(|_| rng.u8(..)).collect();
            let texels: Vec<u8> = noise(16);
            let file = Ktx2 {
                srgb: format!("{format:?}").contains("SRGB"),
                metadata: vec![("KTXswizzle", swizzle)],
                mipmaps: vec![noise(4), noise(1)],
                ..Ktx2::new(format, [14, 14, 0], &texels)
            };
            let sharp =
                Sampler::default().with_magnify(Filter::Nearest).with_minify(Filter::Nearest);
            let map = TextureMap::from(scene.add(load(&file.bytes())).unwrap()).with_sampler(sharp);
            let paint =
                Material::new(Vec3::ONE).with_color_map(map).with_alpha_mode(AlphaMode::Blend);
            scene.replace(material, paint).unwrap();
            for side in [14, 7] {
                let [kept, decoded] = rigs.each_mut().map(|rig| draw(rig, &scene, side));
                // Decoders may differ by two 8-bit steps, which sRGB's curve more than doubles.
                let is_near = |(a, b): (&Vec3, &Vec3)| a.abs_diff_eq(*b, 0.02);
                assert!(kept.iter().zip(&decoded).all(is_near), "{format:?} {swizzle} at {side}");
                assert!(kept.iter().any(|color| color.distance(kept[0]) > 0.1), "{format:?}");
            }
        }
    });
}

#[test]
fn a_compressed_cut_out_keeps_its_colour_when_it_is_released_or_written_to() {
    // BC3: red, at an alpha of 0.6.
    let levels = chain(8, |_| [vec![153, 153, 0, 0, 0, 0, 0, 0], solid(RED / 31 * 16)].concat());
    let file = Ktx2 {
        mipmaps: levels[1..].into(),
        ..Ktx2::new(Format::BC3_UNORM_BLOCK, [8, 8, 0], &levels[0])
    };
    let want = Vec3::X * 16.0 / 31.0;
    with_rigs(|rigs| {
        for (mut rig, mode) in rigs.into_iter().zip([AlphaMode::Mask, AlphaMode::Blend]) {
            let (mut scene, material) = square();
            let texture = scene.add(load(&file.bytes())).unwrap();
            let paint = Material::new(Vec3::ONE).with_color_map(texture).with_alpha_mode(mode);
            scene.replace(material, paint).unwrap();
            let want = if mode == AlphaMode::Blend { 0.6 * want } else { want };
            let mut check = |scene: &Scene| {
                let found = draw(&mut rig, scene, 8)[36];
                assert!(found.abs_diff_eq(want, 0.01), "{found} in {mode:?}");
            };
            check(&scene);
            scene.release_texture(texture).unwrap();
            scene.edit(material, |paint| paint.alpha_cutoff = 0.4).unwrap();
            check(&scene);
            scene.replace(texture, load(&file.bytes())).unwrap();
            check(&scene);
            scene.write_texture(texture, Rect::new([0; 2], [1; 2]), &[0u8; 4]).unwrap();
            check(&scene);
        }
    });
}

#[test]
fn prepare_builds_the_pipelines_of_what_is_released() {
    let (mut scene, material) = square();
    let texture = scene
        .add(load(&Ktx2::new(Format::BC1_RGB_UNORM_BLOCK, [1, 1, 0], &solid(RED)).bytes()))
        .unwrap();
    let glass = Material::default().with_color_map(texture).with_transmission(0.5);
    scene.replace(material, glass).unwrap();
    let (plane, _) = scene.iter::<Mesh>().next().unwrap();
    let texels = scene.get(texture).unwrap().clone();
    scene.release_mesh(plane).unwrap();
    scene.release_texture(texture).unwrap();
    with_gpu(|gpu, device| {
        let mut rig = Rig::new(gpu, device.host());
        rig.renderer.prepare(&scene, FLOAT).unwrap();
        scene.replace(plane, Mesh::plane()).unwrap();
        scene.replace(texture, texels).unwrap();
        assert!(draw(&mut rig, &scene, 4)[0].x > 0.1);
        assert_eq!(rig.renderer.stats().pipelines_lacking, 0);
    });
}
