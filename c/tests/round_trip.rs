//! Holds C's structs to Rust's: whatever a file can say, C can read and write without loss.

use std::{ffi::CString, fmt::Debug, fs, path::Path, ptr};

use zonelight::{
    DefaultZone, Group, Item, Light, LightMask, Look, Material, Mesh, Object, Probes, Scene, Shape,
    Texture, Transform, Wall, Zone,
    bake::{Bake, BakeOptions},
};
use zonelight_c::{
    boundary::{handles::Handle, status::*},
    files::*,
    math::{ZlDVec3, ZlVec3},
    queries::*,
    scene::{
        ground::*, id::*, light::*, mask::*, material::*, mesh::*, object::*, settings::*,
        shape::*, texture::*, zone::*, *,
    },
};

const FOLDERS: [&str; 3] = ["docs/scenes", "tests/conformance/cases", "tests/conformance/faults"];

#[track_caller]
fn ok(status: ZlStatus) {
    // SAFETY: it is never null.
    assert_eq!(status, ZlStatus::ZL_OK, "{:?}", unsafe {
        std::ffi::CStr::from_ptr(zl_last_error())
    });
}

fn c_path(path: &Path) -> CString {
    CString::new(path.to_str().unwrap()).unwrap()
}

/// What `call` writes to a struct whose address and size it is given.
#[track_caller]
fn filled<C: Default>(call: impl FnOnce(*mut C, usize) -> ZlStatus) -> C {
    let mut value = C::default();
    ok(call(&mut value, size_of::<C>()));
    value
}

fn list(scene: ZlScene, kind: ZlKind) -> Vec<ZlId> {
    let mut count = 0;
    // SAFETY: each array is as long as its capacity says.
    unsafe {
        ok(zl_scene_list(scene, kind, ptr::null_mut(), 0, &mut count));
        let mut ids = vec![ZlId::default(); count];
        ok(zl_scene_list(scene, kind, ids.as_mut_ptr(), count, &mut count));
        ids
    }
}

type Get<C> = unsafe extern "C" fn(ZlScene, ZlId, *mut C, usize) -> ZlStatus;
type Add<C> = unsafe extern "C" fn(ZlScene, *const C, *mut ZlId) -> ZlStatus;

/// Copies each item of one kind through C, compares the two in Rust, and returns their number.
fn copy_each<R: Item + Debug, C: Default>(
    scene: ZlScene,
    kind: ZlKind,
    get: Get<C>,
    add: Add<C>,
    is_same: fn(&R, &R) -> bool,
) -> usize {
    let ids = list(scene, kind);
    for &id in &ids {
        let mut copy = ZlId::default();
        // SAFETY: the pointers are to whole structs, and the item lasts while it is copied.
        unsafe { ok(add(scene, &filled(|item, size| get(scene, id, item, size)), &mut copy)) };

        let held = scene.read().unwrap();
        let at = |id: ZlId| held.iter::<R>().find(|(it, _)| it.index() == id.index).unwrap().1;
        assert!(is_same(at(id), at(copy)), "{:?} became {:?}", at(id), at(copy));
        drop(held);
        ok(zl_scene_remove(scene, copy));
    }
    ids.len()
}

fn is_same_texture(a: &Texture, b: &Texture) -> bool {
    let is_alike = a.kind() == b.kind() && a.size() == b.size() && a.format() == b.format();
    is_alike && a.name() == b.name() && a.is_linear() == b.is_linear() && a.bytes() == b.bytes()
}

fn copy_items(scene: ZlScene) -> [usize; 10] {
    macro_rules! each {
        ($kind:ident, $get:ident, $add:ident, $is_same:expr) => {
            copy_each(scene, ZlKind::$kind, $get, $add, $is_same)
        };
    }
    [
        each!(ZONE, zl_scene_get_zone, zl_scene_add_zone, Zone::eq),
        each!(OBJECT, zl_scene_get_object, zl_scene_add_object, Object::eq),
        each!(GROUP, zl_scene_get_group, zl_scene_add_group, Group::eq),
        each!(LIGHT, zl_scene_get_light, zl_scene_add_light, Light::eq),
        each!(MESH, zl_scene_get_mesh, zl_scene_add_mesh, Mesh::eq),
        each!(MATERIAL, zl_scene_get_material, zl_scene_add_material, Material::eq),
        each!(TEXTURE, zl_scene_get_texture, zl_scene_add_texture, is_same_texture),
        each!(MASK, zl_scene_get_mask, zl_scene_add_mask, LightMask::eq),
        each!(SHAPE, zl_scene_get_shape, zl_scene_add_shape, Shape::eq),
        each!(WALL, zl_scene_get_wall, zl_scene_add_wall, Wall::eq),
    ]
}

fn set_the_rest_again(scene: ZlScene) {
    let rest = || {
        let held = scene.read().unwrap();
        (*held.default_zone(), *held.ground(), *held.settings())
    };
    let before = rest();
    // SAFETY: the pointers are to whole structs.
    unsafe {
        let zone = filled(|it, size| zl_scene_get_default_zone(scene, it, size));
        ok(zl_scene_set_default_zone(scene, &zone));
        ok(zl_scene_set_ground(scene, &filled(|it, size| zl_scene_get_ground(scene, it, size))));
        ok(zl_scene_set_settings(
            scene,
            &filled(|it, size| zl_scene_get_settings(scene, it, size)),
        ));
    }
    assert_eq!(rest(), before);
}

#[test]
fn every_item_of_every_scene_file_survives_a_copy_through_c() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut copied = [0; 10];
    for entry in FOLDERS.iter().flat_map(|folder| fs::read_dir(root.join(folder)).unwrap()) {
        let path = entry.unwrap().path();
        if path.extension().is_none_or(|extension| extension != "toml") {
            continue;
        }
        println!("{}", path.display());
        // SAFETY: the path ends in a zero, and the pointer is to a whole struct.
        let file =
            filled(|file, size| unsafe { zl_scene_load(c_path(&path).as_ptr(), file, size) });
        for (total, count) in copied.iter_mut().zip(copy_items(file.scene)) {
            *total += count;
        }
        set_the_rest_again(file.scene);
        ok(zl_scene_destroy(file.scene));
    }
    assert!(!copied.contains(&0), "a kind of item was never tried: {copied:?}");
}

/// Bakes a dark yard under a sky of `ambient`.
fn bake_yard(ambient: f32, path: &Path) {
    let mut scene = Scene::new();
    scene.set_default_zone(DefaultZone::new(Look::new([ambient; 3]))).unwrap();
    let yard = Zone::new(Transform::default(), [2.0; 3]).with_look(Look::new([0.0; 3]));
    scene.add(yard.with_probes(Probes::new(1.0))).unwrap();
    let mut bake = Bake::default();
    bake.trace_probes(&scene, BakeOptions::default()).unwrap();
    bake.save(path).unwrap();
}

#[test]
fn bakes_light_a_zone_and_outlast_its_edits() {
    let [day, night] =
        ["day", "night"].map(|name| Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    bake_yard(0.8, &day);
    bake_yard(0.2, &night);

    let text = c"[[zone]]\nsize = [2, 2, 2]\nambient = [0, 0, 0]\nprobes = { spacing = 1 }";
    // SAFETY: each text ends in a zero, and the other pointers are to whole structs.
    unsafe {
        let scene = filled(|it, size| zl_scene_parse(text.as_ptr(), c".".as_ptr(), it, size)).scene;
        let queries = filled(|queries, _| zl_queries_create(scene, queries));
        let ambient = || {
            let sample =
                filled(|it, size| zl_queries_look_at(queries, ZlVec3::default(), it, size));
            sample.look.ambient.x
        };
        assert_eq!(ambient(), 0.0);
        ok(zl_scene_apply_bake(scene, c_path(&day).as_ptr()));
        ok(zl_scene_apply_second_bake(scene, c_path(&night).as_ptr()));
        assert!((ambient() - 0.8).abs() < 0.01, "{}", ambient());

        let yard = list(scene, ZlKind::ZONE)[0];
        let mut zone = filled(|zone, size| zl_scene_get_zone(scene, yard, zone, size));
        zone.probes.fade = 0.5;
        ok(zl_scene_replace_zone(scene, yard, &zone));
        assert!((ambient() - 0.5).abs() < 0.01, "{}", ambient());

        // The sample's point still lies in the zone.
        ok(zl_scene_shift_origin(scene, ZlDVec3 { x: 0.25, y: 0.0, z: 0.0 }));
        ok(zl_scene_apply_second_bake(scene, c_path(&night).as_ptr()));
        assert!((ambient() - 0.5).abs() < 0.01, "{} after a shift", ambient());
    }
}
