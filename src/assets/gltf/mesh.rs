//! A mesh's primitives, as indexed triangles.

use glam::{Vec2, Vec3, Vec4};

use super::{
    accessor::{Accessor, Gltf, Shape},
    morph::{Targets, Weights},
    tangents,
};
use crate::{
    Influence, Material, Mesh,
    assets::{
        document::{Reader, excerpt},
        error::{Fault, Result},
        importer::Importer,
    },
    limits::MESH_VERTICES,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Topology {
    PointsOrLines,
    Triangles,
    Strip,
    Fan,
}

const MODES: &[(&str, Topology)] = &[
    ("0", Topology::PointsOrLines),
    ("1", Topology::PointsOrLines),
    ("2", Topology::PointsOrLines),
    ("3", Topology::PointsOrLines),
    ("4", Topology::Triangles),
    ("5", Topology::Strip),
    ("6", Topology::Fan),
];

/// Those that are read.
#[cfg(feature = "codecs")]
pub const ATTRIBUTE_KEYS: [&str; 8] = [
    "POSITION",
    "NORMAL",
    "TANGENT",
    "TEXCOORD_0",
    "TEXCOORD_1",
    "COLOR_0",
    "JOINTS_0",
    "WEIGHTS_0",
];
/// Of one that has them all.
pub const VERTEX_BYTES: usize = size_of::<([Vec3; 2], [Vec2; 2], [Vec4; 2], Influence)>();

#[cfg(feature = "codecs")]
pub fn draws_triangles(primitive: &Reader<'_>) -> Result<bool> {
    Ok(primitive.choice("mode", MODES)? != Some(Topology::PointsOrLines))
}

/// A primitive that is checked but not yet decoded, so that its cost is known beforehand.
pub struct Primitive<'a> {
    pub table: Reader<'a>,
    topology: Topology,
    indices: Option<&'a Accessor<'a>>,
    positions: &'a Accessor<'a>,
    normals: Option<&'a Accessor<'a>>,
    tangents: Option<&'a Accessor<'a>>,
    uvs: [Option<&'a Accessor<'a>>; 2],
    colors: Option<&'a Accessor<'a>>,
    joints_and_weights: Option<(&'a Accessor<'a>, &'a Accessor<'a>)>,
    targets: Targets<'a>,
}

impl<'a> Primitive<'a> {
    /// `None` for one that has no surface to draw.
    pub fn read(
        importer: &mut Importer<'_>,
        gltf: &'a Gltf<'a>,
        table: Reader<'a>,
        morph_weights: &Weights,
    ) -> Result<Option<Self>> {
        let unpacked = gltf.unpacked.get(table.path());
        let accessor =
            |table: &Reader<'_>, key, shapes: &[Shape]| -> Result<Option<&'a Accessor<'a>>> {
                let declared = Accessor::at(table, key, &gltf.accessors, shapes)?;
                Ok(unpacked.and_then(|unpacked| unpacked.get(key)).or(declared))
            };
        // Draco gives a list of triangles, whatever it was given.
        let topology = table.choice("mode", MODES)?.filter(|_| unpacked.is_none());
        let topology = topology.unwrap_or(Topology::Triangles);
        let attributes = table.require_table("attributes")?;
        let positions = accessor(&attributes, "POSITION", &[Shape::Vec3])?;
        let Some(positions) = positions.filter(|_| topology != Topology::PointsOrLines) else {
            importer.warn("points, lines and primitives with no positions are left out");
            return Ok(None);
        };
        if positions.count > MESH_VERTICES {
            let allowed = format_args!("an accessor of at most {MESH_VERTICES} vertices");
            return Err(
                attributes.invalid("POSITION", format_args!("{allowed}, not {}", positions.count))
            );
        }
        let attribute = |key, shapes| match accessor(&attributes, key, shapes)? {
            Some(Accessor { count, .. }) if *count != positions.count => {
                let allowed = format_args!("as long as POSITION, {}, not {count}", positions.count);
                Err(attributes.invalid(key, format_args!("an accessor {allowed}")))
            }
            accessor => Ok(accessor),
        };
        let indices = accessor(&table, "indices", &[Shape::Scalar])?;
        let (joints, weights) =
            (attribute("JOINTS_0", &[Shape::Vec4])?, attribute("WEIGHTS_0", &[Shape::Vec4])?);
        for (table, key, accessor) in
            [(&table, "indices", indices), (&attributes, "JOINTS_0", joints)]
        {
            if accessor.is_some_and(|accessor| !accessor.is_unsigned()) {
                return Err(table.invalid(key, "an accessor of unsigned integers"));
            }
        }
        if joints.is_some() != weights.is_some() {
            return Err(attributes.missing(if joints.is_some() {
                "WEIGHTS_0"
            } else {
                "JOINTS_0"
            }));
        }
        let normals = attribute("NORMAL", &[Shape::Vec3])?;
        let primitive = Self {
            topology,
            indices,
            positions,
            normals,
            // glTF has tangents ignored where there are no normals.
            tangents: attribute("TANGENT", &[Shape::Vec4])?.filter(|_| normals.is_some()),
            uvs: [
                attribute("TEXCOORD_0", &[Shape::Vec2])?,
                attribute("TEXCOORD_1", &[Shape::Vec2])?,
            ],
            colors: attribute("COLOR_0", &[Shape::Vec3, Shape::Vec4])?,
            joints_and_weights: joints.zip(weights),
            targets: Targets::read(importer, gltf, &table, morph_weights, positions.count)?,
            table,
        };
        for name in attributes.unknown_keys() {
            importer.warn(format_args!("the vertex attribute {} is left out", excerpt(name)));
        }
        primitive.check_corners()?;
        Ok(Some(primitive))
    }

    fn check_corners(&self) -> Result {
        let (corners, most) = (self.corners(), 3 * MESH_VERTICES as u64);
        let problem = match corners {
            0 => "too few for a triangle".into(),
            _ if corners > most => format!("past the limit of {most} corners"),
            _ if !corners.is_multiple_of(3) => "not a whole number of triangles".into(),
            _ => return Ok(()),
        };
        let message = format_args!("it draws {} vertices, which is {problem}", self.drawn());
        Err(self.table.blame(Fault::malformed(message)))
    }

    /// The length of the list, strip or fan.
    fn drawn(&self) -> usize {
        self.indices.unwrap_or(self.positions).count
    }

    fn corners(&self) -> u64 {
        match self.topology {
            Topology::Triangles => self.drawn() as u64,
            _ => 3 * self.drawn().saturating_sub(2) as u64,
        }
    }

    /// The most memory that [`Self::decode`] keeps, before any tangents are made.
    pub fn bytes(&self) -> u64 {
        let vertices = self.positions.count.min(self.drawn());
        vertices as u64 * (VERTEX_BYTES + self.targets.bytes_per_vertex()) as u64
            + self.corners() * size_of::<u32>() as u64
    }

    pub fn decode(&self, importer: &mut Importer<'_>, material: &Material) -> Result<Mesh> {
        let mut indices = self.triangles()?;
        let vertices = self.keep_used_vertices(&mut indices);
        let mut mesh = Mesh::new(floats(Some(self.positions), &vertices), indices);
        mesh.normals = floats(self.normals, &vertices);
        mesh.tangents = floats(self.tangents, &vertices);
        [mesh.uvs, mesh.second_uvs] = self.uvs.map(|uvs| floats(uvs, &vertices));
        mesh.colors = floats(self.colors, &vertices);
        self.targets.add_to(&mut mesh, &vertices);
        if self.colors.is_some_and(|colors| colors.shape == Shape::Vec3) {
            mesh.colors.iter_mut().for_each(|color| color.w = 1.0);
        }
        if let Some((joints, weights)) = self.joints_and_weights {
            let joint = |joint| u16::try_from(joint).unwrap_or(u16::MAX);
            let influence = |&vertex: &u32| Influence {
                joints: joints.integers(vertex as usize).map(joint),
                weights: weights.floats(vertex as usize),
            };
            mesh.influences = vertices.iter().map(influence).collect();
        }
        match material.normal_map {
            Some(map) if mesh.tangents.is_empty() => {
                tangents::generate(importer, mesh.admitted()?, map.uv_set)
            }
            _ => Ok(mesh),
        }
    }

    fn triangles(&self) -> Result<Vec<u32>> {
        let index = |corner: usize| match self.indices {
            Some(indices) => indices.integers::<1>(corner)[0],
            None => corner as u32,
        };
        let corners = |triangle: usize| match self.topology {
            Topology::Strip => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            Topology::Fan => [triangle + 1, triangle + 2, 0],
            _ => [0, 1, 2].map(|corner| 3 * triangle + corner),
        };
        let indices: Vec<_> =
            (0..self.corners() as usize / 3).flat_map(corners).map(index).collect();
        let vertices = self.positions.count;
        match indices.iter().find(|&&index| index as usize >= vertices) {
            Some(index) => Err(self.table.at(
                "indices",
                Fault::malformed(format_args!("index {index} is past the {vertices} vertices")),
            )),
            None => Ok(indices),
        }
    }

    /// The vertices to keep, with `indices` renumbered to match. Some exporters give every
    /// primitive the whole model's vertices, which would otherwise be copied for each.
    fn keep_used_vertices(&self, indices: &mut [u32]) -> Vec<u32> {
        if self.positions.count <= self.drawn() {
            return (0..self.positions.count as u32).collect();
        }
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        for index in indices {
            *index = used.partition_point(|vertex| vertex < index) as u32;
        }
        used
    }
}

fn floats<const N: usize, T: From<[f32; N]>>(
    accessor: Option<&Accessor<'_>>,
    vertices: &[u32],
) -> Vec<T> {
    let Some(accessor) = accessor else { return Vec::new() };
    vertices.iter().map(|&vertex| accessor.floats(vertex as usize).into()).collect()
}
