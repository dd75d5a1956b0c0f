//! The points in a frame at which a host can record draws of its own.

use ash::vk::{self, Format};
use glam::{Mat4, UVec2, Vec3};

use crate::{
    mirror::HALF_FORMAT,
    passes::geometry::{CASCADE_FORMAT, DEPTH_FORMAT, GBUFFER_FORMATS},
    scene::LightId,
};

/// What a [`Stage`] draws into.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StageKind {
    /// A sun's cascade. Enable depth clamp, so that casters nearer the sun are kept.
    SunShadow,
    /// A spot light's map, or one face of a point light's.
    LocalShadow,
    /// The G-buffer. Write both attachments with `zl_pack_gbuffer`.
    GBuffer,
    /// The lit picture, after the scene's blended objects. Write `zl_forward`, and no depth.
    Blended,
}

impl StageKind {
    /// The colour formats to build a pipeline with.
    pub const fn color_formats(self) -> &'static [Format] {
        match self {
            Self::SunShadow | Self::LocalShadow => &[],
            Self::GBuffer => &GBUFFER_FORMATS,
            Self::Blended => &[HALF_FORMAT],
        }
    }

    /// The depth format to build a pipeline with.
    pub const fn depth_format(self) -> Format {
        match self {
            Self::SunShadow => CASCADE_FORMAT,
            _ => DEPTH_FORMAT,
        }
    }

    /// What a [secondary command buffer](HostDraws::uses_secondaries) for this stage inherits. Its
    /// flags say that the rendering is resumed.
    pub fn inheritance(self) -> vk::CommandBufferInheritanceRenderingInfo<'static> {
        vk::CommandBufferInheritanceRenderingInfo::default()
            .flags(vk::RenderingFlags::RESUMING)
            .color_attachment_formats(self.color_formats())
            .depth_attachment_format(self.depth_format())
            .rasterization_samples(vk::SampleCountFlags::TYPE_1)
    }
}

/// An open rendering, with its viewport and scissor set. No other dynamic state is.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Stage {
    /// What it draws into.
    pub kind: StageKind,
    /// The frame's.
    pub commands: vk::CommandBuffer,
    /// The view's set. In a shadow stage, its shadow maps must not be read.
    pub descriptor_set: vk::DescriptorSet,
    /// As [`AtmosphereView::features`](crate::AtmosphereView::features).
    pub features: u32,
    /// The point that offsets are taken from: the eye, or a local light.
    pub origin: Vec3,
    /// From a point's offset, along the world's axes, to clip space.
    pub clip_from_offset: Mat4,
    /// The test that passes nearer surfaces.
    pub depth_compare: vk::CompareOp,
    /// The depth bias's slope factor: what the scene's casters take in a shadow stage, else 0.
    pub slope_bias: f32,
    /// Pixels.
    pub size: UVec2,
    /// The light whose shadow is being drawn.
    pub light: Option<LightId>,
}

/// A host's own geometry in a [`View`](crate::View).
///
/// To give it a zone, add an object that is not `visible` to the scene, keep it in step, and use
/// its handle's index in the shader. Or pass `ZL_NO_OBJECT`, to be zoned by pixel.
pub trait HostDraws {
    /// Records draws, and only draws, after the scene's own.
    fn record(&mut self, stage: &Stage);

    /// Whether `record` only executes secondary command buffers in this kind of stage. Begin each
    /// with the kind's [`inheritance`](StageKind::inheritance), and set its viewport and scissor to
    /// the stage's `size`.
    fn uses_secondaries(&self, _kind: StageKind) -> bool {
        false
    }

    /// Whether the host's casters near a local light have changed since the last frame.
    /// Say `false` to let its maps be kept.
    fn casters_changed(&mut self, _light: LightId) -> bool {
        true
    }

    /// Whether any of the host's casters has changed since this view's last frame. Say `false` to
    /// let a sun's cascades be kept while the camera is still.
    fn sun_casters_changed(&mut self, _sun: LightId) -> bool {
        true
    }

    /// Whether lamps may get small shadow maps in a scene that is over its budget. Say `true`
    /// unless the host's own GLSL reads `ZlLight::shadow_layer`, which is a layer only of whole maps.
    fn allows_small_shadow_maps(&self) -> bool {
        false
    }
}
