//! Materials, and the G-buffer texel that a plain one is drawn from.

use bytemuck::Zeroable;
use glam::{UVec2, UVec4, Vec2, Vec3, Vec4};

use super::{bit_if, bits, twins};
use crate::scene::{AlphaMode, MAP_COUNT, Material};

twins! {
    pub struct MapPlacing as "MapPlacing" {
        matrix: Vec4,
        translation: Vec2,
        uv_set: u32,
        padding: u32,
    }

    pub struct GpuMaterial as "Material" {
        texel: UVec4,
        color: Vec3,
        alpha: f32,
        emissive: Vec3,
        alpha_cutoff: f32,
        specular_color: Vec3,
        specular: f32,
        roughness: f32,
        metallic: f32,
        translucency: f32,
        flags: u32,
        normal_scale: f32,
        occlusion_strength: f32,
        padding: UVec2,
        maps: [MapPlacing; MAP_COUNT],
    }
}

bits! {
    pub mod flag as "MATERIAL_" {
        UNLIT = 0,
        ADDITIVE = 1,
        NORMAL_MAP = 2,
        LIGHT_MAP = 3,
    }
}

bits! {
    /// What a batch's shaders need. The bits below these are the maps', in their order.
    pub mod option as "OPTION_" {
        ALPHA_MASK = 8,
        SKIN = 9,
    }
}

impl GpuMaterial {
    pub fn of(material: &Material) -> Self {
        Self {
            texel: texel(material),
            color: material.color,
            alpha: material.alpha,
            emissive: material.emissive,
            alpha_cutoff: if material.alpha_mode == AlphaMode::Mask {
                material.alpha_cutoff
            } else {
                0.0
            },
            specular_color: material.specular_color,
            specular: material.specular,
            roughness: material.roughness,
            metallic: material.metallic,
            translucency: material.translucency,
            flags: bit_if(material.unlit, flag::UNLIT)
                | bit_if(material.alpha_mode == AlphaMode::Additive, flag::ADDITIVE)
                | bit_if(material.normal_map.is_some(), flag::NORMAL_MAP)
                | bit_if(material.light_map.is_some(), flag::LIGHT_MAP),
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            padding: UVec2::ZERO,
            maps: material.maps().map(|(_, map)| {
                map.map_or(MapPlacing::zeroed(), |map| MapPlacing {
                    matrix: map.transform.matrix2.to_cols_array().into(),
                    translation: map.transform.translation,
                    uv_set: map.uv_set,
                    padding: 0,
                })
            }),
        }
    }
}

impl Material {
    pub(crate) fn options(&self) -> u32 {
        let maps =
            self.maps().iter().rev().fold(0, |bits, (_, map)| bits << 1 | u32::from(map.is_some()));
        maps | bit_if(self.alpha_mode == AlphaMode::Mask, option::ALPHA_MASK)
    }

    /// Whether the G-buffer needs its second attachment to hold this.
    pub(crate) fn has_extras(&self) -> bool {
        let maps = [self.specular_color_map, self.occlusion_map, self.light_map];
        self.translucency > 0.0
            || self.specular_color != Vec3::ONE
            || maps.iter().any(Option::is_some)
    }
}

/// As `zl_pack_gbuffer` would write the material's factors.
fn texel(material: &Material) -> UVec4 {
    let byte = |share: f32| (share * 255.0).round() as u32;
    let roughness = byte(material.roughness) << 24;
    if material.unlit {
        return UVec4::new(0, 0, roughness, pack_light(material.color));
    }
    let [red, green, blue] = material.color.map(f32::sqrt).to_array().map(byte);
    let color = red | green << 8 | blue << 16 | byte(material.metallic) << 24;
    UVec4::new(color, byte(material.specular) << 24, roughness, pack_light(material.emissive))
}

fn pack_light(light: Vec3) -> u32 {
    let root = light.map(f32::sqrt);
    let exponent = ((root.max_element() * (512.0 / 511.0)).to_bits() >> 23).saturating_sub(111);
    let steps = (root * f32::from_bits((151 - exponent) << 23) + 0.5).as_uvec3();
    steps.x | steps.y << 9 | steps.z << 18 | exponent << 27
}
