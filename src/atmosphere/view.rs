//! One view of a frame, and its descriptor set.

use ash::vk;
use glam::{Mat4, UVec2, Vec2};

use super::{
    AtmosphereFrame, GpuScene, Lending, Phase, ShadowInputs, Stats,
    map_bindings::{BakedGround, LentMaps, MapSources},
    mask_set::{ALL_TEXELS, BoundMasks},
    top_down_maps::TopDownMaps,
};
use crate::{
    error::Result,
    gpu::{Context, Image, ImagePool, Recorder},
    layout::{
        features::Features,
        light::SunShadow,
        view::{Bins, GpuLitAir, ViewBlock},
    },
    mirror::MapKind,
    passes::{HostInputs, Shared},
    rules::{
        shadow::{CASCADE_FADE, CASCADES},
        view_projection::ViewProjection,
        zone_map::DEFAULT_ZONE,
    },
    scene::{Camera, Fallback, Scene, check},
};

/// A view being recorded.
pub struct AtmosphereView<'a> {
    pub(crate) recorder: &'a mut Recorder,
    pub(crate) gpu_scene: &'a GpuScene,
    pub(crate) images: &'a ImagePool,
    pub(crate) stats: &'a mut Stats,
    pub(crate) scene: &'a Scene,
    pub(crate) projection: ViewProjection,
    pub(crate) size: UVec2,
    pub(crate) shared: Shared,
    pub(crate) resolves_in_compute: bool,
    pub(super) lending: &'a Lending,
    pub(super) bins: Bins,
    pub(super) masks: BoundMasks<'a>,
    camera_zone: u32,
    host_set: vk::DescriptorSet,
    phase: &'a mut Phase,
}

/// Refuses a camera or a size that cannot be drawn.
pub fn checked_projection(gpu: &Context, camera: &Camera, size: UVec2) -> Result<ViewProjection> {
    camera.check()?;
    check::that(size.min_element() > 0, "size", size.to_array(), "at least 1 pixel a side")?;
    let limit = gpu.largest_attachment();
    Context::check_limit("the view", size.max_element().into(), limit, "pixels a side")?;
    let projection = ViewProjection::new(camera, size);
    let has_depth = projection.far > projection.near && projection.clip_from_offset.is_finite();
    let allowed = format_args!("beyond the projection's near plane, {}", projection.near);
    check::that(has_depth, "far", camera.far, allowed)?;
    Ok(projection)
}

impl<'a> AtmosphereView<'a> {
    /// Writes the view's descriptor set. No pass is recorded yet. `projection` is from
    /// [`checked_projection`].
    pub(crate) fn open(
        frame: &'a mut AtmosphereFrame<'_>,
        projection: ViewProjection,
        view_mask: u32,
        size: UVec2,
        shadows: ShadowInputs<'_>,
        baked_ground: Option<BakedGround<'a>>,
        needs_host_set: bool,
    ) -> Result<Self> {
        let AtmosphereFrame { recorder, gpu_scene, images, stats, scene, phase, host_mask, .. } =
            frame;
        // If anything here fails, the frame stays broken.
        let phase_before = std::mem::replace(*phase, Phase::Broken);

        gpu_scene.lights.set_shadows(recorder, shadows.light_shadows)?;
        let cascade_count = (shadows.cascades.len() * CASCADES) as u32;
        let bins = gpu_scene.fit_bins(recorder, scene, size, cascade_count)?;

        let eye = projection.eye;
        let lent = LentMaps { host_mask: host_mask.as_ref(), baked_ground };
        let set = gpu_scene.top_down.set_of(recorder, scene, view_mask)?;
        for (mask, _) in scene.masks().filter(|_| baked_ground.is_some_and(|it| it.changed)) {
            gpu_scene.top_down.mark_stale(mask, MapKind::Ground, ALL_TEXELS);
        }
        let TopDownMaps { maps, canvases, sets, .. } = &mut gpu_scene.top_down;
        let sources = MapSources { scene, eye, maps, canvases, lent };
        let due = sets[set].take_due(recorder, &sources, gpu_scene.features)?;

        let TopDownMaps { maps, canvases, sets, .. } = &gpu_scene.top_down;
        let sources = MapSources { scene, eye, maps, canvases, lent };
        let masks = sets[set].bind(&sources, due);

        let side = |maps: Option<&Image>| maps.map_or(1.0, |maps| maps.size().x as f32);
        let mut block = ViewBlock::new(scene, &gpu_scene.zones.map, &projection, size, view_mask);
        let view = &mut block.view;
        view.bins = bins;
        view.lod_error *= f32::from(gpu_scene.features.contains(Features::LODS));
        view.object_count = gpu_scene.classifier.count;
        view.cascade_ends = shadows.cascade_depths.ends.into();
        view.shadow_sides = Vec2::new(side(shadows.sun_shadows), side(shadows.local_shadows));
        let zero_depth = shadows.cascade_depths.zero;
        view.lit_air = GpuLitAir::new(scene, &bins, zero_depth);
        let camera_zone = view.camera_zone;
        block.view_extras.cascade_fade = shadows.lent_fade.unwrap_or(CASCADE_FADE);
        block.set_suns(scene.suns(view_mask).map(|(id, light)| {
            let own = shadows.cascades.iter().find(|cascades| cascades.sun == id);
            (light, own.map(|own| SunShadow::of(&own.cascades, zero_depth)))
        }));
        masks.describe(&sources, &mut block);
        let block = recorder.upload(block.used_rows())?;

        let inputs = gpu_scene.shared_inputs(block, &masks, &shadows);
        let features = gpu_scene.features
            - Features::SUN_SHADOWS.when(shadows.sun_shadows.is_none())
            - Features::LOCAL_SHADOWS.when(shadows.local_shadows.is_none());
        let of_view = Features::LENT_SHADOWS.when(shadows.lent_fade.is_some())
            | Features::OBLIQUE.when(projection.oblique_plane.is_some());
        let shared =
            Shared { set: recorder.set(&inputs)?, features: (features | of_view).completed() };
        let host_set = match needs_host_set {
            false => vk::DescriptorSet::null(),
            true => recorder.set(&HostInputs(inputs))?,
        };

        **phase = phase_before;
        Ok(Self {
            recorder,
            gpu_scene,
            images,
            stats,
            scene,
            projection,
            size,
            shared,
            resolves_in_compute: frame.resolves_in_compute,
            lending: frame.lending,
            bins,
            masks,
            camera_zone,
            host_set,
            phase,
        })
    }

    /// The set that `zonelight/bindings.glsl` declares. It serves until the next view starts.
    pub fn descriptor_set(&self) -> vk::DescriptorSet {
        self.host_set
    }

    /// The value to specialize `ZL_FEATURES` with, for the smallest shaders. One with more bits set
    /// does as well.
    pub fn features(&self) -> u32 {
        self.shared.features.constant()
    }

    /// From a point's offset from the eye, along the world's axes, to clip space.
    pub fn clip_from_offset(&self) -> Mat4 {
        self.projection.clip_from_offset
    }

    /// The shadow mask of whatever lies in no zone.
    pub(crate) fn fallback_shadow_mask(&self) -> u32 {
        let falls = self.scene.settings().fallback == Fallback::Camera;
        self.scene.numbered_look(if falls { self.camera_zone } else { DEFAULT_ZONE }).shadow_mask
    }

    /// Records under a label. If `record` fails the frame is broken, even if the host finishes it.
    pub(super) fn guarded(
        &mut self,
        label: &str,
        record: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        self.recorder.begin_label(format_args!("{label}"));
        let recorded = record(self);
        self.recorder.end_label();
        recorded.inspect_err(|_| *self.phase = Phase::Broken)
    }
}
