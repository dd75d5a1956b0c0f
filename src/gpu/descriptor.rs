//! Descriptor sets as structs: a field for each binding, whose type says how the pass uses it.

use ash::vk;

use super::{Access, BufferRef, Context, ImageRef};

/// The most descriptors of each sort that a program may give one stage, which is what a device is
/// required to allow. MoltenVK allows no more samplers.
pub const MOST_SAMPLERS: u32 = 16;
pub const MOST_SAMPLED_IMAGES: u32 = 32;
pub const MOST_STORAGE_BUFFERS: u32 = 20;

/// With descriptor indexing, how many combinations of a material's maps one set holds,
pub const PAGE_LENGTH: u32 = 512;
/// and so how many samplers and images the device must allow a stage.
pub const PAGED_DESCRIPTORS: u32 = 8 * PAGE_LENGTH + MOST_SAMPLED_IMAGES + MOST_STORAGE_BUFFERS + 8;

/// The most bindings of each type in any set, so that a pool never runs out before its sets do.
/// Software drivers would not mind if it did, so every layout is held to this as it is compiled.
pub const MOST_OF_EACH: [(vk::DescriptorType, u32); 7] = [
    (Uniform::TYPE, 2),
    (Read::TYPE, 12),
    (Texels::TYPE, 10),
    (Sampled::TYPE, 12),
    (Texture::TYPE, 12),
    (Sampler::TYPE, 1),
    (Storage::TYPE, 2),
];
pub const MOST_BINDINGS: usize = 32;

/// One binding of a set. Its number is its index there.
#[derive(Debug, Clone, Copy)]
pub struct Slot {
    /// As the shaders call it, which a test checks.
    #[cfg_attr(not(test), expect(dead_code))]
    pub name: &'static str,
    pub kind: vk::DescriptorType,
    /// It is a [`QuirkTexels`].
    pub for_quirk: bool,
}

#[derive(Debug)]
pub struct SetLayout {
    /// Layouts are kept by it, so a test holds each to one.
    pub name: &'static str,
    pub slots: &'static [Slot],
    /// Of the array at each binding.
    pub array_length: u32,
}

impl SetLayout {
    /// The slots that this device has, each with its binding number.
    pub fn slots_on(&self, gpu: &Context) -> impl Iterator<Item = (u32, &Slot)> {
        (0..).zip(self.slots).filter(|(_, slot)| !slot.for_quirk || gpu.quirks.slow_storage_reads)
    }

    pub(super) const fn fits_pools(&self) -> bool {
        let mut kind = 0;
        while kind < MOST_OF_EACH.len() {
            let (wanted, most) = MOST_OF_EACH[kind];
            let mut count = 0;
            let mut slot = 0;
            while slot < self.slots.len() {
                count += (self.slots[slot].kind.as_raw() == wanted.as_raw()) as u32;
                slot += 1;
            }
            if count > most {
                return false;
            }
            kind += 1;
        }
        self.slots.len() <= MOST_BINDINGS
    }
}

#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Buffer(BufferRef<'a>, Access),
    Texels(BufferRef<'a>, vk::BufferView),
    Image(ImageRef<'a>, Access, Option<SamplerDesc>),
    Sampler(SamplerDesc),
    /// This device has no such slot.
    Absent,
}

/// A struct made by [`descriptor_set`].
pub trait Inputs {
    const LAYOUT: &'static SetLayout;

    fn bindings(&self) -> impl Iterator<Item = Binding<'_>>;
}

macro_rules! descriptor_set {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($field:ident: $kind:ident,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        $visibility struct $name<'a> {
            $(pub $field: $crate::gpu::$kind<'a>,)*
        }

        impl $crate::gpu::Inputs for $name<'_> {
            const LAYOUT: &'static $crate::gpu::SetLayout = &$crate::gpu::SetLayout {
                name: stringify!($name),
                slots: &[$($crate::gpu::$kind::slot(stringify!($field)),)*],
                array_length: 1,
            };

            fn bindings(&self) -> impl Iterator<Item = $crate::gpu::Binding<'_>> {
                [$(self.$field.binding(),)*].into_iter()
            }
        }
    };
}
pub(crate) use descriptor_set;

macro_rules! binding_kinds {
    ($(
        $(#[$doc:meta])*
        $name:ident($($field:ident: $held:ty),+) as $type:ident $(if $for_quirk:ident)?
            => $binding:expr;
    )*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a>($(pub $held),+);

        impl<'a> $name<'a> {
            pub const TYPE: vk::DescriptorType = vk::DescriptorType::$type;

            pub const fn slot(name: &'static str) -> Slot {
                Slot { name, kind: Self::TYPE, for_quirk: false $(|| $for_quirk)? }
            }

            pub fn binding(self) -> Binding<'a> {
                let Self($($field),+) = self;
                $binding
            }
        }
    )*};
}

const FOR_QUIRK: bool = true;

binding_kinds! {
    Uniform(buffer: BufferRef<'a>) as UNIFORM_BUFFER
        => Binding::Buffer(buffer, Access::SHADER_READ);
    Read(buffer: BufferRef<'a>) as STORAGE_BUFFER
        => Binding::Buffer(buffer, Access::SHADER_READ);
    Write(buffer: BufferRef<'a>) as STORAGE_BUFFER
        => Binding::Buffer(buffer, Access::SHADER_WRITE);
    Texels(buffer: BufferRef<'a>, view: vk::BufferView) as UNIFORM_TEXEL_BUFFER
        => Binding::Texels(buffer, view);
    /// A binding that exists only on a device with `Quirks::slow_storage_reads`.
    QuirkTexels(texels: Option<Texels<'a>>) as UNIFORM_TEXEL_BUFFER if FOR_QUIRK
        => texels.map_or(Binding::Absent, Texels::binding);
    Sampled(image: ImageRef<'a>, sampler: SamplerDesc) as COMBINED_IMAGE_SAMPLER
        => Binding::Image(image, Access::SHADER_READ, Some(sampler));
    /// An image that is read through one of its set's [`Sampler`]s.
    Texture(image: ImageRef<'a>) as SAMPLED_IMAGE
        => Binding::Image(image, Access::SHADER_READ, None);
    Sampler(sampler: &'a SamplerDesc) as SAMPLER
        => Binding::Sampler(*sampler);
    /// An image that is written.
    Storage(image: ImageRef<'a>) as STORAGE_IMAGE
        => Binding::Image(image, Access::SHADER_WRITE, None);
}

impl<'a> Sampled<'a> {
    /// For fetching texels, or gathering them with the edge held.
    pub fn texels(image: ImageRef<'a>) -> Self {
        Self(image, SamplerDesc::TEXELS)
    }

    pub fn linear(image: ImageRef<'a>) -> Self {
        Self(image, SamplerDesc::LINEAR)
    }

    /// Bilinear, at coordinates in texels, whose rounding does not follow the image's size.
    pub fn linear_by_texel(image: ImageRef<'a>) -> Self {
        Self(image, SamplerDesc { unnormalized: true, ..SamplerDesc::LINEAR })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SamplerDesc {
    pub magnify: vk::Filter,
    pub minify: vk::Filter,
    pub mipmaps: Option<vk::SamplerMipmapMode>,
    pub wrap: [vk::SamplerAddressMode; 2],
    pub anisotropic: bool,
    /// Passes where the reference is at least the stored depth.
    pub compare: bool,
    pub unnormalized: bool,
}

impl SamplerDesc {
    pub const TEXELS: Self = Self {
        magnify: vk::Filter::NEAREST,
        minify: vk::Filter::NEAREST,
        mipmaps: None,
        wrap: [vk::SamplerAddressMode::CLAMP_TO_EDGE; 2],
        anisotropic: false,
        compare: false,
        unnormalized: false,
    };
    pub const WRAPPED_TEXELS: Self =
        Self { wrap: [vk::SamplerAddressMode::REPEAT; 2], ..Self::TEXELS };
    pub const LINEAR: Self =
        Self { magnify: vk::Filter::LINEAR, minify: vk::Filter::LINEAR, ..Self::TEXELS };
    pub const TRILINEAR: Self =
        Self { mipmaps: Some(vk::SamplerMipmapMode::LINEAR), ..Self::LINEAR };
    pub const SHADOW: Self = Self { compare: true, ..Self::LINEAR };
}
