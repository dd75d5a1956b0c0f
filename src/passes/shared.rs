//! What many passes take: a view's descriptor set, and somewhere to draw.

use ash::vk::{self, Format as F};
use glam::UVec2;

use crate::{
    error::{RenderError, Result},
    gpu::{
        Attachments, Binding, Image, ImageRef, Inputs, Load, Sampled, SetLayout, Slot, Texture,
        Variant, descriptor_set,
    },
    layout::output::{OutputEncoding, option},
    scene::{Rect, Tonemap},
};

descriptor_set! {
    /// `bindings.glsl` as our own shaders take it. Hosts' shaders rely on this order too, so
    /// bindings are only ever added.
    pub struct SharedInputs {
        view: Uniform,
        zones: Read,
        buckets: Read,
        entries: Read,
        classifications: Read,
        zone_cubes: Texture,
        zone_volumes: Texture,
        sky: Texture,
        mask_map: Sampled,
        sun_map: Sampled,
        ground_map: Sampled,
        explored_map: Sampled,
        cells: Read,
        lights: Read,
        air_zones: Read,
        tiles: Read,
        sun_shadows: Sampled,
        local_shadows: Sampled,
        zone_texels: Texels,
        bucket_texels: Texels,
        entry_texels: Texels,
        classification_texels: Texels,
        cell_texels: Texels,
        light_texels: Texels,
        tile_texels: Texels,
        trilinear: Sampler,
    }
}

/// The same as a host's shaders take it, with a sampler in each image's binding. Ours share one,
/// which leaves room in a stage's 16 for a material's maps.
pub struct HostInputs<'a>(pub SharedInputs<'a>);

/// All but the shared sampler.
const HOST_BINDINGS: usize = SharedInputs::LAYOUT.slots.len() - 1;

const HOST_SLOTS: [Slot; HOST_BINDINGS] = {
    let mut slots = *SharedInputs::LAYOUT.slots.first_chunk().unwrap();
    let mut place = 0;
    while place < HOST_BINDINGS {
        let (name, kind) = slots[place];
        if kind.as_raw() == Texture::TYPE.as_raw() {
            slots[place] = (name, Sampled::TYPE);
        }
        place += 1;
    }
    slots
};

impl Inputs for HostInputs<'_> {
    const LAYOUT: &'static SetLayout = &SetLayout { name: "HostInputs", slots: &HOST_SLOTS };

    fn bindings(&self) -> impl Iterator<Item = Binding<'_>> {
        self.0.bindings().take(HOST_BINDINGS).map(|binding| match binding {
            Binding::Image(image, _, None) => Sampled(image, *self.0.trilinear.0).binding(),
            other => other,
        })
    }
}

/// A view's set of [`SharedInputs`], and the features that its scene uses.
#[derive(Debug, Clone, Copy)]
pub struct Shared {
    pub set: vk::DescriptorSet,
    pub features: u32,
}

impl Shared {
    pub fn variant(self, options: u32) -> Variant {
        Variant::new(self.features, options)
    }
}

/// Where a full-screen pass writes, and how it finishes its colours.
#[derive(Debug, Clone, Copy)]
pub struct Output<'a> {
    pub image: ImageRef<'a>,
    pub size: UVec2,
    pub encoding: OutputEncoding,
}

impl<'a> Output<'a> {
    /// The whole of a float image of ours.
    pub fn linear(image: &'a Image) -> Self {
        Self { image: image.whole(), size: image.size(), encoding: OutputEncoding::default() }
    }

    pub fn target(image: ImageRef<'a>, rect: Rect) -> Result<Self> {
        let encoding = OutputEncoding {
            origin: rect.origin.as_ivec2(),
            ..OutputEncoding::for_format(image.format)?
        };
        Ok(Self { image, size: rect.size, encoding })
    }

    pub fn with_tonemap(self, tonemap: Tonemap) -> Self {
        Self { encoding: self.encoding.with_tonemap(tonemap), ..self }
    }

    pub fn attachments(&self) -> Attachments<'a> {
        Attachments::color(
            self.image,
            Load::Discard,
            Rect::new(self.encoding.origin.as_uvec2(), self.size),
        )
    }
}

impl OutputEncoding {
    /// Float targets get linear light, and all others sRGB.
    pub fn for_format(format: vk::Format) -> Result<Self> {
        let (options, steps) = match format {
            F::R8G8B8A8_SRGB | F::B8G8R8A8_SRGB | F::A8B8G8R8_SRGB_PACK32 => {
                (option::ENCODE_SRGB, 255.0)
            }
            F::R8G8B8A8_UNORM | F::B8G8R8A8_UNORM | F::A8B8G8R8_UNORM_PACK32 => {
                (option::ENCODE_UNORM, 255.0)
            }
            F::A2B10G10R10_UNORM_PACK32 | F::A2R10G10B10_UNORM_PACK32 => {
                (option::ENCODE_UNORM, 1023.0)
            }
            F::R16G16B16A16_UNORM => (option::ENCODE_UNORM, 65535.0),
            F::R16G16B16A16_SFLOAT | F::R32G32B32A32_SFLOAT | F::B10G11R11_UFLOAT_PACK32 => {
                (0, f32::INFINITY)
            }
            _ => {
                let text = format!(
                    "a target must be RGBA or BGRA, as sRGB, UNORM or float, and cannot be {format:?}"
                );
                return Err(RenderError::Unsupported(text));
            }
        };
        Ok(Self { options, step: steps.recip(), ..Self::default() })
    }
}
