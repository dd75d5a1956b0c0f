//! Between the world and the picture, for what is drawn over the scene and pointed at.

use egui::{Pos2, Rect, vec2};
use zonelight::{
    Camera,
    glam::{Mat4, Vec2, Vec3},
};

use super::pick::Ray;

#[derive(Clone, Copy)]
pub struct Lens {
    pub camera: Camera,
    /// The picture fills it.
    whole: Rect,
    clip_from_view: Mat4,
}

impl Lens {
    pub fn new(camera: Camera, whole: Rect) -> Self {
        Self { camera, whole, clip_from_view: camera.clip_from_view(whole.aspect_ratio()) }
    }

    pub fn ray(&self, point: Pos2) -> Ray {
        let size = Vec2::new(self.whole.width(), self.whole.height());
        Ray::through(&self.camera, Vec2::new(point.x, point.y), size)
    }

    /// `None` for what lies before the near plane.
    pub fn point(&self, world: Vec3) -> Option<Pos2> {
        let seen = self.view_from_world(world);
        (-seen.z >= self.camera.near).then(|| self.project(seen))
    }

    /// The part of a line that lies past the near plane.
    pub fn line(&self, ends: [Vec3; 2]) -> Option<[Pos2; 2]> {
        let ends = ends.map(|end| self.view_from_world(end));
        let [from, to] = ends.map(|end| -end.z - self.camera.near);
        let on_near_plane = ends[0].lerp(ends[1], from / (from - to));
        let cut = |end, ahead: f32| self.project(if ahead < 0.0 { on_near_plane } else { end });
        (from.max(to) > 0.0).then(|| [cut(ends[0], from), cut(ends[1], to)])
    }

    /// Metres across one point of the picture, at the depth of `world`.
    pub fn metres_per_point(&self, world: Vec3) -> f32 {
        let clip = self.clip_from_view * self.view_from_world(world).extend(1.0);
        (2.0 * clip.w / self.clip_from_view.y_axis.y / self.whole.height()).abs()
    }

    fn view_from_world(&self, world: Vec3) -> Vec3 {
        self.camera.rotation.inverse() * (world - self.camera.position)
    }

    fn project(&self, seen: Vec3) -> Pos2 {
        let ndc = self.clip_from_view.project_point3(seen);
        self.whole.center() + vec2(ndc.x, ndc.y) * self.whole.size() / 2.0
    }
}

/// Points from `point` to the nearest of a line.
pub fn distance_to_line(point: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let share = (point - from).dot(to - from) / (to - from).length_sq().max(f32::MIN_POSITIVE);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
