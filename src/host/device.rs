//! A host's device, and what it has enabled on it.

use ash::vk;

use super::Requirements;
use crate::{
    error::{RenderError, Result},
    gpu::{Allocator, Context, ContextDesc, DefaultAllocator, Gpu},
    scene::{check, setters::setters},
};

/// The shader stage that runs the full-screen resolve. The picture is the same.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResolveStage {
    /// Compute on a discrete GPU, and fragment on anything else.
    #[default]
    Auto,
    /// A fragment shader, which can write the target directly.
    Fragment,
    /// A compute shader, followed by a pass that writes the target.
    Compute,
}

/// A device that the host made, meeting the [`Requirements`]. None of it is ever destroyed here.
#[non_exhaustive]
pub struct HostDevice {
    /// Its instance.
    pub instance: ash::Instance,
    /// Its physical device.
    pub physical: vk::PhysicalDevice,
    /// The device.
    pub device: ash::Device,
    /// Of the one queue that all frames are submitted to.
    pub queue_family: u32,
    /// The instance has `VK_EXT_debug_utils`, so objects are named and passes labelled.
    pub debug_utils: bool,
    /// The device has `samplerAnisotropy`, so materials' textures use it.
    pub anisotropy: bool,
    /// The device has `drawIndirectCount`, so it reads no draw that the cull left empty.
    pub draw_count: bool,
    /// The device has `shaderSampledImageArrayDynamicIndexing`, so materials with different textures
    /// share a draw call, if its limits allow.
    pub descriptor_indexing: bool,
    /// The device has `textureCompressionBC`, so materials' compressed textures stay so on it.
    pub bc_textures: bool,
    /// Where pipelines are cached; null for nowhere.
    pub pipeline_cache: vk::PipelineCache,
    /// Which stage resolves.
    pub resolve_stage: ResolveStage,
    allocator: Option<Box<dyn Allocator>>,
}

setters!(HostDevice {
    with_debug_utils => debug_utils: bool,
    with_anisotropy => anisotropy: bool,
    with_draw_count => draw_count: bool,
    with_descriptor_indexing => descriptor_indexing: bool,
    with_bc_textures => bc_textures: bool,
    with_pipeline_cache => pipeline_cache: vk::PipelineCache,
    with_resolve_stage => resolve_stage: ResolveStage,
});

impl HostDevice {
    /// With nothing optional enabled, and memory from a [`DefaultAllocator`].
    pub fn new(
        instance: &ash::Instance,
        physical: vk::PhysicalDevice,
        device: &ash::Device,
        queue_family: u32,
    ) -> Self {
        Self {
            instance: instance.clone(),
            physical,
            device: device.clone(),
            queue_family,
            debug_utils: false,
            anisotropy: false,
            draw_count: false,
            descriptor_indexing: false,
            bc_textures: false,
            pipeline_cache: vk::PipelineCache::null(),
            resolve_stage: ResolveStage::Auto,
            allocator: None,
        }
    }

    /// Takes all memory from the host's allocator.
    #[must_use]
    pub fn with_allocator(mut self, allocator: impl Allocator + 'static) -> Self {
        self.allocator = Some(Box::new(allocator));
        self
    }

    /// # Safety
    ///
    /// As for [`Atmosphere::new`](crate::Atmosphere::new).
    pub(crate) unsafe fn open(self) -> Result<Gpu> {
        let Self {
            instance,
            physical,
            device,
            queue_family,
            debug_utils,
            anisotropy,
            draw_count,
            descriptor_indexing,
            bc_textures,
            pipeline_cache,
            ..
        } = self;
        // SAFETY: the caller vouches for the handles.
        let missing = unsafe { Requirements::missing(&instance, physical) };
        if !missing.is_empty() {
            return Err(RenderError::Unsupported(format!(
                "the device lacks {}",
                missing.join(", ")
            )));
        }
        // SAFETY: as above.
        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        let flags = families.get(queue_family as usize).map(|family| family.queue_flags);
        let able = flags.is_some_and(|flags| flags.contains(Requirements::QUEUE_FLAGS));
        check::that(able, "queue_family", queue_family, "a family for both graphics and compute")?;

        let allocator = match self.allocator {
            Some(allocator) => allocator,
            // SAFETY: as above, and the device outlives the renderer that will own this.
            None => Box::new(unsafe { DefaultAllocator::new(&instance, physical, &device) }?),
        };
        Ok(Context::new(ContextDesc {
            instance,
            physical,
            device,
            queue_family,
            debug_utils,
            anisotropy,
            draw_count,
            descriptor_indexing,
            bc_textures,
            pipeline_cache,
            allocator,
        }))
    }
}
