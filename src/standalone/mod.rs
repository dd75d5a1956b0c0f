//! zonelight on a device of its own: pictures with no display, a window, and RenderDoc captures.
//! Nothing else in the crate submits or waits.
//!
//! ```
//! use zonelight::standalone::{Device, DeviceOptions, Offscreen, Shot};
//! use zonelight::{Camera, Light, Material, Mesh, Object, Scene, Transform};
//!
//! let mut scene = Scene::new();
//! let (ball, red) = (scene.add(Mesh::sphere())?, scene.add(Material::new([0.8, 0.1, 0.1]))?);
//! scene.add(Object::new(ball, red, Transform::default()))?;
//! scene.add(Light::directional([-1.0, -1.0, -1.0]).with_intensity(3.0))?;
//!
//! let device = Device::new(DeviceOptions::default().with_validation(true))?;
//! let shot = Shot::new(Camera::looking_at([0.0, 0.0, 2.0], [0.0; 3]));
//! let picture = Offscreen::new(&device)?.render(&scene, &shot, [64, 64])?;
//! assert!(picture.texel([32, 32, 0]).x > 0.5);
//! # Ok::<(), zonelight::RenderError>(())
//! ```

#[cfg(feature = "capture")]
mod capture;
mod device;
mod frame_driver;
mod injection;
mod instance;
mod loader;
mod offscreen;
mod overlay;
mod pipeline_cache;
mod queue;
#[cfg(feature = "capture")]
mod renderdoc;
#[cfg(test)]
mod shader_cost;
mod shot;
#[cfg(feature = "window")]
mod swapchain;
#[cfg(test)]
mod tests;
#[cfg(feature = "window")]
mod window;
#[cfg(all(feature = "window", unix, not(target_vendor = "apple")))]
mod x11;

#[cfg(feature = "capture")]
pub use self::capture::Capture;
#[cfg(feature = "window")]
pub use self::window::Window;
pub use self::{
    device::{Device, DeviceInfo, DeviceOptions},
    loader::load_vulkan,
    offscreen::Offscreen,
    overlay::Overlay,
    shot::Shot,
};
pub use crate::passes::overlay::OverlayVertex;
