//! Point and spot lights' shadow maps. Each light keeps its maps until something near it changes,
//! or another light needs the room.

use glam::Vec3;

use super::{
    casters::Casters, depth_maps::DepthMaps, drawer::Drawer, shadow_budget::ShadowBudget,
    viewpoint::Viewpoint,
};
use crate::{
    atmosphere::{AtmosphereView, GpuScene},
    error::Result,
    gpu::{Access, Gpu},
    layout::light::ShadowRow,
    mirror::{DrawData, LightShadow, Lights},
    passes::geometry::DEPTH_FORMAT,
    scene::{Light, LightId, Scene},
};

/// All that decides what a light's maps hold, besides the casters.
#[derive(Clone, Copy, PartialEq)]
struct CacheKey {
    light: Light,
    view_mask: u32,
    /// The shadow mask of whatever lies in no zone.
    fallback_mask: u32,
    with_host: bool,
}

/// A light's run of layers.
struct LayerRange {
    id: LightId,
    first: u32,
    faces: u32,
    /// What its maps were drawn for, unless they are out of date.
    drawn: Option<CacheKey>,
    /// Whether the present view uses it.
    wanted: bool,
}

impl LayerRange {
    fn overlaps(&self, first: u32, faces: u32) -> bool {
        self.first < first + faces && first < self.first + self.faces
    }
}

#[derive(Default)]
pub struct LocalShadows {
    pub maps: Option<DepthMaps>,
    ranges: Vec<LayerRange>,
    budget: ShadowBudget,
    casters: Casters,
}

impl LocalShadows {
    pub fn update(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        gpu_scene: &GpuScene,
        draw_data: &DrawData,
    ) -> Result {
        let shadowed = &gpu_scene.lights.shadowed;
        if shadowed.is_empty() {
            *self = Self::default();
            return Ok(());
        }
        self.ranges.retain(|range| {
            scene.get(range.id).is_ok_and(|light| {
                light.shadows && !light.is_directional() && light.shadow_faces() == range.faces
            })
        });

        // The array grows with the scene's need, up to the budget.
        let lights = shadowed.iter().filter_map(|&slot| scene.lights.at(slot));
        let needed = lights.map(Light::shadow_faces).sum::<u32>().next_multiple_of(6);
        let held = self.maps.as_ref().map_or(0, DepthMaps::count);
        let count = needed.max(held).min(scene.settings().local_shadow_maps).max(1);
        let side = scene.settings().quality.local_shadow_side();
        if DepthMaps::ensure(&mut self.maps, gpu, "local shadows", DEPTH_FORMAT, side, count)? {
            self.ranges.clear();
        }

        self.casters.sync(scene, gpu_scene, draw_data, |bounds| {
            for range in &mut self.ranges {
                range.drawn.take_if(|CacheKey { light, .. }| {
                    let nearest = light.position.clamp(bounds.min, bounds.max);
                    nearest.distance(light.position) <= light.range
                });
            }
        });
        Ok(())
    }

    /// Gives maps to the lights that matter most to a view, and lists them in `shadows` by slot.
    /// Returns how many lights in view do not fit the budget.
    pub fn assign(
        &mut self,
        scene: &Scene,
        lights: &Lights,
        eye: &Viewpoint,
        shadows: &mut Vec<LightShadow>,
    ) -> u32 {
        shadows.clear();
        let Some(maps) = &self.maps else { return 0 };
        let side = maps.side();
        let room = maps.count();
        let over_budget = self.budget.choose(scene, lights, eye);
        for range in &mut self.ranges {
            range.wanted = self.budget.chosen.iter().any(|light| light.id == range.id);
        }
        if !self.allocate(scene, room) {
            // Spots have left no gap wide enough for a point light.
            self.ranges.clear();
            self.allocate(scene, room);
        }

        let wanted = self.ranges.iter().filter(|range| range.wanted);
        shadows.extend(wanted.map(|range| LightShadow {
            slot: range.id.slot,
            row: ShadowRow::of(&scene.lights[range.id], range.first, side),
        }));
        shadows.sort_unstable_by_key(|shadow| shadow.slot);
        over_budget
    }

    /// Finds maps for each chosen light that has none. False if one does not fit.
    fn allocate(&mut self, scene: &Scene, room: u32) -> bool {
        for id in self.budget.chosen.iter().map(|light| light.id) {
            if self.ranges.iter().any(|range| range.id == id) {
                continue;
            }
            let faces = scene.lights[id].shadow_faces();
            let gap = |may_evict: bool| {
                (0..(room + 1).saturating_sub(faces)).find(|&first| {
                    let mut in_the_way = self.ranges.iter().filter(|it| it.overlaps(first, faces));
                    in_the_way.all(|range| may_evict && !range.wanted)
                })
            };
            let Some(first) = gap(false).or_else(|| gap(true)) else { return false };
            self.ranges.retain(|range| !range.overlaps(first, faces));
            self.ranges.push(LayerRange { id, first, faces, drawn: None, wanted: true });
        }
        true
    }

    /// Draws the assigned maps that are out of date.
    pub fn draw(
        &mut self,
        air: &mut AtmosphereView<'_>,
        drawer: &mut Drawer<'_, '_>,
        eye: &Viewpoint,
    ) -> Result {
        let Some(maps) = &self.maps else { return Ok(()) };
        if let Some(host) = drawer.host.as_deref_mut() {
            // Lights out of view are asked about too, or they would come back with stale maps.
            for range in &mut self.ranges {
                range.drawn.take_if(|_| host.casters_changed(range.id));
            }
        }
        let fallback_mask = air.fallback_shadow_mask();
        let with_host = drawer.host.is_some();
        air.recorder.pass("local shadows", |recorder| {
            for range in self.ranges.iter_mut().filter(|range| range.wanted) {
                let LayerRange { id, first, faces, .. } = *range;
                let light =
                    Light { color: Vec3::ONE, intensity: 1.0, bake: true, ..air.scene.lights[id] };
                let key = CacheKey { light, view_mask: eye.view_mask, fallback_mask, with_host };
                if range.drawn.replace(key) == Some(key) {
                    continue;
                }
                for face in 0..faces {
                    let from = Viewpoint::of_light(&light, face, maps.side(), eye.view_mask);
                    recorder.label(format_args!("light {} face {face}", id.slot), |recorder| {
                        drawer.draw_shadow_map(recorder, &from, id, maps.attachments(first + face))
                    })?;
                }
                air.stats.shadow_maps_drawn += faces;
            }
            recorder.need_image(maps.image.whole(), Access::SHADER_READ);
            Ok(())
        })
    }
}
