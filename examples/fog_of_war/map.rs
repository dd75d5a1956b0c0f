//! The ruined keep: its walls, who stands where, and how it looks. Points are x and z.

use std::f32::consts::TAU;

use zonelight::{
    DefaultZone, Light, Look, Material, Mesh, Object, Scene, Settings, TexelFormat, Texture,
    Tonemap, Transform,
    glam::{Quat, Vec2, Vec3},
};

use crate::{Result, SIZE};

pub const ROUTES: [[[f32; 2]; 4]; 3] = [
    [[-30.0, 4.0], [-25.0, 0.0], [-13.0, 0.0], [-3.0, 1.0]],
    [[-12.0, 17.0], [0.0, 15.0], [10.0, 15.5], [13.0, 9.5]],
    [[-25.0, -4.0], [-22.0, -15.0], [-10.0, -16.0], [12.0, -16.0]],
];

pub const ENEMIES: [[f32; 2]; 9] = [
    [3.0, 2.5],
    [2.0, -1.5],
    [17.0, 4.5],
    [15.0, 3.0],
    [18.0, -17.0],
    [-14.0, 3.0],
    [-24.0, -9.0],
    [0.0, -8.0],
    [24.0, -4.0],
];

/// Each runs through its corners.
const WALLS: [&[[f32; 2]]; 13] = [
    &[[-19.0, -2.0], [-19.0, -12.0], [10.0, -12.0]],
    &[[13.0, -12.0], [22.0, -12.0], [22.0, 12.0], [14.0, 12.0]],
    &[[10.0, 12.0], [-19.0, 12.0], [-19.0, 2.0]],
    &[[-10.0, -12.0], [-10.0, -2.0]],
    &[[-10.0, 2.0], [-10.0, 6.0], [-15.0, 6.0]],
    &[[-10.0, -4.0], [1.0, -4.0]],
    &[[3.5, -4.0], [7.0, -4.0], [7.0, -12.0]],
    &[[-6.0, 12.0], [-6.0, 5.0], [-4.0, 5.0]],
    &[[-1.5, 5.0], [7.0, 5.0], [7.0, 12.0]],
    &[[10.5, 6.0], [12.5, 6.0]],
    &[[17.0, 7.5], [17.0, 9.5]],
    &[[12.0, -1.0], [22.0, -1.0]],
    &[[15.0, -19.0], [13.0, -20.5]],
];

pub fn walls() -> impl Iterator<Item = [Vec2; 2]> {
    WALLS.iter().flat_map(|wall| wall.windows(2)).map(|ends| [ends[0].into(), ends[1].into()])
}

fn is_in_keep(point: Vec2, margin: f32) -> bool {
    (point.x - 1.5).abs() < 20.5 + margin && point.y.abs() < 12.0 + margin
}

pub fn standing_at(point: Vec2) -> Transform {
    Transform::at([point.x, 0.0, point.y])
}

/// A profile of radii and heights, turned about +y.
fn lathe(sides: u32, profile: &[[f32; 2]]) -> Mesh {
    let ring = |&[radius, y]: &[f32; 2]| {
        let turn = move |side| Quat::from_rotation_y(side as f32 / sides as f32 * TAU);
        (0..=sides).map(move |side| turn(side) * Vec3::new(0.0, y, radius))
    };
    let positions: Vec<_> = profile.iter().flat_map(ring).collect();
    let corners = (0..positions.len() as u32 - sides - 1).filter(|at| at % (sides + 1) < sides);
    let squares =
        corners.flat_map(|at| [0, 1, sides + 2, 0, sides + 2, sides + 1].map(|by| at + by));
    Mesh::new(positions, squares.collect())
}

/// A pawn.
pub fn unit(scene: &mut Scene, post: [f32; 2], color: [f32; 3]) -> Result<Object> {
    let pawn =
        [[0.8, 0.0], [0.75, 0.25], [0.4, 0.5], [0.22, 1.4], [0.5, 1.7], [0.45, 2.1], [0.0, 2.3]];
    let (mesh, paint) = (lathe(12, &pawn), Material::new(color).with_roughness(0.4));
    Ok(Object::new(scene.add(mesh)?, scene.add(paint)?, standing_at(post.into())))
}

/// Flagstones within the keep, and grass without.
fn ground(random: &mut fastrand::Rng) -> Result<Texture> {
    const TEXELS_A_METRE: f32 = 8.0;
    let size = (Vec2::from(SIZE) * TEXELS_A_METRE).as_uvec2();
    let texel = |index: u32| {
        let at = Vec2::new((index % size.x) as f32, (index / size.x) as f32) / TEXELS_A_METRE;
        let is_paved = is_in_keep(at - Vec2::from(SIZE) / 2.0, 0.0);
        let tile = (at / 1.5).as_u64vec2();
        let own = fastrand::Rng::with_seed(tile.x << 8 | tile.y).f32();
        let is_joint = (at / 1.5).fract().min_element() < 0.05;
        let color = match is_paved {
            true => {
                Vec3::new(176.0, 166.0, 148.0) * if is_joint { 0.62 } else { 0.85 + 0.15 * own }
            }
            false => Vec3::new(124.0, 142.0, 100.0) * (0.88 + 0.05 * own + 0.07 * random.f32()),
        };
        color.extend(255.0).as_u8vec4()
    };
    let texels: Vec<_> = (0..size.element_product()).map(texel).collect();
    Ok(Texture::flat(size, TexelFormat::Rgba8, &texels)?)
}

pub fn build(scene: &mut Scene) -> Result {
    let random = &mut fastrand::Rng::with_seed(1);
    scene.set_settings(
        Settings::default().with_tonemap(Tonemap::Shoulder).with_shadow_distance(110.0),
    )?;
    scene.set_default_zone(DefaultZone::new(Look::new([0.11, 0.14, 0.3])))?;
    let sun = Light::directional([0.6, -0.8, -0.35]).with_color([1.0, 0.85, 0.6]);
    scene.add(sun.with_intensity(3.0).with_shadows(true))?;

    let (plane, paving) = (scene.add(Mesh::plane())?, scene.add(ground(random)?)?);
    let paving = scene.add(Material::new(Vec3::ONE).with_color_map(paving))?;
    scene.add(Object::new(
        plane,
        paving,
        Transform::default().with_scale([SIZE[0], 1.0, SIZE[1]]),
    ))?;

    let (cube, stone) = (scene.add(Mesh::cube())?, scene.add(Material::new([0.55, 0.52, 0.5]))?);
    for [from, to] in walls() {
        let (count, turn) =
            (from.distance(to).ceil(), Quat::from_rotation_y(-(to - from).to_angle()));
        for block in 0..=count as usize {
            let size = [0.98, 2.4 + 1.2 * random.f32(), 0.8 + 0.15 * random.f32()];
            let place = standing_at(from.lerp(to, block as f32 / count));
            scene.add(Object::new(cube, stone, place.with_rotation(turn).with_scale(size)))?;
        }
    }

    let pine = scene.add(lathe(7, &[[0.9, 0.2], [0.35, 0.9], [0.65, 0.85], [0.0, 1.9]]))?;
    let needles = scene.add(Material::new([0.07, 0.17, 0.1]))?;
    for _ in 0..700 {
        let at = (Vec2::new(random.f32(), random.f32()) - 0.5) * Vec2::from(SIZE);

        let mut posts = ROUTES.iter().flatten().chain(&ENEMIES);
        if !is_in_keep(at, 2.0) && posts.all(|&post| at.distance(post.into()) > 2.5) {
            let size = Vec3::splat(0.7 + 0.5 * random.f32());
            scene.add(Object::new(pine, needles, standing_at(at).with_scale(size)))?;
        }
    }
    Ok(())
}
