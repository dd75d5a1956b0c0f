//! A zone that inherits its fog follows the zone round its centre.

use zonelight::{Fog, Look, Queries, Transform, Zone, glam::Vec3};

use crate::kit::{
    picture::{from_above, in_studio},
    set::Set,
};

/// From 20 m up, half of a surface shows through it.
fn foggy(color: Vec3) -> Look {
    Look::new(Vec3::ZERO).with_fog(Fog::new(color, 0.0, 40.0))
}

#[test]
fn a_room_takes_the_fog_round_it_through_every_edit() {
    let mut set = Set::new(0.0);
    set.edit_default_zone(|zone| zone.look = foggy(Vec3::Z));
    set.floor(1.0);
    let cube = |side: f32, look| Zone::new(Transform::default(), [side; 3]).with_look(look);
    let room = set.put(cube(2.0, foggy(Vec3::ONE)).with_inherit_fog(true));
    set.put(cube(6.0, foggy(Vec3::ONE)).with_inherit_fog(true));
    let mut queries = Queries::new();
    in_studio(|studio| {
        let mut assert_fog = |set: &Set, color: Vec3| {
            assert_eq!(queries.of(set).look_at(Vec3::ZERO).fog.color, color);
            studio.draw(set, from_above([0.0; 2], 0.9), 2).assert(0.002, |_| color / 2.0);
        };
        assert_fog(&set, Vec3::Z);

        let marsh = set.put(cube(20.0, foggy(Vec3::Y)));
        assert_fog(&set, Vec3::Y);
        set.edit(marsh, |marsh| marsh.look = foggy(Vec3::X)).unwrap();
        assert_fog(&set, Vec3::X);
        // It still overlaps the room, but not its centre.
        set.edit(marsh, |marsh| marsh.transform.position.x = 10.5).unwrap();
        assert_fog(&set, Vec3::Z);
        set.edit(room, |room| room.transform.position.x = 0.75).unwrap();
        assert_fog(&set, Vec3::X);
        set.remove(marsh).unwrap();
        assert_fog(&set, Vec3::Z);
        set.edit_default_zone(|zone| zone.look = foggy(Vec3::Y));
        assert_fog(&set, Vec3::Y);
        set.edit(room, |room| room.inherit_fog = false).unwrap();
        assert_fog(&set, Vec3::ONE);
    });
}
