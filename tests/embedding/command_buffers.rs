//! Engines that record on many threads: secondary command buffers, and the update apart from the
//! views.

use zonelight::{
    AlphaMode, HostDraws, ImageState, Light, LightMask, MaskSource, Material, Rect, Stage,
    StageKind,
    ash::{Device, vk},
};

use crate::{
    host::{Form, Frames, Gpu, Prop},
    host_draws::{Draws, hidden_in},
    rig::{Rig, SIZE, UNORM, assert_differ, image_of, picture, view_into, with_gpu},
    scenes,
};

/// Records another's draws into a secondary command buffer for each stage.
struct InSecondaries<'a> {
    gpu: &'a Gpu,
    pool: vk::CommandPool,
    draws: Draws<'a>,
    /// The kind of stage that it draws into as usual.
    inline: Option<StageKind>,
}

impl HostDraws for InSecondaries<'_> {
    fn uses_secondaries(&self, kind: StageKind) -> bool {
        Some(kind) != self.inline
    }

    fn record(&mut self, stage: &Stage) {
        if !self.uses_secondaries(stage.kind) {
            return self.draws.record(stage);
        }
        let device = &self.gpu.device;
        let wanted = vk::CommandBufferAllocateInfo::default()
            .command_pool(self.pool)
            .level(vk::CommandBufferLevel::SECONDARY)
            .command_buffer_count(1);
        let mut rendering = stage.kind.inheritance();
        let inherited = vk::CommandBufferInheritanceInfo::default().push_next(&mut rendering);
        let begin = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::RENDER_PASS_CONTINUE)
            .inheritance_info(&inherited);
        // SAFETY: the descriptions are complete, and the stage's rendering is open.
        unsafe {
            let mut secondary = *stage;
            secondary.commands = device.allocate_command_buffers(&wanted).unwrap()[0];
            device.begin_command_buffer(secondary.commands, &begin).unwrap();
            self.gpu.confine(secondary.commands, Rect::new([0, 0], stage.size));
            self.draws.record(&secondary);
            device.end_command_buffer(secondary.commands).unwrap();
            device.cmd_execute_commands(stage.commands, &[secondary.commands]);
        }
    }
}

#[test]
fn draws_in_secondary_command_buffers_give_the_same_picture() {
    let mut scene = scenes::plain();
    let (sun, _) = scene.iter::<Light>().next().unwrap();
    scene.edit(sun, |sun| sun.shadows = true).unwrap();
    scene.add(Light::point([-1.0, 4.0, -1.0]).with_intensity(40.0).with_shadows(true)).unwrap();
    // The scene draws in each stage too, and the host's part must neither clear nor hide that.
    let mut props = scenes::props();
    let hosts = props.split_off(2);
    let glass = Material::new([0.1, 0.3, 0.9]).with_alpha(0.5).with_alpha_mode(AlphaMode::Blend);
    let pane = |x| Prop::new(Form::Cube, [x, 1.5, 3.5], [2.5, 2.5, 0.2], glass);
    props.push(pane(-2.0));
    Prop::add_all(&props, &mut scene, true).unwrap();

    with_gpu(|gpu, device| {
        let (solids, panes) =
            (hidden_in(gpu, &mut scene, &hosts), hidden_in(gpu, &mut scene, &[pane(3.0)]));
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(gpu.family);
        // SAFETY: the description is complete.
        let pool = unsafe { gpu.device.create_command_pool(&info, None) }.unwrap();
        let pool = gpu.keep(pool, Device::destroy_command_pool);
        let (mut rig, image) = (Rig::new(gpu, device.host()), gpu.image(UNORM, SIZE).unwrap());
        let stages = [
            (StageKind::GBuffer, &solids, &[][..]),
            (StageKind::Blended, &panes, &["BLENDED"]),
            (StageKind::SunShadow, &solids, &[]),
            (StageKind::LocalShadow, &solids, &[]),
        ];
        let mut draws = Draws::new(&rig, &scene, &stages);
        let without = rig.render(&scene, scenes::camera(), &image);
        let mut render = |host: &mut dyn HostDraws| {
            rig.draw(&scene, &mut [view_into(scenes::camera(), &image).with_host_draws(host)]);
            picture(gpu, &image)
        };
        let want = render(&mut draws);
        assert_differ(&without, &want);

        let mut host = InSecondaries { gpu, pool, draws, inline: None };
        assert_eq!(render(&mut host).bytes(), want.bytes());
        host.inline = Some(StageKind::GBuffer);
        assert_eq!(render(&mut host).bytes(), want.bytes());
    });
}

#[test]
fn the_update_can_be_submitted_before_the_views_and_before_the_hosts_mask_is_drawn() {
    let mut scene = scenes::with_props(scenes::plain());
    scene.set_mask(LightMask::new(MaskSource::Host, [16.0; 2])).unwrap();
    with_gpu(|gpu, device| {
        let mask = image_of(gpu, vk::Format::R8_UNORM, [2, 1].into(), |at| at.x as u8 * 255);
        let (written, drawn) = (ImageState::TRANSFER_DESTINATION, ImageState::COLOR_ATTACHMENT);
        let image = gpu.image(UNORM, SIZE).unwrap();
        let view = || [view_into(scenes::camera(), &image)];

        let mut whole = Rig::new(gpu, device.host());
        let frame = whole.frames.begin().unwrap().with_mask(mask.lend(written, written));
        whole.record_in(&frame, &scene, &mut view()).unwrap();
        whole.frames.submit().unwrap();
        let want = picture(gpu, &image);

        let (mut rig, mut updates) = (Rig::new(gpu, device.host()), Frames::new(gpu, 1).unwrap());
        let update = updates.begin().unwrap().commands;
        let frame = rig.frames.begin().unwrap().with_update_commands(update);
        rig.record_in(&frame.with_mask(mask.lend(drawn, written)), &scene, &mut view()).unwrap();
        updates.submit().unwrap();
        updates.wait().unwrap();

        // The objects have their zones already, and the picture is still to come.
        let found = rig.renderer.classifications().unwrap();
        let zones = gpu.buffer(&vec![0u32; found.range as usize / 4]).unwrap();
        let copy = vk::BufferCopy::default().src_offset(found.offset).size(found.range);
        let between = gpu.run(|commands| {
            // SAFETY: both buffers hold the range.
            unsafe { gpu.device.cmd_copy_buffer(commands, found.buffer, zones.raw, &[copy]) };
            gpu.show_to_cpu(commands);
            gpu.transition(commands, &mask, written, drawn);
        });
        between.unwrap();
        assert!(zones.read::<zonelight::Classification>().iter().any(|it| it.zone != 0));
        rig.frames.submit().unwrap();
        assert_eq!(picture(gpu, &image).bytes(), want.bytes());
    });
}
