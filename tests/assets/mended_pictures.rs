//! Pictures with a flaw that is no reason to refuse them.

use half::f16;
use image::{ImageFormat, Rgb32FImage};
use serde_json::json;
use zonelight::{Texture, ash::vk::Format};

use crate::{
    pictures::{exr, load},
    support::{
        Folder, assert_warnings,
        containers::{Dds, DdsFormat, Ktx2},
        encode,
        gltf::Gltf,
        only, refused,
    },
};

/// The picture's reds, and the warnings of a scene file that names it.
fn reds_and_warnings(file: &[u8]) -> (Vec<f32>, Vec<String>) {
    let folder = Folder::new();
    folder.write("picture.any", file);
    let file = folder.scene("ground = { texture = 'picture.any', size = [1, 1] }").unwrap();
    let texture = only::<Texture>(&file.scene);
    let size = texture.size();
    let reds = (0..size.x * size.y).map(|n| texture.texel([n % size.x, n / size.x, 0]).x);
    (reds.collect(), file.warnings)
}

#[test]
fn bad_texels_are_filled_in_from_their_neighbours() {
    let values = [1.0, f32::NAN, 3.0, f32::INFINITY, 8.0, f32::NEG_INFINITY, 5.0];
    let halves = values.map(f16::from_f32);
    let rgba = values.map(|value| [value; 4]);
    let size = [7, 1, 0];
    let files = [
        Ktx2::new(Format::R32_SFLOAT, size, bytemuck::bytes_of(&values)).bytes(),
        Ktx2::new(Format::R16_SFLOAT, size, bytemuck::bytes_of(&halves)).bytes(),
        Dds::new(DdsFormat::Dxgi(2), size, bytemuck::bytes_of(&rgba)).bytes(),
        Dds::new(DdsFormat::Dxgi(34), size, bytemuck::bytes_of(&halves.map(|it| [it; 2]))).bytes(),
    ];
    for file in files {
        let (reds, warnings) = reds_and_warnings(&file);
        assert_eq!(reds, [1.0, 2.0, 3.0, 8.0, 8.0, 5.0, 5.0]);
        assert_warnings(&warnings, &["picture.any: 3 texel(s), the first at [1, 0], are NaN"]);
    }
}

#[test]
fn every_float_format_is_mended() {
    // 11-bit floats of 2 and of infinity.
    let packed = [16u32 << 6, 31 << 6];
    let bright = Rgb32FImage::from_fn(2, 1, |x, _| [[2.0, 1e20][x as usize]; 3].into());
    let files = [
        exr(&[("Y", [2.0, f32::NAN])]),
        exr(&[("R", [2.0, f32::MIN]), ("G", [0.0; 2])]),
        encode(bright, ImageFormat::Hdr),
        Ktx2::new(Format::B10G11R11_UFLOAT_PACK32, [2, 1, 0], bytemuck::bytes_of(&packed)).bytes(),
    ];
    for file in files {
        let (reds, warnings) = reds_and_warnings(&file);
        assert_eq!(reds, [2.0, 2.0]);
        assert_warnings(&warnings, &["1 texel(s), the first at [1, 0]"]);
        assert_eq!(load(&file).unwrap().texel([1, 0, 0]).x, 2.0);
    }
    assert_eq!(reds_and_warnings(&exr(&[("Y", [f32::NAN; 2])])).0, [0.0; 2]);
}

#[test]
fn a_slice_is_mended_from_itself_and_an_embedded_image_is_named() {
    let volume =
        Ktx2::new(Format::R32_SFLOAT, [1, 2, 2], bytemuck::bytes_of(&[1.0, 2.0, f32::NAN, 7.0]));
    assert_eq!(load(&volume.bytes()).unwrap().texel([0, 0, 1]).x, 7.0);

    let mut gltf = Gltf::triangle();
    let view = gltf.view(&exr(&[("Y", [2.0, f32::NAN])]));
    gltf.push("images", json!({ "bufferView": view }));
    gltf.push("textures", json!({ "source": 0 }));
    gltf.material(json!({ "emissiveTexture": { "index": 0 } }));
    assert_warnings(&gltf.load().unwrap().warnings, &["model.glb: images[0]: 1 texel(s)"]);
}

#[test]
fn a_dds_header_may_leave_its_sizes_at_zero() {
    const HEADER_SIZE: usize = 4;
    const PIXEL_FORMAT_SIZE: usize = 76;
    for format in [DdsFormat::Dxgi(61), DdsFormat::Masks([0x2_0000, 8, 0xFF, 0, 0, 0])] {
        for sizes in [[0, 0], [0, 32], [124, 0], [124, 24]] {
            let mut file = Dds { levels: 0, ..Dds::new(format, [2, 1, 0], &[0, 255]) }.bytes();
            [file[HEADER_SIZE], file[PIXEL_FORMAT_SIZE]] = sizes;
            let (reds, warnings) = reds_and_warnings(&file);
            assert_eq!(reds, [0.0, 1.0]);
            assert_warnings(
                &warnings,
                &[&format!("picture.any: the DDS header's size fields are {sizes:?}")],
            );

            file[HEADER_SIZE] = 99;
            refused(load(&file), &["picture.any", "damaged"]);
        }
    }
}
