//! The cards at the top of the picture: errors, questions and news.

use std::time::Instant;

use egui::{Area, Rect, RichText, Ui};

use crate::view::{project::Project, theme, tools::Tool};

/// Returns whether the user has chosen to quit.
pub fn show(
    ui: &Ui,
    room: Rect,
    project: &mut Project,
    tool: Option<Tool>,
    is_quitting: &mut bool,
) -> bool {
    let room = theme::card_room(ui, room);
    let is_asking = *is_quitting || project.is_stuck();
    let area = Area::new("cards".into()).interactable(is_asking).fade_in(false);
    let shown = area.fixed_pos(room.min).show(ui.ctx(), |ui| {
        ui.set_max_width(room.width().max(120.0));
        if let Some(fault) = &project.messages.fault {
            theme::card(ui, theme::RED).show(ui, |ui| {
                ui.label(RichText::new(fault).monospace().color(theme::RED));
                ui.weak("This is the last good scene. Save the file again to reload it.");
            });
        }
        if project.is_stuck() {
            theme::card(ui, theme::AMBER).show(ui, |ui| ask_which_to_keep(ui, project));
        }
        let has_quit = *is_quitting
            && theme::card(ui, theme::AMBER)
                .show(ui, |ui| ask_to_save(ui, project, is_quitting))
                .inner;
        let doing = project.fitter.is_busy().then_some("Finding the walls...");
        if let Some(text) = tool.map(Tool::hint).or(doing) {
            theme::card(ui, theme::WELL).show(ui, |ui| ui.label(text));
        }
        if let Some(notice) = project.messages.notice() {
            let color = if notice.is_refusal { theme::RED } else { theme::AMBER };
            theme::card(ui, theme::WELL).show(ui, |ui| ui.colored_label(color, &notice.text));
            ui.ctx().request_repaint_after(notice.until.saturating_duration_since(Instant::now()));
        }
        has_quit
    });
    shown.inner
}

fn ask_which_to_keep(ui: &mut Ui, project: &mut Project) {
    ui.label(match project.is_behind {
        true => "A file has changed outside, and your edits here are not saved.",
        false => "Your edits could not be saved.",
    });
    ui.horizontal_wrapped(|ui| {
        if project.can_catch_up() && ui.button("Reload, and drop my edits").clicked() {
            project.attempt(Project::catch_up);
        }
        if ui.button("Save mine as a copy").clicked() {
            project.attempt(Project::save_a_copy);
        }
    });
}

fn ask_to_save(ui: &mut Ui, project: &mut Project, is_quitting: &mut bool) -> bool {
    let is_unsaved = project.editor.has_unsaved_work();
    ui.label(if is_unsaved {
        "There is unsaved work."
    } else {
        "Quitting when the bake is saved."
    });
    let row = ui.horizontal_wrapped(|ui| {
        if is_unsaved && ui.button("Save and quit").clicked() {
            project.attempt(Project::save);
        }
        let is_dropped = ui.button("Quit without saving").clicked();
        *is_quitting = !ui.button("Stay").clicked();
        is_dropped || !project.has_work_to_lose()
    });
    row.inner
}
