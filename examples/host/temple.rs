//! The examples' world: a temple at dusk, at the end of a lantern-lit path through ground fog.

use zonelight::{
    Billow, Boundary, Canvas, DefaultZone, FillLight, Fog, GroundFog, Light, LightMask, Look,
    Material, Scene, Settings, Shape, TexelFormat, Texture, Tonemap, Transform, Zone, Zoning,
    glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec2, vec3},
};

use super::{Form, Prop, Result};

/// The middle of the temple's floor, and of a grove on the left.
pub const HALL: Vec3 = vec3(0.0, 1.2, -16.0);
pub const GROVE: Vec3 = vec3(-11.0, 0.0, -3.0);
const TO_SUN: Vec3 = vec3(-0.72, 0.2, -0.66);
const FLAME: Vec3 = vec3(1.0, 0.5, 0.16);
const CRYSTAL: Vec3 = vec3(0.1, 0.9, 0.75);

fn lanterns() -> impl Iterator<Item = Vec2> {
    [-6.0, 0.0, 6.0].into_iter().flat_map(|z| [vec2(-2.2, z), vec2(2.2, z)])
}

/// The zones, the lights and the mask, with no objects.
pub fn atmosphere() -> Result<Scene> {
    let mut scene = Scene::new();
    scene.set_settings(
        Settings::default()
            .with_tonemap(Tonemap::Shoulder)
            .with_bloom(0.06)
            .with_shadow_distance(70.0),
    )?;
    let dusk = Look::new([0.06, 0.08, 0.2]).with_fog(Fog::new([0.06, 0.06, 0.16], 15.0, 110.0));
    let sky = scene.add(cube(64, sky)?)?;
    scene.set_default_zone(DefaultZone::new(dusk.with_texture(sky)).with_sky(true))?;
    let sun = Light::directional(-TO_SUN).with_color([1.0, 0.55, 0.35]).with_intensity(2.5);
    scene.add(sun.with_shadows(true))?;

    let lit_by = |ambient| Look::new(ambient).with_fog(dusk.fog);
    let hall = Zone::new(Transform::at(HALL + Vec3::Y * 2.5), [7.0, 5.0, 9.0]).with_name("hall");
    scene.add(hall.with_look(lit_by(FLAME * 0.5)).with_blend(1.5).with_sheltered(true))?;
    let flame = Light::point(HALL + Vec3::Y * 1.9).with_color(FLAME).with_intensity(60.0);
    scene.add(flame.with_range(16.0).with_shadows(true))?;
    let grove = Zone::new(Transform::at(GROVE), [5.0, 8.0, 5.0]).with_name("grove");
    scene.add(grove.with_look(lit_by(CRYSTAL * 0.3)).with_blend(3.0))?;
    scene.add(Light::point(GROVE + Vec3::Y * 3.0).with_color(CRYSTAL).with_intensity(14.0))?;

    let mist = GroundFog::new([0.094, 0.124, 0.284], 0.45, 0.9).with_softness(0.8).with_glow(0.5);
    let mask = LightMask::new(Canvas::new([128, 128]), [64.0, 64.0])
        .with_sun(0.6)
        .with_fill(0.7)
        .with_boundary(Boundary::default().with_blend_width(2.5))
        .with_fill_light(FillLight::new(0.3))
        .with_ground_fog(mist.with_billow(Billow::new(0.35, 4.0)));
    scene.set_mask(mask)?;
    let pool = |at: Vec2, radius, color| {
        Shape::circle(at, radius).with_color(color).with_smooth(2.0).with_falloff(2.0)
    };
    scene.add(pool(HALL.xz(), 8.5, FLAME * 0.4))?;
    scene.add(pool(GROVE.xz(), 3.5, CRYSTAL))?;
    for at in lanterns() {
        scene.add(pool(at, 3.0, FLAME))?;
        let light = Light::point([at.x, 1.9, at.y]).with_color(FLAME);
        scene.add(light.with_intensity(9.0).with_range(7.0))?;
    }
    Ok(scene)
}

/// The light that comes from a direction.
pub fn sky(direction: Vec3) -> Vec3 {
    let (up, sunward) = (direction.y.max(0.0), direction.dot(TO_SUN.normalize()).max(0.0));
    let horizon = vec3(0.22, 0.16, 0.3).lerp(vec3(1.3, 0.5, 0.2), sunward.powi(4));
    vec3(0.025, 0.045, 0.16).lerp(horizon, (-5.0 * up).exp())
}

/// A cube texture of the light that comes from each direction.
pub fn cube(side: u32, light: impl Fn(Vec3) -> Vec3) -> Result<Texture> {
    let texel = |place: u32| {
        let across = |texel: u32| ((texel % side) as f32 + 0.5) / side as f32 * 2.0 - 1.0;
        let (u, v) = (across(place), across(place / side));
        let faces = [
            [1.0, -v, -u],
            [-1.0, -v, u],
            [u, 1.0, v],
            [u, -1.0, -v],
            [u, -v, 1.0],
            [-u, -v, -1.0],
        ];
        light(Vec3::from(faces[(place / side / side) as usize]).normalize()).extend(1.0)
    };
    let texels: Vec<_> = (0..6 * side * side).map(texel).collect();
    Ok(Texture::cube(side, TexelFormat::Rgba32Float, &texels)?)
}

/// All that stands in it.
pub fn props() -> Vec<Prop> {
    let mut random = fastrand::Rng::with_seed(4);
    let grass = Material::new([0.11, 0.17, 0.11]);
    let ground = Prop::new(Form::Cube, [0.0, -0.5, 0.0], [400.0, 1.0, 400.0], grass);
    let mut props = vec![by_pixel(ground)];
    temple(&mut props);
    path(&mut props, &mut random);
    woods(&mut props, &mut random);
    props
}

fn by_pixel(prop: Prop) -> Prop {
    Prop { zoning: Zoning::Pixel, ..prop }
}

fn glowing(light: Vec3) -> Material {
    Material::new(Vec3::ZERO).with_emissive(light)
}

fn temple(props: &mut Vec<Prop>) {
    let marble = Material::new([0.72, 0.68, 0.62]).with_roughness(0.55);
    let part = |form, center: [f32; 3], size: [f32; 3]| {
        by_pixel(Prop::new(form, HALL + Vec3::from(center), size, marble))
    };
    for step in [0.0, 1.0, 2.0, 3.0] {
        props.push(part(
            Form::Cube,
            [0.0, -0.15 - 0.3 * step, 0.0],
            [9.5 + step, 0.3, 11.5 + 1.2 * step],
        ));
    }
    let across = [-3.9, -1.4, 1.4, 3.9].into_iter().flat_map(|x| [[x, -4.9], [x, 4.9]]);
    let along = [-2.45, 0.0, 2.45].into_iter().flat_map(|z| [[-3.9, z], [3.9, z]]);
    for [x, z] in across.chain(along) {
        props.push(part(Form::Column, [x, 2.5, z], [0.7, 5.0, 0.7]));
        props.extend([0.1, 4.9].map(|y| part(Form::Cube, [x, y, z], [0.95, 0.2, 0.95])));
    }
    props.push(part(Form::Cube, [0.0, 5.4, 0.0], [8.9, 0.8, 10.9]));
    props.push(part(Form::Cube, [0.0, 5.9, 0.0], [9.7, 0.2, 11.7]));
    for side in [-1.0, 1.0] {
        let slope = part(Form::Cube, [2.4 * side, 6.85, 0.0], [1.0; 3]);
        let shape =
            Affine3A::from_rotation_z(-0.34 * side) * Affine3A::from_scale(vec3(5.25, 0.25, 11.9));
        props.push(Prop { transform: slope.transform * shape, ..slope });
    }
    // The gables are courses of stone, whose steps lie within the roof's thickness.
    for y in (0..8).map(|course| 6.1 + 0.2 * course as f32) {
        props.push(part(Form::Cube, [0.0, y, 0.0], [(7.7 - y) * 5.65, 0.2, 10.6]));
    }
    props.push(part(Form::Column, [0.0, 0.5, 0.0], [1.1, 1.0, 1.1]));
    props.push(Prop::new(Form::Sphere, HALL + Vec3::Y * 1.9, [1.1; 3], glowing(FLAME * 14.0)));
}

fn path(props: &mut Vec<Prop>, random: &mut fastrand::Rng) {
    for row in 0..20 {
        for x in [-1.05, 0.0, 1.05] {
            let stone = Material::new(vec3(0.42, 0.4, 0.38) * (0.7 + 0.5 * random.f32()));
            let center =
                [x + 0.25 * (row % 2) as f32 - 0.12, 0.04 * random.f32(), row as f32 - 7.7];
            props.push(Prop::new(Form::Cube, center, [0.96, 0.1, 0.9], stone.with_roughness(0.45)));
        }
    }
    let iron = Material::new([0.06, 0.055, 0.05]).with_roughness(0.5);
    for Vec2 { x, y: z } in lanterns() {
        props.extend([
            Prop::new(Form::Cone, [x, 0.25, z], [0.4, 0.5, 0.4], iron),
            Prop::new(Form::Column, [x, 0.85, z], [0.09, 1.7, 0.09], iron),
            Prop::new(Form::Sphere, [x, 1.9, z], [0.3, 0.38, 0.3], glowing(FLAME * 9.0)),
            Prop::new(Form::Cone, [x, 2.16, z], [0.55, 0.22, 0.55], iron),
        ]);
    }
}

fn woods(props: &mut Vec<Prop>, random: &mut fastrand::Rng) {
    for _ in 0..130 {
        let at = vec2(random.f32() * 130.0 - 75.0, random.f32() * -75.0);
        let height = 5.0 + 5.0 * random.f32();
        if at.x.abs() < 9.0 && at.y > -27.0 || at.distance(GROVE.xz()) < 7.0 {
            continue;
        }
        let needles = Material::new(vec3(0.05, 0.12, 0.08) * (0.7 + random.f32()));
        for tier in [0.0, 1.0, 2.0, 3.0] {
            let center = [at.x, height * (0.26 + 0.19 * tier), at.y];
            props.push(Prop::new(
                Form::Cone,
                center,
                height * vec3(0.46, 0.44, 0.46) * (1.0 - 0.17 * tier),
                needles,
            ));
        }
    }
    for shard in 0..9 {
        let (lean, height) = (0.09 * shard as f32, 2.6 - 0.2 * shard as f32);
        let turned =
            Affine3A::from_rotation_y(2.4 * shard as f32) * Affine3A::from_rotation_x(lean);
        let crystal =
            Material::new([0.3, 0.8, 0.7]).with_emissive(CRYSTAL * (0.1 + 0.5 * random.f32()));
        let upright = Prop::new(Form::Cone, [0.0, height / 2.0, lean], [0.6, height, 0.6], crystal);
        let transform = Affine3A::from_translation(GROVE) * turned * upright.transform;
        props.push(Prop { transform, ..upright });
    }
}
