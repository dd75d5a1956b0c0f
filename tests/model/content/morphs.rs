//! Morph targets, held to meshes that are blended by hand.

use zonelight::{
    Camera, Influence, Light, Mesh, MorphTarget, Object, Transform,
    glam::{Affine3A, Vec3, Vec4},
};

use crate::kit::{
    picture::in_studio,
    set::{Set, matte},
};

/// A ball whose normals are not of unit length, and whose upper half follows a second joint.
fn morphing_ball(is_skinned: bool) -> Mesh {
    let mut ball = Mesh::sphere();
    ball.normals.iter_mut().for_each(|normal| *normal *= 2.0);
    ball.tangents = ball.normals.iter().map(|normal| normal.cross(Vec3::ONE).extend(1.0)).collect();
    let each = |offset: fn(Vec3) -> Vec3| ball.positions.iter().copied().map(offset).collect();
    ball.morph_targets = vec![
        MorphTarget::new(each(|at| at.with_y(0.0))).with_normals(each(|at| 3.0 * Vec3::Y * at.y)),
        MorphTarget::default().with_tangents(each(|_| Vec3::Y)),
        MorphTarget::new(each(|_| Vec3::X * 20.0)),
    ];
    let influence = |at: &Vec3| Influence {
        joints: [(at.y > 0.0).into(), 0, 0, 0],
        weights: [1.0, 0.0, 0.0, 0.0],
    };
    ball.influences = ball.positions.iter().filter(|_| is_skinned).map(influence).collect();
    ball
}

fn blended(mesh: &Mesh, weights: [f32; 3]) -> Mesh {
    let mut mesh = mesh.clone();
    for (target, weight) in std::mem::take(&mut mesh.morph_targets).into_iter().zip(weights) {
        mesh.positions.iter_mut().zip(target.positions).for_each(|(it, by)| *it += weight * by);
        mesh.normals.iter_mut().zip(target.normals).for_each(|(it, by)| *it += weight * by);
        let tangents = mesh.tangents.iter_mut().zip(target.tangents);
        tangents.for_each(|(it, by)| *it += weight * by.extend(0.0));
    }
    mesh
}

#[test]
fn a_morphed_mesh_and_its_shadow_are_those_of_the_blended_mesh() {
    let joints = [Affine3A::IDENTITY, Affine3A::from_rotation_x(0.5)];
    let camera = Camera::looking_at([0.0, 4.0, 3.0], Vec3::Y);
    in_studio(|studio| {
        for is_skinned in [false, true] {
            let mut set = Set::new(0.1);
            set.floor(20.0);
            set.put(Light::point([2.0, 5.0, 1.0]).with_intensity(40.0).with_shadows(true));
            let leaning = set.texture(1, &[Vec4::new(0.8, 0.5, 0.9, 1.0)]);
            let skin = set.put(matte(Vec3::ONE).with_normal_map(leaning));
            let ball = morphing_ball(is_skinned);
            let [morphing, by_hand] = [(); 2].map(|()| set.put(ball.clone()));
            // At rest it is far out of view, so its bounds must follow.
            let [object, model] = [morphing, by_hand]
                .map(|mesh| set.put(Object::new(mesh, skin, Transform::at([-20.0, 1.0, 0.0]))));
            if is_skinned {
                [object, model].iter().for_each(|&object| set.set_pose(object, &joints).unwrap());
            }
            let mut last = studio.draw(&set, camera, 32);
            for weights in [[1.5, 0.0, 1.0], [-0.5, 2.0, 1.05], [0.0; 3]] {
                set.set_morph_weights(object, &weights).unwrap();
                set.replace(by_hand, blended(&ball, weights)).unwrap();
                let [found, want] = [object, model].map(|shown| {
                    for other in [object, model] {
                        set.edit(other, |it| it.visible = other == shown).unwrap();
                    }
                    studio.draw(&set, camera, 32)
                });
                found.assert_like(&want, 0.02);
                assert!(found.difference(&last) > 0.1);
                last = found;
            }
        }
    });
}

#[test]
fn weights_outlive_a_mesh_that_still_has_their_targets_and_bad_ones_are_refused() {
    let mut set = Set::new(0.0);
    let mut ball = morphing_ball(false);
    let (mesh, white) = (set.put(ball.clone()), set.white);
    let object = set.put(Object::new(mesh, white, Transform::default()));
    set.set_morph_weights(object, &[1.0, 0.0, 1.0]).unwrap();
    for weights in [&[1.0][..], &[0.0, f32::NAN, 0.0], &[0.0, 0.0, 1e5]] {
        assert!(set.set_morph_weights(object, weights).is_err());
    }
    assert_eq!(set.bounds(object).unwrap().max.x.round(), 21.0);
    ball.morph_targets.pop();
    set.replace(mesh, ball.clone()).unwrap();
    assert_eq!(set.bounds(object).unwrap().max.x.round(), 1.0);

    for offsets in [vec![Vec3::X], vec![Vec3::NAN; ball.positions.len()]] {
        let refusal = set.add(ball.clone().with_morph_targets(vec![MorphTarget::new(offsets)]));
        assert!(refusal.unwrap_err().to_string().contains("morph_targets.positions"));
    }
}
