//! Depth 2: the whole frame, into the host's command buffer.

use zonelight::{Renderer, View};

use super::{
    device::ZlDevice,
    draws::ZlHostDraws,
    frame::{self, ZlDebugView, ZlFrame},
    image::{self, ZlImage},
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
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlView {
    pub size: u32,
    pub debug_view: ZlDebugView,
    pub camera: *const ZlCamera,
    /// A colour attachment. An sRGB or UNORM format gets sRGB, and a float one linear light.
    pub target: *const ZlImage,
    /// Optional: a depth attachment of the same size, which gets the opaque surfaces' depth.
    pub depth: *const ZlImage,
    /// Optional.
    pub host_draws: *const ZlHostDraws,
}

growable!(ZlView);

impl ZlView {
    /// All but its draws.
    unsafe fn lend(&self) -> Result<View<'static>> {
        let camera = growable::read(self.camera, "camera")?.to_rust()?;
        let mut view = View::new(camera, image::read(self.target, "target")?);
        view.depth = image::read_optional(self.depth, "depth")?;
        view.debug_view = self.debug_view.to_rust()?;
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

/// Builds pipelines while loading, so that no frame builds one for targets of `format`. If views
/// take their depth back, call it with that format too.
#[unsafe(no_mangle)]
pub extern "C" fn zl_renderer_prepare(
    renderer: ZlRenderer,
    scene: ZlScene,
    format: VkFormat,
    has_host_draws: ZlBool,
) -> ZlStatus {
    entry(|| {
        let renderer = &mut renderer.write()?.renderer;
        let scene = scene.read()?;
        match has_host_draws.is_true() {
            true => renderer.prepare_with_host_draws(&scene, format)?,
            false => renderer.prepare(&scene, format)?,
        }
        Ok(())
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
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_renderer_features(scene: ZlScene, features: *mut u32) -> ZlStatus {
    entry(|| Output::new(features, "features")?.set(Renderer::features(&*scene.read()?)))
}
