//! Arrays of shadow maps.

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;

use super::{
    Access, Attachment, Attachments, Gpu, Image, ImageDesc, Load, MemoryUse, Owned, Recorder,
};
use crate::{error::Result, scene::Rect};

/// An array of depth maps, with a view of each.
pub struct DepthMaps {
    pub image: Image,
    layers: Vec<Owned<vk::ImageView>>,
}

impl DepthMaps {
    /// Leaves `slot` holding `count` maps of `side` texels, and says whether they are new ones.
    pub fn ensure(
        slot: &mut Option<Self>,
        gpu: &Gpu,
        name: &str,
        format: vk::Format,
        side: u32,
        count: u32,
    ) -> Result<bool> {
        let desc = ImageDesc::flat(
            UVec2::splat(side),
            format,
            Usage::DEPTH_STENCIL_ATTACHMENT | Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
            MemoryUse::Shadows,
        );
        let desc = desc.shaped(vk::ImageViewType::TYPE_2D_ARRAY, count);
        if slot.as_ref().is_some_and(|maps| maps.image.desc == desc) {
            return Ok(false);
        }
        let image = Image::new(gpu, name, desc)?;
        let layers =
            (0..count).map(|layer| image.layer_view(gpu, name, layer)).collect::<Result<_>>()?;
        *slot = Some(Self { image, layers });
        Ok(true)
    }

    /// Texels.
    pub fn side(&self) -> u32 {
        self.image.size().x
    }

    pub fn count(&self) -> u32 {
        self.layers.len() as u32
    }

    /// Once before any number of renderings into different maps.
    pub fn declare_drawing(&self, recorder: &mut Recorder) {
        recorder.need_image(self.image.whole(), Access::DEPTH_ATTACHMENT);
    }

    /// For clearing `side` texels at the corner of one map, and drawing them.
    pub fn attachments(&self, layer: u32, side: u32) -> Attachments<'_> {
        let image = self.image.through(*self.layers[layer as usize]);
        Attachments::new(Rect::sized(UVec2::splat(side)))
            .with_depth(Attachment { image, load: Load::ClearDepth(0.0) })
            .declared()
    }
}
