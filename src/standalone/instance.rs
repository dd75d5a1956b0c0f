//! A Vulkan instance, with the layers that were asked for and all that validation has said.

use std::{
    ffi::{CStr, c_char, c_void},
    sync::{Mutex, PoisonError},
};

use ash::{ext, khr, vk};

use super::{
    DeviceOptions,
    injection::{Environment, Injection},
    loader::{INSTALL_A_DRIVER, load_vulkan},
};
use crate::{
    error::{Called, RenderError, Result},
    host::Requirements,
};

const VALIDATION: &CStr = c"VK_LAYER_KHRONOS_validation";
/// An older loader refuses that extension's name, though the layer still reads its settings.
const KNOWS_LAYER_SETTINGS: u32 = vk::make_api_version(0, 1, 3, 272);
/// A fault in every frame would otherwise fill the memory.
const MOST_MESSAGES: usize = 100;

type Messages = Mutex<Vec<String>>;

pub struct VulkanInstance {
    pub entry: ash::Entry,
    pub raw: ash::Instance,
    pub debug_utils: bool,
    #[cfg(feature = "capture")]
    pub injection: Injection,
    messenger: vk::DebugUtilsMessengerEXT,
    /// Boxed, since the layer holds its address.
    messages: Box<Messages>,
}

impl VulkanInstance {
    pub fn new(options: &DeviceOptions, extensions: &[*const c_char]) -> Result<Self> {
        Self::on(load_vulkan()?, options, extensions)
    }

    pub fn on(
        entry: ash::Entry,
        options: &DeviceOptions,
        extensions: &[*const c_char],
    ) -> Result<Self> {
        // RenderDoc mutes validation, which would then pass whatever was drawn. This comes first,
        // since its layer also decides which extensions are offered.
        let environment = Environment::new(options.renderdoc && !options.validation);
        let injection = environment.injection;
        let validation = options.validation && injection == Injection::None;
        if validation != options.validation {
            log::warn!("validation is off, since RenderDoc launched this program");
        }

        // SAFETY: listing has no preconditions.
        let layers = unsafe { entry.enumerate_instance_layer_properties() }
            .called("vkEnumerateInstanceLayerProperties", "the instance")?;
        let has_layer = |name| layers.iter().any(|layer| layer.layer_name_as_c_str() == Ok(name));
        let offers = |layer, name| {
            // SAFETY: as above.
            let offered =
                unsafe { entry.enumerate_instance_extension_properties(layer) }.unwrap_or_default();
            offered.iter().any(|extension| extension.extension_name_as_c_str() == Ok(name))
        };
        if validation && !has_layer(VALIDATION) {
            let text = "the Vulkan validation layer is not installed \
                        (on Debian and Ubuntu: apt install vulkan-validationlayers)";
            return Err(RenderError::Unsupported(text.into()));
        }

        let debug_utils = validation || offers(None, ext::debug_utils::NAME);
        let has_settings = validation && offers(Some(VALIDATION), ext::layer_settings::NAME);
        // SAFETY: as above.
        let loader = unsafe { entry.try_enumerate_instance_version() }.ok().flatten().unwrap_or(0);
        let chosen = |names: &[(bool, &CStr)]| -> Vec<_> {
            names.iter().filter(|(on, _)| *on).map(|(_, name)| name.as_ptr()).collect()
        };
        let layers = chosen(&[(validation, VALIDATION)]);
        // Without this, the loader hides drivers such as MoltenVK.
        let portable = offers(None, khr::portability_enumeration::NAME);
        let mut names = chosen(&[
            (debug_utils, ext::debug_utils::NAME),
            (has_settings && loader >= KNOWS_LAYER_SETTINGS, ext::layer_settings::NAME),
            (portable, khr::portability_enumeration::NAME),
            (validation && !has_settings, ext::validation_features::NAME),
        ]);
        names.extend(extensions);

        let application = vk::ApplicationInfo::default()
            .engine_name(c"zonelight")
            .api_version(Requirements::API_VERSION);
        let mut info = vk::InstanceCreateInfo::default()
            .flags(if portable {
                vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR
            } else {
                Default::default()
            })
            .application_info(&application)
            .enabled_layer_names(&layers)
            .enabled_extension_names(&names);
        // Without the heuristic, a 1.4 layer sees no hazard in what shaders read and write.
        let settings = [c"validate_sync", c"syncval_shader_accesses_heuristic"].map(|name| {
            vk::LayerSettingEXT {
                value_count: 1,
                p_values: std::ptr::from_ref(&vk::TRUE).cast(),
                ..vk::LayerSettingEXT::default()
                    .layer_name(VALIDATION)
                    .setting_name(name)
                    .ty(vk::LayerSettingTypeEXT::BOOL32)
            }
        });
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
        let mut features = vk::ValidationFeaturesEXT::default().enabled_validation_features(&[
            vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION,
        ]);
        if validation {
            info = if has_settings {
                info.push_next(&mut settings)
            } else {
                info.push_next(&mut features)
            };
        }

        // SAFETY: every layer and extension named is offered, or the call fails cleanly.
        let raw = match unsafe { entry.create_instance(&info, None) } {
            Err(vk::Result::ERROR_EXTENSION_NOT_PRESENT) if injection == Injection::Launched => {
                let text = "RenderDoc cannot capture this kind of window (on Wayland, unset \
                    WAYLAND_DISPLAY to use X11)";
                return Err(RenderError::Unsupported(text.into()));
            }
            Err(
                vk::Result::ERROR_INCOMPATIBLE_DRIVER | vk::Result::ERROR_EXTENSION_NOT_PRESENT,
            ) => {
                return Err(RenderError::Unsupported(format!(
                    "no Vulkan driver that will do was found. {INSTALL_A_DRIVER}"
                )));
            }
            created => created.called("vkCreateInstance", "the instance")?,
        };
        let mut instance = Self {
            entry,
            raw,
            debug_utils,
            #[cfg(feature = "capture")]
            injection,
            messenger: Default::default(),
            messages: Box::default(),
        };
        #[cfg(feature = "capture")]
        if injection == Injection::Requested
            && let Some(api) = super::renderdoc::RenderDoc::find()
        {
            api.keep_quiet();
        }
        if validation {
            instance.listen()?;
        }
        Ok(instance)
    }

    fn listen(&mut self) -> Result {
        use vk::{
            DebugUtilsMessageSeverityFlagsEXT as Severity, DebugUtilsMessageTypeFlagsEXT as Kind,
        };
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Severity::WARNING | Severity::ERROR)
            .message_type(Kind::VALIDATION | Kind::PERFORMANCE)
            .pfn_user_callback(Some(keep_message))
            .user_data(std::ptr::from_ref::<Messages>(&self.messages).cast_mut().cast());
        // SAFETY: the messages outlive the messenger.
        let created = unsafe {
            ext::debug_utils::Instance::new(&self.entry, &self.raw)
                .create_debug_utils_messenger(&info, None)
        };
        self.messenger = created.called("vkCreateDebugUtilsMessengerEXT", "validation")?;
        Ok(())
    }

    pub fn check(&self) -> Result {
        let messages =
            std::mem::take(&mut *self.messages.lock().unwrap_or_else(PoisonError::into_inner));
        if messages.is_empty() { Ok(()) } else { Err(RenderError::Validation(messages)) }
    }
}

impl Drop for VulkanInstance {
    fn drop(&mut self) {
        // SAFETY: everything made from the instance holds it, and so has gone.
        unsafe {
            if self.messenger != vk::DebugUtilsMessengerEXT::null() {
                ext::debug_utils::Instance::new(&self.entry, &self.raw)
                    .destroy_debug_utils_messenger(self.messenger, None);
            }
            self.raw.destroy_instance(None);
        }
        if let Err(unread) = self.check() {
            log::error!("{unread}");
        }
    }
}

unsafe extern "system" fn keep_message(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes a valid message, and the pointer that `listen` gave it.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    let mut messages = messages.lock().unwrap_or_else(PoisonError::into_inner);
    if messages.len() < MOST_MESSAGES {
        messages.push(text.unwrap_or_default().to_string_lossy().into_owned());
    }
    vk::FALSE
}
