//! Materials, and how they read textures.

use zonelight::{
    AlphaMode, Material, TextureMap, Wrap,
    glam::{Affine2, Vec2},
};

use super::{
    id::unset,
    item::{self, Description},
    loans::Lender,
    texture::ZlFilter,
};
use crate::prelude::*;

/// What a material's alpha does.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlAlphaMode(pub u32);

impl ZlAlphaMode {
    /// Nothing.
    pub const OPAQUE: ZlAlphaMode = ZlAlphaMode(0);
    /// Cuts the surface, and its shadow, where alpha is under `alpha_cutoff`.
    pub const MASK: ZlAlphaMode = ZlAlphaMode(1);
    /// Covers what is behind.
    pub const BLEND: ZlAlphaMode = ZlAlphaMode(2);
    /// Adds the surface's light to what is behind.
    pub const ADDITIVE: ZlAlphaMode = ZlAlphaMode(3);
}

choices!(ZlAlphaMode, AlphaMode {
    OPAQUE => Opaque,
    MASK => Mask,
    BLEND => Blend,
    ADDITIVE => Additive,
});

/// What a texture shows past its edge.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlWrap(pub u32);

impl ZlWrap {
    pub const REPEAT: ZlWrap = ZlWrap(0);
    pub const MIRROR: ZlWrap = ZlWrap(1);
    pub const CLAMP: ZlWrap = ZlWrap(2);
}

choices!(ZlWrap, Wrap {
    REPEAT => Repeat,
    MIRROR => Mirror,
    CLAMP => Clamp,
});

/// A flat texture as one material uses it.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlTextureMap {
    pub magnify: ZlFilter,
    pub minify: ZlFilter,
    pub has_mipmaps: ZlBool,
    /// The filter between them.
    pub mipmaps: ZlFilter,
    pub wrap_u: ZlWrap,
    pub wrap_v: ZlWrap,
    /// 0 or 1.
    pub uv_set: u32,
    /// The texture is read at `u * transform[0] + v * transform[1] + transform[2]`.
    pub transform: [ZlVec2; 3],
    /// With no id, the material has no such map.
    pub texture: ZlId,
}

impl Twin<Option<TextureMap>> for ZlTextureMap {
    fn from_rust(map: &Option<TextureMap>) -> Self {
        let map = map.unwrap_or_else(|| unset().into());
        let sampler = map.sampler;
        Self {
            magnify: Twin::from_rust(&sampler.magnify),
            minify: Twin::from_rust(&sampler.minify),
            has_mipmaps: sampler.mipmaps.is_some().into(),
            mipmaps: Twin::from_rust(&sampler.mipmaps.unwrap_or_default()),
            wrap_u: Twin::from_rust(&sampler.wrap[0]),
            wrap_v: Twin::from_rust(&sampler.wrap[1]),
            uv_set: map.uv_set,
            transform: bytemuck::cast(map.transform.to_cols_array()),
            texture: ZlId::of(map.texture),
        }
    }

    fn to_rust(&self) -> Result<Option<TextureMap>> {
        let Some(texture) = self.texture.optional_handle()? else { return Ok(None) };
        let mut map = TextureMap::from(texture).with_uv_set(self.uv_set);
        let [along_u, along_v, offset] = self.transform.map(Vec2::from);
        map.transform = Affine2::from_cols(along_u, along_v, offset);
        map.sampler.magnify = self.magnify.to_rust()?;
        map.sampler.minify = self.minify.to_rust()?;
        map.sampler.mipmaps = self.has_mipmaps.is_true().then_some(self.mipmaps.to_rust()?);
        map.sampler.wrap = [self.wrap_u.to_rust()?, self.wrap_v.to_rust()?];
        Ok(Some(map))
    }
}

/// glTF's metallic-roughness material, and more. Each map multiplies the factor of its name.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlMaterial {
    pub size: u32,
    /// The albedo, 0 to 1.
    pub color: ZlVec3,
    pub alpha: f32,
    /// It is fogged, but never dimmed by the mask.
    pub emissive: ZlVec3,
    /// Perceptual, 0 to 1.
    pub roughness: f32,
    pub metallic: f32,
    /// The strength of a non-metal's reflection, 0 to 1.
    pub specular: f32,
    /// Tints a non-metal's head-on reflection.
    pub specular_color: ZlVec3,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    /// The share of light from behind that shows through.
    pub translucency: f32,
    /// Above 0 it is glass, tinted by `color`.
    pub transmission: f32,
    /// `color` is then the diffuse colour, and `specular_color` the head-on reflectance.
    pub specular_glossiness: ZlBool,
    pub alpha_mode: ZlAlphaMode,
    pub alpha_cutoff: f32,
    pub double_sided: ZlBool,
    pub unlit: ZlBool,
    /// Colour and alpha.
    pub color_map: ZlTextureMap,
    pub emissive_map: ZlTextureMap,
    /// Roughness in green, and metallic in blue.
    pub metallic_roughness_map: ZlTextureMap,
    /// In alpha.
    pub specular_map: ZlTextureMap,
    pub specular_color_map: ZlTextureMap,
    /// In tangent space.
    pub normal_map: ZlTextureMap,
    /// In red.
    pub occlusion_map: ZlTextureMap,
    /// Baked light that replaces the zone's ambient. Most take `uv_set` 1, and clamp.
    pub light_map: ZlTextureMap,
    /// In red. A material has this or `specular_map`, and not both.
    pub transmission_map: ZlTextureMap,
}

twins!(ZlMaterial, Material = Material::default(), {
    color,
    alpha,
    emissive,
    roughness,
    metallic,
    specular,
    specular_color,
    normal_scale,
    occlusion_strength,
    translucency,
    transmission,
    specular_glossiness,
    alpha_mode,
    alpha_cutoff,
    double_sided,
    unlit,
    color_map,
    emissive_map,
    metallic_roughness_map,
    specular_map,
    specular_color_map,
    normal_map,
    occlusion_map,
    light_map,
    transmission_map,
});

growable!(ZlMaterial);
described_by_twin!(ZlMaterial, Material);

/// A light grey, fairly rough non-metal. Its maps are trilinear, and repeat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_material_init(material: *mut ZlMaterial, size: usize) -> ZlStatus {
    growable::init(material, size)
}

/// Adds a material. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_add_material(
    scene: ZlScene,
    material: *const ZlMaterial,
    id: *mut ZlId,
) -> ZlStatus {
    item::add(scene, material, id)
}

/// Reads a material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_material(
    scene: ZlScene,
    id: ZlId,
    material: *mut ZlMaterial,
    size: usize,
) -> ZlStatus {
    item::get(scene, id, material, size)
}

/// Changes a material, which keeps its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_replace_material(
    scene: ZlScene,
    id: ZlId,
    material: *const ZlMaterial,
) -> ZlStatus {
    item::replace(scene, id, material)
}
