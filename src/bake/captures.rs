//! Draws the cubes of zones that capture their reflections.

use glam::Vec3;

use super::{
    bvh::Ray,
    error::BakeError,
    geometry::{Hit, clearance, is_baked},
    paths::{Tracer, World},
    site::spiral,
};
use crate::{
    scene::{
        Aabb, CubeCapture, Light, LightId, MaskId, ObjectId, Scene, SceneError, Settings, Texture,
        ZoneId, limits,
    },
    standalone::Offscreen,
};

/// Texels along a face.
const SIDE: u32 = 128;
/// Paths that find what a capture can see, and what lights that.
const SURVEY_PATHS: u32 = 1 << 15;
const MOST_BACKS: u32 = 16;

pub fn reach(world: &World<'_>, eye: Vec3) -> Aabb {
    let mut tracer = Tracer::new(world, 0);
    for direction in spiral(SURVEY_PATHS) {
        // A picture shows no surface from behind.
        let mut ray = Ray { origin: eye, direction };
        for _ in 0..MOST_BACKS {
            let Some(back) = tracer.cast(ray, f32::MAX).filter(Hit::is_from_behind) else { break };
            let met = ray.at(back.crossing.distance);
            ray.origin = met + direction * clearance(met);
        }
        tracer.light_along(ray);
    }
    tracer.reach
}

pub fn eye(scene: &Scene, zone: ZoneId) -> Result<Vec3, SceneError> {
    Ok(CubeCapture::new(zone, SIDE).camera(scene)?.position)
}

/// What a scene has been stripped of, while it is captured.
struct Stripped {
    objects: Vec<ObjectId>,
    lights: Vec<(LightId, Light)>,
    masks: Vec<MaskId>,
    fades: Vec<(ZoneId, f32)>,
    settings: Settings,
}

fn set_fade(scene: &mut Scene, zone: ZoneId, fade: f32) -> Result<(), SceneError> {
    scene.edit(zone, |zone| zone.probes.iter_mut().for_each(|probes| probes.fade = fade))
}

impl Stripped {
    /// Whatever moves goes, and so do the masks, which dim a reflection when it is shown.
    fn strip(scene: &mut Scene) -> Result<Self, SceneError> {
        let masks = scene.swap_mask_order(Vec::new());
        let moving = scene.objects.iter().filter(|(_, it)| it.visible && !is_baked(scene, it));
        let lights = scene.lights.iter().filter(|(_, light)| !light.bake);
        let fades = scene.zones.iter().filter_map(|(id, it)| Some((id, it.probes.as_ref()?.fade)));
        let stripped = Self {
            objects: moving.map(|(id, _)| id).collect(),
            lights: lights.map(|(id, light)| (id, *light)).collect(),
            masks,
            fades: fades.filter(|&(_, fade)| fade > 0.0).collect(),
            settings: *scene.settings(),
        };
        stripped.objects.iter().try_for_each(|&id| scene.edit(id, |it| it.visible = false))?;
        stripped.lights.iter().try_for_each(|&(id, _)| scene.edit(id, |it| it.view_mask = 0))?;
        stripped.fades.iter().try_for_each(|&(id, _)| set_fade(scene, id, 0.0))?;
        // A player's choice of quality must not change a bake.
        let Settings { fog_distance, fallback, .. } = stripped.settings;
        let local_shadow_maps = limits::LOCAL_SHADOW_MAPS as u32;
        scene.set_settings(Settings {
            fog_distance,
            fallback,
            local_shadow_maps,
            ..Settings::default()
        })?;
        Ok(stripped)
    }

    fn restore(self, scene: &mut Scene) -> Result<(), SceneError> {
        self.objects.iter().try_for_each(|&id| scene.edit(id, |it| it.visible = true))?;
        self.lights.iter().try_for_each(|&(id, light)| scene.replace(id, light).map(drop))?;
        scene.swap_mask_order(self.masks);
        self.fades.iter().try_for_each(|&(id, fade)| set_fade(scene, id, fade))?;
        scene.set_settings(self.settings)
    }
}

/// The scene is left with no captured cubes. None is seen in another, so their order is no matter.
pub fn draw(
    scene: &mut Scene,
    zones: &[ZoneId],
    offscreen: &mut Offscreen,
) -> Result<Vec<Texture>, BakeError> {
    let captured = scene.zones.iter().filter(|(_, zone)| zone.capture_at.is_some());
    for zone in captured.map(|(id, _)| id).collect::<Vec<_>>() {
        scene.set_capture(zone, None)?;
    }
    let stripped = Stripped::strip(scene)?;
    let draw_one = |&zone: &ZoneId| {
        let mut capture = CubeCapture::new(zone, SIDE);
        while !offscreen.capture_face(scene, &mut capture)? {}
        let cube = scene.textures[scene.zones[zone].look.texture.expect("it was captured")].clone();
        scene.set_capture(zone, None)?;
        Ok(cube)
    };
    let cubes = zones.iter().map(draw_one).collect();
    stripped.restore(scene)?;
    cubes
}
