//! Zones and their index.

use bytemuck::Zeroable;
use glam::{UVec3, Vec3};

use super::{ENDLESS, flags, twins};
use crate::{
    rules::zone_map::ZoneMap,
    scene::{DefaultZone, Look, Zone},
};

twins! {
    pub struct GpuZone as "ZlZone" {
        ambient: Vec3,
        fog_start: f32,
        fog_color: Vec3,
        fog_end: f32,
        rank: UVec3,
        zone_mask: u32,
        origin: Vec3,
        flags: ZoneFlags,
        axis_x: Vec3,
        blend: f32,
        axis_y: Vec3,
        light_mask: u32,
        axis_z: Vec3,
        shadow_mask: u32,
        box_min: Vec3,
        mask_strength: f32,
        box_max: Vec3,
        sun_scatter: f32,
        ambient_ground: Vec3,
        height_fog_level: f32,
        haze_color: Vec3,
        height_fog_scale: f32,
        haze_density: Vec3,
        height_fog_ramp: f32,
        volume_origin: Vec3,
        neighbours: u32,
        volume_size: Vec3,
        cube_layer: f32,
        reserved_vec3: Vec3,
        reserved_float_0: f32,
        reserved_float_1: f32,
        reserved_float_2: f32,
        reserved_uint_0: u32,
        reserved_uint_1: u32,
    }

    /// The size of a bucket, and the first item of the buckets' buffer.
    pub struct IndexHeader as "ZlIndexHeader" {
        pub levels: u32,
        pub bucket_mask: u32,
        pub changed_levels: u32,
        pub epoch: u32,
    }
}

flags! {
    pub struct ZoneFlags(u32) as "ZL_ZONE_" {
        GRADIENT = 0,
        HEIGHT_FOG = 1,
        SHELTERED = 2,
        CUBE = 3,
        VOLUME = 4,
        TEXTURE_LIGHTING = 5,
        PARALLAX = 6,
        SKY = 7,
    }
}

/// Where a zone's texture lies on the device.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TextureSlot {
    Cube(u32),
    Volume { origin: UVec3, size: UVec3 },
}

/// A zone's serial as the shaders hold it: never 0, which marks one that does not exist.
pub fn short_serial(serial: u64) -> u32 {
    (serial as u32).max(1)
}

impl GpuZone {
    pub fn of_default(zone: &DefaultZone, texture: Option<TextureSlot>) -> Self {
        let packed = Self::of_look(&zone.look, texture);
        Self { flags: packed.flags | ZoneFlags::SKY.when(zone.sky), rank: UVec3::MAX, ..packed }
    }

    pub fn of(zone: &Zone, number: u32, map: &ZoneMap, texture: Option<TextureSlot>) -> Self {
        let Some(entry) = map.get(number) else { return Self::zeroed() };
        let packed = Self::of_look(&zone.look, texture);
        let bounds = entry.shape.bounds;
        let rank = entry.rank;
        let [near, far] = map.neighbours(number);
        let scale_y = zone.transform.scale.y.abs();
        Self {
            rank: UVec3::new(
                i32::MAX.abs_diff(rank.priority.0),
                rank.volume,
                short_serial(rank.serial),
            ),
            zone_mask: zone.zone_mask,
            origin: bounds.origin,
            flags: packed.flags
                | ZoneFlags::GRADIENT.when(zone.gradient)
                | ZoneFlags::SHELTERED.when(zone.sheltered)
                | ZoneFlags::PARALLAX.when(zone.parallax),
            axis_x: bounds.axes[0],
            axis_y: bounds.axes[1],
            axis_z: bounds.axes[2],
            blend: zone.blend,
            box_min: bounds.min,
            box_max: bounds.max,
            mask_strength: zone.mask_strength,
            height_fog_level: bounds.origin.y
                + bounds.axes[1].y * scale_y * packed.height_fog_level,
            height_fog_scale: packed.height_fog_scale / scale_y,
            neighbours: near | far << 16,
            ..packed
        }
    }

    fn of_look(look: &Look, texture: Option<TextureSlot>) -> Self {
        let band = look.height_fog.unwrap_or_default();
        let haze = look.haze.unwrap_or_default();
        let packed = Self {
            ambient: look.ambient,
            ambient_ground: look.ambient_ground.unwrap_or(look.ambient),
            fog_color: look.fog.color,
            fog_start: look.fog.start,
            fog_end: look.fog.end.min(ENDLESS),
            sun_scatter: look.fog.sun_scatter,
            flags: ZoneFlags::HEIGHT_FOG.when(look.height_fog.is_some())
                | ZoneFlags::TEXTURE_LIGHTING.when(look.texture_lighting),
            light_mask: look.light_mask,
            shadow_mask: look.shadow_mask,
            mask_strength: 1.0,
            height_fog_level: band.level,
            height_fog_scale: band.scale,
            height_fog_ramp: band.ramp,
            haze_color: haze.color,
            haze_density: haze.density,
            ..Self::zeroed()
        };
        match texture {
            None => packed,
            Some(TextureSlot::Cube(layer)) => {
                Self { flags: packed.flags | ZoneFlags::CUBE, cube_layer: layer as f32, ..packed }
            }
            Some(TextureSlot::Volume { origin, size }) => Self {
                flags: packed.flags | ZoneFlags::VOLUME,
                volume_origin: origin.as_vec3(),
                volume_size: size.as_vec3(),
                ..packed
            },
        }
    }
}
