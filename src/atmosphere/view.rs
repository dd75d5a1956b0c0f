//! One view of a frame: its descriptor set, its bins and its resolve.

use ash::vk;
use glam::{Mat4, UVec2, Vec2};

use super::{AtmosphereFrame, BakedGround, BySize, GBuffer, Phase, Stats, World};
use crate::{
    error::{RenderError, Result},
    gpu::{
        Context, Image, ImageDesc, ImageRef, MemoryUse, Read, Recorder, Sampled, SamplerDesc,
        Uniform, Write,
    },
    host::{Borrowed, HostImage},
    layout::{
        DebugView, bit_if,
        features::{SHADER_FEATURES, feature},
        view::{Bins, GpuView, ViewBlock},
    },
    mirror::HALF_FORMAT,
    passes::{
        Output, Shared, SharedInputs,
        bin::{self, TileInputs},
        resolve::{self, OwnGBuffer, Reading},
        survey, tonemap,
    },
    rules::{
        lens::Lens,
        shadow::{CASCADES, Cascade},
    },
    scene::{Camera, Light, LightId, Rect, Scene, check},
};

/// What a renderer brings to a view.
#[derive(Default, Clone, Copy)]
pub struct Additions<'a> {
    pub sun_shadows: Option<&'a Image>,
    /// For each sun with shadows that the view sees, in order.
    pub cascades: &'a [(LightId, [Cascade; CASCADES])],
    pub cascade_ends: [f32; CASCADES],
    pub local_shadows: Option<&'a Image>,
    pub ground: Option<BakedGround<'a>>,
}

/// A view being recorded.
pub struct AtmosphereView<'a> {
    pub(crate) recorder: &'a mut Recorder,
    pub(crate) world: &'a World,
    pub(crate) stats: &'a mut Stats,
    pub(crate) scene: &'a Scene,
    pub(crate) lens: Lens,
    pub(crate) size: UVec2,
    pub(crate) view_mask: u32,
    pub(crate) camera_zone: u32,
    pub(crate) shared: Shared,
    pub(crate) resolves_in_compute: bool,
    bins: Bins,
    /// Of the mask, the ground and the explored map.
    unsurveyed: [Option<Rect>; 3],
    resolved: &'a mut BySize<Option<Image>>,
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
            if world.features & feature::LOCAL_LIGHTS != 0 { scene.lights.span() } else { 0 };
        let bins = Bins::new(size, lights, world.zones.air_counts[0], world.zones.air_counts[1]);
        world.groups.enlarge(recorder, bins.group_words() as usize)?;
        world.tiles.enlarge(recorder, if bins.is_empty() { 0 } else { bins.tile_words() })?;

        let unsurveyed = world.overhead.take_unsurveyed(world.features, additions.ground);

        let mut view = GpuView::new(scene, &world.zones.map, &lens, size, camera.view_mask);
        (view.bins, view.object_count) = (bins, world.classifier.count);
        view.cascade_ends = additions.cascade_ends.into();
        view.shadow_sides = Vec2::from(
            [additions.sun_shadows, additions.local_shadows]
                .map(|maps| maps.map_or(1.0, |maps| maps.size().x as f32)),
        );

        let (none, textures) = (&world.placeholders, &world.zones.textures);
        let maps = world.overhead.lay_out(
            scene,
            lens.eye,
            (host_mask.as_ref(), additions.ground),
            &none.white,
        );
        maps.describe(scene, lens.eye, &mut view);
        fn or<'i>(
            image: Option<&'i Image>,
            placeholder: &'i Image,
            sampler: SamplerDesc,
        ) -> Sampled<'i> {
            Sampled(image.unwrap_or(placeholder).whole(), sampler)
        }
        let suns = scene.suns(camera.view_mask).map(|(_, sun)| sun);
        let cascades = additions.cascades.iter().map(|(_, cascades)| cascades);
        let inputs = SharedInputs {
            view: Uniform(recorder.upload(&[ViewBlock::new(view, suns, cascades)])?),
            zones: Read(world.zones.table.whole()),
            buckets: Read(world.zones.buckets.whole()),
            entries: Read(world.zones.entries.whole()),
            classifications: Read(world.classifier.table.whole()),
            zone_cubes: or(textures.cubes.as_ref(), &none.cubes, SamplerDesc::TRILINEAR),
            zone_volumes: or(textures.volumes.as_ref(), &none.volume, SamplerDesc::LINEAR),
            sky: or(textures.sky.as_ref(), &none.cube, SamplerDesc::TRILINEAR),
            mask_map: maps.mask.sampled(),
            sun_map: maps.sun.sampled(),
            ground_map: maps.ground.sampled(),
            explored_map: maps.explored.sampled(),
            cells: Read(world.overhead.survey.whole()),
            lights: Read(world.lights.table.whole()),
            air_zones: Read(world.zones.air_zones.whole()),
            tiles: Read(world.tiles.whole()),
            sun_shadows: or(additions.sun_shadows, &none.shadows, SamplerDesc::SHADOW),
            local_shadows: or(additions.local_shadows, &none.shadows, SamplerDesc::SHADOW),
            zone_texels: world.zones.table.texels(),
            bucket_texels: world.zones.buckets.texels(),
            entry_texels: world.zones.entries.texels(),
            classification_texels: world.classifier.table.texels(),
            cell_texels: world.overhead.survey.texels(),
            light_texels: world.lights.table.texels(),
            tile_texels: world.tiles.texels(),
        };
        let unshadowed = bit_if(additions.sun_shadows.is_none(), feature::SUN_SHADOWS)
            | bit_if(additions.local_shadows.is_none(), feature::LOCAL_SHADOWS);
        let shared = Shared { set: recorder.set(&inputs)?, features: world.features & !unshadowed };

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
        self.shared.set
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

    /// Lights a host's G-buffer, or only adds the air to it, and writes the picture to `target`
    /// with the scene's exposure and tone map. Bloom and antialiasing are left to the host.
    ///
    /// # Safety
    ///
    /// The command buffer is outside any rendering, and each image is as its description says.
    /// The G-buffer's have `SAMPLED` usage. The target has `COLOR_ATTACHMENT`.
    pub unsafe fn resolve(
        &mut self,
        gbuffer: &GBuffer,
        target: &HostImage,
    ) -> std::result::Result<(), RenderError> {
        let (images, target) = (gbuffer.borrow(self.size)?, Borrowed::new("target", *target)?);
        check::that(
            target.host.rect.size == self.size,
            "target",
            target.host.rect,
            format_args!("of the view's size, {}", self.size),
        )?;
        check::that(
            !images.holds(&target.host),
            "target",
            target.host.image,
            "no part of the G-buffer",
        )?;
        let output = Output::target(target.image(), target.host.rect)?
            .with_tonemap(gbuffer.debug_view.tonemap(self.scene));
        self.guarded(|view| {
            view.labelled(format_args!("zonelight resolve"), |view| {
                view.bin_tiles(Some((images.depth(), gbuffer.depth.rect.origin)))?;
                let Self { recorder, world, shared, lens, .. } = view;
                let set = recorder
                    .set(&images.inputs(Write(world.counters.whole()), &world.placeholders))?;
                let reading = gbuffer.reading(lens);
                if !view.resolves_in_compute {
                    return recorder.pass("resolve", |recorder| {
                        resolve::record(
                            recorder,
                            *shared,
                            (&resolve::HOST[0], set),
                            reading,
                            &output,
                        )
                    });
                }
                let slot = view.resolved.get(view.size);
                let desc = ImageDesc::flat(
                    view.size,
                    HALF_FORMAT,
                    vk::ImageUsageFlags::STORAGE,
                    MemoryUse::Targets,
                );
                Image::ensure(slot, &recorder.gpu, "resolved", desc)?;
                let light = slot.as_ref().expect("it was just ensured");
                recorder.pass("resolve", |recorder| {
                    resolve::record(
                        recorder,
                        *shared,
                        (&resolve::HOST[1], set),
                        reading,
                        &Output::linear(light),
                    )
                })?;
                recorder
                    .pass("tone map", |recorder| tonemap::record(recorder, light, None, &output))
            })
        })?;
        images.give_back(self.recorder);
        target.give_back(self.recorder);
        self.recorder.flush();
        Ok(())
    }

    /// The resolve over the renderer's own G-buffer.
    pub(crate) fn resolve_own(
        &mut self,
        [gbuffer, depth]: [&Image; 2],
        extras: Option<&Image>,
        debug_view: DebugView,
        output: &Output<'_>,
    ) -> Result {
        self.bin_tiles(Some((depth.whole(), UVec2::ZERO)))?;
        let set = self.recorder.set(&OwnGBuffer {
            counters: Write(self.world.counters.whole()),
            depth_buffer: Sampled::texels(depth.whole()),
            gbuffer: Sampled::texels(gbuffer.whole()),
            extras: Sampled::texels(extras.unwrap_or(&self.world.placeholders.integer).whole()),
        })?;
        let mut reading = Reading { debug_view: debug_view as u32, ..Reading::default() };
        reading.finish.options = bit_if(extras.is_some(), resolve::option::EXTRAS);
        let program = resolve::own(&self.recorder.gpu, self.resolves_in_compute);
        self.recorder.pass("resolve", |recorder| {
            resolve::record(recorder, self.shared, (program, set), reading, output)
        })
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
    fn bin_tiles(&mut self, depth: Option<(ImageRef<'_>, UVec2)>) -> Result {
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

impl DebugView {
    /// False colours take no tone map.
    pub(crate) fn tonemap(self, scene: &Scene) -> crate::scene::Tonemap {
        if self == Self::Final { scene.settings().tonemap } else { crate::scene::Tonemap::None }
    }
}
