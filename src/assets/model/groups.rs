//! The [`Group`]s by which a placed model, or a branch of its nodes, is zoned and hidden as one.

use glam::Affine3A;

use super::placement::Placement;
use crate::{
    Aabb, Group, GroupId, Scene, SceneError,
    assets::blueprint::{Blueprint, unless_gone},
};

type Result<T = ()> = std::result::Result<T, SceneError>;

/// Each has the instance's transform, and a box in the model's space.
#[derive(Debug, Default)]
pub struct Groups {
    pub ids: Vec<GroupId>,
    /// Whether one holds the whole model. If not, there is one for each of the file's branches.
    is_whole: bool,
}

impl Groups {
    /// Their boxes are points until they are [fitted](Self::fit).
    pub fn add(
        &mut self,
        scene: &mut Scene,
        blueprint: &Blueprint,
        placement: Placement,
    ) -> Result {
        let hides = [placement.hide_in_dark, placement.hide_until_explored].contains(&Some(true));
        let as_one = placement.as_one.or(hides.then_some(true));
        self.is_whole = as_one == Some(true);
        for _ in 0..as_one.map_or(blueprint.branches.count, usize::from) {
            self.ids.push(scene.add(Group::new(Affine3A::IDENTITY, Aabb::default()))?);
        }
        Ok(())
    }

    /// The group of what `node` carries.
    pub fn of(&self, blueprint: &Blueprint, node: usize) -> Option<GroupId> {
        self.index_of(blueprint, node).map(|index| self.ids[index])
    }

    fn index_of(&self, blueprint: &Blueprint, node: usize) -> Option<usize> {
        match self.is_whole {
            true => Some(0),
            false => blueprint.branches.of(node).filter(|&branch| branch < self.ids.len()),
        }
    }

    /// For each group, the box round those of `parts`, each a node and a box, that belong to it.
    pub fn enclose(
        &self,
        blueprint: &Blueprint,
        parts: impl Iterator<Item = (usize, Aabb)>,
    ) -> Vec<Aabb> {
        let mut boxes = vec![Aabb::EMPTY; self.ids.len()];
        for (node, bounds) in parts {
            if let Some(index) = self.index_of(blueprint, node) {
                boxes[index] = boxes[index].union(bounds);
            }
        }
        boxes
    }

    /// Gives each group its box. One whose box is empty keeps the last.
    pub fn fit(&self, scene: &mut Scene, boxes: impl Iterator<Item = Aabb>) -> Result {
        let mut boxes = self.ids.iter().zip(boxes).filter(|(_, bounds)| !bounds.is_empty());
        boxes.try_for_each(|(&id, bounds)| {
            unless_gone(scene.edit(id, |group| group.bounds = bounds))
        })
    }

    pub fn set_transform(&self, scene: &mut Scene, transform: Affine3A) -> Result {
        let mut ids = self.ids.iter();
        ids.try_for_each(|&id| unless_gone(scene.edit(id, |group| group.transform = transform)))
    }

    /// One that something else has joined is left in the scene.
    pub fn remove(&self, scene: &mut Scene) -> Result {
        self.ids.iter().try_for_each(|&id| match scene.remove(id) {
            Err(SceneError::InUse { .. }) => Ok(()),
            removed => unless_gone(removed),
        })
    }
}
