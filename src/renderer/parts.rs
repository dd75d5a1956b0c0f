//! What the renderer keeps on the device, and how it is lent to each view.

use super::{
    View,
    drawer::{DrawBuffers, Drawer},
    frame::Passes,
    ground::GroundBake,
    local_shadows::LocalShadows,
    plan::Plan,
    sun_shadows::SunShadows,
    targets::Targets,
};
use crate::{
    atmosphere::{Additions, AtmosphereFrame, AtmosphereView, BySize},
    error::Result,
    host::Borrowed,
    mirror::{DrawData, Salvage},
    passes::{Output, copy_depth},
};

/// The atmosphere keeps the rest.
pub struct Parts {
    draw_data: DrawData,
    buffers: DrawBuffers,
    targets: BySize<Targets>,
    ground: GroundBake,
    sun_shadows: SunShadows,
    local_shadows: LocalShadows,
}

impl Parts {
    /// Follows the atmosphere's upload, paint and classify with the renderer's own upload.
    pub fn update<'a>(
        parts: &'a mut Option<Self>,
        salvage: &mut Salvage,
        frame: &mut AtmosphereFrame<'_>,
    ) -> Result<&'a mut Self> {
        let AtmosphereFrame { recorder, gpu_scene, scene, .. } = frame;
        recorder.label(format_args!("zonelight content"), |recorder| {
            recorder.pass("upload", |recorder| {
                let parts = match parts {
                    Some(parts) => parts,
                    None => {
                        let buffers = DrawBuffers::new(recorder)?;
                        let draw_data = DrawData::new(recorder, salvage)?;
                        let (targets, ground, sun_shadows, local_shadows) = Default::default();
                        parts.insert(Self {
                            draw_data,
                            buffers,
                            targets,
                            ground,
                            sun_shadows,
                            local_shadows,
                        })
                    }
                };
                parts.targets.next_frame();
                parts.draw_data.sync(
                    recorder,
                    scene,
                    &gpu_scene.objects,
                    &gpu_scene.placeholders.white,
                )?;
                parts.buffers.fit(recorder, &parts.draw_data)?;
                parts.ground.update(&recorder.gpu, scene, &parts.draw_data)?;
                parts.sun_shadows.update(&recorder.gpu, scene, &parts.draw_data)?;
                parts.local_shadows.update(&recorder.gpu, scene, gpu_scene, &parts.draw_data)?;
                Ok(parts)
            })
        })
    }

    /// What no frame after `serial` wrote to.
    pub fn salvage(self, serial: u64) -> Salvage {
        self.draw_data.salvage(serial)
    }

    pub fn record_view(
        &mut self,
        frame: &mut AtmosphereFrame<'_>,
        number: usize,
        view: &mut View<'_>,
    ) -> Result {
        let size = view.target.rect.size;
        let projection = view.camera.checked_projection(&frame.recorder.gpu, size)?;
        self.sun_shadows.place(frame.scene, &self.draw_data, &projection, view);
        let additions = Additions {
            sun_shadows: self.sun_shadows.maps.as_ref().map(|maps| &maps.image),
            cascades: &self.sun_shadows.cascades,
            cascade_depths: self.sun_shadows.depths,
            local_shadows: self.local_shadows.maps.as_ref().map(|maps| &maps.image),
            ground: self.ground.baked(),
            without_host: view.host_draws.is_none(),
        };
        let mut air = AtmosphereView::open(frame, &view.camera, size, additions)?;
        air.labelled(format_args!("zonelight view {number}"), |air| self.draw(air, view))
    }

    fn draw(&mut self, air: &mut AtmosphereView<'_>, view: &mut View<'_>) -> Result {
        let (scene, with_host) = (air.scene, view.host_draws.is_some());
        let plan = Plan::new(
            scene,
            view.debug_view,
            with_host || !self.draw_data.blended.is_empty(),
            air.resolves_in_compute,
        );
        let extras = with_host || self.draw_data.materials.has_extras();
        let images = self.targets.get(air.size).ensure(
            &air.recorder.gpu,
            air.size,
            &plan,
            extras,
            air.resolves_in_compute,
        )?;
        let target = Borrowed::new("target", view.target)?;
        let output = Output::target(target.image(), view.target.rect)?;
        let drawer = Drawer {
            scene,
            draw_data: &self.draw_data,
            objects: &air.gpu_scene.objects,
            shared: air.shared,
            buffers: &mut self.buffers,
            host: view.host_draws.as_deref_mut(),
            host_set: air.descriptor_set(),
        };
        let Self { ground, sun_shadows, local_shadows, .. } = self;
        Passes { plan, images, drawer, ground, sun_shadows, local_shadows }.record(
            air,
            view.debug_view,
            output,
        )?;
        target.give_back(air.recorder);

        if let Some(host) = view.depth.map(|depth| Borrowed::new("depth", depth)).transpose()? {
            air.recorder.pass("copy depth", |recorder| {
                copy_depth::record(recorder, images.depth, host.image(), host.host.rect)
            })?;
            host.give_back(air.recorder);
        }
        air.recorder.flush();
        Ok(())
    }
}
