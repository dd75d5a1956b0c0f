//! Follows where opaque objects are, to say which shadow maps a frame's changes disturb.

use std::collections::BTreeSet;

use glam::Vec3;

use crate::{
    atmosphere::GpuScene,
    layout::{features::Features, object::DrawableFlags},
    mirror::DrawData,
    scene::{Aabb, Scene, changes::Cursor},
};

/// An opaque object. One that casts no shadow may still hide where others' fall.
#[derive(Clone, Copy)]
pub struct Placed {
    /// In the world.
    pub bounds: Aabb,
    pub casts: bool,
}

/// An object that may be drawn differently from now on.
#[derive(Clone, Copy)]
pub struct Change {
    pub slot: u32,
    pub before: Option<Placed>,
    pub after: Option<Placed>,
}

#[derive(Default)]
pub struct Casters {
    /// By object slot.
    placed: Vec<Option<Placed>>,
    hidden_in_dark: BTreeSet<u32>,
    had_shadow_masks: bool,
    change_cursor: Cursor,
    move_cursor: Cursor,
}

impl Casters {
    /// The slots of those that cast, rising, with their bounds.
    pub fn iter(&self) -> impl Iterator<Item = (u32, Aabb)> {
        let placed = (0..).zip(&self.placed).filter_map(|(slot, it)| Some((slot, (*it)?)));
        placed.filter(|(_, it)| it.casts).map(|(slot, it)| (slot, it.bounds))
    }

    pub fn sync(
        &mut self,
        scene: &Scene,
        gpu_scene: &GpuScene,
        draw_data: &DrawData,
        mut disturb: impl FnMut(Change),
    ) {
        self.placed.resize(scene.objects.span() as usize, None);
        let changed = draw_data.changes.drain(&mut self.change_cursor);
        for slot in changed.chain(scene.moves.drain(&mut self.move_cursor)) {
            let flags = draw_data.flags_of(slot);
            let opaque = scene.objects.at(slot).filter(|_| flags.contains(DrawableFlags::OPAQUE));
            let after = opaque.map(|object| Placed {
                bounds: scene.bounds_of(slot, object).transformed(&object.transform),
                casts: flags.contains(DrawableFlags::CASTER),
            });
            let before = std::mem::replace(&mut self.placed[slot as usize], after);
            disturb(Change { slot, before, after });
            match flags.contains(DrawableFlags::HIDE_IN_DARK) {
                false => self.hidden_in_dark.remove(&slot),
                true => self.hidden_in_dark.insert(slot),
            };
        }

        let in_place = |slot: u32| {
            let placed = self.placed[slot as usize];
            Change { slot, before: placed, after: placed }
        };
        if gpu_scene.top_down.changed {
            self.hidden_in_dark.iter().copied().map(in_place).for_each(&mut disturb);
        }
        // A zone can change what casts only by its shadow mask.
        let has_shadow_masks = gpu_scene.features.contains(Features::SHADOW_MASKS);
        let everywhere = gpu_scene.zones.all_disturbed.then_some(Aabb::new(Vec3::MIN, Vec3::MAX));
        if (self.had_shadow_masks || has_shadow_masks)
            && let Some(zones) = everywhere.or(gpu_scene.zones.map.disturbed)
        {
            let is_reached = |&slot: &u32| {
                scene.objects.at(slot).is_some_and(|object| {
                    object.zone.is_some()
                        || scene.zoning_box(slot, object).world_bounds().overlaps(zones)
                })
            };
            self.iter().map(|(slot, _)| slot).filter(is_reached).map(in_place).for_each(disturb);
        }
        self.had_shadow_masks = has_shadow_masks;
    }
}
