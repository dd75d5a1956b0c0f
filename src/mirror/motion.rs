//! How each object has moved since the last frame with motion vectors. It exists only while views
//! ask for them, and its cost follows what moves.

use std::collections::HashMap;

use bytemuck::Zeroable;
use glam::{Affine3A, DMat3, DVec3};

use super::poses;
use crate::{
    error::Result,
    gpu::{GpuArray, MemoryUse, Recorder},
    layout::object::{GpuMotion, GpuTransform},
    scene::{MeshId, Object, Scene, changes::Cursor, pose::Pose},
};

/// An object as that frame had it.
#[derive(Clone, Copy)]
struct Previous {
    serial: u64,
    mesh: MeshId,
    transform: Affine3A,
}

pub struct Motion {
    /// By object slot.
    pub table: GpuArray<GpuMotion>,
    /// The old poses of those that are `reposed`.
    pub joints: GpuArray<GpuTransform>,
    /// The slots of the objects whose pose has changed.
    pub reposed: Vec<u32>,
    /// Since the last sync.
    pub idle_frames: u32,
    previous: Vec<Option<Previous>>,
    previous_poses: HashMap<u32, Pose>,
    /// The rows of the table that are not zero.
    rows: Vec<(u32, GpuMotion)>,
    joint_rows: Vec<GpuTransform>,
    origin: DVec3,
    edit_cursor: Cursor,
    move_cursor: Cursor,
}

impl Motion {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        Ok(Self {
            table: GpuArray::new(recorder, "motions")?,
            joints: GpuArray::of_texels(recorder, "previous joints", MemoryUse::Meshes)?,
            reposed: Vec::new(),
            idle_frames: 0,
            previous: Vec::new(),
            previous_poses: HashMap::new(),
            rows: Vec::new(),
            joint_rows: Vec::new(),
            origin: DVec3::ZERO,
            edit_cursor: Cursor::default(),
            move_cursor: Cursor::default(),
        })
    }

    pub fn sync(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result {
        self.idle_frames = 0;
        self.previous.resize(scene.objects.span() as usize, None);
        self.table.reserve(recorder, self.previous.len())?;
        let stopped = self.rows.drain(..).map(|(slot, _)| (slot, GpuMotion::zeroed()));
        self.table.scatter(recorder, stopped.len(), stopped)?;

        self.reposed.clear();
        self.joint_rows.clear();
        let shift = scene.origin() - std::mem::replace(&mut self.origin, scene.origin());
        let since = self.edit_cursor;
        for slot in scene.objects.changes.drain(&mut self.edit_cursor) {
            self.follow(scene, slot, shift);
        }
        for slot in scene.moves.drain(&mut self.move_cursor) {
            if !scene.objects.changes.has_changed(slot, since) {
                self.follow(scene, slot, shift);
            }
        }
        if recorder.gpu.is_dry_run() {
            // Any that can be posed may be.
            let posable =
                scene.objects.iter().filter(|(_, it)| !scene.meshes[it.mesh].extent.is_rigid());
            self.reposed = posable.map(|(id, _)| id.slot).collect();
        }

        self.table.scatter(recorder, self.rows.len(), self.rows.iter().copied())?;
        let count = self.joint_rows.len() as u32;
        self.joints.queue(recorder, 0..count, self.joint_rows.iter().copied())?;
        self.joints.flush(recorder)
    }

    /// `shift` is how far the origin has moved.
    fn follow(&mut self, scene: &Scene, slot: u32, shift: DVec3) {
        let entry = scene.objects.entry(slot);
        let now = entry.map(|(id, it)| Previous {
            serial: id.serial,
            mesh: it.mesh,
            transform: it.transform,
        });
        let before = std::mem::replace(&mut self.previous[slot as usize], now);
        if let Some(((id, object), before)) = entry.zip(before)
            && before.serial == id.serial
        {
            let change = change(&before.transform, &object.transform, shift);
            let mut row = GpuMotion { change: GpuTransform::of(&change), ..GpuMotion::zeroed() };
            let is_reposed =
                before.mesh == object.mesh && self.repose(scene, slot, object, &mut row);
            if is_reposed || change != Affine3A::ZERO {
                self.rows.push((slot, row));
            }
        }
        match entry.and_then(|_| scene.poses.get(slot)) {
            Some(pose) => self.previous_poses.entry(slot).or_default().copy_from(pose),
            None if self.previous_poses.is_empty() => {}
            None => _ = self.previous_poses.remove(&slot),
        }
    }

    /// If the object's pose has changed, adds the old one to the joints and to its `row`.
    fn repose(&mut self, scene: &Scene, slot: u32, object: &Object, row: &mut GpuMotion) -> bool {
        let Some(pose) = scene.poses.get(slot) else { return false };
        // With none, it was at rest.
        let old = self.previous_poses.entry(slot).or_default();
        if old.joints == pose.joints && old.morphs == pose.morphs {
            return false;
        }
        let mesh = &scene.meshes[object.mesh];
        old.fit_to(&mesh.extent);
        row.pose_flags = poses::flags_of(old);
        row.first_joint = (self.joint_rows.len() + old.morphs.len()) as u32;
        self.joint_rows.extend(poses::rows_of(old, mesh));
        self.reposed.push(slot);
        true
    }
}

/// What a point of an object adds to reach where it was, from its offset from the object's origin.
fn change(before: &Affine3A, now: &Affine3A, shift: DVec3) -> Affine3A {
    let travel = before.translation.as_dvec3() - shift - now.translation.as_dvec3();
    let turn = match before.matrix3 == now.matrix3 {
        true => DMat3::ZERO,
        false => before.matrix3.as_dmat3() * now.matrix3.as_dmat3().inverse() - DMat3::IDENTITY,
    };
    let change = Affine3A::from_mat3_translation(turn.as_mat3(), travel.as_vec3());
    // An object that has shrunk to next to nothing has no motion to show.
    if change.is_finite() { change } else { Affine3A::ZERO }
}
