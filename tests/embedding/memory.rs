//! A host's allocator: what is asked of it, what is reported, and what happens when it runs out.

use std::sync::{Arc, Mutex};

use zonelight::{
    Allocator, DefaultAllocator, HostDevice, Memory, MemoryRequest, MemoryUse, RenderError,
    Renderer,
    ash::{prelude::VkResult, vk},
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
