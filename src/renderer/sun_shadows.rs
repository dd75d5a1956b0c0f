//! The suns' cascades, drawn afresh for each view.

use glam::Vec4;

use super::{
    StageKind,
    depth_maps::DepthMaps,
    drawer::{Drawer, Viewpoint},
};
use crate::{
    error::Result,
    gpu::{Access, Gpu, Recorder},
    rules::{
        lens::Lens,
        shadow::{CASCADES, Cascade, cascade_ends, cascades},
    },
    scene::{LightId, Scene},
};

#[derive(Default)]
pub struct SunShadows {
    pub maps: Option<DepthMaps>,
    /// Of the present view.
    pub cascades: Vec<(LightId, [Cascade; CASCADES])>,
    pub ends: [f32; CASCADES],
}

impl SunShadows {
    pub fn update(&mut self, gpu: &Gpu, scene: &Scene) -> Result {
        let count = (scene.directional.iter().filter(|&&sun| scene.lights[sun].shadows).count()
            * CASCADES) as u32;
        if count == 0 {
            self.maps = None;
            return Ok(());
        }
        DepthMaps::ensure(
            &mut self.maps,
            gpu,
            "sun shadows",
            StageKind::SunShadow,
            [scene.settings().quality.cascade_side(), count],
        )
        .map(drop)
    }

    pub fn place(&mut self, scene: &Scene, lens: &Lens, view_mask: u32) {
        let side = scene.settings().quality.cascade_side();
        self.ends = cascade_ends(lens, scene.settings().shadow_distance);
        self.cascades.clear();
        let suns = scene.suns(view_mask).filter(|(_, sun)| sun.shadows);
        self.cascades
            .extend(suns.map(|(id, sun)| (id, cascades(lens, self.ends, sun.direction, side))));
    }

    /// Returns how many maps it drew.
    pub fn draw(
        &self,
        recorder: &mut Recorder,
        drawer: &mut Drawer<'_, '_>,
        eye: &Viewpoint,
    ) -> Result<u32> {
        let Some(maps) = self.maps.as_ref().filter(|_| !self.cascades.is_empty()) else {
            return Ok(0);
        };
        recorder.pass("sun shadows", |recorder| {
            let all = self
                .cascades
                .iter()
                .flat_map(|(sun, cascades)| cascades.map(|cascade| (*sun, cascade)));
            for (layer, (sun, cascade)) in (0..).zip(all) {
                let mut from = Viewpoint::new(eye.origin, cascade.clip_from_offset, eye.view_mask);
                // Whatever lies nearer the sun still casts, flattened onto the near plane.
                from.planes[5] = Vec4::W;
                recorder.label(
                    format_args!("cascade {}", layer as usize % CASCADES),
                    |recorder| {
                        drawer.shadow_map(
                            recorder,
                            &from,
                            (StageKind::SunShadow, sun),
                            maps.layer(layer),
                            maps.image.size().x,
                        )
                    },
                )?;
            }
            recorder.need_image(maps.image.whole(), Access::SHADER_READ);
            Ok((self.cascades.len() * CASCADES) as u32)
        })
    }
}
