//! What a node's `extras` say of the things that it carries.

use super::{
    extras::{Extras, warn_of_unread},
    outline,
};
use crate::{
    Item, Light, Object, Scene, Transform, Zone, ZoneShape,
    assets::{
        document::{
            Reader, excerpt,
            form::{BOOL, PAIR},
        },
        error::Result,
        importer::Importer,
        keys::{self, object::ObjectKeys, shape::ShapeName},
    },
};

/// What a node has without its `extras`.
pub struct Contents {
    /// The shape of a mesh that is a zone and not an object.
    pub outline: Option<ZoneShape>,
    pub has_mesh: bool,
    pub has_camera: bool,
    pub light: Option<Light>,
}

pub struct NodeKeys {
    pub zone: Option<Zone>,
    pub object: ObjectKeys,
    /// Whether its mesh has a `zone` key, which can be read only once every zone is known.
    pub is_pinned: bool,
    pub light: Option<Light>,
    /// Whether it and all below it are zoned and hidden as one.
    pub as_one: bool,
    /// Whether it is `as_one`, with a `hide_in_dark` for all below it.
    pub hides_branch: bool,
    /// Likewise, with a `hide_until_explored`.
    pub hides_branch_until_explored: bool,
}

impl NodeKeys {
    pub fn read(
        importer: &mut Importer<'_>,
        extras: &mut Extras,
        contents: Contents,
    ) -> Result<Self> {
        let Contents { outline, has_mesh, has_camera, light } = contents;
        extras.read(importer, |importer, extras, table| {
            let is_zone = outline.is_some()
                || extras.make_a_zone(!has_mesh && !has_camera && light.is_none());
            let as_one = table.get("as_one", BOOL)?.unwrap_or(false);
            let keys = Self {
                zone: is_zone.then(|| read_zone(importer, table, outline.clone())).transpose()?,
                object: if has_mesh { ObjectKeys::read(table)? } else { ObjectKeys::default() },
                is_pinned: has_mesh && table.has("zone"),
                light: light.map(|light| read_light(importer, table, light)).transpose()?,
                as_one,
                hides_branch: as_one && table.get("hide_in_dark", BOOL)? == Some(true),
                hides_branch_until_explored: as_one
                    && table.get("hide_until_explored", BOOL)? == Some(true),
            };
            warn_of_unread(importer, table);
            Ok(keys)
        })
    }
}

/// The shape of a node's mesh, if its `shape` asks for that.
pub fn read_outline(
    importer: &mut Importer<'_>,
    extras: &mut Extras,
    objects: &[Object],
    name: Option<&str>,
) -> Result<Option<ZoneShape>> {
    let table = extras.table()?;
    let outline = match extras.shape().filter(|_| !table.has("points")) {
        Some(ShapeName::Hull) => outline::hull(importer.scene, objects),
        Some(ShapeName::Prism) => table
            .get("heights", PAIR)
            .and_then(|given| outline::prism(importer.scene, objects, given)),
        _ => return Ok(None),
    };
    let fault = match outline {
        Ok(shape) => return Ok(Some(shape)),
        Err(fault) => fault,
    };
    let fault = table.blame(fault).naming(name.map(excerpt));
    if extras.make_a_zone(true) {
        return Err(fault);
    }
    // With no other key of a zone, the word may be the game's own.
    importer.warn_of(fault, "it stays a mesh");
    extras.leave(&["shape", "heights"]);
    Ok(None)
}

fn read_zone(
    importer: &mut Importer<'_>,
    table: &Reader<'_>,
    outline: Option<ZoneShape>,
) -> Result<Zone> {
    // Blender draws an empty cube from -1 to 1.
    let mut zone = Zone::shaped(Transform::default(), outline.unwrap_or_default());
    keys::zone::read(importer, table, &mut zone)?;
    check_item(importer.scene, &zone)?;
    Ok(zone)
}

pub fn read_light(
    importer: &mut Importer<'_>,
    table: &Reader<'_>,
    mut light: Light,
) -> Result<Light> {
    keys::light::read(importer, table, &mut light)?;
    light.check()?;
    Ok(light)
}

/// Checks an item as `scene` would, without adding it.
fn check_item<T: Item + Clone>(scene: &Scene, item: &T) -> Result {
    Ok(item.clone().admit(scene, None).map(drop)?)
}
