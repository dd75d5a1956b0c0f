//! Choices that hold for the whole picture.

use super::{check, error::Result, limits, setters::setters};

/// The curve from scene light to display light.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tonemap {
    /// No curve: a float target keeps values above 1, and any other clips them.
    None,
    /// Khronos PBR Neutral. It takes away the 4% that a brightly lit non-metal reflects, and so
    /// deepens dark colours.
    #[default]
    Neutral,
    /// AgX, which takes bright colours gently to white.
    Agx,
    /// Leaves light under 0.6 as it is, and eases what is brighter toward white.
    Shoulder,
}

/// Dims fill light where nearby surfaces block it, as far as the depth buffer shows them.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Occlusion {
    /// Metres within which a surface blocks.
    pub radius: f32,
    /// At 1, light is dimmed by the share that is blocked.
    pub strength: f32,
}

impl Occlusion {
    /// Occlusion within `radius` metres.
    pub fn new(radius: f32, strength: f32) -> Self {
        Self { radius, strength }
    }
}

impl Default for Occlusion {
    fn default() -> Self {
        Self::new(1.0, 1.0)
    }
}

/// Trades shadow resolution for speed. It never changes how far a player can see.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quality {
    /// Cascades of 1024 texels, and local shadow maps of 256.
    Low,
    /// Cascades of 2048 texels, and local shadow maps of 512.
    #[default]
    Medium,
    /// Cascades of 4096 texels, and local shadow maps of 1024.
    High,
}

/// What fog's `start` and `end` measure.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FogDistance {
    /// Depth along the camera's forward axis.
    #[default]
    Depth,
    /// Distance from the eye, which does not change as the camera turns.
    Radial,
}

/// The zone of whatever lies in none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fallback {
    /// The [`DefaultZone`](crate::DefaultZone).
    #[default]
    Default,
    /// The camera's zone.
    Camera,
}

/// A scene file's `[render]` table.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The curve applied after exposure.
    pub tonemap: Tonemap,
    /// Multiplies all light.
    pub exposure: f32,
    /// Smooths edges within the frame, with no history.
    pub antialias: bool,
    /// The share of light that is spread into a glow, 0 to 1.
    pub bloom: f32,
    /// Seconds, for what the wind moves.
    pub time: f64,
    /// Shadow resolution.
    pub quality: Quality,
    /// What fog measures.
    pub fog_distance: FogDistance,
    /// The zone of whatever lies in none.
    pub fallback: Fallback,
    /// Metres of view depth that the suns' shadows cover, if the far plane is not nearer.
    pub shadow_distance: f32,
    /// The budget for local shadows: a spot light takes one map, and a point light six. Where
    /// a scene asks for more, maps shrink with their size on screen, and eight times as many fit.
    pub local_shadow_maps: u32,
    /// Ambient occlusion.
    pub occlusion: Option<Occlusion>,
    /// Skips what other objects or opaque fog hide. The picture is the same without it.
    pub occlusion_culling: bool,
    /// Pixels by which a mesh's [level of detail](crate::Lod) may stray from it, up to 16. At 0,
    /// meshes are drawn whole.
    pub lod_error: f32,
}

setters!(Settings {
    with_tonemap => tonemap: Tonemap,
    with_exposure => exposure: f32,
    with_antialias => antialias: bool,
    with_bloom => bloom: f32,
    with_time => time: f64,
    with_quality => quality: Quality,
    with_fog_distance => fog_distance: FogDistance,
    with_fallback => fallback: Fallback,
    with_shadow_distance => shadow_distance: f32,
    with_local_shadow_maps => local_shadow_maps: u32,
    with_occlusion => Some occlusion: Occlusion,
    with_occlusion_culling => occlusion_culling: bool,
    with_lod_error => lod_error: f32,
});

impl Default for Settings {
    fn default() -> Self {
        Self {
            tonemap: Tonemap::default(),
            exposure: 1.0,
            antialias: true,
            bloom: 0.0,
            time: 0.0,
            quality: Quality::default(),
            fog_distance: FogDistance::default(),
            fallback: Fallback::default(),
            shadow_distance: 250.0,
            local_shadow_maps: 48,
            occlusion: None,
            occlusion_culling: true,
            lod_error: 1.0,
        }
    }
}

impl Settings {
    pub(crate) fn check(&self) -> Result {
        check::factor("exposure", self.exposure)?;
        check::share("bloom", self.bloom)?;
        check::that(self.time.abs() <= 1e12, "time", self.time, "from -1e12 to 1e12")?;
        check::positive("shadow_distance", self.shadow_distance)?;
        check::within("lod_error", self.lod_error, 0.0, 16.0)?;
        if let Some(occlusion) = self.occlusion {
            check::positive("occlusion.radius", occlusion.radius)?;
            check::factor("occlusion.strength", occlusion.strength)?;
        }
        let maps = self.local_shadow_maps as usize;
        let most = limits::LOCAL_SHADOW_MAPS;
        check::that(maps <= most, "local_shadow_maps", maps, format_args!("from 0 to {most}"))
    }
}
