//! Gameplay's questions about zones and masks, answered on the CPU.

use glam::{DVec3, Vec3};

use super::{
    explore::{Explorer, no_explored_map},
    look,
    painting::Painting,
    zone_map::ZoneMap,
};
use crate::scene::{Look, MaskId, ObjectId, Scene, SceneError, SceneId, ZoneId};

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
    origin: DVec3,
    zones: ZoneMap,
    painting: Painting,
    /// By the mask's slot.
    explorers: Vec<Explorer>,
    /// The masks that are being explored.
    chosen: Vec<MaskId>,
}

impl Queries {
    /// Empty, until it first meets a scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Catches up with `scene`, and answers for it.
    pub fn of<'a>(&'a mut self, scene: &'a Scene) -> Query<'a> {
        self.sync(scene);
        Query { scene, zones: &self.zones, painting: &self.painting, mask: scene.first_mask() }
    }

    /// Adds whatever is lit now to the first mask's [`Explored`](crate::Explored) map. Call it
    /// once a step, after moving shapes and walls.
    pub fn explore(&mut self, scene: &mut Scene) -> Result<(), SceneError> {
        let first = scene.first_mask().ok_or_else(no_explored_map)?;
        self.explore_where(scene, |_, mask| mask == first)
    }

    /// The same, for every mask that has an explored map. Allies may share one texture.
    pub fn explore_all(&mut self, scene: &mut Scene) -> Result<(), SceneError> {
        self.explore_where(scene, |scene, mask| scene.masks[mask].explored.is_some())
    }

    fn explore_where(
        &mut self,
        scene: &mut Scene,
        is_chosen: impl Fn(&Scene, MaskId) -> bool,
    ) -> Result<(), SceneError> {
        self.sync(scene);
        let Self { painting, explorers, chosen, .. } = self;
        chosen.clear();
        chosen.extend(scene.mask_order.iter().filter(|&&mask| is_chosen(scene, mask)));
        chosen.iter().try_for_each(|&mask| Explorer::check(&scene.masks[mask]))?;

        for &mask in chosen.iter() {
            explorers[mask.slot as usize].find_changes(scene, painting, mask)?;
        }
        for &mask in chosen.iter() {
            explorers[mask.slot as usize].raise(scene, painting, mask)?;
        }
        chosen.iter().for_each(|mask| explorers[mask.slot as usize].accept_map(scene));
        Ok(())
    }

    fn sync(&mut self, scene: &Scene) {
        if self.scene != Some(scene.id) || self.origin != scene.origin() {
            *self = Self { scene: Some(scene.id), origin: scene.origin(), ..Self::default() };
        }
        self.zones.sync(scene);
        self.painting.sync(scene);
        self.explorers.resize_with(scene.masks.end() as usize, Explorer::default);
        for (id, _) in scene.masks().filter(|(_, mask)| mask.explored.is_none()) {
            self.painting.clear_changes(id);
            self.explorers[id.slot as usize].forget();
        }
    }
}

/// A scene with its indexes up to date. Copies may be asked from many threads at once.
///
/// A zone of `None` is the default zone. Points on a mask are world x and z, and the mask is the
/// scene's first unless [`for_mask`](Self::for_mask) chose another.
#[derive(Debug, Clone, Copy)]
pub struct Query<'a> {
    pub(super) scene: &'a Scene,
    zones: &'a ZoneMap,
    pub(super) painting: &'a Painting,
    pub(super) mask: Option<MaskId>,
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

    fn handle(&self, zone: u32) -> Option<ZoneId> {
        self.scene.zones.entry(zone.checked_sub(1)?).map(|(handle, _)| handle)
    }
}
