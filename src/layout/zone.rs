//! Zones and their index.

use std::mem::offset_of;

use bytemuck::Zeroable;
use glam::{DVec3, UVec3, Vec3};

use super::{ENDLESS, flags, twins};
use crate::{
    rules::{
        zone_map::ZoneMap,
        zone_shape::{Fade, Form, PlacedShape},
    },
    scene::{DefaultZone, Haze, Look, Zone},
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
        blend_min: Vec3,
        tolerance: f32,
        blend_max: Vec3,
        fog_zone: u32,
        haze_blend_min: Vec3,
        haze_falloff: f32,
        haze_blend_max: Vec3,
        haze_level: f32,
        haze_scatter: Vec3,
        haze_anisotropy: f32,
        haze_volume_origin: Vec3,
        billow_amount: f32,
        haze_volume_size: Vec3,
        billow_size: f32,
        billow_phase: Vec3,
        haze_margin: f32,
        first_facet: u32,
        face_count: u32,
        corner_count: u32,
        reserved_uint_0: u32,
        texture_gain: Vec3,
        texture_turn: u32,
        cube_origin: Vec3,
        reserved_float_0: f32,
        probe_origin: Vec3,
        first_probe_word: u32,
        probes_per_metre: Vec3,
        second_probe_word: u32,
        last_probe: Vec3,
        probe_fade: f32,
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
        SPHERE = 8,
        CYLINDER = 9,
        PRISM = 10,
        HULL = 11,
        BLEND_FACES = 12,
        BLEND_INWARD = 13,
        HAZE_BLEND = 14,
        HAZE_BLEND_FACES = 15,
        HAZE_TEXTURE = 16,
        PROBES = 17,
        CAPTURED = 18,
    }
}

/// Where a zone's texture lies on the device.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TextureSlot {
    Cube(u32),
    Volume { origin: UVec3, size: UVec3 },
}

/// What a zone's row holds that is not in the zone itself.
#[derive(Clone, Copy)]
pub struct ZoneContext {
    pub texture: Option<TextureSlot>,
    pub haze_texture: Option<TextureSlot>,
    pub first_facet: u32,
    /// Where its two bakes start among the probes, if they are on the device.
    pub first_probe_words: [Option<u32>; 2],
    /// The scene's, in seconds.
    pub time: f64,
    /// The scene's.
    pub origin: DVec3,
}

/// A zone's serial as the shaders hold it: never 0, which marks one that does not exist.
pub fn short_serial(serial: u64) -> u32 {
    (serial as u32).max(1)
}

impl GpuZone {
    /// The rows of 16 bytes that hold its 3D textures' origins, each with its index in the table.
    pub fn origin_rows(&self, number: u32) -> [(u32, [u32; 4]); 2] {
        let rows: &[[u32; 4]] = bytemuck::cast_slice(std::slice::from_ref(self));
        let origins = [offset_of!(Self, volume_origin), offset_of!(Self, haze_volume_origin)];
        origins.map(|offset| (number * rows.len() as u32 + offset as u32 / 16, rows[offset / 16]))
    }

    pub fn of_default(zone: &DefaultZone, context: ZoneContext) -> Self {
        let packed = Self::of_look(&zone.look, context);
        Self { flags: packed.flags | ZoneFlags::SKY.when(zone.sky), rank: UVec3::MAX, ..packed }
    }

    pub fn of(zone: &Zone, number: u32, map: &ZoneMap, context: ZoneContext) -> Self {
        let Some(entry) = map.get(number) else { return Self::zeroed() };
        let packed = Self::of_look(&zone.look, context).with_shape(zone, &entry.shape);
        let packed = packed.with_probes(zone, context);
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
            flags: packed.flags
                | ZoneFlags::GRADIENT.when(zone.gradient)
                | ZoneFlags::SHELTERED.when(zone.sheltered)
                | ZoneFlags::PARALLAX.when(zone.parallax)
                | ZoneFlags::CAPTURED.when(zone.capture_at.is_some()),
            cube_origin: zone
                .capture_at
                .map_or(0.5 * (bounds.min + bounds.max), |own| own * zone.transform.scale.abs()),
            first_facet: context.first_facet,
            fog_zone: map.fog_source(number),
            mask_strength: zone.mask_strength,
            height_fog_level: bounds.world_y(scale_y * packed.height_fog_level),
            haze_level: bounds.world_y(scale_y * packed.haze_level),
            height_fog_scale: packed.height_fog_scale / scale_y,
            neighbours: near | far << 16,
            ..packed
        }
    }

    fn with_shape(self, zone: &Zone, shape: &PlacedShape) -> Self {
        let PlacedShape { bounds, fade, .. } = *shape;
        let haze_fade = Fade::of_haze(zone, &zone.look.haze.unwrap_or_default());
        let form = match shape.form {
            Form::Box => ZoneFlags::empty(),
            Form::Sphere => ZoneFlags::SPHERE,
            Form::Cylinder => ZoneFlags::CYLINDER,
            Form::Prism(_) => ZoneFlags::PRISM,
            Form::Hull(_) => ZoneFlags::HULL,
        };
        let face_count = shape.facets().map_or(0, |facets| facets.face_count);
        let row_count = shape.facets().map_or(0, |facets| facets.rows.len());
        Self {
            flags: self.flags
                | form
                | ZoneFlags::BLEND_FACES.when(fade.by_face)
                | ZoneFlags::BLEND_INWARD.when(fade.inward)
                | ZoneFlags::HAZE_BLEND.when(haze_fade.widest() > 0.0)
                | ZoneFlags::HAZE_BLEND_FACES.when(haze_fade.by_face),
            origin: bounds.origin,
            axis_x: bounds.axes[0],
            axis_y: bounds.axes[1],
            axis_z: bounds.axes[2],
            box_min: bounds.min,
            box_max: bounds.max,
            tolerance: bounds.tolerance,
            blend: fade.widest(),
            blend_min: fade.min,
            blend_max: fade.max,
            haze_blend_min: haze_fade.min,
            haze_blend_max: haze_fade.max,
            haze_margin: shape.margin(haze_fade),
            face_count: face_count as u32,
            corner_count: (row_count - face_count) as u32,
            ..self
        }
    }

    fn with_probes(self, zone: &Zone, context: ZoneContext) -> Self {
        let (Some(probes), [Some(first), second]) = (&zone.probes, context.first_probe_words)
        else {
            return self;
        };
        let Some(lattice) = probes.baked.as_ref().map(|grid| grid.lattice) else { return self };
        let scale = zone.transform.scale.abs();
        Self {
            flags: self.flags | ZoneFlags::PROBES,
            probe_origin: lattice.span.min * scale,
            probes_per_metre: (lattice.cell() * scale).recip().min(Vec3::splat(ENDLESS)),
            last_probe: (lattice.counts - 1).as_vec3(),
            first_probe_word: first,
            second_probe_word: second.unwrap_or(first),
            probe_fade: if second.is_some() { probes.fade } else { 0.0 },
            ..self
        }
    }

    fn of_haze(haze: &Haze, context: ZoneContext) -> Self {
        let billow = haze.billow.unwrap_or_default();
        let mut packed = Self {
            haze_color: haze.color,
            haze_density: haze.density,
            haze_falloff: haze.falloff,
            haze_level: haze.level,
            haze_scatter: haze.scatter,
            haze_anisotropy: haze.anisotropy,
            billow_size: billow.size,
            ..Self::zeroed()
        };
        if haze.billow.is_some() {
            packed.billow_amount = billow.amount;
            packed.billow_phase = billow.phase(context.origin, context.time);
        }
        if let Some(TextureSlot::Volume { origin, size }) = context.haze_texture {
            packed.flags |= ZoneFlags::HAZE_TEXTURE;
            packed.haze_volume_origin = origin.as_vec3();
            packed.haze_volume_size = size.as_vec3();
        }
        packed
    }

    fn of_look(look: &Look, context: ZoneContext) -> Self {
        let band = look.height_fog.unwrap_or_default();
        let haze = Self::of_haze(&look.haze.unwrap_or_default(), context);
        let turn = (glam::Vec2::from_angle(look.texture_turn) * 32767.0).round().as_i16vec2();
        let packed = Self {
            texture_gain: look.texture_gain(),
            texture_turn: bytemuck::cast(turn.to_array()),
            ambient: look.ambient,
            ambient_ground: look.ambient_ground.unwrap_or(look.ambient),
            fog_color: look.fog.color,
            fog_start: look.fog.start,
            fog_end: look.fog.end.min(ENDLESS),
            sun_scatter: look.fog.sun_scatter,
            flags: haze.flags
                | ZoneFlags::HEIGHT_FOG.when(look.height_fog.is_some())
                | ZoneFlags::TEXTURE_LIGHTING.when(look.texture_lighting),
            light_mask: look.light_mask,
            shadow_mask: look.shadow_mask,
            mask_strength: 1.0,
            height_fog_level: band.level,
            height_fog_scale: band.scale,
            height_fog_ramp: band.ramp,
            ..haze
        };
        match context.texture {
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
