//! Depth 3: zones, lights, the mask and the air, over the host's own G-buffer.

use zonelight::Atmosphere;

use super::{
    device::ZlDevice,
    frame::{self, ZlFrame},
    image::{self, ZlLentTexture},
    recording::Recording,
    resolve::{Resolve, ZlResolve},
    shadows::{ShadowRoom, ZlShadow},
    stats::{StatsArrays, ZlStats},
    types::*,
};
use crate::{prelude::*, scene::camera::ZlCamera};

/// Lights your own G-buffer, and adds the air. A frame is a `begin`, then a `view` and a `resolve`
/// for each camera, and a `finish`. Each is made outside any rendering, and after each you bind
/// your pipelines, sets and dynamic state again.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlAtmosphere {
    pub key: u64,
}

handle!(ZlAtmosphere, HeldAtmosphere, "atmosphere");

pub struct HeldAtmosphere {
    recording: Recording,
    set_layout: VkDescriptorSetLayout,
    stats: StatsArrays,
    shadows: ShadowRoom,
}

/// One camera's view of your G-buffer.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlAtmosphereView {
    pub size: u32,
    pub extent: ZlExtent,
    pub camera: *const ZlCamera,
    /// Optional: maps that you have already drawn. They shadow the air and the surfaces. They are
    /// copied, and given back before the call returns.
    pub shadows: *const ZlShadow,
    pub shadow_count: usize,
}

/// What your own draws need of a view. It serves until the next view starts.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlViewBindings {
    pub size: u32,
    /// The least `ZL_FEATURES` that your shaders need.
    pub features: u32,
    /// From a point's offset from the eye, along the world's axes, to clip space.
    pub clip_from_offset: ZlMatrix,
    /// The one that the GLSL includes declare.
    pub descriptor_set: VkDescriptorSet,
}

growable!(ZlAtmosphereView, ZlViewBindings);

/// Creates an atmosphere. The device must outlive it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_atmosphere_create(
    device: *const ZlDevice,
    atmosphere: *mut ZlAtmosphere,
) -> ZlStatus {
    entry(|| {
        let output = Output::new(atmosphere, "atmosphere")?;
        let atmosphere = Atmosphere::new(growable::read(device, "device")?.lend()?)?;
        output.set(ZlAtmosphere::create(HeldAtmosphere {
            set_layout: atmosphere.descriptor_set_layout(),
            recording: Recording::new(atmosphere),
            stats: StatsArrays::default(),
            shadows: ShadowRoom::default(),
        }))
    })
}

/// Destroys an atmosphere, once every frame that it recorded has finished or been abandoned.
#[unsafe(no_mangle)]
pub extern "C" fn zl_atmosphere_destroy(atmosphere: ZlAtmosphere) -> ZlStatus {
    entry(|| atmosphere.destroy())
}

/// Builds pipelines while loading, so that no frame builds one for such a view and resolve.
/// It records nothing, and does not touch the images.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_atmosphere_prepare(
    atmosphere: ZlAtmosphere,
    scene: ZlScene,
    view: *const ZlAtmosphereView,
    resolve: *const ZlResolve,
) -> ZlStatus {
    entry(|| {
        let HeldAtmosphere { recording, shadows, .. } = &mut *atmosphere.write()?;
        let view = growable::read(view, "view")?;
        let camera = growable::read(view.camera, "camera")?.to_rust()?;
        let shadows = shadows.fill(view.shadows, view.shadow_count)?;
        let resolve = Resolve::read(resolve)?;
        Ok(recording.idle()?.prepare_with(&*scene.read()?, |frame| {
            resolve.record(&mut frame.view_with_shadows(&camera, view.extent, shadows)?)
        })?)
    })
}

/// As `zl_renderer_lend_texture`, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_atmosphere_lend_texture(
    atmosphere: ZlAtmosphere,
    scene: ZlScene,
    texture: ZlId,
    image: *const ZlLentTexture,
) -> ZlStatus {
    entry(|| {
        let mut held = atmosphere.write()?;
        let image = image::read_texture(image)?;
        Ok(held.recording.idle()?.lend_texture(&*scene.read()?, texture.handle()?, image)?)
    })
}

/// Opens a frame: uploads what changed in the scene, and classifies. Until the frame is finished or
/// abandoned, the scene can be read but not changed. If this fails, no frame is open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_atmosphere_begin(
    atmosphere: ZlAtmosphere,
    frame: *const ZlFrame,
    scene: ZlScene,
) -> ZlStatus {
    entry(|| atmosphere.write()?.recording.begin(&frame::read(frame)?, scene.read()?))
}

/// No shadows. Give it a camera and an extent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_atmosphere_view_init(
    atmosphere_view: *mut ZlAtmosphereView,
    size: usize,
) -> ZlStatus {
    growable::init(atmosphere_view, size)
}

/// Starts a view of the open frame, and ends the last. `bindings` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_atmosphere_view(
    atmosphere: ZlAtmosphere,
    view: *const ZlAtmosphereView,
    bindings: *mut ZlViewBindings,
    size: usize,
) -> ZlStatus {
    entry(|| {
        let wanted = (!bindings.is_null()).then(|| Destination::new(bindings, size)).transpose()?;
        let HeldAtmosphere { recording, shadows, .. } = &mut *atmosphere.write()?;
        let view = growable::read(view, "view")?;
        let camera = growable::read(view.camera, "camera")?.to_rust()?;
        let shadows = shadows.fill(view.shadows, view.shadow_count)?;
        let started =
            recording.start_view(|frame| frame.view_with_shadows(&camera, view.extent, shadows))?;

        let Some(destination) = wanted else { return Ok(()) };
        destination.write(ZlViewBindings {
            features: started.features(),
            clip_from_offset: started.clip_from_offset().into(),
            descriptor_set: started.descriptor_set(),
            ..ZlViewBindings::default()
        })
    })
}

/// Resolves the present view. After an error, the images are in no known state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_atmosphere_resolve(
    atmosphere: ZlAtmosphere,
    resolve: *const ZlResolve,
) -> ZlStatus {
    entry(|| {
        let mut held = atmosphere.write()?;
        Ok(Resolve::read(resolve)?.record(held.recording.view()?)?)
    })
}

/// Closes the open frame, whose command buffer must still be recording.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_atmosphere_finish(atmosphere: ZlAtmosphere) -> ZlStatus {
    entry(|| atmosphere.write()?.recording.finish())
}

/// As `zl_renderer_abandon`. It closes any open frame, and records nothing.
#[unsafe(no_mangle)]
pub extern "C" fn zl_atmosphere_abandon(atmosphere: ZlAtmosphere) -> ZlStatus {
    entry(|| {
        atmosphere.write()?.recording.abandon();
        Ok(())
    })
}

/// As `zl_renderer_collect`, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_atmosphere_collect(
    atmosphere: ZlAtmosphere,
    completed: u64,
) -> ZlStatus {
    entry(|| Ok(atmosphere.write()?.recording.idle()?.collect(completed)?))
}

/// As `zl_renderer_get_stats`, between frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_atmosphere_get_stats(
    atmosphere: ZlAtmosphere,
    stats: *mut ZlStats,
    size: usize,
) -> ZlStatus {
    entry(|| {
        let destination = Destination::new(stats, size)?;
        let HeldAtmosphere { recording, stats, .. } = &mut *atmosphere.write()?;
        destination.write(stats.describe(recording.idle()?.stats()))
    })
}

/// As `zl_renderer_get_set_layout`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_atmosphere_get_set_layout(
    atmosphere: ZlAtmosphere,
    layout: *mut VkDescriptorSetLayout,
) -> ZlStatus {
    entry(|| Output::new(layout, "layout")?.set(atmosphere.write()?.set_layout))
}

/// As `zl_renderer_get_classifications`. An open frame's are ready from its beginning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_atmosphere_get_classifications(
    atmosphere: ZlAtmosphere,
    buffer: *mut VkDescriptorBufferInfo,
) -> ZlStatus {
    entry(|| {
        let found = atmosphere.write()?.recording.classifications();
        Output::new(buffer, "buffer")?.set(found.unwrap_or_default())
    })
}

/// What `ZlViewBindings::features` will be for a scene as it is now.
/// Some views add `ZL_VIEW_FEATURES`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_atmosphere_features(scene: ZlScene, features: *mut u32) -> ZlStatus {
    entry(|| Output::new(features, "features")?.set(Atmosphere::features(&*scene.read()?)))
}
