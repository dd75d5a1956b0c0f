//! Holds ground fog to a plain integral on rays that skim a kilometre of rough ground, where the
//! errors of many steps add up and the steps themselves may run out.

use fastrand::Rng;
use zonelight::{
    Boundary, Camera, DefaultZone, Filter, Fog, Ground, GroundFog, HeightMap, LightMask, Look,
    Projection, Relief, ResolveStage, Scene, Settings, TexelFormat, Texture, TextureId, Tonemap,
    glam::{UVec2, Vec2, Vec3, Vec3Swizzles},
    standalone::Shot,
};

use crate::{transmittance::smoothstep, zz_pool::with_renderer};

const SIZE: UVec2 = UVec2::new(15, 20);
/// Metres along the maps' sides.
const SPAN: f32 = 1024.0;
const FAR: f32 = 500.0;
/// Metres. The ground lies between 0 and this.
const BUMPS: f32 = 3.0;
const DENSITIES: [f32; 4] = [0.01, 0.1, 1.0, 4.0];
/// Metres between the reference's samples.
const REFERENCE_STEP: f32 = 0.02;

struct Map {
    side: usize,
    texels: Vec<f32>,
    filter: Filter,
}

impl Map {
    fn new(side: usize, mut value: impl FnMut(Vec2) -> f32) -> Self {
        let place = |texel: usize| Vec2::new((texel % side) as f32, (texel / side) as f32) + 0.5;
        let texels = (0..side * side).map(|texel| value((place(texel) / side as f32 - 0.5) * SPAN));
        Self { side, texels: texels.collect(), filter: Filter::Linear }
    }

    /// Squares of 8 m, half of them lit.
    fn patches(filter: Filter) -> Self {
        let mut random = Rng::with_seed(2);
        Self { filter, ..Self::new(128, |_| f32::from(random.bool())) }
    }

    fn at(&self, point: Vec2) -> f32 {
        let last = (self.side - 1) as f32;
        let place =
            ((point / SPAN + 0.5) * self.side as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(last));
        let place = if self.filter == Filter::Nearest { place.round() } else { place };
        let first = place.as_uvec2().min(UVec2::splat(self.side as u32 - 2));
        let (index, t) = (first.y as usize * self.side + first.x as usize, place - first.as_vec2());
        let row = |index: usize| self.texels[index] * (1.0 - t.x) + self.texels[index + 1] * t.x;
        row(index) * (1.0 - t.y) + row(index + self.side) * t.y
    }

    fn add_to(&self, scene: &mut Scene) -> TextureId {
        let size = [self.side as u32; 2];
        scene.add(Texture::flat(size, TexelFormat::R32Float, &self.texels).unwrap()).unwrap()
    }
}

struct Land {
    ground: Map,
    mask: Map,
    boundary: Option<Boundary>,
    fog: GroundFog,
}

impl Land {
    fn new(ground: Map, mask: Map) -> Self {
        Self { ground, mask, boundary: None, fog: GroundFog::new(Vec3::ZERO, 1.0, 2.0) }
    }

    /// Black fog before a white sky, so that the picture is the transmittance.
    fn scene(&self) -> Scene {
        let mut scene = Scene::new();
        let plain = Settings::default().with_tonemap(Tonemap::None).with_antialias(false);
        scene.set_settings(plain).unwrap();
        let white = Look::new(Vec3::ZERO).with_fog(Fog::new(Vec3::ONE, 1e6, 1e6));
        scene.set_default_zone(DefaultZone::new(white)).unwrap();
        let relief = Relief::Map(HeightMap::new(self.ground.add_to(&mut scene), [SPAN; 2]));
        scene.set_ground(Ground::new(0.0).with_relief(relief)).unwrap();
        let mut mask = LightMask::new(self.mask.add_to(&mut scene), [SPAN; 2]);
        mask.boundary = self.boundary;
        scene.set_mask(mask.with_filter(self.mask.filter)).unwrap();
        scene
    }

    fn share_of_fog(&self, point: Vec3) -> f32 {
        let GroundFog { height: top, softness, depth, .. } = self.fog;
        if !(-depth - softness..BUMPS + top).contains(&point.y) {
            return 0.0;
        }
        let height = point.y - self.ground.at(point.xz());
        let red = self.mask.at(point.xz());
        let half_width = self.boundary.map(|boundary| boundary.blend_width / 2.0);
        let lit = half_width.map_or(red, |half| smoothstep(-half, half, red));
        (1.0 - lit)
            * (1.0 - smoothstep(top - softness, top, height))
            * smoothstep(-depth - softness, -depth, height)
    }

    /// The metres of full fog that each pixel looks through.
    fn fog_metres(&self, camera: Camera, fov: f32) -> Vec<f32> {
        let along_ray = |pixel: u32| {
            let place = UVec2::new(pixel % SIZE.x, pixel / SIZE.x).as_vec2() + 0.5;
            let slope = (2.0 * place - SIZE.as_vec2()) / SIZE.y as f32 * (fov / 2.0).tan();
            let ray = camera.rotation * Vec3::new(slope.x, -slope.y, -1.0) * FAR;
            let count = (ray.length() / REFERENCE_STEP).ceil();
            let points =
                (0..count as u32).map(|n| camera.position + ray * ((n as f32 + 0.5) / count));
            points.map(|point| f64::from(self.share_of_fog(point))).sum::<f64>() as f32
                * ray.length()
                / count
        };
        (0..SIZE.element_product()).map(along_ray).collect()
    }

    /// Looks at the band under the horizon, and then down on the land nearby.
    fn check(&self) {
        let mut scene = self.scene();
        let views =
            [(4.8, Vec3::new(300.0, 2.5, -400.0), 1f32), (7.0, Vec3::new(0.0, -9.0, -90.0), 20.0)];
        with_renderer(ResolveStage::Auto, |_, offscreen| {
            let mut offscreen = offscreen.with_float(true);
            for (height, target, degrees) in views {
                let camera = Camera::looking_at([0.0, height, 3.0], target)
                    .with_projection(Projection::Perspective(degrees.to_radians()))
                    .with_far(FAR);
                let fog_metres = self.fog_metres(camera, degrees.to_radians());
                for density in DENSITIES {
                    let mut fog = self.fog;
                    fog.density = density;
                    scene.edit_mask(|mask| mask.ground_fog = Some(fog)).unwrap();
                    let picture =
                        offscreen.render(&scene, &Shot::new(camera), SIZE.to_array()).unwrap();
                    let error = |(pixel, metres): (u32, &f32)| {
                        let seen = picture.texel([pixel % SIZE.x, pixel / SIZE.x, 0]).x;
                        (seen - (-density * metres).exp()).abs()
                    };
                    let mut errors: Vec<_> = (0..).zip(&fog_metres).map(error).collect();
                    errors.sort_by(f32::total_cmp);
                    let (most, worst) = (errors[errors.len() * 99 / 100], errors[errors.len() - 1]);
                    assert!(
                        most <= 0.02 && worst <= 0.06,
                        "fov {degrees}, density {density}: 1% err by {most}, and one by {worst}"
                    );
                }
            }
            offscreen
        });
    }
}

#[test]
fn over_a_bump_in_every_texel() {
    let mut random = Rng::with_seed(1);
    Land::new(Map::new(1024, |_| BUMPS * random.f32()), Map::patches(Filter::Linear)).check();
}

#[test]
fn over_rounded_bumps_and_unfiltered_patches() {
    let bumps = Map::new(1024, |at| BUMPS * (0.5 + 0.5 * (0.9 * at.x).sin() * (1.1 * at.y).sin()));
    let mut land = Land::new(bumps, Map::patches(Filter::Nearest));
    land.fog.softness = 0.1;
    land.check();
}

#[test]
fn over_gentle_hills_and_a_sharp_line_in_coarse_texels() {
    let hills = Map::new(256, |at| BUMPS * (0.5 + 0.5 * (0.05 * at.x + 0.03 * at.y).sin()));
    let pools = Map::new(256, |at| 3.0 * (0.39 * at.x).sin() * (0.37 * at.y).sin());
    Land { boundary: Some(Boundary::default()), ..Land::new(hills, pools) }.check();
}
