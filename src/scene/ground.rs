//! The ground's height, and the fog that lies on it.

use glam::{UVec2, Vec2, Vec3};

use super::{TextureId, check, error::Result, setters::setters};

/// Hills from a texture, read from above as the mask is.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct HeightMap {
    /// A flat texture whose red is height.
    pub texture: TextureId,
    /// Metres that it spans along x and z.
    pub size: Vec2,
    /// The x and z under its middle.
    pub center: Vec2,
    /// Metres for each unit of red.
    pub scale: f32,
}

setters!(HeightMap {
    with_center => center: impl Into<Vec2>,
    with_scale => scale: f32,
});

impl HeightMap {
    /// Red as metres, over `size` metres about the origin.
    pub fn new(texture: TextureId, size: impl Into<Vec2>) -> Self {
        Self { texture, size: size.into(), center: Vec2::ZERO, scale: 1.0 }
    }
}

/// The shape of the [`Ground`].
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub enum Relief {
    /// Level, at the ground's `height`.
    #[default]
    Flat,
    /// The ground's `height` plus a height map.
    Map(HeightMap),
    /// The top of the objects marked `ground`, drawn from above at this resolution whenever one
    /// changes. Between them, the ground is at its `height`; past them all, their edge holds.
    Baked(UVec2),
}

/// What ground fog and the cut of local lights measure height from.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// Metres.
    pub height: f32,
    /// Its hills.
    pub relief: Relief,
}

setters!(Ground { with_relief => relief: Relief, });

impl Ground {
    /// Level ground at `height`.
    pub fn new(height: f32) -> Self {
        Self { height, relief: Relief::Flat }
    }

    pub(crate) fn texture(&self) -> Option<TextureId> {
        match self.relief {
            Relief::Map(map) => Some(map.texture),
            _ => None,
        }
    }

    pub(crate) fn check(&self) -> Result {
        check::coordinate("height", self.height)?;
        match self.relief {
            Relief::Flat => Ok(()),
            Relief::Baked(resolution) => check::resolution(resolution),
            Relief::Map(map) => {
                check::positive("size", map.size)?;
                check::coordinate("center", map.center)?;
                check::coordinate("scale", map.scale)
            }
        }
    }
}

/// Noise that moves the top of the [`GroundFog`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Billow {
    /// The most metres by which the top rises or sinks.
    pub height: f32,
    /// Metres from one billow to the next.
    pub size: f32,
    /// Metres a second along x and z, by the scene's [`time`](crate::Settings::time).
    pub wind: Vec2,
}

setters!(Billow { with_wind => wind: impl Into<Vec2>, });

impl Billow {
    /// Still billows.
    pub fn new(height: f32, size: f32) -> Self {
        Self { height, size, wind: Vec2::ZERO }
    }
}

impl Default for Billow {
    fn default() -> Self {
        Self::new(0.5, 6.0)
    }
}

/// A layer of fog on the dark, whose top follows the [`Ground`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct GroundFog {
    /// Linear RGB.
    pub color: Vec3,
    /// Extinction per metre.
    pub density: f32,
    /// Metres from the ground up to its top.
    pub height: f32,
    /// Metres over which it thins at its top and bottom.
    pub softness: f32,
    /// Metres that it reaches below the ground.
    pub depth: f32,
    /// The share of the mask's fill light that lights the fog near a pool.
    pub glow: f32,
    /// Moves its top.
    pub billow: Option<Billow>,
    /// The share of the light that it takes which it sends on. Zero leaves it unlit.
    pub scatter: Vec3,
    /// As a [`Haze`](crate::Haze)'s.
    pub anisotropy: f32,
}

setters!(GroundFog {
    with_softness => softness: f32,
    with_depth => depth: f32,
    with_glow => glow: f32,
    with_billow => Some billow: Billow,
    with_scatter => scatter: impl Into<Vec3>,
    with_anisotropy => anisotropy: f32,
});

impl GroundFog {
    /// Fog of `color` and `density`, up to `height` metres above the ground.
    pub fn new(color: impl Into<Vec3>, density: f32, height: f32) -> Self {
        Self {
            color: color.into(),
            density,
            height,
            softness: 0.5,
            depth: 2.0,
            glow: 0.0,
            billow: None,
            scatter: Vec3::ZERO,
            anisotropy: 0.0,
        }
    }

    pub(crate) fn check(&self) -> Result {
        check::factor("ground_fog.color", self.color)?;
        check::factor("ground_fog.density", self.density)?;
        check::length("ground_fog.height", self.height)?;
        check::length("ground_fog.softness", self.softness)?;
        check::length("ground_fog.depth", self.depth)?;
        check::share("ground_fog.glow", self.glow)?;
        check::factor("ground_fog.scatter", self.scatter)?;
        check::anisotropy("ground_fog.anisotropy", self.anisotropy)?;
        if let Some(billow) = self.billow {
            check::length("ground_fog.billow.height", billow.height)?;
            check::within("ground_fog.billow.size", billow.size, 0.01, super::limits::DISTANCE)?;
            check::coordinate("ground_fog.billow.wind", billow.wind)?;
        }
        Ok(())
    }
}

impl Default for GroundFog {
    fn default() -> Self {
        Self::new(Vec3::ZERO, 1.0, 2.0)
    }
}
