//! Proves that validation is watching, by planting faults that it must report.

use zonelight::{ImageState, RenderError, ash::vk};

use crate::{
    bounds::Reader,
    host::{Context, Gpu},
    rig::{SIZE, UNORM, with_gpu},
};

/// A shader reads what a fill wrote, with no barrier. Layer 1.4 sees it only if it is told to look.
fn race_on_a_buffer(gpu: &Gpu) {
    let (reader, buffer) = (Reader::new(gpu), gpu.buffer(&[0u32; 12]).unwrap());
    let whole = vk::DescriptorBufferInfo::default().buffer(buffer.raw).range(vk::WHOLE_SIZE);
    let record = |commands| {
        // SAFETY: the race decides only a value that nothing uses.
        unsafe { gpu.device.cmd_fill_buffer(commands, buffer.raw, 0, vk::WHOLE_SIZE, 1) };
        reader.record(commands, whole, 1);
    };
    gpu.run(record).unwrap();
}

/// A layout changes while a rendering's writes are still in the cache. Layers before 1.4 miss this.
fn race_on_an_attachment(gpu: &Gpu) {
    let (image, state) = (gpu.image(UNORM, SIZE).unwrap(), ImageState::COLOR_ATTACHMENT);
    let color =
        vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(state.layout);
    let colors = [color.load_op(vk::AttachmentLoadOp::CLEAR)];
    let area = vk::Extent2D { width: SIZE.x, height: SIZE.y };
    let info = vk::RenderingInfo::default()
        .render_area(area.into())
        .layer_count(1)
        .color_attachments(&colors);
    let record = |commands| {
        gpu.transition(commands, &image, ImageState::UNDEFINED, state);
        // SAFETY: the race decides only what the image holds, and nothing reads it.
        unsafe {
            gpu.device.cmd_begin_rendering(commands, &info);
            gpu.device.cmd_end_rendering(commands);
        }
        let unflushed = ImageState { access: vk::AccessFlags2::NONE, ..state };
        gpu.transition(commands, &image, unflushed, ImageState::SAMPLED);
    };
    gpu.run(record).unwrap();
}

/// `ZONELIGHT_TEST_LAYER=1.4` says that the newer layer is meant to be loaded. Without its library
/// on the search path, the system's older one would load in silence.
#[test]
fn planted_hazards_are_reported_to_the_tests_and_to_the_examples() {
    let is_newer = std::env::var("ZONELIGHT_TEST_LAYER").is_ok_and(|layer| layer == "1.4");
    let races: [fn(&Gpu); 2] = [race_on_a_buffer, race_on_an_attachment];
    for race in &races[..if is_newer { 2 } else { 1 }] {
        with_gpu(|gpu, device| {
            race(gpu);
            let Err(RenderError::Validation(messages)) = device.check() else {
                panic!("the validation layer missed a hazard");
            };
            assert!(
                messages.iter().all(|text| text.replace('-', "_").contains("_AFTER_WRITE")),
                "{messages:?}"
            );
        });
        let context = Context::new(true).unwrap();
        race(&context.gpu());
        assert_ne!(context.close(), 0);
    }
}
