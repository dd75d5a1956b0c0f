//! Judges whether a model's own lights show it.

use std::f32::consts::{GOLDEN_RATIO, PI};

use glam::Vec3;

use crate::{Camera, Light, Material, Object, Scene};

/// Lux. A mid-grey surface is all but black under less.
const LEAST_LUX: f32 = 0.3;
/// Of the area that faces the camera. A few pools of lamplight in the night are a picture.
const LEAST_LIT_SHARE: f32 = 0.05;
/// About how many points of the model are tried.
const SAMPLES: usize = 2048;

/// Whether next to none of what faces the camera is lit. Shadows are ignored.
pub fn is_too_dark(scene: &Scene, camera: &Camera) -> bool {
    let objects = || scene.iter::<Object>().map(|(_, it)| it).filter(|it| it.visible);
    let triangles_of = |object: &Object| scene.meshes[object.mesh].indices.as_chunks::<3>().0;
    let count: usize = objects().map(|object| triangles_of(object).len()).sum();
    let points_each = (SAMPLES / count.max(1)).max(1);
    let triangles = objects().flat_map(|it| triangles_of(it).iter().map(move |one| (it, one)));

    let (mut seen_area, mut lit_area) = (0.0, 0.0);
    for (object, corners) in triangles.step_by((count / SAMPLES).max(1)) {
        let (mesh, material) = (&scene.meshes[object.mesh], &scene.materials[object.material]);
        let [a, b, c] =
            corners.map(|index| object.transform.transform_point3(mesh.positions[index as usize]));
        let handedness = object.transform.matrix3.determinant().signum();
        let (normal, twice_area) = ((b - a).cross(c - a) * handedness).normalize_and_length();
        let facing = normal.dot(camera.position - a).signum();
        if facing < 0.0 && !material.double_sided {
            continue;
        }
        let is_lit = |weights: &Vec3| {
            let point = a * weights.x + b * weights.y + c * weights.z;
            let lights = scene.iter::<Light>().map(|(_, light)| light).filter(|light| {
                light.light_mask & object.light_mask != 0 && light.view_mask & camera.view_mask != 0
            });
            let lights = lights.map(|light| lux(light, point, normal * facing));
            glows(material) || lights.sum::<f32>() >= LEAST_LUX
        };
        let lit_points = spread_over_a_triangle(points_each).filter(is_lit).count();
        seen_area += twice_area;
        lit_area += twice_area * lit_points as f32 / points_each as f32;
    }
    lit_area < LEAST_LIT_SHARE * seen_area
}

/// Of its strongest colour.
fn lux(light: &Light, point: Vec3, normal: Vec3) -> f32 {
    let white = if light.is_directional() {
        light.intensity * normal.dot(-light.direction.normalize()).max(0.0)
    } else {
        let (toward, metres) = (light.position - point).normalize_and_length();
        light.lux_from(toward, metres, normal)
    };
    white * light.color.max_element()
}

/// A map may leave most of a surface dark.
fn glows(material: &Material) -> bool {
    let is_even = material.emissive_map.is_none();
    material.unlit || (is_even && material.emissive.max_element() * PI >= LEAST_LUX)
}

/// Barycentric weights, evenly spread by the golden ratio.
fn spread_over_a_triangle(count: usize) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |index| {
        let from_corner = ((index as f32 + 0.5) / count as f32).sqrt();
        let across = (0.5 + index as f32 * GOLDEN_RATIO).fract();
        Vec3::new(1.0 - from_corner, from_corner * across, from_corner * (1.0 - across))
    })
}
