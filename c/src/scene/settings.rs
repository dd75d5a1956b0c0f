//! Choices that hold for the whole picture.

use zonelight::{Fallback, FogDistance, Occlusion, Quality, Settings, Tonemap};

use crate::prelude::*;

/// The curve from scene light to display light.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlTonemap(pub u32);

impl ZlTonemap {
    /// A float target keeps values above 1, and any other clips them.
    pub const NONE: ZlTonemap = ZlTonemap(0);
    /// Khronos PBR Neutral.
    pub const NEUTRAL: ZlTonemap = ZlTonemap(1);
    /// AgX, which takes bright colours gently to white.
    pub const AGX: ZlTonemap = ZlTonemap(2);
    /// Leaves light under 0.6 as it is.
    pub const SHOULDER: ZlTonemap = ZlTonemap(3);
}

choices!(ZlTonemap, Tonemap {
    NONE => None,
    NEUTRAL => Neutral,
    AGX => Agx,
    SHOULDER => Shoulder,
});

/// The resolution of a `ZlRenderer`'s shadows.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlQuality(pub u32);

impl ZlQuality {
    pub const LOW: ZlQuality = ZlQuality(0);
    pub const MEDIUM: ZlQuality = ZlQuality(1);
    pub const HIGH: ZlQuality = ZlQuality(2);
}

choices!(ZlQuality, Quality {
    LOW => Low,
    MEDIUM => Medium,
    HIGH => High,
});

/// What fog's `start` and `end` measure.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlFogDistance(pub u32);

impl ZlFogDistance {
    /// Along the camera's forward axis.
    pub const DEPTH: ZlFogDistance = ZlFogDistance(0);
    /// From the eye.
    pub const RADIAL: ZlFogDistance = ZlFogDistance(1);
}

choices!(ZlFogDistance, FogDistance {
    DEPTH => Depth,
    RADIAL => Radial,
});

/// The zone of whatever lies in none.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlFallback(pub u32);

impl ZlFallback {
    pub const DEFAULT: ZlFallback = ZlFallback(0);
    pub const CAMERA: ZlFallback = ZlFallback(1);
}

choices!(ZlFallback, Fallback {
    DEFAULT => Default,
    CAMERA => Camera,
});

/// Dims fill light where nearby surfaces block it.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlOcclusion {
    /// Metres within which a surface blocks.
    pub radius: f32,
    /// At 1, light is dimmed by the share that is blocked.
    pub strength: f32,
}

twins!(ZlOcclusion, Occlusion = Occlusion::default(), {
    radius,
    strength,
});

/// A scene file's `[render]` table.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlSettings {
    pub size: u32,
    pub tonemap: ZlTonemap,
    /// Multiplies all light.
    pub exposure: f32,
    pub antialias: ZlBool,
    /// The share of light that is spread into a glow, 0 to 1.
    pub bloom: f32,
    pub quality: ZlQuality,
    pub fog_distance: ZlFogDistance,
    pub fallback: ZlFallback,
    /// Metres of view depth that the suns' shadows cover.
    pub shadow_distance: f32,
    /// The budget for lamps' shadows. A spot light takes one map, and a point light six.
    pub local_shadow_maps: u32,
    pub has_occlusion: ZlBool,
    pub occlusion: ZlOcclusion,
    /// Skips what is hidden. The picture is the same without it.
    pub occlusion_culling: ZlBool,
    /// Pixels by which a level of detail may stray from its mesh, up to 16.
    pub lod_error: f32,
    /// Seconds, for what the wind moves.
    pub time: f64,
}

twins!(ZlSettings, Settings = Settings::default(), {
    tonemap,
    exposure,
    antialias,
    bloom,
    quality,
    fog_distance,
    fallback,
    shadow_distance,
    local_shadow_maps,
    occlusion if has_occlusion,
    occlusion_culling,
    lod_error,
    time,
});

growable!(ZlSettings);

/// A new scene's settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_settings_init(settings: *mut ZlSettings, size: usize) -> ZlStatus {
    growable::init(settings, size)
}

/// Reads the choices that hold for the whole picture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_settings(
    scene: ZlScene,
    settings: *mut ZlSettings,
    size: usize,
) -> ZlStatus {
    entry(|| Destination::new(settings, size)?.write(Twin::from_rust(scene.read()?.settings())))
}

/// Sets the choices that hold for the whole picture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_set_settings(
    scene: ZlScene,
    settings: *const ZlSettings,
) -> ZlStatus {
    entry(|| {
        let settings = growable::read(settings, "settings")?.to_rust()?;
        Ok(scene.write()?.edit()?.set_settings(settings)?)
    })
}
