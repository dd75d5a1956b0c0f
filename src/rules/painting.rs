//! A scene's shapes as the painter sees them: in order, bounded, and cut by walls.

use glam::{DVec2, Vec2};

use super::{
    outline::smooth_max,
    planar::Area,
    sight::{Corner, Sight, WallRamp, step_off_walls},
    walls::Walls,
};
use crate::scene::{LightMask, Scene, Shape, ShapeId, changes::Cursor};

/// The distance that a canvas starts from: dark, and far from any shape.
const UNPAINTED: f32 = -1e9;
/// The least reach under ground fog or an explored map, in texels. More lets the fog take longer
/// steps; less repaints less.
const LEAST_REACH_TEXELS: f32 = 16.0;
/// With more changed areas than this waiting, everything counts as changed.
const MOST_DAMAGE: usize = 1 << 16;

#[derive(Debug, Default)]
pub struct Stroke {
    /// Holds the outline, grown by its smoothing.
    pub area: Area,
    /// What it can see, about its position. Empty if no wall is near.
    pub sight: Vec<Corner>,
    shape: Option<ShapeId>,
}

#[derive(Debug, Default)]
pub struct Painting {
    /// In drawing order.
    pub order: Vec<ShapeId>,
    /// Metres from the line within which distances are kept; farther ones are clamped to it.
    pub reach: f32,
    /// The strokes' areas that changed. Whoever repaints them clears this.
    pub damage: Vec<Area>,
    strokes: Vec<Stroke>,
    most_smoothing: f32,
    cursor: Cursor,
    walls: Walls,
    sight: Sight,
    near_walls: Vec<[DVec2; 2]>,
}

impl Painting {
    /// Catches up with `scene`, which must be the same one each time.
    #[profiling::function]
    pub fn sync(&mut self, scene: &Scene) {
        self.walls.sync(scene);
        if scene.shapes.changes.most_since(self.cursor) > 0 {
            self.sync_shapes(scene);
        }
        if !self.walls.changed.is_empty() {
            for index in 0..self.order.len() {
                let id = self.order[index];
                let shape = &scene.shapes[id];
                let view = view_area(shape, self[id].area);
                if shape.line_of_sight && self.walls.changed.iter().any(|wall| wall.overlaps(&view))
                {
                    self.update_stroke(id, shape);
                }
            }
        }
        let reach = scene.mask().map_or(0.0, |mask| reach(scene, mask, self.most_smoothing));
        if std::mem::replace(&mut self.reach, reach) != reach || self.damage.len() > MOST_DAMAGE {
            self.damage.clear();
            self.damage.push(Area::EVERYWHERE);
        }
    }

    fn sync_shapes(&mut self, scene: &Scene) {
        self.strokes.resize_with(scene.shapes.span() as usize, Stroke::default);
        let mut reorder = false;
        for slot in scene.shapes.changes.drain(&mut self.cursor) {
            let stroke = &mut self.strokes[slot as usize];
            let entry = scene.shapes.entry(slot);
            let id = entry.map(|(id, _)| id);
            self.damage.extend(stroke.shape.map(|_| stroke.area));
            reorder |= std::mem::replace(&mut stroke.shape, id) != id;
            if let Some((id, shape)) = entry {
                self.update_stroke(id, shape);
            }
        }
        if reorder {
            self.order.clear();
            self.order.extend(self.strokes.iter().filter_map(|stroke| stroke.shape));
            self.order.sort_unstable();
        }
        self.most_smoothing =
            scene.shapes.iter().map(|(_, shape)| shape.smooth).fold(0.0, f32::max);
    }

    fn update_stroke(&mut self, id: ShapeId, shape: &Shape) {
        let stroke = &mut self.strokes[id.slot as usize];
        stroke.area = shape.area().grown(shape.smooth);
        stroke.sight.clear();
        self.damage.push(stroke.area);
        if !shape.line_of_sight {
            return;
        }
        let view = view_area(shape, stroke.area);
        let position = shape.position.as_dvec2();
        let walls = self.walls.near(view);
        self.near_walls.clear();
        self.near_walls
            .extend(walls.map(|wall| [wall.from, wall.to].map(|end| end.as_dvec2() - position)));
        if !self.near_walls.is_empty() {
            let range = (view.max - shape.position).max(shape.position - view.min).max_element();
            let facing = Vec2::from_angle(-shape.rotation).rotate(Vec2::NEG_Y);
            let eye = step_off_walls(shape.position, facing, &self.near_walls);
            self.sight.trace(eye, &self.near_walls, f64::from(range) + 1.0, &mut stroke.sight);
        }
    }

    /// The shapes that can change the distance at `point`, in order.
    pub fn shapes_at(&self, point: Vec2) -> impl Iterator<Item = ShapeId> {
        let near = Area::around([point]).grown(self.reach);
        self.order.iter().copied().filter(move |&id| self[id].area.overlaps(&near))
    }

    /// Metres to the line at `point`, after drawing `shapes` over the mask's texture. `ramp`
    /// is that of the map which will hold it.
    pub fn distance(
        &self,
        scene: &Scene,
        mask: &LightMask,
        shapes: impl Iterator<Item = ShapeId>,
        point: DVec2,
        ramp: WallRamp,
    ) -> f32 {
        shapes.fold(
            mask.read_texture(scene, point.as_vec2()).unwrap_or(UNPAINTED),
            |painted, id| {
                let shape = &scene.shapes[id];
                let sight = &self[id].sight;
                let offset = (point - shape.position.as_dvec2()).as_vec2();
                let mut own = shape.outline.distance(shape.unturn().rotate(offset));
                if !sight.is_empty() {
                    own = own.min(ramp.distance(sight, offset));
                }
                // Binning drops a shape at this same distance, so the bins never change the result.
                if own < -(self.reach + shape.smooth) {
                    return painted;
                }
                let sign = if shape.subtract { -1.0 } else { 1.0 };
                sign * smooth_max(sign * painted, own, shape.smooth)
            },
        )
    }
}

impl std::ops::Index<ShapeId> for Painting {
    type Output = Stroke;

    fn index(&self, shape: ShapeId) -> &Stroke {
        &self.strokes[shape.slot as usize]
    }
}

/// Holds every line from a shape's position to a point of its `area`.
fn view_area(shape: &Shape, area: Area) -> Area {
    area.union(Area::around([shape.position]))
}

/// Metres from the line to which the mask's effects need a true distance.
fn reach(scene: &Scene, mask: &LightMask, most_smoothing: f32) -> f32 {
    let (Some(planar), Some(boundary)) = (mask.canvas_planar(), mask.shaded_boundary()) else {
        return 0.0;
    };
    let texel = planar.texel.max_element() as f32;
    let needs = [
        boundary.blend_width / 2.0,
        if mask.has_walls(scene) { mask.wall_ramp(&planar).rise } else { 0.0 },
        boundary.band.map_or(0.0, |band| band.width),
        boundary.rim.map_or(0.0, |rim| rim.width),
        mask.ground_fog.map_or(0.0, |fog| fog.glow_reach()),
        // In steps, so that a shape whose smoothing is animated seldom repaints everything.
        most_smoothing.log2().ceil().exp2(),
    ];
    let looks_far = mask.ground_fog.is_some() || mask.explored.is_some();
    let least = if looks_far { LEAST_REACH_TEXELS * texel } else { 0.0 };
    (needs.into_iter().fold(0.0, f32::max) + 2.0 * texel).max(least)
}
