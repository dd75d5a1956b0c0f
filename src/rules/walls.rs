//! A scene's walls, grouped so that those near a shape are found quickly.

use glam::Vec2;

use super::planar::Area;
use crate::scene::{Scene, Wall, changes::Cursor};

/// Walls under one bounding rectangle.
const GROUP: usize = 32;

#[derive(Debug, Default)]
pub struct Walls {
    /// Where walls stood, and now stand, that changed in the last sync.
    pub changed: Vec<Area>,
    by_slot: Vec<Option<Wall>>,
    /// Along a Z curve, which keeps neighbours together.
    sorted: Vec<(u32, Wall)>,
    groups: Vec<Area>,
    cursor: Cursor,
}

impl Walls {
    pub fn sync(&mut self, scene: &Scene) {
        self.changed.clear();
        self.by_slot.resize(scene.walls.span() as usize, None);
        for slot in scene.walls.changes.drain(&mut self.cursor) {
            let new = scene.walls.at(slot).copied();
            let old = std::mem::replace(&mut self.by_slot[slot as usize], new);
            self.changed.extend([old, new].iter().flatten().map(area));
        }
        if self.changed.is_empty() {
            return;
        }
        let walls = || self.by_slot.iter().flatten();
        let all = Area::around(walls().map(|wall| wall.from));
        self.sorted.clear();
        self.sorted.extend(walls().map(|wall| (z_order(wall.from, all), *wall)));
        self.sorted.sort_unstable_by_key(|&(order, _)| order);
        self.groups.clear();
        let ends = |&(_, wall): &(u32, Wall)| [wall.from, wall.to];
        let groups = self.sorted.chunks(GROUP);
        self.groups.extend(groups.map(|group| Area::around(group.iter().flat_map(ends))));
    }

    pub fn near(&self, wanted: Area) -> impl Iterator<Item = &Wall> {
        let groups = self.groups.iter().zip(self.sorted.chunks(GROUP));
        groups
            .filter(move |(bounds, _)| bounds.overlaps(&wanted))
            .flat_map(|(_, group)| group.iter().map(|(_, wall)| wall))
            .filter(move |wall| area(wall).overlaps(&wanted))
    }
}

fn area(wall: &Wall) -> Area {
    Area::around([wall.from, wall.to])
}

fn z_order(point: Vec2, within: Area) -> u32 {
    let cell = ((point - within.min) / (within.max - within.min).max_element() * 1023.0).as_uvec2();
    (0..10)
        .fold(0, |order, bit| order | (cell.x >> bit & 1 | (cell.y >> bit & 1) << 1) << (2 * bit))
}
