//! A zone's keys, other than those of its transform.

use std::{collections::BTreeMap, sync::Arc};

use super::{haze, shape};
use crate::{
    Fog, HeightFog, Look, Probes, Zone,
    assets::{
        document::{
            Data, Reader, excerpt,
            form::{ANGLE, BITS, BOOL, COLOR, COUNT, INTEGER, NUMBER, TEXT, VEC3},
            nearest,
        },
        error::Result,
        importer::Importer,
    },
};

/// Lays the table's keys over `zone`.
pub fn read(importer: &mut Importer<'_>, table: &Reader<'_>, zone: &mut Zone) -> Result {
    shape::read(table, zone)?;
    table.set("priority", INTEGER, &mut zone.priority)?;
    table.set("enabled", BOOL, &mut zone.enabled)?;
    table.set("override", BOOL, &mut zone.r#override)?;
    table.set("gradient", BOOL, &mut zone.gradient)?;
    table.set("sheltered", BOOL, &mut zone.sheltered)?;
    table.set("mask_strength", NUMBER, &mut zone.mask_strength)?;
    table.set("zone_mask", BITS, &mut zone.zone_mask)?;
    zone.probes = table.nested("probes", read_probes)?;
    if is_captured(table) {
        zone.capture_at = Some(table.get("capture_at", VEC3)?.unwrap_or(zone.bounds.center()));
        zone.parallax = true;
    } else {
        table.forbid(&["capture_at"], "`texture` is not \"capture\"")?;
    }
    table.set("parallax", BOOL, &mut zone.parallax)?;
    match table.value("fog").map(|value| &value.data) {
        Some(Data::Text(word)) if &**word == "inherit" => {
            zone.inherit_fog = true;
            importer.warn_of_unused(table, &["height_fog"], "it is inherited with the fog");
            read_all_but_fog(importer, table, &mut zone.look)
        }
        None | Some(Data::Table(_)) => read_look(importer, table, &mut zone.look),
        Some(_) if has_no_fog(table) => read_look(importer, table, &mut zone.look),
        Some(_) => Err(table.invalid("fog", "a table, \"none\" or \"inherit\"")),
    }
}

/// Lays the table's keys over `look`.
pub fn read_look(importer: &mut Importer<'_>, table: &Reader<'_>, look: &mut Look) -> Result {
    look.fog = match has_no_fog(table) {
        true => Fog::NONE,
        false => table.nested("fog", read_fog)?.unwrap_or_default(),
    };
    look.height_fog = table.nested("height_fog", read_height_fog)?;
    read_all_but_fog(importer, table, look)
}

fn has_no_fog(table: &Reader<'_>) -> bool {
    matches!(table.value("fog").map(|value| &value.data), Some(Data::Text(word)) if &**word == "none")
}

fn read_all_but_fog(importer: &mut Importer<'_>, table: &Reader<'_>, look: &mut Look) -> Result {
    table.set("ambient", COLOR, &mut look.ambient)?;
    look.ambient_ground = table.get("ambient_ground", COLOR)?;
    look.haze = table.nested("haze", |table| haze::read(importer, table))?;
    table.set("light_mask", BITS, &mut look.light_mask)?;
    table.set("shadow_mask", BITS, &mut look.shadow_mask)?;
    table.set("exposure", NUMBER, &mut look.exposure)?;
    read_texture(importer, table, look)
}

pub fn is_captured(table: &Reader<'_>) -> bool {
    matches!(table.get("texture", TEXT), Ok(Some(word)) if &*word == "capture")
}

fn read_texture(importer: &mut Importer<'_>, table: &Reader<'_>, look: &mut Look) -> Result {
    table.set("texture_intensity", NUMBER, &mut look.texture_intensity)?;
    table.set("texture_tint", COLOR, &mut look.texture_tint)?;
    table.set("texture_turn", ANGLE, &mut look.texture_turn)?;
    if is_captured(table) {
        importer.warn_of_unused(table, &["texture_left_handed"], "a capture is never mirrored");
        // Baking turns it on, with the cube.
        return match table.get("texture_lighting", BOOL)? {
            Some(false) => Err(table.invalid("texture_lighting", "true, for a capture")),
            _ => Ok(()),
        };
    }
    look.texture = importer.zone_texture(table)?;
    if look.texture.is_none() {
        let keys = ["texture_intensity", "texture_tint", "texture_turn"];
        importer.warn_of_unused(table, &keys, "there is no `texture`");
    }
    table.set("texture_lighting", BOOL, &mut look.texture_lighting)
}

fn read_probes(table: &Reader<'_>) -> Result<Probes> {
    let mut probes = Probes::default();
    table.set("spacing", NUMBER, &mut probes.spacing)?;
    table.set("rays", COUNT, &mut probes.rays)?;
    Ok(probes)
}

fn read_fog(table: &Reader<'_>) -> Result<Fog> {
    let mut fog = Fog::default();
    table.set("color", COLOR, &mut fog.color)?;
    table.set("start", NUMBER, &mut fog.start)?;
    table.set("end", NUMBER, &mut fog.end)?;
    table.set("sun_scatter", NUMBER, &mut fog.sun_scatter)?;
    Ok(fog)
}

fn read_height_fog(table: &Reader<'_>) -> Result<HeightFog> {
    let mut band = HeightFog::default();
    table.set("level", NUMBER, &mut band.level)?;
    table.set("scale", NUMBER, &mut band.scale)?;
    table.set("ramp", NUMBER, &mut band.ramp)?;
    Ok(band)
}

/// Zones by name, for objects to be pinned to. A name that two zones share has `None`.
pub struct ZoneNames<T>(BTreeMap<Arc<str>, Option<T>>);

impl<T: Copy> ZoneNames<T> {
    pub fn new<'a>(zones: impl IntoIterator<Item = (T, &'a Zone)>) -> Self {
        let mut names = BTreeMap::new();
        for (id, zone) in zones {
            let Some(name) = zone.name.clone() else { continue };
            names.entry(name).and_modify(|shared| *shared = None).or_insert(Some(id));
        }
        Self(names)
    }

    /// The zone that an object's `zone` key names.
    pub fn pin(&self, table: &Reader<'_>) -> Result<Option<T>> {
        let Some(name) = table.get("zone", TEXT)? else { return Ok(None) };
        let allowed = match self.0.get(&name) {
            Some(&Some(zone)) => return Ok(Some(zone)),
            Some(None) => "a name that only one zone has".into(),
            None => match nearest(&name, self.0.keys().map(|name| &**name)) {
                Some(name) => format!("a zone's name; the nearest is \"{}\"", excerpt(name)),
                None => "a zone's name, and no zone has one".into(),
            },
        };
        Err(table.invalid("zone", allowed))
    }
}
