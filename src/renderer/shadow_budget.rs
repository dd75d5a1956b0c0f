//! Chooses the point and spot lights whose shadows matter most to a view.

use super::viewpoint::Viewpoint;
use crate::{
    mirror::Lights,
    scene::{LightId, Scene},
};

#[derive(Default)]
pub struct ShadowBudget {
    /// The most important first.
    pub chosen: Vec<Candidate>,
}

pub struct Candidate {
    pub id: LightId,
    /// The light that it sends toward the eye, which is what its shadows take from the picture.
    importance: f32,
}

impl ShadowBudget {
    /// Returns how many lights in view do not fit.
    pub fn choose(&mut self, scene: &Scene, lights: &Lights, eye: &Viewpoint) -> u32 {
        self.chosen.clear();
        for (id, light) in lights.shadowed.iter().filter_map(|&slot| scene.lights.entry(slot)) {
            let offset = light.position - eye.origin;
            let in_view =
                eye.planes.iter().all(|plane| plane.dot(offset.extend(1.0)) >= -light.range);
            if in_view && light.view_mask & eye.view_mask != 0 {
                // How far back an orthographic camera stands does not show.
                let offset = eye.parallel_to.map_or(offset, |axis| offset.reject_from(axis));
                let brightness = light.color.max_element() * light.intensity;
                let importance = brightness / offset.length_squared().max(1.0);
                self.chosen.push(Candidate { id, importance });
            }
        }
        self.chosen
            .sort_unstable_by(|a, b| b.importance.total_cmp(&a.importance).then(a.id.cmp(&b.id)));

        let in_view = self.chosen.len();
        let mut maps_left = scene.settings().local_shadow_maps;
        self.chosen.retain(|candidate| {
            let rest = maps_left.checked_sub(scene.lights[candidate.id].shadow_faces());
            maps_left = rest.unwrap_or(maps_left);
            rest.is_some()
        });
        (in_view - self.chosen.len()) as u32
    }
}
