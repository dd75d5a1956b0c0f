//! The whole renderer in a host's frame, with the host's allocator and its own draws.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use zonelight::{
    Allocator, Camera, DebugView, DefaultAllocator, DefaultZone, Frame, HostDevice, HostDraws,
    ImageState, Light, LightId, Look, Material, Memory, MemoryLocation, MemoryRequest, MemoryUse,
    Mesh, Object, Projection, Rect, Renderer, Requirements, ResolveStage, Scene, Stage, StageKind,
    Transform, View,
    ash::{self, prelude::VkResult, vk},
    glam::{Vec3, Vec4},
};

use crate::{
    Result, assert_near,
    engine::{Engine, SIDE},
    linear_output, with_device,
};

const FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;

struct CountingAllocator {
    inner: DefaultAllocator,
    live: Arc<AtomicUsize>,
}

// SAFETY: all of its memory is the default allocator's.
unsafe impl Allocator for CountingAllocator {
    fn allocate(&mut self, request: &MemoryRequest<'_>) -> VkResult<Memory> {
        let &MemoryRequest { name, requirements, location, linear: _, purpose: _, .. } = request;
        assert!(!name.is_empty() && requirements.size > 0);
        let Memory { block, offset, mapped, token, .. } = self.inner.allocate(request)?;
        match location {
            MemoryLocation::Device => {}
            MemoryLocation::Upload | MemoryLocation::Readback => assert!(mapped.is_some()),
        }
        self.live.fetch_add(1, Ordering::Relaxed);
        Ok(Memory::new(block, offset, mapped, token))
    }

    fn free(&mut self, memory: Memory) {
        self.live.fetch_sub(1, Ordering::Relaxed);
        self.inner.free(memory);
    }
}

/// An opaque square on the left, and a blended one on the right.
struct Squares {
    device: ash::Device,
    layout: vk::PipelineLayout,
    shadow: vk::Pipeline,
    opaque: vk::Pipeline,
    blended: vk::Pipeline,
    features: u32,
    stages: Vec<StageKind>,
}

impl HostDraws for Squares {
    fn record(&mut self, stage: &Stage) {
        self.stages.push(stage.kind);
        assert_eq!(stage.features & !self.features, 0);
        assert!(stage.size.min_element() > 0);
        let (pipeline, x) = match stage.kind {
            StageKind::SunShadow => (self.shadow, -2.0),
            StageKind::GBuffer => (self.opaque, -2.0),
            StageKind::Blended => (self.blended, 2.0),
            StageKind::LocalShadow => return assert!(stage.light.is_some()),
            _ => return,
        };
        let center = (Vec3::new(x, 0.0, 0.0) - stage.origin).extend(0.0);
        let pushed = [&stage.clip_from_offset.to_cols_array()[..], &center.to_array()].concat();
        let Self { device, layout, .. } = self;
        let commands = stage.commands;
        let point = vk::PipelineBindPoint::GRAPHICS;
        // SAFETY: the stage's rendering is open, and the pipeline was built for it.
        unsafe {
            device.cmd_bind_pipeline(commands, point, pipeline);
            device.cmd_bind_descriptor_sets(
                commands,
                point,
                *layout,
                0,
                &[stage.descriptor_set],
                &[],
            );
            device.cmd_set_depth_compare_op(commands, stage.depth_compare);
            device.cmd_set_depth_bias(commands, 0.0, 0.0, stage.slope_bias);
            let bytes = bytemuck::cast_slice(&pushed);
            device.cmd_push_constants(commands, *layout, vk::ShaderStageFlags::VERTEX, 0, bytes);
            device.cmd_draw(commands, 4, 1, 0, 0);
        }
    }

    fn casters_changed(&mut self, _: LightId) -> bool {
        false
    }
}

/// A grey ball in white ambient light of 0.5. Its lights cast shadows, and are black.
fn ball() -> Result<Scene> {
    let mut scene = Scene::new();
    scene.set_settings(linear_output())?;
    scene.set_default_zone(DefaultZone::new(Look::new([0.5; 3])))?;
    let mesh = scene.add(Mesh::sphere())?;
    let material = scene.add(Material::new([0.5; 3]).with_specular(0.0))?;
    scene.add(Object::new(mesh, material, Transform::default().with_scale([2.0; 3])))?;
    for light in [Light::directional([0.0, -1.0, -1.0]), Light::spot([0.0, 3.0, 0.0], -Vec3::Y)] {
        scene.add(light.with_color([1e-4; 3]).with_shadows(true))?;
    }
    Ok(scene)
}

#[test]
fn it_draws_a_hosts_geometry_into_a_hosts_images() -> Result {
    with_device(|device| {
        let scene = ball()?;
        let mut engine = Engine::new(device);
        let HostDevice { instance, physical, device: raw, queue_family, .. } = device.host();
        let live = Arc::new(AtomicUsize::new(0));
        // SAFETY: the handles belong together, and outlive the allocator.
        let inner = unsafe { DefaultAllocator::new(&instance, physical, &raw) }?;
        let lent = HostDevice::new(&instance, physical, &raw, queue_family)
            .with_debug_utils(true)
            .with_anisotropy(false)
            .with_pipeline_cache(vk::PipelineCache::null())
            .with_resolve_stage(ResolveStage::Compute)
            .with_allocator(CountingAllocator { inner, live: live.clone() });
        // SAFETY: the device outlives it, and each frame is waited for.
        let mut renderer = unsafe { Renderer::new(lent) }?;

        let features = Renderer::features(&scene);
        let layout = engine.pipeline_layout(&[renderer.descriptor_set_layout()])?;
        let mut pipeline = |kind, fragment| engine.stage_pipeline(layout, kind, features, fragment);
        let mut squares = Squares {
            shadow: pipeline(StageKind::SunShadow, None)?,
            opaque: pipeline(StageKind::GBuffer, Some(include_str!("shaders/opaque.frag")))?,
            blended: pipeline(StageKind::Blended, Some(include_str!("shaders/blended.frag")))?,
            device: raw,
            layout,
            features,
            stages: Vec::new(),
        };

        let color = engine.image(FORMAT)?;
        let depth = engine.image(vk::Format::D32_SFLOAT)?;
        let colors = engine.buffer(&[Vec4::ZERO; (SIDE * SIDE) as usize])?;
        let depths = engine.buffer(&[0.0f32; (SIDE * SIDE) as usize])?;
        let camera = Camera::looking_at([0.0, 0.0, 5.0], [0.0; 3]);
        let camera = camera.with_projection(Projection::Orthographic(8.0)).with_far(20.0);
        let target = color.lend(ImageState::UNDEFINED, ImageState::COLOR_ATTACHMENT);
        let corner = color
            .lend(ImageState::COLOR_ATTACHMENT, ImageState::TRANSFER_SOURCE)
            .with_rect(Rect::new([0, 0], [4, 4]))
            .with_level(0)
            .with_layer(0);
        device.run(1, |frame| {
            let frame = Frame::new(frame.commands, frame.serial, frame.completed);
            let main = View::new(camera, target)
                .with_depth(depth.lend(ImageState::UNDEFINED, ImageState::TRANSFER_SOURCE))
                .with_host_draws(&mut squares);
            let close_up = camera.with_projection(Projection::Orthographic(1.0));
            let inset = View::new(close_up, corner).with_debug_view(DebugView::Albedo);
            // SAFETY: the frame is recording, and the images are as described.
            unsafe { renderer.record(&frame, &scene, &mut [main, inset]) }?;
            engine.copy_out(frame.commands, &color, &colors);
            engine.copy_out(frame.commands, &depth, &depths);
            engine.show_to_cpu(frame.commands);
            Ok(())
        })?;

        let at = |x: u32, y: u32| (y * SIDE + x) as usize;
        let colors = colors.read::<Vec4>();
        assert_near(colors[at(4, 8)].truncate(), [0.5, 0.25, 0.0]);
        assert_near(colors[at(8, 8)].truncate(), [0.25; 3]);
        assert_near(colors[at(12, 8)].truncate(), [0.0, 0.0, 0.25]);
        assert_near(colors[at(2, 2)].truncate(), [0.5; 3]);
        // Reversed, and the blended square writes none.
        let depths = depths.read::<f32>();
        assert!(depths[at(8, 8)] > depths[at(4, 8)] && depths[at(4, 8)] > 0.0);
        assert_eq!(depths[at(12, 8)], 0.0);
        for kind in [StageKind::SunShadow, StageKind::LocalShadow, StageKind::Blended] {
            assert!(squares.stages.contains(&kind), "{kind:?}");
        }

        // SAFETY: that frame has finished.
        unsafe { renderer.collect(1) }?;
        assert!(renderer.classifications().is_some());
        let memory = &renderer.stats().memory;
        assert!(memory.iter().any(|&(purpose, bytes)| purpose == MemoryUse::Meshes && bytes > 0));
        assert!(live.load(Ordering::Relaxed) > 0);
        renderer.abandon();
        renderer.prepare(&Scene::new(), FORMAT)?;
        renderer.prepare_with_host_draws(&Scene::new(), FORMAT)?;
        is_send(renderer);
        assert_eq!(live.load(Ordering::Relaxed), 0);
        Ok(())
    })
}

fn is_send(_: impl Send) {}

#[test]
fn a_device_that_met_the_requirements_still_does() -> Result {
    assert_eq!(Requirements::API_VERSION, vk::API_VERSION_1_3);
    assert_eq!(Requirements::QUEUE_FLAGS, vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE);
    let mut features = vk::PhysicalDeviceFeatures::default().sampler_anisotropy(true);
    let mut features_1_3 = vk::PhysicalDeviceVulkan13Features::default();
    Requirements::enable(&mut features, &mut features_1_3);
    assert_eq!([features.sampler_anisotropy, features_1_3.dynamic_rendering], [vk::TRUE; 2]);
    with_device(|device| {
        let host = device.host();
        // SAFETY: the handles belong together.
        let missing: Vec<String> = unsafe { Requirements::missing(&host.instance, host.physical) };
        assert_eq!(missing, [""; 0]);
        Ok(())
    })
}
