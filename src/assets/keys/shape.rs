//! A zone's shape and size, and how it fades there.

use crate::{
    Aabb, Hull, Prism, Zone, ZoneShape,
    assets::{
        document::{
            Reader,
            form::{BOOL, NUMBER, PAIR, SIX_FACES, VEC2, VEC3},
        },
        error::Result,
    },
    scene::check,
};

#[derive(Clone, Copy, PartialEq)]
pub enum ShapeName {
    Box,
    Sphere,
    Cylinder,
    Prism,
    Hull,
}

pub const SHAPES: &[(&str, ShapeName)] = &[
    ("box", ShapeName::Box),
    ("sphere", ShapeName::Sphere),
    ("cylinder", ShapeName::Cylinder),
    ("prism", ShapeName::Prism),
    ("hull", ShapeName::Hull),
];

/// Lays the table's keys over `zone`. If that is a prism or a hull already, it needs no `points`.
pub fn read(table: &Reader<'_>, zone: &mut Zone) -> Result {
    let name = table.choice("shape", SHAPES)?.unwrap_or(ShapeName::Box);
    let has_outline = zone.shape.own_bounds().is_some();
    if matches!(name, ShapeName::Prism | ShapeName::Hull) {
        table.forbid(&["size", "min", "max"], "its points give its size")?;
    } else {
        table.forbid(&["points"], "`shape` is not \"prism\" or \"hull\"")?;
        read_bounds(table, &mut zone.bounds)?;
    }
    if name != ShapeName::Prism {
        table.forbid(&["heights"], "`shape` is not \"prism\"")?;
    }
    match name {
        ShapeName::Box => zone.shape = ZoneShape::Box,
        ShapeName::Sphere => zone.shape = ZoneShape::Sphere,
        ShapeName::Cylinder => zone.shape = ZoneShape::Cylinder,
        ShapeName::Prism | ShapeName::Hull if has_outline => {}
        ShapeName::Prism => {
            let points = table.require_list("points", VEC2)?;
            zone.shape = Prism::new(points, table.require("heights", PAIR)?)?.into();
        }
        ShapeName::Hull => zone.shape = Hull::new(table.require_list("points", VEC3)?)?.into(),
    }
    zone.fit_bounds();
    table.set("blend_inward", BOOL, &mut zone.blend_inward)?;
    read_blend(table, &mut zone.blend, &mut zone.blend_faces)
}

/// One width, or one for each face.
pub fn read_blend(table: &Reader<'_>, width: &mut f32, faces: &mut Option<[f32; 6]>) -> Result {
    if table.value("blend").is_some_and(|value| value.items().is_some()) {
        *faces = table.get("blend", SIX_FACES)?;
        return Ok(());
    }
    table.set("blend", NUMBER, width)
}

fn read_bounds(table: &Reader<'_>, bounds: &mut Aabb) -> Result {
    let corners = [table.has("min"), table.has("max")];
    if corners.contains(&true) {
        table.forbid(&["size"], "min and max give the box")?;
        *bounds = Aabb::new(table.require("min", VEC3)?, table.require("max", VEC3)?);
    } else if let Some(size) = table.get("size", VEC3)? {
        check::length("size", size)?;
        *bounds = Aabb::centered(size);
    }
    Ok(())
}
