//! What an engine hands in: its device, its frames and its images.

mod device;
mod frame;
mod image;
mod requirements;
mod shadows;
mod texture;

pub(crate) use self::image::Borrowed;
pub use self::{
    device::{HostDevice, ResolveStage},
    frame::{Frame, HostBounds},
    image::{HostImage, ImageState},
    requirements::{RequiredFormat, RequiredLimit, Requirements},
    shadows::{HostShadow, HostShadowMap},
    texture::HostTexture,
};
