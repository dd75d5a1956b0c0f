//! The keys that say how an object is zoned, lit and seen.

use crate::{
    Object, Zoning,
    assets::{
        document::{
            Reader,
            form::{BITS, BOOL, INTEGER},
        },
        error::Result,
    },
};

pub const ZONINGS: &[(&str, Zoning)] =
    &[("center", Zoning::Center), ("touch", Zoning::Touch), ("pixel", Zoning::Pixel)];

/// The keys that were given, to be laid over any number of objects.
#[derive(Debug, Clone, Copy, Default)]
pub struct ObjectKeys {
    zoning: Option<Zoning>,
    visible: Option<bool>,
    cast_shadows: Option<bool>,
    pub hide_in_dark: Option<bool>,
    pub hide_until_explored: Option<bool>,
    ground: Option<bool>,
    bake: Option<bool>,
    sort_order: Option<i32>,
    light_mask: Option<u32>,
    shadow_mask: Option<u32>,
    zone_mask: Option<u32>,
    view_mask: Option<u32>,
}

impl ObjectKeys {
    pub fn read(table: &Reader<'_>) -> Result<Self> {
        Ok(Self {
            zoning: table.choice("zoning", ZONINGS)?,
            visible: table.get("visible", BOOL)?,
            cast_shadows: table.get("cast_shadows", BOOL)?,
            hide_in_dark: table.get("hide_in_dark", BOOL)?,
            hide_until_explored: table.get("hide_until_explored", BOOL)?,
            ground: table.get("ground", BOOL)?,
            bake: table.get("bake", BOOL)?,
            sort_order: table.get("sort_order", INTEGER)?,
            light_mask: table.get("light_mask", BITS)?,
            shadow_mask: table.get("shadow_mask", BITS)?,
            zone_mask: table.get("zone_mask", BITS)?,
            view_mask: table.get("view_mask", BITS)?,
        })
    }

    pub fn apply(&self, object: &mut Object) {
        object.zoning = self.zoning.unwrap_or(object.zoning);
        object.visible = self.visible.unwrap_or(object.visible);
        object.cast_shadows = self.cast_shadows.unwrap_or(object.cast_shadows);
        object.hide_in_dark = self.hide_in_dark.unwrap_or(object.hide_in_dark);
        object.hide_until_explored = self.hide_until_explored.unwrap_or(object.hide_until_explored);
        object.ground = self.ground.unwrap_or(object.ground);
        object.bake = self.bake.unwrap_or(object.bake);
        object.sort_order = self.sort_order.unwrap_or(object.sort_order);
        object.light_mask = self.light_mask.unwrap_or(object.light_mask);
        object.shadow_mask = self.shadow_mask.unwrap_or(object.shadow_mask);
        object.zone_mask = self.zone_mask.unwrap_or(object.zone_mask);
        object.view_mask = self.view_mask.unwrap_or(object.view_mask);
    }
}
