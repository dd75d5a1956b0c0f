//! Buffer views that meshoptimizer has compressed.

use std::borrow::Cow;

use meshoptimizer_rs::{Error, Workspace, codec};

use super::{
    accessor::{View, bytes_in_buffer},
    extensions::MESHOPT,
    references::first_extension_of,
};
use crate::assets::{
    document::{Reader, form::COUNT},
    error::{Fault, Result},
    loader::Loader,
};

/// Each takes a count and a stride.
type Decoder = fn(usize, usize, &[u8], &mut Workspace) -> std::result::Result<Vec<u8>, Error>;
type Filter = fn(&mut [u8], usize, usize, &mut Workspace) -> std::result::Result<(), Error>;

// The crate's `BufferView` would choose these itself, but knows only the EXT extension's.
const MODES: &[(&str, Decoder)] = &[
    ("ATTRIBUTES", codec::decode_vertex_buffer),
    ("TRIANGLES", codec::decode_index_buffer),
    ("INDICES", codec::decode_index_sequence),
];
const FILTERS: &[(&str, Option<Filter>)] = &[
    ("NONE", None),
    ("OCTAHEDRAL", Some(codec::decode_filter_oct)),
    ("QUATERNION", Some(codec::decode_filter_quat)),
    ("EXPONENTIAL", Some(codec::decode_filter_exp)),
    ("COLOR", Some(codec::decode_filter_color)),
];

/// `None` if the view is not compressed.
pub fn unpack(
    loader: &mut Loader,
    view: &Reader<'_>,
    buffers: &[Cow<'_, [u8]>],
) -> Result<Option<View<'static>>> {
    let Some(table) = first_extension_of(view, &MESHOPT)? else { return Ok(None) };
    let packed = bytes_in_buffer(&table, buffers)?;
    let decode = table.require_choice("mode", MODES)?;
    let filter = table.choice("filter", FILTERS)?.flatten();
    let count = table.require("count", COUNT)? as usize;
    let stride = table.require("byteStride", COUNT)? as usize;
    loader.spend(count as u64 * stride as u64).map_err(|fault| table.blame(fault))?;

    let fault =
        |error| table.blame(Fault::malformed(format_args!("its data cannot be decoded: {error}")));
    let workspace = &mut Workspace::default();
    let mut bytes = decode(count, stride, packed, workspace).map_err(fault)?;
    filter.map_or(Ok(()), |filter| filter(&mut bytes, count, stride, workspace)).map_err(fault)?;
    View::new(view, bytes.into()).map(Some)
}
