//! A painted mask's image, and the work that brings it up to date.
//!
//! The image wraps round, so that moving its centre paints only the strips that enter. A change
//! is painted only once a view can see it.

use ash::vk;
use bytemuck::Zeroable;
use glam::{DVec2, IVec2, UVec2, Vec3};

use super::{paint_batches::PaintBatches, stale_tiles::StaleTiles, texels::HALF_FORMAT};
use crate::{
    error::Result,
    gpu::{BufferRef, Image, ImageDesc, MemoryUse, Recorder},
    layout::{
        mask::GpuPlanar,
        paint::{PaintConstants, PaintCorner, PaintOptions, PaintShape},
    },
    rules::{
        painting::{Painting, Sheet},
        planar::{Area, Planar},
        tiles::{TILE, Tiles},
    },
    scene::{Canvas, LightMask, MaskId, Rect, Scene, ShapeId},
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

/// If any of this changes, everything is painted again.
#[derive(Clone, Copy, PartialEq)]
struct Basis {
    canvas: Option<Canvas>,
    constants: PaintConstants,
}

pub struct CanvasMirror {
    pub mask: MaskId,
    /// There is none until a view takes the mask.
    pub image: Option<Image>,
    /// Where the canvas's first texel lies in the image.
    pub shift: UVec2,
    stale: StaleTiles,
    tiles: Tiles,
    batches: PaintBatches,
    basis: Option<Basis>,
    steps: Option<DVec2>,
    corner: DVec2,
    points: Vec<PaintCorner>,
}

impl CanvasMirror {
    pub fn new(mask: MaskId) -> Self {
        let (image, shift, stale, tiles, batches, basis, steps, corner, points) =
            Default::default();
        Self { mask, image, shift, stale, tiles, batches, basis, steps, corner, points }
    }

    fn planar(&self, scene: &Scene) -> Planar {
        scene.masks[self.mask].canvas_planar(scene).expect("only a painted mask has a canvas")
    }

    /// Marks the tiles that this frame's changes reach. `underlay` is what changed in the texture
    /// that it is painted over.
    pub fn note_changes(&mut self, scene: &Scene, sheet: &Sheet, underlay: Option<Rect>) {
        let (mask, planar) = (&scene.masks[self.mask], self.planar(scene));
        let constants = Self::constants(scene, mask, &planar, sheet.reach);
        let basis = Basis { canvas: mask.canvas(), constants };
        let rebased = self.basis.replace(basis) != Some(basis);
        let moved = self.follow(scene, mask, &planar);
        let Some(moved) = moved.filter(|_| !rebased && !sheet.all_changed && self.image.is_some())
        else {
            return self.stale.mark_all(planar.resolution);
        };
        self.stale.scroll(moved);
        let written = mask.texture().zip(underlay).map(|(texture, rect)| {
            mask.planar(scene.textures[texture].size().truncate(), mask.filter).area_of(rect)
        });
        written
            .and_then(|area| planar.texels_in(area))
            .into_iter()
            .for_each(|it| self.stale.mark(it));
        for change in &sheet.changes {
            let area = change.area.grown(sheet.reach);
            let Some(texels) = planar.texels_in(area) else { continue };
            let corners = [area.min, area.max].map(|it| planar.texel_position(it).as_vec2());
            // Past a million texels, `f32` no longer places its edge to one.
            match change.is_round && (corners[1] - corners[0]).max_element() < 1e6 {
                true => self.stale.mark_ellipse(corners, texels),
                false => self.stale.mark(texels),
            }
        }
    }

    /// Takes the stale tiles that a sample in any of `areas` may read, and `margin` texels more.
    /// Gives the rectangle round them.
    pub fn choose_tiles(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        painting: &Painting,
        areas: &[Area],
        margin: u32,
    ) -> Result<Option<Rect>> {
        let planar = self.planar(scene);
        let usage = vk::ImageUsageFlags::STORAGE | vk::ImageUsageFlags::TRANSFER_DST;
        let desc = ImageDesc::flat(planar.resolution, HALF_FORMAT, usage, MemoryUse::Mask);
        if Image::ensure(&mut self.image, &recorder.gpu, "mask canvas", desc)? {
            // Texels that no view sees are still filtered with a weight of zero.
            recorder.clear_image(self.image.as_ref().expect("it was just ensured"), 0.0);
        }

        self.tiles.begin(planar.resolution);
        for &area in areas {
            let read = planar.texels_read_in(area);
            let first = read.origin.saturating_sub(UVec2::splat(margin));
            let end = (read.end() + margin).min(planar.resolution);
            self.stale.take(Rect::new(first, end - first), |tile| self.tiles.mark(tile));
        }
        self.tiles.bin(painting, self.mask, &planar, painting.sheet(self.mask).reach);
        let corners =
            |&id: &ShapeId| PaintShape::corner_count(&scene.shapes[id], painting.stroke(scene, id));
        self.batches.begin(&self.tiles, self.tiles.used.iter().map(corners));
        Ok(self.tiles.bounds)
    }

    /// How many texels the chosen tiles hold.
    pub fn chosen_texels(&self) -> u32 {
        self.tiles.dirty.len() as u32 * TILE * TILE
    }

    /// Stages the next dispatch of the chosen tiles, until none is left. `options` serve all the
    /// scene's shapes.
    pub fn next_job(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        painting: &Painting,
        options: PaintOptions,
    ) -> Result<Option<PaintJob>> {
        let Self { tiles, batches, points, corner, .. } = self;
        let Some((batch, Basis { constants, .. })) = batches.advance(tiles).zip(self.basis) else {
            return Ok(None);
        };
        let used = &tiles.used[batch];
        points.clear();
        let shapes = used.iter().map(|&id| {
            PaintShape::of(&scene.shapes[id], painting.stroke(scene, id), *corner, points)
        });
        let shapes = recorder.upload_each(used.len(), shapes)?;
        Ok(Some(PaintJob {
            tiles: recorder.upload(&batches.tiles)?,
            lists: recorder.upload(&batches.lists)?,
            shapes,
            points: recorder.upload(points)?,
            constants: PaintConstants {
                shift: self.shift.as_ivec2(),
                tile_count: batches.tiles.len() as u32,
                ..constants
            },
            options: options
                | PaintOptions::CROWD.when(used.len() < tiles.used.len())
                | PaintOptions::TEXTURE.when(constants.underlay.scale != 0.0),
        }))
    }

    fn constants(scene: &Scene, mask: &LightMask, planar: &Planar, reach: f32) -> PaintConstants {
        let texel = planar.texel.max_element() as f32;
        let edge =
            mask.shaded_boundary().map_or(0.0, |boundary| boundary.blend_width / 2.0) + texel;
        let glow = mask.ground_fog.map_or(0.0, |fog| fog.glow_reach());
        let ramp = mask.wall_ramp(planar);
        let mut constants = PaintConstants {
            underlay: GpuPlanar::constant(0.0),
            texel: planar.texel.as_vec2(),
            reach,
            edge,
            spill: glow.max(edge + texel),
            wall_run: ramp.run,
            wall_rise: ramp.rise,
            ..PaintConstants::zeroed()
        };
        if let Some(texture) = mask.texture().map(|texture| &scene.textures[texture]) {
            let laid_out = mask.planar(texture.size().truncate(), mask.filter);
            constants.underlay = GpuPlanar::of(&laid_out, planar.corner).decoded(mask.boundary);
            constants.underlay.shift = texture.shift.as_vec2();
            constants.underlay_color = Vec3::splat(f32::from(texture.format().channels() == 4));
        }
        constants
    }

    /// The texels by which its centre has moved, or `None` if nothing can be kept.
    fn follow(&mut self, scene: &Scene, mask: &LightMask, planar: &Planar) -> Option<IVec2> {
        let steps = mask.canvas_steps(scene);
        let resolution = planar.resolution.as_dvec2();
        let old_steps = std::mem::replace(&mut self.steps, steps);
        let old_corner = std::mem::replace(&mut self.corner, planar.corner);
        self.shift = steps.map_or(UVec2::ZERO, |steps| steps.rem_euclid(resolution).as_uvec2());
        match steps.zip(old_steps) {
            Some((new, old)) => Some((new - old).as_ivec2()),
            None => (steps == old_steps && planar.corner == old_corner).then_some(IVec2::ZERO),
        }
    }
}
