//! Chooses a device that meets the requirements, and makes it.

use std::sync::{Arc, Mutex, PoisonError};

use ash::{khr, vk};

use super::{
    injection::{Environment, Injection},
    instance::VulkanInstance,
    loader::INSTALL_A_DRIVER,
    pipeline_cache::PipelineCache,
    queue::Queue,
};
use crate::{
    error::{Called, RenderError, Result},
    host::{Frame, HostDevice, Requirements, ResolveStage},
    scene::setters::setters,
};

/// The environment variable that chooses a device by part of its name.
const CHOICE: &str = "ZONELIGHT_DEVICE";

/// How to make a [`Device`].
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct DeviceOptions {
    /// Runs under the validation layer, with its synchronization checks. Any warning or error then
    /// fails the call that drew it, and so does a missing layer. If RenderDoc launched the program,
    /// a warning is logged instead, since RenderDoc takes validation over.
    pub validation: bool,
    /// Loads RenderDoc's layer if it is installed, so that captures can be taken. It is left out
    /// under validation, which it would mute. A program that RenderDoc launched has no need of it.
    ///
    /// Loading RenderDoc sets environment variables. Make such a device before starting any thread
    /// that reads them from C.
    pub renderdoc: bool,
    /// Which stage resolves.
    pub resolve_stage: ResolveStage,
}

setters!(DeviceOptions {
    with_validation => validation: bool,
    with_renderdoc => renderdoc: bool,
    with_resolve_stage => resolve_stage: ResolveStage,
});

impl DeviceOptions {
    /// Whether RenderDoc is asked for, or launched this program. It cannot capture a Wayland
    /// window, so a program on Linux should then open its window through X11.
    pub fn uses_renderdoc(&self) -> bool {
        (self.renderdoc && !self.validation)
            || Environment::new(false).injection == Injection::Launched
    }
}

/// One of the machine's devices.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// As its driver calls it.
    pub name: String,
    /// Discrete, integrated, software and so on.
    pub kind: vk::PhysicalDeviceType,
    /// The driver's name and version.
    pub driver: String,
    /// What it lacks of the [`Requirements`]. Empty if it will do.
    pub missing: Vec<String>,
    physical: vk::PhysicalDevice,
}

/// A Vulkan device of zonelight's own making. Clones share it.
///
/// It is the first of [`list`](Self::list) that will do, or if `ZONELIGHT_DEVICE` is set, the
/// first whose name holds that text.
#[derive(Clone)]
pub struct Device(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub raw: ash::Device,
    pub physical: vk::PhysicalDevice,
    pub queue: Mutex<vk::Queue>,
    pub family: u32,
    pub instance: Arc<VulkanInstance>,
    info: DeviceInfo,
    anisotropy: bool,
    draw_count: bool,
    descriptor_indexing: bool,
    bc_textures: bool,
    pipeline_cache: PipelineCache,
    pub options: DeviceOptions,
}

impl Device {
    /// A device with no window.
    pub fn new(options: DeviceOptions) -> std::result::Result<Self, RenderError> {
        Self::on(Arc::new(VulkanInstance::new(&options, &[])?), options, None)
    }

    /// Every device of the machine, the most powerful kind first.
    pub fn list() -> std::result::Result<Vec<DeviceInfo>, RenderError> {
        list(&VulkanInstance::new(&DeviceOptions::default(), &[])?)
    }

    /// `presents` says whether a queue family can present, if it must.
    pub(super) fn on(
        instance: Arc<VulkanInstance>,
        options: DeviceOptions,
        presents: Option<&dyn Fn(vk::PhysicalDevice, u32) -> bool>,
    ) -> Result<Self> {
        let (devices, wanted) =
            (list(&instance)?, std::env::var(CHOICE).unwrap_or_default().to_lowercase());
        let family_of = |info: &DeviceInfo| {
            // SAFETY: the device is this instance's.
            let families =
                unsafe { instance.raw.get_physical_device_queue_family_properties(info.physical) };
            let mut able = (0..)
                .zip(families)
                .filter(|(_, family)| family.queue_flags.contains(Requirements::QUEUE_FLAGS));
            able.find(|&(family, _)| {
                presents.is_none_or(|presents| presents(info.physical, family))
            })
            .map(|(family, _)| family)
        };
        let mut usable = devices
            .iter()
            .filter(|info| info.missing.is_empty() && info.name.to_lowercase().contains(&wanted));
        let Some((info, family)) = usable.find_map(|info| Some((info.clone(), family_of(info)?)))
        else {
            return Err(none_will_do(&devices, &wanted));
        };

        let mut offered_1_2 = vk::PhysicalDeviceVulkan12Features::default();
        let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut offered_1_2);
        // SAFETY: the device is this instance's.
        let extensions = unsafe {
            instance.raw.get_physical_device_features2(info.physical, &mut chain);
            instance.raw.enumerate_device_extension_properties(info.physical)
        };
        let offered = chain.features;
        let draw_count = offered_1_2.draw_indirect_count == vk::TRUE;
        let mut features_1_2 =
            vk::PhysicalDeviceVulkan12Features::default().draw_indirect_count(draw_count);
        // In software, anisotropy costs several times the rest of a textured pixel.
        let anisotropy =
            offered.sampler_anisotropy == vk::TRUE && info.kind != vk::PhysicalDeviceType::CPU;
        let descriptor_indexing = offered.shader_sampled_image_array_dynamic_indexing == vk::TRUE;
        let bc_textures = offered.texture_compression_bc == vk::TRUE;
        // Safe code drives this device, so a shader's stray index must not reach other memory.
        // Every device has that feature, unless it is of the portability subset.
        let mut features = vk::PhysicalDeviceFeatures::default()
            .robust_buffer_access(offered.robust_buffer_access == vk::TRUE)
            .sampler_anisotropy(anisotropy)
            .shader_sampled_image_array_dynamic_indexing(descriptor_indexing)
            .texture_compression_bc(bc_textures);
        let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default();
        Requirements::enable(&mut features, &mut features_1_3);
        // A device that offers the portability subset must have it enabled.
        let is_portable = extensions
            .unwrap_or_default()
            .iter()
            .any(|it| it.extension_name_as_c_str() == Ok(khr::portability_subset::NAME));
        let extensions = [
            (presents.is_some(), khr::swapchain::NAME),
            (is_portable, khr::portability_subset::NAME),
        ];
        let extensions: Vec<_> = extensions
            .iter()
            .filter(|(wanted, _)| *wanted)
            .map(|(_, name)| name.as_ptr())
            .collect();
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0])];
        let mut create = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut features_1_2)
            .push_next(&mut features_1_3);
        let mut portable = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();
        if is_portable {
            // All that it has, since shadows need `mutableComparisonSamplers`.
            let mut asked = vk::PhysicalDeviceFeatures2::default().push_next(&mut portable);
            // SAFETY: the device is this instance's, and has that structure's extension.
            unsafe { instance.raw.get_physical_device_features2(info.physical, &mut asked) };
            create = create.push_next(&mut portable);
        }
        // SAFETY: the device has all that is asked for, and the queue is the one just made.
        let (raw, queue) = unsafe {
            let raw = instance
                .raw
                .create_device(info.physical, &create, None)
                .called("vkCreateDevice", &info.name)?;
            let queue = raw.get_device_queue(family, 0);
            (raw, Mutex::new(queue))
        };
        // SAFETY: the device is this instance's.
        let properties = unsafe { instance.raw.get_physical_device_properties(info.physical) };
        // RenderDoc poses as another driver, and would replace the file with an empty cache.
        let cache = (!options.uses_renderdoc()).then(|| PipelineCache::load(&raw, &properties));
        Ok(Self(Arc::new(Shared {
            pipeline_cache: cache.unwrap_or_default(),
            raw,
            physical: info.physical,
            queue,
            family,
            instance,
            info,
            anisotropy,
            draw_count,
            descriptor_indexing,
            bc_textures,
            options,
        })))
    }

    /// Which device it is.
    pub fn info(&self) -> &DeviceInfo {
        &self.0.info
    }

    /// For a [`Renderer`](crate::Renderer) or an [`Atmosphere`](crate::Atmosphere), which this
    /// must outlive. Its pipeline cache is the device's own, which is kept on disk.
    pub fn host(&self) -> HostDevice {
        let Shared { raw, physical, family, instance, anisotropy, options, .. } = &*self.0;
        HostDevice::new(&instance.raw, *physical, raw, *family)
            .with_debug_utils(instance.debug_utils)
            .with_anisotropy(*anisotropy)
            .with_draw_count(self.0.draw_count)
            .with_descriptor_indexing(self.0.descriptor_indexing)
            .with_bc_textures(self.0.bc_textures)
            .with_pipeline_cache(self.0.pipeline_cache.raw)
            .with_resolve_stage(options.resolve_stage)
    }

    /// Lets `record` fill a command buffer, submits it, and waits for it. The frame that it is
    /// given has this `serial`, and counts every earlier one as completed.
    pub fn run<T>(
        &self,
        serial: u64,
        record: impl FnOnce(&Frame) -> std::result::Result<T, RenderError>,
    ) -> std::result::Result<T, RenderError> {
        let mut queue = Queue::new(self, 1)?;
        let recorded = record(&Frame::new(queue.begin()?.commands, serial, serial.checked_sub(1)))?;
        queue.submit(None)?;
        queue.wait()?;
        self.check().map(|()| recorded)
    }

    /// Fails with whatever validation has reported since it was last asked.
    pub fn check(&self) -> std::result::Result<(), RenderError> {
        self.0.instance.check()
    }

    /// Lets go of the device, and fails with whatever validation has reported. If this was its last
    /// holder, that includes any object that was never destroyed.
    pub fn close(self) -> std::result::Result<(), RenderError> {
        self.save_pipeline_cache();
        let instance = self.0.instance.clone();
        drop(self);
        instance.check()
    }

    /// Writes any new pipelines to disk now, since a program may never get to drop its device.
    pub(super) fn save_pipeline_cache(&self) {
        self.0.pipeline_cache.save(&self.0.raw);
    }

    pub(super) fn with_queue<T>(&self, call: impl FnOnce(vk::Queue) -> T) -> T {
        call(*self.0.queue.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        self.pipeline_cache.save(&self.raw);
        // SAFETY: everything made here holds the device, and waited for its own work as it went.
        unsafe {
            self.raw.destroy_pipeline_cache(self.pipeline_cache.raw, None);
            self.raw.destroy_device(None);
        }
    }
}

fn list(instance: &VulkanInstance) -> Result<Vec<DeviceInfo>> {
    // SAFETY: the instance is alive.
    let physicals = match unsafe { instance.raw.enumerate_physical_devices() } {
        // What some loaders say when their drivers find nothing.
        Err(vk::Result::ERROR_INITIALIZATION_FAILED) => Vec::new(),
        listed => listed.called("vkEnumeratePhysicalDevices", "the instance")?,
    };
    let text = |text: std::result::Result<&std::ffi::CStr, _>| {
        text.unwrap_or_default().to_string_lossy().into_owned()
    };
    let describe = |physical| {
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        // SAFETY: the device is this instance's, and is asked for its driver only if it knows how.
        let (properties, missing) = unsafe {
            let properties = instance.raw.get_physical_device_properties(physical);
            if properties.api_version >= vk::API_VERSION_1_2 {
                instance.raw.get_physical_device_properties2(
                    physical,
                    &mut vk::PhysicalDeviceProperties2::default().push_next(&mut driver),
                );
            }
            (properties, Requirements::missing(&instance.raw, physical))
        };
        let driver = format!(
            "{} {}",
            text(driver.driver_name_as_c_str()),
            text(driver.driver_info_as_c_str())
        );
        DeviceInfo {
            name: text(properties.device_name_as_c_str()),
            kind: properties.device_type,
            driver,
            missing,
            physical,
        }
    };
    let mut devices: Vec<_> = physicals.into_iter().map(describe).collect();
    use vk::PhysicalDeviceType as Kind;
    let best_last = [Kind::CPU, Kind::VIRTUAL_GPU, Kind::INTEGRATED_GPU, Kind::DISCRETE_GPU];
    devices.sort_by_key(|info| {
        std::cmp::Reverse(best_last.iter().position(|&kind| kind == info.kind))
    });
    Ok(devices)
}

fn none_will_do(devices: &[DeviceInfo], wanted: &str) -> RenderError {
    let reasons = devices.iter().map(|info| match &info.missing[..] {
        [] if !info.name.to_lowercase().contains(wanted) => {
            format!("; {} is not what {CHOICE} names", info.name)
        }
        [] => format!("; {} cannot draw to this window", info.name),
        missing => format!("; {} lacks {}", info.name, missing.join(", ")),
    });
    let is_misnamed = !wanted.is_empty() && devices.iter().any(|info| info.missing.is_empty());
    let advice = if is_misnamed { "Change that variable, or unset it." } else { INSTALL_A_DRIVER };
    RenderError::Unsupported(format!(
        "no Vulkan device will do{}. {advice}",
        reasons.collect::<String>()
    ))
}
