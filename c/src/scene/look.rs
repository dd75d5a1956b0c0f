//! The light and air of a zone.

use zonelight::{Fog, Haze, HazeBillow, HeightFog, Look};

use crate::prelude::*;

/// Linear fog by distance. For none, make `start` 1e8 and `end` infinite.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlFog {
    /// It is also the background, where this zone holds the far point.
    pub color: ZlVec3,
    /// Metres at which it begins.
    pub start: f32,
    /// Metres at which nothing shows through. It is pulled in to the camera's far plane.
    pub end: f32,
    /// How strongly each sun glows in it.
    pub sun_scatter: f32,
}

twins!(ZlFog, Fog = Fog::default(), {
    color,
    start,
    end,
    sun_scatter,
});

/// A level band of the fog's colour.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlHeightFog {
    /// The band's middle, along the zone's own y.
    pub level: f32,
    /// The inverse of its half width.
    pub scale: f32,
    /// Metres over which it fades in from the eye.
    pub ramp: f32,
}

twins!(ZlHeightFog, HeightFog = HeightFog::default(), {
    level,
    scale,
    ramp,
});

/// Drifting noise that thickens and thins a haze.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlHazeBillow {
    /// From 0 to 1, at which the density runs from none to double.
    pub amount: f32,
    /// Metres from one billow to the next.
    pub spacing: f32,
    /// Metres a second, by `ZlSettings::time`.
    pub wind: ZlVec3,
}

twins!(ZlHazeBillow, HazeBillow = HazeBillow::default(), {
    amount,
    spacing as size,
    wind,
});

/// Air that fills a zone's shape, and is seen from inside and out.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlHaze {
    pub color: ZlVec3,
    /// Extinction per metre, for red, green and blue.
    pub density: ZlVec3,
    /// Metres over which it fades at the zone's surface.
    pub blend: f32,
    pub has_blend_faces: ZlBool,
    /// On a box, in place of `blend`: -x, +x, -y, +y, -z and +z.
    pub blend_faces: [f32; 6],
    /// Above `level`, it thins by a factor of e in `1 / falloff` metres.
    pub falloff: f32,
    /// The height up to which it is whole, along the zone's own y.
    pub level: f32,
    pub has_billow: ZlBool,
    pub billow: ZlHazeBillow,
    /// The share of the light that it takes which it sends on. Zero leaves it unlit.
    pub scatter: ZlVec3,
    /// From -0.9, which sends light back, to 0.9, which sends it onward.
    pub anisotropy: f32,
    /// Optional: a 3D texture over the zone's box, whose red multiplies the density.
    pub texture: ZlId,
}

twins!(ZlHaze, Haze = Haze::default(), {
    color,
    density,
    blend,
    blend_faces if has_blend_faces,
    falloff,
    level,
    billow if has_billow,
    scatter,
    anisotropy,
    texture,
});

/// The light and air of a zone, or of the default zone.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlLook {
    /// A surface reflects `albedo * ambient`.
    pub ambient: ZlVec3,
    pub has_ambient_ground: ZlBool,
    /// The ambient for surfaces that face down.
    pub ambient_ground: ZlVec3,
    pub fog: ZlFog,
    pub has_height_fog: ZlBool,
    pub height_fog: ZlHeightFog,
    pub has_haze: ZlBool,
    pub haze: ZlHaze,
    /// ANDed with each object's.
    pub light_mask: u32,
    /// ANDed with each object's.
    pub shadow_mask: u32,
    /// Multiplies the scene's, by this zone's weight at the eye.
    pub exposure: f32,
    /// A 3D `texture` multiplies the ambient, and a cube adds irradiance and reflections.
    pub texture_lighting: ZlBool,
    /// Multiplies `texture`, as light and as the sky.
    pub texture_intensity: f32,
    /// Likewise.
    pub texture_tint: ZlVec3,
    /// Radians by which a cube is turned about the world's y.
    pub texture_turn: f32,
    /// Optional: a cube or a 3D texture.
    pub texture: ZlId,
}

twins!(ZlLook, Look = Look::new([0.0; 3]), {
    ambient,
    ambient_ground if has_ambient_ground,
    fog,
    height_fog if has_height_fog,
    haze if has_haze,
    light_mask,
    shadow_mask,
    exposure,
    texture_lighting,
    texture_intensity,
    texture_tint,
    texture_turn,
    texture,
});
