//! The lake's surface, and the drowned shrine under it.

use std::f32::consts::TAU;

use zonelight::{
    AlphaMode, Material, Zoning,
    glam::{Vec2, Vec3, Vec3Swizzles, vec3},
};

use super::{
    Detail, Studio, halo,
    model::{Model, hex, placed, spoke},
};
use crate::{
    Result,
    math::{around, between, distance_to_path, lift, noise},
    world::island::{LAKE, LAKE_RADIUS, grounded},
};

pub fn build(studio: &mut Studio) -> Result {
    let random = &mut fastrand::Rng::with_seed(9);
    studio.scenery("shrine", shrine())?;

    let leaf = Material::new(Vec3::ONE).with_specular(0.0).with_double_sided(true);
    let leaf = studio.scene.add(leaf.with_translucency(1.0))?;
    let weeds = studio.object("weeds", weeds(random), leaf)?;
    studio.scene.add(weeds.with_zoning(Zoning::Pixel))?;

    if studio.detail == Detail::Full {
        let shine = studio.scene.add(halo::shine().with_double_sided(true))?;
        let shafts = studio.object("moonbeams", moonbeams(random), shine)?;
        studio.scene.add(shafts)?;
    }

    let water = Material::new(hex(0x2a7080)).with_roughness(0.15).with_double_sided(true);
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
    let foot = |column: usize| lift(LAKE, -6.9) + spoke(2 * column + 1, 16, [5.6, 0.0]);
    for (column, height) in [1.5, 4.6, 2.4, 4.6, 4.6, 3.0, 4.6, 1.0].into_iter().enumerate() {
        let shaft = [[0.62, 0.0], [0.62, 0.8], [0.42, 0.9], [0.36, height], [0.0, height + 0.2]];
        model.lathe(placed(foot(column), 0.0, 1.0), 8, &shaft, marble);
        if height > 4.0 {
            model.block(foot(column) + Vec3::Y * height, [1.05, 0.3, 1.05], marble);
        }
    }
    model.block(foot(3).midpoint(foot(4)) + Vec3::Y * 5.05, [5.6, 0.6, 0.9], marble);
    let fallen = [vec3(-3.6, -6.2, 1.0), vec3(-2.2, -6.1, 3.6)].map(|end| lift(LAKE, 0.0) + end);
    model.beam(fallen, [0.4; 2], 8, marble);
    model
}

fn moonbeams(random: &mut fastrand::Rng) -> Model {
    let mut model = Model::default();
    for _ in 0..16 {
        let (top, width) = (lift(around(random, LAKE, 8.0), -0.1), between(random, 0.2, 0.7));
        model.grid([2, 4], |column, row| {
            let (across, down) = (column as f32 - 1.0, row as f32 / 4.0);
            let point = top + vec3(2.0 * down + across * width * (1.0 + down), -6.0 * down, down);
            (
                point,
                vec3(0.08, 0.16, 0.18) * (1.0 - across.abs()) * 6.0 * down * (1.0 - down).powi(3),
            )
        });
    }
    model
}

/// Ribbons of weed on the bed, and lily pads over the shallows.
fn weeds(random: &mut fastrand::Rng) -> Model {
    let mut model = Model::default();
    for _ in 0..520 {
        let foot = grounded(around(random, LAKE, 14.0));
        let (turn, clump) = (random.f32() * TAU, noise(foot.xz() / 2.0));
        if foot.y > -0.3
            || clump < 0.0
            || distance_to_path(foot.xz() - LAKE, &[[0.0, 0.0], [1.0, 10.0]]) < 2.6
        {
            continue;
        }
        if foot.y > -2.0 {
            let pad = placed(foot.with_y(0.06), turn, between(random, 0.2, 0.4));
            model.lathe(pad, 7, &[[1.0, 0.0], [0.0, 0.0]], hex(0x5c8c48));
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
