//! The suns' cascades, drawn afresh for each view.

use super::{
    StageKind, View,
    depth_maps::DepthMaps,
    drawer::Drawer,
    nearest::Nearest,
    viewpoint::{Sweep, Viewpoint},
};
use crate::{
    error::Result,
    gpu::{Access, Gpu, Recorder},
    layout::ENDLESS,
    mirror::DrawData,
    rules::{
        shadow::{CASCADES, Cascade, CascadeDepths, cascades},
        view_projection::ViewProjection,
    },
    scene::{LightId, Scene, changes::Cursor},
};

#[derive(Default)]
pub struct SunShadows {
    pub maps: Option<DepthMaps>,
    /// Of the present view.
    pub cascades: Vec<(LightId, [Cascade; CASCADES])>,
    pub depths: CascadeDepths,
    nearest: Nearest,
    /// No object has reached below this y since the maps were made.
    floor: Option<f32>,
    change_cursor: Cursor,
    move_cursor: Cursor,
}

impl SunShadows {
    pub fn update(&mut self, gpu: &Gpu, scene: &Scene, draw_data: &DrawData) -> Result {
        let count = (scene.directional.iter().filter(|&&sun| scene.lights[sun].shadows).count()
            * CASCADES) as u32;
        if count == 0 {
            *self = Self::default();
            return Ok(());
        }
        let changed = draw_data.changes.drain(&mut self.change_cursor);
        let bottoms = changed.chain(scene.moves.drain(&mut self.move_cursor)).filter_map(|slot| {
            let object = scene.objects.at(slot)?;
            Some(scene.bounds_of(slot, object).transformed(&object.transform).min.y)
        });
        self.floor = bottoms.chain(self.floor).reduce(f32::min);
        DepthMaps::ensure(
            &mut self.maps,
            gpu,
            "sun shadows",
            StageKind::SunShadow,
            [scene.settings().quality.cascade_side(), count],
        )
        .map(drop)
    }

    pub fn place(
        &mut self,
        scene: &Scene,
        draw_data: &DrawData,
        projection: &ViewProjection,
        view: &View<'_>,
    ) {
        let (side, view_mask) = (scene.settings().quality.cascade_side(), view.camera.view_mask);
        // A host's surfaces may lie anywhere.
        let skips_ahead =
            projection.orthographic && self.maps.is_some() && view.host_draws.is_none();
        let start = skips_ahead
            .then(|| self.nearest.depth(scene, draw_data, projection, view_mask))
            .flatten();
        self.depths = CascadeDepths::new(
            projection,
            scene.settings().shadow_distance,
            start.unwrap_or(projection.near),
        );
        self.cascades.clear();
        let suns = scene.suns(view_mask).filter(|(_, sun)| sun.shadows);
        self.cascades.extend(
            suns.map(|(id, sun)| (id, cascades(projection, self.depths, sun.direction, side))),
        );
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
                // A host's surfaces may lie anywhere.
                let floor = self.floor.filter(|_| drawer.host.is_none()).unwrap_or(-ENDLESS);
                let direction = drawer.scene.lights[sun].direction.normalize();
                let from = Viewpoint {
                    planes: cascade.receivers,
                    sweep: Some(Sweep {
                        direction,
                        floor: (floor - eye.origin.y) - cascade.margin,
                    }),
                    ..Viewpoint::new(eye.origin, cascade.clip_from_offset, eye.view_mask)
                };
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
