//! Seeded floor plans: storeys of three rooms by two, some joined into an L, and a round tower.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use zonelight::glam::{Vec2, Vec3};

use super::{
    building::{Building, Opening, Room, SLAB, rectangle, sides},
    pieces::{Piece, at_height},
};

const THICKNESSES: [f32; 5] = [0.0, 0.12, 0.2, 0.35, 0.6];

const CUPBOARD: Vec3 = Vec3::new(0.7, 0.0, 0.4);

/// The seed's remainders choose the walls and the storeys, so that a few seeds cover them all.
pub fn generate(seed: u64) -> Building {
    let thickness = THICKNESSES[seed as usize % THICKNESSES.len()];
    let mut planner = Planner { rng: Rng::with_seed(seed), building: Building::new(thickness) };
    let size = Vec2::new(planner.between(12.0, 15.0), planner.between(8.0, 10.0));
    planner.building.add_slab(Vec2::ZERO, size, 0.0);
    let mut floor = 0.0;
    for storey in 0..=u32::from(seed % 3 == 2) {
        let ceiling = floor + planner.between(2.6, 4.0);
        planner.add_storey(size, [floor, ceiling], storey == 0 && seed % 2 == 1);
        floor = ceiling + SLAB;
        planner.building.add_slab(Vec2::ZERO, size, floor);
    }
    planner.building
}

struct Planner {
    rng: Rng,
    building: Building,
}

impl Planner {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.rng.f32()
    }

    fn add_storey(&mut self, size: Vec2, heights: [f32; 2], has_tower: bool) {
        let xs = [0.0, self.between(0.29, 0.37), self.between(0.63, 0.71), 1.0];
        let zs = [0.0, self.between(0.43, 0.57), 1.0];
        let node = |[x, z]: [usize; 2]| size * Vec2::new(xs[x], zs[z]);
        let has_l = self.rng.bool();
        let is_in_l = |bay: [usize; 2]| has_l && [[0, 0], [1, 0], [0, 1]].contains(&bay);
        if has_l {
            let outline = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]].map(node).to_vec();
            self.building.rooms.push(Room { outline, heights });
        }

        for bay @ [x, z] in (0..6).map(|index| [index % 3, index / 3]) {
            let outline = rectangle(node(bay), node([x + 1, z + 1]));
            let beyond = [[x, z.wrapping_sub(1)], [x + 1, z], [x, z + 1], [x.wrapping_sub(1), z]];
            for (ends, other) in sides(&outline).zip(beyond) {
                if has_tower && other == [3, 0] {
                    self.add_tower(ends, heights);
                } else if other[0] >= 3 || other[1] >= 2 {
                    let opening = self.outer_opening();
                    let share = self.clear_of_corners(ends, opening.width());
                    self.building.add_wall(ends, heights, opening, share);
                } else if other > bay && !(is_in_l(bay) && is_in_l(other)) {
                    self.add_partition(ends, heights);
                }
            }
            self.furnish(outline[0], outline[2], heights);
            if !is_in_l(bay) {
                self.building.rooms.push(Room { outline, heights });
            }
        }
    }

    /// A share of the way along a wall, at which no cupboard blocks an opening.
    fn clear_of_corners(&mut self, [from, to]: [Vec2; 2], width: f32) -> f32 {
        let margin = (self.building.thickness + width) / 2.0 + CUPBOARD.x + 0.2;
        let least = (margin / from.distance(to)).min(0.5);
        self.between(least, 1.0 - least)
    }

    fn outer_opening(&mut self) -> Opening {
        let width = self.between(0.8, 1.5);
        let openings = [Opening::Window, Opening::GlazedWindow, Opening::Door, Opening::Gap];
        openings.get(self.rng.usize(..5)).map_or(Opening::None, |opening| opening(width))
    }

    fn add_partition(&mut self, ends: [Vec2; 2], heights: [f32; 2]) {
        let width = self.between(0.8, 1.5);
        let share = self.clear_of_corners(ends, width);
        match [Opening::Door, Opening::Arch, Opening::Gap].get(self.rng.usize(..4)) {
            Some(opening) => self.building.add_partition(ends, heights, opening(width), share),
            None => self.building.add_wall(ends, heights, Opening::None, share),
        }
    }

    /// One of its sides is the middle of the wall from `from` to `to`, which faces +x.
    fn add_tower(&mut self, [from, to]: [Vec2; 2], heights: [f32; 2]) {
        let count = self.rng.usize(9..=14);
        let half_turn = PI / count as f32;
        let radius = self.between(0.8, 0.9) / half_turn.sin();
        let center = from.midpoint(to) + Vec2::X * radius * half_turn.cos();
        let angles = (0..count).map(|index| PI + half_turn + index as f32 * TAU / count as f32);
        let outline: Vec<_> =
            angles.map(|angle| center + Vec2::from_angle(angle) * radius).collect();
        self.building.add_partition([from, to], heights, Opening::Door(0.9), 0.5);
        for (index, ends) in sides(&outline).take(count - 1).enumerate() {
            let faces_away = (2..count - 3).contains(&index);
            let opening =
                if faces_away && index % 2 == 0 { Opening::Window(0.7) } else { Opening::None };
            self.building.add_wall(ends, heights, opening, 0.5);
        }
        // The square roof overhangs the round wall.
        for y in [heights[0], heights[1] + SLAB] {
            self.building.add_slab([from.x, center.y - radius], center + radius, y);
        }
        self.building.rooms.push(Room { outline, heights });
    }

    /// A table, and perhaps a cupboard in a corner, a pillar and a beam.
    fn furnish(&mut self, min: Vec2, max: Vec2, [floor, ceiling]: [f32; 2]) {
        let inset = self.building.thickness / 2.0;
        let table = min.lerp(max, self.between(0.4, 0.6));
        let half = Vec2::from_angle(self.between(0.0, PI)) * 0.7;
        let mut pieces = vec![
            Piece::wall(table - half, table + half, [floor + 0.7, floor + 0.75], 0.8),
            Piece::wall(table - half / 2.0, table + half / 2.0, [floor, floor + 0.7], 0.1),
        ];
        if self.rng.bool() {
            let top = ceiling - self.between(0.0, 0.7);
            let corner = at_height(min + inset, floor);
            pieces.push(Piece::between(corner, (corner + CUPBOARD).with_y(top)));
        }
        if self.rng.u32(..3) == 0 {
            let pillar = min + (max - min) * Vec2::new(0.65, 0.35);
            pieces.push(Piece::between(
                at_height(pillar - 0.15, floor),
                at_height(pillar + 0.15, ceiling),
            ));
        }
        if self.rng.u32(..3) == 0 {
            let z = min.y + (max.y - min.y) * self.between(0.2, 0.8);
            let [from, to] = [min.x, max.x].map(|x| Vec2::new(x, z));
            let inset = Vec2::X * inset;
            pieces.push(Piece::wall(from + inset, to - inset, [ceiling - 0.3, ceiling], 0.25));
        }
        self.building.pieces.extend(pieces);
    }
}
