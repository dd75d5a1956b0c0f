//! Gameplay's questions about zones and the mask, answered on the CPU.

use glam::{Vec2, Vec3};

use super::{explore::Explorer, look, painting::Painting, zone_map::ZoneMap};
use crate::scene::{Look, ObjectId, Scene, SceneError, SceneId, ZoneId};

/// The indexes behind a [`Query`]. Keep one for as long as the scene: it catches up with each
/// edit at a cost that follows the edit. No GPU is involved.
///
/// ```
/// use zonelight::{Queries, Scene, Transform, Zone};
///
/// let mut scene = Scene::new();
/// let cave = scene.add(Zone::new(Transform::default(), [10.0, 4.0, 10.0]))?;
///
/// let mut queries = Queries::new();
/// assert_eq!(queries.of(&scene).zone_at([1.0, 0.0, 0.0]), Some(cave));
/// assert_eq!(queries.of(&scene).zone_at([9.0, 0.0, 0.0]), None);
/// # Ok::<(), zonelight::SceneError>(())
/// ```
#[derive(Debug, Default)]
pub struct Queries {
    scene: Option<SceneId>,
    zones: ZoneMap,
    painting: Painting,
    explorer: Explorer,
}

impl Queries {
    /// Empty, until it first meets a scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Catches up with `scene`, and answers for it.
    pub fn of<'a>(&'a mut self, scene: &'a Scene) -> Query<'a> {
        self.sync(scene);
        Query { scene, zones: &self.zones, painting: &self.painting }
    }

    /// Adds whatever is lit now to the mask's [`Explored`](crate::Explored) map. Call it once a
    /// step, after moving shapes and walls.
    pub fn explore(&mut self, scene: &mut Scene) -> Result<(), SceneError> {
        self.sync(scene);
        self.explorer.explore(scene, &mut self.painting)
    }

    fn sync(&mut self, scene: &Scene) {
        if self.scene != Some(scene.id) {
            *self = Self { scene: Some(scene.id), ..Self::default() };
        }
        self.zones.sync(scene);
        self.painting.sync(scene);
        if scene.mask().is_none_or(|mask| mask.explored.is_none()) {
            self.painting.damage.clear();
            self.explorer.forget();
        }
    }
}

/// A scene with its indexes up to date. Copies may be asked from many threads at once.
///
/// A zone of `None` is the default zone. Points on the mask are world x and z.
#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    scene: &'a Scene,
    zones: &'a ZoneMap,
    painting: &'a Painting,
}

impl Query<'_> {
    /// The best zone that holds `point`. At the eye, this is the camera's zone.
    pub fn zone_at(&self, point: impl Into<Vec3>) -> Option<ZoneId> {
        self.handle(self.zones.best_at(point.into().into(), |_| true))
    }

    /// Every zone that holds `point`, best first.
    pub fn zones_at(&self, point: impl Into<Vec3>) -> impl Iterator<Item = ZoneId> {
        let zones = self.zones;
        let point = point.into().into();
        let mut previous = None;
        std::iter::from_fn(move || {
            let zone = zones.best_at(point, |zone| Some(zones[zone].rank) > previous);
            previous = Some(zones.get(zone)?.rank);
            self.handle(zone)
        })
    }

    /// An object's zone, as the GPU finds it.
    pub fn zone_of(&self, object: ObjectId) -> Result<Option<ZoneId>, SceneError> {
        let slot = object.slot;
        let object = self.scene.get(object)?;
        Ok(self.handle(self.zones.zone_of(object, self.scene.zoning_box(slot, object))))
    }

    /// The light and air at `point`. Ambient and fog are blended between zones, with gradients and
    /// 3D textures applied. The haze is an even one like the air there, after its blends, falloff,
    /// texture and billows. The rest is the best zone's.
    pub fn look_at(&self, point: impl Into<Vec3>) -> Look {
        look::look_at(self.scene, self.zones, point.into().into())
    }

    /// How lit the mask is at `point`, from 0 to 1; 1 with no mask. `None` if the mask is the
    /// host's image, which the CPU cannot read.
    pub fn lit(&self, point: impl Into<Vec2>) -> Option<f32> {
        let Self { scene, painting, .. } = *self;
        let point = point.into();
        let Some(mask) = scene.mask() else { return Some(1.0) };
        let Some(canvas) = mask.canvas_planar() else {
            return mask.read_texture(scene, point).map(|value| mask.share(value));
        };
        // Filtering the texels that the GPU paints keeps the two alike at any resolution.
        Some(mask.share(canvas.sample(point, |texel| {
            let center = canvas.center_of(texel);
            let shapes = painting.shapes_at(center.as_vec2());
            let distance = painting.distance(scene, mask, shapes, center, mask.wall_ramp(&canvas));
            distance.clamp(-painting.reach, painting.reach)
        })))
    }

    /// How explored `point` is, from 0 to 1; it has been seen from 0.5. Without an explored map, 0.
    pub fn explored(&self, point: impl Into<Vec2>) -> f32 {
        let map = self.scene.mask().and_then(|mask| Some((mask, mask.explored?)));
        map.map_or(0.0, |(mask, explored)| explored.share(self.scene, mask, point.into()))
    }

    fn handle(&self, zone: u32) -> Option<ZoneId> {
        self.scene.zones.entry(zone.checked_sub(1)?).map(|(handle, _)| handle)
    }
}
