//! The objects that nodes with a mesh make.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use glam::{Affine3A, Quat, Vec3};

use super::{
    accessor::{Accessor, Gltf, Shape},
    extras::Extras,
    material::Materials,
    mesh::Primitive,
    morph::Weights,
    references::{extension_of, index},
};
use crate::{
    Aabb, Object, SceneError, Transform,
    assets::{
        blueprint::{Hierarchy, NodeTransform},
        document::{Reader, excerpt, form::TEXT},
        error::{Fault, Result},
        importer::Importer,
    },
    limits::OBJECTS,
};

/// One of the file's meshes, with its morph targets at some weights.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Variant {
    mesh: usize,
    weights: Weights,
}

/// For each node that has a mesh, one object for each primitive and instance, in the node's space.
pub fn read<'a>(
    importer: &mut Importer<'_>,
    gltf: &'a Gltf<'a>,
    nodes: &[(usize, &Reader<'_>)],
    hierarchy: &Hierarchy,
) -> Result<BTreeMap<usize, Vec<Object>>> {
    // Everything is counted before anything is decoded, so that too much is refused at once.
    let tables = gltf.root.tables("meshes")?;
    let (mut used, mut primitives) = (BTreeSet::new(), BTreeMap::new());
    let (mut users, mut objects) = (Vec::new(), 0usize);
    for &(node, table) in nodes {
        let Some(mesh) = index(table, "mesh", tables.len())? else { continue };
        if used.insert(mesh) {
            // In Blender, custom properties are easily put on a mesh's data by mistake.
            Extras::warn_of_all(importer, &tables[mesh]);
        }
        let variant = Variant { mesh, weights: hierarchy.nodes[node].weights[..].into() };
        if let Entry::Vacant(entry) = primitives.entry(variant.clone()) {
            let read = |mesh: &Reader<'a>| read_primitives(importer, gltf, mesh, &variant.weights);
            entry.insert(tables[mesh].read(read)?);
        }
        let copies = Copies::read(importer, gltf, table)?;
        objects = objects.saturating_add(primitives[&variant].len().saturating_mul(copies.count));
        if objects > OBJECTS {
            return Err(table.blame(SceneError::Limit { kind: "object", limit: OBJECTS }));
        }
        users.push((node, variant, copies));
    }
    importer.loader.spend(objects as u64 * size_of::<Object>() as u64)?;
    if used.len() < tables.len() {
        importer.warn("meshes that no node of the scene uses are left out");
    }

    let (mut materials, mut meshes) = (Materials::new(gltf)?, BTreeMap::new());
    for (variant, primitives) in primitives {
        let parts = add_mesh(importer, &mut materials, &tables[variant.mesh], &primitives)?;
        meshes.insert(variant, parts);
    }
    let objects_of = |parts: &[Object], copies: &Copies<'_>| {
        let pairs = (0..parts.len() * copies.count).map(|n| (n / parts.len(), n % parts.len()));
        pairs
            .map(|(copy, part)| Object { transform: copies.transform(copy), ..parts[part].clone() })
            .collect()
    };
    Ok(users
        .iter()
        .map(|(node, variant, copies)| (*node, objects_of(&meshes[variant], copies)))
        .collect())
}

fn read_primitives<'a>(
    importer: &mut Importer<'_>,
    gltf: &'a Gltf<'a>,
    mesh: &Reader<'a>,
    weights: &Weights,
) -> Result<Vec<Primitive<'a>>> {
    let mut primitives = Vec::new();
    for table in mesh.tables("primitives")? {
        primitives.extend(Primitive::read(importer, gltf, table, weights)?);
    }
    importer.loader.spend(primitives.iter().map(Primitive::bytes).sum())?;
    Ok(primitives)
}

/// An object for each primitive. They share their bounds, and so a zone.
fn add_mesh(
    importer: &mut Importer<'_>,
    materials: &mut Materials<'_>,
    table: &Reader<'_>,
    primitives: &[Primitive<'_>],
) -> Result<Vec<Object>> {
    let name = table.get("name", TEXT)?;
    let mut add = |primitive: &Primitive<'_>| {
        let material = materials.of(importer, &primitive.table)?;
        let mut mesh = primitive.decode(importer, &importer.scene.materials[material].clone())?;
        mesh.name.clone_from(&name);
        Ok(Object::new(importer.add_mesh(mesh)?, material, Affine3A::IDENTITY))
    };
    let objects = primitives.iter().map(|primitive| primitive.table.read(|_| add(primitive)));
    let mut objects: Vec<_> = objects.collect::<Result<_>>()?;
    if objects.len() > 1 {
        let own = objects.iter().map(|object| importer.scene.meshes[object.mesh].extent.rest);
        let shared = own.reduce(Aabb::union);
        objects.iter_mut().for_each(|object| object.bounds = shared);
    }
    Ok(objects)
}

/// The instances that `EXT_mesh_gpu_instancing` gives a node. Without it, there is one.
struct Copies<'a> {
    count: usize,
    positions: Option<&'a Accessor<'a>>,
    rotations: Option<&'a Accessor<'a>>,
    scales: Option<&'a Accessor<'a>>,
}

impl<'a> Copies<'a> {
    fn read(importer: &mut Importer<'_>, gltf: &'a Gltf<'a>, node: &Reader<'_>) -> Result<Self> {
        let Some(extension) = extension_of(node, "EXT_mesh_gpu_instancing")? else {
            return Ok(Self { count: 1, positions: None, rotations: None, scales: None });
        };
        let table = extension.require_table("attributes")?;
        let accessor = |key, shape| Accessor::at(&table, key, &gltf.accessors, &[shape]);
        let positions = accessor("TRANSLATION", Shape::Vec3)?;
        let (rotations, scales) =
            (accessor("ROTATION", Shape::Vec4)?, accessor("SCALE", Shape::Vec3)?);
        let mut counts = [positions, rotations, scales].into_iter().flatten().map(|all| all.count);
        let count = counts.next().unwrap_or(1);
        if counts.any(|other| other != count) {
            return Err(table.blame(Fault::malformed("their accessors differ in length")));
        }
        for name in table.unknown_keys() {
            importer.warn(format_args!("the instance attribute {} is left out", excerpt(name)));
        }
        Ok(Self { count, positions, rotations, scales })
    }

    fn transform(&self, copy: usize) -> Affine3A {
        NodeTransform::from(Transform {
            position: self.positions.map_or(Vec3::ZERO, |all| all.floats(copy).into()),
            rotation: self
                .rotations
                .map_or(Quat::IDENTITY, |all| Quat::from_array(all.floats(copy))),
            scale: self.scales.map_or(Vec3::ONE, |all| all.floats(copy).into()),
        })
        .matrix
    }
}
