//! What a node's `extras` say of the things that it carries.

use glam::Vec3;

use super::extras::{Extras, warn_of_unread};
use crate::{
    Item, Light, Scene, Transform, Zone,
    assets::{
        document::{Reader, form::BOOL},
        error::Result,
        importer::Importer,
        keys::{self, object::ObjectKeys},
    },
};

/// What a node has without its `extras`.
#[derive(Clone, Copy)]
pub struct Contents {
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
}

impl NodeKeys {
    pub fn read(
        importer: &mut Importer<'_>,
        extras: &mut Extras,
        contents: Contents,
    ) -> Result<Self> {
        let Contents { has_mesh, has_camera, light } = contents;
        extras.read(importer, |importer, extras, table| {
            let is_zone = extras.make_a_zone(!has_mesh && !has_camera && light.is_none());
            let as_one = table.get("as_one", BOOL)?.unwrap_or(false);
            let keys = Self {
                zone: is_zone.then(|| read_zone(importer, table)).transpose()?,
                object: if has_mesh { ObjectKeys::read(table)? } else { ObjectKeys::default() },
                is_pinned: has_mesh && table.has("zone"),
                light: light.map(|light| read_light(importer, table, light)).transpose()?,
                as_one,
                hides_branch: as_one && table.get("hide_in_dark", BOOL)? == Some(true),
            };
            warn_of_unread(importer, table);
            Ok(keys)
        })
    }
}

fn read_zone(importer: &mut Importer<'_>, table: &Reader<'_>) -> Result<Zone> {
    // Blender draws an empty cube from -1 to 1.
    let mut zone = Zone::new(Transform::default(), Vec3::splat(2.0));
    keys::zone::read(importer, table, &mut zone)?;
    check_item(importer.scene, &zone)?;
    Ok(zone)
}

fn read_light(importer: &mut Importer<'_>, table: &Reader<'_>, mut light: Light) -> Result<Light> {
    keys::light::read(importer, table, &mut light)?;
    light.check()?;
    Ok(light)
}

/// Checks an item as `scene` would, without adding it.
fn check_item<T: Item + Clone>(scene: &Scene, item: &T) -> Result {
    Ok(item.clone().admit(scene, None).map(drop)?)
}
