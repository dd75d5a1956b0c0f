//! How the map looks. None of it changes what a team can see.

use std::f32::consts::TAU;

use zonelight::{
    DefaultZone, Light, Look, Material, Mesh, Object, Quality, Scene, Settings, Tonemap, Transform,
    glam::{Quat, Vec2, Vec3, vec2},
};

use crate::{Result, battle::Team, land};

/// Vertices of the terrain along x and z.
const VERTICES: [u32; 2] = [160, 112];

pub fn build(scene: &mut Scene) -> Result {
    let settings = Settings::default().with_tonemap(Tonemap::Shoulder).with_quality(Quality::Low);
    scene.set_settings(settings.with_shadow_distance(170.0))?;
    scene.set_default_zone(DefaultZone::new(Look::new([0.2, 0.25, 0.42])))?;
    let sun = Light::directional([0.55, -0.75, -0.35]).with_color([1.0, 0.88, 0.68]);
    scene.add(sun.with_intensity(3.6).with_shadows(true))?;

    let (terrain, soil) = (scene.add(terrain())?, scene.add(Material::new(Vec3::ONE))?);
    scene.add(Object::new(terrain, soil, Transform::default()).with_cast_shadows(false))?;
    add_masonry(scene)?;
    add_camps(scene)?;
    add_trees(scene)
}

pub fn pawn() -> Mesh {
    lathe(6, &[[0.48, 0.0], [0.2, 1.05], [0.33, 1.35], [0.0, 1.75]])
}

pub fn paint_of(team: Team) -> Material {
    Material::new(team.color()).with_roughness(0.45)
}

/// Two triangles for each square of a grid of vertices that is `columns` wide.
fn grid_mesh(positions: Vec<Vec3>, columns: u32) -> Mesh {
    let corners = (0..positions.len() as u32 - columns).filter(|at| at % columns < columns - 1);
    let square = |at| [0, columns, columns + 1, 0, columns + 1, 1].map(|by| at + by);
    Mesh::new(positions, corners.flat_map(square).collect())
}

/// A profile of radii and heights, turned about +y.
fn lathe(sides: u32, profile: &[[f32; 2]]) -> Mesh {
    let ring = |&[radius, y]: &[f32; 2]| {
        let turn = move |side| Quat::from_rotation_y(side as f32 / sides as f32 * -TAU);
        (0..=sides).map(move |side| turn(side) * Vec3::new(0.0, y, radius))
    };
    grid_mesh(profile.iter().flat_map(ring).collect(), sides + 1)
}

fn terrain() -> Mesh {
    let points = || land::texel_centers(VERTICES);
    let mut mesh = grid_mesh(points().map(on_ground).collect(), VERTICES[0]);
    let normal = |slope: Vec2| Vec3::new(-slope.x, 1.0, -slope.y).normalize();
    mesh.normals = points().map(|point| normal(land::slope(point))).collect();
    mesh.colors = points().map(|point| land::color(point).extend(1.0)).collect();
    mesh
}

fn on_ground(point: Vec2) -> Vec3 {
    Vec3::new(point.x, land::height(point), point.y)
}

/// The walls, the fences and the bridge.
fn add_masonry(scene: &mut Scene) -> Result {
    let cube = scene.add(Mesh::cube())?;
    let stone = scene.add(Material::new([0.5, 0.47, 0.43]))?;
    let wood = scene.add(Material::new([0.3, 0.17, 0.07]))?;
    let mut random = fastrand::Rng::with_seed(1);
    for land::Barrier { ends: [from, to], height } in land::barriers() {
        let count = from.distance(to).ceil();
        let turn = Quat::from_rotation_y(-(to - from).to_angle());
        let (material, thickness) = if height > 2.0 { (stone, 0.7) } else { (wood, 0.2) };
        for block in 0..=count as usize {
            let size = [0.96, 2.0 * height * (0.92 + 0.16 * random.f32()), thickness];
            let place = Transform::at(on_ground(from.lerp(to, block as f32 / count)));
            scene.add(Object::new(cube, material, place.with_rotation(turn).with_scale(size)))?;
        }
    }

    let Vec2 { x: half_length, y: half_width } = land::BRIDGE;
    for plank in 0..2 * half_length as u32 {
        let place = Transform::at([plank as f32 + 0.5 - half_length, land::DECK_HEIGHT - 0.2, 0.0]);
        scene.add(Object::new(cube, wood, place.with_scale([0.94, 0.4, 2.0 * half_width])))?;
    }
    for z in [-half_width, half_width] {
        let parapet = Transform::at([0.0, 0.2, z]).with_scale([2.0 * half_length, 1.0, 0.4]);
        scene.add(Object::new(cube, stone, parapet))?;
        for x in [-5.5, 5.5] {
            let pier = Transform::at([x, -4.0, z]).with_scale([1.2, 10.0, 0.9]);
            scene.add(Object::new(cube, stone, pier))?;
        }
    }
    Ok(())
}

/// A building stays on the enemy's map once it has been found.
fn add_camps(scene: &mut Scene) -> Result {
    let tower =
        scene.add(lathe(8, &[[1.5, 0.0], [1.2, 6.0], [1.7, 6.4], [1.7, 7.4], [0.0, 7.4]]))?;
    let tent = scene.add(lathe(6, &[[2.2, 0.0], [2.0, 1.4], [0.0, 3.4]]))?;
    let stone = scene.add(Material::new([0.5, 0.47, 0.43]))?;
    for team in Team::BOTH {
        let cloth = scene.add(Material::new(team.color().lerp(Vec3::ONE, 0.25)))?;
        let tents = [vec2(69.0, 8.0), vec2(70.0, 0.0), vec2(69.0, -8.0), vec2(49.0, -10.0)];
        let tents = tents.map(|place| (tent, cloth, place));
        for (mesh, material, place) in tents.into_iter().chain([(tower, stone, land::TOWER)]) {
            let place = Transform::at(on_ground(place * team.side()));
            scene.add(Object::new(mesh, material, place).with_hide_until_explored(true))?;
        }
    }
    Ok(())
}

fn add_trees(scene: &mut Scene) -> Result {
    let pine = scene.add(lathe(6, &[[1.0, 0.2], [0.4, 1.3], [0.72, 1.25], [0.0, 2.9]]))?;
    let needles = scene.add(Material::new([0.04, 0.13, 0.06]))?;
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..1300 {
        let point = (vec2(random.f32(), random.f32()) - 0.5) * (land::SIZE - 3.0);
        let size = Vec3::splat(0.7 + 0.7 * random.f32());
        let is_wooded = (0.16 * point.x).sin() * (0.19 * point.y + 1.0).sin() > 0.25;
        let is_clear = point.abs().cmpgt(vec2(land::RAVINE_HALF_WIDTH + 1.0, 5.0)).all()
            && point.abs().distance(land::CAMP) > 22.0
            && land::distance_to_barrier(point) > 2.0;
        if is_wooded && is_clear {
            scene.add(Object::new(
                pine,
                needles,
                Transform::at(on_ground(point)).with_scale(size),
            ))?;
        }
    }
    Ok(())
}
