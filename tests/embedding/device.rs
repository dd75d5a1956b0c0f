//! What zonelight calls on a host's device, seen by lending it one with other function pointers.

use std::{
    cell::{Cell, RefCell},
    ffi::{CStr, c_void},
    ptr,
};

use zonelight::{
    HostDevice, RenderError, Renderer, Requirements,
    ash::{self, vk},
};

use crate::{
    host::{Context, Frames, Gpu},
    rig::{Rig, SAME, SIZE, UNORM, picture, refused, view_into, with_gpu},
    scenes,
};

/// The starts of the names of commands that are the host's alone.
const WITHHELD: [&str; 11] = [
    "vkQueue",
    "vkGetDeviceQueue",
    "vkWait",
    "vkDeviceWaitIdle",
    "vkDestroyDevice",
    "vkDestroyPipelineCache",
    "vkAllocateCommandBuffers",
    "vkFreeCommandBuffers",
    "vkBeginCommandBuffer",
    "vkEndCommandBuffer",
    "vkResetCommand",
];

thread_local! {
    static REAL: RefCell<Option<ash::DeviceFnV1_0>> = const { RefCell::new(None) };
    static IS_LOST: Cell<bool> = const { Cell::new(false) };
    static UNDRAWABLE: Cell<vk::Format> = const { Cell::new(vk::Format::UNDEFINED) };
    static QUERY_FLAGS: Cell<vk::QueryResultFlags> = const { Cell::new(vk::QueryResultFlags::empty()) };
    /// The cache that each pipeline was built with.
    static CACHES: RefCell<Vec<vk::PipelineCache>> = const { RefCell::new(Vec::new()) };
}

fn real() -> ash::DeviceFnV1_0 {
    REAL.with_borrow(Clone::clone).expect("only the thread that records calls the device")
}

unsafe extern "system" fn get_query_pool_results(
    device: vk::Device,
    pool: vk::QueryPool,
    first: u32,
    count: u32,
    size: usize,
    data: *mut c_void,
    stride: u64,
    flags: vk::QueryResultFlags,
) -> vk::Result {
    QUERY_FLAGS.set(QUERY_FLAGS.get() | flags);
    if IS_LOST.get() {
        return vk::Result::ERROR_DEVICE_LOST;
    }
    // SAFETY: the caller's own arguments.
    unsafe {
        (real().get_query_pool_results)(device, pool, first, count, size, data, stride, flags)
    }
}

macro_rules! noting_the_cache {
    ($($command:ident: $info:ident,)*) => {$(
        unsafe extern "system" fn $command(
            device: vk::Device,
            cache: vk::PipelineCache,
            count: u32,
            infos: *const vk::$info<'_>,
            callbacks: *const vk::AllocationCallbacks<'_>,
            pipelines: *mut vk::Pipeline,
        ) -> vk::Result {
            CACHES.with_borrow_mut(|caches| caches.push(cache));
            // SAFETY: the caller's own arguments.
            unsafe { (real().$command)(device, cache, count, infos, callbacks, pipelines) }
        }
    )*};
}
noting_the_cache! {
    create_compute_pipelines: ComputePipelineCreateInfo,
    create_graphics_pipelines: GraphicsPipelineCreateInfo,
}

/// To call a command that is withheld aborts the tests, with its name.
fn watched(gpu: &Gpu) -> HostDevice {
    REAL.set(Some(gpu.device.fp_v1_0().clone()));
    let load = |name: &CStr| match name.to_str().unwrap() {
        "vkGetQueryPoolResults" => get_query_pool_results as *const c_void,
        "vkCreateComputePipelines" => create_compute_pipelines as *const c_void,
        "vkCreateGraphicsPipelines" => create_graphics_pipelines as *const c_void,
        name if WITHHELD.iter().any(|start| name.starts_with(start)) => ptr::null(),
        // SAFETY: the device is this instance's.
        _ => unsafe { gpu.instance.get_device_proc_addr(gpu.device.handle(), name.as_ptr()) }
            .map_or(ptr::null(), |command| command as *const c_void),
    };
    // SAFETY: each pointer is null, or to a function of that command's type.
    let device = unsafe { ash::Device::load_with(load, gpu.device.handle()) };
    HostDevice::new(&gpu.instance, gpu.physical, &device, gpu.family)
}

/// The examples' device has nothing enabled but the requirements, and validation holds it to that.
#[test]
fn it_only_records_with_what_is_required_and_destroys_nothing_borrowed() {
    let (scene, context) = (scenes::lavish(), Context::new(true).unwrap());
    let gpu = context.gpu();
    // SAFETY: the description is complete.
    let cache = unsafe { gpu.device.create_pipeline_cache(&Default::default(), None) };
    let cache = gpu.keep(cache.unwrap(), ash::Device::destroy_pipeline_cache);

    let mut rig = Rig::new(&gpu, watched(&gpu).with_pipeline_cache(cache));
    rig.frames = Frames::new(&gpu, 3).unwrap();
    let images = [0, 1, 2, 3, 4].map(|step| gpu.image(UNORM, SIZE / 2 + step).unwrap());
    images.iter().for_each(|image| rig.draw(&scene, &mut [view_into(scenes::camera(), image)]));
    assert_eq!(CACHES.take(), vec![cache; rig.renderer.stats().pipelines_built as usize]);
    assert_eq!(QUERY_FLAGS.get(), vk::QueryResultFlags::TYPE_64);

    drop(rig);
    assert!(picture(&gpu, &images[4]).texel([0, 0, 0]).z > 0.5);
    drop(gpu);
    assert_eq!(context.close(), 0);
}

#[test]
fn a_lost_device_is_a_typed_error_and_the_scene_outlives_it() {
    let (scene, mut before) = (scenes::with_props(scenes::plain()), None);
    with_gpu(|gpu, _| {
        let (mut rig, image) = (Rig::new(gpu, watched(gpu)), gpu.image(UNORM, SIZE).unwrap());
        before = Some(rig.render(&scene, scenes::camera(), &image));
        IS_LOST.set(true);
        let lost = rig.record(&scene, &mut [view_into(scenes::camera(), &image)]);
        assert!(matches!(lost, Err(RenderError::DeviceLost { call: "vkGetQueryPoolResults", .. })));
    });
    with_gpu(|gpu, device| {
        let (mut rig, image) = (Rig::new(gpu, device.host()), gpu.image(UNORM, SIZE).unwrap());
        SAME.assert("new-device", &rig.render(&scene, scenes::camera(), &image), &before.unwrap());
    });
}

unsafe extern "system" fn no_features(
    _: vk::PhysicalDevice,
    _: *mut vk::PhysicalDeviceFeatures2<'_>,
) {
}

unsafe extern "system" fn one_undrawable_format(
    _: vk::PhysicalDevice,
    format: vk::Format,
    found: *mut vk::FormatProperties,
) {
    let lacking = match format {
        _ if format == UNDRAWABLE.get() => vk::FormatFeatureFlags::COLOR_ATTACHMENT,
        _ => vk::FormatFeatureFlags::empty(),
    };
    let optimal_tiling_features = !lacking;
    // SAFETY: the caller gives room for the answer.
    unsafe { found.write(vk::FormatProperties { optimal_tiling_features, ..Default::default() }) };
}

#[test]
fn what_a_device_lacks_is_named() {
    with_gpu(|gpu, device| {
        let lacking = |change: fn(&mut ash::InstanceFnV1_0, &mut ash::InstanceFnV1_1)| {
            let (instance, mut host) = (&gpu.instance, device.host());
            let (mut fp_1_0, mut fp_1_1) = (instance.fp_v1_0().clone(), instance.fp_v1_1().clone());
            change(&mut fp_1_0, &mut fp_1_1);
            host.instance = ash::Instance::from_parts_1_3(
                instance.handle(),
                fp_1_0,
                fp_1_1,
                instance.fp_v1_3().clone(),
            );
            // SAFETY: the device outlives it.
            let prepared = unsafe { Renderer::new(host) }
                .and_then(|mut it| it.prepare(&scenes::plain(), UNORM));
            match prepared {
                Err(RenderError::Unsupported(text)) => text,
                other => panic!("{other:?}"),
            }
        };
        // SAFETY: the device is this instance's.
        assert!(unsafe { Requirements::missing(&gpu.instance, gpu.physical) }.is_empty());
        let text = lacking(|_, fp| fp.get_physical_device_features2 = no_features);
        assert!(text.contains("imageCubeArray") && text.contains("dynamicRendering"), "{text}");
        // One of the renderer's own, and then the target's.
        for format in [vk::Format::R32G32_UINT, UNORM] {
            UNDRAWABLE.set(format);
            let text =
                lacking(|fp, _| fp.get_physical_device_format_properties = one_undrawable_format);
            assert!(text.contains("lacks COLOR_ATTACHMENT"), "{text}");
            assert!(text.contains(&format!("{format:?}")), "{text}");
        }

        let mut host = device.host();
        host.queue_family = 99;
        // SAFETY: the device outlives it.
        assert_eq!(refused(unsafe { Renderer::new(host) }), "queue_family");
    });
}
