//! What a device must have, published before the host makes one.

use ash::vk;

use crate::gpu::{MOST_SAMPLED_IMAGES, MOST_SAMPLERS, MOST_STORAGE_BUFFERS};

/// What zonelight needs of a device. No extension is needed. Where a device has
/// `VK_KHR_portability_subset`, enable its `mutableComparisonSamplers` too.
///
/// ```
/// use zonelight::{Requirements, ash::vk};
///
/// let mut features = vk::PhysicalDeviceFeatures::default();
/// let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default();
/// Requirements::enable(&mut features, &mut features_1_3);
/// let info = vk::DeviceCreateInfo::default().enabled_features(&features).push_next(&mut features_1_3);
/// # assert!(!info.p_next.is_null());
/// ```
#[derive(Debug)]
#[non_exhaustive]
pub struct Requirements;

impl Requirements {
    /// The least version, for the instance and the device.
    pub const API_VERSION: u32 = vk::API_VERSION_1_3;

    /// What the queue that runs its commands must be able to do.
    pub const QUEUE_FLAGS: vk::QueueFlags = vk::QueueFlags::from_raw(
        vk::QueueFlags::GRAPHICS.as_raw() | vk::QueueFlags::COMPUTE.as_raw(),
    );

    /// Turns on the features that it needs, and leaves the host's own as they are.
    pub fn enable(
        features: &mut vk::PhysicalDeviceFeatures,
        features_1_3: &mut vk::PhysicalDeviceVulkan13Features<'_>,
    ) {
        for (_, feature) in needed(features, features_1_3) {
            *feature = vk::TRUE;
        }
    }

    /// What a device lacks, in words. Empty if it will do.
    ///
    /// # Safety
    ///
    /// `physical` must be from `instance`, which must have asked for [`Self::API_VERSION`].
    pub unsafe fn missing(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Vec<String> {
        // SAFETY: the caller vouches for the handles.
        let properties = unsafe { instance.get_physical_device_properties(physical) };
        let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default();
        let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut features_1_3);
        if properties.api_version >= vk::API_VERSION_1_2 {
            // SAFETY: as above, and a device skips a structure that it does not know.
            unsafe { instance.get_physical_device_features2(physical, &mut chain) };
        }
        let mut features = chain.features;
        // RenderDoc calls a 1.3 device 1.2 if it cannot capture its buffer addresses, which are not
        // used here. Only a true 1.2 device leaves these features unanswered.
        if properties.api_version < Self::API_VERSION && features_1_3.synchronization2 == vk::FALSE
        {
            let [major, minor] = [vk::api_version_major, vk::api_version_minor]
                .map(|part| part(properties.api_version));
            return vec![format!("Vulkan 1.3 (it has {major}.{minor})")];
        }
        // SAFETY: as above.
        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        let lacking = needed(&mut features, &mut features_1_3)
            .into_iter()
            .filter(|(_, has)| **has == vk::FALSE);
        let mut missing: Vec<_> = lacking.map(|(name, _)| name.to_owned()).collect();

        if !families.iter().any(|family| family.queue_flags.contains(Self::QUEUE_FLAGS)) {
            missing.push("a queue for both graphics and compute".into());
        }
        // The limits in which it needs more than Vulkan guarantees.
        let limits = properties.limits;
        for (name, has, needs) in [
            (
                "maxPerStageDescriptorStorageBuffers",
                limits.max_per_stage_descriptor_storage_buffers,
                MOST_STORAGE_BUFFERS,
            ),
            (
                "maxFragmentCombinedOutputResources",
                limits.max_fragment_combined_output_resources,
                16,
            ),
            (
                "maxPerStageDescriptorSamplers",
                limits.max_per_stage_descriptor_samplers,
                MOST_SAMPLERS,
            ),
            (
                "maxPerStageDescriptorSampledImages",
                limits.max_per_stage_descriptor_sampled_images,
                MOST_SAMPLED_IMAGES,
            ),
        ] {
            missing.extend((has < needs).then(|| format!("{name} of {needs} (it has {has})")));
        }
        // SAFETY: as above.
        let depth = unsafe {
            instance.get_physical_device_format_properties(physical, vk::Format::D32_SFLOAT)
        };
        if !depth.optimal_tiling_features.contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT)
        {
            missing.push("D32_SFLOAT depth attachments".into());
        }
        missing
    }
}

fn needed<'a>(
    features: &'a mut vk::PhysicalDeviceFeatures,
    features_1_3: &'a mut vk::PhysicalDeviceVulkan13Features<'_>,
) -> [(&'static str, &'a mut vk::Bool32); 8] {
    [
        ("depthClamp", &mut features.depth_clamp),
        ("drawIndirectFirstInstance", &mut features.draw_indirect_first_instance),
        ("fragmentStoresAndAtomics", &mut features.fragment_stores_and_atomics),
        ("fullDrawIndexUint32", &mut features.full_draw_index_uint32),
        ("imageCubeArray", &mut features.image_cube_array),
        ("multiDrawIndirect", &mut features.multi_draw_indirect),
        ("dynamicRendering", &mut features_1_3.dynamic_rendering),
        ("synchronization2", &mut features_1_3.synchronization2),
    ]
}
