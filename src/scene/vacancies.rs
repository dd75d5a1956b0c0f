//! The free slots of an array that is cut short whenever its last slots are free.

use std::{cmp::Reverse, collections::BinaryHeap};

/// Hands out the lowest first, so that the array stays as short as it can.
#[derive(Debug, Default)]
pub struct Vacancies(BinaryHeap<Reverse<u32>>);

impl Vacancies {
    pub fn give(&mut self, slot: u32) {
        self.0.push(Reverse(slot));
    }

    /// A free slot of an array of `length`, or else `length`.
    pub fn take(&mut self, length: u32) -> u32 {
        match self.0.pop() {
            Some(Reverse(slot)) if slot < length => slot,
            // Any that are left were cut off with the array's end.
            _ => {
                self.0.clear();
                length
            }
        }
    }
}

/// Drops the vacant slots at the end, and the memory of a long array that is mostly gone.
pub fn cut_short<T>(slots: &mut Vec<T>, is_vacant: impl Fn(&T) -> bool) {
    while slots.pop_if(|slot| is_vacant(slot)).is_some() {}
    if slots.capacity() > 4 * slots.len() + 1024 {
        slots.shrink_to(2 * slots.len());
    }
}
