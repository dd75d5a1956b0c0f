//! Materials.

use std::collections::HashMap;

use glam::{Vec3, Vec4};

use super::{
    accessor::Gltf,
    references::{extension_of, index},
    textures::Textures,
};
use crate::{
    AlphaMode, Material, MaterialId,
    assets::{
        document::{
            Reader,
            form::{BOOL, NUMBER, VEC3, VEC4},
        },
        error::Result,
        importer::Importer,
    },
    scene::check,
};

const ALPHA_MODES: &[(&str, AlphaMode)] =
    &[("OPAQUE", AlphaMode::Opaque), ("MASK", AlphaMode::Mask), ("BLEND", AlphaMode::Blend)];

/// Adds each material to the scene when it is first used.
pub struct Materials<'a> {
    materials: Vec<Reader<'a>>,
    textures: Textures<'a>,
    /// `None` is the default material.
    added: HashMap<Option<usize>, MaterialId>,
}

impl<'a> Materials<'a> {
    pub fn new(gltf: &'a Gltf<'a>) -> Result<Self> {
        let materials = gltf.root.tables("materials")?;
        Ok(Self { materials, textures: Textures::new(gltf)?, added: HashMap::new() })
    }

    pub fn of(
        &mut self,
        importer: &mut Importer<'_>,
        primitive: &Reader<'_>,
    ) -> Result<MaterialId> {
        let number = index(primitive, "material", self.materials.len())?;
        if let Some(&material) = self.added.get(&number) {
            return Ok(material);
        }
        let mut material = Material::new(Vec3::ONE).with_metallic(1.0).with_roughness(1.0);
        if let Some(table) = number.map(|number| self.materials[number].clone()) {
            table.read(|table| self.read(importer, table, &mut material))?;
        }
        let material = importer.add_material(material)?;
        self.added.insert(number, material);
        Ok(material)
    }

    fn read(
        &mut self,
        importer: &mut Importer<'_>,
        table: &Reader<'_>,
        material: &mut Material,
    ) -> Result {
        // The core model is only a fallback for specular-glossiness.
        match extension_of(table, "KHR_materials_pbrSpecularGlossiness")? {
            Some(pbr) => pbr.read(|pbr| self.read_specular_glossiness(importer, pbr, material))?,
            None => self.read_metallic_roughness(importer, table, material)?,
        }
        let mut map = |table: &Reader<'_>, key| self.textures.map(importer, table, key);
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
        material.unlit = extension_of(table, "KHR_materials_unlit")?.is_some();
        Ok(material.check()?)
    }

    fn read_metallic_roughness(
        &mut self,
        importer: &mut Importer<'_>,
        table: &Reader<'_>,
        material: &mut Material,
    ) -> Result {
        table.nested("pbrMetallicRoughness", |pbr| {
            let color = pbr.get("baseColorFactor", VEC4)?.unwrap_or(Vec4::ONE);
            (material.color, material.alpha) = (color.truncate(), color.w);
            check::share("baseColorFactor", material.color)?;
            check::share("baseColorFactor[3]", material.alpha)?;
            material.metallic = share(pbr, "metallicFactor")?;
            material.roughness = share(pbr, "roughnessFactor")?;
            material.color_map = self.textures.map(importer, pbr, "baseColorTexture")?;
            material.metallic_roughness_map =
                self.textures.map(importer, pbr, "metallicRoughnessTexture")?;
            Ok(())
        })?;
        if let Some(glass) = extension_of(table, "KHR_materials_transmission")? {
            material.transmission = held_share(&glass, "transmissionFactor", 0.0)?;
            if material.transmission > 0.0 {
                material.transmission_map =
                    self.textures.map(importer, &glass, "transmissionTexture")?;
            }
        }
        if let Some(specular) = extension_of(table, "KHR_materials_specular")? {
            material.specular = share(&specular, "specularFactor")?;
            specular.set("specularColorFactor", VEC3, &mut material.specular_color)?;
            material.specular_color_map =
                self.textures.map(importer, &specular, "specularColorTexture")?;
            if material.transmission_map.is_none() {
                material.specular_map =
                    self.textures.map(importer, &specular, "specularTexture")?;
            } else if specular.has("specularTexture") {
                importer.warn("a specularTexture beside a transmissionTexture is left out");
            }
        }
        Ok(())
    }

    fn read_specular_glossiness(
        &mut self,
        importer: &mut Importer<'_>,
        pbr: &Reader<'_>,
        material: &mut Material,
    ) -> Result {
        material.specular_glossiness = true;
        material.metallic = 0.0;
        let color =
            pbr.get("diffuseFactor", VEC4)?.unwrap_or(Vec4::ONE).clamp(Vec4::ZERO, Vec4::ONE);
        (material.color, material.alpha) = (color.truncate(), color.w);
        let reflectance = pbr.get("specularFactor", VEC3)?.unwrap_or(Vec3::ONE);
        material.specular_color = reflectance.clamp(Vec3::ZERO, Vec3::ONE);
        material.roughness = 1.0 - held_share(pbr, "glossinessFactor", 1.0)?;
        material.color_map = self.textures.map(importer, pbr, "diffuseTexture")?;
        material.specular_color_map =
            self.textures.map(importer, pbr, "specularGlossinessTexture")?;
        Ok(())
    }
}

/// A factor from 0 to 1, which is 1 if it is left out.
fn share(table: &Reader<'_>, key: &'static str) -> Result<f32> {
    let value = table.get(key, NUMBER)?.unwrap_or(1.0);
    check::share(key, value).map_err(|error| table.blame(error))?;
    Ok(value)
}

/// An extension's factor, held to 0 to 1. Exporters overstep these, and viewers let them.
fn held_share(table: &Reader<'_>, key: &'static str, default: f32) -> Result<f32> {
    Ok(table.get(key, NUMBER)?.unwrap_or(default).clamp(0.0, 1.0))
}
