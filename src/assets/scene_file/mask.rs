//! `[mask]`, or `[[mask]]` any number of times.

use std::sync::Arc;

use glam::UVec2;

use super::{ground, paint};
use crate::{
    Band, Billow, Boundary, Canvas, DarkFog, Explored, FillLight, Filter, GroundFog, LightMask,
    LocalLights, MaskId, MaskSource, Relief, Rim, Shape, TexelFormat, Texture, TextureKind, Wall,
    assets::{
        document::{
            Reader,
            form::{BITS, BOOL, COLOR, EXTENT, NUMBER, PAIR, TEXT, VEC2},
        },
        error::Result,
        importer::Importer,
        keys::haze::read_scattering,
        picture::{Picture, coordinates},
    },
    limits::CANVAS_SIDE,
    scene::check,
};

const FILTERS: &[(&str, Filter)] = &[("linear", Filter::Linear), ("nearest", Filter::Nearest)];
const CANVAS_RESOLUTION: UVec2 = UVec2::splat(512);
const EXPLORED_RESOLUTION: UVec2 = UVec2::splat(256);

/// A mask that a later one may take walls from.
struct Named {
    name: Arc<str>,
    mask: MaskId,
}

pub fn read_all(importer: &mut Importer<'_>, root: &Reader<'_>) -> Result {
    let tables = root.one_or_more_tables("mask")?;
    let mut names = Vec::new();
    for table in &tables {
        table.read(|table| read(importer, table, &mut names, tables.len() == 1))?;
    }
    Ok(())
}

/// Call it once the scene's ground is known.
pub fn warn_of_level_terrain(importer: &mut Importer<'_>) {
    let scene = &*importer.scene;
    let is_level = |shape: &Shape| {
        let mask = shape.mask.or(scene.first_mask()).map(|mask| &scene.masks[mask]);
        mask.is_some_and(|mask| !matches!(scene.ground_of(mask).relief, Relief::Map(_)))
    };
    if scene.iter::<Shape>().any(|(_, shape)| shape.terrain && is_level(shape)) {
        importer.warn("mask.terrain has no effect: only a ground with a texture stops sight");
    }
}

/// A mask that `is_alone` is not named by its shapes and walls, so a program can remove it.
fn read(
    importer: &mut Importer<'_>,
    table: &Reader<'_>,
    names: &mut Vec<Named>,
    is_alone: bool,
) -> Result {
    let name = table.get("name", TEXT)?;
    let find = |name: &str| names.iter().find(|it| &*it.name == name).map(|it| it.mask);
    if name.as_deref().and_then(find).is_some() {
        return Err(table.invalid("name", "one that no other mask has"));
    }
    let mut mask = read_keys(importer, table)?;
    if let Some(other) = table.get("walls_from", TEXT)? {
        let unknown = || table.invalid("walls_from", "the name of an earlier mask");
        mask.walls_from = Some(find(&other).ok_or_else(unknown)?);
    }
    let terrain = table.get("terrain", BOOL)?.unwrap_or(false);
    let walls = table.each("wall", paint::read_wall)?;
    let shapes = table.each("paint", |table| paint::read_shape(importer, table, terrain))?;
    read_source(importer, table, &mut mask, !shapes.is_empty())?;

    let path = table.path();
    if !walls.is_empty() && mask.canvas().is_none() && name.is_none() {
        let message = format_args!("{path}.wall has no effect: walls stop only painted shapes");
        importer.warn_in(table, message);
    }
    if !shapes.iter().any(|shape| shape.line_of_sight) {
        importer.warn_of_unused(table, &["terrain", "walls_from"], "no shape has `line_of_sight`");
    }
    let id = importer.scene.add(mask)?;
    names.extend(name.map(|name| Named { name, mask: id }));
    let mask = (!is_alone).then_some(id);
    for wall in walls {
        importer.scene.add(Wall { mask, ..wall })?;
    }
    for shape in shapes {
        importer.scene.add(Shape { mask, ..shape })?;
    }
    Ok(())
}

/// All but its source and its walls.
fn read_keys(importer: &mut Importer<'_>, table: &Reader<'_>) -> Result<LightMask> {
    let mut mask = LightMask::new(MaskSource::Host, table.require("size", VEC2)?);
    table.set("center", VEC2, &mut mask.center)?;
    mask.filter = table.choice("filter", FILTERS)?.unwrap_or_default();
    table.set("sun", NUMBER, &mut mask.sun)?;
    table.set("lit_sun", NUMBER, &mut mask.lit_sun)?;
    table.set("fill", NUMBER, &mut mask.fill)?;
    mask.sun_map = importer.texture(table, "sun_map")?;
    mask.sun_map_filter = table.choice("sun_map_filter", FILTERS)?.unwrap_or_default();
    mask.boundary = table.nested("boundary", read_boundary)?;
    mask.fill_light = table.nested("fill_light", read_fill_light)?;
    mask.fog = table.nested("fog", read_dark_fog)?;
    mask.local_lights = table.nested("local_lights", read_local_lights)?;
    mask.ground_fog = table.nested("ground_fog", |table| read_ground_fog(importer, table))?;
    mask.explored = table.nested("explored", |table| read_explored(importer, table, &mask))?;
    table.set("view_mask", BITS, &mut mask.view_mask)?;
    mask.heights = table.get("heights", PAIR)?;
    mask.ground = table.nested("ground", |table| ground::read_own(importer, table))?;
    Ok(mask)
}

/// Gives the mask its texture, a canvas, or a canvas over its texture.
fn read_source(
    importer: &mut Importer<'_>,
    table: &Reader<'_>,
    mask: &mut LightMask,
    has_shapes: bool,
) -> Result {
    let resolution = table.get("resolution", EXTENT)?;
    let to_distance = table.get("to_distance", BOOL)?.unwrap_or(false);
    let picture = importer.picture(table, "texture")?;
    table.finish()?;

    let painted = has_shapes || resolution.is_some();
    let Some(Picture { mut texture, channels, .. }) = picture else {
        if !painted {
            return Err(table.missing("texture"));
        }
        if to_distance {
            importer.warn_of_unused(table, &["to_distance"], "there is no texture");
        }
        mask.source = Canvas::new(resolution.unwrap_or(CANVAS_RESOLUTION)).into();
        return Ok(());
    };
    // An RGB picture is stored with an alpha of 1, which would be read as blue light.
    if !painted && channels < 4 {
        table.forbid(&["fill_light"], "the texture does not have four channels")?;
    } else if channels < 4 {
        texture = only_red(texture)?;
    }
    if to_distance {
        let texels = texture.size().as_u64vec3().element_product();
        importer.loader.spend(texels * TexelFormat::Rgba32Float.bytes() as u64)?;
        texture = texture.to_distance(mask.size)?;
        mask.boundary.get_or_insert_default();
    }
    let own_resolution =
        texture.size().truncate().clamp(CANVAS_RESOLUTION, UVec2::splat(CANVAS_SIDE));
    let texture = importer.add_texture(texture)?;
    mask.source = match painted {
        true => Canvas::new(resolution.unwrap_or(own_resolution)).with_texture(texture).into(),
        false => texture.into(),
    };
    Ok(())
}

fn only_red(texture: Texture) -> Result<Texture> {
    let red = match texture.format() {
        _ if texture.kind() != TextureKind::Flat => return Ok(texture),
        TexelFormat::Rgba8 => TexelFormat::R8,
        TexelFormat::Rgba16 => TexelFormat::R16,
        TexelFormat::Rgba16Float => TexelFormat::R16Float,
        TexelFormat::Rgba32Float => TexelFormat::R32Float,
        _ => return Ok(texture),
    };
    let reds = texture.bytes().chunks_exact(red.bytes()).step_by(4);
    Ok(Texture::flat(texture.size().truncate(), red, &reds.flatten().copied().collect::<Vec<_>>())?)
}

fn read_boundary(table: &Reader<'_>) -> Result<Boundary> {
    let mut boundary = Boundary::default();
    table.set("level", NUMBER, &mut boundary.level)?;
    table.set("scale", NUMBER, &mut boundary.scale)?;
    table.set("blend_width", NUMBER, &mut boundary.blend_width)?;
    boundary.band = table.nested("band", |table| {
        let mut band = Band::new(table.require("width", NUMBER)?, table.require("color", COLOR)?);
        table.set("opacity", NUMBER, &mut band.opacity)?;
        Ok(band)
    })?;
    boundary.rim = table.nested("rim", |table| {
        Ok(Rim::new(table.require("width", NUMBER)?, table.require("color", COLOR)?))
    })?;
    Ok(boundary)
}

fn read_fill_light(table: &Reader<'_>) -> Result<FillLight> {
    Ok(FillLight::new(table.get("intensity", NUMBER)?.unwrap_or(1.0)))
}

fn read_dark_fog(table: &Reader<'_>) -> Result<DarkFog> {
    Ok(DarkFog {
        color: table.get("color", COLOR)?,
        start: table.get("start", NUMBER)?,
        end: table.get("end", NUMBER)?,
    })
}

fn read_local_lights(table: &Reader<'_>) -> Result<LocalLights> {
    let mut cut = LocalLights::default();
    table.set("height", NUMBER, &mut cut.height)?;
    table.set("fade", NUMBER, &mut cut.fade)?;
    Ok(cut)
}

fn read_ground_fog(importer: &mut Importer<'_>, table: &Reader<'_>) -> Result<GroundFog> {
    let mut fog = GroundFog::default();
    table.set("color", COLOR, &mut fog.color)?;
    table.set("density", NUMBER, &mut fog.density)?;
    table.set("height", NUMBER, &mut fog.height)?;
    table.set("softness", NUMBER, &mut fog.softness)?;
    table.set("depth", NUMBER, &mut fog.depth)?;
    table.set("glow", NUMBER, &mut fog.glow)?;
    read_scattering(importer, table, &mut fog.scatter, &mut fog.anisotropy)?;
    fog.billow = table.nested("billow", |table| {
        let mut billow = Billow::default();
        table.set("height", NUMBER, &mut billow.height)?;
        table.set("size", NUMBER, &mut billow.size)?;
        table.set("wind", VEC2, &mut billow.wind)?;
        Ok(billow)
    })?;
    Ok(fog)
}

fn read_explored(
    importer: &mut Importer<'_>,
    table: &Reader<'_>,
    mask: &LightMask,
) -> Result<Explored> {
    let memory = if let Some(Picture { texture, .. }) = importer.picture(table, "texture")? {
        importer.warn_of_unused(table, &["resolution"], "the texture gives it");
        texture.kind().check_flat("texture")?;
        let red = coordinates(texture.size())
            .map(|coords| (texture.texel(coords).x * 255.0).round() as u8);
        Texture::flat(texture.size().truncate(), TexelFormat::R8, &red.collect::<Vec<_>>())?
    } else {
        let resolution = table.get("resolution", EXTENT)?.unwrap_or(EXPLORED_RESOLUTION);
        check::resolution(resolution)?;
        Texture::blank(resolution, TexelFormat::R8)?
    };
    let size = table.get("size", VEC2)?.unwrap_or(mask.size);
    let mut explored = Explored::new(importer.add_texture(memory.with_name("explored"))?, size);
    explored.center = table.get("center", VEC2)?.unwrap_or(mask.center);
    table.set("brightness", NUMBER, &mut explored.brightness)?;
    table.set("conceal", BOOL, &mut explored.conceal)?;
    Ok(explored)
}
