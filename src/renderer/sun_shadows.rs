//! The suns' cascades, drawn afresh for each view.

use super::{
    View,
    depth_maps::DepthMaps,
    drawer::Drawer,
    nearest::Nearest,
    viewpoint::{Sweep, Viewpoint},
};
use crate::{
    atmosphere::{AtmosphereView, SunCascades},
    error::Result,
    gpu::{Access, Gpu},
    layout::ENDLESS,
    mirror::DrawData,
    passes::geometry::CASCADE_FORMAT,
    rules::{
        shadow::{CASCADES, CascadeDepths, cascades},
        view_projection::ViewProjection,
    },
    scene::Scene,
};

/// Where one view's cascades lie.
#[derive(Default)]
pub struct ViewCascades {
    /// For each sun with shadows that it sees, in order.
    pub suns: Vec<SunCascades>,
    pub depths: CascadeDepths,
}

#[derive(Default)]
pub struct SunShadows {
    pub maps: Option<DepthMaps>,
    nearest: Nearest,
    /// No object reaches below this y.
    floor: Option<f32>,
}

impl SunShadows {
    pub fn update(&mut self, gpu: &Gpu, scene: &Scene, floor: Option<f32>) -> Result {
        let count = (scene.directional.iter().filter(|&&sun| scene.lights[sun].shadows).count()
            * CASCADES) as u32;
        if count == 0 {
            *self = Self::default();
            return Ok(());
        }
        self.floor = floor;
        let side = scene.settings().quality.cascade_side();
        DepthMaps::ensure(&mut self.maps, gpu, "sun shadows", CASCADE_FORMAT, side, count).map(drop)
    }

    /// Fits the cascades to a view.
    pub fn fit(
        &mut self,
        scene: &Scene,
        draw_data: &DrawData,
        projection: &ViewProjection,
        view: &View<'_>,
        fitted: &mut ViewCascades,
    ) {
        fitted.suns.clear();
        let view_mask = view.camera.view_mask;
        // A host's surfaces may lie anywhere.
        let skips_ahead =
            projection.orthographic && self.maps.is_some() && view.host_draws.is_none();
        let nearest =
            skips_ahead.then(|| self.nearest.depth(scene, draw_data, projection, view_mask));
        let start = nearest.flatten().unwrap_or(projection.near);
        fitted.depths = CascadeDepths::new(projection, scene.settings().shadow_distance, start);

        let side = scene.settings().quality.cascade_side();
        for (sun, light) in scene.suns(view_mask).filter(|(_, light)| light.shadows) {
            let cascades = cascades(projection, fitted.depths, light.direction, side);
            fitted.suns.push(SunCascades { sun, cascades });
        }
    }

    /// Bounds what was drawn, if lit air will read it.
    pub fn bound_depths(&self, air: &mut AtmosphereView<'_>, fitted: &ViewCascades) -> Result {
        let count = (fitted.suns.len() * CASCADES) as u32;
        match &self.maps {
            Some(maps) if count > 0 && air.has_lit_air() => air.bound_cascades(&maps.image, count),
            _ => Ok(()),
        }
    }

    pub fn draw(
        &self,
        air: &mut AtmosphereView<'_>,
        drawer: &mut Drawer<'_, '_>,
        eye: &Viewpoint,
        fitted: &ViewCascades,
    ) -> Result {
        let Some(maps) = self.maps.as_ref().filter(|_| !fitted.suns.is_empty()) else {
            return Ok(());
        };
        // A host's surfaces may lie anywhere, and so may the air.
        let only_objects_receive = drawer.host.is_none() && !air.has_lit_air();
        let floor = self.floor.filter(|_| only_objects_receive).unwrap_or(-ENDLESS) - eye.origin.y;
        air.recorder.pass("sun shadows", |recorder| {
            let mut layer = 0;
            for &SunCascades { sun, ref cascades } in &fitted.suns {
                let direction = air.scene.lights[sun].direction.normalize();
                for (index, cascade) in cascades.iter().enumerate() {
                    let from = Viewpoint {
                        planes: cascade.receivers,
                        sweep: Some(Sweep { direction, floor: floor - cascade.margin }),
                        ..Viewpoint::new(eye.origin, cascade.clip_from_offset, eye.view_mask)
                    };
                    recorder.label(format_args!("cascade {index}"), |recorder| {
                        drawer.draw_shadow_map(recorder, &from, sun, maps.attachments(layer))
                    })?;
                    layer += 1;
                }
            }
            air.stats.shadow_maps_drawn += layer;
            recorder.need_image(maps.image.whole(), Access::SHADER_READ);
            Ok(())
        })
    }
}
