//! The scene, and the calls that are the same for every kind of item.

#[macro_use]
pub mod id;
#[macro_use]
mod item;

pub mod camera;
pub mod ground;
mod held;
pub mod light;
mod loans;
pub mod look;
pub mod mask;
pub mod material;
pub mod mesh;
pub mod object;
pub mod settings;
pub mod shape;
pub mod texture;
pub mod zone;

use zonelight::{Mesh, Object, Scene, Texture, Zone};

pub use self::held::HeldScene;
use self::id::ZlKind;
use crate::prelude::*;

/// Everything that is drawn. It knows nothing of Vulkan. Anything in it may change between two
/// frames. Every edit is checked, and a refused one changes nothing.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlScene {
    pub key: u64,
}

handle!(ZlScene, HeldScene, "scene");

/// Creates an empty, black world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_create(scene: *mut ZlScene) -> ZlStatus {
    entry(|| Output::new(scene, "scene")?.set(ZlScene::create(HeldScene::new(Scene::new()))))
}

/// Destroys a scene and its items. Frames that drew it may still be on the device.
#[unsafe(no_mangle)]
pub extern "C" fn zl_scene_destroy(scene: ZlScene) -> ZlStatus {
    entry(|| scene.destroy())
}

/// Creates a copy of a scene, for a render thread to record from while the game edits the next
/// frame. It is a scene that cannot be edited, and the same ids work in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_create_copy(scene: ZlScene, copy: *mut ZlScene) -> ZlStatus {
    entry(|| Output::new(copy, "copy")?.set(ZlScene::create(HeldScene::copy_of(scene)?)))
}

/// Brings a copy up to date, at a cost that follows the changes. It changes the copy and reads the
/// original, so call it where your two threads meet.
#[unsafe(no_mangle)]
pub extern "C" fn zl_scene_update_copy(copy: ZlScene) -> ZlStatus {
    entry(|| copy.write()?.update_copy())
}

/// Moves the origin by some metres, so that every position in the scene becomes that much less.
/// Take the same from your cameras. The picture, explored maps and queries carry on as they were.
#[unsafe(no_mangle)]
pub extern "C" fn zl_scene_shift_origin(scene: ZlScene, by: ZlDVec3) -> ZlStatus {
    entry(|| Ok(scene.write()?.edit()?.shift_origin(by)?))
}

/// The sum of every shift of the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_origin(scene: ZlScene, origin: *mut ZlDVec3) -> ZlStatus {
    entry(|| Output::new(origin, "origin")?.set(scene.read()?.origin().into()))
}

/// Removes an item of any kind. No other item may still name it.
#[unsafe(no_mangle)]
pub extern "C" fn zl_scene_remove(scene: ZlScene, id: ZlId) -> ZlStatus {
    entry(|| {
        let mut scene = scene.write()?;
        if id.is_none() {
            return Err(Error::null("id"));
        }
        with_kind!(id.kind(), Item => {
            scene.edit()?.remove(id.handle::<Item>()?)?;
            Ok(())
        })?;
        scene.loans.end(id);
        Ok(())
    })
}

/// Lists the items of one kind, by rising `index`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_list(
    scene: ZlScene,
    kind: ZlKind,
    ids: *mut ZlId,
    capacity: usize,
    count: *mut usize,
) -> ZlStatus {
    entry(|| {
        let scene = scene.read()?;
        with_kind!(kind, Item => {
            let all = scene.iter::<Item>().map(|(handle, _)| ZlId::of(handle));
            pointers::fill(all, ids, capacity, count)
        })
    })
}

/// Finds the zone, object, mesh or texture of some name, or gives no id. Of several, it finds the
/// one with the lowest `index`. It looks at every item of that kind, so keep the result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_find(
    scene: ZlScene,
    kind: ZlKind,
    name: *const c_char,
    id: *mut ZlId,
) -> ZlStatus {
    fn find<T: id::Kinded>(scene: &Scene, is_named: impl Fn(&T) -> bool) -> ZlId {
        let found = scene.iter::<T>().find(|(_, item)| is_named(item));
        ZlId::of_optional(found.map(|(handle, _)| handle))
    }

    entry(|| {
        let scene = scene.read()?;
        let name = Some(pointers::text(name, "name")?);
        Output::new(id, "id")?.set(match kind {
            ZlKind::ZONE => find(&scene, |zone: &Zone| zone.name.as_deref() == name),
            ZlKind::OBJECT => find(&scene, |object: &Object| object.name.as_deref() == name),
            ZlKind::MESH => find(&scene, |mesh: &Mesh| mesh.name.as_deref() == name),
            ZlKind::TEXTURE => find(&scene, |texture: &Texture| texture.name() == name),
            _ => return Err(Error::invalid("only zones, objects, meshes and textures have names")),
        })
    })
}

/// Frees the CPU's copy of a mesh, or of a texture that only materials read, once a frame has
/// uploaded it. A renderer that lacks it lists it in `ZlStats::missing`, until you replace it.
#[unsafe(no_mangle)]
pub extern "C" fn zl_scene_release(scene: ZlScene, id: ZlId) -> ZlStatus {
    entry(|| {
        let mut scene = scene.write()?;
        match id.kind() {
            ZlKind::TEXTURE => scene.edit()?.release_texture(id.handle()?)?,
            _ => scene.edit()?.release_mesh(id.handle()?)?,
        }
        Ok(())
    })
}
