//! Allocates descriptor sets, and writes them.

use std::slice;

use ash::vk;

use super::{
    Access, Binding, Gpu, Inputs, Owned, Pipelines, SamplerDesc, SetLayout,
    descriptor::{MOST_BINDINGS, MOST_OF_EACH},
};
use crate::error::{Called, Result};

/// What a [`Sampled`](super::Sampled) writes into a set.
#[derive(Clone, Copy, PartialEq)]
pub struct SampledView {
    pub view: vk::ImageView,
    pub sampler: SamplerDesc,
}

/// A set that outlives its frame, in a pool of its own so that dropping it retires it.
pub struct OwnedSet {
    pub raw: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
}

impl OwnedSet {
    pub(super) fn new<I: Inputs>(gpu: &Gpu, pipelines: &mut Pipelines, inputs: &I) -> Result<Self> {
        let pool =
            new_pool(gpu, I::LAYOUT.name, 1, I::LAYOUT.slots.iter().map(|slot| (slot.kind, 1)))?;
        Ok(Self { raw: write_set(gpu, pipelines, *pool, inputs)?, _pool: pool })
    }

    /// For a layout of arrays of sampled images. `element` takes a binding and an index.
    pub(super) fn of_arrays(
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        layout: &SetLayout,
        element: impl Fn(usize, u32) -> SampledView,
    ) -> Result<Self> {
        let sizes = layout.slots.iter().map(|slot| (slot.kind, layout.array_length));
        let pool = new_pool(gpu, layout.name, 1, sizes)?;
        let Some(device) = gpu.device() else {
            return Ok(Self { raw: vk::DescriptorSet::null(), _pool: pool });
        };
        let set = allocate_set(gpu, device, pipelines, *pool, layout)?;
        let mut images = Vec::with_capacity(layout.array_length as usize);
        for (binding, slot) in layout.slots.iter().enumerate() {
            images.clear();
            for index in 0..layout.array_length {
                let SampledView { view, sampler } = element(binding, index);
                images.push(vk::DescriptorImageInfo {
                    sampler: pipelines.sampler(sampler)?,
                    image_view: view,
                    image_layout: Access::SHADER_READ.layout,
                });
            }
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(binding as u32)
                .descriptor_type(slot.kind)
                .image_info(&images);
            // SAFETY: the set is new, and the write matches its layout.
            unsafe { device.update_descriptor_sets(&[write], &[]) };
        }
        Ok(Self { raw: set, _pool: pool })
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
        let Some(device) = gpu.device() else { return Ok(()) };
        for pool in &self.pools[..std::mem::take(&mut self.used).div_ceil(Self::SETS_A_POOL)] {
            // SAFETY: the frame that used these sets has finished.
            let reset = unsafe { device.reset_descriptor_pool(**pool, Default::default()) };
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
        let pool = self.used / Self::SETS_A_POOL;
        if pool == self.pools.len() {
            self.pools.push(new_pool(
                gpu,
                "frame sets",
                Self::SETS_A_POOL as u32,
                MOST_OF_EACH.into_iter(),
            )?);
        }
        self.used += 1;
        write_set(gpu, pipelines, *self.pools[pool], inputs)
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
    gpu.create("vkCreateDescriptorPool", name, |device| unsafe {
        device.create_descriptor_pool(&info, None)
    })
}

fn allocate_set(
    gpu: &Gpu,
    device: &ash::Device,
    pipelines: &mut Pipelines,
    pool: vk::DescriptorPool,
    layout: &SetLayout,
) -> Result<vk::DescriptorSet> {
    let layouts = [pipelines.set_layout(layout)?];
    let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
    let mut set = vk::DescriptorSet::null();
    // SAFETY: one set is asked for, and there is room for one. The wrapper would allocate a `Vec`.
    let allocated =
        unsafe { (device.fp_v1_0().allocate_descriptor_sets)(device.handle(), &info, &mut set) };
    allocated.result().called("vkAllocateDescriptorSets", layout.name)?;
    gpu.name(set, layout.name);
    Ok(set)
}

/// What one descriptor's write points to.
#[derive(Clone, Copy, Default)]
struct DescriptorInfo {
    buffer: vk::DescriptorBufferInfo,
    image: vk::DescriptorImageInfo,
    texels: vk::BufferView,
}

fn write_set<I: Inputs>(
    gpu: &Gpu,
    pipelines: &mut Pipelines,
    pool: vk::DescriptorPool,
    inputs: &I,
) -> Result<vk::DescriptorSet> {
    const { assert!(I::LAYOUT.fits_pools()) };
    let Some(device) = gpu.device() else { return Ok(vk::DescriptorSet::null()) };
    let set = allocate_set(gpu, device, pipelines, pool, I::LAYOUT)?;

    let mut infos = [DescriptorInfo::default(); MOST_BINDINGS];
    let mut writes = [vk::WriteDescriptorSet::default(); MOST_BINDINGS];
    let mut count = 0;
    for (number, (binding, info)) in inputs.bindings().zip(&mut infos).enumerate() {
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(number as u32)
            .descriptor_type(I::LAYOUT.slots[number].kind);
        writes[count] = match binding {
            Binding::Buffer(buffer, _) => {
                info.buffer = buffer.info();
                write.buffer_info(slice::from_ref(&info.buffer))
            }
            Binding::Texels(_, view) => {
                info.texels = view;
                write.texel_buffer_view(slice::from_ref(&info.texels))
            }
            Binding::Image(image, access, sampler) => {
                let sampler = sampler.map(|sampler| pipelines.sampler(sampler)).transpose()?;
                info.image = vk::DescriptorImageInfo {
                    sampler: sampler.unwrap_or_default(),
                    image_view: image.view,
                    image_layout: access.layout,
                };
                write.image_info(slice::from_ref(&info.image))
            }
            Binding::Sampler(sampler) => {
                info.image.sampler = pipelines.sampler(sampler)?;
                write.image_info(slice::from_ref(&info.image))
            }
            Binding::Absent => continue,
        };
        count += 1;
    }
    // SAFETY: the set is new, and each write matches its layout.
    unsafe { device.update_descriptor_sets(&writes[..count], &[]) };
    Ok(set)
}
