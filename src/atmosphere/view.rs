//! One view of a frame: its descriptor set and its bins.

use ash::vk;
use glam::{Mat4, UVec2, Vec2};

use super::{Additions, AtmosphereFrame, BakedGround, BySize, Phase, Stats, World};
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
    rules::{lens::Lens, zone_map::DEFAULT_ZONE},
    scene::{Camera, Fallback, Light, LightId, Rect, Scene, check},
};

/// A view being recorded.
pub struct AtmosphereView<'a> {
    pub(crate) recorder: &'a mut Recorder,
    pub(crate) world: &'a World,
    pub(crate) stats: &'a mut Stats,
    pub(crate) scene: &'a Scene,
    pub(crate) lens: Lens,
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
    pub(crate) fn checked_lens(&self, gpu: &Context, size: UVec2) -> Result<Lens> {
        self.check()?;
        check::that(size.min_element() > 0, "size", size.to_array(), "at least 1 pixel a side")?;
        let limit = gpu.largest_attachment();
        Context::check_limit("the view", size.max_element().into(), limit, "pixels a side")?;
        let lens = Lens::new(self, size);
        let allowed = format_args!("beyond the projection's near plane, {}", lens.near);
        check::that(
            lens.far > lens.near && lens.clip_from_offset.is_finite(),
            "far",
            self.far,
            allowed,
        )?;
        Ok(lens)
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
        let AtmosphereFrame { recorder, world, stats, scene, phase, host_mask, resolved, .. } =
            frame;
        let lens = camera.checked_lens(&recorder.gpu, size)?;
        let phase_before = std::mem::replace(*phase, Phase::Broken);

        let lights =
            if world.features & feature::LOCAL_LIGHTS != 0 { scene.lights.end() } else { 0 };
        let bins = Bins::new(size, lights, world.zones.air_counts[0], world.zones.air_counts[1]);
        world.groups.enlarge(recorder, bins.group_words() as usize)?;
        world.tiles.enlarge(recorder, if bins.is_empty() { 0 } else { bins.tile_words() })?;

        let unsurveyed = world.overhead.take_unsurveyed(world.features, additions.ground);

        let mut view = GpuView::new(scene, &world.zones.map, &lens, size, camera.view_mask);
        (view.bins, view.object_count) = (bins, world.classifier.count);
        view.cascade_ends = additions.cascade_depths.ends.into();
        view.shadow_sides = Vec2::from(
            [additions.sun_shadows, additions.local_shadows]
                .map(|maps| maps.map_or(1.0, |maps| maps.size().x as f32)),
        );

        let maps = world.overhead.lay_out(
            scene,
            lens.eye,
            (host_mask.as_ref(), additions.ground),
            &world.placeholders.white,
        );
        maps.describe(scene, lens.eye, &mut view);
        let suns = scene.suns(camera.view_mask).map(|(_, sun)| sun);
        let cascades = additions
            .cascades
            .iter()
            .map(|(_, cascades)| SunShadow::of(cascades, additions.cascade_depths.zero));
        let block = recorder.upload(&[ViewBlock::new(view, suns, cascades)])?;
        let inputs = world.shared_inputs(block, &maps, &additions);
        let unshadowed = bit_if(additions.sun_shadows.is_none(), feature::SUN_SHADOWS)
            | bit_if(additions.local_shadows.is_none(), feature::LOCAL_SHADOWS);
        let shared = Shared { set: recorder.set(&inputs)?, features: world.features & !unshadowed };
        let host_set = match additions.without_host {
            true => vk::DescriptorSet::null(),
            false => recorder.set(&HostInputs(inputs))?,
        };

        **phase = phase_before;
        Ok(Self {
            recorder,
            world,
            stats,
            scene,
            lens,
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
        self.lens.clip_from_offset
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
        let Self { recorder, world, shared, scene, bins, .. } = self;
        if shared.features & feature::MASK != 0 {
            let maps = world.overhead.lay_out(
                scene,
                self.lens.eye,
                (self.host_mask, ground),
                &world.placeholders.white,
            );
            recorder.pass("survey", |recorder| {
                world.overhead.survey(recorder, &maps, self.unsurveyed)?;
                survey::record_horizon(recorder, *shared, world.overhead.survey.whole())
            })?;
        }
        if let Some(last) = world.lights.hiding.last() {
            let inputs = HideInputs {
                hiders: Read(world.lights.hiders.whole()),
                groups: Read(world.objects.groups.whole()),
                lights: Write(world.lights.table.whole()),
            };
            recorder.pass("hide lights", |recorder| {
                hide_lights::record(recorder, *shared, &inputs, last + 1)
            })?;
        }
        if !bins.is_empty() {
            recorder.pass("bin", |recorder| {
                bin::record_groups(recorder, *shared, bins, world.groups.whole())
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
            groups: Read(self.world.groups.whole()),
            depth_buffer: Sampled::texels(
                depth.map_or(self.world.placeholders.white.whole(), |(image, _)| image),
            ),
            tiles: Write(self.world.tiles.whole()),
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
