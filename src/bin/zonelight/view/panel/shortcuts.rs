//! The keys that go by their letters.

use egui::{Event, Key, Ui};

use super::commands::{BAKE, Command};
use crate::view::{
    project::Project,
    tools::{Tool, Tools},
};

#[derive(Default)]
pub struct Shortcuts {
    /// In the order pressed, since many may fall within one slow frame.
    due: Vec<Command>,
    /// Esc, if it was pressed during the last frame.
    escape: Option<Event>,
}

impl Shortcuts {
    /// Call it before the controls are shown. `is_chosen` is whether the selection's handles are.
    pub fn read(&mut self, ui: &Ui, project: &mut Project, tools: &mut Tools, is_chosen: bool) {
        let is_typing = ui.ctx().egui_wants_keyboard_input();
        let events = ui.input(|input| input.events.clone());
        // egui drops a typed number on the frame of an Esc, but would take it on the next.
        ui.input_mut(|input| input.events.extend(self.escape.take()));
        for event in events {
            let Event::Key { key, pressed: true, modifiers, .. } = event else { continue };
            match (modifiers.command, key) {
                (true, Key::S) => self.due.push(Project::save),
                (true, Key::B) => self.due.push(BAKE),
                (_, Key::Escape) => self.escape = Some(event),
                _ if is_typing => {}
                (true, Key::Y) => self.due.push(Project::redo),
                (true, Key::Z) if modifiers.shift => self.due.push(Project::redo),
                (true, Key::Z) if tools.take_back_a_corner() => {}
                (true, Key::Z) => self.due.push(Project::undo),
                (true, Key::D) if is_chosen => {
                    self.due.push(|it| it.editor.copy(it.editor.selected))
                }
                (false, Key::Delete) if is_chosen => {
                    self.due.push(|it| it.editor.delete(it.editor.selected))
                }
                (false, Key::Enter) => project.attempt(|it| tools.finish(&mut it.editor)),
                (false, Key::B) => tools.take(Some(Tool::Box)),
                (false, Key::P) => tools.take(Some(Tool::Prism)),
                (false, Key::F) => tools.take(Some(Tool::Room)),
                (false, Key::L) => tools.take(Some(Tool::Lamp)),
                _ => {}
            }
        }
    }

    /// Call it after the controls, so that a save has what they changed.
    pub fn obey(&mut self, ui: &Ui, project: &mut Project) {
        if self.due.is_empty() {
            return;
        }
        ui.ctx().request_repaint();
        // What is being typed counts on the next frame, and the commands wait for it.
        if let Some(field) = ui.memory(|memory| memory.focused()) {
            return ui.memory_mut(|memory| memory.surrender_focus(field));
        }
        for command in self.due.drain(..) {
            project.editor.end_step();
            project.attempt(command);
        }
    }
}
