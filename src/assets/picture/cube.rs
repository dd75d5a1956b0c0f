//! Cubes made of flat pictures.

use std::path::Path;

use glam::{UVec3, Vec4};
use half::f16;

use super::{decoded::reserve, grid::coordinates, load::load, panorama::cube_texels};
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
        let texel = |coords: UVec3| (coords, faces[coords.z as usize].color(coords.with_z(0)));
        return shade(loader, side, faces, coordinates(UVec3::new(side, side, 6)).map(texel));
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
    shade(loader, side, std::slice::from_ref(panorama), cube_texels(panorama, side))
}

/// A cube of linear light, in half floats unless a source has a range that they cannot hold.
fn shade(
    loader: &mut Loader,
    side: u32,
    sources: &[Texture],
    texels: impl Iterator<Item = (UVec3, Vec4)>,
) -> Result<Texture> {
    let wide = sources.iter().any(|source| source.format().channel_bytes() == size_of::<f32>());
    let format = if wide { TexelFormat::Rgba32Float } else { TexelFormat::Rgba16Float };
    let size = UVec3::new(side, side, 6);
    reserve(loader, TextureKind::Cube, size, format)?;
    let mut bytes = vec![0; size.element_product() as usize * format.bytes()];
    for (UVec3 { x, y, z: face }, color) in texels {
        let start = ((face * side + y) * side + x) as usize * format.bytes();
        let texel = &mut bytes[start..][..format.bytes()];
        match wide {
            true => texel.copy_from_slice(bytemuck::bytes_of(&color)),
            false => {
                texel.copy_from_slice(bytemuck::bytes_of(&color.to_array().map(f16::from_f32)))
            }
        }
    }
    Ok(Texture::cube(side, format, &bytes)?.with_name(sources[0].label()))
}
