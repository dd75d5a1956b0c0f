//! Reads a table's keys, with faults that say where they lie.

use std::{cell::RefCell, fmt::Display};

use super::{
    form::Form,
    spelling::{is_misspelling, nearest},
    value::{Data, Dialect, Value, excerpt},
};
use crate::assets::error::{Cause, Fault, Place, Result, join_keys};

/// Reads one table, and remembers which keys it was asked for. Those are its known keys, so a key
/// cannot be accepted and then go unread.
#[derive(Debug, Clone)]
pub struct Reader<'a> {
    value: &'a Value,
    /// From the document's root: `zone[2].fog`.
    path: String,
    dialect: Dialect,
    known: RefCell<Vec<&'static str>>,
}

impl<'a> Reader<'a> {
    pub fn new(value: &'a Value, path: String, dialect: Dialect) -> Result<Self> {
        let table = Self { value, path, dialect, known: RefCell::default() };
        match value.data {
            Data::Table(_) => Ok(table),
            _ => Err(table.blame(Fault::invalid("", value, "a table"))),
        }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    /// The table itself.
    pub fn whole(&self) -> &'a Value {
        self.value
    }

    pub fn value(&self, key: &'static str) -> Option<&'a Value> {
        let mut known = self.known.borrow_mut();
        if !known.contains(&key) {
            known.push(key);
        }
        let is_left_out = |it: &&Value| self.dialect == Dialect::SceneFile && it.leaves_out(key);
        self.value.entry(key).filter(|value| !is_left_out(value))
    }

    pub fn has(&self, key: &'static str) -> bool {
        self.value(key).is_some()
    }

    pub fn get<T>(&self, key: &'static str, form: Form<T>) -> Result<Option<T>> {
        let Some(value) = self.value(key) else { return Ok(None) };
        (form.read)(value, self.dialect).map(Some).ok_or_else(|| self.invalid(key, form.expected))
    }

    pub fn require<T>(&self, key: &'static str, form: Form<T>) -> Result<T> {
        self.get(key, form)?.ok_or_else(|| self.missing(key))
    }

    /// Overwrites `field` if the key is there.
    pub fn set<T>(&self, key: &'static str, form: Form<T>, field: &mut T) -> Result {
        if let Some(value) = self.get(key, form)? {
            *field = value;
        }
        Ok(())
    }

    pub fn list<T>(&self, key: &'static str, form: Form<T>) -> Result<Option<Vec<T>>> {
        let Some(value) = self.value(key) else { return Ok(None) };
        let items = value.items().ok_or_else(|| self.invalid(key, "a list"))?;
        let read = |(index, item): (usize, &Value)| {
            (form.read)(item, self.dialect).ok_or_else(|| {
                let fault = Fault::invalid(&format!("{key}[{index}]"), item, form.expected);
                fault.located(&self.path, |_| item.place.clone())
            })
        };
        items.iter().enumerate().map(read).collect::<Result<_>>().map(Some)
    }

    pub fn require_list<T>(&self, key: &'static str, form: Form<T>) -> Result<Vec<T>> {
        self.list(key, form)?.ok_or_else(|| self.missing(key))
    }

    /// The meaning of a value that must be one of a few words or numbers.
    pub fn choice<T: Copy>(&self, key: &'static str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(value) = self.value(key) else { return Ok(None) };
        let chosen = choices.iter().find(|(name, _)| match &value.data {
            Data::Text(text) => **text == **name,
            Data::Integer(number) => name.parse() == Ok(*number),
            _ => false,
        });
        chosen.map(|&(_, meaning)| Some(meaning)).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| format!("`{name}`")).collect();
            self.invalid(key, format_args!("one of {}", names.join(", ")))
        })
    }

    pub fn require_choice<T: Copy>(&self, key: &'static str, choices: &[(&str, T)]) -> Result<T> {
        self.choice(key, choices)?.ok_or_else(|| self.missing(key))
    }

    pub fn require_table(&self, key: &'static str) -> Result<Self> {
        self.table(key)?.ok_or_else(|| self.missing(key))
    }

    pub fn table(&self, key: &'static str) -> Result<Option<Self>> {
        let table = |value| Self::new(value, join_keys(&self.path, key), self.dialect);
        self.value(key).map(table).transpose()
    }

    /// A list of tables, which is empty if the key is left out.
    pub fn tables(&self, key: &'static str) -> Result<Vec<Self>> {
        let Some(value) = self.value(key) else { return Ok(Vec::new()) };
        let path = join_keys(&self.path, key);
        let items = value.items().ok_or_else(|| match self.dialect {
            Dialect::SceneFile => self.invalid(key, format_args!("a list of tables: [[{path}]]")),
            _ => self.invalid(key, "a list"),
        })?;
        // Each included file's tables are numbered from 0, as its author counts them.
        let by_file = items.chunk_by(|a, b| a.place.file == b.place.file);
        let table = |(index, item)| Self::new(item, format!("{path}[{index}]"), self.dialect);
        by_file.flat_map(|items| items.iter().enumerate()).map(table).collect()
    }

    /// Likewise, for a key that may hold one table in place of a list.
    pub fn one_or_more_tables(&self, key: &'static str) -> Result<Vec<Self>> {
        match self.value(key).and_then(Value::items) {
            Some(_) => self.tables(key),
            None => Ok(self.table(key)?.into_iter().collect()),
        }
    }

    /// [Reads](Self::read) the table at `key`, if there is one.
    pub fn nested<T>(
        &self,
        key: &'static str,
        read: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.table(key)?.map(|table| table.read(read)).transpose()
    }

    /// [Reads](Self::read) each table of the list at `key`.
    pub fn each<T>(
        &self,
        key: &'static str,
        mut read: impl FnMut(&Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.tables(key)?.into_iter().map(|table| table.read(&mut read)).collect()
    }

    /// Runs `read`, blames this table for its fault, and [finishes](Self::finish) the table.
    pub fn read<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        let result = read(self).map_err(|fault| self.blame(fault))?;
        self.finish().map(|()| result)
    }

    /// Refuses any key that has not been asked for. Call it before a check across keys, which a
    /// misspelled key would fail with a less useful message.
    pub fn finish(&self) -> Result {
        if self.dialect == Dialect::Gltf {
            return Ok(());
        }
        let Some(key) = self.unknown_keys().min_by_key(|key| self.place_of(key).line) else {
            return Ok(());
        };
        if key == "include" && self.dialect == Dialect::SceneFile {
            let advice = "TOML puts this in the table above it; move it to the top of the file";
            return Err(self.at(key, Fault::malformed(advice)));
        }
        let nearest = nearest(key, self.known.borrow().iter().copied());
        Err(self.unknown(key, nearest.unwrap_or_default()))
    }

    /// The keys that are there, but have not been asked for.
    pub fn unknown_keys(&self) -> impl Iterator<Item = &'a str> {
        let keys = self.value.entries().iter().map(|(key, _)| key.as_str());
        keys.filter(|key| !self.known.borrow().contains(key))
    }

    /// Refuses keys that the table's other keys leave with no meaning.
    pub fn forbid(&self, keys: &[&'static str], reason: &str) -> Result {
        match keys.iter().find(|key| self.has(key)) {
            Some(key) => Err(self.invalid(key, format_args!("left out, since {reason}"))),
            None => Ok(()),
        }
    }

    pub fn invalid(&self, key: &'static str, allowed: impl Display) -> Fault {
        let value = self.value(key).map_or_else(|| "left out".into(), Value::to_string);
        self.blame(Fault::invalid(key, value, allowed))
    }

    /// The fault for a required key: that it is misspelled, or else that it is left out.
    pub fn missing(&self, key: &'static str) -> Fault {
        match self.unknown_keys().find(|given| is_misspelling(given, key)) {
            Some(given) if self.dialect != Dialect::Gltf => self.unknown(given, key),
            _ => self.at(key, Cause::MissingKey),
        }
    }

    fn unknown(&self, key: &str, nearest: &'static str) -> Fault {
        let fault = Fault::from(Cause::UnknownKey { nearest }).with_key(excerpt(key));
        fault.located(&self.path, |_| self.place_of(key))
    }

    /// Blames `key` for a fault.
    pub fn at(&self, key: &str, fault: impl Into<Fault>) -> Fault {
        fault.into().located(&join_keys(&self.path, key), |_| self.place_of(key))
    }

    /// Blames this table for a fault, or whichever of its keys the fault names.
    pub fn blame(&self, fault: impl Into<Fault>) -> Fault {
        fault.into().located(&self.path, |key| self.place_of(key))
    }

    /// The place of a dotted key, or of as much of it as is there.
    fn place_of(&self, key: &str) -> Place {
        let mut value = self.value;
        for part in key.split('.') {
            let Some(inner) = value.entry(part) else { break };
            value = inner;
        }
        value.place.clone()
    }
}
