//! Lights and their shadows.

use std::mem::offset_of;

use bytemuck::Zeroable;
use glam::{Mat4, UVec4, Vec3, Vec4};

use super::{ENDLESS, object::group_number, twins};
use crate::{
    rules::shadow::{CASCADES, Cascade},
    scene::{Light, LightKind},
};

twins! {
    pub struct GpuLight as "ZlLight" {
        position: Vec3,
        inverse_range_squared: f32,
        radiance: Vec3,
        light_mask: u32,
        direction: Vec3,
        cone_scale: f32,
        cone_offset: f32,
        cos_outer: f32,
        range: f32,
        view_mask: u32,
        shadow_layer: u32,
        shadow_faces: u32,
        shadow_tangent: f32,
        scatter: f32,
    }

    pub struct Hider as "Hider" {
        hides: u32,
        view_mask: u32,
        group: u32,
        until_explored: u32,
    }

    pub struct Sun as "ZlSun" {
        to_sun: Vec3,
        light_mask: u32,
        radiance: Vec3,
        fill: f32,
        bounce: Vec3,
        shadow: i32,
    }

    pub struct SunShadow as "ZlSunShadow" {
        right: Vec4,
        up: Vec4,
        cascades: Mat4,
    }
}

impl GpuLight {
    /// A directional light leaves its slot empty: the view carries it.
    pub fn of(light: &Light) -> Self {
        let range = light.range.min(ENDLESS);
        let point = Self {
            position: light.position,
            inverse_range_squared: range.powi(-2),
            radiance: light.color * light.intensity,
            light_mask: light.light_mask,
            cone_offset: 1.0,
            cos_outer: -1.0,
            range,
            view_mask: light.view_mask,
            scatter: light.scatter,
            ..Self::zeroed()
        };
        match light.kind {
            LightKind::Directional => Self::zeroed(),
            LightKind::Point => point,
            LightKind::Spot => {
                let [cos_inner, cos_outer] = light.cone.map(f32::cos);
                // As steep as an `f32` cosine can tell apart, for a cone with a hard edge.
                let cone_scale = 1.0 / (cos_inner - cos_outer).max(1e-6);
                let direction = light.direction.normalize();
                Self {
                    direction,
                    cone_scale,
                    cone_offset: -cos_outer * cone_scale,
                    cos_outer,
                    ..point
                }
            }
        }
    }
}

/// The last 16 bytes of a [`GpuLight`], which say where its maps are.
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, Zeroable)]
#[repr(transparent)]
pub struct ShadowRow(UVec4);

impl ShadowRow {
    /// For maps of `side` texels, which is a whole map's after so many `halvings`. `first` counts
    /// maps of that size.
    pub fn of(light: &Light, first: u32, halvings: u32, side: u32) -> Self {
        let tangent = light.shadow_tangent(side).to_bits();
        let place = halvings << 24 | first;
        Self(UVec4::new(place, light.shadow_faces(), tangent, light.scatter.to_bits()))
    }

    /// The same light's, with no maps.
    pub fn without_shadow(self) -> Self {
        Self(UVec4::ZERO.with_w(self.0.w))
    }

    /// Its index among the rows of the lights' table.
    pub fn index(slot: u32) -> u32 {
        let byte = slot as usize * size_of::<GpuLight>() + offset_of!(GpuLight, shadow_layer);
        (byte / size_of::<Self>()) as u32
    }
}

impl Hider {
    pub fn of(light: &Light) -> Self {
        Self {
            hides: light.hides().into(),
            view_mask: light.view_mask,
            group: group_number(light.group),
            until_explored: (!light.hide_in_dark).into(),
        }
    }
}

impl Sun {
    pub fn of(light: &Light, shadow: Option<usize>) -> Self {
        Self {
            to_sun: -light.direction.normalize(),
            light_mask: light.light_mask,
            radiance: light.color * light.intensity,
            fill: light.fill.into(),
            bounce: light.bounce,
            shadow: shadow.map_or(-1, |index| index as i32),
        }
    }

    /// Adds nothing, where a shader has one sun compiled in and the view sees none.
    pub fn none() -> Self {
        Self { to_sun: Vec3::Y, shadow: -1, ..Self::zeroed() }
    }
}

impl SunShadow {
    /// The cascades share their axes, so each is only a shift and a scale.
    pub fn of(cascades: &[Cascade; CASCADES], zero_depth: f32) -> Self {
        let axis = |row| cascades[0].clip_from_offset.row(row).truncate().normalize().extend(0.0);
        let length = |row| cascades[0].clip_from_offset.row(row).truncate().length();
        let [a, b, c, d] = cascades.map(|Cascade { clip_from_offset: matrix, .. }| {
            matrix.w_axis.with_w(matrix.row(0).truncate().length())
        });
        Self {
            right: axis(0).with_w(zero_depth),
            up: axis(1).with_w(length(2) / length(0)),
            cascades: Mat4::from_cols(a, b, c, d),
        }
    }
}
