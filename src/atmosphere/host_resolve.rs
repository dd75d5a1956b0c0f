//! A view's resolve over a host's G-buffer: to a picture, or to the air alone.

use ash::vk::ImageUsageFlags;

use super::{AtmosphereView, GBuffer, borrowed_images::BorrowedImages};
use crate::{
    error::{RenderError, Result},
    gpu::{ImageRef, ImageRole, Sampled, Storage, Texture, Write},
    host::HostImage,
    layout::DebugView,
    mirror::HALF_FORMAT,
    passes::{
        Output,
        resolve::{self, HostGBuffer, Options},
        tonemap,
    },
    scene::check,
};

const TRANSMITTANCE: ImageRole =
    ImageRole { name: "transmittance", format: HALF_FORMAT, usage: ImageUsageFlags::STORAGE };

/// One resolve.
struct Job<'a> {
    gbuffer: &'a GBuffer,
    images: &'a BorrowedImages,
    output: Output<'a>,
    /// The output is a part of the G-buffer.
    in_place: bool,
    /// Besides the G-buffer's own.
    options: Options,
    transmittance: Option<Output<'a>>,
}

impl AtmosphereView<'_> {
    /// Lights a host's G-buffer, or only adds the air to it, and writes the picture to `target`
    /// with the scene's exposure and tone map. Bloom and antialiasing are left to the host.
    ///
    /// The target may be one of the G-buffer's images, with the same states.
    ///
    /// # Safety
    ///
    /// The command buffer is outside any rendering, and each image is as its description says.
    /// The G-buffer's have `SAMPLED` usage. The target has `COLOR_ATTACHMENT`.
    pub unsafe fn resolve(
        &mut self,
        gbuffer: &GBuffer,
        target: &HostImage,
    ) -> std::result::Result<(), RenderError> {
        self.check_and_resolve(gbuffer, target)
    }

    /// Writes the air alone, for the host to lay over its own picture as
    /// `color + transmittance * light`. That is fog, haze and ground fog, in front of surfaces and
    /// of the host's sky. Of the G-buffer it reads the depth, and any normals and objects.
    ///
    /// `color` has the view's exposure, and its alpha is the mean transmittance. Tinted haze needs
    /// `transmittance` too, which holds it for red, green and blue. Both are of float formats.
    ///
    /// # Safety
    ///
    /// As for [`resolve`](Self::resolve), with both images as targets.
    pub unsafe fn resolve_air(
        &mut self,
        gbuffer: &GBuffer,
        color: &HostImage,
        transmittance: Option<&HostImage>,
    ) -> std::result::Result<(), RenderError> {
        let gbuffer = &GBuffer { lit: true, sky: None, debug_view: DebugView::Final, ..*gbuffer };
        let mut images = self.lending.images();
        self.borrow_gbuffer(&mut images, gbuffer)?;
        let in_place = images.holds(color);
        self.borrow_target(&mut images, "color", color)?;
        if let Some(image) = transmittance {
            let is_apart = !image.is_part_of_same(color);
            check::that(is_apart, "transmittance", image.image, "another image than the colour")?;
            self.borrow_target(&mut images, "transmittance", image)?;
        }

        let float_output = |field, image: &HostImage| -> Result<Output<'_>> {
            let output = Output::target(images.get(image), image.rect)?;
            let is_float = output.encoding.options.is_empty();
            check::that(is_float, field, image.format, "of a float format")?;
            Ok(output)
        };
        let job = Job {
            gbuffer,
            images: &images,
            output: Output { keeps_alpha: true, ..float_output("color", color)? },
            in_place,
            options: Options::AIR_ALONE | Options::TRANSMITTANCE.when(transmittance.is_some()),
            transmittance: transmittance.map(|it| float_output("transmittance", it)).transpose()?,
        };
        self.guarded("zonelight resolve", |view| view.run(&job))?;
        images.give_back(self.recorder);
        Ok(())
    }

    pub(super) fn check_and_resolve(&mut self, gbuffer: &GBuffer, target: &HostImage) -> Result {
        let mut images = self.lending.images();
        self.borrow_gbuffer(&mut images, gbuffer)?;
        let in_place = images.holds(target);
        self.borrow_target(&mut images, "target", target)?;
        let output = Output::target(images.get(target), target.rect)?;
        let job = Job {
            gbuffer,
            images: &images,
            output: output.with_tonemap(gbuffer.debug_view.tonemap(self.scene)),
            in_place,
            options: Options::empty(),
            transmittance: None,
        };
        self.guarded("zonelight resolve", |view| view.run(&job))?;
        images.give_back(self.recorder);
        Ok(())
    }

    fn borrow_gbuffer(&self, images: &mut BorrowedImages, gbuffer: &GBuffer) -> Result {
        gbuffer.check()?;
        images.clear();
        let parts = [
            ("depth", Some(gbuffer.depth)),
            ("color", Some(gbuffer.color)),
            ("normals", gbuffer.normals),
            ("roughness", gbuffer.roughness.image()),
            ("metallic", gbuffer.metallic.image()),
            ("specular", gbuffer.specular.image()),
            ("emissive", gbuffer.emissive),
            ("objects", gbuffer.objects.map(|(image, _)| image)),
            ("sun_visibility", gbuffer.sun_visibility.and_then(|channel| channel.image())),
            ("occlusion", gbuffer.occlusion.image()),
            ("sky", gbuffer.sky),
        ];
        let size = self.size;
        for (field, image) in parts.into_iter().chain(gbuffer.packed.map(|it| ("packed", it))) {
            let Some(image) = image else { continue };
            let fits = image.rect.size == size && image.rect == gbuffer.depth.rect;
            let allowed = format_args!("of the view's size, {size}, and the same as the depth's");
            check::that(fits, field, image.rect, allowed)?;
            images.borrow(field, image)?;
        }
        Ok(())
    }

    fn borrow_target(
        &self,
        images: &mut BorrowedImages,
        field: &'static str,
        target: &HostImage,
    ) -> Result {
        images.borrow(field, *target)?;
        let allowed = format_args!("of the view's size, {}", self.size);
        Ok(check::that(target.rect.size == self.size, field, target.rect, allowed)?)
    }

    fn run(&mut self, job: &Job<'_>) -> Result {
        let Job { gbuffer, images, ref output, .. } = *job;
        let mut constants = gbuffer.constants(&self.projection);
        constants.options |= job.options;
        let depth = images.get(&gbuffer.depth);
        let from_depth = self.work_from_depth(depth, gbuffer.depth.rect.origin, !gbuffer.lit)?;
        from_depth.describe(&mut constants);
        let transmittance =
            job.transmittance.map(|_| self.images.take(TRANSMITTANCE, self.size)).transpose()?;

        let none = &self.gpu_scene.placeholders;
        let texture = |image: Option<HostImage>, placeholder| -> Texture<'_> {
            Texture(image.map_or(placeholder, |image| images.get(&image)))
        };
        let or_white = |image| texture(image, none.white.whole());
        let materials = gbuffer.decoder.map_or(gbuffer.material_images(), |_| gbuffer.packed);
        let [normal, roughness, metallic, specular] = materials.map(or_white);
        let [lit_air, occlusion] = from_depth.textures(none);
        let stored: Option<ImageRef<'_>> = transmittance.as_ref().map(|image| image.image());
        let inputs = HostGBuffer {
            counters: Write(self.gpu_scene.counters.whole()),
            depth_buffer: Sampled::texels(from_depth.depth(depth)),
            lit_air,
            occlusion,
            color: or_white(Some(gbuffer.color)),
            normal,
            roughness,
            metallic,
            specular,
            emissive: or_white(gbuffer.emissive),
            object: texture(gbuffer.objects.map(|(image, _)| image), none.integer.whole()),
            sun_visibility: or_white(gbuffer.sun_visibility.and_then(|channel| channel.image())),
            host_occlusion: or_white(gbuffer.occlusion.image()),
            host_sky: or_white(gbuffer.sky),
            air_transmittance: Storage(stored.unwrap_or(none.storage.whole())),
        };

        let ours = resolve::host_program(self.resolves_in_compute);
        let program = gbuffer.decoder.map_or(ours, |decoder| decoder.0);
        let in_compute = program.raster.is_none();
        if in_compute || job.in_place {
            let light = self.take_hdr_image(in_compute)?;
            let linear = Output::linear(&light);
            resolve::record(self.recorder, self.shared, program, &inputs, constants, &linear)?;
            tonemap::record(self.recorder, &light, None, 0.0, output)?;
        } else {
            resolve::record(self.recorder, self.shared, program, &inputs, constants, output)?;
        }
        match transmittance.as_ref().zip(job.transmittance) {
            Some((ours, hosts)) => tonemap::record(self.recorder, ours, None, 0.0, &hosts),
            None => Ok(()),
        }
    }
}
