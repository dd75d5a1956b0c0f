//! Holds the maps of one kind side by side, for a view whose masks do not all share one. A shader
//! then needs one binding for each kind, however many masks there are.

use ash::vk::{Format, ImageUsageFlags as Usage};
use glam::UVec2;

use super::map_bindings::MapBinding;
use crate::{
    error::Result,
    gpu::{Image, ImageDesc, MemoryUse, Recorder},
    passes::copy_map::FORMATS,
    scene::limits::VIEW_MASKS,
};

#[derive(Default)]
pub struct MapAtlas {
    pub image: Option<Image>,
    /// By storey.
    pub origins: [UVec2; VIEW_MASKS],
}

impl MapAtlas {
    /// Makes room for `maps`, which are by storey. `with_color` keeps more than their red.
    /// True if all must be copied in again.
    pub fn fit(
        &mut self,
        recorder: &mut Recorder,
        with_color: bool,
        maps: [Option<MapBinding<'_>>; VIEW_MASKS],
    ) -> Result<bool> {
        let images = maps.iter().flatten().map(|map| map.image);
        let first = images.clone().next();
        if images
            .clone()
            .all(|image| first.is_some_and(|it| std::ptr::eq(it.tracker, image.tracker)))
        {
            *self = Self::default();
            return Ok(false);
        }

        // In rows, each as wide as the device allows.
        let widest = recorder.gpu.largest_attachment();
        let (mut next, mut size) = (UVec2::ZERO, UVec2::ZERO);
        let origins = maps.map(|map| {
            let resolution = map.map_or(UVec2::ZERO, |map| map.planar.resolution());
            if next.x + resolution.x > widest {
                next = UVec2::new(0, size.y);
            }
            let origin = next;
            next.x += resolution.x;
            size = size.max(origin + resolution);
            origin
        });
        let format = format_for(with_color, images.map(|image| image.format));
        let usage = Usage::COLOR_ATTACHMENT | Usage::TRANSFER_DST;
        let desc = ImageDesc::flat(size, format, usage, MemoryUse::Mask);
        let is_new = Image::ensure(&mut self.image, &recorder.gpu, "mask atlas", desc)?;
        if let Some(image) = self.image.as_ref().filter(|_| is_new) {
            // The texels past a map's edge are filtered with a weight of zero.
            recorder.clear_image(image, 0.0);
        }
        Ok(std::mem::replace(&mut self.origins, origins) != origins || is_new)
    }
}

/// The narrowest that loses nothing which is read of any of `formats`.
fn format_for(with_color: bool, mut formats: impl Iterator<Item = Format>) -> Format {
    let [byte, float, halves, floats] = FORMATS;
    let (narrow, wide) = if with_color { (halves, floats) } else { (byte, float) };
    if formats.all(|format| format == narrow) { narrow } else { wide }
}
