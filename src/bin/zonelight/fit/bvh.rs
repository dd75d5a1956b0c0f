//! A bounding volume hierarchy over the level's triangles.

use std::ops::Range;

use zonelight::glam::Vec3;

const LEAF_TRIANGLES: usize = 8;
/// Faces nearer to each other than this, in metres, are in the same place.
pub const COINCIDENT: f32 = 1e-3;
/// How far past its edges a triangle is hit, as a share of it, so that no ray slips through a seam.
const SEAM: f32 = 1e-5;

#[derive(Clone, Copy)]
pub struct Triangle {
    /// Anticlockwise, seen from the front.
    pub corners: [Vec3; 3],
    pub double_sided: bool,
}

#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub distance: f32,
    /// On the side that the ray came from.
    pub normal: Vec3,
    pub is_back: bool,
    pub double_sided: bool,
}

struct Node {
    bounds: Bounds,
    /// Empty unless it is a leaf.
    triangles: Range<u32>,
    /// The next node that is not inside this one.
    skip: u32,
}

#[derive(Default)]
pub struct Bvh {
    /// Depth first.
    nodes: Vec<Node>,
    triangles: Vec<Triangle>,
}

impl Triangle {
    /// Its length is twice the area.
    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a)
    }

    pub fn bounds(&self) -> Bounds {
        let [a, b, c] = self.corners;
        Bounds { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    /// Möller and Trumbore's test, from either side.
    fn hit(&self, origin: Vec3, direction: Vec3) -> Option<Hit> {
        let [a, b, c] = self.corners;
        let normal = self.normal();
        let facing = -direction.dot(normal);
        let swept = (origin - a).cross(direction);
        let u = swept.dot(c - a) / facing;
        let v = -swept.dot(b - a) / facing;
        (u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM).then(|| Hit {
            distance: (origin - a).dot(normal) / facing,
            normal: normal.normalize_or_zero() * facing.signum(),
            is_back: facing < 0.0,
            double_sided: self.double_sided,
        })
    }
}

impl Bounds {
    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

impl Bvh {
    pub fn new(mut triangles: Vec<Triangle>) -> Self {
        let mut nodes = Vec::new();
        if !triangles.is_empty() {
            build(&mut triangles, 0, &mut nodes);
        }
        Self { nodes, triangles }
    }

    pub fn bounds(&self) -> Option<Bounds> {
        self.nodes.first().map(|root| root.bounds)
    }

    /// The triangles whose own bounds overlap `bounds`.
    pub fn overlapping(&self, bounds: Bounds) -> impl Iterator<Item = &Triangle> {
        let near = self.leaves(move |node| node.overlaps(&bounds)).flatten();
        near.filter(move |triangle| triangle.bounds().overlaps(&bounds))
    }

    /// Every face that a ray crosses within `reach`, in no order. `direction` is of unit length.
    pub fn hits(&self, origin: Vec3, direction: Vec3, reach: f32) -> impl Iterator<Item = Hit> {
        // A finite reciprocal keeps NaN out of the slab test.
        let inverse = direction.recip().clamp(Vec3::splat(-1e20), Vec3::splat(1e20));
        let is_crossed = move |bounds: &Bounds| {
            let low = (bounds.min - COINCIDENT - origin) * inverse;
            let high = (bounds.max + COINCIDENT - origin) * inverse;
            low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(reach)
        };
        let near = self.leaves(is_crossed).flatten();
        let hits = near.filter_map(move |triangle| triangle.hit(origin, direction));
        hits.filter(move |hit| (0.0..=reach).contains(&hit.distance))
    }

    /// Of two faces that lie back to back, it is the one that faces the ray.
    pub fn first_hit(&self, origin: Vec3, direction: Vec3, reach: f32) -> Option<Hit> {
        let rank = |hit: &Hit| hit.distance + if hit.is_back { COINCIDENT } else { 0.0 };
        self.hits(origin, direction, reach).min_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    fn leaves(&self, is_wanted: impl Fn(&Bounds) -> bool) -> impl Iterator<Item = &[Triangle]> {
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(next)?;
                if !is_wanted(&node.bounds) {
                    next = node.skip as usize;
                    continue;
                }
                next += 1;
                let Range { start, end } = node.triangles;
                if start < end {
                    return Some(&self.triangles[start as usize..end as usize]);
                }
            }
        })
    }
}

/// Splits at the median of the longest axis. `first` is the index of `triangles[0]` in the whole.
fn build(triangles: &mut [Triangle], first: usize, nodes: &mut Vec<Node>) -> Bounds {
    let index = nodes.len();
    let mut bounds = triangles[0].bounds();
    nodes.push(Node { bounds, triangles: 0..0, skip: 0 });
    if triangles.len() <= LEAF_TRIANGLES {
        bounds = triangles.iter().map(Triangle::bounds).fold(bounds, Bounds::union);
        nodes[index].triangles = first as u32..(first + triangles.len()) as u32;
    } else {
        // A few of the triangles are enough to choose the axis.
        let samples = triangles.iter().step_by(triangles.len().div_ceil(32));
        let points = samples.map(|it| Bounds { min: it.corners[0], max: it.corners[0] });
        let spread = points.reduce(Bounds::union).unwrap_or(bounds);
        let axis = (spread.max - spread.min).max_position();
        let half = triangles.len() / 2;
        triangles
            .select_nth_unstable_by(half, |a, b| a.corners[0][axis].total_cmp(&b.corners[0][axis]));
        let (low, high) = triangles.split_at_mut(half);
        bounds = build(low, first, nodes).union(build(high, first + half, nodes));
    }
    nodes[index].bounds = bounds;
    nodes[index].skip = nodes.len() as u32;
    bounds
}
