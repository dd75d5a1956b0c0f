//! How a light mask and its explored map are laid out and read.

use glam::{DVec2, UVec2, Vec2, Vec3Swizzles};

use super::{
    contour::WallRamp,
    planar::{Area, Planar},
    smoothstep,
};
use crate::scene::{Boundary, Explored, Filter, GroundFog, LightMask, Scene, TextureId};

/// An explored map's 0 to 255 spans this many of its texels on each side of the line.
const EXPLORED_RANGE_TEXELS: f32 = 4.0;

impl LightMask {
    /// Lays a picture of `resolution` over the mask's area.
    pub(crate) fn planar(&self, resolution: UVec2, filter: Filter) -> Planar {
        Planar::new(self.center.as_dvec2(), self.size, resolution, filter)
    }

    /// Whole texels from the world's first origin to the middle of the canvas. A canvas that moves in
    /// these steps samples its shapes at the same points, so their edges do not swim. One that is
    /// painted over a texture moves with the texture instead.
    pub(crate) fn canvas_steps(&self, scene: &Scene) -> Option<DVec2> {
        let canvas = self.canvas().filter(|canvas| canvas.texture.is_none())?;
        let center = scene.origin().xz() + self.center.as_dvec2();
        Some((center / self.size.as_dvec2() * canvas.resolution.as_dvec2()).round())
    }

    pub(crate) fn canvas_planar(&self, scene: &Scene) -> Option<Planar> {
        let planar = self.planar(self.canvas()?.resolution, self.filter);
        let stepped = self.canvas_steps(scene).map(|it| it * planar.texel - scene.origin().xz());
        let center = stepped.unwrap_or(self.center.as_dvec2());
        Some(Planar::new(center, self.size, planar.resolution, self.filter))
    }

    /// The boundary of the image that shading reads: a canvas already holds metres.
    pub(crate) fn shaded_boundary(&self) -> Option<Boundary> {
        match self.canvas() {
            Some(_) => Some(self.boundary.unwrap_or_default().with_level(0.0).with_scale(1.0)),
            None => self.boundary,
        }
    }

    /// Whether walls may cut its shapes, which makes the canvas steeper than a distance.
    pub(crate) fn has_walls(&self, scene: &Scene) -> bool {
        self.canvas().is_some() && scene.walls.len() > 0
    }

    pub(crate) fn wall_ramp(&self, canvas: &Planar) -> WallRamp {
        WallRamp::new(canvas.texel, self.boundary.unwrap_or_default().blend_width)
    }

    /// Metres past a shape's outline to which its sight is traced: as far as its edge shows.
    pub(crate) fn sight_margin(&self) -> f32 {
        let Boundary { blend_width, band, .. } = self.boundary.unwrap_or_default();
        (blend_width / 2.0).max(band.map_or(0.0, |band| band.width)).max(1.0)
    }

    /// Whether it is known to change by at most 1 a metre, so that ground fog needs no survey.
    pub(crate) fn is_plain_distance(&self, scene: &Scene) -> bool {
        self.canvas_steps(scene).is_some() && !self.has_walls(scene)
    }

    /// The texture's filtered red, decoded to metres if there is a boundary.
    pub(crate) fn read_texture(&self, scene: &Scene, point: Vec2) -> Option<f32> {
        let red = sample_red(scene, self.texture()?, point, |size| self.planar(size, self.filter));
        Some(self.decode(red))
    }

    /// The most that [`Self::read_texture`] gives in `area`, unless that reads over `texels`.
    pub(crate) fn brightest_within(&self, scene: &Scene, area: Area, texels: usize) -> Option<f32> {
        let Some(texture) = self.texture().map(|id| &scene.textures[id]) else {
            return Some(f32::MIN);
        };
        let rect = self.planar(texture.size().truncate(), self.filter).texels_read_in(area);
        (rect.area() <= texels)
            .then(|| texture.reds(rect).map(|red| self.decode(red)).fold(f32::MIN, f32::max))
    }

    fn decode(&self, red: f32) -> f32 {
        self.boundary.map_or(red, |boundary| (red - boundary.level) * boundary.scale)
    }

    /// The lit share for a decoded value.
    pub(crate) fn share(&self, value: f32) -> f32 {
        match self.shaded_boundary() {
            Some(Boundary { blend_width, .. }) => {
                smoothstep(-blend_width / 2.0, blend_width / 2.0, value)
            }
            None => value.clamp(0.0, 1.0),
        }
    }
}

impl Explored {
    pub(crate) fn planar(&self, scene: &Scene) -> Planar {
        let resolution = scene.textures[self.texture].size().truncate();
        Planar::new(self.center.as_dvec2(), self.size, resolution, Filter::Linear)
    }

    /// Reads the map as a distance, with a line as soft as the mask's but never under a texel. A
    /// mask of shares is kept as it was, so its line takes all of the range.
    pub(crate) fn boundary(&self, scene: &Scene, mask: &LightMask) -> Boundary {
        let texel = self.planar(scene).texel.max_element() as f32;
        let scale = 2.0 * EXPLORED_RANGE_TEXELS * texel;
        let line = mask.shaded_boundary();
        let blend_width = line.map_or(scale, |line| line.blend_width.clamp(texel, scale / 2.0));
        Boundary::default().with_level(0.5).with_scale(scale).with_blend_width(blend_width)
    }

    pub(crate) fn share(&self, scene: &Scene, mask: &LightMask, point: Vec2) -> f32 {
        let Boundary { level, scale, blend_width, .. } = self.boundary(scene, mask);
        let red = sample_red(scene, self.texture, point, |_| self.planar(scene));
        smoothstep(-blend_width / 2.0, blend_width / 2.0, (red - level) * scale)
    }
}

impl GroundFog {
    /// Metres into the dark that a pool's glow carries: as far as the fog is high, twice over.
    pub(crate) fn glow_reach(&self) -> f32 {
        if self.glow > 0.0 { (2.0 * self.height).max(1.0) } else { 0.0 }
    }
}

fn sample_red(
    scene: &Scene,
    texture: TextureId,
    point: Vec2,
    planar: impl FnOnce(UVec2) -> Planar,
) -> f32 {
    let texture = &scene.textures[texture];
    planar(texture.size().truncate()).sample(point, |texel| texture.red(texel))
}
