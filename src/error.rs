//! Why a frame could not be drawn.

use std::fmt::Display;

use ash::vk;

use crate::scene::SceneError;

/// A failure to set up or to record. After any but [`DeviceLost`](Self::DeviceLost), the renderer
/// works again from the next frame.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenderError {
    /// A camera, rectangle or other argument is out of range.
    #[error(transparent)]
    Invalid(#[from] SceneError),
    /// The device was lost. Drop the renderer, and build another from the same scene. Whatever the
    /// scene has [released](crate::Scene::release_mesh) must then be supplied again.
    #[error("the device was lost in {call}")]
    #[non_exhaustive]
    DeviceLost {
        /// The Vulkan command.
        call: &'static str,
    },
    /// The device or the host has too little memory.
    #[error("out of memory in {call}, for {object}")]
    #[non_exhaustive]
    OutOfMemory {
        /// The Vulkan command.
        call: &'static str,
        /// The name of what it was for.
        object: String,
    },
    /// Any other Vulkan failure.
    #[error("{call} failed for {object}: {result:?}")]
    #[non_exhaustive]
    Vulkan {
        /// The Vulkan command.
        call: &'static str,
        /// The name of what it was for.
        object: String,
        /// What it returned.
        result: vk::Result,
    },
    /// The machine, the device or this way of embedding lacks something; the text says what.
    #[error("{0}")]
    Unsupported(String),
    /// The validation layer reported warnings or errors.
    #[error("validation reported:\n{}", .0.join("\n"))]
    Validation(Vec<String>),
}

pub(crate) type Result<T = ()> = std::result::Result<T, RenderError>;

/// Names the call and the object in a Vulkan result.
pub(crate) trait Called<T> {
    fn called(self, call: &'static str, object: impl Display) -> Result<T>;
}

impl<T> Called<T> for ash::prelude::VkResult<T> {
    fn called(self, call: &'static str, object: impl Display) -> Result<T> {
        self.map_err(|result| match result {
            vk::Result::ERROR_DEVICE_LOST => RenderError::DeviceLost { call },
            vk::Result::ERROR_OUT_OF_DEVICE_MEMORY | vk::Result::ERROR_OUT_OF_HOST_MEMORY => {
                RenderError::OutOfMemory { call, object: object.to_string() }
            }
            result => RenderError::Vulkan { call, object: object.to_string(), result },
        })
    }
}
