//! Hands out runs of a table, at a cost that does not grow with the number of holes in it.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use crate::error::{RenderError, Result};

/// Vertex offsets are signed.
const MOST: usize = i32::MAX as usize;

/// A new run takes the shortest hole that it fits, or else goes at the end.
#[derive(Default)]
pub struct Ranges {
    /// One past the last item in use.
    pub end: usize,
    /// Items in use.
    pub used: usize,
    /// Each hole's start and end. No two touch, and none touches `end`.
    holes: BTreeMap<u32, u32>,
    by_length: BTreeSet<Hole>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Hole {
    length: u32,
    start: u32,
}

impl Ranges {
    /// Frees `held`, and makes it a run of `length`.
    pub fn resize(&mut self, held: &mut Range<u32>, length: usize) -> Result {
        if held.len() == length {
            return Ok(());
        }
        self.free(std::mem::take(held));
        if length > 0 {
            *held = self.take(length as u32)?;
        }
        Ok(())
    }

    fn take(&mut self, length: u32) -> Result<Range<u32>> {
        let start = match self.by_length.range(Hole { length, start: 0 }..).next().copied() {
            Some(hole) => {
                self.close(hole.start..hole.start + hole.length);
                self.open(hole.start + length..hole.start + hole.length);
                hole.start
            }
            None if self.end + length as usize > MOST => {
                let text = "the meshes have over 2^31 vertices or indices";
                return Err(RenderError::Unsupported(text.into()));
            }
            None => {
                self.end += length as usize;
                self.end as u32 - length
            }
        };
        self.used += length as usize;
        Ok(start..start + length)
    }

    fn free(&mut self, mut run: Range<u32>) {
        if run.is_empty() {
            return;
        }
        self.used -= run.len();
        let before = self.holes.range(..run.start).next_back();
        if let Some((&start, &end)) = before.filter(|&(_, &end)| end == run.start) {
            self.close(start..end);
            run.start = start;
        }
        if let Some(&end) = self.holes.get(&run.end) {
            self.close(run.end..end);
            run.end = end;
        }
        match run.end as usize == self.end {
            true => self.end = run.start as usize,
            false => self.open(run),
        }
    }

    fn open(&mut self, hole: Range<u32>) {
        if !hole.is_empty() {
            self.holes.insert(hole.start, hole.end);
            self.by_length.insert(Hole { length: hole.end - hole.start, start: hole.start });
        }
    }

    fn close(&mut self, hole: Range<u32>) {
        self.holes.remove(&hole.start);
        self.by_length.remove(&Hole { length: hole.end - hole.start, start: hole.start });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_never_overlap_and_freeing_them_all_leaves_nothing() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut ranges = Ranges::default();
        let mut held = vec![0..0; 60];
        for _ in 0..3000 {
            let length = random.usize(..40).saturating_sub(10);
            ranges.resize(&mut held[random.usize(..60)], length).unwrap();
            let mut runs: Vec<_> = held.iter().filter(|run| !run.is_empty()).collect();
            runs.sort_by_key(|run| run.start);
            assert!(runs.windows(2).all(|pair| pair[0].end <= pair[1].start));
            assert_eq!(ranges.end, runs.last().map_or(0, |run| run.end as usize));
            assert_eq!(ranges.used, runs.iter().map(|run| run.len()).sum::<usize>());
            assert!(ranges.end < 60 * 30);
        }
        held.iter_mut().for_each(|run| ranges.resize(run, 0).unwrap());
        assert!(ranges.end == 0 && ranges.holes.is_empty() && ranges.by_length.is_empty());
    }
}
