//! Scenes that are easy to get wrong, each with the colours that some of its pixels must have.
//!
//! `# expect: X Y R G B TOLERANCE` is in 8-bit sRGB. X and Y may be ranges, `A:B`, whose mean in
//! linear light is compared.

use std::{fs, ops::Range};

use zonelight::{ResolveStage, Texture, assets::SceneFile, glam::Vec3, standalone::Shot};

use crate::{support::repository, zz_pool::with_renderer};

const FOLDER: &str = "tests/conformance/faults";

fn span(text: &str) -> Range<u32> {
    match text.split_once(':') {
        Some((first, end)) => first.parse().unwrap()..end.parse().unwrap(),
        None => text.parse().map(|only| only..only + 1).unwrap(),
    }
}

fn mean(picture: &Texture, columns: Range<u32>, rows: Range<u32>) -> Vec3 {
    let decode = |c: f32| if c <= 0.04045 { c / 12.92 } else { ((c + 0.055) / 1.055).powf(2.4) };
    let encode =
        |c: f32| if c <= 0.003_130_8 { c * 12.92 } else { 1.055 * c.powf(1.0 / 2.4) - 0.055 };
    let count = (columns.len() * rows.len()) as f32;
    let places = rows.flat_map(|y| columns.clone().map(move |x| [x, y, 0]));
    let sum: Vec3 = places.map(|place| picture.texel(place).truncate().map(decode)).sum();
    ((sum / count).map(encode) * 255.0).round()
}

fn check(name: &str) {
    let path = repository(FOLDER).join(name.replace('_', "-")).with_extension("toml");
    let (file, text) = (SceneFile::load(&path).unwrap(), fs::read_to_string(&path).unwrap());
    with_renderer(ResolveStage::Auto, |_, mut offscreen| {
        let picture = offscreen.render(&file.scene, &Shot::new(file.camera), file.size);
        check_pixels(&picture.unwrap_or_else(|error| panic!("{error}")), &text);
        offscreen
    });
}

fn check_pixels(picture: &Texture, text: &str) {
    let lines: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("# expect:")).collect();
    assert!(!lines.is_empty(), "it expects nothing");
    for line in lines {
        let words: Vec<_> = line.split_whitespace().collect();
        let numbers: Vec<f32> = words[2..].iter().map(|word| word.parse().unwrap()).collect();
        let (want, tolerance) = (Vec3::from_slice(&numbers), numbers[3]);
        let got = mean(picture, span(words[0]), span(words[1]));
        assert!(got.abs_diff_eq(want, tolerance), "{got} for{line}");
    }
}

macro_rules! faults {
    ($($name:ident)*) => {
        const FAULTS: &[&str] = &[$(stringify!($name)),*];
        $(#[test] fn $name() { check(stringify!($name)); })*
    };
}

faults! {
    army bad_texels bc5_normals cutoff_one extras_zone ground_resolution hidden_unit leaves_far
    morph_rest ortho_far_shadow sight_thin_wall sight_wall_face sky_mild_sun water_sort zero_scale
}

#[test]
fn every_scene_is_listed() {
    let files = fs::read_dir(repository(FOLDER)).unwrap().map(|entry| entry.unwrap().path());
    let scenes = files.filter(|path| path.extension().is_some_and(|extension| extension == "toml"));
    assert_eq!(scenes.count(), FAULTS.len());
}
