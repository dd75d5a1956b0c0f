//! Models that are zoned and hidden as one, and lights that hide in the dark.

use zonelight::{
    Aabb, Filter, Group, GroupId, Light, LightMask, Look, Object, Queries, SceneError, Transform,
    Zone, Zoning, glam::Vec3,
};

use crate::kit::{
    picture::{from_above, in_studio},
    set::{Set, matte},
};

fn group_at(x: f32) -> Group {
    Group::new(Transform::at(Vec3::X * x), Aabb::centered([1.0; 3]))
}

fn move_to(set: &mut Set, group: GroupId, x: f32) {
    set.replace(group, group_at(x)).unwrap();
}

/// Dark where x is positive, which by itself dims nothing.
fn darken_the_east(set: &mut Set) {
    let lit = set.map(2, 16.0, |point| f32::from(point.x < 0.0));
    set.set_mask(LightMask::new(lit, [16.0; 2]).with_filter(Filter::Nearest).with_fill(1.0))
        .unwrap();
}

#[test]
fn members_take_the_zone_of_their_groups_box() {
    let mut set = Set::new(0.25);
    let east = Zone::new(Transform::at(Vec3::X * 10.0), [20.0; 3]).with_look(Look::new(Vec3::X));
    let (east, group) = (set.put(east), set.put(group_at(-0.1)));
    let limbs = [-1.0, 1.0].map(|x| set.block(Vec3::X * x, [2.0, 1.0, 4.0]));
    limbs.iter().for_each(|&limb| set.edit(limb, |limb| limb.group = Some(group)).unwrap());
    let mut queries = Queries::new();
    in_studio(|studio| {
        let mut expect = |set: &Set, zone: Option<_>| {
            let color = zone.map_or(Vec3::splat(0.25), |_| Vec3::X);
            studio.draw(set, from_above([0.0; 2], 4.0), 4).assert(0.002, |_| color);
            for limb in limbs {
                assert_eq!(queries.of(set).zone_of(limb), Ok(zone));
            }
        };
        expect(&set, None);
        move_to(&mut set, group, 0.1);
        expect(&set, Some(east));

        // The zone leaves a box that lies far from the members.
        move_to(&mut set, group, 15.0);
        expect(&set, Some(east));
        set.edit(east, |zone| zone.transform.position.x = 30.0).unwrap();
        expect(&set, None);

        move_to(&mut set, group, 19.75);
        expect(&set, None);
        limbs.iter().for_each(|&limb| set.edit(limb, |limb| limb.zoning = Zoning::Touch).unwrap());
        expect(&set, Some(east));
    });
}

#[test]
fn members_and_their_lamp_hide_together() {
    let mut set = Set::new(0.25);
    darken_the_east(&mut set);
    set.floor(16.0);
    let camera = from_above([0.0; 2], 8.0);
    in_studio(|studio| {
        let empty = studio.draw(&set, camera, 16);
        let group = set.put(group_at(0.1));
        for x in [-2.0, 2.0] {
            let part = set.block([x, 0.5, 0.0], [1.0; 3]);
            set.dress(part, matte(Vec3::X));
            set.edit(part, |part| part.group = Some(group)).unwrap();
        }
        let lamp = set.put(Light::point([-3.0, 2.0, 0.0]).with_intensity(8.0).with_shadows(true));
        let shown = studio.draw(&set, camera, 16);
        assert!(shown.difference(&empty) > 0.2);

        let parts: Vec<_> = set.iter::<Object>().map(|(id, _)| id).skip(1).collect();
        parts.iter().for_each(|&part| set.edit(part, |part| part.hide_in_dark = true).unwrap());
        set.edit(lamp, |lamp| *lamp = lamp.with_group(group).with_hide_in_dark(true)).unwrap();
        for (x, want) in [(0.1, &empty), (-0.1, &shown), (0.1, &empty)] {
            move_to(&mut set, group, x);
            studio.draw(&set, camera, 16).assert_like(want, 0.002);
        }
    });
}

#[test]
fn lights_hide_by_their_own_position_even_past_a_tiles_list() {
    let mut set = Set::new(0.0);
    darken_the_east(&mut set);
    set.floor(16.0);
    let lamp = |x| Light::point([x, 2.0, 0.0]).with_intensity(0.01).with_hide_in_dark(true);
    let lamps: Vec<_> = (0..1200).map(|n| set.put(lamp([-0.01, 0.01][n % 2]))).collect();
    // Under the lamps, in light that the mask leaves alone.
    let camera = from_above([-0.1, 0.0], 0.1);
    let of_lamps = |count: f32| Vec3::splat(count * 0.01 / 4.0 / std::f32::consts::PI);
    in_studio(|studio| {
        studio.draw(&set, camera, 2).assert(0.01, |_| of_lamps(600.0));
        lamps[..200].iter().for_each(|&id| set.edit(id, |lamp| lamp.hide_in_dark = false).unwrap());
        studio.draw(&set, camera, 2).assert(0.01, |_| of_lamps(700.0));
        set.set_mask(None).unwrap();
        studio.draw(&set, camera, 2).assert(0.01, |_| of_lamps(1200.0));
    });
}

#[test]
fn a_group_stays_while_it_has_members() {
    let mut set = Set::new(0.0);
    let (group, floor) = (set.put(group_at(0.0)), set.floor(1.0));
    set.edit(floor, |floor| floor.group = Some(group)).unwrap();
    let lamp = set.put(Light::point(Vec3::Y).with_group(group));
    assert!(matches!(set.remove(group), Err(SceneError::InUse { users: 2, .. })));
    set.remove(floor).unwrap();
    let lamp = set.remove(lamp).unwrap();
    set.remove(group).unwrap();
    assert!(matches!(set.add(lamp), Err(SceneError::Stale { kind: "group", .. })));
    assert!(set.add(group_at(f32::NAN)).is_err());
}
