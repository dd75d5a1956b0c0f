//! Boxes and planes, written as a scene file's objects or as one mesh.

use std::fmt::Write;

use zonelight::glam::{Affine3A, Quat, Vec2, Vec3};

#[derive(Clone, Copy)]
pub struct Piece {
    pub center: Vec3,
    pub rotation: Quat,
    /// With no height, it is a plane that faces its own +y.
    pub size: Vec3,
    pub is_glass: bool,
}

pub fn at_height(point: Vec2, y: f32) -> Vec3 {
    Vec3::new(point.x, y, point.y)
}

impl Piece {
    pub fn between(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        let [min, max] = [min.into(), max.into()];
        Self {
            center: min.midpoint(max),
            rotation: Quat::IDENTITY,
            size: max - min,
            is_glass: false,
        }
    }

    /// Along its own x, from one point of the plan to another.
    pub fn wall(from: Vec2, to: Vec2, [bottom, top]: [f32; 2], thickness: f32) -> Self {
        Self {
            center: at_height(from.midpoint(to), bottom.midpoint(top)),
            rotation: Quat::from_rotation_y(-(to - from).to_angle()),
            size: Vec3::new(from.distance(to), top - bottom, thickness),
            is_glass: false,
        }
    }

    /// Its two faces along z, back to back, as planes.
    pub fn flattened(self) -> [Self; 2] {
        [90.0_f32, -90.0].map(|angle| Self {
            rotation: self.rotation * Quat::from_rotation_x(angle.to_radians()),
            size: Vec3::new(self.size.x, 0.0, self.size.y),
            ..self
        })
    }

    pub fn moved(self, to_world: Affine3A) -> Self {
        let rotation = Quat::from_affine3a(&to_world) * self.rotation;
        Self { center: to_world.transform_point3(self.center), rotation, ..self }
    }

    pub fn holds(&self, point: Vec3) -> bool {
        (self.rotation.inverse() * (point - self.center)).abs().cmplt(self.size / 2.0).all()
    }

    fn triangles(self) -> impl Iterator<Item = Vec3> {
        let faces = [Vec3::Y, Vec3::NEG_Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
        let count = if self.size.y == 0.0 { 1 } else { faces.len() };
        faces.into_iter().take(count).flat_map(move |normal| {
            let u = Vec3::new(normal.y, normal.z, normal.x);
            let v = normal.cross(u);
            [-u - v, u - v, u + v, -u - v, u + v, v - u]
                .map(|corner| self.center + self.rotation * ((normal + corner) * self.size / 2.0))
        })
    }
}

pub fn as_objects(pieces: &[Piece]) -> String {
    let mut text = String::new();
    for piece in pieces {
        let is_plane = piece.size.y == 0.0;
        let mesh = if is_plane { "plane" } else { "cube" };
        let scale = if is_plane { piece.size.with_y(1.0) } else { piece.size };
        let transmission = u8::from(piece.is_glass);
        writeln!(text, "[[object]]\nmesh = '{mesh}'\ntransmission = {transmission}").unwrap();
        writeln!(text, "position = {}\nrotation = {}", piece.center, piece.rotation).unwrap();
        writeln!(text, "scale = {scale}").unwrap();
    }
    text
}

/// A `.glb` file of loose triangles.
pub fn as_one_mesh(pieces: &[Piece]) -> Vec<u8> {
    let positions: Vec<_> = pieces.iter().flat_map(|piece| piece.triangles()).collect();
    let min = positions.iter().copied().reduce(Vec3::min).unwrap();
    let max = positions.iter().copied().reduce(Vec3::max).unwrap();
    let binary: &[u8] = bytemuck::cast_slice(&positions);
    let mut json = format!(
        r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0}}],
        "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
        "accessors": [{{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": {count},
            "min": {min}, "max": {max}}}],
        "bufferViews": [{{"buffer": 0, "byteLength": {bytes}}}],
        "buffers": [{{"byteLength": {bytes}}}]}}"#,
        count = positions.len(),
        bytes = binary.len(),
    );
    json += &" ".repeat(json.len().next_multiple_of(4) - json.len());
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [*b"glTF", word(2), word(28 + json.len() + binary.len())].concat();
    let json = [&word(json.len())[..], b"JSON", json.as_bytes()].concat();
    [&header[..], &json, &word(binary.len()), b"BIN\0", binary].concat()
}
