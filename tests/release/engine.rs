//! A host's own Vulkan objects, in raw ash.

use std::{fs, path::Path};

use bytemuck::Pod;
use shaderc::{
    CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, SpirvVersion, TargetEnv,
};
use zonelight::{
    FEATURES_CONSTANT_ID, HostDevice, HostImage, ImageState, StageKind,
    ash::{self, vk},
    standalone::Device,
};
use zonelight_link_shaderc as _;

use crate::Result;

/// Pixels along each side of every image.
pub const SIDE: u32 = 16;

const INCLUDES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/include");

pub fn compile(source: &str, kind: ShaderKind) -> Result<Vec<u32>> {
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    options.set_target_spirv(SpirvVersion::V1_5);
    options.set_warnings_as_errors();
    options.set_include_callback(|name, _, _, _| {
        let content = fs::read_to_string(Path::new(INCLUDES).join(name));
        let content = content.map_err(|error| format!("{name}: {error}"))?;
        Ok(ResolvedInclude { resolved_name: name.into(), content })
    });
    let spirv = Compiler::new()?.compile_into_spirv(source, kind, "host", "main", Some(&options));
    Ok(spirv.map_err(|error| error.to_string())?.as_binary().to_vec())
}

#[derive(Clone, Copy)]
pub struct Image {
    raw: vk::Image,
    view: vk::ImageView,
    format: vk::Format,
    range: vk::ImageSubresourceRange,
}

impl Image {
    pub fn lend(&self, before: ImageState, after: ImageState) -> HostImage {
        HostImage::new(self.raw, self.view, self.format, [SIDE; 2], [before, after])
    }
}

pub struct Buffer {
    pub raw: vk::Buffer,
    mapped: *const [u8],
}

impl Buffer {
    /// The device must have finished with it.
    pub fn read<T: Pod>(&self) -> Vec<T> {
        // SAFETY: the memory stays mapped for as long as the engine lives.
        bytemuck::pod_collect_to_vec(unsafe { &*self.mapped })
    }
}

type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>);

/// Destroys all that it made when it is dropped.
pub struct Engine {
    pub device: ash::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
    cleanups: Vec<Box<dyn FnOnce()>>,
}

impl Engine {
    pub fn new(device: &Device) -> Self {
        let HostDevice { instance, physical, device, .. } = device.host();
        // SAFETY: the handles belong together.
        let memory = unsafe { instance.get_physical_device_memory_properties(physical) };
        Self { device, memory, cleanups: Vec::new() }
    }

    fn keep<T: Copy + 'static>(&mut self, object: T, destroy: Destroy<T>) -> T {
        let device = self.device.clone();
        // SAFETY: the tests wait for each frame, so nothing is in use when the engine is dropped.
        self.cleanups.push(Box::new(move || unsafe { destroy(&device, object, None) }));
        object
    }

    fn allocate(
        &mut self,
        needs: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let suits = |index: &u32| {
            needs.memory_type_bits >> index & 1 == 1
                && self.memory.memory_types[*index as usize].property_flags.contains(flags)
        };
        let index = (0..self.memory.memory_type_count).find(suits).ok_or("no memory type")?;
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the description is complete.
        let memory = unsafe { self.device.allocate_memory(&info, None) }?;
        Ok(self.keep(memory, ash::Device::free_memory))
    }

    pub fn image(&mut self, format: vk::Format) -> Result<Image> {
        use vk::{ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
        let (aspect, attachment) = match format {
            vk::Format::D32_SFLOAT => (Aspect::DEPTH, Usage::DEPTH_STENCIL_ATTACHMENT),
            _ => (Aspect::COLOR, Usage::COLOR_ATTACHMENT),
        };
        let range =
            vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(vk::Extent3D { width: SIDE, height: SIDE, depth: 1 })
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(attachment | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        // SAFETY: the descriptions are complete, and the memory meets the image's needs.
        unsafe {
            let raw = self.keep(self.device.create_image(&info, None)?, ash::Device::destroy_image);
            let needs = self.device.get_image_memory_requirements(raw);
            let memory = self.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
            self.device.bind_image_memory(raw, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default()
                .image(raw)
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format)
                .subresource_range(range);
            let view = self.device.create_image_view(&info, None)?;
            Ok(Image { raw, view: self.keep(view, ash::Device::destroy_image_view), format, range })
        }
    }

    pub fn buffer<T: Pod>(&mut self, items: &[T]) -> Result<Buffer> {
        use vk::{BufferUsageFlags as Usage, MemoryPropertyFlags as Memory};
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let info = vk::BufferCreateInfo::default()
            .size(bytes.len() as u64)
            .usage(Usage::STORAGE_BUFFER | Usage::TRANSFER_DST);
        // SAFETY: the description is complete, and the memory meets the buffer's needs.
        unsafe {
            let raw = self.device.create_buffer(&info, None)?;
            let raw = self.keep(raw, ash::Device::destroy_buffer);
            let needs = self.device.get_buffer_memory_requirements(raw);
            let memory = self.allocate(needs, Memory::HOST_VISIBLE | Memory::HOST_COHERENT)?;
            self.device.bind_buffer_memory(raw, memory, 0)?;
            let start = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?;
            let mapped = std::slice::from_raw_parts_mut(start.cast(), bytes.len());
            mapped.copy_from_slice(bytes);
            Ok(Buffer { raw, mapped })
        }
    }

    /// Fills an image, and leaves it as a `TRANSFER_DESTINATION`. A depth image takes the red.
    pub fn clear(&self, commands: vk::CommandBuffer, image: &Image, color: [f32; 4]) {
        let ImageState { layout, stages, access } = ImageState::TRANSFER_DESTINATION;
        let barriers = [vk::ImageMemoryBarrier2::default()
            .dst_stage_mask(stages)
            .dst_access_mask(access)
            .new_layout(layout)
            .image(image.raw)
            .subresource_range(image.range)];
        let dependency = vk::DependencyInfo::default().image_memory_barriers(&barriers);
        let ranges = [image.range];
        // SAFETY: the buffer is recording, outside any rendering.
        unsafe {
            self.device.cmd_pipeline_barrier2(commands, &dependency);
            if image.format == vk::Format::D32_SFLOAT {
                let value = vk::ClearDepthStencilValue { depth: color[0], stencil: 0 };
                self.device
                    .cmd_clear_depth_stencil_image(commands, image.raw, layout, &value, &ranges);
            } else {
                let value = vk::ClearColorValue { float32: color };
                self.device.cmd_clear_color_image(commands, image.raw, layout, &value, &ranges);
            }
        }
    }

    /// The image must have been left as a `TRANSFER_SOURCE`.
    pub fn copy_out(&self, commands: vk::CommandBuffer, image: &Image, to: &Buffer) {
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(image.range.aspect_mask);
        let regions = [vk::BufferImageCopy::default()
            .image_subresource(layers.layer_count(1))
            .image_extent(vk::Extent3D { width: SIDE, height: SIDE, depth: 1 })];
        let layout = ImageState::TRANSFER_SOURCE.layout;
        // SAFETY: the buffer is recording, outside any rendering.
        unsafe {
            self.device.cmd_copy_image_to_buffer(commands, image.raw, layout, to.raw, &regions)
        }
    }

    /// Ends a frame whose buffers are then read.
    pub fn show_to_cpu(&self, commands: vk::CommandBuffer) {
        let barriers = [vk::MemoryBarrier2::default()
            .src_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .src_access_mask(vk::AccessFlags2::MEMORY_WRITE)
            .dst_stage_mask(vk::PipelineStageFlags2::HOST)
            .dst_access_mask(vk::AccessFlags2::HOST_READ)];
        let dependency = vk::DependencyInfo::default().memory_barriers(&barriers);
        // SAFETY: the buffer is recording, outside any rendering.
        unsafe { self.device.cmd_pipeline_barrier2(commands, &dependency) };
    }

    /// A set whose one binding is `buffer`, for compute shaders.
    pub fn storage_set(
        &mut self,
        buffer: &Buffer,
    ) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let ty = vk::DescriptorType::STORAGE_BUFFER;
        let bindings = [vk::DescriptorSetLayoutBinding::default()
            .descriptor_type(ty)
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::COMPUTE)];
        let sizes = [vk::DescriptorPoolSize { ty, descriptor_count: 1 }];
        let buffers =
            [vk::DescriptorBufferInfo::default().buffer(buffer.raw).range(vk::WHOLE_SIZE)];
        // SAFETY: the descriptions are complete.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let layout = self.device.create_descriptor_set_layout(&info, None)?;
            let layouts = [self.keep(layout, ash::Device::destroy_descriptor_set_layout)];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = self.device.create_descriptor_pool(&info, None)?;
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(self.keep(pool, ash::Device::destroy_descriptor_pool))
                .set_layouts(&layouts);
            let set = self.device.allocate_descriptor_sets(&info)?[0];
            let write = vk::WriteDescriptorSet::default().dst_set(set).descriptor_type(ty);
            self.device.update_descriptor_sets(&[write.buffer_info(&buffers)], &[]);
            Ok((layout, set))
        }
    }

    /// With 128 bytes of push constants for the vertex shader.
    pub fn pipeline_layout(
        &mut self,
        sets: &[vk::DescriptorSetLayout],
    ) -> Result<vk::PipelineLayout> {
        let pushed =
            [vk::PushConstantRange::default().stage_flags(vk::ShaderStageFlags::VERTEX).size(128)];
        let info =
            vk::PipelineLayoutCreateInfo::default().set_layouts(sets).push_constant_ranges(&pushed);
        // SAFETY: the description is complete.
        let layout = unsafe { self.device.create_pipeline_layout(&info, None) }?;
        Ok(self.keep(layout, ash::Device::destroy_pipeline_layout))
    }

    fn stage(
        &mut self,
        source: &str,
        kind: ShaderKind,
    ) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
        let stage = match kind {
            ShaderKind::Vertex => vk::ShaderStageFlags::VERTEX,
            ShaderKind::Fragment => vk::ShaderStageFlags::FRAGMENT,
            _ => vk::ShaderStageFlags::COMPUTE,
        };
        let spirv = compile(source, kind)?;
        let info = vk::ShaderModuleCreateInfo::default().code(&spirv);
        // SAFETY: the compiler made valid SPIR-V.
        let module = unsafe { self.device.create_shader_module(&info, None) }?;
        let module = self.keep(module, ash::Device::destroy_shader_module);
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
    }

    /// `ZL_FEATURES` is left alone.
    pub fn compute_pipeline(
        &mut self,
        layout: vk::PipelineLayout,
        source: &str,
    ) -> Result<vk::Pipeline> {
        let stage = self.stage(source, ShaderKind::Compute)?;
        let infos = [vk::ComputePipelineCreateInfo::default().layout(layout).stage(stage)];
        // SAFETY: the description is complete.
        let built =
            unsafe { self.device.create_compute_pipelines(Default::default(), &infos, None) };
        Ok(self.keep(built.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline))
    }

    /// Draws `quad.vert` into one of the renderer's stages, as the manual's table says to.
    pub fn stage_pipeline(
        &mut self,
        layout: vk::PipelineLayout,
        kind: StageKind,
        features: u32,
        fragment: Option<&str>,
    ) -> Result<vk::Pipeline> {
        use vk::{BlendFactor, DynamicState};
        let entries =
            [vk::SpecializationMapEntry { constant_id: FEATURES_CONSTANT_ID, offset: 0, size: 4 }];
        let features = features.to_ne_bytes();
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&features);
        let mut stages = vec![self.stage(include_str!("shaders/quad.vert"), ShaderKind::Vertex)?];
        if let Some(source) = fragment {
            stages.push(self.stage(source, ShaderKind::Fragment)?.specialization_info(&constants));
        }

        let is_blended = kind == StageKind::Blended;
        let vertices = vk::PipelineVertexInputStateCreateInfo::default();
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .depth_clamp_enable(fragment.is_none())
            .depth_bias_enable(true)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(!is_blended);
        let blend = vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(is_blended)
            .src_color_blend_factor(BlendFactor::ONE)
            .dst_color_blend_factor(BlendFactor::ONE_MINUS_SRC_ALPHA)
            .color_write_mask(vk::ColorComponentFlags::RGBA);
        let blends = vec![blend; kind.color_formats().len()];
        let blends = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
            DynamicState::VIEWPORT,
            DynamicState::SCISSOR,
            DynamicState::DEPTH_COMPARE_OP,
            DynamicState::DEPTH_BIAS,
        ]);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(kind.color_formats())
            .depth_attachment_format(kind.depth_format());
        let infos = [vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&vertices)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blends)
            .dynamic_state(&dynamic)
            .layout(layout)
            .push_next(&mut rendering)];
        // SAFETY: the description is complete.
        let built =
            unsafe { self.device.create_graphics_pipelines(Default::default(), &infos, None) };
        Ok(self.keep(built.map_err(|(_, error)| error)?[0], ash::Device::destroy_pipeline))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.cleanups.drain(..).rev().for_each(|cleanup| cleanup());
    }
}
