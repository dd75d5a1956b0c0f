//! Save, undo, redo and bake, and the rows of tools: as buttons and as keys.

use std::time::Duration;

use egui::{Button, Key, KeyboardShortcut, Modifiers, ProgressBar, Ui};

use crate::{
    Result,
    view::{
        edit::Editor,
        fly::Fly,
        project::Project,
        theme,
        tools::{Tool, Tools},
    },
};

/// Each showing of a bake's progress draws the scene, and takes that time from the bake.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(700);

const TOOL_KEYS: [(Key, Tool); 4] =
    [(Key::B, Tool::Box), (Key::P, Tool::Prism), (Key::F, Tool::Room), (Key::L, Tool::Lamp)];

type Command = fn(&mut Project) -> Result;

const BAKE: Command = |project| project.baker.ask(project.editor.scene());

/// `is_chosen` is whether the selected thing's handles are shown.
pub fn obey_keys(ui: &Ui, project: &mut Project, tools: &mut Tools, is_chosen: bool) {
    let is_pressed = |modifiers, key| {
        ui.input_mut(|input| input.consume_shortcut(&KeyboardShortcut::new(modifiers, key)))
    };
    let command = Modifiers::COMMAND;
    let is_typing = ui.ctx().egui_wants_keyboard_input();
    let shortcuts: [(bool, Modifiers, Key, Command); 7] = [
        (true, command, Key::S, Project::save),
        (true, command, Key::B, BAKE),
        (!is_typing, command | Modifiers::SHIFT, Key::Z, Project::redo),
        (!is_typing, command, Key::Y, Project::redo),
        (!is_typing, command, Key::Z, Project::undo),
        (!is_typing && is_chosen, command, Key::D, |it| it.editor.copy(it.editor.selected)),
        (!is_typing && is_chosen, Modifiers::NONE, Key::Delete, |it| {
            it.editor.delete(it.editor.selected)
        }),
    ];
    for (is_offered, modifiers, key, command) in shortcuts {
        // Several presses may fall within one slow frame.
        let presses = |input: &mut egui::InputState| input.count_and_consume_key(modifiers, key);
        let count = if is_offered { ui.input_mut(presses) } else { 0 };
        (0..count).for_each(|_| project.attempt(command));
    }
    if is_typing {
        return;
    }
    if is_pressed(Modifiers::NONE, Key::Enter) {
        project.attempt(|project| tools.finish(&mut project.editor));
    }
    for (_, tool) in TOOL_KEYS.into_iter().filter(|&(key, _)| is_pressed(Modifiers::NONE, key)) {
        tools.take(Some(tool));
    }
}

pub fn show(ui: &mut Ui, project: &mut Project, fly: &Fly) {
    let (editor, percent) = (&project.editor, project.baker.percent());
    let bake: (_, _, Command) = match percent {
        Some(_) => ("Stop", true, |project| {
            project.baker.cancel();
            Ok(())
        }),
        None => ("Bake", true, BAKE),
    };
    let commands: [(&str, bool, Command); 4] = [
        ("Save", editor.has_unsaved_work(), Project::save),
        ("Undo", editor.can_undo(), Project::undo),
        ("Redo", editor.can_redo(), Project::redo),
        bake,
    ];
    let buttons = commands.map(|(name, is_enabled, _)| (is_enabled, Button::new(name)));
    if let Some(clicked) = theme::buttons(ui, buttons) {
        let (.., command) = commands[clicked];
        project.attempt(command);
    }
    if let Some(percent) = percent {
        let text = if percent < 100 { format!("baking, {percent}%") } else { "capturing".into() };
        ui.add(ProgressBar::new(percent as f32 / 100.0).text(text).corner_radius(2));
        ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
    }
    if !project.editor.has_scene_file()
        && theme::buttons(ui, [(true, Button::new("Start a scene file, to edit"))]).is_some()
    {
        project.attempt(|project| project.start_a_scene_file(&fly.camera));
    }
    if !project.messages.warnings.is_empty() {
        let title = format!("warnings: {}", project.messages.warnings.len());
        egui::CollapsingHeader::new(title).id_salt("warnings").show_unindented(ui, |ui| {
            egui::ScrollArea::vertical().max_height(140.0).show(ui, |ui| {
                project.messages.warnings.iter().for_each(|warning| drop(ui.small(warning)));
            });
        });
    }
}

/// A row of tools. A second click puts one down.
pub fn tool_row(ui: &mut Ui, editor: &Editor, tools: &mut Tools, row: &[(Tool, &str)]) {
    let button = |&(tool, name): &(Tool, &str)| {
        (editor.has_scene_file(), Button::new(name).selected(tools.in_hand() == Some(tool)))
    };
    if let Some(clicked) = theme::buttons(ui, row.iter().map(button).collect::<Vec<_>>()) {
        let (tool, _) = row[clicked];
        tools.take(Some(tool).filter(|&tool| tools.in_hand() != Some(tool)));
    }
}
