//! Materials, and the textures and images that they use.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::{
    accessor::Gltf,
    container::{Uri, uri},
    references::{extension_of, index, item, required_item},
};
use crate::{
    AlphaMode, Filter, Material, MaterialId, Sampler, TextureId, TextureMap, Wrap,
    assets::{
        document::{
            Reader,
            form::{BOOL, COUNT, NUMBER, TEXT, VEC2, VEC3, VEC4},
        },
        error::Result,
        importer::Importer,
        picture,
    },
    scene::check,
};

const ALPHA_MODES: &[(&str, AlphaMode)] =
    &[("OPAQUE", AlphaMode::Opaque), ("MASK", AlphaMode::Mask), ("BLEND", AlphaMode::Blend)];
const WRAPS: &[(&str, Wrap)] =
    &[("10497", Wrap::Repeat), ("33071", Wrap::Clamp), ("33648", Wrap::Mirror)];
const MAGNIFIERS: &[(&str, Filter)] = &[("9728", Filter::Nearest), ("9729", Filter::Linear)];
/// Within a mipmap, and between two.
const MINIFIERS: &[(&str, (Filter, Option<Filter>))] = &[
    ("9728", (Filter::Nearest, None)),
    ("9729", (Filter::Linear, None)),
    ("9984", (Filter::Nearest, Some(Filter::Nearest))),
    ("9985", (Filter::Linear, Some(Filter::Nearest))),
    ("9986", (Filter::Nearest, Some(Filter::Linear))),
    ("9987", (Filter::Linear, Some(Filter::Linear))),
];

/// Adds each material and image to the scene when it is first used.
pub struct Materials<'a> {
    gltf: &'a Gltf<'a>,
    materials: Vec<Reader<'a>>,
    textures: Vec<Reader<'a>>,
    images: Vec<Reader<'a>>,
    samplers: Vec<Sampler>,
    /// `None` is the default material.
    added_materials: HashMap<Option<usize>, MaterialId>,
    added_images: HashMap<usize, TextureId>,
}

impl<'a> Materials<'a> {
    pub fn new(gltf: &'a Gltf<'a>) -> Result<Self> {
        Ok(Self {
            gltf,
            materials: gltf.root.tables("materials")?,
            textures: gltf.root.tables("textures")?,
            images: gltf.root.tables("images")?,
            samplers: gltf.root.each("samplers", read_sampler)?,
            added_materials: HashMap::new(),
            added_images: HashMap::new(),
        })
    }

    pub fn of(
        &mut self,
        importer: &mut Importer<'_>,
        primitive: &Reader<'_>,
    ) -> Result<MaterialId> {
        let number = index(primitive, "material", self.materials.len())?;
        if let Some(&material) = self.added_materials.get(&number) {
            return Ok(material);
        }
        let mut material = Material::new(Vec3::ONE).with_metallic(1.0).with_roughness(1.0);
        if let Some(table) = number.map(|number| self.materials[number].clone()) {
            table.read(|table| self.read(importer, table, &mut material))?;
        }
        let material = importer.add_material(material)?;
        self.added_materials.insert(number, material);
        Ok(material)
    }

    fn read(
        &mut self,
        importer: &mut Importer<'_>,
        table: &Reader<'_>,
        material: &mut Material,
    ) -> Result {
        let mut map = |table: &Reader<'_>, key| {
            table.nested(key, |info| self.read_map(importer, info)).map(Option::flatten)
        };
        table.nested("pbrMetallicRoughness", |pbr| {
            let color = pbr.get("baseColorFactor", VEC4)?.unwrap_or(Vec4::ONE);
            (material.color, material.alpha) = (color.truncate(), color.w);
            check::share("baseColorFactor", material.color)?;
            check::share("baseColorFactor[3]", material.alpha)?;
            material.metallic = share(pbr, "metallicFactor")?;
            material.roughness = share(pbr, "roughnessFactor")?;
            material.color_map = map(pbr, "baseColorTexture")?;
            material.metallic_roughness_map = map(pbr, "metallicRoughnessTexture")?;
            Ok(())
        })?;
        material.normal_map = map(table, "normalTexture")?;
        table.nested("normalTexture", |info| {
            info.set("scale", NUMBER, &mut material.normal_scale)
        })?;
        material.occlusion_map = map(table, "occlusionTexture")?;
        if let Some(info) = table.table("occlusionTexture")? {
            material.occlusion_strength = share(&info, "strength")?;
        }
        material.emissive_map = map(table, "emissiveTexture")?;
        table.set("emissiveFactor", VEC3, &mut material.emissive)?;
        material.alpha_mode = table.choice("alphaMode", ALPHA_MODES)?.unwrap_or_default();
        table.set("alphaCutoff", NUMBER, &mut material.alpha_cutoff)?;
        table.set("doubleSided", BOOL, &mut material.double_sided)?;

        if let Some(emission) = extension_of(table, "KHR_materials_emissive_strength")? {
            material.emissive *= emission.get("emissiveStrength", NUMBER)?.unwrap_or(1.0);
        }
        if let Some(specular) = extension_of(table, "KHR_materials_specular")? {
            material.specular = share(&specular, "specularFactor")?;
            specular.set("specularColorFactor", VEC3, &mut material.specular_color)?;
            material.specular_map = map(&specular, "specularTexture")?;
            material.specular_color_map = map(&specular, "specularColorTexture")?;
        }
        material.unlit = extension_of(table, "KHR_materials_unlit")?.is_some();
        Ok(material.check()?)
    }

    fn read_map(
        &mut self,
        importer: &mut Importer<'_>,
        info: &Reader<'_>,
    ) -> Result<Option<TextureMap>> {
        let (mut uv_set, mut transform) = (0, Affine2::IDENTITY);
        info.set("texCoord", COUNT, &mut uv_set)?;
        if let Some(table) = extension_of(info, "KHR_texture_transform")? {
            table.set("texCoord", COUNT, &mut uv_set)?;
            transform = Affine2::from_scale_angle_translation(
                table.get("scale", VEC2)?.unwrap_or(Vec2::ONE),
                // Counter-clockwise as a picture is seen, where v runs down.
                -table.get("rotation", NUMBER)?.unwrap_or(0.0),
                table.get("offset", VEC2)?.unwrap_or(Vec2::ZERO),
            );
        }
        if uv_set > 1 {
            importer.warn("textures that use a UV set past the second are left out");
            return Ok(None);
        }
        let texture = required_item(info, "index", &self.textures)?;
        let sampler = item(texture, "sampler", &self.samplers)?.copied().unwrap_or_default();
        let Some(source) = index(texture, "source", self.images.len())? else {
            importer.warn("textures that have no PNG or JPEG image are left out");
            return Ok(None);
        };
        Ok(Some(TextureMap { texture: self.image(importer, source)?, sampler, uv_set, transform }))
    }

    fn image(&mut self, importer: &mut Importer<'_>, number: usize) -> Result<TextureId> {
        if let Some(&texture) = self.added_images.get(&number) {
            return Ok(texture);
        }
        let texture = self.images[number].read(|image| {
            let picture = match uri(importer, image)? {
                Some(Uri::File(path)) => return importer.texture_file(path),
                Some(Uri::Data(bytes)) => picture::decode(importer.loader, &bytes)?,
                None => {
                    let view = required_item(image, "bufferView", self.gltf.views)?;
                    picture::decode(importer.loader, view.bytes)?
                }
            };
            for warning in &picture.warnings {
                importer.warn(format_args!("{}: {warning}", image.path()));
            }
            let name = image.get("name", TEXT)?.unwrap_or_else(|| image.path().into());
            importer.add_texture(picture.texture.with_name(name))
        })?;
        self.added_images.insert(number, texture);
        Ok(texture)
    }
}

/// A factor from 0 to 1, which is 1 if it is left out.
fn share(table: &Reader<'_>, key: &'static str) -> Result<f32> {
    let value = table.get(key, NUMBER)?.unwrap_or(1.0);
    check::share(key, value).map_err(|error| table.blame(error))?;
    Ok(value)
}

fn read_sampler(table: &Reader<'_>) -> Result<Sampler> {
    let magnify = table.choice("magFilter", MAGNIFIERS)?.unwrap_or_default();
    let trilinear = (Filter::Linear, Some(Filter::Linear));
    let (minify, mipmaps) = table.choice("minFilter", MINIFIERS)?.unwrap_or(trilinear);
    let wrap = |key| table.choice(key, WRAPS).map(Option::unwrap_or_default);
    Ok(Sampler { magnify, minify, mipmaps, wrap: [wrap("wrapS")?, wrap("wrapT")?] })
}
