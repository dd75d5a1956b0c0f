//! Transmission.

use zonelight::{
    AlphaMode, Camera, DefaultZone, Fog, Light, Look, Material, Mesh, Object, ObjectId, Transform,
    glam::{Vec3, Vec4},
};

use crate::kit::{
    picture::{from_above, in_studio},
    set::{Set, matte},
};

const AMBER: Vec3 = Vec3::new(0.9, 0.5, 0.1);
const GLOW: Vec3 = Vec3::new(0.4, 0.6, 0.8);
const AMBIENT: f32 = 0.25;

fn glass(color: Vec3) -> Material {
    matte(color).with_transmission(1.0)
}

/// A pane over a floor that glows.
fn glazed() -> (Set, ObjectId) {
    let mut set = Set::new(AMBIENT);
    let floor = set.floor(9.0);
    set.dress(floor, Material::new(GLOW).with_unlit(true));
    let (plane, white) = (set.plane, set.white);
    let pane = set.put(Object::new(plane, white, Transform::at(Vec3::Y).with_scale([9.0; 3])));
    (set, pane)
}

#[test]
fn glass_tints_what_is_behind_it_by_its_share() {
    let (mut set, pane) = glazed();
    let (through, diffuse) = (AMBER * GLOW, AMBER * AMBIENT);
    let quarter = set.texture(1, &[Vec4::new(0.25, 1.0, 1.0, 0.0)]);
    let amber = set.texture(1, &[AMBER.extend(1.0)]);
    let with_alpha = |mode| glass(AMBER).with_alpha(0.25).with_alpha_mode(mode);
    let cases = [
        (glass(AMBER), through),
        (glass(Vec3::splat(0.5)), 0.5 * GLOW),
        (glass(Vec3::ONE).with_color_map(amber), through),
        (glass(Vec3::ZERO), Vec3::ZERO),
        (glass(AMBER).with_transmission(0.75), diffuse.lerp(through, 0.75)),
        (glass(AMBER).with_transmission_map(quarter), diffuse.lerp(through, 0.25)),
        (glass(AMBER).with_metallic(1.0), diffuse),
        (glass(AMBER).with_emissive([0.1; 3]), through + 0.1),
        (with_alpha(AlphaMode::Opaque), through),
        (with_alpha(AlphaMode::Mask), GLOW),
        (with_alpha(AlphaMode::Mask).with_alpha_cutoff(0.2), through),
        (with_alpha(AlphaMode::Blend), GLOW.lerp(through, 0.25)),
    ];
    in_studio(|studio| {
        let camera = from_above([0.0; 2], 1.0);
        for (material, want) in cases {
            set.dress(pane, material);
            studio.draw(&set, camera, 2).assert(0.004, |_| want);
        }
        let plane = Mesh::plane();
        let colors = vec![AMBER.extend(1.0); plane.positions.len()];
        let painted = set.put(plane.with_colors(colors));
        set.edit(pane, |pane| pane.mesh = painted).unwrap();
        set.dress(pane, glass(Vec3::ONE));
        studio.draw(&set, camera, 2).assert(0.004, |_| through);
    });
}

#[test]
fn clear_glass_keeps_its_highlight_and_passes_what_it_does_not_reflect() {
    let (mut set, pane) = glazed();
    let smooth = |material: Material| material.with_specular(1.0).with_roughness(0.3);
    in_studio(|studio| {
        let camera = from_above([0.0; 2], 1.0);
        set.dress(pane, smooth(glass(Vec3::ONE)));
        let unlit = studio.draw(&set, camera, 2).middle();
        assert!((unlit / GLOW).abs_diff_eq(Vec3::splat(0.96), 0.015), "{unlit}");

        set.put(Light::directional(Vec3::NEG_Y));
        let lit = studio.draw(&set, camera, 2);
        set.dress(pane, smooth(matte(Vec3::ZERO)));
        let highlight = studio.draw(&set, camera, 2).middle();
        assert!(highlight.x > 0.2);
        lit.assert(0.02, |_| unlit + highlight);
    });
}

#[test]
fn each_side_of_a_solid_tints_and_the_fog_before_it_is_not_tinted() {
    let (mut set, pane) = glazed();
    let cube = set.cube;
    set.edit(pane, |pane| (pane.mesh, pane.transform) = (cube, Transform::at(Vec3::Y).into()))
        .unwrap();
    set.dress(pane, glass(AMBER).with_double_sided(true));
    in_studio(|studio| {
        studio.draw(&set, from_above([0.0; 2], 0.5), 2).assert(0.004, |_| GLOW * AMBER * AMBER);

        let mist = Vec3::new(0.3, 0.4, 0.5);
        let look = Look::new(Vec3::ZERO).with_fog(Fog::new(mist, 1.0, 2.0));
        set.set_default_zone(DefaultZone::new(look)).unwrap();
        let camera = Camera::looking_at([0.0, 5.0, 1.0], Vec3::Y);
        studio.draw(&set, camera, 16).assert(0.004, |_| mist);
    });
}
