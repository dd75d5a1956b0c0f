//! `[[look]]`: keys that zones share by name.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use glam::Vec3;

use crate::{
    Scene, Transform, Zone,
    assets::{
        document::{Data, Dialect, Reader, Value, excerpt, form::TEXT, nearest},
        error::Result,
        importer::Importer,
        keys,
        loader::Loader,
    },
};

/// What says where one zone is.
const PLACING_KEYS: &[&str] = &[
    "position",
    "rotation",
    "scale",
    "shape",
    "size",
    "min",
    "max",
    "points",
    "heights",
    "capture_at",
];

/// Each one's table, less its name.
pub struct Looks(BTreeMap<Arc<str>, Value>);

impl Looks {
    /// A look replaces one of the same name in an included file.
    pub fn read(root: &Reader<'_>) -> Result<Self> {
        let mut looks = BTreeMap::new();
        for table in root.tables("look")? {
            let name = table.require("name", TEXT)?;
            table.forbid(PLACING_KEYS, "a look has no place or shape")?;
            table.forbid(&["look"], "one look cannot take another")?;
            table.forbid(&["sky"], "only the default zone has it")?;
            let mut look = table.whole().clone();
            look.remove("name");
            check(look.clone(), table.path())?;
            let earlier = looks.insert(name, look);
            if earlier.is_some_and(|it| it.included_file() == table.whole().included_file()) {
                return Err(table.invalid("name", "one that no other look in this file has"));
            }
        }
        Ok(Self(looks))
    }

    /// Runs `read` on a zone's table, laid over the look that it names.
    pub fn beneath<T>(
        &self,
        table: &Reader<'_>,
        read: impl FnOnce(&Reader<'_>) -> Result<T>,
    ) -> Result<T> {
        let Some(name) = table.get("look", TEXT)? else { return table.read(read) };
        let Some(look) = self.0.get(&name) else {
            let allowed = match nearest(&name, self.0.keys().map(|name| &**name)) {
                Some(name) => format!("a look's name; the nearest is \"{}\"", excerpt(name)),
                None => "the name of a [[look]], and there is none".into(),
            };
            return Err(table.invalid("look", allowed));
        };
        let mut merged = table.whole().clone().laid_over(look.clone());
        merged.remove("look");
        let outcome = Reader::new(&merged, table.path().into(), Dialect::SceneFile)?.read(read);
        // The default zone lacks many of a zone's keys.
        outcome.map_err(|fault| {
            let is_the_looks = |key: &&str| look.entries().iter().any(|(own, _)| own == key);
            let key = fault.unknown_key().and_then(|key| key.strip_prefix(table.path()));
            match key.and_then(|key| key.strip_prefix('.')).filter(is_the_looks) {
                Some(key) => table.invalid(
                    "look",
                    format_args!("one with no `{key}`, which has no meaning here"),
                ),
                None => fault,
            }
        })
    }
}

/// Reads a look into a scene of its own, so that its faults are found even while no zone uses it.
/// Its textures are loaded only for a zone that does.
fn check(mut look: Value, path: &str) -> Result {
    look.remove("texture");
    if let Data::Table(entries) = &mut look.data {
        for (_, haze) in entries.iter_mut().filter(|(key, _)| key == "haze") {
            haze.remove("texture");
        }
    }
    let (mut scene, mut loader, nowhere) = (Scene::new(), Loader::default(), Path::new(""));
    let importer = &mut Importer::new(&mut scene, &mut loader, nowhere, nowhere);
    Reader::new(&look, path.into(), Dialect::SceneFile)?.read(|table| {
        let mut zone = Zone::new(Transform::default(), Vec3::ZERO);
        keys::zone::read(importer, table, &mut zone)?;
        table.finish()?;
        Ok(zone.check()?)
    })
}
