//! Finds the depth at which an orthographic view first meets an object, which is where its sun
//! shadows start. Its camera can stand any distance back without changing the picture.

use glam::{Vec3, Vec3A};

use crate::{
    mirror::DrawData,
    rules::view_projection::ViewProjection,
    scene::{Aabb, Scene, changes::Cursor},
};

/// Slots whose bounds are tested together first.
const BLOCK: usize = 64;

/// It catches up only when asked, so a scene with no such view pays nothing.
#[derive(Default)]
pub struct Nearest {
    /// By slot, in the world. Empty for what is not drawn.
    objects: Vec<Aabb>,
    /// `None` where it is out of date.
    blocks: Vec<Option<Aabb>>,
    change_cursor: Cursor,
    move_cursor: Cursor,
}

impl Nearest {
    /// At most the view depth of anything that `projection` sees. `None` if it sees nothing.
    pub fn depth(
        &mut self,
        scene: &Scene,
        draw_data: &DrawData,
        projection: &ViewProjection,
        view_mask: u32,
    ) -> Option<f32> {
        self.sync(scene, draw_data);
        let beam = Beam::of(projection);
        let mut nearest = projection.far;
        let end = scene.objects.end() as usize;
        for (first, objects) in (0..).step_by(BLOCK).zip(self.objects[..end].chunks(BLOCK)) {
            let all = || objects.iter().copied().fold(Aabb::EMPTY, Aabb::union);
            if beam.enters(*self.blocks[first / BLOCK].get_or_insert_with(all)) >= nearest {
                continue;
            }
            for (slot, &bounds) in (first as u32..).zip(objects) {
                let depth = beam.enters(bounds);
                let is_seen = || {
                    scene.objects.at(slot).is_some_and(|object| object.view_mask & view_mask != 0)
                };
                if depth < nearest && is_seen() {
                    nearest = depth;
                }
            }
        }
        (nearest < projection.far).then_some(nearest)
    }

    fn sync(&mut self, scene: &Scene, draw_data: &DrawData) {
        self.objects.resize(scene.objects.span() as usize, Aabb::EMPTY);
        self.blocks.resize(self.objects.len().div_ceil(BLOCK), None);
        let changed = draw_data.changes.drain(&mut self.change_cursor);
        for slot in changed.chain(scene.moves.drain(&mut self.move_cursor)) {
            let drawn = scene.objects.at(slot).filter(|_| !draw_data.flags_of(slot).is_empty());
            self.objects[slot as usize] = drawn.map_or(Aabb::EMPTY, |object| {
                scene.bounds_of(slot, object).transformed(&object.transform)
            });
            self.blocks[slot as usize / BLOCK] = None;
        }
    }
}

/// The box round a view's rectangle, moving along the view.
struct Beam {
    origin: Vec3A,
    half_size: Vec3A,
    inverse_direction: Vec3A,
    near: f32,
}

impl Beam {
    fn of(projection: &ViewProjection) -> Self {
        let [across, down] = projection.origins.across;
        let direction = projection.directions.middle;
        let never_zero =
            Vec3::select(direction.abs().cmplt(Vec3::splat(1e-12)), Vec3::splat(1e-12), direction);
        Self {
            origin: (projection.eye + projection.origins.middle).into(),
            half_size: (across.abs() + down.abs()).into(),
            inverse_direction: never_zero.recip().into(),
            near: projection.near,
        }
    }

    /// The first depth past the near plane at which it touches `bounds`, or infinity.
    fn enters(&self, bounds: Aabb) -> f32 {
        let to_min =
            (Vec3A::from(bounds.min) - self.half_size - self.origin) * self.inverse_direction;
        let to_max =
            (Vec3A::from(bounds.max) + self.half_size - self.origin) * self.inverse_direction;
        let first = to_min.min(to_max).max_element().max(self.near);
        let touches = first <= to_min.max(to_max).min_element() && !bounds.is_empty();
        if touches { first } else { f32::INFINITY }
    }
}
