//! The tree of a model's nodes, and where a pose puts each.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Quat, Vec3, Vec3A};

use crate::Transform;

/// What a scale of zero along one axis becomes, as a share of the other two. A scene takes only
/// transforms that can be inverted.
const FLAT_THICKNESS: f32 = 1e-5;

#[derive(Debug)]
pub struct Node {
    pub name: Option<Arc<str>>,
    pub parent: Option<usize>,
    pub rest: Transform,
    /// At rest, one for each of its mesh's morph targets.
    pub weights: Vec<f32>,
    /// Stands between the parent and the node's pose, so that any shear in it is kept exactly.
    pub matrix: Option<NodeTransform>,
}

#[derive(Debug)]
pub struct Hierarchy {
    pub nodes: Vec<Node>,
    /// Every node, with parents before their children.
    pub order: Vec<usize>,
}

impl Hierarchy {
    /// From each node's space to the model's, given each one's transform within its parent.
    pub fn resolve(&self, local: impl Fn(usize) -> Transform) -> Arc<[NodeTransform]> {
        let mut resolved = vec![NodeTransform::IDENTITY; self.nodes.len()];
        for &index in &self.order {
            let node = &self.nodes[index];
            let parent = node.parent.map_or(NodeTransform::IDENTITY, |parent| resolved[parent]);
            let base = node.matrix.map_or(parent, |matrix| parent * matrix);
            resolved[index] = base * NodeTransform::from(local(index));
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

/// The parts of a hierarchy that each hang from one of some chosen nodes.
#[derive(Debug, Default)]
pub struct Branches {
    pub count: usize,
    by_node: Vec<Option<usize>>,
}

impl Branches {
    /// A root that lies under another starts no branch of its own.
    pub fn new(hierarchy: &Hierarchy, is_root: &[bool]) -> Self {
        let mut branches = Self { count: 0, by_node: vec![None; hierarchy.nodes.len()] };
        for &node in &hierarchy.order {
            let inherited = hierarchy.nodes[node].parent.and_then(|parent| branches.of(parent));
            branches.by_node[node] = inherited;
            if inherited.is_none() && is_root[node] {
                branches.by_node[node] = Some(branches.count);
                branches.count += 1;
            }
        }
        branches
    }

    /// The number of the branch that holds `node`.
    pub fn of(&self, node: usize) -> Option<usize> {
        *self.by_node.get(node)?
    }
}

/// A transform that may have scales of zero, as glTF allows.
#[derive(Debug, Clone, Copy)]
pub struct NodeTransform {
    /// One axis of zero is made very thin, so that a flattened mesh can be drawn. With two or
    /// three, this [is collapsed](is_collapsed).
    pub matrix: Affine3A,
    /// The rotations alone, which still aim a light or a camera when the matrix is collapsed.
    rotation: Quat,
    /// Whether an axis was made thin.
    pub is_flat: bool,
}

impl NodeTransform {
    const IDENTITY: Self =
        Self { matrix: Affine3A::IDENTITY, rotation: Quat::IDENTITY, is_flat: false };

    /// Where one of its axes points, in the space that `outer` leads to.
    pub fn direction(&self, outer: &Affine3A, axis: Vec3) -> Option<Vec3> {
        // In doubles, where the square of a tiny scale is not lost.
        let unit = |inner| outer.transform_vector3(inner).as_dvec3().try_normalize();
        let scaled = unit(self.matrix.transform_vector3(axis));
        Some(scaled.or_else(|| unit(self.rotation * axis))?.as_vec3())
    }

    /// The way that its -z and +y point. A camera needs both from one source, to keep them apart.
    pub fn forward_and_up(&self, outer: &Affine3A) -> Option<[Vec3; 2]> {
        let unscaled = Self { matrix: Affine3A::from_quat(self.rotation), ..*self };
        let source = if self.is_flat || is_collapsed(&self.matrix) { &unscaled } else { self };
        Some([source.direction(outer, Vec3::NEG_Z)?, source.direction(outer, Vec3::Y)?])
    }

    /// The nearest that a zone can come to it under `outer`, having no shear. `None` if it is too
    /// thin.
    pub fn for_zone(&self, outer: &Affine3A) -> Option<Transform> {
        const THINNEST: Vec3 = Vec3::splat(1e-6);
        let world = *outer * self.matrix;
        if self.is_flat || is_collapsed(&world) {
            return None;
        }
        let (scale, rotation, position) = world.to_scale_rotation_translation();
        (!scale.abs().cmplt(THINNEST).any()).then_some(Transform { position, rotation, scale })
    }
}

impl From<Transform> for NodeTransform {
    fn from(mut transform: Transform) -> Self {
        let flat = flat_axis(transform.scale);
        if let Some(axis) = flat {
            transform.scale[axis] = thickness(transform.scale, axis);
        }
        let rotation = transform.rotation.normalize();
        Self { matrix: transform.into(), rotation, is_flat: flat.is_some() }
    }
}

impl From<Affine3A> for NodeTransform {
    fn from(mut matrix: Affine3A) -> Self {
        let axes = &mut matrix.matrix3;
        let scale = Vec3::from([axes.x_axis, axes.y_axis, axes.z_axis].map(Vec3A::length));
        let flat = flat_axis(scale);
        if let Some(axis) = flat {
            let normal = axes.col((axis + 1) % 3).cross(axes.col((axis + 2) % 3));
            *axes.col_mut(axis) = normal.normalize_or_zero() * thickness(scale, axis);
        }
        Self { rotation: rotation_of(axes), matrix, is_flat: flat.is_some() }
    }
}

impl std::ops::Mul for NodeTransform {
    type Output = Self;

    fn mul(self, inner: Self) -> Self {
        Self {
            matrix: self.matrix * inner.matrix,
            rotation: self.rotation * inner.rotation,
            is_flat: self.is_flat || inner.is_flat,
        }
    }
}

/// Whether a transform leaves no volume.
pub fn is_collapsed(transform: &Affine3A) -> bool {
    transform.matrix3.determinant().abs() < f32::MIN_POSITIVE
}

/// The axis whose scale is zero, if just one is.
fn flat_axis(scale: Vec3) -> Option<usize> {
    let zeros = scale.cmpeq(Vec3::ZERO).bitmask();
    zeros.is_power_of_two().then(|| zeros.trailing_zeros() as usize)
}

fn thickness(scale: Vec3, axis: usize) -> f32 {
    FLAT_THICKNESS * (scale[(axis + 1) % 3] * scale[(axis + 2) % 3]).abs().sqrt()
}

/// The rotation that agrees with a matrix's z, and as far as it can with its y.
fn rotation_of(axes: &Mat3A) -> Quat {
    let z = axes.z_axis.try_normalize();
    let x = z.and_then(|z| axes.y_axis.cross(z).try_normalize());
    let Some((x, z)) = x.zip(z) else { return Quat::IDENTITY };
    Quat::from_mat3a(&Mat3A::from_cols(x, z.cross(x), z))
}
