//! A view's frame, top to bottom. Each pass declares what it reads and writes, and the barriers
//! follow. Upload, paint and classify came before, once for all views, in `GpuScene::update`.

use super::{
    drawer::Drawer, ground::GroundBake, local_shadows::LocalShadows, plan::Plan,
    sun_shadows::SunShadows, targets::Images, viewpoint::Viewpoint,
};
use crate::{
    atmosphere::AtmosphereView,
    error::Result,
    gpu::{Image, Recorder},
    layout::{DebugView, object::drawable},
    passes::{Output, antialias, bloom, tonemap, zone_boxes},
};

pub struct Passes<'a, 'host> {
    pub plan: Plan,
    pub images: Images<'a>,
    pub drawer: Drawer<'a, 'host>,
    pub ground: &'a mut GroundBake,
    pub sun_shadows: &'a SunShadows,
    pub local_shadows: &'a mut LocalShadows,
}

impl Passes<'_, '_> {
    pub fn record(
        self,
        air: &mut AtmosphereView<'_>,
        debug_view: DebugView,
        output: Output<'_>,
    ) -> Result {
        let Self { plan, images, mut drawer, ground, sun_shadows, local_shadows } = self;
        let Images { gbuffer, depth, extras, light, .. } = images;
        let (projection, eye) = (air.projection, Viewpoint::of_eye(&air.projection, air.view_mask));

        ground.draw(air.recorder, &mut drawer)?;
        air.look_ahead(ground.baked(), plan.blended || drawer.host.is_some())?;
        ground.settle();

        air.stats.shadow_maps_drawn += sun_shadows.draw(air.recorder, &mut drawer, &eye)?;
        let casting = (&eye, air.fallback_shadow_mask());
        local_shadows.draw(air.recorder, &mut drawer, casting, &air.gpu_scene.lights, air.stats)?;

        air.recorder
            .pass("cull", |recorder| drawer.cull(recorder, &eye, drawable::OPAQUE, u32::MAX))?;
        air.recorder.pass("G-buffer", |recorder| {
            drawer.gbuffer(recorder, &eye, [gbuffer, depth], extras, projection.cleared_depth())
        })?;

        let resolved = light.map_or(output, Output::linear).with_tonemap(plan.early_tonemap);
        air.resolve_own([gbuffer, depth], extras, debug_view, &resolved)?;
        let Some(light) = light else { return Ok(()) };

        if plan.blended {
            air.recorder.pass("blended", |recorder| {
                drawer.blended(recorder, &eye, projection.forward, [light, depth])
            })?;
        }
        if plan.zone_boxes {
            air.recorder.pass("zone boxes", |recorder| {
                zone_boxes::record(recorder, air.shared, air.scene.zones.span(), light)
            })?;
        }
        finish(air.recorder, &plan, light, &images, output)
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
