//! With descriptor indexing: sets that each hold many combinations of maps, so that materials with
//! different textures share a draw call. Combination `n` is in page `n / PAGE_LENGTH`.

use ash::vk;

use super::MaterialMaps;
use crate::{
    error::Result,
    gpu::{Inputs, OwnedSet, PAGE_LENGTH, Recorder, SampledView, SetLayout},
    scene::MAP_COUNT,
};

pub const MAP_PAGE: &SetLayout =
    &SetLayout { name: "MapPage", array_length: PAGE_LENGTH, ..*MaterialMaps::LAYOUT };

/// `None` for one that is to be written again.
#[derive(Default)]
pub struct MapPages(Vec<Option<OwnedSet>>);

impl MapPages {
    pub fn set(&self, page: u32) -> vk::DescriptorSet {
        self.0[page as usize].as_ref().expect("pages are synced before they are drawn").raw
    }

    /// A frame in flight may read the page, so it is replaced and not written to.
    pub fn outdate(&mut self, combination: u32) {
        if let Some(page) = self.0.get_mut((combination / PAGE_LENGTH) as usize) {
            *page = None;
        }
    }

    /// For the combinations below `end`. Any place that has no views gets `white`.
    pub fn sync<'a>(
        &mut self,
        recorder: &mut Recorder,
        end: u32,
        views: impl Fn(u32) -> Option<&'a [SampledView; MAP_COUNT]>,
        white: SampledView,
    ) -> Result {
        self.0.resize_with(end.div_ceil(PAGE_LENGTH) as usize, || None);
        for (number, page) in (0..).zip(&mut self.0).filter(|(_, page)| page.is_none()) {
            let element = |map: usize, place| {
                let combination = Some(number * PAGE_LENGTH + place).filter(|&it| it < end);
                combination.and_then(&views).map_or(white, |views| views[map])
            };
            *page = Some(recorder.owned_arrays(MAP_PAGE, element)?);
        }
        Ok(())
    }
}
