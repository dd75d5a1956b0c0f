//! Skins, and content that comes and goes.

use zonelight::{
    Influence, Light, Look, MemoryUse, Mesh, Object, Queries, TexelFormat, Texture, Transform,
    Zone,
    glam::{Affine3A, Mat4, Quat, Vec3, Vec4},
};

use crate::kit::{
    dice::Dice,
    picture::{from_above, in_new_studio, in_studio},
    set::{Set, matte, texel_centers},
};

/// A sphere that passes from joint 0 at its left to joint 2 at its right.
fn skinned() -> Mesh {
    let mesh = Mesh::sphere();
    let influences = mesh.positions.iter().map(|position| {
        let right = (position.x + 0.5).clamp(0.0, 1.0);
        Influence { joints: [0, 2, 999, 0], weights: [1.0 - right, right, 0.0, 0.0] }
    });
    let influences = influences.collect();
    mesh.with_influences(influences)
}

#[test]
fn a_pose_draws_and_casts_as_the_same_mesh_moved_by_hand() {
    let (mut set, mut dice) = (Set::new(0.1), Dice::new(1));
    set.floor(40.0);
    set.put(Light::directional([0.8, -1.0, 0.3]).with_intensity(2.0).with_shadows(true));
    set.put(Light::point([0.0, 7.0, 3.0]).with_intensity(30.0).with_range(30.0).with_shadows(true));
    let (rest, camera) = (skinned(), from_above([0.0; 2], 12.0));
    let meshes = [rest.clone(), Mesh::sphere()].map(|mesh| set.put(mesh));
    // At rest it is far out of view, so it shows only if its bounds follow the pose.
    let place = Transform::at([-120.0, 3.0, 0.0]).with_scale([3.0; 3]);
    let [posed, by_hand] = meshes.map(|mesh| set.put(Object::new(mesh, set.white, place)));
    in_studio(|studio| {
        for _ in 0..3 {
            let joints = [0; 3].map(|_| {
                let turn = Quat::from_scaled_axis(dice.vec3(-0.5..0.5));
                Affine3A::from_rotation_translation(turn, Vec3::X * 40.0 + dice.vec3(-0.2..0.2))
            });
            set.set_pose(posed, &joints).unwrap();
            let mut moved = Mesh::sphere();
            for (vertex, Influence { weights: [left, right, ..], .. }) in
                rest.influences.iter().enumerate()
            {
                let [a, b] = [joints[0], joints[2]].map(Mat4::from);
                let blended = a * *left + b * *right;
                moved.positions[vertex] = blended.transform_point3(rest.positions[vertex]);
                moved.normals[vertex] =
                    blended.inverse().transpose().transform_vector3(rest.normals[vertex]);
            }
            set.replace(meshes[1], moved).unwrap();
            let [first, second, neither] =
                [[true, false], [false, true], [false; 2]].map(|shown| {
                    set.edit(posed, |it| it.visible = shown[0]).unwrap();
                    set.edit(by_hand, |it| it.visible = shown[1]).unwrap();
                    studio.draw(&set, camera, 32)
                });
            first.assert_like(&second, 0.03);
            assert!(first.difference(&neither) > 0.3);
        }
    });
}

#[test]
fn a_pose_carries_an_object_into_another_zone() {
    let mut set = Set::new(0.0);
    let room =
        set.put(Zone::new(Transform::at(Vec3::X * 10.0), [4.0; 3]).with_look(Look::new(Vec3::Y)));
    let mesh = set.put(skinned());
    let walker = set.put(Object::new(mesh, set.white, Transform::default()));
    let mut queries = Queries::new();
    in_studio(|studio| {
        for (x, zone, want) in [(0.0, None, Vec3::ZERO), (10.0, Some(room), Vec3::Y)] {
            set.set_pose(walker, &[Affine3A::from_translation(Vec3::X * x); 3]).unwrap();
            assert_eq!(queries.of(&set).zone_of(walker), Ok(zone));
            assert_eq!(studio.draw(&set, from_above([x, 0.0], 0.5), 1).middle(), want);
        }
    });
}

#[test]
fn meshes_textures_and_materials_come_and_go_in_the_same_memory() {
    let (mut set, mut dice) = (Set::new(1.0), Dice::new(2));
    let tile = |set: &mut Set, dice: &mut Dice, place: Transform| {
        let (color, side) = (dice.vec3(0.1..1.0), 8 + dice.below(56));
        let texels = vec![color.extend(1.0); (side * side) as usize];
        let texture = set.put(Texture::flat([side; 2], TexelFormat::Rgba32Float, &texels).unwrap());
        let material = set.put(matte(Vec3::ONE).with_color_map(texture));
        let mesh = dice.pick(&[Mesh::plane as fn() -> Mesh, Mesh::cube, Mesh::sphere])();
        let grey = vec![Vec4::new(0.5, 0.5, 0.5, 1.0); mesh.positions.len()];
        let mesh = set.put(mesh.with_colors(grey));
        (set.put(Object::new(mesh, material, place)), texture, color * 0.5)
    };
    let places: Vec<_> = texel_centers(4, 4.0).map(|at| Transform::at([at.x, 0.0, at.y])).collect();
    let mut tiles: Vec<_> = places.iter().map(|&place| tile(&mut set, &mut dice, place)).collect();
    in_new_studio(|studio| {
        let mut held = Vec::new();
        for _ in 0..120 {
            for number in [0; 3].map(|_| dice.below(16) as usize) {
                let (object, texture, _) = tiles[number];
                let object = set.remove(object).unwrap();
                set.remove(object.mesh).unwrap();
                set.remove(object.material).unwrap();
                set.remove(texture).unwrap();
                tiles[number] = tile(&mut set, &mut dice, places[number]);
            }
            let picture = studio.draw(&set, from_above([0.0; 2], 4.0), 4);
            picture.assert(0.005, |pixel| tiles[(pixel.place.y * 4 + pixel.place.x) as usize].2);
            let content = |&&(kind, _): &&(MemoryUse, u64)| {
                matches!(kind, MemoryUse::Meshes | MemoryUse::Textures)
            };
            held.push(
                studio.stats().memory.iter().filter(content).map(|(_, bytes)| bytes).sum::<u64>(),
            );
        }
        // Twenty times the content has passed through, so keeping it would show.
        assert!(held[0] > 0 && held[119] <= 3 * held[0], "{held:?}");
    });
}

#[test]
fn draw_calls_do_not_follow_the_number_of_objects_meshes_or_zones() {
    let (mut set, mut dice) = (Set::new(1.0), Dice::new(3));
    set.floor(1.0);
    in_studio(|studio| {
        studio.draw(&set, from_above([0.0; 2], 40.0), 8);
        let for_one = studio.stats().draw_calls;
        for at in texel_centers(20, 40.0) {
            let place = Transform::at([at.x, 0.0, at.y]);
            let (mesh, material) = (set.put(Mesh::cube()), set.put(matte(dice.vec3(0.5..1.0))));
            set.put(Object::new(mesh, material, place));
            set.put(Zone::new(place, Vec3::ONE));
        }
        assert!(
            studio.draw(&set, from_above([0.0; 2], 40.0), 20).greens().all(|green| green > 0.04)
        );
        assert_eq!(studio.stats().draw_calls, for_one);
    });
}
