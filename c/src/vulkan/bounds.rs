//! The host's own objects, which it has classified without adding them to the scene.

use bytemuck::Pod;
use zonelight::{Bounds, Classification, glam::Affine3A};

use crate::{prelude::*, scene::object::ZlZoning};

/// An oriented box in the world, with its masks: an element of `ZlFrame::bounds`.
/// It is GLSL's `ZlBounds`, so your compute shaders may write it too.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ZlBounds {
    pub center: ZlVec3,
    /// A `ZlZoning`.
    pub zoning: u32,
    /// From the centre to a face.
    pub half_x: ZlVec3,
    pub zone_mask: u32,
    pub half_y: ZlVec3,
    pub light_mask: u32,
    pub half_z: ZlVec3,
    pub shadow_mask: u32,
}

/// What was found for one object. It is GLSL's `ZlClassification`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ZlClassification {
    /// One more than the zone's `index`, or 0 for the default zone.
    pub zone: u32,
    /// The object's and the zone's, ANDed.
    pub light_mask: u32,
    /// Likewise.
    pub shadow_mask: u32,
    pub internal: [u32; 5],
    /// The zones that blend at the object, best first, and numbered as `zone` is.
    pub layer_zones: [u16; 4],
    /// Out of 65535.
    pub layer_weights: [u16; 4],
}

const _: () = assert!(size_of::<ZlClassification>() == size_of::<Classification>());

/// The bounds of a box in some object's space, under its transform, with every mask bit set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_bounds_of(
    transform: *const ZlMatrix,
    local: ZlBox,
    zoning: ZlZoning,
    bounds: *mut ZlBounds,
) -> ZlStatus {
    entry(|| {
        let transform: Affine3A = pointers::value(transform, "transform")?.to_rust()?;
        let placed = Bounds::new(transform, local.to_rust()?, zoning.to_rust()?);
        Output::new(bounds, "bounds")?.set(bytemuck::cast(placed))
    })
}
