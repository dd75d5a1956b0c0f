//! Draws scenes to a window.

use std::sync::Arc;

use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle};

use super::{
    Device, DeviceOptions, Shot,
    frame_driver::FrameDriver,
    instance::VulkanInstance,
    queue::Queue,
    swapchain::{Surface, Swapchain},
};
use crate::{
    atmosphere::Stats,
    error::{Called, RenderError, Result},
    gpu::{Access, ImageRef, Tracker},
    host::{Frame, ImageState},
    scene::Scene,
};

const FRAMES_IN_FLIGHT: u32 = 2;

/// A renderer with a swapchain, on a window of winit's or any other with raw handles.
// Fields drop in order.
pub struct Window {
    swapchain: Option<Swapchain>,
    driver: FrameDriver,
    surface: Surface,
    format: ash::vk::Format,
    /// The size that the swapchain was made for, which may differ from its own.
    asked: UVec2,
    #[cfg(all(unix, not(target_vendor = "apple")))]
    x11: Option<super::x11::MapState>,
    _window: Arc<dyn Send + Sync>,
}

impl Window {
    /// Makes a device that can draw to `window`, and holds the window open.
    pub fn new<W>(window: Arc<W>, options: DeviceOptions) -> std::result::Result<Self, RenderError>
    where
        W: HasDisplayHandle + HasWindowHandle + Send + Sync + 'static,
    {
        let unusable =
            |error| RenderError::Unsupported(format!("the window cannot be drawn to: {error}"));
        let display = window.display_handle().map_err(unusable)?.as_raw();
        let handle = window.window_handle().map_err(unusable)?.as_raw();
        // RenderDoc's layer has no Wayland surface.
        let is_wayland = matches!(display, RawDisplayHandle::Wayland(_));
        let for_instance = options.with_renderdoc(options.renderdoc && !is_wayland);
        let extensions = ash_window::enumerate_required_extensions(display)
            .called("enumerate_required_extensions", "the window")?;
        let instance = Arc::new(VulkanInstance::new(&for_instance, extensions)?);
        // SAFETY: the window is kept, and dropped after the surface.
        let surface = unsafe { Surface::new(&instance, display, handle) }?;
        let device = Device::on(
            instance,
            options,
            Some(&|physical, family| surface.is_served_by(physical, family)),
        )?;
        let format = surface.format(&device)?;
        let driver = FrameDriver::new(&device, FRAMES_IN_FLIGHT)?;
        Ok(Self {
            swapchain: None,
            driver,
            surface,
            format,
            asked: UVec2::ZERO,
            #[cfg(all(unix, not(target_vendor = "apple")))]
            x11: super::x11::MapState::new(handle),
            _window: window,
        })
    }

    /// Its device.
    pub fn device(&self) -> &Device {
        &self.driver.device
    }

    /// As [`Renderer::prepare`](crate::Renderer::prepare).
    pub fn prepare(&mut self, scene: &Scene) -> std::result::Result<(), RenderError> {
        self.driver.prepare(scene, self.format)
    }

    /// Times, counts and memory.
    pub fn stats(&self) -> &Stats {
        self.driver.renderer.stats()
    }

    /// Whether X11 has taken the window off the screen, as it does to one that is minimised or on
    /// another desktop. winit does not report that, and frames drawn then are wasted. Elsewhere it
    /// is `false`.
    pub fn is_unmapped(&self) -> bool {
        cfg_select! {
            all(unix, not(target_vendor = "apple")) => {
                self.x11.as_ref().is_some_and(|state| state.is_unmapped())
            }
            _ => false,
        }
    }

    /// Draws a frame for a window that is now `size` pixels, and says whether it was shown. None is
    /// while the window has no area, and one may be missed as it is resized.
    pub fn draw(
        &mut self,
        scene: &Scene,
        shot: &Shot<'_>,
        size: impl Into<UVec2>,
    ) -> std::result::Result<bool, RenderError> {
        let size = size.into();
        shot.check()?;
        if std::mem::replace(&mut self.asked, size) != size {
            self.swapchain = None;
        }
        if self.swapchain.is_none() && size.min_element() > 0 {
            self.swapchain = Swapchain::new(
                &self.driver.device,
                &self.driver.recorder.gpu,
                &self.surface,
                (self.format, size),
                FRAMES_IN_FLIGHT,
            )?;
        }
        // It is put back only if it still suits the window.
        let Some(swapchain) = self.swapchain.take() else { return Ok(false) };
        let frame = self.driver.begin()?;
        let Some(image) = swapchain.acquire(self.driver.queue.slot_index())? else {
            return Ok(false);
        };

        let semaphores = [
            swapchain.acquired[self.driver.queue.slot_index()],
            swapchain.images[image as usize].drawn,
        ];
        if let Err(error) = self.record(&frame, scene, shot, &swapchain, image) {
            // An empty frame takes the acquire's signal, so that its semaphore can be destroyed.
            self.driver.abandon();
            self.driver.begin()?;
            self.driver.queue.submit(Some(semaphores))?;
            return Err(error);
        }
        self.driver.queue.submit(Some(semaphores)).inspect_err(|_| self.driver.abandon())?;
        self.swapchain = swapchain.present(image)?.then_some(swapchain);
        self.driver.device.check().map(|()| true)
    }

    /// Lets go of the window, and then does as [`Device::close`].
    pub fn close(self) -> std::result::Result<(), RenderError> {
        let Self { swapchain, driver, surface, _window, .. } = self;
        let device = driver.device.clone();
        drop((swapchain, driver, surface));
        device.close()
    }

    fn record(
        &mut self,
        frame: &Frame,
        scene: &Scene,
        shot: &Shot<'_>,
        swapchain: &Swapchain,
        image: u32,
    ) -> Result {
        let image = &swapchain.images[image as usize];
        let tracker = Tracker::after(Access { stages: Queue::FIRST_WRITES, ..Access::default() });
        let target = ImageRef {
            raw: image.image,
            view: image.view,
            format: self.format,
            range: Swapchain::RANGE,
            tracker: &tracker,
        };
        self.driver.draw(frame, scene, shot, target, swapchain.size)?;
        self.driver.recorder.transition(target, [tracker.uses(), ImageState::PRESENT.access()]);
        self.driver.recorder.flush();
        Ok(())
    }
}
