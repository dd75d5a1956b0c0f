//! Primitives that Draco has compressed.

use std::collections::HashMap;

use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointAttribute, PointIndex,
};

use super::{
    accessor::{Accessor, Component, Unpacked, View},
    extensions::DRACO,
    mesh::{ATTRIBUTE_KEYS, VERTEX_BYTES, draws_triangles},
    references::{extension_of, item, required_item},
};
use crate::assets::{
    document::{Reader, form::COUNT},
    error::{Fault, Result},
    loader::Loader,
};

/// By each primitive's path. Primitives may share an accessor and still differ in their data.
pub fn unpack_all(
    loader: &mut Loader,
    root: &Reader<'_>,
    views: &[View<'_>],
    accessors: &[Accessor<'_>],
) -> Result<HashMap<String, Unpacked>> {
    let mut all = HashMap::new();
    for mesh in root.tables("meshes")? {
        for primitive in mesh.tables("primitives")? {
            let Some(table) = extension_of(&primitive, DRACO)? else { continue };
            if draws_triangles(&primitive)? {
                let unpacked =
                    table.read(|_| unpack(loader, &primitive, &table, views, accessors))?;
                all.insert(primitive.path().to_owned(), unpacked);
            }
        }
    }
    Ok(all)
}

fn unpack(
    loader: &mut Loader,
    primitive: &Reader<'_>,
    table: &Reader<'_>,
    views: &[View<'_>],
    accessors: &[Accessor<'_>],
) -> Result<Unpacked> {
    let attributes = primitive.require_table("attributes")?;
    let vertices = required_item(&attributes, "POSITION", accessors)?.count;
    let corners = item(primitive, "indices", accessors)?.map_or(vertices, |indices| indices.count);
    // Encoders split and merge vertices, and not all of them correct the accessors afterwards.
    let most_bytes = vertices.max(corners) as u64 * VERTEX_BYTES as u64;
    let limits = DecodeLimits::default()
        .with_max_faces(corners as u64)
        .with_max_points(vertices.max(corners) as u64)
        .with_max_decoded_bytes(2 * most_bytes);
    loader
        .spend(vertices as u64 * VERTEX_BYTES as u64 + corners as u64 * size_of::<u32>() as u64)?;

    let packed = &required_item(table, "bufferView", views)?.bytes;
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(packed).with_limits(limits), &mut mesh)
        .map_err(|error| Fault::malformed(format_args!("its data cannot be decoded: {error}")))?;
    if mesh.num_points() > vertices.max(corners) {
        return Err(Fault::malformed("its data has more vertices than its accessors allow"));
    }

    let indices = mesh.faces().iter().flatten().map(|point| point.0);
    let mut unpacked = Unpacked::from([("indices", Accessor::of_indices(indices))]);
    let ids = table.require_table("attributes")?;
    for key in ATTRIBUTE_KEYS {
        let Some(id) = ids.get(key, COUNT)? else { continue };
        let Some(declared) = item(&attributes, key, accessors)? else { continue };
        let found = mesh.attribute_by_unique_id(id);
        let accessor = found.and_then(|found| refill(declared, found, mesh.num_points()));
        let allowed = "the id of an attribute in the data that has its accessor's type";
        unpacked.insert(key, accessor.ok_or_else(|| ids.invalid(key, allowed))?);
    }
    Ok(unpacked)
}

fn refill(
    declared: &Accessor<'_>,
    found: &PointAttribute,
    points: usize,
) -> Option<Accessor<'static>> {
    let component = match found.data_type() {
        DataType::Int8 => Component::I8,
        DataType::Uint8 => Component::U8,
        DataType::Int16 => Component::I16,
        DataType::Uint16 => Component::U16,
        DataType::Uint32 => Component::U32,
        DataType::Float32 => Component::F32,
        _ => return None,
    };
    let stride = usize::try_from(found.byte_stride()).ok()?;
    declared.refilled(points, component, |point| {
        let value = found.mapped_index(PointIndex(point as u32)).0 as usize;
        found.buffer().data().get(value.checked_mul(stride)?..)?.get(..stride)
    })
}
