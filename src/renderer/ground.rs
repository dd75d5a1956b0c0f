//! Bakes the ground: the objects marked `ground`, drawn from above as depth.

use std::{cell::Cell, collections::BTreeSet};

use ash::vk;
use glam::{Mat4, Vec2, Vec3Swizzles, Vec4};

use super::{drawer::Drawer, viewpoint::Viewpoint};
use crate::{
    atmosphere::BakedGround,
    error::Result,
    gpu::{Access, Gpu, Image, ImageDesc, MemoryUse, Recorder},
    layout::object::DrawableFlags,
    mirror::DrawData,
    passes::geometry::DEPTH_FORMAT,
    rules::{obb::Obb, planar::Planar},
    scene::{Aabb, Filter, Relief, Scene, changes::Cursor},
};

/// Metres kept above and below the objects, so that none has the depth that means no object.
const MARGIN: f32 = 0.05;

#[derive(Default)]
pub struct GroundBake {
    image: Option<Image>,
    /// Of all the objects, and each ground's own height.
    bounds: Aabb,
    /// The least and greatest of those heights.
    levels: [f32; 2],
    stale: Cell<bool>,
    marked: BTreeSet<u32>,
    change_cursor: Cursor,
    move_cursor: Cursor,
}

impl GroundBake {
    pub fn update(&mut self, gpu: &Gpu, scene: &Scene, draw_data: &DrawData) -> Result {
        // One bake serves every mask that asks for one.
        let grounds = scene.masks().map(|(_, mask)| scene.ground_of(mask));
        let asked = grounds.filter_map(|ground| match ground.relief {
            Relief::Baked(resolution) => Some((resolution, [ground.height; 2])),
            _ => None,
        });
        let asked = asked.reduce(|(finest, [low, high]), (resolution, [level, _])| {
            (finest.max(resolution), [low.min(level), high.max(level)])
        });
        let Some((resolution, levels)) = asked else {
            *self = Self::default();
            return Ok(());
        };
        let mut changed = std::mem::replace(&mut self.levels, levels) != levels;
        for slot in draw_data.changes.drain(&mut self.change_cursor) {
            let is_ground = draw_data.flags_of(slot).contains(DrawableFlags::GROUND);
            changed |= is_ground || self.marked.remove(&slot);
            self.marked.extend(is_ground.then_some(slot));
        }
        changed |= scene
            .moves
            .drain(&mut self.move_cursor)
            .any(|slot| draw_data.flags_of(slot).contains(DrawableFlags::GROUND));
        if self.marked.is_empty() {
            self.image = None;
            return Ok(());
        }

        let desc = ImageDesc::flat(
            resolution,
            DEPTH_FORMAT,
            vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
            MemoryUse::Mask,
        );
        if Image::ensure(&mut self.image, gpu, "baked ground", desc)? || changed {
            let objects =
                self.marked.iter().filter_map(|&slot| Some((slot, scene.objects.at(slot)?)));
            let boxes = objects.map(|(slot, object)| {
                Obb::new(&object.transform, scene.bounds_of(slot, object)).world_bounds()
            });
            self.bounds = boxes.fold(Aabb::EMPTY, Aabb::union);
            self.bounds.min.y = self.bounds.min.y.min(levels[0]) - MARGIN;
            self.bounds.max.y = self.bounds.max.y.max(levels[1]) + MARGIN;
            self.stale.set(true);
        }
        Ok(())
    }

    fn span(&self) -> Vec2 {
        self.bounds.size().xz().max(Vec2::splat(MARGIN))
    }

    pub fn baked(&self) -> Option<BakedGround<'_>> {
        let image = self.image.as_ref()?;
        let planar = Planar::new(
            self.bounds.center().xz().as_dvec2(),
            self.span(),
            image.size(),
            Filter::Linear,
        );
        Some(BakedGround {
            image,
            planar,
            heights: [self.bounds.min.y, self.bounds.max.y],
            changed: self.stale.get(),
        })
    }

    /// Draws it, if it is out of date. The view must already have taken [`Self::baked`].
    pub fn bake(&self, recorder: &mut Recorder, drawer: &mut Drawer<'_, '_>) -> Result {
        let Some(image) = self.image.as_ref().filter(|_| self.stale.take()) else { return Ok(()) };
        let across = 2.0 / self.span();
        let up = self.bounds.size().y.max(MARGIN).recip();
        // The picture's x and y are the world's x and z, and its depth is height.
        let matrix = Mat4::from_cols(
            Vec4::X * across.x,
            Vec4::Z * up,
            Vec4::Y * across.y,
            Vec4::new(0.0, 0.0, 0.5, 1.0),
        );
        let from = Viewpoint::new(self.bounds.center(), matrix, u32::MAX);
        recorder.pass("bake ground", |recorder| drawer.draw_ground(recorder, from, image))?;
        recorder.need_image(image.whole(), Access::SHADER_READ);
        Ok(())
    }
}
