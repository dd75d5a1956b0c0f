//! Alpha at its cutoff, and textures with holes as they recede.

use zonelight::{
    AlphaMode, Camera, Material, Mesh, Rect, TexelFormat, Texture, TextureId,
    glam::{UVec2, Vec3, Vec4},
};

use crate::kit::{
    dice::Dice,
    picture::{Picture, from_above, in_studio},
    set::{Set, matte},
};

const SIDE: u32 = 256;

/// Green where it is `solid`, and black and clear elsewhere.
fn texels(mut solid: impl FnMut(UVec2) -> bool) -> Vec<[u8; 4]> {
    let places = (0..SIDE * SIDE).map(|at| UVec2::new(at % SIDE, at / SIDE));
    places.map(|place| if solid(place) { [0, 255, 0, 255] } else { [0; 4] }).collect()
}

/// Squares of four texels, of which `share` are solid.
fn leaves(share: f32) -> Vec<[u8; 4]> {
    let mut dice = Dice::new(4);
    let squares: Vec<_> =
        (0..64 * 64).map(|_| (dice.below(1000) as f32) < 1000.0 * share).collect();
    texels(|place| squares[(place.y / 4 * 64 + place.x / 4) as usize])
}

/// A card of 1 m against blue.
fn card(material: Material) -> (Set, TextureId) {
    let mut set = Set::new(1.0);
    set.edit_default_zone(|zone| zone.look.fog.color = Vec3::Z);
    let texture = set.put(Texture::blank([SIDE; 2], TexelFormat::Rgba8).unwrap());
    let card = set.floor(1.0);
    set.dress(card, material.with_unlit(true).with_color_map(texture));
    (set, texture)
}

#[track_caller]
fn assert_cover(picture: &Picture, share: f32, tolerance: f32) {
    assert!(
        (picture.mean() - share).abs() < tolerance,
        "{} for {share} at {}",
        picture.mean(),
        picture.size
    );
    // Whatever hides the blue is pure green.
    picture.assert(0.02, |pixel| Vec3::new(0.0, 1.0 - pixel.color.z, pixel.color.z));
}

#[test]
fn a_cut_out_keeps_its_cover_and_its_colour_at_any_distance() {
    let (mut set, texture) = card(matte(Vec3::ONE).with_alpha_mode(AlphaMode::Mask));
    let fence = texels(|place| place.x % 8 < 2);
    in_studio(|studio| {
        for (texels, share) in
            [(leaves(0.15), 0.15), (leaves(0.35), 0.35), (leaves(0.7), 0.7), (fence, 0.25)]
        {
            set.write_texture(texture, Rect::new([0; 2], [SIDE; 2]), &texels).unwrap();
            for pixels in [171, 91, 53, 37, 23] {
                assert_cover(&studio.draw(&set, from_above([0.0; 2], 1.0), pixels), share, 0.07);
            }
        }
    });
}

#[test]
fn a_blended_texture_takes_no_colour_from_its_clear_texels() {
    let (mut set, texture) = card(matte(Vec3::ONE).with_alpha_mode(AlphaMode::Blend));
    set.write_texture(texture, Rect::new([0; 2], [SIDE; 2]), &leaves(0.35)).unwrap();
    in_studio(|studio| assert_cover(&studio.draw(&set, from_above([0.0; 2], 1.0), 11), 0.35, 0.03));
}

#[test]
fn an_alpha_equal_to_its_cutoff_stands_and_one_step_less_does_not() {
    let mut set = Set::new(1.0);
    let block = set.block(Vec3::ZERO, [3.0; 3]);
    let camera = Camera::looking_at([2.0, 1.9, 2.2], Vec3::ZERO);
    in_studio(|studio| {
        for alpha in [1.0, 0.3, 77.0 / 255.0] {
            let texture = set.texture(1, &[Vec3::ONE.extend(alpha)]);
            let colors = vec![Vec4::ONE.with_w(alpha); Mesh::cube().positions.len()];
            let painted = set.put(Mesh::cube().with_colors(colors));
            let cut = matte(Vec3::ONE).with_alpha_mode(AlphaMode::Mask).with_alpha_cutoff(alpha);
            let cube = set.cube;
            for (mesh, material) in
                [(cube, cut.with_alpha(alpha)), (cube, cut.with_color_map(texture)), (painted, cut)]
            {
                set.edit(block, |block| block.mesh = mesh).unwrap();
                for (share, want) in [(1.0, 1.0), (254.0 / 255.0, 0.0)] {
                    set.dress(block, material.with_alpha(material.alpha * share));
                    let inner = |place: UVec2| place.min_element() >= 8 && place.max_element() < 24;
                    let picture = studio.draw(&set, camera, 32);
                    picture.assert(0.01, |pixel| inner(pixel.place).then_some(Vec3::splat(want)));
                }
            }
        }
    });
}
