//! Blurs a zone's cube into the array: a level for each roughness, and one for irradiance.

use crate::{
    error::Result,
    gpu::{
        Image, Inputs, Program, Recorder, Sampled, SamplerDesc, Storage, Variant, descriptor_set,
        shader,
    },
    layout::twins,
    mirror::CUBE_LEVELS,
};

descriptor_set! {
    struct PrefilterInputs {
        source: Sampled,
        level: Storage,
    }
}

twins! {
    struct Constants as "PrefilterConstants" {
        first_layer: u32,
        samples: u32,
        roughness: f32,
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

/// Each source comes with its place in `cubes`.
pub fn record(recorder: &mut Recorder, sources: &[(Image, u32)], cubes: &Image) -> Result {
    for (level, (samples, roughness)) in (0..).zip(LEVELS) {
        let view = cubes.level_view(&recorder.gpu, "zone cubes", level)?;
        for (source, place) in sources {
            let source = Sampled(source.whole(), SamplerDesc::TRILINEAR);
            let set =
                recorder.set(&PrefilterInputs { source, level: Storage(cubes.through(*view)) })?;
            recorder.bind(&PROGRAM, Variant::GENERAL, &[set])?;
            recorder.push(&Constants { first_layer: 6 * place, samples, roughness });
            let groups = (cubes.size().x >> level).div_ceil(8);
            recorder.dispatch([groups, groups, 6]);
        }
    }
    Ok(())
}
