//! Chooses the point and spot lights whose shadows matter most to a view, and their maps' sizes.

use super::{
    shadow_atlas::{MOST_HALVINGS, cells_a_map},
    viewpoint::Viewpoint,
};
use crate::{
    mirror::Lights,
    scene::{LightId, Scene},
};

/// The small maps that a view may have, for each map of the budget.
const SMALL_MAPS_A_MAP: u32 = 8;
/// Texels. The border would take too much of a smaller map.
const LEAST_SIDE: u32 = 64;
/// In a crowd, an eighth of the room is left free, so that a newcomer seldom moves the others.
const CROWDED_EIGHTHS: u32 = 7;
/// A quarter of an octave: how much sharpness is given up at a time until the maps fit.
const COARSENING: f32 = 1.189;

#[derive(Default)]
pub struct ShadowBudget {
    /// The most important first.
    pub chosen: Vec<Candidate>,
}

pub struct Candidate {
    pub id: LightId,
    /// How often its maps' side is halved.
    pub halvings: u32,
    faces: u32,
    /// The light that it sends toward the eye, which is what its shadows take from the picture.
    importance: f32,
    /// That its range spans on screen. A map of so many texels has about one for each pixel.
    pixels: f32,
}

impl ShadowBudget {
    /// For a picture of `height` pixels. Maps are whole without `small_maps`. Returns
    /// how many lights in view do not fit.
    pub fn choose(
        &mut self,
        scene: &Scene,
        lights: &Lights,
        eye: &Viewpoint,
        height: u32,
        small_maps: bool,
    ) -> u32 {
        self.chosen.clear();
        let pixel = eye.pixel_plane(height);
        for (id, light) in lights.shadowed.iter().filter_map(|&slot| scene.lights.entry(slot)) {
            let offset = light.position - eye.origin;
            if eye.is_reached_by(light) && light.view_mask & eye.view_mask != 0 {
                // By distance and not depth, so that turning resizes nothing.
                let pixel_metres = pixel.truncate().length() * offset.length() + pixel.w;
                // How far back an orthographic camera stands does not show.
                let offset = eye.parallel_to.map_or(offset, |axis| offset.reject_from(axis));
                let brightness = light.color.max_element() * light.intensity;
                self.chosen.push(Candidate {
                    id,
                    halvings: 0,
                    faces: light.shadow_faces(),
                    importance: brightness / offset.length_squared().max(1.0),
                    pixels: (light.range / pixel_metres).min(height as f32),
                });
            }
        }
        self.chosen
            .sort_unstable_by(|a, b| b.importance.total_cmp(&a.importance).then(a.id.cmp(&b.id)));

        let in_view = self.chosen.len();
        let budget = scene.settings().local_shadow_maps;
        let mut maps_left = if small_maps { budget * SMALL_MAPS_A_MAP } else { budget };
        self.chosen.retain(|candidate| {
            let rest = maps_left.checked_sub(candidate.faces);
            maps_left = rest.unwrap_or(maps_left);
            rest.is_some()
        });
        if small_maps {
            self.shrink(scene.settings().quality.local_shadow_side(), budget);
        }
        (in_view - self.chosen.len()) as u32
    }

    /// Sizes each light's maps by its pixels, and then coarsens them all until they fit.
    fn shrink(&mut self, side: u32, budget: u32) {
        let most_halvings = (side / LEAST_SIDE).ilog2().min(MOST_HALVINGS);
        let is_crowded = self.chosen.iter().map(|light| light.faces).sum::<u32>() > budget;
        let room = budget * cells_a_map(0) / 8 * if is_crowded { CROWDED_EIGHTHS } else { 8 };
        // It ends, since at their smallest they take half of the room.
        let mut coarseness = 1.0;
        loop {
            for light in &mut self.chosen {
                let texels_a_pixel = side as f32 / light.pixels * coarseness;
                light.halvings = (texels_a_pixel.log2() as u32).min(most_halvings);
            }
            let cells = self.chosen.iter().map(|light| light.faces * cells_a_map(light.halvings));
            if cells.sum::<u32>() <= room {
                return;
            }
            coarseness *= COARSENING;
        }
    }
}
