//! Ambient occlusion from the depth buffer, on a grid of every few pixels.

use ash::vk::{Format, ImageUsageFlags};
use glam::{IVec2, UVec2};

use super::{Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{
        ImagePool, ImageRef, ImageRole, Inputs, PooledImage, Program, Recorder, Sampled, Storage,
        Texture, Variant, descriptor_set, shader,
    },
    layout::twins,
    scene::{Occlusion, Quality},
};

/// Its texels are packed by `occlusion.glsl`.
const OCCLUSION: ImageRole =
    ImageRole { name: "occlusion", format: Format::R32_UINT, usage: ImageUsageFlags::STORAGE };
const ACROSS: ImageRole = ImageRole { name: "occlusion blurred across", ..OCCLUSION };

descriptor_set! {
    struct SliceInputs {
        depth_buffer: Sampled,
        target: Storage,
    }
}

descriptor_set! {
    struct BlurInputs {
        nodes: Texture,
        target: Storage,
    }
}

twins! {
    struct Constants as "OcclusionConstants" {
        depth_origin: IVec2,
        radius: f32,
        spacing: f32,
    }

    struct BlurConstants as "OcclusionBlurConstants" {
        axis: IVec2,
        strength: f32,
        spacing: f32,
    }
}

pub static SLICE: Program = Program {
    name: "occlusion",
    shaders: &[&shader::OCCLUSION_COMP],
    sets: &[SharedInputs::LAYOUT, SliceInputs::LAYOUT],
    features: 0,
    raster: None,
};

pub static BLUR: Program = Program {
    name: "occlusion blur",
    shaders: &[&shader::OCCLUSION_BLUR_COMP],
    sets: &[SharedInputs::LAYOUT, BlurInputs::LAYOUT],
    ..SLICE
};

/// Pixels between the nodes at which it is found. A small picture has detail at every few.
pub fn spacing(quality: Quality, size: UVec2) -> u32 {
    if quality == Quality::High || size.min_element() < 720 { 2 } else { 3 }
}

/// One view's pass.
pub struct OcclusionPass<'a> {
    pub shared: Shared,
    pub depth: ImageRef<'a>,
    /// The view's, in the depth buffer.
    pub depth_origin: UVec2,
    pub size: UVec2,
    pub occlusion: Occlusion,
    /// From [`spacing`].
    pub spacing: u32,
}

impl OcclusionPass<'_> {
    pub fn record<'p>(
        &self,
        recorder: &mut Recorder,
        pool: &'p ImagePool,
    ) -> Result<PooledImage<'p>> {
        let nodes = (self.size + (self.spacing - 1)) / self.spacing;
        let (occlusion, across) = (pool.take(OCCLUSION, nodes)?, pool.take(ACROSS, nodes)?);
        let Occlusion { radius, strength } = self.occlusion;
        let groups = ((nodes + 7) / 8).extend(1).to_array();

        recorder.pass("occlusion", |recorder| {
            let depth_buffer = Sampled::texels(self.depth);
            let target = Storage(occlusion.image());
            let set = recorder.set(&SliceInputs { depth_buffer, target })?;
            recorder.bind(&SLICE, Variant::GENERAL, &[self.shared.set, set])?;
            let depth_origin = self.depth_origin.as_ivec2();
            recorder.push(&Constants { depth_origin, radius, spacing: self.spacing as f32 });
            recorder.dispatch(groups);
            Ok(())
        })?;
        recorder.pass("occlusion blur", |recorder| {
            for (from, to, axis, strength) in
                [(&occlusion, &across, IVec2::X, 1.0), (&across, &occlusion, IVec2::Y, strength)]
            {
                let inputs =
                    BlurInputs { nodes: Texture(from.image()), target: Storage(to.image()) };
                let set = recorder.set(&inputs)?;
                recorder.bind(&BLUR, Variant::GENERAL, &[self.shared.set, set])?;
                recorder.push(&BlurConstants { axis, strength, spacing: self.spacing as f32 });
                recorder.dispatch(groups);
            }
            Ok(())
        })?;
        Ok(occlusion)
    }
}
