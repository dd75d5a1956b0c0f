//! What can be seen from a point among walls, as an exact polygon.
//!
//! Each quarter turn is solved alone. Looking along +x, a wall's nearness `1 / x` is linear in
//! the slope `y / x`, so what is seen is the upper envelope of some line segments. Walls may cross,
//! and no light leaks where two meet.

use glam::{DVec2, Vec2};

/// Slopes closer than this are one ray; a gap so narrow is rounding, not a window.
const SLIVER: f64 = 1e-6;

/// Between two slopes, the nearest wall is the line `normal . point = 1`.
#[derive(Debug, Clone, Copy)]
struct Span {
    from: f64,
    to: f64,
    normal: DVec2,
}

impl Span {
    /// The part of the wall from `a` to `b` that lies within 45 degrees of +x.
    fn of_wall(a: DVec2, b: DVec2) -> Option<Self> {
        let (a, b) = if a.perp_dot(b) < 0.0 { (b, a) } else { (a, b) };
        let normal = -(b - a).perp() / a.perp_dot(b);
        let slope = |end: DVec2, behind: f64| if end.x > 0.0 { end.y / end.x } else { behind };
        let (from, to) = (slope(a, -1.0).max(-1.0), slope(b, 1.0).min(1.0));
        // A wall that passes through the eye is seen edge on, and hides nothing.
        (normal.is_finite() && a.x.max(b.x) > 0.0 && from < to).then_some(Self { from, to, normal })
    }

    /// The slopes over which this is nearer than `other`. Empty if the first is not the less.
    fn hides(&self, other: &Self) -> (f64, f64) {
        let (from, to) = (self.from.max(other.from), self.to.min(other.to));
        let lead = self.normal - other.normal;
        let crossing = -lead.x / lead.y;
        match lead.y {
            rising if rising > 0.0 => (from.max(crossing), to),
            falling if falling < 0.0 => (from, to.min(crossing)),
            _ => (from, if lead.x > 0.0 { to } else { from }),
        }
    }

    fn point(&self, slope: f64) -> DVec2 {
        let ray = DVec2::new(1.0, slope);
        ray / self.normal.dot(ray)
    }
}

/// Scratch space, kept so that a steady frame allocates nothing.
#[derive(Debug, Default)]
pub struct Sight {
    seen: Vec<Span>,
    next: Vec<Span>,
}

impl Sight {
    /// Writes the outline of what is seen from the origin, out to a square of half side `range`.
    pub fn trace(&mut self, walls: &[[DVec2; 2]], range: f64, outline: &mut Vec<Vec2>) {
        outline.clear();
        for facing in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            self.seen.clear();
            self.seen.push(Span { from: -1.0, to: 1.0, normal: DVec2::X / range });
            for wall in walls {
                let [a, b] = wall.map(|end| DVec2::new(facing.dot(end), facing.perp_dot(end)));
                if let Some(span) = Span::of_wall(a, b) {
                    self.block(span);
                }
            }
            for span in self.seen.iter().filter(|span| span.to - span.from > SLIVER) {
                for slope in [span.from, span.to] {
                    push_corner(outline, facing.rotate(span.point(slope)).as_vec2(), range as f32);
                }
            }
        }
    }

    fn block(&mut self, wall: Span) {
        self.next.clear();
        for old in &self.seen {
            let (from, to) = wall.hides(old);
            if from >= to {
                self.next.push(*old);
                continue;
            }
            for piece in
                [Span { to: from, ..*old }, Span { from, to, ..wall }, Span { from: to, ..*old }]
            {
                match self.next.last_mut() {
                    _ if piece.from >= piece.to => {}
                    Some(last) if last.normal == piece.normal => last.to = piece.to,
                    _ => self.next.push(piece),
                }
            }
        }
        std::mem::swap(&mut self.seen, &mut self.next);
    }
}

/// Drops corners that repeat or lie on a straight run, since each costs every texel it is near.
fn push_corner(outline: &mut Vec<Vec2>, corner: Vec2, range: f32) {
    let tolerance = range * 1e-6;
    match *outline.as_slice() {
        [.., last] if last.distance(corner) <= tolerance => return,
        [.., before, last] => {
            let (first, second) = (last - before, corner - last);
            let straight = first.perp_dot(second).abs() <= tolerance * (first + second).length();
            if straight && first.dot(second) > 0.0 {
                outline.pop();
            }
        }
        _ => {}
    }
    outline.push(corner);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::outline::polygon_distance;

    #[test]
    fn the_outline_holds_exactly_what_no_wall_hides() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut point = |side: f64| (DVec2::new(random.f64(), random.f64()) - 0.5) * side;
        let (mut sight, mut outline, mut hidden_points) = (Sight::default(), Vec::new(), 0);
        for round in 0..200 {
            // Every other round is on a grid, where ends meet and walls line up with the eye.
            let snap = |end: DVec2| if round % 2 == 0 { (end / 3.0).round() * 3.0 } else { end };
            let walls: Vec<_> =
                (0..round % 23).map(|_| [point(26.0), point(26.0)].map(snap)).collect();
            sight.trace(&walls, 10.0, &mut outline);
            for target in (0..100).map(|_| point(19.9)) {
                let hidden = walls.iter().any(|&[a, b]| {
                    target.perp_dot(a) * target.perp_dot(b) < 0.0
                        && (b - a).perp_dot(-a) * (b - a).perp_dot(target - a) < 0.0
                });
                let distance = polygon_distance(&outline, target.as_vec2());
                assert!(distance.abs() < 1e-3 || hidden == (distance < 0.0), "round {round}");
                hidden_points += usize::from(hidden);
            }
        }
        assert!((5_000..19_000).contains(&hidden_points));
    }
}
