//! The built-in meshes, each 1 m across and centred on the origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::Mesh;

impl Mesh {
    /// A cube whose faces each carry the whole of a texture.
    pub fn cube() -> Self {
        let mut mesh = Self::default().with_name("cube");
        for normal in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
            mesh.push_square(normal / 2.0, normal, Vec3::Y);
        }
        mesh.push_square(Vec3::Y / 2.0, Vec3::Y, Vec3::NEG_Z);
        mesh.push_square(Vec3::NEG_Y / 2.0, Vec3::NEG_Y, Vec3::Z);
        mesh
    }

    /// A square that faces +y, with u along +x and v along +z.
    pub fn plane() -> Self {
        let mut mesh = Self::default().with_name("plane");
        mesh.push_square(Vec3::ZERO, Vec3::Y, Vec3::NEG_Z);
        mesh
    }

    /// A smooth sphere, with u around y and v from the top down.
    pub fn sphere() -> Self {
        const RINGS: u32 = 32;
        const SECTORS: u32 = 64;
        let mut mesh = Self::default().with_name("sphere");
        for ring in 0..=RINGS {
            for sector in 0..=SECTORS {
                let uv = Vec2::new(sector as f32 / SECTORS as f32, ring as f32 / RINGS as f32);
                let (radius, y) = (uv.y * PI).sin_cos();
                // The seam and the poles close exactly, or a simplifier would keep them as edges.
                let radius = radius.max(0.0);
                let (x, z) = (uv.x.fract() * TAU).sin_cos();
                let normal = Vec3::new(x * radius, y, z * radius);
                mesh.push_vertex(normal / 2.0, normal, uv);
            }
        }
        for ring in 0..RINGS {
            for sector in 0..SECTORS {
                let above = ring * (SECTORS + 1) + sector;
                let below = above + SECTORS + 1;
                // A pole's row of squares is a row of triangles.
                if ring > 0 {
                    mesh.indices.extend([above, below, above + 1]);
                }
                if ring < RINGS - 1 {
                    mesh.indices.extend([above + 1, below, below + 1]);
                }
            }
        }
        mesh
    }

    fn push_square(&mut self, center: Vec3, normal: Vec3, up: Vec3) {
        let first = self.positions.len() as u32;
        let right = up.cross(normal);
        for uv in [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X] {
            self.push_vertex(center + right * (uv.x - 0.5) - up * (uv.y - 0.5), normal, uv);
        }
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    fn push_vertex(&mut self, position: Vec3, normal: Vec3, uv: Vec2) {
        self.positions.push(position);
        self.normals.push(normal);
        self.uvs.push(uv);
    }
}
