//! Builds faceted meshes out of coloured grids, lathes, beams and blocks.

use std::f32::consts::TAU;

use zonelight::{
    Lod, Mesh,
    glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec2, vec3},
};

use crate::math::noise;

/// Linear RGB from an sRGB number such as `0xffb060`.
pub fn hex(code: u32) -> Vec3 {
    let [_, channels @ ..] = code.to_be_bytes();
    Vec3::from(channels.map(|channel| (f32::from(channel) / 255.0).powf(2.2)))
}

/// Scaled, then turned about +y, then moved.
pub fn placed(position: Vec3, yaw: f32, scale: f32) -> Affine3A {
    Affine3A::from_scale_rotation_translation(
        Vec3::splat(scale),
        Quat::from_rotation_y(yaw),
        position,
    )
}

/// It has no normals, so each triangle is shaded flat and vertices can be shared.
#[derive(Default)]
pub struct Model {
    positions: Vec<Vec3>,
    colors: Vec<Vec4>,
    indices: Vec<u32>,
    lods: Vec<Lod>,
}

impl Model {
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    pub fn mesh(self, name: &str) -> Mesh {
        let mesh = Mesh::new(self.positions, self.indices).with_colors(self.colors);
        mesh.with_lods(self.lods).with_name(name)
    }

    /// Makes `coarse` its level of detail, for wherever `error` metres are too small to see.
    pub fn add_lod(&mut self, coarse: Self, error: f32) {
        let first = self.positions.len() as u32;
        self.lods.push(Lod::new(coarse.indices.iter().map(|index| first + index).collect(), error));
        self.positions.extend(coarse.positions);
        self.colors.extend(coarse.colors);
    }

    pub fn triangle(&mut self, corners: [(Vec3, Vec3); 3]) {
        for (position, color) in corners {
            self.indices.push(self.positions.len() as u32);
            self.positions.push(position);
            self.colors.push(color.extend(1.0));
        }
    }

    /// A sheet of `columns` by `rows` squares, from each corner's position and colour. It faces
    /// whoever sees its columns run right and its rows run up.
    pub fn grid(
        &mut self,
        [columns, rows]: [usize; 2],
        mut corner: impl FnMut(usize, usize) -> (Vec3, Vec3),
    ) {
        for row in 0..=rows {
            for column in 0..=columns {
                let (own, (position, color)) = (self.positions.len() as u32, corner(column, row));
                self.positions.push(position);
                self.colors.push(color.extend(1.0));
                if row > 0 && column > 0 {
                    let below = own - columns as u32 - 1;
                    self.join([below - 1, below, own]);
                    self.join([below - 1, own, own - 1]);
                }
            }
        }
    }

    /// Adds a triangle, unless two of its corners meet, as at a cone's tip.
    fn join(&mut self, corners: [u32; 3]) {
        let [a, b, c] = corners.map(|corner| self.positions[corner as usize]);
        if a != b && b != c && c != a {
            self.indices.extend(corners);
        }
    }

    /// Turns a profile of radii and heights, listed from the bottom, about +y.
    pub fn lathe(&mut self, place: Affine3A, sides: usize, profile: &[[f32; 2]], color: Vec3) {
        self.grid([sides, profile.len() - 1], |side, ring| {
            (place.transform_point3(spoke(side, sides, profile[ring])), color)
        });
    }

    /// A tapering pole with closed ends.
    pub fn beam(&mut self, [from, to]: [Vec3; 2], radii: [f32; 2], sides: usize, color: Vec3) {
        let (axis, length) = (to - from).normalize_and_length();
        let place =
            Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::Y, axis), from);
        let profile = [[0.0, 0.0], [radii[0], 0.0], [radii[1], length], [0.0, length]];
        self.lathe(place, sides, &profile, color);
    }

    pub fn block(&mut self, center: impl Into<Vec3>, size: impl Into<Vec3>, color: Vec3) {
        self.turned_block(center.into(), size.into(), Quat::IDENTITY, color);
    }

    pub fn turned_block(&mut self, center: Vec3, size: Vec3, turn: Quat, color: Vec3) {
        let place = Affine3A::from_scale_rotation_translation(size, turn, center);
        let corner = 0.5f32.sqrt();
        let profile = [[0.0, -0.5], [corner, -0.5], [corner, 0.5], [0.0, 0.5]];
        self.lathe(place * Affine3A::from_rotation_y(TAU / 8.0), 4, &profile, color);
    }

    /// A boulder with these half extents, whose shape follows from where it lies.
    pub fn rock(&mut self, center: Vec3, size: Vec3, color: Vec3) {
        const PROFILE: [[f32; 2]; 4] = [[0.8, -0.6], [1.0, 0.15], [0.65, 0.8], [0.0, 1.0]];
        let seed = vec2(center.x + center.y, center.z) * 9.0;
        let turn = Quat::from_rotation_y(seed.x);
        self.grid([6, 3], |side, ring| {
            let point = spoke(side % 6, 6, PROFILE[ring]);
            let lump = noise(seed + vec2(point.x + point.y, point.z - point.y) * 3.0);
            (center + turn * (point * size) * (1.0 + 0.25 * lump), color * (0.85 + 0.25 * point.y))
        });
    }
}

/// The point at a radius and height on one of `sides` spokes about +y.
pub fn spoke(side: usize, sides: usize, [radius, y]: [f32; 2]) -> Vec3 {
    let way = Vec2::from_angle(side as f32 / sides as f32 * TAU) * radius;
    vec3(way.y, y, way.x)
}
