//! What loading a scene gives.

use std::path::PathBuf;

use glam::UVec2;

use super::camera;
use crate::{Camera, ObjectId, Scene, ZoneId};

/// A scene with its camera, as a `.toml`, `.gltf` or `.glb` file describes it.
///
/// ```
/// use zonelight::assets::SceneFile;
///
/// let file = SceneFile::parse("[[object]]\nmesh = 'cube'\ncolor = '#ffb060'", ".")?;
/// let cube = file.scene.get(file.objects[0][0])?;
/// assert_eq!(file.scene.get(cube.material)?.color.x, 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct SceneFile {
    /// Everything that is drawn.
    pub scene: Scene,
    /// The file's camera, else the first glTF camera, else one that frames the scene.
    pub camera: Camera,
    /// The picture's size, in pixels.
    pub size: UVec2,
    /// Each `[[zone]]` in file order, and then the zones that glTF files hold.
    pub zones: Vec<ZoneId>,
    /// For each `[[object]]` in file order, the objects that it made. For a glTF file alone,
    /// one entry for each node that has a mesh.
    pub objects: Vec<Vec<ObjectId>>,
    /// What was left out, each said once.
    pub warnings: Vec<String>,
    /// Every file that was read or sought, to watch for changes.
    pub files: Vec<PathBuf>,
    pub(super) is_framed: bool,
    pub(super) is_blank: bool,
}

impl SceneFile {
    pub(super) fn new(
        scene: Scene,
        camera: Option<Camera>,
        size: UVec2,
        objects: Vec<Vec<ObjectId>>,
    ) -> Self {
        let zones = scene.iter().map(|(zone, _)| zone).collect();
        let (is_framed, (warnings, files)) = (camera.is_none(), Default::default());
        let camera = camera.unwrap_or_else(|| camera::framing(&scene, size));
        Self { scene, camera, size, zones, objects, warnings, files, is_framed, is_blank: false }
    }

    /// Sets the picture's size. If the file has no camera, the scene is framed again to fit it.
    pub fn set_size(&mut self, size: impl Into<UVec2>) {
        self.size = size.into();
        if self.is_framed {
            self.camera = camera::framing(&self.scene, self.size.max(UVec2::ONE));
        }
    }

    /// Whether it is a scene file with no key in it, as one is while an editor writes it anew.
    /// A program that reloads files may rather keep the last scene.
    pub fn is_blank(&self) -> bool {
        self.is_blank
    }
}
