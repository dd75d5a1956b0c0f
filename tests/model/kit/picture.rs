//! Linear pictures, with the ray behind each pixel.

use zonelight::{
    Camera, Projection, ResolveStage, Scene, Stats,
    glam::{UVec2, Vec2, Vec3, Vec3Swizzles},
    standalone::{Device, Offscreen, Shot},
};

use crate::{
    support::{validated, with_device},
    zz_pool::with_renderer,
};

/// One renderer, kept from frame to frame.
pub struct Studio<'a> {
    pub device: &'a Device,
    pub offscreen: Offscreen,
}

/// On a renderer that other tests have used, for the sake of its pipelines.
pub fn in_studio(test: impl FnOnce(&mut Studio<'_>)) {
    with_renderer(ResolveStage::Auto, |device, offscreen| {
        let mut studio = Studio { device, offscreen: offscreen.with_float(true) };
        test(&mut studio);
        studio.offscreen
    });
}

/// For a test that counts what a renderer uploads or holds.
pub fn in_new_studio(test: impl FnOnce(&mut Studio<'_>)) {
    with_device(validated(), |device| test(&mut Studio::new(device)));
}

/// Straight down on a square of `side` metres, with -z at the top.
pub fn from_above(center: impl Into<Vec2>, side: f32) -> Camera {
    let Vec2 { x, y: z } = center.into();
    let camera = Camera::looking_at([x, 20.0, z], [x, 0.0, z]);
    camera.with_projection(Projection::Orthographic(side)).with_far(40.0)
}

/// A sphere of radius 1 about the origin fills this view of it from along `axis`.
pub fn ball_from(axis: Vec3) -> Camera {
    Camera::looking_at(axis * 3.0, Vec3::ZERO).with_projection(Projection::Orthographic(2.0))
}

impl<'a> Studio<'a> {
    fn new(device: &'a Device) -> Self {
        Self { device, offscreen: Offscreen::new(device).unwrap().with_float(true) }
    }

    /// Another renderer, which has seen nothing.
    pub fn fresh(&self) -> Self {
        Self::new(self.device)
    }

    /// A square picture.
    #[track_caller]
    pub fn draw(&mut self, scene: &Scene, camera: Camera, side: u32) -> Picture {
        self.shoot(scene, Shot::new(camera), [side; 2])
    }

    #[track_caller]
    pub fn shoot(&mut self, scene: &Scene, shot: Shot<'_>, size: [u32; 2]) -> Picture {
        let texture = match self.offscreen.render(scene, &shot, size) {
            Ok(texture) => texture,
            Err(error) => panic!("{error}"),
        };
        let (size, camera) = (UVec2::from(size), shot.camera);
        let view_from_clip = camera.clip_from_view(size.x as f32 / size.y as f32).inverse();
        let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        let pixels = places.map(|place| {
            let ndc = (place.as_vec2() + 0.5) / size.as_vec2() * 2.0 - 1.0;
            let near = view_from_clip.project_point3(ndc.extend(1.0));
            let (origin, direction) = match camera.projection {
                Projection::Orthographic(_) => (near.with_z(0.0), Vec3::NEG_Z),
                _ => (Vec3::ZERO, near.normalize()),
            };
            let color = texture.texel(place.extend(0)).truncate();
            assert!(color.is_finite() && color.min_element() >= 0.0, "{color} at {place}");
            let origin = camera.position + camera.rotation * origin;
            Pixel { place, color, origin, direction: camera.rotation * direction }
        });
        Picture { size, pixels: pixels.collect() }
    }

    pub fn stats(&self) -> &Stats {
        self.offscreen.stats()
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Pixel {
    pub place: UVec2,
    pub color: Vec3,
    pub origin: Vec3,
    /// Of unit length.
    pub direction: Vec3,
}

impl Pixel {
    /// Where its ray's line meets y = 0.
    pub fn on_floor(&self) -> Vec3 {
        (self.origin - self.direction * (self.origin.y / self.direction.y)).with_y(0.0)
    }

    pub fn xz(&self) -> Vec2 {
        self.on_floor().xz()
    }

    /// The normal of a sphere of radius 1 about the origin, unless it is seen nearly edge on.
    pub fn on_ball(&self) -> Option<Vec3> {
        let aside = self.origin.reject_from(self.direction);
        (aside.length() < 0.95).then(|| aside - self.direction * (1.0 - aside.dot(aside)).sqrt())
    }
}

pub struct Picture {
    pub size: UVec2,
    pub pixels: Vec<Pixel>,
}

impl Picture {
    pub fn at(&self, place: impl Into<UVec2>) -> Vec3 {
        let place = place.into();
        self.pixels[(place.y * self.size.x + place.x) as usize].color
    }

    pub fn middle(&self) -> Vec3 {
        self.at(self.size / 2)
    }

    pub fn greens(&self) -> impl Iterator<Item = f32> {
        self.pixels.iter().map(|pixel| pixel.color.y)
    }

    pub fn mean(&self) -> f32 {
        self.greens().sum::<f32>() / self.pixels.len() as f32
    }

    /// The greatest, in any channel of any pixel.
    pub fn difference(&self, other: &Self) -> f32 {
        let steps = self.pixels.iter().map(|pixel| (pixel.color - other.at(pixel.place)).abs());
        steps.fold(Vec3::ZERO, Vec3::max).max_element()
    }

    /// Holds each pixel for which `want` has an answer to it. A quarter of them must have one.
    #[track_caller]
    pub fn assert<C: Into<Option<Vec3>>>(&self, tolerance: f32, mut want: impl FnMut(&Pixel) -> C) {
        let errors = self.pixels.iter().filter_map(|pixel| {
            want(pixel).into().map(|want| ((pixel.color - want).abs().max_element(), pixel, want))
        });
        let errors: Vec<_> = errors.collect();
        assert!(errors.len() * 4 >= self.pixels.len(), "only {} pixels were held", errors.len());
        let wrong = errors.iter().filter(|(error, ..)| *error > tolerance).count();
        let (error, pixel, want) = errors.iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        assert!(*error <= tolerance, "{wrong} are wrong; at worst {pixel:?} should be {want}");
    }

    #[track_caller]
    pub fn assert_like(&self, other: &Self, tolerance: f32) {
        self.assert(tolerance, |pixel| other.at(pixel.place));
    }
}

/// `test` at `point`, if it is the same `margin` metres all round.
pub fn clearly<T: PartialEq>(point: Vec2, margin: f32, test: impl Fn(Vec2) -> T) -> Option<T> {
    let (own, turn) = (test(point), std::f32::consts::TAU / 16.0);
    let mut ring = (0..16).map(|step| point + Vec2::from_angle(step as f32 * turn) * margin);
    ring.all(|other| test(other) == own).then_some(own)
}

/// White or black.
pub fn white_if(condition: bool) -> Vec3 {
    Vec3::splat(f32::from(condition))
}
