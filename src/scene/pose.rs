//! Skinned objects' joint matrices.

use std::collections::HashMap;

use glam::Affine3A;

use super::{
    Aabb,
    error::{Result, SceneError},
    limits,
};

#[derive(Debug, Default)]
pub struct Pose {
    pub joints: Vec<Affine3A>,
    /// Of the mesh under them.
    pub bounds: Aabb,
}

/// By object slot.
#[derive(Debug, Default)]
pub struct Poses {
    by_slot: HashMap<u32, Pose>,
    joints: usize,
}

impl Poses {
    pub fn is_empty(&self) -> bool {
        self.by_slot.is_empty()
    }

    pub fn get(&self, slot: u32) -> Option<&Pose> {
        self.by_slot.get(&slot)
    }

    pub fn set(&mut self, slot: u32, joints: &[Affine3A], bounds: Aabb) -> Result {
        let others = self.joints - self.get(slot).map_or(0, |pose| pose.joints.len());
        if others + joints.len() > limits::POSED_JOINTS {
            return Err(SceneError::Limit { kind: "posed joint", limit: limits::POSED_JOINTS });
        }
        self.joints = others + joints.len();
        let pose = self.by_slot.entry(slot).or_default();
        joints.clone_into(&mut pose.joints);
        pose.bounds = bounds;
        Ok(())
    }

    pub fn remove(&mut self, slot: u32) {
        self.joints -= self.by_slot.remove(&slot).map_or(0, |pose| pose.joints.len());
    }

    /// `keep` may change a pose's bounds, but not its joints.
    pub fn retain(&mut self, mut keep: impl FnMut(u32, &mut Pose) -> bool) {
        let gone = self.by_slot.extract_if(|&slot, pose| !keep(slot, pose));
        self.joints -= gone.map(|(_, pose)| pose.joints.len()).sum::<usize>();
    }
}
