//! A window's surface, and its swapchain at one size.

use std::sync::Arc;

use ash::{khr, vk};
use glam::UVec2;
use raw_window_handle::{RawDisplayHandle, RawWindowHandle};

use super::{Device, instance::VulkanInstance};
use crate::{
    error::{Called, RenderError, Result},
    gpu::Context,
    layout::output::OutputEncoding,
};

pub struct Surface {
    raw: vk::SurfaceKHR,
    api: khr::surface::Instance,
    _instance: Arc<VulkanInstance>,
}

impl Surface {
    /// # Safety
    ///
    /// The window outlives the surface.
    pub unsafe fn new(
        instance: &Arc<VulkanInstance>,
        display: RawDisplayHandle,
        window: RawWindowHandle,
    ) -> Result<Self> {
        // SAFETY: the instance has the extensions that this display needs.
        let created = unsafe {
            ash_window::create_surface(&instance.entry, &instance.raw, display, window, None)
        };
        let api = khr::surface::Instance::new(&instance.entry, &instance.raw);
        Ok(Self {
            raw: created.called("vkCreateSurfaceKHR", "the window")?,
            api,
            _instance: instance.clone(),
        })
    }

    pub fn is_served_by(&self, physical: vk::PhysicalDevice, family: u32) -> bool {
        // SAFETY: the handles are one instance's.
        unsafe {
            self.api.get_physical_device_surface_support(physical, family, self.raw) == Ok(true)
        }
    }

    /// UNORM where there is a choice, since the dither is then added to the very values stored.
    pub fn format(&self, device: &Device) -> Result<vk::Format> {
        // SAFETY: the device can present to the surface.
        let offered =
            unsafe { self.api.get_physical_device_surface_formats(device.0.physical, self.raw) };
        let offered = offered.called("vkGetPhysicalDeviceSurfaceFormatsKHR", "the window")?;
        let srgb = offered
            .iter()
            .filter(|offer| offer.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR)
            .map(|offer| offer.format);
        let usable = srgb.filter_map(|format| {
            Some((
                format,
                OutputEncoding::for_format(format)
                    .ok()
                    .filter(|encoding| !encoding.options.is_empty())?,
            ))
        });
        let best = usable.min_by_key(|(_, finish)| (finish.options, finish.step < 1.0 / 256.0));
        best.map(|(format, _)| format)
            .ok_or_else(|| RenderError::Unsupported("the window offers no sRGB format".into()))
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: its swapchain has gone.
        unsafe { self.api.destroy_surface(self.raw, None) };
    }
}

pub struct Presentable {
    pub image: vk::Image,
    pub view: vk::ImageView,
    /// One for each image, since nothing says when a present has finished with its semaphore but
    /// acquiring that image again.
    pub drawn: vk::Semaphore,
}

pub struct Swapchain {
    pub size: UVec2,
    pub images: Vec<Presentable>,
    /// One for each frame in flight.
    pub acquired: Vec<vk::Semaphore>,
    raw: vk::SwapchainKHR,
    api: khr::swapchain::Device,
    device: Device,
}

impl Swapchain {
    /// `None` while the window has no area. The surface must have no other swapchain.
    pub fn new(
        device: &Device,
        gpu: &Context,
        surface: &Surface,
        (format, size): (vk::Format, UVec2),
        frames_in_flight: u32,
    ) -> Result<Option<Self>> {
        // SAFETY: the device can present to the surface.
        let offered = unsafe {
            surface.api.get_physical_device_surface_capabilities(device.0.physical, surface.raw)
        };
        let offered = offered.called("vkGetPhysicalDeviceSurfaceCapabilitiesKHR", "the window")?;
        let [current, least, most] =
            [offered.current_extent, offered.min_image_extent, offered.max_image_extent]
                .map(|it| UVec2::new(it.width, it.height));
        let size = if current.x == u32::MAX { size.max(least).min(most) } else { current };
        if size.min_element() == 0 {
            return Ok(None);
        }
        let alphas = offered.supported_composite_alpha.as_raw();
        // The picture is drawn upright, so on a turned screen the compositor must turn it.
        let transform = Some(vk::SurfaceTransformFlagsKHR::IDENTITY)
            .filter(|&upright| offered.supported_transforms.contains(upright));
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(
                (offered.min_image_count + 1)
                    .min(offered.max_image_count.checked_sub(1).map_or(u32::MAX, |most| most + 1)),
            )
            .image_format(format)
            .image_extent(vk::Extent2D { width: size.x, height: size.y })
            .image_array_layers(1)
            .image_usage(vk::ImageUsageFlags::COLOR_ATTACHMENT)
            .pre_transform(transform.unwrap_or(offered.current_transform))
            // The lowest bit is `OPAQUE`, if that is offered.
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alphas & alphas.wrapping_neg()))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true);

        let raw = &device.0.raw;
        let api = khr::swapchain::Device::new(&device.0.instance.raw, &device.0.raw);
        // SAFETY: the surface offers each value, and all that is made drops with the result.
        unsafe {
            let created =
                api.create_swapchain(&info, None).called("vkCreateSwapchainKHR", "the window")?;
            let (images, acquired) = Default::default();
            let mut chain =
                Self { size, images, acquired, raw: created, api, device: device.clone() };
            gpu.name(created, "swapchain");
            let semaphore = |name| {
                raw.create_semaphore(&Default::default(), None)
                    .called("vkCreateSemaphore", name)
                    .inspect(|&made| gpu.name(made, name))
            };
            for _ in 0..frames_in_flight {
                chain.acquired.push(semaphore("image acquired")?);
            }
            for image in chain
                .api
                .get_swapchain_images(created)
                .called("vkGetSwapchainImagesKHR", "the window")?
            {
                let made = chain.images.push_mut(Presentable {
                    image,
                    view: Default::default(),
                    drawn: semaphore("image drawn")?,
                });
                let info = vk::ImageViewCreateInfo::default()
                    .image(image)
                    .view_type(vk::ImageViewType::TYPE_2D)
                    .format(format)
                    .subresource_range(Self::RANGE);
                made.view =
                    raw.create_image_view(&info, None).called("vkCreateImageView", "the window")?;
                gpu.name(image, "window");
                gpu.name(made.view, "window");
            }
            Ok(Some(chain))
        }
    }

    pub const RANGE: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
        aspect_mask: vk::ImageAspectFlags::COLOR,
        base_mip_level: 0,
        level_count: 1,
        base_array_layer: 0,
        layer_count: 1,
    };

    /// The next image, or `None` if the swapchain no longer suits the window.
    pub fn acquire(&self, frame: usize) -> Result<Option<u32>> {
        // SAFETY: the frame that last waited for this semaphore has finished.
        match unsafe {
            self.api.acquire_next_image(self.raw, u64::MAX, self.acquired[frame], vk::Fence::null())
        } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(None),
            acquired => Ok(Some(acquired.called("vkAcquireNextImageKHR", "the window")?.0)),
        }
    }

    /// Says whether the swapchain still suits the window.
    pub fn present(&self, image: u32) -> Result<bool> {
        let waits = [self.images[image as usize].drawn];
        let chains = [self.raw];
        let images = [image];
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&chains)
            .image_indices(&images);
        // SAFETY: the image was acquired, and the frame that signals its semaphore was submitted.
        match self.device.with_queue(|queue| unsafe { self.api.queue_present(queue, &info) }) {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => Ok(false),
            presented => Ok(!presented.called("vkQueuePresentKHR", "the window")?),
        }
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        let raw = &self.device.0.raw;
        // SAFETY: once the queue is idle nothing uses these, and a null view may be destroyed.
        unsafe {
            if let Err(error) = self.device.with_queue(|queue| raw.queue_wait_idle(queue)) {
                log::error!("waiting for the window: {error}");
            }
            self.images.iter().for_each(|image| raw.destroy_image_view(image.view, None));
            self.api.destroy_swapchain(self.raw, None);
            let semaphores =
                self.images.iter().map(|image| image.drawn).chain(self.acquired.iter().copied());
            semaphores.for_each(|semaphore| raw.destroy_semaphore(semaphore, None));
        }
    }
}
