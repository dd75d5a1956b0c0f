//! Exact distances to painted shapes, positive inside. `paint.comp` repeats them.

use glam::{Vec2, Vec4};

use super::{contour::Points, planar::Area};
use crate::scene::{Outline, Shape};

impl Shape {
    /// Turns a world offset into the outline's own x and z, with [`Vec2::rotate`].
    pub(crate) fn unturn(&self) -> Vec2 {
        Vec2::from_angle(self.rotation)
    }

    /// The distances at four offsets from its position, as if nothing stopped it.
    #[inline]
    pub(crate) fn distances(&self, offsets: Points) -> Vec4 {
        if let Outline::Circle { radius } = self.outline {
            return radius - offsets.lengths();
        }
        let unturn = self.unturn();
        let own = |lane| unturn.rotate(Vec2::new(offsets.x[lane], offsets.z[lane]));
        std::array::from_fn(|lane| self.outline.distance(own(lane))).into()
    }

    /// Whether the order of drawing matters to it.
    pub(crate) fn joins(&self) -> bool {
        self.subtract || self.smooth > 0.0
    }

    /// The farthest that its outline lies from its position.
    pub(crate) fn range(&self) -> f32 {
        match &self.outline {
            Outline::Circle { radius } | Outline::Cone { radius, .. } => *radius,
            Outline::Capsule { to, radius } => to.length() + radius,
            Outline::Box { size } => size.length() / 2.0,
            Outline::Polygon { points } => points.iter().map(|it| it.length()).fold(0.0, f32::max),
        }
    }

    pub(crate) fn area(&self) -> Area {
        let world = |point: Vec2| self.position + Vec2::from_angle(-self.rotation).rotate(point);
        match &self.outline {
            Outline::Circle { radius } | Outline::Cone { radius, .. } => {
                Area::around([self.position]).grown(*radius)
            }
            Outline::Capsule { to, radius } => {
                Area::around([self.position, world(*to)]).grown(*radius)
            }
            Outline::Box { size } => {
                let flipped = *size * Vec2::new(1.0, -1.0);
                Area::around([*size, -*size, flipped, -flipped].map(|corner| world(corner / 2.0)))
            }
            Outline::Polygon { points } => Area::around(points.iter().copied().map(world)),
        }
    }
}

impl Outline {
    pub(crate) fn distance(&self, point: Vec2) -> f32 {
        match self {
            Self::Circle { radius } => radius - point.length(),
            Self::Capsule { to, radius } => radius - from_segment(point, *to).length(),
            Self::Box { size } => {
                let past = point.abs() - *size / 2.0;
                -(past.max(Vec2::ZERO).length() + past.max_element().min(0.0))
            }
            Self::Cone { radius, half_angle } => {
                // Folded about its axis, which then lies along +x.
                let point = Vec2::new(-point.y, point.x.abs());
                let edge = Vec2::from_angle(*half_angle);
                let to_edge = from_segment(point, edge * *radius).length();
                let to_arc = radius - point.length();
                if edge.perp_dot(point) > 0.0 { -to_edge } else { to_arc.min(to_edge) }
            }
            Self::Polygon { points } => polygon_distance(points, point),
        }
    }
}

/// Inside is by the even-odd rule.
pub fn polygon_distance(corners: &[Vec2], point: Vec2) -> f32 {
    let (mut nearest, mut inside) = (f32::MAX, false);
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        nearest = nearest.min(from_segment(point - from, to - from).length_squared());
        inside ^= crosses_ray(from, to, point);
    }
    if inside { nearest.sqrt() } else { -nearest.sqrt() }
}

/// Whether the edge between two corners crosses the ray from `point` along +x.
pub fn crosses_ray(from: Vec2, to: Vec2, point: Vec2) -> bool {
    let edge = to - from;
    let straddles = (from.y > point.y) != (to.y > point.y);
    straddles && (edge.perp_dot(point - from) > 0.0) == (edge.y > 0.0)
}

/// From the nearest point of the segment between the origin and `end`.
pub fn from_segment(point: Vec2, end: Vec2) -> Vec2 {
    point - end * (point.dot(end) / end.length_squared().max(1e-20)).clamp(0.0, 1.0)
}

/// `max`, rounded where the two are within `smooth` of each other.
pub fn smooth_max(a: Vec4, b: Vec4, smooth: f32) -> Vec4 {
    let overlap = (smooth - (a - b).abs()).max(Vec4::ZERO);
    a.max(b) + overlap * overlap / (4.0 * smooth).max(1e-20)
}
