//! Finds each object's zone and final masks.

use std::ops::Range;

use glam::Vec3;

use crate::{
    error::Result,
    gpu::{Inputs, Program, Recorder, Variant, descriptor_set, shader},
    layout::{
        bit_if, bits,
        features::{TOUCH_ZONING, feature},
        twins,
    },
    scene::{Aabb, Scene},
};

descriptor_set! {
    pub struct ClassifyInputs {
        zones: Read,
        buckets: Read,
        entries: Read,
        transforms: Read,
        objects: Read,
        host_bounds: Read,
        list: Read,
        classifications: Write,
        counters: Write,
        groups: Read,
    }
}

twins! {
    struct Constants as "ClassifyConstants" {
        disturbed_min: Vec3,
        first: u32,
        disturbed_max: Vec3,
        count: u32,
        options: u32,
        zone_count: u32,
    }
}

bits! {
    pub mod option as "OPTION_" {
        LISTED = 0,
        SWEEP = 1,
        HOST_BOUNDS = 2,
        TOUCH = 3,
        GROUPS = 4,
    }
}

pub static PROGRAM: Program = Program {
    name: "classify",
    shaders: &[&shader::CLASSIFY_COMP],
    sets: &[ClassifyInputs::LAYOUT],
    features: feature::BLEND,
    raster: None,
};

/// Which objects to classify.
#[derive(Debug, Clone)]
pub enum Work {
    Range(Range<u32>),
    /// So many, from the input list.
    Listed(u32),
    /// Of so many, those that a changed zone within these bounds can reach.
    Sweep(u32, Aabb),
}

/// The options for classifying a scene's own objects.
pub fn options_for(scene: &Scene) -> u32 {
    bit_if(scene.groups.len() > 0, option::GROUPS)
}

pub fn variant(features: u32, options: u32) -> Variant {
    Variant::new(features, options | bit_if(features & TOUCH_ZONING != 0, option::TOUCH))
}

pub fn record(
    recorder: &mut Recorder,
    inputs: &ClassifyInputs<'_>,
    work: Work,
    variant: Variant,
    zone_count: u32,
) -> Result {
    let (range, option, disturbed) = match work {
        Work::Range(range) => (range, 0, Aabb::default()),
        Work::Listed(count) => (0..count, option::LISTED, Aabb::default()),
        Work::Sweep(count, disturbed) => (0..count, option::SWEEP, disturbed),
    };
    if range.is_empty() {
        return Ok(());
    }
    let (options, count) = (variant.options | option, range.len() as u32);
    let set = recorder.set(inputs)?;
    recorder.bind(&PROGRAM, Variant { options, ..variant }, &[set])?;
    recorder.push(&Constants {
        disturbed_min: disturbed.min,
        first: range.start,
        disturbed_max: disturbed.max,
        count,
        options,
        zone_count,
    });
    recorder.dispatch_threads(count);
    Ok(())
}
