//! Blurs a zone's cube into the array: a level for each roughness, and one for irradiance.

use glam::Vec4;

use crate::{
    error::Result,
    gpu::{
        Image, Inputs, Program, Read, Recorder, Sampled, SamplerDesc, Storage, Variant,
        descriptor_set, shader,
    },
    layout::twins,
    mirror::{CUBE_LEVELS, Unfiltered},
};

descriptor_set! {
    struct PrefilterInputs {
        source: Sampled,
        level: Storage,
        highlights: Read,
    }
}

twins! {
    struct Constants as "PrefilterConstants" {
        first_layer: u32,
        samples: u32,
        roughness: f32,
        highlights: u32,
    }

    struct GpuHighlight as "Highlight" {
        direction: Vec4,
        flux: Vec4,
    }
}

pub static PROGRAM: Program = Program {
    name: "prefilter",
    shaders: &[&shader::PREFILTER_COMP],
    sets: &[PrefilterInputs::LAYOUT],
    features: 0,
    raster: None,
};

/// Each level's samples, and the roughness at which `zl_zone_cube` reads just that level.
const LEVELS: [(u32, f32); CUBE_LEVELS as usize] =
    [(1, 0.0), (32, 0.247), (96, 0.602), (192, 1.0), (512, -1.0)];

pub fn record(recorder: &mut Recorder, sources: &[Unfiltered], cubes: &Image) -> Result {
    for (level, (samples, roughness)) in (0..).zip(LEVELS) {
        let view = cubes.level_view(&recorder.gpu, "zone cubes", level)?;
        for cube in sources {
            // The first level is a copy, and shows the highlights as they are.
            let (source, highlights) = match &cube.dimmed {
                Some(dimmed) if level > 0 => (dimmed, &cube.highlights[..]),
                _ => (&cube.whole, &[][..]),
            };
            let lights = highlights.iter().map(|light| GpuHighlight {
                direction: light.direction.extend(0.0),
                flux: light.flux.extend(0.0),
            });
            let inputs = PrefilterInputs {
                source: Sampled(source.whole(), SamplerDesc::TRILINEAR),
                level: Storage(cubes.through(*view)),
                highlights: Read(recorder.upload_each(highlights.len().max(1), lights)?),
            };
            let set = recorder.set(&inputs)?;
            recorder.bind(&PROGRAM, Variant::GENERAL, &[set])?;
            recorder.push(&Constants {
                first_layer: 6 * cube.index,
                samples,
                roughness,
                highlights: highlights.len() as u32,
            });
            let groups = (cubes.size().x >> level).div_ceil(8);
            recorder.dispatch([groups, groups, 6]);
        }
    }
    Ok(())
}
