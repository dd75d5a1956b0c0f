//! All that touches zonelight's renderer: it borrows wgpu's device, an encoder and four textures.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use wgpu::{TextureFormat, TextureUses, hal::api::Vulkan};
use zonelight::{
    Atmosphere, Frame, GBuffer, HostDevice, HostImage, HostShadow, HostShadowMap, ImageState,
    Projection,
    ash::vk,
    glam::{Mat4, Vec3},
};

use crate::{
    Result,
    engine::Engine,
    world::{SHADOW_DISTANCE, World},
};

const NOT_VULKAN: &str = "wgpu is not running on Vulkan";

pub struct Air {
    atmosphere: Atmosphere,
    /// Of the last frame that was submitted. They count from 1.
    serial: u64,
    completed: Arc<AtomicU64>,
    /// Last, so that it outlives the atmosphere.
    device: wgpu::Device,
}

impl Air {
    /// `device` is from `device::open`.
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        // SAFETY: the device meets the requirements. This keeps it alive, and waits for it on drop.
        let atmosphere = unsafe {
            let raw = device.as_hal::<Vulkan>().ok_or(NOT_VULKAN)?;
            let instance = raw.shared_instance().raw_instance();
            let (physical, family) = (raw.raw_physical_device(), raw.queue_family_index());
            Atmosphere::new(HostDevice::new(instance, physical, raw.raw_device(), family))?
        };
        Ok(Self { atmosphere, serial: 0, completed: Arc::default(), device: device.clone() })
    }

    /// Lays the air over what the engine has submitted, into its `picture`.
    pub fn submit(&mut self, queue: &wgpu::Queue, world: &World, engine: &Engine) -> Result {
        // wgpu does not see raw commands. So it first puts each texture in a known state, which
        // also keeps them alive for this submission, and zonelight leaves them in that state.
        let views = [&engine.light, &engine.depth, &engine.shadow_map, &engine.picture];
        let mut before = self.device.create_command_encoder(&Default::default());
        before.transition_resources(std::iter::empty(), views.into_iter().map(as_attachment));

        // An encoder takes either raw commands or wgpu's, and not both.
        let mut raw = self.device.create_command_encoder(&Default::default());
        // SAFETY: the command buffer is recording, and is left so.
        unsafe {
            raw.as_hal_mut::<Vulkan, _, _>(|encoder| {
                self.record(encoder.ok_or(NOT_VULKAN)?.raw_handle(), world, engine)
            })
        }?;
        queue.submit([before.finish(), raw.finish()]);

        self.serial += 1;
        let (serial, completed) = (self.serial, self.completed.clone());
        queue.on_submitted_work_done(move || _ = completed.fetch_max(serial, Ordering::Release));
        Ok(())
    }

    fn record(&mut self, commands: vk::CommandBuffer, world: &World, engine: &Engine) -> Result {
        let completed = Some(self.completed.load(Ordering::Acquire)).filter(|&serial| serial > 0);
        let frame = Frame::new(commands, self.serial + 1, completed);
        let camera =
            world.camera.with_projection(Projection::Matrix(y_down(engine.clip_from_view)));

        let cascade = HostShadowMap::new(lend(&engine.shadow_map)?, y_down(engine.sun_from_world));
        let cascades = [cascade.with_end(SHADOW_DISTANCE)];
        let shadows = [HostShadow::new(world.sun, &cascades).with_cascade_fade(0.1)];
        let (light, target) = (lend(&engine.light)?, lend(&engine.picture)?);
        let gbuffer = GBuffer::lit(lend(&engine.depth)?, light).with_sky(light);

        // SAFETY: the frame is submitted next, after the textures are put in these states.
        unsafe {
            let mut air = self.atmosphere.begin(&frame, &world.scene)?;
            air.view_with_shadows(&camera, target.size, &shadows)?.resolve(&gbuffer, &target)?;
            air.finish();
        }
        Ok(())
    }
}

impl Drop for Air {
    fn drop(&mut self) {
        if let Err(error) = self.device.poll(wgpu::PollType::wait_indefinitely()) {
            eprintln!("waiting for the last frames: {error}");
        }
    }
}

/// wgpu's clip space has y up, and Vulkan's has it down.
fn y_down(projection: Mat4) -> Mat4 {
    Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)) * projection
}

fn as_attachment(view: &wgpu::TextureView) -> wgpu::TextureTransition<&wgpu::Texture> {
    let state = match view.texture().format().has_depth_aspect() {
        true => TextureUses::DEPTH_STENCIL_WRITE,
        false => TextureUses::COLOR_TARGET,
    };
    wgpu::TextureTransition { texture: view.texture(), selector: None, state }
}

/// A texture that is in the state [`as_attachment`] gives.
fn lend(view: &wgpu::TextureView) -> Result<HostImage> {
    let texture = view.texture();
    let (format, state) = match texture.format() {
        TextureFormat::Depth32Float => (vk::Format::D32_SFLOAT, ImageState::DEPTH_ATTACHMENT),
        TextureFormat::Rgba16Float => {
            (vk::Format::R16G16B16A16_SFLOAT, ImageState::COLOR_ATTACHMENT)
        }
        TextureFormat::Rgba8UnormSrgb => (vk::Format::R8G8B8A8_SRGB, ImageState::COLOR_ATTACHMENT),
        other => return Err(format!("{other:?} is not among this engine's formats").into()),
    };
    // SAFETY: the handles are only borrowed.
    let (image, view) = unsafe {
        let image = texture.as_hal::<Vulkan>().ok_or(NOT_VULKAN)?.raw_handle();
        (image, view.as_hal::<Vulkan>().ok_or(NOT_VULKAN)?.raw_handle())
    };
    Ok(HostImage::new(image, view, format, [texture.width(), texture.height()], [state; 2]))
}
