//! A glTF file that is loaded once and placed many times.

mod groups;
mod instance;
mod placement;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Affine3A;

pub use self::{instance::Instance, placement::Placement};
use super::{
    blueprint::{Blueprint, Clip, Pose, Resources},
    error::{AssetError, Fault},
    gltf,
    loader::Loader,
};
use crate::{Scene, SceneError, Zoning};

/// A glTF file whose meshes, materials and textures are in a scene, for its [`Instance`]s to share.
///
/// ```no_run
/// use zonelight::{Scene, Transform, assets::Model};
///
/// let mut scene = Scene::new();
/// let fox = Model::load(&mut scene, "fox.glb")?;
/// let mut vixen = fox.place(&mut scene, Transform::at([2.0, 0.0, 0.0]))?;
/// let cub = fox.place(&mut scene, Transform::default().with_scale([0.5; 3]))?;
///
/// let (walk, seconds) = (fox.clip("Walk").ok_or("no such clip")?, 3.2);
/// let mut pose = fox.rest_pose();
/// walk.sample(seconds % walk.duration(), &mut pose);
/// vixen.set_pose(&mut scene, &pose)?;
///
/// cub.remove(&mut scene)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Model {
    blueprint: Arc<Blueprint>,
    resources: Resources,
    path: PathBuf,
    warnings: Vec<String>,
    files: Vec<PathBuf>,
}

impl Model {
    /// Loads a `.gltf` or `.glb` file. Nothing is drawn until it is [placed](Self::place).
    /// An error leaves the scene as it was.
    pub fn load(scene: &mut Scene, path: impl AsRef<Path>) -> Result<Self, AssetError> {
        let mut loader = Loader::default();
        let (blueprint, resources) =
            gltf::load(scene, &mut loader, path.as_ref(), Zoning::default())?;
        let (warnings, files) = (loader.warnings, loader.files.into_iter().collect());
        let path = path.as_ref().to_owned();
        Ok(Self { blueprint: Arc::new(blueprint), resources, path, warnings, files })
    }

    /// Adds its objects, lights and zones, at rest, to the scene that it was loaded into.
    /// An error leaves the scene as it was.
    pub fn place(
        &self,
        scene: &mut Scene,
        transform: impl Into<Affine3A>,
    ) -> Result<Instance, SceneError> {
        self.place_with(scene, transform, Placement::default())
    }

    /// [`Self::place`], with choices for the whole instance.
    ///
    /// ```no_run
    /// use zonelight::{Scene, Transform, assets::{Model, Placement}};
    ///
    /// let mut scene = Scene::new();
    /// let tank = Model::load(&mut scene, "tank.glb")?;
    /// let enemy = Placement::default().with_hide_in_dark(true);
    /// tank.place_with(&mut scene, Transform::at([40.0, 0.0, 0.0]), enemy)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn place_with(
        &self,
        scene: &mut Scene,
        transform: impl Into<Affine3A>,
        placement: Placement,
    ) -> Result<Instance, SceneError> {
        Instance::new(scene, &self.blueprint, transform.into(), placement, |_, _| Ok(()))
    }

    /// Removes its meshes, materials and textures, which is refused while an instance remains.
    /// A texture that something else has come to use is left in the scene.
    pub fn remove(&self, scene: &mut Scene) -> Result<(), SceneError> {
        self.resources.remove(scene)
    }

    /// [Releases](Scene::release_mesh) the CPU's copy of its meshes and textures, once they are
    /// uploaded. A texture that a mask or the ground has come to use is kept.
    pub fn release(&self, scene: &mut Scene) -> Result<(), SceneError> {
        self.resources.release(scene)
    }

    /// Reads its file again, and puts back whatever of it is released. Do this after a lost device.
    /// The file must have the same meshes and textures as it had. Levels of detail that were made
    /// for them must be made again.
    pub fn restore(&self, scene: &mut Scene) -> Result<(), AssetError> {
        let mut source = Scene::new();
        let (_, fresh) =
            gltf::load(&mut source, &mut Loader::default(), &self.path, Zoning::default())?;
        let restored = match self.resources.can_be_restored_from(scene, &fresh, &source) {
            true => self.resources.restore(scene, &fresh, &source).map_err(Fault::from),
            false => {
                Err(Fault::malformed("its meshes or textures have changed since it was loaded"))
            }
        };
        restored.map_err(|fault| fault.in_file(&self.path))
    }

    /// Its animations, in the file's order.
    pub fn clips(&self) -> &[Clip] {
        &self.blueprint.clips
    }

    /// The first animation of this name.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips().iter().find(|clip| clip.name() == Some(name))
    }

    /// The index, in the file and in a [`Pose`], of the first node of this name.
    pub fn node(&self, name: &str) -> Option<usize> {
        self.blueprint.hierarchy.nodes.iter().position(|node| node.name.as_deref() == Some(name))
    }

    /// Every node as the file has it.
    pub fn rest_pose(&self) -> Pose {
        self.blueprint.rest_pose()
    }

    /// What was left out, each said once.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every file that was read or sought, to watch for changes.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }
}
