//! Cubes made of flat pictures.

use std::{
    f32::consts::{PI, TAU},
    path::Path,
};

use glam::{UVec3, Vec2, Vec3, Vec4};
use half::f16;

use super::{load, places, reserve};
use crate::{
    TexelFormat, Texture, TextureKind,
    assets::{
        error::{AssetError, Fault, Result},
        loader::Loader,
    },
};

pub fn load_faces(
    loader: &mut Loader,
    paths: [&Path; 6],
) -> std::result::Result<Texture, AssetError> {
    let mut faces: Vec<Texture> = Vec::new();
    for path in paths {
        let face = load(loader, path)?.texture;
        let side = faces.first().unwrap_or(&face).size().x;
        if face.size() != UVec3::new(side, side, 1) || face.kind() != TextureKind::Flat {
            let (size, first) = (face.size().truncate(), paths[0].display());
            let allowed = format_args!("flat, square, and as large as the first face, {first}");
            return Err(Fault::invalid("size", size, allowed).in_file(path));
        }
        faces.push(face);
    }
    join_faces(loader, &faces).map_err(|fault| fault.in_file(paths[0]))
}

fn join_faces(loader: &mut Loader, faces: &[Texture]) -> Result<Texture> {
    let first = &faces[0];
    let (side, format) = (first.size().x, first.format());
    // An editor saves a face that has no colour in it as grey, so the six may differ.
    if faces.iter().any(|face| (face.format(), face.linear) != (format, first.linear)) {
        return shade(loader, side, faces, |place| faces[place.z as usize].color(place.with_z(0)));
    }
    reserve(loader, TextureKind::Cube, UVec3::new(side, side, 6), format)?;
    let bytes = faces.iter().map(Texture::bytes).collect::<Vec<_>>().concat();
    Ok(Texture::cube(side, format, &bytes)?.with_linear(first.linear).with_name(first.label()))
}

/// Resamples an equirectangular picture, keeping the detail that it has at the horizon.
pub fn cube_from_panorama(loader: &mut Loader, panorama: &Texture) -> Result<Texture> {
    let size = panorama.size().truncate();
    if size.x / 2 != size.y {
        return Err(Fault::unsupported(format_args!(
            "{} is flat and {} x {}, but a cube needs a panorama twice as wide as it is high",
            panorama.label(),
            size.x,
            size.y
        )));
    }
    let side = size.x.div_ceil(4);
    shade(loader, side, std::slice::from_ref(panorama), |place| {
        let on_face = (place.truncate().as_vec2() + 0.5) / side as f32 * 2.0 - 1.0;
        let ray = direction(place.z, on_face).normalize();
        let uv = Vec2::new(0.5 + ray.z.atan2(ray.x) / TAU, ray.y.clamp(-1.0, 1.0).acos() / PI);
        sample(panorama, uv)
    })
}

/// The way to a point of a face, from -1 to 1 across and down it, as Vulkan defines cubes.
fn direction(face: u32, Vec2 { x: s, y: t }: Vec2) -> Vec3 {
    match face {
        0 => Vec3::new(1.0, -t, -s),
        1 => Vec3::new(-1.0, -t, s),
        2 => Vec3::new(s, 1.0, t),
        3 => Vec3::new(s, -1.0, -t),
        4 => Vec3::new(s, -t, 1.0),
        _ => Vec3::new(-s, -t, -1.0),
    }
}

/// Bilinear, in linear light. It wraps around the horizon, and holds at the poles.
fn sample(panorama: &Texture, uv: Vec2) -> Vec4 {
    let size = panorama.size().truncate().as_ivec2();
    let point = uv * size.as_vec2() - 0.5;
    let (corner, weight) = (point.floor().as_ivec2(), point - point.floor());
    let texel = |x: i32, y: i32| {
        panorama.color(UVec3::new(x.rem_euclid(size.x) as u32, y.max(0) as u32, 0))
    };
    let row = |y| texel(corner.x, y).lerp(texel(corner.x + 1, y), weight.x);
    row(corner.y).lerp(row(corner.y + 1), weight.y)
}

/// A cube of linear light, in half floats unless a source has a range that they cannot hold.
fn shade(
    loader: &mut Loader,
    side: u32,
    sources: &[Texture],
    color: impl Fn(UVec3) -> Vec4,
) -> Result<Texture> {
    let wide = sources.iter().any(|source| source.format().channel_bytes() == size_of::<f32>());
    let format = if wide { TexelFormat::Rgba32Float } else { TexelFormat::Rgba16Float };
    let size = UVec3::new(side, side, 6);
    reserve(loader, TextureKind::Cube, size, format)?;
    let values = places(size).flat_map(|place| color(place).to_array());
    let cube = match wide {
        true => Texture::cube(side, format, &values.collect::<Vec<_>>()),
        false => Texture::cube(side, format, &values.map(f16::from_f32).collect::<Vec<_>>()),
    }?;
    Ok(cube.with_name(sources[0].label()))
}
