//! The crag, its tunnel and its cave. The crystals' light is baked into the cave's 3D texture.

use std::f32::consts::PI;

use zonelight::{
    Aabb, Fog, Look, Material, TexelFormat, Texture,
    glam::{Quat, UVec3, Vec2, Vec3, Vec3Swizzles, vec2, vec3},
};

use super::{
    Studio, UNDERGROUND,
    model::{Model, hex, spoke},
};
use crate::{
    Result,
    math::{around, between, ease, lift, noise},
    world::{
        Place, Places,
        island::{CRAG, HOLLOW, MOUTH, TUNNEL_LENGTH, arch},
    },
};

const AMBIENT: Vec3 = vec3(0.1, 0.075, 0.2);
const CRYSTAL_LIGHTS: [Vec3; 2] = [vec3(0.1, 0.75, 1.0), vec3(0.75, 0.2, 1.0)];
/// Each cluster's foot from the mouth, its height in metres, and its light.
const CLUSTERS: [(Vec3, f32, usize); 8] = [
    (vec3(-6.5, 0.0, -24.0), 2.8, 0),
    (vec3(6.5, 0.0, -27.0), 3.2, 1),
    (vec3(-3.5, 0.0, -31.5), 2.2, 1),
    (vec3(2.0, 0.0, -32.5), 2.6, 0),
    (vec3(6.0, 0.0, -20.5), 1.4, 0),
    (vec3(-4.2, 0.0, -18.5), 1.1, 1),
    (vec3(2.0, 0.0, -12.5), 0.7, 0),
    (vec3(-1.9, 0.0, -9.0), 0.5, 1),
];

/// A rough vault through `arches`, from the mouth inwards or from the back outwards.
fn vault(model: &mut Model, arches: &[[f32; 3]], is_inside: bool) {
    const SIDES: usize = 18;
    let length = arches[arches.len() - 1][0];
    let rings = (length / 1.5) as usize;
    model.grid([SIDES, rings], |side, ring| {
        let along = if is_inside { ring } else { rings - ring } as f32 / rings as f32;
        let depth = length * if is_inside { along } else { along * along };
        let way = Vec2::from_angle(side as f32 / SIDES as f32 * (PI + 0.3) - 0.15);
        let lump = noise(vec2(side as f32 * 0.8, depth * 0.7));
        let swell = 1.0 + lump * if is_inside || depth == 0.0 { 0.11 } else { 0.15 };
        let point = (way * arch(arches, depth).unwrap_or_default() * swell).extend(-depth);
        let moss = if is_inside { 0.0 } else { ease(0.6, 1.0, way.y + 0.3 * lump) };
        (MOUTH + point, hex(0x85808a).lerp(hex(0x48603e), moss) * (1.0 + 0.25 * lump))
    });
}

pub fn build(studio: &mut Studio, places: &Places) -> Result {
    let random = &mut fastrand::Rng::with_seed(4);
    let [mut crag, mut hollow] = [Model::default(), Model::default()];
    vault(&mut crag, CRAG, false);
    vault(&mut hollow, HOLLOW, true);
    for _ in 0..24 {
        let (depth, side) = (between(random, 2.0, 38.0), if random.bool() { 1.0 } else { -1.0 });
        let size = arch(CRAG, depth).unwrap_or_default();
        let foot = MOUTH + vec3(side * size.x * 0.9, size.y * 0.15, -depth);
        crag.rock(foot, vec3(0.17, between(random, 0.4, 0.8), 0.2) * size.y, hex(0x7a7880));
    }
    for _ in 0..70 {
        let (depth, way) =
            (between(random, 16.0, 34.0), Vec2::from_angle(between(random, 0.4, PI - 0.4)));
        let root = MOUTH + (way * arch(HOLLOW, depth).unwrap_or_default() * 1.1).extend(-depth);
        let length = between(random, 1.4, 3.6);
        hollow.beam([root, root - Vec3::Y * length], [0.15 * length, 0.0], 5, hex(0x9a929c));
        if way.x.abs() > 0.7 {
            let foot = root.with_y(MOUTH.y - 0.1);
            hollow.beam([foot, foot + Vec3::Y * length * 0.7], [0.5, 0.04], 5, hex(0x9a929c));
        }
    }
    for _ in 0..60 {
        let point = around(random, MOUTH.xz() - Vec2::Y * 25.0, 8.5);
        let size = between(random, 0.02, 0.08) * (point.x - MOUTH.x).abs() + 0.06;
        hollow.rock(lift(point, MOUTH.y), vec3(1.2, 0.7, 1.0) * size, hex(0x85808a));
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
    for (foot, height, light) in CLUSTERS {
        cluster(&mut crystals, random, MOUTH + foot, height, CRYSTAL_LIGHTS[light]);
    }
    let unlit = studio.scene.add(Material::new(Vec3::ONE).with_unlit(true))?;
    let crystals = studio.object("crystals", crystals, unlit)?;
    studio.scene.add(crystals)?;

    let look = Look::new(AMBIENT).with_light_mask(UNDERGROUND);
    let look = look.with_fog(Fog::new([0.008, 0.008, 0.063], 4.0, 70.0));
    let probes = probes(studio.scene.get(places.zone(Place::Cave))?.bounds)?;
    let probed = look.with_texture(studio.scene.add(probes)?).with_texture_lighting(true);
    studio.scene.edit(places.zone(Place::Tunnel), |zone| zone.look = look)?;
    Ok(studio.scene.edit(places.zone(Place::Cave), |zone| zone.look = probed)?)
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
    const SIZE: UVec3 = UVec3::new(24, 12, 24);
    let probe = |index: u32| {
        let texel = UVec3::new(index, index / SIZE.x, index / (SIZE.x * SIZE.y)) % SIZE;
        let point = bounds.min + (texel.as_vec3() + 0.5) / SIZE.as_vec3() * bounds.size();
        let glow = CLUSTERS.iter().map(|&(foot, height, light)| {
            let reach = point.distance(foot + Vec3::Y * height * 0.4) / height;
            CRYSTAL_LIGHTS[light] * 3.0 / (1.0 + reach * reach).powf(2.4)
        });
        let inside = ease(TUNNEL_LENGTH + 0.5, TUNNEL_LENGTH + 4.0, -point.z);
        Vec3::ONE.lerp(0.3 + glow.sum::<Vec3>() / AMBIENT, inside).extend(1.0)
    };
    let texels: Vec<_> = (0..SIZE.element_product()).map(probe).collect();
    Ok(Texture::volume(SIZE, TexelFormat::Rgba32Float, &texels)?.with_name("crystal light"))
}
