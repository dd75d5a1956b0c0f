//! After `prepare`, a scene's frames have the very pipelines that they ask for.

use std::fs;

use zonelight::{
    ResolveStage,
    assets::SceneFile,
    standalone::{Offscreen, Shot},
};

use crate::support::{repository, validated, with_device};

#[test]
fn no_frame_of_any_scene_takes_a_stand_in() {
    let folders = ["tests/conformance/cases", "tests/conformance/faults"].map(repository);
    let paths = folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap());
    let mut paths: Vec<_> = paths.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
    paths.sort();
    assert!(paths.len() > 70);

    for stage in [ResolveStage::Fragment, ResolveStage::Compute] {
        with_device(validated().with_resolve_stage(stage), |device| {
            let mut offscreen = Offscreen::new(device).unwrap();
            for path in &paths {
                let SceneFile { scene, camera, .. } = SceneFile::load(path).unwrap();
                offscreen.prepare(&scene).unwrap();
                offscreen.draw(&scene, &Shot::new(camera), [32, 18]).unwrap();
                assert_eq!(offscreen.stats().pipelines_lacking, 0, "{stage:?}: {}", path.display());
            }
        });
    }
}
