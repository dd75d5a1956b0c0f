//! Pictures laid over the world from above.

use glam::{DVec2, FloatExt, UVec2, Vec2};

use crate::scene::{Filter, Rect};

/// A rectangle of the world's x and z.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Area {
    pub min: Vec2,
    pub max: Vec2,
}

impl Area {
    pub const EVERYWHERE: Self = Self { min: Vec2::MIN, max: Vec2::MAX };
    pub const NOWHERE: Self = Self { min: Vec2::MAX, max: Vec2::MIN };

    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Self {
        let areas = points.into_iter().map(|point| Self { min: point, max: point });
        areas.fold(Self::NOWHERE, Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, metres: f32) -> Self {
        Self { min: self.min - metres, max: self.max + metres }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }
}

/// Where a picture's texels lie. In `f64`, so that a far-off one is as exact as a near one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Planar {
    /// The -x, -z corner.
    pub corner: DVec2,
    /// Metres along a texel.
    pub texel: DVec2,
    pub resolution: UVec2,
    pub filter: Filter,
}

impl Planar {
    pub fn new(center: DVec2, size: Vec2, resolution: UVec2, filter: Filter) -> Self {
        let size = size.as_dvec2();
        Self {
            corner: center - size / 2.0,
            texel: size / resolution.as_dvec2(),
            resolution,
            filter,
        }
    }

    /// In texels, with the first texel's centre at zero.
    pub fn texel_position(&self, point: Vec2) -> DVec2 {
        (point.as_dvec2() - self.corner) / self.texel - 0.5
    }

    pub fn center_of(&self, texel: UVec2) -> DVec2 {
        self.corner + (texel.as_dvec2() + 0.5) * self.texel
    }

    /// The texels whose centres lie in `area`.
    pub fn texels_in(&self, area: Area) -> Option<Rect> {
        // Casts round down and stop at zero, for much less than `floor` and `ceil` cost.
        let from_end = (self.resolution.as_dvec2() - self.texel_position(area.min)).as_uvec2();
        let first = self.resolution.saturating_sub(from_end);
        let end = (self.texel_position(area.max) + 1.0).as_uvec2().min(self.resolution);
        first.cmplt(end).all().then(|| Rect::new(first, end - first))
    }

    /// The texels that a sample anywhere in `area` may read.
    pub fn texels_read_in(&self, area: Area) -> Rect {
        let ends = [self.texel_position(area.min).floor(), self.texel_position(area.max).ceil()];
        let [first, last] = ends.map(|position| position.as_uvec2().min(self.resolution - 1));
        Rect::new(first, last - first + 1)
    }

    /// Where a sample may read `rect`. Past an edge texel, that area has no end.
    pub fn area_of(&self, rect: Rect) -> Area {
        let min = (self.center_of(rect.origin) - self.texel).as_vec2();
        let max = self.center_of(rect.end()).as_vec2();
        Area {
            min: Vec2::select(rect.origin.cmpeq(UVec2::ZERO), Vec2::MIN, min),
            max: Vec2::select(rect.end().cmpge(self.resolution), Vec2::MAX, max),
        }
    }

    /// The texels that a sample at `point` filters, clamped to the edge.
    pub fn taps(&self, point: Vec2) -> Taps {
        let last = self.resolution - 1;
        let position = self.texel_position(point).max(DVec2::ZERO).min(last.as_dvec2());
        if self.filter == Filter::Nearest {
            return Taps { texels: [(position + 0.5).as_uvec2(); 4], fraction: Vec2::ZERO };
        }
        let first = position.as_uvec2();
        let steps = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];
        Taps {
            texels: steps.map(|step| (first + step).min(last)),
            fraction: (position - first.as_dvec2()).as_vec2(),
        }
    }

    /// Filters the values of `texel`.
    pub fn sample(&self, point: Vec2, texel: impl Fn(UVec2) -> f32) -> f32 {
        let taps = self.taps(point);
        taps.filter(taps.texels.map(texel))
    }
}

pub struct Taps {
    /// In reading order.
    pub texels: [UVec2; 4],
    fraction: Vec2,
}

impl Taps {
    pub fn filter(&self, [a, b, c, d]: [f32; 4]) -> f32 {
        a.lerp(b, self.fraction.x).lerp(c.lerp(d, self.fraction.x), self.fraction.y)
    }
}
