//! What one shape sees, among walls and hills.

use std::{
    cell::RefCell,
    sync::{Mutex, OnceLock, PoisonError},
};

use glam::{DVec2, Vec2, Vec4};

use super::{
    contour::{Corner, Points, WallRamp},
    dead_ground::DeadGround,
    outline::from_segment,
    planar::Area,
    sight::{Sight, step_off_walls},
    sightline::{Fence, Surroundings},
    terrain::Terrain,
    walls::Walls,
};
use crate::scene::{MaskId, Scene, Shape};

#[derive(Debug, Default)]
pub struct Stroke {
    /// What no high wall hides, about its position. Empty if none is near.
    pub sight: Vec<Corner>,
    /// What hills and low walls hide, likewise.
    pub dead_ground: Vec<Corner>,
}

impl Stroke {
    /// Cuts the distances to its shape's outline, at these offsets from the shape's position. They
    /// need be right only within `depth` metres of the line.
    #[inline]
    pub fn cut<const N: usize>(
        &self,
        mut distances: [Vec4; N],
        offsets: &[Points; N],
        ramp: WallRamp,
        depth: f32,
    ) -> [Vec4; N] {
        for (contour, sign) in [(&self.sight, 1.0), (&self.dead_ground, -1.0)] {
            if !contour.is_empty() {
                let cuts = ramp.distances(contour, offsets, depth);
                distances = std::array::from_fn(|index| distances[index].min(sign * cuts[index]));
            }
        }
        distances
    }
}

/// A stroke that is traced by whichever thread needs it first. Most of an army walks over explored
/// land that no view shows, and is never traced at all.
#[derive(Debug, Default)]
pub struct LazyStroke {
    traced: OnceLock<Stroke>,
    /// The last, whose memory the next one takes.
    spare: Mutex<Stroke>,
}

impl LazyStroke {
    pub fn forget(&mut self) {
        if let Some(stroke) = self.traced.take() {
            self.spare = Mutex::new(stroke);
        }
    }

    /// `area` holds the shape's outline.
    pub fn get(
        &self,
        scene: &Scene,
        walls: &Walls,
        mask: MaskId,
        shape: &Shape,
        area: Area,
    ) -> &Stroke {
        thread_local!(static TRACER: RefCell<Tracer> = RefCell::default());
        self.traced.get_or_init(|| {
            let mut stroke =
                std::mem::take(&mut *self.spare.lock().unwrap_or_else(PoisonError::into_inner));
            TRACER.with_borrow_mut(|it| it.trace(scene, walls, mask, shape, area, &mut stroke));
            stroke
        })
    }
}

/// Scratch space, kept so that a steady frame allocates nothing.
#[derive(Debug, Default)]
struct Tracer {
    sight: Sight,
    dead_ground: DeadGround,
    slots: Vec<u32>,
    /// About the shape's position: the high walls, and then the fences.
    walls: Vec<[DVec2; 2]>,
    fences: Vec<Fence>,
}

impl Tracer {
    fn trace(
        &mut self,
        scene: &Scene,
        walls: &Walls,
        mask: MaskId,
        shape: &Shape,
        area: Area,
        stroke: &mut Stroke,
    ) {
        stroke.sight.clear();
        stroke.dead_ground.clear();
        if !shape.line_of_sight && !shape.terrain {
            return;
        }
        let margin = scene.masks[mask].sight_margin();
        let ground = || scene.ground_of(&scene.masks[mask]);
        let terrain = shape.terrain.then(|| Terrain::round(scene, ground(), shape.position));
        let terrain = terrain.flatten();
        let range = shape.range() + shape.smooth + margin;

        self.walls.clear();
        self.fences.clear();
        if shape.line_of_sight {
            // From a hill, an eye may see over a wall of any height.
            let high = if terrain.is_some() { f32::INFINITY } else { shape.eye_height };
            let position = shape.position.as_dvec2();
            let view_area = area.union(Area::around([shape.position])).grown(margin);
            for wall in walls.near(scene, mask, view_area, &mut self.slots) {
                let ends = [wall.from, wall.to].map(|end| end.as_dvec2() - position);
                let [from, to] = ends.map(|end| end.as_vec2());
                if from_segment(-from, to - from).length_squared() > range * range {
                    continue;
                }
                if wall.height >= high {
                    self.walls.push(ends);
                } else if wall.height > 0.0 {
                    self.fences.push(Fence { ends: [from, to], height: wall.height });
                }
            }
        }
        let high_walls = self.walls.len();
        self.walls.extend(self.fences.iter().map(|fence| fence.ends.map(|end| end.as_dvec2())));
        let facing = || Vec2::from_angle(-shape.rotation).rotate(Vec2::NEG_Y);
        let eye = step_off_walls(shape.position, facing, &self.walls);

        if high_walls > 0 {
            self.sight.trace(eye, &self.walls[..high_walls], range.into(), &mut stroke.sight);
        }
        if terrain.is_some() || !self.fences.is_empty() {
            let (eye, eye_height, fences) = (eye.as_vec2(), shape.eye_height, &self.fences);
            let around = Surroundings { eye, eye_height, range, fences, terrain };
            self.dead_ground.trace(&around, &mut stroke.dead_ground);
        }
    }
}
