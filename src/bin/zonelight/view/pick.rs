//! Finds the surface under the pointer by casting a ray on the CPU, so that no frame waits.

use zonelight::{
    Aabb, AlphaMode, Camera, Mesh, Object, ObjectId, Query, Scene, SceneError,
    glam::{Affine3A, Vec2, Vec3},
};

/// From the near plane, at 0, to the far plane, at 1.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ray {
    origin: Vec3,
    span: Vec3,
}

#[derive(Debug, Clone, Copy)]
pub struct Hit {
    pub object: ObjectId,
    pub point: Vec3,
    /// The triangle's, on the side that is seen.
    pub normal: Vec3,
}

/// The point by which an object is zoned, and hidden in the dark: its group's centre, or its own.
pub fn tested_center(scene: &Scene, id: ObjectId) -> Result<Vec3, SceneError> {
    let object = scene.get(id)?;
    Ok(match object.group.map(|group| scene.get(group)).transpose()? {
        Some(group) => group.transform.transform_point3(group.bounds.center()),
        None => object.transform.transform_point3(scene.bounds(id)?.center()),
    })
}

impl Ray {
    /// Through `point` of a picture of `size`, from its top left.
    pub fn through(camera: &Camera, point: Vec2, size: Vec2) -> Self {
        let view_from_clip = camera.clip_from_view(size.x / size.y).inverse();
        let ndc = point / size * 2.0 - 1.0;
        // Depth is reversed, and too coarse at 0 to give a direction.
        let [near, further] = [1.0, 0.5].map(|z| view_from_clip.project_point3(ndc.extend(z)));
        let span = (further - near) * (camera.far - camera.near) / (near.z - further.z);
        Self { origin: camera.position + camera.rotation * near, span: camera.rotation * span }
    }

    /// The nearest solid surface that the camera draws. It takes cut-outs as whole, and skinned
    /// meshes at rest.
    pub fn cast(&self, scene: &Scene, query: Query<'_>, view_mask: u32) -> Option<Hit> {
        let (mut nearest, mut hit) = (1.0, None);
        for (handle, object) in scene.iter::<Object>() {
            let (bounds, material) = (scene.bounds(handle).ok()?, scene.get(object.material).ok()?);
            let from_world = object.transform.inverse();
            let ray = self.transformed(&from_world);
            let is_drawn = object.visible
                && object.view_mask & view_mask != 0
                && matches!(material.alpha_mode, AlphaMode::Opaque | AlphaMode::Mask)
                && material.transmission == 0.0
                && ray.meets(bounds, nearest)
                && query.is_hidden(handle, view_mask) == Ok(false);
            if !is_drawn {
                continue;
            }
            for (at, normal) in ray.crossings(scene.get(object.mesh).ok()?, material.double_sided) {
                if at < nearest {
                    let normal = (from_world.matrix3.transpose() * normal).normalize_or_zero();
                    nearest = at;
                    hit = Some(Hit { object: handle, point: self.origin + self.span * at, normal });
                }
            }
        }
        hit
    }

    /// Where it crosses a plane, short of the far plane.
    pub fn on_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let at = (point - self.origin).dot(normal) / self.span.dot(normal);
        (0.0..=1.0).contains(&at).then(|| self.origin + self.span * at)
    }

    /// The point of a line that it passes nearest.
    pub fn beside_line(&self, point: Vec3, axis: Vec3) -> Option<Vec3> {
        // The plane that holds the line, and faces the ray as squarely as it can.
        let crossing = self.on_plane(point, self.direction().reject_from(axis))?;
        Some(point + (crossing - point).project_onto(axis))
    }

    pub fn direction(&self) -> Vec3 {
        self.span.normalize_or_zero()
    }

    pub fn ahead(&self, metres: f32) -> Vec3 {
        self.origin + self.direction() * metres
    }

    fn transformed(&self, transform: &Affine3A) -> Self {
        Self {
            origin: transform.transform_point3(self.origin),
            span: transform.transform_vector3(self.span),
        }
    }

    fn meets(&self, bounds: Aabb, before: f32) -> bool {
        let [low, high] = [bounds.min, bounds.max].map(|corner| (corner - self.origin) / self.span);
        low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(before)
    }

    /// Where it crosses each triangle that faces it, and that side's normal.
    fn crossings(&self, mesh: &Mesh, double_sided: bool) -> impl Iterator<Item = (f32, Vec3)> {
        mesh.indices.as_chunks().0.iter().filter_map(move |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
            let (normal, from_a) = ((b - a).cross(c - a), self.origin - a);
            let (facing, swept) = (-self.span.dot(normal), from_a.cross(self.span));
            let [u, v, at] = [swept.dot(c - a), -swept.dot(b - a), from_a.dot(normal)]
                .map(|volume| volume / facing);
            let is_inside = u >= 0.0 && v >= 0.0 && u + v <= 1.0 && at >= 0.0;
            (is_inside && (double_sided || facing > 0.0)).then(|| (at, normal * facing.signum()))
        })
    }
}

#[cfg(test)]
mod tests {
    use zonelight::{Group, Projection, Queries, assets::SceneFile};

    use super::*;

    #[test]
    fn it_finds_the_nearest_surface_that_is_drawn() {
        let text = "object = [
            { mesh = 'cube', position = [0, 0, -5], scale = [-40, 40, 2] },
            { mesh = 'sphere', scale = 2 },
            { mesh = 'cube', position = [0, 0, 2], visible = false },
            { mesh = 'cube', position = [0, 0, 4], alpha_mode = 'blend' },
            { mesh = 'plane', position = [0, 0, 6], rotation = [-90, 0, 0] },
            { mesh = 'cube', position = [0, 0, 12], scale = 2, double_sided = true },
        ]";
        let SceneFile { scene, objects, .. } = SceneFile::parse(text, ".").unwrap();
        let cast = |camera: Camera, point: [f32; 2]| {
            let ray = Ray::through(&camera, point.into(), Vec2::new(200.0, 100.0));
            ray.cast(&scene, Queries::new().of(&scene), u32::MAX)
        };

        let camera = Camera::looking_at([0.0, 0.0, 10.0], Vec3::ZERO);
        let ball = cast(camera, [100.1, 50.2]).unwrap();
        assert_eq!(ball.object, objects[1][0]);
        assert!(ball.point.abs_diff_eq(Vec3::Z, 0.05), "{ball:?}");
        assert!(cast(camera.with_far(5.0), [100.1, 50.2]).is_none());

        let wall = cast(camera.with_projection(Projection::Orthographic(10.0)), [150.0, 10.0]);
        let wall = wall.unwrap();
        assert!(wall.point.abs_diff_eq(Vec3::new(5.0, 4.0, -4.0), 1e-3), "{wall:?}");
        assert!(wall.normal.abs_diff_eq(Vec3::Z, 1e-5));
    }

    #[test]
    fn a_part_is_hidden_in_the_dark_by_its_groups_centre() {
        // The mask is lit where x is below 0.
        let text = "object = [{ mesh = 'cube', position = [-2, 0, 0], hide_in_dark = true }]
            mask = { size = [16, 16], filter = 'nearest', texture = { size = [2, 1], red = [1, 0] } }";
        let SceneFile { mut scene, objects, .. } = SceneFile::parse(text, ".").unwrap();
        let camera = Camera::looking_at([-2.0, 0.0, 10.0], [-2.0, 0.0, 0.0]);
        let ray = Ray::through(&camera, Vec2::new(1.01, 1.02), Vec2::splat(2.0));
        for (x, is_found) in [(-1.0, true), (1.0, false)] {
            let whole =
                Group::new(Affine3A::from_translation(Vec3::X * x), Aabb::centered([8.0; 3]));
            let whole = scene.add(whole).unwrap();
            scene.edit(objects[0][0], |part| part.group = Some(whole)).unwrap();
            assert_eq!(ray.cast(&scene, Queries::new().of(&scene), u32::MAX).is_some(), is_found);
        }
    }
}
