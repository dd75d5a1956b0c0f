//! Named, owning wrappers round Vulkan. Nothing here knows of zones.
//!
//! These functions are safe to call because the `unsafe` constructors and `record` functions that
//! lead here take the host's word for the device and the command buffer.

mod access;
mod array;
mod buffer;
mod context;
mod depth_maps;
mod descriptor;
mod descriptor_pools;
mod draw;
mod frame_resources;
mod image;
mod image_pool;
mod ledger;
mod memory;
mod name;
mod pace;
mod pipelines;
mod program;
mod quirks;
mod ranges;
mod recorder;
pub(crate) mod shader;
mod timer;
mod transfer;
mod uploads;

#[cfg(test)]
pub(crate) use self::pipelines::PipelineDesc;
pub(crate) use self::{
    access::{Access, Tracker},
    array::{GpuArray, IndexList, SCATTER},
    buffer::{Buffer, BufferRef},
    context::{Context, ContextDesc, Gpu, Owned},
    depth_maps::DepthMaps,
    descriptor::{
        Binding, Inputs, MOST_SAMPLED_IMAGES, MOST_SAMPLERS, MOST_STORAGE_BUFFERS, PAGE_LENGTH,
        QuirkTexels, Read, Sampled, Sampler, SamplerDesc, SetLayout, Slot, Storage, Texels,
        Texture, Uniform, Write, descriptor_set,
    },
    descriptor_pools::{OwnedSet, SampledView},
    draw::{Attachment, Attachments, DepthTest, Load},
    image::{Image, ImageDesc, ImageRef, aspect_of},
    image_pool::{ImagePool, ImageRole, PooledImage},
    pipelines::Pipelines,
    program::{Blend, Formats, Program, Raster, Variant, VertexStream},
    quirks::Quirks,
    ranges::Ranges,
    recorder::Recorder,
    transfer::ImageCopy,
};
pub use self::{
    memory::{Allocator, DefaultAllocator, Memory, MemoryLocation, MemoryRequest, MemoryUse},
    timer::PassTime,
};
