//! What some drivers need done another way. Other devices pay nothing for any of it.

use ash::vk;

#[derive(Debug, Clone, Copy)]
pub struct Quirks {
    /// Shaders read a storage buffer one lane at a time, and a texel buffer three times as fast.
    /// So shading reads its tables through texel views: see `detail/texel_reads.glsl`.
    pub slow_storage_reads: bool,
    /// A fragment shader gathers each uniform lane by lane. So the resolve takes the view as flat
    /// inputs: see `carried_view.glsl`, which relies on texel views too.
    pub slow_uniform_reads: bool,
    /// A workgroup costs so much to start and to synchronise that one for each tile makes binning
    /// ten times slower. So a thread takes a tile: see `bin_tiles_serial.comp`.
    pub slow_workgroups: bool,
    /// It draws in software, where a depth pyramid takes a twentieth of a frame. So occlusion
    /// culling rests while it finds little.
    pub slow_depth_pyramid: bool,
}

impl Quirks {
    pub fn of(device: &vk::PhysicalDeviceProperties) -> Self {
        let is_lavapipe = device.vendor_id == vk::VendorId::MESA.as_raw() as u32
            && device.device_type == vk::PhysicalDeviceType::CPU;
        let is_old_lavapipe = is_lavapipe && vk::api_version_major(device.driver_version) < 24;
        Self {
            slow_storage_reads: is_old_lavapipe,
            slow_uniform_reads: is_old_lavapipe,
            slow_workgroups: is_old_lavapipe,
            slow_depth_pyramid: device.device_type == vk::PhysicalDeviceType::CPU,
        }
    }
}
