//! A box that stands for several objects and lights, so that they are zoned and hidden as one.

use std::collections::BTreeSet;

use glam::Affine3A;

use super::{Aabb, GroupId};

/// The box of a whole model. Its members are zoned by it, and hidden in the dark by its centre, in
/// place of their own bounds. It does not move them, and each is still culled by its own bounds.
///
/// ```
/// use zonelight::{Aabb, Group, Light, Material, Mesh, Object, Scene, Transform};
///
/// let mut scene = Scene::new();
/// let (cube, steel) = (scene.add(Mesh::cube())?, scene.add(Material::new([0.3; 3]))?);
/// let tank = scene.add(Group::new(Transform::default(), Aabb::centered([2.0, 1.0, 4.0])))?;
///
/// let barrel = Object::new(cube, steel, Transform::at([0.0, 0.0, -1.5]));
/// scene.add(barrel.with_group(tank).with_hide_in_dark(true))?;
/// scene.add(Light::point([0.0, 0.5, -2.0]).with_group(tank).with_hide_in_dark(true))?;
/// # Ok::<(), zonelight::SceneError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Group {
    /// From the box's space to the world. It may shear and mirror.
    pub transform: Affine3A,
    /// The box.
    pub bounds: Aabb,
}

impl Group {
    /// See each field.
    pub fn new(transform: impl Into<Affine3A>, bounds: Aabb) -> Self {
        Self { transform: transform.into(), bounds }
    }
}

/// Which objects are in which group, by their slots.
#[derive(Debug, Default)]
pub struct Members(BTreeSet<Membership>);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Membership {
    group: u32,
    object: u32,
}

impl Members {
    pub fn transfer(&mut self, object: u32, from: Option<GroupId>, to: Option<GroupId>) {
        if from == to {
            return;
        }
        if let Some(from) = from {
            self.0.remove(&Membership { group: from.slot, object });
        }
        self.0.extend(to.map(|to| Membership { group: to.slot, object }));
    }

    pub fn of(&self, group: u32) -> impl Iterator<Item = u32> {
        let all = Membership { group, object: 0 }..=Membership { group, object: u32::MAX };
        self.0.range(all).map(|membership| membership.object)
    }
}
