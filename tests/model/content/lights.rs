//! Point and spot lights by the thousand, against the formula.

use std::f32::consts::PI;

use zonelight::{
    AlphaMode, Camera, Light, LightKind, Projection, Scene, glam::Vec3, standalone::Shot,
};

use crate::kit::{
    dice::Dice,
    picture::{from_above, in_studio},
    set::{Set, matte},
};

const FLOOR_MASK: u32 = 1 << 31 | 1;

/// What a white matte floor reflects at `point`.
fn on_floor(scene: &Scene, point: Vec3) -> Vec3 {
    let lights = scene.iter::<Light>().filter(|(_, light)| light.light_mask & FLOOR_MASK != 0);
    let each = lights.map(|(_, light)| {
        let (away, metres) = (point - light.position).normalize_and_length();
        let falloff = (1.0 - (metres / light.range).powi(4)).max(0.0) / (metres * metres);
        let cone = if light.kind == LightKind::Spot && falloff > 0.0 {
            let [inner, outer] = light.cone.map(f32::cos);
            ((away.dot(light.direction.normalize()) - outer) / (inner - outer)).clamp(0.0, 1.0)
        } else {
            1.0
        };
        light.color * light.intensity * falloff * cone * cone * -away.y / PI
    });
    each.sum()
}

fn lamp(dice: &mut Dice, spread: f32) -> Light {
    let position = dice.vec3(-spread..spread).with_y(dice.number(0.5..1.5));
    let light = match dice.one_in(2) {
        true => Light::point(position),
        false => Light::spot(position, dice.vec3(-1.0..1.0).with_y(-0.6)),
    };
    let cone = [dice.number(0.0..0.3), dice.number(0.5..1.5)];
    let light = light.with_cone(cone).with_range(dice.number(1.0..4.0));
    light.with_color(dice.vec3(0.2..1.0)).with_light_mask(dice.mask())
}

#[test]
fn thousands_of_lights_all_count_as_they_come_and_go() {
    let (mut set, mut dice) = (Set::new(0.0), Dice::new(1));
    let floor = set.floor(200.0);
    set.edit(floor, |floor| floor.light_mask = FLOOR_MASK).unwrap();
    let mut lights: Vec<_> = (0..4096).map(|_| set.put(lamp(&mut dice, 40.0))).collect();
    let slanted = Camera::looking_at([0.0, 12.0, 30.0], [5.0, 0.0, 10.0]);
    let slanted = slanted.with_projection(Projection::Perspective(0.4));
    in_studio(|studio| {
        for (frame, camera) in
            [from_above([0.0; 2], 14.0), slanted, slanted].into_iter().enumerate()
        {
            if frame == 2 {
                // Forward shading has lists of its own.
                set.dress(floor, matte(Vec3::ONE).with_alpha_mode(AlphaMode::Blend));
            }
            studio
                .shoot(&set, Shot::new(camera), [140, 24])
                .assert(0.005, |pixel| on_floor(&set, pixel.on_floor()));
            for _ in 0..300 {
                set.remove(dice.take(&mut lights)).unwrap();
                set.replace(dice.pick(&lights), lamp(&mut dice, 40.0)).unwrap();
            }
            lights.extend((0..100).map(|_| set.put(lamp(&mut dice, 40.0))));
        }
    });
}

#[test]
fn a_tile_with_more_lights_than_its_list_holds_drops_none() {
    let (mut set, mut dice) = (Set::new(0.0), Dice::new(2));
    set.floor(10.0);
    for number in 0..3000 {
        let spread = if number % 3 == 0 { 30.0 } else { 1.0 };
        set.put(lamp(&mut dice, spread).with_intensity(0.01).with_light_mask(FLOOR_MASK));
    }
    in_studio(|studio| {
        let picture = studio.draw(&set, from_above([0.0; 2], 2.0), 8);
        picture.assert(0.003, |pixel| on_floor(&set, pixel.on_floor()));
        assert!(picture.mean() > 0.3);
    });
}

#[test]
fn the_wider_tiles_of_a_large_picture_miss_no_light() {
    let (mut set, mut dice) = (Set::new(0.0), Dice::new(3));
    set.floor(100.0);
    (0..60).for_each(|_| _ = set.put(lamp(&mut dice, 20.0).with_light_mask(FLOOR_MASK)));
    // A hundred pixels to the metre.
    let (size, shot) = ([4096, 1040], Shot::new(from_above([0.0; 2], 10.4)));
    in_studio(|studio| {
        let (picture, mut lit) = (studio.offscreen.render(&set, &shot, size).unwrap(), 0);
        for _ in 0..5000 {
            let [x, y] = size.map(|side| dice.below(side));
            let point = Vec3::new(x as f32 - 2047.5, 0.0, y as f32 - 519.5) / 100.0;
            let (got, want) = (picture.texel([x, y, 0]).truncate(), on_floor(&set, point));
            assert!(got.abs_diff_eq(want, 0.005), "{got} for {want} at {point}");
            lit += u32::from(want.max_element() > 0.02);
        }
        assert!(lit > 100, "only {lit} were lit");
    });
}

#[test]
fn a_camera_sees_only_the_lights_and_objects_that_share_a_bit() {
    let mut set = Set::new(0.0);
    set.floor(10.0);
    let lid = set.block(Vec3::Y * 5.0, [10.0, 1.0, 10.0]);
    set.edit(lid, |lid| lid.view_mask = 4).unwrap();
    set.put(
        Light::point(Vec3::Y).with_color(Vec3::X * PI).with_range(f32::INFINITY).with_view_mask(1),
    );
    set.put(Light::directional(Vec3::NEG_Y).with_color(Vec3::Y * PI).with_view_mask(2));
    in_studio(|studio| {
        for (view_mask, want) in [(1, Vec3::X), (2, Vec3::Y), (3, Vec3::X + Vec3::Y), (7, Vec3::Y)]
        {
            studio
                .draw(&set, from_above([0.0; 2], 1.0).with_view_mask(view_mask), 1)
                .assert(0.002, |_| want);
        }
    });
}
