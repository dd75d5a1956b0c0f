//! The frame, top to bottom. Each pass declares what it reads and writes, and the barriers follow.

use super::{
    View,
    drawer::{DrawBuffers, Drawer, Viewpoint},
    ground::GroundBake,
    local_shadows::LocalShadows,
    plan::Plan,
    sun_shadows::SunShadows,
    targets::{Images, Targets},
};
use crate::{
    atmosphere::{Additions, AtmosphereFrame, AtmosphereView, BySize},
    error::Result,
    gpu::{Image, Recorder},
    host::Borrowed,
    layout::object::drawable,
    mirror::Content,
    passes::{Output, antialias, bloom, copy_depth, tonemap, zone_boxes},
    rules::zone_map::DEFAULT_ZONE,
    scene::Fallback,
};

/// All that the renderer keeps on the device, besides the atmosphere's.
pub struct Parts {
    content: Content,
    buffers: DrawBuffers,
    targets: BySize<Targets>,
    ground: GroundBake,
    sun_shadows: SunShadows,
    local_shadows: LocalShadows,
}

impl Parts {
    /// Follows the atmosphere's upload, paint and classify with the renderer's own upload.
    pub fn update<'a>(
        parts: &'a mut Option<Self>,
        frame: &mut AtmosphereFrame<'_>,
    ) -> Result<&'a mut Self> {
        let AtmosphereFrame { recorder, world, scene, .. } = frame;
        recorder.label(format_args!("zonelight content"), |recorder| {
            recorder.pass("upload", |recorder| {
                let parts = match parts {
                    Some(parts) => parts,
                    None => {
                        let (content, buffers) =
                            (Content::new(recorder)?, DrawBuffers::new(recorder)?);
                        let (targets, ground, sun_shadows, local_shadows) = Default::default();
                        parts.insert(Self {
                            content,
                            buffers,
                            targets,
                            ground,
                            sun_shadows,
                            local_shadows,
                        })
                    }
                };
                parts.targets.next_frame();
                parts.content.sync(recorder, scene, &world.objects, &world.placeholders.white)?;
                parts.buffers.fit(recorder, &parts.content)?;
                parts.ground.update(&recorder.gpu, scene, &parts.content)?;
                parts.sun_shadows.update(&recorder.gpu, scene, &parts.content)?;
                parts.local_shadows.update(&recorder.gpu, scene, world, &parts.content)?;
                Ok(parts)
            })
        })
    }

    pub fn record_view(
        &mut self,
        frame: &mut AtmosphereFrame<'_>,
        number: usize,
        view: &mut View<'_>,
    ) -> Result {
        let size = view.target.rect.size;
        let lens = view.camera.checked_lens(&frame.recorder.gpu, size)?;
        self.sun_shadows.place(frame.scene, &lens, view.camera.view_mask);
        let additions = Additions {
            sun_shadows: self.sun_shadows.maps.as_ref().map(|maps| &maps.image),
            cascades: &self.sun_shadows.cascades,
            cascade_ends: self.sun_shadows.ends,
            local_shadows: self.local_shadows.maps.as_ref().map(|maps| &maps.image),
            ground: self.ground.baked(),
        };
        let mut air = AtmosphereView::open(frame, &view.camera, size, additions)?;
        air.labelled(format_args!("zonelight view {number}"), |air| self.draw(air, view))
    }

    fn draw(&mut self, air: &mut AtmosphereView<'_>, view: &mut View<'_>) -> Result {
        let (scene, lens, shared, with_host) =
            (air.scene, air.lens, air.shared, view.host_draws.is_some());
        let plan = Plan::new(
            scene,
            view.debug_view,
            with_host || !self.content.blended.is_empty(),
            air.resolves_in_compute,
        );
        let extras = with_host || self.content.has_extras();
        let images = self.targets.get(air.size).ensure(
            &air.recorder.gpu,
            air.size,
            &plan,
            extras,
            air.resolves_in_compute,
        )?;
        let target = Borrowed::new("target", view.target)?;
        let output = Output::target(target.image(), view.target.rect)?;
        let eye = Viewpoint::of_lens(&lens, air.view_mask);
        let (world, host) = (air.world, view.host_draws.as_deref_mut());
        let mut drawer = Drawer {
            scene,
            content: &self.content,
            objects: &world.objects,
            shared,
            buffers: &mut self.buffers,
            host,
        };
        let fallback = if scene.settings().fallback == Fallback::Camera {
            air.camera_zone
        } else {
            DEFAULT_ZONE
        };
        let Images { gbuffer, depth, extras, light, .. } = images;

        self.ground.draw(air.recorder, &mut drawer)?;
        air.look_ahead(self.ground.baked(), plan.blended)?;
        self.ground.settle();

        air.stats.shadow_maps_drawn += self.sun_shadows.draw(air.recorder, &mut drawer, &eye)?;
        let casting = (&eye, scene.numbered_look(fallback).shadow_mask);
        self.local_shadows.draw(air.recorder, &mut drawer, casting, &world.lights, air.stats)?;

        air.recorder
            .pass("cull", |recorder| drawer.cull(recorder, &eye, drawable::OPAQUE, u32::MAX))?;
        air.recorder.pass("G-buffer", |recorder| {
            drawer.gbuffer(recorder, &eye, [gbuffer, depth], extras, lens.cleared_depth())
        })?;

        let resolved = light.map_or(output, Output::linear).with_tonemap(plan.early_tonemap);
        air.resolve_own([gbuffer, depth], extras, view.debug_view, &resolved)?;

        let recorder = &mut *air.recorder;
        if let Some(light) = light {
            if plan.blended {
                recorder.pass("blended", |recorder| {
                    drawer.blended(recorder, &eye, lens.forward, [light, depth])
                })?;
            }
            if plan.zone_boxes {
                recorder.pass("zone boxes", |recorder| {
                    zone_boxes::record(recorder, shared, scene.zones.span(), light)
                })?;
            }
            finish(recorder, &plan, light, &images, output)?;
        }
        target.give_back(recorder);

        if let Some(host) = view.depth.map(|depth| Borrowed::new("depth", depth)).transpose()? {
            recorder.pass("copy depth", |recorder| {
                copy_depth::record(recorder, depth, host.image(), host.host.rect)
            })?;
            host.give_back(recorder);
        }
        recorder.flush();
        Ok(())
    }
}

/// From the lit picture to the target.
fn finish(
    recorder: &mut Recorder,
    plan: &Plan,
    light: &Image,
    images: &Images<'_>,
    output: Output<'_>,
) -> Result {
    let glow = images.bloom.first().map(|glow| (glow, plan.bloom));
    if glow.is_some() {
        recorder.pass("bloom", |recorder| bloom::record(recorder, light, images.bloom))?;
    }
    if let Some(toned) = images.toned.map(Output::linear).or((!plan.antialias).then_some(output)) {
        recorder.pass("tone map", |recorder| {
            tonemap::record(recorder, light, glow, &toned.with_tonemap(plan.late_tonemap))
        })?;
    }
    if plan.antialias {
        recorder.pass("antialias", |recorder| {
            antialias::record(recorder, images.toned.unwrap_or(light), &output)
        })?;
    }
    Ok(())
}
