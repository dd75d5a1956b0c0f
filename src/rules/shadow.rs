//! Where shadow maps lie: a sun's cascades, and a local light's faces.

use glam::{DVec3, Mat3, Mat4, Vec3, Vec4};

use super::view_projection::{ViewProjection, clip_planes};
use crate::scene::{Light, LightId, LightKind, Quality, Scene};

pub const CASCADES: usize = 4;
/// The last share of each cascade's depth, over which it fades into the next.
pub const CASCADE_FADE: f32 = 0.1;
/// Texels kept at the edge of each map for the filter and the normal offset.
const BORDER_TEXELS: f32 = 6.0;
/// A wider spot takes six maps, as a point light does: one would be too coarse in the middle.
const WIDEST_SINGLE_MAP: f32 = 60.5 * std::f32::consts::PI / 180.0;
/// Metres from a local light within which nothing casts.
pub const LOCAL_NEAR: f32 = 0.02;

impl Quality {
    pub(crate) fn cascade_side(self) -> u32 {
        4 * self.local_shadow_side()
    }

    pub(crate) fn local_shadow_side(self) -> u32 {
        match self {
            Self::Low => 256,
            Self::Medium => 512,
            Self::High => 1024,
        }
    }
}

/// The view depths that a view's cascades span.
#[derive(Debug, Clone, Copy, Default)]
pub struct CascadeDepths {
    /// What the shadow distance, and each cascade's fade, are measured from.
    pub zero: f32,
    pub ends: [f32; CASCADES],
}

impl Scene {
    /// The directional lights that a camera sees, in order.
    pub(crate) fn suns(&self, view_mask: u32) -> impl Iterator<Item = (LightId, &Light)> {
        let suns = self.directional.iter().map(|&id| (id, &self.lights[id]));
        suns.filter(move |(_, sun)| sun.view_mask & view_mask != 0)
    }
}

impl CascadeDepths {
    /// With the near plane taken to lie at the depth `start`.
    pub fn new(projection: &ViewProjection, distance: f32, start: f32) -> Self {
        let zero = start - projection.near;
        let far = projection.far.min(zero + distance).max(start + 1e-3);
        // Under perspective a pixel grows with depth, so each cascade reaches three times the last.
        let shares = if projection.orthographic {
            [0.25, 0.5, 0.75, 1.0]
        } else {
            [1.0 / 27.0, 1.0 / 9.0, 1.0 / 3.0, 1.0]
        };
        Self { zero, ends: shares.map(|share| start + (far - start) * share) }
    }

    /// Where a cascade starts to fade into the next.
    fn fade_start(&self, cascade: usize) -> f32 {
        self.ends[cascade] - (self.ends[cascade] - self.zero) * CASCADE_FADE
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Cascade {
    /// From an offset from the eye. Depth is 1 nearest the sun.
    pub clip_from_offset: Mat4,
    /// Inward planes, relative to the eye, that bound the map's receivers plus `margin`.
    pub receivers: [Vec4; 6],
    /// Metres from a surface within which the filter and the normal offset read.
    pub margin: f32,
}

/// Fits a sphere round each slice of the view, so that turning does not resize it, and moves it in
/// whole texels of the world, so that moving does not resample it. `origin` is the scene's.
pub fn cascades(
    projection: &ViewProjection,
    origin: DVec3,
    depths: CascadeDepths,
    direction: Vec3,
    side: u32,
) -> [Cascade; CASCADES] {
    let to_sun = -direction.normalize();
    let (right, up) = to_sun.any_orthonormal_pair();
    let axes = Mat3::from_cols(right, up, to_sun).transpose();
    std::array::from_fn(|index| {
        let start = index
            .checked_sub(1)
            .map_or(depths.zero + projection.near, |last| depths.fade_start(last));
        let (center, radius) =
            bounding_sphere(projection.corners(start), projection.corners(depths.ends[index]));
        // In steps, so that rounding and jitter do not change the texel's size.
        let radius = ((radius.log2() * 16.0).ceil() / 16.0).exp2();
        let texel = 2.0 * radius / (side as f32 - 2.0 * BORDER_TEXELS);
        let half = texel * side as f32 / 2.0;

        let turned = |point: Vec3| axes.as_dmat3() * point.as_dvec3();
        let eye = axes.as_dmat3() * (origin + projection.eye.as_dvec3());
        let step = f64::from(texel);
        let snapped: DVec3 = ((eye + turned(center)) / step).round() * step - eye;
        let clip_from_offset = Mat4::from_translation(Vec3::Z / 2.0)
            * Mat4::from_scale(Vec3::new(1.0, 1.0, 0.5) / half)
            * Mat4::from_translation(-snapped.as_vec3())
            * Mat4::from_mat3(axes);
        let [left, right, top, bottom, ..] = clip_planes(&projection.clip_from_offset);
        let [near, far] =
            [projection.forward.extend(-start), (-projection.forward).extend(depths.ends[index])];
        let margin = BORDER_TEXELS * texel;
        let receivers = [left, right, top, bottom, near, far].map(|plane| plane + Vec4::W * margin);
        Cascade { clip_from_offset, receivers, margin }
    })
}

fn bounding_sphere(near: [Vec3; 4], far: [Vec3; 4]) -> (Vec3, f32) {
    let [front, back] = [near, far].map(|corners| corners.iter().sum::<Vec3>() / 4.0);
    let spread = far[0].distance_squared(back) - near[0].distance_squared(front);
    let along = 0.5 + spread / (2.0 * front.distance_squared(back).max(1e-12));
    let center = front.lerp(back, along.clamp(0.0, 1.0));
    (center, near.iter().chain(&far).map(|corner| corner.distance(center)).fold(1e-4, f32::max))
}

impl Light {
    /// How many maps a local light's shadow takes.
    pub(crate) fn shadow_faces(&self) -> u32 {
        if self.kind == LightKind::Spot && self.cone[1] <= WIDEST_SINGLE_MAP { 1 } else { 6 }
    }

    /// The tangent of half the angle that each map spans, border included.
    pub(crate) fn shadow_tangent(&self, side: u32) -> f32 {
        let lit = if self.shadow_faces() == 1 { self.cone[1].tan() } else { 1.0 };
        lit / (1.0 - 2.0 * BORDER_TEXELS / side as f32)
    }

    /// From an offset from the light, with depth `LOCAL_NEAR / distance`. `shadow.glsl` picks the
    /// face and builds its axes in the same way.
    pub(crate) fn shadow_clip_from_offset(&self, face: u32, side: u32) -> Mat4 {
        let forward = match self.shadow_faces() {
            1 => self.direction.normalize(),
            _ => Vec3::AXES[face as usize / 2] * if face.is_multiple_of(2) { 1.0 } else { -1.0 },
        };
        let right =
            forward.cross(if forward.y.abs() < 0.9 { Vec3::Y } else { Vec3::X }).normalize();
        let [x, y] = [right, forward.cross(right)]
            .map(|axis| (axis / self.shadow_tangent(side)).extend(0.0));
        Mat4::from_cols(x, y, Vec4::W * LOCAL_NEAR, forward.extend(0.0)).transpose()
    }
}
