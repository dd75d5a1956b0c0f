//! Builds pipelines ahead of play.

use std::collections::BTreeSet;

use ash::vk;

use super::{Renderer, StageKind, WITH_HOST_DRAWS, drawer::cull_options, plan::Plan};
use crate::{
    error::RenderError,
    gpu::{Formats, Variant},
    layout::{
        DebugView, bit_if, features, material::option::ALPHA_MASK, object::drawable,
        output::OutputEncoding,
    },
    mirror::{DrawState, HALF_FORMAT},
    passes::{
        antialias, bloom, copy_depth, cull, geometry::Destination, resolve, tonemap, zone_boxes,
    },
    scene::Scene,
};

impl Renderer {
    /// Builds the pipelines that `scene` needs for targets of `format`, and general ones that can
    /// draw any scene. From then on no frame with such a target builds a pipeline: if the scene
    /// comes to need more, the leanest that covers it stands in, and
    /// [`Stats::pipelines_lacking`](crate::Stats::pipelines_lacking) says so. Call it again to get
    /// exact ones.
    ///
    /// If views take their [`depth`](field@crate::View::depth) back, call it with that format too.
    pub fn prepare(&mut self, scene: &Scene, format: vk::Format) -> Result<(), RenderError> {
        self.prepare_views(scene, format, false)
    }

    /// As [`prepare`](Self::prepare), for views with [`HostDraws`](crate::HostDraws).
    pub fn prepare_with_host_draws(
        &mut self,
        scene: &Scene,
        format: vk::Format,
    ) -> Result<(), RenderError> {
        self.prepare_views(scene, format, true)
    }

    /// What [`Stage::features`](crate::Stage::features) will be for `scene` as it is now, so that
    /// the host can build its own pipelines ahead of play.
    pub fn features(scene: &Scene) -> u32 {
        (features::of_whole_scene(scene) | WITH_HOST_DRAWS) & features::SHADER_FEATURES
    }

    fn prepare_views(
        &mut self,
        scene: &Scene,
        format: vk::Format,
        with_host: bool,
    ) -> Result<(), RenderError> {
        if crate::gpu::aspect_of(format) != vk::ImageAspectFlags::COLOR {
            return self.atmosphere.recorder.pipelines.prepare(
                &copy_depth::PROGRAM,
                Variant::GENERAL,
                Formats::depth(format),
            );
        }
        let encoded = OutputEncoding::for_format(format)?;
        let features = features::of_whole_scene(scene) | bit_if(with_host, WITH_HOST_DRAWS);
        self.atmosphere.prepare_shared(scene, features)?;
        let resolver =
            resolve::own(&self.atmosphere.recorder.gpu, self.atmosphere.resolves_in_compute);
        let (in_compute, pipelines) =
            (self.atmosphere.resolves_in_compute, &mut self.atmosphere.recorder.pipelines);

        let objects = || scene.objects.iter().map(|(_, object)| object);
        let hides = objects().any(|object| object.hide_in_dark);
        let swept = (drawable::CASTER, cull::option::SWEPT);
        for (kind, option) in
            [(drawable::OPAQUE, 0), (drawable::CASTER, 0), swept, (drawable::BLENDED, 0)]
        {
            pipelines.prepare(
                &cull::PROGRAM,
                Variant::new(features, cull_options(kind, features, hides) | option),
                Formats::default(),
            )?;
        }

        for program in [&cull::COUNT_SEATS, &cull::FILL_SEATS] {
            pipelines.prepare(program, Variant::GENERAL, Formats::default())?;
        }

        let used = objects().map(|object| {
            DrawState::of_material(&scene.materials[object.material])
                .on_mesh(&scene.meshes[object.mesh])
        });
        let used: BTreeSet<_> = used.collect();
        let extras = with_host
            || scene
                .materials
                .iter()
                .any(|(_, material)| material.has_extras() && !material.is_blended());
        // These reach every program, so that each has its general variant.
        let (plain, rich) =
            (DrawState::default(), DrawState { rich: true, ..DrawState::default() });
        for state in
            used.iter().copied().chain([plain, rich, DrawState { options: ALPHA_MASK, ..rich }])
        {
            let mut prepare = |destination: Destination, formats| {
                let (program, options) = destination.program(state);
                pipelines.prepare(program, Variant::new(features, options), formats)
            };
            if state.blended {
                prepare(Destination::Light, StageKind::Blended.formats(false))?;
                continue;
            }
            for extras in [false, true] {
                prepare(Destination::GBuffer { extras }, StageKind::GBuffer.formats(extras))?;
            }
            for stage in [StageKind::SunShadow, StageKind::LocalShadow] {
                prepare(Destination::Depth, stage.formats(false))?;
            }
        }
        pipelines.prepare(
            Destination::Light.program(rich).0,
            Variant::GENERAL,
            StageKind::Blended.formats(false),
        )?;

        let blended = with_host || used.iter().any(|state| state.blended);
        let plan = Plan::new(scene, DebugView::Final, blended, in_compute);
        let (own, target) = (Formats::color(HALF_FORMAT), Formats::color(format));
        let resolved = if plan.direct { encoded } else { OutputEncoding::default() }
            .with_tonemap(plan.early_tonemap);
        let exact =
            Variant::new(features, resolved.options | bit_if(extras, resolve::option::EXTRAS));
        if in_compute {
            pipelines.prepare(resolver, exact, Formats::default())?;
        } else {
            pipelines.prepare(
                resolver,
                if plan.direct { exact } else { Variant::GENERAL },
                target,
            )?;
            pipelines.prepare(resolver, if plan.direct { Variant::GENERAL } else { exact }, own)?;
        }

        for program in [&bloom::DOWN, &bloom::UP, &zone_boxes::PROGRAM] {
            pipelines.prepare(program, Variant::GENERAL, own)?;
        }
        for (finish, formats) in [(OutputEncoding::default(), own), (encoded, target)] {
            pipelines.prepare(
                &tonemap::PROGRAM,
                tonemap::variant(finish.with_tonemap(plan.late_tonemap), plan.bloom > 0.0),
                formats,
            )?;
        }
        pipelines.prepare(&antialias::PROGRAM, Variant::new(0, encoded.options), target)
    }
}
