//! The layouts that a host's G-buffer may have. Each test's G-buffer is one wall, written by hand.

use zonelight::{
    Canvas, Channel, Fog, GBuffer, Ground, ImageState, Light, LightMask, Look, Material, Mesh,
    NormalEncoding, NormalSpace, Object, Rect, Relief, RenderError, Transform, Zone,
    ash::vk::Format,
    glam::{UVec2, Vec3, Vec4},
};

use crate::{
    rig::{refused, with_gpu},
    wall::{ALBEDO, SIZE, Wall, assert_near, camera, unfogged},
};

#[test]
fn every_normal_encoding_and_channel_lights_alike() {
    let (normal, to_lamp) = (Vec3::new(0.6, 0.48, -0.64), Vec3::new(2.0, 1.0, -2.0) / 3.0);
    let mut scene = unfogged();
    scene.add(Light::directional(-to_lamp).with_intensity(2.0)).unwrap();
    scene.add(Light::point([2.0, 0.0, 0.0]).with_intensity(3.0)).unwrap();
    let lambert = [1.0, -1.0].map(|z| {
        let to_point = Vec3::new(2.0, 0.0, -z);
        let point = 3.0 * normal.dot(to_point.normalize()) * (1.0 - 25.0 / 1e4) / 5.0;
        ALBEDO.truncate() / std::f32::consts::PI * (2.0 * normal.dot(to_lamp) + point)
    });
    let octahedral = |normal: Vec3| {
        let point = normal / normal.abs().element_sum();
        let folded = Vec3::new(1.0 - point.y.abs(), 1.0 - point.x.abs(), 0.0) * point.signum();
        if normal.z < 0.0 { folded } else { point }
    };

    with_gpu(|gpu, device| {
        let mut wall = Wall::new(gpu, device);
        let in_view = camera().rotation.inverse() * normal;
        for (space, normal) in [(NormalSpace::World, normal), (NormalSpace::View, in_view)] {
            for (encoding, stored) in [
                (NormalEncoding::Signed, normal * 3.0),
                (NormalEncoding::Unsigned, normal * 0.5 + 0.5),
                (NormalEncoding::SignedOctahedral, octahedral(normal)),
                (NormalEncoding::UnsignedOctahedral, octahedral(normal) * 0.5 + 0.5),
            ] {
                let gbuffer =
                    wall.unlit(stored).with_normal_encoding(encoding).with_normal_space(space);
                let matte = gbuffer.with_specular(Channel::Constant(0.0));
                assert_near(wall.resolve(&scene, &matte).unwrap(), lambert);
            }
        }

        let (plain, glow) = (wall.unlit(normal), Vec3::new(0.1, 0.0, 0.3));
        let with = |[roughness, metallic, specular]: [Channel; 3]| {
            plain.with_roughness(roughness).with_metallic(metallic).with_specular(specular)
        };
        let want = wall.resolve(&scene, &with([0.5, 0.3, 0.7].map(Channel::Constant))).unwrap();
        assert!(want[0].distance(lambert[0]) > 0.02);
        let packed = wall.floats(Vec4::new(0.7, 9.0, 0.3, 0.5));
        let gbuffer = with([3, 2, 0].map(|component| Channel::Image(packed, component)));
        let gbuffer = gbuffer.with_emissive(wall.floats(glow.extend(0.0)));
        assert_near(wall.resolve(&scene, &gbuffer).unwrap(), want.map(|light| light + glow));

        let rubbish = wall.floats(Vec4::new(f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::NAN));
        let gbuffer = GBuffer::unlit(wall.depth(), rubbish, rubbish).with_emissive(rubbish);
        let got =
            wall.resolve(&scene, &gbuffer.with_roughness(Channel::Image(rubbish, 0))).unwrap();
        assert!(got.iter().all(|light| light.is_finite()), "{got:?}");
    });
}

#[test]
fn zoning_is_by_object_with_an_index_and_by_pixel_without() {
    let mut scene = unfogged();
    let [left, right, elsewhere] = [Vec3::X, Vec3::Y, Vec3::Z];
    for (z, ambient) in [(1.0, left), (-1.0, right), (20.0, elsewhere)] {
        // The wall lies on these zones' faces, and belongs to them because it faces them.
        let zone = Zone::new(Transform::at([1.0, 0.0, z]), [2.0; 3]);
        let look = Look::new(ambient).with_fog(Fog::new(ambient, 0.0, 10.0));
        scene.add(zone.with_look(look)).unwrap();
    }
    let (cube, material) =
        (scene.add(Mesh::cube()).unwrap(), scene.add(Material::default()).unwrap());
    scene.add(Object::new(cube, material, Transform::default())).unwrap();
    let object = scene.add(Object::new(cube, material, Transform::at([1.0, 0.0, 20.0]))).unwrap();
    // The wall is half way into the fog.
    let fogged = |ambient: Vec3| (ambient * ALBEDO.truncate()).midpoint(ambient);

    with_gpu(|gpu, device| {
        let mut wall = Wall::new(gpu, device);
        let gbuffer = wall.unlit(Vec3::X);
        assert_near(wall.resolve(&scene, &gbuffer).unwrap(), [left, right].map(fogged));
        for (index, want) in [(object.index(), [elsewhere; 2]), (object.index() + 1, [left, right])]
        {
            let indices = wall.layer(Format::R16G16_UINT, [7, index as u16], [0; 2]);
            assert_near(
                wall.resolve(&scene, &gbuffer.with_objects((indices, 1))).unwrap(),
                want.map(fogged),
            );
        }
        let lit = GBuffer::lit(wall.depth(), wall.floats(Vec4::splat(4.0)));
        assert_near(
            wall.resolve(&scene, &lit).unwrap(),
            [left, right].map(|fog| fog.midpoint(Vec3::splat(4.0))),
        );

        let mut restated = gbuffer.color;
        restated.after = ImageState::SAMPLED;
        for (field, bad) in [
            ("metallic", gbuffer.with_metallic(Channel::Constant(2.0))),
            ("roughness", gbuffer.with_roughness(Channel::Image(gbuffer.color, 4))),
            ("emissive", gbuffer.with_emissive(restated)),
            ("normals", gbuffer.with_normals(gbuffer.color.with_rect(Rect::new([0, 0], SIZE)))),
        ] {
            assert_eq!(refused(wall.resolve(&scene, &bad)), field);
        }
        assert_eq!(refused(wall.resolve_to(&scene, &gbuffer, &restated)), "target");
        assert_near(wall.resolve(&scene, &gbuffer).unwrap(), [left, right].map(fogged));

        scene.set_mask(LightMask::new(Canvas::new([4, 4]), [4.0, 4.0])).unwrap();
        scene.set_ground(Ground::default().with_relief(Relief::Baked(UVec2::splat(4)))).unwrap();
        let baked = wall.resolve(&scene, &gbuffer);
        assert!(
            matches!(baked, Err(RenderError::Unsupported(text)) if text.contains("baked ground"))
        );
    });
}
