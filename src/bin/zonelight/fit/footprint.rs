//! A room's columns seen from above, and the walk round them.

use zonelight::glam::IVec2;

use super::{field::STEPS, places::Places};

/// A wall up to this thick, in metres, with the room on both sides, stands inside the room.
const THICKEST_PARTITION: f32 = 1.3;

/// One side of one column, on the footprint's border.
#[derive(Clone, Copy)]
pub struct Edge {
    pub cell: IVec2,
    /// The step that leaves the footprint.
    pub outward: IVec2,
}

struct Footprint {
    min: IVec2,
    size: IVec2,
    is_set: Vec<bool>,
}

/// The room's outer border, in the order that turns from +x towards +z.
pub fn border(places: &Places, room: usize) -> Vec<Edge> {
    let field = &places.field;
    let air = &places.rooms[room];
    let mut footprint = Footprint::new(air.spans.iter().map(|&span| field.spans[span].cell));
    let heart = field.spans[air.region.heart];
    let is_solid = |cell| {
        let mut column = field.column_at(cell);
        !column.any(|it| places.is_foreign(it, room) && field.spans[it].overlap(&heart) > 0.5)
    };
    let longest = (THICKEST_PARTITION / field.grid.cell).ceil() as i32;
    footprint.fill_gaps(longest, is_solid);
    footprint.trace()
}

impl Footprint {
    fn new(cells: impl Iterator<Item = IVec2> + Clone) -> Self {
        let min = cells.clone().reduce(IVec2::min).unwrap_or_default();
        let size = cells.clone().reduce(IVec2::max).unwrap_or_default() - min + 1;
        let mut footprint =
            Self { min, size, is_set: vec![false; size.element_product() as usize] };
        cells.for_each(|cell| footprint.set(cell));
        footprint
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let IVec2 { x, y } = cell - self.min;
        let is_within = (0..self.size.x).contains(&x) && (0..self.size.y).contains(&y);
        is_within.then(|| (y * self.size.x + x) as usize)
    }

    fn has(&self, cell: IVec2) -> bool {
        self.index(cell).is_some_and(|index| self.is_set[index])
    }

    fn set(&mut self, cell: IVec2) {
        if let Some(index) = self.index(cell) {
            self.is_set[index] = true;
        }
    }

    fn cells(&self) -> impl Iterator<Item = IVec2> {
        let indices = (0..).zip(&self.is_set).filter(|&(_, &is_set)| is_set);
        indices.map(|(index, _)| self.min + IVec2::new(index % self.size.x, index / self.size.x))
    }

    /// Fills each gap in a row or a column that is solid, and at most `longest` cells.
    fn fill_gaps(&mut self, longest: i32, is_solid: impl Fn(IVec2) -> bool) {
        let mut filled = Vec::new();
        for cell in self.cells() {
            for step in [IVec2::X, IVec2::Y] {
                let length = (0..=longest).find(|&gap| self.has(cell + step * (gap + 1)));
                let gap = (1..=length.unwrap_or(0)).map(|steps| cell + step * steps);
                if gap.clone().all(&is_solid) {
                    filled.extend(gap);
                }
            }
        }
        filled.into_iter().for_each(|cell| self.set(cell));
    }

    /// Of the borders of its pieces and their holes, the one that holds the most cells.
    fn trace(&self) -> Vec<Edge> {
        let mut is_traced = vec![false; self.is_set.len()];
        let mut outer = Vec::new();
        let mut outer_area = 0;
        for start in self.cells().filter(|&cell| !self.has(cell + IVec2::NEG_Y)) {
            if self.index(start).is_some_and(|index| is_traced[index]) {
                continue;
            }
            let border = self.trace_from(Edge { cell: start, outward: STEPS[3] });
            let mut area = 0_i64;
            for edge in &border {
                area +=
                    i64::from(edge.outward.y * (edge.cell.y - self.min.y) + edge.outward.y.max(0));
                if let Some(index) = self.index(edge.cell) {
                    is_traced[index] |= edge.outward == STEPS[3];
                }
            }
            if area > outer_area {
                outer = border;
                outer_area = area;
            }
        }
        outer
    }

    fn trace_from(&self, start: Edge) -> Vec<Edge> {
        let next = |&Edge { cell, outward }: &Edge| {
            let ahead = outward.perp();
            let edge = if !self.has(cell + ahead) {
                Edge { cell, outward: ahead }
            } else if !self.has(cell + ahead + outward) {
                Edge { cell: cell + ahead, outward }
            } else {
                Edge { cell: cell + ahead + outward, outward: -ahead }
            };
            (edge.cell != start.cell || edge.outward != start.outward).then_some(edge)
        };
        std::iter::successors(Some(start), next).collect()
    }
}
