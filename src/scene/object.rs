//! A mesh placed in the world with a material.

use std::sync::Arc;

use glam::Affine3A;

use super::{Aabb, GroupId, MaterialId, MeshId, ZoneId, setters::setters};

/// How an object finds its zone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Zoning {
    /// The best zone that holds the centre of its bounds.
    #[default]
    Center,
    /// The best zone that overlaps its oriented bounds.
    Touch,
    /// For each pixel, the best zone that holds the surface 1 cm along its normal.
    /// As a shadow caster, and to queries, the object counts as `Center`.
    Pixel,
}

/// One mesh with one material.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
// Keeps `transform` first, and then `bounds`, whose tag also says if a slot is vacant: see `Slot`.
#[repr(C)]
pub struct Object {
    /// From the mesh's space to the world. It may shear and mirror.
    pub transform: Affine3A,
    /// Widens the mesh's bounds.
    pub bounds: Option<Aabb>,
    /// For people and tools; need not be unique.
    pub name: Option<Arc<str>>,
    /// What is drawn.
    pub mesh: MeshId,
    /// How it is shaded.
    pub material: MaterialId,
    /// How it finds its zone.
    pub zoning: Zoning,
    /// Pins it to this zone, for as long as the zone exists and is enabled.
    pub zone: Option<ZoneId>,
    /// A hidden object is not drawn and casts no shadow, but still has a zone.
    pub visible: bool,
    /// Blended and additive surfaces, and glass, never cast.
    pub cast_shadows: bool,
    /// Hides it, and its shadow, while the mask is dark at its centre.
    pub hide_in_dark: bool,
    /// Hides it likewise, but only until its centre is explored: for a building.
    pub hide_until_explored: bool,
    /// Counts it in a [baked ground](crate::Relief::Baked).
    pub ground: bool,
    /// Whether it blocks and bounces baked light, and shows in a baked capture. Turn it off for
    /// what moves. A skinned mesh never does, and probes take a morphed one at rest.
    pub bake: bool,
    /// A light reaches it if this, its zone's and the light's masks share a bit.
    pub light_mask: u32,
    /// It casts a light's shadow if this, its zone's and the light's masks share a bit.
    pub shadow_mask: u32,
    /// It lies only in zones that share a bit of this.
    pub zone_mask: u32,
    /// Only cameras that share a bit of this see it.
    pub view_mask: u32,
    /// The box by which it is zoned and hidden in the dark, in place of its own.
    pub group: Option<GroupId>,
    /// Blended objects are drawn in rising order of this, and then from far to near.
    pub sort_order: i32,
}

setters!(Object {
    with_name => Some name: impl Into<Arc<str>>,
    with_bounds => Some bounds: Aabb,
    with_group => Some group: GroupId,
    with_zoning => zoning: Zoning,
    with_zone => Some zone: ZoneId,
    with_visible => visible: bool,
    with_cast_shadows => cast_shadows: bool,
    with_hide_in_dark => hide_in_dark: bool,
    with_hide_until_explored => hide_until_explored: bool,
    with_ground => ground: bool,
    with_bake => bake: bool,
    with_sort_order => sort_order: i32,
    with_light_mask => light_mask: u32,
    with_shadow_mask => shadow_mask: u32,
    with_zone_mask => zone_mask: u32,
    with_view_mask => view_mask: u32,
});

impl Object {
    /// A visible shadow caster, zoned by its centre.
    pub fn new(mesh: MeshId, material: MaterialId, transform: impl Into<Affine3A>) -> Self {
        Self {
            transform: transform.into(),
            name: None,
            mesh,
            material,
            bounds: None,
            group: None,
            zoning: Zoning::Center,
            zone: None,
            visible: true,
            cast_shadows: true,
            hide_in_dark: false,
            hide_until_explored: false,
            ground: false,
            bake: true,
            sort_order: 0,
            light_mask: u32::MAX,
            shadow_mask: u32::MAX,
            zone_mask: u32::MAX,
            view_mask: u32::MAX,
        }
    }
}
