//! A pass's shaders and fixed state, and the pipelines that are built from them.

use ash::vk;
use bitflags::Flags;

use super::{Gpu, Owned, SetLayout, aspect_of, shader::Shader};
use crate::error::Result;

/// The `constant_id` of a pass's own `OPTIONS`.
const OPTIONS_ID: u32 = 0;
/// The `constant_id` of `ZL_MORE_FEATURES`.
const MORE_FEATURES_ID: u32 = 2002;
/// As many as any device allows.
pub const MOST_COLOR_ATTACHMENTS: usize = 8;

#[derive(Debug)]
pub struct Program {
    pub name: &'static str,
    pub shaders: &'static [&'static Shader],
    pub sets: &'static [&'static SetLayout],
    /// The features that change its code. Others never cause a new variant.
    pub features: u64,
    /// `None` for a compute program.
    pub raster: Option<Raster>,
}

/// Each is a static, and equals only itself.
impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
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
    /// Scales each colour of what is there.
    Multiply,
}

#[derive(Debug, Clone, Copy)]
pub struct VertexStream {
    pub stride: usize,
    pub rate: vk::VertexInputRate,
    /// Each one's format and offset.
    pub attributes: &'static [(vk::Format, usize)],
}

/// Of a pass's attachments. Those that it lacks are `UNDEFINED`, so a compute pass has the default.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Formats {
    colors: [vk::Format; MOST_COLOR_ATTACHMENTS],
    depth: vk::Format,
}

impl Formats {
    pub fn new(colors: impl IntoIterator<Item = vk::Format>, depth: vk::Format) -> Self {
        let mut formats = Self { depth, ..Self::default() };
        for (index, color) in colors.into_iter().enumerate() {
            formats.colors[index] = color;
        }
        formats
    }

    pub fn color(format: vk::Format) -> Self {
        Self::new([format], vk::Format::UNDEFINED)
    }

    pub fn depth(format: vk::Format) -> Self {
        Self::new([], format)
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

    fn used_colors(&self) -> &[vk::Format] {
        let count = self.colors.iter().filter(|&&format| format != vk::Format::UNDEFINED).count();
        &self.colors[..count]
    }
}

/// Which code a pipeline has compiled in. One with more bits set draws the same, at more cost.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Variant {
    /// The scene's. Its words specialize `ZL_FEATURES` and `ZL_MORE_FEATURES`.
    pub features: u64,
    /// The pass's own, which specialize `OPTIONS`.
    pub options: u32,
}

impl Variant {
    pub const GENERAL: Self = Self { features: u64::MAX, options: u32::MAX };

    pub fn with(self, options: impl Flags<Bits = u32>) -> Self {
        Self { options: self.options | options.bits(), ..self }
    }

    pub(super) fn contains(self, other: Self) -> bool {
        other.features & !self.features == 0 && other.options & !self.options == 0
    }

    pub(super) fn size(self) -> u32 {
        self.features.count_ones() + self.options.count_ones()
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
        variant: Variant,
        formats: Formats,
    ) -> Result<Owned<vk::Pipeline>> {
        profiling::scope!("build pipeline", self.name);
        formats.check(gpu)?;
        let values = [variant.features as u32, variant.options, (variant.features >> 32) as u32];
        let entries = [
            vk::SpecializationMapEntry {
                constant_id: crate::FEATURES_CONSTANT_ID,
                offset: 0,
                size: 4,
            },
            vk::SpecializationMapEntry { constant_id: OPTIONS_ID, offset: 4, size: 4 },
            vk::SpecializationMapEntry { constant_id: MORE_FEATURES_ID, offset: 8, size: 4 },
        ];
        let constants = vk::SpecializationInfo::default()
            .map_entries(&entries)
            .data(bytemuck::bytes_of(&values));
        let stages: Vec<_> = (self.shaders.iter().zip(modules))
            .map(|(shader, module)| {
                let stage = vk::PipelineShaderStageCreateInfo::default().stage(shader.stage());
                stage.module(**module).name(c"main").specialization_info(&constants)
            })
            .collect();

        let name = format_args!("{} {:#x} {:#x}", self.name, variant.features, variant.options);
        let Some(raster) = &self.raster else {
            let info = vk::ComputePipelineCreateInfo::default().stage(stages[0]).layout(layout);
            // SAFETY: a test holds each program's layout to its SPIR-V.
            return gpu.create("vkCreateComputePipelines", name, |device| unsafe {
                only(device.create_compute_pipelines(gpu.pipeline_cache, &[info], None))
            });
        };
        raster.build(gpu, name, layout, &stages, formats)
    }
}

fn only<Made>(
    created: std::result::Result<Vec<vk::Pipeline>, (Made, vk::Result)>,
) -> ash::prelude::VkResult<vk::Pipeline> {
    created.map(|pipelines| pipelines[0]).map_err(|(_, error)| error)
}

impl Raster {
    fn build(
        &self,
        gpu: &Gpu,
        name: std::fmt::Arguments<'_>,
        layout: vk::PipelineLayout,
        stages: &[vk::PipelineShaderStageCreateInfo<'_>],
        formats: Formats,
    ) -> Result<Owned<vk::Pipeline>> {
        let mut bindings = Vec::new();
        let mut attributes = Vec::new();
        for (binding, stream) in (0..).zip(self.streams) {
            bindings.push(vk::VertexInputBindingDescription {
                binding,
                stride: stream.stride as u32,
                input_rate: stream.rate,
            });
            for &(format, offset) in stream.attributes {
                let location = attributes.len() as u32;
                attributes.push(vk::VertexInputAttributeDescription {
                    location,
                    binding,
                    format,
                    offset: offset as u32,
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

        let (added, kept) = match self.blend {
            Blend::Multiply => (vk::BlendFactor::ZERO, vk::BlendFactor::SRC_COLOR),
            _ => (vk::BlendFactor::ONE, vk::BlendFactor::ONE_MINUS_SRC_ALPHA),
        };
        let blend = vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(self.blend != Blend::Replace)
            .src_color_blend_factor(added)
            .dst_color_blend_factor(kept)
            .dst_alpha_blend_factor(vk::BlendFactor::ONE)
            .color_write_mask(vk::ColorComponentFlags::RGBA);
        let colors = formats.used_colors();
        let blends = [blend; MOST_COLOR_ATTACHMENTS];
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
        gpu.create("vkCreateGraphicsPipelines", name, |device| unsafe {
            only(device.create_graphics_pipelines(gpu.pipeline_cache, &[info], None))
        })
    }
}
