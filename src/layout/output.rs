//! How a picture is tone mapped and encoded for its target.

use glam::IVec2;

use super::{flags, twins};
use crate::scene::{Scene, Tonemap};

twins! {
    #[derive(Default)]
    pub struct OutputEncoding as "OutputEncoding" {
        pub origin: IVec2,
        pub options: OutputOptions,
        pub step: f32,
    }
}

flags! {
    /// A pass that takes these numbers its own options after them.
    pub struct OutputOptions(u32) as "OPTION_" {
        NEUTRAL = 0,
        AGX = 1,
        ENCODE_UNORM = 2,
        ENCODE_SRGB = 3,
        SHOULDER = 4,
    }
}

/// What a view shows: the picture, or false colours that explain it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugView {
    /// The picture.
    #[default]
    Final,
    /// A colour for each zone, grey for the default, with every zone's wireframe.
    Zones,
    /// How lit the mask shows each surface.
    Mask,
    /// The opacity of fog and haze.
    Fog,
    /// The opacity of ground fog.
    GroundFog,
    /// Surface colour, unlit.
    Albedo,
    /// World normals, from -1 to 1 as 0 to 1.
    Normals,
    /// View depth on a logarithmic scale, with near as white.
    Depth,
    /// How many point and spot lights reach each pixel: blue for one, to red for 32.
    Lights,
    /// The light that haze and ground fog scatter toward the eye, exposed.
    LitAir,
    /// What a white surface reflects of its zones' ambient, probes and cubes, after occlusion.
    Ambient,
    /// The picture with no tone map, bloom or antialiasing, as a captured cube needs it.
    Linear,
}

impl DebugView {
    /// Every view.
    pub const ALL: &[Self] = &[
        Self::Final,
        Self::Zones,
        Self::Mask,
        Self::Fog,
        Self::GroundFog,
        Self::Albedo,
        Self::Normals,
        Self::Depth,
        Self::Lights,
        Self::LitAir,
        Self::Ambient,
        Self::Linear,
    ];

    pub(crate) fn is_false_color(self) -> bool {
        !matches!(self, Self::Final | Self::Linear)
    }

    /// As `debug_view.glsl` numbers it.
    pub(crate) fn number(self) -> u32 {
        if self.is_false_color() { self as u32 } else { 0 }
    }

    /// Only the finished picture takes a tone map.
    pub(crate) fn tonemap(self, scene: &Scene) -> Tonemap {
        if self == Self::Final { scene.settings().tonemap } else { Tonemap::None }
    }

    /// As the command's `--view` spells it.
    pub fn name(self) -> &'static str {
        [
            "final",
            "zones",
            "mask",
            "fog",
            "ground-fog",
            "albedo",
            "normals",
            "depth",
            "lights",
            "lit-air",
            "ambient",
            "linear",
        ][self as usize]
    }
}

impl OutputEncoding {
    pub fn with_tonemap(self, tonemap: Tonemap) -> Self {
        let curve = match tonemap {
            Tonemap::None => OutputOptions::empty(),
            Tonemap::Neutral => OutputOptions::NEUTRAL,
            Tonemap::Agx => OutputOptions::AGX,
            Tonemap::Shoulder => OutputOptions::SHOULDER,
        };
        Self { options: self.options | curve, ..self }
    }
}
