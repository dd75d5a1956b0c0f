//! What the benchmark times.

use zonelight::{Camera, Scene, SceneError, Settings, Tonemap, assets::SceneFile};

pub trait Workload {
    fn scene(&self) -> &Scene;

    fn scene_mut(&mut self) -> &mut Scene;

    fn camera(&self) -> Camera;

    /// Makes one frame's changes.
    fn advance(&mut self, frame: u32) -> Result<(), SceneError>;
}

/// With nothing after the resolve.
pub fn plain_settings() -> Settings {
    Settings::default().with_tonemap(Tonemap::None).with_antialias(false)
}

/// Nothing moves.
impl Workload for SceneFile {
    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    fn camera(&self) -> Camera {
        self.camera
    }

    fn advance(&mut self, _: u32) -> Result<(), SceneError> {
        Ok(())
    }
}
