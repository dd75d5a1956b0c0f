//! The frame, top to bottom. Each pass declares what it reads and writes, and the barriers follow.
//! A pass with nothing to do records nothing.

use glam::UVec2;

use super::{
    View,
    cull_queue::CullSet,
    culler::Occluders,
    drawer::Drawer,
    exports,
    occlusion_culling::{self, Sight},
    state::RendererState,
    viewpoint::Viewpoint,
};
use crate::{
    atmosphere::{AtmosphereFrame, AtmosphereView, GBufferImages, checked_projection},
    error::Result,
    gpu::ImageRole,
    host::Borrowed,
    layout::{DebugView, features::Features},
    mirror::HALF_FORMAT,
    passes::{
        Output, antialias, bloom,
        cull::Options,
        geometry::{DEPTH_FORMAT, GBUFFER_FORMATS},
        tonemap, zone_boxes,
    },
    rules::view_projection::ViewProjection,
    scene::Tonemap,
};

const SURFACES: ImageRole = ImageRole::color("G-buffer", GBUFFER_FORMATS[0]);
const EXTRAS: ImageRole = ImageRole::color("G-buffer extras", GBUFFER_FORMATS[1]);
const DEPTH: ImageRole = ImageRole::depth("depth", DEPTH_FORMAT);
const TONE_MAPPED: ImageRole = ImageRole::color("tone mapped", HALF_FORMAT);

pub fn record_frame(
    frame: &mut AtmosphereFrame<'_>,
    state: &mut RendererState,
    views: &mut [View<'_>],
) -> Result {
    let scene = frame.scene;
    let settings = scene.settings();

    frame.recorder.begin_label(format_args!("zonelight scene"));
    let changed_objects = frame.upload()?;
    frame.prefilter_cubes()?;
    frame.classify(changed_objects)?;
    frame.recorder.end_label();
    state.upload_draw_data(frame, views.len())?;
    state.upload_motion(frame, views)?;
    frame.end_update();

    for (view_id, view) in views.iter_mut().enumerate() {
        let size = view.target.rect.size;
        let projection = checked_projection(&frame.recorder.gpu, &view.camera, size)?;
        let steady = ViewProjection::steady(&view.camera, size);
        let [eye, steady_eye] = [&projection, &steady].map(|projection| {
            Viewpoint::of_eye(projection, view.camera.view_mask)
                .with_lod_error(settings.lod_error, size.y)
        });
        let with_host = view.host_draws.is_some();
        let has_extras = with_host || state.draw_data.materials.has_extras();
        let is_final = view.debug_view == DebugView::Final;
        let blends =
            !view.debug_view.is_false_color() && (with_host || !state.draw_data.blended.is_empty());
        let blooms = is_final && settings.bloom > 0.0;
        let antialiases = is_final && settings.antialias;
        let shows_zones = view.debug_view == DebugView::Zones;

        frame.recorder.begin_label(format_args!("zonelight view {view_id}"));
        state.assign_shadow_maps(frame, view_id, view, &steady, eye);
        state.paint_masks(frame, view_id, view, &projection)?;
        // The pyramid is made of depths that mean the same at every pixel.
        let has_pyramid =
            projection.oblique_plane.is_none() && state.culls_by_occlusion(frame, view_id, size)?;
        let fog_wall = state.fog_wall.find(frame, &state.draw_data, view, projection.far);
        let [eye, steady_eye] = [eye, steady_eye]
            .map(|eye| fog_wall.map_or(eye, |wall| eye.ending_at(&projection, wall)));
        let shadows = state.shadow_inputs(view_id);
        let ground = state.ground.baked();
        let mut air = AtmosphereView::open(
            frame,
            projection,
            eye.view_mask,
            size,
            shadows,
            ground,
            with_host,
        )?;
        let images = air.images;
        // From here on the drawer has the host's draws, and the rest of the view is only read.
        let (view, host) = (&view.without_host_draws(), view.host_draws.as_deref_mut());
        let mut drawer = Drawer::new(
            &mut air,
            &state.draw_data,
            &state.run_bounds,
            &mut state.cull_buffers,
            host,
        )?;
        drawer.mip_bias = view.mip_bias;
        let kept = &state.views[view_id];

        // What shading will read.
        state.ground.bake(air.recorder, &mut drawer)?;
        air.survey()?;
        air.hide_lights()?;
        air.bin_lights()?;
        if blends || with_host || air.needs_tiles_at_any_depth() {
            air.bin_tiles_at_any_depth()?;
        }

        // What the eye and each stale shadow map will draw.
        let depth = images.take(DEPTH, size)?;
        let occluders = kept.occluders.as_ref().filter(|_| has_pyramid);
        if let Some(list) = occluders {
            occlusion_culling::build_pyramid(&mut air, &mut drawer, eye, list, &depth, fog_wall)?;
        }
        let occlusion = Options::OF_OCCLUSION.when(has_pyramid);
        let options = options_of_view(air.shared.features) | occlusion;
        drawer.culler.start(options, occluders.map_or(Occluders::Ignores, Occluders::Finds));
        let sight = Sight::of(&air, steady_eye, view.camera.jitter, with_host);
        state.sun_shadows.plan(&air, &mut drawer, sight, has_pyramid, &kept.cascades);
        state.local_shadows.plan(&air, &mut drawer, sight, has_pyramid, &state.casters);
        let counts = state.draw_data.batches.counts;
        let opaque =
            drawer.culler.queue_mut().push_whole(counts, eye, CullSet::OPAQUE.with(occlusion));
        air.recorder.pass("cull", |recorder| drawer.culler.cull(recorder, 0))?;

        // Shadows, and opaque surfaces.
        state.sun_shadows.draw(&mut air, &mut drawer)?;
        state.sun_shadows.bound_depths(&mut air, &kept.cascades)?;
        state.local_shadows.draw(&mut air, &mut drawer)?;
        let gbuffer = GBufferImages {
            surfaces: images.take(SURFACES, size)?,
            extras: has_extras.then(|| images.take(EXTRAS, size)).transpose()?,
            depth,
        };
        drawer.draw_gbuffer(air.recorder, opaque, &gbuffer, projection.cleared_depth())?;
        let from_depth = air.work_from_depth(gbuffer.depth.image(), UVec2::ZERO, true)?;

        // The resolve applies the tone curve itself, unless light is added after it.
        let curve = view.debug_view.tonemap(scene);
        let adds_light = blends || blooms;
        let resolve_curve = if adds_light { Tonemap::None } else { curve };
        let post_curve = if adds_light { curve } else { Tonemap::None };
        let target = Borrowed::new("target", view.target)?;
        let output = Output::target(target.image(), view.target.rect)?;

        if !(adds_light || antialiases || shows_zones || air.resolves_in_compute) {
            air.resolve_own(&gbuffer, &from_depth, view.debug_view, &output.with_tonemap(curve))?;
        } else {
            let hdr = air.take_hdr_image(air.resolves_in_compute)?;
            let resolved = Output::linear(&hdr).with_tonemap(resolve_curve);
            air.resolve_own(&gbuffer, &from_depth, view.debug_view, &resolved)?;
            if blends {
                let opaque = exports::keep_opaque(&mut air, view, &hdr)?;
                state.blended.draw(
                    &mut air,
                    &mut drawer,
                    eye,
                    has_pyramid,
                    &hdr,
                    &gbuffer.depth,
                )?;
                exports::record_reactive(air.recorder, view, opaque.as_ref().map(|it| [it, &hdr]))?;
            }
            if shows_zones {
                zone_boxes::record(air.recorder, air.shared, scene, eye.origin, &hdr)?;
            }
            let glow = blooms.then(|| bloom::record(air.recorder, images, &hdr)).transpose()?;

            if !antialiases {
                let output = output.with_tonemap(post_curve);
                tonemap::record(air.recorder, &hdr, glow.as_ref(), settings.bloom, &output)?;
            } else if blooms || post_curve != Tonemap::None {
                let mapped = images.take(TONE_MAPPED, size)?;
                let linear = Output::linear(&mapped).with_tonemap(post_curve);
                tonemap::record(air.recorder, &hdr, glow.as_ref(), settings.bloom, &linear)?;
                antialias::record(air.recorder, &mapped, &output)?;
            } else {
                antialias::record(air.recorder, &hdr, &output)?;
            }
        }
        target.give_back(air.recorder);

        // What the host takes besides.
        let depth = from_depth.depth(gbuffer.depth.image());
        if !blends {
            exports::record_reactive(air.recorder, view, None)?;
        }
        if let Some(motion) = &state.motion {
            exports::record_motion(&mut air, &mut drawer, view, motion, eye, &gbuffer, depth)?;
        }
        exports::record_surfaces(&mut air, view, &gbuffer, depth)?;
        air.recorder.flush();
        air.recorder.end_label();
    }
    Ok(())
}

/// What the cull of the eye and the shadow maps can need, in a scene with these features.
fn options_of_view(features: Features) -> Options {
    let of_shadows = Options::MANY | Options::SHADOW_MASKS;
    Options::WHOLE
        | (of_shadows | Options::SWEPT).when(features.contains(Features::SUN_SHADOWS))
        | (of_shadows | Options::LISTED).when(features.contains(Features::LOCAL_SHADOWS))
}
