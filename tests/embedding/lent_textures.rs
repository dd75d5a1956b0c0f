//! A host's images as a material's texture, a zone's, the sky and the ground.

use zonelight::{
    Canvas, DefaultZone, Explored, Ground, GroundFog, HeightMap, HostTexture, ImageState,
    LightMask, Material, Object, Queries, Rect, Relief, RenderError, Scene, SceneError, Shape,
    TexelFormat, Texture, TextureId, TextureKind, Zone,
    ash::{Device, vk},
    bake::{Bake, BakeOptions},
    glam::UVec3,
};

use crate::{
    host::Gpu,
    rig::{Rig, SAME, SIZE, UNORM, assert_differ, refused, with_gpu},
    scenes,
};

/// Makes an image of an `Rgba8` texture's texels, ready for shaders.
fn upload(gpu: &Gpu, texture: &Texture, format: vk::Format) -> HostTexture {
    use vk::ImageUsageFlags as Usage;
    let (device, size) = (&gpu.device, texture.size());
    let (kind, depth, layers) = match texture.kind() {
        TextureKind::Volume => (vk::ImageType::TYPE_3D, size.z, 1),
        _ => (vk::ImageType::TYPE_2D, 1, size.z),
    };
    let extent = vk::Extent3D { width: size.x, height: size.y, depth };
    let info = vk::ImageCreateInfo::default()
        .image_type(kind)
        .format(format)
        .extent(extent)
        .mip_levels(1)
        .array_layers(layers)
        .samples(vk::SampleCountFlags::TYPE_1)
        .usage(Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
    let color = vk::ImageAspectFlags::COLOR;
    let range =
        vk::ImageSubresourceRange::default().aspect_mask(color).level_count(1).layer_count(layers);
    let parts = vk::ImageSubresourceLayers::default().aspect_mask(color).layer_count(layers);
    let region = vk::BufferImageCopy::default().image_subresource(parts).image_extent(extent);
    let texels = gpu.buffer(texture.bytes()).unwrap();
    // SAFETY: the descriptions are complete, and the buffer holds every texel.
    unsafe {
        let image = gpu.keep(device.create_image(&info, None).unwrap(), Device::destroy_image);
        let needs = device.get_image_memory_requirements(image);
        let memory = gpu.allocate(needs, vk::MemoryPropertyFlags::DEVICE_LOCAL).unwrap();
        device.bind_image_memory(image, memory, 0).unwrap();
        let filled = ImageState::TRANSFER_DESTINATION;
        let fill = gpu.run(|commands| {
            gpu.transition_range(commands, (image, range), ImageState::UNDEFINED, filled);
            device.cmd_copy_buffer_to_image(commands, texels.raw, image, filled.layout, &[region]);
            gpu.transition_range(commands, (image, range), filled, ImageState::SAMPLED);
        });
        fill.unwrap();
        let view = (texture.kind() == TextureKind::Flat).then(|| {
            let info = vk::ImageViewCreateInfo::default().image(image).format(format);
            let info = info.view_type(vk::ImageViewType::TYPE_2D).subresource_range(range);
            gpu.keep(device.create_image_view(&info, None).unwrap(), Device::destroy_image_view)
        });
        let reds = texture.bytes().iter().step_by(4).map(|&red| f32::from(red) / 255.0);
        let reds = [reds.clone().fold(1.0, f32::min), reds.fold(0.0, f32::max)];
        HostTexture::new(image, view.unwrap_or_default(), format).with_reds(reds)
    }
}

fn noise(kind: TextureKind, seed: u64) -> Texture {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut texels = |count| Vec::from_iter((0..count).map(|_| random.u32(..) | 0xFF00_0000));
    match kind {
        TextureKind::Flat => Texture::flat([4, 3], TexelFormat::Rgba8, &texels(12)),
        TextureKind::Cube => Texture::cube(2, TexelFormat::Rgba8, &texels(24)),
        _ => Texture::volume([2, 3, 2], TexelFormat::Rgba8, &texels(12)),
    }
    .unwrap()
}

struct Use {
    name: &'static str,
    kind: TextureKind,
    format: vk::Format,
    apply: fn(&mut Scene, TextureId),
}

const COLOR: vk::Format = vk::Format::R8G8B8A8_SRGB;
const USES: [Use; 5] = [
    Use { name: "material", kind: TextureKind::Flat, format: COLOR, apply: on_the_floor },
    Use { name: "cube", kind: TextureKind::Cube, format: COLOR, apply: in_the_zones },
    Use { name: "volume", kind: TextureKind::Volume, format: COLOR, apply: in_the_zones },
    Use { name: "sky", kind: TextureKind::Cube, format: COLOR, apply: as_the_sky },
    Use { name: "ground", kind: TextureKind::Flat, format: UNORM, apply: under_fog },
];

fn on_the_floor(scene: &mut Scene, texture: TextureId) {
    let floor = scene.iter::<Object>().next().unwrap().1.material;
    scene.replace(floor, Material::default().with_color_map(texture)).unwrap();
}

fn in_the_zones(scene: &mut Scene, texture: TextureId) {
    for zone in Vec::from_iter(scene.iter::<Zone>().map(|(zone, _)| zone)) {
        let lit = |zone: &mut Zone| {
            zone.look = zone.look.with_texture(texture).with_texture_lighting(true)
        };
        scene.edit(zone, lit).unwrap();
    }
}

fn as_the_sky(scene: &mut Scene, texture: TextureId) {
    let look = scene.default_zone().look.with_texture(texture);
    scene.set_default_zone(DefaultZone::new(look).with_sky(true)).unwrap();
}

fn under_fog(scene: &mut Scene, texture: TextureId) {
    let fog = GroundFog::new([0.1, 0.15, 0.6], 0.8, 0.5);
    scene.set_mask(LightMask::new(Canvas::new([16; 2]), [32.0; 2]).with_ground_fog(fog)).unwrap();
    let hills = HeightMap::new(texture, [16.0; 2]).with_scale(2.5);
    scene.set_ground(Ground::default().with_relief(Relief::Map(hills))).unwrap();
}

fn using(texture: Texture, apply: fn(&mut Scene, TextureId)) -> (Scene, TextureId) {
    let mut scene = scenes::with_props(scenes::plain());
    let texture = scene.add(texture).unwrap();
    apply(&mut scene, texture);
    (scene, texture)
}

fn lend(
    rig: &mut Rig<'_>,
    scene: &Scene,
    id: TextureId,
    image: HostTexture,
) -> Result<(), RenderError> {
    // SAFETY: the image is ready for shaders, and lives as long as the device.
    unsafe { rig.renderer.lend_texture(scene, id, image) }
}

#[test]
fn a_lent_image_draws_as_the_same_texels_of_the_scenes_own() {
    with_gpu(|gpu, device| {
        let [mut rig, mut other] = [(); 2].map(|()| Rig::new(gpu, device.host()));
        let image = gpu.image(UNORM, SIZE).unwrap();
        for Use { name, kind, format, apply } in USES {
            let lent = Texture::lent(kind, noise(kind, 0).size()).unwrap();
            let (mut scene, id) = using(lent.clone(), apply);
            let without = rig.render(&scene, scenes::camera(), &image);
            assert_eq!(rig.renderer.stats().missing_textures, [id]);

            let mut last = without.clone();
            for seed in [1, 2] {
                let texture = noise(kind, seed);
                lend(&mut rig, &scene, id, upload(gpu, &texture, format)).unwrap();
                let got = rig.render(&scene, scenes::camera(), &image);
                let want = other.render(&using(texture, apply).0, scenes::camera(), &image);
                SAME.assert(&format!("lent-{name}-{seed}"), &got, &want);
                assert!(rig.renderer.stats().missing_textures.is_empty());
                assert_differ(&got, &std::mem::replace(&mut last, want));
            }

            // It outlasts a frame that is thrown away, and a texture of the scene's can take over.
            rig.renderer.abandon();
            SAME.assert(name, &rig.render(&scene, scenes::camera(), &image), &last);
            scene.replace(id, noise(kind, 3)).unwrap();
            let want = other.render(&scene, scenes::camera(), &image);
            SAME.assert(name, &rig.render(&scene, scenes::camera(), &image), &want);
            scene.replace(id, lent).unwrap();
            SAME.assert(name, &rig.render(&scene, scenes::camera(), &image), &without);
            assert_eq!(rig.renderer.stats().missing_textures, [id]);
        }
    });
}

#[test]
fn whatever_needs_a_lent_textures_texels_refuses_it_or_goes_without() {
    let field = |result: Result<_, SceneError>| refused::<()>(result.map_err(RenderError::from));
    let flat = || Texture::lent(TextureKind::Flat, [4, 3, 1]).unwrap();
    let (mut scene, id) = using(flat(), under_fog);
    assert_eq!(field(scene.write_texture(id, Rect::new([0, 0], [1, 1]), &[0u32])), "texture");
    assert_eq!(field(scene.edit_mask(|mask| mask.sun_map = Some(id))), "sun_map");
    assert_eq!(field(scene.edit_mask(|mask| mask.source = id.into())), "texture");
    assert_eq!(field(flat().to_distance([1.0; 2]).map(drop)), "texture");
    let memory = scene.add(Texture::blank([4, 3], TexelFormat::R8).unwrap()).unwrap();
    scene.edit_mask(|mask| mask.explored = Some(Explored::new(memory, [8.0; 2]))).unwrap();
    assert_eq!(field(scene.replace(memory, flat()).map(drop)), "texture");
    for (kind, size) in [
        (TextureKind::Flat, [4, 4, 2]),
        (TextureKind::Cube, [4, 2, 6]),
        (TextureKind::Volume, [0; 3]),
    ] {
        assert_eq!(field(Texture::lent(kind, UVec3::from(size)).map(drop)), "texture.size");
    }

    scene.add(Shape::circle([0.0; 2], 5.0).with_terrain(true)).unwrap();
    assert_eq!(Queries::new().of(&scene).lit([3.0, 0.0]), Some(1.0));
    let (lit, _) = using(Texture::lent(TextureKind::Volume, [2; 3]).unwrap(), in_the_zones);
    assert_eq!(Queries::new().of(&lit).look_at([5.0, 2.0, 0.0]).ambient.y, 0.5);
    assert!(Bake::default().trace_probes(&lit, BakeOptions::default()).is_err());

    with_gpu(|gpu, device| {
        let mut rig = Rig::new(gpu, device.host());
        let image = upload(gpu, &noise(TextureKind::Flat, 0), UNORM);
        assert_eq!(refused(lend(&mut rig, &scene, memory, image)), "texture");
        assert_eq!(refused(lend(&mut rig, &scene, id, image.with_reds([1.0, 0.0]))), "reds");
    });
}

#[test]
fn a_texture_that_is_replaced_before_any_frame_ends_its_loan() {
    let kind = TextureKind::Cube;
    with_gpu(|gpu, device| {
        let [mut rig, mut fresh] = [(); 2].map(|()| Rig::new(gpu, device.host()));
        let image = gpu.image(UNORM, SIZE).unwrap();
        let lent = || Texture::lent(kind, [2, 2, 6]).unwrap();
        let host = upload(gpu, &noise(kind, 1), vk::Format::R8G8B8A8_SRGB);
        let (mut scene, mut sky) = using(lent(), as_the_sky);
        // In a renderer's first frame, and in a later one.
        for seed in [2, 3] {
            lend(&mut rig, &scene, sky, host).unwrap();
            scene.replace(sky, noise(kind, seed)).unwrap();
            let got = rig.render(&scene, scenes::camera(), &image);
            SAME.assert("replaced-loan", &got, &fresh.render(&scene, scenes::camera(), &image));
            sky = scene.add(lent()).unwrap();
            as_the_sky(&mut scene, sky);
        }
    });
}
