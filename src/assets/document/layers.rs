//! Lays one table's keys over another's: a zone's over its look's, and a scene file's over those
//! of the files that it includes.

use std::collections::BTreeMap;

use super::value::{Data, Value};

/// The lists of a scene file, to which each file adds.
const LISTS: &[&str] = &["camera", "light", "look", "mask", "object", "zone"];
/// Keys with no default, which `false` leaves out. It does so through every layer, or with none.
const OPTIONAL: &[&str] = &[
    "ambient_ground",
    "band",
    "billow",
    "boundary",
    "explored",
    "fill_light",
    "ground_fog",
    "haze",
    "height_fog",
    "local_lights",
    "occlusion",
    "probes",
    "rim",
];

impl Value {
    /// Whether it is a `false` that stands for leaving `key` out.
    pub(super) fn leaves_out(&self, key: &str) -> bool {
        matches!(self.data, Data::Bool(false)) && OPTIONAL.contains(&key)
    }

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
                Some(_) if over.leaves_out(&key) => over,
                Some(under) if over.takes_away(&under) => continue,
                Some(under) if is_list && over.joins(&under, &key) => over.appended_to(under),
                Some(under) => over.laid_over(under),
            };
            entries.insert(key, merged);
        }
        Self { place: self.place, data: Data::Table(Vec::from_iter(entries)) }
    }

    fn takes_away(&self, beneath: &Self) -> bool {
        matches!(self.data, Data::Bool(false)) && !matches!(beneath.data, Data::Bool(_))
    }

    /// Two lone tables merge instead, unless they are cameras of different names.
    fn joins(&self, earlier: &Self, key: &str) -> bool {
        let [name, earlier_name] = [self, earlier].map(|it| it.entry("name").map(Self::to_string));
        let is_another_camera = key == "camera" && name.is_some() && name != earlier_name;
        is_another_camera || self.items().or(earlier.items()).is_some()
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
