//! Times the CPU's work: scene edits, the zone index, queries, and recording a frame.

use std::{hint::black_box, time::Duration};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use zonelight::{
    Camera, Canvas, Light, LightMask, Material, Mesh, Object, ObjectId, Queries, Scene, Shape,
    Transform, Zone, ZoneId, ZoneWatcher,
    glam::{Affine3A, Quat, Vec3, Vec3Swizzles},
    standalone::{Device, DeviceOptions, Offscreen, Shot},
};

/// Metres along a side of the field.
const EXTENT: f32 = 600.0;
/// How many objects move, or points are asked about, in one iteration.
const BATCH: usize = 1000;
const MOVING_ZONES: usize = 100;

/// How the zones lie. All but the first are hard on a spatial index.
#[derive(Clone, Copy)]
enum Layout {
    /// Overlapping, over the whole field.
    Even,
    /// Half a metre wide, inside one that holds the world.
    TinyAndHuge,
    /// In four clusters, 8 km apart.
    FarClusters,
}

impl Layout {
    const ALL: [(&str, Self); 3] = [
        ("even", Self::Even),
        ("tiny and huge", Self::TinyAndHuge),
        ("far clusters", Self::FarClusters),
    ];

    fn zones(self, count: usize) -> impl Iterator<Item = (Vec3, Zone)> {
        grid(count).enumerate().map(move |(number, at)| {
            let overlapping = 1.5 * EXTENT / (count as f32).sqrt();
            let cluster = Vec3::new(at.x.signum(), 0.0, at.z.signum()) * 4000.0;
            let (at, size) = match self {
                Self::Even => (at, Vec3::new(overlapping, 10.0, overlapping)),
                Self::TinyAndHuge if number + 1 == count => (at, Vec3::splat(20_000.0)),
                Self::TinyAndHuge => (at, Vec3::splat(0.5)),
                Self::FarClusters => (at + cluster, Vec3::new(overlapping, 10.0, overlapping)),
            };
            (at, Zone::new(zone_place(number, at), size).with_priority(number as i32 % 7))
        })
    }
}

fn zone_place(number: usize, at: Vec3) -> Transform {
    Transform::at(at).with_rotation(Quat::from_rotation_y((37.0 * number as f32).to_radians()))
}

/// The centres of the cells of a square grid of `count` over the field.
fn grid(count: usize) -> impl Iterator<Item = Vec3> {
    let side = (count as f32).sqrt().ceil() as usize;
    let along = move |cell: usize| ((cell as f32 + 0.5) / side as f32 - 0.5) * EXTENT;
    (0..count).map(move |i| Vec3::new(along(i % side), 0.5, along(i / side)))
}

/// `count` of `items`, evenly spread, or all if there are fewer.
fn spread<T>(items: &[T], count: usize) -> impl Iterator<Item = (usize, &T)> {
    items.iter().enumerate().step_by((items.len() / count).max(1)).take(count)
}

/// Cubes among zones, each with where it rests.
struct Field {
    scene: Scene,
    cubes: Vec<(ObjectId, Vec3)>,
    zones: Vec<(ZoneId, Vec3)>,
    phase: f32,
}

impl Field {
    fn new(cubes: usize, zones: usize, layout: Layout) -> Self {
        let mut scene = Scene::new();
        let mesh = scene.add(Mesh::cube()).unwrap();
        let grey = scene.add(Material::new([0.5; 3])).unwrap();
        scene.add(Light::directional([-0.4, -1.0, -0.3])).unwrap();
        let cube = |at| Object::new(mesh, grey, Transform::at(at));
        let cubes = grid(cubes).map(|at| (scene.add(cube(at)).unwrap(), at)).collect();
        let zones = layout.zones(zones).map(|(at, zone)| (scene.add(zone).unwrap(), at)).collect();
        Self { scene, cubes, zones, phase: 0.0 }
    }

    /// The next offset, on a circle wide enough to cross the index's cells.
    fn sway(&mut self) -> Vec3 {
        self.phase = (self.phase + 0.1) % std::f32::consts::TAU;
        Quat::from_rotation_y(self.phase) * Vec3::X * 3.0
    }

    fn move_cubes(&mut self) {
        let sway = self.sway();
        for (_, &(cube, rest)) in spread(&self.cubes, BATCH) {
            self.scene.set_transform(cube, Affine3A::from_translation(rest + sway)).unwrap();
        }
    }

    fn move_zones(&mut self) {
        let sway = self.sway();
        for (number, &(zone, rest)) in spread(&self.zones, MOVING_ZONES) {
            let place = zone_place(number, rest + sway);
            self.scene.edit(zone, |zone| zone.transform = place).unwrap();
        }
    }

    /// Points around the zones, in no order that a cache could follow.
    fn points(&self) -> Vec<Vec3> {
        let mut random = fastrand::Rng::with_seed(1);
        let point = |_| {
            let (_, center) = self.zones[random.usize(..self.zones.len())];
            center + Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5)
        };
        (0..BATCH).map(point).collect()
    }
}

fn each<T: Copy, R>(items: &[T], mut work: impl FnMut(T) -> R) {
    for &item in items {
        black_box(work(item));
    }
}

fn edits(criterion: &mut Criterion) {
    let mut field = Field::new(100_000, 1024, Layout::Even);
    let mut group = criterion.benchmark_group("edits");
    group.throughput(Throughput::Elements(MOVING_ZONES as u64));
    group.bench_function("move zones", |bencher| bencher.iter(|| field.move_zones()));
    group.throughput(Throughput::Elements(BATCH as u64));
    group.bench_function("move objects", |bencher| bencher.iter(|| field.move_cubes()));
    group.bench_function("remove and add objects", |bencher| {
        bencher.iter(|| {
            for (cube, _) in &mut field.cubes[..BATCH] {
                let object = field.scene.remove(*cube).unwrap();
                *cube = field.scene.add(object).unwrap();
            }
        });
    });
}

fn zone_index(criterion: &mut Criterion) {
    for (name, layout) in Layout::ALL {
        for count in [1024, 16_384] {
            let (mut field, mut queries) = (Field::new(0, count, layout), Queries::new());
            let (points, query) = (field.points(), queries.of(&field.scene));
            let mut group = criterion.benchmark_group(format!("index/{name}/{count}"));
            group.throughput(Throughput::Elements(BATCH as u64));
            group.bench_function("zone_at", |bencher| {
                bencher.iter(|| each(&points, |point| query.zone_at(point)));
            });
            group.throughput(Throughput::Elements(count as u64));
            group.bench_function("build", |bencher| {
                bencher.iter(|| Queries::new().of(&field.scene).zone_at(Vec3::ZERO));
            });
            group.throughput(Throughput::Elements(MOVING_ZONES as u64));
            group.bench_function("move zones", |bencher| {
                bencher.iter(|| {
                    field.move_zones();
                    queries.of(&field.scene).zone_at(Vec3::ZERO)
                });
            });
        }
    }
}

/// Each gradient lies inside all the larger ones, so every zone is near every other. The time
/// to move one should grow no faster than their number.
fn nested_gradients(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("nested gradients");
    for count in [500, 2000, 8000] {
        let mut scene = Scene::new();
        let shell = |number| {
            let size = Vec3::splat(10.0 + number as f32 * 0.1);
            Zone::new(Transform::default(), size).with_gradient(true)
        };
        let zones: Vec<_> = (0..count).map(|number| scene.add(shell(number)).unwrap()).collect();
        let mut queries = Queries::new();
        queries.of(&scene);

        group.throughput(Throughput::Elements(count as u64));
        group.bench_function(format!("move one/{count}"), |bencher| {
            bencher.iter(|| {
                let sway =
                    |zone: &mut Zone| zone.transform.position.z = 1.0 - zone.transform.position.z;
                scene.edit(zones[count / 2], sway).unwrap();
                queries.of(&scene).zone_at(Vec3::ZERO)
            });
        });
    }
}

fn queries(criterion: &mut Criterion) {
    let mut field = Field::new(BATCH, 1024, Layout::Even);
    field.scene.set_mask(LightMask::new(Canvas::new([1024; 2]), [EXTENT; 2])).unwrap();
    for at in grid(64) {
        field.scene.add(Shape::circle(at.xz(), EXTENT / 25.0)).unwrap();
    }
    let (mut queries, mut watcher) = (Queries::new(), ZoneWatcher::new());
    let (points, query) = (field.points(), queries.of(&field.scene));
    for &(cube, _) in &field.cubes {
        watcher.watch(cube);
    }

    let mut group = criterion.benchmark_group("queries");
    group.throughput(Throughput::Elements(BATCH as u64));
    group.bench_function("zones_at", |bencher| {
        bencher.iter(|| each(&points, |point| query.zones_at(point).count()));
    });
    group.bench_function("zone_of", |bencher| {
        bencher.iter(|| each(&field.cubes, |(cube, _)| query.zone_of(cube).unwrap()));
    });
    group.bench_function("look_at", |bencher| {
        bencher.iter(|| each(&points, |point| query.look_at(point)));
    });
    group.bench_function("lit", |bencher| {
        bencher.iter(|| each(&points, |point| query.lit(point.xz())));
    });
    group.bench_function("watch", |bencher| bencher.iter(|| watcher.update(query, None).len()));
}

/// Counts only the time to record. The picture is tiny and the camera sees little, since the
/// device's work is waited for though not timed, and the host's does not depend on either.
fn recording(criterion: &mut Criterion) {
    let device = Device::new(DeviceOptions::default()).unwrap();
    let mut offscreen = Offscreen::new(&device).unwrap();
    let shot = Shot::new(Camera::looking_at([0.0, 10.0, 10.0], Vec3::ZERO).with_far(50.0));
    let mut group = criterion.benchmark_group("recording");
    for count in [1000, 100_000] {
        let mut field = Field::new(count, 1024, Layout::Even);
        for (name, change) in [
            ("still", (|_| ()) as fn(&mut Field)),
            ("moving objects", Field::move_cubes),
            ("moving zones", Field::move_zones),
        ] {
            group.bench_function(format!("{name}/{count}"), |bencher| {
                let mut record = || {
                    change(&mut field);
                    offscreen.draw(&field.scene, &shot, [64, 36]).unwrap();
                    offscreen.stats().record_time
                };
                // The first frame uploads the scene and builds the pipelines.
                record();
                bencher.iter_custom(|frames| (0..frames).map(|_| record()).sum());
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(20)
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2));
    targets = edits, zone_index, nested_gradients, queries, recording
}
criterion_main!(benches);
