//! Each case shows one rule of the lighting model, beside the picture that an exact ray cast gives.
//! Those of bounced light were path-traced with Mitsuba 3.

mod faults;
mod long_rays;
mod many_textures;
#[path = "../support/mod.rs"]
mod support;
mod swiftshader;
mod transmittance;
#[path = "../support/pool.rs"]
mod zz_pool;

use std::fs;

use support::{Tolerance, load_picture, repository};
use zonelight::{
    ResolveStage, Texture,
    assets::SceneFile,
    bake::{Bake, BakeOptions},
    standalone::{Offscreen, Shot},
};

const FOLDER: &str = "tests/conformance/cases";

/// A line such as `# check: radius=2 share=0.985 linear=0.02` changes the defaults.
fn tolerance(case: &str) -> Tolerance {
    let line = case.lines().find_map(|line| line.strip_prefix("# check:")).unwrap_or_default();
    line.split_whitespace().fold(Tolerance::default(), |so_far, pair| match pair.split_once('=') {
        Some(("radius", value)) => Tolerance { radius: value.parse().unwrap(), ..so_far },
        Some(("share", value)) => Tolerance { share: value.parse().unwrap(), ..so_far },
        Some(("linear", value)) => Tolerance { linear: value.parse().unwrap(), ..so_far },
        Some(("relative", value)) => Tolerance { relative: value.parse().unwrap(), ..so_far },
        _ => panic!("{pair} is not a tolerance"),
    })
}

struct Case {
    file: SceneFile,
    expected: Texture,
    tolerance: Tolerance,
}

impl Case {
    fn load(name: &str) -> Self {
        let path = repository(FOLDER).join(name.replace('_', "-")).with_extension("toml");
        let (mut file, mut bake) = (SceneFile::load(&path).unwrap(), Bake::default());
        bake.trace_probes(&file.scene, BakeOptions::default()).unwrap();
        bake.apply(&mut file.scene).unwrap();
        Self {
            file,
            expected: load_picture(path.with_extension("expected.png")),
            tolerance: tolerance(&fs::read_to_string(&path).unwrap()),
        }
    }

    #[track_caller]
    fn check(&self, label: &str, offscreen: &mut Offscreen) {
        let SceneFile { scene, camera, size, .. } = &self.file;
        let got = offscreen.render(scene, &Shot::new(*camera), *size);
        self.tolerance.assert(label, &got.unwrap(), &self.expected);
    }
}

fn check(name: &str) {
    let case = Case::load(name);
    for stage in [ResolveStage::Fragment, ResolveStage::Compute] {
        zz_pool::with_renderer(stage, |_, mut offscreen| {
            case.check(&format!("{name}-{stage:?}"), &mut offscreen);
            offscreen
        });
    }
}

macro_rules! cases {
    ($($name:ident)*) => {
        const CASES: &[&str] = &[$(stringify!($name)),*];
        $(#[test] fn $name() { check(stringify!($name)); })*
    };
}

cases! {
    additive_fog air_blended air_falloff air_ground_fog air_lamps air_masks air_no_leak air_shafts
    air_soft air_spot air_texture air_torch bake_bleed bake_sky bake_wall bake_window
    blend_ground_fog blend_zone_fog far_from_origin ground_fog_grazing ground_fog_high
    ground_fog_hills ground_fog_inside ground_fog_low ground_fog_medium ground_fog_opacity
    ground_fog_over_haze light_local mask_band_rim mask_boundary mask_boundary_png16 mask_fill_light
    mask_fill_role mask_fog mask_fog_background mask_hide_in_dark mask_layout mask_local_lights
    mask_nearest mask_no_fill_light mask_png mask_shadows mask_shares mask_sun_map mask_sun_terms
    masks_storeys masks_team_1 masks_team_2
    shape_blend shape_blend_faces shape_haze shape_inherit_fog shape_prism_hull shape_rank
    shape_round shape_sheltered zone_blend zone_clear zone_default zone_fallback_camera zone_fog
    zone_fog_ortho zone_fog_past_far zone_fog_radial zone_gradient zone_gradient_edges zone_haze
    zone_height_fog zone_hemisphere zone_light_mask zone_light_mask_32 zone_mask_strength
    zone_mirrored zone_oriented zone_override zone_override_masks zone_override_outside zone_pinned
    zone_pixel zone_pixel_wall zone_priority zone_shadow_mask zone_sheltered zone_tie zone_touch
    zone_volume_texture zone_waterline zone_zone_mask
}

#[test]
fn every_case_is_listed() {
    let files = fs::read_dir(repository(FOLDER)).unwrap().map(|entry| entry.unwrap().path());
    let cases = files.filter(|path| path.extension().is_some_and(|extension| extension == "toml"));
    assert_eq!(cases.count(), CASES.len());
}

#[test]
fn the_comparison_tells_two_cases_apart() {
    let [fog, radial] = ["zone-fog", "zone-fog-radial"]
        .map(|name| load_picture(repository(FOLDER).join(format!("{name}.expected.png"))));
    assert_eq!(Tolerance::default().agreement(&fog, &fog), 1.0);
    assert!(Tolerance::default().agreement(&fog, &radial) < 0.9);
}
