//! Zones, and the light and air that they hold.

use std::sync::Arc;

use glam::Vec3;

use super::{Aabb, TextureId, Transform, check, error::Result, setters::setters};

/// Linear fog by distance.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// Linear RGB. It is also the background, where this zone holds the far point.
    pub color: Vec3,
    /// Metres at which the fog begins; pulled in to `end`.
    pub start: f32,
    /// Metres at which nothing shows through; pulled in to the camera's far plane.
    pub end: f32,
    /// How strongly each sun glows in the fog around it.
    pub sun_scatter: f32,
}

setters!(Fog { with_sun_scatter => sun_scatter: f32, });

impl Fog {
    /// Fog of `color` from `start` to `end` metres.
    pub fn new(color: impl Into<Vec3>, start: f32, end: f32) -> Self {
        Self { color: color.into(), start, end, sun_scatter: 0.0 }
    }
}

impl Default for Fog {
    fn default() -> Self {
        Self::new(Vec3::ZERO, 250.0, 1000.0)
    }
}

/// A level band of the fog's colour, clear above and below.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct HeightFog {
    /// The band's middle, along the zone's own y.
    pub level: f32,
    /// The inverse of the band's half width, in the zone's own units.
    pub scale: f32,
    /// Metres over which the band fades in from the eye.
    pub ramp: f32,
}

setters!(HeightFog { with_ramp => ramp: f32, });

impl HeightFog {
    /// A band about `level`.
    pub fn new(level: f32, scale: f32) -> Self {
        Self { level, scale, ramp: 0.0 }
    }
}

impl Default for HeightFog {
    fn default() -> Self {
        Self::new(0.0, 0.5)
    }
}

/// Air that fills a zone's box, and is seen from inside and out.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Haze {
    /// Linear RGB.
    pub color: Vec3,
    /// Extinction per metre for red, green and blue. Zero carves clear air out of lesser zones.
    pub density: Vec3,
}

impl Haze {
    /// Haze that takes all colours alike.
    pub fn new(color: impl Into<Vec3>, density: f32) -> Self {
        Self::tinted(color, Vec3::splat(density))
    }

    /// Haze with a density for each colour, such as water that takes red first.
    pub fn tinted(color: impl Into<Vec3>, density: impl Into<Vec3>) -> Self {
        Self { color: color.into(), density: density.into() }
    }
}

/// The light and air of a [`Zone`] or of the [`DefaultZone`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// A surface reflects `albedo * ambient`.
    pub ambient: Vec3,
    /// The ambient for surfaces that face down, blended by their normal.
    pub ambient_ground: Option<Vec3>,
    /// Fog by distance.
    pub fog: Fog,
    /// Fog by height, in the same colour.
    pub height_fog: Option<HeightFog>,
    /// Air in the zone's box.
    pub haze: Option<Haze>,
    /// ANDed with each object's light mask.
    pub light_mask: u32,
    /// ANDed with each object's shadow mask.
    pub shadow_mask: u32,
    /// A cube or 3D texture, which custom shaders can read.
    pub texture: Option<TextureId>,
    /// Lets the built-in shading use `texture`: a 3D one multiplies the ambient, and a cube adds
    /// irradiance and reflections.
    pub texture_lighting: bool,
}

setters!(Look {
    with_ambient_ground => Some ambient_ground: impl Into<Vec3>,
    with_fog => fog: Fog,
    with_height_fog => Some height_fog: HeightFog,
    with_haze => Some haze: Haze,
    with_light_mask => light_mask: u32,
    with_shadow_mask => shadow_mask: u32,
    with_texture => Some texture: TextureId,
    with_texture_lighting => texture_lighting: bool,
});

impl Look {
    /// `ambient` light, with distant black fog.
    pub fn new(ambient: impl Into<Vec3>) -> Self {
        Self {
            ambient: ambient.into(),
            ambient_ground: None,
            fog: Fog::default(),
            height_fog: None,
            haze: None,
            light_mask: u32::MAX,
            shadow_mask: u32::MAX,
            texture: None,
            texture_lighting: false,
        }
    }

    pub(crate) fn check(&self) -> Result {
        check::factor("ambient", self.ambient)?;
        check::factor("ambient_ground", self.ambient_ground.unwrap_or_default())?;
        check::factor("fog.color", self.fog.color)?;
        check::coordinate("fog.start", self.fog.start)?;
        check::within("fog.end", self.fog.end, 0.0, f32::INFINITY)?;
        check::factor("fog.sun_scatter", self.fog.sun_scatter)?;
        if let Some(band) = self.height_fog {
            check::coordinate("height_fog.level", band.level)?;
            check::factor("height_fog.scale", band.scale)?;
            check::length("height_fog.ramp", band.ramp)?;
        }
        if let Some(haze) = self.haze {
            check::factor("haze.color", haze.color)?;
            check::factor("haze.density", haze.density)?;
        }
        Ok(())
    }
}

/// A box with its own [`Look`].
///
/// Where zones overlap the best one wins: higher `priority`, then smaller volume, then the one
/// added first.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Zone {
    /// For people and tools; need not be unique.
    pub name: Option<Arc<str>>,
    /// Places `bounds` in the world.
    pub transform: Transform,
    /// The box, in the zone's own space. Its faces count as inside.
    pub bounds: Aabb,
    /// Its light and air.
    pub look: Look,
    /// Higher wins.
    pub priority: i32,
    /// A disabled zone does not exist.
    pub enabled: bool,
    /// While this is the camera's zone, its ambient, fog and texture replace every object's.
    pub r#override: bool,
    /// Fades the ambient along the zone's z, between the neighbours at those two faces.
    pub gradient: bool,
    /// Keeps ground fog out of the box, and local lights uncut by the mask.
    pub sheltered: bool,
    /// How much the light mask applies to the zone's surfaces, 0 to 1.
    pub mask_strength: f32,
    /// Metres past its faces over which the zone fades out.
    pub blend: f32,
    /// Only objects that share a bit of this can lie in the zone.
    pub zone_mask: u32,
    /// Projects the cube's reflections onto the box.
    pub parallax: bool,
}

setters!(Zone {
    with_name => Some name: impl Into<Arc<str>>,
    with_look => look: Look,
    with_priority => priority: i32,
    with_gradient => gradient: bool,
    with_sheltered => sheltered: bool,
    with_mask_strength => mask_strength: f32,
    with_blend => blend: f32,
    with_zone_mask => zone_mask: u32,
    with_parallax => parallax: bool,
});

impl Zone {
    /// A box of `size` centred on `transform`, with a dim grey ambient.
    pub fn new(transform: Transform, size: impl Into<Vec3>) -> Self {
        Self {
            name: None,
            transform,
            bounds: Aabb::centered(size),
            look: Look::new(Vec3::splat(0.1)),
            priority: 0,
            enabled: true,
            r#override: false,
            gradient: false,
            sheltered: false,
            mask_strength: 1.0,
            blend: 0.0,
            zone_mask: u32::MAX,
            parallax: false,
        }
    }

    /// Sets [`override`](Self#structfield.override).
    #[must_use]
    pub fn with_override(mut self, overrides: bool) -> Self {
        self.r#override = overrides;
        self
    }

    pub(crate) fn check(&self) -> Result {
        self.transform.check()?;
        self.bounds.check()?;
        let reach = self.bounds.min.abs().max(self.bounds.max.abs()) * self.transform.scale;
        check::coordinate("size", reach)?;
        check::share("mask_strength", self.mask_strength)?;
        check::length("blend", self.blend)?;
        self.look.check()
    }
}

/// What holds outside every zone.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct DefaultZone {
    /// Its light and air. Having no box, it takes a cube texture but no 3D one.
    pub look: Look,
    /// Draws the look's cube as the sky.
    pub sky: bool,
}

setters!(DefaultZone { with_sky => sky: bool, });

impl DefaultZone {
    /// A default zone of `look`, with no sky.
    pub fn new(look: Look) -> Self {
        Self { look, sky: false }
    }
}

impl Default for DefaultZone {
    /// Black ambient and black fog.
    fn default() -> Self {
        Self::new(Look::new(Vec3::ZERO))
    }
}
