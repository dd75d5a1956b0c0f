//! Seeded random values.

use std::ops::Range;

use zonelight::glam::{Quat, Vec2, Vec3};

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn below(&mut self, end: u32) -> u32 {
        self.0.u32(..end)
    }

    pub fn one_in(&mut self, odds: u32) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.0.usize(..items.len())].clone()
    }

    pub fn take<T>(&mut self, items: &mut Vec<T>) -> T {
        items.swap_remove(self.0.usize(..items.len()))
    }

    pub fn number(&mut self, range: Range<f32>) -> f32 {
        range.start + self.0.f32() * (range.end - range.start)
    }

    pub fn vec2(&mut self, range: Range<f32>) -> Vec2 {
        Vec2::new(self.number(range.clone()), self.number(range))
    }

    pub fn vec3(&mut self, range: Range<f32>) -> Vec3 {
        self.vec2(range.clone()).extend(self.number(range))
    }

    pub fn rotation(&mut self) -> Quat {
        Quat::from_scaled_axis(self.vec3(-3.0..3.0))
    }

    /// Mostly every bit, and otherwise two of the lowest and highest.
    pub fn mask(&mut self) -> u32 {
        let bits = [1, 2, 1 << 30, 1 << 31];
        if self.one_in(3) { self.pick(&bits) | self.pick(&bits) } else { u32::MAX }
    }
}
