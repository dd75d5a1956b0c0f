//! `[[mask.paint]]` and `[[mask.wall]]`.

use crate::{
    Outline, Shape, Wall,
    assets::{
        document::{
            Reader,
            form::{ANGLE, BOOL, COLOR, NUMBER, VEC2},
        },
        error::Result,
        importer::Importer,
    },
};

type ReadOutline = fn(&Reader<'_>) -> Result<Outline>;

const OUTLINES: &[(&str, ReadOutline)] = &[
    ("circle", |table| Ok(Outline::Circle { radius: table.require("radius", NUMBER)? })),
    ("capsule", |table| {
        let (to, radius) = (table.require("to", VEC2)?, table.require("radius", NUMBER)?);
        Ok(Outline::Capsule { to, radius })
    }),
    ("box", |table| Ok(Outline::Box { size: table.require("size", VEC2)? })),
    ("cone", |table| {
        let radius = table.require("radius", NUMBER)?;
        Ok(Outline::Cone { radius, half_angle: table.require("half_angle", ANGLE)? })
    }),
    ("polygon", |table| {
        let points = table.require_list("points", VEC2)?;
        Ok(Outline::Polygon { points: points.into() })
    }),
];

/// The keys of every outline.
const OUTLINE_KEYS: &[&str] = &["radius", "to", "size", "half_angle", "points"];

/// `terrain` is the mask's, which holds for each shape with `line_of_sight` that has none.
pub fn read_shape(importer: &mut Importer<'_>, table: &Reader<'_>, terrain: bool) -> Result<Shape> {
    let read_outline = table.require_choice("outline", OUTLINES)?;
    let position = table.get("position", VEC2)?.unwrap_or_default();
    let mut shape = Shape::new(position, read_outline(table)?);
    let is_unread = |key: &&str| table.unknown_keys().any(|unread| unread == *key);
    let unused: Vec<_> = OUTLINE_KEYS.iter().copied().filter(is_unread).collect();
    importer.warn_of_unused(table, &unused, "it is a key of another outline");
    table.set("rotation", ANGLE, &mut shape.rotation)?;
    table.set("subtract", BOOL, &mut shape.subtract)?;
    table.set("smooth", NUMBER, &mut shape.smooth)?;
    table.set("color", COLOR, &mut shape.color)?;
    table.set("falloff", NUMBER, &mut shape.falloff)?;
    table.set("line_of_sight", BOOL, &mut shape.line_of_sight)?;
    shape.terrain = table.get("terrain", BOOL)?.unwrap_or(terrain && shape.line_of_sight);
    table.set("eye_height", NUMBER, &mut shape.eye_height)?;
    if !shape.line_of_sight && !shape.terrain {
        importer.warn_of_unused(table, &["eye_height"], "nothing stops the shape's sight");
    }
    shape.check()?;
    Ok(shape)
}

pub fn read_wall(table: &Reader<'_>) -> Result<Wall> {
    let mut wall = Wall::new(table.require("from", VEC2)?, table.require("to", VEC2)?);
    table.set("height", NUMBER, &mut wall.height)?;
    wall.check()?;
    Ok(wall)
}
