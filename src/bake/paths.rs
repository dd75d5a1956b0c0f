//! Follows light back through any number of diffuse bounces.

use std::{
    collections::BTreeMap,
    f32::consts::{PI, TAU},
};

use fastrand::Rng;
use glam::{Vec2, Vec3};

use super::{
    bvh::{Ray, Stack},
    geometry::{Geometry, Hit, clearance},
    lights::{Arrival, Lights},
    sky::{Beam, Sky},
};
use crate::{
    rules::{
        look,
        obb::Obb,
        zone_map::{DEFAULT_ZONE, ZoneMap},
    },
    scene::{Aabb, Object, Scene, TextureKind},
};

/// Chance ends nearly every path long before this.
const MOST_BOUNCES: u32 = 64;
/// Metres along its normal at which a surface is zoned.
const ZONING_STEP: f32 = 0.01;
/// The reach of a bake that saw out of the scene.
pub const EVERYWHERE: Aabb = Aabb { min: Vec3::NEG_INFINITY, max: Vec3::INFINITY };

/// All that paths need of a scene.
pub struct World<'a> {
    pub geometry: Geometry<'a>,
    scene: &'a Scene,
    zones: ZoneMap,
    lights: Lights<'a>,
    /// By zone number. A captured cube is not a source.
    cubes: BTreeMap<u32, Sky>,
    zones_mask_shadows: bool,
}

impl<'a> World<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let mut zones = ZoneMap::default();
        zones.sync(scene);
        let cube = |number: u32| {
            let (look, zone) = (scene.numbered_look(number), scene.numbered_zone(number));
            let lights = zone.map_or(look.texture_lighting || scene.default_zone().sky, |zone| {
                zone.enabled && look.texture_lighting && zone.capture_at.is_none()
            });
            let texture = &scene.textures[look.texture.filter(|_| lights)?];
            (texture.kind() == TextureKind::Cube).then(|| (number, Sky::new(texture, look)))
        };
        let numbers = || scene.zones.iter().map(|(id, _)| id.index() + 1).chain([DEFAULT_ZONE]);
        Self {
            geometry: Geometry::new(scene),
            scene,
            zones,
            lights: Lights::new(scene),
            cubes: numbers().filter_map(cube).collect(),
            zones_mask_shadows: numbers().any(|it| scene.numbered_look(it).shadow_mask != u32::MAX),
        }
    }

    /// What a white surface reflects of its zone's own ambient and cube.
    fn ambient(&self, zone: u32, point: Vec3, normal: Vec3) -> Vec3 {
        let [up, down] = look::ambient(self.scene, &self.zones, zone, point.into());
        let cube =
            self.cubes.get(&zone).filter(|_| self.scene.numbered_look(zone).texture_lighting);
        down.lerp(up, 0.5 + 0.5 * normal.y)
            + cube.map_or(Vec3::ZERO, |cube| cube.irradiance(normal))
    }

    /// What a ray that escapes sees, but for the highlights.
    fn outside(&self, direction: Vec3) -> Vec3 {
        let look = &self.scene.default_zone().look;
        let ambient = look.ambient_ground.filter(|_| direction.y < 0.0).unwrap_or(look.ambient);
        ambient + self.cubes.get(&DEFAULT_ZONE).map_or(Vec3::ZERO, |sky| sky.along(direction))
    }

    /// Whether an object casts the shadow of a light with this mask.
    fn casts(&self, object: &Object, light_mask: u32) -> bool {
        let shared = object.shadow_mask & light_mask;
        let of_zone = || {
            let bounds = Obb::new(&object.transform, self.scene.meshes[object.mesh].extent.rest);
            self.scene.numbered_look(self.zones.zone_of(object, bounds)).shadow_mask
        };
        object.cast_shadows && shared != 0 && (!self.zones_mask_shadows || of_zone() & shared != 0)
    }
}

/// From a point of the unit square to one of the sphere, keeping areas.
pub fn on_sphere(square: Vec2) -> Vec3 {
    let (y, around) = (2.0 * square.y - 1.0, Vec2::from_angle(TAU * square.x));
    let aside = around * (1.0 - y * y).max(0.0).sqrt();
    Vec3::new(aside.x, y, aside.y)
}

/// One thread's paths.
pub struct Tracer<'a> {
    pub world: &'a World<'a>,
    pub random: Rng,
    pub stack: Stack,
    /// Holds every place whose light counted.
    pub reach: Aabb,
}

impl<'a> Tracer<'a> {
    pub fn new(world: &'a World<'a>, seed: u64) -> Self {
        Self { world, random: Rng::with_seed(seed), stack: Stack::default(), reach: Aabb::EMPTY }
    }

    pub fn in_square(&mut self) -> Vec2 {
        Vec2::new(self.random.f32(), self.random.f32())
    }

    pub fn cast(&mut self, ray: Ray, far: f32) -> Option<Hit<'a>> {
        self.world.geometry.cast(ray, far, &mut self.stack)
    }

    /// One sample of the light that arrives against a ray, but for the sky's highlights.
    pub fn light_along(&mut self, mut ray: Ray) -> Vec3 {
        let World { scene, zones, .. } = self.world;
        let (mut sum, mut carried) = (Vec3::ZERO, Vec3::ONE);
        // A surface in the default zone has taken the sky already, as its ambient.
        let mut sees_sky = true;
        self.reach = self.reach.including(ray.origin);
        for _ in 0..MOST_BOUNCES {
            let Some(hit) = self.cast(ray, f32::MAX) else {
                self.reach = EVERYWHERE;
                return sum + carried * self.world.outside(ray.direction) * f32::from(sees_sky);
            };
            let (point, normal) = (ray.at(hit.crossing.distance), hit.normal());
            self.reach = self.reach.including(point);
            if hit.is_from_behind() {
                break;
            }
            let (surface, object) = (hit.surface(scene), hit.instance.object);
            let albedo = surface.color().truncate();
            if hit.instance.material.unlit {
                return sum + carried * albedo;
            }
            sum += carried * surface.emissive();
            carried *= albedo;

            let before = (point + normal * ZONING_STEP).into();
            let pin = object.zone.filter(|&pin| scene.get(pin).is_ok_and(|zone| zone.enabled));
            let holder =
                || zones.best_at(before, |zone| zones[zone].zone_mask & object.zone_mask != 0);
            let zone = pin.map_or_else(holder, |pin| pin.index() + 1);
            sees_sky = zone != DEFAULT_ZONE;
            let origin = point + normal * clearance(point);
            let mask = object.light_mask & scene.numbered_look(zone).light_mask;
            let mut lux = self.direct_light(origin, normal, mask);
            if sees_sky && let Some(beam) = self.highlight(origin, Some(normal)) {
                lux += beam.light * beam.toward.dot(normal);
            }
            sum += carried * (lux / PI + self.world.ambient(zone, point, normal));

            // Russian roulette.
            let survival = carried.max_element();
            if self.random.f32() >= survival {
                break;
            }
            carried /= survival;
            let scattered = normal + on_sphere(self.in_square());
            ray = Ray { origin, direction: scattered.normalize_or(normal) };
        }
        sum
    }

    /// One sample of the sky's highlights, if it gets to `origin` from above any surface there.
    pub fn highlight(&mut self, origin: Vec3, normal: Option<Vec3>) -> Option<Beam> {
        let beam = self.world.cubes.get(&DEFAULT_ZONE)?.highlight(&mut self.random)?;
        let ray = Ray { origin, direction: beam.toward };
        if normal.is_some_and(|normal| normal.dot(beam.toward) <= 0.0)
            || self.world.geometry.blocker(ray, f32::MAX, &mut self.stack, |_| true).is_some()
        {
            return None;
        }
        self.reach = EVERYWHERE;
        Some(beam)
    }

    /// Lux.
    fn direct_light(&mut self, origin: Vec3, normal: Vec3, mask: u32) -> Vec3 {
        let lights = &self.world.lights;
        let lamp = lights.lamp(origin, normal, mask, &mut self.random, &mut self.stack);
        let arrivals = lights.suns(normal, mask).chain(lamp);
        let unblocked = arrivals.filter(|arrival| self.arrives(origin, arrival));
        unblocked.map(|arrival| arrival.light).sum::<Vec3>() + lights.ground_bounce(normal, mask)
    }

    fn arrives(&mut self, origin: Vec3, arrival: &Arrival<'_>) -> bool {
        let Arrival { source, toward, metres, .. } = *arrival;
        if !source.shadows {
            return true;
        }
        let casts = |object: &Object| self.world.casts(object, source.light_mask);
        let ray = Ray { origin, direction: toward };
        // As in a shadow map, what lies right at a lamp does not hide it.
        let far = (metres - 0.02).max(0.0);
        if let Some(metres) = self.world.geometry.blocker(ray, far, &mut self.stack, casts) {
            self.reach = self.reach.including(ray.at(metres));
            return false;
        }
        let is_sun = source.is_directional();
        self.reach = if is_sun { EVERYWHERE } else { self.reach.including(source.position) };
        true
    }
}
