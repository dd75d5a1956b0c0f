//! Depth 2: the whole frame, into the host's command buffer.

use zonelight::{Renderer, View};

use super::{
    device::ZlDevice,
    draws::ZlHostDraws,
    frame::{self, ZlDebugView, ZlFrame},
    image::{self, ZlImage, ZlLentTexture},
    stats::{StatsArrays, ZlStats},
    types::*,
};
use crate::{prelude::*, scene::camera::ZlCamera};

/// Draws whole frames of a scene on your device. Bind your pipelines, sets and dynamic state again
/// after it has recorded.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlRenderer {
    pub key: u64,
}

handle!(ZlRenderer, HeldRenderer, "renderer");

pub struct HeldRenderer {
    renderer: Renderer,
    stats: StatsArrays,
    room: Room,
}

/// Holds a frame's views while it is recorded, and its memory between frames.
#[derive(Default)]
struct Room {
    views: Vec<View<'static>>,
    /// One for each view, which borrows it.
    draws: Vec<Option<ZlHostDraws>>,
}

// SAFETY: what it holds is used only within one call.
unsafe impl Send for Room {}

/// One camera's picture. Where views share an image, each one's `before` is the last one's `after`.
/// All its images are attachments, whose rectangles are of one size.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlView {
    pub size: u32,
    pub debug_view: ZlDebugView,
    pub camera: *const ZlCamera,
    /// An sRGB or UNORM format gets sRGB, and a float one linear light.
    pub target: *const ZlImage,
    /// Optional: gets the opaque surfaces' depth.
    pub depth: *const ZlImage,
    /// Optional.
    pub host_draws: *const ZlHostDraws,
    /// Levels added wherever a material's map is read. An upscaler wants a negative one.
    pub mip_bias: f32,
    /// Optional, of two or four floats: gets the pixels right and down from each one to where its
    /// opaque surface was, with no jitter.
    pub motion: *const ZlImage,
    /// Optional: the camera of the picture that `motion` points into.
    pub previous_camera: *const ZlCamera,
    /// Optional, of one channel: gets the share of each pixel's light that blended surfaces changed.
    pub reactive: *const ZlImage,
    /// Optional, RGBA: gets world normals and roughness. A UNORM format gets -1 to 1 as 0 to 1.
    pub normals: *const ZlImage,
    /// Optional, `VK_FORMAT_R32_UINT`: gets each pixel's object index, or `ZL_NO_OBJECT`.
    pub objects: *const ZlImage,
}

growable!(ZlView);

impl ZlView {
    /// All but its draws.
    unsafe fn lend(&self) -> Result<View<'static>> {
        let camera = growable::read(self.camera, "camera")?.to_rust()?;
        let mut view = View::new(camera, image::read(self.target, "target")?);
        view.depth = image::read_optional(self.depth, "depth")?;
        view.debug_view = self.debug_view.to_rust()?;
        view.mip_bias = self.mip_bias;
        view.motion = image::read_optional(self.motion, "motion")?;
        let previous = growable::read_optional(self.previous_camera, "previous_camera")?;
        view.previous_camera = previous.map(|camera| camera.to_rust()).transpose()?;
        view.reactive = image::read_optional(self.reactive, "reactive")?;
        view.normals = image::read_optional(self.normals, "normals")?;
        view.objects = image::read_optional(self.objects, "objects")?;
        Ok(view)
    }

    unsafe fn draws(&self) -> Result<Option<ZlHostDraws>> {
        let draws = growable::read_optional(self.host_draws, "host_draws")?;
        if draws.is_some_and(|draws| draws.record.is_none()) {
            return Err(Error::null("host_draws.record"));
        }
        Ok(draws)
    }
}

impl Room {
    unsafe fn fill(&mut self, views: *const ZlView, count: usize) -> Result<&mut [View<'static>]> {
        self.views.clear();
        self.draws.clear();
        for view in growable::read_array(views, count, "views") {
            let view = view?;
            self.views.push(view.lend()?);
            self.draws.push(view.draws()?);
        }
        for (view, draws) in self.views.iter_mut().zip(&mut self.draws) {
            if let Some(draws) = draws {
                // The borrow lasts no longer than it should: the draws stay where they are until
                // the views have been cleared.
                view.host_draws = Some(&mut *std::ptr::from_mut(draws));
            }
        }
        Ok(&mut self.views)
    }
}

/// Creates a renderer. The device must outlive it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_renderer_create(
    device: *const ZlDevice,
    renderer: *mut ZlRenderer,
) -> ZlStatus {
    entry(|| {
        let output = Output::new(renderer, "renderer")?;
        let renderer = Renderer::new(growable::read(device, "device")?.lend()?)?;
        let held = HeldRenderer { renderer, stats: StatsArrays::default(), room: Room::default() };
        output.set(ZlRenderer::create(held))
    })
}

/// Destroys a renderer, once every frame that it recorded has finished or been abandoned.
#[unsafe(no_mangle)]
pub extern "C" fn zl_renderer_destroy(renderer: ZlRenderer) -> ZlStatus {
    entry(|| renderer.destroy())
}

/// Builds pipelines while loading, so that no frame builds one for such a view.
/// It records nothing, does not touch the images, and does not call your draws.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_renderer_prepare(
    renderer: ZlRenderer,
    scene: ZlScene,
    view: *const ZlView,
) -> ZlStatus {
    entry(|| {
        let HeldRenderer { renderer, room, .. } = &mut *renderer.write()?;
        Ok(renderer.prepare_for(&*scene.read()?, &room.fill(view, 1)?[0])?)
    })
}

/// Gives a `lent` texture its image, from the next frame on. Lend a zone's or the ground's again
/// when its texels change. The image must outlast the loan, and the frames recorded during it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_renderer_lend_texture(
    renderer: ZlRenderer,
    scene: ZlScene,
    texture: ZlId,
    image: *const ZlLentTexture,
) -> ZlStatus {
    entry(|| {
        let renderer = &mut renderer.write()?.renderer;
        Ok(renderer.lend_texture(
            &*scene.read()?,
            texture.handle()?,
            image::read_texture(image)?,
        )?)
    })
}

/// The finished picture, and nothing else. Give it a camera and a target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_view_init(view: *mut ZlView, size: usize) -> ZlStatus {
    growable::init(view, size)
}

/// Records one frame: uploads what changed in the scene, and draws each view. After an error, you
/// may submit the command buffer or throw it away, but the views' images are in no known state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_renderer_record(
    renderer: ZlRenderer,
    frame: *const ZlFrame,
    scene: ZlScene,
    views: *const ZlView,
    count: usize,
) -> ZlStatus {
    entry(|| {
        let HeldRenderer { renderer, room, .. } = &mut *renderer.write()?;
        let scene = scene.read()?;
        Ok(renderer.record(&frame::read(frame)?, &scene, room.fill(views, count)?)?)
    })
}

/// Says that the frames which are not submitted yet never will be. The next uploads the whole
/// scene again, and may take the last one's serial.
#[unsafe(no_mangle)]
pub extern "C" fn zl_renderer_abandon(renderer: ZlRenderer) -> ZlStatus {
    entry(|| {
        renderer.write()?.renderer.abandon();
        Ok(())
    })
}

/// Reads the GPU's figures as soon as a frame has finished, and not when the next begins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_renderer_collect(renderer: ZlRenderer, completed: u64) -> ZlStatus {
    entry(|| Ok(renderer.write()?.renderer.collect(completed)?))
}

/// Times, counts and memory. It never waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_renderer_get_stats(
    renderer: ZlRenderer,
    stats: *mut ZlStats,
    size: usize,
) -> ZlStatus {
    entry(|| {
        let destination = Destination::new(stats, size)?;
        let HeldRenderer { renderer, stats, .. } = &mut *renderer.write()?;
        destination.write(stats.describe(renderer.stats()))
    })
}

/// The layout of the set that the GLSL includes declare. It lives as long as the renderer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_renderer_get_set_layout(
    renderer: ZlRenderer,
    layout: *mut VkDescriptorSetLayout,
) -> ZlStatus {
    entry(|| Output::new(layout, "layout")?.set(renderer.write()?.renderer.descriptor_set_layout()))
}

/// Every object's `ZlClassification`, by its index, which shaders and transfers may read until the
/// next frame. The buffer is null if there are no objects, or if the last frame failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_renderer_get_classifications(
    renderer: ZlRenderer,
    buffer: *mut VkDescriptorBufferInfo,
) -> ZlStatus {
    entry(|| {
        let found = renderer.write()?.renderer.classifications();
        Output::new(buffer, "buffer")?.set(found.unwrap_or_default())
    })
}

/// What `ZlStage::features` will be for a scene as it is now, so that you can build ahead of play.
/// Some views add `ZL_VIEW_FEATURES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_renderer_features(scene: ZlScene, features: *mut u32) -> ZlStatus {
    entry(|| Output::new(features, "features")?.set(Renderer::features(&*scene.read()?)))
}
