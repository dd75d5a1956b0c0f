//! The shadow maps that a host lends to a view of its own G-buffer.

use glam::{DMat4, Mat4, Vec3};

use super::HostImage;
use crate::scene::{LightId, setters::setters};

/// One of a host's depth maps: a cascade, a spot light's map, or a face of a point light's.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct HostShadowMap {
    /// It has `SAMPLED` usage, and holds depth as the matrix wrote it, cleared to its far value.
    /// Its rectangle is the map, so maps may share an atlas, with the same states each time.
    pub image: HostImage,
    /// To Vulkan's clip space, with standard or reversed depth. A sun's is orthographic along its
    /// direction, and a lamp's is a perspective from its position.
    pub clip_from_world: Mat4,
    /// Subtracted from a point before the matrix takes it, for an engine that draws relative to
    /// its camera.
    pub origin: Vec3,
    /// For a cascade: the view depth in metres at which the next takes over.
    pub end: f32,
}

setters!(HostShadowMap {
    with_origin => origin: impl Into<Vec3>,
    with_end => end: f32,
});

impl HostShadowMap {
    /// A lamp's map, or a sun's only one.
    pub fn new(image: HostImage, clip_from_world: Mat4) -> Self {
        Self { image, clip_from_world, origin: Vec3::ZERO, end: f32::INFINITY }
    }

    /// To its clip space, from an offset from `point`.
    pub(crate) fn clip_from_offset(&self, point: Vec3) -> DMat4 {
        let shift = point.as_dvec3() - self.origin.as_dvec3();
        self.clip_from_world.as_dmat4() * DMat4::from_translation(shift)
    }
}

/// One light's shadow, as the host drew it. See
/// [`view_with_shadows`](crate::AtmosphereFrame::view_with_shadows).
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct HostShadow<'a> {
    /// It has [`shadows`](field@crate::Light::shadows) on.
    pub light: LightId,
    /// A sun's one to four cascades, nearest first, with the same ends for every sun. Or a lamp's
    /// one to six maps, facing any way.
    pub maps: &'a [HostShadowMap],
    /// Whether their texels have changed since they were last lent. Say `false` to save copying.
    pub changed: bool,
    /// The last share of each cascade's depth, over which it fades into the next. That one must
    /// cover it too. The first sun's holds for all.
    pub cascade_fade: f32,
}

impl<'a> HostShadow<'a> {
    /// Changed, and with no fade between cascades.
    pub fn new(light: LightId, maps: &'a [HostShadowMap]) -> Self {
        Self { light, maps, changed: true, cascade_fade: 0.0 }
    }

    /// Sets [`changed`](field@Self::changed).
    #[must_use]
    pub fn with_changed(self, changed: bool) -> Self {
        Self { changed, ..self }
    }

    /// Sets [`cascade_fade`](field@Self::cascade_fade).
    #[must_use]
    pub fn with_cascade_fade(self, cascade_fade: f32) -> Self {
        Self { cascade_fade, ..self }
    }
}
