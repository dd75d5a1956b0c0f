//! Posed objects' morphs and joint matrices.

use std::{collections::HashMap, ops::Range};

use crate::{
    error::Result,
    gpu::{GpuArray, MemoryUse, Ranges, Recorder},
    layout::{
        morph::GpuMorph,
        object::{DrawableFlags, GpuTransform},
    },
    scene::{
        Mesh, Scene,
        changes::{ChangeLog, Cursor},
        pose::Pose,
    },
};

/// Joints in holes that are not worth closing.
const SLACK: usize = 4096;

pub struct Poses {
    pub joints: GpuArray<GpuTransform>,
    /// By object slot: its morphs, and then its joints.
    runs: HashMap<u32, Range<u32>>,
    ranges: Ranges,
}

impl Poses {
    pub fn new(recorder: &mut Recorder) -> Result<Self> {
        let joints = GpuArray::of_texels(recorder, "joints", MemoryUse::Meshes)?;
        Ok(Self { joints, runs: HashMap::new(), ranges: Ranges::default() })
    }

    /// Follows the objects that changed after `since`, and adds to them any whose joints it moves.
    pub fn sync(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        changes: &mut ChangeLog,
        since: Cursor,
    ) -> Result {
        if scene.poses.is_empty() && self.runs.is_empty() {
            return Ok(());
        }
        for slot in changes.since(since) {
            match scene.poses.get(slot) {
                Some(pose) => self.ranges.resize(self.runs.entry(slot).or_default(), pose.len())?,
                None => self.ranges.resize(&mut self.runs.remove(&slot).unwrap_or_default(), 0)?,
            }
        }
        // Holes stay under a quarter, so that all the joints that a scene may hold fit one table.
        if self.ranges.end > self.ranges.used + self.ranges.used / 4 + SLACK {
            self.ranges = Ranges::default();
            for (&slot, run) in &mut self.runs {
                let length = std::mem::take(run).len();
                self.ranges.resize(run, length)?;
                changes.mark(slot);
            }
        }

        self.joints.fit(recorder, self.ranges.end)?;
        for slot in changes.since(since) {
            let Some((pose, object)) = scene.poses.get(slot).zip(scene.objects.at(slot)) else {
                continue;
            };
            let rows = rows_of(pose, &scene.meshes[object.mesh]);
            self.joints.queue(recorder, self.runs[&slot].clone(), rows)?;
        }
        self.joints.flush(recorder)
    }

    /// How the object in `slot` is posed, and where its morphs end and its joints start.
    pub fn of(&self, scene: &Scene, slot: u32) -> Option<(DrawableFlags, u32)> {
        let (pose, run) = scene.poses.get(slot).zip(self.runs.get(&slot))?;
        Some((flags_of(pose), run.start + pose.morphs.len() as u32))
    }
}

pub fn flags_of(pose: &Pose) -> DrawableFlags {
    DrawableFlags::POSED.when(!pose.joints.is_empty())
        | DrawableFlags::MORPHED.when(!pose.morphs.is_empty())
}

/// Its morphs, and then its joints.
pub fn rows_of(pose: &Pose, mesh: &Mesh) -> impl Iterator<Item = GpuTransform> {
    let morphs = (0..).zip(&pose.morphs);
    let morphs =
        morphs.map(|(earlier, it)| GpuMorph::as_joint(mesh, it.target, it.weight, earlier));
    morphs.chain(pose.joints.iter().map(GpuTransform::of))
}
