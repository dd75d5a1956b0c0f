//! The suns' cascades. Each is kept until the camera moves, or something in it changes.

use glam::{Vec2, Vec3, Vec4};

use super::{
    View,
    casters::Change,
    cull_queue::{CullSet, JobId},
    drawer::Drawer,
    nearest::Nearest,
    occlusion_culling::Sight,
    viewpoint::{Sweep, Viewpoint},
};
use crate::{
    atmosphere::{AtmosphereView, SunCascades},
    error::Result,
    gpu::{Access, DepthMaps, Gpu},
    layout::{ENDLESS, features::Features},
    mirror::DrawData,
    passes::{cull::Options, geometry::CASCADE_FORMAT},
    rules::{
        shadow::{CASCADES, CascadeDepths, cascades},
        view_projection::ViewProjection,
    },
    scene::{LightId, Scene},
};

/// Where one view's cascades lie.
#[derive(Default)]
pub struct ViewCascades {
    /// For each sun with shadows that it sees, in order.
    pub suns: Vec<SunCascades>,
    pub depths: CascadeDepths,
}

/// All that decides what a cascade's map holds, besides the objects.
#[derive(Clone, Copy, PartialEq)]
struct CacheKey {
    sun: LightId,
    light_mask: u32,
    from: Viewpoint,
    sight: Sight,
    /// The shadow mask of whatever lies in no zone.
    fallback_mask: u32,
    with_host: bool,
}

/// A map that is up to date.
#[derive(Clone, Copy)]
struct Kept {
    key: CacheKey,
    /// If it lacks the casters whose shadows were hidden: the space that held all that hid them.
    hidden_by: Option<Viewpoint>,
    /// With which they were hidden.
    jitter: Vec2,
}

/// A map that the present view must draw.
struct Due {
    sun: LightId,
    layer: u32,
    job: JobId,
}

#[derive(Default)]
pub struct SunShadows {
    pub maps: Option<DepthMaps>,
    /// By layer.
    kept: Vec<Option<Kept>>,
    due: Vec<Due>,
    nearest: Nearest,
    /// No object reaches below this y.
    floor: Option<f32>,
}

impl SunShadows {
    pub fn update(&mut self, gpu: &Gpu, scene: &Scene, floor: Option<f32>) -> Result {
        let count = (scene.directional.iter().filter(|&&sun| scene.lights[sun].shadows).count()
            * CASCADES) as u32;
        if count == 0 {
            *self = Self::default();
            return Ok(());
        }
        self.floor = floor;
        let side = scene.settings().quality.cascade_side();
        if DepthMaps::ensure(&mut self.maps, gpu, "sun shadows", CASCADE_FORMAT, side, count)? {
            self.kept = vec![None; count as usize];
        }
        Ok(())
    }

    pub fn disturb(&mut self, change: Change) {
        for kept in &mut self.kept {
            kept.take_if(|Kept { key, hidden_by, .. }| {
                [change.before, change.after].into_iter().flatten().any(|object| {
                    object.casts && key.from.may_keep(object.bounds)
                        || hidden_by.is_some_and(|space| space.may_keep(object.bounds))
                })
            });
        }
    }

    /// Fits the cascades to a view.
    pub fn fit(
        &mut self,
        scene: &Scene,
        draw_data: &DrawData,
        projection: &ViewProjection,
        view: &View<'_>,
        fitted: &mut ViewCascades,
    ) {
        fitted.suns.clear();
        let view_mask = view.camera.view_mask;
        // A host's surfaces may lie anywhere.
        let skips_ahead =
            projection.orthographic && self.maps.is_some() && view.host_draws.is_none();
        let nearest =
            skips_ahead.then(|| self.nearest.depth(scene, draw_data, projection, view_mask));
        let start = nearest.flatten().unwrap_or(projection.near);
        fitted.depths = CascadeDepths::new(projection, scene.settings().shadow_distance, start);

        let side = scene.settings().quality.cascade_side();
        for (sun, light) in scene.suns(view_mask).filter(|(_, light)| light.shadows) {
            let cascades =
                cascades(projection, scene.origin(), fitted.depths, light.direction, side);
            fitted.suns.push(SunCascades { sun, cascades });
        }
    }

    /// Bounds what was drawn, if lit air will read it.
    pub fn bound_depths(&self, air: &mut AtmosphereView<'_>, fitted: &ViewCascades) -> Result {
        let count = (fitted.suns.len() * CASCADES) as u32;
        match &self.maps {
            Some(maps) if count > 0 && air.has_lit_air() => air.bound_cascades(&maps.image, count),
            _ => Ok(()),
        }
    }

    /// Queues a cull for each of a view's cascades that is out of date.
    pub fn plan(
        &mut self,
        air: &AtmosphereView<'_>,
        drawer: &mut Drawer<'_, '_>,
        mut sight: Sight,
        has_pyramid: bool,
        fitted: &ViewCascades,
    ) {
        self.due.clear();
        let Some(maps) = &self.maps else { return };
        let eye = sight.eye;
        let jitter = std::mem::take(&mut sight.jitter);
        // Lit air steps by the bounds of a cascade's whole blocks, which every caster there shapes.
        sight.ends_at_surfaces &= !air.has_lit_air();
        let skips_hidden = has_pyramid && sight.ends_at_surfaces;
        // A host's surfaces may lie anywhere, and so may the air.
        let with_host = drawer.host.is_some();
        let only_objects_receive = !with_host && !air.has_lit_air();
        let floor = self.floor.filter(|_| only_objects_receive).unwrap_or(-ENDLESS) - eye.origin.y;
        let lod_error = air.scene.settings().lod_error;
        let has_lods = air.shared.features.contains(Features::LODS);
        let fallback_mask = air.fallback_shadow_mask();

        let mut layers = 0..;
        for &SunCascades { sun, ref cascades } in &fitted.suns {
            let light = &air.scene.lights[sun];
            let direction = light.direction.normalize();
            let host_moved =
                drawer.host.as_deref_mut().is_some_and(|it| it.sun_casters_changed(sun));
            for ((cascade, end), layer) in cascades.iter().zip(fitted.depths.ends).zip(&mut layers)
            {
                let deepest: Vec3 = air.projection.forward * end;
                // As far as `zl_lod_lift` can move a surface, in any projection.
                let lift =
                    if has_lods { 2.0 * eye.lod_plane.dot(deepest.extend(1.0)) } else { 0.0 };
                let margin = cascade.margin + lift;
                let from = Viewpoint {
                    planes: cascade.receivers.map(|plane| plane + Vec4::W * lift),
                    sweep: Some(Sweep { direction, floor: floor - margin, margin }),
                    ..Viewpoint::new(eye.origin, cascade.clip_from_offset, eye.view_mask)
                };
                let from = from.with_caster_lods(lod_error, maps.side());
                let light_mask = light.light_mask;
                let key = CacheKey { sun, light_mask, from, sight, fallback_mask, with_host };
                let kept = &mut self.kept[layer as usize];
                let same = kept.filter(|kept| !host_moved && kept.key == key);
                if same.is_some_and(|kept| kept.hidden_by.is_none() || kept.jitter == jitter) {
                    continue;
                }
                // If only the jitter has changed, it is drawn whole, to serve every later one.
                let skips_hidden = skips_hidden && same.is_none();
                let hidden_by = skips_hidden.then(|| eye.ending_at(&air.projection, end));
                *kept = Some(Kept { key, hidden_by, jitter });

                let set = CullSet::casters(light_mask).with(Options::OCCLUSION.when(skips_hidden));
                let counts = drawer.culler.draw_data.batches.counts;
                let job = drawer.culler.queue_mut().push_whole(counts, from, set);
                self.due.push(Due { sun, layer, job });
            }
        }
    }

    /// Draws what was planned.
    pub fn draw(&self, air: &mut AtmosphereView<'_>, drawer: &mut Drawer<'_, '_>) -> Result {
        let Some(maps) = self.maps.as_ref().filter(|_| !self.due.is_empty()) else { return Ok(()) };
        air.stats.shadow_maps_drawn += self.due.len() as u32;
        air.recorder.pass("sun shadows", |recorder| {
            maps.declare_drawing(recorder);
            for &Due { sun, layer, job } in &self.due {
                let map = maps.attachments(layer, maps.side());
                let index = layer as usize % CASCADES;
                recorder.label(format_args!("cascade {index}"), |recorder| {
                    drawer.draw_shadow_map(recorder, job, sun, map)
                })?;
            }
            recorder.need_image(maps.image.whole(), Access::SHADER_READ);
            Ok(())
        })
    }
}
