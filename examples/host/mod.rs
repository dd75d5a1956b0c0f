//! The plumbing that any Vulkan engine already has, in raw ash: a device, images, buffers,
//! pipelines, a frame loop, and meshes of its own. The embedding examples and tests share it.

// Each example uses only some of this.
#![allow(dead_code, unused_imports)]

mod context;
mod frames;
mod gpu;
mod pipeline;
mod props;
mod rendering;
mod resources;
mod shadows;
pub mod temple;

pub use self::{
    context::{Context, run_example},
    frames::Frames,
    gpu::Gpu,
    pipeline::{Pipeline, PipelineDesc, compile},
    props::{Form, Prop, Props},
    rendering::Rendering,
    resources::{Buffer, Image},
    shadows::{ShadowAtlas, ShadowStyle},
};

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
