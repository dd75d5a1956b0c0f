//! Glass, water and flames.

use zonelight::{
    AlphaMode, Boundary, Camera, Fog, GroundFog, Haze, Light, LightMask, Look, Material, Object,
    ObjectId, Transform, Zone, glam::Vec3,
};

use crate::kit::{
    picture::{from_above, in_studio},
    set::{Set, matte},
};

fn pane(set: &mut Set, height: f32, material: Material) -> ObjectId {
    let material = set.put(material);
    set.put(Object::new(set.plane, material, Transform::at(Vec3::Y * height).with_scale([9.0; 3])))
}

#[test]
fn panes_are_sorted_for_each_view_and_hidden_by_what_is_opaque() {
    let mut set = Set::new(1.0);
    let glass =
        |color, mode| matte(color).with_alpha(0.5).with_alpha_mode(mode).with_double_sided(true);
    pane(&mut set, 2.0, glass(Vec3::Y, AlphaMode::Blend));
    pane(&mut set, 3.0, glass(Vec3::X, AlphaMode::Blend));
    pane(&mut set, 1.0, glass(Vec3::Z, AlphaMode::Additive));
    let (above, below) = (from_above([0.0; 2], 1.0), Camera::looking_at(Vec3::NEG_Y, Vec3::ZERO));
    in_studio(|studio| {
        studio.draw(&set, above, 2).assert(0.002, |_| Vec3::new(0.5, 0.25, 0.125));
        studio.draw(&set, below, 2).assert(0.002, |_| Vec3::new(0.25, 0.5, 0.5));
        pane(&mut set, 2.5, matte(Vec3::Z));
        studio.draw(&set, above, 2).assert(0.002, |_| Vec3::new(0.5, 0.0, 0.5));
    });
}

#[test]
fn sort_order_comes_before_depth() {
    let mut set = Set::new(1.0);
    let glass = |color| matte(color).with_alpha(0.5).with_alpha_mode(AlphaMode::Blend);
    let [low, _, high] = [(1.0, Vec3::X), (2.0, Vec3::Y), (3.0, Vec3::Z)]
        .map(|(height, color)| pane(&mut set, height, glass(color)));
    in_studio(|studio| {
        let camera = from_above([0.0; 2], 1.0);
        set.edit(high, |pane| pane.sort_order = i32::MIN).unwrap();
        studio.draw(&set, camera, 2).assert(0.002, |_| Vec3::new(0.25, 0.5, 0.125));
        set.edit(low, |pane| pane.sort_order = i32::MAX).unwrap();
        studio.draw(&set, camera, 2).assert(0.002, |_| Vec3::new(0.5, 0.25, 0.125));
    });
}

#[test]
fn at_full_alpha_it_equals_an_opaque_surface_and_nothing_shows_through_thick_fog() {
    let mut set = Set::new(0.1);
    let pool = set.map(16, 20.0, |point| 3.0 - point.length());
    let fog = GroundFog::new([0.1, 0.1, 0.2], 0.3, 2.0);
    let mask = LightMask::new(pool, [20.0; 2]).with_boundary(Boundary::default()).with_fill(0.3);
    set.set_mask(mask.with_ground_fog(fog)).unwrap();
    let look = Look::new([0.3, 0.2, 0.1]).with_fog(Fog::new(Vec3::splat(0.3), 2.0, 40.0));
    set.put(
        Zone::new(Transform::default(), [8.0; 3])
            .with_look(look.with_haze(Haze::new(Vec3::Y, 0.05))),
    );
    set.put(Light::point([1.0, 2.0, 0.0]).with_intensity(10.0));
    let (floor, water) = (set.floor(30.0), Material::new(Vec3::ONE).with_roughness(0.4));
    let camera = Camera::looking_at([0.0, 6.0, 5.0], Vec3::ZERO);
    in_studio(|studio| {
        let [opaque, blended] = [AlphaMode::Opaque, AlphaMode::Blend].map(|mode| {
            set.dress(floor, water.with_alpha_mode(mode));
            studio.draw(&set, camera, 24)
        });
        blended.assert_like(&opaque, 0.01);

        let thick =
            mask.with_center([500.0; 2]).with_ground_fog(GroundFog::new(fog.color, 8.0, 2.0));
        set.set_mask(thick).unwrap();
        set.dress(floor, water);
        let empty = studio.draw(&set, camera, 24);
        for mode in [AlphaMode::Blend, AlphaMode::Additive] {
            pane(
                &mut set,
                0.5,
                water.with_emissive([1000.0; 3]).with_alpha(0.7).with_alpha_mode(mode),
            );
            studio.draw(&set, camera, 24).assert_like(&empty, 0.002);
        }
    });
}

#[test]
fn a_double_sided_solid_shows_its_near_side_over_its_far_side() {
    let mut set = Set::new(0.1);
    set.put(Light::directional([-1.0, -2.0, -3.0]).with_intensity(3.0));
    let blocks = [[2.0; 3], [-0.5, 0.5, 3.0]].map(|size| set.block(Vec3::Y * size[0], size));
    in_studio(|studio| {
        for eye in [[4.0, 5.0, 4.0], [-4.0, -3.0, -4.0]] {
            let [opaque, blended] = [AlphaMode::Opaque, AlphaMode::Blend].map(|mode| {
                let glass = matte(Vec3::ONE).with_double_sided(true).with_alpha_mode(mode);
                blocks.iter().for_each(|&block| _ = set.dress(block, glass));
                studio.draw(&set, Camera::looking_at(eye, Vec3::Y), 24)
            });
            blended.assert_like(&opaque, 0.01);
        }
    });
}
