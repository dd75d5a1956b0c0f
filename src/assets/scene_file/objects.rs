//! `[[object]]`.

use std::collections::HashMap;

use super::{material::Materials, read_transform};
use crate::{
    Mesh, Object, ObjectId, Zoning,
    assets::{
        document::{Table, form::TEXT},
        error::Result,
        importer::Importer,
        keys::{object::ObjectKeys, zone::ZoneNames},
    },
};

const BUILT_IN: &[(&str, fn() -> Mesh)] =
    &[("cube", Mesh::cube), ("plane", Mesh::plane), ("sphere", Mesh::sphere)];

pub fn read(
    importer: &mut Importer<'_>,
    tables: &[Table<'_>],
    zoning: Zoning,
) -> Result<Vec<Vec<ObjectId>>> {
    let (mut meshes, mut materials) = (HashMap::new(), Materials::default());
    let zones = ZoneNames::new(importer.scene.iter());
    let mut place = |table: &Table<'_>| {
        let name = table.require("mesh", TEXT)?;
        if !meshes.contains_key(&name) {
            let build = table.choice("mesh", BUILT_IN)?.ok_or_else(|| table.missing("mesh"))?;
            meshes.insert(name.clone(), importer.scene.add(build())?);
        }
        let light_map = importer.texture(table, "light_map")?;
        let material = materials.get(importer.scene, table, None, light_map)?;
        let mut object = Object::new(meshes[&name], material, read_transform(table)?);
        (object.name, object.zone) = (table.get("name", TEXT)?, zones.pin(table)?);
        object.zoning = zoning;
        ObjectKeys::read(table)?.apply(&mut object);
        Ok(vec![importer.scene.add(object)?])
    };
    tables.iter().map(|table| table.read(&mut place)).collect()
}
