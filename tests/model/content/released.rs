//! Meshes and textures that the CPU no longer holds.

use zonelight::{
    AlphaMode, LightMask, Mesh, Object, Rect, SceneError, Transform,
    bake::{Bake, BakeOptions},
    glam::{Vec3, Vec4},
};

use crate::kit::{
    picture::{from_above, in_studio},
    set::{Set, matte},
};

#[test]
fn a_renderer_draws_what_it_has_uploaded_and_lists_what_it_has_not() {
    let mut set = Set::new(1.0);
    let (plane, floor) = (set.plane, set.floor(9.0));
    let green = set.texture(1, &[Vec4::new(0.0, 1.0, 0.0, 1.0)]);
    let texels = set.get(green).unwrap().clone();
    let paint = set.dress(floor, matte(Vec3::ONE).with_color_map(green));
    let camera = from_above([0.0; 2], 1.0);
    in_studio(|studio| {
        // It leaves a hole that would have the meshes packed, and so uploaded again.
        let large = set.put(Mesh::new(vec![Vec3::ZERO; 100_000], vec![0; 3]));
        studio.draw(&set, camera, 2);
        set.release_mesh(plane).unwrap();
        set.release_texture(green).unwrap();
        set.remove(large).unwrap();
        set.put(Object::new(plane, paint, Transform::at(Vec3::Y).with_scale([9.0; 3])));
        set.remove(floor).unwrap();
        studio.draw(&set, camera, 2).assert(0.002, |_| Vec3::Y);
        assert!(
            studio.stats().missing_meshes.is_empty() && studio.stats().missing_textures.is_empty()
        );

        // As after a lost device.
        let mut next = studio.fresh();
        next.draw(&set, camera, 2).assert(0.0, |_| Vec3::ZERO);
        assert_eq!(
            (&next.stats().missing_meshes[..], &next.stats().missing_textures[..]),
            (&[plane][..], &[green][..])
        );
        set.replace(plane, Mesh::plane()).unwrap();
        next.draw(&set, camera, 2).assert(0.0, |_| Vec3::ZERO);
        assert!(next.stats().missing_meshes.is_empty());
        set.replace(green, texels.clone()).unwrap();
        next.draw(&set, camera, 2).assert(0.002, |_| Vec3::Y);
        assert!(next.stats().missing_textures.is_empty());

        // This renderer has not seen the replacements.
        set.release_mesh(plane).unwrap();
        set.release_texture(green).unwrap();
        studio.draw(&set, camera, 2).assert(0.0, |_| Vec3::ZERO);
        assert_eq!(
            (studio.stats().missing_meshes.len(), studio.stats().missing_textures.len()),
            (1, 1)
        );

        // A cut-out needs another image of the texture.
        set.edit(paint, |paint| paint.alpha_mode = AlphaMode::Mask).unwrap();
        next.draw(&set, camera, 2).assert(0.0, |_| Vec3::ZERO);
        assert_eq!(next.stats().missing_textures, [green]);
    });
}

#[test]
fn whatever_would_read_what_is_released_is_refused() {
    let mut set = Set::new(1.0);
    let [map, picture] = [(); 2].map(|()| set.map(2, 1.0, |_| 1.0));
    set.set_mask(LightMask::new(map, [1.0; 2])).unwrap();
    assert!(set.release_texture(map).unwrap_err().to_string().contains("only materials read"));

    let (plane, _) = (set.plane, set.floor(1.0));
    set.release_mesh(plane).unwrap();
    set.release_texture(picture).unwrap();
    let refusals: [Result<(), SceneError>; 5] = [
        set.edit(plane, |_| {}),
        set.edit(picture, |_| {}),
        set.write_texture(picture, Rect::new([0; 2], [1; 2]), &[0f32]),
        set.set_mask(LightMask::new(picture, [1.0; 2])),
        set.get(picture).unwrap().to_distance([1.0; 2]).map(drop),
    ];
    for refusal in refusals {
        assert!(refusal.unwrap_err().to_string().contains("is released"));
    }
    let baked = Bake::default().trace_probes(&set, BakeOptions::default());
    assert!(baked.unwrap_err().to_string().contains("mesh is released"));
}
