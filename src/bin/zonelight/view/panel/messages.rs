//! What the viewer has to say, over the scene and on the terminal.

use std::{
    fmt::Display,
    time::{Duration, Instant},
};

use egui::{Area, Color32, Rect, RichText, Ui};

use super::theme;

const NOTICE_LASTS: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Messages {
    /// Why the file on disk is not the scene on screen.
    fault: Option<String>,
    notice: Option<(String, Color32, Instant)>,
}

impl Messages {
    pub fn broken(&mut self, error: impl Display) {
        crate::tell("error", &error);
        (self.fault, self.notice) = (Some(error.to_string()), None);
    }

    pub fn mended(&mut self) {
        self.fault = None;
        self.note("reloaded");
    }

    pub fn note(&mut self, text: impl Display) {
        crate::tell("note", &text);
        self.notice = Some((text.to_string(), theme::AMBER, Instant::now()));
    }

    /// Something was asked for and not done. A drag asks on every frame, but is told once.
    pub fn refuse(&mut self, error: impl Display) {
        let text = error.to_string();
        if self.notice.as_ref().is_none_or(|(last, ..)| *last != text) {
            crate::tell("warning", &text);
        }
        self.notice = Some((text, theme::RED, Instant::now()));
    }

    pub fn show(&mut self, ui: &Ui, room: Rect) {
        self.notice.take_if(|(.., since)| since.elapsed() > NOTICE_LASTS);
        let room = room.shrink(12.0);
        let area = Area::new("messages".into()).interactable(false).fixed_pos(room.min);
        area.show(ui.ctx(), |ui| {
            ui.set_max_width(room.width().max(120.0));
            if let Some(fault) = &self.fault {
                theme::card(theme::RED).show(ui, |ui| {
                    ui.label(RichText::new(fault).monospace().color(theme::RED));
                    ui.weak("This is the last good scene. Save the file again to reload it.");
                });
            }
            if let Some((text, color, _)) = &self.notice {
                theme::card(theme::WELL).show(ui, |ui| ui.colored_label(*color, text));
            }
        });
    }
}
