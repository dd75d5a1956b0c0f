//! The rope bridge: planks, ropes, and a gate with lamps at each end.

use zonelight::{
    Light,
    glam::{Quat, Vec3, vec3},
};

use super::{
    OUTDOORS, Studio,
    model::{Model, hex, placed},
};
use crate::{
    Result,
    math::between,
    world::bridge::{HALF_WIDTH, LENGTH, deck},
};

const PLANKS: usize = 44;
/// Lengths of rope from one gate to the other.
const BAYS: usize = 14;
/// Metres from the deck up to the hand ropes, and to the tops of the gates' posts.
const RAIL_HEIGHT: f32 = 1.0;
const POST_HEIGHT: f32 = 3.0;
const LAMPLIGHT: Vec3 = vec3(1.0, 0.6, 0.26);

pub fn build(studio: &mut Studio) -> Result {
    let (mut bridge, mut lamps) = (Model::default(), Model::default());
    lay_planks(&mut bridge);
    for side in [-HALF_WIDTH, HALF_WIDTH] {
        string_ropes(&mut bridge, Vec3::X * side);
        for (end, landward) in [(deck(0.0), Vec3::Z), (deck(1.0), Vec3::NEG_Z)] {
            let foot = end + Vec3::X * side;
            let top = foot + Vec3::Y * POST_HEIGHT;
            bridge.beam([foot - Vec3::Y * 1.5, top], [0.17, 0.12], 6, hex(0x6a4c34));
            let peg = foot + landward * 2.0 + vec3(0.6 * side, -0.3, 0.0);
            bridge.beam([top - Vec3::Y * 0.2, peg], [0.035; 2], 3, hex(0xb8a078));
            let globe = [[0.0, 0.0], [0.8, 0.1], [1.0, 1.3], [0.0, 2.0]];
            lamps.lathe(placed(top, 0.0, 0.13), 6, &globe, Vec3::ONE);
        }
    }
    studio.scenery("bridge", bridge)?;
    let lamps = studio.glowing("bridge's lamps", lamps, LAMPLIGHT * 12.0)?;
    studio.scene.add(lamps)?;
    for end in [deck(0.0), deck(1.0)] {
        let light = Light::point(end + Vec3::Y * POST_HEIGHT).with_color(LAMPLIGHT);
        studio.scene.add(light.with_intensity(22.0).with_range(7.0).with_light_mask(OUTDOORS))?;
    }
    Ok(())
}

fn lay_planks(model: &mut Model) {
    const THICKNESS: f32 = 0.08;
    let random = &mut fastrand::Rng::with_seed(12);
    let pitch = LENGTH / PLANKS as f32;
    for plank in 0..PLANKS {
        let [near, far] = [plank, plank + 1].map(|edge| deck(edge as f32 / PLANKS as f32));
        let lie = Quat::from_rotation_arc(Vec3::NEG_Z, (far - near).normalize());
        let skew = Quat::from_rotation_y(between(random, -0.03, 0.03));
        let size = vec3(HALF_WIDTH * between(random, 2.05, 2.35), THICKNESS, 0.85 * pitch);
        let color = hex(0x9a7c5c) * between(random, 0.6, 1.1);
        model.turned_block(near.midpoint(far), size, lie * skew, color);
    }
}

/// The cable, the hand rope and the hangers of one side, `aside` from the middle of the deck.
fn string_ropes(model: &mut Model, aside: Vec3) {
    let hemp = hex(0xb8a078);
    let edge = |bay: usize| deck(bay as f32 / BAYS as f32) + aside;
    let rail = |bay: usize| edge(bay) + Vec3::Y * RAIL_HEIGHT;
    let cable = |bay: usize| {
        let outward = 2.0 * bay as f32 / BAYS as f32 - 1.0;
        rail(bay) + Vec3::Y * (POST_HEIGHT - RAIL_HEIGHT - 0.2) * outward * outward
    };
    for bay in 0..BAYS {
        model.beam([cable(bay), cable(bay + 1)], [0.05; 2], 4, hemp);
        model.beam([rail(bay), rail(bay + 1)], [0.03; 2], 3, hemp);
        model.beam([edge(bay), cable(bay)], [0.025; 2], 3, hemp);
    }
}
