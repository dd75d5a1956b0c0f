//! What the viewer has to say. It is told on the terminal, and kept to be shown.

use std::{
    fmt::Display,
    time::{Duration, Instant},
};

const NOTICE_LASTS: Duration = Duration::from_secs(4);

#[derive(Default)]
pub struct Messages {
    /// Why the file on disk is not the scene on screen.
    pub fault: Option<String>,
    /// Of the scene's files.
    pub warnings: Vec<String>,
    notice: Option<Notice>,
}

pub struct Notice {
    pub text: String,
    pub is_refusal: bool,
    pub until: Instant,
}

impl Messages {
    pub fn broken(&mut self, error: impl Display) {
        crate::tell("error", &error);
        (self.fault, self.notice) = (Some(error.to_string()), None);
    }

    pub fn is_broken(&self) -> bool {
        self.fault.is_some()
    }

    pub fn mended(&mut self) {
        self.fault = None;
    }

    /// Only the new ones are told.
    pub fn warn_of(&mut self, warnings: Vec<String>) {
        let new = warnings.iter().filter(|warning| !self.warnings.contains(warning));
        new.for_each(|warning| crate::tell("warning", warning));
        self.warnings = warnings;
    }

    pub fn note(&mut self, text: impl Display) {
        crate::tell("note", &text);
        self.show(text.to_string(), false);
    }

    /// Something was asked for and not done. A drag asks on every frame, but is told once.
    pub fn refuse(&mut self, error: impl Display) {
        let text = error.to_string();
        if self.notice().is_none_or(|last| last.text != text) {
            crate::tell("warning", &text);
        }
        self.show(text, true);
    }

    /// What a thread's work came to, if it has ended.
    pub fn report(&mut self, news: crate::Result<Option<String>>) {
        match news {
            Ok(news) => news.into_iter().for_each(|news| self.note(news)),
            Err(error) => self.refuse(error),
        }
    }

    fn show(&mut self, text: String, is_refusal: bool) {
        self.notice = Some(Notice { text, is_refusal, until: Instant::now() + NOTICE_LASTS });
    }

    pub fn notice(&self) -> Option<&Notice> {
        self.notice.as_ref().filter(|notice| notice.until > Instant::now())
    }
}
