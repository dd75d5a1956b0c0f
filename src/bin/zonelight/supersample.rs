//! `--supersample`: a picture is drawn larger, and averaged down.

use half::f16;
use zonelight::{
    TexelFormat, Texture,
    assets::limits::PICTURE_SIDE,
    glam::{UVec2, Vec4},
};

use crate::Result;

pub fn drawn_size(size: UVec2, factor: u32) -> Result<UVec2> {
    let drawn = size.saturating_mul(UVec2::splat(factor));
    if factor > 1 && drawn.max_element() > PICTURE_SIDE {
        let asked = format!("--supersample {factor} would draw {}x{} pixels", drawn.x, drawn.y);
        return Err(format!("{asked}, past the limit of {PICTURE_SIDE} a side").into());
    }
    Ok(drawn)
}

/// Each pixel is the mean of `factor` by `factor`, in linear light.
pub fn averaged(picture: Texture, factor: u32) -> Result<Texture> {
    if factor == 1 {
        return Ok(picture);
    }
    let (size, format) = (picture.size().truncate() / factor, picture.format());
    if format == TexelFormat::Rgba16Float {
        let means = means(size, factor, |at| picture.texel(at.extend(0)));
        let texels: Vec<_> = means.map(|mean| mean.to_array().map(f16::from_f32)).collect();
        return Ok(Texture::flat(size, format, &texels)?);
    }
    let light_of: [f32; 256] = std::array::from_fn(|level| linear_from_srgb(level as f32 / 255.0));
    let (levels, width) = (picture.bytes().as_chunks().0, picture.size().x as usize);
    let means = means(size, factor, |at| {
        let [red, green, blue, alpha] = levels[at.y as usize * width + at.x as usize];
        let [red, green, blue] = [red, green, blue].map(|level| light_of[usize::from(level)]);
        Vec4::new(red, green, blue, f32::from(alpha) / 255.0)
    });
    let encoded = |mean: Vec4| mean.truncate().map(srgb_from_linear).extend(mean.w) * 255.0;
    let texels: Vec<_> = means.map(|mean| encoded(mean).round().as_u8vec4().to_array()).collect();
    Ok(Texture::flat(size, format, &texels)?)
}

fn means(size: UVec2, factor: u32, sample: impl Fn(UVec2) -> Vec4) -> impl Iterator<Item = Vec4> {
    let grid =
        |size: UVec2| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)));
    grid(size).map(move |pixel| {
        let samples = grid(UVec2::splat(factor)).map(|offset| sample(pixel * factor + offset));
        samples.sum::<Vec4>() / (factor * factor) as f32
    })
}

fn linear_from_srgb(level: f32) -> f32 {
    if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
}

fn srgb_from_linear(light: f32) -> f32 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 }
}
