//! Finds the light that the air scatters toward the eye, in front of each opaque surface.
//!
//! Rays are traced on a grid, its cells are interpolated, and then each pixel at which that cannot
//! be trusted is traced itself.

use ash::vk::{Format, ImageUsageFlags};
use glam::{IVec2, UVec2};

use super::{Shared, SharedInputs};
use crate::{
    error::Result,
    gpu::{
        Access, BufferRef, ImagePool, ImageRef, ImageRole, Inputs, PooledImage, Program, Read,
        Recorder, Sampled, Storage, Variant, Write, descriptor_set, shader,
    },
    layout::{features::Features, twins},
    scene::Quality,
};

/// Words before the list's pixels: an indirect dispatch, and their count.
const HEADER_WORDS: u32 = 4;
/// A list of more would pass the smallest limit on a storage buffer. The rest stay interpolated.
const MOST_LISTED: u32 = 30 << 20;

/// Its texels are packed by `rgb9e5.glsl`.
const GRID: ImageRole =
    ImageRole { name: "lit air grid", format: Format::R32_UINT, usage: ImageUsageFlags::STORAGE };
const LIGHT: ImageRole = ImageRole { name: "lit air", ..GRID };

descriptor_set! {
    struct TraceInputs {
        depth_buffer: Sampled,
        target: Storage,
        list: Read,
    }
}

descriptor_set! {
    struct FillInputs {
        depth_buffer: Sampled,
        target: Storage,
        list: Write,
        grid: Sampled,
    }
}

twins! {
    struct Constants as "LitAirConstants" {
        depth_origin: IVec2,
        spacing: i32,
        listed: u32,
        tolerance: f32,
        capacity: u32,
    }
}

/// Those that only surfaces take.
const OF_SURFACES: Features = Features::PIXEL_ZONING
    .union(Features::GRADIENT)
    .union(Features::HEMISPHERE)
    .union(Features::HEIGHT_FOG)
    .union(Features::VOLUMES)
    .union(Features::CUBES)
    .union(Features::PROBES)
    .union(Features::SECOND_PROBES);

pub static TRACE: Program = Program {
    name: "air trace",
    shaders: &[&shader::AIR_TRACE_COMP],
    sets: &[SharedInputs::LAYOUT, TraceInputs::LAYOUT],
    features: Features::IN_SHADERS.difference(OF_SURFACES).bits(),
    raster: None,
};

pub static FILL: Program = Program {
    name: "air fill",
    shaders: &[&shader::AIR_FILL_COMP],
    sets: &[SharedInputs::LAYOUT, FillInputs::LAYOUT],
    features: 0,
    raster: None,
};

/// What the list for a view of `size` takes.
pub fn list_words(size: UVec2) -> usize {
    (HEADER_WORDS + capacity(size)) as usize
}

fn capacity(size: UVec2) -> u32 {
    size.x.saturating_mul(size.y).min(MOST_LISTED)
}

/// Pixels between the grid's nodes. A small picture has detail at every few.
fn spacing(quality: Quality, size: UVec2) -> u32 {
    let fine_below = match quality {
        Quality::Low => 0,
        Quality::Medium => 480,
        Quality::High => 960,
    };
    if size.min_element() < fine_below { 2 } else { 4 }
}

/// How much the light may bend across a cell, as a share of itself. Interpolation errs by an eighth
/// of that in a halo, and by half at the edge of a shaft.
fn tolerance(quality: Quality) -> f32 {
    match quality {
        Quality::Low => 0.45,
        Quality::Medium => 0.3,
        Quality::High => 0.1,
    }
}

/// One view's pass.
pub struct LitAir<'a> {
    pub shared: Shared,
    pub depth: ImageRef<'a>,
    /// The view's, in the depth buffer.
    pub depth_origin: UVec2,
    pub size: UVec2,
    pub quality: Quality,
    /// Of [`list_words`].
    pub list: BufferRef<'a>,
}

impl LitAir<'_> {
    /// Gives that light for each pixel, exposed.
    pub fn record<'p>(
        &self,
        recorder: &mut Recorder,
        pool: &'p ImagePool,
    ) -> Result<PooledImage<'p>> {
        let Self { shared, size, quality, list, .. } = *self;
        let spacing = spacing(quality, size);
        let cells = (size + (spacing - 1)) / spacing;
        let constants = Constants {
            depth_origin: self.depth_origin.as_ivec2(),
            spacing: spacing as i32,
            listed: 0,
            tolerance: tolerance(quality),
            capacity: capacity(size),
        };
        let grid = pool.take(GRID, cells + 1)?;
        let light = pool.take(LIGHT, size)?;
        let depth_buffer = Sampled::texels(self.depth);
        let squares = |threads: UVec2| ((threads + 7) / 8).extend(1).to_array();
        let bind_trace = |recorder: &mut Recorder, target: &PooledImage<'_>| {
            let inputs =
                TraceInputs { depth_buffer, target: Storage(target.image()), list: Read(list) };
            let set = recorder.set(&inputs)?;
            recorder.bind(&TRACE, shared.variant(), &[shared.set, set])
        };

        recorder.pass("air grid", |recorder| {
            recorder.zero_buffer(list.part(0, u64::from(4 * HEADER_WORDS)));
            bind_trace(recorder, &grid)?;
            recorder.push(&constants);
            recorder.dispatch(squares(grid.size));
            Ok(())
        })?;
        recorder.pass("air fill", |recorder| {
            let set = recorder.set(&FillInputs {
                depth_buffer,
                target: Storage(light.image()),
                list: Write(list),
                grid: Sampled::texels(grid.image()),
            })?;
            recorder.bind(&FILL, Variant::GENERAL, &[shared.set, set])?;
            recorder.push(&constants);
            recorder.dispatch(squares(cells));
            Ok(())
        })?;
        recorder.pass("air edges", |recorder| {
            recorder.need_buffer(list, Access::DRAW_INPUT);
            bind_trace(recorder, &light)?;
            recorder.push(&Constants { listed: 1, ..constants });
            recorder.dispatch_indirect(list);
            Ok(())
        })?;
        Ok(light)
    }
}
