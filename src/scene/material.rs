//! glTF's metallic-roughness material, with light maps, translucency and transmission.

use glam::{Affine2, Vec3};

use super::{Filter, TextureId, check, error::Result, setters::setters};

/// What a material's alpha does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Nothing.
    #[default]
    Opaque,
    /// Cuts the surface, and its shadow, where alpha is under `alpha_cutoff`.
    Mask,
    /// Covers what is behind by alpha.
    Blend,
    /// Adds its light, times alpha, to what is behind.
    Additive,
}

/// What a texture shows past its edge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// Itself again.
    #[default]
    Repeat,
    /// Its mirror image.
    Mirror,
    /// Its edge.
    Clamp,
}

/// How a material reads a texture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// Where a texel covers many pixels.
    pub magnify: Filter,
    /// Where a pixel covers many texels.
    pub minify: Filter,
    /// Between mipmaps; `None` reads only the full-size picture.
    pub mipmaps: Option<Filter>,
    /// Along u and v.
    pub wrap: [Wrap; 2],
}

setters!(Sampler {
    with_magnify => magnify: Filter,
    with_minify => minify: Filter,
    with_mipmaps => mipmaps: Option<Filter>,
    with_wrap => wrap: [Wrap; 2],
});

impl Default for Sampler {
    /// Trilinear and repeating.
    fn default() -> Self {
        let linear = Filter::Linear;
        Self { magnify: linear, minify: linear, mipmaps: Some(linear), wrap: [Wrap::Repeat; 2] }
    }
}

/// A flat texture as one material uses it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct TextureMap {
    /// The picture.
    pub texture: TextureId,
    /// Its filtering and wrapping.
    pub sampler: Sampler,
    /// Which of the mesh's UV sets, 0 or 1.
    pub uv_set: u32,
    /// Applied to the UVs first.
    pub transform: Affine2,
}

setters!(TextureMap {
    with_sampler => sampler: Sampler,
    with_uv_set => uv_set: u32,
    with_transform => transform: Affine2,
});

impl From<TextureId> for TextureMap {
    /// Read by the first UV set, with the default sampler.
    fn from(texture: TextureId) -> Self {
        Self { texture, sampler: Sampler::default(), uv_set: 0, transform: Affine2::IDENTITY }
    }
}

/// How many textures a material can have.
pub const MAP_COUNT: usize = 8;

/// How a surface answers light. Each texture multiplies the factor beside it.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The albedo, linear RGB from 0 to 1; times the mesh's vertex colours.
    pub color: Vec3,
    /// 0 to 1; see `alpha_mode`.
    pub alpha: f32,
    /// Colour and alpha.
    pub color_map: Option<TextureMap>,
    /// Light that the surface gives off. It is fogged, but never dimmed by the mask.
    pub emissive: Vec3,
    /// Colour.
    pub emissive_map: Option<TextureMap>,
    /// Perceptual roughness, 0 to 1.
    pub roughness: f32,
    /// 0 to 1.
    pub metallic: f32,
    /// Roughness in green and metallic in blue.
    pub metallic_roughness_map: Option<TextureMap>,
    /// The strength of a non-metal's reflection, 0 to 1. At 0 it is exactly Lambertian.
    pub specular: f32,
    /// Strength in alpha.
    pub specular_map: Option<TextureMap>,
    /// Tints a non-metal's head-on reflection.
    pub specular_color: Vec3,
    /// Colour.
    pub specular_color_map: Option<TextureMap>,
    /// A tangent-space normal.
    pub normal_map: Option<TextureMap>,
    /// Scales the normal map's x and y.
    pub normal_scale: f32,
    /// In red, the share of ambient and zone texture light that arrives.
    pub occlusion_map: Option<TextureMap>,
    /// How much the occlusion map applies, 0 to 1.
    pub occlusion_strength: f32,
    /// Baked light that replaces the zone's ambient.
    pub light_map: Option<TextureMap>,
    /// The share of light from behind that shows through, 0 to 1.
    pub translucency: f32,
    /// The share of a non-metal's diffuse light that is instead what lies behind it, tinted by
    /// `color`: 0 to 1. Above 0 the surface is glass, which is drawn with the blended ones.
    pub transmission: f32,
    /// Transmission in red. It takes the sampler of `specular_map`, so a material has only one.
    pub transmission_map: Option<TextureMap>,
    /// Follows the specular-glossiness model. `color` is then the diffuse colour, `specular_color`
    /// is the head-on reflectance itself, and the alpha of its map scales the glossiness, which is
    /// 1 - `roughness`. `metallic` and `specular` are not read.
    pub specular_glossiness: bool,
    /// What alpha does.
    pub alpha_mode: AlphaMode,
    /// The least alpha that [`AlphaMode::Mask`] keeps.
    pub alpha_cutoff: f32,
    /// Draws back faces too.
    pub double_sided: bool,
    /// Shows the colour as it is, like emissive light.
    pub unlit: bool,
}

setters!(Material {
    with_alpha => alpha: f32,
    with_color_map => Some color_map: impl Into<TextureMap>,
    with_emissive => emissive: impl Into<Vec3>,
    with_emissive_map => Some emissive_map: impl Into<TextureMap>,
    with_roughness => roughness: f32,
    with_metallic => metallic: f32,
    with_metallic_roughness_map => Some metallic_roughness_map: impl Into<TextureMap>,
    with_specular => specular: f32,
    with_normal_map => Some normal_map: impl Into<TextureMap>,
    with_occlusion_map => Some occlusion_map: impl Into<TextureMap>,
    with_translucency => translucency: f32,
    with_transmission => transmission: f32,
    with_transmission_map => Some transmission_map: impl Into<TextureMap>,
    with_alpha_mode => alpha_mode: AlphaMode,
    with_alpha_cutoff => alpha_cutoff: f32,
    with_double_sided => double_sided: bool,
    with_unlit => unlit: bool,
});

impl Material {
    /// A fairly rough non-metal of `color`.
    pub fn new(color: impl Into<Vec3>) -> Self {
        Self {
            color: color.into(),
            alpha: 1.0,
            color_map: None,
            emissive: Vec3::ZERO,
            emissive_map: None,
            roughness: 0.8,
            metallic: 0.0,
            metallic_roughness_map: None,
            specular: 1.0,
            specular_map: None,
            specular_color: Vec3::ONE,
            specular_color_map: None,
            normal_map: None,
            normal_scale: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
            light_map: None,
            translucency: 0.0,
            transmission: 0.0,
            transmission_map: None,
            specular_glossiness: false,
            alpha_mode: AlphaMode::Opaque,
            alpha_cutoff: 0.5,
            double_sided: false,
            unlit: false,
        }
    }

    /// Sets [`light_map`](Self::light_map), read by the second UV set with its edge held.
    #[must_use]
    pub fn with_light_map(mut self, texture: TextureId) -> Self {
        let sampler = Sampler::default().with_wrap([Wrap::Clamp; 2]);
        self.light_map = Some(TextureMap::from(texture).with_uv_set(1).with_sampler(sampler));
        self
    }

    /// Each map with its field's name, in the order of the shaders' bindings.
    pub(crate) fn maps(&self) -> [(&'static str, Option<&TextureMap>); MAP_COUNT] {
        [
            ("color_map", self.color_map.as_ref()),
            ("emissive_map", self.emissive_map.as_ref()),
            ("specular_color_map", self.specular_color_map.as_ref()),
            ("light_map", self.light_map.as_ref()),
            ("metallic_roughness_map", self.metallic_roughness_map.as_ref()),
            match &self.transmission_map {
                Some(map) => ("transmission_map", Some(map)),
                None => ("specular_map", self.specular_map.as_ref()),
            },
            ("normal_map", self.normal_map.as_ref()),
            ("occlusion_map", self.occlusion_map.as_ref()),
        ]
    }

    pub(crate) fn textures(&self) -> impl Iterator<Item = TextureId> {
        self.maps().into_iter().filter_map(|(_, map)| Some(map?.texture))
    }

    pub(crate) fn is_blended(&self) -> bool {
        self.fades_by_alpha() || self.is_glass()
    }

    pub(crate) fn fades_by_alpha(&self) -> bool {
        matches!(self.alpha_mode, AlphaMode::Blend | AlphaMode::Additive)
    }

    pub(crate) fn is_glass(&self) -> bool {
        self.transmission > 0.0 && !self.unlit && self.alpha_mode != AlphaMode::Additive
    }

    pub(crate) fn check(&self) -> Result {
        check::share("color", self.color)?;
        check::share("alpha", self.alpha)?;
        check::factor("emissive", self.emissive)?;
        check::share("roughness", self.roughness)?;
        check::share("metallic", self.metallic)?;
        check::share("specular", self.specular)?;
        check::factor("specular_color", self.specular_color)?;
        check::coordinate("normal_scale", self.normal_scale)?;
        check::share("occlusion_strength", self.occlusion_strength)?;
        check::share("translucency", self.translucency)?;
        check::share("transmission", self.transmission)?;
        let has_both = self.transmission_map.is_some() && self.specular_map.is_some();
        let allowed = "left out, since there is a transmission_map";
        check::that(!has_both, "specular_map", format_args!("given"), allowed)?;
        check::factor("alpha_cutoff", self.alpha_cutoff)?;
        for (field, map) in self.maps() {
            let Some(map) = map else { continue };
            check::that(map.uv_set < 2, field, map.uv_set, "read by UV set 0 or 1")?;
            check::that(map.transform.is_finite(), field, map.transform, "finite")?;
        }
        Ok(())
    }
}

impl Default for Material {
    /// Light grey.
    fn default() -> Self {
        Self::new(Vec3::splat(0.8))
    }
}
