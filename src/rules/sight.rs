//! What can be seen from a point among walls, as an exact polygon.
//!
//! Each quarter turn is solved alone. Looking along +x, a wall's nearness `1 / x` is linear in
//! the slope `y / x`, so what is seen is the upper envelope of some line segments. Walls may cross,
//! and no light leaks where two meet.

use glam::{DVec2, Vec2};

use super::contour::{Corner, Edge};

/// Slopes closer than this are one ray; a gap so narrow is rounding, not a window.
const SLIVER: f64 = 1e-6;
/// A quarter turn with more than twice this many spans is coarsened into this many sectors.
const SECTORS: usize = 3072;
/// The most corners of an outline: two for each span of each quarter.
pub const MOST_CORNERS: usize = 2 * (2 * SECTORS) * 4;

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
        let is_beside = |side: f64| a.y * side >= a.x && b.y * side >= b.x;
        if is_beside(1.0) || is_beside(-1.0) {
            return None;
        }
        let (a, b) = if a.perp_dot(b) < 0.0 { (b, a) } else { (a, b) };
        let normal = -(b - a).perp() / a.perp_dot(b);
        let slope = |end: DVec2, behind: f64| if end.x > 0.0 { end.y / end.x } else { behind };
        let (from, to) = (slope(a, -1.0).max(-1.0), slope(b, 1.0).min(1.0));
        // A wall in line with the eye is seen edge on, and hides nothing.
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
    /// Writes the outline of what is seen from `eye`, out to a square of half side `range`.
    pub fn trace(
        &mut self,
        eye: DVec2,
        walls: &[[DVec2; 2]],
        range: f64,
        outline: &mut Vec<Corner>,
    ) {
        outline.clear();
        let horizon = Span { from: -1.0, to: 1.0, normal: DVec2::X / range };
        for facing in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y] {
            self.seen.clear();
            self.seen.push(horizon);
            for wall in walls {
                let [a, b] = wall
                    .map(|end| end - eye)
                    .map(|end| DVec2::new(facing.dot(end), facing.perp_dot(end)));
                if let Some(span) = Span::of_wall(a, b) {
                    self.block(span);
                }
            }
            self.seen.retain(|span| span.to - span.from > SLIVER);
            if self.seen.len() > 2 * SECTORS {
                self.coarsen();
            }
            for span in &self.seen {
                let along = if span.normal == horizon.normal { Edge::Plain } else { Edge::Wall };
                for (slope, edge) in [(span.from, Edge::Plain), (span.to, along)] {
                    let point = (eye + facing.rotate(span.point(slope))).as_vec2();
                    push_corner(outline, Corner { point, edge }, range as f32);
                }
            }
        }
    }

    /// Joins the spans that lie within one sector into one wall at the nearest of their depths,
    /// which hides a little more than they do and never less.
    fn coarsen(&mut self) {
        let sector =
            |slope: f64| (((slope + 1.0) / 2.0 * SECTORS as f64) as usize).min(SECTORS - 1);
        let depth = |span: &Span| span.point(span.from).x.min(span.point(span.to).x);
        self.seen.dedup_by(|span, last| {
            let joins = sector(last.from) == sector(span.to);
            if joins {
                last.normal = DVec2::X / depth(last).min(depth(span));
                last.to = span.to;
            }
            joins
        });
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

/// The step from a viewer to its eye: none, unless it stands on a wall. It then steps off to the
/// side that it faces, by just more than rounding. `walls` are about the viewer.
pub fn step_off_walls(position: Vec2, facing: impl Fn() -> Vec2, walls: &[[DVec2; 2]]) -> DVec2 {
    /// Radians from `facing`. The later ones serve when a wall runs that way.
    const TURNS: [f64; 7] = [0.0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2];
    // Two ulp, of the position or of a nearby wall's ends.
    let rounding = f64::from(2.0 * f32::EPSILON * position.abs().max_element().max(16.0));
    let is_clear = |eye: &DVec2| {
        walls.iter().all(|&[from, to]| {
            let along = (*eye - from).dot(to - from) / from.distance_squared(to).max(1e-300);
            eye.distance_squared(from.lerp(to, along.clamp(0.0, 1.0))) > rounding * rounding
        })
    };
    if is_clear(&DVec2::ZERO) {
        return DVec2::ZERO;
    }
    let step = facing().as_dvec2() * 8.0 * rounding;
    let mut steps = TURNS.into_iter().map(|turn| DVec2::from_angle(turn).rotate(step));
    steps.find(is_clear).unwrap_or(step)
}

/// Drops corners that repeat or lie on a straight run, since each costs every texel it is near.
fn push_corner(outline: &mut Vec<Corner>, corner: Corner, range: f32) {
    let tolerance = range * 1e-6;
    match *outline.as_slice() {
        [.., last] if last.point.distance_squared(corner.point) <= tolerance * tolerance => return,
        [.., before, last] if last.edge == corner.edge => {
            let (first, second) = (last.point - before.point, corner.point - last.point);
            let most = tolerance * tolerance * (first + second).length_squared();
            let straight = first.perp_dot(second).powi(2) <= most;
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
    use crate::rules::contour;

    fn is_hidden(walls: &[[DVec2; 2]], target: DVec2) -> bool {
        walls.iter().any(|&[a, b]| {
            target.perp_dot(a) * target.perp_dot(b) < 0.0
                && (b - a).perp_dot(-a) * (b - a).perp_dot(target - a) < 0.0
        })
    }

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
            sight.trace(DVec2::ZERO, &walls, 10.0, &mut outline);
            for target in (0..100).map(|_| point(19.9)) {
                let hidden = is_hidden(&walls, target);
                let distance = contour::distance(&outline, target);
                assert!(distance.abs() < 1e-3 || hidden == (distance < 0.0), "round {round}");
                hidden_points += usize::from(hidden);
            }
        }
        assert!((5_000..19_000).contains(&hidden_points));
    }

    #[test]
    fn a_fence_of_countless_posts_is_coarsened_and_leaks_nothing() {
        // One long wall, and then posts with gaps between them, all in one quarter.
        let posts = (0..4000).map(|post| {
            let y = f64::from(post) / 1000.0;
            [DVec2::new(5.0, y), DVec2::new(5.0, y + 0.0005)]
        });
        let walls: Vec<_> = posts.chain([[DVec2::new(2.0, -2.0), DVec2::new(8.0, -1.0)]]).collect();
        let mut outline = Vec::new();
        Sight::default().trace(DVec2::ZERO, &walls, 10.0, &mut outline);
        assert!(outline.len() <= MOST_CORNERS / 4, "{}", outline.len());

        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..300 {
            let target = DVec2::new(random.f64(), 2.0 * random.f64() - 1.0) * 9.0;
            let is_seen = contour::distance(&outline, target) > 0.0;
            let is_behind_posts = target.x > 5.0 && (0.0..0.8).contains(&(target.y / target.x));
            match is_hidden(&walls, target) {
                true => assert!(!is_seen, "{target}"),
                false => assert!(is_seen || is_behind_posts, "{target}"),
            }
        }
    }
}
