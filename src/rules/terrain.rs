//! The ground's height map, as sight reads it.

use glam::{DVec2, FloatExt, Vec2};

use super::planar::Planar;
use crate::scene::{Filter, Ground, HeightMap, Relief, Scene, TexelFormat};

impl HeightMap {
    pub(crate) fn planar(&self, scene: &Scene) -> Planar {
        let resolution = scene.textures[self.texture].size().truncate();
        Planar::new(self.center.as_dvec2(), self.size, resolution, Filter::Linear)
    }
}

/// The hills round a viewer. Offsets are metres from it, along x and z.
#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    bytes: &'a [u8],
    format: TexelFormat,
    /// Bytes from one texel to the next, along x and z.
    strides: [usize; 2],
    scale: f32,
    /// The viewer, in texels from the first one's centre.
    place: Vec2,
    texels_per_metre: Vec2,
    last_place: Vec2,
}

impl<'a> Terrain<'a> {
    /// `None` unless the ground has a height map that the CPU can read.
    pub fn round(scene: &'a Scene, ground: Ground, viewer: Vec2) -> Option<Self> {
        let Relief::Map(map) = ground.relief else { return None };
        let planar = map.planar(scene);
        let texture = Some(&scene.textures[map.texture]).filter(|it| it.has_texels())?;
        let format = texture.format();
        Some(Self {
            bytes: texture.bytes(),
            format,
            strides: [format.bytes(), format.bytes() * planar.resolution.x as usize],
            scale: map.scale,
            place: planar.texel_position(viewer).as_vec2(),
            texels_per_metre: (DVec2::ONE / planar.texel).as_vec2(),
            last_place: (planar.resolution - 1).as_vec2(),
        })
    }

    /// Metres along the shorter side of a texel.
    pub fn texel(&self) -> f32 {
        self.texels_per_metre.max_element().recip()
    }

    /// Metres above the ground's own `height`.
    #[inline(always)]
    pub fn height(&self, offset: Vec2) -> f32 {
        let place = self.place + offset * self.texels_per_metre;
        let place = place.max(Vec2::ZERO).min(self.last_place);
        let first = place.as_ivec2();
        let fraction = place - first.as_vec2();
        let start = first.x as usize * self.strides[0] + first.y as usize * self.strides[1];
        // On the last texel there is no fraction, and no next one to read.
        let across = usize::from(fraction.x > 0.0) * self.strides[0];
        let down = usize::from(fraction.y > 0.0) * self.strides[1];
        let offsets = [start, start + across, start + down, start + down + across];
        let [a, b, c, d] = self.format.decode_reds(self.bytes, offsets);
        self.scale * a.lerp(b, fraction.x).lerp(c.lerp(d, fraction.x), fraction.y)
    }

    /// Where a ray from `eye` crosses the lines through texels' centres, at which ridges lie.
    pub fn creases(&self, eye: Vec2, direction: Vec2) -> Creases {
        let place = self.place + eye * self.texels_per_metre;
        let apart = (direction * self.texels_per_metre).abs().max(Vec2::splat(1e-20)).recip();
        let fraction = place.fract_gl();
        let ahead = Vec2::select(direction.cmpgt(Vec2::ZERO), 1.0 - fraction, fraction);
        Creases { next: ahead * apart, apart }
    }
}

/// Metres along a ray, for the lines across x and for those across z.
#[derive(Clone, Copy)]
pub struct Creases {
    next: Vec2,
    apart: Vec2,
}

impl Creases {
    pub const NONE: Self = Self { next: Vec2::MAX, apart: Vec2::ZERO };

    /// The first past `metres`, which must never fall from call to call.
    #[inline]
    pub fn after(&mut self, metres: f32) -> f32 {
        // At least a little apart, however fine the texels are.
        let apart = self.apart.max(Vec2::splat(metres / 1024.0));
        loop {
            let passed = self.next.cmple(Vec2::splat(metres));
            self.next += apart * Vec2::from(passed);
            if self.next.min_element() > metres {
                return self.next.min_element();
            }
        }
    }
}
