//! A panorama's light is kept in its cube, and a left-handed cube can be mirrored.

use std::f64::consts::{PI, SQRT_2, TAU};

use zonelight::{
    TexelFormat, Texture, Zone,
    ash::vk::Format,
    assets::{load_cube, save_picture},
    glam::{DVec3, UVec3},
};

use crate::support::{Folder, all, assert_warnings, containers::Ktx2, solid_png};

/// The unnormalised way to a texel's centre, from Vulkan's table of each face's axes.
fn direction(place: UVec3, side: u32) -> DVec3 {
    let (x, y, z) = (DVec3::X, DVec3::Y, DVec3::Z);
    let faces = [[x, -z, -y], [-x, z, -y], [y, x, z], [-y, x, -z], [z, x, -y], [-z, -x, -y]];
    let [axis, across, down] = faces[place.z as usize];
    let on_face = (place.truncate().as_dvec2() + 0.5) / f64::from(side) * 2.0 - 1.0;
    axis + on_face.x * across + on_face.y * down
}

fn places(side: u32) -> impl Iterator<Item = UVec3> + Clone {
    (0..6 * side * side).map(move |n| UVec3::new(n % side, n / side % side, n / side / side))
}

/// Steradians, exactly.
fn solid_angle(place: UVec3, side: u32) -> f64 {
    let to_corner = |x: u32, y: u32| {
        let [s, t] = [x, y].map(|edge| f64::from(edge) / f64::from(side) * 2.0 - 1.0);
        (s * t).atan2((s * s + t * t + 1.0).sqrt())
    };
    let UVec3 { x, y, .. } = place;
    to_corner(x, y) - to_corner(x + 1, y) - to_corner(x, y + 1) + to_corner(x + 1, y + 1)
}

fn cube_of(folder: &Folder, [width, height]: [u32; 2], reds: &[f32]) -> Texture {
    let file = Ktx2::new(Format::R32_SFLOAT, [width, height, 0], bytemuck::cast_slice(reds));
    load_cube(folder.write("sky.ktx2", file.bytes())).unwrap()
}

#[test]
fn a_sun_of_one_texel_keeps_its_light_and_its_place_wherever_it_lies() {
    let folder = Folder::new();
    // The cubes have a vertex at each pole, or the middle of a texel.
    for [width, height] in [[32, 16], [37, 18], [44, 22], [256, 128]] {
        let (rows, step) = (0..height, height as usize / 16);
        // Every row of the small pictures, at the seam, at a face's edge, and between.
        let rows = rows.step_by(step).chain([1, height - 1]);
        let suns = rows.flat_map(|y| [0, width / 8, (7 * y + 3) % width].map(|x| [x, y]));
        for [x, y] in suns.step_by(step.min(4)) {
            let mut reds = vec![0.0; (width * height) as usize];
            reds[(y * width + x) as usize] = 1.0;
            let cube = cube_of(&folder, [width, height], &reds);
            let side = cube.size().x;
            let lit = places(side).filter(|&place| cube.texel(place).x != 0.0);
            let flux = |place| f64::from(cube.texel(place).x) * solid_angle(place, side);
            let found: f64 = lit.clone().map(flux).sum();
            let toward: DVec3 =
                lit.map(|place| flux(place) * direction(place, side).normalize()).sum();

            let from_pole = |row: f64| PI * row / f64::from(height);
            let band = from_pole(y.into()).cos() - from_pole(f64::from(y + 1)).cos();
            let share = found / (band * TAU / f64::from(width));
            assert!((share - 1.0).abs() < 0.005, "{share} of the sun at {x}, {y} of {width}");

            let (radius, up) = from_pole(f64::from(y) + 0.5).sin_cos();
            let around = ((f64::from(x) + 0.5) / f64::from(width) - 0.5) * TAU;
            let sun = DVec3::new(radius * around.cos(), up, radius * around.sin());
            // Light moves to the centres of the texels that it falls in.
            let half_diagonal = SQRT_2 / f64::from(side);
            assert!(toward.angle_between(sun) < half_diagonal, "{x}, {y} of {width}");
        }
    }
}

#[test]
fn an_even_sky_stays_even() {
    let folder = Folder::new();
    for [width, height] in [[2, 1], [3, 1], [4, 2], [10, 5], [64, 32], [101, 50]] {
        let cube = cube_of(&folder, [width, height], &vec![0.25; (width * height) as usize]);
        for place in places(cube.size().x) {
            assert!((cube.texel(place).x - 0.25).abs() < 1e-6, "{place} of {width}");
        }
    }
}

#[test]
fn a_left_handed_cube_is_mirrored_along_z() {
    const SIDE: u32 = 3;
    let texel = |place| direction(place, SIDE).as_vec3().extend(1.0);
    let texels: Vec<_> = places(SIDE).map(texel).collect();
    let cube = Texture::cube(SIDE, TexelFormat::Rgba32Float, &texels).unwrap();
    let mirrored = cube.to_right_handed().unwrap();
    for place in places(SIDE) {
        let expected = texel(place).with_z(-texel(place).z);
        assert!(mirrored.texel(place).abs_diff_eq(expected, 1e-6), "{place}");
    }
    let flat = Texture::blank([1, 1], TexelFormat::R8).unwrap();
    assert_eq!(
        flat.to_right_handed().unwrap_err().to_string(),
        "texture is flat, but must be a cube"
    );
}

#[test]
fn the_key_mirrors_cube_files_and_faces_for_the_zones_that_give_it() {
    let folder = Folder::new();
    let cube = Ktx2 { cube: true, ..Ktx2::new(Format::R8_UNORM, [1, 1, 0], &[0, 1, 2, 3, 4, 5]) };
    folder.write("cube.ktx2", cube.bytes());
    for face in 0..6u8 {
        let texture = Texture::flat([1, 1], TexelFormat::R8, &[face]).unwrap();
        save_picture(folder.path().join(format!("{face}.png")), &texture).unwrap();
    }
    for texture in ["'cube.ktx2'", "['0.png', '1.png', '2.png', '3.png', '4.png', '5.png']"] {
        let plain = format!("texture = {texture}");
        let keyed = format!("{plain}\ntexture_left_handed = true");
        let text = format!("[default_zone]\n{keyed}\n[[zone]]\n{plain}\n[[zone]]\n{keyed}");
        let file = folder.scene(&text).unwrap();
        let looks = all::<Zone>(&file.scene).into_iter().map(|zone| zone.look);
        let looks = looks.chain([file.scene.default_zone().look]);
        let faces: Vec<_> =
            looks.map(|look| file.scene.get(look.texture.unwrap()).unwrap().bytes()).collect();
        assert_eq!(faces, [[0, 1, 2, 3, 4, 5], [0, 1, 2, 3, 5, 4], [0, 1, 2, 3, 5, 4]]);
        assert_eq!(file.scene.count::<Texture>(), 2);
        assert_warnings(&file.warnings, &[]);
    }

    folder.write("sky.png", solid_png(4, 2, [9; 4]));
    let file = folder.scene("[[zone]]\ntexture = 'sky.png'\ntexture_left_handed = true").unwrap();
    assert_warnings(
        &file.warnings,
        &[":3: zone[0].texture_left_handed: the texture is not six faces"],
    );
}
