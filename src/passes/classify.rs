//! Finds each object's zone and final masks.

use std::ops::Range;

use glam::Vec3;

use crate::{
    error::Result,
    gpu::{IndexList, Inputs, Program, Read, Recorder, Variant, descriptor_set, shader},
    layout::{features::Features, flags, twins},
    scene::Aabb,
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
        facets: Read,
    }
}

twins! {
    struct Constants as "ClassifyConstants" {
        disturbed_min: Vec3,
        first: u32,
        disturbed_max: Vec3,
        count: u32,
        options: Options,
        zone_count: u32,
    }
}

flags! {
    pub struct Options(u32) as "OPTION_" {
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
    features: Features::OF_SHAPES.bits(),
    raster: None,
};

/// Which objects to classify.
#[derive(Debug, Clone)]
pub enum Work {
    Range(Range<u32>),
    Listed(IndexList),
    /// Of the first `count`, those that a changed zone within `disturbed` can reach.
    Sweep {
        count: u32,
        disturbed: Aabb,
    },
}

/// What every dispatch of a frame shares.
pub struct Classify<'a> {
    pub inputs: ClassifyInputs<'a>,
    pub features: Features,
    pub options: Options,
    /// With the default zone.
    pub zone_count: u32,
}

impl Classify<'_> {
    /// Returns how many objects it looks at.
    pub fn record(&self, recorder: &mut Recorder, work: Work) -> Result<u32> {
        let mut inputs = self.inputs;
        let mut options = self.options;
        let mut bounds = Aabb::default();
        let range = match work {
            Work::Range(range) => range,
            Work::Listed(list) => {
                options |= Options::LISTED;
                inputs.list = Read(list.indices);
                0..list.count
            }
            Work::Sweep { count, disturbed } => {
                options |= Options::SWEEP;
                bounds = disturbed;
                0..count
            }
        };
        if range.is_empty() && !recorder.gpu.is_dry_run() {
            return Ok(0);
        }
        let count = range.len() as u32;
        let set = recorder.set(&inputs)?;
        let variant = Variant { features: self.features.bits(), options: options.bits() };
        recorder.bind(&PROGRAM, variant, &[set])?;
        recorder.push(&Constants {
            disturbed_min: bounds.min,
            first: range.start,
            disturbed_max: bounds.max,
            count,
            options,
            zone_count: self.zone_count,
        });
        recorder.dispatch_threads(count);
        Ok(count)
    }
}
