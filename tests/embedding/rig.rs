//! A host on a validated device, and short ways to draw with it.

use half::f16;
use zonelight::{
    Camera, Frame, HostDevice, ImageState, RenderError, Renderer, Scene, SceneError, TexelFormat,
    Texture, View,
    ash::vk::{self, Format},
    glam::{UVec2, Vec3, Vec4},
    standalone::Device,
};

use crate::{
    host::{Frames, Gpu, Image},
    support::{Tolerance, validated, with_device},
};

pub const SIZE: UVec2 = UVec2::new(96, 54);
pub const UNORM: Format = Format::R8G8B8A8_UNORM;
pub const FLOAT: Format = Format::R16G16B16A16_SFLOAT;
/// For pictures that differ only by rounding.
pub const SAME: Tolerance = Tolerance { radius: 0, share: 1.0, linear: 0.0, relative: 0.0 };

/// Fails on any warning of validation's, and on anything that leaked.
pub fn with_gpu(test: impl FnOnce(&Gpu, &Device)) {
    with_device(validated(), |device| {
        let HostDevice { instance, physical, device: raw, queue_family, .. } = device.host();
        test(&Gpu::new(&instance, physical, &raw, queue_family), device);
    });
}

/// A renderer and its frame loop. The loop is dropped first, and waits.
pub struct Rig<'a> {
    pub frames: Frames<'a>,
    pub renderer: Renderer,
    pub gpu: &'a Gpu,
}

impl<'a> Rig<'a> {
    pub fn new(gpu: &'a Gpu, device: HostDevice) -> Self {
        // SAFETY: the device outlives the rig.
        let renderer = unsafe { Renderer::new(device) }.unwrap();
        Self { frames: Frames::new(gpu, 1).unwrap(), renderer, gpu }
    }

    /// Starts a frame and records it, without submitting it.
    pub fn record(&mut self, scene: &Scene, views: &mut [View<'_>]) -> Result<(), RenderError> {
        let frame = self.frames.begin().unwrap();
        self.record_in(&frame, scene, views)
    }

    pub fn record_in(
        &mut self,
        frame: &Frame,
        scene: &Scene,
        views: &mut [View<'_>],
    ) -> Result<(), RenderError> {
        // SAFETY: each test submits the frame, or else abandons it or sees it fail.
        unsafe { self.renderer.record(frame, scene, views) }
    }

    #[track_caller]
    pub fn draw(&mut self, scene: &Scene, views: &mut [View<'_>]) {
        self.record(scene, views).unwrap();
        self.frames.submit().unwrap();
    }

    #[track_caller]
    pub fn render(&mut self, scene: &Scene, camera: Camera, image: &Image) -> Texture {
        self.draw(scene, &mut [view_into(camera, image)]);
        picture(self.gpu, image)
    }
}

/// It fills `image`, and leaves it ready to be read.
pub fn view_into<'a>(camera: Camera, image: &Image) -> View<'a> {
    View::new(camera, image.lend(ImageState::UNDEFINED, ImageState::TRANSFER_SOURCE))
}

/// The linear light in a float image.
pub fn light(gpu: &Gpu, image: &Image) -> Vec<Vec3> {
    let texels = gpu.texels::<[f16; 4]>(image).unwrap();
    texels.iter().map(|texel| Vec4::from(texel.map(f32::from)).truncate()).collect()
}

/// What a screen would show of an image, in sRGB.
pub fn picture(gpu: &Gpu, image: &Image) -> Texture {
    let encode = |linear: f32| match linear.clamp(0.0, 1.0) {
        low @ ..0.003_130_8 => 12.92 * low,
        high => 1.055 * high.powf(1.0 / 2.4) - 0.055,
    };
    let codes =
        |light: &Vec3| (light.map(encode).extend(1.0) * 255.0).round().as_u8vec4().to_array();
    let texels = match image.format {
        FLOAT => light(gpu, image).iter().map(codes).collect(),
        _ => gpu.texels::<[u8; 4]>(image).unwrap(),
    };
    Texture::flat(image.size, TexelFormat::Rgba8, &texels).unwrap()
}

pub fn crop(picture: &Texture, origin: impl Into<UVec2>, size: UVec2) -> Texture {
    let (origin, width) = (origin.into(), picture.size().x);
    let rows = (0..size.y).map(|y| 4 * ((origin.y + y) * width + origin.x) as usize);
    let bytes: Vec<u8> =
        rows.flat_map(|start| &picture.bytes()[start..][..4 * size.x as usize]).copied().collect();
    Texture::flat(size, TexelFormat::Rgba8, &bytes).unwrap()
}

/// A new image of these texels, left as a `TRANSFER_DESTINATION`.
pub fn image_of<T: bytemuck::Pod>(
    gpu: &Gpu,
    format: Format,
    size: UVec2,
    texel: impl Fn(UVec2) -> T,
) -> Image {
    let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
    let buffer = gpu.buffer(&places.map(texel).collect::<Vec<_>>()).unwrap();
    let (image, state) = (gpu.image(format, size).unwrap(), ImageState::TRANSFER_DESTINATION);
    let layers = vk::ImageSubresourceLayers::default().aspect_mask(image.range().aspect_mask);
    let region = vk::BufferImageCopy::default()
        .image_subresource(layers.layer_count(1))
        .image_extent(vk::Extent3D { width: size.x, height: size.y, depth: 1 });
    let copy = |commands| {
        gpu.transition(commands, &image, ImageState::UNDEFINED, state);
        // SAFETY: the buffer holds every texel, and the image is in that layout.
        unsafe {
            gpu.device.cmd_copy_buffer_to_image(
                commands,
                buffer.raw,
                image.raw,
                state.layout,
                &[region],
            )
        };
    };
    gpu.run(copy).unwrap();
    image
}

/// Guards a comparison against passing whatever is drawn.
#[track_caller]
pub fn assert_differ(first: &Texture, second: &Texture) {
    let share = Tolerance::default().agreement(first, second);
    assert!(share < 0.99, "{share} of the pixels agree");
}

/// The field that a refusal names.
#[track_caller]
pub fn refused<T>(result: Result<T, RenderError>) -> &'static str {
    match result.err() {
        Some(RenderError::Invalid(SceneError::Invalid { field, .. })) => field,
        other => panic!("expected a refusal, and got {other:?}"),
    }
}
