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
    pub pipelines_built: u32,
    /// Once set, a variant that is missing is stood in for by the leanest that covers it.
    pub warm: bool,
    /// The variants that this frame lacked.
    pub stood_in_for: Vec<(&'static Program, Variant, Formats)>,
    gpu: Gpu,
    set_layouts: Vec<(&'static str, Owned<vk::DescriptorSetLayout>)>,
    samplers: Vec<(SamplerDesc, Owned<vk::Sampler>)>,
    programs: Vec<Built>,
}

struct Built {
    program: &'static Program,
    layout: Owned<vk::PipelineLayout>,
    modules: Vec<Owned<vk::ShaderModule>>,
    pipelines: Vec<(Variant, Formats, Owned<vk::Pipeline>)>,
}

impl Pipelines {
    pub fn new(gpu: Gpu) -> Self {
        let (stood_in_for, set_layouts, samplers, programs) = Default::default();
        Self { pipelines_built: 0, warm: false, stood_in_for, gpu, set_layouts, samplers, programs }
    }

    pub fn set_layout(&mut self, layout: &SetLayout) -> Result<vk::DescriptorSetLayout> {
        if let Some((_, found)) = self.set_layouts.iter().find(|(name, _)| *name == layout.name) {
            return Ok(**found);
        }
        let binding =
            vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(STAGES);
        let slots = (0..).zip(layout.slots);
        let bindings: Vec<_> = slots
            .map(|(number, &(_, kind))| binding.binding(number).descriptor_type(kind))
            .collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the description is complete.
        let created = unsafe { self.gpu.device.create_descriptor_set_layout(&info, None) };
        let created = self.gpu.own(created, "vkCreateDescriptorSetLayout", layout.name)?;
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
            .compare_op(vk::CompareOp::GREATER_OR_EQUAL);
        // SAFETY: anisotropy is asked for only if the host enabled it.
        let created = unsafe { self.gpu.device.create_sampler(&info, None) };
        let name = format_args!("{:?} {:?} sampler", desc.minify, desc.wrap[0]);
        let created = self.gpu.own(created, "vkCreateSampler", name)?;
        Ok(*self.samplers.push_mut((desc, created)).1)
    }

    /// Builds exactly this variant, and the general one that can stand in for any other.
    pub fn prepare(
        &mut self,
        program: &'static Program,
        variant: Variant,
        formats: Formats,
    ) -> Result {
        self.find(program, (variant, formats), false)?;
        self.find(program, (Variant::GENERAL, formats), false).map(drop)
    }

    /// Builds the variants that the last frame lacked.
    pub fn prepare_lacking(&mut self) -> Result {
        while let Some((program, variant, formats)) = self.stood_in_for.pop() {
            self.find(program, (variant, formats), false)?;
        }
        Ok(())
    }

    pub fn pipeline(
        &mut self,
        program: &'static Program,
        variant: Variant,
        formats: Formats,
    ) -> Result<(vk::Pipeline, vk::PipelineLayout)> {
        self.find(program, (variant, formats), self.warm)
    }

    fn find(
        &mut self,
        program: &'static Program,
        (variant, formats): (Variant, Formats),
        or_covering: bool,
    ) -> Result<(vk::Pipeline, vk::PipelineLayout)> {
        let variant = Variant { features: variant.features & program.features, ..variant };
        let place =
            match self.programs.iter().position(|built| std::ptr::eq(built.program, program)) {
                Some(place) => place,
                None => self.add(program)?,
            };
        let Built { layout, modules, pipelines, .. } = &mut self.programs[place];
        let serves =
            |other: Variant| other == variant || or_covering && variant.bits() & !other.bits() == 0;
        let serving = pipelines
            .iter()
            .filter(|(other, its_formats, _)| *its_formats == formats && serves(*other));
        if let Some((found, _, pipeline)) =
            serving.min_by_key(|(other, ..)| other.bits().count_ones())
        {
            let is_noted = |noted: &(&Program, _, _)| {
                std::ptr::eq(noted.0, program) && (noted.1, noted.2) == (variant, formats)
            };
            if *found != variant && !self.stood_in_for.iter().any(is_noted) {
                self.stood_in_for.push((program, variant, formats));
            }
            return Ok((**pipeline, **layout));
        }
        let pipeline = program.build(&self.gpu, **layout, modules, (variant, formats))?;
        self.pipelines_built += 1;
        Ok((*pipelines.push_mut((variant, formats, pipeline)).2, **layout))
    }

    fn add(&mut self, program: &'static Program) -> Result<usize> {
        let sets =
            program.sets.iter().map(|set| self.set_layout(set)).collect::<Result<Vec<_>>>()?;
        let pushed = [vk::PushConstantRange { stage_flags: STAGES, offset: 0, size: PUSH_BYTES }];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets)
            .push_constant_ranges(&pushed);
        let gpu = &self.gpu;
        // SAFETY: the set layouts are alive, and within the limits that the requirements ask for.
        let layout = gpu.own(
            unsafe { gpu.device.create_pipeline_layout(&info, None) },
            "vkCreatePipelineLayout",
            program.name,
        )?;
        let modules = program.shaders.iter().map(|shader| {
            let words = shader.words();
            let info = vk::ShaderModuleCreateInfo::default().code(&words);
            // SAFETY: the build validated this SPIR-V.
            gpu.own(
                unsafe { gpu.device.create_shader_module(&info, None) },
                "vkCreateShaderModule",
                shader.name,
            )
        });
        let modules = modules.collect::<Result<_>>()?;
        self.programs.push(Built { program, layout, modules, pipelines: Vec::new() });
        Ok(self.programs.len() - 1)
    }
}
