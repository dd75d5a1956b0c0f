//! Packs boxes side by side in x and y, on shelves.

use glam::{UVec2, UVec3};

#[derive(Debug, Default)]
pub struct Shelves {
    pub size: UVec3,
    next: UVec2,
    shelf_height: u32,
}

impl Shelves {
    /// The least atlas that takes `boxes` in this order, which is best tallest first.
    pub fn fitting(boxes: impl Iterator<Item = UVec3> + Clone) -> Self {
        let mut size = boxes.clone().fold(UVec3::ONE, UVec3::max);
        loop {
            let mut trial = Self { size, ..Self::default() };
            if boxes.clone().all(|size| trial.place(size).is_some()) {
                return Self { size, ..Self::default() };
            }
            *(if size.x <= size.y { &mut size.x } else { &mut size.y }) *= 2;
        }
    }

    pub fn place(&mut self, size: UVec3) -> Option<UVec3> {
        let fits_shelf = self.next.x + size.x <= self.size.x;
        let origin =
            if fits_shelf { self.next } else { UVec2::new(0, self.next.y + self.shelf_height) };
        (origin.extend(0) + size).cmple(self.size).all().then(|| {
            self.shelf_height = size.y.max(if fits_shelf { self.shelf_height } else { 0 });
            self.next = origin + UVec2::new(size.x, 0);
            origin.extend(0)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boxes_fit_without_overlapping() {
        let mut random = fastrand::Rng::with_seed(5);
        let sizes: Vec<_> =
            (0..200).map(|_| UVec3::from_array([0; 3].map(|_| random.u32(1..40)))).collect();
        let mut shelves = Shelves::fitting(sizes.iter().copied());
        let placed: Vec<_> =
            sizes.iter().map(|&size| (shelves.place(size).unwrap(), size)).collect();
        for (index, &(origin, size)) in placed.iter().enumerate() {
            assert!((origin + size).cmple(shelves.size).all());
            let apart = |&(other, its_size): &(UVec3, UVec3)| {
                (origin + size).cmple(other).any() || (other + its_size).cmple(origin).any()
            };
            assert!(placed[..index].iter().all(apart));
        }
    }
}
