//! Scene files and bake files.

use zonelight::{assets::SceneFile, bake::Bake};

use crate::{
    prelude::*,
    scene::{HeldScene, camera::ZlCamera},
};

/// What loading a file gives.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlSceneFile {
    pub size: u32,
    /// The size of picture that it asks for.
    pub extent: ZlExtent,
    /// A new scene, which you destroy.
    pub scene: ZlScene,
    /// What was left out, a line for each. It is never null, and lasts as long as the scene.
    pub warnings: *const c_char,
}

growable!(ZlSceneFile);

/// The body of both ways to load.
unsafe fn load(
    read: impl FnOnce() -> Result<SceneFile>,
    file: *mut ZlSceneFile,
    size: usize,
) -> ZlStatus {
    entry(|| {
        let destination = Destination::new(file, size)?;
        // The new scene would be lost.
        if size < std::mem::offset_of!(ZlSceneFile, warnings) {
            return Err(Error::invalid(format_args!("{size} is not the size of a ZlSceneFile")));
        }
        let loaded = read()?;
        let mut held = HeldScene::new(loaded.scene);
        held.camera = loaded.camera;
        held.warnings = pointers::c_string(&loaded.warnings.join("\n"));
        destination.write(ZlSceneFile {
            extent: loaded.size.into(),
            warnings: held.warnings.as_ptr(),
            scene: ZlScene::create(held),
            ..ZlSceneFile::default()
        })
    })
}

/// Creates a scene from a `.toml`, `.gltf` or `.glb` file, and the files that it names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_load(
    path: *const c_char,
    file: *mut ZlSceneFile,
    size: usize,
) -> ZlStatus {
    load(|| Ok(SceneFile::load(pointers::text(path, "path")?)?), file, size)
}

/// Creates a scene from the text of a scene file, whose paths start at `folder`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_parse(
    text: *const c_char,
    folder: *const c_char,
    file: *mut ZlSceneFile,
    size: usize,
) -> ZlStatus {
    let parse =
        || Ok(SceneFile::parse(pointers::text(text, "text")?, pointers::text(folder, "folder")?)?);
    load(parse, file, size)
}

/// The camera of the file that a scene came from, or one that frames it if the file has none.
/// A scene that came from no file gives the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_camera(
    scene: ZlScene,
    camera: *mut ZlCamera,
    size: usize,
) -> ZlStatus {
    entry(|| Destination::new(camera, size)?.write(Twin::from_rust(&scene.read()?.camera)))
}

/// Gives zones the probes and cubes in a file that `zonelight bake` wrote. It knows each zone by
/// its place, so call it before any moves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_apply_bake(scene: ZlScene, path: *const c_char) -> ZlStatus {
    entry(|| {
        let bake = Bake::load(pointers::text(path, "path")?)?;
        Ok(bake.apply(scene.write()?.edit()?)?)
    })
}

/// Gives zones that have a bake the probes of another, such as by night, which `ZlProbes::fade`
/// fades to. It must be of the same zones and spacings. It stops at the first zone that is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_apply_second_bake(
    scene: ZlScene,
    path: *const c_char,
) -> ZlStatus {
    entry(|| {
        let bake = Bake::load(pointers::text(path, "path")?)?;
        Ok(bake.apply_as_second(scene.write()?.edit()?)?)
    })
}
