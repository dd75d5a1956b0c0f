//! The example's deferred engine, with a short way to run a frame of it.

use zonelight::{
    Atmosphere, AtmosphereView, Camera, GBuffer, HostDevice, HostImage, HostShadow, ImageState,
    RenderError, Scene, Texture,
    ash::vk,
    glam::UVec2,
    standalone::{Device, Offscreen, Shot},
};

use crate::{
    engine::{Engine, Lighting},
    host::{Frames, Gpu, Image, Prop, Props},
    rig::{UNORM, picture},
};

pub struct Deferred<'a> {
    pub frames: Frames<'a>,
    pub atmosphere: Atmosphere,
    pub target: Image,
    engine: Engine<'a>,
    props: Props,
    gpu: &'a Gpu,
}

impl<'a> Deferred<'a> {
    /// `scene` holds `props` as its first objects.
    pub fn new(
        gpu: &'a Gpu,
        device: HostDevice,
        (scene, props): (&Scene, &[Prop]),
        lighting: Lighting,
        size: UVec2,
    ) -> Self {
        // SAFETY: the device outlives it, and the frames are dropped first.
        let atmosphere = unsafe { Atmosphere::new(device) }.unwrap();
        Self {
            frames: Frames::new(gpu, 1).unwrap(),
            target: gpu.image(UNORM, size).unwrap(),
            engine: Engine::new(gpu, &atmosphere, scene, lighting, size).unwrap(),
            props: Props::new(gpu, (0..).zip(props)).unwrap(),
            atmosphere,
            gpu,
        }
    }

    pub fn describe(&self) -> GBuffer {
        self.engine.describe()
    }

    pub fn lent_target(&self) -> HostImage {
        self.target.lend(ImageState::UNDEFINED, ImageState::TRANSFER_SOURCE)
    }

    /// Draws the G-buffer, and leaves the rest to `resolve`. `before` records ahead of it all.
    pub fn run(
        &mut self,
        (scene, camera): (&Scene, &Camera),
        before: impl FnOnce(vk::CommandBuffer),
        shadows: &[HostShadow<'_>],
        resolve: impl FnOnce(&mut AtmosphereView<'_>, GBuffer) -> Result<(), RenderError>,
    ) -> Result<(), RenderError> {
        let frame = self.frames.begin().unwrap();
        before(frame.commands);
        // SAFETY: the frame is submitted next, and the images are as described.
        let resolved = unsafe {
            let mut air = self.atmosphere.begin(&frame, scene)?;
            let view = air.view_with_shadows(camera, self.target.size, shadows);
            let resolved = view.and_then(|mut view| {
                let foreseen = Atmosphere::features(scene) | zonelight::VIEW_FEATURES;
                assert_eq!(view.features() & !foreseen, 0);
                let gbuffer = self.engine.draw(frame.commands, &view, camera, &self.props);
                resolve(&mut view, gbuffer)
            });
            air.finish();
            resolved
        };
        self.frames.submit().unwrap();
        resolved
    }

    /// The same, resolved to a picture from the G-buffer as `describe` changes it.
    pub fn render(
        &mut self,
        shot: (&Scene, &Camera),
        before: impl FnOnce(vk::CommandBuffer),
        shadows: &[HostShadow<'_>],
        describe: impl FnOnce(GBuffer) -> GBuffer,
    ) -> Result<Texture, RenderError> {
        let target = self.lent_target();
        // SAFETY: the images are as described.
        self.run(shot, before, shadows, |view, gbuffer| unsafe {
            view.resolve(&describe(gbuffer), &target)
        })?;
        Ok(picture(self.gpu, &self.target))
    }
}

/// The whole renderer's picture.
pub fn at_depth_2(device: &Device, scene: &Scene, camera: Camera, size: UVec2) -> Texture {
    Offscreen::new(device).unwrap().render(scene, &Shot::new(camera), size).unwrap()
}
