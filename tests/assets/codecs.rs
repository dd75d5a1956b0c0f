//! meshopt, Draco, Basis Universal and WebP, on the files in `packed`.

use serde_json::json;
use zonelight::{
    Material, Mesh, Scene, Texture,
    glam::{Quat, Vec4},
};

use crate::{
    pictures::load,
    support::{assert_warnings, gltf::Gltf, only, refused, within_memory},
};

pub const FLAGS: [&str; 3] = ["flag-ext.glb", "flag-khr.glb", "flag-draco.glb"];
pub const PICTURES: [&str; 5] =
    ["etc1s.ktx2", "etc1s-alpha.ktx2", "uastc.ktx2", "quarters.webp", "lossy.webp"];

pub fn packed(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/assets/packed/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// All that a mesh says of one vertex, with its weight on the second joint.
fn vertex(mesh: &Mesh, index: u32) -> Vec<f32> {
    let index = index as usize;
    let influence = mesh.influences[index];
    let on_tip = (0..4).map(|at| f32::from(influence.joints[at]) * influence.weights[at]).sum();
    let offset = mesh.morph_targets[0].positions[index];
    let vectors = [mesh.positions[index], mesh.normals[index], offset].map(|it| it.to_array());
    [vectors.as_flattened(), mesh.uvs[index].as_ref(), mesh.colors[index].as_ref(), &[on_tip]]
        .concat()
}

fn triangles(mesh: &Mesh) -> Vec<Vec<Vec<f32>>> {
    let corners = |corners: &[u32]| corners.iter().map(|&index| vertex(mesh, index)).collect();
    mesh.indices.chunks(3).map(corners).collect()
}

#[test]
fn each_compressed_model_has_the_triangles_and_the_clip_of_its_source() {
    let mut source = Scene::new();
    Gltf::from_glb(&packed("flag.glb")).model(&mut source).unwrap();
    let wanted = triangles(only(&source));
    // The coarsest attributes have 8 bits.
    let is_near = |a: &[f32], b: &[f32]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 0.012);
    for name in FLAGS {
        let mut scene = Scene::new();
        let model = Gltf::from_glb(&packed(name)).model(&mut scene).unwrap();
        assert_warnings(model.warnings(), &[]);
        let found = triangles(only(&scene));
        assert_eq!(found.len(), wanted.len());
        for want in &wanted {
            let matches = |got: &Vec<Vec<f32>>| {
                (0..3).any(|turn| (0..3).all(|at| is_near(&got[(at + turn) % 3], &want[at])))
            };
            assert!(found.iter().any(matches), "{name} lacks {want:?}");
        }

        let mut pose = model.rest_pose();
        model.clip("wave").unwrap().sample(1.0, &mut pose);
        let turned = Quat::from_xyzw(0.0, 0.0, 0.6, 0.8);
        assert!(pose.nodes.iter().any(|node| node.rotation.abs_diff_eq(turned, 1e-3)), "{name}");
        assert_eq!(pose.weights.concat(), [1.0], "{name}");
    }
}

#[test]
fn damaged_or_oversized_geometry_is_named() {
    let meshopt = Gltf::from_glb(&packed("flag-khr.glb"));
    let draco = Gltf::from_glb(&packed("flag-draco.glb"));
    for (mut gltf, key) in [(meshopt.clone(), "KHR_meshopt"), (draco.clone(), "KHR_draco")] {
        gltf.buffer.fill(0);
        refused(gltf.load(), &["model.glb", key, "cannot be decoded"]);
    }

    let mut huge = meshopt;
    huge.json["bufferViews"][0]["extensions"]["KHR_meshopt_compression"]["count"] = json!(u32::MAX);
    refused(within_memory(8, || huge.load()), &["bufferViews[0]", "past the limit"]);

    let mut stray = draco;
    stray.primitive()["extensions"]["KHR_draco_mesh_compression"]["attributes"]["NORMAL"] =
        json!(99);
    refused(stray.load(), &["attributes.NORMAL is 99"]);
}

#[test]
fn a_fallback_buffer_is_not_read() {
    let mut gltf = Gltf::from_glb(&packed("flag-ext.glb"));
    gltf.json["buffers"][1]["uri"] = json!("not-shipped.bin");
    assert_eq!(gltf.load().unwrap().scene.count::<Mesh>(), 1);
}

const QUARTERS: [[u32; 3]; 4] = [[2, 2, 0], [13, 2, 0], [2, 13, 0], [13, 13, 0]];

#[track_caller]
fn assert_quarters(name: &str, found: &Texture, want: impl Fn(Vec4) -> Vec4) {
    let source = load(&packed("quarters.png")).unwrap();
    assert_eq!(found.size(), source.size());
    for place in QUARTERS {
        let (found, want) = (found.texel(place), want(source.texel(place)));
        // ETC1S has five bits a channel.
        assert!(found.abs_diff_eq(want, 1.0 / 31.0), "{name} has {found} for {want}");
    }
}

#[test]
fn each_compressed_picture_has_the_colours_of_its_source() {
    for name in PICTURES {
        let is_opaque = matches!(name, "etc1s.ktx2" | "lossy.webp");
        let texture = load(&packed(name)).unwrap();
        assert_quarters(name, &texture, |texel| if is_opaque { texel.with_w(1.0) } else { texel });
    }
}

#[test]
fn two_channel_basis_is_red_and_green() {
    // basisu leaves the two slices marked as colour and alpha, where KTX-Software marks them so.
    let mut file = packed("pair.ktx2");
    let descriptor = usize::from(u16::from_le_bytes([file[48], file[49]]));
    [file[descriptor + 31], file[descriptor + 47]] = [3, 4];
    assert_quarters("pair", &load(&file).unwrap(), |texel| Vec4::new(texel.x, texel.y, 0.0, 1.0));
}

fn with_image(extension: &str, image: &[u8], has_fallback: bool) -> Gltf {
    let mut gltf = Gltf::triangle();
    let texture = gltf.texture([255; 4]);
    let view = gltf.view(image);
    let source = gltf.push("images", json!({ "bufferView": view }));
    gltf.json["textures"][texture]["extensions"][extension] = json!({ "source": source });
    gltf.json["extensionsUsed"] = json!([extension]);
    if !has_fallback {
        gltf.json["textures"][texture].as_object_mut().unwrap().remove("source");
        gltf.json["extensionsRequired"] = json!([extension]);
    }
    gltf.material(json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": texture } } }));
    gltf
}

#[test]
fn an_extensions_image_is_preferred_and_its_fallback_covers_for_it() {
    for (extension, name) in
        [("KHR_texture_basisu", "uastc.ktx2"), ("EXT_texture_webp", "quarters.webp")]
    {
        let image = packed(name);
        for has_fallback in [false, true] {
            let file = with_image(extension, &image, has_fallback).load().unwrap();
            assert_warnings(&file.warnings, &[]);
            assert!(only::<Material>(&file.scene).color_map.is_some());
            assert_quarters(name, only(&file.scene), |texel| texel);
        }
        let cut_short = &image[..40];
        refused(with_image(extension, cut_short, false).load(), &["images[1]", "cut short"]);
        let file = with_image(extension, cut_short, true).load().unwrap();
        assert_warnings(&file.warnings, &["its fallback is used"]);
        assert_eq!(only::<Texture>(&file.scene).bytes(), [255; 4]);
    }
}
