//! Lays one table's keys over another's: a zone's over its look's, and a scene file's over those
//! of the files that it includes.

use std::collections::BTreeMap;

use super::value::{Data, Value};

/// The lists of a scene file, to which each file adds.
const LISTS: &[&str] = &["camera", "light", "look", "mask", "object", "zone"];

impl Value {
    /// Two tables merge, key by key. Any other value replaces the one beneath it, and `false`
    /// takes away one that is not a boolean.
    pub fn laid_over(self, beneath: Self) -> Self {
        self.merged(beneath, &[])
    }

    /// Likewise for whole scene files, whose lists are joined.
    pub fn including(self, included: Self) -> Self {
        self.merged(included, LISTS)
    }

    fn merged(self, beneath: Self, lists: &[&str]) -> Self {
        let (upper, lower) = match (self.data, beneath.data) {
            (Data::Table(upper), Data::Table(lower)) => (upper, lower),
            (data, _) => return Self { place: self.place, data },
        };
        let mut entries = BTreeMap::from_iter(lower);
        for (key, over) in upper {
            let is_list = lists.contains(&key.as_str());
            let merged = match entries.remove(&key) {
                None => over,
                Some(under) if over.takes_away(&under) => continue,
                Some(under) if is_list && over.items().or(under.items()).is_some() => {
                    over.appended_to(under)
                }
                Some(under) => over.laid_over(under),
            };
            entries.insert(key, merged);
        }
        Self { place: self.place, data: Data::Table(Vec::from_iter(entries)) }
    }

    fn takes_away(&self, beneath: &Self) -> bool {
        matches!(self.data, Data::Bool(false)) && !matches!(beneath.data, Data::Bool(_))
    }

    fn appended_to(self, earlier: Self) -> Self {
        let (place, mut items) = (self.place.clone(), earlier.into_items());
        items.extend(self.into_items());
        Self { place, data: Data::List(items) }
    }

    /// A lone `[camera]` or `[mask]` counts as a list of one.
    fn into_items(self) -> Vec<Self> {
        match self.data {
            Data::List(items) => items,
            _ => vec![self],
        }
    }
}
