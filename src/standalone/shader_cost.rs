//! What AMD's compiler makes of each pass with every feature on. `scripts/shader-cost` runs this on
//! RADV's null device, which builds pipelines and can run none.

use std::collections::BTreeMap;

use ash::{khr::pipeline_executable_properties as statistics, prelude::VkResult, vk};

use super::load_vulkan;
use crate::{
    gpu::{Allocator, Memory, MemoryRequest, PipelineDesc, Pipelines, Variant},
    host::{HostDevice, Requirements},
    passes::programs::ProgramList,
};

/// What a compute shader may take on `navi21`.
const BUDGET: Cost = Cost { vgprs: 96, spilled_vgprs: 0, spilled_sgprs: 0 };
/// Those that miss it, held to what they take now. `docs/performance.md` says why.
const OVER_BUDGET: &[(&str, Cost)] = &[
    ("air_trace.comp", Cost { vgprs: 232, spilled_vgprs: 0, spilled_sgprs: 16 }),
    ("resolve.comp", Cost { vgprs: 192, spilled_vgprs: 0, spilled_sgprs: 80 }),
    ("resolve_host.comp", Cost { vgprs: 192, spilled_vgprs: 0, spilled_sgprs: 77 }),
];

#[derive(Debug, Clone, Copy)]
struct Cost {
    vgprs: u64,
    spilled_vgprs: u64,
    spilled_sgprs: u64,
}

impl Cost {
    fn fits(self, limit: Self) -> bool {
        self.vgprs <= limit.vgprs
            && self.spilled_vgprs <= limit.spilled_vgprs
            && self.spilled_sgprs <= limit.spilled_sgprs
    }
}

struct Report {
    cost: Cost,
    /// That fit on a SIMD at once.
    waves: u64,
    bytes: u64,
}

struct NoMemory;

// SAFETY: it hands out nothing.
unsafe impl Allocator for NoMemory {
    fn allocate(&mut self, _: &MemoryRequest<'_>) -> VkResult<Memory> {
        Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)
    }

    fn free(&mut self, _: Memory) {}
}

/// The first device, which lasts as long as the process.
fn null_device(entry: &ash::Entry) -> HostDevice {
    let application = vk::ApplicationInfo::default().api_version(Requirements::API_VERSION);
    let instance_info = vk::InstanceCreateInfo::default().application_info(&application);
    let mut features = vk::PhysicalDeviceFeatures::default();
    let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default();
    Requirements::enable(&mut features, &mut features_1_3);
    let mut reports = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
        .pipeline_executable_info(true);
    let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
    let extensions = [statistics::NAME.as_ptr()];
    let device_info = vk::DeviceCreateInfo::default()
        .queue_create_infos(&queues)
        .enabled_extension_names(&extensions)
        .enabled_features(&features)
        .push_next(&mut features_1_3)
        .push_next(&mut reports);
    // SAFETY: the descriptions are complete.
    unsafe {
        let instance = entry.create_instance(&instance_info, None).unwrap();
        let physical = instance.enumerate_physical_devices().expect("RADV's null device")[0];
        let device = instance.create_device(physical, &device_info, None).unwrap();
        HostDevice::new(&instance, physical, &device, 0).with_allocator(NoMemory)
    }
}

/// Of a pipeline's shader for one stage. RADV keeps these numbers without being asked to.
fn report(
    device: &statistics::Device,
    pipeline: vk::Pipeline,
    stage: vk::ShaderStageFlags,
) -> Report {
    let info = vk::PipelineInfoKHR::default().pipeline(pipeline);
    // SAFETY: the pipeline is this device's.
    let executables = unsafe { device.get_pipeline_executable_properties(&info) }.unwrap();
    let index = executables.iter().position(|it| it.stages.contains(stage)).unwrap();
    let info =
        vk::PipelineExecutableInfoKHR::default().pipeline(pipeline).executable_index(index as u32);
    // SAFETY: as above.
    let numbers = unsafe { device.get_pipeline_executable_statistics(&info) }.unwrap();
    let number = |name| {
        let found = numbers.iter().find(|it| it.name_as_c_str() == Ok(name));
        // SAFETY: all of RADV's are of this type.
        unsafe { found.unwrap_or_else(|| panic!("the driver reports no {name:?}")).value.u64 }
    };
    Report {
        cost: Cost {
            vgprs: number(c"VGPRs"),
            spilled_vgprs: number(c"Spilled VGPRs"),
            spilled_sgprs: number(c"Spilled SGPRs"),
        },
        waves: number(c"Subgroups per SIMD"),
        bytes: number(c"Code size"),
    }
}

/// By the name of each pass's compute or fragment shader.
fn reports() -> BTreeMap<&'static str, Report> {
    let entry = load_vulkan().unwrap();
    let host = null_device(&entry);
    let device = statistics::Device::new(&host.instance, &host.device);
    // SAFETY: the handles are never destroyed.
    let gpu = unsafe { host.open() }.unwrap();
    let mut pipelines = Pipelines::new(gpu.clone());

    let target = vk::Format::R8G8B8A8_SRGB;
    let mut reports = BTreeMap::new();
    for in_compute in [false, true] {
        let renderer = ProgramList::of_renderer(target, in_compute, gpu.quirks, false);
        let atmosphere = ProgramList::of_atmosphere(target, in_compute, gpu.quirks);
        for (program, formats) in renderer.0.into_iter().chain(atmosphere.0) {
            let shader = program.shaders.last().unwrap();
            reports.entry(shader.name).or_insert_with(|| {
                let desc = PipelineDesc { program, variant: Variant::GENERAL, formats };
                report(&device, pipelines.get(desc).unwrap().raw, shader.stage())
            });
        }
    }
    reports
}

#[test]
#[ignore = "scripts/shader-cost runs it"]
fn every_compute_shader_fits_its_budget() {
    let family = std::env::var("RADV_FORCE_FAMILY").expect("scripts/shader-cost names a GPU");
    let reports = reports();
    println!("\n{family:<24}  VGPRs  spilled VGPRs  spilled SGPRs  waves a SIMD   bytes");
    for (name, Report { cost, waves, bytes }) in &reports {
        let Cost { vgprs, spilled_vgprs, spilled_sgprs } = cost;
        println!("{name:<24}{vgprs:>7}{spilled_vgprs:>15}{spilled_sgprs:>15}{waves:>14}{bytes:>8}");
    }
    if family != "navi21" {
        return;
    }

    for (name, _) in OVER_BUDGET {
        assert!(!reports[name].cost.fits(BUDGET), "{name} now fits, so take it off the list");
    }
    for (name, Report { cost, .. }) in reports.iter().filter(|(name, _)| name.ends_with(".comp")) {
        let excused = OVER_BUDGET.iter().find(|(other, _)| other == name);
        let limit = excused.map_or(BUDGET, |&(_, limit)| limit);
        assert!(cost.fits(limit), "{name} takes {cost:?}, and may take {limit:?}");
    }
}
