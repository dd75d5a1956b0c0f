//! The host's images.

use zonelight::{HostImage, HostTexture, ImageState};

use super::types::*;
use crate::prelude::*;

/// An image's layout, and one side of a barrier on it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ZlImageState {
    pub layout: VkImageLayout,
    /// Those that last used it, or that will use it next.
    pub stages: VkPipelineStageFlags2,
    /// How they did, or will.
    pub access: VkAccessFlags2,
}

impl From<ZlImageState> for ImageState {
    fn from(ZlImageState { layout, stages, access }: ZlImageState) -> Self {
        Self { layout, stages, access }
    }
}

/// One level and layer of your single-sampled image. zonelight records the barriers from `before`
/// and to `after`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ZlImage {
    pub size: u32,
    /// The view's.
    pub format: VkFormat,
    pub image: VkImage,
    /// A 2D view. One that is sampled for depth has only that aspect.
    pub view: VkImageView,
    /// The view's.
    pub extent: ZlExtent,
    /// The part that is read or drawn to. All zeros is the whole.
    pub rect: ZlRect,
    pub level: u32,
    pub layer: u32,
    /// How you left it. An undefined layout discards the whole image.
    pub before: ZlImageState,
    /// How you want it back.
    pub after: ZlImageState,
}

growable!(ZlImage);

impl Default for ZlImage {
    fn default() -> Self {
        let any_use = ZlImageState {
            layout: VkImageLayout::UNDEFINED,
            stages: VkPipelineStageFlags2::ALL_COMMANDS,
            access: VkAccessFlags2::MEMORY_READ | VkAccessFlags2::MEMORY_WRITE,
        };
        Self {
            size: 0,
            format: VkFormat::UNDEFINED,
            image: VkImage::null(),
            view: VkImageView::null(),
            extent: ZlExtent::default(),
            rect: ZlRect::default(),
            level: 0,
            layer: 0,
            before: any_use,
            after: any_use,
        }
    }
}

impl ZlImage {
    fn lend(&self) -> Result<HostImage> {
        if self.format == VkFormat::UNDEFINED {
            return Err(Error::invalid("format is undefined"));
        }
        let image = non_null(self.image, "image")?;
        let view = non_null(self.view, "view")?;
        let states = [self.before.into(), self.after.into()];
        let whole = HostImage::new(image, view, self.format, self.extent, states)
            .with_level(self.level)
            .with_layer(self.layer);
        Ok(if self.rect == ZlRect::default() { whole } else { whole.with_rect(self.rect.into()) })
    }
}

pub(super) unsafe fn read(image: *const ZlImage, name: &str) -> Result<HostImage> {
    growable::read(image, name)?.lend().map_err(|error| error.within(name))
}

pub(super) unsafe fn read_optional(image: *const ZlImage, name: &str) -> Result<Option<HostImage>> {
    (!image.is_null()).then(|| read(image, name)).transpose()
}

/// Both states cover every stage and access, which is always right, and you may narrow them.
/// Give it the rest, and both layouts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_image_init(image: *mut ZlImage, size: usize) -> ZlStatus {
    growable::init(image, size)
}

/// The image that a `lent` texture stands for. Whenever a frame runs, it is in
/// `VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL`, with its writes visible to all shaders.
/// It has sampled usage. A zone's is copied, so it is also a transfer's source.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ZlLentTexture {
    pub size: u32,
    /// The view's, or else the image's.
    pub format: VkFormat,
    pub image: VkImage,
    /// A 2D view of a flat one. Others need none.
    pub view: VkImageView,
    /// The least and greatest red that a ground's holds.
    pub reds: [f32; 2],
}

growable!(ZlLentTexture);

impl Default for ZlLentTexture {
    fn default() -> Self {
        Self {
            size: 0,
            format: VkFormat::UNDEFINED,
            image: VkImage::null(),
            view: VkImageView::null(),
            reds: [0.0, 1.0],
        }
    }
}

pub(super) unsafe fn read_texture(image: *const ZlLentTexture) -> Result<HostTexture> {
    let ZlLentTexture { format, image, view, reds, .. } = growable::read(image, "image")?;
    Ok(HostTexture::new(non_null(image, "image.image")?, view, format).with_reds(reds))
}

/// Reds from 0 to 1. Give it the rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_lent_texture_init(
    lent_texture: *mut ZlLentTexture,
    size: usize,
) -> ZlStatus {
    growable::init(lent_texture, size)
}
