//! What every instance of a model is made from.

mod clip;
mod hierarchy;
mod resources;

use std::sync::Arc;

use glam::Affine3A;

pub use self::{
    clip::{Clip, Interpolation, Pose, Property, Track},
    hierarchy::{Branches, Hierarchy, Node, NodeTransform, is_collapsed},
    resources::{Resources, unless_gone},
};
use crate::{Camera, Light, Object, Zone};

#[derive(Debug)]
pub struct Blueprint {
    pub hierarchy: Hierarchy,
    /// From each node's space to the model's, at rest.
    pub rest: Arc<[NodeTransform]>,
    pub skins: Vec<Vec<Joint>>,
    pub clips: Vec<Clip>,
    pub meshes: Vec<Carried<NodeMesh>>,
    pub lights: Vec<Carried<Light>>,
    pub zones: Vec<Carried<Zone>>,
    pub cameras: Vec<Carried<Camera>>,
    /// From the nodes that are marked `as_one`.
    pub branches: Branches,
}

impl Blueprint {
    /// One whose nodes carry nothing yet.
    pub fn new(hierarchy: Hierarchy, skins: Vec<Vec<Joint>>, clips: Vec<Clip>) -> Self {
        let rest = hierarchy.resolve(|node| hierarchy.nodes[node].rest);
        let (meshes, lights, zones, branches) = Default::default();
        Self { hierarchy, rest, skins, clips, meshes, lights, zones, cameras: Vec::new(), branches }
    }

    pub fn rest_pose(&self) -> Pose {
        let nodes = &self.hierarchy.nodes;
        Pose {
            nodes: nodes.iter().map(|node| node.rest).collect(),
            weights: nodes.iter().map(|node| node.weights.clone()).collect(),
        }
    }

    pub fn object_count(&self) -> usize {
        self.meshes.iter().map(|mesh| mesh.item.objects.len()).sum()
    }

    /// About how much memory one instance takes in a scene.
    pub fn instance_bytes(&self) -> u64 {
        let mesh_bytes = |Carried { item: mesh, .. }: &Carried<NodeMesh>| {
            let pose = mesh.skin.map_or(0, |_| mesh.used_joints * size_of::<Affine3A>());
            (size_of::<NodeMesh>() as u64)
                + mesh.objects.len() as u64 * (size_of::<Object>() + pose) as u64
        };
        let others = size_of_val(&self.lights[..]) + size_of_val(&self.zones[..]);
        self.meshes.iter().map(mesh_bytes).sum::<u64>() + others as u64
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
pub struct NodeMesh {
    pub objects: Vec<Object>,
    /// An index into [`Blueprint::skins`].
    pub skin: Option<usize>,
    /// How many of the skin's joints, from its first, the meshes refer to.
    pub used_joints: usize,
    /// An index into [`Blueprint::zones`].
    pub pin: Option<usize>,
}

#[derive(Debug)]
pub struct Joint {
    pub node: usize,
    /// From the mesh at rest to the joint's space.
    pub inverse_bind: Affine3A,
}
