//! Directional, point and spot lights.

use zonelight::{Light, LightKind};

use super::{
    item::{self, Description},
    loans::Lender,
};
use crate::prelude::*;

/// The shape of a light.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlLightKind(pub u32);

impl ZlLightKind {
    /// A sun: parallel rays along `direction`.
    pub const DIRECTIONAL: ZlLightKind = ZlLightKind(0);
    /// All ways from `position`.
    pub const POINT: ZlLightKind = ZlLightKind(1);
    /// A `cone` from `position` along `direction`.
    pub const SPOT: ZlLightKind = ZlLightKind(2);
}

choices!(ZlLightKind, LightKind {
    DIRECTIONAL => Directional,
    POINT => Point,
    SPOT => Spot,
});

/// A light. Fields that its kind has no use for are ignored.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlLight {
    pub size: u32,
    pub kind: ZlLightKind,
    pub position: ZlVec3,
    /// The way that the light travels, of any length but zero.
    pub direction: ZlVec3,
    pub color: ZlVec3,
    /// Lux for a sun, or else candela.
    pub intensity: f32,
    /// Metres at which it has faded to nothing. It may be infinite.
    pub range: f32,
    /// A spot's inner and outer half angles.
    pub cone: [f32; 2],
    pub shadows: ZlBool,
    /// The mask dims this directional light as fill, and not as a sun.
    pub fill: ZlBool,
    /// The colour that the ground throws back up from a sun.
    pub bounce: ZlVec3,
    /// Scales the light that it sends into haze and ground fog.
    pub scatter: f32,
    /// A bake counts it.
    pub bake: ZlBool,
    /// Puts a lamp out while the mask is dark at its position.
    pub hide_in_dark: ZlBool,
    /// Likewise, but only until its position is explored.
    pub hide_until_explored: ZlBool,
    /// Chooses the objects that it reaches, and those that cast its shadow.
    pub light_mask: u32,
    /// Only cameras that share a bit of this see its light.
    pub view_mask: u32,
    /// Optional: the box whose centre hides it, in place of its position.
    pub group: ZlId,
}

twins!(ZlLight, Light = blank(), {
    kind,
    position,
    direction,
    color,
    intensity,
    range,
    cone,
    shadows,
    fill,
    bounce,
    scatter,
    bake,
    hide_in_dark,
    hide_until_explored,
    light_mask,
    view_mask,
    group,
});

growable!(ZlLight);
described_by_twin!(ZlLight, Light);

fn blank() -> Light {
    let mut light = Light::point([0.0; 3]);
    light.direction = [0.0, -1.0, 0.0].into();
    light
}

/// A white point light of 1 candela at the origin, which reaches 10 m. Its direction is down.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_light_init(light: *mut ZlLight, size: usize) -> ZlStatus {
    growable::init(light, size)
}

/// Adds a light. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_add_light(
    scene: ZlScene,
    light: *const ZlLight,
    id: *mut ZlId,
) -> ZlStatus {
    item::add(scene, light, id)
}

/// Reads a light.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_light(
    scene: ZlScene,
    id: ZlId,
    light: *mut ZlLight,
    size: usize,
) -> ZlStatus {
    item::get(scene, id, light, size)
}

/// Changes a light, which keeps its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_replace_light(
    scene: ZlScene,
    id: ZlId,
    light: *const ZlLight,
) -> ZlStatus {
    item::replace(scene, id, light)
}
