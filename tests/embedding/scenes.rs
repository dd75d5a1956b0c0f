//! Small worlds that several tests draw.

use zonelight::{
    AlphaMode, Camera, Canvas, DefaultZone, Fog, GroundFog, Haze, Light, LightMask, Look, Material,
    Mesh, Object, Occlusion, Prism, Probes, Quality, Scene, Settings, Shape, TexelFormat, Texture,
    Tonemap, Transform, Zone, ZoneShape, Zoning, glam::Vec3,
};

use crate::host::{Form, Prop};

pub const NEAR: f32 = 0.5;
pub const FAR: f32 = 60.0;
pub const FOV: f32 = 0.9;

pub fn camera() -> Camera {
    let camera = Camera::looking_at([1.0, 4.0, 9.0], [0.0, 1.0, 0.0]).with_near(NEAR).with_far(FAR);
    camera.with_projection(zonelight::Projection::Perspective(FOV))
}

/// A floor that is zoned by pixel, and things that each lie in one zone.
pub fn props() -> Vec<Prop> {
    let floor = Prop::new(Form::Cube, [0.0, -0.5, 0.0], [30.0, 1.0, 30.0], Material::new([0.5; 3]));
    let brass = Material::new([0.9, 0.7, 0.3]).with_metallic(1.0).with_roughness(0.6);
    let ember = Material::new([0.2; 3]).with_emissive([0.6, 0.1, 0.0]);
    let pillar =
        Prop::new(Form::Column, [1.4, 1.5, -2.0], [1.6, 3.0, 1.6], Material::new([0.8; 3]));
    vec![
        Prop { zoning: Zoning::Pixel, ..floor },
        Prop::new(Form::Cube, [-2.0, 1.0, 1.0], [3.0, 2.0, 2.0], Material::new([0.7, 0.7, 0.8])),
        Prop::new(Form::Sphere, [1.0, 1.2, 2.5], [2.0; 3], brass),
        Prop::new(Form::Cone, [4.5, 1.0, 0.0], [2.0; 3], ember),
        Prop { zoning: Zoning::Touch, ..pillar },
    ]
}

/// A sun and two zones, with no objects. Its shaders are quick to compile.
pub fn plain() -> Scene {
    let mut scene = Scene::new();
    let settings = Settings::default().with_antialias(false).with_tonemap(Tonemap::None);
    scene.set_settings(settings.with_quality(Quality::Low).with_shadow_distance(30.0)).unwrap();
    let open = Look::new([0.15; 3]).with_fog(Fog::new([0.3, 0.4, 0.6], 5.0, 40.0));
    scene.set_default_zone(DefaultZone::new(open)).unwrap();
    for (x, ambient) in [(-4.5, [0.5, 0.1, 0.1]), (5.0, [0.1, 0.5, 0.1])] {
        let look = Look::new(ambient).with_fog(Fog::new(ambient, 4.0, 30.0));
        scene
            .add(Zone::new(Transform::at([x, 2.0, 0.0]), [6.0, 5.0, 8.0]).with_look(look))
            .unwrap();
    }
    scene.add(Light::directional([-1.0, -1.5, 0.6]).with_intensity(1.5)).unwrap();
    scene
}

/// Adds a lamp that one zone keeps out, haze, and a painted mask with ground fog.
pub fn misty() -> Scene {
    let mut scene = plain();
    scene.set_settings(scene.settings().with_tonemap(Tonemap::Neutral).with_exposure(1.2)).unwrap();
    scene.add(Light::point([0.0, 2.5, 4.0]).with_intensity(12.0).with_light_mask(1)).unwrap();
    let smoke = Look::new([0.1, 0.1, 0.4]).with_haze(Haze::new([0.5, 0.3, 0.6], 0.2));
    let smoke =
        Zone::new(Transform::at([-3.0, 1.0, 4.5]), [3.0; 3]).with_look(smoke.with_light_mask(2));
    scene.add(smoke.with_priority(1)).unwrap();
    let mask = LightMask::new(Canvas::new([32, 32]), [32.0, 32.0]).with_fill(0.4);
    scene.set_mask(mask.with_ground_fog(GroundFog::new([0.1, 0.15, 0.3], 0.8, 1.0))).unwrap();
    scene.add(Shape::circle([0.0, 1.0], 5.0)).unwrap();
    scene
}

/// Adds a lamp, in haze that takes light: a column of it that fades, and an L-shaped bank.
pub fn glowing() -> Scene {
    let mut scene = plain();
    scene.add(Light::point([0.0, 2.5, 4.0]).with_intensity(30.0)).unwrap();
    let haze = Haze::new(Vec3::ZERO, 0.15).with_scatter([0.9; 3]).with_anisotropy(0.3);
    let column =
        Zone::new(Transform::at([0.0, 2.0, 4.0]), [5.0; 3]).with_shape(ZoneShape::Cylinder);
    scene.add(column.with_look(Look::new([0.1; 3]).with_haze(haze.with_blend(1.0)))).unwrap();
    let plan = [[2.0, 6.0], [6.0, 6.0], [6.0, -3.0], [4.0, -3.0], [4.0, 2.0], [2.0, 2.0]];
    let bank = Zone::shaped(Transform::default(), Prism::new(plan, [-1.0, 2.2]).unwrap());
    scene.add(bank.with_look(Look::new([0.2; 3]).with_haze(haze))).unwrap();
    scene
}

/// Adds ambient occlusion, and probes that are yet to be baked.
pub fn bouncing() -> Scene {
    let mut scene = plain();
    scene.set_settings(scene.settings().with_occlusion(Occlusion::new(1.5, 1.0))).unwrap();
    let yard = Zone::new(Transform::at([0.0, 2.0, 1.0]), [9.0, 4.5, 9.0]).with_priority(1);
    scene.add(yard.with_probes(Probes::new(1.5).with_rays(512))).unwrap();
    scene
}

pub fn with_props(mut scene: Scene) -> Scene {
    Prop::add_all(&props(), &mut scene, true).unwrap();
    scene
}

/// Holds memory for every use: shadows of both kinds, textures of every kind, a mask, and bloom.
pub fn lavish() -> Scene {
    let mut scene = with_props(plain());
    scene.set_settings(scene.settings().with_bloom(0.1).with_antialias(true)).unwrap();
    let (sun, _) = scene.iter::<Light>().next().unwrap();
    scene.edit(sun, |sun| sun.shadows = true).unwrap();
    scene
        .add(Light::spot([0.0, 5.0, 3.0], Vec3::NEG_Y).with_intensity(30.0).with_shadows(true))
        .unwrap();
    scene.set_mask(LightMask::new(Canvas::new([16, 16]), [32.0, 32.0])).unwrap();
    scene.add(Shape::circle([0.0, 1.0], 5.0)).unwrap();

    let texels = [40u8, 250, 120, 200, 90, 160];
    let zones: Vec<_> = scene.iter::<Zone>().map(|(zone, _)| zone).collect();
    let textures = [
        Texture::cube(1, TexelFormat::R8, &texels),
        Texture::volume([1, 2, 3], TexelFormat::R8, &texels),
    ];
    for (zone, texture) in zones.into_iter().zip(textures) {
        let texture = scene.add(texture.unwrap()).unwrap();
        scene.edit(zone, |zone| zone.look.texture = Some(texture)).unwrap();
    }
    let stripes = scene.add(Texture::flat([3, 2], TexelFormat::R8, &texels).unwrap()).unwrap();
    let cube = scene.add(Mesh::cube()).unwrap();
    for (x, mode) in [(-1.0, AlphaMode::Opaque), (2.5, AlphaMode::Blend)] {
        let material =
            Material::default().with_color_map(stripes).with_alpha_mode(mode).with_alpha(0.5);
        let material = scene.add(material).unwrap();
        scene.add(Object::new(cube, material, Transform::at([x, 1.0, 5.0]))).unwrap();
    }
    scene
}
