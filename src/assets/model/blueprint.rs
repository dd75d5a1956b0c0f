//! What every instance of a model is made from.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::Clip;
use crate::{Camera, Light, Object, Transform, Zone};

#[derive(Debug)]
pub struct Blueprint {
    pub hierarchy: Hierarchy,
    /// From each node's space to the model's, at rest.
    pub rest: Arc<[Affine3A]>,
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

#[derive(Debug)]
pub struct Node {
    pub name: Option<Arc<str>>,
    pub parent: Option<usize>,
    pub rest: Transform,
    /// Stands between the parent and the node's pose, so that any shear in it is kept exactly.
    pub matrix: Option<Affine3A>,
}

#[derive(Debug)]
pub struct Hierarchy {
    pub nodes: Vec<Node>,
    /// Every node, with parents before their children.
    pub order: Vec<usize>,
}

impl Hierarchy {
    /// From each node's space to the model's, given each one's place in its parent.
    pub fn resolve(&self, local: impl Fn(usize) -> Transform) -> Arc<[Affine3A]> {
        let mut resolved = vec![Affine3A::IDENTITY; self.nodes.len()];
        for &place in &self.order {
            let node = &self.nodes[place];
            let parent = node.parent.map_or(Affine3A::IDENTITY, |parent| resolved[parent]);
            let base = node.matrix.map_or(parent, |matrix| parent * matrix);
            resolved[place] = base * Affine3A::from(local(place));
        }
        resolved.into()
    }

    /// Marks every descendant of a marked node.
    pub fn pass_down(&self, marks: &mut [bool]) {
        for &node in &self.order {
            marks[node] |= self.nodes[node].parent.is_some_and(|parent| marks[parent]);
        }
    }
}

/// Whether a transform leaves no volume.
pub fn is_collapsed(transform: &Affine3A) -> bool {
    transform.matrix3.determinant().abs() < f32::MIN_POSITIVE
}

/// The nearest that a zone can come to `transform`, having no shear. `None` if it is too thin.
pub fn zone_transform(transform: &Affine3A) -> Option<Transform> {
    const THINNEST: Vec3 = Vec3::splat(1e-6);
    if is_collapsed(transform) {
        return None;
    }
    let (scale, rotation, position) = transform.to_scale_rotation_translation();
    (!scale.abs().cmplt(THINNEST).any()).then_some(Transform { position, rotation, scale })
}
