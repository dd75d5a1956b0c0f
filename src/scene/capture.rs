//! A zone's cube, put together from six pictures of the scene.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, UVec3, Vec2};
use half::f16;

use super::{Camera, Projection, Scene, TexelFormat, Texture, ZoneId, check, cube, error::Result};

/// Marks a texture as one that a newer capture may remove.
const NAME: &str = "captured cube";
/// Metres.
const NEAR: f32 = 0.05;

/// Captures a zone's reflections, a face at a time. The zone keeps its last cube until all six are
/// in, and then it starts again.
///
/// [`Offscreen::capture_face`](crate::standalone::Offscreen::capture_face) takes one step. With a
/// [`Renderer`](crate::Renderer), draw [`camera`](Self::camera) to a square float image with
/// [`DebugView::Linear`](crate::DebugView::Linear), read that back, and
/// [add it](Self::add_face).
#[derive(Debug, Clone)]
pub struct CubeCapture {
    zone: ZoneId,
    side: u32,
    texels: Vec<[f16; 4]>,
}

impl CubeCapture {
    /// With faces `side` texels square. More than 512 are never shown.
    pub fn new(zone: ZoneId, side: u32) -> Self {
        Self { zone, side, texels: Vec::new() }
    }

    /// Pixels along a side of each picture.
    pub fn side(&self) -> u32 {
        self.side
    }

    /// For the next face. It stands at the zone's `capture_at`, or else its centre.
    pub fn camera(&self, scene: &Scene) -> Result<Camera> {
        let zone = scene.get(self.zone)?;
        let own_point = zone.capture_at.unwrap_or(zone.bounds.center());
        let eye = Affine3A::from(zone.transform).transform_point3(own_point);
        let forward = cube::toward(self.faces(), Vec2::ZERO);
        let up = cube::toward(self.faces(), Vec2::NEG_Y) - forward;
        let camera = Camera::looking_along(eye, forward, up).with_near(NEAR).with_exposure(1.0);
        Ok(camera.with_projection(Projection::Perspective(FRAC_PI_2)))
    }

    /// Takes the picture that the camera saw. If that was the sixth, it gives the zone its new
    /// cube, and returns true.
    pub fn add_face(&mut self, scene: &mut Scene, picture: &Texture) -> Result<bool> {
        let side = self.side;
        let fits = picture.size() == UVec3::new(side, side, 1);
        check::that(fits, "picture", picture, format_args!("flat, and {side} pixels square"))?;
        picture.check_held("picture")?;
        scene.get(self.zone)?;
        // A cube's faces are mirror images of what is seen from inside it.
        let places = (0..side).flat_map(|y| (0..side).rev().map(move |x| UVec3::new(x, y, 0)));
        let half = |light: f32| f16::from_f32(light).min(f16::MAX);
        self.texels.extend(places.map(|place| picture.color(place).to_array().map(half)));
        if self.faces() < 6 {
            return Ok(false);
        }
        let texels = std::mem::take(&mut self.texels);
        scene.set_capture(
            self.zone,
            Some(Texture::cube(side, TexelFormat::Rgba16Float, &texels)?),
        )?;
        Ok(true)
    }

    fn faces(&self) -> u32 {
        (self.texels.len() / (self.side as usize).pow(2).max(1)) as u32
    }
}

impl Scene {
    /// Lights a zone with a captured cube, or with none, and frees its last.
    pub(crate) fn set_capture(&mut self, zone: ZoneId, cube: Option<Texture>) -> Result {
        let old = self.get(zone)?.look.texture;
        let new = cube.map(|cube| self.add(cube.with_name(NAME))).transpose()?;
        let edited = self.edit(zone, |zone| {
            zone.capture_at.get_or_insert(zone.bounds.center());
            (zone.look.texture, zone.look.texture_lighting) = (new, new.is_some());
        });
        let spare = if edited.is_ok() { old } else { new };
        if let Some(spare) = spare.filter(|&spare| self.textures[spare].label() == NAME) {
            // Another zone may have been given it too.
            let _ = self.remove(spare);
        }
        edited
    }
}
