//! Specular-glossiness materials, held to the metallic-roughness ones that they equal.

use zonelight::{
    Light, Material,
    glam::{Vec3, Vec4},
};

use crate::kit::{
    picture::{ball_from, in_studio},
    set::{Set, matte},
};

fn glossy(diffuse: Vec3, reflectance: Vec3, glossiness: f32) -> Material {
    let mut material = Material::new(diffuse).with_roughness(1.0 - glossiness);
    (material.specular_glossiness, material.specular_color) = (true, reflectance);
    material
}

#[test]
fn paint_metal_and_chalk_look_the_same_in_either_model() {
    let (red, gold) = (Vec3::new(0.6, 0.02, 0.01), Vec3::new(1.0, 0.77, 0.34));
    let mut set = Set::new(0.2);
    set.put(Light::directional([-1.0, -1.0, -2.0]));
    let ball = set.ball();
    let mut mapped = glossy(Vec3::ZERO, Vec3::ONE, 0.8);
    mapped.specular_color_map = Some(set.texture(1, &[Vec4::from((gold, 0.5))]).into());
    let mut lacquer = Material::new(red).with_roughness(0.6);
    lacquer.specular_color = Vec3::new(1.0, 2.0, 4.0);
    let pairs = [
        (glossy(red, Vec3::splat(0.04), 0.4), Material::new(red).with_roughness(0.6)),
        (glossy(red, 0.04 * lacquer.specular_color, 0.4), lacquer),
        (glossy(Vec3::ZERO, gold, 0.4), Material::new(gold).with_metallic(1.0).with_roughness(0.6)),
        (mapped, Material::new(gold).with_metallic(1.0).with_roughness(0.6)),
        (glossy(red, Vec3::ZERO, 0.0), matte(red)),
    ];
    in_studio(|studio| {
        for (glossy, metallic) in pairs {
            let [found, want] = [glossy, metallic].map(|material| {
                set.dress(ball, material);
                studio.draw(&set, ball_from(Vec3::Z), 24)
            });
            found.assert_like(&want, 0.01);
        }
    });
}
