//! Draws shapes on four texels of a map at a time, as `paint.comp` does.

use glam::{DVec2, Vec4};

use super::{
    contour::{Points, WallRamp},
    outline::smooth_max,
    painting::Painting,
    planar::Area,
};
use crate::scene::{LightMask, Scene, Shape, ShapeId};

/// The distance that a canvas starts from: dark, and far from any shape.
const UNPAINTED: f32 = -1e9;

pub struct Brush<'a> {
    pub scene: &'a Scene,
    pub painting: &'a Painting,
    /// That of the map.
    pub ramp: WallRamp,
    /// A shape is left out of a texel that is more than this many metres outside it.
    pub reach: f32,
}

impl Brush<'_> {
    /// Metres to the line at `points`, before any shape is drawn.
    pub fn underlay(&self, mask: &LightMask, points: [DVec2; 4]) -> Vec4 {
        let read = |point: DVec2| mask.read_texture(self.scene, point.as_vec2());
        points.map(|point| read(point).unwrap_or(UNPAINTED)).into()
    }

    /// Whether a shape is known, without tracing, to reach `depth` metres past all of `points`,
    /// which are the corners of a rectangle in reading order.
    pub fn plainly_covers(&self, id: ShapeId, points: [DVec2; 4], depth: f32) -> bool {
        let shape = &self.scene.shapes[id];
        let sight_lines =
            || Area::around([shape.position, points[0].as_vec2(), points[3].as_vec2()]);
        shape.distances(offsets_from(shape, points)).cmpgt(Vec4::splat(depth)).all()
            && self.painting.is_clear(self.scene, id, sight_lines().grown(depth))
    }

    /// Shapes that join must be drawn in order.
    pub fn draw(&self, painted: Vec4, id: ShapeId, points: [DVec2; 4]) -> Vec4 {
        let shape = &self.scene.shapes[id];
        let offsets = offsets_from(shape, points);
        let uncut = shape.distances(offsets);
        if !shape.joins() && uncut.cmple(painted).all() {
            return painted;
        }
        let [own] =
            self.painting.stroke(self.scene, id).cut([uncut], &[offsets], self.ramp, f32::INFINITY);
        let sign = if shape.subtract { -1.0 } else { 1.0 };
        let joined = sign * smooth_max(sign * painted, own, shape.smooth);
        // Binning drops a shape at this same distance, so the bins never change the result.
        Vec4::select(own.cmplt(Vec4::splat(-(self.reach + shape.smooth))), painted, joined)
    }
}

fn offsets_from(shape: &Shape, points: [DVec2; 4]) -> Points {
    Points::new(points.map(|point| (point - shape.position.as_dvec2()).as_vec2()))
}
