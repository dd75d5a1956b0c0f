//! A painted mask's image, and the work that brings it up to date.
//!
//! The image wraps round, so that moving its centre paints only the strips that enter.

use std::ops::Range;

use ash::vk;
use bytemuck::Zeroable;
use glam::{DVec2, UVec2, Vec3};

use super::{paint_batches::PaintBatches, texels::HALF_FORMAT};
use crate::{
    error::Result,
    gpu::{BufferRef, Image, ImageDesc, MemoryUse, Recorder},
    layout::{
        Tally,
        mask::GpuPlanar,
        paint::{PaintConstants, PaintCorner, PaintOptions, PaintShape},
    },
    rules::{
        painting::Painting,
        planar::Planar,
        tiles::{TILE, Tiles},
    },
    scene::{LightMask, Outline, Rect, Scene, Shape, ShapeId, changes::Cursor},
};

/// Staged for one dispatch of the paint pass.
pub struct PaintJob {
    pub tiles: BufferRef<'static>,
    pub lists: BufferRef<'static>,
    pub shapes: BufferRef<'static>,
    pub points: BufferRef<'static>,
    pub constants: PaintConstants,
    pub options: PaintOptions,
}

#[derive(Default)]
pub struct CanvasMirror {
    pub image: Option<Image>,
    /// Where the canvas's first texel lies in the image.
    pub shift: UVec2,
    /// Whether the last call to [`Self::find_changes`] found anything to paint.
    pub changed: bool,
    painting: Painting,
    tiles: Tiles,
    batches: PaintBatches,
    /// If any of this changes, everything is painted again.
    basis: Option<PaintConstants>,
    steps: Option<DVec2>,
    corner: DVec2,
    points: Vec<PaintCorner>,
    /// Of all the scene's shapes, so that the pipeline does not follow which of them move.
    shape_options: Tally<PaintOptions>,
    shape_cursor: Cursor,
}

impl CanvasMirror {
    /// Finds what to paint, and returns how many texels that is. `underlay` is what changed in the
    /// texture that it is painted over.
    pub fn find_changes(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        mask: &LightMask,
        underlay: Option<Rect>,
    ) -> Result<u32> {
        let planar = mask.canvas_planar().expect("only a painted mask has a canvas");
        let desc = ImageDesc::flat(
            planar.resolution,
            HALF_FORMAT,
            vk::ImageUsageFlags::STORAGE,
            MemoryUse::Mask,
        );
        let is_new = Image::ensure(&mut self.image, &recorder.gpu, "mask canvas", desc)?;
        self.painting.sync(scene);
        for slot in scene.shapes.changes.drain(&mut self.shape_cursor) {
            self.shape_options.set(slot, scene.shapes.at(slot).map(options_of).unwrap_or_default());
        }

        self.tiles.begin(planar.resolution);
        let basis = self.basis(scene, mask, &planar);
        let rebased = self.basis.replace(basis) != Some(basis);
        if !self.follow(mask, &planar) || rebased || is_new {
            self.tiles.mark(Rect::sized(planar.resolution));
        }
        if let Some((texture, rect)) = mask.texture().zip(underlay) {
            let area =
                mask.planar(scene.textures[texture].size().truncate(), mask.filter).area_of(rect);
            planar.texels_in(area).into_iter().for_each(|rect| self.tiles.mark(rect));
        }
        self.tiles.take_damage(&mut self.painting, &planar);
        self.tiles.bin(&self.painting, &planar);

        self.changed = !self.tiles.dirty.is_empty();
        let corners =
            |&id: &ShapeId| PaintShape::corner_count(&scene.shapes[id], &self.painting[id].sight);
        self.batches.begin(&self.tiles, self.tiles.used.iter().map(corners));
        Ok(self.tiles.dirty.len() as u32 * TILE * TILE)
    }

    /// Stages the next dispatch of what [`Self::find_changes`] found, until none is left.
    pub fn next_job(&mut self, recorder: &mut Recorder, scene: &Scene) -> Result<Option<PaintJob>> {
        let batch = self.batches.advance(&self.tiles).zip(self.basis);
        batch.map(|(shapes, basis)| self.upload(recorder, scene, shapes, basis)).transpose()
    }

    fn basis(&self, scene: &Scene, mask: &LightMask, planar: &Planar) -> PaintConstants {
        let texel = planar.texel.max_element() as f32;
        let edge =
            mask.shaded_boundary().map_or(0.0, |boundary| boundary.blend_width / 2.0) + texel;
        let glow = mask.ground_fog.map_or(0.0, |fog| fog.glow_reach());
        let ramp = mask.wall_ramp(planar);
        let mut basis = PaintConstants {
            underlay: GpuPlanar::constant(0.0),
            texel: planar.texel.as_vec2(),
            reach: self.painting.reach,
            edge,
            spill: glow.max(edge + texel),
            wall_run: ramp.run,
            wall_rise: ramp.rise,
            ..PaintConstants::zeroed()
        };
        if let Some(texture) = mask.texture().map(|texture| &scene.textures[texture]) {
            let laid_out = mask.planar(texture.size().truncate(), mask.filter);
            basis.underlay = GpuPlanar::of(&laid_out, planar.corner).decoded(mask.boundary);
            basis.underlay.shift = texture.shift.as_vec2();
            basis.underlay_color = Vec3::splat(f32::from(texture.format().channels() == 4));
        }
        basis
    }

    /// Marks the strips that a move of the centre brings in. False if nothing can be kept.
    fn follow(&mut self, mask: &LightMask, planar: &Planar) -> bool {
        let steps = mask.canvas_steps();
        let resolution = planar.resolution;
        let old_steps = std::mem::replace(&mut self.steps, steps);
        let old_corner = std::mem::replace(&mut self.corner, planar.corner);
        self.shift =
            steps.map_or(UVec2::ZERO, |steps| steps.rem_euclid(resolution.as_dvec2()).as_uvec2());
        let Some((new, old)) = steps.zip(old_steps) else {
            return steps == old_steps && planar.corner == old_corner;
        };

        Rect::entering(resolution, (new - old).as_ivec2()).for_each(|strip| self.tiles.mark(strip));
        true
    }

    fn upload(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        batch: Range<usize>,
        basis: PaintConstants,
    ) -> Result<PaintJob> {
        let Self { tiles, batches, painting, points, corner, .. } = self;
        let used = &tiles.used[batch];
        points.clear();
        let shapes = used
            .iter()
            .map(|&id| PaintShape::of(&scene.shapes[id], &painting[id].sight, *corner, points));
        let shapes = recorder.upload_each(used.len(), shapes)?;
        Ok(PaintJob {
            tiles: recorder.upload(&batches.tiles)?,
            lists: recorder.upload(&batches.lists)?,
            shapes,
            points: recorder.upload(points)?,
            constants: PaintConstants {
                shift: self.shift.as_ivec2(),
                tile_count: batches.tiles.len() as u32,
                ..basis
            },
            options: self.shape_options.any
                | PaintOptions::POLYGONS.when(scene.walls.len() > 0)
                | PaintOptions::CROWD.when(used.len() < tiles.used.len())
                | PaintOptions::TEXTURE.when(basis.underlay.scale != 0.0),
        })
    }
}

fn options_of(shape: &Shape) -> PaintOptions {
    PaintOptions::OUTLINES.when(!matches!(shape.outline, Outline::Circle { .. }))
        | PaintOptions::POLYGONS.when(matches!(shape.outline, Outline::Polygon { .. }))
        | PaintOptions::JOINS.when(shape.subtract || shape.smooth > 0.0)
}
