//! Objects, their moves and poses, and groups.

use zonelight::{Aabb, Group, Object, Zoning, glam::Affine3A};

use super::{
    id::unset,
    item::{self, Description},
    loans::Lender,
};
use crate::prelude::*;

/// How an object finds its zone.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlZoning(pub u32);

impl ZlZoning {
    /// The best zone that holds the centre of its bounds.
    pub const CENTER: ZlZoning = ZlZoning(0);
    /// The best zone that overlaps its bounds.
    pub const TOUCH: ZlZoning = ZlZoning(1);
    /// For each pixel, the best zone that holds the surface.
    pub const PIXEL: ZlZoning = ZlZoning(2);
}

choices!(ZlZoning, Zoning {
    CENTER => Center,
    TOUCH => Touch,
    PIXEL => Pixel,
});

/// One mesh with one material.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlObject {
    pub size: u32,
    /// Optional.
    pub name: *const c_char,
    pub mesh: ZlId,
    pub material: ZlId,
    /// From the mesh's space to the world. It may shear and mirror.
    pub transform: ZlMatrix,
    pub has_bounds: ZlBool,
    /// Widens the mesh's bounds.
    pub bounds: ZlBox,
    pub zoning: ZlZoning,
    /// A hidden object is not drawn and casts no shadow, but still has a zone.
    pub visible: ZlBool,
    pub cast_shadows: ZlBool,
    /// Hides it while the mask is dark at its centre.
    pub hide_in_dark: ZlBool,
    /// Hides it likewise, but only until its centre is explored.
    pub hide_until_explored: ZlBool,
    /// Counts it in a baked ground.
    pub ground: ZlBool,
    /// It blocks and bounces baked light.
    pub bake: ZlBool,
    /// A light reaches it if this, its zone's and the light's masks share a bit.
    pub light_mask: u32,
    /// Likewise, for casting a light's shadow.
    pub shadow_mask: u32,
    /// It lies only in zones that share a bit of this.
    pub zone_mask: u32,
    /// Only cameras that share a bit of this see it.
    pub view_mask: u32,
    /// Blended objects are drawn in rising order of this, and then from far to near.
    pub sort_order: i32,
    /// Optional: pins it to this zone.
    pub zone: ZlId,
    /// Optional: the box by which it is zoned and hidden, in place of its own.
    pub group: ZlId,
}

fields!(ZlObject, Object {
    mesh,
    material,
    transform,
    bounds if has_bounds,
    zoning,
    visible,
    cast_shadows,
    hide_in_dark,
    hide_until_explored,
    ground,
    bake,
    light_mask,
    shadow_mask,
    zone_mask,
    view_mask,
    sort_order,
    zone,
    group,
});

/// The box of a whole model, by which its objects and lights are zoned and hidden as one.
/// It does not move them.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlGroup {
    pub size: u32,
    /// From the box's space to the world.
    pub transform: ZlMatrix,
    pub bounds: ZlBox,
}

twins!(ZlGroup, Group = Group::new(Affine3A::IDENTITY, Aabb::centered([1.0; 3])), {
    transform,
    bounds,
});

growable!(ZlObject, ZlGroup);

fn blank() -> Object {
    Object::new(unset(), unset(), Affine3A::IDENTITY)
}

impl Default for ZlObject {
    fn default() -> Self {
        item::describe_default(&blank())
    }
}

impl Description for ZlObject {
    type Item = Object;

    fn describe(object: &Object, lender: &Lender<'_>) -> Self {
        Self { name: lender.name(object.name.as_deref()), ..Self::with_fields_of(object) }
    }

    unsafe fn build(&self, old: Option<&Object>) -> Result<Object> {
        let mut object = old.cloned().unwrap_or_else(blank);
        self.copy_to(&mut object)?;
        item::set_name(&mut object.name, self.name)?;
        Ok(object)
    }
}

described_by_twin!(ZlGroup, Group);

/// A visible shadow caster at the origin. Give it a mesh and a material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_object_init(object: *mut ZlObject, size: usize) -> ZlStatus {
    growable::init(object, size)
}

/// Adds an object. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_add_object(
    scene: ZlScene,
    object: *const ZlObject,
    id: *mut ZlId,
) -> ZlStatus {
    item::add(scene, object, id)
}

/// Reads an object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_object(
    scene: ZlScene,
    id: ZlId,
    object: *mut ZlObject,
    size: usize,
) -> ZlStatus {
    item::get(scene, id, object, size)
}

/// Changes an object, which keeps its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_replace_object(
    scene: ZlScene,
    id: ZlId,
    object: *const ZlObject,
) -> ZlStatus {
    item::replace(scene, id, object)
}

/// Moves `count` objects, at far less cost than replacing them. It stops at the first that is
/// refused, and those before it stay moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_set_transforms(
    scene: ZlScene,
    objects: *const ZlId,
    transforms: *const ZlMatrix,
    count: usize,
) -> ZlStatus {
    entry(|| {
        let objects = pointers::array(objects, count, "objects")?;
        let transforms = pointers::array(transforms, count, "transforms")?;
        let convert = |(object, transform): (&ZlId, &ZlMatrix)| -> Result<(_, Affine3A)> {
            Ok((object.handle()?, transform.to_rust()?))
        };
        let mut refusal = Ok(());
        let moves = objects.iter().zip(transforms).map(convert);
        let moves = moves.map_while(|next| next.map_err(|error| refusal = Err(error)).ok());
        scene.write()?.edit()?.set_transforms(moves)?;
        refusal
    })
}

/// Poses an object whose mesh is skinned. Each matrix takes the mesh at rest to where that joint
/// puts it, in the object's own space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_set_pose(
    scene: ZlScene,
    object: ZlId,
    joints: *const ZlMatrix,
    count: usize,
) -> ZlStatus {
    entry(|| {
        let mut scene = scene.write()?;
        let mut converted = std::mem::take(&mut scene.joints);
        converted.clear();
        for joint in pointers::array(joints, count, "joints")? {
            converted.push(joint.to_rust()?);
        }
        scene.edit()?.set_pose(object.handle()?, &converted)?;
        scene.joints = converted;
        Ok(())
    })
}

/// Blends an object's mesh toward its morph targets, with a weight for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_set_morph_weights(
    scene: ZlScene,
    object: ZlId,
    weights: *const f32,
    count: usize,
) -> ZlStatus {
    entry(|| {
        let weights = pointers::array(weights, count, "weights")?;
        Ok(scene.write()?.edit()?.set_morph_weights(object.handle()?, weights)?)
    })
}

/// The box by which an object is culled and zoned, in its own space. It follows the pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_bounds(
    scene: ZlScene,
    object: ZlId,
    bounds: *mut ZlBox,
) -> ZlStatus {
    entry(|| {
        let found = scene.read()?.bounds(object.handle()?)?;
        Output::new(bounds, "bounds")?.set(Twin::from_rust(&found))
    })
}

/// A box 1 m across about the origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_group_init(group: *mut ZlGroup, size: usize) -> ZlStatus {
    growable::init(group, size)
}

/// Adds a group. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_add_group(
    scene: ZlScene,
    group: *const ZlGroup,
    id: *mut ZlId,
) -> ZlStatus {
    item::add(scene, group, id)
}

/// Reads a group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_group(
    scene: ZlScene,
    id: ZlId,
    group: *mut ZlGroup,
    size: usize,
) -> ZlStatus {
    item::get(scene, id, group, size)
}

/// Changes a group, which keeps its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_replace_group(
    scene: ZlScene,
    id: ZlId,
    group: *const ZlGroup,
) -> ZlStatus {
    item::replace(scene, id, group)
}
