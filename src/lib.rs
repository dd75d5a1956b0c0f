//! A Vulkan deferred renderer that gives each region of a world its own light and air.
//!
//! A [`Scene`] holds [`Zone`]s, which are regions with their own ambient light, fog, haze, masks
//! and texture, and a [`LightMask`], which is laid over the world from above to make night with
//! lantern pools, or fog of war. [`Queries`] answers gameplay's questions about both on the CPU.
//!
//! There are three ways to draw it:
//!
//! | | you bring | it does |
//! |---|---|---|
//! | [`standalone`] | a scene | everything, to a window or a picture |
//! | [`Renderer`] | a device, a command buffer and an image | the whole frame |
//! | [`Atmosphere`] | those, and your own G-buffer | zones, the mask and the air |
//!
//! The world is right-handed with +y up, in metres. Colours are linear RGB.

#[cfg(feature = "assets")]
pub mod assets;
mod atmosphere;
#[cfg(feature = "bake")]
pub mod bake;
mod error;
mod gpu;
mod host;
mod layout;
mod mirror;
mod passes;
mod renderer;
mod rules;
mod scene;
pub mod standalone;

pub use ash;
pub use bytemuck;
pub use glam;

pub use self::{
    atmosphere::{
        Atmosphere, AtmosphereFrame, AtmosphereView, Channel, Decoder, GBuffer, NormalEncoding,
        NormalSpace, Stats,
    },
    error::RenderError,
    gpu::{
        Allocator, DefaultAllocator, Memory, MemoryLocation, MemoryRequest, MemoryUse, PassTime,
    },
    host::{
        Frame, HostBounds, HostDevice, HostImage, HostShadow, HostShadowMap, HostTexture,
        ImageState, RequiredFormat, RequiredLimit, Requirements, ResolveStage,
    },
    layout::{Bounds, Classification, DebugView, SHADER_VERSION},
    renderer::{HostDraws, Renderer, Stage, StageKind, View},
    rules::*,
    scene::*,
};

/// The `constant_id` of the shaders' `ZL_FEATURES`, a 32-bit specialization constant.
pub const FEATURES_CONSTANT_ID: u32 = 2000;

/// The bits of `ZL_FEATURES` that a view may add to its scene's, if it is lent shadows or its near
/// plane is oblique. Set them in the pipelines that you build ahead for such views.
pub const VIEW_FEATURES: u32 = layout::features::Features::OF_VIEWS.constant();

/// The object index of a pixel that shows none. It is the shaders' `ZL_NO_OBJECT`.
pub const NO_OBJECT: u32 = 0x1F_FFFF;

/// Runs the Rust in the manual's pages as tests.
#[cfg(all(doctest, feature = "bake", feature = "capture"))]
mod manual {
    macro_rules! pages {
        ($($name:ident: $path:literal,)*) => {$(
            #[doc = include_str!(concat!("../", $path))]
            mod $name {}
        )*};
    }

    pages! {
        readme: "README.md",
        architecture: "docs/architecture.md",
        bounced_light: "docs/bounced-light.md",
        embedding: "docs/embedding.md",
        command: "docs/command.md",
        culling: "docs/culling.md",
        deferred_engines: "docs/deferred-engines.md",
        forward_engines: "docs/forward-engines.md",
        large_worlds: "docs/large-worlds.md",
        shaders: "docs/shaders.md",
        upscalers: "docs/upscalers.md",
        fog_of_war: "docs/fog-of-war.md",
        game: "docs/game.md",
        gltf: "docs/gltf.md",
        light_mask: "docs/light-mask.md",
        zones: "docs/zones.md",
        profiling: "docs/profiling.md",
        scene_file: "docs/scene-file.md",
    }
}
