//! Makes a wgpu device that has what zonelight needs too.

use wgpu::hal::{OpenDevice, api::Vulkan, vulkan};
use zonelight::{Requirements, ash::vk};

use crate::Result;

/// wgpu always takes the first.
const QUEUE_FAMILY: u32 = 0;

pub fn open(validate: bool) -> Result<(wgpu::Device, wgpu::Queue)> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: wgpu::Backends::VULKAN,
        flags: match validate {
            true => wgpu::InstanceFlags::VALIDATION | wgpu::InstanceFlags::DEBUG,
            false => wgpu::InstanceFlags::empty(),
        },
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
    let desc = wgpu::DeviceDescriptor::default();
    // SAFETY: the device is made from this adapter, with all that `desc` asks for.
    unsafe {
        let opened = open_raw(&*adapter.as_hal::<Vulkan>().ok_or("this is not Vulkan")?, &desc)?;
        Ok(adapter.create_device_from_hal(opened, &desc)?)
    }
}

/// wgpu's own callback for this cannot add features of Vulkan 1.0, so the device is made by hand.
fn open_raw(
    adapter: &vulkan::Adapter,
    desc: &wgpu::DeviceDescriptor<'_>,
) -> Result<OpenDevice<Vulkan>> {
    let instance = adapter.shared_instance().raw_instance();
    let physical = adapter.raw_physical_device();
    // SAFETY: wgpu asks for Vulkan 1.3.
    let missing = unsafe { Requirements::missing(instance, physical) };
    if !missing.is_empty() {
        return Err(format!("the device lacks {}", missing.join(", ")).into());
    }

    let extensions = adapter.required_device_extensions(desc.required_features);
    let names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
    let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(QUEUE_FAMILY);
    let queues = [queue.queue_priorities(&[1.0])];
    let info =
        vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&names);

    let mut wgpus = adapter.physical_device_features(&extensions, desc.required_features);
    let mut core = wgpus.get_core();
    Requirements::enable_core(&mut core);
    let mut ours = Requirements::feature_chain();
    let mut info = wgpus.add_to_device_create(info).enabled_features(&core);
    for feature in &mut ours {
        info = info.push_next(feature.as_mut());
    }

    // SAFETY: the description is complete, and wgpu takes the device over.
    unsafe {
        Ok(adapter.device_from_raw(
            instance.create_device(physical, &info, None)?,
            None,
            &extensions,
            desc.required_features,
            &desc.required_limits,
            &desc.memory_hints,
            QUEUE_FAMILY,
            0,
        )?)
    }
}
