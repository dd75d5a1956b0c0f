//! A G-buffer of one wall, two pixels wide, written by hand.

use zonelight::{
    Atmosphere, Camera, GBuffer, HostImage, ImageState, Projection, Rect, RenderError, Scene,
    ash::vk::Format,
    glam::{UVec2, Vec3, Vec4},
    standalone::Device,
};

use crate::{
    host::{Frames, Gpu},
    rig::{FLOAT, image_of, light},
    scenes,
};

pub const SIZE: UVec2 = UVec2::new(2, 1);
/// The part of each image that holds the wall. The rest is background, or rubbish.
pub const PART: Rect = Rect { origin: UVec2::new(3, 2), size: SIZE };
pub const ALBEDO: Vec4 = Vec4::new(0.8, 0.6, 0.4, 0.0);

/// It looks along -x at the plane x = 0. Its left pixel lies at z = 1, and its right at z = -1.
pub fn camera() -> Camera {
    let camera = Camera::looking_at(Vec3::X * 5.0, Vec3::ZERO).with_near(0.0).with_far(10.0);
    camera.with_projection(Projection::Orthographic(2.0))
}

pub fn unfogged() -> Scene {
    let mut scene = Scene::new();
    scene.set_settings(*scenes::plain().settings()).unwrap();
    scene
}

pub struct Wall<'a> {
    frames: Frames<'a>,
    atmosphere: Atmosphere,
    gpu: &'a Gpu,
}

impl<'a> Wall<'a> {
    pub fn new(gpu: &'a Gpu, device: &Device) -> Self {
        // SAFETY: the device outlives it, and the frames are dropped first.
        let atmosphere = unsafe { Atmosphere::new(device.host()) }.unwrap();
        Self { frames: Frames::new(gpu, 1).unwrap(), atmosphere, gpu }
    }

    pub fn layer<T: bytemuck::Pod>(&self, format: Format, inside: T, outside: T) -> HostImage {
        let texel = |at: UVec2| {
            if at.wrapping_sub(PART.origin).cmplt(SIZE).all() { inside } else { outside }
        };
        let state = ImageState::TRANSFER_DESTINATION;
        image_of(self.gpu, format, UVec2::new(7, 5), texel).lend(state, state).with_rect(PART)
    }

    pub fn floats(&self, texel: Vec4) -> HostImage {
        self.layer(Format::R32G32B32A32_SFLOAT, texel, Vec4::splat(9.0))
    }

    pub fn depth(&self) -> HostImage {
        self.layer(Format::D32_SFLOAT, 0.5f32, 0.0)
    }

    pub fn unlit(&self, normal: Vec3) -> GBuffer {
        GBuffer::unlit(self.depth(), self.floats(ALBEDO), self.floats(normal.extend(0.0)))
    }

    /// The light of its two pixels.
    pub fn resolve(&mut self, scene: &Scene, gbuffer: &GBuffer) -> Result<[Vec3; 2], RenderError> {
        let image = self.gpu.image(FLOAT, SIZE + 1).unwrap();
        let target = image.lend(ImageState::UNDEFINED, ImageState::TRANSFER_SOURCE);
        self.resolve_to(scene, gbuffer, &target.with_rect(Rect::new([1, 1], SIZE)))?;
        Ok(light(self.gpu, &image)[4..].try_into().unwrap())
    }

    pub fn resolve_to(
        &mut self,
        scene: &Scene,
        gbuffer: &GBuffer,
        target: &HostImage,
    ) -> Result<(), RenderError> {
        // SAFETY: the frame is submitted next, and the images are as described.
        let resolved = unsafe {
            let mut frame = self.atmosphere.begin(&self.frames.begin().unwrap(), scene)?;
            let resolved =
                frame.view(&camera(), SIZE).and_then(|mut view| view.resolve(gbuffer, target));
            frame.finish();
            resolved
        };
        self.frames.submit().unwrap();
        resolved
    }
}

#[track_caller]
pub fn assert_near(got: [Vec3; 2], want: [Vec3; 2]) {
    assert!(
        got.iter().zip(want).all(|(got, want)| got.abs_diff_eq(want, 2e-3)),
        "{got:?} for {want:?}"
    );
}
