//! Where a full-screen pass writes, and how it encodes its colours.

use ash::vk::{self, Format as F};
use glam::UVec2;

use crate::{
    error::{RenderError, Result},
    gpu::{Attachment, Attachments, ImageRef, Load, PooledImage, Variant},
    layout::output::{OutputEncoding, OutputOptions},
    scene::{Rect, Tonemap},
};

#[derive(Debug, Clone, Copy)]
pub struct Output<'a> {
    pub image: ImageRef<'a>,
    pub size: UVec2,
    pub encoding: OutputEncoding,
    /// Its alpha means something, where a picture's is 1.
    pub keeps_alpha: bool,
}

impl<'a> Output<'a> {
    /// A float image of ours.
    pub fn linear(image: &'a PooledImage<'_>) -> Self {
        let encoding = OutputEncoding::default();
        Self { image: image.image(), size: image.size, encoding, keeps_alpha: false }
    }

    pub fn target(image: ImageRef<'a>, rect: Rect) -> Result<Self> {
        let origin = rect.origin.as_ivec2();
        let encoding = OutputEncoding { origin, ..OutputEncoding::for_format(image.format)? };
        Ok(Self { image, size: rect.size, encoding, keeps_alpha: false })
    }

    pub fn with_tonemap(self, tonemap: Tonemap) -> Self {
        Self { encoding: self.encoding.with_tonemap(tonemap), ..self }
    }

    /// With the options that its encoding needs.
    pub fn variant(&self) -> Variant {
        Variant::default().with(self.encoding.options)
    }

    pub fn attachments(&self, load: Load) -> Attachments<'a> {
        let area = Rect::new(self.encoding.origin.as_uvec2(), self.size);
        Attachments::new(area).with_color(Attachment { image: self.image, load })
    }
}

impl OutputEncoding {
    /// Float targets get linear light, and all others sRGB.
    pub fn for_format(format: vk::Format) -> Result<Self> {
        let in_steps =
            |options, steps: f32| Ok(Self { options, step: steps.recip(), ..Self::default() });
        match format {
            F::R8G8B8A8_SRGB | F::B8G8R8A8_SRGB | F::A8B8G8R8_SRGB_PACK32 => {
                in_steps(OutputOptions::ENCODE_SRGB, 255.0)
            }
            F::R8G8B8A8_UNORM | F::B8G8R8A8_UNORM | F::A8B8G8R8_UNORM_PACK32 => {
                in_steps(OutputOptions::ENCODE_UNORM, 255.0)
            }
            F::A2B10G10R10_UNORM_PACK32 | F::A2R10G10B10_UNORM_PACK32 => {
                in_steps(OutputOptions::ENCODE_UNORM, 1023.0)
            }
            F::R16G16B16A16_UNORM => in_steps(OutputOptions::ENCODE_UNORM, 65535.0),
            F::R16G16B16A16_SFLOAT | F::R32G32B32A32_SFLOAT | F::B10G11R11_UFLOAT_PACK32 => {
                Ok(Self::default())
            }
            _ => Err(RenderError::Unsupported(format!(
                "a target must be RGBA or BGRA, as sRGB, UNORM or float, and cannot be {format:?}"
            ))),
        }
    }
}
