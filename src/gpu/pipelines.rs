//! What is made once and kept: set layouts, samplers and pipelines.

use ash::vk;

use super::{Formats, Gpu, Owned, Program, SamplerDesc, SetLayout, Variant};
use crate::error::Result;

/// Every program has all the push constants that Vulkan guarantees.
pub const PUSH_BYTES: u32 = 128;
pub const STAGES: vk::ShaderStageFlags = vk::ShaderStageFlags::from_raw(
    vk::ShaderStageFlags::VERTEX.as_raw()
        | vk::ShaderStageFlags::FRAGMENT.as_raw()
        | vk::ShaderStageFlags::COMPUTE.as_raw(),
);

pub struct Pipelines {
    /// Counts every pipeline ever built.
    pub built_count: u32,
    /// If set, nothing is built for a missing variant: the smallest built one that has its features
    /// stands in for it.
    pub use_stand_ins: bool,
    /// If set, each program that is asked for also gets its general variant.
    pub builds_general: bool,
    /// The variants that this frame used a stand-in for.
    pub lacking: Vec<PipelineDesc>,
    gpu: Gpu,
    set_layouts: Vec<(&'static str, Owned<vk::DescriptorSetLayout>)>,
    samplers: Vec<(SamplerDesc, Owned<vk::Sampler>)>,
    programs: Vec<BuiltProgram>,
}

/// All that a pipeline is built from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PipelineDesc {
    pub program: &'static Program,
    pub variant: Variant,
    pub formats: Formats,
}

struct BuiltProgram {
    program: &'static Program,
    layout: Owned<vk::PipelineLayout>,
    modules: Vec<Owned<vk::ShaderModule>>,
    variants: Vec<BuiltVariant>,
}

struct BuiltVariant {
    variant: Variant,
    formats: Formats,
    pipeline: Owned<vk::Pipeline>,
}

#[derive(Clone, Copy, Default)]
pub struct Pipeline {
    pub raw: vk::Pipeline,
    pub layout: vk::PipelineLayout,
    pub bind_point: vk::PipelineBindPoint,
}

impl Pipelines {
    pub fn new(gpu: Gpu) -> Self {
        Self {
            built_count: 0,
            use_stand_ins: false,
            builds_general: false,
            lacking: Vec::new(),
            gpu,
            set_layouts: Vec::new(),
            samplers: Vec::new(),
            programs: Vec::new(),
        }
    }

    pub fn set_layout(&mut self, layout: &SetLayout) -> Result<vk::DescriptorSetLayout> {
        if let Some((_, found)) = self.set_layouts.iter().find(|(name, _)| *name == layout.name) {
            return Ok(**found);
        }
        let binding = vk::DescriptorSetLayoutBinding::default()
            .descriptor_count(layout.array_length)
            .stage_flags(STAGES);
        let slots = layout.slots_on(&self.gpu);
        let bindings: Vec<_> = slots
            .map(|(number, slot)| binding.binding(number).descriptor_type(slot.kind))
            .collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the description is complete.
        let created =
            self.gpu.create("vkCreateDescriptorSetLayout", layout.name, |device| unsafe {
                device.create_descriptor_set_layout(&info, None)
            })?;
        Ok(*self.set_layouts.push_mut((layout.name, created)).1)
    }

    pub fn sampler(&mut self, desc: SamplerDesc) -> Result<vk::Sampler> {
        if let Some((_, found)) = self.samplers.iter().find(|(other, _)| *other == desc) {
            return Ok(**found);
        }
        // Just above 0, a sampler without mipmaps can still tell magnifying from minifying.
        let top_level = if desc.magnify == desc.minify { 0.0 } else { 0.25 };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(desc.magnify)
            .min_filter(desc.minify)
            .mipmap_mode(desc.mipmaps.unwrap_or(vk::SamplerMipmapMode::NEAREST))
            .max_lod(desc.mipmaps.map_or(top_level, |_| vk::LOD_CLAMP_NONE))
            .address_mode_u(desc.wrap[0])
            .address_mode_v(desc.wrap[1])
            .address_mode_w(vk::SamplerAddressMode::CLAMP_TO_EDGE)
            .anisotropy_enable(desc.anisotropic && self.gpu.anisotropy)
            .max_anisotropy(self.gpu.limits.max_sampler_anisotropy.min(8.0))
            .compare_enable(desc.compare)
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL)
            .unnormalized_coordinates(desc.unnormalized);
        let name = format_args!("{:?} {:?} sampler", desc.minify, desc.wrap[0]);
        // SAFETY: anisotropy is asked for only if the host enabled it.
        let created = self.gpu.create("vkCreateSampler", name, |device| unsafe {
            device.create_sampler(&info, None)
        })?;
        Ok(*self.samplers.push_mut((desc, created)).1)
    }

    /// Builds the variant of `program` that can stand in for any other.
    pub fn build_general(&mut self, program: &'static Program, formats: Formats) -> Result {
        self.find(PipelineDesc { program, variant: Variant::GENERAL, formats }, false).map(drop)
    }

    /// Builds the variants that the last frame lacked.
    pub fn build_lacking(&mut self) -> Result {
        while let Some(desc) = self.lacking.pop() {
            self.find(desc, false)?;
        }
        Ok(())
    }

    pub fn get(&mut self, desc: PipelineDesc) -> Result<Pipeline> {
        if self.builds_general {
            self.build_general(desc.program, desc.formats)?;
        }
        self.find(desc, self.use_stand_ins)
    }

    fn find(&mut self, mut desc: PipelineDesc, or_stand_in: bool) -> Result<Pipeline> {
        desc.variant.features &= desc.program.features;
        let PipelineDesc { program, variant, formats } = desc;
        let index = match self.programs.iter().position(|built| built.program == program) {
            Some(index) => index,
            None => self.add(program)?,
        };
        let BuiltProgram { layout, modules, variants, .. } = &mut self.programs[index];

        let serves = |built: &&BuiltVariant| {
            let has_the_code =
                built.variant == variant || or_stand_in && built.variant.contains(variant);
            has_the_code && built.formats == formats
        };
        let found = match variants.iter().filter(serves).min_by_key(|built| built.variant.size()) {
            Some(found) => found,
            None => {
                let pipeline = program.build(&self.gpu, **layout, modules, variant, formats)?;
                self.built_count += 1;
                variants.push_mut(BuiltVariant { variant, formats, pipeline })
            }
        };
        if found.variant != variant && !self.lacking.contains(&desc) {
            self.lacking.push(desc);
        }
        Ok(Pipeline { raw: *found.pipeline, layout: **layout, bind_point: program.bind_point() })
    }

    fn add(&mut self, program: &'static Program) -> Result<usize> {
        let sets =
            program.sets.iter().map(|set| self.set_layout(set)).collect::<Result<Vec<_>>>()?;
        let pushed = [vk::PushConstantRange { stage_flags: STAGES, offset: 0, size: PUSH_BYTES }];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(&pushed);
        // SAFETY: the set layouts are alive, and within the limits that the requirements ask for.
        let layout = self.gpu.create("vkCreatePipelineLayout", program.name, |device| unsafe {
            device.create_pipeline_layout(&info, None)
        })?;
        let modules = program.shaders.iter().map(|shader| {
            let words = shader.words(self.gpu.quirks);
            let info = vk::ShaderModuleCreateInfo::default().code(&words);
            // SAFETY: the build validated this SPIR-V.
            self.gpu.create("vkCreateShaderModule", shader.name, |device| unsafe {
                device.create_shader_module(&info, None)
            })
        });
        let modules = modules.collect::<Result<_>>()?;
        self.programs.push(BuiltProgram { program, layout, modules, variants: Vec::new() });
        Ok(self.programs.len() - 1)
    }
}
