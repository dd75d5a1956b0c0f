//! A camera that can be asked for by name.

use std::sync::Arc;

use crate::Camera;

/// A `[[camera]]` with a `name`, or a glTF camera on a named node.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct NamedCamera {
    /// As it is written.
    pub name: Arc<str>,
    /// What it sees.
    pub camera: Camera,
}
