//! The host's own draws, within a renderer's frame.

use zonelight::{HostDraws, LightId, Stage, StageKind};

use super::types::*;
use crate::prelude::*;

/// What a stage draws into. Draw nothing in a kind that you do not know.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlStageKind(pub u32);

impl ZlStageKind {
    /// A sun's cascade. Enable depth clamp.
    pub const SUN_SHADOW: ZlStageKind = ZlStageKind(0);
    /// A spot light's map, or one face of a point light's.
    pub const LOCAL_SHADOW: ZlStageKind = ZlStageKind(1);
    /// Write both attachments with `zl_pack_gbuffer`.
    pub const G_BUFFER: ZlStageKind = ZlStageKind(2);
    /// The lit picture. Write `zl_forward`, and no depth.
    pub const BLENDED: ZlStageKind = ZlStageKind(3);
}

choices!(ZlStageKind, StageKind {
    SUN_SHADOW => SunShadow,
    LOCAL_SHADOW => LocalShadow,
    G_BUFFER => GBuffer,
    BLENDED => Blended,
});

/// An open rendering, with its viewport and scissor set.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlStage {
    pub size: u32,
    pub kind: ZlStageKind,
    pub commands: VkCommandBuffer,
    /// The one that the GLSL includes declare.
    pub descriptor_set: VkDescriptorSet,
    /// The least `ZL_FEATURES` that your shaders need.
    pub features: u32,
    /// The point that offsets are taken from: the eye, or a lamp.
    pub origin: ZlVec3,
    /// From a point's offset, along the world's axes, to clip space.
    pub clip_from_offset: ZlMatrix,
    /// The test that passes nearer surfaces.
    pub depth_compare: VkCompareOp,
    /// The slope factor of the depth bias.
    pub slope_bias: f32,
    pub extent: ZlExtent,
    /// The one whose shadow is being drawn.
    pub light: ZlId,
}

/// Records draws, and only draws, after the scene's own.
pub type ZlRecordDraws = Option<unsafe extern "C" fn(user: *mut c_void, stage: *const ZlStage)>;

/// Whether your casters of a light's shadow have changed since the last frame.
pub type ZlCastersChanged = Option<unsafe extern "C" fn(user: *mut c_void, light: ZlId) -> ZlBool>;

/// Your own geometry in a view. The functions may read the scene and ask queries.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlHostDraws {
    pub size: u32,
    /// Set it unless your GLSL reads `ZlLight::shadow_layer`, and more lamps may cast shadows.
    pub allows_small_shadow_maps: ZlBool,
    /// Has the bit `1 << kind` for each stage in which you only execute secondary command buffers.
    /// Begin those with `zl_stage_inheritance`, and set their viewport and scissor.
    pub secondary_stages: u32,
    pub user: *mut c_void,
    pub record: ZlRecordDraws,
    /// Optional, for lamps and suns alike. Without it, shadow maps are drawn in every frame.
    pub casters_changed: ZlCastersChanged,
}

growable!(ZlStage, ZlHostDraws);

impl HostDraws for ZlHostDraws {
    fn record(&mut self, stage: &Stage) {
        let stage = ZlStage {
            size: size_of::<ZlStage>() as u32,
            kind: Twin::from_rust(&stage.kind),
            commands: stage.commands,
            descriptor_set: stage.descriptor_set,
            features: stage.features,
            origin: stage.origin.into(),
            clip_from_offset: stage.clip_from_offset.into(),
            depth_compare: stage.depth_compare,
            slope_bias: stage.slope_bias,
            extent: stage.size.into(),
            light: ZlId::of_optional(stage.light),
        };
        if let Some(record) = self.record {
            // SAFETY: the host gave this function for this use.
            unsafe { record(self.user, &stage) };
        }
    }

    fn uses_secondaries(&self, kind: StageKind) -> bool {
        self.secondary_stages & 1 << ZlStageKind::from_rust(&kind).0 != 0
    }

    fn casters_changed(&mut self, light: LightId) -> bool {
        // SAFETY: the host gave this function for this use.
        self.casters_changed.is_none_or(|ask| unsafe { ask(self.user, ZlId::of(light)) }.is_true())
    }

    fn sun_casters_changed(&mut self, sun: LightId) -> bool {
        self.casters_changed(sun)
    }

    fn allows_small_shadow_maps(&self) -> bool {
        self.allows_small_shadow_maps.is_true()
    }
}

/// No functions. Give it `record`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_host_draws_init(host_draws: *mut ZlHostDraws, size: usize) -> ZlStatus {
    growable::init(host_draws, size)
}

/// Fills in the formats with which to build a stage's pipelines. It sets `pNext` to null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_stage_formats(
    kind: ZlStageKind,
    formats: *mut VkPipelineRenderingCreateInfo,
) -> ZlStatus {
    entry(|| {
        let kind: StageKind = kind.to_rust()?;
        let info = VkPipelineRenderingCreateInfo::default()
            .color_attachment_formats(kind.color_formats())
            .depth_attachment_format(kind.depth_format());
        Output::new(formats, "formats")?.set(info)
    })
}

/// Fills in what a stage's secondary command buffers inherit. It sets `pNext` to null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_stage_inheritance(
    kind: ZlStageKind,
    inheritance: *mut VkCommandBufferInheritanceRenderingInfo,
) -> ZlStatus {
    entry(|| {
        let kind: StageKind = kind.to_rust()?;
        Output::new(inheritance, "inheritance")?.set(kind.inheritance())
    })
}
