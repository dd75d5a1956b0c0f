//! What every instance of a model is made from.

use std::sync::Arc;

use glam::Affine3A;

use super::{Clip, Hierarchy, NodeTransform};
use crate::{Camera, Light, Object, Zone};

#[derive(Debug)]
pub struct Blueprint {
    pub hierarchy: Hierarchy,
    /// From each node's space to the model's, at rest.
    pub rest: Arc<[NodeTransform]>,
    pub skins: Vec<Vec<Joint>>,
    pub clips: Vec<Clip>,
    pub groups: Vec<Carried<Group>>,
    pub lights: Vec<Carried<Light>>,
    pub zones: Vec<Carried<Zone>>,
    pub camera: Option<Carried<Camera>>,
}

impl Blueprint {
    /// One whose nodes carry nothing yet.
    pub fn new(hierarchy: Hierarchy, skins: Vec<Vec<Joint>>, clips: Vec<Clip>) -> Self {
        let rest = hierarchy.resolve(|node| hierarchy.nodes[node].rest);
        let (groups, lights, zones) = Default::default();
        Self { hierarchy, rest, skins, clips, groups, lights, zones, camera: None }
    }

    pub fn object_count(&self) -> usize {
        self.groups.iter().map(|group| group.item.objects.len()).sum()
    }

    /// About how much memory one instance takes in a scene.
    pub fn instance_bytes(&self) -> u64 {
        let group_bytes = |Carried { item: group, .. }: &Carried<Group>| {
            let pose = group.skin.map_or(0, |_| group.used_joints * size_of::<Affine3A>());
            (size_of::<Group>() as u64)
                + group.objects.len() as u64 * (size_of::<Object>() + pose) as u64
        };
        let others = size_of_val(&self.lights[..]) + size_of_val(&self.zones[..]);
        self.groups.iter().map(group_bytes).sum::<u64>() + others as u64
    }
}

/// An item in the space of the node that carries it.
#[derive(Debug)]
pub struct Carried<T> {
    pub node: usize,
    pub item: T,
}

/// The objects of one node's mesh.
#[derive(Debug)]
pub struct Group {
    pub objects: Vec<Object>,
    /// A place in [`Blueprint::skins`].
    pub skin: Option<usize>,
    /// How many of the skin's joints, from its first, the meshes refer to.
    pub used_joints: usize,
    /// A place in [`Blueprint::zones`].
    pub pin: Option<usize>,
}

#[derive(Debug)]
pub struct Joint {
    pub node: usize,
    /// From the mesh at rest to the joint's space.
    pub inverse_bind: Affine3A,
}
