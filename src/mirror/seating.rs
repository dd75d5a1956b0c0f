//! Keeps a batch's objects in the order in which they were added to the scene. They are drawn in
//! that order, so where two have the same depth the later shows, on every device and every run.

/// The most objects that move up to let one in.
const MOST_SHIFTED: usize = 32;
/// Reseating leaves a vacancy after every so many, so that the next newcomers shift few.
const VACANCY_EVERY: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct Seat {
    /// A vacant seat keeps one, so that the list stays sorted.
    pub serial: u64,
    /// A slot.
    pub object: Option<u32>,
}

/// Each function that takes `seated` calls it with every object that it seats or moves, and the
/// number of its seat.
#[derive(Debug, Default)]
pub struct Seating {
    pub seats: Vec<Seat>,
    /// Those that found no vacancy near their rank, and wait for [`Self::settle`].
    standing: Vec<Seat>,
    taken: usize,
}

impl Seating {
    pub fn join(&mut self, serial: u64, object: u32, seated: impl FnMut(u32, u32)) {
        let newcomer = Seat { serial, object: Some(object) };
        self.taken += 1;
        let index = self.seats.partition_point(|seat| seat.serial < serial);
        let is_free =
            |&index: &usize| self.seats.get(index).is_none_or(|seat| seat.object.is_none());
        let Some(free) = (index..=index + MOST_SHIFTED).find(is_free) else {
            return self.standing.push(newcomer);
        };
        match self.seats.get_mut(free) {
            Some(vacant) => *vacant = newcomer,
            None => self.seats.push(newcomer),
        }
        self.seats[index..=free].rotate_right(1);
        self.report(index..free + 1, seated);
    }

    pub fn leave(&mut self, seat: u32) {
        self.seats[seat as usize].object = None;
        self.taken -= 1;
    }

    /// Whether some stand, or most seats are vacant.
    pub fn is_unsettled(&self) -> bool {
        !self.standing.is_empty() || self.seats.len() > 8 * self.taken + 64
    }

    /// Seats everyone afresh.
    pub fn settle(&mut self, seated: impl FnMut(u32, u32)) {
        self.standing.extend(self.seats.drain(..).filter(|seat| seat.object.is_some()));
        self.standing.sort_unstable_by_key(|seat| seat.serial);
        for row in self.standing.chunks(VACANCY_EVERY) {
            self.seats.extend(row);
            self.seats.push(Seat { object: None, ..row[row.len() - 1] });
        }
        self.standing.clear();
        self.report(0..self.seats.len(), seated);
    }

    fn report(&self, indices: std::ops::Range<usize>, mut seated: impl FnMut(u32, u32)) {
        for index in indices {
            if let Some(object) = self.seats[index].object {
                seated(object, index as u32);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seats_rise_with_serials_whatever_the_order_of_arrival_and_few_move() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut seating = Seating::default();
        let mut seats = vec![None; 2000];
        let mut moves = 0;
        let mut joins = 0;
        for round in 0..400 {
            let mut objects: Vec<_> = (0..50).map(|_| random.u32(..2000)).collect();
            objects.sort_unstable();
            objects.dedup();
            random.shuffle(&mut objects);
            // Late on, nearly all leave.
            let may_join = round < 200 || round % 50 == 0;
            for object in objects {
                match seats[object as usize].take() {
                    Some(seat) => seating.leave(seat),
                    None if may_join => {
                        joins += 1;
                        seating.join(object.into(), object, |object, seat| {
                            seats[object as usize] = Some(seat);
                            moves += 1;
                        });
                    }
                    None => {}
                }
            }
            if seating.is_unsettled() {
                seating.settle(|object, seat| {
                    seats[object as usize] = Some(seat);
                    moves += 1;
                });
            }
            let taken: Vec<_> = seats.iter().flatten().collect();
            assert!(taken.is_sorted_by(|a, b| a < b) && taken.len() == seating.taken);
            assert!(seating.seats.len() <= 8 * taken.len() + 64);
        }
        assert!(moves < 20 * joins, "{moves} moves for {joins} joins");
    }
}
