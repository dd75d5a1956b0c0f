//! The air in a zone.

use glam::Vec3;

use super::{TextureId, check, error::Result, limits, setters::setters};

/// Air that fills a zone's shape, and is seen from inside and out.
///
/// ```
/// use zonelight::{Haze, HazeBillow};
///
/// let mist = Haze::new([0.02; 3], 0.3)
///     .with_blend(2.0)
///     .with_falloff(0.8)
///     .with_billow(HazeBillow::new(0.7, 3.0).with_wind([0.4, 0.0, 0.1]))
///     .with_scatter([0.9; 3]);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Haze {
    /// Linear RGB.
    pub color: Vec3,
    /// Extinction per metre for red, green and blue. Zero carves clear air out of lesser zones.
    pub density: Vec3,
    /// Metres over which it fades at the zone's surface. The default zone has none to fade at.
    pub blend: f32,
    /// On a box, a width for each face in place of `blend`: -x, +x, -y, +y, -z and +z.
    pub blend_faces: Option<[f32; 6]>,
    /// How fast it thins above `level`: by a factor of e in `1 / falloff` metres.
    pub falloff: f32,
    /// The height up to which it is whole, along the zone's own y.
    pub level: f32,
    /// A 3D texture over the zone's box, whose red multiplies the density.
    pub texture: Option<TextureId>,
    /// Drifting noise that multiplies the density.
    pub billow: Option<HazeBillow>,
    /// The share of the light that it takes which it sends on. Zero leaves it unlit.
    pub scatter: Vec3,
    /// From -0.9, which sends light back, through 0, all ways alike, to 0.9, onward.
    pub anisotropy: f32,
}

setters!(Haze {
    with_blend => blend: f32,
    with_blend_faces => Some blend_faces: [f32; 6],
    with_falloff => falloff: f32,
    with_level => level: f32,
    with_texture => Some texture: TextureId,
    with_billow => Some billow: HazeBillow,
    with_scatter => scatter: impl Into<Vec3>,
    with_anisotropy => anisotropy: f32,
});

impl Haze {
    /// Haze that takes all colours alike.
    pub fn new(color: impl Into<Vec3>, density: f32) -> Self {
        Self::tinted(color, Vec3::splat(density))
    }

    /// Haze with a density for each colour, such as water that takes red first.
    pub fn tinted(color: impl Into<Vec3>, density: impl Into<Vec3>) -> Self {
        Self { color: color.into(), density: density.into(), ..Self::default() }
    }

    pub(crate) fn takes_light(&self) -> bool {
        self.scatter * self.density != Vec3::ZERO
    }

    pub(crate) fn check(&self) -> Result {
        check::factor("haze.color", self.color)?;
        check::factor("haze.density", self.density)?;
        check::length("haze.blend", self.blend)?;
        self.blend_faces.map_or(Ok(()), |widths| check::length("haze.blend", widths))?;
        check::factor("haze.falloff", self.falloff)?;
        check::coordinate("haze.level", self.level)?;
        if let Some(billow) = self.billow {
            check::share("haze.billow.amount", billow.amount)?;
            check::within("haze.billow.size", billow.size, 0.01, limits::DISTANCE)?;
            check::coordinate("haze.billow.wind", billow.wind)?;
        }
        check::factor("haze.scatter", self.scatter)?;
        check::anisotropy("haze.anisotropy", self.anisotropy)
    }
}

/// Noise that thickens and thins a [`Haze`], and leaves its mean density as it was.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct HazeBillow {
    /// From 0 to 1, at which the density runs from none to double.
    pub amount: f32,
    /// Metres from one billow to the next.
    pub size: f32,
    /// Metres a second along the world's axes, by the scene's [`time`](crate::Settings::time).
    pub wind: Vec3,
}

setters!(HazeBillow { with_wind => wind: impl Into<Vec3>, });

impl HazeBillow {
    /// Still billows.
    pub fn new(amount: f32, size: f32) -> Self {
        Self { amount, size, wind: Vec3::ZERO }
    }
}

impl Default for HazeBillow {
    fn default() -> Self {
        Self::new(0.7, 6.0)
    }
}
