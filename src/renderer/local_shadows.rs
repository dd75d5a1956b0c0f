//! Point and spot lights' shadow maps. Each light keeps its maps until something near it changes,
//! or another light needs the room.

use glam::{UVec3, Vec3};

use super::{
    HostDraws, View,
    casters::{Casters, Change},
    cull_queue::{CullSet, JobId},
    drawer::Drawer,
    lamp_maps::{CacheKey, DueFaces, LampMaps},
    occlusion_culling::Sight,
    shadow_atlas::Plot,
    shadow_budget::ShadowBudget,
    viewpoint::Viewpoint,
};
use crate::{
    atmosphere::{AtmosphereView, GpuScene},
    error::Result,
    gpu::{Access, DepthMaps, Gpu, ImageCopy, Recorder},
    layout::{ENDLESS, features::Features, light::ShadowRow},
    mirror::{DrawState, LightShadow},
    passes::{cull::Options, geometry::DEPTH_FORMAT},
    scene::{Light, LightId, Scene},
};

/// A map that the present view must draw.
struct Due {
    id: LightId,
    plot: Plot,
    face: u32,
    job: JobId,
}

#[derive(Default)]
pub struct LocalShadows {
    pub maps: Option<DepthMaps>,
    /// Small maps are drawn at a corner of these, and copied. In place, a rasterizer's rounding
    /// would follow where each lies, which earlier frames decide.
    scratch: Option<DepthMaps>,
    /// Those with plots are sorted by them.
    lamps: Vec<LampMaps>,
    budget: ShadowBudget,
    due: Vec<Due>,
    /// Kept to avoid allocating.
    spare_lists: Vec<Vec<u32>>,
    sorted_casters: Vec<(u32, DrawState)>,
}

impl LocalShadows {
    pub fn update(&mut self, gpu: &Gpu, scene: &Scene, gpu_scene: &GpuScene) -> Result {
        let shadowed = &gpu_scene.lights.shadowed;
        if shadowed.is_empty() {
            *self = Self::default();
            return Ok(());
        }
        self.evict(|lamp| {
            !scene.get(lamp.id).is_ok_and(|light| light.shadows && !light.is_directional())
        });

        // The array grows with the scene's need, up to the budget.
        let budget = scene.settings().local_shadow_maps;
        let lights = shadowed.iter().take(budget as usize).filter_map(|&it| scene.lights.at(it));
        let needed = lights.map(Light::shadow_faces).sum::<u32>().next_multiple_of(6);
        let held = self.maps.as_ref().map_or(0, DepthMaps::count);
        let count = needed.max(held).min(budget).max(1);
        let side = scene.settings().quality.local_shadow_side();
        if DepthMaps::ensure(&mut self.maps, gpu, "local shadows", DEPTH_FORMAT, side, count)? {
            self.evict(|_| true);
        }
        if !gpu_scene.features.contains(Features::SMALL_SHADOWS) {
            self.scratch = None;
            return Ok(());
        }
        // They add an eighth to the memory.
        let (side, count) = (side / 2, count.div_ceil(2));
        DepthMaps::ensure(&mut self.scratch, gpu, "small shadows", DEPTH_FORMAT, side, count)
            .map(drop)
    }

    pub fn disturb(&mut self, change: Change) {
        self.lamps.iter_mut().for_each(|lamp| lamp.disturb(change));
    }

    fn evict(&mut self, mut goes: impl FnMut(&LampMaps) -> bool) {
        let gone = self.lamps.extract_if(.., |lamp| goes(lamp));
        self.spare_lists.extend(gone.map(LampMaps::into_spare));
    }

    /// Gives maps to the lights that matter most to a view, and lists them in `shadows` by slot.
    /// Returns how many lights in view do not fit the budget.
    pub fn assign(
        &mut self,
        scene: &Scene,
        gpu_scene: &GpuScene,
        view: &View<'_>,
        eye: &Viewpoint,
        shadows: &mut Vec<LightShadow>,
    ) -> u32 {
        shadows.clear();
        let Some(maps) = &self.maps else { return 0 };
        let (side, layers) = (maps.side(), maps.count());
        let host = view.host_draws.as_deref();
        let small_maps =
            self.scratch.is_some() && host.is_none_or(HostDraws::allows_small_shadow_maps);
        let height = view.target.rect.size.y;
        let over_budget = self.budget.choose(scene, &gpu_scene.lights, eye, height, small_maps);

        self.lamps.iter_mut().for_each(|lamp| lamp.wanted = false);
        for chosen in &self.budget.chosen {
            let lamp = match self.lamps.iter().position(|lamp| lamp.id == chosen.id) {
                Some(index) => &mut self.lamps[index],
                None => self.lamps.push_mut(LampMaps::new(chosen.id, self.spare_lists.pop())),
            };
            lamp.wanted = true;
            let faces = scene.lights[chosen.id].shadow_faces();
            lamp.plot.take_if(|plot| plot.halvings != chosen.halvings || plot.faces != faces);
        }
        // The largest first, which leaves no gaps in an empty array.
        self.budget.chosen.sort_unstable_by_key(|chosen| (chosen.halvings, chosen.id));
        if !self.allocate(scene, layers) {
            self.evict(|lamp| !lamp.wanted);
            self.lamps.iter_mut().for_each(|lamp| lamp.move_to(None));
            self.allocate(scene, layers);
        }

        for lamp in self.lamps.iter().filter(|lamp| lamp.wanted) {
            let Some(Plot { first, halvings, .. }) = lamp.plot else { continue };
            let row = ShadowRow::of(&scene.lights[lamp.id], first, halvings, side >> halvings);
            shadows.push(LightShadow { slot: lamp.id.slot, row });
        }
        shadows.sort_unstable_by_key(|shadow| shadow.slot);
        over_budget
    }

    /// Finds a plot for each chosen light that has none. False if one does not fit.
    fn allocate(&mut self, scene: &Scene, layers: u32) -> bool {
        for index in 0..self.budget.chosen.len() {
            let chosen = &self.budget.chosen[index];
            let (id, halvings) = (chosen.id, chosen.halvings);
            if self.lamps.iter().any(|lamp| lamp.id == id && lamp.plot.is_some()) {
                continue;
            }
            self.lamps.sort_unstable_by_key(|lamp| lamp.plot.map(|plot| plot.cells().start));
            let find = |may_evict: bool| {
                let in_the_way = self.lamps.iter().filter(|lamp| lamp.wanted || !may_evict);
                let taken = in_the_way.filter_map(|lamp| lamp.plot);
                Plot::find(scene.lights[id].shadow_faces(), halvings, taken, layers)
            };
            let Some(plot) = find(false).or_else(|| find(true)) else { return false };
            self.evict(|lamp| lamp.plot.is_some_and(|other| other.overlaps(plot)));
            self.lamps.iter_mut().filter(|it| it.id == id).for_each(|it| it.move_to(Some(plot)));
        }
        true
    }

    /// Queues a cull for each of the assigned maps that is out of date.
    pub fn plan(
        &mut self,
        air: &AtmosphereView<'_>,
        drawer: &mut Drawer<'_, '_>,
        sight: Sight,
        has_pyramid: bool,
        casters: &Casters,
    ) {
        self.due.clear();
        let Some(maps) = &self.maps else { return };
        let draw_data = drawer.culler.draw_data;
        let view_mask = sight.eye.view_mask;
        let lod_error = air.scene.settings().lod_error;
        for lamp in &mut self.lamps {
            // Lights out of view are asked about too, or they would come back with stale maps.
            if drawer.host.as_deref_mut().is_some_and(|host| host.casters_changed(lamp.id)) {
                lamp.disturb_all();
            }
            let Some(plot) = lamp.plot.filter(|_| lamp.wanted) else { continue };
            let id = lamp.id;
            // Fog may end the view short of it. Its maps then stay due.
            if !sight.eye.is_reached_by(&air.scene.lights[id]) && !air.recorder.gpu.is_dry_run() {
                continue;
            }
            let light =
                Light { color: Vec3::ONE, intensity: 1.0, bake: true, ..air.scene.lights[id] };
            let side = maps.side() >> plot.halvings;
            let fallback_mask = air.fallback_shadow_mask();
            let with_host = drawer.host.is_some();
            let key = CacheKey { light, side, view_mask, fallback_mask, lod_error, with_host };
            let may_skip_hidden = has_pyramid && sight.ends_at_surfaces;
            let DueFaces { all, only_if_seen } =
                lamp.take_due(key, may_skip_hidden, casters, air.scene.objects.len());
            if all == 0 {
                continue;
            }

            let faces = (0..plot.faces).filter(|face| all >> face & 1 == 1);
            let viewpoints = faces.clone().map(|face| {
                let from = Viewpoint::of_light(&light, face, side, view_mask);
                let set = CullSet::casters(light.light_mask)
                    .with(Options::ONLY_IF_SEEN.when(only_if_seen >> face & 1 == 1));
                let range = light.range.min(ENDLESS);
                (from.with_caster_lods(lod_error, side), CullSet { range, ..set })
            });
            let queue = drawer.culler.queue_mut();
            let first_job = queue.jobs.len();
            // A dry run draws every batch, since any may come into range.
            match lamp.casters().filter(|_| !air.recorder.gpu.is_dry_run()) {
                Some(slots) => {
                    let with_state =
                        |&slot| Some((slot, draw_data.batch_of(slot)?.state.for_depth()));
                    self.sorted_casters.clear();
                    self.sorted_casters.extend(slots.iter().filter_map(with_state));
                    self.sorted_casters.sort_unstable_by_key(|&(_, state)| state);
                    queue.push_list(self.sorted_casters.iter().copied(), viewpoints);
                }
                None => viewpoints.for_each(|(from, set)| {
                    queue.push_whole(draw_data.batches.counts, from, set);
                }),
            }
            self.due.extend(faces.zip(first_job..).map(|(face, job)| Due { id, plot, face, job }));
        }
    }

    /// Draws what was planned.
    pub fn draw(&self, air: &mut AtmosphereView<'_>, drawer: &mut Drawer<'_, '_>) -> Result {
        let Some(maps) = self.maps.as_ref().filter(|_| !self.due.is_empty()) else { return Ok(()) };
        air.stats.shadow_maps_drawn += self.due.len() as u32;
        air.recorder.pass("local shadows", |recorder| {
            let most = self.scratch.as_ref().map_or(usize::MAX, |scratch| scratch.count() as usize);
            for batch in self.due.chunks(most) {
                self.draw_batch(recorder, drawer, maps, batch)?;
            }
            recorder.need_image(maps.image.whole(), Access::SHADER_READ);
            Ok(())
        })
    }

    /// Draws no more maps than there are scratch layers, with no barrier between them.
    fn draw_batch(
        &self,
        recorder: &mut Recorder,
        drawer: &mut Drawer<'_, '_>,
        maps: &DepthMaps,
        batch: &[Due],
    ) -> Result {
        let is_small = |due: &Due| due.plot.halvings > 0;
        let scratch = self.scratch.as_ref().filter(|_| batch.iter().any(is_small));
        scratch.inspect(|scratch| scratch.declare_drawing(recorder));
        if !batch.iter().all(is_small) {
            maps.declare_drawing(recorder);
        }
        for (layer, due @ &Due { id, plot, face, job }) in (0..).zip(batch) {
            let side = maps.side() >> plot.halvings;
            let map = match scratch.filter(|_| is_small(due)) {
                Some(scratch) => scratch.attachments(layer, side),
                None => maps.attachments(plot.first + face, side),
            };
            recorder.label(format_args!("light {} face {face}", id.slot), |recorder| {
                drawer.draw_shadow_map(recorder, job, id, map)
            })?;
        }

        let Some(scratch) = scratch else { return Ok(()) };
        let copies = (0..).zip(batch).filter(|(_, due)| is_small(due)).map(|(layer, due)| {
            let side = maps.side() >> due.plot.halvings;
            ImageCopy {
                level: 0,
                from: UVec3::Z * layer,
                to: due.plot.corner(due.face, maps.side()),
                size: UVec3::new(side, side, 1),
            }
        });
        recorder.copy_images(&scratch.image, &maps.image, copies);
        Ok(())
    }
}
