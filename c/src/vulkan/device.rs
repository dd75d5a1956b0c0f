//! The host's device, and the loading of Vulkan's commands through it.

use std::ffi::CStr;

use zonelight::{HostDevice, ResolveStage, ash};

use super::{allocator::ZlAllocator, types::*};
use crate::prelude::*;

/// The shader stage that runs the full-screen resolve. The picture is the same.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlResolveStage(pub u32);

impl ZlResolveStage {
    /// Compute on a discrete GPU, and fragment on anything else.
    pub const AUTO: ZlResolveStage = ZlResolveStage(0);
    pub const FRAGMENT: ZlResolveStage = ZlResolveStage(1);
    pub const COMPUTE: ZlResolveStage = ZlResolveStage(2);
}

choices!(ZlResolveStage, ResolveStage {
    AUTO => Auto,
    FRAGMENT => Fragment,
    COMPUTE => Compute,
});

/// A device that you made, with `zl_enable_features`. zonelight only records: it never submits,
/// waits, touches a queue or starts a thread, and it destroys nothing that it borrows.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlDevice {
    pub size: u32,
    /// Every Vulkan command is found through it.
    pub get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    pub instance: VkInstance,
    pub physical_device: VkPhysicalDevice,
    pub device: VkDevice,
    /// Of the one queue that all frames are submitted to.
    pub queue_family: u32,
    /// You enabled `VK_EXT_debug_utils`, so objects are named and passes labelled.
    pub debug_utils: ZlBool,
    /// You enabled `samplerAnisotropy`.
    pub anisotropy: ZlBool,
    /// You enabled `drawIndirectCount`.
    pub draw_count: ZlBool,
    /// You enabled `shaderSampledImageArrayDynamicIndexing`.
    pub descriptor_indexing: ZlBool,
    /// You enabled `textureCompressionBC`.
    pub bc_textures: ZlBool,
    pub resolve_stage: ZlResolveStage,
    /// Optional.
    pub pipeline_cache: VkPipelineCache,
    /// Optional: the source of all device memory.
    pub allocator: *const ZlAllocator,
}

fields!(
    ZlDevice,
    HostDevice {
        debug_utils,
        anisotropy,
        draw_count,
        descriptor_indexing,
        bc_textures,
        resolve_stage,
    }
);

growable!(ZlDevice);

/// ash would abort at the first use of a command that it did not find. So one from each version of
/// Vulkan, and one from each extension, is looked for first.
fn require(command: &CStr, is_found: impl Fn(&CStr) -> bool, needs: &str) -> Result {
    if !is_found(command) {
        let message = format_args!("{command:?} was not found; it needs {needs}");
        return Err(Error::new(ZlStatus::ZL_ERROR_UNSUPPORTED, message));
    }
    Ok(())
}

pub(super) unsafe fn load_instance(
    loader: PFN_vkGetInstanceProcAddr,
    instance: VkInstance,
) -> Result<ash::Instance> {
    let get_instance_proc_addr = loader.ok_or_else(|| Error::null("get_instance_proc_addr"))?;
    let instance = non_null(instance, "instance")?;
    let is_found = |name: &CStr| get_instance_proc_addr(instance, name.as_ptr()).is_some();
    for command in [c"vkGetDeviceProcAddr", c"vkGetPhysicalDeviceFeatures2"] {
        require(command, is_found, "an instance of Vulkan 1.3")?;
    }
    Ok(ash::Instance::load(&ash::StaticFn { get_instance_proc_addr }, instance))
}

impl ZlDevice {
    pub(super) unsafe fn lend(&self) -> Result<HostDevice> {
        let instance = load_instance(self.get_instance_proc_addr, self.instance)?;
        let physical = non_null(self.physical_device, "physical_device")?;
        let device = non_null(self.device, "device")?;

        let is_found = |name: &CStr| instance.get_device_proc_addr(device, name.as_ptr()).is_some();
        for command in [c"vkCmdDispatch", c"vkCmdDrawIndexedIndirectCount", c"vkCmdBeginRendering"]
        {
            require(command, is_found, "an instance and a device of Vulkan 1.3")?;
        }
        if self.debug_utils.is_true() {
            require(c"vkSetDebugUtilsObjectNameEXT", is_found, "VK_EXT_debug_utils")?;
        }

        let device = ash::Device::load(instance.fp_v1_0(), device);
        let mut lent = HostDevice::new(&instance, physical, &device, self.queue_family)
            .with_pipeline_cache(self.pipeline_cache);
        self.copy_to(&mut lent)?;
        Ok(match growable::read_optional(self.allocator, "allocator")? {
            Some(allocator) => lent.with_allocator(allocator.checked()?),
            None => lent,
        })
    }
}

/// No handles, and nothing optional.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_device_init(device: *mut ZlDevice, size: usize) -> ZlStatus {
    growable::init(device, size)
}
