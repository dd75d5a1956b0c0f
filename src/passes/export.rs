//! Hands a host what temporal filters and upscalers take beside the picture.

use glam::{IVec2, Mat4, Vec2, Vec3};

use super::{Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{
        Attachment, Attachments, ImageRef, Inputs, Load, Program, Raster, Recorder, SetLayout,
        Variant, descriptor_set,
        shader::{self, Shader},
    },
    layout::twins,
    scene::Rect,
};

descriptor_set! {
    pub struct ExportInputs {
        depth_buffer: Sampled,
        gbuffer: Sampled,
    }
}

descriptor_set! {
    pub struct MotionInputs {
        transforms: Read,
        motions: Read,
        displacements: Sampled,
    }
}

descriptor_set! {
    pub struct ReactiveInputs {
        opaque: Sampled,
        blended: Sampled,
    }
}

twins! {
    #[derive(Default)]
    pub struct Constants as "ExportConstants" {
        pub previous_clip_from_offset: Mat4,
        pub eye_travel: Vec3,
        pub is_displaced: u32,
        pub origin: IVec2,
        pub jitter: Vec2,
        pub padding: Vec3,
        pub is_unsigned: u32,
    }

    struct ReactiveConstants as "ReactiveConstants" {
        origin: IVec2,
    }
}

const fn program(
    name: &'static str,
    shaders: &'static [&'static Shader],
    sets: &'static [&'static SetLayout],
) -> Program {
    Program { name, shaders, sets, features: 0, raster: Some(Raster::OPAQUE) }
}

const SURFACE_SETS: &[&SetLayout] = &[SharedInputs::LAYOUT, ExportInputs::LAYOUT];

pub static NORMALS: Program =
    program("normals", &[&shader::FULLSCREEN_VERT, &shader::EXPORT_NORMALS_FRAG], SURFACE_SETS);
pub static OBJECTS: Program =
    program("objects", &[&shader::FULLSCREEN_VERT, &shader::EXPORT_OBJECTS_FRAG], SURFACE_SETS);
pub static MOTION: Program = program(
    "motion",
    &[&shader::FULLSCREEN_VERT, &shader::EXPORT_MOTION_FRAG],
    &[SharedInputs::LAYOUT, ExportInputs::LAYOUT, MotionInputs::LAYOUT],
);
pub static REACTIVE: Program = program(
    "reactive",
    &[&shader::FULLSCREEN_VERT, &shader::EXPORT_REACTIVE_FRAG],
    &[ReactiveInputs::LAYOUT],
);

/// A rectangle of a host's image.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub image: ImageRef<'a>,
    pub rect: Rect,
}

impl<'a> Target<'a> {
    fn attachments(self, load: Load) -> Attachments<'a> {
        Attachments::new(self.rect).with_color(Attachment { image: self.image, load })
    }
}

/// For any program but [`REACTIVE`]. Only [`MOTION`] takes `motion`.
pub fn record(
    recorder: &mut Recorder,
    shared: Shared,
    program: &'static Program,
    surfaces: &ExportInputs<'_>,
    motion: Option<&MotionInputs<'_>>,
    constants: Constants,
    target: Target<'_>,
) -> Result {
    recorder.pass(program.name, |recorder| {
        let motion = motion.map(|inputs| recorder.set(inputs)).transpose()?;
        let sets = [shared.set, recorder.set(surfaces)?, motion.unwrap_or_default()];
        let constants = Constants { origin: target.rect.origin.as_ivec2(), ..constants };
        let attachments = target.attachments(Load::Discard);
        let sets = &sets[..program.sets.len()];
        recorder.fullscreen(&attachments, program, Variant::GENERAL, sets, &constants)
    })
}

/// With no `inputs` nothing was blended, and it only clears.
pub fn record_reactive(
    recorder: &mut Recorder,
    inputs: Option<&ReactiveInputs<'_>>,
    target: Target<'_>,
) -> Result {
    recorder.pass(REACTIVE.name, |recorder| {
        let Some(inputs) = inputs else {
            return recorder.render(&target.attachments(Load::ClearToZero), |_| Ok(()));
        };
        let set = recorder.set(inputs)?;
        let constants = ReactiveConstants { origin: target.rect.origin.as_ivec2() };
        let attachments = target.attachments(Load::Discard);
        recorder.fullscreen(&attachments, &REACTIVE, Variant::GENERAL, &[set], &constants)
    })
}
