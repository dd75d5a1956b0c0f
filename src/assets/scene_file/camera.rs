//! `[camera]` or `[[camera]]`, and the camera of a file that has none.

use std::{collections::HashMap, sync::Arc};

use glam::{UVec2, Vec3};

use crate::{
    Aabb, Camera, DefaultZone, Object, Projection, Scene, Zone,
    assets::{
        document::{
            Reader,
            form::{ANGLE, BITS, NUMBER, TEXT, VEC3},
        },
        error::Result,
        named_camera::NamedCamera,
    },
    limits::DISTANCE,
    scene::check,
};

pub struct Cameras {
    /// The one with no name, or else the first.
    pub main: Option<Camera>,
    pub named: Vec<NamedCamera>,
}

/// A camera replaces one of the same name in an included file.
pub fn read_all(root: &Reader<'_>) -> Result<Cameras> {
    let (mut unnamed, mut named) = (None, Vec::<NamedCamera>::new());
    let mut files_by_name = HashMap::<Option<Arc<str>>, _>::new();
    for table in root.one_or_more_tables("camera")? {
        let (name, file) = (table.get("name", TEXT)?, table.whole().included_file());
        let camera = table.read(read)?;
        let earlier = files_by_name.insert(name.clone(), file);
        if earlier == Some(file) {
            return Err(table.invalid("name", "one that no other camera in this file has"));
        }
        match name {
            None => unnamed = Some(camera),
            Some(name) if earlier.is_none() => named.push(NamedCamera { name, camera }),
            Some(name) => {
                named.iter_mut().filter(|it| it.name == name).for_each(|it| it.camera = camera);
            }
        }
    }
    Ok(Cameras { main: unnamed.or(named.first().map(|it| it.camera)), named })
}

fn read(table: &Reader<'_>) -> Result<Camera> {
    let (position, target) = (table.require("position", VEC3)?, table.require("target", VEC3)?);
    let up = table.get("up", VEC3)?.unwrap_or(Vec3::Y);
    check::coordinate("position", position)?;
    check::coordinate("target", target)?;
    check::direction("up", up)?;
    if (target - position).try_normalize().is_none() {
        return Err(table.invalid("target", "apart from position"));
    }
    let mut camera = Camera::looking_along(position, target - position, up);
    if let Some(fov) = table.get("fov", ANGLE)? {
        camera.projection = Projection::Perspective(fov);
    }
    if let Some(height) = table.get("ortho_height", NUMBER)? {
        camera.projection = Projection::Orthographic(height);
    }
    table.set("near", NUMBER, &mut camera.near)?;
    table.set("far", NUMBER, &mut camera.far)?;
    table.set("view_mask", BITS, &mut camera.view_mask)?;
    table.finish()?;
    camera.check()?;
    Ok(camera)
}

/// A camera that sees all of every visible object: from in front, above and to the right, or from
/// the other side if it would see only back faces.
pub fn framing(scene: &Scene, size: UVec2) -> Camera {
    const FOV_DEGREES: f32 = 45.0;
    /// Metres; anything smaller is framed as if it were this large.
    const LEAST_RADIUS: f32 = 1e-3;

    let Some(bounds) = world_bounds(scene) else { return Camera::default() };
    let (fov, aspect) = (FOV_DEGREES.to_radians(), size.x as f32 / size.y as f32);
    let narrower_half_angle = ((fov / 2.0).tan() * aspect.min(1.0)).atan();
    let radius = (bounds.size().length() / 2.0).clamp(LEAST_RADIUS, DISTANCE);
    let distance = radius / narrower_half_angle.sin();
    let back = Vec3::new(0.5, 0.5, 1.0).normalize();
    let back = if shows_only_backs(scene, back) { -back } else { back };
    let position = (bounds.center() + back * distance).map(|x| x.clamp(-DISTANCE, DISTANCE));

    let camera = Camera::looking_along(position, -back, Vec3::Y);
    camera
        .with_projection(Projection::Perspective(fov))
        .with_near(camera.near.min(radius / 10.0))
        .with_far((2.0 * (distance + radius)).clamp(camera.far, DISTANCE))
}

/// Whether the scene's middle lies past the start of a fog that the file did not ask for.
pub fn stands_in_default_fog(scene: &Scene, camera: &Camera) -> bool {
    let fog = scene.default_zone().look.fog;
    let is_far = |bounds: Aabb| bounds.center().distance(camera.position) > fog.start;
    fog == DefaultZone::default().look.fog && world_bounds(scene).is_some_and(is_far)
}

/// Whether there are triangles, and all would be culled when seen from far along `back`.
fn shows_only_backs(scene: &Scene, back: Vec3) -> bool {
    let mut objects = scene.iter::<Object>().filter(|(_, object)| object.visible).peekable();
    objects.peek().is_some()
        && objects.all(|(_, object)| {
            let (mesh, toward) =
                (&scene.meshes[object.mesh], object.transform.matrix3.inverse() * back);
            let faces_away = |corners: &[u32; 3]| {
                let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
                (b - a).cross(c - a).dot(toward) <= 0.0
            };
            !scene.materials[object.material].double_sided
                && mesh.indices.as_chunks().0.iter().all(faces_away)
        })
}

/// The box around the visible objects, or with none, around the zones.
pub fn world_bounds(scene: &Scene) -> Option<Aabb> {
    let objects = scene.iter::<Object>().filter(|(_, object)| object.visible);
    let objects =
        objects.map(|(id, object)| scene.bounds_of(id.slot, object).transformed(&object.transform));
    let zones = scene.iter::<Zone>();
    let zones = zones.map(|(_, zone)| zone.bounds.transformed(&zone.transform.into()));
    objects.reduce(Aabb::union).or_else(|| zones.reduce(Aabb::union))
}
