//! The light mask, its ground fog, and the pictures that they read.

use bytemuck::Zeroable;
use glam::{DVec2, UVec2, UVec3, Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{ENDLESS, flags, twins};
use crate::{
    rules::planar::Planar,
    scene::{Boundary, Filter, GroundFog, LightMask, Scene, limits},
};

/// Billows along a side of the square after which they repeat.
const BILLOW_PERIOD: f64 = 32.0;
/// The waves that bend the billows drift this much faster than the wind.
const BILLOW_ROLL: f64 = 1.7;

twins! {
    pub struct GpuPlanar as "ZlPlanar" {
        pub eye_place: Vec2,
        pub texels_per_metre: Vec2,
        pub last_place: Vec2,
        pub shift: Vec2,
        pub extent: Vec2,
        pub base: f32,
        pub scale: f32,
        pub vacant_red: f32,
        pub nearest: u32,
        pub first_cell: u32,
        pub cell_texels: f32,
    }

    pub struct GpuMask as "ZlMask" {
        sun: f32,
        lit_sun: f32,
        fill: f32,
        blend_width: f32,
        band_color: Vec3,
        band_width: f32,
        rim_color: Vec3,
        rim_width: f32,
        fog_color: Vec3,
        band_opacity: f32,
        fog_start: f32,
        fog_end: f32,
        fill_light: f32,
        flags: MaskFlags,
        local_height: f32,
        local_fade: f32,
        explored_brightness: f32,
        explored_width: f32,
    }

    pub struct GpuGroundFog as "ZlGroundFog" {
        color: Vec3,
        density: f32,
        height: f32,
        softness: f32,
        depth: f32,
        glow: f32,
        billow_phase: Vec4,
        billow_height: f32,
        billow_size: f32,
        glow_reach: f32,
        reserved: f32,
        bounds: Vec2,
        padding: Vec2,
    }

    pub struct GpuStorey as "ZlStorey" {
        pub mask: GpuMask,
        pub ground_fog: GpuGroundFog,
        pub mask_map: GpuPlanar,
        pub sun_map: GpuPlanar,
        pub ground_map: GpuPlanar,
        pub explored_map: GpuPlanar,
        pub fog_scatter: Vec3,
        pub fog_anisotropy: f32,
        pub padding: Vec3,
        pub ground_level: f32,
    }

    pub struct StoreyHeights as "ZlStoreyHeights" {
        lows: [Vec4; limits::VIEW_MASKS / 4],
        highs: [Vec4; limits::VIEW_MASKS / 4],
        padding: UVec3,
        pub background: u32,
    }
}

flags! {
    pub struct MaskFlags(u32) as "ZL_MASK_" {
        BOUNDARY = 0,
        FOG_COLOR = 1,
        FOG_START = 2,
        FOG_END = 3,
        WALLS = 4,
        CONCEALS = 5,
    }
}

impl GpuPlanar {
    /// A map whose value is its red, undecoded, sampled at offsets from `eye`.
    pub fn of(planar: &Planar, eye: DVec2) -> Self {
        Self {
            eye_place: ((eye - planar.corner) / planar.texel - 0.5).as_vec2(),
            texels_per_metre: planar.texel.recip().as_vec2(),
            last_place: (planar.resolution - 1).as_vec2(),
            extent: planar.resolution.as_vec2(),
            scale: 1.0,
            nearest: (planar.filter == Filter::Nearest).into(),
            ..Self::zeroed()
        }
    }

    /// A map that is `value` everywhere, read from a placeholder of one texel.
    pub fn constant(value: f32) -> Self {
        // With a scale of 0 its one cell has no slope, whatever the survey's buffer holds.
        Self { extent: Vec2::ONE, base: value, cell_texels: 1.0, ..Self::zeroed() }
    }

    pub fn decoded(self, boundary: Option<Boundary>) -> Self {
        boundary.map_or(self, |Boundary { level, scale, .. }| Self {
            base: -level * scale,
            scale,
            ..self
        })
    }

    pub fn resolution(&self) -> UVec2 {
        self.last_place.as_uvec2() + 1
    }

    /// Cells along x and z of its survey.
    pub fn cells(&self) -> UVec2 {
        (self.last_place / self.cell_texels).ceil().max(Vec2::ONE).as_uvec2()
    }
}

impl GpuMask {
    /// Dims nothing.
    pub fn none() -> Self {
        Self {
            sun: 1.0,
            lit_sun: 1.0,
            fill: 1.0,
            local_height: -ENDLESS,
            explored_width: 1.0,
            ..Self::zeroed()
        }
    }

    pub fn of(scene: &Scene, mask: &LightMask) -> Self {
        let boundary = mask.shaded_boundary();
        let fog = mask.fog.unwrap_or_default();
        let mut packed = Self {
            sun: mask.sun,
            lit_sun: mask.lit_sun,
            fill: mask.fill,
            blend_width: boundary.map_or(0.0, |boundary| boundary.blend_width),
            fog_color: fog.color.unwrap_or_default(),
            fog_start: fog.start.unwrap_or(0.0),
            fog_end: fog.end.unwrap_or(0.0).min(ENDLESS),
            fill_light: mask.fill_light.map_or(0.0, |light| light.intensity),
            flags: MaskFlags::BOUNDARY.when(boundary.is_some())
                | MaskFlags::FOG_COLOR.when(fog.color.is_some())
                | MaskFlags::FOG_START.when(fog.start.or(fog.end).is_some())
                | MaskFlags::FOG_END.when(fog.end.is_some())
                | MaskFlags::WALLS.when(mask.has_walls(scene)),
            ..Self::none()
        };
        if let Some(band) = boundary.and_then(|boundary| boundary.band) {
            packed.band_color = band.color;
            packed.band_width = band.width;
            packed.band_opacity = band.opacity;
        }
        if let Some(rim) = boundary.and_then(|boundary| boundary.rim) {
            packed.rim_color = rim.color;
            packed.rim_width = rim.width;
        }
        if let Some(cut) = mask.local_lights {
            packed.local_height = cut.height;
            packed.local_fade = cut.fade;
        }
        if let Some(explored) = mask.explored {
            packed.flags |= MaskFlags::CONCEALS.when(explored.conceal);
            packed.explored_brightness = explored.brightness;
            packed.explored_width = explored.boundary(scene, mask).blend_width;
        }
        packed
    }
}

impl GpuStorey {
    /// Dims nothing, over level ground at `ground_level` from the eye.
    pub fn none(ground_level: f32) -> Self {
        Self {
            mask: GpuMask::none(),
            mask_map: GpuPlanar::constant(1.0),
            sun_map: GpuPlanar::constant(1.0),
            ground_map: GpuPlanar::constant(ground_level),
            explored_map: GpuPlanar::constant(-1.0),
            ground_level,
            ..Self::zeroed()
        }
    }
}

impl StoreyHeights {
    /// For a view's masks, in order. The storey after those with heights holds the rest.
    pub fn of<'a>(masks: impl Iterator<Item = &'a LightMask>, eye_y: f32) -> Self {
        let everywhere = |y: f32| [Vec4::splat(y); _];
        let mut packed =
            Self { lows: everywhere(-ENDLESS), highs: everywhere(ENDLESS), ..Self::zeroed() };
        for (storey, heights) in masks.filter_map(|mask| mask.heights).enumerate() {
            let [low, high] = heights.map(|y| (y - eye_y).clamp(-ENDLESS, ENDLESS));
            packed.lows[storey / 4][storey % 4] = low;
            packed.highs[storey / 4][storey % 4] = high;
            packed.background += 1;
        }
        packed
    }
}

impl GpuGroundFog {
    /// `lowest` and `highest` bound the ground's world y.
    pub fn of(
        fog: &GroundFog,
        fill_light: f32,
        [lowest, highest]: [f32; 2],
        eye: Vec3,
        scene: &Scene,
    ) -> Self {
        let billow = fog.billow.unwrap_or_default();
        let lift = fog.billow.map_or(0.0, |billow| billow.height);
        let [carried, rolled] = [1.0, BILLOW_ROLL].map(|pace| {
            let drift = billow.wind.as_dvec2() * scene.settings().time * pace;
            let metres = (scene.origin() + eye.as_dvec3()).xz() - drift;
            (metres / (f64::from(billow.size) * BILLOW_PERIOD)).rem_euclid(DVec2::ONE).as_vec2()
        });
        Self {
            color: fog.color,
            density: fog.density,
            height: fog.height,
            softness: fog.softness,
            depth: fog.depth,
            glow: fog.glow * fill_light,
            billow_phase: Vec4::from((carried, rolled)),
            billow_height: lift,
            billow_size: billow.size,
            glow_reach: fog.glow_reach(),
            bounds: Vec2::new(
                (lowest - eye.y) - fog.depth - fog.softness,
                (highest - eye.y) + fog.height + lift,
            ),
            ..Self::zeroed()
        }
    }
}
