//! Objects' joint matrices and morph weights.

use std::collections::HashMap;

use glam::Affine3A;

use super::{
    Aabb,
    error::{Result, SceneError},
    limits,
    mesh::Extent,
};

/// One of a mesh's morph targets, at a weight that is not zero.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Morph {
    pub target: u32,
    pub weight: f32,
}

#[derive(Debug, Default)]
pub struct Pose {
    pub joints: Vec<Affine3A>,
    pub morphs: Vec<Morph>,
    /// Of the mesh under them.
    pub bounds: Aabb,
}

impl Pose {
    /// A morph takes the room of a joint.
    pub fn len(&self) -> usize {
        self.joints.len() + self.morphs.len()
    }

    /// In the room that it already has.
    pub fn copy_from(&mut self, other: &Self) {
        self.joints.clone_from(&other.joints);
        self.morphs.clone_from(&other.morphs);
        self.bounds = other.bounds;
    }

    /// Keeps what still suits a mesh that has been replaced.
    pub fn fit_to(&mut self, extent: &Extent) {
        if !(1..=self.joints.len()).contains(&extent.joints.len()) {
            self.joints.clear();
        }
        self.morphs.retain(|morph| (morph.target as usize) < extent.morphs.len());
    }

    /// A skinned vertex is a weighted mean of points in its joints' boxes, so their union holds it.
    fn measure(&mut self, extent: &Extent) {
        let morphed = |bounds: Aabb| {
            self.morphs.iter().fold(bounds, |bounds, morph| {
                let reach = extent.morphs[morph.target as usize];
                let [from, to] = [reach.min, reach.max].map(|offset| offset * morph.weight);
                Aabb::new(bounds.min + from.min(to), bounds.max + from.max(to))
            })
        };
        let moved = extent.joints.iter().zip(&self.joints).filter(|(bounds, _)| !bounds.is_empty());
        let boxes = moved.map(|(&bounds, joint)| morphed(bounds).transformed(joint));
        self.bounds = boxes.reduce(Aabb::union).unwrap_or_else(|| morphed(extent.rest));
    }
}

/// By object slot.
#[derive(Debug, Default)]
pub struct Poses {
    by_slot: HashMap<u32, Pose>,
    /// The sum of their lengths.
    total: usize,
}

impl Poses {
    pub fn is_empty(&self) -> bool {
        self.by_slot.is_empty()
    }

    pub fn get(&self, slot: u32) -> Option<&Pose> {
        self.by_slot.get(&slot)
    }

    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.by_slot.keys().copied()
    }

    /// Makes the pose in `slot` the same as in `source`.
    pub fn follow(&mut self, source: &Self, slot: u32) {
        match source.get(slot) {
            Some(pose) => self.by_slot.entry(slot).or_default().copy_from(pose),
            None => _ = self.by_slot.remove(&slot),
        }
        self.total = source.total;
    }

    pub fn set_joints(&mut self, slot: u32, joints: &[Affine3A], extent: &Extent) -> Result {
        let morphs = self.get(slot).map_or(0, |pose| pose.morphs.len());
        let pose = self.make_room(slot, joints.len() + morphs)?;
        joints.clone_into(&mut pose.joints);
        pose.measure(extent);
        Ok(())
    }

    pub fn set_morphs(
        &mut self,
        slot: u32,
        morphs: impl Iterator<Item = Morph> + Clone,
        extent: &Extent,
    ) -> Result {
        let joints = self.get(slot).map_or(0, |pose| pose.joints.len());
        let pose = self.make_room(slot, joints + morphs.clone().count())?;
        pose.morphs.clear();
        pose.morphs.extend(morphs);
        pose.measure(extent);
        Ok(())
    }

    /// The pose in `slot`, which the caller must bring to `length`.
    fn make_room(&mut self, slot: u32, length: usize) -> Result<&mut Pose> {
        let others = self.total - self.get(slot).map_or(0, Pose::len);
        if others + length > limits::POSED_JOINTS {
            return Err(SceneError::Limit { kind: "posed joint", limit: limits::POSED_JOINTS });
        }
        self.total = others + length;
        Ok(self.by_slot.entry(slot).or_default())
    }

    pub fn remove(&mut self, slot: u32) {
        self.total -= self.by_slot.remove(&slot).map_or(0, |pose| pose.len());
    }

    /// Fits the poses of the objects that `has_mesh` picks to that mesh's new `extent`.
    pub fn refit(&mut self, extent: &Extent, has_mesh: impl Fn(u32) -> bool) {
        for (_, pose) in self.by_slot.iter_mut().filter(|&(&slot, _)| has_mesh(slot)) {
            self.total -= pose.len();
            pose.fit_to(extent);
            pose.measure(extent);
            self.total += pose.len();
        }
    }
}
