//! Vertex data as exporters write it.

use serde_json::json;
use zonelight::{
    Aabb, Mesh, Object,
    assets::SceneFile,
    glam::{Vec2, Vec3, Vec4},
};

use crate::support::{
    Folder, all, assert_warnings,
    gltf::{Gltf, TRIANGLE},
    only, within_memory,
};

fn mesh_of(gltf: &Gltf) -> Mesh {
    only::<Mesh>(&gltf.load().unwrap().scene).clone()
}

#[test]
fn a_bare_triangle_is_indexed_and_flat() {
    let mesh = mesh_of(&Gltf::triangle());
    assert_eq!((mesh.positions, mesh.indices), (TRIANGLE.map(Vec3::from).into(), vec![0, 1, 2]));
    assert!(mesh.normals.is_empty() && mesh.tangents.is_empty());
}

#[test]
fn indices_of_every_width() {
    let mut files = [Gltf::triangle(), Gltf::triangle(), Gltf::triangle()];
    files[0].indices(&[2u8, 0, 1]);
    files[1].indices(&[2u16, 0, 1]);
    files[2].indices(&[2u32, 0, 1]);
    assert_eq!(files.map(|gltf| mesh_of(&gltf).indices), [[2, 0, 1]; 3]);
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let indices = |mode| {
        let mut gltf = Gltf::with_positions(&[[0.0; 3]; 5]);
        gltf.primitive()["mode"] = json!(mode);
        mesh_of(&gltf).indices
    };
    assert_eq!(indices(5), [0, 1, 2, 1, 3, 2, 2, 3, 4]);
    assert_eq!(indices(6), [1, 2, 0, 2, 3, 0, 3, 4, 0]);
}

#[test]
fn interleaved_attributes_whose_last_element_has_no_padding() {
    let mut gltf = Gltf::triangle();
    let floats: Vec<f32> = (0..17u8).map(f32::from).collect();
    let view = gltf.view(bytemuck::cast_slice(&floats));
    gltf.json["bufferViews"][view]["byteStride"] = json!(24);
    gltf.json["accessors"][0]["bufferView"] = json!(view);
    let uvs = gltf.attribute("TEXCOORD_0", &[[0f32; 2]; 3]);
    (uvs["bufferView"], uvs["byteOffset"]) = (json!(view), json!(12));
    let mesh = mesh_of(&gltf);
    assert_eq!(
        (mesh.positions[2], mesh.uvs[2]),
        (Vec3::new(12.0, 13.0, 14.0), Vec2::new(15.0, 16.0))
    );
}

#[test]
fn sparse_values_replace_a_view_or_zeros() {
    let mut gltf = Gltf::triangle();
    let (places, values) = (gltf.view(&[0, 2]), gltf.view(bytemuck::cast_slice(&[7f32; 6])));
    gltf.json["accessors"][0]["sparse"] = json!({
        "count": 2,
        "indices": { "bufferView": places, "componentType": 5121 },
        "values": { "bufferView": values },
    });
    assert_eq!(mesh_of(&gltf).positions, [Vec3::splat(7.0), Vec3::X, Vec3::splat(7.0)]);
    gltf.json["accessors"][0].as_object_mut().unwrap().remove("bufferView");
    assert_eq!(mesh_of(&gltf).positions, [Vec3::splat(7.0), Vec3::ZERO, Vec3::splat(7.0)]);
}

#[test]
fn integers_are_scaled_only_where_they_are_normalized() {
    let mut gltf = Gltf::triangle();
    gltf.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    gltf.attribute("POSITION", &[[-300i16, 2, 3]; 3]);
    gltf.attribute("NORMAL", &[[-128i8, 127, 0]; 3])["normalized"] = json!(true);
    gltf.attribute("TEXCOORD_1", &[[65535u16, 0]; 3])["normalized"] = json!(true);
    gltf.attribute("COLOR_0", &[[255u8, 51, 0]; 3])["normalized"] = json!(true);
    let mesh = mesh_of(&gltf);
    assert_eq!(mesh.positions[0], Vec3::new(-300.0, 2.0, 3.0));
    assert_eq!((mesh.normals[0], mesh.second_uvs[0]), (Vec3::new(-1.0, 1.0, 0.0), Vec2::X));
    assert_eq!(mesh.colors[0], Vec4::new(1.0, 0.2, 0.0, 1.0));
}

#[test]
fn primitives_that_share_one_large_accessor_keep_only_their_own_vertices() {
    let positions: Vec<_> = (0..50_000).map(|x| [x as f32, 0.0, 0.0]).collect();
    let mut gltf = Gltf::with_positions(&positions);
    gltf.indices(&[40_000u16, 7, 300]);
    gltf.json["meshes"][0]["primitives"] = json!(vec![gltf.primitive().clone(); 1000]);
    let scene = within_memory(16, || gltf.load()).unwrap().scene;
    let mesh = all::<Mesh>(&scene)[999];
    assert!(
        mesh.indices.iter().map(|&index| mesh.positions[index as usize].x).eq([4e4, 7.0, 300.0])
    );
}

#[test]
fn the_primitives_of_a_node_share_their_bounds() {
    let mut gltf = Gltf::triangle();
    let far = gltf.accessor(&TRIANGLE.map(|[x, y, _]| [x, y, 9.0]));
    let both = json!([gltf.primitive(), { "attributes": { "POSITION": far } }]);
    gltf.json["meshes"][0]["primitives"] = both;
    let file = gltf.load().unwrap();
    let bounds: Vec<_> = file.objects[0].iter().map(|&id| file.scene.bounds(id).unwrap()).collect();
    assert_eq!(bounds, [Aabb::new(Vec3::ZERO, [1.0, 1.0, 9.0]); 2]);
}

/// Two triangles that face +z and share the edge along y, with the picture mirrored across it.
pub fn mirrored_normal_map() -> Gltf {
    let mut gltf = Gltf::with_positions(&[TRIANGLE[0], TRIANGLE[1], TRIANGLE[2], [-1.0, 0.0, 0.0]]);
    gltf.indices(&[0u8, 1, 2, 0, 2, 3]);
    gltf.attribute("NORMAL", &[[0f32, 0.0, 1.0]; 4]);
    gltf.attribute("TEXCOORD_0", &[[0f32, 1.0], [1.0, 1.0], [0.0, 0.0], [1.0, 1.0]]);
    let texture = gltf.texture([128, 128, 255, 255]);
    gltf.material(json!({ "normalTexture": { "index": texture } }));
    gltf
}

#[test]
fn missing_tangents_are_made_and_split_along_a_mirror_seam() {
    let mesh = mesh_of(&mirrored_normal_map());
    let tangents: Vec<_> =
        mesh.indices.iter().map(|&index| mesh.tangents[index as usize]).collect();
    // On both sides, cross(normal, tangent) * w is +y: up the picture.
    let (right, left) = (Vec4::new(1.0, 0.0, 0.0, 1.0), Vec4::new(-1.0, 0.0, 0.0, -1.0));
    assert_eq!(tangents, [right, right, right, left, left, left]);
    assert_eq!((mesh.positions.len(), mesh.uvs.len()), (6, 6));
}

#[test]
fn tangents_follow_the_normal_maps_uv_set_and_given_ones_are_kept() {
    let mut gltf = mirrored_normal_map();
    gltf.attribute("TEXCOORD_1", &[[0f32, 0.0], [0.0, 1.0], [1.0, 0.0], [0.0, -1.0]]);
    gltf.json["materials"][0]["normalTexture"]["texCoord"] = json!(1);
    assert_eq!(mesh_of(&gltf).tangents, [Vec4::new(0.0, 1.0, 0.0, 1.0); 4]);

    gltf.attribute("TANGENT", &[[0f32, -1.0, 0.0, -1.0]; 4]);
    assert_eq!(mesh_of(&gltf).tangents, [Vec4::new(0.0, -1.0, 0.0, -1.0); 4]);
}

#[test]
fn a_vast_fan_is_left_without_tangents_rather_than_taking_hours() {
    let mut gltf = mirrored_normal_map();
    gltf.indices(&[0u8, 1, 2].repeat(200_000));
    let file = gltf.load().unwrap();
    assert!(only::<Mesh>(&file.scene).tangents.is_empty());
    assert_warnings(&file.warnings, &["no tangents are made"]);
}

#[test]
fn buffers_in_a_data_uri_or_a_percent_encoded_path() {
    let (folder, mut gltf) = (Folder::new(), Gltf::triangle());
    let buffer = folder.write("mes données/a+b.bin", &gltf.buffer);
    let uris = [
        "mes%20donn%C3%A9es/a+b.bin",
        "mes données/a+b.bin",
        "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA",
    ];
    for uri in uris {
        gltf.json["buffers"][0]["uri"] = json!(uri);
        // With a byte order mark, CRLF, and an index written as a float.
        let text = format!("\u{FEFF}{:#}", gltf.json).replace('\n', "\r\n");
        let path = folder.write("A.GLTF", text.replace("\"mesh\": 0", "\"mesh\": 0.0"));
        let file = SceneFile::load(&path).unwrap();
        assert_eq!(only::<Mesh>(&file.scene).positions, TRIANGLE.map(Vec3::from));
        assert_eq!(file.files.contains(&buffer), !uri.starts_with("data:"));
    }
}

#[test]
fn each_kind_of_thing_that_is_left_out_gets_one_warning() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("COLOR_1", &[[0f32; 3]; 3]);
    gltf.primitive()["targets"] = json!([{ "COLOR_0": 0 }]);
    let lines = json!({ "attributes": { "POSITION": 0 }, "mode": 1 });
    let kept = gltf.primitive().clone();
    gltf.json["meshes"] =
        json!([{ "primitives": [kept, kept, lines, lines] }, { "primitives": [] }]);
    gltf.json["extensionsUsed"] = json!(["KHR_materials_sheen", "KHR_materials_unlit"]);
    let file = gltf.load().unwrap();
    assert_eq!(file.scene.count::<Object>(), 2);
    assert_warnings(
        &file.warnings,
        &["COLOR_1", "morph", "lines", "no node", "KHR_materials_sheen"],
    );
    assert!(file.warnings.iter().all(|warning| warning.contains("model.glb")));
}
