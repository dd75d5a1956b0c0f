//! Holds ground fog's march to a plain integral of its density, in seeded worlds.

use fastrand::Rng;
use zonelight::{
    Boundary, Camera, Canvas, DefaultZone, Filter, Fog, Ground, GroundFog, HeightMap, LightMask,
    Look, Queries, Relief, ResolveStage, Scene, Settings, Shape, TexelFormat, Texture, TextureId,
    Tonemap, Wall,
    glam::{Vec2, Vec3, Vec3Swizzles},
    standalone::Shot,
};

use crate::zz_pool::with_renderer;

const SIZE: [u32; 2] = [32, 18];
/// Metres: of the maps' sides, and to the far plane.
const SPAN: f32 = 96.0;
const SIDE: usize = 48;
const REFERENCE_STEPS: u32 = 2400;

#[derive(Debug, Clone, Copy)]
enum Mask {
    Shares(Filter),
    Distances,
    Painted,
    /// Painted, with walls that stop the pools.
    Walled,
}

fn between(random: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

fn somewhere(random: &mut Rng) -> Vec2 {
    Vec2::new(random.f32() - 0.5, random.f32() - 0.5) * SPAN
}

pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from).max(1e-9)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

fn map_of(value: impl Fn(Vec2) -> f32) -> Vec<f32> {
    let place = |texel: usize| Vec2::new((texel % SIDE) as f32, (texel / SIDE) as f32) + 0.5;
    (0..SIDE * SIDE).map(|texel| value((place(texel) / SIDE as f32 - 0.5) * SPAN)).collect()
}

fn bilinear(map: &[f32], point: Vec2) -> f32 {
    let place = ((point / SPAN + 0.5) * SIDE as f32 - 0.5)
        .clamp(Vec2::ZERO, Vec2::splat(SIDE as f32 - 1.001));
    let (first, t) = (place.y as usize * SIDE + place.x as usize, place.fract());
    let row = |first: usize| map[first] + (map[first + 1] - map[first]) * t.x;
    row(first) + (row(first + SIDE) - row(first)) * t.y
}

fn add_map(scene: &mut Scene, map: &[f32]) -> TextureId {
    scene.add(Texture::flat([SIDE as u32; 2], TexelFormat::R32Float, map).unwrap()).unwrap()
}

fn add_mask(scene: &mut Scene, random: &mut Rng, kind: Mask) -> LightMask {
    let pools: Vec<_> = (0..14).map(|_| (somewhere(random), between(random, 2.0, 12.0))).collect();
    let distance = |at: Vec2| {
        pools.iter().map(|(center, radius)| radius - center.distance(at)).fold(f32::MIN, f32::max)
    };
    let boundary = Boundary::default().with_blend_width([0.0, 0.5, 3.0][random.usize(..3)]);
    match kind {
        Mask::Shares(filter) => {
            let shares = map_of(|at| smoothstep(-2.0, 2.0, distance(at)));
            LightMask::new(add_map(scene, &shares), [SPAN; 2]).with_filter(filter)
        }
        Mask::Distances => {
            LightMask::new(add_map(scene, &map_of(distance)), [SPAN; 2]).with_boundary(boundary)
        }
        Mask::Painted | Mask::Walled => {
            for &(center, radius) in &pools[..5] {
                scene.add(Shape::circle(center / 2.0, radius).with_line_of_sight(true)).unwrap();
                if matches!(kind, Mask::Walled) {
                    let end = center / 2.0 + Vec2::X * radius / 2.0;
                    scene.add(Wall::new(end, end + somewhere(random) / 2.0)).unwrap();
                }
            }
            LightMask::new(Canvas::new([128; 2]), [SPAN; 2]).with_boundary(boundary)
        }
    }
}

/// Black fog before a white sky, so that the picture is the transmittance. Also gives the hills.
fn world(random: &mut Rng, kind: Mask, hilly: bool) -> (Scene, Vec<f32>) {
    let mut scene = Scene::new();
    scene
        .set_settings(Settings::default().with_tonemap(Tonemap::None).with_antialias(false))
        .unwrap();
    let white = Look::new(Vec3::ZERO).with_fog(Fog::new(Vec3::ONE, 2.0 * SPAN, 2.0 * SPAN));
    scene.set_default_zone(DefaultZone::new(white)).unwrap();

    let waves = [(); 4].map(|()| (somewhere(random) * 0.007, between(random, 0.5, 2.0)));
    let hills = map_of(|at| {
        waves.iter().map(|(way, height)| f32::from(hilly) * height * way.dot(at).sin()).sum()
    });
    if hilly {
        let map = HeightMap::new(add_map(&mut scene, &hills), [SPAN; 2]);
        scene.set_ground(Ground::new(0.0).with_relief(Relief::Map(map))).unwrap();
    }
    let fog =
        GroundFog::new(Vec3::ZERO, between(random, -3.5, 0.0).exp(), between(random, 0.5, 4.0))
            .with_softness([0.0, 0.5, 2.0][random.usize(..3)])
            .with_depth(between(random, 0.0, 3.0));
    let mask = add_mask(&mut scene, random, kind).with_ground_fog(fog);
    scene.set_mask(mask).unwrap();
    (scene, hills)
}

fn check(kind: Mask, seeds: std::ops::Range<u64>) {
    with_renderer(ResolveStage::Auto, |_, offscreen| {
        let mut offscreen = offscreen.with_float(true);
        for seed in seeds {
            let random = &mut Rng::with_seed(seed);
            let (scene, hills) = world(random, kind, seed % 2 == 0);
            let (at, height) = (somewhere(random) * 0.8, between(random, 0.0, 3.0).exp());
            let eye = Vec3::new(at.x, bilinear(&hills, at) + height, at.y);
            let camera = Camera::looking_at(eye, Vec3::ZERO).with_far(SPAN);
            let picture = offscreen.render(&scene, &Shot::new(camera), SIZE).unwrap();

            let (mut queries, fog) = (Queries::new(), scene.mask().unwrap().ground_fog.unwrap());
            let query = queries.of(&scene);
            let density = |point: Vec3| {
                let height = point.y - bilinear(&hills, point.xz());
                let share = (1.0 - smoothstep(fog.height - fog.softness, fog.height, height))
                    * smoothstep(-fog.depth - fog.softness, -fog.depth, height);
                if share > 0.0 {
                    fog.density * share * (1.0 - query.lit(point.xz()).unwrap())
                } else {
                    0.0
                }
            };
            let error = |pixel: u32| {
                let (x, y) = (pixel % SIZE[0], pixel / SIZE[0]);
                let from_middle = Vec2::new(x as f32, y as f32) + 0.5
                    - Vec2::from(SIZE.map(|side| side as f32)) / 2.0;
                let slope = from_middle * 2.0 / SIZE[1] as f32 * 30f32.to_radians().tan();
                let step = camera.rotation * Vec3::new(slope.x, -slope.y, -1.0) * SPAN
                    / REFERENCE_STEPS as f32;
                let sum: f32 =
                    (0..REFERENCE_STEPS).map(|n| density(eye + step * (n as f32 + 0.5))).sum();
                (picture.texel([x, y, 0]).x - (-sum * step.length()).exp()).abs()
            };
            let mut errors: Vec<_> = (0..SIZE[0] * SIZE[1]).map(error).collect();
            errors.sort_by(f32::total_cmp);
            let worst_of_most = errors[errors.len() * 99 / 100];
            assert!(errors.iter().all(|&error| error <= 0.06), "{kind:?}, seed {seed}: a speck");
            assert!(
                worst_of_most <= 0.02,
                "{kind:?}, seed {seed}: 1% of pixels err by {worst_of_most}, in {fog:?}"
            );
        }
        offscreen
    });
}

#[test]
fn over_a_mask_of_shares() {
    check(Mask::Shares(Filter::Linear), 0..12);
}

#[test]
fn over_an_unfiltered_mask() {
    check(Mask::Shares(Filter::Nearest), 100..112);
}

#[test]
fn over_a_mask_of_distances() {
    check(Mask::Distances, 200..212);
}

#[test]
fn over_a_painted_mask() {
    check(Mask::Painted, 300..306);
}

#[test]
fn over_a_painted_mask_with_walls() {
    check(Mask::Walled, 400..404);
}
