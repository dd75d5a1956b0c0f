//! The edges of what a shape sees, and the distance to them. `paint.comp` repeats this.

use glam::{BVec4A, DVec2, Vec2, Vec4};

use super::planar::Area;

/// What leads to a corner. `EDGE_*` in `paint.comp`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Edge {
    /// The edge of a shadow, or the end of the shape's range.
    Plain = 0,
    Wall = 1,
    /// Nothing: the corner starts a loop, which will end with the same point.
    Start = 2,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Corner {
    pub point: Vec2,
    pub edge: Edge,
}

/// Four points, as a vector for each axis.
#[derive(Debug, Clone, Copy, Default)]
pub struct Points {
    pub x: Vec4,
    pub z: Vec4,
}

impl Points {
    pub fn new(points: [Vec2; 4]) -> Self {
        Self { x: points.map(|it| it.x).into(), z: points.map(|it| it.y).into() }
    }

    fn area(all: &[Self]) -> Area {
        let least = |axis: fn(&Self) -> Vec4| all.iter().map(axis).fold(Vec4::MAX, Vec4::min);
        Area {
            min: Vec2::new(least(|it| it.x).min_element(), least(|it| it.z).min_element()),
            max: -Vec2::new(least(|it| -it.x).min_element(), least(|it| -it.z).min_element()),
        }
    }

    pub fn lengths(self) -> Vec4 {
        square_roots(self.x * self.x + self.z * self.z)
    }
}

/// The compiler makes one instruction of this.
fn square_roots(squares: Vec4) -> Vec4 {
    squares.to_array().map(f32::sqrt).into()
}

/// Makes a map's line sharp at walls, however soft it is elsewhere, by steepening the distance.
/// The steep part is linear across any texel that a wall cuts, so the line stays on the wall.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WallRamp {
    /// Metres from a wall over which the distance is steep: a texel's diagonal.
    pub run: f32,
    /// Metres that it gains there.
    pub rise: f32,
}

impl WallRamp {
    pub fn new(texel: DVec2, blend_width: f32) -> Self {
        let run = texel.length() as f32;
        Self { run, rise: blend_width.max(run) }
    }

    /// The distances to `contour`, positive inside by the even-odd rule. Many points at once share
    /// the work on each edge. One that is past `depth` metres may come out as any that is.
    pub fn distances<const N: usize>(
        &self,
        contour: &[Corner],
        points: &[Points; N],
        depth: f32,
    ) -> [Vec4; N] {
        let near = Points::area(points).grown(depth + self.rise);
        let far = Vec4::splat(1e30);
        let mut walks = [Walk { to_edge: far, to_wall: far, inside: BVec4A::FALSE }; N];
        let mut last = contour.last().map_or(Vec2::ZERO, |corner| corner.point);
        for &Corner { point, edge } in contour {
            let from = std::mem::replace(&mut last, point);
            // An edge far to the +x side still decides what is inside.
            let (low, high) = (from.min(point), from.max(point));
            let matters = (high.y >= near.min.y) & (low.y <= near.max.y) & (high.x >= near.min.x);
            if matters && edge != Edge::Start {
                let segment = Segment::new(from, point, edge);
                walks
                    .iter_mut()
                    .zip(points)
                    .for_each(|(walk, &points)| walk.pass(&segment, points));
            }
        }
        walks.map(|walk| {
            let to_edge = square_roots(walk.to_edge);
            // A shadow's edge is sharp where it leaves a wall, and softens from there.
            let past_wall = square_roots(walk.to_wall) - to_edge;
            let share = (to_edge / (self.run + past_wall)).min(Vec4::ONE);
            let steepened = to_edge + share * (self.rise - past_wall).max(Vec4::ZERO);
            Vec4::select(walk.inside, steepened, -steepened)
        })
    }
}

/// An edge, with each number in all four lanes.
struct Segment {
    from: Points,
    end_z: Vec4,
    line: Points,
    /// Its dot product with an offset from `from` is the share of the way along.
    per_metre: Points,
    /// Added to a squared distance, to leave it out of the distance to a wall.
    unless_wall: Vec4,
}

impl Segment {
    #[inline]
    fn new(from: Vec2, to: Vec2, edge: Edge) -> Self {
        let [from, to] =
            [from, to].map(|end| Points { x: Vec4::splat(end.x), z: Vec4::splat(end.y) });
        let line = Points { x: to.x - from.x, z: to.z - from.z };
        let inverse = (line.x * line.x + line.z * line.z).max(Vec4::splat(1e-20)).recip();
        Self {
            from,
            end_z: to.z,
            line,
            per_metre: Points { x: line.x * inverse, z: line.z * inverse },
            unless_wall: Vec4::splat(f32::from(edge != Edge::Wall) * 1e30),
        }
    }
}

/// What a walk round a contour has found so far, for four points. Distances are squared.
#[derive(Clone, Copy)]
struct Walk {
    to_edge: Vec4,
    to_wall: Vec4,
    inside: BVec4A,
}

impl Walk {
    #[inline]
    fn pass(&mut self, segment: &Segment, points: Points) {
        let Segment { from, end_z, line, per_metre, unless_wall } = *segment;
        let (x, z) = (points.x - from.x, points.z - from.z);
        let along = (x * per_metre.x + z * per_metre.z).max(Vec4::ZERO).min(Vec4::ONE);
        let (off_x, off_z) = (x - along * line.x, z - along * line.z);
        let squared = off_x * off_x + off_z * off_z;
        self.to_edge = self.to_edge.min(squared);
        self.to_wall = self.to_wall.min(squared + unless_wall);

        // It crosses the ray along +x if the point lies between its ends, and to its left.
        let (is_before_start, is_before_end) = (z.cmplt(Vec4::ZERO), points.z.cmplt(end_z));
        let is_left = (z * line.x).cmpgt(x * line.z) ^ is_before_start;
        self.inside ^= (is_before_start ^ is_before_end) & is_left;
    }
}

/// The plain distance from one point.
#[cfg(test)]
pub fn distance(contour: &[Corner], point: DVec2) -> f32 {
    let points = [Points::new([point.as_vec2(); 4])];
    WallRamp { run: 1.0, rise: 0.0 }.distances(contour, &points, f32::INFINITY)[0].x
}
