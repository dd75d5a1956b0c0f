//! Which slots of a table changed, for any number of readers, at a cost that follows the changes.

/// How far a reader has got. The default is before the first change.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cursor(u64);

/// A journal of changed slots. Writing never allocates unless the table grows.
#[derive(Debug, Default)]
pub struct ChangeLog {
    /// Change `n` is at `n % len`; the length is a power of two.
    ring: Vec<u32>,
    /// For each slot, one more than the number of its last change.
    latest: Vec<u64>,
    /// The first change written since the ring last grew.
    oldest: u64,
    next: u64,
}

impl ChangeLog {
    #[inline]
    pub fn mark(&mut self, slot: u32) {
        if slot as usize >= self.latest.len() {
            self.grow(slot as usize + 1);
        }
        let index = self.ring_index(self.next);
        self.ring[index] = slot;
        self.next += 1;
        self.latest[slot as usize] = self.next;
    }

    pub fn cursor(&self) -> Cursor {
        Cursor(self.next)
    }

    /// An upper bound on the length of [`Self::since`].
    pub fn most_since(&self, cursor: Cursor) -> usize {
        (self.next - cursor.0).min(self.latest.len() as u64) as usize
    }

    /// Each slot changed after `cursor`, once. A reader that the ring has lapped scans the table.
    pub fn since(&self, Cursor(from): Cursor) -> impl Iterator<Item = u32> {
        let lapped = from < self.oldest || self.next - from > self.ring.len() as u64;
        let (journal, scan) =
            if lapped { (0..0, 0..self.latest.len() as u32) } else { (from..self.next, 0..0) };
        journal
            .filter_map(move |change| {
                let slot = self.ring[self.ring_index(change)];
                (self.latest[slot as usize] == change + 1).then_some(slot)
            })
            .chain(scan.filter(move |&slot| self.latest[slot as usize] > from))
    }

    /// Whether [`Self::since`] gives `slot`.
    pub fn has_changed(&self, slot: u32, Cursor(from): Cursor) -> bool {
        self.latest.get(slot as usize).is_some_and(|&latest| latest > from)
    }

    /// [`Self::since`], moving `cursor` to the present.
    pub fn drain<'a>(&'a self, cursor: &mut Cursor) -> impl Iterator<Item = u32> + use<'a> {
        self.since(std::mem::replace(cursor, self.cursor()))
    }

    fn ring_index(&self, change: u64) -> usize {
        change as usize & (self.ring.len() - 1)
    }

    #[cold]
    fn grow(&mut self, slots: usize) {
        self.latest.resize(slots, 0);
        if self.ring.len() < slots {
            self.ring.resize(slots.next_power_of_two(), 0);
            self.oldest = self.next;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn readers_at_any_pace_see_each_changed_slot_once() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut log = ChangeLog::default();
        let mut readers = [1, 7, 300].map(|pace| (pace, Cursor::default(), BTreeSet::new()));
        for step in 0..5000 {
            let slot = random.u32(..=step / 50);
            log.mark(slot);
            for (pace, cursor, expected) in &mut readers {
                expected.insert(slot);
                if step % *pace == 0 {
                    assert!(log.most_since(*cursor) >= expected.len());
                    let mut seen: Vec<u32> = log.drain(cursor).collect();
                    seen.sort_unstable();
                    assert_eq!(seen, Vec::from_iter(std::mem::take(expected)));
                }
            }
        }
    }
}
