//! Materials, samplers and images.

use serde_json::json;
use zonelight::{
    AlphaMode, Filter, Material, Sampler, Texture, TextureMap, Wrap,
    assets::SceneFile,
    glam::{Vec2, Vec3},
};

use crate::support::{Folder, assert_warnings, gltf::Gltf, only, solid_png};

fn material_of(gltf: &Gltf) -> Material {
    *only(&gltf.load().unwrap().scene)
}

#[test]
fn the_default_material_is_gltfs_own() {
    let (mut gltf, rough_metal) =
        (Gltf::triangle(), Material::new(Vec3::ONE).with_metallic(1.0).with_roughness(1.0));
    assert_eq!(material_of(&gltf), rough_metal);
    gltf.material(json!({}));
    assert_eq!(material_of(&gltf), rough_metal);
}

#[test]
fn factors_and_extensions() {
    let mut gltf = Gltf::triangle();
    gltf.material(json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.1, 0.2, 0.3, 0.4],
            "metallicFactor": 0.5,
            "roughnessFactor": 0.6,
        },
        "emissiveFactor": [1, 0.5, 0],
        "alphaMode": "MASK",
        "alphaCutoff": 0.7,
        "doubleSided": true,
        "extensions": {
            "KHR_materials_emissive_strength": { "emissiveStrength": 8 },
            "KHR_materials_specular": { "specularFactor": 0.25, "specularColorFactor": [2, 1, 0] },
            "KHR_materials_unlit": {},
        },
    }));
    let mut expected = Material::new([0.1, 0.2, 0.3])
        .with_alpha(0.4)
        .with_metallic(0.5)
        .with_roughness(0.6)
        .with_emissive([8.0, 4.0, 0.0])
        .with_alpha_mode(AlphaMode::Mask)
        .with_alpha_cutoff(0.7)
        .with_double_sided(true)
        .with_specular(0.25)
        .with_unlit(true);
    expected.specular_color = Vec3::new(2.0, 1.0, 0.0);
    assert_eq!(material_of(&gltf), expected);
}

#[test]
fn each_map_gets_its_own_texture() {
    let mut gltf = Gltf::triangle();
    let [a, b, c, d, e, f, g] = [0, 1, 2, 3, 4, 5, 6].map(|red| gltf.texture([red; 4]));
    gltf.material(json!({
        "pbrMetallicRoughness": {
            "baseColorTexture": { "index": a },
            "metallicRoughnessTexture": { "index": b },
        },
        "normalTexture": { "index": c, "scale": -2 },
        "occlusionTexture": { "index": d, "strength": 0.5 },
        "emissiveTexture": { "index": e },
        "extensions": { "KHR_materials_specular": {
            "specularTexture": { "index": f },
            "specularColorTexture": { "index": g },
        } },
    }));
    let scene = gltf.load().unwrap().scene;
    let material = only::<Material>(&scene);
    let maps = [
        material.color_map,
        material.metallic_roughness_map,
        material.normal_map,
        material.occlusion_map,
        material.emissive_map,
        material.specular_map,
        material.specular_color_map,
    ];
    assert_eq!(
        maps.map(|map| scene.get(map.unwrap().texture).unwrap().bytes()[0]),
        [0, 1, 2, 3, 4, 5, 6]
    );
    assert_eq!((material.normal_scale, material.occlusion_strength), (-2.0, 0.5));
}

#[test]
fn samplers_and_texture_transforms() {
    let mut gltf = Gltf::triangle();
    let texture = gltf.texture([0; 4]);
    gltf.push(
        "samplers",
        json!({ "magFilter": 9728, "minFilter": 9985, "wrapS": 33071, "wrapT": 33648 }),
    );
    gltf.json["textures"][0]["sampler"] = json!(0);
    // The extension's own example, which shows the picture's lower left quarter.
    let quarter_turn = std::f32::consts::FRAC_PI_2;
    let transform =
        json!({ "offset": [0, 1], "rotation": quarter_turn, "scale": [0.5, 0.5], "texCoord": 1 });
    let extensions = json!({ "KHR_texture_transform": transform });
    gltf.material(json!({ "emissiveTexture": { "index": texture, "extensions": extensions } }));

    let TextureMap { sampler, uv_set, transform, .. } = material_of(&gltf).emissive_map.unwrap();
    let expected =
        Sampler::default().with_magnify(Filter::Nearest).with_mipmaps(Some(Filter::Nearest));
    assert_eq!((sampler, uv_set), (expected.with_wrap([Wrap::Clamp, Wrap::Mirror]), 1));
    assert!(transform.transform_point2(Vec2::ONE).abs_diff_eq(Vec2::splat(0.5), 1e-6));
}

#[test]
fn an_image_is_loaded_once_and_only_if_it_is_used() {
    let (folder, mut gltf) = (Folder::new(), Gltf::triangle());
    folder.write("a b.png", solid_png(1, 1, [9; 4]));
    gltf.json["images"] =
        json!([{ "uri": "a%20b.png" }, { "uri": "a b.png" }, { "uri": "gone.png" }]);
    gltf.json["textures"] = json!([{ "source": 0 }, { "source": 1 }, { "source": 2 }]);
    gltf.material(json!({ "emissiveTexture": { "index": 0 }, "occlusionTexture": { "index": 1 } }));
    let file = SceneFile::load(folder.write("model.glb", gltf.glb())).unwrap();
    assert_eq!((only::<Texture>(&file.scene).bytes(), file.files.len()), (&[9; 4][..], 2));
}

#[test]
fn an_image_in_a_data_uri_is_named_for_captures() {
    let mut gltf = Gltf::triangle();
    let escaped: String =
        solid_png(1, 1, [9; 4]).iter().map(|byte| format!("%{byte:02X}")).collect();
    gltf.json["images"] = json!([{ "name": "moss", "uri": format!("data:image/png,{escaped}") }]);
    gltf.json["textures"] = json!([{ "source": 0 }]);
    gltf.material(json!({ "emissiveTexture": { "index": 0 } }));
    let scene = gltf.load().unwrap().scene;
    let texture = only::<Texture>(&scene);
    assert!(texture.bytes() == [9; 4] && format!("{texture:?}").contains("moss"));
}

#[test]
fn maps_that_cannot_be_used_are_left_out_with_a_warning() {
    let mut gltf = Gltf::triangle();
    let (texture, sourceless) = (gltf.texture([0; 4]), gltf.push("textures", json!({})));
    gltf.material(json!({
        "emissiveTexture": { "index": texture, "texCoord": 2 },
        "occlusionTexture": { "index": sourceless },
    }));
    let file = gltf.load().unwrap();
    assert_eq!(file.scene.count::<Texture>(), 0);
    assert_warnings(&file.warnings, &["UV set", "no image in a format"]);
}

#[test]
fn specular_glossiness_replaces_its_fallback() {
    let mut gltf = Gltf::triangle();
    let [diffuse, specular] = [[1; 4], [2; 4]].map(|color| gltf.texture(color));
    gltf.material(json!({
        "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] },
        "extensions": { "KHR_materials_pbrSpecularGlossiness": {
            "diffuseFactor": [0.1, 0.2, 0.3, 0.4],
            "specularFactor": [0.5, 0.6, 1.01],
            "glossinessFactor": 0.75,
            "diffuseTexture": { "index": diffuse },
            "specularGlossinessTexture": { "index": specular },
        }},
    }));
    let scene = gltf.load().unwrap().scene;
    let found = only::<Material>(&scene);
    assert!(found.specular_glossiness);
    assert_eq!((found.color.to_array(), found.alpha), ([0.1, 0.2, 0.3], 0.4));
    assert_eq!((found.specular_color.to_array(), found.roughness), ([0.5, 0.6, 1.0], 0.25));
    let maps = [found.color_map, found.specular_color_map];
    assert_eq!(maps.map(|map| scene.get(map.unwrap().texture).unwrap().bytes()[0]), [1, 2]);
}

#[test]
fn transmission_and_its_map_which_displaces_a_specular_one() {
    let mut gltf = Gltf::triangle();
    let map = json!({ "index": gltf.texture([7; 4]) });
    gltf.material(json!({ "extensions": {
        "KHR_materials_transmission": { "transmissionFactor": 0.75, "transmissionTexture": map },
        "KHR_materials_specular": { "specularTexture": map },
    }}));
    let file = gltf.load().unwrap();
    let found = only::<Material>(&file.scene);
    assert_eq!((found.transmission, found.specular_map), (0.75, None));
    assert!(found.transmission_map.is_some());
    assert_warnings(&file.warnings, &["specularTexture beside a transmissionTexture"]);
}
