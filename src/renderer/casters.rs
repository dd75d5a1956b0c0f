//! Follows where shadow casters are, to say which parts of the world a frame's changes disturb.

use std::collections::BTreeSet;

use glam::Vec3;

use crate::{
    atmosphere::GpuScene,
    layout::{features::Features, object::DrawableFlags},
    mirror::DrawData,
    rules::obb::Obb,
    scene::{Aabb, Scene, changes::Cursor},
};

#[derive(Default)]
pub struct Casters {
    /// By object slot, in the world.
    bounds: Vec<Option<Aabb>>,
    hidden_in_dark: BTreeSet<u32>,
    had_shadow_masks: bool,
    change_cursor: Cursor,
    move_cursor: Cursor,
}

impl Casters {
    /// Calls `disturb` with the bounds, before and after, of each caster that may have changed.
    pub fn sync(
        &mut self,
        scene: &Scene,
        gpu_scene: &GpuScene,
        draw_data: &DrawData,
        mut disturb: impl FnMut(Aabb),
    ) {
        self.bounds.resize(scene.objects.span() as usize, None);
        for slot in draw_data
            .changes
            .drain(&mut self.change_cursor)
            .chain(scene.moves.drain(&mut self.move_cursor))
        {
            let flags = draw_data.flags_of(slot);
            let caster = scene.objects.at(slot).filter(|_| flags.contains(DrawableFlags::CASTER));
            let new = caster.map(|object| {
                Obb::new(&object.transform, scene.bounds_of(slot, object)).world_bounds()
            });
            let old = std::mem::replace(&mut self.bounds[slot as usize], new);
            [old, new].into_iter().flatten().for_each(&mut disturb);
            match flags.contains(DrawableFlags::HIDE_IN_DARK) {
                false => self.hidden_in_dark.remove(&slot),
                true => self.hidden_in_dark.insert(slot),
            };
        }

        if gpu_scene.top_down.changed {
            self.hidden_in_dark
                .iter()
                .filter_map(|&slot| self.bounds[slot as usize])
                .for_each(&mut disturb);
        }
        // A zone can change what casts only by its shadow mask.
        let has_shadow_masks = gpu_scene.features.contains(Features::SHADOW_MASKS);
        let everywhere = gpu_scene.zones.all_disturbed.then_some(Aabb::new(Vec3::MIN, Vec3::MAX));
        if (std::mem::replace(&mut self.had_shadow_masks, has_shadow_masks) || has_shadow_masks)
            && let Some(zones) = everywhere.or(gpu_scene.zones.map.disturbed)
        {
            let casters =
                (0..).zip(&self.bounds).filter_map(|(slot, bounds)| Some((slot, (*bounds)?)));
            let overlaps = |bounds: Aabb| {
                bounds.min.cmple(zones.max).all() && zones.min.cmple(bounds.max).all()
            };
            let is_reached = |slot| {
                scene.objects.at(slot).is_some_and(|object| {
                    object.zone.is_some() || overlaps(scene.zoning_box(slot, object).world_bounds())
                })
            };
            casters.filter(|&(slot, _)| is_reached(slot)).for_each(|(_, bounds)| disturb(bounds));
        }
    }
}
