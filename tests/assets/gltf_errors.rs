//! A bad glTF file is refused quickly and in little memory, by name and cause.

use serde_json::{Value, json};
use zonelight::assets::{Cause, SceneFile};

use crate::support::{Folder, gltf::Gltf, refused, within_memory};

#[track_caller]
fn assert_refused(gltf: &Gltf, message: &str) {
    refused(within_memory(32, || gltf.load()), &["model.glb: ", message]);
}

/// Each case sets one key, named by its JSON pointer, in a copy of `base`.
#[track_caller]
fn assert_edits_refused(base: &Gltf, cases: &[(&str, Value, &str)]) {
    for (pointer, value, message) in cases {
        let (mut gltf, (parent, key)) = (base.clone(), pointer.rsplit_once('/').unwrap());
        gltf.json.pointer_mut(parent).unwrap()[key] = value.clone();
        assert_refused(&gltf, message);
    }
}

#[test]
fn a_required_extension_is_named() {
    let mut gltf = Gltf::triangle();
    gltf.json["extensionsRequired"] = json!(["KHR_materials_unlit", "EXT_texture_avif"]);
    let error = refused(gltf.load(), &["model.glb", "supported: EXT_texture_avif"]);
    assert!(matches!(error.cause(), Cause::Unsupported(_)));
}

#[test]
fn a_required_extension_that_only_refines_a_material_is_a_warning() {
    let names = ["KHR_materials_clearcoat", "KHR_materials_sheen", "KHR_materials_variants"];
    let mut gltf = Gltf::triangle();
    gltf.json["extensionsRequired"] = json!(names);
    gltf.json["extensionsUsed"] = json!(names[1..]);
    crate::support::assert_warnings(&gltf.load().unwrap().warnings, &names);
}

#[cfg(not(feature = "codecs"))]
#[test]
fn what_needs_the_codecs_names_their_feature() {
    let mut gltf = Gltf::triangle();
    gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    refused(gltf.load(), &["KHR_draco_mesh_compression", "feature `codecs`"]);
    for picture in [&include_bytes!("packed/uastc.ktx2")[..], include_bytes!("packed/lossy.webp")] {
        refused(crate::pictures::load(picture), &["feature `codecs`"]);
    }
}

#[test]
fn broken_references_and_nodes() {
    let child_of_two = json!([{ "children": [2] }, { "children": [2] }, {}]);
    let vast =
        json!([{ "mesh": 0, "scale": [1, 1e5, 1] }, { "children": [0], "scale": [1, 1e4, 1] }]);
    assert_edits_refused(
        &Gltf::triangle(),
        &[
            ("/asset/version", json!("1.0"), "glTF 1.0 is not supported"),
            ("/asset/minVersion", json!("2.1"), "glTF 2.1 is not supported"),
            ("/scene", json!(0), "scene is 0, but must be below 0"),
            ("/nodes/0/mesh", json!(1), "nodes[0].mesh is 1, but must be below 1"),
            ("/nodes/0/mesh", json!(-1), "nodes[0].mesh is -1, but must be a whole number"),
            ("/nodes/0/children", json!([5]), "nodes[0].children[0] is 5, but must be below 1"),
            ("/nodes/0/children", json!([0]), "nodes[0]: its ancestors form a cycle"),
            (
                "/nodes",
                json!([{}, { "children": [2] }, { "children": [1] }]),
                "nodes[1]: its ancestors",
            ),
            ("/nodes", child_of_two, "nodes[2]: it is a child of nodes[0] and of nodes[1]"),
            ("/nodes", vast, "nodes[0].scale is [1.0, 1000000000.0, 1.0], but must be at most"),
            ("/nodes/0/translation", json!([1e300, 0, 0]), "nodes[0].translation is"),
            ("/nodes/0/rotation", json!([0, 0, 0, 0]), "nodes[0].rotation is [0, 0, 0, 0]"),
            (
                "/nodes/0/matrix",
                json!(vec![1; 16]),
                "nodes[0].matrix is a list of 16, but must be affine",
            ),
            ("/meshes/0/primitives/0/material", json!(0), "primitives[0].material is 0"),
        ],
    );
}

#[test]
fn broken_data() {
    let sparse = |count| {
        let indices = json!({ "bufferView": 0, "componentType": 5121 });
        json!({ "count": count, "indices": indices, "values": { "bufferView": 0 } })
    };
    let viewless = |count: u32| json!([{ "count": count, "type": "VEC3", "componentType": 5126 }]);
    assert_edits_refused(
        &Gltf::triangle(),
        &[
            (
                "/buffers/0/byteLength",
                json!(4_000_000_000u32),
                "buffers[0]: the GLB's buffer is cut short",
            ),
            ("/buffers/0/uri", json!("gone.bin"), "gone.bin"),
            ("/buffers/0/uri", json!("data:;base64,A"), "buffers[0].uri: the base64 is damaged"),
            ("/buffers/0/uri", json!("other://a.bin"), "not a path or a data URI"),
            (
                "/bufferViews/0/byteOffset",
                json!(4),
                "bufferViews[0]: it ends at byte 40, but its buffer",
            ),
            ("/bufferViews/0/byteStride", json!(0), "accessors[0]: its elements take 12 bytes"),
            ("/accessors/0/count", json!(u32::MAX), "accessors[0]: it ends at byte 51539607540"),
            ("/accessors/0/count", json!(0), "accessors[0].count is 0"),
            (
                "/accessors/0/count",
                json!(2),
                "2 vertices, which is not a whole number of triangles",
            ),
            ("/accessors/0/type", json!("VEC2"), "POSITION is 0, but must be an accessor of VEC3"),
            ("/accessors/0/componentType", json!(5124), "accessors[0].componentType is 5124"),
            ("/accessors/0/sparse", sparse(2), "accessors[0].sparse.indices: they must rise"),
            ("/accessors/0/sparse", sparse(1_000_000_000), "sparse.indices: it ends at byte"),
            ("/accessors", viewless(3_000_000_000), "at most 33554432 vertices, not 3000000000"),
        ],
    );
}

#[test]
fn broken_vertices_and_materials() {
    let broken = |edit: fn(&mut Gltf), message| {
        let mut gltf = Gltf::triangle();
        edit(&mut gltf);
        assert_refused(&gltf, message);
    };
    broken(
        |gltf| gltf.indices(&[0u8, 1, 3]),
        "primitives[0].indices: index 3 is past the 3 vertices",
    );
    broken(|gltf| gltf.indices(&[0f32, 1.0, 2.0]), "an accessor of unsigned integers");
    broken(
        |gltf| _ = gltf.attribute("POSITION", &[[f32::NAN; 3]; 3]),
        "primitives[0].positions is [NaN",
    );
    broken(|gltf| _ = gltf.attribute("NORMAL", &[[0f32; 3]; 2]), "as long as POSITION, 3, not 2");
    broken(|gltf| _ = gltf.attribute("JOINTS_0", &[[0u8; 4]; 3]), "WEIGHTS_0 is required");
    broken(
        |gltf| gltf.material(json!({ "pbrMetallicRoughness": { "roughnessFactor": 2 } })),
        "materials[0].pbrMetallicRoughness.roughnessFactor is 2.0, but must be from 0 to 1",
    );
    broken(
        |gltf| {
            gltf.json["images"] = json!([{ "bufferView": 0 }]);
            gltf.json["textures"] = json!([{ "source": 0 }]);
            gltf.material(json!({ "emissiveTexture": { "index": 0 } }));
        },
        "images[0]: this is not a PNG",
    );
    broken(
        |gltf| _ = gltf.light(json!({ "type": "point", "range": -1 }), json!({})),
        "lights[0].range is -1.0",
    );
}

#[test]
fn broken_skins_and_clips() {
    let mut gltf = Gltf::skinned();
    gltf.clip((2, "rotation"), "LINEAR", &[0.0, 1.0], &[[0.0, 0.0, 0.0, 1.0]; 2]);
    let (falling, zeros) = (gltf.accessor(&[[1f32], [0.0]]), gltf.accessor(&[[0f32; 4]; 2]));
    assert_edits_refused(
        &gltf,
        &[
            (
                "/skins/0/joints",
                json!([1]),
                "nodes[0].skin is 0, but must be a skin of the 2 joints",
            ),
            ("/skins/0/joints", json!([1, 2, 0]), "an accessor of 3 matrices"),
            (
                "/animations/0/samplers/0/input",
                json!(falling),
                "input: its times must be finite, and rise",
            ),
            ("/animations/0/samplers/0/output", json!(zeros), "its rotations not zero"),
            (
                "/animations/0/samplers/0/interpolation",
                json!("CUBICSPLINE"),
                "of 6 values, not of 2",
            ),
        ],
    );
}

#[test]
fn every_truncation_is_refused() {
    let (folder, mut gltf) = (Folder::new(), Gltf::triangle());
    let glb = gltf.glb();
    for length in 4..glb.len() {
        refused(SceneFile::load(folder.write("a.glb", &glb[..length])), &["a.glb", "cut short"]);
    }
    gltf.json["buffers"][0]["uri"] = json!("a.bin");
    let text = gltf.json.to_string();
    refused(
        SceneFile::load(folder.write("a.gltf", &text[..50])),
        &["a.gltf", "invalid JSON", "line 1"],
    );
    folder.write("a.bin", &gltf.buffer[..30]);
    refused(
        SceneFile::load(folder.write("a.gltf", text)),
        &["a.bin is cut short: it has 30 of 36"],
    );
    refused(SceneFile::load(folder.write("a.gltf", "[".repeat(100_000))), &["invalid JSON"]);
}

#[test]
fn small_files_that_multiply_out_are_refused_before_they_do() {
    let mut doubling = Gltf::triangle();
    (0..60).for_each(|child| _ = doubling.push("nodes", json!({ "children": [child, child] })));
    assert_refused(&doubling, "a node has one parent");

    let mut squared = Gltf::triangle();
    squared.json["meshes"][0]["primitives"] = json!(vec![squared.primitive().clone(); 2000]);
    squared.json["nodes"] = json!(vec![json!({ "mesh": 0 }); 2000]);
    assert_refused(&squared, "object is one too many: a scene holds at most 2000000");

    let mut copied = Gltf::with_positions(&[[0.0; 3]; 30_000]);
    copied.json["meshes"][0]["primitives"] = json!(vec![copied.primitive().clone(); 5000]);
    assert_refused(&copied, "past the limit of 4096 MiB");

    let mut replayed = Gltf::triangle();
    let times: Vec<_> = (0..30_000u16).map(f32::from).collect();
    replayed.clip((0, "scale"), "STEP", &times, &[[1.0; 3]; 30_000]);
    let channels = &mut replayed.json["animations"][0]["channels"];
    *channels = json!(vec![channels[0].clone(); 5000]);
    assert_refused(&replayed, "past the limit of 4096 MiB");
}

#[test]
fn json_that_would_fill_memory_is_not_parsed() {
    let folder = Folder::new();
    let path = folder.write("a.gltf", format!("[{}0]", r#"{"":0},"#.repeat(5_000_000)));
    refused(within_memory(64, || SceneFile::load(&path)), &["a.gltf", "past the limit"]);
}

#[test]
fn a_scene_file_cannot_multiply_a_model_past_the_limit() {
    let (folder, mut gltf) = (Folder::new(), Gltf::triangle());
    gltf.json["nodes"] = json!(vec![json!({ "mesh": 0 }); 2000]);
    folder.write("a.glb", gltf.glb());
    let result = within_memory(32, || folder.scene(&"[[object]]\nmesh = 'a.glb'\n".repeat(2000)));
    refused(result, &["scene.toml:2002: object[1000].mesh", "at most 2000000"]);
}
