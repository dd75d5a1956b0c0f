//! The manual's scene files load, and the defaults that it lists are the real ones.

use zonelight::{
    Fog, Light, Material, Object, Scene, Settings, TexelFormat, Texture, Transform, Zone, ash,
    assets::save_picture,
};

use crate::support::{Folder, all, containers::Ktx2, gltf::Gltf, only, parse, solid_png};

const SCENE_FILE_PAGE: &str = include_str!("../../docs/scene-file.md");
const GLTF_PAGE: &str = include_str!("../../docs/gltf.md");

pub fn snippets() -> Vec<&'static str> {
    let blocks =
        [SCENE_FILE_PAGE, GLTF_PAGE].into_iter().flat_map(|page| page.split("```toml").skip(1));
    blocks.map(|block| block.split("```").next().unwrap()).collect()
}

/// Holds every file that a snippet names.
pub fn folder_of_named_files() -> Folder {
    let folder = Folder::new();
    for name in ["night", "moon", "hills", "px", "nx", "py", "ny", "pz", "nz"] {
        folder.write(&format!("{name}.png"), solid_png(2, 2, [255; 4]));
    }
    folder.write(
        "sky.hdr",
        crate::support::encode(image::Rgb32FImage::new(8, 4), image::ImageFormat::Hdr),
    );
    folder.write("cellar.ktx2", Ktx2::new(ash::vk::Format::R8_UNORM, [1, 1, 2], &[0, 255]).bytes());
    let baked = Texture::blank([1, 1], TexelFormat::Rgba16Float).unwrap();
    save_picture(folder.path().join("baked.exr"), &baked).unwrap();
    for name in ["level.glb", "barrel.glb"] {
        folder.write(name, Gltf::triangle().glb());
    }
    folder.write("level.toml", "render.bloom = 0.1");
    let mut fox = Gltf::triangle();
    fox.clip((0, "scale"), "STEP", &[0.0], &[[1.0; 3]]);
    fox.json["animations"][0]["name"] = "Walk".into();
    folder.write("fox.glb", fox.glb());
    folder
}

/// The snippet that holds `marker`, less its optional keys.
fn defaults_in(marker: &str) -> Scene {
    let snippet = snippets().into_iter().find(|snippet| snippet.contains(marker)).unwrap();
    let lines: Vec<_> = snippet.lines().filter(|line| !line.contains("# optional")).collect();
    parse(&lines.join("\n")).scene
}

#[test]
fn every_snippet_loads_without_a_warning() {
    let (folder, snippets) = (folder_of_named_files(), snippets());
    assert!(snippets.len() >= 13);
    for snippet in snippets {
        let file = folder.scene(snippet).unwrap_or_else(|error| panic!("{error} in {snippet}"));
        assert_eq!(file.warnings, [""; 0]);
    }
}

#[test]
fn fog_can_be_none_in_a_zone_and_in_the_default_zone() {
    let scene = parse("[default_zone]\nfog = 'none'\n[[zone]]\nfog = 'none'").scene;
    assert_eq!([scene.default_zone().look.fog, only::<Zone>(&scene).look.fog], [Fog::NONE; 2]);
}

#[test]
fn listed_defaults_are_those_of_a_bare_table() {
    assert_eq!(defaults_in("lod_error").settings(), &Settings::default());
    assert_eq!(only::<Zone>(&defaults_in("mask_strength")), only(&parse("[[zone]]").scene));

    let bare = parse("[[light]]\ntype = 'spot'\nposition = [0, 3, 0]\ndirection = [0, -1, 0]");
    assert_eq!(only::<Light>(&defaults_in("cone =")), only(&bare.scene));

    let listed = defaults_in("translucency");
    assert_eq!(all::<Material>(&listed), [&Material::default()]);
    let object = only::<Object>(&listed);
    assert_eq!(object, &Object::new(object.mesh, object.material, Transform::default()));
}
