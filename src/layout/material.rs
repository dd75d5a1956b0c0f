//! Materials, and the G-buffer texel that a plain one is drawn from.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, UVec4, Vec2, Vec3, Vec4};
use half::f16;

use super::{flags, twins};
use crate::{
    rules::coverage::{Cutoffs, LEVELS},
    scene::{AlphaMode, MAP_COUNT, Material},
};

/// Interpolation and 16-bit storage can leave an alpha that equals its cutoff just under it.
/// This is less than a step of 8 bits.
const CUTOFF_SLACK: f32 = 1.0 / 1024.0;

/// Two texels of `placings.glsl`.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct MapPlacing {
    matrix: Vec4,
    translation: Vec2,
    uv_set: u32,
    padding: u32,
}

/// How each of a material's maps lies on a mesh.
pub type Placings = [MapPlacing; MAP_COUNT];

impl MapPlacing {
    /// On the first UV set, as it is.
    pub const PLAIN: Self = Self::new(Affine2::IDENTITY, 0);

    const fn new(transform: Affine2, uv_set: u32) -> Self {
        let matrix = Vec4::from_array(transform.matrix2.to_cols_array());
        Self { matrix, translation: transform.translation, uv_set, padding: 0 }
    }

    /// A map that the material lacks lies as its first one does.
    pub fn all_of(material: &Material) -> Placings {
        let placings =
            material.maps().map(|(_, map)| map.map(|map| Self::new(map.transform, map.uv_set)));
        let first = placings.into_iter().flatten().next().unwrap_or(Self::PLAIN);
        placings.map(|placing| placing.unwrap_or(first))
    }
}

twins! {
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
        flags: MaterialFlags,
        normal_scale: f32,
        occlusion_strength: f32,
        placings: u32,
        last_cut_level_and_transmission: [f16; 2],
        cutoff_shares: [f16; LEVELS],
    }
}

flags! {
    pub struct MaterialFlags(u32) as "MATERIAL_" {
        UNLIT = 0,
        ADDITIVE = 1,
        NORMAL_MAP = 2,
        LIGHT_MAP = 3,
        PREMULTIPLIED = 4,
        MAPS_APART = 5,
        SPECULAR_GLOSSINESS = 6,
        TRANSMISSION_MAP = 7,
        FADES = 8,
    }
}

flags! {
    /// What a batch's shaders need. The maps come first, in their order.
    pub struct SurfaceOptions(u32) as "OPTION_" {
        COLOR_MAP = 0,
        EMISSIVE_MAP = 1,
        SPECULAR_COLOR_MAP = 2,
        LIGHT_MAP = 3,
        METALLIC_ROUGHNESS_MAP = 4,
        SPECULAR_MAP = 5,
        NORMAL_MAP = 6,
        OCCLUSION_MAP = 7,
        ALPHA_MASK = 8,
        SKIN = 9,
        PREMULTIPLIED = 10,
        MAPS_APART = 11,
        MORPH = 12,
        SPECULAR_GLOSSINESS = 13,
        GLASS = 14,
        MIP_BIAS = 15,
    }
}

impl GpuMaterial {
    /// `premultiplied` is whether its colour map is so on the device.
    pub fn of(material: &Material, placings: u32, cutoffs: &Cutoffs, premultiplied: bool) -> Self {
        let transmission = if material.is_glass() { material.transmission } else { 0.0 };
        Self {
            texel: texel(material),
            color: material.color,
            alpha: material.alpha,
            emissive: material.emissive,
            alpha_cutoff: if material.alpha_mode == AlphaMode::Mask {
                material.alpha_cutoff * (1.0 - CUTOFF_SLACK)
            } else {
                0.0
            },
            specular_color: material.specular_color,
            specular: material.specular,
            roughness: material.roughness,
            metallic: material.metallic,
            translucency: material.translucency,
            flags: MaterialFlags::UNLIT.when(material.unlit)
                | MaterialFlags::ADDITIVE.when(material.alpha_mode == AlphaMode::Additive)
                | MaterialFlags::NORMAL_MAP.when(material.normal_map.is_some())
                | MaterialFlags::LIGHT_MAP.when(material.light_map.is_some())
                | MaterialFlags::PREMULTIPLIED.when(premultiplied)
                | MaterialFlags::SPECULAR_GLOSSINESS.when(material.specular_glossiness)
                | MaterialFlags::TRANSMISSION_MAP.when(material.transmission_map.is_some())
                | MaterialFlags::FADES.when(material.fades_by_alpha())
                | MaterialFlags::MAPS_APART.when(material.has_maps_apart()),
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            placings,
            last_cut_level_and_transmission: [cutoffs.last_level, transmission].map(f16::from_f32),
            cutoff_shares: cutoffs.shares.map(f16::from_f32),
        }
    }

    pub fn with_place_in_page(mut self, place: u32) -> Self {
        const PLACE_IN_PAGE_SHIFT: u32 = 16;
        self.flags |= MaterialFlags::from_bits_retain(place << PLACE_IN_PAGE_SHIFT);
        self
    }
}

impl Material {
    pub(crate) fn options(&self) -> SurfaceOptions {
        let maps =
            self.maps().iter().rev().fold(0, |bits, (_, map)| bits << 1 | u32::from(map.is_some()));
        SurfaceOptions::from_bits_retain(maps)
            | SurfaceOptions::ALPHA_MASK.when(self.alpha_mode == AlphaMode::Mask)
            | SurfaceOptions::PREMULTIPLIED.when(self.premultiplies())
            | SurfaceOptions::MAPS_APART.when(self.has_maps_apart())
            | SurfaceOptions::SPECULAR_GLOSSINESS.when(self.specular_glossiness)
            | SurfaceOptions::GLASS.when(self.is_glass())
    }

    /// Whether it is glass that may pass more of one colour than of another.
    pub(crate) fn tints(&self) -> bool {
        let is_grey = self.color.min_element() == self.color.max_element();
        self.is_glass() && (!is_grey || self.color_map.is_some() || self.specular_glossiness)
    }

    /// Whether its maps differ in their UV set or transform, so that one UV cannot serve them all.
    fn has_maps_apart(&self) -> bool {
        let [first, rest @ ..] = MapPlacing::all_of(self);
        rest.iter().any(|&placing| placing != first)
    }

    /// Whether its colour map is filtered times its alpha, so that the colour of texels that do
    /// not show cannot bleed into those that do.
    pub(crate) fn premultiplies(&self) -> bool {
        let cuts = self.alpha_mode == AlphaMode::Mask && self.alpha_cutoff > 0.0;
        self.color_map.is_some() && (cuts || self.fades_by_alpha())
    }

    /// Whether the G-buffer needs its second attachment to hold this.
    pub(crate) fn has_extras(&self) -> bool {
        let maps = [self.specular_color_map, self.occlusion_map, self.light_map];
        self.translucency > 0.0
            || self.specular_glossiness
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
