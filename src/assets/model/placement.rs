//! The choices that hold for the whole of one placed model.

use crate::{Light, Object, scene::setters::setters};

/// How [`Model::place_with`](super::Model::place_with) places a model. Each choice that is made
/// replaces the file's own.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// Zones and hides the model by one box round all of it, and not part by part.
    pub as_one: Option<bool>,
    /// For each of its objects, and its point and spot lights. `true` turns `as_one` on, unless
    /// that is given.
    pub hide_in_dark: Option<bool>,
    /// The same.
    pub hide_until_explored: Option<bool>,
    /// For each of its objects.
    pub sort_order: Option<i32>,
}

setters!(Placement {
    with_as_one => Some as_one: bool,
    with_hide_in_dark => Some hide_in_dark: bool,
    with_hide_until_explored => Some hide_until_explored: bool,
    with_sort_order => Some sort_order: i32,
});

impl Placement {
    pub(super) fn apply_to_object(&self, object: &mut Object) {
        object.hide_in_dark = self.hide_in_dark.unwrap_or(object.hide_in_dark);
        object.hide_until_explored = self.hide_until_explored.unwrap_or(object.hide_until_explored);
        object.sort_order = self.sort_order.unwrap_or(object.sort_order);
    }

    pub(super) fn apply_to_light(&self, light: &mut Light) {
        if !light.is_directional() {
            light.hide_in_dark = self.hide_in_dark.unwrap_or(light.hide_in_dark);
            light.hide_until_explored =
                self.hide_until_explored.unwrap_or(light.hide_until_explored);
        }
    }
}
