//! Light that hangs in the air: additive discs about flames, and shafts under water.

use zonelight::{
    AlphaMode, Material, MaterialId, ObjectId, Scene, Transform,
    glam::{Affine3A, Quat, Vec3},
};

use super::{
    Detail, Studio,
    model::{Model, spoke},
};
use crate::Result;

/// Adds a model's own colours to whatever is behind it.
pub fn shine() -> Material {
    Material::new(Vec3::ONE).with_alpha_mode(AlphaMode::Additive).with_unlit(true)
}

pub struct Halo {
    object: ObjectId,
    material: MaterialId,
}

impl Halo {
    pub fn new(studio: &mut Studio, color: Vec3) -> Result<Self> {
        let mut disc = Model::default();
        disc.grid([20, 10], |side, ring| {
            let inward = ring as f32 / 10.0;
            (spoke(side, 20, [1.0 - inward, 0.0]), color * inward.powi(4))
        });
        let material = studio.scene.add(shine())?;
        let disc =
            studio.object("halo", disc, material)?.with_visible(studio.detail == Detail::Full);
        Ok(Self { object: studio.put(&disc, Affine3A::IDENTITY)?, material })
    }

    /// Faces `eye`. Its `strength` is from 0 to 1.
    pub fn pose(
        &self,
        scene: &mut Scene,
        eye: Vec3,
        center: Vec3,
        radius: f32,
        strength: f32,
    ) -> Result {
        let toward = (eye - center).normalize_or(Vec3::Y);
        let facing = Transform::at(center).with_rotation(Quat::from_rotation_arc(Vec3::Y, toward));
        // One that is out shrinks too, so that it costs no pixels.
        let radius = if strength > 0.0 { radius } else { 0.01 };
        scene.set_transform(self.object, facing.with_scale(Vec3::splat(radius)))?;
        Ok(scene.edit(self.material, |material| material.alpha = strength)?)
    }
}
