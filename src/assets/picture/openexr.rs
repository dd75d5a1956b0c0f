//! OpenEXR.

use std::io::Cursor;

use exr::{
    error::Error,
    meta::MetaData,
    prelude::{ReadChannels, ReadLayers, SampleType, read},
};
use glam::UVec2;
use half::f16;

use super::{Picture, reserve};
use crate::{
    TexelFormat, Texture, TextureKind,
    assets::{
        error::{Fault, Result},
        loader::Loader,
    },
};

pub fn decode(loader: &mut Loader, bytes: &[u8]) -> Result<Picture> {
    let metadata = MetaData::read_from_buffered(bytes, false).map_err(fault)?;
    let [header] = &metadata.headers[..] else {
        return Err(Fault::unsupported("an EXR of several parts is not supported"));
    };
    let list = &header.channels.list;
    let find = |name: &str| list.iter().position(|channel| channel.name.eq(name));
    // Where red, green, blue and alpha come from.
    let sources = match [find("R"), find("G"), find("B"), find("Y")] {
        _ if list.len() == 1 => vec![Some(0)],
        [None, None, None, None] => {
            return Err(Fault::unsupported("the EXR has no R, G, B or Y channel"));
        }
        [None, None, None, grey] => vec![grey, grey, grey, find("A")],
        [red, green, blue, _] => vec![red, green, blue, find("A")],
    };
    let halves = list.iter().all(|channel| channel.sample_type == SampleType::F16);
    let format = match (sources.len(), halves) {
        (1, true) => TexelFormat::R16Float,
        (1, false) => TexelFormat::R32Float,
        (_, true) => TexelFormat::Rgba16Float,
        (_, false) => TexelFormat::Rgba32Float,
    };
    let side = |texels: usize| u32::try_from(texels).unwrap_or(u32::MAX);
    let size = UVec2::new(side(header.layer_size.0), side(header.layer_size.1));
    reserve(loader, TextureKind::Flat, size.extend(1), format)?;
    // Every channel is decoded, used or not.
    let texels = header.layer_size.area();
    loader.spend(texels as u64 * header.channels.bytes_per_pixel as u64)?;

    let reader = read().no_deep_data().largest_resolution_level().all_channels();
    let reader = reader.first_valid_layer().all_attributes().non_parallel();
    let image = reader.from_buffered(Cursor::new(bytes)).map_err(fault)?;
    let planes = &image.layer_data.channel_data.list;
    let value = |texel, channel, source: Option<usize>| match source {
        Some(source) => planes[source].sample_data.value_by_flat_index(texel).to_f32(),
        None => f32::from(channel == 3),
    };
    let values = (0..texels).flat_map(|texel| {
        sources.iter().enumerate().map(move |(channel, &source)| value(texel, channel, source))
    });
    let texture = match halves {
        true => Texture::flat(size, format, &values.map(f16::from_f32).collect::<Vec<_>>()),
        false => Texture::flat(size, format, &values.collect::<Vec<_>>()),
    }?;
    let mut used: Vec<_> = sources.into_iter().flatten().collect();
    used.dedup();
    Ok(Picture { texture, channels: used.len() })
}

fn fault(error: Error) -> Fault {
    match error {
        Error::NotSupported(_) => Fault::unsupported(format_args!("EXR: {error}")),
        _ => Fault::malformed(format_args!("the EXR is damaged or cut short: {error}")),
    }
}
