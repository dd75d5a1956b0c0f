//! Typed elements in a buffer. They are checked once, and decoded only as they are asked for.

use std::{array, borrow::Cow, collections::HashMap};

use bytemuck::pod_read_unaligned;

use super::references::{item, required_item};
use crate::assets::{
    document::{
        Reader,
        form::{BOOL, COUNT},
    },
    error::{Fault, Result},
    loader::Loader,
};

/// A document, with its binary data located and checked.
pub struct Gltf<'a> {
    pub root: Reader<'a>,
    pub views: &'a [View<'a>],
    pub accessors: Vec<Accessor<'a>>,
    /// For each primitive that Draco compressed, by its path.
    pub unpacked: HashMap<String, Unpacked>,
}

/// What stands in for some of a primitive's accessors, by their keys.
pub type Unpacked = HashMap<&'static str, Accessor<'static>>;

pub struct View<'a> {
    pub bytes: Cow<'a, [u8]>,
    stride: Option<usize>,
}

impl<'a> View<'a> {
    /// One whose bytes are at hand.
    pub fn new(table: &Reader<'_>, bytes: Cow<'a, [u8]>) -> Result<Self> {
        Ok(Self { bytes, stride: table.get("byteStride", COUNT)?.map(|stride| stride as usize) })
    }

    pub fn read(table: &Reader<'_>, buffers: &'a [Cow<'_, [u8]>]) -> Result<Self> {
        Self::new(table, bytes_in_buffer(table, buffers)?.into())
    }
}

/// Those that the table's `buffer`, `byteOffset` and `byteLength` pick.
pub fn bytes_in_buffer<'a>(table: &Reader<'_>, buffers: &'a [Cow<'_, [u8]>]) -> Result<&'a [u8]> {
    let buffer = required_item(table, "buffer", buffers)?;
    span(table, buffer, table.require("byteLength", COUNT)?.into(), "buffer")
}

/// The `length` bytes at the table's `byteOffset`.
fn span<'a>(table: &Reader<'_>, bytes: &'a [u8], length: u64, holder: &str) -> Result<&'a [u8]> {
    let start = u64::from(table.get("byteOffset", COUNT)?.unwrap_or(0));
    let (end, found) = (start.saturating_add(length), bytes.len());
    if end > found as u64 {
        let message = format_args!("it ends at byte {end}, but its {holder} has only {found}");
        return Err(table.blame(Fault::malformed(message)));
    }
    Ok(&bytes[start as usize..end as usize])
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Scalar,
    Vec2,
    Vec3,
    Vec4,
    Mat2,
    Mat3,
    Mat4,
}

const SHAPES: &[(&str, Shape)] = &[
    ("SCALAR", Shape::Scalar),
    ("VEC2", Shape::Vec2),
    ("VEC3", Shape::Vec3),
    ("VEC4", Shape::Vec4),
    ("MAT2", Shape::Mat2),
    ("MAT3", Shape::Mat3),
    ("MAT4", Shape::Mat4),
];

impl Shape {
    fn bytes(self, component: Component) -> usize {
        // A matrix's columns each start on a multiple of four bytes.
        let matrix = |side: usize| side * (side * component.bytes()).next_multiple_of(4);
        match self {
            Self::Scalar => component.bytes(),
            Self::Vec2 => 2 * component.bytes(),
            Self::Vec3 => 3 * component.bytes(),
            Self::Vec4 => 4 * component.bytes(),
            Self::Mat2 => matrix(2),
            Self::Mat3 => matrix(3),
            Self::Mat4 => matrix(4),
        }
    }

    fn name(self) -> String {
        format!("{self:?}").to_uppercase()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

const COMPONENTS: &[(&str, Component)] = &[
    ("5121", Component::U8),
    ("5123", Component::U16),
    ("5125", Component::U32),
    ("5120", Component::I8),
    ("5122", Component::I16),
    ("5126", Component::F32),
];
const UNSIGNED_COMPONENTS: &[(&str, Component)] = COMPONENTS.split_at(3).0;

impl Component {
    fn bytes(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// One value, which an `f64` holds exactly whatever its type.
    fn decode(self, bytes: &[u8]) -> f64 {
        match self {
            Self::I8 => bytes[0].cast_signed().into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes(pod_read_unaligned(bytes)).into(),
            Self::U16 => u16::from_le_bytes(pod_read_unaligned(bytes)).into(),
            Self::U32 => u32::from_le_bytes(pod_read_unaligned(bytes)).into(),
            Self::F32 => f32::from_le_bytes(pod_read_unaligned(bytes)).into(),
        }
    }

    /// A normalised value as -1 to 1, or 0 to 1.
    fn normalize(self, value: f64) -> f64 {
        match self {
            Self::I8 => (value / f64::from(i8::MAX)).max(-1.0),
            Self::U8 => value / f64::from(u8::MAX),
            Self::I16 => (value / f64::from(i16::MAX)).max(-1.0),
            Self::U16 => value / f64::from(u16::MAX),
            Self::U32 | Self::F32 => value,
        }
    }
}

pub struct Accessor<'a> {
    pub count: usize,
    pub shape: Shape,
    component: Component,
    normalized: bool,
    /// Empty where the accessor has no view, and so holds zeros.
    bytes: Cow<'a, [u8]>,
    stride: usize,
    /// The elements that `sparse_values` replace, in rising order.
    sparse_indices: Vec<u32>,
    sparse_values: &'a [u8],
}

impl<'a> Accessor<'a> {
    pub fn read(loader: &mut Loader, table: &Reader<'_>, views: &'a [View<'_>]) -> Result<Self> {
        let shape = table.require_choice("type", SHAPES)?;
        let component = table.require_choice("componentType", COMPONENTS)?;
        let count = table.require("count", COUNT)? as usize;
        let normalized = table.get("normalized", BOOL)?.unwrap_or(false);
        if count == 0 {
            return Err(table.invalid("count", "at least 1"));
        }
        let element = shape.bytes(component);
        let (mut bytes, mut stride) = (&[][..], element);
        if let Some(view) = item(table, "bufferView", views)? {
            stride = view.stride.unwrap_or(element);
            if stride < element {
                return Err(Fault::malformed(format_args!(
                    "its elements take {element} bytes, but its view's byteStride is {stride}"
                )));
            }
            let length = (count as u64 - 1) * stride as u64 + element as u64;
            bytes = span(table, &view.bytes, length, "view")?;
        }
        let sparse =
            table.nested("sparse", |table| read_sparse(loader, table, views, count, element))?;
        let (sparse_indices, sparse_values) = sparse.unwrap_or_default();
        Ok(Self {
            count,
            shape,
            component,
            normalized,
            bytes: bytes.into(),
            stride,
            sparse_indices,
            sparse_values,
        })
    }

    /// One of the same shape and meaning, whose elements `element` gives one by one.
    #[cfg(feature = "codecs")]
    pub fn refilled<'b>(
        &self,
        count: usize,
        component: Component,
        element: impl Fn(usize) -> Option<&'b [u8]>,
    ) -> Option<Accessor<'static>> {
        let stride = self.shape.bytes(component);
        let mut bytes = Vec::with_capacity(count * stride);
        for index in 0..count {
            bytes.extend_from_slice(element(index).filter(|found| found.len() == stride)?);
        }
        Some(Accessor {
            count,
            shape: self.shape,
            component,
            normalized: self.normalized,
            bytes: bytes.into(),
            stride,
            sparse_indices: Vec::new(),
            sparse_values: &[],
        })
    }

    /// A list of indices.
    #[cfg(feature = "codecs")]
    pub fn of_indices(indices: impl Iterator<Item = u32>) -> Self {
        let bytes: Vec<u8> = indices.flat_map(u32::to_le_bytes).collect();
        Self {
            count: bytes.len() / size_of::<u32>(),
            shape: Shape::Scalar,
            component: Component::U32,
            normalized: false,
            bytes: bytes.into(),
            stride: size_of::<u32>(),
            sparse_indices: Vec::new(),
            sparse_values: &[],
        }
    }

    /// The accessor that `key` refers to, which must have one of `shapes`.
    pub fn at<'l>(
        table: &Reader<'_>,
        key: &'static str,
        accessors: &'l [Self],
        shapes: &[Shape],
    ) -> Result<Option<&'l Self>> {
        let accessor = item(table, key, accessors)?;
        if let Some(wrong) = accessor.filter(|accessor| !shapes.contains(&accessor.shape)) {
            let names: Vec<_> = shapes.iter().map(|shape| shape.name()).collect();
            let (wanted, found) = (names.join(" or "), wrong.shape.name());
            return Err(table.invalid(key, format_args!("an accessor of {wanted}, not of {found}")));
        }
        Ok(accessor)
    }

    pub fn is_unsigned(&self) -> bool {
        matches!(self.component, Component::U8 | Component::U16 | Component::U32)
    }

    /// The element at `index`, with zeros for any components that it lacks.
    pub fn floats<const N: usize>(&self, index: usize) -> [f32; N] {
        let scale = |value| if self.normalized { self.component.normalize(value) } else { value };
        self.element(index).map(|value| scale(value) as f32)
    }

    /// The element at `index` of an accessor that [is unsigned](Self::is_unsigned).
    pub fn integers<const N: usize>(&self, index: usize) -> [u32; N] {
        self.element(index).map(|value| value as u32)
    }

    fn element<const N: usize>(&self, index: usize) -> [f64; N] {
        let length = self.shape.bytes(self.component);
        let bytes = match self.sparse_indices.binary_search(&(index as u32)) {
            Ok(sparse) => &self.sparse_values[sparse * length..][..length],
            Err(_) if self.bytes.is_empty() => &[],
            Err(_) => &self.bytes[index * self.stride..][..length],
        };
        let mut components = bytes.chunks_exact(self.component.bytes());
        array::from_fn(|_| components.next().map_or(0.0, |bytes| self.component.decode(bytes)))
    }
}

fn read_sparse<'a>(
    loader: &mut Loader,
    sparse: &Reader<'_>,
    views: &'a [View<'_>],
    elements: usize,
    element_bytes: usize,
) -> Result<(Vec<u32>, &'a [u8])> {
    let count = u64::from(sparse.require("count", COUNT)?);
    let packed = |table: &Reader<'_>, each: usize| {
        span(table, &required_item(table, "bufferView", views)?.bytes, count * each as u64, "view")
    };
    let (indices, values) = (sparse.require_table("indices")?, sparse.require_table("values")?);
    let component = indices.require_choice("componentType", UNSIGNED_COMPONENTS)?;
    let replaced = packed(&indices, component.bytes())?.chunks_exact(component.bytes());
    loader.spend(count * size_of::<u32>() as u64)?;
    let replaced: Vec<u32> = replaced.map(|bytes| component.decode(bytes) as u32).collect();
    let inside = replaced.last().is_none_or(|&last| (last as usize) < elements);
    if !inside || !replaced.is_sorted_by(|a, b| a < b) {
        let message = format_args!("they must rise, and stay below the count, {elements}");
        return Err(indices.blame(Fault::malformed(message)));
    }
    Ok((replaced, packed(&values, element_bytes)?))
}
