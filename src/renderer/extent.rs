//! How low the scene's objects reach, and how large those are that hide in the dark.

use glam::Vec3Swizzles;

use crate::{
    layout::object::DrawableFlags,
    mirror::DrawData,
    scene::{Scene, changes::Cursor},
};

/// The bounds only widen, so all is measured again once each object may have changed this often.
const CHANGES_AN_OBJECT: usize = 32;

#[derive(Default)]
pub struct Extent {
    /// No object reaches below this y.
    pub floor: Option<f32>,
    pub hiders: Option<Hiders>,
    changes: usize,
    change_cursor: Cursor,
    move_cursor: Cursor,
}

#[derive(Clone, Copy)]
pub struct Hiders {
    /// None reaches above this y.
    pub top: f32,
    /// Nor farther along x or z than this many metres from the centre at which it is tested.
    pub radius: f32,
}

impl Extent {
    /// It is kept only while sun shadows or a painted mask need it.
    pub fn sync(&mut self, scene: &Scene, draw_data: &DrawData) {
        let casts = scene.directional.iter().any(|&sun| scene.lights[sun].shadows);
        let is_needed = casts || scene.masks().any(|(_, mask)| mask.canvas().is_some());
        if !is_needed || self.changes > CHANGES_AN_OBJECT * scene.objects.len() {
            *self = Self::default();
        }
        if !is_needed {
            return;
        }
        let changed = draw_data.changes.drain(&mut self.change_cursor);
        for slot in changed.chain(scene.moves.drain(&mut self.move_cursor)) {
            self.changes += 1;
            let Some(object) = scene.objects.at(slot) else { continue };
            let bounds = scene.bounds_of(slot, object).transformed(&object.transform);
            self.floor = Some(self.floor.map_or(bounds.min.y, |floor| floor.min(bounds.min.y)));
            if draw_data.flags_of(slot).contains(DrawableFlags::HIDE_IN_DARK) {
                let center = scene.zoning_box(slot, object).center.world();
                let radius = (bounds.max - center).max(center - bounds.min).xz().max_element();
                let hiders = self.hiders.get_or_insert(Hiders { top: bounds.max.y, radius });
                hiders.top = hiders.top.max(bounds.max.y);
                hiders.radius = hiders.radius.max(radius);
            }
        }
    }
}
