//! KTX2 and DDS.

use zonelight::{
    TexelFormat, TextureKind,
    ash::vk::Format,
    assets::{load_cube, load_cube_faces},
};

use crate::{
    pictures::load,
    support::{
        Folder, assert_near,
        containers::{Dds, DdsFormat, Ktx2},
        refused, within_memory,
    },
};

const DXGI_R8: DdsFormat = DdsFormat::Dxgi(61);
/// BC1's ends are pure red and blue; the first texel of each row takes the first.
const RED_THEN_BLUE: [u8; 8] = [0x00, 0xF8, 0x1F, 0x00, 0x54, 0x54, 0x54, 0x54];

/// A BC4 block of one value.
fn level(value: u8) -> [u8; 8] {
    [value, value, 0, 0, 0, 0, 0, 0]
}

/// A 128-bit block from fields of (value, bits), lowest first.
fn block(fields: &[(u128, u32)]) -> Vec<u8> {
    fields.iter().rev().fold(0, |block, (value, bits)| block << bits | value).to_le_bytes().into()
}

/// A `VkFormat`, the same `DXGI_FORMAT`, one texel or block, and the first texel's value.
pub fn encodings() -> Vec<(Format, u32, Vec<u8>, [f32; 4])> {
    let rgb9e5 = 17u32 << 27 | 64 << 18 | 128 << 9 | 384;
    let rg11b10 = (14u32 << 5) << 22 | (16 << 6) << 11 | (15 << 6 | 32);
    // Mode 11 has 10-bit ends, of which the greatest is the greatest half float.
    let bc6h = block(&[(3, 5), (1023, 10), (0, 10), (0, 10)]);
    // Mode 6 has two 7-bit ends for each channel, and then a low bit for each end.
    let bc7 = block(&[(64, 7), (127, 14), (25, 14), (76, 14), (127, 14), (1, 1)]);
    vec![
        (Format::R8_UNORM, 61, vec![51], [0.2, 0.2, 0.2, 1.0]),
        (Format::R8G8_UNORM, 49, vec![51, 102], [0.2, 0.4, 0.0, 1.0]),
        (Format::R8G8B8A8_UNORM, 28, vec![51, 102, 153, 204], [0.2, 0.4, 0.6, 0.8]),
        (Format::B8G8R8A8_UNORM, 87, vec![51, 102, 153, 204], [0.6, 0.4, 0.2, 0.8]),
        (Format::R16_UNORM, 56, vec![51, 51], [0.2, 0.2, 0.2, 1.0]),
        (Format::R16G16_UNORM, 35, vec![51, 51, 102, 102], [0.2, 0.4, 0.0, 1.0]),
        (Format::R8G8_SNORM, 51, vec![0x80, 0x7F], [0.0, 1.0, 0.0, 1.0]),
        (Format::R16G16_SNORM, 37, vec![0xFF, 0x7F, 0x01, 0x80], [1.0, 0.0, 0.0, 1.0]),
        (Format::R16G16_SFLOAT, 34, vec![0, 0x40, 0, 0xBC], [2.0, -1.0, 0.0, 1.0]),
        (
            Format::R32G32B32_SFLOAT,
            6,
            [3f32, 4.0, 5.0].map(f32::to_le_bytes).concat(),
            [3.0, 4.0, 5.0, 1.0],
        ),
        (Format::E5B9G9R9_UFLOAT_PACK32, 67, rgb9e5.to_le_bytes().into(), [3.0, 1.0, 0.5, 1.0]),
        (Format::B10G11R11_UFLOAT_PACK32, 26, rg11b10.to_le_bytes().into(), [1.5, 2.0, 0.5, 1.0]),
        (Format::BC1_RGBA_UNORM_BLOCK, 71, RED_THEN_BLUE.into(), [1.0, 0.0, 0.0, 1.0]),
        (Format::BC2_UNORM_BLOCK, 74, [[0x33; 8], RED_THEN_BLUE].concat(), [1.0, 0.0, 0.0, 0.2]),
        (Format::BC3_UNORM_BLOCK, 77, [level(102), RED_THEN_BLUE].concat(), [1.0, 0.0, 0.0, 0.4]),
        (Format::BC4_UNORM_BLOCK, 80, level(51).into(), [0.2, 0.2, 0.2, 1.0]),
        (Format::BC4_SNORM_BLOCK, 81, level(0x81).into(), [-1.0, -1.0, -1.0, 1.0]),
        (Format::BC5_UNORM_BLOCK, 83, [level(51), level(102)].concat(), [0.2, 0.4, 0.0, 1.0]),
        (Format::BC5_SNORM_BLOCK, 84, [level(0x7F), level(0x81)].concat(), [1.0, 0.0, 0.0, 1.0]),
        (Format::BC6H_UFLOAT_BLOCK, 95, bc6h, [65504.0, 0.0, 0.0, 1.0]),
        (Format::BC7_UNORM_BLOCK, 98, bc7, [1.0, 0.2, 0.6, 1.0]),
    ]
}

#[test]
fn each_encoding_decodes_alike_from_ktx2_zstd_and_dds() {
    for (format, dxgi, bytes, expected) in encodings() {
        let ktx2 = Ktx2::new(format, [1, 1, 0], &bytes);
        let dds = Dds::new(DdsFormat::Dxgi(dxgi), [1, 1, 0], &bytes);
        for file in [ktx2.bytes(), Ktx2 { zstd: true, ..ktx2 }.bytes(), dds.bytes()] {
            let texel = load(&file).unwrap().texel([0; 3]);
            assert!(texel.abs_diff_eq(expected.into(), 1e-6), "{format:?} gave {texel}");
        }
    }
}

#[test]
fn the_older_dds_header() {
    let cases: [(_, &[u8], &[u8]); 5] = [
        (DdsFormat::Code(b"DXT1"), &RED_THEN_BLUE, &[255, 0, 0, 255]),
        (
            DdsFormat::Masks([0x41, 32, 0xFF_0000, 0xFF00, 0xFF, 0xFF << 24]),
            &[1, 2, 3, 4],
            &[3, 2, 1, 4],
        ),
        (DdsFormat::Masks([0x40, 32, 0xFF, 0xFF00, 0xFF_0000, 0]), &[1, 2, 3, 4], &[1, 2, 3, 255]),
        (DdsFormat::Masks([0x40, 24, 0xFF_0000, 0xFF00, 0xFF, 0]), &[1, 2, 3], &[3, 2, 1, 255]),
        (DdsFormat::Masks([0x2_0000, 8, 0xFF, 0, 0, 0]), &[7], &[7]),
    ];
    for (format, bytes, texel) in cases {
        assert_eq!(load(&Dds::new(format, [1, 1, 0], bytes).bytes()).unwrap().bytes(), texel);
    }
}

#[test]
fn every_two_channel_normal_map_has_x_and_y_from_0_to_1_and_no_blue() {
    // x is 0 and y is -0.6, which are 0.5 and 0.2 without a sign.
    let (unsigned, signed) = ([128, 51], [0, (-76i8).cast_unsigned()]);
    let wide = |[x, y]: [u8; 2]| vec![0, x, 0, y];
    let blocks = |pair: [u8; 2]| pair.map(level).concat();
    let cases = [
        (DdsFormat::Code(b"ATI2"), blocks(unsigned)),
        (DdsFormat::Code(b"BC5U"), blocks(unsigned)),
        (DdsFormat::Code(b"BC5S"), blocks(signed)),
        (DdsFormat::Masks([0x40, 16, 0xFF, 0xFF00, 0, 0]), unsigned.into()),
        (DdsFormat::Masks([0x40, 32, 0xFFFF, 0xFFFF_0000, 0, 0]), wide(unsigned)),
        (DdsFormat::Masks([0x8_0000, 16, 0xFF, 0xFF00, 0, 0]), signed.into()),
        (DdsFormat::Masks([0x8_0000, 32, 0xFFFF, 0xFFFF_0000, 0, 0]), wide(signed)),
    ];
    for (case, (format, bytes)) in cases.into_iter().enumerate() {
        let texel = load(&Dds::new(format, [1, 1, 0], &bytes).bytes()).unwrap().texel([0; 3]);
        let is_near = texel.abs_diff_eq([0.5, 0.2, 0.0, 1.0].into(), 1.0 / 255.0);
        assert!(is_near && texel.z == 0.0, "case {case} gave {texel}");
    }
}

#[test]
fn blocks_are_cropped_to_each_slice() {
    let blocks = [1, 2, 3, 4].map(level).concat();
    let texture = load(&Ktx2::new(Format::BC4_UNORM_BLOCK, [5, 1, 2], &blocks).bytes()).unwrap();
    assert_eq!((texture.kind(), texture.format()), (TextureKind::Volume, TexelFormat::R8));
    assert_eq!(texture.bytes(), [1, 1, 1, 1, 2, 3, 3, 3, 3, 4]);
}

#[test]
fn cubes_and_volumes_skip_their_mipmaps() {
    let folder = Folder::new();
    let chains = [1, 2, 3, 4, 5, 6].map(|face| [face, face, face, face, 99]).concat();
    let dds = Dds { cube: true, levels: 2, ..Dds::new(DXGI_R8, [2, 2, 0], &chains) };
    let faces = [1, 2, 3, 4, 5, 6].map(|face| [face; 4]).concat();
    let ktx2 = Ktx2 { cube: true, ..Ktx2::new(Format::R8_UNORM, [2, 2, 0], &faces) };
    for file in [dds.bytes(), ktx2.bytes()] {
        let cube = load_cube(folder.write("cube", file)).unwrap();
        assert_eq!((cube.kind(), cube.bytes()), (TextureKind::Cube, &faces[..]));
    }
    let volume = Dds { levels: 2, ..Dds::new(DXGI_R8, [2, 1, 2], &[1, 2, 3, 4, 99]) }.bytes();
    assert_eq!(load(&volume).unwrap().bytes(), [1, 2, 3, 4]);
    refused(load_cube(folder.write("volume.dds", volume)), &["volume.dds", "not a cube"]);
}

#[test]
fn ktx2_orientation_is_followed() {
    let oriented = |orientation| {
        let volume = Ktx2::new(
            Format::R16_UNORM,
            [2, 2, 2],
            &[0, 1, 2, 3, 4, 5, 6, 7].map(|n| [n, 9]).concat(),
        );
        let file = Ktx2 { metadata: vec![("KTXorientation", orientation)], ..volume };
        load(&file.bytes()).unwrap().bytes().iter().copied().step_by(2).collect::<Vec<_>>()
    };
    assert_eq!(oriented("rdi"), [0, 1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(oriented("ldi"), [1, 0, 3, 2, 5, 4, 7, 6]);
    assert_eq!(oriented("ruo"), [6, 7, 4, 5, 2, 3, 0, 1]);
}

#[test]
fn ktx2_swizzles_are_followed_in_every_encoding() {
    for (format, _, bytes, [red, green, blue, alpha]) in encodings() {
        // A lone red is grey only until it is swizzled.
        let [green, blue] = if red == green && green == blue { [0.0; 2] } else { [green, blue] };
        for (swizzle, want) in
            [("abgr", [alpha, blue, green, red]), ("1r0g", [1.0, red, 0.0, green])]
        {
            let metadata = vec![("KTXswizzle", swizzle)];
            let file = Ktx2 { metadata, ..Ktx2::new(format, [1, 1, 0], &bytes) };
            let texel = load(&file.bytes()).unwrap().texel([0; 3]);
            assert!(texel.abs_diff_eq(want.into(), 1e-6), "{format:?} {swizzle} gave {texel}");
        }
    }
}

#[test]
fn blocks_stay_blocks_until_they_are_read_and_can_be_written_over() {
    let blocks = level(51).repeat(512 * 512);
    let metadata = vec![("KTXswizzle", "rr01")];
    let file =
        Ktx2 { metadata, ..Ktx2::new(Format::BC4_UNORM_BLOCK, [2048, 2048, 0], &blocks) }.bytes();
    // They are 2 MiB, and decode to 16.
    let texture = within_memory(8, || load(&file)).unwrap();
    assert_eq!(texture.format(), TexelFormat::Rgba8);

    let mut scene = zonelight::Scene::new();
    let small = Ktx2::new(Format::BC4_UNORM_BLOCK, [2, 1, 0], &level(51));
    let small = scene.add(load(&small.bytes()).unwrap()).unwrap();
    scene.write_texture(small, zonelight::Rect::new([1, 0], [1, 1]), &[9u8]).unwrap();
    assert_eq!(scene.get(small).unwrap().bytes(), [51, 9]);
}

#[test]
fn a_damaged_mipmap_is_left_out_with_a_warning() {
    let mipmaps = vec![level(1).into(), vec![0; 3]];
    let file = Ktx2 { mipmaps, ..Ktx2::new(Format::BC4_UNORM_BLOCK, [4, 4, 0], &level(1)) };
    let folder = Folder::new();
    folder.write("map.ktx2", file.bytes());
    let file = folder.scene("[[object]]\nmesh = 'cube'\nlight_map = 'map.ktx2'").unwrap();
    crate::support::assert_warnings(&file.warnings, &["mipmaps from level 2 on"]);
}

#[test]
fn a_format_that_states_its_colour_space_is_believed() {
    let rgba = [128; 4];
    let faces = [
        Ktx2::new(Format::R8G8B8A8_UNORM, [1, 1, 0], &rgba).bytes(),
        Ktx2 { srgb: true, ..Ktx2::new(Format::R8G8B8A8_SRGB, [1, 1, 0], &rgba) }.bytes(),
        Dds::new(DdsFormat::Dxgi(28), [1, 1, 0], &rgba).bytes(),
        Dds::new(DdsFormat::Dxgi(29), [1, 1, 0], &rgba).bytes(),
        Dds::new(DdsFormat::Masks([0x2_0000, 8, 0xFF, 0, 0, 0]), [1, 1, 0], &[128]).bytes(),
        Dds::new(DdsFormat::Dxgi(27), [1, 1, 0], &rgba).bytes(),
    ];
    // Faces that differ are joined as linear light, which shows how each was read.
    let folder = Folder::new();
    let cube = load_cube_faces(
        [0, 1, 2, 3, 4, 5].map(|face| folder.write(&face.to_string(), &faces[face])),
    );
    let (cube, linear, srgb) = (cube.unwrap(), 0.502, 0.2158);
    for (face, expected) in (0..).zip([linear, srgb, linear, srgb, srgb, srgb]) {
        assert_near(cube.texel([0, 0, face]).truncate(), [expected; 3]);
    }
}

#[test]
fn every_truncation_is_refused() {
    let ktx2 = Ktx2::new(Format::R8_UNORM, [4, 4, 0], &[7; 16]);
    let dds = Dds { levels: 3, ..Dds::new(DXGI_R8, [4, 4, 0], &[7; 21]) };
    for file in [ktx2.bytes(), Ktx2 { zstd: true, ..ktx2 }.bytes(), dds.bytes()] {
        for length in 12..file.len() {
            refused(load(&file[..length]), &["picture.any", "cut short"]);
        }
    }
}

#[test]
fn inconsistent_and_unsupported_files_name_the_cause() {
    let ktx2 = |size| Ktx2::new(Format::R8_UNORM, size, &[0; 4]);
    let dds = |format, size| Dds::new(format, size, &[0; 64]);
    let cases = [
        (ktx2([3, 3, 0]).bytes(), "has 4 bytes, but its size and format need 9"),
        (Ktx2 { zstd: true, ..ktx2([16_384, 16_384, 0]) }.bytes(), "has 4 bytes"),
        (ktx2([u32::MAX; 3]).bytes(), "size is [4294967295"),
        (Ktx2 { cube: true, ..ktx2([4, 1, 0]) }.bytes(), "6 flat squares"),
        (Ktx2 { layers: 2, ..ktx2([2, 1, 0]) }.bytes(), "array"),
        (Ktx2 { format: 0, ..ktx2([2, 2, 0]) }.bytes(), "Basis Universal"),
        (Ktx2 { format: 157, ..ktx2([2, 2, 0]) }.bytes(), "ASTC_4x4"),
        (Ktx2 { metadata: vec![("KTXswizzle", "00xr")], ..ktx2([2, 2, 0]) }.bytes(), "`00xr`"),
        (dds(DXGI_R8, [0, 1, 0]).bytes(), "size is [0, 1]"),
        (dds(DXGI_R8, [16_384, 16_384, 0]).bytes(), "cut short"),
        (Dds { levels: u32::MAX, ..dds(DXGI_R8, [2, 2, 0]) }.bytes(), "too many"),
        (Dds { cube: true, ..dds(DXGI_R8, [2, 1, 0]) }.bytes(), "not flat squares"),
        (dds(DdsFormat::Code(b"ETC1"), [4, 4, 0]).bytes(), "`ETC1`"),
    ];
    for (file, cause) in cases {
        refused(within_memory(4, || load(&file)), &["picture.any", cause]);
    }
}
