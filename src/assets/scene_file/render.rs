//! `[render]`.

use glam::UVec2;

use crate::{
    Fallback, FogDistance, Occlusion, Quality, Scene, Settings, Tonemap, Zoning,
    assets::{
        document::{
            Reader,
            form::{BOOL, COUNT, DOUBLE, EXTENT, NUMBER},
        },
        error::Result,
        keys::object::ZONINGS,
        limits::PICTURE_SIDE,
    },
};

const TONEMAPS: &[(&str, Tonemap)] = &[
    ("none", Tonemap::None),
    ("neutral", Tonemap::Neutral),
    ("agx", Tonemap::Agx),
    ("shoulder", Tonemap::Shoulder),
];
const QUALITIES: &[(&str, Quality)] =
    &[("low", Quality::Low), ("medium", Quality::Medium), ("high", Quality::High)];
const FOG_DISTANCES: &[(&str, FogDistance)] =
    &[("depth", FogDistance::Depth), ("radial", FogDistance::Radial)];
const FALLBACKS: &[(&str, Fallback)] =
    &[("default", Fallback::Default), ("camera", Fallback::Camera)];

/// The keys that are not the scene's [`Settings`].
pub struct Render {
    pub size: UVec2,
    pub zoning: Zoning,
    pub make_lods: bool,
}

impl Default for Render {
    fn default() -> Self {
        Self { size: UVec2::new(1280, 720), zoning: Zoning::default(), make_lods: false }
    }
}

pub fn read(scene: &mut Scene, table: &Reader<'_>) -> Result<Render> {
    let mut settings = Settings::default();
    table.set("exposure", NUMBER, &mut settings.exposure)?;
    table.set("antialias", BOOL, &mut settings.antialias)?;
    table.set("bloom", NUMBER, &mut settings.bloom)?;
    table.set("time", DOUBLE, &mut settings.time)?;
    table.set("shadow_distance", NUMBER, &mut settings.shadow_distance)?;
    table.set("local_shadow_maps", COUNT, &mut settings.local_shadow_maps)?;
    table.set("occlusion_culling", BOOL, &mut settings.occlusion_culling)?;
    table.set("lod_error", NUMBER, &mut settings.lod_error)?;
    settings.tonemap = table.choice("tonemap", TONEMAPS)?.unwrap_or_default();
    settings.quality = table.choice("quality", QUALITIES)?.unwrap_or_default();
    settings.fog_distance = table.choice("fog_distance", FOG_DISTANCES)?.unwrap_or_default();
    settings.fallback = table.choice("fallback", FALLBACKS)?.unwrap_or_default();
    settings.occlusion = table.nested("occlusion", read_occlusion)?;
    scene.set_settings(settings)?;

    let size = table.get("size", EXTENT)?.unwrap_or(Render::default().size);
    if size.min_element() == 0 || size.max_element() > PICTURE_SIDE {
        return Err(table.invalid("size", format_args!("from 1 to {PICTURE_SIDE} pixels a side")));
    }
    let make_lods = table.get("make_lods", BOOL)?.unwrap_or(false);
    if make_lods && !cfg!(feature = "simplify") {
        return Err(
            table.invalid("make_lods", "false, since this build lacks the feature `simplify`")
        );
    }
    Ok(Render { size, zoning: table.choice("zoning", ZONINGS)?.unwrap_or_default(), make_lods })
}

fn read_occlusion(table: &Reader<'_>) -> Result<Occlusion> {
    let mut occlusion = Occlusion::default();
    table.set("radius", NUMBER, &mut occlusion.radius)?;
    table.set("strength", NUMBER, &mut occlusion.strength)?;
    Ok(occlusion)
}
