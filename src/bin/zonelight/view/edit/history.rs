//! What to undo and redo.

use super::{Id, Thing};

/// Gives a thing a value, or takes it away.
pub struct Change {
    pub id: Id,
    pub thing: Option<Thing>,
}

/// A step is the changes that take back one drag, one click or one typed number.
#[derive(Default)]
pub struct History {
    pub done: Vec<Vec<Change>>,
    pub undone: Vec<Vec<Change>>,
    open: Vec<Change>,
}

impl History {
    /// A drag changes one thing on every frame, and only its first value is kept.
    pub fn record(&mut self, before: Change) {
        self.undone.clear();
        if self.open.last().is_none_or(|last| last.id != before.id) {
            self.open.push(before);
        }
    }

    pub fn end_step(&mut self) {
        if !self.open.is_empty() {
            self.done.push(std::mem::take(&mut self.open));
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty() || !self.open.is_empty()
    }
}
