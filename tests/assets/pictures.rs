//! PNG, JPEG, HDR and EXR, and cubes made of them.

use std::io::Cursor;

use exr::prelude::{
    AnyChannel, AnyChannels, Blocks, Compression, Encoding, FlatSamples, Image, IntegerBounds,
    LineOrder, WritableImage,
};
use image::{
    GrayAlphaImage, GrayImage, ImageBuffer, ImageFormat, Luma, Rgb, Rgb32FImage, RgbImage,
};
use zonelight::{
    TexelFormat, Texture, TextureKind,
    assets::{AssetError, load_cube, load_cube_faces, load_texture},
    glam::Vec3,
};

use crate::support::{Folder, assert_near, encode, refused, solid_png, within_memory};

pub fn load(bytes: &[u8]) -> Result<Texture, AssetError> {
    load_texture(Folder::new().write("picture.any", bytes))
}

/// Two texels wide, with each channel's name and values.
pub fn exr(channels: &[(&str, [f32; 2])]) -> Vec<u8> {
    let channel =
        |&(name, values): &(&str, [f32; 2])| AnyChannel::new(name, FlatSamples::F32(values.into()));
    let image =
        Image::from_channels((2, 1), AnyChannels::sort(channels.iter().map(channel).collect()));
    let mut bytes = Cursor::new(Vec::new());
    image.write().to_buffered(&mut bytes).unwrap();
    bytes.into_inner()
}

/// 64 texels wide and 40 high, in blocks of lines, with a grey that is its row's number.
pub fn striped_exr(compression: Compression) -> Vec<u8> {
    let rows = (0..40u8).flat_map(|row| [half::f16::from(row); 64]).collect();
    let channels =
        AnyChannels::sort([AnyChannel::new("Y", FlatSamples::F16(rows))].into_iter().collect());
    let encoding =
        Encoding { compression, blocks: Blocks::ScanLines, line_order: LineOrder::Increasing };
    let mut bytes = Cursor::new(Vec::new());
    Image::from_encoded_channels((64, 40), encoding, channels)
        .write()
        .to_buffered(&mut bytes)
        .unwrap();
    bytes.into_inner()
}

pub fn palette_png() -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_palette(&[1, 2, 3, 4, 5, 6][..]);
    encoder.set_trns(&[7][..]);
    encoder.write_header().unwrap().write_image_data(&[0b1000_0000]).unwrap();
    bytes
}

#[test]
fn png_values_are_kept_as_written() {
    let png = |image: image::DynamicImage| encode(image, ImageFormat::Png);
    let deep_grey = ImageBuffer::from_pixel(1, 1, Luma([0x1234u16]));
    let deep_color = ImageBuffer::from_pixel(1, 1, Rgb([1u16, 2, 0x300]));
    let cases: [(_, _, &[u8]); 7] = [
        (solid_png(1, 1, [200, 100, 50, 0]), TexelFormat::Rgba8, &[200, 100, 50, 0]),
        (
            png(RgbImage::from_pixel(1, 1, [1, 2, 3].into()).into()),
            TexelFormat::Rgba8,
            &[1, 2, 3, 255],
        ),
        (png(GrayImage::from_pixel(1, 1, [128].into()).into()), TexelFormat::R8, &[128]),
        (
            png(GrayAlphaImage::from_pixel(1, 1, [5, 6].into()).into()),
            TexelFormat::Rgba8,
            &[5, 5, 5, 6],
        ),
        (png(deep_grey.into()), TexelFormat::R16, &[0x34, 0x12]),
        (png(deep_color.into()), TexelFormat::Rgba16, &[1, 0, 2, 0, 0, 3, 255, 255]),
        (palette_png(), TexelFormat::Rgba8, &[4, 5, 6, 255, 1, 2, 3, 7]),
    ];
    for (file, format, texels) in cases {
        let texture = load(&file).unwrap();
        assert_eq!((texture.format(), texture.bytes()), (format, texels));
    }
}

#[test]
fn jpeg_and_hdr() {
    let jpeg = encode(RgbImage::from_pixel(9, 3, [204, 102, 51].into()), ImageFormat::Jpeg);
    let texture = load(&jpeg).unwrap();
    assert_eq!(texture.size().to_array(), [9, 3, 1]);
    assert!(texture.texel([8, 2, 0]).abs_diff_eq([0.8, 0.4, 0.2, 1.0].into(), 0.02));

    let hdr = encode(Rgb32FImage::from_pixel(1, 1, [64.0, 32.0, 1.0].into()), ImageFormat::Hdr);
    assert_eq!(load(&hdr).unwrap().texel([0; 3]).to_array(), [64.0, 32.0, 1.0, 1.0]);
}

#[test]
fn exr_channels_are_found_by_name() {
    let second = |channels: &[_]| load(&exr(channels)).unwrap().texel([1, 0, 0]).to_array();
    let color = [("R", [0.0, 1e5]), ("G", [0.0, -2.0]), ("B", [0.0, 3.0]), ("Z", [9.0; 2])];
    assert_eq!(second(&color), [1e5, -2.0, 3.0, 1.0]);
    assert_eq!(second(&[("Y", [0.0, 4.0]), ("A", [0.0, 0.5])]), [4.0, 4.0, 4.0, 0.5]);
    assert_eq!(load(&exr(&[("height", [0.0; 2])])).unwrap().format(), TexelFormat::R32Float);
    refused(load(&exr(&[("U", [0.0; 2]), ("V", [0.0; 2])])), &["no R, G, B or Y"]);
}

#[test]
fn an_exr_is_its_display_window() {
    // The data is 3 x 2 texels, counted from 1, with its top left at 10, -5.
    let shown = |position: (i32, i32), size: (usize, usize)| {
        let values = AnyChannel::new("Y", FlatSamples::F32(vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0]));
        let mut image =
            Image::from_channels((3, 2), AnyChannels::sort([values].into_iter().collect()));
        image.layer_data.attributes.layer_position = (10, -5).into();
        image.attributes.display_window = IntegerBounds::new(position, size);
        let mut bytes = Cursor::new(Vec::new());
        image.write().to_buffered(&mut bytes).unwrap();
        let texture = within_memory(4, || load(bytes.get_ref()))?;
        assert_eq!(texture.size().to_array(), [size.0 as u32, size.1 as u32, 1]);
        Ok(bytemuck::pod_collect_to_vec::<_, f32>(texture.bytes()))
    };
    assert_eq!(shown((10, -5), (3, 2)).unwrap(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    assert_eq!(shown((11, -4), (1, 1)).unwrap(), [5.0]);
    assert_eq!(shown((9, -6), (3, 2)).unwrap(), [0.0, 0.0, 0.0, 0.0, 1.0, 2.0]);
    assert_eq!(shown((12, -4), (2, 2)).unwrap(), [6.0, 0.0, 0.0, 0.0]);
    assert_eq!(shown((0, -5), (2, 1)).unwrap(), [0.0; 2]);
    refused(shown((0, 0), (60_000, 60_000)), &["picture.any: size is"]);
}

#[test]
fn damaged_exr_blocks_are_refused() {
    let mut file = striped_exr(Compression::DWAA(None));
    assert!((load(&file).unwrap().texel([15, 35, 0]).x - 35.0).abs() < 1.0);
    // The last block starts with its first row, its length, and then its counts.
    let is_last_block = |&at: &usize| {
        let length = (file.len() - at - 8) as u32;
        file[at..at + 8] == *[32, length].map(u32::to_le_bytes).as_flattened()
    };
    let last = (0..file.len() - 8).find(is_last_block).unwrap();
    for count in 1..11 {
        let mut file = file.clone();
        file[last + 8 + 8 * count + 5] = 1;
        refused(within_memory(4, || load(&file)), &["picture.any", "claims more than"]);
    }
    file = striped_exr(Compression::Uncompressed);
    let last = file.len() - 64 * 2 - 8;
    file[last] = 0;
    refused(load(&file), &["picture.any", "out of place"]);
}

#[test]
fn a_picture_that_is_cut_short_is_refused() {
    let noise = RgbImage::from_fn(64, 64, |x, y| [(x * y) as u8, (x * 37) as u8, y as u8].into());
    let files = [
        encode(noise.clone(), ImageFormat::Png),
        encode(noise.clone(), ImageFormat::Jpeg),
        encode(image::DynamicImage::from(noise).into_rgb32f(), ImageFormat::Hdr),
        exr(&[("Y", [1.0; 2])]),
    ];
    for file in files {
        for length in [20, file.len() / 2, file.len() - 20] {
            refused(load(&file[..length]), &["picture.any", "cut short"]);
        }
    }
    refused(load(b""), &["picture.any", "not a PNG"]);
}

#[test]
fn an_enormous_size_is_refused_from_the_header() {
    let png = |side| {
        let mut bytes = Vec::new();
        let mut writer = png::Encoder::new(&mut bytes, side, side).write_header().unwrap();
        writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9C]).unwrap();
        drop(writer);
        bytes
    };
    let hdr =
        |side| format!("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {side} +X {side}\n").into_bytes();
    for file in [png(60_000), hdr(60_000), hdr(16_384)] {
        refused(within_memory(4, || load(&file)), &["picture.any: size is"]);
    }
}

#[test]
fn six_faces_keep_their_order() {
    let folder = Folder::new();
    let mut faces = [0, 1, 2, 3, 4, 5]
        .map(|face| folder.write(&format!("{face}.png"), solid_png(1, 1, [face; 4])));
    let cube = load_cube_faces(faces.each_ref()).unwrap();
    assert_eq!(cube.kind(), TextureKind::Cube);
    assert!(cube.bytes().iter().step_by(4).eq(&[0, 1, 2, 3, 4, 5]));

    faces[2] = folder
        .write("grey.png", encode(GrayImage::from_pixel(1, 1, [128].into()), ImageFormat::Png));
    assert_near(
        load_cube_faces(faces.each_ref()).unwrap().texel([0, 0, 2]).truncate(),
        [0.2158; 3],
    );

    faces[4] = folder.write("large.png", solid_png(2, 2, [0; 4]));
    refused(load_cube_faces(faces), &["large.png: size is [2, 2]", "0.png"]);
}

#[test]
fn a_panorama_of_directions_becomes_a_cube_of_them() {
    let panorama = Rgb32FImage::from_fn(256, 128, |x, y| {
        let around = ((x as f32 + 0.5) / 256.0 - 0.5) * std::f32::consts::TAU;
        let (radius, height) = ((y as f32 + 0.5) / 128.0 * std::f32::consts::PI).sin_cos();
        (Vec3::new(radius * around.cos(), height, radius * around.sin()) + 1.0).to_array().into()
    });
    let cube =
        load_cube(Folder::new().write("sky.hdr", encode(panorama, ImageFormat::Hdr))).unwrap();
    assert_eq!(cube.size().to_array(), [64, 64, 6]);
    // Each face's axis, and the ways that its columns and rows run, from Vulkan's table.
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    let faces = [[x, -z, -y], [-x, z, -y], [y, x, z], [-y, x, -z], [z, x, -y], [-z, -x, -y]];
    for (face, [axis, across, down]) in (0..).zip(faces) {
        for [column, row] in [[0, 0], [63, 10], [31, 32], [5, 63]] {
            let [s, t] = [column, row].map(|texel| (texel as f32 + 0.5) / 32.0 - 1.0);
            let found = cube.texel([column, row, face]).truncate() - 1.0;
            assert!(found.abs_diff_eq((axis + s * across + t * down).normalize(), 0.02), "{face}");
        }
    }
}

#[test]
fn a_png_panorama_is_decoded_as_srgb_and_another_shape_is_refused() {
    let folder = Folder::new();
    let cube = load_cube(folder.write("grey.png", solid_png(4, 2, [128; 4]))).unwrap();
    assert_near(cube.texel([0, 0, 3]).truncate(), [0.2158; 3]);
    refused(load_cube(folder.write("cross.png", solid_png(4, 3, [0; 4]))), &["cross.png", "4 x 3"]);
}
