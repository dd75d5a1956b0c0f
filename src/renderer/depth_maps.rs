//! Arrays of shadow maps.

use ash::vk::{self, ImageUsageFlags as Usage};
use glam::UVec2;

use super::StageKind;
use crate::{
    error::Result,
    gpu::{Gpu, Image, ImageDesc, ImageRef, MemoryUse, Owned},
};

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
        kind: StageKind,
        [side, count]: [u32; 2],
    ) -> Result<bool> {
        let desc = ImageDesc::flat(
            UVec2::splat(side),
            kind.depth_format(),
            Usage::DEPTH_STENCIL_ATTACHMENT,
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

    pub fn layer(&self, layer: u32) -> ImageRef<'_> {
        self.image.through(*self.layers[layer as usize])
    }
}
