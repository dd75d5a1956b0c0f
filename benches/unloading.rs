//! Times the frame that follows the removal of a level's meshes, to show how it grows with them.

use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use zonelight::{
    Mesh, Scene,
    glam::Vec3,
    standalone::{Device, DeviceOptions, Offscreen},
};

/// The time to record the frame. The meshes go in no order, which leaves the most holes.
fn unload(offscreen: &mut Offscreen, count: usize) -> Duration {
    let mut scene = Scene::new();
    let triangle = Mesh::new(Vec3::AXES.to_vec(), vec![0, 1, 2]);
    let mut meshes: Vec<_> = (0..count).map(|_| scene.add(triangle.clone()).unwrap()).collect();
    offscreen.update(&scene).unwrap();

    fastrand::Rng::with_seed(1).shuffle(&mut meshes);
    for mesh in meshes {
        scene.remove(mesh).unwrap();
    }
    offscreen.update(&scene).unwrap();
    offscreen.stats().record_time
}

fn unloading(criterion: &mut Criterion) {
    let device = Device::new(DeviceOptions::default()).unwrap();
    let mut offscreen = Offscreen::new(&device).unwrap();
    let mut group = criterion.benchmark_group("unloading");
    group.sampling_mode(SamplingMode::Flat);
    for count in [2000, 20_000, 200_000] {
        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(format!("meshes/{count}"), |bencher| {
            bencher.iter_custom(|rounds| (0..rounds).map(|_| unload(&mut offscreen, count)).sum());
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_secs(1));
    targets = unloading
}
criterion_main!(benches);
