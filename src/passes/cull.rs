//! Keeps the objects that each of several viewpoints sees, as instances of indirect draws.
//!
//! One dispatch marks what every viewpoint keeps. A prefix sum over the marks then puts instances
//! and draws in a fixed order, with no gaps. `culling.glsl` gives the marks' layout.

use glam::{Vec3, Vec4};

use super::{Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{Access, Inputs, Program, Recorder, Variant, descriptor_set, shader},
    layout::{features::Features, flags, object::DrawableFlags, twins},
    scene::limits,
};

/// The marks that a listed object has: one for each level of detail.
pub const MARKS_AN_ITEM: u32 = limits::LODS as u32 + 1;
/// As in `cull.comp`.
pub const MOST_OCCLUDERS: u32 = 2048;

descriptor_set! {
    pub struct CullInputs {
        transforms: Read,
        objects: Read,
        drawables: Read,
        groups: Read,
        batches: Read,
        items: Read,
        viewpoints: Read,
        levels: Texels,
        pyramid: Texels,
        marks: Write,
        occluders: Write,
        counters: Write,
    }
}

descriptor_set! {
    pub struct FaceInputs {
        pyramid: Texels,
        viewpoints: Write,
    }
}

descriptor_set! {
    pub struct DrawInputs {
        transforms: Read,
        drawables: Read,
        materials: Read,
        batches: Read,
        items: Read,
        viewpoints: Read,
        levels: Texels,
        marks: Write,
        draws: Write,
        instances: Write,
    }
}

twins! {
    pub struct GpuViewpoint as "Viewpoint" {
        pub planes: [Vec4; 7],
        pub lod_plane: Vec4,
        pub origin: Vec3,
        pub kind: DrawableFlags,
        pub sweep: Vec3,
        pub margin: f32,
        pub view_mask: u32,
        pub light_mask: u32,
        pub options: Options,
        pub range: f32,
        pub first_word: u32,
        pub word_count: u32,
        pub first_draw: u32,
        pub first_instance: u32,
    }

    pub struct Item as "Item" {
        pub object: u32,
        pub rank: u32,
        pub first_in_run: u32,
        pub first_viewpoint: u32,
        pub viewpoint_count: u32,
    }

    pub struct MarkWord as "MarkWord" {
        bits: u32,
        before: u32,
    }

    pub struct Constants as "CullConstants" {
        pub object_count: u32,
        pub item_count: u32,
        pub whole_count: u32,
        pub seat_count: u32,
        pub object_end: u32,
    }
}

flags! {
    pub struct Options(u32) as "OPTION_" {
        WHOLE = 0,
        LISTED = 1,
        MANY = 2,
        LEVELS = 3,
        SHADOW_MASKS = 4,
        HIDE_IN_DARK = 5,
        SWEPT = 6,
        OCCLUSION = 7,
        FINDS_OCCLUDERS = 8,
        ONLY_IF_SEEN = 9,
        DEPTH = 10,
    }
}

impl Options {
    /// Those that say which thread takes what.
    const OF_THREADS: Self = Self::WHOLE.union(Self::LISTED).union(Self::MANY).union(Self::LEVELS);
    pub const OF_OCCLUSION: Self = Self::OCCLUSION.union(Self::FINDS_OCCLUDERS);
}

pub static PROGRAM: Program = Program {
    name: "cull",
    shaders: &[&shader::CULL_COMP],
    sets: &[SharedInputs::LAYOUT, CullInputs::LAYOUT],
    features: Features::EYE_ZONES.bits() | Features::OF_HIDING.bits(),
    raster: None,
};

pub static SEE_FACES: Program = Program {
    name: "see faces",
    shaders: &[&shader::SEE_FACES_COMP],
    sets: &[SharedInputs::LAYOUT, FaceInputs::LAYOUT],
    features: 0,
    raster: None,
};

pub static SUM_MARKS: Program = Program {
    name: "sum marks",
    shaders: &[&shader::SUM_MARKS_COMP],
    sets: &[DrawInputs::LAYOUT],
    features: 0,
    raster: None,
};

pub static WRITE_DRAWS: Program =
    Program { name: "write draws", shaders: &[&shader::WRITE_DRAWS_COMP], ..SUM_MARKS };

/// One cull of several viewpoints.
pub struct Cull {
    pub shared: Shared,
    /// All that any of them needs.
    pub options: Options,
    pub constants: Constants,
    pub viewpoint_count: u32,
}

impl Cull {
    /// Turns off the viewpoints that are `ONLY_IF_SEEN`, and light nothing in sight.
    pub fn see_faces(&self, recorder: &mut Recorder, inputs: &FaceInputs<'_>) -> Result {
        let sets = [self.shared.set, recorder.set(inputs)?];
        recorder.bind(&SEE_FACES, Variant::GENERAL, &sets)?;
        recorder.dispatch([self.viewpoint_count, 1, 1]);
        Ok(())
    }

    /// The marks must start as zeros.
    pub fn mark(&self, recorder: &mut Recorder, inputs: &CullInputs<'_>) -> Result {
        let sets = [self.shared.set, recorder.set(inputs)?];
        if recorder.gpu.is_dry_run() {
            // Later frames may have no depth pyramid.
            let without = self.options - Options::OF_OCCLUSION;
            recorder.bind(&PROGRAM, self.shared.variant().with(without), &sets)?;
        }
        recorder.bind(&PROGRAM, self.shared.variant().with(self.options), &sets)?;
        self.dispatch_threads(recorder);
        Ok(())
    }

    /// The draws must start as zeros.
    pub fn write_draws(&self, recorder: &mut Recorder, inputs: &DrawInputs<'_>) -> Result {
        let sets = [recorder.set(inputs)?];
        recorder.bind(&SUM_MARKS, Variant::GENERAL, &sets)?;
        recorder.dispatch([self.viewpoint_count, 1, 1]);

        recorder.need_buffer(inputs.marks.0, Access::SHADER_WRITE);
        let variant = Variant::default().with(self.options & Options::OF_THREADS);
        recorder.bind(&WRITE_DRAWS, variant, &sets)?;
        self.dispatch_threads(recorder);
        Ok(())
    }

    fn dispatch_threads(&self, recorder: &mut Recorder) {
        recorder.push(&self.constants);
        recorder.dispatch_threads(self.constants.object_count + self.constants.item_count);
    }
}
