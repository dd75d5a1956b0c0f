//! Calls about the library itself.

use crate::{boundary::handles, prelude::*};

/// Rises whenever the header gains something. It never loses or changes anything.
pub const ZL_HEADER_VERSION: u32 = 1;

/// The `constant_id` of the shaders' `ZL_FEATURES`, a 32-bit specialization constant.
pub const ZL_FEATURES_CONSTANT_ID: u32 = 2000;

/// The bits of `ZL_FEATURES` that a view may add to its scene's, if it is lent shadows or its near
/// plane is oblique. Set them in the pipelines that you build ahead for such views.
pub const ZL_VIEW_FEATURES: u32 = 0x8002_4000;

/// The object index of a pixel that shows none, as in GLSL.
pub const ZL_NO_OBJECT: u32 = 0x1F_FFFF;

// cbindgen reads only literals.
const _: () = assert!(ZL_FEATURES_CONSTANT_ID == zonelight::FEATURES_CONSTANT_ID);
const _: () = assert!(ZL_VIEW_FEATURES == zonelight::VIEW_FEATURES);
const _: () = assert!(ZL_NO_OBJECT == zonelight::NO_OBJECT);

/// What the library was built with.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlVersions {
    pub size: u32,
    /// Its `ZL_HEADER_VERSION`.
    pub header: u32,
    /// The `ZL_VERSION` of its GLSL includes. Shaders that use them must have the same.
    pub shaders: u32,
}

growable!(ZlVersions);

/// Tells which library was loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_versions(versions: *mut ZlVersions, size: usize) -> ZlStatus {
    let ours =
        ZlVersions { size: 0, header: ZL_HEADER_VERSION, shaders: zonelight::SHADER_VERSION };
    entry(|| Destination::new(versions, size)?.write(ours))
}

/// How many handles were created and not yet destroyed, for a check of leaks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_count_handles(count: *mut usize) -> ZlStatus {
    entry(|| Output::new(count, "count")?.set(handles::count()))
}

/// Panics as a bug in an edit would, so that you can try your handling of `ZL_ERROR_PANIC`.
/// The scene can then only be destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn zl_provoke_panic(scene: ZlScene) -> ZlStatus {
    entry(|| {
        let _editing = scene.write()?;
        panic!("the host asked for this panic")
    })
}
