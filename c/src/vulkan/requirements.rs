//! What a device must have.

use std::{ffi::CString, sync::LazyLock};

use zonelight::Requirements;

use super::{device::load_instance, types::*};
use crate::prelude::*;

/// A format that a device must be able to use, with optimal tiling.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ZlRequiredFormat {
    pub format: VkFormat,
    pub features: VkFormatFeatureFlags,
}

/// A limit that a device must reach.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ZlRequiredLimit {
    /// As Vulkan spells it.
    pub name: *const c_char,
    pub least: u32,
}

/// What zonelight needs of a device. It needs no extension. The arrays are the library's own.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlRequirements {
    pub size: u32,
    /// The least, for the instance and the device.
    pub api_version: u32,
    /// Of the one queue that runs its commands.
    pub queue_flags: VkQueueFlags,
    /// As Vulkan spells them.
    pub features: *const *const c_char,
    pub feature_count: usize,
    pub formats: *const ZlRequiredFormat,
    pub format_count: usize,
    pub limits: *const ZlRequiredLimit,
    pub limit_count: usize,
}

growable!(ZlRequirements);

/// What [`ZlRequirements`] points to.
struct Lists {
    features: Vec<*const c_char>,
    formats: Vec<ZlRequiredFormat>,
    limits: Vec<ZlRequiredLimit>,
}

// SAFETY: the names that they point to are never changed or freed.
unsafe impl Send for Lists {}
// SAFETY: likewise.
unsafe impl Sync for Lists {}

/// cbindgen:ignore
static LISTS: LazyLock<Lists> = LazyLock::new(|| {
    let kept = |name: &str| CString::into_raw(pointers::c_string(name)).cast_const();
    let formats = Requirements::FORMATS.iter();
    let limits = Requirements::LIMITS.iter();
    Lists {
        features: Requirements::feature_names().into_iter().map(kept).collect(),
        formats: formats
            .map(|it| ZlRequiredFormat { format: it.format, features: it.features })
            .collect(),
        limits: limits.map(|it| ZlRequiredLimit { name: kept(it.name), least: it.least }).collect(),
    }
});

/// Tells what a device must have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_requirements(
    requirements: *mut ZlRequirements,
    size: usize,
) -> ZlStatus {
    entry(|| {
        Destination::new(requirements, size)?.write(ZlRequirements {
            api_version: Requirements::API_VERSION,
            queue_flags: Requirements::QUEUE_FLAGS,
            features: LISTS.features.as_ptr(),
            feature_count: LISTS.features.len(),
            formats: LISTS.formats.as_ptr(),
            format_count: LISTS.formats.len(),
            limits: LISTS.limits.as_ptr(),
            limit_count: LISTS.limits.len(),
            ..ZlRequirements::default()
        })
    })
}

/// Turns on the features that zonelight needs, and leaves your own as they are.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_enable_features(
    features: *mut VkPhysicalDeviceFeatures,
    features_1_3: *mut VkPhysicalDeviceVulkan13Features,
) -> ZlStatus {
    entry(|| {
        let features = pointers::checked(features, "features")?.as_mut();
        let features_1_3 = pointers::checked(features_1_3, "features_1_3")?.as_mut();
        Requirements::enable(features, features_1_3);
        Ok(())
    })
}

/// Gives `ZL_ERROR_UNSUPPORTED` if a device will not do, and the message lists what it lacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_check_device(
    get_instance_proc_addr: PFN_vkGetInstanceProcAddr,
    instance: VkInstance,
    physical_device: VkPhysicalDevice,
) -> ZlStatus {
    entry(|| {
        let instance = load_instance(get_instance_proc_addr, instance)?;
        let missing =
            Requirements::missing(&instance, non_null(physical_device, "physical_device")?);
        if !missing.is_empty() {
            let message = format_args!("the device lacks {}", missing.join(", "));
            return Err(Error::new(ZlStatus::ZL_ERROR_UNSUPPORTED, message));
        }
        Ok(())
    })
}
