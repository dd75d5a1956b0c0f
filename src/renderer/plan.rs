//! Which steps a view needs between its resolve and its target.

use crate::{
    layout::DebugView,
    scene::{Scene, Tonemap},
};

#[derive(Debug, Clone, Copy)]
pub struct Plan {
    pub blended: bool,
    pub zone_boxes: bool,
    pub bloom: f32,
    pub antialias: bool,
    /// The resolve writes the target itself.
    pub direct: bool,
    /// The curve that the resolve applies, which it can if nothing more is added to the light.
    pub early_tonemap: Tonemap,
    /// The curve that is left for the tone map pass.
    pub late_tonemap: Tonemap,
}

impl Plan {
    pub fn new(
        scene: &Scene,
        debug_view: DebugView,
        has_blended: bool,
        resolves_in_compute: bool,
    ) -> Self {
        let (settings, is_final) = (scene.settings(), debug_view == DebugView::Final);
        let (blended, antialias) = (has_blended && is_final, settings.antialias && is_final);
        let (bloom, zone_boxes) =
            (if is_final { settings.bloom } else { 0.0 }, debug_view == DebugView::Zones);
        let adds_light = blended || bloom > 0.0;
        let curves = [debug_view.tonemap(scene), Tonemap::None];
        Self {
            blended,
            zone_boxes,
            bloom,
            antialias,
            direct: !(adds_light || antialias || zone_boxes || resolves_in_compute),
            early_tonemap: curves[usize::from(adds_light)],
            late_tonemap: curves[usize::from(!adds_light)],
        }
    }

    /// Whether the light must be tone mapped into another image before its edges are smoothed.
    pub fn tones_before_antialias(&self) -> bool {
        self.antialias && (self.bloom > 0.0 || self.late_tonemap != Tonemap::None)
    }
}
