//! The light that a zone's probes give a point. `probes.glsl` is the GPU's side.
//!
//! Having no eye to step toward, this side takes the darkest probe in a nook that none sees.

use glam::{IVec3, UVec3, Vec3};

use super::{obb::Point, zone_box::ZoneBox};
use crate::scene::{ProbeGrid, Zone, probes::Probe};

/// Cells along its normal at which a surface is looked up.
const LIFT: f32 = 0.05;
/// Cells that a plane's offset spans to either side.
pub const PLANE_RANGE: f32 = 2.0;
/// Cells over which a probe fades out before a plane whose normal is of unit length.
const PLANE_FADE: f32 = 0.06;

/// What a white surface reflects of a zone's probes.
pub fn light_at(zone: &Zone, bounds: &ZoneBox, point: Point, normal: Vec3) -> Vec3 {
    let Some(probes) = &zone.probes else { return Vec3::ZERO };
    let place = bounds.local(point) / zone.transform.scale.abs();
    let light = |grid: &ProbeGrid| grid.light_at(place, bounds.along_axes(normal));
    let first = probes.baked.as_ref().map_or(Vec3::ZERO, light);
    probes.second.as_ref().map_or(first, |second| first.lerp(light(second), probes.fade))
}

impl ProbeGrid {
    /// In the zone's own space.
    pub(crate) fn light_at(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let lattice = self.lattice;
        let last = (lattice.counts - 1).as_vec3();
        let place = (point - lattice.span.min) / lattice.cell() + normal * LIFT;
        let place = place.clamp(Vec3::ZERO, last);
        let first = place.floor().min(last - 1.0).as_uvec3();
        let (mut sum, mut total) = (Vec3::ZERO, 0.0);
        for corner in (0..8).map(|bits| first + UVec3::new(bits & 1, bits >> 1 & 1, bits >> 2)) {
            let probe = &self.probes[corner.dot(lattice.strides()) as usize];
            let aside = place - corner.as_vec3();
            let light = probe.light_on(normal);
            let weight = (1.0 - aside.abs()).element_product() * probe.sight(aside, light);
            sum += light * weight;
            total += weight;
        }
        sum / total
    }
}

impl Probe {
    /// 1 where it sees a point, and next to nothing behind a plane. That little decides only in a
    /// nook that no probe sees, and favours the darkest.
    fn sight(&self, aside: Vec3, light: Vec3) -> f32 {
        let clearance = |&plane: &u32| {
            let [x, y, z, offset] = plane.to_le_bytes().map(|byte| f32::from(byte as i8) / 127.0);
            offset * PLANE_RANGE - Vec3::new(x, y, z).dot(aside)
        };
        let clear = self.planes.iter().map(clearance).fold(f32::MAX, f32::min) / PLANE_FADE;
        let hidden = (1.0 - clear.min(0.0)).powi(2) * (light.element_sum() + 1e-6);
        clear.clamp(0.0, 1.0) + 1e-15 / hidden
    }

    /// Between the three stored directions round `normal`: an axis, an edge and a corner.
    fn light_on(&self, normal: Vec3) -> Vec3 {
        let mut axes = [0, 1, 2];
        axes.sort_by(|&a, &b| normal[b].abs().total_cmp(&normal[a].abs()));
        let [most, middle, least] = axes.map(|axis| normal[axis].abs());
        let weights = [most - middle, (middle - least) * 2f32.sqrt(), least * 3f32.sqrt()];
        let (mut cell, mut sum) = (IVec3::ONE, Vec3::ZERO);
        for (axis, weight) in axes.into_iter().zip(weights) {
            cell[axis] += normal[axis].signum() as i32;
            sum += unpack_rgb9e5(self.light[cell.dot(IVec3::new(1, 3, 9)) as usize]) * weight;
        }
        sum / weights.iter().sum::<f32>()
    }
}

pub fn unpack_rgb9e5(word: u32) -> Vec3 {
    let mantissas = UVec3::new(word, word >> 9, word >> 18) & 511;
    mantissas.as_vec3() * f32::from_bits(((word >> 27) + 103) << 23)
}
