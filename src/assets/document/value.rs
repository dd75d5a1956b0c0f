//! The tree that TOML and JSON are parsed into.

use std::{
    fmt::{self, Display},
    path::Path,
    sync::Arc,
};

use crate::assets::error::Place;

/// Who wrote a document, which decides how strictly it is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// A scene file, where an unknown key is an error.
    SceneFile,
    /// glTF, where unknown keys are allowed.
    Gltf,
    /// Blender's custom properties, which have no unsigned integers and often no booleans.
    Extras,
}

#[derive(Debug, Clone)]
pub struct Value {
    pub(super) place: Place,
    pub data: Data,
}

#[derive(Debug, Clone)]
pub enum Data {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(Arc<str>),
    List(Vec<Value>),
    /// Sorted by key.
    Table(Vec<(String, Value)>),
    /// A kind of value that no key takes, by name.
    Other(&'static str),
}

impl Value {
    pub fn table(mut entries: Vec<(String, Self)>) -> Self {
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Self { place: Place::default(), data: Data::Table(entries) }
    }

    /// The included scene file in which it is written, if it is written in one.
    pub fn included_file(&self) -> Option<&Path> {
        self.place.file.as_deref().map(|file| file.as_path())
    }

    pub fn entries(&self) -> &[(String, Self)] {
        match &self.data {
            Data::Table(entries) => entries,
            _ => &[],
        }
    }

    pub(super) fn entry(&self, key: &str) -> Option<&Self> {
        let entries = self.entries();
        let index = entries.binary_search_by(|(name, _)| name.as_str().cmp(key)).ok()?;
        Some(&entries[index].1)
    }

    /// Takes a key out of a table.
    pub fn remove(&mut self, key: &str) -> Option<Self> {
        let Data::Table(entries) = &mut self.data else { return None };
        let index = entries.iter().position(|(name, _)| name == key)?;
        Some(entries.remove(index).1)
    }

    pub fn items(&self) -> Option<&[Self]> {
        match &self.data {
            Data::List(items) => Some(items),
            _ => None,
        }
    }
}

/// The start of `text`, short enough for a message.
pub fn excerpt(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}...", text[..end].escape_debug()),
        None => text.escape_debug().to_string(),
    }
}

/// As it is written if it is short, and else by its kind.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |item: &Self| item.items().is_none();
        match &self.data {
            Data::Bool(value) => write!(f, "{value}"),
            Data::Integer(value) => write!(f, "{value}"),
            Data::Float(value) => write!(f, "{value:?}"),
            Data::Text(text) => write!(f, "\"{}\"", excerpt(text)),
            Data::List(items) if items.iter().any(|item| matches!(item.data, Data::Table(_))) => {
                f.write_str("a list of tables")
            }
            Data::List(items) if items.len() <= 6 && items.iter().all(is_plain) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
            Data::List(items) => write!(f, "a list of {}", items.len()),
            Data::Table(_) => f.write_str("a table"),
            Data::Other(kind) => f.write_str(kind),
        }
    }
}
