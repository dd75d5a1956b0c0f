//! Named, owning wrappers round Vulkan. Nothing here knows of zones.
//!
//! These functions are safe to call because the `unsafe` constructors and `record` functions that
//! lead here take the host's word for the device and the command buffer.

mod access;
mod array;
mod buffer;
mod context;
mod descriptor;
mod draw;
mod frame_resources;
mod image;
mod memory;
mod name;
mod pace;
mod pipelines;
mod program;
mod ranges;
mod recorder;
pub(crate) mod shader;
mod timer;
mod transfer;
mod uploads;

pub(crate) use self::{
    access::{Access, Tracker},
    array::{GpuArray, SCATTER},
    buffer::{Buffer, BufferRef},
    context::{Context, ContextDesc, Gpu, Owned},
    descriptor::{
        Binding, Inputs, MOST_SAMPLED_IMAGES, MOST_SAMPLERS, MOST_STORAGE_BUFFERS, OwnedSet, Read,
        Sampled, Sampler, SamplerDesc, SetLayout, Slot, Storage, Texels, Texture, Uniform, Write,
        descriptor_set,
    },
    draw::{Attachments, Load},
    image::{Image, ImageDesc, ImageRef, aspect_of},
    program::{Blend, Formats, Program, Raster, Variant, VertexStream},
    ranges::Ranges,
    recorder::Recorder,
    transfer::ImageCopy,
};
pub use self::{
    memory::{Allocator, DefaultAllocator, Memory, MemoryLocation, MemoryRequest, MemoryUse},
    timer::PassTime,
};
