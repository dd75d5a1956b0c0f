//! Packs boxes into a larger one.

use std::cmp::Reverse;

use glam::UVec3;

#[derive(Debug, Clone, Copy)]
struct Space {
    origin: UVec3,
    size: UVec3,
}

/// A guillotine packer. It fills along z first, then along x, then along y.
#[derive(Debug, Clone, Default)]
pub struct Packer {
    pub size: UVec3,
    free: Vec<Space>,
}

pub fn volume_of(size: UVec3) -> u64 {
    size.as_u64vec3().element_product()
}

impl Packer {
    /// A small packer that holds `boxes` and has about `spare` texels more, and each one's origin.
    pub fn holding(boxes: &[UVec3], spare: u64) -> (Self, Vec<UVec3>) {
        let mut order: Vec<_> = (0..boxes.len()).collect();
        order.sort_by_key(|&index| Reverse([boxes[index].y, boxes[index].x, boxes[index].z]));
        let least = boxes.iter().copied().map(volume_of).sum::<u64>() + spare;
        let mut size = boxes.iter().copied().fold(UVec3::ONE, UVec3::max);
        let mut origins = vec![UVec3::ZERO; boxes.len()];
        loop {
            let mut trial = Self { size, free: vec![Space { origin: UVec3::ZERO, size }] };
            let mut allocate =
                |&index: &usize| trial.allocate(boxes[index]).map(|at| origins[index] = at);
            if volume_of(size) >= least && order.iter().try_for_each(&mut allocate).is_some() {
                return (trial, origins);
            }
            let shortest = size.min_position();
            size[shortest] += size[shortest].div_ceil(8);
        }
    }

    /// Finds room for a box in the smallest space that takes it.
    pub fn allocate(&mut self, size: UVec3) -> Option<UVec3> {
        let fitting =
            self.free.iter().enumerate().filter(|(_, space)| size.cmple(space.size).all());
        let (index, _) = fitting.min_by_key(|(_, space)| volume_of(space.size))?;
        let Space { origin, size: mut left } = self.free.swap_remove(index);
        for axis in [1, 0, 2] {
            let mut beyond = Space { origin, size: left };
            beyond.origin[axis] += size[axis];
            beyond.size[axis] -= size[axis];
            self.free.extend((beyond.size[axis] > 0).then_some(beyond));
            left[axis] = size[axis];
        }
        Some(origin)
    }

    /// Finds room for a box, if need be in a new slab along whichever side adds least.
    pub fn allocate_growing(&mut self, size: UVec3) -> UVec3 {
        if let Some(origin) = self.allocate(size) {
            return origin;
        }
        let slabs = (0..3).map(|axis| {
            let mut slab = Space { origin: UVec3::ZERO, size: self.size.max(size) };
            slab.origin[axis] = self.size[axis];
            slab.size[axis] = size[axis].max(self.size[axis] / 4);
            slab
        });
        let slab = slabs.min_by_key(|slab| volume_of(slab.origin + slab.size)).expect("three");
        self.size = slab.origin + slab.size;
        self.free.push(slab);
        self.allocate(size).expect("the slab holds it")
    }

    pub fn release(&mut self, origin: UVec3, size: UVec3) {
        self.free.push(Space { origin, size });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_apart(packer: &Packer, origins: Vec<UVec3>, sizes: &[UVec3]) {
        let placed: Vec<_> = origins.into_iter().zip(sizes.iter().copied()).collect();
        for (index, &(origin, size)) in placed.iter().enumerate() {
            assert!((origin + size).cmple(packer.size).all());
            let apart = |&(other, its_size): &(UVec3, UVec3)| {
                (origin + size).cmple(other).any() || (other + its_size).cmple(origin).any()
            };
            assert!(placed[..index].iter().all(apart));
        }
    }

    /// The atlas's texels over its boxes'.
    fn waste(sizes: &[UVec3]) -> f32 {
        let (packer, origins) = Packer::holding(sizes, 0);
        assert_apart(&packer, origins, sizes);
        volume_of(packer.size) as f32 / sizes.iter().copied().map(volume_of).sum::<u64>() as f32
    }

    #[test]
    fn boxes_fit_closely_without_overlapping() {
        let mut random = fastrand::Rng::with_seed(5);
        let sizes: Vec<_> =
            (0..200).map(|_| UVec3::from_array([0; 3].map(|_| random.u32(1..40)))).collect();
        assert!(waste(&sizes) < 2.5, "{}", waste(&sizes));
        assert_eq!(waste(&sizes[..1]), 1.0);
    }

    #[test]
    fn a_growing_packer_keeps_its_boxes_inside_and_apart() {
        let (mut random, mut packer) = (fastrand::Rng::with_seed(6), Packer::default());
        let sizes: Vec<_> =
            (0..200).map(|_| UVec3::from_array([0; 3].map(|_| random.u32(1..40)))).collect();
        let origins = sizes.iter().map(|&size| packer.allocate_growing(size)).collect();
        assert_apart(&packer, origins, &sizes);
    }

    #[test]
    fn one_long_box_among_small_ones_wastes_little_whichever_way_it_lies() {
        for long in [[512, 16, 16], [16, 512, 16], [16, 16, 512]] {
            let mut sizes = vec![UVec3::splat(16); 1000];
            sizes.push(long.into());
            assert!(waste(&sizes) < 1.6, "{long:?}: {}", waste(&sizes));
        }
    }
}
