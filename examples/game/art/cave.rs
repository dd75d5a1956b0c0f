//! The crag, its tunnel and its round cave. The crystals' light is the cave's 3D texture.

use std::f32::consts::PI;

use zonelight::{
    Aabb, Fog, Haze, Light, Look, Material, Texture,
    glam::{Quat, Vec2, Vec3, vec2, vec3},
};

use super::{
    Studio, UNDERGROUND,
    model::{Model, hex, placed, spoke},
    volume,
};
use crate::{
    Result,
    math::{around, between, ease, lift, noise},
    world::{
        Place, Places,
        island::{self, CAVE, CRAG_LENGTH, DOME, MOUTH, TUNNEL_LENGTH},
    },
};

const AMBIENT: Vec3 = vec3(0.1, 0.075, 0.2);
const CRYSTAL_LIGHTS: [Vec3; 2] = [vec3(0.1, 0.75, 1.0), vec3(0.75, 0.2, 1.0)];
/// The middle of the hole in the dome, from the middle of the floor.
const SKYLIGHT: Vec3 = vec3(-1.2, DOME.y - 1.1, -3.0);

struct Cluster {
    /// From the middle of the cave's floor.
    foot: Vec3,
    /// Metres.
    height: f32,
    light: Vec3,
}

/// A circle of them round the dome, and two that lead in along the tunnel.
fn clusters() -> Vec<Cluster> {
    const HEIGHTS: [f32; 9] = [1.2, 1.8, 2.8, 2.2, 3.0, 2.2, 3.2, 1.7, 1.3];
    let circle = (1..).map(|side| spoke(side, HEIGHTS.len() + 1, [DOME.x - 2.4, 0.0])).zip(HEIGHTS);
    let tunnel = [(vec3(2.0, 0.0, 12.0), 0.7), (vec3(-1.9, 0.0, 15.5), 0.5)];
    let lights = CRYSTAL_LIGHTS.into_iter().cycle();
    let all = circle.chain(tunnel).zip(lights);
    all.map(|((foot, height), light)| Cluster { foot, height, light }).collect()
}

/// A rough vault through `arches`, from the mouth inwards or from the back outwards.
fn vault(model: &mut Model, arches: fn(f32) -> Option<Vec2>, length: f32, is_inside: bool) {
    const SIDES: usize = 18;
    let rings = (length / if is_inside { 1.0 } else { 1.5 }) as usize;
    model.grid([SIDES, rings], |side, ring| {
        let along = if is_inside { ring } else { rings - ring } as f32 / rings as f32;
        let depth = length * if is_inside { along } else { along * along };
        let way = Vec2::from_angle(side as f32 / SIDES as f32 * (PI + 0.3) - 0.15);
        let lump = noise(vec2(side as f32 * 0.8, depth * 0.7));
        let swell = 1.0 + lump * if is_inside || depth == 0.0 { 0.07 } else { 0.15 };
        let point = (way * arches(depth).unwrap_or_default() * swell).extend(-depth);
        let moss = if is_inside { 0.0 } else { ease(0.6, 1.0, way.y + 0.3 * lump) };
        (MOUTH + point, hex(0x85808a).lerp(hex(0x48603e), moss) * (1.0 + 0.25 * lump))
    });
}

pub fn build(studio: &mut Studio, places: &Places) -> Result {
    let random = &mut fastrand::Rng::with_seed(4);
    let [mut crag, mut hollow] = [Model::default(), Model::default()];
    vault(&mut crag, island::crag, CRAG_LENGTH, false);
    vault(&mut hollow, island::hollow, MOUTH.z - CAVE.z + DOME.x, true);
    for _ in 0..24 {
        let (depth, side) = (between(random, 2.0, 38.0), if random.bool() { 1.0 } else { -1.0 });
        let size = island::crag(depth).unwrap_or_default();
        let foot = MOUTH + vec3(side * size.x * 0.9, size.y * 0.15, -depth);
        crag.rock(foot, vec3(0.17, between(random, 0.4, 0.8), 0.2) * size.y, hex(0x7a7880));
    }
    dripstones(&mut hollow, random);
    // Rings of paving, each a little higher than the last, so that it shows.
    for (ring, radius) in [7.4, 7.0, 5.4, 5.1].into_iter().enumerate() {
        let place = placed(CAVE + Vec3::Y * 0.01 * (ring + 1) as f32, 0.0, radius);
        hollow.lathe(place, 40, &[[1.0, 0.0], [0.0, 0.0]], hex([0x4c4858, 0x8c8892][ring % 2]));
    }
    for depth in [0.6, 4.5, 8.5, 12.0] {
        let (at, timber) = (|x, y| MOUTH + vec3(x, y, -depth), hex(0x7a5a3a));
        for side in [-1.0, 1.0] {
            hollow.beam([at(2.15 * side, -0.1), at(1.6 * side, 3.1)], [0.15; 2], 4, timber);
        }
        hollow.beam([at(-2.1, 3.1), at(2.1, 3.1)], [0.17; 2], 4, timber);
    }
    studio.scenery("hollow", hollow)?;
    // Its middle lies in the cave, but it belongs outside: with no zone mask, it is in no zone.
    let crag = studio.solid("crag", crag)?;
    studio.scene.add(crag.with_zone_mask(0))?;

    let mut crystals = Model::default();
    for &Cluster { foot, height, light } in &clusters() {
        cluster(&mut crystals, random, CAVE + foot, height, light);
    }
    let unlit = studio.scene.add(Material::new(Vec3::ONE).with_unlit(true))?;
    let crystals = studio.object("crystals", crystals, unlit)?;
    studio.scene.add(crystals)?;

    skylight(studio)?;

    let look = Look::new(AMBIENT).with_light_mask(UNDERGROUND);
    let look = look.with_fog(Fog::new([0.008, 0.008, 0.063], 4.0, 70.0));
    let probes = probes(studio.scene.get(places.zone(Place::Cave))?.bounds)?;
    let dust = Haze::new([0.004, 0.003, 0.02], 0.012).with_scatter(Vec3::ONE).with_anisotropy(0.2);
    let probed =
        look.with_texture(studio.scene.add(probes)?).with_texture_lighting(true).with_haze(dust);
    studio.scene.edit(places.zone(Place::Tunnel), |zone| zone.look = look)?;
    Ok(studio.scene.edit(places.zone(Place::Cave), |zone| zone.look = probed)?)
}

/// Stalactites round the dome, with a stalagmite under each of the outermost.
fn dripstones(model: &mut Model, random: &mut fastrand::Rng) {
    const COUNT: usize = 64;
    // The first and last few would hang in the doorway.
    for side in 4..COUNT - 3 {
        let (outward, length) = (between(random, 0.5, 0.93), between(random, 1.2, 3.0));
        let roof = DOME * vec2(outward, (1.0 - outward * outward).sqrt()) * 1.07;
        let root = CAVE + spoke(side, COUNT, roof.into());
        model.beam([root, root - Vec3::Y * length], [0.15 * length, 0.0], 5, hex(0x9a929c));
        if outward > 0.8 {
            let foot = root.with_y(CAVE.y - 0.1);
            model.beam([foot, foot + Vec3::Y * length * 0.7], [0.5, 0.04], 5, hex(0x9a929c));
        }
    }
}

/// A hole in the dome, and the beam that falls from it on the beacon.
fn skylight(studio: &mut Studio) -> Result {
    let (moonlight, down) = (vec3(0.45, 0.7, 1.0), -SKYLIGHT.normalize());
    let mut hole = Model::default();
    let mouth = CAVE + SKYLIGHT;
    hole.lathe(placed(mouth, 0.0, 0.85), 9, &[[0.0, 0.0], [1.0, 0.0]], Vec3::ONE);
    let mut lip = Model::default();
    for side in 0..9 {
        lip.rock(mouth + spoke(side, 9, [1.3, 0.25]), vec3(0.6, 0.45, 0.6), hex(0x85808a));
    }
    studio.scenery("skylight's lip", lip)?;
    let hole = studio.glowing("skylight", hole, moonlight * 4.0)?;
    studio.scene.add(hole)?;

    // It stands back from the hole, so that the beam is as wide as the hole there.
    let beam = Light::spot(mouth - down * 4.0, down).with_cone([0.15, 0.2]).with_range(20.0);
    let beam = beam.with_color(moonlight).with_intensity(500.0).with_scatter(12.0);
    studio.scene.add(beam.with_light_mask(UNDERGROUND))?;
    Ok(())
}

fn cluster(model: &mut Model, random: &mut fastrand::Rng, foot: Vec3, height: f32, light: Vec3) {
    const PRISM: [[f32; 2]; 3] = [[0.06, 0.0], [0.11, 0.78], [0.0, 1.0]];
    for index in 0..10 {
        let lean = around(random, Vec2::ZERO, 0.15 + 0.12 * index as f32);
        let length = height * (1.0 - 0.075 * index as f32);
        let root = foot + lift(lean * 0.3 * height, -0.2);
        let turn = Quat::from_rotation_arc(Vec3::Y, lift(lean, 1.0).normalize());
        for facet in 0..6 {
            let gleam = between(random, 0.3, 1.0);
            model.grid([1, 2], |edge, ring| {
                let color = [light * 0.12, light * gleam, light.lerp(Vec3::ONE, 0.7 * gleam)][ring];
                (root + turn * spoke(facet + edge, 6, PRISM[ring]) * length, color)
            });
        }
    }
}

/// What multiplies the cave's ambient. It is 1 at the tunnel, where the gradient ends.
fn probes(bounds: Aabb) -> Result<Texture> {
    let clusters = clusters();
    let probe = |point: Vec3| {
        let glow = clusters.iter().map(|cluster| {
            let heart = cluster.foot + Vec3::Y * cluster.height * 0.4;
            let reach = point.distance(heart) / cluster.height;
            cluster.light * 3.0 / (1.0 + reach * reach).powf(2.4)
        });
        let depth = MOUTH.z - CAVE.z - point.z;
        let inside = ease(TUNNEL_LENGTH + 0.5, TUNNEL_LENGTH + 4.0, depth);
        Vec3::ONE.lerp(0.3 + glow.sum::<Vec3>() / AMBIENT, inside)
    };
    Ok(volume(bounds, [28, 24, 28], probe)?.with_name("crystal light"))
}
