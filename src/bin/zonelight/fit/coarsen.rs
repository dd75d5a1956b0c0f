//! Takes corners off the outline of a rough room, such as a cave. The outline only ever grows.

use zonelight::glam::Vec2;

/// A pixel near a prism tests each of its sides, so an outline with more corners is coarsened.
const FEW_CORNERS: usize = 64;
/// The furthest that one cut moves the outline, in metres.
const LARGEST_CUT: f32 = 0.3;

/// A way to lose one corner.
struct Cut {
    /// The corner that goes.
    index: usize,
    /// Where the next one moves to.
    next: Vec2,
    /// How far the outline moves, in metres.
    distance: f32,
}

/// `points` turn from +x towards +z.
pub fn coarsen(points: &mut Vec<Vec2>) {
    while points.len() > FEW_CORNERS {
        let cuts = (0..points.len()).filter_map(|index| cut_at(points, index));
        let smallest = cuts.min_by(|a, b| a.distance.total_cmp(&b.distance));
        let Some(cut) = smallest.filter(|cut| cut.distance <= LARGEST_CUT) else { return };
        let next = (cut.index + 1) % points.len();
        points[next] = cut.next;
        points.remove(cut.index);
    }
}

/// Bridges a corner that points inward, or else extends the two sides round the one after it.
fn cut_at(points: &[Vec2], index: usize) -> Option<Cut> {
    let count = points.len();
    let [before, corner, next, after] = [count - 1, 0, 1, 2].map(|it| points[(index + it) % count]);
    let outward = (corner - before).perp_dot((next - before).normalize_or_zero());
    if outward <= 0.0 {
        return Some(Cut { index, next, distance: -outward });
    }
    let arriving = corner - before;
    let leaving = after - next;
    let turn = arriving.perp_dot(leaving);
    let share = (next - corner).perp_dot(leaving) / turn;
    let crossing = corner + arriving * share;
    let distance = (crossing - corner).perp_dot((next - corner).normalize_or_zero());
    (turn > 0.0 && share >= 0.0).then_some(Cut { index, next: crossing, distance })
}
