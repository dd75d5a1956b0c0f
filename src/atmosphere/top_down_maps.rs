//! The maps that are read from above: paints the mask, and says what changed in each.

use std::mem::{Discriminant, discriminant};

use super::survey::{ALL_TEXELS, Surveyed};
use crate::{
    error::Result,
    gpu::{Image, Recorder},
    mirror::Maps,
    passes::paint,
    scene::{MaskSource, Rect, Relief, Scene},
};

#[derive(Default)]
pub struct TopDownMaps {
    pub maps: Maps,
    sources: Option<Sources>,
}

/// Where the texels come from.
#[derive(Clone, Copy, PartialEq)]
struct Sources {
    mask: Option<MaskSource>,
    ground: Discriminant<Relief>,
}

impl TopDownMaps {
    /// Returns how many texels it painted.
    pub fn paint(&mut self, recorder: &mut Recorder, scene: &Scene, white: &Image) -> Result<u32> {
        let Maps { canvas, mask: underlay, .. } = &mut self.maps;
        let Some((canvas, mask)) = canvas.as_mut().zip(scene.mask()) else { return Ok(0) };
        let texels = canvas.find_changes(recorder, scene, mask, underlay.changed)?;
        if texels == 0 {
            return Ok(0);
        }
        let underlay = underlay.image.as_ref().unwrap_or(white);
        recorder.pass("paint", |recorder| {
            while let Some(job) = canvas.next_job(recorder, scene)?
                && let Some(image) = &canvas.image
            {
                paint::record(recorder, &job, underlay.whole(), image.whole())?;
            }
            Ok(texels)
        })
    }

    /// The texels that this frame changed. Call it once, after painting.
    pub fn take_changes(&mut self, scene: &Scene) -> Surveyed<Option<Rect>> {
        let sources = Sources {
            mask: scene.mask().map(|mask| mask.source),
            ground: discriminant(&scene.ground().relief),
        };
        if self.sources.replace(sources) != Some(sources) {
            let all = Some(ALL_TEXELS);
            return Surveyed { mask: all, ground: all, explored: all };
        }
        Surveyed {
            mask: self.changed_mask_texels(scene),
            ground: self.maps.ground.changed,
            explored: self.maps.explored.changed,
        }
    }

    /// Whether the lit share may have changed anywhere this frame.
    pub fn mask_changed(&self, scene: &Scene) -> bool {
        self.maps.mask_edited || self.changed_mask_texels(scene).is_some()
    }

    fn changed_mask_texels(&self, scene: &Scene) -> Option<Rect> {
        match scene.mask()?.source {
            MaskSource::Texture(_) => self.maps.mask.changed,
            MaskSource::Painted(_) => self.maps.canvas.as_ref()?.changed.then_some(ALL_TEXELS),
            MaskSource::Host => Some(ALL_TEXELS),
        }
    }
}
