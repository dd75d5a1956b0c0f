//! The classify pass, the queries and brute force give every object the same zone.

use zonelight::{
    Aabb, Object, ObjectId, Queries, Transform, Zone, ZoneId, Zoning,
    glam::{Affine3A, Quat, Vec3},
};

use crate::kit::{
    brute::Ranked,
    dice::Dice,
    picture::{Studio, in_studio},
    set::Set,
};

/// Random zones and objects, in two clusters 100 km apart.
struct World {
    set: Set,
    dice: Dice,
    /// Metres from a cluster's middle to its sides.
    spread: f32,
    zones: Vec<ZoneId>,
    objects: Vec<ObjectId>,
    queries: Queries,
}

const FAR_CLUSTER: Vec3 = Vec3::new(1e5, 0.0, 0.0);
/// Metres past a face that may count as inside it: the tolerance, and rounding at each cluster.
const MARGINS: [f32; 2] = [2e-4, 0.05];

impl World {
    fn new(seed: u64, spread: f32, zones: usize, objects: usize) -> Self {
        let (set, dice, queries) = (Set::new(0.0), Dice::new(seed), Queries::new());
        let mut world = Self { set, dice, spread, zones: Vec::new(), objects: Vec::new(), queries };
        let everywhere = Zone::new(Transform::default(), [1e6; 3]).with_priority(-2);
        world.zones.push(world.set.put(everywhere.with_zone_mask(1)));
        (1..zones).for_each(|_| world.add_zone());
        (0..objects).for_each(|_| world.add_object());
        world
    }

    fn transform(&mut self) -> Transform {
        let dice = &mut self.dice;
        let cluster = if dice.one_in(8) { FAR_CLUSTER } else { Vec3::ZERO };
        let rotation = if dice.one_in(3) { Quat::IDENTITY } else { dice.rotation() };
        let scale = dice.vec3(0.5..2.0) * Vec3::new(dice.pick(&[1.0, 1.0, -1.0]), 1.0, 1.0);
        let position = cluster + dice.vec3(-self.spread..self.spread);
        Transform::at(position).with_rotation(rotation).with_scale(scale)
    }

    fn zone(&mut self) -> Zone {
        let (transform, dice) = (self.transform(), &mut self.dice);
        let mut zone = Zone::new(transform, Vec3::ONE).with_zone_mask(dice.mask());
        let size = dice.pick(&[0.3, 4.0, 12.0, 12.0, 30.0]);
        let min = dice.vec3(-size..0.0);
        zone.bounds = Aabb::new(min, min + dice.vec3(0.2 * size..size));
        zone.priority = dice.below(3) as i32 - 1;
        zone.blend = dice.pick(&[0.0, 0.0, 3.0]);
        (zone.look.light_mask, zone.look.shadow_mask) = (dice.mask(), dice.mask());
        zone
    }

    fn object(&mut self) -> Object {
        let (transform, dice) = (self.transform(), &mut self.dice);
        let shear = Affine3A::from_rotation_y(dice.number(0.0..1.0));
        let size = Affine3A::from_scale(Vec3::splat(if dice.one_in(200) { 40.0 } else { 1.0 }));
        let transform = Affine3A::from(transform) * shear * size;
        let mut object = Object::new(self.set.cube, self.set.white, transform)
            .with_zoning(dice.pick(&[Zoning::Center, Zoning::Center, Zoning::Pixel, Zoning::Touch]))
            .with_zone_mask(dice.mask())
            .with_light_mask(dice.mask())
            .with_shadow_mask(dice.mask());
        object.bounds = dice.one_in(4).then(|| Aabb::new(Vec3::ZERO, dice.vec3(0.0..3.0)));
        object.zone = dice.one_in(30).then(|| dice.pick(&self.zones));
        object
    }

    fn add_zone(&mut self) {
        let zone = self.zone();
        self.zones.push(self.set.put(zone));
    }

    fn add_object(&mut self) {
        let object = self.object();
        self.objects.push(self.set.put(object));
    }

    fn edit_at_random(&mut self) {
        let (zone, object) = (self.dice.pick(&self.zones), self.dice.pick(&self.objects));
        let (new_zone, new_object) = (self.zone(), self.object());
        let (step, mask) = (self.dice.vec3(-2.0..2.0), self.dice.mask());
        match self.dice.below(14) {
            0 => return self.add_zone(),
            1 => return self.add_object(),
            2 => self.set.remove(self.dice.take(&mut self.zones)).map(drop),
            3 => self.set.remove(self.dice.take(&mut self.objects)).map(drop),
            4 => self.set.replace(zone, new_zone).map(drop),
            5 => self.set.replace(object, new_object).map(drop),
            6 => self.set.set_transform(object, new_object.transform),
            7 => self.set.edit(zone, |zone| zone.transform.position += step),
            8 => self.set.edit(zone, |zone| zone.bounds = new_zone.bounds),
            9 => self.set.edit(zone, |zone| zone.priority = new_zone.priority),
            10 => self.set.edit(zone, |zone| zone.enabled ^= true),
            11 => self.set.edit(zone, |zone| zone.look = new_zone.look),
            12 => self.set.edit(zone, |zone| (zone.zone_mask, zone.blend) = (mask, new_zone.blend)),
            _ if self.dice.one_in(20) => {
                return self.set.edit_default_zone(|zone| zone.look.light_mask = mask);
            }
            _ => Ok(()),
        }
        .unwrap();
    }

    /// Runs a frame, and returns how many objects lie in a zone other than the first.
    fn check(&mut self, studio: &mut Studio<'_>) -> usize {
        studio.offscreen.update(&self.set).unwrap();
        let found = studio.offscreen.classifications().unwrap();
        let (query, exact) = (self.queries.of(&self.set), Ranked::new(&self.set, 0.0));
        let mut at_a_face = 0;
        for &id in &self.objects {
            let (object, found) = (self.set.get(id).unwrap(), found[id.index() as usize]);
            let zone = query.zone_of(id).unwrap();
            assert_eq!(found.zone, zone.map_or(0, |zone| zone.index() + 1), "{object:?}");
            if zone != exact.zone_of(id) {
                let margin = MARGINS[usize::from(object.transform.translation.x > 1e4)];
                assert_eq!(zone, Ranked::new(&self.set, margin).zone_of(id), "{object:?}");
                at_a_face += 1;
            }
            let outside = self.set.default_zone().look;
            let look = zone.map_or(outside, |zone| self.set.get(zone).unwrap().look);
            assert_eq!(found.light_mask, object.light_mask & look.light_mask);
            assert_eq!(found.shadow_mask, object.shadow_mask & look.shadow_mask);
        }
        assert!(at_a_face <= 2 + self.objects.len() / 2000, "{at_a_face} needed the margin");
        self.objects.iter().filter(|id| found[id.index() as usize].zone > 1).count()
    }
}

#[test]
fn a_hundred_thousand_objects_in_a_thousand_zones_agree_with_brute_force() {
    let mut world = World::new(1, 60.0, 1024, 100_000);
    in_studio(|studio| assert!((30_000..90_000).contains(&world.check(studio))));
}

#[test]
fn every_frame_of_random_edits_agrees_with_brute_force() {
    in_studio(|studio| {
        for seed in 0..3 {
            let mut world = World::new(seed, 20.0, 60, 400);
            for _ in 0..60 {
                (0..world.dice.pick(&[1, 1, 3, 20])).for_each(|_| world.edit_at_random());
                assert!(world.check(studio) > 20);
            }
            // Layers of weight are kept up to date too, though no zone depends on them.
            let mut fresh = studio.fresh();
            fresh.offscreen.update(&world.set).unwrap();
            let [kept, new] =
                [&mut *studio, &mut fresh].map(|it| it.offscreen.classifications().unwrap());
            for index in world.objects.iter().map(|id| id.index() as usize) {
                assert_eq!(kept[index], new[index]);
            }
        }
    });
}

#[test]
fn hundreds_of_zones_may_move_or_arrive_in_one_frame() {
    let mut world = World::new(5, 40.0, 100, 1000);
    in_studio(|studio| {
        for frame in 0..12 {
            for &zone in world.zones.iter().take(100) {
                let step = world.dice.vec3(-3.0..3.0);
                world.set.edit(zone, |zone| zone.transform.position += step).unwrap();
            }
            (0..[0, 200, 0, 0, 0, 1500].get(frame).map_or(0, |&new| new))
                .for_each(|_| world.add_zone());
            assert!(world.check(studio) > 50);
        }
    });
}

#[test]
fn only_what_a_change_can_reach_is_classified_again() {
    let mut set = Set::new(0.0);
    set.put(Zone::new(Transform::default(), [1e5; 3]).with_priority(-1));
    let places = || (0..10_000).map(|at| Vec3::new((at % 100) as f32, 0.0, (at / 100) as f32));
    let objects: Vec<_> = places().map(|place| set.block(place, Vec3::ONE)).collect();
    let rooms = places().step_by(37).map(|place| Zone::new(Transform::at(place), [3.0; 3]));
    let rooms: Vec<_> = rooms.map(|room| set.put(room)).collect();
    in_studio(|studio| {
        let mut work = |set: &Set| {
            studio.offscreen.update(set).unwrap();
            let stats = studio.stats();
            (stats.classified, stats.reclassified, stats.uploaded_bytes)
        };
        assert_eq!(work(&set).0, 10_000);
        assert_eq!(work(&set), (0, 0, 0));

        set.set_transform(objects[7], Transform::at([5.0, 0.0, 5.0])).unwrap();
        assert!(matches!(work(&set), (1, 0, 1..1024)));

        set.edit(rooms[100], |zone| zone.look.ambient = Vec3::X).unwrap();
        assert!(matches!(work(&set), (0, 0, 1..1024)));

        set.edit(rooms[101], |zone| zone.transform.position.x += 1.0).unwrap();
        assert!(matches!(work(&set), (0, 6..100, 1..8192)));
        assert_eq!(work(&set), (0, 0, 0));
    });
}
