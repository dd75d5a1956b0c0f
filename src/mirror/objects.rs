//! Objects' transforms, bounds and masks: what classify needs, and no more.

use bytemuck::Zeroable;

use crate::{
    error::Result,
    gpu::{GpuArray, IndexList, Recorder},
    layout::{
        Tally,
        features::{self, Features},
        object::{GpuGroup, GpuObject, GpuTransform},
    },
    scene::{
        MeshId, Scene,
        changes::{ChangeLog, Cursor},
    },
};

/// The objects that a frame uploaded.
pub struct ChangedObjects {
    pub moved: Option<IndexList>,
    pub edited: Option<IndexList>,
}

pub struct Objects {
    pub transforms: GpuArray<GpuTransform>,
    pub table: GpuArray<GpuObject>,
    pub groups: GpuArray<GpuGroup>,
    pub features: Tally<Features>,
    pub mesh_features: Tally<Features>,
    /// Objects that were added, edited or removed, or whose mesh was replaced. Moves are not here.
    pub changes: ChangeLog,
    /// Each object's mesh slot, packed tight so that a mesh's users are found quickly.
    mesh_slots: Vec<u32>,
    /// Each mesh, and whether the present sync found it replaced.
    meshes: Vec<(Option<MeshId>, bool)>,
    group_cursor: Cursor,
    edit_cursor: Cursor,
    move_cursor: Cursor,
    mesh_cursor: Cursor,
    own_cursor: Cursor,
}

impl Objects {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        Ok(Self {
            transforms: GpuArray::new(recorder, "transforms")?,
            table: GpuArray::new(recorder, "objects")?,
            groups: GpuArray::new(recorder, "groups")?,
            features: Tally::default(),
            mesh_features: Tally::default(),
            changes: ChangeLog::default(),
            mesh_slots: Vec::new(),
            meshes: Vec::new(),
            group_cursor: Cursor::default(),
            edit_cursor: Cursor::default(),
            move_cursor: Cursor::default(),
            mesh_cursor: Cursor::default(),
            own_cursor: Cursor::default(),
        })
    }

    pub fn sync(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result<ChangedObjects> {
        self.sync_groups(recorder, scene)?;
        self.note_changes(scene);
        let end = scene.objects.end();
        self.transforms.fit(recorder, end as usize)?;
        self.table.fit(recorder, end as usize)?;
        let transform = |slot| Some((slot, GpuTransform::of(&scene.objects.at(slot)?.transform)));

        let most = scene.moves.most_since(self.move_cursor);
        let moved = self.transforms.scatter(
            recorder,
            most,
            scene.moves.drain(&mut self.move_cursor).filter_map(transform),
        )?;

        let most = self.changes.most_since(self.own_cursor);
        self.transforms.scatter(
            recorder,
            most,
            self.changes.since(self.own_cursor).filter_map(transform),
        )?;
        let rows =
            self.changes.drain(&mut self.own_cursor).filter(|&slot| slot < end).map(|slot| {
                let object = scene.objects.at(slot);
                (
                    slot,
                    object.map_or(GpuObject::zeroed(), |object| {
                        GpuObject::of(object, scene.bounds_of(slot, object))
                    }),
                )
            });
        Ok(ChangedObjects { moved, edited: self.table.scatter(recorder, most, rows)? })
    }

    fn sync_groups(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result {
        self.groups.fit(recorder, scene.groups.end() as usize)?;
        let most = scene.groups.changes.most_since(self.group_cursor);
        let changed = scene.groups.changes.drain(&mut self.group_cursor);
        let rows = changed.filter_map(|slot| Some((slot, GpuGroup::of(scene.groups.at(slot)?))));
        self.groups.scatter(recorder, most, rows).map(drop)
    }

    fn note_changes(&mut self, scene: &Scene) {
        self.mesh_slots.resize(scene.objects.span() as usize, u32::MAX);
        for slot in scene.objects.changes.drain(&mut self.edit_cursor) {
            let object = scene.objects.at(slot);
            self.mesh_slots[slot as usize] = object.map_or(u32::MAX, |object| object.mesh.slot);
            self.features.set(slot, object.map(features::of_object).unwrap_or_default());
            self.changes.mark(slot);
        }

        self.meshes.resize(scene.meshes.span() as usize, (None, false));
        let changed = self.mesh_cursor;
        let mut any_replaced = false;
        for slot in scene.meshes.changes.drain(&mut self.mesh_cursor) {
            let features = scene.meshes.at(slot).map(features::of_mesh);
            self.mesh_features.set(slot, features.unwrap_or_default());
            let mesh = scene.meshes.entry(slot).map(|(id, _)| id);
            let (known, replaced) = &mut self.meshes[slot as usize];
            *replaced = std::mem::replace(known, mesh) == mesh;
            any_replaced |= *replaced;
        }
        if any_replaced {
            let is_replaced =
                |mesh: u32| self.meshes.get(mesh as usize).is_some_and(|&(_, replaced)| replaced);
            (0..)
                .zip(&self.mesh_slots)
                .filter(|&(_, &mesh)| is_replaced(mesh))
                .for_each(|(slot, _)| self.changes.mark(slot));
            scene
                .meshes
                .changes
                .since(changed)
                .for_each(|slot| self.meshes[slot as usize].1 = false);
        }
    }
}
