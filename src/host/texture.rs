//! A host's image, as one of a scene's textures.

use ash::vk;

use crate::scene::setters::setters;

/// The image that a [lent](crate::Texture::lent) texture stands for, of that kind and size.
///
/// Whenever a frame runs, it is in `SHADER_READ_ONLY_OPTIMAL`, its writes are visible to vertex,
/// fragment and compute shaders, and its texels are finite.
///
/// | for | it is | and needs |
/// |---|---|---|
/// | a material | read where it lies, with its own mipmaps | `SAMPLED` usage, and a format that can be filtered |
/// | the ground | read where it lies | `SAMPLED` usage |
/// | a zone, or the sky | copied from its first level and layers | `SAMPLED` and `TRANSFER_SRC` usage, and a format that can be blitted |
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct HostTexture {
    /// The image.
    pub image: vk::Image,
    /// A 2D view of a flat one, which decodes sRGB where that is wanted. Others need none.
    pub view: vk::ImageView,
    /// The view's format, or else the image's.
    pub format: vk::Format,
    /// The least and greatest red that a ground's holds. Ground fog is sought only between them.
    pub reds: [f32; 2],
}

setters!(HostTexture { with_reds => reds: [f32; 2], });

impl HostTexture {
    /// With reds from 0 to 1.
    pub fn new(image: vk::Image, view: vk::ImageView, format: vk::Format) -> Self {
        Self { image, view, format, reds: [0.0, 1.0] }
    }
}
