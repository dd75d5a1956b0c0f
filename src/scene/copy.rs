//! A second scene that follows the first, for a thread that records while another edits.

use std::ops::Deref;

use super::{
    Scene, SceneId, Texture,
    changes::Cursor,
    error::{Result, SceneError},
    table::Table,
};

/// A scene as it was at its last [update](Self::update). A render thread records from this while
/// the game thread edits the next frame. It derefs to a [`Scene`] in which the same handles work.
///
/// ```
/// use zonelight::{Light, Scene, SceneCopy};
///
/// let mut scene = Scene::new();
/// let mut copy = SceneCopy::new(&scene);
/// let lamp = scene.add(Light::point([0.0; 3]))?;
/// copy.update(&scene)?; // the one moment at which the threads meet
///
/// std::thread::scope(|threads| {
///     threads.spawn(|| assert!(copy.get(lamp).is_ok()));
///     scene.remove(lamp)
/// })?;
/// # Ok::<(), zonelight::SceneError>(())
/// ```
#[derive(Debug)]
pub struct SceneCopy {
    scene: Scene,
    source: SceneId,
    cursors: Cursors,
}

/// How far it has read each of the source's journals.
#[derive(Debug, Default)]
struct Cursors {
    zones: Cursor,
    objects: Cursor,
    groups: Cursor,
    lights: Cursor,
    meshes: Cursor,
    materials: Cursor,
    textures: Cursor,
    masks: Cursor,
    shapes: Cursor,
    walls: Cursor,
    moves: Cursor,
    released_meshes: Cursor,
    released_textures: Cursor,
}

impl SceneCopy {
    /// Copies all of `scene`, with whatever meshes and texels it has not released.
    pub fn new(scene: &Scene) -> Self {
        let empty = Scene::with_handles_of(scene);
        let mut copy = Self { scene: empty, source: scene.id, cursors: Cursors::default() };
        copy.follow(scene);
        copy
    }

    /// Copies what has changed in `scene` since the last time, and nothing else. It refuses any
    /// scene but the one that this was made from.
    pub fn update(&mut self, scene: &Scene) -> Result {
        if scene.id != self.source {
            return Err(SceneError::Foreign { kind: "copy" });
        }
        self.follow(scene);
        Ok(())
    }

    #[profiling::function]
    fn follow(&mut self, source: &Scene) {
        self.follow_poses(source);
        let Self { scene, cursors, .. } = self;
        follow(&mut scene.zones, &source.zones, &mut cursors.zones);
        follow(&mut scene.objects, &source.objects, &mut cursors.objects);
        follow(&mut scene.groups, &source.groups, &mut cursors.groups);
        follow(&mut scene.lights, &source.lights, &mut cursors.lights);
        follow(&mut scene.meshes, &source.meshes, &mut cursors.meshes);
        follow(&mut scene.materials, &source.materials, &mut cursors.materials);
        follow(&mut scene.masks, &source.masks, &mut cursors.masks);
        follow(&mut scene.shapes, &source.shapes, &mut cursors.shapes);
        follow(&mut scene.walls, &source.walls, &mut cursors.walls);
        scene.textures.follow(&source.textures, &mut cursors.textures, Texture::catch_up);

        for slot in source.moves.drain(&mut cursors.moves) {
            let Some((id, moved)) = source.objects.entry(slot) else { continue };
            if let Ok(object) = scene.objects.get_unjournalled(id) {
                object.transform = moved.transform;
                scene.moves.mark(slot);
            }
        }
        scene.directional.clone_from(&source.directional);
        scene.mask_order.clone_from(&source.mask_order);
        scene.default_zone = source.default_zone;
        scene.ground = source.ground;
        scene.settings = source.settings;
        scene.origin = source.origin;
        self.follow_releases(source);
    }

    /// It reads the journals ahead of the tables, and leaves their cursors.
    fn follow_poses(&mut self, source: &Scene) {
        let Self { scene, cursors, .. } = self;
        if source.poses.is_empty() && scene.poses.is_empty() {
            return;
        }
        for slot in source.objects.changes.since(cursors.objects) {
            scene.poses.follow(&source.poses, slot);
        }
        // Replacing a mesh refits its objects' poses, and journals none of them.
        let meshes = source.meshes.changes.since(cursors.meshes);
        if meshes.filter_map(|slot| source.meshes.entry(slot)).any(|(id, _)| scene.get(id).is_ok())
        {
            source.poses.slots().for_each(|slot| scene.poses.follow(&source.poses, slot));
        }
    }

    fn follow_releases(&mut self, source: &Scene) {
        let Self { scene, cursors, .. } = self;
        // Each was allowed in the source, so it is here.
        for slot in source.released_meshes.drain(&mut cursors.released_meshes) {
            let released = source.meshes.entry(slot).filter(|(_, mesh)| mesh.is_released());
            released.map(|(mesh, _)| scene.release_mesh(mesh));
        }
        for slot in source.released_textures.drain(&mut cursors.released_textures) {
            let released = source.textures.entry(slot).filter(|(_, it)| it.is_released());
            released.map(|(texture, _)| scene.release_texture(texture));
        }
    }
}

fn follow<T: Clone>(table: &mut Table<T>, source: &Table<T>, cursor: &mut Cursor) {
    table.follow(source, cursor, T::clone_from);
}

impl Deref for SceneCopy {
    type Target = Scene;

    fn deref(&self) -> &Scene {
        &self.scene
    }
}
