//! Images and buffers, each with an allocation of its own.

use bytemuck::Pod;
use image::RgbaImage;
use zonelight::{
    HostImage, ImageState,
    ash::{
        Device,
        vk::{self, Format, ImageAspectFlags as Aspect, ImageUsageFlags as Usage},
    },
    glam::UVec2,
};

use super::{Gpu, Result};

#[derive(Debug, Clone, Copy)]
pub struct Image {
    pub raw: vk::Image,
    pub view: vk::ImageView,
    pub format: Format,
    pub size: UVec2,
}

impl Image {
    /// The image as zonelight borrows it: how it is now, and how the engine wants it back.
    pub fn lend(&self, before: ImageState, after: ImageState) -> HostImage {
        HostImage::new(self.raw, self.view, self.format, self.size, [before, after])
    }

    pub fn range(&self) -> vk::ImageSubresourceRange {
        vk::ImageSubresourceRange::default()
            .aspect_mask(aspect(self.format))
            .level_count(1)
            .layer_count(1)
    }
}

fn aspect(format: Format) -> Aspect {
    if matches!(format, Format::D16_UNORM | Format::D32_SFLOAT) {
        Aspect::DEPTH
    } else {
        Aspect::COLOR
    }
}

/// Memory that the CPU can read and write.
#[derive(Debug, Clone, Copy)]
pub struct Buffer {
    pub raw: vk::Buffer,
    mapped: *mut [u8],
}

impl Buffer {
    /// The device must not be using the buffer.
    pub fn write<T: Pod>(&self, items: &[T]) {
        let bytes = bytemuck::cast_slice(items);
        // SAFETY: the memory stays mapped, and no other reference to it outlives a call.
        let memory = unsafe { &mut *self.mapped };
        memory[..bytes.len()].copy_from_slice(bytes);
    }

    pub fn read<T: Pod>(&self) -> Vec<T> {
        // SAFETY: as for writing.
        bytemuck::pod_collect_to_vec(unsafe { &*self.mapped })
    }
}

impl Gpu {
    /// An image that can be drawn to, sampled and copied.
    pub fn image(&self, format: Format, size: impl Into<UVec2>) -> Result<Image> {
        self.multisampled(format, size, vk::SampleCountFlags::TYPE_1)
    }

    pub fn multisampled(
        &self,
        format: Format,
        size: impl Into<UVec2>,
        samples: vk::SampleCountFlags,
    ) -> Result<Image> {
        let (device, size) = (&self.device, size.into());
        let is_depth = aspect(format) == Aspect::DEPTH;
        let drawn =
            if is_depth { Usage::DEPTH_STENCIL_ATTACHMENT } else { Usage::COLOR_ATTACHMENT };
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(samples)
            .usage(drawn | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        // SAFETY: the descriptions are complete, and the memory meets the image's needs.
        unsafe {
            let raw = self.keep(device.create_image(&info, None)?, Device::destroy_image);
            let needs = device.get_image_memory_requirements(raw);
            device.bind_image_memory(
                raw,
                self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?,
                0,
            )?;
            let image = Image { raw, view: vk::ImageView::null(), format, size };
            let info = vk::ImageViewCreateInfo::default()
                .image(raw)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(image.range());
            let view =
                self.keep(device.create_image_view(&info, None)?, Device::destroy_image_view);
            Ok(Image { view, ..image })
        }
    }

    /// A buffer of `items`, for vertices, indices, shaders or copies.
    pub fn buffer<T: Pod>(&self, items: &[T]) -> Result<Buffer> {
        use vk::{BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};
        let (device, size) = (&self.device, size_of_val(items));
        let drawn = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER | Usage::STORAGE_BUFFER;
        let usage = drawn | Usage::TRANSFER_SRC | Usage::TRANSFER_DST;
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        // SAFETY: the description is complete, and the memory meets the buffer's needs.
        let buffer = unsafe {
            let raw = self.keep(device.create_buffer(&info, None)?, Device::destroy_buffer);
            let needs = device.get_buffer_memory_requirements(raw);
            let memory = self.allocate(needs, Memory::HOST_VISIBLE | Memory::HOST_COHERENT)?;
            device.bind_buffer_memory(raw, memory, 0)?;
            let start = device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            Buffer { raw, mapped: std::ptr::slice_from_raw_parts_mut(start.cast(), size) }
        };
        buffer.write(items);
        Ok(buffer)
    }

    pub fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        // SAFETY: the handles belong together.
        let memory = unsafe { self.instance.get_physical_device_memory_properties(self.physical) };
        let (index, _) = (0..)
            .zip(memory.memory_types_as_slice())
            .find(|(index, kind)| {
                needs.memory_type_bits >> index & 1 != 0 && kind.property_flags.contains(flags)
            })
            .ok_or("no memory type will do")?;
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the description is complete.
        Ok(self.keep(unsafe { self.device.allocate_memory(&info, None) }?, Device::free_memory))
    }

    pub fn transition(
        &self,
        commands: vk::CommandBuffer,
        image: &Image,
        before: ImageState,
        after: ImageState,
    ) {
        self.transition_range(commands, (image.raw, image.range()), before, after);
    }

    pub fn transition_range(
        &self,
        commands: vk::CommandBuffer,
        (image, range): (vk::Image, vk::ImageSubresourceRange),
        before: ImageState,
        after: ImageState,
    ) {
        let barriers = [vk::ImageMemoryBarrier2::default()
            .src_stage_mask(before.stages)
            .src_access_mask(before.access)
            .old_layout(before.layout)
            .dst_stage_mask(after.stages)
            .dst_access_mask(after.access)
            .new_layout(after.layout)
            .image(image)
            .subresource_range(range)];
        let info = vk::DependencyInfo::default().image_memory_barriers(&barriers);
        // SAFETY: the buffer is recording, outside any rendering.
        unsafe { self.device.cmd_pipeline_barrier2(commands, &info) };
    }

    /// Lets the CPU see what was written to buffers, once the commands have finished.
    pub fn show_to_cpu(&self, commands: vk::CommandBuffer) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::HOST_READ)];
        let info = vk::DependencyInfo::default().memory_barriers(&barriers);
        // SAFETY: the buffer is recording, outside any rendering.
        unsafe { self.device.cmd_pipeline_barrier2(commands, &info) };
    }

    /// Copies an image that was left as a `TRANSFER_SOURCE` to a buffer that holds it.
    pub fn copy_out(&self, commands: vk::CommandBuffer, image: &Image, to: &Buffer) {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(aspect(image.format));
        let region = vk::BufferImageCopy::default()
            .image_subresource(layers.layer_count(1))
            .image_extent(vk::Extent3D { width: image.size.x, height: image.size.y, depth: 1 });
        let layout = ImageState::TRANSFER_SOURCE.layout;
        // SAFETY: the buffer is recording, and the image is in that layout.
        unsafe {
            self.device.cmd_copy_image_to_buffer(commands, image.raw, layout, to.raw, &[region])
        };
        self.show_to_cpu(commands);
    }

    /// The texels, each a `T`, of an image that was left as a `TRANSFER_SOURCE`.
    pub fn texels<T: Pod>(&self, image: &Image) -> Result<Vec<T>> {
        // Its buffer goes when this does.
        let brief = Self::new(&self.instance, self.physical, &self.device, self.family);
        let buffer = brief.buffer(&vec![T::zeroed(); image.size.element_product() as usize])?;
        brief.run(|commands| self.copy_out(commands, image, &buffer))?;
        Ok(buffer.read())
    }

    /// The same for 8-bit RGBA.
    pub fn picture(&self, image: &Image) -> Result<RgbaImage> {
        let bytes = self.texels::<[u8; 4]>(image)?.into_flattened();
        Ok(RgbaImage::from_raw(image.size.x, image.size.y, bytes).expect("every texel was read"))
    }
}
