//! A floor plan between two heights.

use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3};

use super::{
    Aabb, check,
    error::{Result, SceneError},
    limits,
};

/// A simple polygon, concave or not, drawn out along y.
///
/// ```
/// use zonelight::{Prism, Transform, Zone};
///
/// let corner = [[0.0, 0.0], [12.0, 0.0], [12.0, 9.0], [8.0, 9.0], [8.0, 4.0], [0.0, 4.0]];
/// let corridor = Zone::shaped(Transform::default(), Prism::new(corner, [0.0, 3.0])?);
/// assert_eq!(corridor.volume(), 204.0);
/// # Ok::<(), zonelight::SceneError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Prism {
    points: Arc<[Vec2]>,
    bounds: Aabb,
    area: f64,
}

impl Prism {
    /// `points` are x and z, in either winding; the first may be repeated at the end. `heights`
    /// are the least and greatest y.
    ///
    /// It refuses a polygon that crosses or touches itself, or has no area.
    pub fn new(
        points: impl IntoIterator<Item = impl Into<Vec2>>,
        heights: [f32; 2],
    ) -> std::result::Result<Self, SceneError> {
        let [low, high] = heights;
        check::coordinate("heights", heights)?;
        check::that(low <= high, "heights", heights, "the lower first")?;

        let points = distinct_corners(points)?;
        check_simple(&points)?;
        let first = points[0].as_dvec2();
        let twice_area: f64 = sides(&points)
            .map(|[a, b]| (a.as_dvec2() - first).perp_dot(b.as_dvec2() - first))
            .sum();
        check::that(twice_area != 0.0, "points", format_args!("a line"), "a polygon")?;

        let corners = points.iter().flat_map(|at| heights.map(|y| Vec3::new(at.x, y, at.y)));
        let bounds = corners.fold(Aabb::EMPTY, Aabb::including);
        Ok(Self { points: points.into(), bounds, area: twice_area.abs() / 2.0 })
    }

    /// The polygon's corners, without repeats.
    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    /// The least and greatest y.
    pub fn heights(&self) -> [f32; 2] {
        [self.bounds.min.y, self.bounds.max.y]
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.bounds
    }

    pub(crate) fn volume(&self) -> f64 {
        self.area * (f64::from(self.bounds.max.y) - f64::from(self.bounds.min.y))
    }

    pub(crate) fn sides(&self) -> impl Iterator<Item = [Vec2; 2]> {
        sides(&self.points)
    }
}

fn sides(points: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> + Clone {
    (0..points.len()).map(|index| [points[index], points[(index + 1) % points.len()]])
}

fn distinct_corners(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Vec<Vec2>> {
    let most = limits::PRISM_POINTS;
    let mut corners = Vec::new();
    for point in points.into_iter().map(Into::into) {
        check::coordinate("points", point)?;
        let closes = corners.first() == Some(&point);
        if corners.last() != Some(&point) {
            corners.push(point);
        }
        let fits = corners.len() <= most + usize::from(closes);
        let allowed = format_args!("at most {most}");
        check::that(fits, "points", format_args!("a list of too many"), allowed)?;
    }
    if corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    let count = corners.len();
    check::that(count >= 3, "points", format_args!("a list of {count} corner(s)"), "3 or more")?;
    Ok(corners)
}

fn check_simple(points: &[Vec2]) -> Result {
    let last = points.len() - 1;
    for (index, side) in sides(points).enumerate() {
        // Each side meets its two neighbours, and must meet no other.
        let end = if index == 0 { last } else { last + 1 };
        let mut others = sides(points).take(end).skip(index + 2);
        if let Some(other) = others.find(|&other| meet(side, other)) {
            let [[a, b], [c, d]] = [side, other];
            let value = format_args!("a polygon whose side {a} to {b} meets its side {c} to {d}");
            return Err(check::invalid("points", value, "one that does not cross itself"));
        }
    }
    Ok(())
}

/// Whether two segments share a point.
fn meet(first: [Vec2; 2], second: [Vec2; 2]) -> bool {
    let [first, second] = [first, second].map(|ends| ends.map(|end| end.as_dvec2()));
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| {
        let reaches = a.min(b).cmple(c.max(d)).all();
        reaches && (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) <= 0.0
    };
    straddles(first, second) && straddles(second, first)
}
