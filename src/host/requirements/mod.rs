//! What a device must have, published before the host makes one.

#[cfg(test)]
mod tests;

use ash::vk::{self, Format, FormatFeatureFlags as Usage};

use crate::gpu::{MOST_SAMPLED_IMAGES, MOST_SAMPLERS, MOST_STORAGE_BUFFERS};

const DRAWN: Usage = union(&[Usage::SAMPLED_IMAGE, Usage::COLOR_ATTACHMENT]);
const DEPTH: Usage = union(&[Usage::SAMPLED_IMAGE, Usage::DEPTH_STENCIL_ATTACHMENT]);
/// Mipmaps are built by blits.
const MIPMAPPED: Usage = union(&[
    Usage::SAMPLED_IMAGE,
    Usage::SAMPLED_IMAGE_FILTER_LINEAR,
    Usage::BLIT_SRC,
    Usage::BLIT_DST,
]);

const FORMATS: &[RequiredFormat] = &[
    RequiredFormat::new(Format::D16_UNORM, DEPTH),
    RequiredFormat::new(Format::D32_SFLOAT, DEPTH),
    RequiredFormat::new(Format::R32G32_UINT, DRAWN),
    RequiredFormat::new(Format::R32G32B32A32_UINT, DRAWN),
    RequiredFormat::new(Format::R8G8B8A8_SRGB, MIPMAPPED),
    RequiredFormat::new(Format::R8G8B8A8_UNORM, MIPMAPPED),
    RequiredFormat::new(
        Format::R16G16B16A16_SFLOAT,
        union(&[DRAWN, MIPMAPPED, Usage::COLOR_ATTACHMENT_BLEND, Usage::STORAGE_IMAGE]),
    ),
];

/// Those that must be above the least that Vulkan guarantees, and samplers, which are scarce.
const LIMITS: &[RequiredLimit] = &[
    RequiredLimit {
        name: "maxPerStageDescriptorSamplers",
        least: MOST_SAMPLERS,
        read: |limits| limits.max_per_stage_descriptor_samplers,
    },
    RequiredLimit {
        name: "maxPerStageDescriptorSampledImages",
        least: MOST_SAMPLED_IMAGES,
        read: |limits| limits.max_per_stage_descriptor_sampled_images,
    },
    RequiredLimit {
        name: "maxPerStageDescriptorStorageBuffers",
        least: MOST_STORAGE_BUFFERS,
        read: |limits| limits.max_per_stage_descriptor_storage_buffers,
    },
    RequiredLimit {
        name: "maxFragmentCombinedOutputResources",
        least: Requirements::MOST_FRAGMENT_OUTPUTS,
        read: |limits| limits.max_fragment_combined_output_resources,
    },
];

/// A format that a device must be able to use, with optimal tiling.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct RequiredFormat {
    /// The format.
    pub format: Format,
    /// All the ways in which it is used.
    pub features: vk::FormatFeatureFlags,
}

impl RequiredFormat {
    const fn new(format: Format, features: Usage) -> Self {
        Self { format, features }
    }
}

/// A limit that a device must reach.
#[derive(Debug, Clone, Copy)]
pub struct RequiredLimit {
    /// As the Vulkan specification spells it.
    pub name: &'static str,
    /// The least that will do.
    pub least: u32,
    read: fn(&vk::PhysicalDeviceLimits) -> u32,
}

/// `|`, which a constant cannot use.
const fn union(flags: &[Usage]) -> Usage {
    match flags {
        [] => Usage::empty(),
        [first, rest @ ..] => Usage::from_raw(first.as_raw() | union(rest).as_raw()),
    }
}

/// What zonelight needs of a device. No extension is needed. Where a device has
/// `VK_KHR_portability_subset`, enable its `mutableComparisonSamplers` too.
///
/// ```
/// use zonelight::{Requirements, ash::vk};
///
/// let mut features = vk::PhysicalDeviceFeatures::default();
/// let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default();
/// Requirements::enable(&mut features, &mut features_1_3);
/// let info = vk::DeviceCreateInfo::default()
///     .enabled_features(&features)
///     .push_next(&mut features_1_3);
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

    /// The formats of its own images. A host's are checked as they are used.
    pub const FORMATS: &[RequiredFormat] = FORMATS;

    /// The limits that it depends on.
    pub const LIMITS: &[RequiredLimit] = LIMITS;

    /// A fragment shader's attachments, storage buffers and storage images, together. Intel's older
    /// GPUs allow no more on Windows.
    pub(crate) const MOST_FRAGMENT_OUTPUTS: u32 = 16;

    /// Turns on the features that it needs, and leaves the host's own as they are.
    pub fn enable(
        features: &mut vk::PhysicalDeviceFeatures,
        features_1_3: &mut vk::PhysicalDeviceVulkan13Features<'_>,
    ) {
        for (_, feature) in needed(features, features_1_3) {
            *feature = vk::TRUE;
        }
    }

    /// The features that it needs, as the Vulkan specification spells them.
    pub fn feature_names() -> Vec<&'static str> {
        needed(&mut Default::default(), &mut Default::default()).map(|(name, _)| name).into()
    }

    /// Turns on those of Vulkan 1.0. With [`feature_chain`](Self::feature_chain), this stands in for
    /// [`enable`](Self::enable) where another library builds the device's chain.
    pub fn enable_core(features: &mut vk::PhysicalDeviceFeatures) {
        Self::enable(features, &mut Default::default());
    }

    /// The later ones, each in a structure of its own. Vulkan forbids
    /// `VkPhysicalDeviceVulkan13Features` in a chain that has any such structure, as wgpu's does.
    pub fn feature_chain() -> Vec<Box<dyn vk::ExtendsDeviceCreateInfo>> {
        vec![
            Box::new(vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true)),
            Box::new(vk::PhysicalDeviceSynchronization2Features::default().synchronization2(true)),
        ]
    }

    /// What a device lacks, in words. Empty if it will do.
    ///
    /// # Safety
    ///
    /// `physical` must be from `instance`, which must have asked for [`Self::API_VERSION`].
    pub unsafe fn missing(instance: &ash::Instance, physical: vk::PhysicalDevice) -> Vec<String> {
        let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default();
        let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut features_1_3);
        // SAFETY: the caller vouches for the handles, and a device skips a structure that it does
        // not know.
        let report = unsafe {
            let properties = instance.get_physical_device_properties(physical);
            if properties.api_version >= vk::API_VERSION_1_2 {
                instance.get_physical_device_features2(physical, &mut chain);
            }
            let families = instance.get_physical_device_queue_family_properties(physical);
            let formats = FORMATS.iter().map(|&RequiredFormat { format, .. }| {
                let found = instance.get_physical_device_format_properties(physical, format);
                (format, found.optimal_tiling_features)
            });
            Report {
                api_version: properties.api_version,
                features: chain.features,
                features_1_3,
                queues: families.iter().map(|family| family.queue_flags).collect(),
                limits: properties.limits,
                formats: formats.collect(),
            }
        };
        report.missing()
    }
}

/// What a device says of itself.
struct Report {
    api_version: u32,
    features: vk::PhysicalDeviceFeatures,
    features_1_3: vk::PhysicalDeviceVulkan13Features<'static>,
    queues: Vec<vk::QueueFlags>,
    limits: vk::PhysicalDeviceLimits,
    /// With optimal tiling.
    formats: Vec<(Format, Usage)>,
}

impl Report {
    fn missing(mut self) -> Vec<String> {
        // RenderDoc calls a 1.3 device 1.2 if it cannot capture its buffer addresses, which are not
        // used here. Only a true 1.2 device leaves these features unanswered.
        if self.api_version < Requirements::API_VERSION
            && self.features_1_3.synchronization2 == vk::FALSE
        {
            let major = vk::api_version_major(self.api_version);
            let minor = vk::api_version_minor(self.api_version);
            return vec![format!("Vulkan 1.3 (it has {major}.{minor})")];
        }

        let mut missing = Vec::new();
        for (name, has) in needed(&mut self.features, &mut self.features_1_3) {
            if *has == vk::FALSE {
                missing.push(name.to_owned());
            }
        }
        if !self.queues.iter().any(|flags| flags.contains(Requirements::QUEUE_FLAGS)) {
            missing.push("a queue for both graphics and compute".into());
        }
        for &RequiredLimit { name, least, read } in LIMITS {
            let has = read(&self.limits);
            if has < least {
                missing.push(format!("{name} of {least} (it has {has})"));
            }
        }
        for &RequiredFormat { format, features: needs } in FORMATS {
            let found = self.formats.iter().find(|(known, _)| *known == format);
            let lacking = needs & !found.map_or(Usage::empty(), |&(_, has)| has);
            if !lacking.is_empty() {
                missing.push(format!("{lacking:?} for {format:?}"));
            }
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
