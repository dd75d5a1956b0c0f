//! A node's `extras`, which is where Blender writes an object's custom properties.
//!
//! Any game may use these keys' names for ends of its own. So a value that does not fit is never
//! an error: it is left out, with a warning.

use std::collections::BTreeMap;

use crate::assets::{
    document::{Data, Dialect, Reader, Value, excerpt, is_misspelling},
    error::{Fault, Result, join_keys},
    importer::Importer,
    keys::shape::{SHAPES, ShapeName},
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
    "blend_inward",
    "light_mask",
    "shadow_mask",
    "zone_mask",
    "texture",
    "texture_left_handed",
    "texture_lighting",
    "texture_intensity",
    "texture_tint",
    "texture_turn",
    "parallax",
    "probes",
    "capture_at",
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
    "hide_until_explored",
    "as_one",
    "ground",
    "sort_order",
    "view_mask",
    "shadows",
    "fill",
    "bounce",
    "scatter",
    "bake",
    "exposure",
];
/// Keys that hold a table, which Blender's panel can only write as dotted names.
const GROUPS: &[&str] = &["fog", "height_fog", "haze", "probes"];
const HAZE_GROUPS: &[&str] = &["billow"];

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
        let given = owner.value("extras").map(Value::entries).unwrap_or_default();
        let value = gathered(importer, &path, given.to_vec(), GROUPS);
        let mut extras = Self { value, path, has_misfit: false };
        extras.leave_foreign_shape();
        extras
    }

    pub fn shape(&self) -> Option<ShapeName> {
        self.table().and_then(|table| table.choice("shape", SHAPES)).unwrap_or_default()
    }

    /// Games have shapes, points and heights of their own.
    fn leave_foreign_shape(&mut self) {
        let entries = self.value.entries();
        let is_near_miss = entries.iter().any(|(key, value)| match &value.data {
            Data::Text(word) if key == "shape" => {
                SHAPES.iter().any(|it| is_misspelling(word, it.0))
            }
            _ => false,
        });
        match self.shape() {
            Some(ShapeName::Prism) => {}
            Some(ShapeName::Hull) => self.leave(&["heights"]),
            None if !is_near_miss => self.leave(&["shape", "points", "heights"]),
            _ => self.leave(&["points", "heights"]),
        }
    }

    /// Leaves keys to the game.
    pub fn leave(&mut self, keys: &[&str]) {
        if let Data::Table(entries) = &mut self.value.data {
            entries.retain(|(key, _)| !keys.contains(&key.as_str()));
        }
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
        if matches!(blamed, "points" | "heights") {
            // Beside its `shape`, an outline is surely a zone's, and a box in its place would
            // mislead.
            let shape = find("shape").filter(|_| find("points").is_none())?;
            return Some(entries.remove(shape).0);
        }
        // A box that lacks one corner has no use for the other.
        let index = find(blamed).or_else(|| match blamed {
            "min" => find("max"),
            "max" => find("min"),
            _ => None,
        })?;
        Some(entries.remove(index).0)
    }

    pub fn table(&self) -> Result<Reader<'_>> {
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

/// A table in which each dotted key of one of the `grouped` lies within that one's own table.
fn gathered(
    importer: &mut Importer<'_>,
    path: &str,
    given: Vec<(String, Value)>,
    grouped: &[&str],
) -> Value {
    let mut entries = BTreeMap::new();
    let mut groups: BTreeMap<String, BTreeMap<String, Value>> = BTreeMap::new();
    for (key, value) in given {
        match key.split_once('.').filter(|(group, _)| grouped.contains(group)) {
            Some((group, inner)) => {
                groups.entry(group.into()).or_default().insert(inner.into(), value)
            }
            None => entries.insert(key, value),
        };
    }
    for (group, mut members) in groups {
        let nested = entries.remove(&group);
        let mut clashes = nested.as_ref().is_some_and(|it| !matches!(it.data, Data::Table(_)));
        for (inner, value) in nested.iter().flat_map(Value::entries) {
            clashes |= members.contains_key(inner);
            members.entry(inner.clone()).or_insert_with(|| value.clone());
        }
        let path = join_keys(path, &group);
        if clashes {
            let message = "is given both whole and by dotted keys; the dotted keys are used";
            importer.warn(format_args!("{path} {message}"));
        }
        let inner_groups = if group == "haze" { HAZE_GROUPS } else { &[] };
        entries.insert(group, gathered(importer, &path, Vec::from_iter(members), inner_groups));
    }
    Value::table(Vec::from_iter(entries))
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
