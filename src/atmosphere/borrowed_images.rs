//! A host's images while one call uses them. Each is tracked once, however many uses it is lent for.

use crate::{
    error::Result,
    gpu::{ImageRef, Recorder},
    host::{Borrowed, HostImage},
};

/// It is kept between calls, to avoid allocating.
#[derive(Default)]
pub struct BorrowedImages(Vec<Borrowed>);

impl BorrowedImages {
    /// Forgets any that a refused call left.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn borrow(&mut self, field: &'static str, image: HostImage) -> Result {
        if let Some(first) = self.holder(&image) {
            return first.check_shared(field, image);
        }
        self.0.push(Borrowed::new(field, image)?);
        Ok(())
    }

    pub fn holds(&self, image: &HostImage) -> bool {
        self.holder(image).is_some()
    }

    pub fn get(&self, image: &HostImage) -> ImageRef<'_> {
        self.holder(image).expect("it is borrowed before it is used").seen_as(image)
    }

    pub fn give_back(&mut self, recorder: &mut Recorder) {
        self.0.drain(..).for_each(|image| image.give_back(recorder));
        recorder.flush();
    }

    fn holder(&self, image: &HostImage) -> Option<&Borrowed> {
        self.0.iter().find(|held| held.host.is_part_of_same(image))
    }
}
