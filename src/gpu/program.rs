//! A pass's shaders and fixed state, and the pipelines that are built from them.

use ash::vk;

use super::{Gpu, Owned, SetLayout, aspect_of, shader::Shader};
use crate::error::Result;

/// The `constant_id` of a pass's own `OPTIONS`.
const OPTIONS_ID: u32 = 0;
/// That of `ZL_OLD_LAVAPIPE`.
const OLD_LAVAPIPE_ID: u32 = 2001;

#[derive(Debug)]
pub struct Program {
    pub name: &'static str,
    pub shaders: &'static [&'static Shader],
    pub sets: &'static [&'static SetLayout],
    /// The features that change its code. Others never cause a new variant.
    pub features: u32,
    /// `None` for a compute program.
    pub raster: Option<Raster>,
}

/// Viewport, culling, winding, the depth test's sense and its bias are all dynamic.
#[derive(Debug, Clone, Copy)]
pub struct Raster {
    /// Their attributes take locations in order, from 0.
    pub streams: &'static [VertexStream],
    pub topology: vk::PrimitiveTopology,
    pub blend: Blend,
    pub depth_write: bool,
    /// For shadows: keeps what lies before the near plane, and applies the depth bias.
    pub depth_clamp: bool,
}

impl Raster {
    pub const OPAQUE: Self = Self {
        streams: &[],
        topology: vk::PrimitiveTopology::TRIANGLE_LIST,
        blend: Blend::Replace,
        depth_write: true,
        depth_clamp: false,
    };
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Blend {
    Replace,
    Premultiplied,
}

#[derive(Debug, Clone, Copy)]
pub struct VertexStream {
    pub stride: usize,
    pub rate: vk::VertexInputRate,
    /// Each one's format and offset.
    pub attributes: &'static [(vk::Format, usize)],
}

/// Of a pass's attachments. Those that it lacks are `UNDEFINED`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Formats {
    pub colors: [vk::Format; 2],
    pub depth: vk::Format,
}

impl Formats {
    pub const fn new(color: vk::Format, depth: vk::Format) -> Self {
        Self { colors: [color, vk::Format::UNDEFINED], depth }
    }

    pub const fn color(format: vk::Format) -> Self {
        Self::new(format, vk::Format::UNDEFINED)
    }

    pub const fn depth(format: vk::Format) -> Self {
        Self::new(vk::Format::UNDEFINED, format)
    }

    /// A host's formats may be optional ones.
    fn check(&self, gpu: &Gpu) -> Result {
        use vk::FormatFeatureFlags as Feature;
        let colors = self.used_colors().iter().map(|&color| (color, Feature::COLOR_ATTACHMENT));
        let depth = (self.depth != vk::Format::UNDEFINED)
            .then_some((self.depth, Feature::DEPTH_STENCIL_ATTACHMENT));
        colors
            .chain(depth)
            .try_for_each(|(format, needed)| gpu.check_format("the target", format, needed))
    }

    pub fn used_colors(&self) -> &[vk::Format] {
        &self.colors
            [..self.colors.iter().filter(|&&format| format != vk::Format::UNDEFINED).count()]
    }
}

/// Which code a pipeline has compiled in. One with more bits set draws the same, at more cost.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Variant {
    pub features: u32,
    pub options: u32,
}

impl Variant {
    pub const GENERAL: Self = Self::new(u32::MAX, u32::MAX);

    pub const fn new(features: u32, options: u32) -> Self {
        Self { features, options }
    }

    pub(super) fn bits(self) -> u64 {
        u64::from(self.features) << 32 | u64::from(self.options)
    }
}

impl Program {
    pub(super) fn bind_point(&self) -> vk::PipelineBindPoint {
        self.raster.map_or(vk::PipelineBindPoint::COMPUTE, |_| vk::PipelineBindPoint::GRAPHICS)
    }

    pub(super) fn build(
        &self,
        gpu: &Gpu,
        layout: vk::PipelineLayout,
        modules: &[Owned<vk::ShaderModule>],
        (variant, formats): (Variant, Formats),
    ) -> Result<Owned<vk::Pipeline>> {
        profiling::scope!("build pipeline", self.name);
        formats.check(gpu)?;
        let values = [variant.features, variant.options, gpu.is_old_lavapipe.into()];
        let entries =
            [(crate::FEATURES_CONSTANT_ID, 0), (OPTIONS_ID, 4), (OLD_LAVAPIPE_ID, 8)].map(
                |(constant_id, offset)| vk::SpecializationMapEntry { constant_id, offset, size: 4 },
            );
        let constants = vk::SpecializationInfo::default()
            .map_entries(&entries)
            .data(bytemuck::bytes_of(&values));
        let stages: Vec<_> = (self.shaders.iter().zip(modules))
            .map(|(shader, module)| {
                let stage = vk::PipelineShaderStageCreateInfo::default().stage(shader.stage());
                stage.module(**module).name(c"main").specialization_info(&constants)
            })
            .collect();

        let (call, created) = match &self.raster {
            Some(raster) => {
                ("vkCreateGraphicsPipelines", raster.build(gpu, layout, &stages, formats))
            }
            None => {
                let info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout);
                // SAFETY: a test holds each program's layout to its SPIR-V.
                let created = unsafe {
                    gpu.device.create_compute_pipelines(gpu.pipeline_cache, &[info], None)
                };
                ("vkCreateComputePipelines", created)
            }
        };
        let created = created.map(|pipelines| pipelines[0]).map_err(|(_, error)| error);
        gpu.own(
            created,
            call,
            format_args!("{} {:#x} {:#x}", self.name, variant.features, variant.options),
        )
    }
}

impl Raster {
    fn build(
        &self,
        gpu: &Gpu,
        layout: vk::PipelineLayout,
        stages: &[vk::PipelineShaderStageCreateInfo<'_>],
        formats: Formats,
    ) -> std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)> {
        let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
        for (binding, stream) in (0..).zip(self.streams) {
            let (stride, input_rate) = (stream.stride as u32, stream.rate);
            bindings.push(vk::VertexInputBindingDescription { binding, stride, input_rate });
            for &(format, offset) in stream.attributes {
                let (location, offset) = (attributes.len() as u32, offset as u32);
                attributes.push(vk::VertexInputAttributeDescription {
                    location,
                    binding,
                    format,
                    offset,
                });
            }
        }
        let vertices = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(self.topology);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .depth_clamp_enable(self.depth_clamp)
            .depth_bias_enable(self.depth_clamp)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let has_depth = aspect_of(formats.depth).contains(vk::ImageAspectFlags::DEPTH);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(has_depth)
            .depth_write_enable(has_depth && self.depth_write);

        let blend = vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(self.blend == Blend::Premultiplied)
            .src_color_blend_factor(vk::BlendFactor::ONE)
            .dst_color_blend_factor(vk::BlendFactor::ONE_MINUS_SRC_ALPHA)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE)
            .color_write_mask(vk::ColorComponentFlags::RGBA);
        let (colors, blends) = (formats.used_colors(), [blend; 2]);
        let blends =
            vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends[..colors.len()]);

        use vk::DynamicState as D;
        let dynamic = [
            D::VIEWPORT,
            D::SCISSOR,
            D::CULL_MODE,
            D::FRONT_FACE,
            D::DEPTH_COMPARE_OP,
            D::DEPTH_BIAS,
        ];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&dynamic);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(colors)
            .depth_attachment_format(formats.depth);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&vertices)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blends)
            .dynamic_state(&dynamic)
            .layout(layout)
            .push_next(&mut rendering);
        // SAFETY: a test holds each program's layout to its SPIR-V.
        unsafe { gpu.device.create_graphics_pipelines(gpu.pipeline_cache, &[info], None) }
    }
}
