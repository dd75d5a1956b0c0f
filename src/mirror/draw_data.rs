//! What only the renderer needs of a scene: meshes, materials, and how each object is drawn.

use std::collections::BTreeSet;

use bytemuck::Zeroable;

use super::{
    LentTextures, Objects,
    batches::{BatchKey, Batches, DrawState, Ticket},
    material_maps::IntactImages,
    materials::Materials,
    meshes::{MeshNews, Meshes},
    poses::Poses,
};
use crate::{
    error::Result,
    gpu::{GpuArray, Image, Recorder},
    layout::{
        Tally,
        object::{Drawable, DrawableFlags},
    },
    scene::{
        MeshId, Object, Scene, TextureId,
        changes::{ChangeLog, Cursor},
    },
};

#[derive(Clone, Copy, Default)]
struct Member {
    /// A slot, if it is visible.
    material: Option<u32>,
    flags: DrawableFlags,
}

/// The meshes and textures that a failed frame did not touch, which need not be uploaded again.
#[derive(Default)]
pub struct Salvage {
    meshes: Option<Meshes>,
    images: IntactImages,
}

impl Salvage {
    /// Lets go of what could keep the scene from fitting. `failures` counts frames in a row.
    pub fn prune(&mut self, scene: &Scene, failures: u32) {
        self.images.keep_current(scene);
        // A table that changes size needs room for both sizes at once, which a fresh one does not.
        self.meshes.take_if(|meshes| failures > 1 && !meshes.is_settled(scene));
    }
}

pub struct DrawData {
    pub meshes: Meshes,
    pub poses: Poses,
    pub materials: Materials,
    pub batches: Batches,
    pub drawables: GpuArray<Drawable>,
    /// The slots of visible objects that are blended.
    pub blended: BTreeSet<u32>,
    /// The union of the objects' flags.
    pub flags: Tally<DrawableFlags>,
    /// Objects whose outline may have changed, other than by moving.
    pub changes: ChangeLog,
    members: Vec<Member>,
    /// Some visible object may be waiting for its mesh.
    any_waiting: bool,
    draws_hidden: bool,
    object_cursor: Cursor,
    own_cursor: Cursor,
}

impl DrawData {
    /// It takes from `salvage` only if it succeeds.
    pub fn new(recorder: &mut Recorder, salvage: &mut Salvage) -> Result<Self> {
        let poses = Poses::new(recorder)?;
        let batches = Batches::new(recorder)?;
        let drawables = GpuArray::new(recorder, "drawables")?;
        let new_meshes = salvage.meshes.is_none().then(|| Meshes::new(recorder)).transpose()?;
        let materials = Materials::new(recorder, &mut salvage.images)?;
        Ok(Self {
            meshes: new_meshes.or(salvage.meshes.take()).expect("there is one or the other"),
            poses,
            materials,
            batches,
            drawables,
            blended: BTreeSet::new(),
            flags: Tally::default(),
            changes: ChangeLog::default(),
            members: Vec::new(),
            any_waiting: false,
            draws_hidden: false,
            object_cursor: Cursor::default(),
            own_cursor: Cursor::default(),
        })
    }

    /// What no frame after `serial` wrote to.
    pub fn salvage(self, serial: u64) -> Salvage {
        Salvage {
            meshes: Some(self.meshes).filter(|meshes| meshes.written_in <= serial),
            images: self.materials.maps.written_through(serial),
        }
    }

    /// From now on, draws the objects that are not visible too. Says whether there are any.
    pub fn show_hidden(&mut self, scene: &Scene) -> bool {
        for (id, _) in scene.objects.iter().filter(|(_, object)| !object.visible) {
            self.changes.mark(id.slot);
            self.draws_hidden = true;
        }
        self.draws_hidden
    }

    /// Lists what was released before it reached the device. It adds to the `textures`.
    pub fn list_missing(
        &self,
        scene: &Scene,
        meshes: &mut Vec<MeshId>,
        textures: &mut Vec<TextureId>,
    ) {
        meshes.clear();
        meshes.extend(self.meshes.missing(scene));
        meshes.sort_unstable();
        textures.extend(self.materials.maps.missing(scene));
        textures.sort_unstable();
        textures.dedup();
    }

    pub fn flags_of(&self, slot: u32) -> DrawableFlags {
        self.members[slot as usize].flags
    }

    /// `None` unless the object is drawn.
    pub fn batch_of(&self, slot: u32) -> Option<BatchKey> {
        self.batches.tickets[slot as usize].batch.map(|batch| self.batches.key(batch))
    }

    pub fn sync(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        objects: &Objects,
        lent: &LentTextures,
        white: &Image,
    ) -> Result {
        let news = self.meshes.sync(recorder, scene)?;
        self.batches.stale |= news.loaded;
        self.materials.sync(recorder, scene, lent, white)?;

        self.members.resize(scene.objects.span() as usize, Member::default());
        self.batches.tickets.resize(self.members.len(), Ticket::default());
        objects.changes.drain(&mut self.object_cursor).for_each(|slot| self.changes.mark(slot));
        self.mark_users(scene, news);
        self.poses.sync(recorder, scene, &mut self.changes, self.own_cursor)?;
        self.sync_objects(recorder, scene)?;
        self.batches.sync(recorder, &self.meshes)
    }

    /// Marks the objects that a change to their mesh or material reaches.
    fn mark_users(&mut self, scene: &Scene, news: MeshNews) {
        let arrived = news.loaded && std::mem::take(&mut self.any_waiting);
        let reshaped = &self.materials.reshaped;
        if !arrived && !news.repacked && reshaped.is_empty() {
            return;
        }
        for (slot, member) in (0..scene.objects.end()).zip(&self.members) {
            let Some(material) = member.material else { continue };
            let waited = arrived && member.flags.is_empty();
            if waited || news.repacked || reshaped.binary_search(&material).is_ok() {
                self.changes.mark(slot);
            }
        }
    }

    fn sync_objects(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result {
        let changes = std::mem::take(&mut self.changes);
        changes.since(self.own_cursor).for_each(|slot| self.enrol(scene, slot));
        self.batches.settle();
        self.batches.reseated.sort_unstable();
        self.batches.reseated.dedup();

        let end = scene.objects.end();
        self.drawables.fit(recorder, end as usize)?;
        let row = |slot| {
            let drawable = scene.objects.at(slot).map(|object| self.drawable(scene, slot, object));
            (slot < end).then(|| (slot, drawable.unwrap_or(Drawable::zeroed())))
        };
        let most = changes.most_since(self.own_cursor);
        let reseated = &self.batches.reseated;
        self.drawables.scatter(recorder, most, changes.since(self.own_cursor).filter_map(row))?;
        self.drawables.scatter(
            recorder,
            reseated.len(),
            reseated.iter().copied().filter_map(row),
        )?;
        self.batches.reseated.clear();
        (self.own_cursor, self.changes) = (changes.cursor(), changes);
        Ok(())
    }

    fn enrol(&mut self, scene: &Scene, slot: u32) {
        let (id, object) = scene
            .objects
            .entry(slot)
            .filter(|(_, object)| object.visible || self.draws_hidden)
            .unzip();
        let key = object.and_then(|object| {
            let mesh = &self.meshes.stored[object.mesh.slot as usize];
            self.any_waiting |= !mesh.is_loaded();
            let state = self.materials.state(object.material.slot).filter(|_| mesh.is_loaded())?;
            // Vertex colours tint glass too.
            let is_glass = scene.materials[object.material].is_glass();
            let state = DrawState {
                rich: state.rich || !mesh.plain,
                mirrored: object.transform.matrix3.determinant() < 0.0,
                options: state.options | mesh.options,
                tints: state.tints || is_glass && !mesh.plain,
                ..state
            };
            Some(BatchKey { state, mesh: object.mesh.slot })
        });
        let flags =
            object.zip(key).map_or(DrawableFlags::empty(), |(object, BatchKey { state, .. })| {
                let opaque = DrawableFlags::OPAQUE
                    | state.occluder_flag()
                    | DrawableFlags::CASTER.when(object.cast_shadows)
                    | DrawableFlags::GROUND.when(object.ground);
                let until_explored = object.hide_until_explored && !object.hide_in_dark;
                (if state.blended { DrawableFlags::BLENDED } else { opaque })
                    | DrawableFlags::HIDE_IN_DARK.when(object.hide_in_dark || until_explored)
                    | DrawableFlags::UNTIL_EXPLORED.when(until_explored)
            });

        let member = &mut self.members[slot as usize];
        if (member.flags ^ flags).contains(DrawableFlags::BLENDED) && !self.blended.remove(&slot) {
            self.blended.insert(slot);
        }
        *member = Member { material: object.map(|object| object.material.slot), flags };
        self.batches.rejoin(slot, id.map_or(0, |id| id.serial), key);
        self.flags.set(slot, flags);
    }

    fn drawable(&self, scene: &Scene, slot: u32, object: &Object) -> Drawable {
        let member = self.members[slot as usize];
        let ticket = self.batches.tickets[slot as usize];
        let mesh = &self.meshes.stored[object.mesh.slot as usize];
        let pose = (!mesh.options.is_empty()).then(|| self.poses.of(scene, slot)).flatten();
        let (posed, first_joint) = pose.unwrap_or_default();
        Drawable {
            flags: member.flags | posed,
            view_mask: object.view_mask,
            batch: ticket.batch.unwrap_or(0),
            material: object.material.slot,
            first_joint,
            influence_offset: mesh.influence_offset(),
            seat: ticket.seat,
            padding: 0,
        }
    }
}
