//! Zones, the mask and the air over a host's G-buffer, and a host's compute shader that reads them.

use zonelight::{
    Aabb, Atmosphere, Bounds, Camera, Channel, Classification, DebugView, DefaultZone, Fog,
    GBuffer, Ground, HostBounds, ImageState, Light, LightMask, Look, MaskSource, NormalEncoding,
    NormalSpace, Scene, TexelFormat, Texture, Transform, Zone, Zoning,
    ash::vk::{self, Format},
    glam::{Vec3, Vec4},
};

use crate::{
    Result, assert_near,
    engine::{Engine, SIDE},
    linear_output, with_device,
};

const EYE: [f32; 3] = [0.0, 0.0, 4.0];
const AMBIENT: [f32; 3] = [0.8, 0.4, 0.2];
const VOLUME: [f32; 3] = [0.25, 0.5, 0.75];
const CUBE: [f32; 3] = [0.5, 0.25, 1.0];
/// Too far away to light anything.
const LAMP: [f32; 3] = [50.0, 60.0, 70.0];
/// The share of the host's mask that is lit.
const LIT: f32 = 0.5;

/// A room with blue fog that is half closed at the origin, as seen from the eye.
fn room() -> Result<Scene> {
    let texel = |color: [f32; 3]| Vec3::from(color).extend(1.0);
    let mut scene = Scene::new();
    scene.set_settings(linear_output())?;
    let cube = scene.add(Texture::cube(1, TexelFormat::Rgba32Float, &[texel(CUBE); 6])?)?;
    scene.set_default_zone(DefaultZone::new(Look::new([0.0; 3]).with_texture(cube)))?;
    let volume = Texture::volume([1, 1, 1], TexelFormat::Rgba32Float, &[texel(VOLUME)])?;
    let look = Look::new(AMBIENT)
        .with_fog(Fog::new([0.0, 0.0, 1.0], 2.0, 6.0))
        .with_light_mask(0b0110)
        .with_texture(scene.add(volume)?);
    scene.add(Zone::new(Transform::default(), [20.0; 3]).with_look(look))?;
    scene.add(Light::point(LAMP))?;
    scene.set_ground(Ground::new(-3.0))?;
    scene.set_mask(LightMask::new(MaskSource::Host, [40.0, 40.0]).with_fill(0.5))?;
    Ok(scene)
}

#[test]
fn it_classifies_a_hosts_bounds_and_resolves_its_gbuffer() -> Result {
    with_device(|device| {
        let scene = room()?;
        let mut engine = Engine::new(device);
        // SAFETY: the device outlives it, and each frame is waited for.
        let mut atmosphere = unsafe { Atmosphere::new(device.host()) }?;

        let bounds = [0.0, 100.0].map(|x| {
            Bounds::new(Transform::at([x, 0.0, 0.0]), Aabb::centered([1.0; 3]), Zoning::Center)
                .with_zone_mask(1)
                .with_light_mask(0b0011)
                .with_shadow_mask(0b1000)
        });
        let bounds = engine.buffer(&bounds)?;
        let bounds = HostBounds::new(bounds.raw, 2).with_offset(0).with_changed(0..2);
        let found = engine.buffer(&[0u8; 2 * size_of::<Classification>()])?;
        let answers = engine.buffer(&[Vec4::ZERO; 12])?;
        let (answers_layout, answers_set) = engine.storage_set(&answers)?;
        let layout =
            engine.pipeline_layout(&[answers_layout, atmosphere.descriptor_set_layout()])?;
        let probe = engine.compute_pipeline(layout, include_str!("shaders/probe.comp"))?;

        let depth = engine.image(Format::D32_SFLOAT)?;
        let albedo = engine.image(Format::R8G8B8A8_UNORM)?;
        let normals = engine.image(Format::R16G16B16A16_SFLOAT)?;
        let mask = engine.image(Format::R16_SFLOAT)?;
        let target = engine.image(Format::R32G32B32A32_SFLOAT)?;
        let pixels = engine.buffer(&[Vec4::ZERO; (SIDE * SIDE) as usize])?;
        let [from, to] = [ImageState::TRANSFER_DESTINATION, ImageState::SAMPLED];
        let gbuffer =
            GBuffer::unlit(depth.lend(from, to), albedo.lend(from, to), normals.lend(from, to))
                .with_normal_encoding(NormalEncoding::Unsigned)
                .with_normal_space(NormalSpace::View)
                .with_roughness(Channel::Image(albedo.lend(from, to), 3))
                .with_metallic(Channel::Constant(0.0))
                .with_specular(Channel::Constant(0.0))
                .with_debug_view(DebugView::Final);
        let lit = GBuffer::lit(gbuffer.depth, gbuffer.color)
            .with_normals(normals.lend(from, to))
            .with_emissive(gbuffer.color)
            .with_objects((gbuffer.color, 0));
        assert!(lit.lit && !gbuffer.lit);

        let camera = Camera::looking_at(EYE, [0.0; 3]).with_far(100.0);
        device.run(1, |frame| {
            let commands = frame.commands;
            engine.clear(commands, &mask, [LIT; 4]);
            let frame = frame.clone().with_bounds(bounds).with_mask(mask.lend(from, to));
            let raw = &engine.device;
            // SAFETY: the frame is recording, and each image and buffer is as described.
            unsafe {
                let mut air = atmosphere.begin(&frame, &scene)?;
                let source = air.classifications().expect("there are objects");
                let region = vk::BufferCopy::default().src_offset(source.offset).size(2 * 48);
                raw.cmd_copy_buffer(commands, source.buffer, found.raw, &[region]);

                let mut view = air.view(&camera, [SIDE; 2])?;
                assert_eq!(view.features() & !Atmosphere::features(&scene), 0);
                let point = vk::PipelineBindPoint::COMPUTE;
                let sets = [answers_set, view.descriptor_set()];
                raw.cmd_bind_pipeline(commands, point, probe);
                raw.cmd_bind_descriptor_sets(commands, point, layout, 0, &sets, &[]);
                raw.cmd_dispatch(commands, 1, 1, 1);

                // A white wall through the origin.
                let wall = view.clip_from_offset().project_point3(-Vec3::from(EYE));
                engine.clear(commands, &depth, [wall.z; 4]);
                engine.clear(commands, &albedo, [1.0; 4]);
                engine.clear(commands, &normals, [0.5, 0.5, 1.0, 0.0]);
                let lent = target.lend(ImageState::UNDEFINED, ImageState::TRANSFER_SOURCE);
                view.resolve(&gbuffer, &lent)?;
                air.finish();
            }
            engine.copy_out(commands, &target, &pixels);
            engine.show_to_cpu(commands);
            Ok(())
        })?;

        let [inside, outside] = found.read::<Classification>()[..] else { unreachable!() };
        assert_eq!([inside.zone, inside.light_mask, inside.shadow_mask], [1, 0b0010, 0b1000]);
        assert_eq!([outside.zone, outside.light_mask], [0, 0b0011]);

        let fill = 0.5 + 0.5 * LIT;
        let through_haze = (-1.0f32).exp();
        let expected = [
            EYE,
            [SIDE as f32, SIDE as f32, 100.0],
            AMBIENT,
            [1.0, 0.0, 1.0],
            [1.0, -10.0, 10.0],
            VOLUME,
            CUBE,
            CUBE,
            [LIT, fill, 3.0],
            LAMP,
            [0.5, through_haze, 1.0 - through_haze],
            CUBE,
        ];
        for (answer, want) in answers.read::<Vec4>().into_iter().zip(expected) {
            assert_near(answer.truncate(), want);
        }
        let middle = pixels.read::<Vec4>()[(SIDE * SIDE / 2 + SIDE / 2) as usize];
        assert_near(middle.truncate(), (Vec3::from(AMBIENT) * fill).lerp(Vec3::Z, 0.5));

        // SAFETY: that frame has finished.
        unsafe { atmosphere.collect(1) }?;
        assert_eq!(atmosphere.stats().classified, 2);
        assert!(atmosphere.classifications().is_some());
        atmosphere.abandon();
        Ok(atmosphere.prepare(&Scene::new(), Format::R8G8B8A8_SRGB)?)
    })
}
