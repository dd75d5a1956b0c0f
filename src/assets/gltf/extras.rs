//! A node's `extras`, which is where Blender writes an object's custom properties.

use std::collections::BTreeMap;

use crate::assets::{
    document::{Data, Dialect, Table, Value, excerpt, is_misspelling},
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
    "texture_lighting",
    "parallax",
];
/// Of those, the ones that are a game's own when they hold a word.
const NUMERIC_KEYS: &[&str] = &["size", "min", "max", "priority", "blend"];
/// Keys that make no zone by themselves.
const OTHER_KEYS: &[&str] = &[
    "enabled",
    "zoning",
    "zone",
    "visible",
    "cast_shadows",
    "hide_in_dark",
    "ground",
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
}

impl Extras {
    /// Gathers `fog.end` and its like into tables. Extras that are not a table hold no keys.
    pub fn of(owner: &Table<'_>) -> Result<Self> {
        let mut entries = Vec::new();
        let mut groups: BTreeMap<&str, BTreeMap<String, Value>> = BTreeMap::new();
        for (key, value) in owner.value("extras").map(Value::entries).unwrap_or_default() {
            let (group, members) = match (key.split_once('.'), &value.data) {
                (Some((group, inner)), _) if GROUPS.contains(&group) => {
                    (group, vec![(inner.to_owned(), value.clone())])
                }
                (None, Data::Table(members)) if GROUPS.contains(&&**key) => {
                    (&**key, members.clone())
                }
                (None, _) if GROUPS.contains(&&**key) => {
                    let allowed = format_args!("a table, or dotted keys such as `{key}.color`");
                    return Err(owner.place(Fault::invalid(
                        &join_keys("extras", key),
                        value,
                        allowed,
                    )));
                }
                _ => {
                    entries.push((key.clone(), value.clone()));
                    continue;
                }
            };
            let table = groups.entry(group).or_default();
            for (inner, value) in members {
                if table.insert(inner, value).is_some() {
                    let key = join_keys("extras", &excerpt(key));
                    return Err(
                        owner.at(&key, Fault::malformed("it is given both dotted and nested"))
                    );
                }
            }
        }
        let tables = groups.into_iter();
        entries
            .extend(tables.map(|(key, table)| (key.into(), Value::table(Vec::from_iter(table)))));
        Ok(Self { value: Value::table(entries), path: join_keys(owner.path(), "extras") })
    }

    pub fn table(&self) -> Result<Table<'_>> {
        Table::new(&self.value, self.path.clone(), Dialect::Extras)
    }

    pub fn make_a_zone(&self, node_is_empty: bool) -> bool {
        self.value.entries().iter().any(|(key, value)| {
            let key = key.as_str();
            let is_the_games = NUMERIC_KEYS.contains(&key) && matches!(value.data, Data::Text(_));
            LOOK_KEYS.contains(&key) || (node_is_empty && ZONE_KEYS.contains(&key) && !is_the_games)
        })
    }
}

/// Warns of keys that went unread but look meant for this library. The rest are the game's own.
pub fn warn_of_unread(importer: &mut Importer<'_>, extras: &Table<'_>) {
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
