//! One of a material's textures on the device, with its mipmaps.

use std::sync::LazyLock;

use ash::vk::{Format, ImageUsageFlags};
use glam::{UVec2, UVec3, Vec4};

use super::{
    blocks,
    lent_textures::LentImage,
    texels::{HALF_BYTES, HALF_FORMAT, stage_halves, stage_rect},
};
use crate::{
    error::Result,
    gpu::{Access, BufferRef, Image, ImageDesc, ImageRef, MemoryUse, Recorder},
    scene::{
        Rect, TexelFormat, Texture, TextureId, blocks::Blocks, linear_from_srgb, srgb_from_linear,
    },
};

/// A texture, and how a material reads it. Each way needs an image of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TextureUse {
    pub texture: TextureId,
    pub srgb: bool,
    pub premultiplied: bool,
    /// It is made of the texture's blocks, with their mipmaps, and not from its texels.
    pub from_blocks: bool,
}

impl TextureUse {
    pub fn all_of(texture: TextureId) -> impl Iterator<Item = Self> {
        (0..8).map(move |way| {
            let [srgb, premultiplied, from_blocks] = [1, 2, 4].map(|bit| way & bit != 0);
            Self { texture, srgb, premultiplied, from_blocks }
        })
    }

    pub fn blocks(self, texture: &Texture) -> Option<&Blocks> {
        texture.blocks().filter(|_| self.from_blocks)
    }
}

#[derive(Default)]
pub struct MaterialImage {
    image: Option<Image>,
    /// In place of that.
    lent: Option<LentImage>,
    /// Of the texels that it holds, once it holds any.
    revision: Option<u64>,
    shift: UVec2,
    /// The last frame that made it or wrote to it.
    pub written_in: u64,
}

impl MaterialImage {
    /// `None` while it waits its turn.
    pub fn loaded(&self) -> Option<ImageRef<'_>> {
        let own = self.revision.and(self.image.as_ref()).map(Image::whole);
        own.or(self.lent.as_ref().map(LentImage::image))
    }

    /// For a lent texture, in place of [`Self::sync`].
    pub fn borrow(&mut self, lent: Option<LentImage>) {
        *self = Self { lent, ..Self::default() };
    }

    pub fn is_current(&self, texture: &Texture) -> bool {
        self.revision == Some(texture.revision)
    }

    /// Uploads what was written since the last call. With `may_wait`, a first upload is paced.
    pub fn sync(
        &mut self,
        recorder: &mut Recorder,
        texture: &Texture,
        usage: TextureUse,
        may_wait: bool,
    ) -> Result {
        if self.is_current(texture) {
            return Ok(());
        }
        if texture.is_released() && !recorder.gpu.is_dry_run() {
            *self = Self::default();
            return Ok(());
        }
        self.lent = None;
        self.written_in = recorder.serial();
        let plan = Plan::new(recorder, texture, usage);
        // Even if it must wait, so that a load that cannot fit fails at its start.
        let is_new = Image::ensure(&mut self.image, &recorder.gpu, texture.label(), plan.desc)?;
        if may_wait && self.revision.is_none() && !recorder.pace.admits(plan.bytes) {
            return Ok(());
        }

        let scrolled = std::mem::replace(&mut self.shift, texture.shift) != texture.shift;
        let known = self.revision.replace(texture.revision).filter(|_| !is_new && !scrolled);
        let image = self.image.as_ref().expect("it was just ensured");
        match usage.blocks(texture) {
            // A dry run needs no texels, and may have none.
            _ if recorder.gpu.is_dry_run() => {}
            Some(blocks) => {
                let levels = (0..blocks.levels.len()).map(|level| match plan.is_compressed {
                    true => blocks::stage(recorder, blocks, level),
                    false => {
                        let decoded = texture.decode_level(blocks, level);
                        stage(recorder, &decoded, usage, decoded.whole())
                    }
                });
                let levels: Vec<_> = levels.collect::<Result<_>>()?;
                recorder.copy_to_levels(&levels, image);
            }
            None => {
                let written = texture.written_since(known);
                for rect in written.clone() {
                    let span = stage(recorder, texture, usage, rect)?;
                    recorder.copy_to_image(span, image, rect.origin.extend(0), rect.size.extend(1));
                }
                let Some(changed) = written.reduce(Rect::union) else { return Ok(()) };
                recorder.build_mipmaps(image, changed);
            }
        }
        recorder.need_image(image.whole(), Access::SHADER_READ);
        Ok(())
    }
}

/// The image that a texture needs.
struct Plan {
    desc: ImageDesc,
    is_compressed: bool,
    /// To be uploaded.
    bytes: usize,
}

impl Plan {
    fn new(recorder: &Recorder, texture: &Texture, usage: TextureUse) -> Self {
        // These three are the formats that every device can filter and build mipmaps of.
        let (format, texel_bytes) = match texture.format() {
            TexelFormat::R8 | TexelFormat::Rgba8 if usage.srgb => (Format::R8G8B8A8_SRGB, 4),
            TexelFormat::R8 | TexelFormat::Rgba8 => (Format::R8G8B8A8_UNORM, 4),
            _ => (HALF_FORMAT, HALF_BYTES),
        };
        let size = texture.size().truncate();
        let desc =
            ImageDesc::flat(size, format, ImageUsageFlags::TRANSFER_DST, MemoryUse::Textures);
        let Some(blocks) = usage.blocks(texture) else {
            let bytes = texture.whole().area() * texel_bytes;
            return Self { desc: desc.mipmapped(), is_compressed: false, bytes };
        };
        let desc = ImageDesc { levels: blocks.levels.len() as u32, ..desc };
        match blocks::format(&recorder.gpu, blocks, usage.srgb) {
            Some(format) => Self {
                desc: ImageDesc { format, swizzle: blocks::swizzle(blocks), ..desc },
                is_compressed: true,
                bytes: blocks.levels.iter().map(|level| level.len()).sum(),
            },
            None => {
                let area = |level: u32| Rect::sized((size >> level).max(UVec2::ONE)).area();
                let texels: usize = (0..desc.levels).map(area).sum();
                Self { desc, is_compressed: false, bytes: texels * texel_bytes }
            }
        }
    }
}

/// A rectangle of texels, in the format of their [`Plan`].
fn stage(
    recorder: &mut Recorder,
    texture: &Texture,
    usage: TextureUse,
    rect: Rect,
) -> Result<BufferRef<'static>> {
    match texture.format() {
        TexelFormat::Rgba8 | TexelFormat::Rgba16Float if !usage.premultiplied => {
            stage_rect(recorder, texture, rect)
        }
        TexelFormat::Rgba8 => {
            let texels = texture.rows(rect).flat_map(|row| row.as_chunks().0);
            recorder.load_each(rect.area(), texels.map(|&texel| premultiply(texel, usage.srgb)))
        }
        TexelFormat::R8 => {
            let greys = texture.rows(rect).flatten();
            recorder.load_each(rect.area(), greys.map(|&grey| [grey, grey, grey, u8::MAX]))
        }
        _ => {
            let texel = |position| float_texel(texture, usage, rect.origin.extend(0) + position);
            stage_halves(recorder, rect.size.extend(1), texel)
        }
    }
}

fn float_texel(texture: &Texture, usage: TextureUse, position: UVec3) -> Vec4 {
    let texel = if usage.srgb { texture.color(position) } else { texture.texel(position) };
    if usage.premultiplied { texel.with_w(1.0) * texel.w.clamp(0.0, 1.0) } else { texel }
}

fn premultiply([red, green, blue, alpha]: [u8; 4], srgb: bool) -> [u8; 4] {
    /// By alpha and then by code. The product is taken in linear light.
    static SRGB_PRODUCTS: LazyLock<Vec<[u8; 256]>> = LazyLock::new(|| {
        let product = |alpha: usize, code: usize| {
            let linear = linear_from_srgb(code as f32 / 255.0) * alpha as f32 / 255.0;
            (srgb_from_linear(linear) * 255.0).round() as u8
        };
        (0..256).map(|alpha| std::array::from_fn(|code| product(alpha, code))).collect()
    });
    let times_alpha = |code: u8| match srgb {
        true => SRGB_PRODUCTS[usize::from(alpha)][usize::from(code)],
        false => ((u32::from(code) * u32::from(alpha) + 127) / 255) as u8,
    };
    [times_alpha(red), times_alpha(green), times_alpha(blue), alpha]
}
