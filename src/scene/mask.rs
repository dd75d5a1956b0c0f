//! The light mask: a picture laid over the world from above that says where it is lit.

use glam::{UVec2, Vec2, Vec3};

use super::{
    Filter, Ground, GroundFog, MaskId, TexelFormat, Texture, TextureId, check, error::Result,
    setters::setters,
};

/// Where a [`LightMask`]'s texels come from.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum MaskSource {
    /// A flat texture, whose first texel is the -x, -z corner.
    Texture(TextureId),
    /// The mask's [`Shape`](crate::Shape)s, drawn on the GPU.
    Painted(Canvas),
    /// The image that the host hands in with each [`Frame`](crate::Frame).
    Host,
}

impl From<TextureId> for MaskSource {
    fn from(texture: TextureId) -> Self {
        Self::Texture(texture)
    }
}

impl From<Canvas> for MaskSource {
    fn from(canvas: Canvas) -> Self {
        Self::Painted(canvas)
    }
}

/// What shapes are painted on. It holds metres to the line, so a painted mask always has a
/// boundary, and the default one if none is set.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Canvas {
    /// Texels along x and z.
    pub resolution: UVec2,
    /// A distance texture to paint over, decoded by the mask's boundary. Without one, all is dark.
    pub texture: Option<TextureId>,
}

setters!(Canvas { with_texture => Some texture: TextureId, });

impl Canvas {
    /// A dark canvas.
    pub fn new(resolution: impl Into<UVec2>) -> Self {
        Self { resolution: resolution.into(), texture: None }
    }
}

/// A stripe of colour along the dark side of the line.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Band {
    /// Metres over which it fades.
    pub width: f32,
    /// Linear RGB.
    pub color: Vec3,
    /// How much it covers at the line, 0 to 1.
    pub opacity: f32,
}

setters!(Band { with_opacity => opacity: f32, });

impl Band {
    /// An opaque band.
    pub fn new(width: f32, color: impl Into<Vec3>) -> Self {
        Self { width, color: color.into(), opacity: 1.0 }
    }
}

/// A stripe of light along the lit side of the line.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Rim {
    /// Metres over which it fades.
    pub width: f32,
    /// Linear RGB, times the surface's albedo.
    pub color: Vec3,
}

impl Rim {
    /// A rim of `width` and `color`.
    pub fn new(width: f32, color: impl Into<Vec3>) -> Self {
        Self { width, color: color.into() }
    }
}

/// Reads red as a distance, `(red - level) * scale` metres, positive on the lit side. The line is
/// then sharp however coarse the texture is.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Boundary {
    /// The red that lies on the line.
    pub level: f32,
    /// Metres for each unit of red.
    pub scale: f32,
    /// Metres from wholly dark to wholly lit.
    pub blend_width: f32,
    /// On the dark side.
    pub band: Option<Band>,
    /// On the lit side.
    pub rim: Option<Rim>,
}

setters!(Boundary {
    with_level => level: f32,
    with_scale => scale: f32,
    with_blend_width => blend_width: f32,
    with_band => Some band: Band,
    with_rim => Some rim: Rim,
});

impl Default for Boundary {
    fn default() -> Self {
        Self { level: 0.0, scale: 1.0, blend_width: 0.5, band: None, rim: None }
    }
}

impl Boundary {
    fn check(&self) -> Result {
        check::coordinate("boundary.level", self.level)?;
        check::non_zero("boundary.scale", self.scale)?;
        check::length("boundary.blend_width", self.blend_width)?;
        if let Some(band) = self.band {
            check::length("boundary.band.width", band.width)?;
            check::factor("boundary.band.color", band.color)?;
            check::share("boundary.band.opacity", band.opacity)?;
        }
        if let Some(rim) = self.rim {
            check::length("boundary.rim.width", rim.width)?;
            check::factor("boundary.rim.color", rim.color)?;
        }
        Ok(())
    }
}

/// Lights the lit land with the mask's green, blue and alpha, read as linear RGB.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct FillLight {
    /// Multiplies that colour.
    pub intensity: f32,
}

impl FillLight {
    /// Fill light of `intensity`.
    pub fn new(intensity: f32) -> Self {
        Self { intensity }
    }
}

/// The fog in the dark. Whatever is left out is the zone's.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct DarkFog {
    /// Linear RGB.
    pub color: Option<Vec3>,
    /// Metres; 0 if only `end` is given.
    pub start: Option<f32>,
    /// Metres.
    pub end: Option<f32>,
}

setters!(DarkFog {
    with_color => Some color: impl Into<Vec3>,
    with_start => Some start: f32,
    with_end => Some end: f32,
});

/// Keeps point and spot lights off whatever lies low in the dark.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LocalLights {
    /// Metres above the ground under which they are out.
    pub height: f32,
    /// Metres more over which they come back.
    pub fade: f32,
}

impl LocalLights {
    /// A cut at `height`, `fade` metres soft.
    pub fn new(height: f32, fade: f32) -> Self {
        Self { height, fade }
    }
}

impl Default for LocalLights {
    fn default() -> Self {
        Self::new(0.5, 0.25)
    }
}

/// Fog of war's memory: land that was once lit stays dimly visible, and clear of ground fog.
///
/// [`Queries::explore`](crate::Queries::explore) writes it. To save it, keep the texture's
/// [`bytes`](crate::Texture::bytes); to load it, [write](crate::Scene::write_texture) them back.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Explored {
    /// A flat [`R8`](crate::TexelFormat::R8) texture: 0 is never seen, and 255 is explored.
    pub texture: TextureId,
    /// Metres that it spans along x and z. It stays put when the mask moves.
    pub size: Vec2,
    /// The x and z under its middle.
    pub center: Vec2,
    /// How lit explored land looks, 0 to 1.
    pub brightness: f32,
    /// Hides all that stands in land which is neither explored nor lit, however tall. The ground
    /// fog and the background show in its place.
    pub conceal: bool,
}

setters!(Explored {
    with_center => center: impl Into<Vec2>,
    with_brightness => brightness: f32,
    with_conceal => conceal: bool,
});

impl Explored {
    /// A memory over `size` metres about the origin, shown at 0.35.
    pub fn new(texture: TextureId, size: impl Into<Vec2>) -> Self {
        Self { texture, size: size.into(), center: Vec2::ZERO, brightness: 0.35, conceal: false }
    }
}

/// Dims the world by region: night with lantern pools, or fog of war.
///
/// Red is the lit share, 0 to 1, or with a [`Boundary`] a distance. Past the edge, the edge holds.
///
/// A scene may hold several: one for each team, by `view_mask`, and one for each storey, by
/// `heights`. A point takes the first of a view's masks that holds it, or none.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LightMask {
    /// Its texels.
    pub source: MaskSource,
    /// Metres that it spans along x and z.
    pub size: Vec2,
    /// The x and z under its middle. A painted mask rounds this to whole texels.
    pub center: Vec2,
    /// How its texels are blended.
    pub filter: Filter,
    /// The share of the suns that is kept in the dark.
    pub sun: f32,
    /// The share of the suns that is kept in the light.
    pub lit_sun: f32,
    /// The share of ambient and other fill light that is kept in the dark.
    pub fill: f32,
    /// A flat texture over the same area, whose red multiplies the suns' share.
    pub sun_map: Option<TextureId>,
    /// How the sun map's texels are blended.
    pub sun_map_filter: Filter,
    /// Reads red as a distance.
    pub boundary: Option<Boundary>,
    /// Lights the lit land; needs four channels.
    pub fill_light: Option<FillLight>,
    /// The fog in the dark.
    pub fog: Option<DarkFog>,
    /// Cuts point and spot lights in the dark.
    pub local_lights: Option<LocalLights>,
    /// Fog that lies on the dark.
    pub ground_fog: Option<GroundFog>,
    /// Remembers what was lit.
    pub explored: Option<Explored>,
    /// Only cameras that share a bit of this take it.
    pub view_mask: u32,
    /// It holds only from the first world y up to, but not at, the second.
    pub heights: Option<[f32; 2]>,
    /// Its own ground, in place of the scene's.
    pub ground: Option<Ground>,
    /// An earlier mask. The walls that stop that one's shapes stop this one's too.
    pub walls_from: Option<MaskId>,
}

setters!(LightMask {
    with_center => center: impl Into<Vec2>,
    with_filter => filter: Filter,
    with_sun => sun: f32,
    with_lit_sun => lit_sun: f32,
    with_fill => fill: f32,
    with_sun_map => Some sun_map: TextureId,
    with_sun_map_filter => sun_map_filter: Filter,
    with_boundary => Some boundary: Boundary,
    with_fill_light => Some fill_light: FillLight,
    with_fog => Some fog: DarkFog,
    with_local_lights => Some local_lights: LocalLights,
    with_ground_fog => Some ground_fog: GroundFog,
    with_explored => Some explored: Explored,
    with_view_mask => view_mask: u32,
    with_heights => Some heights: [f32; 2],
    with_ground => Some ground: Ground,
    with_walls_from => Some walls_from: MaskId,
});

impl LightMask {
    /// A mask over `size` metres about the origin, whose dark loses the suns and nothing else.
    pub fn new(source: impl Into<MaskSource>, size: impl Into<Vec2>) -> Self {
        Self {
            source: source.into(),
            size: size.into(),
            center: Vec2::ZERO,
            filter: Filter::Linear,
            sun: 0.0,
            lit_sun: 1.0,
            fill: 1.0,
            sun_map: None,
            sun_map_filter: Filter::Linear,
            boundary: None,
            fill_light: None,
            fog: None,
            local_lights: None,
            ground_fog: None,
            explored: None,
            view_mask: u32::MAX,
            heights: None,
            ground: None,
            walls_from: None,
        }
    }

    pub(crate) fn holds(&self, y: f32) -> bool {
        self.heights.is_none_or(|[low, high]| (low..high).contains(&y))
    }

    /// The texture that it shows, or paints over.
    pub(crate) fn texture(&self) -> Option<TextureId> {
        match self.source {
            MaskSource::Texture(texture) => Some(texture),
            MaskSource::Painted(canvas) => canvas.texture,
            MaskSource::Host => None,
        }
    }

    pub(crate) fn canvas(&self) -> Option<Canvas> {
        match self.source {
            MaskSource::Painted(canvas) => Some(canvas),
            _ => None,
        }
    }

    /// The textures that queries read, each with its field's name.
    pub(super) fn maps(&self) -> [(&'static str, Option<TextureId>); 3] {
        let explored = self.explored.map(|explored| explored.texture);
        [("texture", self.texture()), ("sun_map", self.sun_map), ("explored.texture", explored)]
    }

    pub(crate) fn textures(&self) -> impl Iterator<Item = TextureId> + use<> {
        let ground = self.ground.and_then(|ground| ground.texture());
        self.maps().into_iter().filter_map(|(_, texture)| texture).chain(ground)
    }

    pub(crate) fn check_readable(&self) -> Result {
        let allowed = "a texture or painted: the CPU cannot read a host's image";
        check::that(self.source != MaskSource::Host, "source", self.source, allowed)
    }

    /// Checks that its textures can hold what it reads from them.
    pub(crate) fn check_formats<'a>(&self, get: impl Fn(TextureId) -> &'a Texture) -> Result {
        if let Some(explored) = self.explored {
            let format = get(explored.texture).format();
            check::that(format == TexelFormat::R8, "explored.texture", format, "R8")?;
        }
        let Some(format) = self.texture().map(|texture| get(texture).format()) else {
            return Ok(());
        };
        if self.fill_light.is_some() && self.canvas().is_none() && format.channels() < 4 {
            let allowed = "left out, since the texture does not have four channels";
            return Err(check::invalid("fill_light", format_args!("set"), allowed));
        }
        if let Some(Boundary { level, scale, .. }) = self.boundary.filter(|_| format.is_integer()) {
            let (can_be_dark, side) = match scale > 0.0 {
                true => (level > 0.0, "above 0"),
                false => (level < 1.0, "below 1"),
            };
            let allowed = format_args!(
                "{side}: this texture holds only 0 to 1, so the mask could never be dark (try 0.5)"
            );
            check::that(can_be_dark, "boundary.level", level, allowed)?;
        }
        Ok(())
    }

    pub(crate) fn check(&self) -> Result {
        check::positive("size", self.size)?;
        check::coordinate("center", self.center)?;
        check::share("sun", self.sun)?;
        check::share("lit_sun", self.lit_sun)?;
        check::share("fill", self.fill)?;
        if let Some(heights @ [low, high]) = self.heights {
            check::that(low < high, "heights", heights, "a lower height and then a higher")?;
        }
        self.boundary.as_ref().map_or(Ok(()), Boundary::check)?;
        self.ground_fog.as_ref().map_or(Ok(()), GroundFog::check)?;
        if let Some(canvas) = self.canvas() {
            check::resolution(canvas.resolution)?;
            let decodable = canvas.texture.is_none() || self.boundary.is_some();
            check::that(
                decodable,
                "boundary",
                format_args!("missing"),
                "set, to paint over a texture",
            )?;
        }
        if let Some(light) = self.fill_light {
            check::factor("fill_light.intensity", light.intensity)?;
        }
        if let Some(fog) = self.fog {
            check::factor("fog.color", fog.color.unwrap_or_default())?;
            check::coordinate("fog.start", fog.start.unwrap_or_default())?;
            check::within("fog.end", fog.end.unwrap_or_default(), 0.0, f32::INFINITY)?;
        }
        if let Some(cut) = self.local_lights {
            check::coordinate("local_lights.height", cut.height)?;
            check::length("local_lights.fade", cut.fade)?;
        }
        if let Some(explored) = self.explored {
            check::positive("explored.size", explored.size)?;
            check::coordinate("explored.center", explored.center)?;
            check::share("explored.brightness", explored.brightness)?;
        }
        Ok(())
    }
}
