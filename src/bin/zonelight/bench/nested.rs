//! Boxes of haze, one inside another, so that a ray crosses as many faces as it can.

use zonelight::{Camera, Haze, Look, Scene, SceneError, Transform, Zone, glam::Vec3};

use super::workload::{Workload, plain_settings};

/// Metres across the innermost box and the outermost.
const SIDES: [f32; 2] = [20.0, 40.0];

pub struct Nested(Scene);

impl Nested {
    pub fn new(zones: u32) -> Result<Self, SceneError> {
        let mut scene = Scene::new();
        scene.set_settings(plain_settings())?;
        for zone in 0..zones {
            let side = SIDES[0] + (SIDES[1] - SIDES[0]) * zone as f32 / zones as f32;
            let haze = Haze::new(Vec3::AXES[zone as usize % 3], 0.02);
            let look = Look::new([0.1; 3]).with_haze(haze);
            scene.add(Zone::new(Transform::default(), [side; 3]).with_look(look))?;
        }
        Ok(Self(scene))
    }
}

impl Workload for Nested {
    fn scene(&self) -> &Scene {
        &self.0
    }

    fn scene_mut(&mut self) -> &mut Scene {
        &mut self.0
    }

    fn camera(&self) -> Camera {
        Camera::looking_at([4.0, 3.0, 24.0], Vec3::ZERO)
    }

    fn advance(&mut self, _: u32) -> Result<(), SceneError> {
        Ok(())
    }
}
