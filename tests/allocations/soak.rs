//! Many frames of random edits, resizes and changes of view. `ZONELIGHT_SOAK_FRAMES` says how many,
//! and `ZONELIGHT_SOAK_SEED` chooses another run.

use zonelight::{DebugView, ResolveStage, Scene, glam::UVec2};

use crate::{
    edits::Editor,
    heap,
    host::Frames,
    rig::{Rig, UNORM, view_into, with_gpu},
    support::Tolerance,
};

/// Frames between comparisons with a renderer that uploads the scene afresh.
const STRETCH: u64 = 25;
/// A pixel or two may go either way where surfaces cross, since batches come in another order.
const AS_FRESH: Tolerance = Tolerance { radius: 0, share: 0.998, linear: 0.0, relative: 0.0 };

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().expect(name))
}

fn device_bytes(rig: &Rig<'_>) -> u64 {
    rig.renderer.stats().memory.iter().map(|(_, bytes)| bytes).sum()
}

#[test]
fn random_edits_leave_memory_flat_and_the_picture_fresh() {
    let stretches = setting("ZONELIGHT_SOAK_FRAMES", 100).div_ceil(STRETCH).max(2);
    let mut editor = Editor::new(setting("ZONELIGHT_SOAK_SEED", 1));
    with_gpu(|gpu, device| {
        let [mut rig, mut fresh] =
            [0; 2].map(|_| Rig::new(gpu, device.host().with_resolve_stage(ResolveStage::Compute)));
        rig.frames = Frames::new(gpu, 3).unwrap();
        // The general pipelines then draw every mix of features, and one compute resolve serves.
        for rig in [&mut rig, &mut fresh] {
            rig.renderer.prepare(&Scene::new(), UNORM).unwrap();
        }
        let sizes = [[48, 30], [47, 33], [31, 40], [65, 20], [9, 7], [3, 3]];
        let images = sizes.map(|size| gpu.image(UNORM, UVec2::from(size)).unwrap());
        let (mut heaps, mut varied) = (Vec::with_capacity(stretches as usize), 0);

        for stretch in 0..stretches {
            let (mut image, era) = (&images[0], stretch / 10);
            for _ in 1..STRETCH {
                editor.edit();
                if editor.random.u32(..4) == 0 {
                    image = editor.random.choice(&images).unwrap();
                }
                let view = |_| {
                    let debug_view = *editor.random.choice(DebugView::ALL).unwrap();
                    let debug_view =
                        if editor.random.u32(..8) == 0 { debug_view } else { DebugView::Final };
                    view_into(editor.camera(), image).with_debug_view(debug_view)
                };
                let mut views = [0, 1].map(view);
                // A frame with no view uploads whatever the edits left.
                let count = editor.random.choice([0, 0, 1, 1, 1, 2]).unwrap();
                if count > 0 {
                    editor.furnish(era).unwrap();
                }
                rig.draw(&editor.scene, &mut views[..count]);
            }

            let is_milestone = (stretch + 1).is_power_of_two() || stretch + 1 == stretches;
            editor.furnish(era).unwrap();
            let camera = editor.camera();
            let got = rig.render(&editor.scene, camera, &images[0]);
            fresh.renderer.abandon();
            let want = fresh.render(&editor.scene, camera, &images[0]);
            AS_FRESH.assert(&format!("soak-{stretch}"), &got, &want);
            device.check().unwrap();
            varied += u64::from(
                (0..48).any(|x| want.texel([x, 16, 0]).distance(want.texel([0, 0, 0])) > 0.1),
            );
            heaps.push(heap::bytes_held());

            // Sizes that are no longer drawn take some frames to be let go.
            if is_milestone {
                (0..20).for_each(|_| rig.draw(&editor.scene, &mut []));
                rig.draw(&editor.scene, &mut [view_into(camera, &images[0])]);
                let (held, needed) = (device_bytes(&rig), device_bytes(&fresh));
                println!(
                    "frame {}: {held} bytes on the device, for {needed}; {} on the heap",
                    (stretch + 1) * STRETCH,
                    heap::bytes_held()
                );
                assert!(held < needed + (12 << 20), "{held} bytes on the device, for {needed}");
            }
        }
        assert!(2 * varied >= stretches, "only {varied} pictures showed anything");
        let (early, late) = heaps.split_at(heaps.len() / 2);
        let [early, late] = [early, late].map(|half| *half.iter().max().unwrap());
        assert!(late < early + (512 << 10), "the heap grew from {early} to {late} bytes");
    });
}
