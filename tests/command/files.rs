//! Files as people save them give the same picture as the clean ones.

use std::fs;

use zonelight::{TexelFormat, Texture, assets::save_picture};

use crate::run::{Folder, Run};

const CLEAN: &str = r#"
[render]
size = [32, 24]
antialias = false

[camera]
position = [0.0, 0.0, 3.0]
target = [0.0, 0.0, 0.0]

[default_zone]
ambient = [1.0, 1.0, 1.0]

[mask]
texture = "mask.png"
size = [2.0, 2.0]
fill = 0.0

[[object]]
mesh = "triangle.gltf"
color = [1.0, 0.0, 1.0]
"#;

const TRIANGLE: &str = r#"{
  "asset": {"version": "2.0"},
  "scenes": [{"nodes": [0]}],
  "nodes": [{"mesh": 0}],
  "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
  "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                 "min": [-1, -1, 0], "max": [1, 1, 0]}],
  "bufferViews": [{"buffer": 0, "byteLength": 36}],
  "buffers": [{"uri": "points.bin", "byteLength": 36}]
}"#;

const POINTS: [[f32; 3]; 3] = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];

fn as_notepad_saves(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn marks_line_ends_capitals_spaces_and_accents_change_nothing() {
    let folder = Folder::new();
    let mask = Texture::flat([2, 1], TexelFormat::R8, &[0u8, 255]).unwrap();
    folder.write("clean.toml", CLEAN);
    folder.write("triangle.gltf", TRIANGLE);
    folder.write("points.bin", bytemuck::bytes_of(&POINTS));
    save_picture(folder.path("mask.png"), &mask).unwrap();
    folder.zonelight("render clean.toml -o clean.png --validate").succeeds();
    let clean = folder.picture("clean.png");
    let [dark, lit] = [12, 19].map(|x| clean.texel([x, 17, 0]));
    assert!(dark.x < 0.3 && lit.x > 0.8 && lit.y < 0.3, "{dark} {lit}");

    let scene = CLEAN
        .replace("[1.0, 0.0, 1.0]", "'#FF00ff'")
        .replace(".0", "")
        .replace("mask.png", "Nuit d'été.PNG")
        .replace("triangle.gltf", "modèles/Flèche 1.GLTF");
    let model = TRIANGLE.replace("points.bin", "Fl%C3%A8che%201.BIN");
    folder.write("Mes scènes/Forêt noire.TOML", as_notepad_saves(&scene));
    folder.write("Mes scènes/modèles/Flèche 1.GLTF", as_notepad_saves(&model));
    folder.write("Mes scènes/modèles/Flèche 1.BIN", bytemuck::bytes_of(&POINTS));
    fs::copy(folder.path("mask.png"), folder.path("Mes scènes/Nuit d'été.PNG")).unwrap();
    let paths = ["Mes scènes/Forêt noire.TOML", "-o", "Vue n° 1.PNG"];
    folder.zonelight("render --validate").args(paths).succeeds();
    assert!(folder.picture("Vue n° 1.PNG").bytes() == clean.bytes());
}

#[test]
fn a_gltf_file_alone_is_framed_and_lit() {
    let folder = Folder::new();
    folder.write("triangle.gltf", TRIANGLE);
    folder.write("points.bin", bytemuck::bytes_of(&POINTS));
    folder.zonelight("render triangle.gltf -o out.png --size 32x24 --validate").succeeds();
    let picture = folder.picture("out.png");
    let [middle, corner] = [[16, 13, 0], [0, 0, 0]].map(|place| picture.texel(place));
    assert!(middle.x > 0.1 && middle.distance(corner) > 0.1, "{middle} {corner}");
}
