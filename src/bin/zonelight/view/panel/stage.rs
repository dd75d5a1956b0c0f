//! The picture itself: what the pointer does there, and what is drawn over it to point at.

use egui::{CursorIcon, Event, Painter, PointerButton, Pos2, Rect, Response, Sense, Ui};
use zonelight::{
    LightKind,
    glam::{Vec2, Vec3},
};

use super::{Tab, pointer::Pointer};
use crate::{
    Result,
    view::{
        edit::{Editor, Id, Kind, Thing, tidy::Snap},
        fly::Fly,
        handles::{self, Hand, Handles},
        lens::{Lens, distance_to_line},
        project::Project,
        theme,
        tools::Tools,
    },
};

#[derive(Clone, Copy)]
pub struct Setting {
    /// The picture fills it.
    pub whole: Rect,
    /// What the panel leaves of that.
    pub rest: Rect,
    /// `None` while the panel is hidden.
    pub tab: Option<Tab>,
    /// The one whose walls are shown.
    pub mask: Option<Id>,
}

#[derive(Default)]
pub struct Stage {
    pub tools: Tools,
    handles: Handles,
    pointer: Pointer,
}

/// A light or a wall that can be clicked.
struct Mark {
    id: Id,
    /// A light's two are the same.
    ends: [Vec3; 2],
    /// A light's.
    color: Option<Vec3>,
}

impl Stage {
    /// Returns whether a click has selected something.
    pub fn show(
        &mut self,
        ui: &Ui,
        setting: Setting,
        project: &mut Project,
        fly: &mut Fly,
    ) -> bool {
        let response = ui.interact(setting.rest, "scene".into(), Sense::CLICK | Sense::DRAG);
        let has_handles = setting.tab.is_some()
            && setting.tab == Tab::of_selection(&project.editor)
            && self.tools.in_hand().is_none();
        let (hand, lens) = (hand_of(ui, &response), Lens::new(fly.eye(), setting.whole));
        // A drag that is refused is still on its handle.
        let mut is_on_a_handle = has_handles;
        if has_handles {
            project.attempt(|project| {
                is_on_a_handle = self.handles.work(hand, &lens, &mut project.editor)?;
                Ok(())
            });
        } else {
            self.handles = Handles::default();
        }
        if !self.handles.is_dragging() {
            fly.turn(Vec2::new(response.drag_delta().x, response.drag_delta().y));
        }
        if response.hovered() {
            fly.scroll(ui.input(|input| input.smooth_scroll_delta.y));
        }

        let lens = Lens::new(fly.eye(), setting.whole);
        let marks = marks(setting, &project.editor);
        let pointer = response.hover_pos().filter(|_| !response.dragged());
        let mut has_picked = false;
        if self.tools.in_hand().is_some() {
            response.clone().on_hover_cursor(CursorIcon::Crosshair);
            if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
                project.attempt(|project| self.use_tool(at, hand.snap, &lens, project));
            }
        } else if let Some(at) = pointer.filter(|_| setting.tab.is_some() && !is_on_a_handle) {
            project.attempt(|Project { editor, .. }| {
                let zone = self.pointer.show(ui, setting.rest, at, editor.scene(), &lens)?;
                if response.clicked() {
                    editor.selected = mark_at(at, &marks, &lens).unwrap_or(editor.id_of_zone(zone));
                    has_picked = true;
                }
                Ok(())
            });
        }

        let painter = ui.painter_at(setting.rest);
        paint_marks(&painter, &marks, &lens);
        self.tools.paint(&painter, pointer, &lens);
        if has_handles {
            self.handles.paint(&painter, pointer, &lens, &project.editor);
        }
        has_picked
    }

    fn use_tool(&mut self, at: Pos2, snap: Snap, lens: &Lens, project: &mut Project) -> Result {
        match self.tools.click(at, snap, lens, &mut project.editor)? {
            Some(in_a_room) => project.fit(Some(in_a_room)),
            None => Ok(()),
        }
    }
}

/// From the events themselves, since a whole drag may fall within one slow frame.
fn hand_of(ui: &Ui, response: &Response) -> Hand {
    let (pressed_at, at, is_down, is_coarse) = ui.input(|input| {
        let pressed_at = input.events.iter().rev().find_map(|event| match *event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed: true, .. } => {
                Some(pos)
            }
            _ => None,
        });
        (
            pressed_at,
            input.pointer.latest_pos(),
            input.pointer.primary_down(),
            input.modifiers.command,
        )
    });
    let is_on_the_picture = |point: &Pos2| {
        let layer = ui.ctx().layer_id_at(*point);
        response.rect.contains(*point) && layer.is_none_or(|layer| layer == response.layer_id)
    };
    Hand {
        at,
        pressed_at: pressed_at.filter(is_on_the_picture),
        struck_at: at.filter(|_| response.secondary_clicked()),
        is_down,
        snap: if is_coarse { Snap::COARSE } else { Snap::FINE },
    }
}

fn marks(setting: Setting, editor: &Editor) -> Vec<Mark> {
    match setting.tab {
        Some(Tab::Lights) => {
            let mark = |(id, thing): (Id, &Thing)| match thing {
                Thing::Light(light) if light.kind != LightKind::Directional => {
                    Some(Mark { id, ends: [light.position; 2], color: Some(light.color) })
                }
                _ => None,
            };
            editor.all(Kind::Light).filter_map(mark).collect()
        }
        Some(Tab::Mask) => {
            let walls = setting.mask.into_iter().flat_map(|mask| editor.walls_of(mask));
            let mark = |(id, wall)| Mark {
                id,
                ends: handles::on_the_ground(wall, editor.scene()),
                color: None,
            };
            walls.map(mark).collect()
        }
        _ => Vec::new(),
    }
}

fn mark_at(point: Pos2, marks: &[Mark], lens: &Lens) -> Option<Id> {
    let measured =
        marks.iter().filter_map(|it| Some((it.id, distance_to_line(point, lens.line(it.ends)?))));
    let reached = measured.filter(|&(_, distance)| distance <= handles::REACH);
    reached.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
}

fn paint_marks(painter: &Painter, marks: &[Mark], lens: &Lens) {
    for mark in marks {
        match (mark.color, lens.point(mark.ends[0])) {
            (Some(color), Some(at)) => handles::light_mark(painter, at, color),
            (Some(_), None) => {}
            (None, _) => handles::lines(painter, lens, &[mark.ends], 2.0, theme::BLUE),
        }
    }
}
