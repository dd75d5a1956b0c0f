//! The images that passes draw through. Each keeps the largest size that has been asked of it, and
//! a pass uses a rectangle at its corner, so a changing resolution allocates nothing.

use std::cell::RefCell;

use ash::vk;
use glam::UVec2;

use super::{Attachment, Gpu, Image, ImageDesc, ImageRef, Load, MemoryUse};
use crate::error::Result;

/// An image is freed after this many frames in which it is too large.
const PATIENCE: u32 = 16;
/// How many times the area in use is too large, while the size holds still and while it varies.
const SLACK_WHEN_STEADY: u64 = 2;
const SLACK_WHEN_VARYING: u64 = 8;
/// Texels that are not worth giving up. Bloom's smallest levels come and go with the resolution.
const ALWAYS_KEPT: u64 = 64 * 64;

/// What a pooled image is for.
#[derive(Debug, Clone, Copy)]
pub struct ImageRole {
    pub name: &'static str,
    pub format: vk::Format,
    pub usage: vk::ImageUsageFlags,
}

impl ImageRole {
    pub const fn color(name: &'static str, format: vk::Format) -> Self {
        Self { name, format, usage: vk::ImageUsageFlags::COLOR_ATTACHMENT }
    }

    pub const fn depth(name: &'static str, format: vk::Format) -> Self {
        Self { name, format, usage: vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT }
    }
}

pub struct ImagePool {
    gpu: Gpu,
    /// Those that are not lent out.
    entries: RefCell<Vec<Entry>>,
}

struct Entry {
    name: &'static str,
    image: Image,
    /// The most that this frame has asked for.
    needed: UVec2,
    last_needed: UVec2,
    /// In a row.
    oversized_frames: u32,
}

impl ImagePool {
    pub fn new(gpu: &Gpu) -> Self {
        Self { gpu: gpu.clone(), entries: RefCell::default() }
    }

    pub fn clear(&mut self) {
        self.entries.get_mut().clear();
    }

    pub fn next_frame(&mut self) {
        self.entries.get_mut().retain_mut(|entry| {
            let needed = std::mem::take(&mut entry.needed);
            let is_steady = std::mem::replace(&mut entry.last_needed, needed) == needed;
            let slack = if is_steady { SLACK_WHEN_STEADY } else { SLACK_WHEN_VARYING };
            let is_oversized = area(entry.image.size()) > (slack * area(needed)).max(ALWAYS_KEPT);
            entry.oversized_frames = if is_oversized { entry.oversized_frames + 1 } else { 0 };
            entry.oversized_frames < PATIENCE
        });
    }

    /// Its texels are undefined. It comes back to the pool when it is dropped.
    pub fn take(&self, role: ImageRole, size: UVec2) -> Result<PooledImage<'_>> {
        let mut entries = self.entries.borrow_mut();
        let growth = |entry: &Entry| area(entry.image.size().max(size)) - area(entry.image.size());
        // A wide view and a tall one get an image each, since one for both would be far larger.
        let has_role =
            |entry: &Entry| entry.name == role.name && entry.image.desc.usage == role.usage;
        let suits = |entry: &Entry| has_role(entry) && growth(entry) <= area(size);
        let suitable = (0..entries.len()).filter(|&index| suits(&entries[index]));
        let best = suitable.min_by_key(|&index| growth(&entries[index]));
        let old = best.map(|index| entries.swap_remove(index));

        let largest = old.as_ref().map_or(size, |old| old.image.size().max(size));
        let desc = ImageDesc::flat(largest, role.format, role.usage, MemoryUse::Targets);
        let mut entry = match old.filter(|old| old.image.desc == desc) {
            Some(entry) => entry,
            None => Entry {
                name: role.name,
                image: Image::new(&self.gpu, role.name, desc)?,
                needed: size,
                last_needed: size,
                oversized_frames: 0,
            },
        };
        entry.needed = entry.needed.max(size);
        Ok(PooledImage { size, pool: self, entry: Some(entry) })
    }
}

fn area(size: UVec2) -> u64 {
    size.as_u64vec2().element_product()
}

/// A shader that filters it must keep within `size`, and count in texels: what lies beyond is left
/// from earlier frames.
pub struct PooledImage<'a> {
    /// Of the rectangle in use.
    pub size: UVec2,
    pool: &'a ImagePool,
    entry: Option<Entry>,
}

impl PooledImage<'_> {
    pub fn image(&self) -> ImageRef<'_> {
        self.entry.as_ref().expect("it is held until the drop").image.whole()
    }

    pub fn attachment(&self, load: Load) -> Attachment<'_> {
        Attachment { image: self.image(), load }
    }
}

impl Drop for PooledImage<'_> {
    fn drop(&mut self) {
        self.pool.entries.borrow_mut().extend(self.entry.take());
    }
}
