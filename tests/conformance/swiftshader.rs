//! The cases on a second implementation of Vulkan. `scripts/test-swiftshader` runs these.
//!
//! SwiftShader takes seconds over each variant of the resolve, and keeps no cache. So the cases share
//! a renderer's general pipelines, and take turns between the two resolve stages.

use zonelight::{ResolveStage, Scene, standalone::Offscreen};

use crate::{
    CASES, Case,
    support::{validated, with_device},
};

/// SwiftShader drops a triangle with a corner exactly in the eye's plane. This case's red wall has
/// two such.
const MISDRAWN: &str = "bake_bleed";

/// The general pipelines stall on lit air there, for a cause that is not known. With `--all`, these
/// cases are drawn by their own pipelines.
const STALLING: &str = "air_";

fn check_every_other(first: usize, stage: ResolveStage) {
    with_device(validated().with_resolve_stage(stage), |device| {
        let name = &device.info().name;
        assert!(name.contains("SwiftShader"), "the device is {name}");
        let mut offscreen = Offscreen::new(device).unwrap();
        offscreen.prepare(&Scene::new()).unwrap();
        let drawable = |name: &&str| *name != MISDRAWN && !name.starts_with(STALLING);
        for name in CASES.iter().copied().skip(first).step_by(2).filter(drawable) {
            Case::load(name).check(&format!("{name}-swiftshader"), &mut offscreen);
        }
    });
}

#[test]
#[ignore = "scripts/test-swiftshader runs it"]
fn even_cases_resolve_in_a_fragment_shader() {
    check_every_other(0, ResolveStage::Fragment);
}

#[test]
#[ignore = "scripts/test-swiftshader runs it"]
fn odd_cases_resolve_in_a_compute_shader() {
    check_every_other(1, ResolveStage::Compute);
}
