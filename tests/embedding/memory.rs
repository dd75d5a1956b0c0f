//! A host's allocator: what is asked of it, what is reported, and what happens when it runs out.

use std::sync::{Arc, Mutex};

use zonelight::{
    Allocator, Classification, DefaultAllocator, HostDevice, Item, Material, Memory, MemoryRequest,
    MemoryUse, Mesh, Object, RenderError, Renderer, Scene, TexelFormat, Texture, TextureId,
    Transform,
    ash::{prelude::VkResult, vk},
    glam::Vec3,
    standalone::Device,
};

use crate::{
    host::Gpu,
    rig::{Rig, SAME, SIZE, UNORM, view_into, with_gpu},
    scenes,
};

#[derive(Default)]
struct Books {
    /// Each allocation's token, use and bytes.
    live: Vec<(u64, MemoryUse, u64)>,
    /// Requests to grant before one is refused.
    countdown: Option<u32>,
    budget: Option<u64>,
    refused: String,
}

impl Books {
    fn total(&self) -> u64 {
        self.live.iter().map(|(.., bytes)| bytes).sum()
    }
}

struct Audited(DefaultAllocator, Arc<Mutex<Books>>);

// SAFETY: all memory is the default allocator's.
unsafe impl Allocator for Audited {
    fn allocate(&mut self, request: &MemoryRequest<'_>) -> VkResult<Memory> {
        let (mut books, bytes) = (self.1.lock().unwrap(), request.requirements.size);
        let is_due = books.countdown == Some(0);
        books.countdown = books.countdown.and_then(|left| left.checked_sub(1));
        if is_due || books.budget.is_some_and(|budget| books.total() + bytes > budget) {
            books.refused = request.name.into();
            return Err(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
        }
        self.0
            .allocate(request)
            .inspect(|memory| books.live.push((memory.token, request.purpose, bytes)))
    }

    fn free(&mut self, memory: Memory) {
        self.1.lock().unwrap().live.retain(|&(token, ..)| token != memory.token);
        self.0.free(memory);
    }
}

fn audited(gpu: &Gpu, device: &Device, books: &Arc<Mutex<Books>>) -> HostDevice {
    // SAFETY: the device outlives the renderer that will own this.
    let inner = unsafe { DefaultAllocator::new(&gpu.instance, gpu.physical, &gpu.device) };
    device.host().with_allocator(Audited(inner.unwrap(), books.clone()))
}

#[test]
fn each_allocation_may_fail_and_the_next_frame_is_whole() {
    let (scene, camera, shared) =
        (scenes::lavish(), scenes::camera(), Arc::<Mutex<Books>>::default());
    let books = || shared.lock().unwrap();
    with_gpu(|gpu, device| {
        books().countdown = Some(0);
        // SAFETY: the device outlives it.
        let stillborn = unsafe { Renderer::new(audited(gpu, device, &shared)) };
        assert!(matches!(stillborn, Err(RenderError::OutOfMemory { .. })));

        let (mut rig, image) =
            (Rig::new(gpu, audited(gpu, device, &shared)), gpu.image(UNORM, SIZE / 2).unwrap());
        let want = rig.render(&scene, camera, &image);
        for &(purpose, reported) in &rig.renderer.stats().memory {
            let held: u64 =
                books().live.iter().filter(|live| live.1 == purpose).map(|live| live.2).sum();
            assert!(reported == held && held > 0, "{purpose:?}: {reported} for {held}");
        }
        assert_eq!(
            rig.renderer.stats().memory.iter().map(|(_, bytes)| bytes).sum::<u64>(),
            books().total()
        );

        // There is never room for two copies of the scene.
        let budget = books().total() * 5 / 4;
        books().budget = Some(budget);
        let mut failures = 0;
        loop {
            rig.renderer.abandon();
            books().countdown = Some(failures);
            match rig.record(&scene, &mut [view_into(camera, &image)]) {
                Err(RenderError::OutOfMemory { object, .. }) => assert_eq!(object, books().refused),
                Err(error) => panic!("{error}"),
                Ok(()) => break,
            }
            // A failed frame may be submitted, or thrown away.
            if failures % 2 == 0 {
                rig.frames.submit().unwrap();
            }
            SAME.assert("after-failure", &rig.render(&scene, camera, &image), &want);
            failures += 1;
        }
        books().countdown = None;
        rig.frames.submit().unwrap();
        assert!(failures > 40, "only {failures} allocations");

        // A target that is too large fails for as long as it is asked for, and then no longer.
        let huge = gpu.image(UNORM, SIZE * 10).unwrap();
        for _ in 0..3 {
            let failed = rig.record(&scene, &mut [view_into(camera, &huge)]);
            assert!(matches!(failed, Err(RenderError::OutOfMemory { .. })));
        }
        SAME.assert("after-failure", &rig.render(&scene, camera, &image), &want);

        drop(rig);
        assert_eq!(books().live, []);
        let mut successor = Rig::new(gpu, device.host());
        SAME.assert("successor", &successor.render(&scene, camera, &image), &want);
    });
}

const MIB: u64 = 1 << 20;

/// Adds a tile with a texture of its own, which takes a third more on the device than its texels.
fn add_tile(scene: &mut Scene, side: u32) -> TextureId {
    let number = scene.count::<Texture>();
    let texels = vec![[20 * number as u8, 200, 90, u8::MAX]; (side * side) as usize];
    let texture =
        scene.add(Texture::flat([side; 2], TexelFormat::Rgba8, &texels).unwrap()).unwrap();
    let material = scene.add(Material::new(Vec3::ONE).with_color_map(texture)).unwrap();
    let (mesh, place) = (scene.add(Mesh::cube()).unwrap(), [number as f32 - 5.0, 0.5, 0.0]);
    scene.add(Object::new(mesh, material, Transform::at(place))).unwrap();
    texture
}

#[test]
fn a_scene_that_nearly_fills_its_budget_outlives_what_does_not_fit() {
    let (mut scene, camera, shared) =
        (scenes::plain(), scenes::camera(), Arc::<Mutex<Books>>::default());
    shared.lock().unwrap().budget = Some(80 * MIB);
    with_gpu(|gpu, device| {
        let (mut rig, image) =
            (Rig::new(gpu, audited(gpu, device, &shared)), gpu.image(UNORM, SIZE).unwrap());
        let mut last = add_tile(&mut scene, 1024);
        for _ in 1..11 {
            rig.draw(&scene, &mut []);
            last = add_tile(&mut scene, 1024);
        }
        let want = rig.render(&scene, camera, &image);
        let fails = |rig: &mut Rig<'_>, scene: &Scene| {
            let recorded = rig.record(scene, &mut [view_into(camera, &image)]);
            matches!(recorded, Err(RenderError::OutOfMemory { .. }))
        };

        let oversized = Texture::blank([4096; 2], TexelFormat::Rgba8).unwrap();
        let texture = scene.replace(last, oversized).unwrap();
        assert!(fails(&mut rig, &scene) && rig.renderer.classifications().is_none());
        scene.replace(last, texture).unwrap();
        SAME.assert("after-texture", &rig.render(&scene, camera, &image), &want);
        assert!(rig.renderer.stats().uploaded_bytes < 5 * MIB);

        let mut oversized =
            Mesh::cube().with_normals(Vec::new()).with_uvs(Vec::new()).with_tangents(Vec::new());
        oversized.positions.resize(1 << 20, Vec3::ZERO);
        let mesh = scene.add(oversized).unwrap();
        assert!((0..3).all(|_| fails(&mut rig, &scene)));
        scene.remove(mesh).unwrap();
        SAME.assert("after-mesh", &rig.render(&scene, camera, &image), &want);
        assert!(rig.renderer.stats().uploaded_bytes < MIB);

        // With nothing left on the device, the scene and its staging do not fit at once.
        rig.renderer.abandon();
        assert!((0..2).all(|_| fails(&mut rig, &scene)));
        let frames = (1..20).find(|_| {
            rig.draw(&scene, &mut []);
            rig.renderer.stats().waiting_bytes == 0
        });
        assert!(frames > Some(1), "{frames:?}");
        SAME.assert("after-abandon", &rig.render(&scene, camera, &image), &want);
    });
}

#[test]
fn a_scene_that_fits_its_budget_is_not_kept_out_by_what_it_replaces() {
    let (mut scene, shared) = (scenes::plain(), Arc::<Mutex<Books>>::default());
    shared.lock().unwrap().budget = Some(80 * MIB);
    with_gpu(|gpu, device| {
        let mut rig = Rig::new(gpu, audited(gpu, device, &shared));
        let mut loads = |scene: &Scene| {
            (0..20).any(|_| {
                rig.record(scene, &mut []).is_ok() && {
                    rig.frames.submit().unwrap();
                    rig.renderer.stats().waiting_bytes == 0
                }
            })
        };
        for _level in 0..2 {
            (0..9).for_each(|_| _ = add_tile(&mut scene, 1024));
            assert!(loads(&scene));
            remove_all::<Object>(&mut scene);
            remove_all::<Material>(&mut scene);
            remove_all::<Texture>(&mut scene);
        }

        // 48 MiB, and then a little more.
        let slab = Mesh::new(vec![Vec3::ZERO; 1 << 16], vec![0, 1, 2]);
        (0..16).for_each(|_| _ = scene.add(slab.clone()).unwrap());
        assert!(loads(&scene));
        scene.add(Mesh::cube()).unwrap();
        assert!(loads(&scene));
    });
}

fn remove_all<T: Item + 'static>(scene: &mut Scene) {
    let handles: Vec<_> = scene.iter::<T>().map(|(handle, _)| handle).collect();
    handles.into_iter().for_each(|handle| _ = scene.remove(handle).unwrap());
}

#[test]
fn classifications_never_reach_past_their_buffer() {
    let (mut scene, shared) = (scenes::with_props(scenes::plain()), Arc::<Mutex<Books>>::default());
    let prop = scene.iter::<Object>().next().unwrap().1.clone();
    with_gpu(|gpu, device| {
        let mut rig = Rig::new(gpu, audited(gpu, device, &shared));
        let is_classifications = |countdown| {
            rig.draw(&scene, &mut []);
            (0..scene.count::<Object>().max(100)).for_each(|_| _ = scene.add(prop.clone()));
            shared.lock().unwrap().countdown = Some(countdown);
            assert!(rig.record(&scene, &mut []).is_err());
            assert!(rig.renderer.classifications().is_none());
            shared.lock().unwrap().refused == "classifications"
        };
        assert!((0..6).any(is_classifications));
        rig.draw(&scene, &mut []);
        let bytes = scene.count::<Object>() * size_of::<Classification>();
        assert_eq!(rig.renderer.classifications().unwrap().range, bytes as u64);
    });
}

#[test]
fn memory_follows_a_window_that_is_dragged_larger_and_back() {
    let scene = scenes::with_props(scenes::plain());
    with_gpu(|gpu, device| {
        let mut rig = Rig::new(gpu, device.host());
        let mut targets_after = |size, frames| {
            let image = gpu.image(UNORM, size).unwrap();
            (0..frames).for_each(|_| rig.draw(&scene, &mut [view_into(scenes::camera(), &image)]));
            rig.renderer
                .stats()
                .memory
                .iter()
                .find(|(purpose, _)| *purpose == MemoryUse::Targets)
                .unwrap()
                .1
        };
        let (large, small) = (targets_after(SIZE + 40, 1), targets_after(SIZE, 20));
        assert!(small < large);
        let peak = (1..=40).map(|step| targets_after(SIZE + step, 1)).max().unwrap();
        assert!(peak <= 3 * large, "{peak} bytes for {large}");
        assert_eq!(targets_after(SIZE, 20), small);
    });
}
