//! A mask that is written, scrolled and queried as the game runs.

use half::f16;
use zonelight::{
    Boundary, Camera, Canvas, Filter, GroundFog, LightMask, Queries, Rect, TexelFormat, Texture,
    TextureId,
    glam::{IVec2, UVec2, Vec2, Vec3},
};

use crate::kit::{
    dice::Dice,
    picture::{Studio, clearly, from_above, in_new_studio, in_studio, white_if},
    set::{Set, texel_centers},
};

/// A floor that shows exactly the lit share.
pub fn masked_floor(mask: impl FnOnce(&mut Set) -> LightMask) -> Set {
    let mut set = Set::new(1.0);
    set.floor(30_000.0);
    let mask = mask(&mut set).with_fill(0.0);
    set.set_mask(mask).unwrap();
    set
}

/// [`masked_floor`], under a texture that spans `side` metres.
pub fn showing(texture: Texture, side: f32) -> (Set, TextureId) {
    let mut id = None;
    let set = masked_floor(|set| LightMask::new(*id.insert(set.put(texture)), [side; 2]));
    (set, id.unwrap())
}

fn encoded(format: TexelFormat, reds: &[f32]) -> Vec<u8> {
    use TexelFormat::*;
    let channel = |red: f32| match format {
        R8 | Rgba8 => vec![(red * 255.0).round() as u8],
        R16 | Rgba16 => ((red * 65535.0).round() as u16).to_ne_bytes().into(),
        R16Float | Rgba16Float => f16::from_f32(red).to_ne_bytes().into(),
        _ => red.to_ne_bytes().into(),
    };
    reds.iter().flat_map(|&red| channel(red).into_iter().cycle().take(format.bytes())).collect()
}

#[test]
fn every_format_is_read_as_written_and_written_in_parts() {
    use TexelFormat::*;
    let (mut dice, mut queries) = (Dice::new(1), Queries::new());
    in_studio(|studio| {
        for format in [R8, R16, R16Float, R32Float, Rgba8, Rgba16, Rgba16Float, Rgba32Float] {
            let (mut set, texture) = showing(Texture::blank([7, 7], format).unwrap(), 7.0);
            let mut reds = [0.0; 49];
            for frame in 0..6 {
                for _ in 0..frame % 3 {
                    let origin = UVec2::new(dice.below(5), dice.below(6));
                    let new = [0; 6].map(|_| dice.number(0.0..1.0));
                    set.write_texture(texture, Rect::new(origin, [3, 2]), &encoded(format, &new))
                        .unwrap();
                    for (row, new) in (origin.y..).zip(new.chunks(3)) {
                        reds[(row * 7 + origin.x) as usize..][..3].copy_from_slice(new);
                    }
                }
                let picture = studio.draw(&set, from_above([0.0; 2], 7.0), 7);
                picture
                    .assert(0.003, |it| Vec3::splat(reds[(it.place.y * 7 + it.place.x) as usize]));
            }
            // Between texels, and past the edge.
            for (filter, boundary) in [
                (Filter::Linear, None),
                (Filter::Nearest, None),
                (Filter::Linear, Some(Boundary::default().with_level(0.4).with_scale(-1.0))),
            ] {
                set.edit_mask(|mask| (mask.filter, mask.boundary) = (filter, boundary)).unwrap();
                let picture = studio.draw(&set, from_above([0.3, -0.2], 9.0), 32);
                let query = queries.of(&set);
                picture.assert(0.02, |pixel| query.lit(pixel.xz()).map(Vec3::splat));
            }
        }
    });
}

#[test]
fn a_small_change_to_a_huge_mask_uploads_only_that() {
    let (mut set, texture) = showing(Texture::blank([4096; 2], TexelFormat::R8).unwrap(), 4096.0);
    set.edit_mask(|mask| mask.filter = Filter::Nearest).unwrap();
    let camera = from_above([-32.0, 968.0], 64.0);
    in_new_studio(|studio| {
        studio.draw(&set, camera, 64);
        assert!(studio.stats().uploaded_bytes > 4096 * 4096);

        let rect = Rect::new([2000, 3000], [32, 32]);
        set.write_texture(texture, rect, &[255u8; 32 * 32]).unwrap();
        studio.offscreen.update(&set).unwrap();
        assert_eq!(studio.stats().uploaded_bytes, 32 * 32);
        let is_written = |place: UVec2| place.to_array().iter().all(|at| (16..48).contains(at));
        studio.draw(&set, camera, 64).assert(0.0, |pixel| white_if(is_written(pixel.place)));

        assert_eq!(set.scroll_mask([3.2, -2.0]), Ok(IVec2::new(3, -2)));
        studio.offscreen.update(&set).unwrap();
        // Three columns and two rows, in four parts that are each aligned.
        assert!((5 * 4096..=5 * 4096 + 4 * 256).contains(&studio.stats().uploaded_bytes));
        studio.draw(&set, camera, 64).assert(0.0, |pixel| white_if(is_written(pixel.place)));
    });
}

#[test]
fn a_scrolled_mask_keeps_its_edges_still_in_the_world() {
    let origin = Vec2::new(8000.0, -8000.0);
    let mut set = masked_floor(|set| {
        let disc = set.map(48, 32.0, |point| 3.0 - point.length());
        LightMask::new(disc, [32.0; 2]).with_center(origin).with_boundary(Boundary::default())
    });
    let (camera, mut dice, mut moved) = (from_above(origin, 8.0), Dice::new(2), IVec2::ZERO);
    in_studio(|studio| {
        let first = studio.draw(&set, camera, 32);
        assert!((0.4..0.5).contains(&first.mean()));
        for _ in 0..20 {
            let toward = origin + dice.vec2(-5.0..5.0);
            moved += set.scroll_mask(toward).unwrap();
            let center = set.mask().unwrap().center;
            assert!(center.abs_diff_eq(toward, 0.34));
            assert!(center.abs_diff_eq(origin + moved.as_vec2() * 32.0 / 48.0, 0.01));
            studio.draw(&set, camera, 32).assert_like(&first, 0.02);
        }
    });
}

#[test]
fn scrolls_and_writes_in_any_order_reach_the_picture() {
    const SIZE: IVec2 = IVec2::new(24, 12);
    let (mut set, texture) =
        showing(Texture::blank(SIZE.as_uvec2(), TexelFormat::R8).unwrap(), 24.0);
    let (mut dice, mut queries, mut reds) = (Dice::new(3), Queries::new(), vec![0u8; 24 * 12]);
    let places = || (0..SIZE.y).flat_map(|y| (0..SIZE.x).map(move |x| IVec2::new(x, y)));
    let index =
        |place: IVec2| place.clamp(IVec2::ZERO, SIZE - 1).dot(IVec2::new(1, SIZE.x)) as usize;
    let mut assert_agrees = |studio: &mut Studio<'_>, set: &Set| {
        let picture = studio.draw(set, from_above(set.mask().unwrap().center, 26.0), 32);
        let query = queries.of(set);
        picture.assert(0.02, |pixel| query.lit(pixel.xz()).map(Vec3::splat));
    };
    in_studio(|studio| {
        for _ in 0..40 {
            for _ in 0..dice.below(5) {
                let reach = dice.pick(&[2.0, 2.0, 2.0, 6.0, 40.0]);
                let toward = set.mask().unwrap().center + dice.vec2(-reach..reach);
                let moved = set.scroll_mask(toward).unwrap();
                reds = places().map(|place| reds[index(place + moved)]).collect();

                let (origin, red) =
                    (UVec2::new(dice.below(20), dice.below(12)), dice.below(256) as u8);
                set.write_texture(texture, Rect::new(origin, [5, 1]), &[red; 5]).unwrap();
                reds[index(origin.as_ivec2())..][..5].fill(red);
            }
            assert_eq!(set.get(texture).unwrap().bytes(), reds);
            assert_agrees(studio, &set);
        }

        // Ground fog's bounds of the mask move with it.
        set.edit_mask(|mask| mask.ground_fog = Some(GroundFog::new(Vec3::Z, 0.5, 2.0))).unwrap();
        let center = set.mask().unwrap().center;
        let eye = Vec3::new(center.x, 1.0, center.y);
        let camera = Camera::looking_at(eye + Vec3::new(9.0, 2.0, 9.0), eye);
        studio.draw(&set, camera, 24);
        set.scroll_mask(center + 4.0).unwrap();
        studio.draw(&set, camera, 24).assert_like(&studio.fresh().draw(&set, camera, 24), 0.0);

        let boundary = Boundary::default().with_level(0.3).with_blend_width(1.0);
        let painted_over = LightMask::new(Canvas::new([96; 2]).with_texture(texture), [24.0; 2]);
        set.set_mask(painted_over.with_fill(0.0).with_boundary(boundary)).unwrap();
        assert_agrees(studio, &set);
    });
}

#[test]
fn a_black_and_white_picture_gets_a_sharp_line() {
    let is_white = |point: Vec2| point.length() < 9.0 && point.x < 4.0;
    let set = masked_floor(|set| {
        let texels: Vec<_> =
            texel_centers(32, 32.0).map(|at| 255 * u8::from(is_white(at))).collect();
        let picture = Texture::flat([32; 2], TexelFormat::R8, &texels).unwrap();
        let distance = set.put(picture.to_distance([32.0; 2]).unwrap());
        LightMask::new(distance, [32.0; 2]).with_boundary(Boundary::default().with_blend_width(0.0))
    });
    in_studio(|studio| {
        let whole = studio.draw(&set, from_above([0.0; 2], 32.0), 64);
        whole.assert(0.0, |pixel| clearly(pixel.xz(), 1.0, is_white).map(white_if));
        // A texel fills this picture, and the line still takes one pixel.
        let close = studio.draw(&set, from_above([4.0, 0.0], 1.0), 32);
        close.assert(0.0, |pixel| clearly(pixel.xz(), 0.03, is_white).map(white_if));
    });
}
