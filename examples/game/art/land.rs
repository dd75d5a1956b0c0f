//! The ground, its stones, the sea, and the isles on the horizon.

use std::f32::consts::TAU;

use zonelight::{
    Material, Zoning,
    glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3},
};

use super::{
    Studio,
    model::{Model, hex, spoke},
};
use crate::{
    Result,
    math::{around, between, ease, lift, noise, rough_noise},
    world::island::{self, LAKE, LAKE_RADIUS, STACK, grounded},
};

/// Metres along a side of each piece of ground, which is culled on its own.
const PIECE: f32 = 12.0;

/// The least corner of every piece that has land in it.
pub fn pieces() -> impl Iterator<Item = Vec2> {
    let corners = (-7..7).flat_map(|x| (-7..7).map(move |z| vec2(x as f32, z as f32) * PIECE));
    let is_land = |middle: Vec2| middle.length() < 82.0 || middle.distance(STACK) < 18.0;
    corners.filter(move |corner| is_land(corner + PIECE / 2.0))
}

/// A random point of the piece at `corner`.
pub fn within(random: &mut fastrand::Rng, corner: Vec2) -> Vec2 {
    corner + vec2(random.f32(), random.f32()) * PIECE
}

pub fn ground_color(ground: Vec3) -> Vec3 {
    let point = ground.xz();
    let grass = hex(0x446848).lerp(hex(0x7c7c48), ease(-0.5, 0.6, rough_noise(point / 6.0)));
    let underground = f32::from(island::is_under(island::crag, ground, 0.0));
    grass
        .lerp(hex(0x9c9478), ease(0.9, 0.2, ground.y))
        .lerp(hex(0x3c4c3c), island::marshiness(point))
        .lerp(hex(0x6a6468), ease(0.3, 0.9, island::moonlessness(point)))
        .lerp(hex(0x9a7c58), 0.85 * ease(1.9, 0.6, island::distance_to_trail(point)))
        .lerp(hex(0x74727c), ease(0.9, 1.5, island::steepness(point)))
        .lerp(hex(0x77727c), underground)
}

pub fn build(studio: &mut Studio) -> Result {
    let mut random = fastrand::Rng::with_seed(5);
    for corner in pieces() {
        let mut model = Model::default();
        model.grid([8, 8], |z, x| {
            let point = corner + vec2(x as f32, z as f32) * PIECE / 8.0;
            let ground = grounded(point + 0.4 * vec2(noise(point * 3.1), noise(point * 2.3)));
            (ground, ground_color(ground))
        });
        for _ in 0..8 {
            let point = within(&mut random, corner);
            let is_wanted = random.f32() < 0.15 + 0.6 * island::moonlessness(point);
            if is_wanted && island::is_open(point, 2.0) && island::distance_to_trail(point) > 2.5 {
                let size = vec3(1.2, between(&mut random, 0.6, 1.1), 0.9);
                model.rock(grounded(point), size * between(&mut random, 0.3, 0.9), hex(0x84868c));
            }
        }
        studio.scenery("ground", model)?;
    }
    for trail in island::TRAILS {
        studio.scenery("flagstones", flagstones(&mut random, trail))?;
    }
    studio.scenery("spires", spires(&mut random))?;

    let isles = studio.solid("isles", isles(&mut random))?;
    studio.scene.add(isles.with_cast_shadows(false).with_zone_mask(0))?;
    let water = studio.scene.add(Material::new(hex(0x0c1c24)).with_roughness(0.16))?;
    let sea = studio.object("sea", sea(), water)?;
    studio.scene.add(sea.with_cast_shadows(false).with_zoning(Zoning::Pixel))?;
    Ok(())
}

fn flagstones(random: &mut fastrand::Rng, trail: &[[f32; 2]]) -> Model {
    let mut model = Model::default();
    for leg in trail.windows(2) {
        let (from, to) = (Vec2::from(leg[0]), Vec2::from(leg[1]));
        let count = from.distance(to) as usize;
        for step in 0..count {
            let point = around(random, from.lerp(to, step as f32 / count as f32), 0.6);
            let size = vec3(0.42, 0.09, 0.32) * between(random, 0.6, 1.2);
            model.rock(grounded(point), size, hex(0x98928a));
        }
    }
    model
}

/// The teeth along the seaward side of the rim and round the stack, with gaps for the bridge.
fn spires(random: &mut fastrand::Rng) -> Model {
    const BUTTRESSES: usize = 14;
    let (mut model, [from, to]) = (Model::default(), island::RIM.map(Vec2::from));
    for _ in 0..22 {
        let crest = from.lerp(to, between(random, -0.2, 1.2));
        let point = crest - (to - from).perp().normalize() * between(random, 8.0, 12.0);
        let size = vec3(1.5, between(random, 3.0, 7.0), 1.2) * between(random, 0.7, 1.3);
        if (point.x - STACK.x).abs() > 7.0 {
            model.rock(grounded(point), size, hex(0x5c5860));
        }
    }
    for side in (2..BUTTRESSES - 1).map(|side| spoke(side, BUTTRESSES, [8.0, 0.0])) {
        let size = vec3(2.2, between(random, 6.0, 9.5), 2.0);
        model.rock(lift(STACK, 3.5) + side, size, hex(0x74727c));
    }
    model
}

fn isles(random: &mut fastrand::Rng) -> Model {
    let mut model = Model::default();
    for index in 0..26 {
        let distance = [115.0, 140.0, 165.0][index % 3];
        let center = Vec2::from_angle((index as f32 + random.f32()) / 26.0 * TAU) * distance;
        let rise = (distance - 75.0) * between(random, 0.1, 0.22);
        model.grid([14, 5], |side, ring| {
            let up = ring as f32 / 5.0;
            let point = center + spoke(side % 14, 14, [2.3 * rise * (1.0 - up), 0.0]).xz();
            (lift(point, rise * up * (1.0 + 0.55 * noise(point / 11.0)) - 1.0), hex(0x2c3c40))
        });
    }
    model
}

/// Rings of water about the lake, which has a surface of its own.
fn sea() -> Model {
    let (mut model, radii) = (Model::default(), [420.0, 200.0, 100.0, 50.0, LAKE_RADIUS]);
    model.grid([24, radii.len() - 1], |side, ring| {
        (lift(LAKE, 0.0) + spoke(side, 24, [radii[ring], 0.0]), Vec3::ONE)
    });
    model
}
