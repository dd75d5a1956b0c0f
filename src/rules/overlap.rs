//! Whether a box overlaps a zone's shape, in the zone's space. `overlap.glsl` is the GPU's side.

use glam::{Mat3, Vec3, Vec3Swizzles, Vec4Swizzles};

use super::facets::Facets;
use crate::scene::Aabb;

/// After this many, a curved shape is far nearer than a centimetre, and counts as touched.
const MOST_GJK_STEPS: usize = 32;

/// Its edges may be sheared or of no length.
#[derive(Clone, Copy)]
pub struct LocalBox {
    pub center: Vec3,
    pub half_edges: [Vec3; 3],
}

impl LocalBox {
    /// From the centre to the farthest corner along `toward`.
    fn farthest(&self, toward: Vec3) -> Vec3 {
        self.half_edges.iter().map(|&edge| if edge.dot(toward) < 0.0 { -edge } else { edge }).sum()
    }

    /// The separating axis test, on the cross product of each two of the boxes' six edges.
    pub fn overlaps_box(&self, other: Aabb) -> bool {
        let [a, b, c] = self.half_edges;
        let [to_min, to_max] = [other.min - self.center, other.max - self.center];
        let separates = |axis: Vec3| {
            let radius = axis.dot(a).abs() + axis.dot(b).abs() + axis.dot(c).abs();
            let [low, high] = [axis * to_min, axis * to_max];
            low.min(high).element_sum() > radius || low.max(high).element_sum() < -radius
        };
        let edges = [Vec3::X, Vec3::Y, Vec3::Z, a, b, c];
        !(0..6).any(|i| (0..i).any(|j| separates(edges[i].cross(edges[j]))))
    }

    /// For a box that reaches between the `heights`. Its part there either meets a wall, or lies
    /// wholly on one side of them all.
    pub fn overlaps_prism(&self, walls: &Facets, heights: [f32; 2], tolerance: f32) -> bool {
        let [low, high] = heights;
        let upward = self.farthest(Vec3::Y);
        let rise = self.center.y.clamp(low, high) - self.center.y;
        let between = self.center + upward * (rise / upward.y.max(1e-20)).clamp(-1.0, 1.0);
        walls.past_polygon(between.xz()) <= 0.0
            || walls.faces().iter().any(|wall| {
                let (along, length) = (wall.zw() - wall.xy()).normalize_and_length();
                let turn = Mat3::from_cols_array_2d(&[
                    [along.x, 0.0, -along.y],
                    [0.0, 1.0, 0.0],
                    [along.y, 0.0, along.x],
                ]);
                let turned = Self {
                    center: turn * (self.center - Vec3::new(wall.x, 0.0, wall.y)),
                    half_edges: self.half_edges.map(|edge| turn * edge),
                };
                let min = [-tolerance, low, -tolerance];
                turned.overlaps_box(Aabb::new(min, [length + tolerance, high, tolerance]))
            })
    }

    /// GJK. `farthest` gives the shape's farthest point in a direction. The two are apart only
    /// once a plane is found between them, so a contact is never missed.
    pub fn overlaps_convex(&self, tolerance: f32, farthest: impl Fn(Vec3) -> Vec3) -> bool {
        let of_difference = |toward| (farthest(toward) - self.center) + self.farthest(toward);
        let mut simplex = Simplex::at(of_difference(Vec3::Y));
        for _ in 0..MOST_GJK_STEPS {
            let distance = simplex.nearest.length();
            if distance <= tolerance {
                break;
            }
            let toward = simplex.nearest / -distance;
            let corner = of_difference(toward);
            if corner.dot(toward) < -tolerance {
                return false;
            }
            simplex = simplex.with(corner);
        }
        true
    }
}

/// A point, edge or triangle within the difference of two shapes, which holds the origin if they
/// overlap.
#[derive(Clone, Copy)]
struct Simplex {
    /// Repeated, if it has fewer than three.
    corners: [Vec3; 3],
    is_triangle: bool,
    /// Its nearest point to the origin.
    nearest: Vec3,
}

impl Simplex {
    fn at(corner: Vec3) -> Self {
        Self { corners: [corner; 3], is_triangle: false, nearest: corner }
    }

    /// The part nearest the origin, of this and a new corner.
    fn with(self, a: Vec3) -> Self {
        let [b, c, d] = self.corners;
        let volumes =
            [[a, b, c], [a, c, d], [a, d, b], [b, d, c]].map(|[p, q, r]| p.dot(q.cross(r)));
        let encloses = volumes.iter().all(|&volume| volume * volumes[0].signum() > 0.0);
        if self.is_triangle && encloses {
            return Self::at(Vec3::ZERO);
        }

        let mut best = Self::at(a);
        let mut offer = |other: Self| {
            if other.nearest.length_squared() < best.nearest.length_squared() {
                best = other;
            }
        };
        for [p, q] in [[b, c], [c, d], [d, b]] {
            // Cross products keep the direction true where a long edge passes near the origin.
            let edge = (p - a).normalize_or_zero();
            if a.dot(edge) < 0.0 && p.dot(edge) > 0.0 {
                let nearest = edge.cross(a.cross(edge));
                offer(Self { corners: [a, p, p], is_triangle: false, nearest });
            }
            let normal = edge.cross(q - a).normalize_or_zero();
            if [[a, p], [p, q], [q, a]].iter().all(|[u, v]| u.cross(v - u).dot(normal) > 0.0) {
                let nearest = normal * a.dot(normal);
                offer(Self { corners: [a, p, q], is_triangle: p != q, nearest });
            }
        }
        best
    }
}
