//! The lodge and its furniture, modelled about the middle of its floor.

use zonelight::{
    Light, Material, Object, ZoneId, Zoning,
    glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3},
};

use super::{
    INDOORS, OUTDOORS, Studio,
    model::{Model, hex, placed, spoke},
};
use crate::{
    Result,
    math::{between, lift},
    world::island::{DOOR, LODGE, LODGE_SIZE, TABLE},
};

const HALF: Vec3 = vec3(LODGE_SIZE.x / 2.0, LODGE_SIZE.y, LODGE_SIZE.z / 2.0);
/// Metres that the roof rises.
const GABLE: f32 = 3.2;
pub const HEARTH: Vec3 = vec3(0.0, 0.2, 0.75 - HALF.z);
pub const TABLE_LAMP: Vec3 = vec3(TABLE.x, 2.85, TABLE.y);
const PORCH_LAMP: Vec3 = vec3(1.55, 2.45, HALF.z + 1.0);
const RUG: Vec2 = vec2(0.4, -0.7);
const RUG_RADIUS: f32 = 1.6;

pub const LAMPLIGHT: Vec3 = vec3(1.0, 0.66, 0.34);
pub const NIGHT_PANE: Vec3 = vec3(0.08, 0.16, 0.34);
// In sRGB.
const LOGS: u32 = 0xa08c74;
const CEILING: u32 = 0xa88c68;
const BOARDS: u32 = 0x96704a;
const WOOL: u32 = 0xb03028;

/// Each window's middle, and the way out through it.
const WINDOWS: [(Vec3, Vec3); 8] = [
    (vec3(-2.8, 1.8, HALF.z), Vec3::Z),
    (vec3(2.8, 1.8, HALF.z), Vec3::Z),
    (vec3(-2.9, 1.8, -HALF.z), Vec3::NEG_Z),
    (vec3(2.9, 1.8, -HALF.z), Vec3::NEG_Z),
    (vec3(HALF.x, 1.8, -1.6), Vec3::X),
    (vec3(HALF.x, 1.8, 1.6), Vec3::X),
    (vec3(-HALF.x, 1.8, -0.6), Vec3::NEG_X),
    (vec3(0.0, 4.7, HALF.z), Vec3::Z),
];

/// The colour of the room's walls, floor or ceiling at `point`.
pub fn albedo(point: Vec3) -> Vec3 {
    hex(match point.y {
        ..0.01 if point.xz().distance(RUG) < RUG_RADIUS => WOOL,
        ..0.01 => BOARDS,
        y if y > HALF.y - 0.01 => CEILING,
        _ => LOGS,
    })
}

pub fn is_window(point: Vec3) -> bool {
    WINDOWS.iter().any(|(middle, _)| (point - *middle).abs().max_element() < 0.55)
}

/// What is polished is pinned to the `mirrored` zone.
pub fn build(studio: &mut Studio, mirrored: ZoneId) -> Result {
    let random = &mut fastrand::Rng::with_seed(6);
    let polish = studio.scene.add(Material::new(Vec3::ONE).with_roughness(0.22))?;
    let copper =
        studio.scene.add(Material::new(hex(0xf0a070)).with_roughness(0.25).with_metallic(1.0))?;
    let [outer_panes, inner_panes] = [0.24, -0.24].map(panes);
    let mut lamps = Model::default();
    for lamp in [TABLE_LAMP, PORCH_LAMP] {
        lamps.lathe(
            placed(lamp, 0.0, 0.14),
            6,
            &[[0.0, -1.0], [0.8, -0.9], [1.0, 0.3], [0.0, 1.0]],
            Vec3::ONE,
        );
    }
    let parts: [Object; 7] = [
        studio.solid("lodge", house(random))?,
        studio.solid("furniture", furniture(random))?.with_shadow_mask(INDOORS),
        studio.object("floor", floor(random), polish)?.with_zone(mirrored),
        studio.object("oil vats", vats(), copper)?.with_shadow_mask(INDOORS).with_zone(mirrored),
        studio.glowing("lit windows", outer_panes, vec3(2.4, 1.25, 0.22))?,
        studio.glowing("night windows", inner_panes, NIGHT_PANE)?,
        studio.glowing("lamps", lamps, LAMPLIGHT * 14.0)?,
    ];
    for part in parts {
        studio.put(&part.with_zoning(Zoning::Pixel), placed(LODGE, 0.0, 1.0))?;
    }

    let porch = Light::point(LODGE + PORCH_LAMP).with_color(LAMPLIGHT).with_intensity(22.0);
    studio.scene.add(porch.with_range(9.0).with_light_mask(OUTDOORS))?;
    Ok(())
}

fn house(random: &mut fastrand::Rng) -> Model {
    const LOG: f32 = 0.36;
    let (mut model, dark) = (Model::default(), hex(0x4a3424));
    let mut log = |model: &mut Model, from: [f32; 3], to: [f32; 3]| {
        let color = hex(LOGS) * between(random, 0.7, 1.1);
        model.beam([from.into(), to.into()], [0.22; 2], 6, color);
    };
    for course in 0..((HALF.y + GABLE) / LOG) as usize {
        let y = (course as f32 + 0.4) * LOG;
        let reach = (HALF.x + 0.5).min(HALF.x * (1.0 - (y - HALF.y) / GABLE));
        log(&mut model, [-reach, y, -HALF.z], [reach, y, -HALF.z]);
        for side in [-1.0, 1.0] {
            let jamb = if y < DOOR.y { DOOR.x } else { 0.0 };
            log(&mut model, [side * jamb, y, HALF.z], [side * reach, y, HALF.z]);
            if y < HALF.y {
                let (x, y) = (side * HALF.x, y - LOG / 2.0);
                log(&mut model, [x, y, -HALF.z - 0.5], [x, y, HALF.z + 0.5]);
            }
        }
    }
    for side in [-1.0, 1.0] {
        let pitch = Quat::from_rotation_z(-side * (GABLE.atan2(HALF.x) - 0.09));
        for row in 0..8 {
            let down = (row as f32 + 0.45) / 6.8;
            let middle = vec3(side * HALF.x * down, HALF.y + GABLE * (1.0 - down) + 0.25, 0.2);
            let slate = hex(0x6c7078) * between(random, 0.7, 1.1);
            model.turned_block(middle, vec3(1.0, 0.14, LODGE_SIZE.z + 2.0), pitch, slate);
        }
        model.block([side * DOOR.x, DOOR.y / 2.0, HALF.z], [0.2, DOOR.y, 0.56], dark);
    }
    model.block([0.0, DOOR.y, HALF.z], [2.5, 0.24, 0.6], dark);
    model.block([0.0, HALF.y, 0.0], [LODGE_SIZE.x - 0.3, 0.2, LODGE_SIZE.z], hex(CEILING));
    for z in [-2.4, TABLE.y, 2.6] {
        model.block([0.0, HALF.y - 0.22, z], [LODGE_SIZE.x, 0.26, 0.22], dark);
    }
    model.block([0.0, 4.0, -HALF.z - 0.5], [1.3, 8.0, 0.9], hex(0x807c7a));
    model.block([0.0, -0.06, HALF.z + 0.9], [4.2, 0.14, 1.8], hex(0x806040));
    model.beam(
        [PORCH_LAMP + vec3(0.0, 0.16, 0.1), PORCH_LAMP + vec3(0.0, 0.3, -0.9)],
        [0.03; 2],
        4,
        dark,
    );
    for (middle, out) in WINDOWS {
        let (across, through) = (out.cross(Vec3::Y).abs(), out.abs() * 0.58);
        for (offset, bar) in [(-0.55, 0.12), (0.0, 0.05), (0.55, 0.12)] {
            model.block(middle + across * offset, across * bar + Vec3::Y * 1.2 + through, dark);
            model.block(
                middle + Vec3::Y * offset,
                across * 1.24 + Vec3::Y * bar + through * 1.02,
                dark,
            );
        }
    }
    model
}

/// The windows' glass, `outward` metres from the middle of the walls.
fn panes(outward: f32) -> Model {
    let mut model = Model::default();
    for (middle, out) in WINDOWS {
        model.block(middle + out * outward, Vec3::splat(1.1) - out.abs() * 1.08, Vec3::ONE);
    }
    model
}

fn floor(random: &mut fastrand::Rng) -> Model {
    let mut model = Model::default();
    for plank in 0..20 {
        let (x, color) =
            ((plank as f32 - 9.5) * HALF.x / 10.0, hex(BOARDS) * between(random, 0.6, 1.1));
        model.block([x, -0.04, 0.0], [HALF.x / 10.0 - 0.012, 0.1, LODGE_SIZE.z], color);
    }
    model.block([0.0, -0.05, 0.0], LODGE_SIZE.with_y(0.08), hex(0x20140c));
    model
}

fn furniture(random: &mut fastrand::Rng) -> Model {
    let (mut model, oak, back) = (Model::default(), hex(0x8a6238), 0.2 - HALF.z);
    for course in 0..10 {
        let (y, wide) = (0.18 + 0.35 * course as f32, if course < 5 { 2 } else { 1 });
        for stone in (-wide..=wide).filter(|stone: &i32| course > 3 || stone.abs() == 2) {
            let deep = between(random, 0.85, 0.95) * if course < 5 { 1.0 } else { 0.7 };
            let color = hex(0x8c8884) * between(random, 0.55, 1.1);
            model.block([stone as f32 * 0.46, y, back + deep / 2.0], [0.44, 0.33, deep], color);
        }
    }
    model.block([0.0, 0.8, back + 0.08], [1.6, 1.6, 0.1], hex(0x201814));
    model.block([0.0, 0.05, back + 0.65], [2.6, 0.12, 1.4], hex(0x6c6864));
    model.block([0.0, 1.8, back + 0.55], [2.7, 0.12, 1.1], oak);
    for side in [-0.45, 0.45] {
        model.beam(
            [HEARTH + vec3(side, 0.0, 0.2), HEARTH + vec3(-side, 0.08, -0.1)],
            [0.08; 2],
            5,
            oak * 0.1,
        );
    }

    let mut stand = |at: Vec3, radius: f32, height: f32| {
        model.beam([at + Vec3::Y * (height - 0.07), at + Vec3::Y * height], [radius; 2], 10, oak);
        for leg in 0..3 {
            let foot = spoke(leg, 3, [radius * 0.85, 0.0]);
            model.beam([at + foot, at + foot * 0.6 + Vec3::Y * (height - 0.05)], [0.04; 2], 4, oak);
        }
    };
    let table = lift(TABLE, 0.0);
    stand(table, 0.85, 0.85);
    for stool in [vec3(1.0, 0.0, -0.8), vec3(0.3, 0.0, 1.25), vec3(-1.2, 0.0, -0.4)] {
        stand(table + stool, 0.25, 0.48);
    }
    model.block(table + vec3(0.2, 0.86, 0.1), [0.55, 0.01, 0.4], hex(0xe8dcb8));
    model.beam([TABLE_LAMP + Vec3::Y * 0.3, TABLE_LAMP.with_y(HALF.y)], [0.01; 2], 3, oak * 0.1);
    for (ring, color) in [WOOL, 0xd0b078, WOOL, 0x2c4858, WOOL].into_iter().enumerate() {
        let rug =
            placed(lift(RUG, 0.02 + 0.003 * ring as f32), 0.0, RUG_RADIUS - 0.15 * ring as f32);
        model.lathe(rug, 16, &[[1.0, 0.0], [0.0, 0.0]], hex(color));
    }
    for y in [1.0, 1.6, 2.2] {
        model.block([0.4 - HALF.x, y, -2.5], [0.4, 0.05, 1.8], oak);
        for book in 0..random.usize(8..14) {
            let color = hex([0x8c2c28, 0x2c4858, 0x50683c, 0xc8a868][random.usize(..4)]);
            let (tall, z) = (between(random, 0.24, 0.4), -3.3 + 0.12 * book as f32);
            model.block([0.4 - HALF.x, y + tall / 2.0, z], [0.26, tall, 0.1], color);
        }
    }
    model
}

fn vats() -> Model {
    const VAT: [[f32; 2]; 8] = [
        [0.2, 0.0],
        [0.36, 0.15],
        [0.44, 0.45],
        [0.38, 0.75],
        [0.16, 0.95],
        [0.14, 1.05],
        [0.22, 1.12],
        [0.0, 1.1],
    ];
    let mut model = Model::default();
    let table = lift(TABLE, 0.85) - Vec3::X * 0.35;
    for (foot, size) in [
        (vec3(-2.0, 0.0, -3.3), 1.0),
        (vec3(2.0, 0.0, -3.3), 1.1),
        (vec3(2.8, 0.0, -3.4), 0.7),
        (table, 0.35),
        (vec3(0.9, 1.86, -3.0), 0.3),
    ] {
        model.lathe(placed(foot, 0.0, size), 14, &VAT, Vec3::ONE);
    }
    model
}
