//! The maps that are read from above: paints the masks, and follows what changes in each.

use super::{
    IDLE_FRAMES,
    mask_set::{ALL_TEXELS, MaskSet},
    survey::CellGrid,
};
use crate::{
    error::Result,
    gpu::{Image, Recorder},
    mirror::{Canvases, LentTextures, MapKind, Maps},
    passes::paint,
    rules::planar::Area,
    scene::{MaskId, MaskSource, Rect, Scene, changes::Cursor, check, limits},
};

#[derive(Default)]
pub struct TopDownMaps {
    pub maps: Maps,
    pub canvases: Canvases,
    /// One for each list of masks that a view has taken of late.
    pub sets: Vec<MaskSet>,
    /// Whether what is lit or explored may have changed anywhere this frame.
    pub changed: bool,
    cursor: Cursor,
}

impl TopDownMaps {
    /// Uploads the textures, and marks all else that is out of date.
    pub fn sync(&mut self, recorder: &mut Recorder, scene: &Scene, lent: &LentTextures) -> Result {
        self.maps.sync(recorder, scene, lent)?;
        self.canvases.sync(scene, &self.maps);
        self.sets.retain_mut(|set| {
            set.idle_frames += 1;
            set.idle_frames <= IDLE_FRAMES && set.masks().all(|mask| scene.get(mask).is_ok())
        });

        let edited = scene.masks.changes.drain(&mut self.cursor).next().is_some();
        self.changed = edited || self.canvases.changed;
        for (id, mask) in scene.masks() {
            for kind in MapKind::ALL {
                let written = self.maps.get(kind.texture(scene, mask)).and_then(|map| map.changed);
                let is_hosts = kind == MapKind::Mask && mask.source == MaskSource::Host;
                let Some(texels) = written.or(is_hosts.then_some(ALL_TEXELS)) else { continue };
                self.changed |= matches!(kind, MapKind::Mask | MapKind::Explored);
                // A canvas over the texture is marked as it is painted.
                if kind != MapKind::Mask || mask.canvas().is_none() {
                    self.mark_stale(id, kind, texels);
                }
            }
        }
        Ok(())
    }

    pub fn mark_stale(&mut self, mask: MaskId, kind: MapKind, texels: Rect) {
        self.sets.iter_mut().for_each(|set| set.mark_stale(mask, kind, texels));
    }

    /// Paints what a view can read of a mask within `areas`. Returns how many texels that was.
    pub fn paint(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        id: MaskId,
        areas: &[Area],
        white: &Image,
    ) -> Result<u32> {
        let mask = &scene.masks[id];
        let Some((index, planar)) = self.canvases.index_of(id).zip(mask.canvas_planar(scene))
        else {
            return Ok(0);
        };
        // Ground fog's steps follow the bounds of whole cells, so no part of one may be stale.
        let cell = mask.ground_fog.map_or(0, |_| CellGrid::MASK.cell_texels(planar.resolution));
        // A surface steps off a wall by a texel's diagonal.
        let step =
            (planar.texel.length() / planar.texel.min_element()).min(limits::CANVAS_SIDE.into());
        let margin = cell + step as u32 + 2;
        let options = self.canvases.options();
        let Canvases { all, painting, .. } = &mut self.canvases;
        let canvas = &mut all[index];
        let underlay = self.maps.get(mask.texture()).and_then(|map| map.image());

        let chosen = canvas.choose_tiles(recorder, scene, painting, areas, margin)?;
        let Some(chosen) = chosen else { return Ok(0) };
        recorder.pass("paint", |recorder| {
            while let Some(job) = canvas.next_job(recorder, scene, painting, options)?
                && let Some(image) = &canvas.image
            {
                paint::record(recorder, &job, underlay.unwrap_or(white.whole()), image.whole())?;
            }
            Ok(())
        })?;
        let texels = canvas.chosen_texels();
        self.mark_stale(id, MapKind::Mask, chosen);
        Ok(texels)
    }

    /// The index in `sets` of the masks that a view takes.
    pub fn set_of(
        &mut self,
        recorder: &mut Recorder,
        scene: &Scene,
        view_mask: u32,
    ) -> Result<usize> {
        let masks = || scene.masks_of_view(view_mask).map(|(id, _)| id).take(limits::VIEW_MASKS);
        let index = self.sets.iter().position(|set| set.masks().eq(masks()));
        if index.is_none() {
            self.sets.push(MaskSet::new(recorder, masks())?);
        }
        let index = index.unwrap_or(self.sets.len() - 1);
        self.sets[index].idle_frames = 0;
        Ok(index)
    }
}

/// Refuses a view that takes too many masks.
pub fn check_view_masks(scene: &Scene, view_mask: u32) -> Result {
    let count = scene.masks_of_view(view_mask).count();
    let most = limits::VIEW_MASKS;
    let allowed = format_args!("one that takes at most {most} masks, and this takes {count}");
    Ok(check::that(count <= most, "camera.view_mask", format_args!("{view_mask:#x}"), allowed)?)
}
