//! Compiles the engine's own GLSL against zonelight's includes, and builds pipelines from it.

use std::{fs, path::Path, sync::LazyLock};

use shaderc::{
    CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, SpirvVersion, TargetEnv,
};
use zonelight::{
    FEATURES_CONSTANT_ID,
    ash::{Device, vk},
};
use zonelight_link_shaderc as _;

use super::{Gpu, Props, Result};

/// A crate that depends on zonelight gets this folder in `build.rs`, as `DEP_ZONELIGHT_INCLUDE`.
const INCLUDES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/include");

/// `defines` are set, with no value.
pub fn compile(source: &str, kind: ShaderKind, defines: &[&str]) -> Result<Vec<u32>> {
    static COMPILER: LazyLock<Compiler> =
        LazyLock::new(|| Compiler::new().expect("shaderc starts"));
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    options.set_target_spirv(SpirvVersion::V1_5);
    options.set_warnings_as_errors();
    defines.iter().for_each(|name| options.add_macro_definition(name, None));
    options.set_include_callback(|name, _, _, _| {
        let content = fs::read_to_string(Path::new(INCLUDES).join(name));
        Ok(ResolvedInclude {
            resolved_name: name.into(),
            content: content.map_err(|error| error.to_string())?,
        })
    });
    let spirv = COMPILER.compile_into_spirv(source, kind, "shader", "main", Some(&options))?;
    Ok(spirv.as_binary().to_vec())
}

/// A way of drawing [`Props`].
#[derive(Debug, Clone, Copy, Default)]
pub struct PipelineDesc<'a> {
    /// zonelight's, to be bound as set 0.
    pub set_layout: vk::DescriptorSetLayout,
    /// For `ZL_FEATURES`.
    pub features: u32,
    /// GLSL. Without it, the pipeline draws shadows.
    pub fragment: Option<&'a str>,
    pub defines: &'a [&'a str],
    pub color_formats: &'a [vk::Format],
    pub depth_format: vk::Format,
    /// Blends premultiplied colour, culls back faces, and writes no depth.
    pub blended: bool,
    /// One, if it is left out.
    pub samples: Option<vk::SampleCountFlags>,
}

/// Its viewport, scissor, depth test and depth bias are dynamic.
#[derive(Debug, Clone, Copy)]
pub struct Pipeline {
    pub raw: vk::Pipeline,
    pub layout: vk::PipelineLayout,
}

impl Gpu {
    pub fn pipeline(&self, desc: PipelineDesc<'_>) -> Result<Pipeline> {
        use vk::{BlendFactor, DynamicState, ShaderStageFlags as Stage};
        let entries =
            [vk::SpecializationMapEntry { constant_id: FEATURES_CONSTANT_ID, offset: 0, size: 4 }];
        let features = desc.features.to_ne_bytes();
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&features);
        let mut stages = Vec::new();
        for (stage, kind, source) in [
            (Stage::VERTEX, ShaderKind::Vertex, Some(include_str!("prop.vert"))),
            (Stage::FRAGMENT, ShaderKind::Fragment, desc.fragment),
        ] {
            let Some(source) = source else { continue };
            let module = self.shader_module(&compile(source, kind, desc.defines)?)?;
            let info = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module);
            stages.push(info.name(c"main").specialization_info(&constants));
        }

        let (bindings, attributes) = Props::vertex_input();
        let vertices = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .cull_mode(if desc.blended { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE })
            .depth_clamp_enable(desc.fragment.is_none())
            .depth_bias_enable(true)
            .line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(desc.samples.unwrap_or(vk::SampleCountFlags::TYPE_1));
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(!desc.blended);
        let blend = vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(desc.blended)
            .src_color_blend_factor(BlendFactor::ONE)
            .dst_color_blend_factor(BlendFactor::ONE_MINUS_SRC_ALPHA)
            .dst_alpha_blend_factor(BlendFactor::ONE)
            .color_write_mask(vk::ColorComponentFlags::RGBA);
        let blends = vec![blend; desc.color_formats.len()];
        let blends = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&[
            DynamicState::VIEWPORT,
            DynamicState::SCISSOR,
            DynamicState::DEPTH_COMPARE_OP,
            DynamicState::DEPTH_BIAS,
        ]);
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(desc.color_formats)
            .depth_attachment_format(desc.depth_format);

        let layout = self.pipeline_layout(desc.set_layout)?;
        let info = vk::GraphicsPipelineCreateInfo::default()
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
            .push_next(&mut rendering);
        // SAFETY: the description is complete.
        let built = unsafe {
            self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
        };
        Ok(Pipeline {
            raw: self.keep(built.map_err(|(_, error)| error)?[0], Device::destroy_pipeline),
            layout,
        })
    }

    pub fn shader_module(&self, spirv: &[u32]) -> Result<vk::ShaderModule> {
        let info = vk::ShaderModuleCreateInfo::default().code(spirv);
        // SAFETY: the compiler made valid SPIR-V.
        let module = unsafe { self.device.create_shader_module(&info, None) }?;
        Ok(self.keep(module, Device::destroy_shader_module))
    }

    /// One set, and push constants for the vertex shader.
    pub fn pipeline_layout(&self, set: vk::DescriptorSetLayout) -> Result<vk::PipelineLayout> {
        let pushed = [vk::PushConstantRange {
            stage_flags: vk::ShaderStageFlags::VERTEX,
            offset: 0,
            size: 128,
        }];
        let sets = [set];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(&pushed);
        // SAFETY: the description is complete.
        let layout = unsafe { self.device.create_pipeline_layout(&info, None) }?;
        Ok(self.keep(layout, Device::destroy_pipeline_layout))
    }
}
