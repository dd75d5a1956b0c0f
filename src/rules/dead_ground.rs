//! Dead ground: the land that hills and low walls hide from an eye, as closed loops.
//!
//! Rays go out all round, and past each end of every fence. Where two neighbours differ much, more
//! go between them. The ends of their hidden stretches are then joined from ray to ray, and the
//! loops that this makes are cut down to the few corners that matter.

use std::{f32::consts::TAU, ops::Range};

use glam::Vec2;

use super::{
    contour::{Corner, Edge},
    outline::from_segment,
    sightline::{Sightline, Stretch, Surroundings},
};

/// The most corners of all the loops. With more, they are drawn more coarsely.
pub const MOST_CORNERS: usize = 6000;
/// The range holds at least the first and at most the second of these many gaps between two rays
/// at its end. Between those, a gap is a texel of the height map.
const GAPS: [f32; 2] = [16.0, 160.0];
/// The same, on level ground, where a ray costs next to nothing.
const LEVEL_GAPS: f32 = 48.0;
/// How often the angle between two rays may be halved.
const HALVINGS: u32 = 4;
/// The share of a gap by which a loop may be moved, to drop a corner.
const TOLERANCE: f32 = 1.0 / 12.0;
/// Radians to each side of a fence's end.
const PAST_END: f32 = 1e-4;
/// Ground that is hidden to the end of the range is taken to be so for this many ranges.
const OPEN_RANGES: f32 = 4.0;

#[derive(Debug, Clone)]
struct Ray {
    angle: f32,
    direction: Vec2,
    stretches: Range<usize>,
}

/// One end of a stretch. Stretch `n` starts at vertex `2 n`, and ends at the next.
#[derive(Debug, Clone, Copy)]
struct Vertex {
    point: Vec2,
    kind: Kind,
    /// Along its loop, until that has been walked.
    next: Option<usize>,
}

/// Of a vertex, and of an edge between two that are alike.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Plain,
    Wall,
    /// Past the range.
    Open,
}

/// Scratch space, kept so that a steady frame allocates nothing.
#[derive(Debug, Default)]
pub struct DeadGround {
    sightline: Sightline,
    angles: Vec<f32>,
    stretches: Vec<Stretch>,
    vertices: Vec<Vertex>,
    /// The loops one after another. Each ends with its first vertex again.
    walked: Vec<Vertex>,
    loops: Vec<Range<usize>>,
    /// Metres between two rays at the end of the range.
    gap: f32,
}

impl DeadGround {
    pub fn trace(&mut self, around: &Surroundings<'_>, contour: &mut Vec<Corner>) {
        let gaps = around.terrain.map(|it| (around.range / it.texel()).clamp(GAPS[0], GAPS[1]));
        let gaps = gaps.unwrap_or(LEVEL_GAPS);
        self.gap = around.range / gaps;
        self.choose_angles(around, (TAU * gaps).ceil() as u32);

        self.stretches.clear();
        self.vertices.clear();
        let first = self.cast(around, self.angles[0]);
        let mut last = first.clone();
        for index in 1..self.angles.len() {
            let ray = self.cast(around, self.angles[index]);
            self.join(around, &last, &ray, HALVINGS);
            last = ray;
        }
        self.join(around, &last, &Ray { angle: first.angle + TAU, ..first }, HALVINGS);

        self.walk_loops();
        let mut tolerance = TOLERANCE * self.gap;
        loop {
            contour.clear();
            for vertices in &self.loops {
                simplify(&self.walked[vertices.clone()], tolerance, around.range, contour);
            }
            if contour.len() <= MOST_CORNERS {
                return;
            }
            tolerance *= 2.0;
        }
    }

    fn choose_angles(&mut self, around: &Surroundings<'_>, count: u32) {
        self.angles.clear();
        self.angles.extend((0..count).map(|ray| TAU * ray as f32 / count as f32));
        for end in around.fences.iter().flat_map(|fence| fence.ends) {
            let angle = (end - around.eye).to_angle();
            self.angles.extend([-PAST_END, PAST_END].map(|side| (angle + side).rem_euclid(TAU)));
        }
        self.angles.sort_unstable_by(f32::total_cmp);
        self.angles.dedup();
    }

    fn cast(&mut self, around: &Surroundings<'_>, angle: f32) -> Ray {
        let direction = Vec2::from_angle(angle);
        let first = self.stretches.len();
        self.sightline.cast(around, direction, &mut self.stretches);
        let vertex = |metres: f32, kind| {
            let point = around.eye + direction * metres.min(OPEN_RANGES * around.range);
            Vertex { point, kind, next: None }
        };
        for stretch in &self.stretches[first..] {
            let start = if stretch.starts_at_wall { Kind::Wall } else { Kind::Plain };
            let end = if stretch.end.is_finite() { Kind::Plain } else { Kind::Open };
            self.vertices.extend([vertex(stretch.start, start), vertex(stretch.end, end)]);
        }
        Ray { angle, direction, stretches: first..self.stretches.len() }
    }

    /// Draws the edges between two rays. Those at the starts of stretches run from `a` to `b`, and
    /// those at their ends run back.
    fn join(&mut self, around: &Surroundings<'_>, a: &Ray, b: &Ray, halvings: u32) {
        if self.are_alike(a, b) {
            for (on_a, on_b) in a.stretches.clone().zip(b.stretches.clone()) {
                self.join_group(on_a..on_a + 1, on_b..on_b + 1);
            }
        } else if halvings > 0 && a.direction.distance(b.direction) > 4.0 * PAST_END {
            let middle = self.cast(around, (a.angle + b.angle) / 2.0);
            self.join(around, a, &middle, halvings - 1);
            self.join(around, &middle, b, halvings - 1);
        } else {
            self.join_overlaps(a.stretches.clone(), b.stretches.clone());
        }
    }

    fn are_alike(&self, a: &Ray, b: &Ray) -> bool {
        let is_near = |a: f32, b: f32| a == b || (a - b).abs() <= self.gap;
        let [a, b] = [a, b].map(|ray| &self.stretches[ray.stretches.clone()]);
        a.len() == b.len()
            && a.iter().zip(b).all(|(a, b)| {
                a.starts_at_wall == b.starts_at_wall
                    && is_near(a.start, b.start)
                    && is_near(a.end, b.end)
            })
    }

    /// Joins each group of stretches that overlap from one ray to the other.
    fn join_overlaps(&mut self, mut a: Range<usize>, mut b: Range<usize>) {
        while !a.is_empty() || !b.is_empty() {
            let (first_a, first_b) = (a.start, b.start);
            let mut group_end = None;
            loop {
                let start = |left: &Range<usize>| match left.is_empty() {
                    true => f32::INFINITY,
                    false => self.stretches[left.start].start,
                };
                let nearer = if start(&a) <= start(&b) { &mut a } else { &mut b };
                if start(nearer) >= group_end.unwrap_or(f32::INFINITY) {
                    break;
                }
                group_end = Some(self.stretches[nearer.start].end.max(group_end.unwrap_or(0.0)));
                nearer.start += 1;
            }
            self.join_group(first_a..a.start, first_b..b.start);
        }
    }

    /// What is on only one of the rays is closed off along that ray.
    fn join_group(&mut self, a: Range<usize>, b: Range<usize>) {
        let (start, end) = (|stretch: usize| 2 * stretch, |stretch: usize| 2 * stretch + 1);
        let mut link = |from: usize, to: usize| self.vertices[from].next = Some(to);
        a.clone().skip(1).for_each(|stretch| link(start(stretch), end(stretch - 1)));
        b.clone().skip(1).for_each(|stretch| link(end(stretch - 1), start(stretch)));
        if b.is_empty() {
            link(start(a.start), end(a.end - 1));
        } else if a.is_empty() {
            link(end(b.end - 1), start(b.start));
        } else {
            link(start(a.start), start(b.start));
            link(end(b.end - 1), end(a.end - 1));
        }
    }

    fn walk_loops(&mut self) {
        self.walked.clear();
        self.loops.clear();
        for mut vertex in 0..self.vertices.len() {
            let first = self.walked.len();
            while let Some(next) = self.vertices[vertex].next.take() {
                self.walked.push(self.vertices[vertex]);
                vertex = next;
            }
            if self.walked.len() > first {
                self.walked.push(self.walked[first]);
                self.loops.push(first..self.walked.len());
            }
        }
    }
}

/// Adds a loop to `contour`, unless it is thinner than `tolerance`.
fn simplify(vertices: &[Vertex], tolerance: f32, range: f32, contour: &mut Vec<Corner>) {
    let (low, high) = vertices.iter().fold((Vec2::MAX, Vec2::MIN), |(low, high), vertex| {
        (low.min(vertex.point), high.max(vertex.point))
    });
    if low.distance(high) < tolerance {
        return;
    }
    let first = contour.len();
    contour.push(Corner { point: vertices[0].point, edge: Edge::Start });
    let kind_of = |pair: &[Vertex]| match pair[0].kind == pair[1].kind {
        true => pair[0].kind,
        false => Kind::Plain,
    };
    let mut rest = vertices;
    while rest.len() > 1 {
        let kind = kind_of(rest);
        let edges = rest.windows(2).take_while(|pair| kind_of(pair) == kind).count();
        let (edge, tolerance) = match kind {
            Kind::Plain => (Edge::Plain, tolerance),
            Kind::Wall => (Edge::Wall, tolerance / 4.0),
            Kind::Open => (Edge::Plain, range),
        };
        simplify_run(&rest[..=edges], edge, tolerance, contour);
        rest = &rest[edges..];
    }
    // The start, and three edges.
    if contour.len() - first < 4 {
        contour.truncate(first);
    }
}

/// Douglas and Peucker's method. It adds all but the run's first vertex.
fn simplify_run(run: &[Vertex], edge: Edge, tolerance: f32, contour: &mut Vec<Corner>) {
    let (from, to) = (run[0].point, run[run.len() - 1].point);
    let strayed = |index: usize| from_segment(run[index].point - from, to - from).length_squared();
    let inner = (1..run.len() - 1).map(|index| (index, strayed(index)));
    match inner.max_by(|a, b| a.1.total_cmp(&b.1)) {
        Some((farthest, squared)) if squared > tolerance * tolerance => {
            simplify_run(&run[..=farthest], edge, tolerance, contour);
            simplify_run(&run[farthest..], edge, tolerance, contour);
        }
        _ => contour.push(Corner { point: to, edge }),
    }
}
