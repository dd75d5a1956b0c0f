//! Classifying from a host's buffer of bounds, and reading the results in a host's shader.

use bytemuck::Zeroable;
use shaderc::ShaderKind;
use zonelight::{
    Aabb, Atmosphere, Bounds, HostBounds, Look, Material, Mesh, Object, ObjectId, Queries, Scene,
    Transform, Zone, Zoning,
    ash::{Device, vk},
    glam::{Quat, Vec3},
};

use crate::{
    host::{Buffer, Frames, Gpu, compile},
    rig::{Rig, refused, with_gpu},
};

const MOST: usize = 256;
/// Elements before the first, which make an offset that every device allows.
const SKIPPED: usize = 4;

/// Copies each object's zone and light mask out of zonelight's buffer.
pub struct Reader<'a> {
    gpu: &'a Gpu,
    pipeline: vk::Pipeline,
    layout: vk::PipelineLayout,
    set: vk::DescriptorSet,
    found: Buffer,
}

impl<'a> Reader<'a> {
    const SOURCE: &'static str = "#version 460
        #include <zonelight/types.glsl>
        layout(binding = 0) readonly buffer Results { ZlClassification results[]; };
        layout(binding = 1) writeonly buffer Found { uvec2 found[]; };
        void main() {
            ZlClassification result = results[gl_WorkGroupID.x];
            found[gl_WorkGroupID.x] = uvec2(result.zone, result.light_mask);
        }";

    pub fn new(gpu: &'a Gpu) -> Self {
        let (device, ty, stage) =
            (&gpu.device, vk::DescriptorType::STORAGE_BUFFER, vk::ShaderStageFlags::COMPUTE);
        let binding =
            vk::DescriptorSetLayoutBinding::default().descriptor_type(ty).descriptor_count(1);
        let bindings = [0, 1].map(|number| binding.binding(number).stage_flags(stage));
        let module =
            gpu.shader_module(&compile(Self::SOURCE, ShaderKind::Compute, &[]).unwrap()).unwrap();
        let stage =
            vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main");
        let sizes = [vk::DescriptorPoolSize { ty, descriptor_count: 2 }];
        // SAFETY: the descriptions are complete.
        unsafe {
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let sets = [gpu.keep(
                device.create_descriptor_set_layout(&info, None).unwrap(),
                Device::destroy_descriptor_set_layout,
            )];
            let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
            let pool = gpu.keep(
                device.create_descriptor_pool(&info, None).unwrap(),
                Device::destroy_descriptor_pool,
            );
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&sets);
            let set = device.allocate_descriptor_sets(&info).unwrap()[0];
            let layout = gpu.pipeline_layout(sets[0]).unwrap();
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
            let built = device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None);
            let pipeline = gpu.keep(built.unwrap()[0], Device::destroy_pipeline);
            Self { gpu, pipeline, layout, set, found: gpu.buffer(&[[0u32; 2]; MOST]).unwrap() }
        }
    }

    pub fn record(
        &self,
        commands: vk::CommandBuffer,
        results: vk::DescriptorBufferInfo,
        count: u32,
    ) {
        let (device, compute) = (&self.gpu.device, vk::PipelineBindPoint::COMPUTE);
        let buffers = [
            results,
            vk::DescriptorBufferInfo::default().buffer(self.found.raw).range(vk::WHOLE_SIZE),
        ];
        let write =
            vk::WriteDescriptorSet::default().descriptor_type(vk::DescriptorType::STORAGE_BUFFER);
        // SAFETY: the set's last frame has finished, and both buffers hold `count` elements.
        unsafe {
            device.update_descriptor_sets(&[write.dst_set(self.set).buffer_info(&buffers)], &[]);
            device.cmd_bind_pipeline(commands, compute, self.pipeline);
            device.cmd_bind_descriptor_sets(commands, compute, self.layout, 0, &[self.set], &[]);
            device.cmd_dispatch(commands, count, 1, 1);
        }
        self.gpu.show_to_cpu(commands);
    }
}

fn placing(random: &mut fastrand::Rng) -> Transform {
    let mut vector = || Vec3::from([0; 3].map(|_| random.f32()));
    let turned =
        Transform::at(vector() * 20.0).with_rotation(Quat::from_scaled_axis(vector() * 3.0));
    turned.with_scale(vector() * 3.0 + 0.2)
}

#[test]
fn a_hosts_bounds_are_classified_as_objects_are_and_only_when_they_change() {
    let random = &mut fastrand::Rng::with_seed(6);
    // The twin holds the same zones, and the objects too, for the CPU to answer about.
    let (mut scene, mut twin) = (Scene::new(), Scene::new());
    let mut zones = Vec::new();
    for _ in 0..24 {
        let zone = Zone::new(placing(random), [4.0; 3])
            .with_priority(random.i32(0..3))
            .with_zone_mask(random.u32(1..4));
        let zone = zone.with_look(Look::new(Vec3::ONE).with_light_mask(random.u32(..)));
        zones.push([scene.add(zone.clone()).unwrap(), twin.add(zone).unwrap()]);
    }
    let (cube, material) =
        (twin.add(Mesh::cube()).unwrap(), twin.add(Material::default()).unwrap());
    let add = |_| {
        let zoning = if random.bool() { Zoning::Center } else { Zoning::Touch };
        let object = Object::new(cube, material, placing(random)).with_zoning(zoning);
        twin.add(object.with_zone_mask(random.u32(1..4)).with_light_mask(random.u32(..))).unwrap()
    };
    let objects: [ObjectId; MOST] = std::array::from_fn(add);

    with_gpu(|gpu, device| {
        let (reader, buffer) =
            (Reader::new(gpu), gpu.buffer(&[Bounds::zeroed(); SKIPPED + MOST]).unwrap());
        let offset = size_of::<[Bounds; SKIPPED]>() as u64;
        // SAFETY: the device outlives it, and `frames` is dropped first.
        let mut atmosphere = unsafe { Atmosphere::new(device.host()) }.unwrap();
        let (mut frames, mut queries) = (Frames::new(gpu, 1).unwrap(), Queries::new());

        // Each step's count, the objects that move, the zones that move, and how many are new work.
        for (count, moved, zones_moved, work) in [
            (100, 0..100, 0, 100),
            (100, 0..0, 0, 0),
            (100, 30..50, 0, 20),
            (100, 0..0, 3, 0),
            (256, 90..110, 2, 166),
            (40, 0..0, 1, 0),
            (60, 0..0, 0, 20),
        ] {
            for &object in &objects[moved.start as usize..moved.end as usize] {
                twin.set_transform(object, placing(random)).unwrap();
            }
            for &[zone, its_twin] in &zones[..zones_moved] {
                let place = placing(random);
                scene
                    .edit(zone, |zone| zone.transform = place)
                    .and(twin.edit(its_twin, |zone| zone.transform = place))
                    .unwrap();
            }
            let bounds = twin.iter::<Object>().map(|(_, object)| {
                let bounds =
                    Bounds::new(object.transform, Aabb::centered(Vec3::ONE), object.zoning);
                bounds.with_zone_mask(object.zone_mask).with_light_mask(object.light_mask)
            });
            buffer
                .write(&[Bounds::zeroed(); SKIPPED].into_iter().chain(bounds).collect::<Vec<_>>());

            let bounds = HostBounds::new(buffer.raw, count).with_offset(offset).with_changed(moved);
            let frame = frames.begin().unwrap().with_bounds(bounds);
            // SAFETY: the frame is submitted next.
            let air = unsafe { atmosphere.begin(&frame, &scene) }.unwrap();
            reader.record(frame.commands, air.classifications().unwrap(), count);
            air.finish();
            frames.submit().and_then(|()| frames.wait()).unwrap();
            assert_eq!(atmosphere.stats().classified, work);

            let query = queries.of(&twin);
            let want = objects[..count as usize].iter().map(|&object| {
                let (zone, own) =
                    (query.zone_of(object).unwrap(), twin.get(object).unwrap().light_mask);
                zone.map_or([0, own], |zone| {
                    [zone.index() + 1, own & twin.get(zone).unwrap().look.light_mask]
                })
            });
            let want: Vec<_> = want.collect();
            assert!(want.iter().filter(|[zone, _]| *zone > 0).count() > want.len() / 8);
            assert_eq!(reader.found.read::<[u32; 2]>()[..want.len()], want);
        }

        let good = HostBounds::new(buffer.raw, 8);
        for (field, bounds) in [
            ("bounds.offset", good.clone().with_offset(1)),
            ("bounds.changed", good.clone().with_changed(4..9)),
            ("bounds.count", HostBounds::new(buffer.raw, u32::MAX)),
        ] {
            let frame = frames.begin().unwrap().with_bounds(bounds);
            // SAFETY: nothing is recorded.
            assert_eq!(refused(unsafe { atmosphere.begin(&frame, &scene) }), field);
        }
        let mut rig = Rig::new(gpu, device.host());
        let frame = rig.frames.begin().unwrap().with_bounds(good);
        assert_eq!(refused(rig.record_in(&frame, &scene, &mut [])), "frame.bounds");
    });
}
