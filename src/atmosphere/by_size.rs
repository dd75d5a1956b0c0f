//! Keeps one set of images for each size of view in use. Views of a size take turns with it.

use glam::UVec2;

/// Frames that a size may go undrawn, as a minimap's may, before its images are let go.
const PATIENCE: u32 = 16;

#[derive(Default)]
pub struct BySize<T> {
    /// Each with the frames since it was used.
    entries: Vec<(UVec2, u32, T)>,
}

impl<T: Default> BySize<T> {
    pub fn next_frame(&mut self) {
        self.entries.iter_mut().for_each(|(_, idle, _)| *idle += 1);
        self.entries.retain(|&(_, idle, _)| idle <= PATIENCE);
    }

    pub fn get(&mut self, size: UVec2) -> &mut T {
        if !self.entries.iter().any(|&(known, ..)| known == size) {
            // A window that is being dragged makes a new size each frame, and never goes back.
            self.entries.retain(|&(known, idle, _)| {
                idle <= 1 || known.element_product() < size.element_product() / 4
            });
            self.entries.push((size, 0, T::default()));
        }
        let (_, idle, images) =
            self.entries.iter_mut().find(|(known, ..)| *known == size).expect("it was just added");
        *idle = 0;
        images
    }
}
