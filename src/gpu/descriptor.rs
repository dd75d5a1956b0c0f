//! Descriptor sets as structs: a field for each binding, whose type says how the pass uses it.

use ash::vk;

use super::{Access, BufferRef, Gpu, ImageRef, Owned, pipelines::Pipelines};
use crate::error::{Called, Result};

/// The most descriptors of each sort that a program may give one stage, which is what a device is
/// required to allow. MoltenVK allows no more samplers.
pub const MOST_SAMPLERS: u32 = 16;
pub const MOST_SAMPLED_IMAGES: u32 = 32;
pub const MOST_STORAGE_BUFFERS: u32 = 20;

/// The most bindings of each type in any set, so that a pool never runs out before its sets do.
/// Software drivers would not mind if it did, so every layout is held to this as it is compiled.
const MOST_OF_EACH: [(vk::DescriptorType, u32); 7] = [
    (Uniform::TYPE, 2),
    (Read::TYPE, 12),
    (Texels::TYPE, 10),
    (Sampled::TYPE, 12),
    (Texture::TYPE, 4),
    (Sampler::TYPE, 1),
    (Storage::TYPE, 2),
];
const MOST_BINDINGS: usize = 32;

/// A binding's name in the shaders, and its type. Its number is its place in the set.
pub type Slot = (&'static str, vk::DescriptorType);

#[derive(Debug)]
pub struct SetLayout {
    pub name: &'static str,
    pub slots: &'static [Slot],
}

impl SetLayout {
    const fn fits_pools(&self) -> bool {
        let mut kind = 0;
        while kind < MOST_OF_EACH.len() {
            let ((wanted, most), mut slot, mut count) = (MOST_OF_EACH[kind], 0, 0);
            while slot < self.slots.len() {
                count += (self.slots[slot].1.as_raw() == wanted.as_raw()) as u32;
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
                slots: &[$((stringify!($field), $crate::gpu::$kind::TYPE),)*],
            };

            fn bindings(&self) -> impl Iterator<Item = $crate::gpu::Binding<'_>> {
                [$(self.$field.binding(),)*].into_iter()
            }
        }
    };
}
pub(crate) use descriptor_set;

macro_rules! binding_kinds {
    ($($(#[$doc:meta])* $name:ident($($held:ty),+): $type:ident, |$this:ident| $binding:expr;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a>($(pub $held),+);

        impl<'a> $name<'a> {
            pub const TYPE: vk::DescriptorType = vk::DescriptorType::$type;

            pub fn binding(self) -> Binding<'a> {
                let $this = self;
                $binding
            }
        }
    )*};
}

binding_kinds! {
    Uniform(BufferRef<'a>): UNIFORM_BUFFER, |it| Binding::Buffer(it.0, Access::SHADER_READ);
    Read(BufferRef<'a>): STORAGE_BUFFER, |it| Binding::Buffer(it.0, Access::SHADER_READ);
    Write(BufferRef<'a>): STORAGE_BUFFER, |it| Binding::Buffer(it.0, Access::SHADER_WRITE);
    Texels(BufferRef<'a>, vk::BufferView): UNIFORM_TEXEL_BUFFER, |it| Binding::Texels(it.0, it.1);
    Sampled(ImageRef<'a>, SamplerDesc): COMBINED_IMAGE_SAMPLER, |it| Binding::Image(it.0, Access::SHADER_READ, Some(it.1));
    /// An image that is read through one of its set's [`Sampler`]s.
    Texture(ImageRef<'a>): SAMPLED_IMAGE, |it| Binding::Image(it.0, Access::SHADER_READ, None);
    Sampler(&'a SamplerDesc): SAMPLER, |it| Binding::Sampler(*it.0);
    /// An image that is written.
    Storage(ImageRef<'a>): STORAGE_IMAGE, |it| Binding::Image(it.0, Access::SHADER_WRITE, None);
}

impl<'a> Sampled<'a> {
    /// For fetching texels, or gathering them with the edge held.
    pub fn texels(image: ImageRef<'a>) -> Self {
        Self(image, SamplerDesc::TEXELS)
    }

    pub fn linear(image: ImageRef<'a>) -> Self {
        Self(image, SamplerDesc::LINEAR)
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
}

impl SamplerDesc {
    pub const TEXELS: Self = Self {
        magnify: vk::Filter::NEAREST,
        minify: vk::Filter::NEAREST,
        mipmaps: None,
        wrap: [vk::SamplerAddressMode::CLAMP_TO_EDGE; 2],
        anisotropic: false,
        compare: false,
    };
    pub const WRAPPED_TEXELS: Self =
        Self { wrap: [vk::SamplerAddressMode::REPEAT; 2], ..Self::TEXELS };
    pub const LINEAR: Self =
        Self { magnify: vk::Filter::LINEAR, minify: vk::Filter::LINEAR, ..Self::TEXELS };
    pub const TRILINEAR: Self =
        Self { mipmaps: Some(vk::SamplerMipmapMode::LINEAR), ..Self::LINEAR };
    pub const SHADOW: Self = Self { compare: true, ..Self::LINEAR };
}

/// A set that outlives its frame, in a pool of its own so that dropping it retires it.
pub struct OwnedSet {
    pub raw: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
}

impl OwnedSet {
    pub(super) fn new<I: Inputs>(gpu: &Gpu, pipelines: &mut Pipelines, inputs: &I) -> Result<Self> {
        let pool =
            new_pool(gpu, I::LAYOUT.name, 1, I::LAYOUT.slots.iter().map(|&(_, kind)| (kind, 1)))?;
        Ok(Self { raw: write_set(gpu, pipelines, *pool, inputs)?, _pool: pool })
    }
}

/// One frame's sets. Pools are added as needed, and all are reset together.
#[derive(Default)]
pub struct SetPools {
    pools: Vec<Owned<vk::DescriptorPool>>,
    used: usize,
}

impl SetPools {
    const SETS_A_POOL: usize = 32;

    pub fn reset(&mut self, gpu: &Gpu) -> Result {
        for pool in &self.pools[..std::mem::take(&mut self.used).div_ceil(Self::SETS_A_POOL)] {
            // SAFETY: the frame that used these sets has finished.
            let reset = unsafe { gpu.device.reset_descriptor_pool(**pool, Default::default()) };
            reset.called("vkResetDescriptorPool", "frame sets")?;
        }
        Ok(())
    }

    pub fn write(
        &mut self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        inputs: &impl Inputs,
    ) -> Result<vk::DescriptorSet> {
        let place = self.used / Self::SETS_A_POOL;
        if place == self.pools.len() {
            self.pools.push(new_pool(
                gpu,
                "frame sets",
                Self::SETS_A_POOL as u32,
                MOST_OF_EACH.into_iter(),
            )?);
        }
        self.used += 1;
        write_set(gpu, pipelines, *self.pools[place], inputs)
    }
}

fn new_pool(
    gpu: &Gpu,
    name: &str,
    sets: u32,
    each: impl Iterator<Item = (vk::DescriptorType, u32)>,
) -> Result<Owned<vk::DescriptorPool>> {
    let sizes: Vec<_> = each
        .map(|(ty, count)| vk::DescriptorPoolSize { ty, descriptor_count: count * sets })
        .collect();
    let info = vk::DescriptorPoolCreateInfo::default().max_sets(sets).pool_sizes(&sizes);
    // SAFETY: the description is complete.
    gpu.own(
        unsafe { gpu.device.create_descriptor_pool(&info, None) },
        "vkCreateDescriptorPool",
        name,
    )
}

fn write_set<I: Inputs>(
    gpu: &Gpu,
    pipelines: &mut Pipelines,
    pool: vk::DescriptorPool,
    inputs: &I,
) -> Result<vk::DescriptorSet> {
    const { assert!(I::LAYOUT.fits_pools()) };
    let layouts = [pipelines.set_layout(I::LAYOUT)?];
    let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
    let mut set = vk::DescriptorSet::null();
    // SAFETY: one set is asked for, and there is room for one. The wrapper would allocate a `Vec`.
    let allocated = unsafe {
        (gpu.device.fp_v1_0().allocate_descriptor_sets)(gpu.device.handle(), &info, &mut set)
    };
    allocated.result().called("vkAllocateDescriptorSets", I::LAYOUT.name)?;
    gpu.name(set, I::LAYOUT.name);

    let mut infos = [(
        [vk::DescriptorBufferInfo::default()],
        [vk::DescriptorImageInfo::default()],
        [vk::BufferView::null()],
    ); MOST_BINDINGS];
    let mut writes = [vk::WriteDescriptorSet::default(); MOST_BINDINGS];
    for (number, (binding, (buffer_info, image_info, texel_view))) in
        inputs.bindings().zip(&mut infos).enumerate()
    {
        let write = writes[number]
            .dst_set(set)
            .dst_binding(number as u32)
            .descriptor_type(I::LAYOUT.slots[number].1);
        writes[number] = match binding {
            Binding::Buffer(buffer, _) => {
                *buffer_info = [buffer.info()];
                write.buffer_info(buffer_info)
            }
            Binding::Texels(_, view) => {
                *texel_view = [view];
                write.texel_buffer_view(texel_view)
            }
            Binding::Image(image, access, sampler) => {
                let sampler = sampler
                    .map_or(Ok(vk::Sampler::null()), |sampler| pipelines.sampler(sampler))?;
                *image_info = [vk::DescriptorImageInfo {
                    sampler,
                    image_view: image.view,
                    image_layout: access.layout,
                }];
                write.image_info(image_info)
            }
            Binding::Sampler(sampler) => {
                image_info[0].sampler = pipelines.sampler(sampler)?;
                write.image_info(image_info)
            }
        };
    }
    // SAFETY: the set is new, and each write matches its layout.
    unsafe { gpu.device.update_descriptor_sets(&writes[..I::LAYOUT.slots.len()], &[]) };
    Ok(set)
}
