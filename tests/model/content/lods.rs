//! Levels of detail: which is drawn, and that a coarse one keeps its light.

use zonelight::{
    AlphaMode, Camera, Light, Lod, Mesh, Object, Projection, Scene, Transform,
    glam::{Vec3, Vec4},
};

use crate::kit::{
    picture::{from_above, in_studio},
    set::{Set, matte},
};

const SIDE: u32 = 40;
/// Metres, of the second level and the third.
const ERRORS: [f32; 2] = [0.1, 0.4];

/// A square that is red whole, green at its second level and blue at its third.
fn telltale() -> Mesh {
    let square = Mesh::plane();
    let level = |number: u32| square.indices.iter().map(|index| index + 4 * number).collect();
    let colors = Vec3::AXES.into_iter().flat_map(|color| [color.extend(1.0); 4]);
    Mesh::new(square.positions.repeat(3), level(0))
        .with_colors(colors.collect::<Vec<Vec4>>())
        .with_lods(vec![Lod::new(level(1), ERRORS[0]), Lod::new(level(2), ERRORS[1])])
}

#[test]
fn the_coarsest_level_whose_error_is_under_a_pixel_is_drawn() {
    for mode in [AlphaMode::Opaque, AlphaMode::Blend] {
        let mut set = Set::new(1.0);
        let (mesh, material) =
            (set.put(telltale()), set.put(matte(Vec3::ONE).with_alpha_mode(mode)));
        let square = set.put(Object::new(mesh, material, Transform::default()));
        in_studio(|studio| {
            for (scale, allowed) in [(1.0, 1.0), (3.0, 1.0), (1.0, 0.5), (1.0, 0.0)] {
                set.set_transform(square, Transform::default().with_scale([scale; 3])).unwrap();
                set.edit_settings(|settings| settings.lod_error = allowed);
                for pixel in [0.09, 0.11, 0.19, 0.21, 0.29, 0.31, 0.39, 0.41, 0.85] {
                    let level =
                        ERRORS.iter().filter(|&error| error * scale < pixel * allowed).count();
                    let height = pixel * (SIDE + 1) as f32;
                    let perspective = Camera::looking_at(Vec3::Y * height / 2.0, Vec3::ZERO)
                        .with_projection(Projection::Perspective(90_f32.to_radians()));
                    for camera in [from_above([0.0; 2], height), perspective] {
                        let color = studio.draw(&set, camera, SIDE + 1).middle();
                        assert!(color.abs_diff_eq(Vec3::AXES[level], 0.01), "{pixel} m: {color}");
                    }
                }
            }
        });
    }
}

#[test]
fn objects_of_one_batch_each_take_their_own_level() {
    let mut set = Set::new(1.0);
    let mesh = set.put(telltale());
    // A pixel is 0.5 m.
    let squares = [(-6.0, 6.0), (0.0, 1.0), (3.0, 2.0), (7.0, 1.0)];
    for (x, scale) in squares {
        set.put(Object::new(mesh, set.white, Transform::at(Vec3::X * x).with_scale([scale; 3])));
    }
    in_studio(|studio| {
        let picture = studio.draw(&set, from_above([0.0; 2], 20.0), SIDE);
        let colors = squares.map(|(x, _)| picture.at([(20.0 + 2.0 * x) as u32, 20]).round());
        assert_eq!(colors, [Vec3::X, Vec3::Z, Vec3::Y, Vec3::Z]);
    });
}

#[cfg(feature = "simplify")]
#[test]
fn a_simplified_ball_keeps_its_outline_and_does_not_shadow_itself() {
    let mut set = Set::new(0.0);
    let lods = zonelight::assets::simplify(&Mesh::sphere());
    assert!(lods.len() >= 5 && lods[4].indices.len() * 20 < Mesh::sphere().indices.len());
    let mesh = set.put(Mesh::sphere().with_lods(lods));
    set.put(Object::new(mesh, set.white, Transform::default()));
    let lamp = set.put(Light::point([0.0, 0.0, 1.5]).with_range(4.0));
    let camera = Camera::looking_at(Vec3::Z * 4.0, Vec3::ZERO);
    in_studio(|studio| {
        let unshadowed = studio.draw(&set, camera, 192);
        set.edit(lamp, |lamp| lamp.shadows = true).unwrap();
        studio.draw(&set, camera, 192).assert_like(&unshadowed, 0.02);

        set.edit_settings(|settings| settings.lod_error = 0.0);
        let whole = studio.draw(&set, camera, 192);
        assert!(whole.difference(&unshadowed) > 0.0, "no coarser level was drawn");
        assert!((whole.mean() / unshadowed.mean() - 1.0).abs() < 0.1);
    });
}

#[test]
fn a_bad_level_is_refused_by_name() {
    let triangle = || vec![0, 1, 2];
    for (lods, field) in [
        (vec![Lod::new(triangle(), 0.1); 8], "lods.len()"),
        (vec![Lod::new(vec![0, 1], 0.1)], "lods.indices.len()"),
        (vec![Lod::new(vec![0, 1, 4], 0.1)], "lods.indices"),
        (vec![Lod::new(triangle(), f32::NAN)], "lods.error"),
        (vec![Lod::new(triangle(), 0.2), Lod::new(triangle(), 0.1)], "lods.error"),
    ] {
        let error = Scene::new().add(Mesh::plane().with_lods(lods)).unwrap_err().to_string();
        assert!(error.contains(field), "{error}");
    }
}

#[cfg(feature = "simplify")]
#[test]
fn what_a_flat_mesh_shows_or_may_become_counts_as_error() {
    use zonelight::{Influence, MorphTarget, glam::Vec2};

    const ROW: u32 = 17;
    let vertices = || 0..ROW * ROW;
    let cells = vertices().filter(|at| at % ROW < ROW - 1 && at / ROW < ROW - 1);
    let indices = cells.flat_map(|at| [0, ROW, 1, 1, ROW, ROW + 1].map(|step| at + step));
    let places = || vertices().map(|at| Vec2::new((at % ROW) as f32, (at / ROW) as f32) / 16.0);
    let flat = Mesh::new(places().map(|place| place.extend(0.0)).collect(), indices.collect());
    // There are more than the coarsest level has vertices to keep.
    let specks = || vertices().map(|at| f32::from(at % ROW % 2 == 1 && at / ROW % 2 == 1));
    let joint = |speck: f32| Influence { joints: [speck as u16; 4], weights: [0.25; 4] };
    let bumps = MorphTarget::new(specks().map(|speck| Vec3::Z * speck).collect());
    let coarsest_error = |mesh: Mesh| zonelight::assets::simplify(&mesh).last().unwrap().error;

    assert!(coarsest_error(flat.clone().with_uvs(places().collect())) < 0.002);
    for mesh in [
        flat.clone().with_colors(specks().map(Vec4::splat).collect()),
        flat.clone().with_uvs(specks().map(Vec2::splat).collect()),
        flat.clone().with_second_uvs(specks().map(Vec2::splat).collect()),
        flat.clone().with_influences(specks().map(joint).collect()),
        flat.clone().with_morph_targets(vec![bumps]),
    ] {
        let error = coarsest_error(mesh);
        assert!(error > 0.02, "{error}");
    }
}
