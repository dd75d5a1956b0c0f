//! Makes an instance and a device that meet zonelight's requirements.

use std::{
    env,
    ffi::{CStr, c_void},
    sync::atomic::{AtomicUsize, Ordering},
};

use image::RgbaImage;
use zonelight::{
    Requirements,
    ash::{self, ext, khr, vk},
    glam::UVec2,
    standalone::load_vulkan,
};

use super::{Gpu, Result};

const VALIDATION: &CStr = c"VK_LAYER_KHRONOS_validation";

/// Reads the command line, and has `draw` make a picture of some size on a new device.
pub fn run_example(draw: impl FnOnce(&Gpu, UVec2) -> Result<RgbaImage>) -> Result {
    const USAGE: &str = "the arguments are OUTPUT.png [--small] [--validate]";
    let mut arguments = env::args_os().skip(1);
    let (output, mut size, mut validate) = (arguments.next().ok_or(USAGE)?, [1280, 720], false);
    for flag in arguments {
        match flag.to_str() {
            Some("--small") => size = [320, 180],
            Some("--validate") => validate = true,
            _ => return Err(USAGE.into()),
        }
    }
    let context = Context::new(validate)?;
    draw(&context.gpu(), size.into())?.save(output)?;
    match context.close() {
        0 => Ok(()),
        complaints => Err(format!("validation complained {complaints} times").into()),
    }
}

pub struct Context {
    entry: ash::Entry,
    instance: ash::Instance,
    physical: vk::PhysicalDevice,
    device: ash::Device,
    family: u32,
    messenger: Option<vk::DebugUtilsMessengerEXT>,
    complaints: &'static AtomicUsize,
}

impl Context {
    pub fn new(validate: bool) -> Result<Self> {
        // SAFETY: each description is complete.
        unsafe {
            let entry = load_vulkan()?;
            let instance = new_instance(&entry, validate)?;
            let complaints = &*Box::leak(Box::default());
            let messenger = validate.then(|| listen(&entry, &instance, complaints)).transpose()?;

            let suits = |&physical: &_| Requirements::missing(&instance, physical).is_empty();
            let physical = instance.enumerate_physical_devices()?.into_iter().find(suits);
            let physical = physical.ok_or("no device meets zonelight's requirements")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let family =
                families.iter().position(|it| it.queue_flags.contains(Requirements::QUEUE_FLAGS));
            let family = family.ok_or("no queue meets zonelight's requirements")? as u32;

            // An engine turns its own features on in the same structures.
            let mut features = vk::PhysicalDeviceFeatures::default();
            let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default();
            Requirements::enable(&mut features, &mut features_1_3);
            let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(family);
            let queues = [queue.queue_priorities(&[1.0])];
            let mut info = vk::DeviceCreateInfo::default()
                .queue_create_infos(&queues)
                .enabled_features(&features)
                .push_next(&mut features_1_3);
            // MoltenVK has this extension, and a device that has it must enable it.
            let extensions = [khr::portability_subset::NAME.as_ptr()];
            let mut portability = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default()
                .mutable_comparison_samplers(true);
            let offered = instance.enumerate_device_extension_properties(physical)?;
            if has(&offered, khr::portability_subset::NAME) {
                info = info.enabled_extension_names(&extensions).push_next(&mut portability);
            }
            let device = instance.create_device(physical, &info, None)?;
            Ok(Self { entry, instance, physical, device, family, messenger, complaints })
        }
    }

    /// Drop it before [`Self::close`].
    pub fn gpu(&self) -> Gpu {
        Gpu::new(&self.instance, self.physical, &self.device, self.family)
    }

    /// Destroys the device, and counts validation's warnings and errors, leaks among them.
    pub fn close(self) -> usize {
        // SAFETY: all that was made from them has been destroyed.
        unsafe {
            self.device.destroy_device(None);
            if let Some(messenger) = self.messenger {
                ext::debug_utils::Instance::new(&self.entry, &self.instance)
                    .destroy_debug_utils_messenger(messenger, None);
            }
            self.instance.destroy_instance(None);
        }
        self.complaints.load(Ordering::Relaxed)
    }
}

fn has(offered: &[vk::ExtensionProperties], name: &CStr) -> bool {
    offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

fn new_instance(entry: &ash::Entry, validate: bool) -> Result<ash::Instance> {
    let application = vk::ApplicationInfo::default().api_version(Requirements::API_VERSION);
    let mut info = vk::InstanceCreateInfo::default().application_info(&application);
    let mut extensions = Vec::new();
    // SAFETY: listing has no preconditions.
    let offered = unsafe { entry.enumerate_instance_extension_properties(None) }?;
    // Without this, the loader hides MoltenVK.
    if has(&offered, khr::portability_enumeration::NAME) {
        info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        extensions.push(khr::portability_enumeration::NAME.as_ptr());
    }
    if !validate {
        let info = info.enabled_extension_names(&extensions);
        // SAFETY: the description is complete.
        return Ok(unsafe { entry.create_instance(&info, None) }?);
    }

    // Newer layers take their synchronization checks as settings, and older ones as a feature.
    let settings = [c"validate_sync", c"syncval_shader_accesses_heuristic"].map(|name| {
        let setting = vk::LayerSettingEXT::default().layer_name(VALIDATION).setting_name(name);
        let (ty, p_values) =
            (vk::LayerSettingTypeEXT::BOOL32, std::ptr::from_ref(&vk::TRUE).cast());
        vk::LayerSettingEXT { ty, value_count: 1, p_values, ..setting }
    });
    let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
    let mut features = vk::ValidationFeaturesEXT::default()
        .enabled_validation_features(&[vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION]);
    let layers = [VALIDATION.as_ptr()];
    extensions.push(ext::debug_utils::NAME.as_ptr());
    let info = info.enabled_layer_names(&layers).enabled_extension_names(&extensions);
    // SAFETY: the description is complete, and a missing layer fails cleanly.
    unsafe {
        let offered = entry.enumerate_instance_extension_properties(Some(VALIDATION))?;
        let is_newer = has(&offered, ext::layer_settings::NAME);
        let info =
            if is_newer { info.push_next(&mut settings) } else { info.push_next(&mut features) };
        Ok(entry.create_instance(&info, None)?)
    }
}

fn listen(
    entry: &ash::Entry,
    instance: &ash::Instance,
    complaints: &'static AtomicUsize,
) -> Result<vk::DebugUtilsMessengerEXT> {
    use vk::{
        DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
    };

    unsafe extern "system" fn complain(
        _: Severity,
        _: Kind,
        data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
        complaints: *mut c_void,
    ) -> vk::Bool32 {
        // SAFETY: the layer passes a valid message, and the pointer that it was given.
        let (text, complaints) =
            unsafe { ((*data).message_as_c_str(), &*complaints.cast::<AtomicUsize>()) };
        eprintln!("{}", text.unwrap_or_default().to_string_lossy());
        complaints.fetch_add(1, Ordering::Relaxed);
        vk::FALSE
    }

    let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
        .message_severity(Severity::WARNING | Severity::ERROR)
        .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
        .pfn_user_callback(Some(complain))
        .user_data(std::ptr::from_ref(complaints).cast_mut().cast());
    let debug = ext::debug_utils::Instance::new(entry, instance);
    // SAFETY: the instance has the extension, and the counter lives for ever.
    Ok(unsafe { debug.create_debug_utils_messenger(&info, None) }?)
}
