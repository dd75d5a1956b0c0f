//! The handles by which a zone, a light or a wall is moved, turned and sized in the picture.

mod grip;
mod light;
mod paint;
mod wall;
mod zone;

use egui::{Painter, Pos2};
use zonelight::{Scene, glam::Vec3};

use self::grip::{Grip, Handle};
pub use self::{
    paint::{light_mark, lines},
    wall::on_the_ground,
};
use super::{
    edit::{Editor, Id, Thing, tidy::Snap},
    lens::Lens,
};
use crate::Result;

/// Points within which the pointer takes hold.
pub const REACH: f32 = 9.0;

/// What the pointer did during one frame.
#[derive(Clone, Copy)]
pub struct Hand {
    pub at: Option<Pos2>,
    /// Where its main button went down on the picture.
    pub pressed_at: Option<Pos2>,
    /// Where its other button was clicked.
    pub struck_at: Option<Pos2>,
    pub is_down: bool,
    pub snap: Snap,
}

#[derive(Default)]
pub struct Handles {
    drag: Option<Drag>,
}

struct Drag {
    id: Id,
    /// As it was when the drag began. Each frame starts from it, so that no rounding adds up.
    start: Thing,
    handle: Handle,
    /// The point of the handle's track that was under the pointer.
    grabbed: Vec3,
}

impl Handles {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Returns whether the pointer is on a handle of the selected thing.
    pub fn work(&mut self, hand: Hand, lens: &Lens, editor: &mut Editor) -> Result<bool> {
        let id = editor.selected;
        let Some(thing) = editor.get(id).cloned() else { return Ok(false) };
        let handles = handles_of(&thing, lens, editor.scene());
        let under = |point: Option<Pos2>| grip::nearest(&handles, lens, point?);
        if let (Some(Grip::Corner(corner)), Thing::Zone(zone)) =
            (under(hand.struck_at).map(|handle| handle.grip), &thing)
        {
            editor.set(id, zone::without_corner(zone, corner)?)?;
        }
        if let Some(point) = hand.pressed_at {
            self.drag = under(Some(point)).and_then(|handle| {
                let grabbed = handle.track_under(lens.ray(point))?;
                Some(Drag { id, start: thing, handle: handle.clone(), grabbed })
            });
        }

        let is_on_one = self.drag.is_some() || under(hand.at).is_some();
        let moved = self.drag.as_ref().and_then(|drag| Some((drag.id, drag.result(hand, lens)?)));
        self.drag.take_if(|_| !hand.is_down);
        if let Some((id, thing)) = moved {
            editor.set(id, thing?)?;
        }
        Ok(is_on_one)
    }

    pub fn paint(&self, painter: &Painter, pointer: Option<Pos2>, lens: &Lens, editor: &Editor) {
        let Some(thing) = editor.get(editor.selected) else { return };
        match thing {
            Thing::Zone(zone) => paint::selected(painter, lens, zone::outline(zone)),
            Thing::Light(light) => paint::selected(painter, lens, light::outline(light, lens)),
            Thing::Wall(wall) => {
                paint::selected(painter, lens, wall::outline(wall, editor.scene()))
            }
            _ => {}
        }
        let handles = handles_of(thing, lens, editor.scene());
        let hovered = pointer.and_then(|point| grip::nearest(&handles, lens, point));
        let held = self.drag.as_ref().map(|drag| &drag.handle).or(hovered).map(|it| it.grip);
        for handle in &handles {
            paint::handle(painter, lens, handle, Some(handle.grip) == held);
        }
    }
}

impl Drag {
    /// `None` while the pointer is off the handle's track.
    fn result(&self, hand: Hand, lens: &Lens) -> Option<Result<Thing>> {
        let offset = self.handle.track_under(lens.ray(hand.at?))? - self.grabbed;
        if offset == Vec3::ZERO {
            return Some(Ok(self.start.clone()));
        }
        let (handle, snap) = (&self.handle, hand.snap);
        Some(match &self.start {
            Thing::Zone(zone) => zone::dragged(zone, handle, offset, snap).map(Thing::from),
            Thing::Light(light) => Ok(light::dragged(*light, handle, offset, snap).into()),
            Thing::Wall(wall) => Ok(wall::dragged(*wall, handle, offset, snap).into()),
            other => Ok(other.clone()),
        })
    }
}

fn handles_of(thing: &Thing, lens: &Lens, scene: &Scene) -> Vec<Handle> {
    let mut handles = match thing {
        Thing::Zone(zone) => zone::handles(zone, lens),
        Thing::Light(light) => light::handles(light, lens),
        Thing::Wall(wall) => wall::handles(wall, scene),
        _ => Vec::new(),
    };
    handles.retain(|handle| handle.can_be_steered(lens));
    handles
}

/// Where a handle's knob is, for a test to take hold of.
#[cfg(test)]
pub fn knob_of(name: &str, lens: &Lens, editor: &Editor) -> Option<Vec3> {
    let handles = handles_of(editor.get(editor.selected)?, lens, editor.scene());
    handles.iter().find(|handle| format!("{:?}", handle.grip) == name).map(|handle| handle.knob)
}
