//! An `[[object]]`'s material keys.

use std::collections::HashMap;

use crate::{
    AlphaMode, Material, MaterialId, Scene, TextureId,
    assets::{
        document::{
            Reader,
            form::{BOOL, COLOR, NUMBER},
        },
        error::Result,
    },
};

const ALPHA_MODES: &[(&str, AlphaMode)] = &[
    ("opaque", AlphaMode::Opaque),
    ("mask", AlphaMode::Mask),
    ("blend", AlphaMode::Blend),
    ("additive", AlphaMode::Additive),
];

/// Lays the table's keys over `material`.
pub fn read(
    table: &Reader<'_>,
    mut material: Material,
    light_map: Option<TextureId>,
) -> Result<Material> {
    table.set("color", COLOR, &mut material.color)?;
    table.set("emissive", COLOR, &mut material.emissive)?;
    table.set("roughness", NUMBER, &mut material.roughness)?;
    table.set("metallic", NUMBER, &mut material.metallic)?;
    table.set("specular", NUMBER, &mut material.specular)?;
    table.set("translucency", NUMBER, &mut material.translucency)?;
    table.set("transmission", NUMBER, &mut material.transmission)?;
    table.set("alpha", NUMBER, &mut material.alpha)?;
    table.set("alpha_cutoff", NUMBER, &mut material.alpha_cutoff)?;
    table.set("double_sided", BOOL, &mut material.double_sided)?;
    table.set("unlit", BOOL, &mut material.unlit)?;
    material.alpha_mode = table.choice("alpha_mode", ALPHA_MODES)?.unwrap_or(material.alpha_mode);
    Ok(light_map.map_or(material, |texture| material.with_light_map(texture)))
}

/// Adds each distinct material once, so that objects which look alike can be drawn together.
#[derive(Default)]
pub struct Materials(HashMap<Likeness, MaterialId>);

impl Materials {
    /// The material that the table's keys make of `base`, or of the default material.
    pub fn get(
        &mut self,
        scene: &mut Scene,
        table: &Reader<'_>,
        base: Option<MaterialId>,
        light_map: Option<TextureId>,
    ) -> Result<MaterialId> {
        let original = base.map_or_else(Material::default, |base| scene.materials[base]);
        let material = read(table, original, light_map)?;
        if let Some(base) = base.filter(|_| material == original) {
            return Ok(base);
        }
        let likeness = Likeness::of(&material, base);
        if let Some(&shared) = self.0.get(&likeness) {
            return Ok(shared);
        }
        let added = scene.add(material)?;
        self.0.insert(likeness, added);
        Ok(added)
    }
}

/// A material's base, and every field that [`read`] can change, in a form that hashes.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    base: Option<MaterialId>,
    light_map: Option<TextureId>,
    colors: [[u32; 3]; 2],
    factors: [u32; 7],
    alpha_mode: AlphaMode,
    switches: [bool; 2],
}

impl Likeness {
    fn of(material: &Material, base: Option<MaterialId>) -> Self {
        let &Material {
            roughness,
            metallic,
            specular,
            translucency,
            transmission,
            alpha,
            alpha_cutoff,
            ..
        } = material;
        Self {
            base,
            light_map: material.light_map.map(|map| map.texture),
            colors: bytemuck::cast([material.color, material.emissive]),
            factors: [
                roughness,
                metallic,
                specular,
                translucency,
                transmission,
                alpha,
                alpha_cutoff,
            ]
            .map(f32::to_bits),
            alpha_mode: material.alpha_mode,
            switches: [material.double_sided, material.unlit],
        }
    }
}
