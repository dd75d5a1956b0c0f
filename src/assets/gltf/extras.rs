//! A node's `extras`, which is where Blender writes an object's custom properties.
//!
//! Any game may use these keys' names for ends of its own. So a value that does not fit is never
//! an error: it is left out, with a warning.

use std::collections::BTreeMap;

use crate::assets::{
    document::{Data, Dialect, Reader, Value, excerpt, is_misspelling},
    error::{Fault, Result, join_keys},
    importer::Importer,
};

/// Keys that make a zone of any node.
const LOOK_KEYS: &[&str] = &["ambient", "ambient_ground", "fog", "height_fog", "haze"];
/// Keys that make a zone only of an empty, since on an object a game may mean its own by them.
const ZONE_KEYS: &[&str] = &[
    "size",
    "min",
    "max",
    "priority",
    "override",
    "gradient",
    "sheltered",
    "mask_strength",
    "blend",
    "light_mask",
    "shadow_mask",
    "zone_mask",
    "texture",
    "texture_left_handed",
    "texture_lighting",
    "parallax",
];
/// Of those, the words that any game might use. They are its own when they hold a word, or stand
/// beside a value that does not fit.
const COMMON_KEYS: &[&str] = &["size", "min", "max", "priority", "blend"];
/// Keys that make no zone by themselves.
const OTHER_KEYS: &[&str] = &[
    "enabled",
    "zoning",
    "zone",
    "visible",
    "cast_shadows",
    "hide_in_dark",
    "as_one",
    "ground",
    "sort_order",
    "view_mask",
    "shadows",
    "fill",
    "bounce",
];
/// Keys that hold a table, which Blender's panel can only write as dotted names.
const GROUPS: &[&str] = &["fog", "height_fog", "haze"];

pub struct Extras {
    value: Value,
    path: String,
    /// Whether a key has been left out for its value.
    has_misfit: bool,
}

impl Extras {
    /// Gathers `fog.end` and its like into tables. Extras that are not a table hold no keys.
    pub fn of(importer: &mut Importer<'_>, owner: &Reader<'_>) -> Self {
        let path = join_keys(owner.path(), "extras");
        let mut entries = BTreeMap::new();
        let mut groups: BTreeMap<&str, BTreeMap<String, Value>> = BTreeMap::new();
        for (key, value) in owner.value("extras").map(Value::entries).unwrap_or_default() {
            match key.split_once('.').filter(|(group, _)| GROUPS.contains(group)) {
                Some((group, inner)) => {
                    groups.entry(group).or_default().insert(inner.into(), value.clone())
                }
                None => entries.insert(key.clone(), value.clone()),
            };
        }
        for (group, mut members) in groups {
            let nested = entries.remove(group);
            let mut clashes = nested.as_ref().is_some_and(|it| !matches!(it.data, Data::Table(_)));
            for (inner, value) in nested.iter().flat_map(Value::entries) {
                clashes |= members.contains_key(inner);
                members.entry(inner.clone()).or_insert_with(|| value.clone());
            }
            if clashes {
                let message = "is given both whole and by dotted keys; the dotted keys are used";
                importer.warn(format_args!("{path}.{group} {message}"));
            }
            entries.insert(group.into(), Value::table(Vec::from_iter(members)));
        }
        Self { value: Value::table(Vec::from_iter(entries)), path, has_misfit: false }
    }

    /// For an owner that takes no keys.
    pub fn warn_of_all(importer: &mut Importer<'_>, owner: &Reader<'_>) {
        if let Ok(table) = Self::of(importer, owner).table() {
            warn_of_unread(importer, &table);
        }
    }

    /// Runs `read` until it succeeds. Each time it finds fault with a key, that key is left out.
    pub fn read<T>(
        &mut self,
        importer: &mut Importer<'_>,
        read: impl Fn(&mut Importer<'_>, &Self, &Reader<'_>) -> Result<T>,
    ) -> Result<T> {
        loop {
            let table = self.table()?;
            let fault = match read(importer, self, &table) {
                Ok(result) => return Ok(result),
                Err(fault) => table.blame(fault),
            };
            let Some(key) = self.remove_blamed(&fault) else { return Err(fault) };
            importer.warn_of(fault, format_args!("`{key}` is left out"));
            self.has_misfit = true;
        }
    }

    /// Gives the key that it removed.
    fn remove_blamed(&mut self, fault: &Fault) -> Option<String> {
        let within = fault.key()?.strip_prefix(&self.path)?.strip_prefix('.')?;
        let blamed = within.split(['.', '[']).next()?;
        let Data::Table(entries) = &mut self.value.data else { return None };
        let find = |wanted| entries.iter().position(|(key, _)| key == wanted);
        // A box that lacks one corner has no use for the other.
        let index = find(blamed).or_else(|| match blamed {
            "min" => find("max"),
            "max" => find("min"),
            _ => None,
        })?;
        Some(entries.remove(index).0)
    }

    fn table(&self) -> Result<Reader<'_>> {
        Reader::new(&self.value, self.path.clone(), Dialect::Extras)
    }

    pub fn make_a_zone(&self, node_is_empty: bool) -> bool {
        self.value.entries().iter().any(|(key, value)| {
            let key = key.as_str();
            let is_foreign = self.has_misfit || matches!(value.data, Data::Text(_));
            let is_the_games = COMMON_KEYS.contains(&key) && is_foreign;
            LOOK_KEYS.contains(&key) || (node_is_empty && ZONE_KEYS.contains(&key) && !is_the_games)
        })
    }
}

/// Warns of keys that went unread but look meant for this library. The rest are the game's own.
pub fn warn_of_unread(importer: &mut Importer<'_>, extras: &Reader<'_>) {
    let known = || [LOOK_KEYS, ZONE_KEYS, OTHER_KEYS].into_iter().flatten();
    for key in extras.unknown_keys() {
        let stem = key.split('.').next().unwrap_or(key);
        let reason = match known().find(|known| is_misspelling(stem, known)) {
            _ if known().any(|&known| known == key) => "it has no meaning here".into(),
            Some(nearest) => format!("the nearest known key is `{nearest}`"),
            None => continue,
        };
        importer.warn(format_args!("{}.{} is left out: {reason}", extras.path(), excerpt(key)));
    }
}
