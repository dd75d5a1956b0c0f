//! What an instance and a device are created with, seen by standing in for the loader's commands.

use std::{
    cell::RefCell,
    env,
    ffi::{CStr, c_char},
    mem,
    sync::Arc,
};

use ash::{khr, vk};

use super::{Device, DeviceOptions, instance::VulkanInstance};

const RENDERDOC_VARIABLE: &str = "ENABLE_VULKAN_RENDERDOC_CAPTURE";
const VALIDATION: &CStr = c"VK_LAYER_KHRONOS_validation";

/// What was last asked of `vkCreateInstance` or `vkCreateDevice`.
#[derive(Debug, Default)]
struct Request {
    layers: Vec<&'static str>,
    extensions: Vec<&'static str>,
    enumerates_portability: bool,
    has_renderdoc_variable: bool,
    robust_buffer_access: bool,
    mutable_comparison_samplers: bool,
}

thread_local! {
    static REQUEST: RefCell<Option<Request>> = const { RefCell::new(None) };
    static REAL: RefCell<Option<ash::Instance>> = const { RefCell::new(None) };
}

unsafe fn names(first: *const *const c_char, count: u32) -> Vec<&'static str> {
    // SAFETY: the caller vouches for that many strings.
    let name = |index| unsafe { CStr::from_ptr(*first.add(index)) }.to_str().unwrap().to_owned();
    (0..count as usize).map(|index| &*name(index).leak()).collect()
}

/// Answers in Vulkan's way: first the count, and then the items.
unsafe fn enumerate<T: Copy>(items: &[T], count: *mut u32, room: *mut T) -> vk::Result {
    // SAFETY: the caller gives room for the count that it was told.
    unsafe {
        count.write(items.len() as u32);
        if !room.is_null() {
            room.copy_from(items.as_ptr(), items.len());
        }
    }
    vk::Result::SUCCESS
}

unsafe extern "system" fn list_layers(
    count: *mut u32,
    room: *mut vk::LayerProperties,
) -> vk::Result {
    let layers = [VALIDATION, c"VK_LAYER_RENDERDOC_Capture"]
        .map(|name| vk::LayerProperties::default().layer_name(name).unwrap());
    // SAFETY: the caller's own arguments.
    unsafe { enumerate(&layers, count, room) }
}

unsafe extern "system" fn list_instance_extensions(
    _: *const c_char,
    count: *mut u32,
    room: *mut vk::ExtensionProperties,
) -> vk::Result {
    let offered =
        vk::ExtensionProperties::default().extension_name(khr::portability_enumeration::NAME);
    // SAFETY: the caller's own arguments.
    unsafe { enumerate(&[offered.unwrap()], count, room) }
}

unsafe extern "system" fn create_instance(
    info: *const vk::InstanceCreateInfo<'_>,
    _: *const vk::AllocationCallbacks<'_>,
    _: *mut vk::Instance,
) -> vk::Result {
    // SAFETY: the caller gives a valid description.
    let request = unsafe {
        let info = &*info;
        Request {
            layers: names(info.pp_enabled_layer_names, info.enabled_layer_count),
            extensions: names(info.pp_enabled_extension_names, info.enabled_extension_count),
            enumerates_portability: info
                .flags
                .contains(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR),
            has_renderdoc_variable: env::var(RENDERDOC_VARIABLE).is_ok_and(|value| value == "1"),
            ..Request::default()
        }
    };
    REQUEST.set(Some(request));
    vk::Result::ERROR_INITIALIZATION_FAILED
}

/// What would be asked of a loader that has RenderDoc, validation and MoltenVK installed.
fn instance_request(options: DeviceOptions) -> Request {
    unsafe extern "system" fn no_command(
        _: vk::Instance,
        _: *const c_char,
    ) -> vk::PFN_vkVoidFunction {
        None
    }
    let entry = ash::Entry::from_parts_1_1(
        ash::StaticFn { get_instance_proc_addr: no_command },
        ash::EntryFnV1_0 {
            create_instance,
            enumerate_instance_extension_properties: list_instance_extensions,
            enumerate_instance_layer_properties: list_layers,
        },
        ash::EntryFnV1_1::load(|_| std::ptr::null()),
    );
    assert!(VulkanInstance::on(entry, &options, &[]).is_err());
    REQUEST.take().unwrap()
}

#[test]
fn renderdoc_is_never_named_and_is_loaded_only_when_asked_for() {
    let asking = DeviceOptions::default().with_renderdoc(true);
    let request = instance_request(asking);
    assert!(request.layers.is_empty() && request.has_renderdoc_variable, "{request:?}");

    // Neither inherits it from that first instance.
    let request = instance_request(DeviceOptions::default());
    assert!(request.layers.is_empty() && !request.has_renderdoc_variable, "{request:?}");
    let request = instance_request(asking.with_validation(true));
    assert_eq!(request.layers, [VALIDATION.to_str().unwrap()]);
    assert!(!request.has_renderdoc_variable);
}

#[test]
fn drivers_of_the_portability_subset_are_listed() {
    for wants_renderdoc in [false, true] {
        let request = instance_request(DeviceOptions::default().with_renderdoc(wants_renderdoc));
        assert!(request.enumerates_portability);
        assert_eq!(request.extensions, ["VK_KHR_portability_enumeration"]);
    }
}

/// The portability features in a chain of structures, if it has them.
unsafe fn portability_in<'a>(
    mut next: *mut vk::BaseOutStructure<'a>,
) -> Option<*mut vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'a>> {
    // SAFETY: the caller vouches for the chain.
    while let Some(link) = unsafe { next.as_ref() } {
        if link.s_type == vk::StructureType::PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR {
            return Some(next.cast());
        }
        next = link.p_next;
    }
    None
}

unsafe extern "system" fn list_device_extensions(
    _: vk::PhysicalDevice,
    _: *const c_char,
    count: *mut u32,
    room: *mut vk::ExtensionProperties,
) -> vk::Result {
    let offered = vk::ExtensionProperties::default().extension_name(khr::portability_subset::NAME);
    // SAFETY: the caller's own arguments.
    unsafe { enumerate(&[offered.unwrap()], count, room) }
}

unsafe extern "system" fn portable_features(
    physical: vk::PhysicalDevice,
    features: *mut vk::PhysicalDeviceFeatures2<'_>,
) {
    let real = REAL.with_borrow(Clone::clone).unwrap();
    // SAFETY: the caller's own arguments.
    unsafe {
        match portability_in(features.cast()) {
            Some(portability) => (*portability).mutable_comparison_samplers = vk::TRUE,
            None => real.get_physical_device_features2(physical, &mut *features),
        }
    }
}

unsafe extern "system" fn create_device(
    _: vk::PhysicalDevice,
    info: *const vk::DeviceCreateInfo<'_>,
    _: *const vk::AllocationCallbacks<'_>,
    _: *mut vk::Device,
) -> vk::Result {
    // SAFETY: the caller gives a valid description.
    let request = unsafe {
        let info = &*info;
        Request {
            extensions: names(info.pp_enabled_extension_names, info.enabled_extension_count),
            robust_buffer_access: (*info.p_enabled_features).robust_buffer_access == vk::TRUE,
            mutable_comparison_samplers: portability_in(info.p_next.cast_mut().cast())
                .is_some_and(|it| (*it).mutable_comparison_samplers == vk::TRUE),
            ..Request::default()
        }
    };
    REQUEST.set(Some(request));
    vk::Result::ERROR_INITIALIZATION_FAILED
}

/// What would be asked of this machine's device, were it of the portability subset.
fn device_request() -> Request {
    let options = DeviceOptions::default().with_validation(true);
    let mut instance = VulkanInstance::new(&options, &[]).unwrap();
    let real = &instance.raw;
    let watched = ash::Instance::from_parts_1_3(
        real.handle(),
        ash::InstanceFnV1_0 {
            create_device,
            enumerate_device_extension_properties: list_device_extensions,
            ..real.fp_v1_0().clone()
        },
        ash::InstanceFnV1_1 {
            get_physical_device_features2: portable_features,
            ..real.fp_v1_1().clone()
        },
        real.fp_v1_3().clone(),
    );
    REAL.set(Some(mem::replace(&mut instance.raw, watched)));
    assert!(Device::on(Arc::new(instance), options, None).is_err());
    REQUEST.take().unwrap()
}

#[test]
fn buffer_access_is_robust() {
    assert!(device_request().robust_buffer_access);
}

#[test]
fn the_portability_subset_is_enabled_with_what_shadows_need() {
    let request = device_request();
    assert_eq!(request.extensions, ["VK_KHR_portability_subset"]);
    assert!(request.mutable_comparison_samplers);
}
