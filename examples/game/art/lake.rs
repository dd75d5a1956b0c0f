//! The lake's surface and its lilies, and the drowned shrine under it.

use std::f32::consts::TAU;

use zonelight::{
    AlphaMode, Material, Zoning,
    glam::{Vec2, Vec3, Vec3Swizzles, vec3},
};

use super::{
    Detail, Studio,
    model::{Model, hex, placed, spoke},
};
use crate::{
    Result,
    math::{around, between, distance_to_path, lift, noise},
    world::island::{self, COLUMN_HEIGHTS, LAKE, LAKE_RADIUS, grounded},
};

pub fn build(studio: &mut Studio) -> Result {
    let random = &mut fastrand::Rng::with_seed(9);
    studio.scenery("shrine", shrine())?;

    let leaf = Material::new(Vec3::ONE).with_specular(0.0).with_double_sided(true);
    let leaf = studio.scene.add(leaf.with_translucency(1.0))?;
    let weeds = studio.object("weeds", weeds(random), leaf)?;
    studio.scene.add(weeds.with_zoning(Zoning::Pixel).with_cast_shadows(false))?;

    let pads = studio.object("lily pads", lily_pads(random), leaf)?;
    studio.scene.add(pads.with_zone_mask(0).with_cast_shadows(true))?;

    // From below, each of its pixels would trace the light in the water for itself.
    let water = Material::new(hex(0x2a7080))
        .with_roughness(0.15)
        .with_double_sided(studio.detail == Detail::Full);
    let water = studio.scene.add(water.with_alpha_mode(AlphaMode::Blend).with_alpha(0.55))?;
    let mut surface = Model::default();
    // In software, each small blended triangle costs as much as dozens of pixels.
    let [sides, rings] = studio.detail.choose([24, 1], [48, 12]);
    surface.grid([sides, rings], |side, ring| {
        let point = LAKE
            + spoke(side % sides, sides, [LAKE_RADIUS * (1.0 - ring as f32 / rings as f32), 0.0])
                .xz();
        (lift(point, 0.04 * noise(point * 1.3)), Vec3::splat(0.7 + 0.3 * noise(point)))
    });
    let surface = studio.object("lake", surface, water)?;
    studio.scene.add(surface.with_zone_mask(0))?;
    Ok(())
}

/// A ring of columns, some broken, with a lintel on those that stand.
fn shrine() -> Model {
    let (mut model, marble) = (Model::default(), hex(0xc8c8b8));
    for (column, height) in COLUMN_HEIGHTS.into_iter().enumerate() {
        let shaft = [[0.62, 0.0], [0.62, 0.8], [0.42, 0.9], [0.36, height], [0.0, height + 0.2]];
        model.lathe(placed(island::column(column), 0.0, 1.0), 8, &shaft, marble);
        if height > 4.0 {
            model.block(island::column(column) + Vec3::Y * height, [1.05, 0.3, 1.05], marble);
        }
    }
    model.block(
        island::column(3).midpoint(island::column(4)) + Vec3::Y * 5.05,
        [5.6, 0.6, 0.9],
        marble,
    );
    let fallen = [vec3(-3.6, -6.2, 1.0), vec3(-2.2, -6.1, 3.6)].map(|end| lift(LAKE, 0.0) + end);
    model.beam(fallen, [0.4; 2], 8, marble);
    model
}

/// Rafts of giant lilies. The moon falls between them in shafts.
fn lily_pads(random: &mut fastrand::Rng) -> Model {
    const SIDES: usize = 9;
    /// Pads keep this share of their radii apart, and so overlap.
    const SPACING: f32 = 0.66;
    struct Pad {
        center: Vec2,
        radius: f32,
    }

    let (mut model, mut pads) = (Model::default(), Vec::<Pad>::new());
    for _ in 0..2500 {
        // They lie toward the moon, so that their shadows fall on the shrine.
        let center = around(random, LAKE - Vec2::Y * 3.5, 13.0);
        let radius = between(random, 0.55, 1.2);
        let is_apart = |pad: &Pad| pad.center.distance(center) > SPACING * (pad.radius + radius);
        let is_in_raft = noise(center / 2.4 + 3.0) > -0.5 && grounded(center).y < -0.4;
        if !is_in_raft || !pads.iter().all(is_apart) {
            continue;
        }
        pads.push(Pad { center, radius });
        let afloat = lift(center, between(random, 0.05, 0.09));
        let place = placed(afloat, random.f32() * TAU, radius);
        let color = hex(0x44704c) * between(random, 0.6, 1.1);
        // The sides stop half a step short of a full turn, which leaves a notch.
        model.grid([SIDES, 1], |side, ring| {
            let edge = spoke(2 * side, 2 * SIDES + 1, [1.0 - ring as f32, 0.0]);
            (place.transform_point3(edge), color * (1.0 - 0.4 * ring as f32))
        });
    }
    model
}

/// Ribbons of weed on the bed.
fn weeds(random: &mut fastrand::Rng) -> Model {
    let mut model = Model::default();
    for _ in 0..520 {
        let foot = grounded(around(random, LAKE, 14.0));
        let (turn, clump) = (random.f32() * TAU, noise(foot.xz() / 2.0));
        if foot.y > -1.5
            || clump < 0.0
            || distance_to_path(foot.xz() - LAKE, &[[0.0, 0.0], [1.0, 10.0]]) < 2.6
        {
            continue;
        }
        let (height, across) =
            (-foot.y * between(random, 0.15, 0.6), lift(Vec2::from_angle(turn), 0.0));
        model.grid([1, 6], |edge, joint| {
            let up = joint as f32 / 6.0;
            let aside =
                0.16 * (up * 7.0 + turn).sin() + (edge as f32 - 0.5) * 0.2 * (1.0 - up * up);
            (foot + Vec3::Y * (up * height - 0.2) + across * aside, hex(0x68a048) * (0.35 + up))
        });
    }
    model
}
