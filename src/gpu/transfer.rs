//! Copies, fills and blits.

use ash::vk;
use glam::{UVec2, UVec3};

use super::{Access, BufferRef, Image, ImageRef, Recorder};
use crate::scene::Rect;

/// A box of one level. z counts slices or layers, as in an image's size.
pub struct ImageCopy {
    pub level: u32,
    pub from: UVec3,
    pub to: UVec3,
    pub size: UVec3,
}

/// A rectangle of one level, in every layer.
#[derive(Clone, Copy)]
struct Patch<'a> {
    image: ImageRef<'a>,
    level: u32,
    rect: Rect,
}

impl Recorder {
    /// Copies all of `from` to the start of `to`.
    pub fn copy_buffer(&mut self, from: BufferRef<'_>, to: BufferRef<'_>) {
        self.copy_buffers([(from, 0)], to);
    }

    /// Copies each part to its offset in `to`, under one barrier. They must not overlap there.
    pub fn copy_buffers<'a>(
        &mut self,
        parts: impl IntoIterator<Item = (BufferRef<'a>, u64)>,
        to: BufferRef<'_>,
    ) {
        self.need_buffer(to, Access::TRANSFER_WRITE);
        for (from, offset) in parts {
            self.need_buffer(from, Access::TRANSFER_READ);
            self.flush();
            assert!(offset + from.size <= to.size);
            let region = vk::BufferCopy {
                src_offset: from.offset,
                dst_offset: to.offset + offset,
                size: from.size,
            };
            // SAFETY: both ranges lie in their buffers.
            self.command(|device, commands| unsafe {
                device.cmd_copy_buffer(commands, from.raw, to.raw, &[region])
            });
        }
    }

    pub fn zero_buffer(&mut self, buffer: BufferRef<'_>) {
        self.need_buffer(buffer, Access::TRANSFER_WRITE);
        self.flush();
        // SAFETY: the range lies in the buffer, on whole words.
        self.command(|device, commands| unsafe {
            device.cmd_fill_buffer(commands, buffer.raw, buffer.offset, buffer.size, 0)
        });
    }

    /// Fills a colour image with `value` in each channel, or a depth image with that depth.
    pub fn clear_image(&mut self, image: &Image, value: f32) {
        let ImageRef { raw, range, .. } = image.whole();
        self.need_image(image.whole(), Access::TRANSFER_WRITE);
        self.flush();
        let layout = Access::TRANSFER_WRITE.layout;
        // SAFETY: the image is in that layout, and the command suits its aspect.
        self.command(|device, commands| unsafe {
            if range.aspect_mask == vk::ImageAspectFlags::COLOR {
                device.cmd_clear_color_image(
                    commands,
                    raw,
                    layout,
                    &vk::ClearColorValue { float32: [value; 4] },
                    &[range],
                );
            } else {
                let depth = vk::ClearDepthStencilValue { depth: value, stencil: 0 };
                device.cmd_clear_depth_stencil_image(commands, raw, layout, &depth, &[range]);
            }
        });
    }

    /// Copies tightly packed texels into the first level. z counts slices or layers.
    pub fn copy_to_image(
        &mut self,
        texels: BufferRef<'_>,
        image: &Image,
        origin: UVec3,
        size: UVec3,
    ) {
        self.need_image(image.whole(), Access::TRANSFER_WRITE);
        self.copy_texels(texels, image, copy_region(texels, image, origin, size));
    }

    /// Fills a flat image with the tightly packed texels or blocks of each level, largest first.
    pub fn copy_to_levels(&mut self, levels: &[BufferRef<'_>], image: &Image) {
        assert_eq!(levels.len(), image.desc.levels as usize);
        self.need_image(image.whole(), Access::TRANSFER_WRITE);
        for (level, &texels) in (0u32..).zip(levels) {
            let size = (image.desc.size >> level).max(UVec3::ONE);
            let mut region = copy_region(texels, image, UVec3::ZERO, size);
            region.image_subresource.mip_level = level;
            self.copy_texels(texels, image, region);
        }
    }

    fn copy_texels(&mut self, texels: BufferRef<'_>, image: &Image, region: vk::BufferImageCopy) {
        self.flush();
        let layout = Access::TRANSFER_WRITE.layout;
        // SAFETY: the box lies in the image, and the caller staged its texels.
        self.command(|device, commands| unsafe {
            device.cmd_copy_buffer_to_image(
                commands,
                texels.raw,
                image.whole().raw,
                layout,
                &[region],
            )
        });
    }

    pub fn copy_from_image(&mut self, image: &Image, texels: BufferRef<'_>) {
        self.need_image(image.whole(), Access::TRANSFER_READ);
        self.need_buffer(texels, Access::TRANSFER_WRITE);
        self.flush();
        let region = copy_region(texels, image, UVec3::ZERO, image.desc.size);
        let layout = Access::TRANSFER_READ.layout;
        // SAFETY: the caller sized the buffer for the image.
        self.command(|device, commands| unsafe {
            device.cmd_copy_image_to_buffer(
                commands,
                image.whole().raw,
                layout,
                texels.raw,
                &[region],
            )
        });
    }

    /// Copies boxes between two images of one format and kind, under one barrier.
    pub fn copy_images(
        &mut self,
        from: &Image,
        to: &Image,
        copies: impl Iterator<Item = ImageCopy>,
    ) {
        self.need_image(from.whole(), Access::TRANSFER_READ);
        self.need_image(to.whole(), Access::TRANSFER_WRITE);
        self.flush();
        let read = Access::TRANSFER_READ.layout;
        let written = Access::TRANSFER_WRITE.layout;
        for copy in copies {
            let source = image_box(from, copy.from, copy.size);
            let target = image_box(to, copy.to, copy.size);
            let region = vk::ImageCopy {
                src_subresource: source.image_subresource.mip_level(copy.level),
                src_offset: source.image_offset,
                dst_subresource: target.image_subresource.mip_level(copy.level),
                dst_offset: target.image_offset,
                extent: source.image_extent,
            };
            let from = from.whole().raw;
            let to = to.whole().raw;
            // SAFETY: both boxes lie in their images, which are in those layouts.
            self.command(|device, commands| unsafe {
                device.cmd_copy_image(commands, from, read, to, written, &[region])
            });
        }
    }

    /// Copies `size` texels of a host's image to `origin`, whatever its format. It is left ready for
    /// shaders to read.
    pub fn convert_image(&mut self, from: ImageRef<'_>, to: &Image, origin: UVec3, size: UVec3) {
        self.need_image(from, Access::TRANSFER_READ);
        self.need_image(to.whole(), Access::TRANSFER_WRITE);
        self.flush();
        let [(src_subresource, src_offsets), (dst_subresource, dst_offsets)] =
            [UVec3::ZERO, origin].map(|corner| {
                let vk::BufferImageCopy { image_subresource, image_offset, image_extent, .. } =
                    image_box(to, corner, size);
                let end = vk::Offset3D {
                    x: image_offset.x + image_extent.width as i32,
                    y: image_offset.y + image_extent.height as i32,
                    z: image_offset.z + image_extent.depth as i32,
                };
                (image_subresource, [image_offset, end])
            });
        let regions =
            [vk::ImageBlit { src_subresource, src_offsets, dst_subresource, dst_offsets }];
        let read = Access::TRANSFER_READ.layout;
        let written = Access::TRANSFER_WRITE.layout;
        let (to, filter) = (to.whole().raw, vk::Filter::NEAREST);
        // SAFETY: the host vouches for its image's kind and size, and both are in those layouts.
        self.command(|device, commands| unsafe {
            device.cmd_blit_image(commands, from.raw, read, to, written, &regions, filter)
        });
        self.need_image(from, Access::SHADER_READ);
    }

    /// Fills each level from the one before, where `changed` reaches it. That rectangle of the
    /// first level must just have been copied to.
    pub fn build_mipmaps(&mut self, image: &Image, mut changed: Rect) {
        let whole = image.whole();
        for level in 0..image.desc.levels {
            if level > 0 {
                let size = (image.size() >> (level - 1)).max(UVec2::ONE);
                for tile in mipmap_tiles(changed, size) {
                    let [read, written] = tile.halved(size);
                    self.blit_patch(
                        Patch { image: whole, level: level - 1, rect: read },
                        Patch { image: whole, level, rect: written },
                    );
                }
                [_, changed] = changed.halved(size);
            }
            let range = whole.range.base_mip_level(level).level_count(1);
            self.transition(
                ImageRef { range, ..whole },
                [Access::TRANSFER_WRITE, Access::TRANSFER_READ],
            );
        }
        // Level by level, the whole image has now made this change.
        whole.tracker.advance(Access::TRANSFER_READ);
    }

    fn blit_patch(&mut self, from: Patch<'_>, to: Patch<'_>) {
        self.flush();
        let [(src_subresource, src_offsets), (dst_subresource, dst_offsets)] =
            [from, to].map(|Patch { image, level, rect }| {
                let layers =
                    vk::ImageSubresourceLayers::default().aspect_mask(image.range.aspect_mask);
                let corner = |at: UVec2, z| vk::Offset3D { x: at.x as i32, y: at.y as i32, z };
                (
                    layers.mip_level(level).layer_count(image.range.layer_count),
                    [corner(rect.origin, 0), corner(rect.end(), 1)],
                )
            });
        let region = vk::ImageBlit { src_subresource, src_offsets, dst_subresource, dst_offsets };
        let read = Access::TRANSFER_READ.layout;
        let written = Access::TRANSFER_WRITE.layout;
        // SAFETY: both levels are in those layouts, and of formats that every device can blit.
        self.command(|device, commands| unsafe {
            device.cmd_blit_image(
                commands,
                from.image.raw,
                read,
                to.image.raw,
                written,
                &[region],
                vk::Filter::LINEAR,
            )
        });
    }
}

/// The tiles of a level of `size` that hold `changed`. A blit's rounding follows its rectangle, so
/// the same tiles are always used, and an edited texture ends up the same as a fresh one.
fn mipmap_tiles(changed: Rect, size: UVec2) -> impl Iterator<Item = Rect> {
    // A side of odd length cannot be split.
    let side = UVec2::select((size % 2).cmpeq(UVec2::ZERO), UVec2::splat(512), size);
    let first = changed.origin / side;
    let last = (changed.end() - 1) / side;
    let tiles =
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| UVec2::new(x, y)));
    tiles.map(move |tile| Rect::new(tile * side, side.min(size - tile * side)))
}

fn copy_region(
    texels: BufferRef<'_>,
    image: &Image,
    origin: UVec3,
    size: UVec3,
) -> vk::BufferImageCopy {
    image_box(image, origin, size).buffer_offset(texels.offset)
}

fn image_box(image: &Image, origin: UVec3, size: UVec3) -> vk::BufferImageCopy {
    assert!((origin + size).cmple(image.desc.size).all());
    let [[slice, slices], [layer, layers]] = match image.desc.is_volume() {
        true => [[origin.z, size.z], [0, 1]],
        false => [[0, 1], [origin.z, size.z]],
    };
    let level = vk::ImageSubresourceLayers::default().aspect_mask(image.whole().range.aspect_mask);
    vk::BufferImageCopy::default()
        .image_subresource(level.base_array_layer(layer).layer_count(layers))
        .image_offset(vk::Offset3D { x: origin.x as i32, y: origin.y as i32, z: slice as i32 })
        .image_extent(vk::Extent3D { width: size.x, height: size.y, depth: slices })
}
