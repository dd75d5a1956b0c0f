//! The tree of nodes, and which of them the file's scene shows.

use glam::{Affine3A, Mat4, Quat, Vec4};

use super::references::{index, indices};
use crate::{
    Transform,
    assets::{
        blueprint::{Hierarchy, Node},
        document::{
            Reader,
            form::{MATRIX, TEXT, VEC3, VEC4},
        },
        error::{Fault, Result},
        importer::Importer,
    },
};

/// Refuses anything but a set of trees, so that no node can be reached twice.
pub fn read(tables: &[Reader<'_>]) -> Result<Hierarchy> {
    let mut nodes: Vec<Node> = tables.iter().map(read_node).collect::<Result<_>>()?;
    let children = tables.iter().map(|table| indices(table, "children", tables.len()));
    let children: Vec<_> = children.collect::<Result<_>>()?;
    for (parent, children) in children.iter().enumerate() {
        for &child in children {
            if let Some(other) = nodes[child].parent.replace(parent) {
                return Err(tables[child].blame(Fault::malformed(format_args!(
                    "it is a child of nodes[{other}] and of nodes[{parent}], \
                     but a node has one parent"
                ))));
            }
        }
    }
    let mut order: Vec<_> = (0..nodes.len()).filter(|&node| nodes[node].parent.is_none()).collect();
    let mut visited = 0;
    while let Some(&node) = order.get(visited) {
        order.extend(&children[node]);
        visited += 1;
    }
    if order.len() < nodes.len() {
        order.sort_unstable();
        let unreached = (0..).zip(&order).take_while(|&(node, &reached)| node == reached).count();
        return Err(tables[unreached].blame(Fault::malformed("its ancestors form a cycle")));
    }
    Ok(Hierarchy { nodes, order })
}

fn read_node(table: &Reader<'_>) -> Result<Node> {
    let mut rest = Transform::default();
    table.set("translation", VEC3, &mut rest.position)?;
    table.set("scale", VEC3, &mut rest.scale)?;
    rest.rotation = table.get("rotation", VEC4)?.map_or(Quat::IDENTITY, Quat::from_vec4);
    if !rest.rotation.length_squared().is_normal() {
        return Err(table.invalid("rotation", "a quaternion: finite, and not zero"));
    }
    let matrix = table.get("matrix", MATRIX)?.filter(|&matrix| matrix != Mat4::IDENTITY);
    if matrix.is_some_and(|matrix| !matrix.row(3).abs_diff_eq(Vec4::W, 1e-4)) {
        return Err(table.invalid("matrix", "affine, with a last row of 0, 0, 0, 1"));
    }
    if matrix.is_some() && rest != Transform::default() {
        return Err(table.invalid("matrix", "left out, beside a translation, rotation or scale"));
    }
    let name = table.get("name", TEXT)?;
    Ok(Node {
        name,
        parent: None,
        rest,
        weights: Vec::new(),
        matrix: matrix.map(|matrix| Affine3A::from_mat4(matrix).into()),
    })
}

/// For each node, whether it is in the default scene. With no scenes, all are.
pub fn shown_nodes(
    importer: &mut Importer<'_>,
    root: &Reader<'_>,
    hierarchy: &Hierarchy,
) -> Result<Vec<bool>> {
    let (scenes, count) = (root.tables("scenes")?, hierarchy.nodes.len());
    let Some(scene) = scenes.get(index(root, "scene", scenes.len())?.unwrap_or(0)) else {
        return Ok(vec![true; count]);
    };
    let mut shown = vec![false; count];
    indices(scene, "nodes", count)?.into_iter().for_each(|node| shown[node] = true);
    hierarchy.pass_down(&mut shown);
    if scenes.len() > 1 {
        importer.warn(format_args!("scenes other than {} are left out", scene.path()));
    }
    Ok(shown)
}
