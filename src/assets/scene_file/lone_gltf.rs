//! A glTF file as a whole scene.

use std::{path::Path, sync::Arc};

use glam::{Affine3A, UVec2, Vec3};

use super::{camera, gloom, loaded::SceneFile, objects::warn_if_animated, render::Render};
use crate::{
    DefaultZone, Fog, Light, Look, Scene, Zone,
    assets::{
        blueprint::Blueprint,
        error::{AssetError, Result},
        gltf,
        loader::Loader,
        model::{Instance, Placement},
    },
    limits::{DIRECTIONAL_LIGHTS, DISTANCE},
};

/// With these, a white surface that faces the sun is about white.
const SUN_LUX: f32 = 2.5;
const AMBIENT: f32 = 0.3;
/// From above, over the framing camera's left shoulder.
const SUN_DIRECTION: Vec3 = Vec3::new(0.3, -1.0, -0.7);
/// Under this much light, even a dark surface is white.
const BLINDING_LUX: f32 = 50.0;

pub fn load(loader: &mut Loader, path: &Path) -> std::result::Result<SceneFile, AssetError> {
    let (mut scene, Render { size, zoning, .. }) = (Scene::new(), Render::default());
    let blueprint = Arc::new(gltf::load(&mut scene, loader, path, zoning)?.0);
    warn_if_animated(loader, path, &blueprint);
    let mut file = place(scene, &blueprint, size).map_err(|fault| fault.in_file(path))?;
    if let Some(divisor) = dim(&mut file.scene).map_err(|fault| fault.in_file(path))? {
        let advice = "place it in a scene file to keep them, and set `exposure` there";
        loader.warn(
            path,
            format_args!(
                "its lights are dimmed {divisor:.0} times, or all would be white; {advice}"
            ),
        );
    }
    let is_lit_by_zones = file.scene.count::<Zone>() > 0;
    let has_lights = file.scene.count::<Light>() > 0;
    if !is_lit_by_zones && (!has_lights || gloom::is_too_dark(&file.scene, &file.camera)) {
        add_plain_light(&mut file).map_err(|fault| fault.in_file(path))?;
        if has_lights {
            let cause = "its lights leave nearly all of it black, so a sun and ambient are added";
            loader.warn(path, format_args!("{cause}; place it in a scene file to do without"));
        }
    }
    Ok(file)
}

fn place(mut scene: Scene, blueprint: &Arc<Blueprint>, size: UVec2) -> Result<SceneFile> {
    let instance =
        Instance::new(&mut scene, blueprint, Affine3A::IDENTITY, Placement::default(), |_, _| {
            Result::Ok(())
        })?;
    let objects = instance.objects_by_node().map(Vec::from).collect();
    let cameras = instance.named_cameras().collect();
    // The file cannot ask for fog out of its zones, and the default would swallow a large model.
    let look = Look::new(Vec3::ZERO).with_fog(Fog::new(Vec3::ZERO, DISTANCE, DISTANCE));
    scene.set_default_zone(DefaultZone::new(look))?;
    Ok(SceneFile::new(scene, instance.camera(), cameras, size, objects))
}

fn add_plain_light(file: &mut SceneFile) -> Result {
    let is_below = file.is_framed && file.camera.forward().y > 0.0;
    let direction = if is_below { -SUN_DIRECTION } else { SUN_DIRECTION };
    // The model's own suns may have taken every place.
    if file.scene.directional.len() < DIRECTIONAL_LIGHTS {
        file.scene.add(Light::directional(direction).with_intensity(SUN_LUX))?;
    }
    let mut zone = *file.scene.default_zone();
    zone.look.ambient = Vec3::splat(AMBIENT);
    Ok(file.scene.set_default_zone(zone)?)
}

/// Brings lights in physical units down to the plain sun's strength, and says by how much. Exposure
/// would also dim what is emissive or unlit, which exporters do not scale.
fn dim(scene: &mut Scene) -> Result<Option<f32>> {
    let Some(bounds) = camera::world_bounds(scene) else { return Ok(None) };
    // A lamp in the midst of the model is judged by the light that it gives a fair part of it.
    let nearest = (bounds.size().length() / 4.0).max(1.0);
    let lux = |light: &Light| {
        let metres = light.position.distance(bounds.center()).max(nearest);
        let spread = if light.is_directional() { 1.0 } else { metres * metres };
        light.color.max_element() * light.intensity / spread
    };
    let brightest = scene.iter().map(|(_, light)| lux(light)).fold(0.0, f32::max);
    if brightest < BLINDING_LUX {
        return Ok(None);
    }
    let divisor = brightest / SUN_LUX;
    let lights: Vec<_> = scene.iter::<Light>().map(|(light, _)| light).collect();
    lights.into_iter().try_for_each(|id| scene.edit(id, |light| light.intensity /= divisor))?;
    Ok(Some(divisor))
}
