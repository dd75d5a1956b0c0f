//! Copies a scene's texels into images.

use ash::vk::Format;
use glam::{UVec2, UVec3, Vec4};
use half::f16;

use crate::{
    error::Result,
    gpu::{BufferRef, Image, Recorder},
    scene::{Rect, TexelFormat, Texture},
};

/// Every device can filter, blit, store to and blend into this.
pub const HALF_FORMAT: Format = Format::R16G16B16A16_SFLOAT;
/// Of one such texel.
pub const HALF_BYTES: usize = 8;

/// The format that holds texels just as they are written.
pub fn native_format(format: TexelFormat) -> Format {
    match format {
        TexelFormat::R8 => Format::R8_UNORM,
        TexelFormat::R16 => Format::R16_UNORM,
        TexelFormat::R16Float => Format::R16_SFLOAT,
        TexelFormat::R32Float => Format::R32_SFLOAT,
        TexelFormat::Rgba8 => Format::R8G8B8A8_UNORM,
        TexelFormat::Rgba16 => Format::R16G16B16A16_UNORM,
        TexelFormat::Rgba16Float => HALF_FORMAT,
        TexelFormat::Rgba32Float => Format::R32G32B32A32_SFLOAT,
    }
}

/// Copies a rectangle's bytes, unconverted, to `origin` in an image.
pub fn upload_rect(
    recorder: &mut Recorder,
    texture: &Texture,
    rect: Rect,
    image: &Image,
    origin: UVec2,
) -> Result {
    let span = stage_rect(recorder, texture, rect)?;
    recorder.copy_to_image(span, image, origin.extend(0), rect.size.extend(1));
    Ok(())
}

pub fn stage_rect(
    recorder: &mut Recorder,
    texture: &Texture,
    rect: Rect,
) -> Result<BufferRef<'static>> {
    let row_bytes = rect.size.x as usize * texture.format().bytes();
    let (span, room) = recorder.map_staging::<u8>(row_bytes * rect.size.y as usize)?;
    room.chunks_exact_mut(row_bytes)
        .zip(texture.rows(rect))
        .for_each(|(to, from)| to.copy_from_slice(from));
    Ok(span)
}

/// Copies `size` texels, each as `texel` gives it, into an image of [`HALF_FORMAT`].
pub fn upload_halves(
    recorder: &mut Recorder,
    image: &Image,
    origin: UVec3,
    size: UVec3,
    texel: impl Fn(UVec3) -> Vec4,
) -> Result {
    let span = stage_halves(recorder, size, texel)?;
    recorder.copy_to_image(span, image, origin, size);
    Ok(())
}

pub fn stage_halves(
    recorder: &mut Recorder,
    size: UVec3,
    texel: impl Fn(UVec3) -> Vec4,
) -> Result<BufferRef<'static>> {
    let most = Vec4::splat(f16::MAX.to_f32());
    let positions = (0..size.z)
        .flat_map(|z| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec3::new(x, y, z))));
    let halves =
        positions.map(|position| texel(position).clamp(-most, most).to_array().map(f16::from_f32));
    recorder.load_each(size.element_product() as usize, halves)
}
