//! Where a thing is written, among a scene's files.

use toml_edit::{DocumentMut, Item, Table};

use super::Keys;
use crate::{
    Result,
    view::edit::{Kind, Thing},
};

/// The way to a table, or to a list of them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Address {
    /// Among the scene's files.
    pub source: usize,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Key(&'static str),
    Index(usize),
}

impl Address {
    pub fn of_key(source: usize, key: &'static str) -> Self {
        Self { source, steps: vec![Step::Key(key)] }
    }

    pub fn then(&self, step: Step) -> Self {
        Self { source: self.source, steps: [&self.steps[..], &[step]].concat() }
    }

    /// What holds it.
    pub fn outer(&self) -> Self {
        Self { source: self.source, steps: self.steps[..self.steps.len() - 1].into() }
    }

    pub fn find<'a>(&self, files: &'a [DocumentMut]) -> Option<&'a Item> {
        self.steps.iter().try_fold(files[self.source].as_item(), |item, step| match *step {
            Step::Key(key) => item.get(key),
            Step::Index(index) => item.get(index),
        })
    }

    /// A last key that is missing is added, with nothing in it.
    pub fn reach<'a>(&self, files: &'a mut [DocumentMut]) -> Result<&'a mut Item> {
        let root = files[self.source].as_item_mut();
        let found = self.steps.iter().try_fold(root, |item, step| match *step {
            Step::Key(key) => item.get_mut(key),
            Step::Index(index) => item.get_mut(index),
        });
        found.ok_or_else(|| format!("the scene file has no {:?}", self.steps).into())
    }

    /// Makes the table if it is missing.
    pub fn open<'a>(&self, files: &'a mut [DocumentMut]) -> Result<&'a mut Item> {
        let item = self.reach(files)?;
        if !item.is_table_like() {
            *item = Table::new().into();
        }
        Ok(item)
    }

    /// Of each table in the list here, or of the one table.
    pub fn tables(&self, files: &[DocumentMut]) -> Vec<Self> {
        let Some(item) = self.find(files) else { return Vec::new() };
        if item.is_table_like() {
            return vec![self.clone()];
        }
        let indices = (0..).take_while(|&index| item.get(index).is_some());
        indices.map(|index| self.then(Step::Index(index))).collect()
    }
}

/// Where a thing is saved.
#[derive(Debug, Clone)]
pub struct Home {
    pub(super) place: Place,
    /// The tables that its own lies over, from the lowest up: its look, and included files'.
    pub(super) beneath: Vec<Address>,
    /// A scene does not keep it.
    pub mask_name: Option<String>,
}

#[derive(Debug, Clone)]
pub enum Place {
    Table(Address),
    /// In a table that is yet to be added to a list.
    EndOf {
        list: Address,
        like: Option<Pattern>,
    },
}

/// The table that a copy starts from, so that it keeps its look and its textures.
#[derive(Debug, Clone)]
pub struct Pattern {
    pub address: Address,
    pub keys: Keys,
}

impl Home {
    /// For a new zone or light.
    pub fn new_in(source: usize, kind: Kind) -> Self {
        let key = if kind == Kind::Light { "light" } else { "zone" };
        Self::at_end_of(Address::of_key(source, key))
    }

    /// For a copy of the thing that lives here, and was `loaded` so.
    pub fn copy(&self, loaded: Option<&Thing>) -> Self {
        let (Place::Table(address), Some(loaded)) = (&self.place, loaded) else {
            return self.clone();
        };
        let like = Some(Pattern { address: address.clone(), keys: Keys::of(loaded) });
        Self { place: Place::EndOf { list: address.outer(), like }, ..self.clone() }
    }

    pub(super) fn at(address: Address) -> Self {
        Self { place: Place::Table(address), beneath: Vec::new(), mask_name: None }
    }

    pub(super) fn at_end_of(list: Address) -> Self {
        Self { place: Place::EndOf { list, like: None }, beneath: Vec::new(), mask_name: None }
    }

    /// Sorts the lists of one kind of thing as they are loaded.
    pub fn list_order(&self) -> impl Ord + use<> {
        match &self.place {
            Place::Table(address) if matches!(address.steps.last(), Some(Step::Index(_))) => {
                address.outer()
            }
            Place::Table(address) | Place::EndOf { list: address, .. } => address.clone(),
        }
    }

    pub(super) fn source(&self) -> usize {
        match &self.place {
            Place::Table(address) | Place::EndOf { list: address, .. } => address.source,
        }
    }
}
