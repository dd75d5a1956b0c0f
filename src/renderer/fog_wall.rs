//! Finds the depth beyond which fog leaves every surface the colour of the background.
//!
//! A surface takes its own zone's fog, so one that is wholly fogged can still show, as a flat
//! shape against another fog. Only where all are of one colour does it vanish.

use std::collections::BTreeSet;

use super::View;
use crate::{
    atmosphere::AtmosphereFrame,
    layout::{DebugView, features::Features},
    mirror::DrawData,
    scene::{DefaultZone, Fog, Zone, changes::Cursor},
};

/// It follows the zones only while the default zone's fog closes in some view.
#[derive(Default)]
pub struct FogWall {
    /// What the rest was found for.
    default_zone: Option<DefaultZone>,
    /// The slots of the zones whose fog looks different.
    different: BTreeSet<u32>,
    /// No other zone's fog ends farther off, in metres.
    end: f32,
    cursor: Cursor,
}

impl FogWall {
    /// The view depth in metres, if it is nearer than `far`.
    pub fn find(
        &mut self,
        frame: &AtmosphereFrame<'_>,
        draw_data: &DrawData,
        view: &View<'_>,
        far: f32,
    ) -> Option<f32> {
        let (scene, features) = (frame.scene, frame.gpu_scene.features);
        // Each of these shows how far off a surface is, even through fog.
        let shows_depth = features.intersects(Features::HAZE | Features::MASK)
            || scene.settings().occlusion.is_some()
            || view.exports_surfaces()
            || view.host_draws.is_some()
            || view.debug_view != DebugView::Final;
        let default_zone = scene.default_zone();
        if shows_depth || !scene.settings().occlusion_culling || default_zone.look.fog.end >= far {
            return None;
        }

        // Coloured glass can show through any fog, where its own panes overlap.
        let tints = |&slot: &u32| draw_data.batch_of(slot).is_some_and(|batch| batch.state.tints);
        if draw_data.blended.iter().any(tints) {
            return None;
        }

        if self.default_zone.as_ref() != Some(default_zone) {
            let end = default_zone.look.fog.end;
            *self = Self { default_zone: Some(*default_zone), end, ..Self::default() };
        }
        for slot in scene.zones.changes.drain(&mut self.cursor) {
            let has_own_fog = |zone: &&Zone| zone.enabled && !zone.inherit_fog;
            let fog = scene.zones.at(slot).filter(has_own_fog).map(|zone| zone.look.fog);
            self.end = fog.map_or(self.end, |fog| self.end.max(fog.end));
            match fog.is_some_and(|fog| !looks_alike(fog, default_zone)) {
                true => self.different.insert(slot),
                false => self.different.remove(&slot),
            };
        }
        // A little beyond, for the rounding of depth.
        Some(self.end * 1.001).filter(|&wall| self.different.is_empty() && wall < far)
    }
}

/// Once it has closed. Only the default zone's fog turns into the sky.
fn looks_alike(fog: Fog, default_zone: &DefaultZone) -> bool {
    let default = default_zone.look.fog;
    !default_zone.sky && fog.color == default.color && fog.sun_scatter == default.sun_scatter
}
