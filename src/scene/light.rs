//! Directional, point and spot lights, in the units of `KHR_lights_punctual`.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec3;

use super::{GroupId, check, error::Result, setters::setters};

/// The shape of a [`Light`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum LightKind {
    /// Parallel rays along `direction`.
    Directional,
    /// All ways from `position`.
    Point,
    /// A `cone` from `position` along `direction`.
    Spot,
}

/// A light. Fields that its kind has no use for are ignored.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Its shape.
    pub kind: LightKind,
    /// Metres.
    pub position: Vec3,
    /// The way the light travels, of any non-zero length.
    pub direction: Vec3,
    /// Linear RGB.
    pub color: Vec3,
    /// Lux for a directional light, else candela.
    pub intensity: f32,
    /// Metres at which it has faded to nothing. May be infinite.
    pub range: f32,
    /// A spot's inner and outer half angles, in radians.
    pub cone: [f32; 2],
    /// Whether objects block it.
    pub shadows: bool,
    /// The mask dims this directional light as fill, not as sun.
    pub fill: bool,
    /// The colour that the ground throws back up from a directional light.
    pub bounce: Vec3,
    /// Scales the light that it sends into haze and ground fog, and no other.
    pub scatter: f32,
    /// Whether a bake counts it. Turn it off for a light that moves or goes out.
    pub bake: bool,
    /// Puts out this point or spot light while the mask is dark at its position.
    pub hide_in_dark: bool,
    /// Puts it out likewise, but only until its position is explored.
    pub hide_until_explored: bool,
    /// The box whose centre those two test, in place of the position.
    pub group: Option<GroupId>,
    /// Chooses the objects that it reaches, and those that cast its shadow.
    pub light_mask: u32,
    /// Only cameras that share a bit of this see its light.
    pub view_mask: u32,
}

setters!(Light {
    with_color => color: impl Into<Vec3>,
    with_intensity => intensity: f32,
    with_range => range: f32,
    with_cone => cone: [f32; 2],
    with_shadows => shadows: bool,
    with_fill => fill: bool,
    with_bounce => bounce: impl Into<Vec3>,
    with_scatter => scatter: f32,
    with_bake => bake: bool,
    with_hide_in_dark => hide_in_dark: bool,
    with_hide_until_explored => hide_until_explored: bool,
    with_group => Some group: GroupId,
    with_light_mask => light_mask: u32,
    with_view_mask => view_mask: u32,
});

impl Light {
    /// A white sun of 1 lux.
    pub fn directional(direction: impl Into<Vec3>) -> Self {
        Self::new(LightKind::Directional, Vec3::ZERO, direction.into())
    }

    /// A white lamp of 1 candela that reaches 10 m.
    pub fn point(position: impl Into<Vec3>) -> Self {
        Self::new(LightKind::Point, position.into(), Vec3::NEG_Y)
    }

    /// A white spot of 1 candela that reaches 10 m, fading out at 45 degrees.
    pub fn spot(position: impl Into<Vec3>, direction: impl Into<Vec3>) -> Self {
        Self::new(LightKind::Spot, position.into(), direction.into())
    }

    fn new(kind: LightKind, position: Vec3, direction: Vec3) -> Self {
        Self {
            kind,
            position,
            direction,
            color: Vec3::ONE,
            intensity: 1.0,
            range: 10.0,
            cone: [0.0, FRAC_PI_4],
            shadows: false,
            fill: false,
            bounce: Vec3::ZERO,
            scatter: 1.0,
            bake: true,
            hide_in_dark: false,
            hide_until_explored: false,
            group: None,
            light_mask: u32::MAX,
            view_mask: u32::MAX,
        }
    }

    pub(crate) fn is_directional(&self) -> bool {
        self.kind == LightKind::Directional
    }

    pub(crate) fn hides(&self) -> bool {
        (self.hide_in_dark || self.hide_until_explored) && !self.is_directional()
    }

    /// What a lamp gives a surface that has it `metres` away along the unit vector `toward`.
    #[cfg(feature = "assets")]
    pub(crate) fn lux_from(&self, toward: Vec3, metres: f32, normal: Vec3) -> f32 {
        /// Square metres. Nearer than this it gets no brighter, or one sample could outshine the rest.
        const NEAREST_SQUARED: f32 = 0.01;

        let window = (1.0 - (metres / self.range).powi(4)).max(0.0);
        let mut share = toward.dot(normal).max(0.0) * window;
        if self.kind == LightKind::Spot {
            let [inner, outer] = self.cone.map(f32::cos);
            let cosine = -toward.dot(self.direction.normalize());
            share *= ((cosine - outer) / (inner - outer).max(1e-6)).clamp(0.0, 1.0).powi(2);
        }
        self.intensity * share / (metres * metres).max(NEAREST_SQUARED)
    }

    pub(crate) fn check(&self) -> Result {
        check::coordinate("position", self.position)?;
        check::direction("direction", self.direction)?;
        check::factor("color", self.color)?;
        check::factor("intensity", self.intensity)?;
        check::factor("bounce", self.bounce)?;
        check::factor("scatter", self.scatter)?;
        check::that(self.range >= 1e-6, "range", self.range, "above 0")?;
        let [inner, outer] = self.cone;
        // The slack admits 90 degrees as exporters round it.
        let holds = 0.0 <= inner && inner <= outer && 0.0 < outer && outer <= FRAC_PI_2 + 1e-4;
        let degrees = self.cone.map(f32::to_degrees);
        check::that(holds, "cone", degrees, "0 <= inner <= outer <= 90 degrees, with outer above 0")
    }
}
