//! glTF models, which are loaded once and placed many times.

use std::{ffi::CString, sync::Arc};

use zonelight::{
    assets::{Instance, Model, Placement, Pose},
    glam::Affine3A,
};

use crate::{prelude::*, scene::id::ZlKind};

/// A glTF file whose meshes, materials and textures are in one scene, for instances to share.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlModel {
    pub key: u64,
}

/// The objects, lights, zones and groups of one placed model. They are ordinary items.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlInstance {
    pub key: u64,
}

handle!(ZlModel, HeldModel, "model");
handle!(ZlInstance, HeldInstance, "instance");

pub struct HeldModel {
    scene: ZlScene,
    model: Arc<Model>,
    warnings: CString,
    clip_names: Vec<CString>,
}

pub struct HeldInstance {
    scene: ZlScene,
    model: Arc<Model>,
    /// `None` once it is removed.
    instance: Option<Instance>,
    rest: Pose,
    /// Room in which to sample clips.
    pose: Pose,
}

impl HeldInstance {
    fn placed(&mut self) -> Result<&mut Instance> {
        self.instance.as_mut().ok_or_else(removed)
    }
}

fn removed() -> Error {
    Error::new(ZlStatus::ZL_ERROR_STALE, "this instance was removed from the scene")
}

fn no_such_clip(clip: u32, model: &Model) -> Error {
    Error::invalid(format_args!("clip is {clip}, but the model has {}", model.clips().len()))
}

/// What a model's file holds.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlModelInfo {
    pub size: u32,
    pub clip_count: u32,
    /// What was left out, a line for each. It is never null, and lasts as long as the model.
    pub warnings: *const c_char,
}

/// One of a model's animations.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct ZlClip {
    pub size: u32,
    /// To its last key.
    pub seconds: f32,
    /// It may be empty, and lasts as long as the model.
    pub name: *const c_char,
}

/// A moment of one of a model's animations. The first and last keys hold before and after it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct ZlClipTime {
    pub clip: u32,
    pub seconds: f32,
}

/// Where an instance goes. Each choice that it has replaces the file's own.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlPlacement {
    pub size: u32,
    pub transform: ZlMatrix,
    pub has_as_one: ZlBool,
    /// Zones and hides the model by one box round all of it. Either way of hiding implies it.
    pub as_one: ZlBool,
    pub has_hide_in_dark: ZlBool,
    pub hide_in_dark: ZlBool,
    pub has_hide_until_explored: ZlBool,
    pub hide_until_explored: ZlBool,
    pub has_sort_order: ZlBool,
    pub sort_order: i32,
}

fields!(ZlPlacement, Placement {
    as_one if has_as_one,
    hide_in_dark if has_hide_in_dark,
    hide_until_explored if has_hide_until_explored,
    sort_order if has_sort_order,
});

growable!(ZlModelInfo, ZlClip, ZlPlacement);

impl Default for ZlPlacement {
    fn default() -> Self {
        let transform = Twin::from_rust(&Affine3A::IDENTITY);
        Self { transform, ..Self::with_fields_of(&Placement::default()) }
    }
}

/// Loads a `.gltf` or `.glb` file into a scene. Nothing is drawn until it is placed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_model_load(
    scene: ZlScene,
    path: *const c_char,
    model: *mut ZlModel,
) -> ZlStatus {
    entry(|| {
        let output = Output::new(model, "model")?;
        let model = Model::load(scene.write()?.edit()?, pointers::text(path, "path")?)?;
        let names = model.clips().iter().map(|clip| clip.name().unwrap_or_default());
        output.set(ZlModel::create(HeldModel {
            scene,
            warnings: pointers::c_string(&model.warnings().join("\n")),
            clip_names: names.map(pointers::c_string).collect(),
            model: Arc::new(model),
        }))
    })
}

/// Destroys the handle. The model's items stay in the scene, and its instances go on working.
#[unsafe(no_mangle)]
pub extern "C" fn zl_model_destroy(model: ZlModel) -> ZlStatus {
    entry(|| model.destroy())
}

/// Tells what a model's file holds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_model_get_info(
    model: ZlModel,
    info: *mut ZlModelInfo,
    size: usize,
) -> ZlStatus {
    entry(|| {
        let held = model.read()?;
        Destination::new(info, size)?.write(ZlModelInfo {
            clip_count: held.clip_names.len() as u32,
            warnings: held.warnings.as_ptr(),
            ..ZlModelInfo::default()
        })
    })
}

/// Describes an animation, by its index in the file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_model_get_clip(
    model: ZlModel,
    index: u32,
    clip: *mut ZlClip,
    size: usize,
) -> ZlStatus {
    entry(|| {
        let held = model.read()?;
        let found = held.model.clips().get(index as usize);
        Destination::new(clip, size)?.write(ZlClip {
            seconds: found.ok_or_else(|| no_such_clip(index, &held.model))?.duration(),
            name: held.clip_names[index as usize].as_ptr(),
            ..ZlClip::default()
        })
    })
}

/// Removes its meshes, materials and textures. That is refused while an instance is in the scene.
#[unsafe(no_mangle)]
pub extern "C" fn zl_model_remove(model: ZlModel) -> ZlStatus {
    entry(|| {
        let held = model.read()?;
        Ok(held.model.remove(held.scene.write()?.edit()?)?)
    })
}

/// As `zl_scene_release`, for all its meshes and textures.
#[unsafe(no_mangle)]
pub extern "C" fn zl_model_release(model: ZlModel) -> ZlStatus {
    entry(|| {
        let held = model.read()?;
        Ok(held.model.release(held.scene.write()?.edit()?)?)
    })
}

/// Reads its file again, and puts back whatever of it is released.
#[unsafe(no_mangle)]
pub extern "C" fn zl_model_restore(model: ZlModel) -> ZlStatus {
    entry(|| {
        let held = model.read()?;
        Ok(held.model.restore(held.scene.write()?.edit()?)?)
    })
}

/// At the origin, with all the file's own choices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_placement_init(placement: *mut ZlPlacement, size: usize) -> ZlStatus {
    growable::init(placement, size)
}

/// Adds a model's objects, lights and zones to its scene, at rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_instance_create(
    model: ZlModel,
    placement: *const ZlPlacement,
    instance: *mut ZlInstance,
) -> ZlStatus {
    entry(|| {
        let output = Output::new(instance, "instance")?;
        let placement = growable::read(placement, "placement")?;
        let transform: Affine3A = placement.transform.to_rust()?;
        let mut choices = Placement::default();
        placement.copy_to(&mut choices)?;

        let HeldModel { scene, model, .. } = &*model.read()?;
        let placed = model.place_with(scene.write()?.edit()?, transform, choices)?;
        output.set(ZlInstance::create(HeldInstance {
            scene: *scene,
            model: Arc::clone(model),
            instance: Some(placed),
            rest: model.rest_pose(),
            pose: model.rest_pose(),
        }))
    })
}

/// Destroys the handle. Unless they were removed, the instance's items stay in the scene.
#[unsafe(no_mangle)]
pub extern "C" fn zl_instance_destroy(instance: ZlInstance) -> ZlStatus {
    entry(|| instance.destroy())
}

/// Removes an instance's items from the scene.
#[unsafe(no_mangle)]
pub extern "C" fn zl_instance_remove(instance: ZlInstance) -> ZlStatus {
    entry(|| {
        let mut held = instance.write()?;
        let mut scene = held.scene.write()?;
        let scene = scene.edit()?;
        Ok(held.instance.take().ok_or_else(removed)?.remove(scene)?)
    })
}

/// Lists an instance's objects, lights, zones or groups, in the order of the file's nodes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_instance_list(
    instance: ZlInstance,
    kind: ZlKind,
    ids: *mut ZlId,
    capacity: usize,
    count: *mut usize,
) -> ZlStatus {
    entry(|| {
        let mut held = instance.write()?;
        let placed = held.placed()?;
        let all: &mut dyn Iterator<Item = ZlId> = match kind {
            ZlKind::OBJECT => &mut placed.objects().iter().copied().map(ZlId::of),
            ZlKind::LIGHT => &mut placed.lights().iter().copied().map(ZlId::of),
            ZlKind::ZONE => &mut placed.zones().iter().copied().map(ZlId::of),
            ZlKind::GROUP => &mut placed.groups().iter().copied().map(ZlId::of),
            _ => return Err(Error::invalid("an instance has objects, lights, zones and groups")),
        };
        pointers::fill(all, ids, capacity, count)
    })
}

/// Moves a whole instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_instance_set_transform(
    instance: ZlInstance,
    transform: *const ZlMatrix,
) -> ZlStatus {
    entry(|| {
        let transform: Affine3A = pointers::value(transform, "transform")?.to_rust()?;
        let mut held = instance.write()?;
        let mut scene = held.scene.write()?;
        Ok(held.placed()?.set_transform(scene.edit()?, transform)?)
    })
}

/// Poses an instance: at rest, and then as each clip in turn has the nodes that it animates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_instance_animate(
    instance: ZlInstance,
    times: *const ZlClipTime,
    count: usize,
) -> ZlStatus {
    entry(|| {
        let HeldInstance { scene, model, instance, rest, pose } = &mut *instance.write()?;
        pose.nodes.clone_from(&rest.nodes);
        pose.weights.clone_from(&rest.weights);
        for time in pointers::array(times, count, "times")? {
            let clip = model.clips().get(time.clip as usize);
            clip.ok_or_else(|| no_such_clip(time.clip, model))?.sample(time.seconds, pose);
        }
        let placed = instance.as_mut().ok_or_else(removed)?;
        Ok(placed.set_pose(scene.write()?.edit()?, pose)?)
    })
}

/// From the space of the first node of some name to the world, as it is now posed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_instance_get_node(
    instance: ZlInstance,
    name: *const c_char,
    transform: *mut ZlMatrix,
) -> ZlStatus {
    entry(|| {
        let name = pointers::text(name, "name")?;
        let mut held = instance.write()?;
        let node = held.model.node(name);
        let placed = held.placed()?;
        let found = node.and_then(|node| placed.node_transform(node));
        let found =
            found.ok_or_else(|| Error::invalid(format_args!("no node is named {name:?}")))?;
        Output::new(transform, "transform")?.set(Twin::from_rust(&found))
    })
}
