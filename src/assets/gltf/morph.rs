//! Morph targets, blended into a mesh once at the weights that the file leaves them at.

use super::accessor::{Accessor, Gltf, Shape};
use crate::{
    Mesh,
    assets::{
        document::{Reader, form::NUMBER},
        error::Result,
        importer::Importer,
    },
};

/// A weight for each morph target, less any zeros at the end. They are kept as bits, so that the
/// nodes whose weights are the same can share a mesh.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weights(Vec<u32>);

impl Weights {
    /// Those of a node or a mesh, if it has any that can be used.
    pub fn read(importer: &mut Importer<'_>, table: &Reader<'_>) -> Option<Self> {
        let read = table.list("weights", NUMBER).and_then(|weights| match weights {
            Some(weights) if !weights.iter().all(|weight| weight.is_finite()) => {
                Err(table.invalid("weights", "finite"))
            }
            weights => Ok(weights),
        });
        let weights = read.map_err(|fault| importer.warn_of(fault, "they are left out")).ok()??;
        let used = weights.iter().rposition(|&weight| weight != 0.0).map_or(0, |last| last + 1);
        Some(Self(weights[..used].iter().map(|weight| weight.to_bits()).collect()))
    }

    pub fn bytes(&self) -> u64 {
        size_of_val(&self.0[..]) as u64
    }
}

#[derive(Clone, Copy)]
enum Attribute {
    Position,
    Normal,
    Tangent,
    Uv,
    SecondUv,
    Color,
}

const ATTRIBUTES: &[(&str, Attribute, &[Shape])] = &[
    ("POSITION", Attribute::Position, &[Shape::Vec3]),
    ("NORMAL", Attribute::Normal, &[Shape::Vec3]),
    ("TANGENT", Attribute::Tangent, &[Shape::Vec3]),
    ("TEXCOORD_0", Attribute::Uv, &[Shape::Vec2]),
    ("TEXCOORD_1", Attribute::SecondUv, &[Shape::Vec2]),
    ("COLOR_0", Attribute::Color, &[Shape::Vec3, Shape::Vec4]),
];

/// What one target adds to one attribute.
pub struct Displacement<'a> {
    attribute: Attribute,
    offsets: &'a Accessor<'a>,
    weight: f32,
}

impl<'a> Displacement<'a> {
    /// Those of a primitive's targets whose weight is not zero. Each must have `vertices` offsets.
    pub fn read_all(
        gltf: &'a Gltf<'a>,
        targets: &[Reader<'_>],
        weights: &Weights,
        vertices: usize,
    ) -> Result<Vec<Self>> {
        let mut displacements = Vec::new();
        let weighted = targets.iter().zip(weights.0.iter().copied().map(f32::from_bits));
        for (target, weight) in weighted.filter(|&(_, weight)| weight != 0.0) {
            for &(key, attribute, shapes) in ATTRIBUTES {
                let Some(offsets) = Accessor::at(target, key, &gltf.accessors, shapes)? else {
                    continue;
                };
                if offsets.count != vertices {
                    let allowed =
                        format!("an accessor of {vertices} vertices, not {}", offsets.count);
                    return Err(target.invalid(key, allowed));
                }
                displacements.push(Self { attribute, offsets, weight });
            }
        }
        Ok(displacements)
    }

    /// `vertices` gives the index in the accessors of each of the mesh's vertices.
    pub fn apply(&self, mesh: &mut Mesh, vertices: &[u32]) {
        match self.attribute {
            Attribute::Position => self.add_to(&mut mesh.positions, vertices),
            Attribute::Normal => self.add_to(&mut mesh.normals, vertices),
            // An offset has no w, so the bitangent's sign stays.
            Attribute::Tangent => self.add_to(&mut mesh.tangents, vertices),
            Attribute::Uv => self.add_to(&mut mesh.uvs, vertices),
            Attribute::SecondUv => self.add_to(&mut mesh.second_uvs, vertices),
            Attribute::Color => self.add_to(&mut mesh.colors, vertices),
        }
    }

    fn add_to<const N: usize>(&self, values: &mut [impl AsMut<[f32; N]>], vertices: &[u32]) {
        for (value, &vertex) in values.iter_mut().zip(vertices) {
            let offset = self.offsets.floats::<N>(vertex as usize);
            for (component, offset) in value.as_mut().iter_mut().zip(offset) {
                *component += self.weight * offset;
            }
        }
    }
}
