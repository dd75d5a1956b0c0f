//! The triangles of a convex hull.
//!
//! Points are snapped to a fine grid, on which the side of a plane that one lies on is known
//! exactly. So the many coplanar points of a modelled mesh cannot tear the hull.

use std::collections::BTreeSet;

use glam::{I64Vec3, Vec3};

use super::Aabb;

/// Steps of the grid along the points' longest side. A cross product then fits 64 bits.
const GRID: f64 = (1 << 30) as f64;

pub enum Failure {
    Flat,
    TooManyCorners,
}

struct Triangle {
    /// Anticlockwise from outside.
    corners: [usize; 3],
    first: I64Vec3,
    normal: I64Vec3,
    /// Points beyond it that are not yet in the hull. Each is listed by one triangle.
    outside: Vec<usize>,
}

impl Triangle {
    fn new(points: &[I64Vec3], corners: [usize; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| points[corner]);
        Self { corners, first: a, normal: (b - a).cross(c - a), outside: Vec::new() }
    }

    /// Grid steps above its plane. The sign is exact.
    fn height(&self, point: I64Vec3) -> f64 {
        let from_first = point - self.first;
        let term = |axis| i128::from(self.normal[axis]) * i128::from(from_first[axis]);
        (term(0) + term(1) + term(2)) as f64 / self.normal.as_dvec3().length().max(1.0)
    }
}

/// Indices into `points`, whose box is `bounds`. A point within `tolerance` of the hull adds
/// nothing to it.
pub fn triangles(
    points: &[Vec3],
    bounds: Aabb,
    tolerance: f64,
    most_corners: usize,
) -> Result<Vec<[usize; 3]>, Failure> {
    let scale = GRID / f64::from(bounds.size().max_element());
    let snapped = |point: &Vec3| ((point.as_dvec3() - bounds.min.as_dvec3()) * scale).as_i64vec3();
    let points: Vec<_> = points.iter().map(snapped).collect();
    let tolerance = tolerance * scale;

    let mut hull = first_tetrahedron(&points, tolerance).ok_or(Failure::Flat)?;
    share_out(&points, 0..points.len(), &mut hull, tolerance);
    for _ in 0..most_corners {
        let apex = hull.iter().find_map(|triangle| {
            farthest(triangle.outside.iter().copied(), |point| triangle.height(points[point]))
        });
        let Some(apex) = apex else {
            return Ok(hull.into_iter().map(|triangle| triangle.corners).collect());
        };
        let seen: Vec<_> = hull.extract_if(.., |it| it.height(points[apex]) > 0.0).collect();
        let edges_of = |it: &Triangle| [0, 1, 2].map(|i| [it.corners[i], it.corners[(i + 1) % 3]]);
        let edges: BTreeSet<_> = seen.iter().flat_map(edges_of).collect();
        let horizon = edges.iter().filter(|&&[a, b]| !edges.contains(&[b, a]));

        let kept = hull.len();
        hull.extend(horizon.map(|&[a, b]| Triangle::new(&points, [a, b, apex])));
        let orphans = seen.into_iter().flat_map(|triangle| triangle.outside);
        share_out(&points, orphans, &mut hull[kept..], tolerance);
    }
    Err(Failure::TooManyCorners)
}

fn farthest(points: impl Iterator<Item = usize>, distance: impl Fn(usize) -> f64) -> Option<usize> {
    points.max_by(|&a, &b| distance(a).total_cmp(&distance(b)))
}

fn first_tetrahedron(points: &[I64Vec3], tolerance: f64) -> Option<Vec<Triangle>> {
    let all = || 0..points.len();
    let between = |from: usize, to: usize| (points[to] - points[from]).as_dvec3();
    let a = farthest(all(), |point| between(0, point).length())?;
    let b = farthest(all(), |point| between(a, point).length())?;
    let c = farthest(all(), |point| between(a, b).cross(between(a, point)).length())?;
    let base = Triangle::new(points, [a, b, c]);
    let d = farthest(all(), |point| base.height(points[point]).abs())?;

    let height = base.height(points[d]);
    let [b, c] = if height > 0.0 { [c, b] } else { [b, c] };
    let faces = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]];
    (height.abs() > tolerance).then(|| faces.map(|corners| Triangle::new(points, corners)).into())
}

/// Lists each point with the first triangle that it lies beyond, if any.
fn share_out(
    points: &[I64Vec3],
    loose: impl Iterator<Item = usize>,
    triangles: &mut [Triangle],
    tolerance: f64,
) {
    for point in loose {
        if let Some(under) = triangles.iter_mut().find(|it| it.height(points[point]) > tolerance) {
            under.outside.push(point);
        }
    }
}
