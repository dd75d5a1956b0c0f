//! What only the renderer needs of a scene: meshes, materials, and how each object is drawn.

use std::collections::BTreeSet;

use bytemuck::Zeroable;

use super::{
    Objects,
    batches::{Batches, DrawState},
    material_maps::MapSets,
    meshes::Meshes,
};
use crate::{
    error::Result,
    gpu::{Image, Recorder, Table},
    layout::{
        bit_if,
        features::Tally,
        material::{GpuMaterial, option},
        object::{Drawable, drawable},
    },
    scene::{
        Material, Mesh, Object, Scene,
        changes::{ChangeLog, Cursor},
    },
};

#[derive(Clone, Copy, Default)]
struct Member {
    batch: Option<u32>,
    material: u32,
    flags: u32,
}

#[derive(Clone, Copy, Default)]
struct KnownMaterial {
    state: Option<DrawState>,
    /// The present sync must look at its users again.
    reshaped: bool,
}

pub struct Content {
    pub meshes: Meshes,
    pub materials: Table<GpuMaterial>,
    pub maps: MapSets,
    pub batches: Batches,
    pub drawables: Table<Drawable>,
    /// The slots of visible objects that are blended.
    pub blended: BTreeSet<u32>,
    /// The union of the objects' `drawable` flags.
    pub flags: Tally,
    /// Objects whose outline may have changed, other than by moving.
    pub changes: ChangeLog,
    extras: Tally,
    members: Vec<Member>,
    known: Vec<KnownMaterial>,
    material_cursor: Cursor,
    object_cursor: Cursor,
    own_cursor: Cursor,
}

impl DrawState {
    /// With no combination of textures yet.
    pub fn of_material(material: &Material) -> Self {
        let (options, blended) = (material.options(), material.is_blended());
        let rich = blended || options != 0 || material.has_extras();
        Self { blended, rich, options, double_sided: material.double_sided, ..Self::default() }
    }

    pub fn on_mesh(self, mesh: &Mesh) -> Self {
        Self { options: self.options | bit_if(!mesh.influences.is_empty(), option::SKIN), ..self }
    }
}

impl Content {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        Ok(Self {
            meshes: Meshes::new(recorder)?,
            materials: Table::new(recorder, "materials")?,
            maps: MapSets::default(),
            batches: Batches::new(recorder)?,
            drawables: Table::new(recorder, "drawables")?,
            blended: BTreeSet::new(),
            flags: Tally::default(),
            changes: ChangeLog::default(),
            extras: Tally::default(),
            members: Vec::new(),
            known: Vec::new(),
            material_cursor: Cursor::default(),
            object_cursor: Cursor::default(),
            own_cursor: Cursor::default(),
        })
    }

    /// Whether the G-buffer needs its second attachment.
    pub fn has_extras(&self) -> bool {
        self.extras.any != 0
    }

    /// An object's `drawable` flags.
    pub fn flags_of(&self, slot: u32) -> u32 {
        self.members[slot as usize].flags
    }

    /// A visible object's state, and its mesh's slot.
    pub fn batch_of(&self, slot: u32) -> Option<(DrawState, u32)> {
        self.members[slot as usize].batch.map(|batch| self.batches.key(batch))
    }

    pub fn sync(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        objects: &Objects,
        white: &Image,
    ) -> Result {
        self.batches.stale |= self.meshes.sync(recorder, scene)?;
        self.members.resize(scene.objects.span() as usize, Member::default());
        self.sync_materials(recorder, scene, white)?;
        objects.changes.drain(&mut self.object_cursor).for_each(|slot| self.changes.mark(slot));
        self.sync_objects(recorder, scene)?;
        self.batches.sync(recorder, &self.meshes)
    }

    fn sync_materials(&mut self, recorder: &mut Recorder, scene: &Scene, white: &Image) -> Result {
        self.known.resize(scene.materials.span() as usize, KnownMaterial::default());
        self.materials.reserve(recorder, self.known.len())?;
        let is_cut = |state: DrawState| state.options & option::ALPHA_MASK != 0;
        let (most, mut any_reshaped) =
            (scene.materials.changes.most_since(self.material_cursor), false);
        let rows = scene.materials.changes.drain(&mut self.material_cursor).filter_map(|slot| {
            let (material, known) = (scene.materials.at(slot), &mut self.known[slot as usize]);
            let state = material.map(|material| DrawState {
                maps: self.maps.acquire(material),
                ..DrawState::of_material(material)
            });
            if let Some(old) = std::mem::replace(&mut known.state, state) {
                self.maps.release(old.maps);
                known.reshaped = state.is_some_and(|new| new != old || is_cut(new));
                any_reshaped |= known.reshaped;
            }
            self.extras.set(
                slot,
                material
                    .is_some_and(|material| material.has_extras() && !material.is_blended())
                    .into(),
            );
            Some((slot, GpuMaterial::of(material?)))
        });
        self.materials.scatter(recorder, most, rows)?;

        self.maps.sync(recorder, scene, white)?;
        if !self.maps.rewritten.is_empty() {
            for known in &mut self.known {
                known.reshaped |= known.state.is_some_and(|state| {
                    is_cut(state) && self.maps.rewritten.contains(&state.maps)
                });
                any_reshaped |= known.reshaped;
            }
        }
        if any_reshaped {
            let users = (0..)
                .zip(&self.members)
                .filter(|(_, member)| self.known[member.material as usize].reshaped);
            users.for_each(|(slot, _)| self.changes.mark(slot));
            self.known.iter_mut().for_each(|known| known.reshaped = false);
        }
        Ok(())
    }

    fn sync_objects(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result {
        let changes = std::mem::take(&mut self.changes);
        for slot in changes.since(self.own_cursor) {
            self.meshes.pose(recorder, scene, slot)?;
            self.enrol(scene, slot);
        }
        self.meshes.joints.flush(recorder)?;

        self.drawables.reserve(recorder, self.members.len())?;
        let rows = changes.since(self.own_cursor).map(|slot| {
            (
                slot,
                scene
                    .objects
                    .at(slot)
                    .map_or(Drawable::zeroed(), |object| self.drawable(slot, object)),
            )
        });
        self.drawables.scatter(recorder, changes.most_since(self.own_cursor), rows)?;
        (self.own_cursor, self.changes) = (changes.cursor(), changes);
        Ok(())
    }

    fn enrol(&mut self, scene: &Scene, slot: u32) {
        let object = scene.objects.at(slot).filter(|object| object.visible);
        let key = object.and_then(|object| {
            let state = self.known[object.material.slot as usize]
                .state?
                .on_mesh(&scene.meshes[object.mesh]);
            let rich = state.rich || !self.meshes.stored[object.mesh.slot as usize].plain;
            Some((
                DrawState { rich, mirrored: object.transform.matrix3.determinant() < 0.0, ..state },
                object.mesh.slot,
            ))
        });
        let flags = object.zip(key).map_or(0, |(object, (state, _))| {
            let solid = drawable::OPAQUE
                | bit_if(object.cast_shadows, drawable::CASTER)
                | bit_if(object.ground, drawable::GROUND);
            (if state.blended { drawable::BLENDED } else { solid })
                | bit_if(object.hide_in_dark, drawable::HIDE_IN_DARK)
        });

        let member = &mut self.members[slot as usize];
        if (member.flags ^ flags) & drawable::BLENDED != 0 && !self.blended.remove(&slot) {
            self.blended.insert(slot);
        }
        let material = object.map_or(0, |object| object.material.slot);
        *member = Member { batch: self.batches.rejoin(member.batch, key), material, flags };
        self.flags.set(slot, flags);
    }

    fn drawable(&self, slot: u32, object: &Object) -> Drawable {
        let (member, mesh) =
            (self.members[slot as usize], &self.meshes.stored[object.mesh.slot as usize]);
        let first_joint = mesh.is_skinned().then(|| self.meshes.first_joint(slot)).flatten();
        Drawable {
            flags: member.flags | bit_if(first_joint.is_some(), drawable::POSED),
            view_mask: object.view_mask,
            batch: member.batch.unwrap_or(0),
            material: member.material,
            first_joint: first_joint.unwrap_or(0),
            influence_offset: mesh.influence_offset(),
            ..Drawable::zeroed()
        }
    }
}
