//! Seeded mutations of good files. Each must load, or be refused by name, without a panic.
//!
//! `ZONELIGHT_FUZZ_ROUNDS` makes a run longer.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
};

use exr::compression::Compression;
use fastrand::Rng;
use image::{ImageFormat, Rgb32FImage, RgbImage};
use serde_json::{Value, json};
use zonelight::{
    Mesh, Object, Scene, TexelFormat, Texture, Transform,
    assets::{AssetError, Model, SceneFile, load_texture, save_picture},
};

use crate::{
    docs, gltf_meshes, gltf_morphs, gpu_textures, models, pictures,
    support::{
        Folder,
        containers::{Dds, DdsFormat, Ktx2},
        encode,
        gltf::Gltf,
    },
};

/// Loads a mutant for each seed, and asserts that both outcomes were reached.
fn fuzz(
    folder: &Folder,
    name: &str,
    mutant: impl Fn(&mut Rng) -> Vec<u8>,
    load: impl Fn(&Path) -> Result<(), AssetError>,
) {
    let rounds = std::env::var("ZONELIGHT_FUZZ_ROUNDS").map_or(3000, |text| text.parse().unwrap());
    let mut loaded = 0;
    for seed in 0..rounds {
        let path = folder.write(name, mutant(&mut Rng::with_seed(seed)));
        match catch_unwind(AssertUnwindSafe(|| load(&path))) {
            Ok(Ok(())) => loaded += 1,
            Ok(Err(error)) => {
                let message = error.to_string();
                assert!(message.contains(name) && message.len() < 1000, "seed {seed}: {message}");
            }
            Err(_) => panic!("seed {seed} panicked"),
        }
    }
    assert!((rounds / 50..rounds).contains(&loaded), "{loaded} of {rounds} loaded");
}

fn pick<'a, T>(rng: &mut Rng, items: &'a [T]) -> &'a T {
    &items[rng.usize(..items.len())]
}

fn mutate_bytes(rng: &mut Rng, bytes: &mut Vec<u8>) {
    const WORDS: [u32; 8] = [0, 1, 6, 0xFFFF, 0x7FC0_0000, 0x7F7F_FFFF, 0x8000_0000, u32::MAX];
    for _ in 0..rng.usize(1..4) {
        if bytes.is_empty() {
            return;
        }
        let place = rng.usize(..bytes.len());
        match rng.u8(..10) {
            0 => bytes.truncate(place),
            1 => bytes.insert(place, rng.u8(..)),
            2..5 => bytes[place] ^= 1 << rng.u8(..8),
            5..7 => bytes[place] = rng.u8(..),
            _ => {
                let word = pick(rng, &WORDS).to_le_bytes();
                bytes[place & !3..].iter_mut().zip(word).for_each(|(byte, new)| *byte = new);
            }
        }
    }
}

/// Swaps a number or a whole value for an awkward one, or moves a line.
fn mutate_toml(rng: &mut Rng, text: &str) -> String {
    const NUMBERS: [&str; 10] =
        ["0", "-1", "2", "nan", "inf", "1e-30", "1e-6", "1e8", "4294967295", "9223372036854775808"];
    const VALUES: [&str; 9] = [
        "true",
        "[]",
        "{}",
        "''",
        "'level.glb'",
        "'night.png'",
        "'sky.hdr'",
        "'cellar.ktx2'",
        "1979-05-27",
    ];
    let mut lines: Vec<String> = text.lines().map(String::from).collect();
    for _ in 0..rng.usize(1..4) {
        let (line, other) = (rng.usize(..lines.len()), rng.usize(..lines.len()));
        let digits: Vec<_> =
            lines[line].match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at).collect();
        match (rng.u8(..6), lines[line].split_once('=')) {
            (0, _) => lines.swap(line, other),
            (1, Some((key, _))) => lines[line] = format!("{key} = {}", pick(rng, &VALUES)),
            (2.., _) if !digits.is_empty() => {
                let at = *pick(rng, &digits);
                lines[line].replace_range(at..=at, NUMBERS[rng.usize(..NUMBERS.len())]);
            }
            _ => lines[line].clear(),
        }
    }
    lines.join("\n")
}

/// Changes or removes one value, somewhere in the tree.
fn mutate_json(rng: &mut Rng, value: &mut Value) {
    let descend = rng.u8(..20) > 0;
    match value {
        Value::Array(items) if descend && !items.is_empty() => {
            let place = rng.usize(..items.len());
            mutate_json(rng, &mut items[place]);
        }
        Value::Object(entries) if descend && !entries.is_empty() => {
            let key = entries.keys().nth(rng.usize(..entries.len())).unwrap().clone();
            match rng.u8(..12) {
                0 => _ = entries.remove(&key),
                _ => mutate_json(rng, &mut entries[&key]),
            }
        }
        _ if rng.bool() => *value = json!(rng.u8(..8)),
        _ => {
            let numbers = json!([-1, 1e-30, 1e-5, 1e7, 1e300, 5120, 5123, 5125, 5126, u32::MAX]);
            let others =
                json!([null, [], {}, "", "VEC4", "SCALAR", "MAT3", "CUBICSPLINE", "scale"]);
            let choices = if value.is_number() { numbers } else { others };
            *value = pick(rng, choices.as_array().unwrap()).clone();
        }
    }
}

fn good_gltfs() -> [Gltf; 5] {
    let mut animated = Gltf::skinned();
    animated.clip(
        (2, "rotation"),
        "LINEAR",
        &[0.0, 1.0],
        &[[0.0, 0.0, 0.0, 1.0], [1.0, 0.0, 0.0, 0.0]],
    );
    animated.clip((1, "scale"), "CUBICSPLINE", &[0.0, 1.0], &[[1.0; 3]; 6]);

    let mut varied = Gltf::triangle();
    let places = varied.view(&[1, 0]);
    varied.primitive()["mode"] = json!(5);
    varied.json["bufferViews"][0]["byteStride"] = json!(12);
    varied.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": places, "componentType": 5123 },
        "values": { "bufferView": 0, "byteOffset": 12 },
    });
    varied.json["cameras"] =
        json!([{ "type": "perspective", "perspective": { "yfov": 1, "znear": 1 } }]);
    varied.json["scenes"] = json!([{ "nodes": [1] }]);
    let copies = json!({ "attributes": { "TRANSLATION": 0 } });
    let matrix = [2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1];
    varied.json["nodes"] = json!([
        { "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": copies } },
        { "children": [0, 2], "camera": 0, "matrix": matrix },
        { "scale": [1, 2, 3], "rotation": [0, 1, 0, 1], "extras": { "size": [1, 2, 3] } },
    ]);
    let mut morphing = gltf_morphs::morphing();
    morphing.clip((0, "weights"), "LINEAR", &[0.0, 1.0], &[[0.0], [1.0], [0.5], [0.5]]);
    [models::hut(), gltf_meshes::mirrored_normal_map(), animated, varied, morphing]
}

fn good_pictures(folder: &Folder) -> Vec<Vec<u8>> {
    let colors = RgbImage::from_fn(17, 9, |x, y| [(x * 15) as u8, (y * 28) as u8, 7].into());
    let saved = folder.path().join("saved.exr");
    save_picture(&saved, &Texture::blank([9, 20], TexelFormat::Rgba16Float).unwrap()).unwrap();
    let mut files = vec![
        pictures::palette_png(),
        pictures::exr(&[("R", [1.0; 2]), ("G", [2.0; 2])]),
        pictures::striped_exr(Compression::PIZ),
        pictures::striped_exr(Compression::DWAA(None)),
        std::fs::read(saved).unwrap(),
        encode(colors.clone(), ImageFormat::Png),
        encode(colors, ImageFormat::Jpeg),
        encode(Rgb32FImage::from_pixel(9, 2, [1.0; 3].into()), ImageFormat::Hdr),
    ];
    for (index, (format, dxgi, bytes, _)) in gpu_textures::encodings().into_iter().enumerate() {
        let (zstd, metadata) = (index % 4 == 0, vec![("KTXorientation", "luo")]);
        files.push(match index % 2 {
            0 => Ktx2 { zstd, metadata, ..Ktx2::new(format, [1, 1, 6], &bytes.repeat(6)) }.bytes(),
            _ => Dds { cube: true, ..Dds::new(DdsFormat::Dxgi(dxgi), [1, 1, 0], &bytes.repeat(6)) }
                .bytes(),
        });
    }
    files
}

#[test]
fn scene_files() {
    let snippets = docs::snippets();
    let mutant = |rng: &mut Rng| {
        let snippet = pick(rng, &snippets);
        let mut bytes = mutate_toml(rng, snippet).into_bytes();
        if rng.u8(..8) == 0 {
            mutate_bytes(rng, &mut bytes);
        }
        bytes
    };
    fuzz(&docs::folder_of_named_files(), "mutant.toml", mutant, |path| {
        let camera = SceneFile::load(path)?.camera;
        assert!(
            camera.position.is_finite() && camera.rotation.is_finite() && camera.near < camera.far
        );
        Ok(())
    });
}

#[test]
fn gltf_files() {
    fuzz_gltfs(&good_gltfs());
}

#[cfg(feature = "codecs")]
#[test]
fn compressed_gltf_files() {
    use crate::codecs::{FLAGS, packed};
    fuzz_gltfs(&FLAGS.map(|name| Gltf::from_glb(&packed(name))));
}

fn fuzz_gltfs(files: &[Gltf]) {
    let mutant = |rng: &mut Rng| {
        let (mut gltf, part) = (pick(rng, files).clone(), rng.u8(..6));
        match part {
            0 => {}
            1 => mutate_bytes(rng, &mut gltf.buffer),
            _ => (0..rng.u8(1..4)).for_each(|_| mutate_json(rng, &mut gltf.json)),
        }
        let mut bytes = gltf.glb();
        if part == 0 {
            mutate_bytes(rng, &mut bytes);
        }
        bytes
    };
    fuzz(&Folder::new(), "mutant.glb", mutant, |path| {
        let mut scene = Scene::new();
        let model =
            Model::load(&mut scene, path).inspect_err(|_| assert_eq!(scene.count::<Mesh>(), 0))?;
        if let Ok(mut instance) = model.place(&mut scene, Transform::default()) {
            let mut pose = model.rest_pose();
            model.clips().iter().for_each(|clip| clip.sample(0.4, &mut pose));
            // A mutant's pose may well be out of range; it must only be refused cleanly.
            _ = instance.set_pose(&mut scene, &pose);
            instance.remove(&mut scene).unwrap();
        }
        model.remove(&mut scene).unwrap();
        assert_eq!(scene.count::<Object>() + scene.count::<Mesh>() + scene.count::<Texture>(), 0);
        let camera = SceneFile::load(path)?.camera;
        assert!(camera.position.is_finite() && camera.rotation.is_finite());
        Ok(())
    });
}

#[test]
fn pictures() {
    let folder = Folder::new();
    fuzz_pictures(&folder, &good_pictures(&folder));
}

#[cfg(feature = "codecs")]
#[test]
fn compressed_pictures() {
    use crate::codecs::{PICTURES, packed};
    fuzz_pictures(&Folder::new(), &PICTURES.map(packed));
}

fn fuzz_pictures(folder: &Folder, files: &[Vec<u8>]) {
    let mutant = |rng: &mut Rng| {
        let mut bytes = pick(rng, files).clone();
        mutate_bytes(rng, &mut bytes);
        bytes
    };
    // Blocks are decoded only when they are read.
    fuzz(folder, "mutant.picture", mutant, |path| load_texture(path).map(|it| _ = it.bytes()));
}
