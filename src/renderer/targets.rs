//! The images that a view of one size draws through. Each is made when it is first needed.

use ash::vk::ImageUsageFlags as Usage;
use glam::UVec2;

use super::{StageKind, plan::Plan};
use crate::{
    error::Result,
    gpu::{Gpu, Image, ImageDesc, MemoryUse},
    mirror::HALF_FORMAT,
};

/// Bloom stops halving at about this many texels along the short side, so its reach is the same
/// share of the picture at any size.
const SMALLEST_BLOOM: u32 = 8;

#[derive(Default)]
pub struct Targets {
    gbuffer: Option<Image>,
    depth: Option<Image>,
    extras: Option<Image>,
    light: Option<Image>,
    toned: Option<Image>,
    bloom: Vec<Image>,
}

/// Those that one view uses.
#[derive(Clone, Copy)]
pub struct Images<'a> {
    pub gbuffer: &'a Image,
    pub depth: &'a Image,
    pub extras: Option<&'a Image>,
    pub light: Option<&'a Image>,
    pub toned: Option<&'a Image>,
    pub bloom: &'a [Image],
}

impl Targets {
    pub fn ensure(
        &mut self,
        gpu: &Gpu,
        size: UVec2,
        plan: &Plan,
        extras: bool,
        resolves_in_compute: bool,
    ) -> Result<Images<'_>> {
        let desc = |size, format, usage| ImageDesc::flat(size, format, usage, MemoryUse::Targets);
        let (formats, drawn) = (StageKind::GBuffer.formats(true), Usage::COLOR_ATTACHMENT);
        let resolved = if resolves_in_compute { drawn | Usage::STORAGE } else { drawn };
        for (slot, wanted, name, format, usage) in [
            (&mut self.gbuffer, true, "G-buffer", formats.colors[0], drawn),
            (&mut self.extras, extras, "G-buffer extras", formats.colors[1], drawn),
            (&mut self.depth, true, "depth", formats.depth, Usage::DEPTH_STENCIL_ATTACHMENT),
            (&mut self.light, !plan.direct, "light", HALF_FORMAT, resolved),
            (&mut self.toned, plan.tones_before_antialias(), "tone mapped", HALF_FORMAT, drawn),
        ] {
            if wanted {
                Image::ensure(slot, gpu, name, desc(size, format, usage))?;
            }
        }
        let levels =
            if plan.bloom > 0.0 { (size.min_element() / SMALLEST_BLOOM).max(2).ilog2() } else { 0 };
        for level in self.bloom.len() as u32 + 1..=levels {
            let size = (size >> level).max(UVec2::ONE);
            self.bloom.push(Image::new(
                gpu,
                &format!("bloom {level}"),
                desc(size, HALF_FORMAT, drawn),
            )?);
        }

        let [gbuffer, depth] =
            [&self.gbuffer, &self.depth].map(|image| image.as_ref().expect("it was just ensured"));
        Ok(Images {
            gbuffer,
            depth,
            extras: self.extras.as_ref().filter(|_| extras),
            light: self.light.as_ref().filter(|_| !plan.direct),
            toned: self.toned.as_ref().filter(|_| plan.tones_before_antialias()),
            bloom: &self.bloom[..levels as usize],
        })
    }
}
