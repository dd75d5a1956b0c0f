//! A material's colours at a point of a triangle.

use std::ops::{Add, Mul};

use glam::{UVec3, Vec2, Vec3, Vec4};

use super::triangles::{Crossing, corners};
use crate::scene::{Material, Mesh, Scene, TextureMap, Wrap};

pub struct SurfacePoint<'a> {
    scene: &'a Scene,
    mesh: &'a Mesh,
    material: &'a Material,
    crossing: Crossing,
}

impl<'a> SurfacePoint<'a> {
    pub fn new(
        scene: &'a Scene,
        mesh: &'a Mesh,
        material: &'a Material,
        crossing: Crossing,
    ) -> Self {
        Self { scene, mesh, material, crossing }
    }

    /// With alpha.
    pub fn color(&self) -> Vec4 {
        let painted = self.attribute(&self.mesh.colors).unwrap_or(Vec4::ONE);
        let color =
            self.material.color.extend(self.material.alpha) * self.texel(&self.material.color_map);
        (color * painted.clamp(Vec4::ZERO, Vec4::ONE)).clamp(Vec4::ZERO, Vec4::ONE)
    }

    pub fn emissive(&self) -> Vec3 {
        self.material.emissive * self.texel(&self.material.emissive_map).truncate().max(Vec3::ZERO)
    }

    fn attribute<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(
        &self,
        values: &[T],
    ) -> Option<T> {
        values.first()?;
        let [a, b, c] = corners(self.mesh, self.crossing.triangle).map(|corner| values[corner]);
        let Vec2 { x: u, y: v } = self.crossing.weights;
        Some(a * (1.0 - u - v) + b * u + c * v)
    }

    /// The nearest, since many rays average them anyway.
    fn texel(&self, map: &Option<TextureMap>) -> Vec4 {
        let Some(map) = map else { return Vec4::ONE };
        let is_second = map.uv_set == 1 && !self.mesh.second_uvs.is_empty();
        let uvs = if is_second { &self.mesh.second_uvs } else { &self.mesh.uvs };
        let uv = map.transform.transform_point2(self.attribute(uvs).unwrap_or_default());
        let texture = &self.scene.textures[map.texture];
        let [x, y] = [0, 1].map(|axis| {
            let wrapped = match map.sampler.wrap[axis] {
                Wrap::Repeat => uv[axis].rem_euclid(1.0),
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => uv[axis],
            };
            (wrapped * texture.size()[axis] as f32) as u32
        });
        texture.color(UVec3::new(x, y, 0))
    }
}
