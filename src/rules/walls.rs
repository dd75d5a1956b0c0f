//! Each mask's walls, kept so that those near a shape are found quickly.

use super::{
    area_tree::{AreaTree, Key},
    planar::Area,
};
use crate::scene::{MaskId, Scene, Wall, changes::Cursor};

/// Where a wall stands, or stood.
#[derive(Debug, Clone, Copy)]
pub struct Site {
    pub owner: MaskId,
    pub area: Area,
    key: Key,
}

#[derive(Debug, Default)]
pub struct Walls {
    /// Before and after, for each wall that changed in the last sync.
    pub changed: Vec<Site>,
    by_slot: Vec<Option<Site>>,
    /// Of walls' slots, by their owner's slot.
    trees: Vec<AreaTree<u32>>,
    cursor: Cursor,
}

impl Walls {
    /// The scene must have the same masks each time.
    pub fn sync(&mut self, scene: &Scene) {
        self.changed.clear();
        self.by_slot.resize(scene.walls.span() as usize, None);
        self.trees.resize_with(scene.masks.end() as usize, AreaTree::default);
        for slot in scene.walls.changes.drain(&mut self.cursor) {
            let old = self.by_slot[slot as usize].take();
            if let Some(Site { owner, key, .. }) = old {
                self.trees[owner.slot as usize].remove(key);
            }
            let new = scene.walls.at(slot).and_then(|wall| {
                let owner = wall.mask.or(scene.first_mask())?;
                let area = Area::around([wall.from, wall.to]);
                Some(Site { owner, area, key: self.trees[owner.slot as usize].insert(slot, area) })
            });
            self.by_slot[slot as usize] = new;
            self.changed.extend(old.into_iter().chain(new));
        }
        self.trees.iter_mut().for_each(AreaTree::balance);
    }

    pub fn any_near(&self, scene: &Scene, mask: MaskId, area: Area) -> bool {
        let mut found = false;
        for owner in scene.wall_owners(mask) {
            self.trees[owner.slot as usize].each_in(area, |_| found = true);
        }
        found
    }

    /// The walls in `area` that stop the shapes of `mask`. They are sorted, so that rounding never
    /// follows past edits. `slots` is scratch space.
    pub fn near<'a>(
        &self,
        scene: &'a Scene,
        mask: MaskId,
        area: Area,
        slots: &'a mut Vec<u32>,
    ) -> impl Iterator<Item = &'a Wall> + use<'a> {
        slots.clear();
        for owner in scene.wall_owners(mask) {
            self.trees[owner.slot as usize].each_in(area, |slot| slots.push(slot));
        }
        slots.sort_unstable();
        slots.iter().filter_map(|&slot| scene.walls.at(slot))
    }
}
