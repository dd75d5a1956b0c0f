//! What unexplored land hides: whole objects and lights, or all that stands in it.

use zonelight::{
    AlphaMode, Billow, Camera, Canvas, DarkFog, Explored, GroundFog, Light, LightMask, Material,
    Queries, Shape, TexelFormat, Texture,
    glam::{Vec2, Vec3},
};

use crate::kit::{
    picture::{from_above, in_studio},
    set::{Set, matte},
};

/// A scout has been at x = -8, and is now at 0.
fn scouted(edit: impl FnOnce(&mut LightMask)) -> (Set, Queries) {
    let (mut set, mut queries) = (Set::new(0.5), Queries::new());
    set.floor(400.0);
    let memory = set.put(Texture::blank([128; 2], TexelFormat::R8).unwrap());
    let mut mask = LightMask::new(Canvas::new([128; 2]), [64.0; 2])
        .with_explored(Explored::new(memory, [64.0; 2]));
    edit(&mut mask);
    set.set_mask(mask).unwrap();
    let scout = set.put(Shape::circle([-8.0, 0.0], 3.0));
    queries.explore(&mut set).unwrap();
    set.edit(scout, |scout| scout.position = Vec2::ZERO).unwrap();
    (set, queries)
}

#[test]
fn a_building_and_its_lamp_show_once_explored_and_a_unit_only_in_sight() {
    in_studio(|studio| {
        for (x, until_explored, in_dark, shows) in [
            (-8.0, true, false, true),
            (0.0, true, false, true),
            (8.0, true, false, false),
            (-8.0, false, true, false),
            (-8.0, true, true, false),
            (0.0, true, true, true),
        ] {
            let (mut set, mut queries) = scouted(|_| ());
            let camera = from_above([x, 0.0], 4.0);
            let object = set.block([x, 1.0, 0.0], [1.0; 3]);
            set.dress(object, matte(Vec3::X));
            set.edit(object, |object| {
                object.hide_until_explored = until_explored;
                object.hide_in_dark = in_dark;
            })
            .unwrap();
            let lamp = Light::point([x + 1.5, 1.0, 0.0]).with_hide_in_dark(in_dark);
            set.put(lamp.with_hide_until_explored(until_explored));

            let picture = studio.draw(&set, camera, 16);
            assert_eq!(picture.middle().y == 0.0, shows, "the object at {x}");
            assert_eq!(picture.at([14, 8]).y > 0.6, shows, "the lamp at {x}");
            assert_eq!(queries.of(&set).is_hidden(object, 1), Ok(!shows));
        }
    });
}

fn conceal(mask: &mut LightMask) {
    mask.explored = mask.explored.map(|explored| explored.with_conceal(true));
    mask.fog = Some(DarkFog::default().with_color([0.1, 0.0, 0.2]));
}

#[test]
fn a_mountain_in_unexplored_land_leaves_no_trace_in_the_fog_or_on_the_sky() {
    let fog = GroundFog::new([0.2, 0.3, 0.5], 0.7, 2.0).with_billow(Billow::default());
    let camera = Camera::looking_at([0.0, 7.0, 12.0], [4.0, 4.0, -12.0]).with_far(150.0);
    in_studio(|studio| {
        for fog in [None, Some(fog), Some(fog.with_scatter([0.8; 3]))] {
            let (mut set, _) = scouted(|mask| mask.ground_fog = fog);
            set.edit_mask(conceal).unwrap();
            set.put(Light::directional([0.3, -1.0, 0.2]).with_intensity(2.0));
            let bare = studio.draw(&set, camera, 48);

            let mountain = set.block([4.0, 5.0, -14.0], [12.0, 14.0, 8.0]);
            set.dress(mountain, matte([0.5; 3]).with_emissive([3.0; 3]));
            let glass = set.block([12.0, 5.0, -6.0], [3.0; 3]);
            set.dress(glass, Material::new(Vec3::ONE).with_alpha_mode(AlphaMode::Blend));
            studio.draw(&set, camera, 48).assert_like(&bare, 0.01);

            set.edit_mask(|mask| mask.explored.as_mut().unwrap().conceal = false).unwrap();
            assert!(studio.draw(&set, camera, 48).difference(&bare) > 1.0);
        }
    });
}

#[test]
fn concealment_leaves_what_is_seen_or_explored_alone_and_fades_at_its_edge() {
    let (mut set, mut queries) = scouted(|mask| mask.fog = Some(DarkFog::default()));
    in_studio(|studio| {
        let camera = from_above([-4.0, 0.0], 16.0);
        set.edit_mask(conceal).unwrap();
        let (picture, query) = (studio.draw(&set, camera, 96), queries.of(&set));
        picture.assert(0.02, |pixel| {
            let known = query.lit(pixel.xz())?.max(query.explored(pixel.xz()));
            Some(Vec3::new(0.1, 0.0, 0.2).lerp(Vec3::splat(0.5), known))
        });
        assert!(picture.greens().any(|green| (0.1..0.4).contains(&green)));
    });
}
