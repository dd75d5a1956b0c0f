//! A host's images, each with its state before and after.

use ash::vk::{self, AccessFlags2 as A, ImageLayout as L, PipelineStageFlags2 as S};
use glam::UVec2;

use crate::{
    error::Result,
    gpu::{Access, ImageRef, Recorder, Tracker, aspect_of},
    scene::{Rect, check, setters::setters},
};

/// An image's layout, and one side of a barrier on it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ImageState {
    /// Its layout.
    pub layout: vk::ImageLayout,
    /// The stages that last used it, or that will use it next.
    pub stages: vk::PipelineStageFlags2,
    /// How they did, or will.
    pub access: vk::AccessFlags2,
}

impl ImageState {
    /// Before: its contents may be thrown away, outside the rectangle too.
    pub const UNDEFINED: Self =
        Self { layout: L::UNDEFINED, stages: S::ALL_COMMANDS, access: A::MEMORY_WRITE };
    /// After: it goes to the swapchain.
    pub const PRESENT: Self =
        Self { layout: L::PRESENT_SRC_KHR, stages: S::ALL_COMMANDS, access: A::NONE };
    /// Drawn to, as a colour attachment.
    pub const COLOR_ATTACHMENT: Self = Self::of(Access::COLOR_ATTACHMENT);
    /// Tested and drawn to, as a depth attachment.
    pub const DEPTH_ATTACHMENT: Self = Self::of(Access::DEPTH_ATTACHMENT);
    /// Sampled by vertex, fragment or compute shaders.
    pub const SAMPLED: Self = Self::of(Access::SHADER_READ);
    /// Copied or blitted from.
    pub const TRANSFER_SOURCE: Self = Self::of(Access::TRANSFER_READ);
    /// Copied or blitted to.
    pub const TRANSFER_DESTINATION: Self = Self::of(Access::TRANSFER_WRITE);

    pub(crate) const fn of(Access { stages, access, layout }: Access) -> Self {
        Self { layout, stages, access }
    }

    pub(crate) fn access(self) -> Access {
        Access { stages: self.stages, access: self.access, layout: self.layout }
    }
}

/// One level and layer of a host's single-sampled image. zonelight records the barriers from
/// `before` and to `after`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct HostImage {
    /// The image.
    pub image: vk::Image,
    /// A 2D view of it. One that is sampled for depth has only that aspect.
    pub view: vk::ImageView,
    /// The view's format.
    pub format: vk::Format,
    /// The view's width and height.
    pub size: UVec2,
    /// The part that is read or drawn to.
    pub rect: Rect,
    /// The view's mip level.
    pub level: u32,
    /// The view's array layer.
    pub layer: u32,
    /// How the host left it.
    pub before: ImageState,
    /// How the host wants it back.
    pub after: ImageState,
}

setters!(HostImage {
    with_rect => rect: Rect,
    with_level => level: u32,
    with_layer => layer: u32,
});

impl HostImage {
    /// The whole of an image's first level and layer.
    pub fn new(
        image: vk::Image,
        view: vk::ImageView,
        format: vk::Format,
        size: impl Into<UVec2>,
        [before, after]: [ImageState; 2],
    ) -> Self {
        let size = size.into();
        Self {
            image,
            view,
            format,
            size,
            rect: Rect::sized(size),
            level: 0,
            layer: 0,
            before,
            after,
        }
    }

    pub(crate) fn is_part_of_same(&self, other: &Self) -> bool {
        (self.image, self.level, self.layer) == (other.image, other.level, other.layer)
    }
}

/// A host's image while zonelight uses it.
#[derive(Debug)]
pub struct Borrowed {
    pub host: HostImage,
    tracker: Tracker,
}

impl Borrowed {
    pub fn new(field: &'static str, host: HostImage) -> Result<Self> {
        let inside = host.rect.size.min_element() > 0 && host.rect.end().cmple(host.size).all();
        check::that(
            inside,
            field,
            host.rect,
            format_args!("not empty, and within the image's {}", host.size),
        )?;
        let defined = !matches!(host.after.layout, L::UNDEFINED | L::PREINITIALIZED);
        check::that(defined, field, host.after.layout, "left in a layout that keeps its contents")?;
        Ok(Self { host, tracker: Tracker::after(host.before.access()) })
    }

    /// Checks `other`, which is the same level and layer, lent again for another use.
    pub fn check_shared(&self, field: &'static str, other: HostImage) -> Result {
        Self::new(field, other)?;
        let same = self.host.before == other.before && self.host.after == other.after;
        Ok(check::that(same, field, other.image, "given the same states wherever it stands")?)
    }

    /// Through the view of `other`, which is the same level and layer.
    pub fn seen_as(&self, other: &HostImage) -> ImageRef<'_> {
        ImageRef { view: other.view, format: other.format, ..self.image() }
    }

    pub fn image(&self) -> ImageRef<'_> {
        let HostImage { image: raw, view, format, level, layer, .. } = self.host;
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect_of(format));
        let range =
            range.base_mip_level(level).level_count(1).base_array_layer(layer).layer_count(1);
        ImageRef { raw, view, format, range, tracker: &self.tracker }
    }

    pub fn give_back(self, recorder: &mut Recorder) {
        recorder.transition(self.image(), [self.tracker.uses(), self.host.after.access()]);
    }
}
