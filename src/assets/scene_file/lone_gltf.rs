//! A glTF file as a whole scene.

use std::{path::Path, sync::Arc};

use glam::{Affine3A, Vec3};

use super::{SceneFile, camera, objects::load_model, render::Render};
use crate::{
    DefaultZone, Fog, Light, Look, Scene,
    assets::{
        error::{AssetError, Result},
        loader::Loader,
        model::{Blueprint, Instance},
    },
    limits::DISTANCE,
};

/// With these, a white surface that faces the sun is about white.
const SUN_LUX: f32 = 2.5;
const AMBIENT: f32 = 0.3;
/// From above, over the framing camera's left shoulder.
const SUN_DIRECTION: Vec3 = Vec3::new(0.3, -1.0, -0.7);

pub fn load(loader: &mut Loader, path: &Path) -> std::result::Result<SceneFile, AssetError> {
    let (mut scene, Render { size, zoning }) = (Scene::new(), Render::default());
    let blueprint = load_model(&mut scene, loader, path, zoning)?;
    let instance = place(&mut scene, &blueprint).map_err(|fault| fault.in_file(path))?;
    let camera = instance.camera().unwrap_or_else(|| camera::framing(&scene, size));
    Ok(SceneFile::new(scene, camera, size, instance.groups().map(Vec::from).collect()))
}

fn place(scene: &mut Scene, blueprint: &Arc<Blueprint>) -> Result<Instance> {
    let instance = Instance::new(scene, blueprint, Affine3A::IDENTITY, |_, _| Result::Ok(()))?;
    // The file cannot ask for fog out of its zones, and the default would swallow a large model.
    let mut look = Look::new(Vec3::ZERO).with_fog(Fog::new(Vec3::ZERO, DISTANCE, DISTANCE));
    if instance.lights().is_empty() && instance.zones().is_empty() {
        look.ambient = Vec3::splat(AMBIENT);
        scene.add(Light::directional(SUN_DIRECTION).with_intensity(SUN_LUX))?;
    }
    scene.set_default_zone(DefaultZone::new(look))?;
    Ok(instance)
}
