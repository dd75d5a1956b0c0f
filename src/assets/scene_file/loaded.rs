//! What loading a scene gives.

use std::{collections::HashSet, path::PathBuf};

use glam::UVec2;

use super::{camera, source::Source};
use crate::{Camera, ObjectId, Scene, ZoneId, assets::named_camera::NamedCamera};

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
    /// Those that have names: the file's, and then those of glTF files. No two share a name.
    pub cameras: Vec<NamedCamera>,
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
    /// The text of each included file in the order read, and last the scene file's own. It is empty
    /// for a glTF file alone, and for [parsed](Self::parse) text.
    pub sources: Vec<Source>,
    pub(super) is_framed: bool,
    pub(super) is_blank: bool,
}

impl SceneFile {
    pub(super) fn new(
        scene: Scene,
        camera: Option<Camera>,
        mut cameras: Vec<NamedCamera>,
        size: UVec2,
        objects: Vec<Vec<ObjectId>>,
    ) -> Self {
        let zones = scene.iter().map(|(zone, _)| zone).collect();
        let mut names = HashSet::new();
        cameras.retain(|it| names.insert(it.name.clone()));
        Self {
            is_framed: camera.is_none(),
            camera: camera.unwrap_or_else(|| camera::framing(&scene, size)),
            cameras,
            scene,
            size,
            zones,
            objects,
            warnings: Vec::new(),
            files: Vec::new(),
            sources: Vec::new(),
            is_blank: false,
        }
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
