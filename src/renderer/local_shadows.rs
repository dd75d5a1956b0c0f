//! Point and spot lights' shadow maps: a budget that goes to the lights that matter most, and a
//! cache that keeps each light's maps until something near it changes.

use glam::{Vec3, Vec4};

use super::{
    StageKind, casters::Casters, depth_maps::DepthMaps, drawer::Drawer, viewpoint::Viewpoint,
};
use crate::{
    atmosphere::{GpuScene, Stats},
    error::Result,
    gpu::{Access, Gpu, Recorder},
    layout::light::ShadowRow,
    mirror::{DrawData, Lights},
    scene::{Light, LightId, Scene, changes::Cursor},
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

struct Held {
    id: LightId,
    first: u32,
    faces: u32,
    /// What its maps were drawn for, unless they are out of date.
    drawn: Option<Setup>,
    /// Whether the light's entry on the device points to its maps.
    published: bool,
    /// Whether the present view uses it.
    wanted: bool,
}

#[derive(Default)]
pub struct LocalShadows {
    pub maps: Option<DepthMaps>,
    held: Vec<Held>,
    /// Lights that lost their maps while their entries still pointed to them.
    evicted: Vec<LightId>,
    ranked: Vec<(f32, LightId)>,
    casters: Casters,
    cursor: Cursor,
}

impl LocalShadows {
    pub fn update(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        gpu_scene: &GpuScene,
        draw_data: &DrawData,
    ) -> Result {
        if gpu_scene.lights.shadowed.is_empty() {
            *self = Self::default();
            return Ok(());
        }
        for slot in scene.lights.changes.drain(&mut self.cursor) {
            self.held
                .iter_mut()
                .filter(|held| held.id.slot == slot)
                .for_each(|held| held.published = false);
        }
        self.held.retain(|held| {
            scene.get(held.id).is_ok_and(|light| {
                light.shadows && !light.is_directional() && light.shadow_faces() == held.faces
            })
        });

        // The array grows with the scene's need, up to the budget.
        let asked = gpu_scene
            .lights
            .shadowed
            .iter()
            .filter_map(|&slot| scene.lights.at(slot))
            .map(Light::shadow_faces);
        let room = self.maps.as_ref().map_or(0, |maps| maps.image.desc.size.z);
        let count = asked
            .sum::<u32>()
            .next_multiple_of(6)
            .max(room)
            .min(scene.settings().local_shadow_maps)
            .max(1);
        let size = [scene.settings().quality.local_shadow_side(), count];
        if DepthMaps::ensure(&mut self.maps, gpu, "local shadows", StageKind::LocalShadow, size)? {
            self.evict(|_| true);
        }

        self.casters.sync(scene, gpu_scene, draw_data, |bounds| {
            for held in &mut self.held {
                held.drawn.take_if(|Setup { light, .. }| {
                    light.position.clamp(bounds.min, bounds.max).distance(light.position)
                        <= light.range
                });
            }
        });
        Ok(())
    }

    /// Gives maps to the lights that matter most to this view, and draws those that are out of date.
    pub fn draw(
        &mut self,
        recorder: &mut Recorder,
        drawer: &mut Drawer<'_, '_>,
        (eye, fallback_mask): (&Viewpoint, u32),
        lights: &Lights,
        stats: &mut Stats,
    ) -> Result {
        let Some(room) = self.maps.as_ref().map(|maps| maps.image.desc.size.z) else {
            return Ok(());
        };
        let scene = drawer.scene;
        stats.shadows_over_budget += self.choose(scene, lights, eye);
        if !self.allot(scene, room) {
            // Spots have left no gap wide enough for a point light.
            self.evict(|_| true);
            self.allot(scene, room);
        }

        let Self { maps: Some(maps), held, evicted, .. } = self else { return Ok(()) };
        let side = maps.image.size().x;
        if let Some(host) = drawer.host.as_deref_mut() {
            // Lights out of view are asked about too, or they would come back with stale maps.
            for held in held.iter_mut() {
                held.drawn.take_if(|_| host.casters_changed(held.id));
            }
        }
        recorder.pass("local shadows", |recorder| {
            for held in held.iter_mut().filter(|held| held.wanted) {
                let light = Light { color: Vec3::ONE, intensity: 1.0, ..scene.lights[held.id] };
                let setup = Setup {
                    light,
                    view_mask: eye.view_mask,
                    fallback_mask,
                    with_host: drawer.host.is_some(),
                };
                if held.drawn.replace(setup) == Some(setup) {
                    continue;
                }
                for face in 0..held.faces {
                    let mut from = Viewpoint::new(
                        light.position,
                        light.shadow_clip_from_offset(face, side),
                        eye.view_mask,
                    );
                    from.planes[4] = (-from.clip_from_offset.row(3).truncate())
                        .extend(light.range.min(f32::MAX));
                    recorder.label(
                        format_args!("light {} face {face}", held.id.slot),
                        |recorder| {
                            drawer.shadow_map(
                                recorder,
                                &from,
                                (StageKind::LocalShadow, held.id),
                                maps.layer(held.first + face),
                                side,
                            )
                        },
                    )?;
                }
                stats.shadow_maps_drawn += held.faces;
            }
            recorder.need_image(maps.image.whole(), Access::SHADER_READ);

            evicted.retain(|&id| held.iter().all(|held| held.id != id || !held.wanted));
            let most =
                evicted.len() + held.iter().filter(|held| held.published != held.wanted).count();
            let unshadowed = evicted.drain(..).filter(|&id| scene.get(id).is_ok());
            let unshadowed = unshadowed.map(|id| (ShadowRow::place(id.slot), ShadowRow::default()));
            let changed =
                held.iter_mut().filter(|held| held.published != held.wanted).map(|held| {
                    held.published = held.wanted;
                    let row = ShadowRow::of(&scene.lights[held.id], held.first, side);
                    (
                        ShadowRow::place(held.id.slot),
                        if held.wanted { row } else { ShadowRow::default() },
                    )
                });
            lights.table.scatter_as(recorder, most, unshadowed.chain(changed))?;
            recorder.need_buffer(lights.table.whole(), Access::SHADER_READ);
            Ok(())
        })
    }

    /// Leaves in `ranked` the lights that fit the budget, and returns how many in view did not.
    fn choose(&mut self, scene: &Scene, lights: &Lights, eye: &Viewpoint) -> u32 {
        self.ranked.clear();
        for (id, light) in lights.shadowed.iter().filter_map(|&slot| scene.lights.entry(slot)) {
            let offset = light.position - eye.origin;
            let in_view =
                eye.planes.iter().all(|plane: &Vec4| plane.dot(offset.extend(1.0)) >= -light.range);
            if in_view && light.view_mask & eye.view_mask != 0 {
                // How far back an orthographic camera stands does not show.
                let offset = eye.parallel_to.map_or(offset, |axis| offset.reject_from(axis));
                // The light that it sends toward the eye, which is what its shadows take from the picture.
                self.ranked.push((
                    light.color.max_element() * light.intensity / offset.length_squared().max(1.0),
                    id,
                ));
            }
        }
        self.ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

        let (in_view, mut left) = (self.ranked.len(), scene.settings().local_shadow_maps);
        self.ranked.retain(|&(_, id)| {
            left.checked_sub(scene.lights[id].shadow_faces()).inspect(|&rest| left = rest).is_some()
        });
        for held in &mut self.held {
            held.wanted = self.ranked.iter().any(|&(_, id)| id == held.id);
        }
        (in_view - self.ranked.len()) as u32
    }

    /// Finds maps for each chosen light that has none. False if one does not fit.
    fn allot(&mut self, scene: &Scene, room: u32) -> bool {
        for place in 0..self.ranked.len() {
            let id = self.ranked[place].1;
            if self.held.iter().any(|held| held.id == id) {
                continue;
            }
            let faces = scene.lights[id].shadow_faces();
            let overlaps = |held: &Held, first: u32| {
                held.first < first + faces && first < held.first + held.faces
            };
            let gap = |past_unwanted: bool| {
                let is_free = |&first: &u32| {
                    self.held
                        .iter()
                        .all(|held| !overlaps(held, first) || past_unwanted && !held.wanted)
                };
                (0..(room + 1).saturating_sub(faces)).find(is_free)
            };
            let Some(first) = gap(false).or_else(|| gap(true)) else { return false };
            self.evict(|held| overlaps(held, first));
            self.held.push(Held { id, first, faces, drawn: None, published: false, wanted: true });
        }
        true
    }

    fn evict(&mut self, goes: impl Fn(&Held) -> bool) {
        let gone = self.held.extract_if(.., |held| goes(held));
        self.evicted.extend(gone.filter(|held| held.published).map(|held| held.id));
    }
}
