//! Objects, as they are classified, culled and drawn.

use glam::{Affine3A, Mat4, UVec2, UVec4, Vec3, Vec4};

use super::{flags, twins, zone::short_serial};
use crate::{
    rules::obb::Obb,
    scene::{Aabb, Group, GroupId, Object, Zoning, setters::setters},
};

twins! {
    /// An object of the host's, for the classify pass: an oriented box in the world, and its masks.
    /// The shaders know it as `ZlBounds`.
    pub struct Bounds as "ZlBounds" {
        center: Vec3,
        zoning: u32,
        half_x: Vec3,
        /// It lies only in zones that share a bit of this.
        pub zone_mask: u32,
        half_y: Vec3,
        /// ANDed with its zone's.
        pub light_mask: u32,
        half_z: Vec3,
        /// ANDed with its zone's.
        pub shadow_mask: u32,
    }

    /// What the classify pass found for one object. The shaders know it as `ZlClassification`.
    pub struct Classification as "ZlClassification" {
        /// One more than the zone's [`index`](crate::Handle::index), or 0 for the default zone.
        /// [`Fallback::Camera`](crate::Fallback::Camera) is applied later, by each view.
        pub zone: u32,
        /// The object's and the zone's, ANDed.
        pub light_mask: u32,
        /// The object's and the zone's, ANDed.
        pub shadow_mask: u32,
        zoning: u32,
        own_light_mask: u32,
        own_shadow_mask: u32,
        own_zone_mask: u32,
        reserved: u32,
        layer_zones: [u16; 4],
        layer_weights: [u16; 4],
    }

    pub struct GpuTransform as "Transform" {
        x: Vec4,
        y: Vec4,
        z: Vec4,
    }

    pub struct GpuObject as "Object" {
        center: Vec3,
        zoning_and_group: u32,
        half_size: Vec3,
        zone_mask: u32,
        light_mask: u32,
        shadow_mask: u32,
        pin: u32,
        pin_serial: u32,
    }

    pub struct GpuGroup as "Group" {
        transform: GpuTransform,
        center: Vec4,
        half_size: Vec4,
    }

    pub struct Drawable as "Drawable" {
        pub flags: DrawableFlags,
        pub view_mask: u32,
        pub batch: u32,
        pub material: u32,
        pub first_joint: u32,
        pub influence_offset: i32,
        pub seat: u32,
        pub padding: u32,
    }

    pub struct GpuMotion as "Motion" {
        pub change: GpuTransform,
        pub pose_flags: DrawableFlags,
        pub first_joint: u32,
        pub padding: UVec2,
    }

    #[derive(Default)]
    pub struct GpuBatch as "Batch" {
        pub first_seat: u32,
        pub seats: u32,
        pub first_level: u32,
        pub level_count: u32,
        pub run_first_level: u32,
        pub run_first_draw: u32,
        pub depth_first_level: u32,
        pub depth_first_draw: u32,
    }

    pub struct Draw as "Draw" {
        index_count: u32,
        instance_count: u32,
        first_index: u32,
        vertex_offset: i32,
        first_instance: u32,
        pub run_length: u32,
    }

    pub struct InstanceData as "InstanceData" {
        transform: GpuTransform,
        texel: UVec4,
    }
}

flags! {
    pub struct DrawableFlags(u32) as "DRAWABLE_" {
        OPAQUE = 0,
        BLENDED = 1,
        CASTER = 2,
        GROUND = 3,
        HIDE_IN_DARK = 4,
        POSED = 5,
        UNTIL_EXPLORED = 6,
        OCCLUDER = 7,
        MIRRORED_OCCLUDER = 8,
        DOUBLE_SIDED_OCCLUDER = 9,
        MORPHED = 10,
    }
}

/// One level of detail of a mesh, which the cull reads as a texel.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct GpuLevel {
    pub first_index: u32,
    pub index_count: u32,
    pub vertex_offset: u32,
    /// As a share of the mesh's radius.
    pub error: f32,
}

setters!(Bounds {
    with_zone_mask => zone_mask: u32,
    with_light_mask => light_mask: u32,
    with_shadow_mask => shadow_mask: u32,
});

impl Bounds {
    /// A box in some object's space, under that object's transform, with all mask bits set.
    pub fn new(transform: impl Into<Affine3A>, bounds: Aabb, zoning: Zoning) -> Self {
        let Obb { center, half_edges: [half_x, half_y, half_z] } =
            Obb::new(&transform.into(), bounds);
        let [zone_mask, light_mask, shadow_mask] = [u32::MAX; 3];
        Self {
            center: center.world(),
            zoning: zoning as u32,
            half_x,
            zone_mask,
            half_y,
            light_mask,
            half_z,
            shadow_mask,
        }
    }
}

impl Classification {
    /// The zones that blend at the object, best first, each by its number and with its weight.
    pub fn layers(&self) -> impl Iterator<Item = (u32, f32)> + use<> {
        let layers =
            self.layer_zones.into_iter().zip(self.layer_weights).filter(|&(_, weight)| weight > 0);
        layers.map(|(zone, weight)| (zone.into(), f32::from(weight) / 65535.0))
    }
}

impl GpuTransform {
    #[inline]
    pub fn of(transform: &Affine3A) -> Self {
        let Mat4 { x_axis: x, y_axis: y, z_axis: z, .. } = Mat4::from(*transform).transpose();
        Self { x, y, z }
    }
}

/// One more than its slot, and 0 for none.
pub fn group_number(group: Option<GroupId>) -> u32 {
    group.map_or(0, |group| group.slot + 1)
}

impl GpuGroup {
    pub fn of(group: &Group) -> Self {
        Self {
            transform: GpuTransform::of(&group.transform),
            center: group.bounds.center().extend(0.0),
            half_size: (group.bounds.size() / 2.0).extend(0.0),
        }
    }
}

impl GpuObject {
    pub fn of(object: &Object, bounds: Aabb) -> Self {
        Self {
            center: bounds.center(),
            zoning_and_group: object.zoning as u32 | group_number(object.group) << 2,
            half_size: bounds.size() / 2.0,
            zone_mask: object.zone_mask,
            light_mask: object.light_mask,
            shadow_mask: object.shadow_mask,
            pin: object.zone.map_or(0, |zone| zone.slot + 1),
            pin_serial: object.zone.map_or(0, |zone| short_serial(zone.serial)),
        }
    }
}
