//! The buttons that save, undo, redo and bake, and the rows of tools.

use std::time::Duration;

use egui::{Button, ProgressBar, Ui};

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

pub type Command = fn(&mut Project) -> Result;

pub const BAKE: Command = |project| project.baker.ask(project.editor.scene());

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
        tools.toggle(tool);
    }
}
