//! Draws the cubes of zones that capture their reflections.

use glam::Vec3;

use super::{
    bvh::Ray,
    error::BakeError,
    geometry::is_baked,
    paths::{Tracer, World},
    site::spiral,
};
use crate::{
    scene::{
        Aabb, CubeCapture, Light, LightId, LightMask, ObjectId, Scene, SceneError, Texture, ZoneId,
    },
    standalone::Offscreen,
};

/// Texels along a face.
const SIDE: u32 = 128;
/// Paths that find what a capture can see, and what lights that.
const SURVEY_PATHS: u32 = 1 << 15;

pub fn reach(world: &World<'_>, eye: Vec3) -> Aabb {
    let mut tracer = Tracer::new(world, 0);
    spiral(SURVEY_PATHS)
        .for_each(|direction| _ = tracer.light_along(Ray { origin: eye, direction }));
    tracer.reach
}

pub fn eye(scene: &Scene, zone: ZoneId) -> Result<Vec3, SceneError> {
    Ok(CubeCapture::new(zone, SIDE).camera(scene)?.position)
}

/// What a scene has been stripped of, while it is captured.
struct Stripped {
    objects: Vec<ObjectId>,
    lights: Vec<(LightId, Light)>,
    mask: Option<LightMask>,
    time: f64,
}

impl Stripped {
    /// Whatever moves goes, and so does the mask, which dims a reflection when it is shown.
    fn strip(scene: &mut Scene) -> Result<Self, SceneError> {
        let moving = scene.objects.iter().filter(|(_, it)| it.visible && !is_baked(scene, it));
        let lights = scene.lights.iter().filter(|(_, light)| !light.bake);
        let stripped = Self {
            objects: moving.map(|(id, _)| id).collect(),
            lights: lights.map(|(id, light)| (id, *light)).collect(),
            mask: scene.mask().copied(),
            time: scene.settings().time,
        };
        stripped.objects.iter().try_for_each(|&id| scene.edit(id, |it| it.visible = false))?;
        stripped.lights.iter().try_for_each(|&(id, _)| scene.edit(id, |it| it.view_mask = 0))?;
        scene.set_mask(None)?;
        scene.set_settings(scene.settings().with_time(0.0))?;
        Ok(stripped)
    }

    fn restore(self, scene: &mut Scene) -> Result<(), SceneError> {
        self.objects.iter().try_for_each(|&id| scene.edit(id, |it| it.visible = true))?;
        self.lights.iter().try_for_each(|&(id, light)| scene.replace(id, light).map(drop))?;
        scene.set_mask(self.mask)?;
        scene.set_settings(scene.settings().with_time(self.time))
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
