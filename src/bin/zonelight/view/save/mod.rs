//! Writes edits into a scene's text, and leaves the rest of that as its author typed it.

mod home;
mod keys;
mod layout;
mod lists;
mod literal;
mod patch;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use toml_edit::DocumentMut;

use self::home::Place;
pub use self::{home::Home, keys::Keys, layout::Layout, literal::Literal};
use super::edit::Thing;
use crate::Result;

/// A thing that differs from how it was loaded. `None` is one that does not exist.
pub struct Edit<'a> {
    pub home: &'a Home,
    pub loaded: Option<&'a Thing>,
    pub now: Option<&'a Thing>,
}

/// `texts` are as they were loaded, and `edits` are in the order of their tables.
pub fn rewrite(texts: &[String], edits: &[Edit<'_>]) -> Result<Vec<String>> {
    let loaded = parse(texts)?;
    let mut files = loaded.clone();
    for &Edit { home, loaded: before, now } in edits {
        let Some(now) = now else { continue };
        let beneath: Vec<_> = home.beneath.iter().filter_map(|it| it.find(&loaded)).collect();
        let (table, before) = match &home.place {
            Place::Table(address) => (address.open(&mut files)?, before.map(Keys::of)),
            Place::EndOf { list, like } => {
                let pattern = like.as_ref().and_then(|it| it.address.find(&loaded));
                let address = lists::append(&mut files, list, pattern)?;
                let before = like.as_ref().map(|it| it.keys.clone()).or(Keys::of_blank(now.kind()));
                (address.open(&mut files)?, before)
            }
        };
        patch::apply(table, &beneath, before.as_ref(), &Keys::of(now))?;
    }
    // Last, and from the end, since each renumbers the tables after it.
    for edit in edits.iter().rev().filter(|edit| edit.now.is_none()) {
        if let Place::Table(address) = &edit.home.place {
            lists::remove(&mut files, address)?;
        }
    }

    let edited: BTreeSet<_> = edits.iter().map(|edit| edit.home.source()).collect();
    let text_of = |(source, text): (usize, &String)| match edited.contains(&source) {
        true => with_line_ends_of(text, files[source].to_string()),
        false => text.clone(),
    };
    Ok(texts.iter().enumerate().map(text_of).collect())
}

fn parse(texts: &[String]) -> Result<Vec<DocumentMut>> {
    texts.iter().map(|text| Ok(text.parse()?)).collect()
}

fn with_line_ends_of(old: &str, new: String) -> String {
    if old.contains("\r\n") { new.replace("\r\n", "\n").replace('\n', "\r\n") } else { new }
}
