//! Every program that a scene can make a frame bind, with the attachments that it may draw to.
//! `prepare` builds the general variant of each, so that no scene finds one missing. Those that only
//! a host's options bind are left to the dry run.

use ash::vk::Format;

use super::{
    antialias, bin, bloom, classify, copy_map, cull, depth_bounds, depth_pyramid,
    geometry::{CASCADE_FORMAT, DEPTH_FORMAT, Destination, GBUFFER_FORMATS, TINT},
    hide_lights, lit_air, occlusion, paint, prefilter, resolve, survey, tonemap, zone_boxes,
};
use crate::{
    gpu::{Formats, Program, Quirks, SCATTER},
    mirror::HALF_FORMAT,
};

#[derive(Default)]
pub struct ProgramList(pub Vec<(&'static Program, Formats)>);

impl ProgramList {
    pub fn of_atmosphere(target: Format, resolves_in_compute: bool, quirks: Quirks) -> Self {
        let mut list = Self::common(quirks);
        let last_passes = [resolve::host_program(resolves_in_compute), &tonemap::PROGRAM];
        list.add(&last_passes, Formats::color(target));
        list
    }

    pub fn of_renderer(
        target: Format,
        resolves_in_compute: bool,
        quirks: Quirks,
        paged: bool,
    ) -> Self {
        let mut list = Self::common(quirks);
        list.add(&[&cull::PROGRAM, &cull::SUM_MARKS, &cull::WRITE_DRAWS], Formats::default());
        list.add(&[&depth_pyramid::PROGRAM, &cull::SEE_FACES], Formats::default());
        list.add(&Destination::Occluders.programs(), Formats::depth(DEPTH_FORMAT));
        list.add(&[&depth_bounds::PROGRAM], Formats::default());
        for format in [CASCADE_FORMAT, DEPTH_FORMAT] {
            list.add(&Destination::Depth.programs(), Formats::depth(format));
        }
        for extras in [false, true] {
            let colors = GBUFFER_FORMATS.into_iter().take(1 + usize::from(extras));
            list.add(
                &Destination::GBuffer { extras, paged }.programs(),
                Formats::new(colors, DEPTH_FORMAT),
            );
        }
        list.add(&Destination::Light.programs(), Formats::new([HALF_FORMAT], DEPTH_FORMAT));
        list.add(&[&TINT], Formats::new([HALF_FORMAT], DEPTH_FORMAT));
        for format in [HALF_FORMAT, target] {
            let resolve = resolve::own_program(resolves_in_compute, quirks);
            list.add(&[resolve, &tonemap::PROGRAM], Formats::color(format));
        }
        list.add(&[&zone_boxes::PROGRAM, &bloom::DOWN, &bloom::UP], Formats::color(HALF_FORMAT));
        list.add(&[&antialias::PROGRAM], Formats::color(target));
        list
    }

    pub fn common(quirks: Quirks) -> Self {
        let mut list = Self::default();
        let of_scene = [&SCATTER, &prefilter::PROGRAM, &paint::PROGRAM, &classify::PROGRAM];
        let of_view = [&survey::CELLS, &survey::HORIZON, &hide_lights::PROGRAM];
        list.add(&of_scene, Formats::default());
        list.add(&of_view, Formats::default());
        list.add(&[&bin::GROUPS, bin::tiles_program(quirks)], Formats::default());
        list.add(&[&lit_air::TRACE, &lit_air::FILL], Formats::default());
        list.add(&[&occlusion::SLICE, &occlusion::BLUR], Formats::default());
        for format in copy_map::FORMATS {
            list.add(&[&copy_map::PROGRAM], Formats::color(format));
        }
        list
    }

    /// A compute program takes no formats.
    fn add(&mut self, programs: &[&'static Program], formats: Formats) {
        for &program in programs {
            self.0.push((program, program.raster.map(|_| formats).unwrap_or_default()));
        }
    }
}
