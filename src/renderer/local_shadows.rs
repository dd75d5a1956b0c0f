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
struct Setup {
    light: Light,
    view_mask: u32,
    /// The shadow mask of whatever lies in no zone.
    fallback_mask: u32,
    with_host: bool,
}

/// A light's run of layers.
struct Allotment {
    id: LightId,
    first: u32,
    faces: u32,
    /// What its maps were drawn for, unless they are out of date.
    drawn: Option<Setup>,
    /// Whether the present view uses it.
    wanted: bool,
}

impl Allotment {
    fn overlaps(&self, first: u32, faces: u32) -> bool {
        self.first < first + faces && first < self.first + self.faces
    }
}

#[derive(Default)]
pub struct LocalShadows {
    pub maps: Option<DepthMaps>,
    allotments: Vec<Allotment>,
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
        self.allotments.retain(|allotment| {
            scene.get(allotment.id).is_ok_and(|light| {
                light.shadows && !light.is_directional() && light.shadow_faces() == allotment.faces
            })
        });

        // The array grows with the scene's need, up to the budget.
        let lights = shadowed.iter().filter_map(|&slot| scene.lights.at(slot));
        let needed = lights.map(Light::shadow_faces).sum::<u32>().next_multiple_of(6);
        let held = self.maps.as_ref().map_or(0, DepthMaps::count);
        let count = needed.max(held).min(scene.settings().local_shadow_maps).max(1);
        let side = scene.settings().quality.local_shadow_side();
        if DepthMaps::ensure(&mut self.maps, gpu, "local shadows", DEPTH_FORMAT, side, count)? {
            self.allotments.clear();
        }

        self.casters.sync(scene, gpu_scene, draw_data, |bounds| {
            for allotment in &mut self.allotments {
                allotment.drawn.take_if(|Setup { light, .. }| {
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
        for allotment in &mut self.allotments {
            allotment.wanted = self.budget.chosen.iter().any(|light| light.id == allotment.id);
        }
        if !self.allot(scene, room) {
            // Spots have left no gap wide enough for a point light.
            self.allotments.clear();
            self.allot(scene, room);
        }

        let wanted = self.allotments.iter().filter(|allotment| allotment.wanted);
        shadows.extend(wanted.map(|allotment| LightShadow {
            slot: allotment.id.slot,
            row: ShadowRow::of(&scene.lights[allotment.id], allotment.first, side),
        }));
        shadows.sort_unstable_by_key(|shadow| shadow.slot);
        over_budget
    }

    /// Finds maps for each chosen light that has none. False if one does not fit.
    fn allot(&mut self, scene: &Scene, room: u32) -> bool {
        for id in self.budget.chosen.iter().map(|light| light.id) {
            if self.allotments.iter().any(|allotment| allotment.id == id) {
                continue;
            }
            let faces = scene.lights[id].shadow_faces();
            let gap = |may_evict: bool| {
                (0..(room + 1).saturating_sub(faces)).find(|&first| {
                    let mut in_the_way =
                        self.allotments.iter().filter(|it| it.overlaps(first, faces));
                    in_the_way.all(|allotment| may_evict && !allotment.wanted)
                })
            };
            let Some(first) = gap(false).or_else(|| gap(true)) else { return false };
            self.allotments.retain(|allotment| !allotment.overlaps(first, faces));
            self.allotments.push(Allotment { id, first, faces, drawn: None, wanted: true });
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
            for allotment in &mut self.allotments {
                allotment.drawn.take_if(|_| host.casters_changed(allotment.id));
            }
        }
        let fallback_mask = air.fallback_shadow_mask();
        let with_host = drawer.host.is_some();
        air.recorder.pass("local shadows", |recorder| {
            for allotment in self.allotments.iter_mut().filter(|allotment| allotment.wanted) {
                let Allotment { id, first, faces, .. } = *allotment;
                let light = Light { color: Vec3::ONE, intensity: 1.0, ..air.scene.lights[id] };
                let setup = Setup { light, view_mask: eye.view_mask, fallback_mask, with_host };
                if allotment.drawn.replace(setup) == Some(setup) {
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
