//! Holds the requirements to devices that people have, by their reports in Khronos's
//! Vulkan-Profiles repository (the LunarG desktop profiles of 2024 and 2026).
//!
//! Whatever these tables leave out counts as absent. So a new requirement fails here until it has
//! been looked up in each report.

use super::*;

struct Device {
    name: &'static str,
    minor_version: u32,
    samplers: u32,
    sampled_images: u32,
    storage_buffers: u32,
    fragment_outputs: u32,
}

const MOLTENVK: Device = Device {
    name: "Apple M1, MoltenVK",
    minor_version: 4,
    samplers: 16,
    sampled_images: 256,
    storage_buffers: 31,
    fragment_outputs: 287,
};

const DEVICES: [Device; 5] = [
    MOLTENVK,
    // There is no report of the Steam Deck. This card has its architecture, RDNA 2, and its driver.
    Device {
        name: "Radeon RX 6600, RADV 23.2",
        minor_version: 3,
        samplers: 8_388_606,
        sampled_images: 8_388_606,
        storage_buffers: 8_388_606,
        fragment_outputs: 8_388_606,
    },
    Device {
        name: "Intel UHD 620, Windows",
        minor_version: 3,
        samplers: 64,
        sampled_images: 200,
        storage_buffers: 200,
        fragment_outputs: 16,
    },
    Device {
        name: "Intel UHD 620, Mesa 23.1",
        minor_version: 3,
        samplers: 65_535,
        sampled_images: 65_535,
        storage_buffers: 65_535,
        fragment_outputs: 131_078,
    },
    Device {
        name: "Intel UHD 750, Windows",
        minor_version: 4,
        samplers: 64,
        sampled_images: 200,
        storage_buffers: 200,
        fragment_outputs: 208,
    },
];

/// Some of what all of those devices can do with each format.
fn common_formats() -> Vec<(Format, Usage)> {
    let copied = Usage::SAMPLED_IMAGE | Usage::BLIT_SRC | Usage::BLIT_DST;
    let filtered = copied | Usage::SAMPLED_IMAGE_FILTER_LINEAR;
    let depth = filtered | Usage::DEPTH_STENCIL_ATTACHMENT;
    let color = filtered | Usage::COLOR_ATTACHMENT | Usage::COLOR_ATTACHMENT_BLEND;
    let integer = copied | Usage::COLOR_ATTACHMENT | Usage::STORAGE_IMAGE;
    vec![
        (Format::D16_UNORM, depth),
        (Format::D32_SFLOAT, depth),
        (Format::R8G8B8A8_SRGB, color),
        (Format::R8G8B8A8_UNORM, color | Usage::STORAGE_IMAGE),
        (Format::R16G16B16A16_SFLOAT, color | Usage::STORAGE_IMAGE),
        (Format::R32G32_UINT, integer),
        (Format::R32G32B32A32_UINT, integer),
    ]
}

impl Device {
    /// With some of the features that all of those devices have.
    fn report(&self) -> Report {
        Report {
            api_version: vk::make_api_version(0, 1, self.minor_version, 0),
            features: vk::PhysicalDeviceFeatures::default()
                .depth_clamp(true)
                .draw_indirect_first_instance(true)
                .fragment_stores_and_atomics(true)
                .full_draw_index_uint32(true)
                .image_cube_array(true)
                .multi_draw_indirect(true),
            features_1_3: vk::PhysicalDeviceVulkan13Features::default()
                .dynamic_rendering(true)
                .synchronization2(true),
            queues: vec![vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE],
            limits: vk::PhysicalDeviceLimits::default()
                .max_per_stage_descriptor_samplers(self.samplers)
                .max_per_stage_descriptor_sampled_images(self.sampled_images)
                .max_per_stage_descriptor_storage_buffers(self.storage_buffers)
                .max_fragment_combined_output_resources(self.fragment_outputs),
            formats: common_formats(),
        }
    }
}

#[test]
fn macs_the_steam_deck_and_intels_integrated_gpus_lack_nothing() {
    for device in DEVICES {
        assert_eq!(device.report().missing(), [""; 0], "{}", device.name);
    }
}

#[test]
fn each_kind_of_lack_is_named() {
    let mut report = Device { samplers: 15, ..MOLTENVK }.report();
    report.features.depth_clamp = vk::FALSE;
    report.queues = vec![vk::QueueFlags::GRAPHICS, vk::QueueFlags::COMPUTE];
    report.formats.retain(|&(format, _)| format != Format::D32_SFLOAT);
    let expected = [
        "depthClamp",
        "a queue for both graphics and compute",
        "maxPerStageDescriptorSamplers of 16 (it has 15)",
        "SAMPLED_IMAGE | DEPTH_STENCIL_ATTACHMENT for D32_SFLOAT",
    ];
    assert_eq!(report.missing(), expected);
}

#[test]
fn an_older_moltenvk_lacks_only_the_version() {
    let report = Device { minor_version: 2, ..MOLTENVK }.report();
    let report = Report { features_1_3: Default::default(), ..report };
    assert_eq!(report.missing(), ["Vulkan 1.3 (it has 1.2)"]);
}
