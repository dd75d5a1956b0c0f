//! Flat, cube and 3D pictures, kept on the CPU for queries and for any renderer to upload.

use std::{
    borrow::Cow,
    collections::VecDeque,
    fmt,
    sync::{Arc, OnceLock},
};

use glam::{IVec2, UVec2, UVec3, Vec4};

use super::{Rect, TexelFormat, blocks::Blocks, check, error::Result, limits, linear_from_srgb};

/// How texels are blended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Smoothly.
    #[default]
    Linear,
    /// Not at all.
    Nearest,
}

/// The shape of a [`Texture`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TextureKind {
    /// Rows from the top.
    Flat,
    /// Six square faces in Vulkan's order and orientation: +x, -x, +y, -y, +z, -z.
    Cube,
    /// Slices along z.
    Volume,
}

impl TextureKind {
    pub(crate) fn check_flat(self, field: &'static str) -> Result {
        check::that(self == Self::Flat, field, self.in_words(), "flat")
    }

    /// For messages.
    pub(crate) fn in_words(self) -> std::fmt::Arguments<'static> {
        match self {
            Self::Flat => format_args!("flat"),
            Self::Cube => format_args!("a cube"),
            Self::Volume => format_args!("3D"),
        }
    }
}

/// Texels, with x running fastest.
///
/// Colour space follows use. Integer texels read as a colour are sRGB, unless the texture is
/// [`linear`](Self::with_linear); read as data, such as a mask or a normal, they never are.
/// Float texels are always linear. As a colour, a texture with only red is grey.
///
/// One that was loaded from BC or Basis blocks keeps them, and materials draw from those. It is
/// decoded to its [`format`](Self::format) when its texels are first read or written.
#[derive(Clone)]
pub struct Texture {
    pub(crate) name: Option<Arc<str>>,
    pub(crate) linear: bool,
    kind: TextureKind,
    size: UVec3,
    format: TexelFormat,
    /// Unset until `blocks` are decoded, and empty if it is released or lent.
    bytes: OnceLock<Vec<u8>>,
    blocks: Option<Blocks>,
    is_lent: bool,
    /// Counts writes. `written` holds the rectangles of the last few.
    pub(crate) revision: u64,
    written: VecDeque<Rect>,
    /// Where the device's copy keeps the first texel. It wraps, so scrolling moves no texels.
    pub(crate) shift: UVec2,
}

/// A reader that falls further behind than this many writes takes the whole texture.
const REMEMBERED_WRITES: usize = 1024;

impl Texture {
    /// A flat texture. `texels` is any plain data of the right length, such as `&[u8]`,
    /// `&[u16]`, `&[f32]` or `&[[f32; 4]]`.
    pub fn flat<T: bytemuck::NoUninit>(
        size: impl Into<UVec2>,
        format: TexelFormat,
        texels: &[T],
    ) -> Result<Self> {
        Self::new(TextureKind::Flat, size.into().extend(1), format, bytemuck::cast_slice(texels))
    }

    /// A cube texture whose faces are `side` texels square.
    pub fn cube<T: bytemuck::NoUninit>(
        side: u32,
        format: TexelFormat,
        texels: &[T],
    ) -> Result<Self> {
        let size = UVec3::new(side, side, 6);
        Self::new(TextureKind::Cube, size, format, bytemuck::cast_slice(texels))
    }

    /// A 3D texture.
    pub fn volume<T: bytemuck::NoUninit>(
        size: impl Into<UVec3>,
        format: TexelFormat,
        texels: &[T],
    ) -> Result<Self> {
        Self::new(TextureKind::Volume, size.into(), format, bytemuck::cast_slice(texels))
    }

    /// A flat texture of zeros.
    pub fn blank(size: impl Into<UVec2>, format: TexelFormat) -> Result<Self> {
        let size = size.into();
        let length = Self::checked_length(TextureKind::Flat, size.extend(1), format)?;
        Self::flat(size, format, &vec![0u8; length])
    }

    /// Stands for an image of the host's, which is given to
    /// [`lend_texture`](crate::Renderer::lend_texture). It can be a material's, a zone's or the
    /// ground's. The z of `size` is 1 if it is flat, and 6 for a cube.
    ///
    /// The CPU cannot read it. Queries take it as white, and such a ground as level.
    pub fn lent(kind: TextureKind, size: impl Into<UVec3>) -> Result<Self> {
        let size = size.into();
        Self::checked_length(kind, size, TexelFormat::Rgba8)?;
        let (holds, allowed) = match kind {
            TextureKind::Flat => (size.z == 1, "1 deep, since it is flat"),
            TextureKind::Cube => (size.x == size.y && size.z == 6, "square, and 6 deep for a cube"),
            TextureKind::Volume => (true, ""),
        };
        check::that(holds, "texture.size", size.to_array(), allowed)?;
        let empty = Self::holding(kind, size, TexelFormat::Rgba8, Vec::new().into(), None);
        Ok(Self { is_lent: true, ..empty })
    }

    fn new(kind: TextureKind, size: UVec3, format: TexelFormat, bytes: &[u8]) -> Result<Self> {
        format.check_texels(bytes, Self::checked_length(kind, size, format)?)?;
        Ok(Self::holding(kind, size, format, bytes.to_vec().into(), None))
    }

    /// A flat texture of checked `blocks`, which decode to `format`.
    #[cfg(feature = "assets")]
    pub(crate) fn compressed(size: UVec2, format: TexelFormat, blocks: Blocks) -> Self {
        Self::holding(TextureKind::Flat, size.extend(1), format, OnceLock::new(), Some(blocks))
    }

    fn holding(
        kind: TextureKind,
        size: UVec3,
        format: TexelFormat,
        bytes: OnceLock<Vec<u8>>,
        blocks: Option<Blocks>,
    ) -> Self {
        Self {
            name: None,
            linear: false,
            kind,
            size,
            format,
            bytes,
            blocks,
            is_lent: false,
            revision: 0,
            written: VecDeque::new(),
            shift: UVec2::ZERO,
        }
    }

    /// The bytes that such a texture takes, if it is within the limits.
    pub(crate) fn checked_length(
        kind: TextureKind,
        size: UVec3,
        format: TexelFormat,
    ) -> Result<usize> {
        let (side, shown) = match kind {
            TextureKind::Volume => (limits::VOLUME_SIDE, 3),
            _ => (limits::TEXTURE_SIDE, 2),
        };
        let holds = size.min_element() > 0 && size.max_element() <= side;
        let shown = &size.to_array()[..shown];
        check::that(holds, "texture.size", shown, format_args!("from 1 to {side} texels a side"))?;
        let length = size.as_u64vec3().element_product() * format.bytes() as u64;
        let allowed = format_args!("at most {} MiB of texels", limits::TEXTURE_BYTES >> 20);
        check::that(length <= limits::TEXTURE_BYTES as u64, "texture.size", shown, allowed)?;
        Ok(length as usize)
    }

    /// Names it in errors and in captures.
    #[must_use]
    pub fn with_name(mut self, name: impl Into<Arc<str>>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Says that its integer texels are linear even where they are read as a colour.
    #[must_use]
    pub fn with_linear(mut self, linear: bool) -> Self {
        self.linear = linear;
        self
    }

    /// As [`with_name`](Self::with_name) set it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// As [`with_linear`](Self::with_linear) set it.
    pub fn is_linear(&self) -> bool {
        self.linear
    }

    /// Its shape.
    pub fn kind(&self) -> TextureKind {
        self.kind
    }

    /// Width, height, and the number of slices or faces.
    pub fn size(&self) -> UVec3 {
        self.size
    }

    /// How each texel is stored.
    pub fn format(&self) -> TexelFormat {
        self.format
    }

    /// All the texels, in its [`format`](Self::format). There are none once it is
    /// [released](crate::Scene::release_texture).
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        self.bytes.get_or_init(|| self.decode().into_owned())
    }

    /// As [`Self::bytes`], without keeping what it decodes.
    pub(crate) fn decode(&self) -> Cow<'_, [u8]> {
        match (self.bytes.get(), &self.blocks) {
            (None, Some(blocks)) => blocks.decode(0, self.size).into(),
            (bytes, _) => bytes.map_or(&[][..], Vec::as_slice).into(),
        }
    }

    pub(crate) fn blocks(&self) -> Option<&Blocks> {
        self.blocks.as_ref()
    }

    /// One of the mipmaps of its `blocks`, as a plain texture.
    pub(crate) fn decode_level(&self, blocks: &Blocks, level: usize) -> Self {
        let size = (self.size >> level as u32).max(UVec3::ONE);
        let bytes = blocks.decode(level, size).into();
        Self::holding(self.kind, size, self.format, bytes, None).with_linear(self.linear)
    }

    /// Whether [`Scene::release_texture`](crate::Scene::release_texture) has dropped its texels.
    pub fn is_released(&self) -> bool {
        !self.has_texels() && !self.is_lent
    }

    /// Whether it [stands for](Self::lent) an image of the host's.
    pub fn is_lent(&self) -> bool {
        self.is_lent
    }

    pub(crate) fn has_texels(&self) -> bool {
        !self.bytes.get().is_some_and(Vec::is_empty)
    }

    pub(crate) fn check_held(&self, field: &'static str) -> Result {
        let state = if self.is_lent { format_args!("lent") } else { format_args!("released") };
        check::that(self.has_texels(), field, state, "one that has its texels")
    }

    pub(crate) fn check_held_or_lent(&self, field: &'static str) -> Result {
        if self.is_lent { Ok(()) } else { self.check_held(field) }
    }

    pub(super) fn release(&mut self) {
        self.bytes = Vec::new().into();
        if let Some(blocks) = &mut self.blocks {
            blocks.levels.fill(Arc::default());
        }
    }

    /// One texel as it is written, with integers scaled to 0 to 1. It clamps to the edge. A
    /// released texture gives zeros, and a lent one ones.
    pub fn texel(&self, position: impl Into<UVec3>) -> Vec4 {
        match self.bytes() {
            [] => Vec4::splat(self.is_lent.into()),
            bytes => self.format.decode(&bytes[self.offset(position.into().min(self.size - 1))..]),
        }
    }

    /// The red of a texel that lies in the first slice.
    #[inline]
    pub(crate) fn red(&self, texel: UVec2) -> f32 {
        self.format.decode_channel(&self.bytes()[self.offset(texel.extend(0))..])
    }

    /// One texel as linear light.
    pub(crate) fn color(&self, position: UVec3) -> Vec4 {
        let texel = self.texel(position);
        if !self.is_srgb_color() {
            return texel;
        }
        texel.truncate().map(linear_from_srgb).extend(texel.w)
    }

    pub(crate) fn is_srgb_color(&self) -> bool {
        self.format.is_integer() && !self.linear
    }

    pub(crate) fn label(&self) -> &str {
        self.name.as_deref().unwrap_or("texture")
    }

    pub(crate) fn whole(&self) -> Rect {
        Rect::sized(self.size.truncate())
    }

    /// The bytes of each row of `rect` in the first slice.
    pub(crate) fn rows(&self, rect: Rect) -> impl Iterator<Item = &[u8]> {
        let length = rect.size.x as usize * self.format.bytes();
        (rect.origin.y..rect.end().y)
            .map(move |y| &self.bytes()[self.offset(UVec3::new(rect.origin.x, y, 0))..][..length])
    }

    pub(crate) fn reds(&self, rect: Rect) -> impl Iterator<Item = f32> {
        let texels = self.rows(rect).flat_map(|row| row.chunks_exact(self.format.bytes()));
        texels.map(|texel| self.format.decode(texel).x)
    }

    /// Rectangles that cover whatever was written after `revision`.
    pub(crate) fn written_since(
        &self,
        revision: Option<u64>,
    ) -> impl Iterator<Item = Rect> + Clone {
        let writes = revision.map(|revision| (self.revision - revision) as usize);
        let first =
            writes.and_then(|writes| self.written.len().checked_sub(writes)).filter(|&first| {
                self.written.range(first..).map(Rect::area).sum::<usize>() < self.whole().area()
            });
        let recent = self.written.range(first.unwrap_or(self.written.len())..).copied();
        recent.filter(|rect| rect.area() > 0).chain(first.is_none().then(|| self.whole()))
    }

    pub(crate) fn check_write(&self, rect: Rect, bytes: &[u8]) -> Result {
        check::that(self.kind == TextureKind::Flat, "texture", self.kind, "Flat, to be written")?;
        self.check_held("texture")?;
        let inside = rect.size.min_element() > 0 && rect.end().cmple(self.size.truncate()).all();
        let allowed = format_args!("within the texture's {} texels", self.size.truncate());
        check::that(inside, "rect", rect, allowed)?;
        self.format.check_texels(bytes, rect.area() * self.format.bytes())
    }

    pub(crate) fn write(&mut self, rect: Rect, bytes: &[u8]) {
        let length = rect.size.x as usize * self.format.bytes();
        for (y, row) in (rect.origin.y..).zip(bytes.chunks_exact(length)) {
            let start = self.offset(UVec3::new(rect.origin.x, y, 0));
            self.bytes_mut()[start..start + length].copy_from_slice(row);
        }
        self.note_write(rect);
    }

    /// The caller [notes](Self::note_write) what it changes.
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        if self.blocks.is_some() {
            self.bytes();
            self.blocks = None;
        }
        self.bytes.get_mut().expect("only blocks wait to be decoded")
    }

    pub(crate) fn note_write(&mut self, rect: Rect) {
        self.written.reserve(REMEMBERED_WRITES - self.written.len());
        if self.written.len() == REMEMBERED_WRITES {
            self.written.pop_front();
        }
        self.written.push_back(rect);
        self.revision += 1;
    }

    /// Brings an older copy of `newer` up to date, by only the texels that were written if it can.
    pub(super) fn catch_up(&mut self, newer: &Self) {
        let written = newer.written_since(Some(self.revision));
        let is_partial = written.clone().all(|rect| rect != newer.whole());
        if !is_partial || self.shift != newer.shift || !self.has_texels() || !newer.has_texels() {
            return self.clone_from(newer);
        }
        for rect in written {
            for (y, row) in (rect.origin.y..).zip(newer.rows(rect)) {
                let start = self.offset(UVec3::new(rect.origin.x, y, 0));
                self.bytes_mut()[start..][..row.len()].copy_from_slice(row);
            }
        }
        self.revision = newer.revision;
        self.written.reserve(REMEMBERED_WRITES - self.written.len());
        self.written.clone_from(&newer.written);
    }

    /// Makes every reader of an older `revision` take the whole texture.
    pub(crate) fn supersede(&mut self, revision: u64) {
        self.revision = revision + 1;
        self.written.clear();
    }

    /// Moves the picture so that the texel at `by` comes to the origin. What enters is the edge,
    /// and is all that counts as written.
    pub(crate) fn scroll(&mut self, by: IVec2) {
        let size = self.size.truncate();
        let by = by.clamp(-size.as_ivec2(), size.as_ivec2());
        let texel = self.format.bytes();
        let row = size.x as usize * texel;
        slide(self.bytes_mut(), row, by.y);
        self.bytes_mut().chunks_exact_mut(row).for_each(|row| slide(row, texel, by.x));

        self.shift = (self.shift.as_ivec2() + by).rem_euclid(size.as_ivec2()).as_uvec2();
        for rect in &mut self.written {
            let [origin, end] =
                [rect.origin, rect.end()].map(|corner| corner.saturating_add_signed(-by).min(size));
            *rect = Rect::new(origin, end - origin);
        }
        Rect::entering(size, by).for_each(|strip| self.note_write(strip));
    }

    fn offset(&self, position: UVec3) -> usize {
        let [x, y, z] = position.to_array().map(|c| c as usize);
        ((z * self.size.y as usize + y) * self.size.x as usize + x) * self.format.bytes()
    }
}

/// Brings the item at `by` to the start of `bytes`, and repeats the last one into the gap.
fn slide(bytes: &mut [u8], item: usize, by: i32) {
    let last = bytes.len() - item;
    let gap = (by.unsigned_abs() as usize * item).min(last);
    if by > 0 {
        bytes.copy_within(gap.., 0);
        (last - gap..last).step_by(item).for_each(|to| bytes.copy_within(last.., to));
    } else if by < 0 {
        bytes.copy_within(..last + item - gap, gap);
        (item..gap).step_by(item).for_each(|to| bytes.copy_within(..item, to));
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} {:?} {} {:?}", self.label(), self.kind, self.size, self.format)
    }
}
