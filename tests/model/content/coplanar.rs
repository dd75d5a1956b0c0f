//! Which of two surfaces at the same depth shows.

use zonelight::{MaterialId, Object, ObjectId, Transform, glam::Vec3};

use crate::kit::{
    dice::Dice,
    picture::{from_above, in_studio},
    set::{Set, matte},
};

struct Tile {
    object: ObjectId,
    color: Vec3,
    column: u32,
}

#[test]
fn of_objects_that_are_drawn_alike_the_last_added_shows() {
    let (mut set, mut dice) = (Set::new(1.0), Dice::new(7));
    let colors: Vec<_> = (0..64).map(|_| dice.vec3(0.1..1.0)).collect();
    let materials: Vec<_> = colors.iter().map(|&color| set.put(matte(color))).collect();
    let lay = |set: &mut Set, dice: &mut Dice| {
        // Half lie out of view, to leave gaps in the order.
        let (paint, column) = (dice.below(64) as usize, dice.below(16));
        let place = Transform::at([column as f32 - 3.5, 0.0, 0.0]).with_scale([1.0, 1.0, 9.0]);
        let object = set.put(Object::new(set.plane, materials[paint], place));
        Tile { object, color: colors[paint], column }
    };
    let mut tiles: Vec<_> = (0..5000).map(|_| lay(&mut set, &mut dice)).collect();
    in_studio(|studio| {
        for _ in 0..12 {
            studio.draw(&set, from_above([0.0; 2], 8.0), 8).assert(0.01, |pixel| {
                let shows = |tile: &&Tile| {
                    tile.column == pixel.place.x && set.get(tile.object).unwrap().visible
                };
                tiles.iter().rfind(shows).map(|tile| tile.color)
            });
            // New objects take the slots of old ones, and hidden ones come back.
            for _ in 0..1500 {
                let place = dice.below(tiles.len() as u32) as usize;
                set.edit(tiles[place].object, |object| object.visible ^= true).unwrap();
            }
            for _ in 0..10 {
                set.remove(tiles.remove(dice.below(1000) as usize).object).unwrap();
                tiles.push(lay(&mut set, &mut dice));
            }
        }
    });
}

#[test]
fn the_order_of_textured_objects_does_not_follow_earlier_frames() {
    let mut set = Set::new(1.0);
    let floors = [0; 2].map(|_| set.floor(4.0));
    let materials: [MaterialId; 2] = floors.map(|floor| set.dress(floor, matte(Vec3::ONE)));
    let textures = [Vec3::X, Vec3::Y].map(|color| set.texture(1, &[color.extend(1.0)]));
    in_studio(|studio| {
        let camera = from_above([0.0; 2], 1.0);
        // This renderer meets the second texture first.
        for place in [1, 0] {
            set.edit(materials[place], |it| *it = it.with_color_map(textures[place])).unwrap();
            studio.draw(&set, camera, 2);
        }
        studio.draw(&set, camera, 2).assert_like(&studio.fresh().draw(&set, camera, 2), 0.0);
    });
}
