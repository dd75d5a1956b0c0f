//! Zones, and the light and air that they hold.

use std::sync::Arc;

use glam::Vec3;

use super::{
    Aabb, Haze, Probes, TextureId, Transform, ZoneShape, check, error::Result, limits,
    setters::setters,
};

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
    /// Hides nothing. Where its zone holds the far point, the background is the default zone's.
    pub const NONE: Self =
        Self { color: Vec3::ZERO, start: limits::DISTANCE, end: f32::INFINITY, sun_scatter: 0.0 };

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
    /// Air in the zone's shape.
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
    /// Multiplies `texture`, as light and as the sky.
    pub texture_intensity: f32,
    /// Likewise, in linear RGB.
    pub texture_tint: Vec3,
    /// Radians by which a cube is turned about the world's y.
    pub texture_turn: f32,
    /// Multiplies the scene's exposure, by this zone's weight at the eye.
    pub exposure: f32,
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
    with_texture_intensity => texture_intensity: f32,
    with_texture_tint => texture_tint: impl Into<Vec3>,
    with_texture_turn => texture_turn: f32,
    with_exposure => exposure: f32,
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
            texture_intensity: 1.0,
            texture_tint: Vec3::ONE,
            texture_turn: 0.0,
            exposure: 1.0,
        }
    }

    /// What the texture is multiplied by.
    pub(crate) fn texture_gain(&self) -> Vec3 {
        self.texture_tint * self.texture_intensity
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
        check::factor("texture_intensity", self.texture_intensity)?;
        check::factor("texture_tint", self.texture_tint)?;
        check::coordinate("texture_turn", self.texture_turn)?;
        check::factor("exposure", self.exposure)?;
        self.haze.as_ref().map_or(Ok(()), Haze::check)
    }

    pub(crate) fn textures(&self) -> impl Iterator<Item = TextureId> + use<> {
        self.texture.into_iter().chain(self.haze.and_then(|haze| haze.texture))
    }
}

/// A region with its own [`Look`].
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
    /// The box, in the zone's own space. A scene sets it for a prism or a hull.
    pub bounds: Aabb,
    /// What part of the box the zone fills. Its surface counts as inside.
    pub shape: ZoneShape,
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
    /// Keeps ground fog out of the zone, and local lights uncut by the mask.
    pub sheltered: bool,
    /// How much the light mask applies to the zone's surfaces, 0 to 1.
    pub mask_strength: f32,
    /// Metres past its surface over which the zone fades out.
    pub blend: f32,
    /// On a box, a width for each face in place of `blend`: -x, +x, -y, +y, -z and +z.
    pub blend_faces: Option<[f32; 6]>,
    /// Moves its fades, and its haze's, inside the shape, so that nothing passes a wall.
    pub blend_inward: bool,
    /// Takes the fog and height fog of the zone round its centre, in place of its own look's.
    pub inherit_fog: bool,
    /// Only objects that share a bit of this can lie in the zone.
    pub zone_mask: u32,
    /// Projects the cube's reflections onto the box.
    pub parallax: bool,
    /// Its bounced light.
    pub probes: Option<Probes>,
    /// Makes its cube a picture of the scene from this point of its own space, once that is baked
    /// or [captured](crate::CubeCapture).
    pub capture_at: Option<Vec3>,
}

setters!(Zone {
    with_name => Some name: impl Into<Arc<str>>,
    with_look => look: Look,
    with_priority => priority: i32,
    with_gradient => gradient: bool,
    with_sheltered => sheltered: bool,
    with_mask_strength => mask_strength: f32,
    with_blend => blend: f32,
    with_blend_faces => Some blend_faces: [f32; 6],
    with_blend_inward => blend_inward: bool,
    with_inherit_fog => inherit_fog: bool,
    with_zone_mask => zone_mask: u32,
    with_parallax => parallax: bool,
    with_probes => Some probes: Probes,
    with_capture_at => Some capture_at: impl Into<Vec3>,
});

impl Zone {
    /// A box of `size` centred on `transform`, with a dim grey ambient.
    pub fn new(transform: Transform, size: impl Into<Vec3>) -> Self {
        Self {
            name: None,
            transform,
            bounds: Aabb::centered(size),
            shape: ZoneShape::Box,
            look: Look::new(Vec3::splat(0.1)),
            priority: 0,
            enabled: true,
            r#override: false,
            gradient: false,
            sheltered: false,
            mask_strength: 1.0,
            blend: 0.0,
            blend_faces: None,
            blend_inward: false,
            inherit_fog: false,
            zone_mask: u32::MAX,
            parallax: false,
            probes: None,
            capture_at: None,
        }
    }

    /// A zone of a prism's or a hull's own size. Any other shape lies in a box from -1 to 1.
    pub fn shaped(transform: Transform, shape: impl Into<ZoneShape>) -> Self {
        Self::new(transform, Vec3::splat(2.0)).with_shape(shape)
    }

    /// Sets [`shape`](Self#structfield.shape), and for a prism or a hull the bounds.
    #[must_use]
    pub fn with_shape(mut self, shape: impl Into<ZoneShape>) -> Self {
        self.shape = shape.into();
        self.fit_bounds();
        self
    }

    /// Sets [`override`](Self#structfield.override).
    #[must_use]
    pub fn with_override(mut self, overrides: bool) -> Self {
        self.r#override = overrides;
        self
    }

    /// Cubic metres in the world. Among equal priorities, the smaller zone wins.
    pub fn volume(&self) -> f32 {
        let scale = self.transform.scale.as_dvec3().element_product();
        (self.shape.volume(self.bounds) * scale).abs() as f32
    }

    /// Calls `line` with the ends of each line of its wireframe, in its own space.
    pub fn wireframe(&self, line: impl FnMut([Vec3; 2])) {
        self.shape.wireframe(self.bounds, line);
    }

    pub(crate) fn fit_bounds(&mut self) {
        self.bounds = self.shape.own_bounds().unwrap_or(self.bounds);
    }

    pub(crate) fn check(&self) -> Result {
        self.transform.check()?;
        self.bounds.check()?;
        let reach = self.bounds.min.abs().max(self.bounds.max.abs()) * self.transform.scale;
        check::coordinate("size", reach)?;
        check::share("mask_strength", self.mask_strength)?;
        check::length("blend", self.blend)?;
        self.blend_faces.map_or(Ok(()), |widths| check::length("blend", widths))?;
        let haze_faces = self.look.haze.and_then(|haze| haze.blend_faces);
        for (field, faces) in [("blend", self.blend_faces), ("haze.blend", haze_faces)] {
            if let Some(widths) = faces.filter(|_| self.shape != ZoneShape::Box) {
                let allowed = format_args!("one number, since this is a {}", self.shape.name());
                return Err(check::invalid(field, widths, allowed));
            }
        }
        self.probes.as_ref().map_or(Ok(()), |probes| probes.check(self))?;
        check::coordinate(
            "capture_at",
            self.capture_at.unwrap_or_default() * self.transform.scale,
        )?;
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
