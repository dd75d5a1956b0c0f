//! One view of a frame: its descriptor set and its bins.

use ash::vk;
use glam::{Mat4, UVec2, Vec2};

use super::{Additions, AtmosphereFrame, BakedGround, BySize, GpuScene, Phase, Stats};
use crate::{
    error::Result,
    gpu::{Context, Image, ImageRef, Read, Recorder, Sampled, Write},
    host::Borrowed,
    layout::{
        bit_if,
        features::{SHADER_FEATURES, feature},
        light::SunShadow,
        view::{Bins, GpuView, ViewBlock},
    },
    passes::{
        HostInputs, Shared,
        bin::{self, TileInputs},
        hide_lights::{self, HideInputs},
        survey,
    },
    rules::{view_projection::ViewProjection, zone_map::DEFAULT_ZONE},
    scene::{Camera, Fallback, Light, LightId, Rect, Scene, check},
};

/// A view being recorded.
pub struct AtmosphereView<'a> {
    pub(crate) recorder: &'a mut Recorder,
    pub(crate) gpu_scene: &'a GpuScene,
    pub(crate) stats: &'a mut Stats,
    pub(crate) scene: &'a Scene,
    pub(crate) projection: ViewProjection,
    pub(crate) size: UVec2,
    pub(crate) view_mask: u32,
    camera_zone: u32,
    pub(crate) shared: Shared,
    host_set: vk::DescriptorSet,
    pub(crate) resolves_in_compute: bool,
    bins: Bins,
    /// Of the mask, the ground and the explored map.
    unsurveyed: [Option<Rect>; 3],
    pub(super) resolved: &'a mut BySize<Option<Image>>,
    host_mask: Option<&'a Borrowed>,
    phase: &'a mut Phase,
}

impl Scene {
    /// The directional lights that a camera sees, in order.
    pub(crate) fn suns(&self, view_mask: u32) -> impl Iterator<Item = (LightId, &Light)> {
        self.directional
            .iter()
            .map(|&id| (id, &self.lights[id]))
            .filter(move |(_, sun)| sun.view_mask & view_mask != 0)
    }
}

impl Camera {
    pub(crate) fn checked_projection(&self, gpu: &Context, size: UVec2) -> Result<ViewProjection> {
        self.check()?;
        check::that(size.min_element() > 0, "size", size.to_array(), "at least 1 pixel a side")?;
        let limit = gpu.largest_attachment();
        Context::check_limit("the view", size.max_element().into(), limit, "pixels a side")?;
        let projection = ViewProjection::new(self, size);
        let allowed = format_args!("beyond the projection's near plane, {}", projection.near);
        check::that(
            projection.far > projection.near && projection.clip_from_offset.is_finite(),
            "far",
            self.far,
            allowed,
        )?;
        Ok(projection)
    }
}

impl<'a> AtmosphereView<'a> {
    /// Writes the view's descriptor set. It records no command.
    pub(crate) fn open(
        frame: &'a mut AtmosphereFrame<'_>,
        camera: &Camera,
        size: UVec2,
        additions: Additions<'_>,
    ) -> Result<Self> {
        let AtmosphereFrame {
            recorder, gpu_scene, stats, scene, phase, host_mask, resolved, ..
        } = frame;
        let projection = camera.checked_projection(&recorder.gpu, size)?;
        let phase_before = std::mem::replace(*phase, Phase::Broken);

        let lights =
            if gpu_scene.features & feature::LOCAL_LIGHTS != 0 { scene.lights.end() } else { 0 };
        let bins =
            Bins::new(size, lights, gpu_scene.zones.air_counts[0], gpu_scene.zones.air_counts[1]);
        gpu_scene.groups.enlarge(recorder, bins.group_words() as usize)?;
        gpu_scene.tiles.enlarge(recorder, if bins.is_empty() { 0 } else { bins.tile_words() })?;

        let unsurveyed = gpu_scene.overhead.take_unsurveyed(gpu_scene.features, additions.ground);

        let mut view =
            GpuView::new(scene, &gpu_scene.zones.map, &projection, size, camera.view_mask);
        (view.bins, view.object_count) = (bins, gpu_scene.classifier.count);
        view.cascade_ends = additions.cascade_depths.ends.into();
        view.shadow_sides = Vec2::from(
            [additions.sun_shadows, additions.local_shadows]
                .map(|maps| maps.map_or(1.0, |maps| maps.size().x as f32)),
        );

        let maps = gpu_scene.overhead.lay_out(
            scene,
            projection.eye,
            (host_mask.as_ref(), additions.ground),
            &gpu_scene.placeholders.white,
        );
        maps.describe(scene, projection.eye, &mut view);
        let suns = scene.suns(camera.view_mask).map(|(_, sun)| sun);
        let cascades = additions
            .cascades
            .iter()
            .map(|(_, cascades)| SunShadow::of(cascades, additions.cascade_depths.zero));
        let block = recorder.upload(&[ViewBlock::new(view, suns, cascades)])?;
        let inputs = gpu_scene.shared_inputs(block, &maps, &additions);
        let unshadowed = bit_if(additions.sun_shadows.is_none(), feature::SUN_SHADOWS)
            | bit_if(additions.local_shadows.is_none(), feature::LOCAL_SHADOWS);
        let shared =
            Shared { set: recorder.set(&inputs)?, features: gpu_scene.features & !unshadowed };
        let host_set = match additions.without_host {
            true => vk::DescriptorSet::null(),
            false => recorder.set(&HostInputs(inputs))?,
        };

        **phase = phase_before;
        Ok(Self {
            recorder,
            gpu_scene,
            stats,
            scene,
            projection,
            size,
            view_mask: camera.view_mask,
            camera_zone: view.camera_zone,
            shared,
            host_set,
            resolves_in_compute: frame.resolves_in_compute,
            bins,
            unsurveyed,
            resolved,
            host_mask: host_mask.as_ref(),
            phase,
        })
    }

    /// The set that `zonelight/bindings.glsl` declares. It serves until the next view starts.
    pub fn descriptor_set(&self) -> vk::DescriptorSet {
        self.host_set
    }

    /// The value to specialize `ZL_FEATURES` with, for the leanest shaders. One with more bits set
    /// does as well.
    pub fn features(&self) -> u32 {
        self.shared.features & SHADER_FEATURES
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

    /// All that shading needs before there is any depth: the surveys, and the first bins.
    pub(crate) fn look_ahead(
        &mut self,
        ground: Option<BakedGround<'_>>,
        for_forward_shading: bool,
    ) -> Result {
        let Self { recorder, gpu_scene, shared, scene, bins, .. } = self;
        if shared.features & feature::MASK != 0 {
            let maps = gpu_scene.overhead.lay_out(
                scene,
                self.projection.eye,
                (self.host_mask, ground),
                &gpu_scene.placeholders.white,
            );
            recorder.pass("survey", |recorder| {
                gpu_scene.overhead.survey(recorder, &maps, self.unsurveyed)?;
                survey::record_horizon(recorder, *shared, gpu_scene.overhead.survey.whole())
            })?;
        }
        if let Some(last) = gpu_scene.lights.hiding.last() {
            let inputs = HideInputs {
                hiders: Read(gpu_scene.lights.hiders.whole()),
                groups: Read(gpu_scene.objects.groups.whole()),
                lights: Write(gpu_scene.lights.table.whole()),
            };
            recorder.pass("hide lights", |recorder| {
                hide_lights::record(recorder, *shared, &inputs, last + 1)
            })?;
        }
        if !bins.is_empty() {
            recorder.pass("bin", |recorder| {
                bin::record_groups(recorder, *shared, bins, gpu_scene.groups.whole())
            })?;
        }
        if for_forward_shading {
            self.bin_tiles(None)?;
        }
        self.recorder.flush();
        Ok(())
    }

    /// With a depth buffer, and the view's origin in it, for the resolve.
    pub(super) fn bin_tiles(&mut self, depth: Option<(ImageRef<'_>, UVec2)>) -> Result {
        if self.bins.is_empty() {
            return Ok(());
        }
        let inputs = TileInputs {
            groups: Read(self.gpu_scene.groups.whole()),
            depth_buffer: Sampled::texels(
                depth.map_or(self.gpu_scene.placeholders.white.whole(), |(image, _)| image),
            ),
            tiles: Write(self.gpu_scene.tiles.whole()),
        };
        let origin = depth.map(|(_, origin)| origin);
        self.recorder.pass("bin", |recorder| {
            bin::record_tiles(recorder, self.shared, &self.bins, &inputs, origin)
        })
    }

    pub(crate) fn labelled(
        &mut self,
        name: std::fmt::Arguments<'_>,
        record: impl FnOnce(&mut Self) -> Result,
    ) -> Result {
        self.recorder.begin_label(name);
        let recorded = record(self);
        self.recorder.end_label();
        recorded
    }

    /// Marks the frame as broken if `record` fails, even if the host goes on to finish it.
    pub(super) fn guarded(&mut self, record: impl FnOnce(&mut Self) -> Result) -> Result {
        record(self).inspect_err(|_| *self.phase = Phase::Broken)
    }
}
