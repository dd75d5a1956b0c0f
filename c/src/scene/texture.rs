//! Flat, cube and 3D textures, from texels or from files.

use std::borrow::Cow;

use zonelight::{Filter, TexelFormat, Texture, TextureKind, assets};

use super::{
    item::{self, Description},
    loans::{self, Lender},
};
use crate::prelude::*;

/// How texels are blended.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlFilter(pub u32);

impl ZlFilter {
    pub const LINEAR: ZlFilter = ZlFilter(0);
    pub const NEAREST: ZlFilter = ZlFilter(1);
}

choices!(ZlFilter, Filter {
    LINEAR => Linear,
    NEAREST => Nearest,
});

/// The shape of a texture.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlTextureKind(pub u32);

impl ZlTextureKind {
    /// Rows from the top.
    pub const FLAT: ZlTextureKind = ZlTextureKind(0);
    /// Six square faces in Vulkan's order: +x, -x, +y, -y, +z and -z.
    pub const CUBE: ZlTextureKind = ZlTextureKind(1);
    /// Slices along z.
    pub const VOLUME: ZlTextureKind = ZlTextureKind(2);
}

choices!(ZlTextureKind, TextureKind {
    FLAT => Flat,
    CUBE => Cube,
    VOLUME => Volume,
});

/// How a texel is stored. Integers stand for 0 to 1.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlTexelFormat(pub u32);

impl ZlTexelFormat {
    pub const R8: ZlTexelFormat = ZlTexelFormat(0);
    pub const R16: ZlTexelFormat = ZlTexelFormat(1);
    pub const R16_FLOAT: ZlTexelFormat = ZlTexelFormat(2);
    pub const R32_FLOAT: ZlTexelFormat = ZlTexelFormat(3);
    pub const RGBA8: ZlTexelFormat = ZlTexelFormat(4);
    pub const RGBA16: ZlTexelFormat = ZlTexelFormat(5);
    pub const RGBA16_FLOAT: ZlTexelFormat = ZlTexelFormat(6);
    pub const RGBA32_FLOAT: ZlTexelFormat = ZlTexelFormat(7);
}

choices!(ZlTexelFormat, TexelFormat {
    R8 => R8,
    R16 => R16,
    R16_FLOAT => R16Float,
    R32_FLOAT => R32Float,
    RGBA8 => Rgba8,
    RGBA16 => Rgba16,
    RGBA16_FLOAT => Rgba16Float,
    RGBA32_FLOAT => Rgba32Float,
});

/// A picture. Integer texels are sRGB where they are read as a colour, and linear as data.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlTexture {
    pub size: u32,
    pub kind: ZlTextureKind,
    pub format: ZlTexelFormat,
    pub extent: ZlExtent,
    /// A 3D texture's slices.
    pub depth: u32,
    /// Its integer texels are linear even as a colour.
    pub linear: ZlBool,
    /// It has no texels, and stands for an image that you lend to each renderer. It can be a
    /// material's, a zone's or the ground's. Queries take it as white, and such a ground as level.
    pub lent: ZlBool,
    /// Mirrors a cube along z as it is added, which most skyboxes need.
    pub left_handed: ZlBool,
    /// Turns black and white into metres to the line as it is added, for a mask's boundary.
    pub to_distance: ZlBool,
    /// For `to_distance`: metres that the picture spans.
    pub span: ZlVec2,
    /// Optional.
    pub name: *const c_char,
    /// Optional: a PNG, JPEG, WebP, HDR, EXR, KTX2 or DDS file, which gives the format, the
    /// extent and the texels. If `kind` is a cube, it may be a 2:1 panorama.
    pub path: *const c_char,
    /// With x running fastest. If this and `path` are null, a flat texture is all zeros.
    pub texels: *const c_void,
    /// It reads as 0 once the texture is released.
    pub texel_bytes: usize,
}

growable!(ZlTexture);

impl Default for ZlTexture {
    fn default() -> Self {
        Self {
            format: ZlTexelFormat::RGBA8,
            extent: ZlExtent { width: 1, height: 1 },
            depth: 1,
            ..Self::zeroed()
        }
    }
}

impl Description for ZlTexture {
    type Item = Texture;

    fn describe(texture: &Texture, lender: &Lender<'_>) -> Self {
        Self {
            kind: Twin::from_rust(&texture.kind()),
            format: Twin::from_rust(&texture.format()),
            extent: texture.size().truncate().into(),
            depth: texture.size().z,
            linear: texture.is_linear().into(),
            lent: texture.is_lent().into(),
            name: lender.name(texture.name()),
            texels: loans::first::<u8, u8>(texture.bytes()).cast(),
            texel_bytes: texture.bytes().len(),
            ..Self::default()
        }
    }

    unsafe fn build(&self, _: Option<&Texture>) -> Result<Texture> {
        let kind = self.kind.to_rust()?;
        let mut texture = match pointers::optional_text(self.path, "path")? {
            _ if self.lent.is_true() => Texture::lent(kind, self.full_extent(kind))?,
            Some(path) if kind == TextureKind::Cube => assets::load_cube(path)?,
            Some(path) => assets::load_texture(path)?,
            None => self.copy_texels(kind)?,
        };
        if self.linear.is_true() {
            texture = texture.with_linear(true);
        }
        if self.left_handed.is_true() {
            texture = texture.to_right_handed()?;
        }
        if self.to_distance.is_true() {
            texture = texture.to_distance(self.span)?;
        }
        if let Some(name) = pointers::optional_text(self.name, "name")? {
            texture = texture.with_name(name);
        }
        Ok(texture)
    }
}

impl ZlTexture {
    fn full_extent(&self, kind: TextureKind) -> [u32; 3] {
        let depth = match kind {
            TextureKind::Flat => 1,
            TextureKind::Cube => 6,
            _ => self.depth,
        };
        [self.extent.width, self.extent.height, depth]
    }

    unsafe fn copy_texels(&self, kind: TextureKind) -> Result<Texture> {
        let format = self.format.to_rust()?;
        let ZlExtent { width, height } = self.extent;
        let texels = pointers::array(self.texels.cast::<u8>(), self.texel_bytes, "texels")?;
        Ok(match kind {
            TextureKind::Flat if self.texels.is_null() => Texture::blank(self.extent, format)?,
            TextureKind::Flat => Texture::flat(self.extent, format, texels)?,
            TextureKind::Cube if width == height => Texture::cube(width, format, texels)?,
            TextureKind::Cube => return Err(Error::invalid("a cube's extent must be square")),
            _ => Texture::volume(self.full_extent(kind), format, texels)?,
        })
    }
}

/// One flat RGBA8 texel of zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_texture_init(texture: *mut ZlTexture, size: usize) -> ZlStatus {
    growable::init(texture, size)
}

/// Adds a texture. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_add_texture(
    scene: ZlScene,
    texture: *const ZlTexture,
    id: *mut ZlId,
) -> ZlStatus {
    item::add(scene, texture, id)
}

/// Reads a texture. One that was loaded compressed is decoded first, which is slow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_texture(
    scene: ZlScene,
    id: ZlId,
    texture: *mut ZlTexture,
    size: usize,
) -> ZlStatus {
    item::get(scene, id, texture, size)
}

/// Changes a texture, which keeps its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_replace_texture(
    scene: ZlScene,
    id: ZlId,
    texture: *const ZlTexture,
) -> ZlStatus {
    item::replace(scene, id, texture)
}

/// Overwrites a rectangle of a flat texture, with texels in its format. Only that is uploaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_write_texture(
    scene: ZlScene,
    texture: ZlId,
    rect: ZlRect,
    texels: *const c_void,
    texel_bytes: usize,
) -> ZlStatus {
    entry(|| {
        let texture = texture.handle::<Texture>()?;
        let mut scene = scene.write()?;
        let texels = pointers::array(texels.cast::<u8>(), texel_bytes, "texels")?;
        // The host may hand back the very texels that `zl_scene_get_texture` lent it.
        let is_own = scene.get(texture)?.bytes().as_ptr_range().contains(&texels.as_ptr());
        let texels = if is_own { Cow::Owned(texels.to_vec()) } else { Cow::Borrowed(texels) };
        Ok(scene.edit()?.write_texture(texture, rect.into(), &texels)?)
    })
}
