//! Fog of war for a strategy game: units that walk among walls, explore, and ask what is lit.

use std::{f32::consts::TAU, hint::black_box};

use zonelight::{
    Camera, Canvas, DefaultZone, Explored, Light, LightMask, Look, Material, Mesh, Object,
    ObjectId, Queries, Scene, SceneError, Shape, ShapeId, TexelFormat, Texture, Transform, Wall,
    glam::{Affine3A, Quat, Vec2, Vec3},
};

use super::workload::{Workload, plain_settings};

const SQUARE_METRES_A_UNIT: f32 = 320.0;
const WALLS_A_UNIT: f32 = 2.5;
/// Metres.
const SIGHT: f32 = 12.0;
const STEP: f32 = 0.2;
/// Of the canvas. The explored map has half as many.
const TEXELS_A_METRE: f32 = 2.5;
/// Walked before anything is timed, so that most land in sight is explored.
const FIRST_STEPS: u32 = 100;
/// Metres from the camera to the ground, at which its picture is 100 m wide.
const CAMERA_DISTANCE: f32 = 48.7;

struct Unit {
    object: ObjectId,
    sight: ShapeId,
    position: Vec2,
    step: Vec2,
}

pub struct Army {
    scene: Scene,
    queries: Queries,
    units: Vec<Unit>,
    /// Metres along a side of the map.
    side: f32,
}

impl Army {
    pub fn new(count: u32) -> Result<Self, SceneError> {
        let side = (count as f32 * SQUARE_METRES_A_UNIT).sqrt();
        let mut scene = Scene::new();
        scene.set_settings(plain_settings())?;
        scene.set_default_zone(DefaultZone::new(Look::new([0.15; 3])))?;
        scene.add(Light::directional([-0.4, -1.0, -0.3]).with_intensity(2.0))?;

        let resolution = (side * TEXELS_A_METRE).round() as u32;
        let memory = scene.add(Texture::blank([resolution / 2; 2], TexelFormat::R8)?)?;
        let mask = LightMask::new(Canvas::new([resolution; 2]), [side; 2]).with_fill(0.1);
        scene.set_mask(mask.with_explored(Explored::new(memory, [side; 2])))?;

        let (cube, plane) = (scene.add(Mesh::cube())?, scene.add(Mesh::plane())?);
        let grey = scene.add(Material::new([0.5; 3]).with_roughness(0.8))?;
        scene.add(Object::new(plane, grey, Transform::default().with_scale([side, 1.0, side])))?;

        let mut random = fastrand::Rng::with_seed(1);
        let place =
            |random: &mut fastrand::Rng| (Vec2::new(random.f32(), random.f32()) - 0.5) * side;
        for _ in 0..(count as f32 * WALLS_A_UNIT) as u32 {
            let (middle, turn) = (place(&mut random), random.f32() * TAU);
            let length = 1.0 + 5.0 * random.f32();
            let half = Vec2::from_angle(turn) * length / 2.0;
            scene.add(Wall::new(middle - half, middle + half))?;
            let slab = Transform::at([middle.x, 1.0, middle.y])
                .with_rotation(Quat::from_rotation_y(-turn))
                .with_scale([length, 2.0, 0.3]);
            scene.add(Object::new(cube, grey, slab))?;
        }
        let mut units = Vec::new();
        for _ in 0..count {
            let position = place(&mut random);
            units.push(Unit {
                object: scene.add(Object::new(cube, grey, standing_at(position)))?,
                sight: scene.add(Shape::circle(position, SIGHT).with_line_of_sight(true))?,
                position,
                step: Vec2::from_angle(random.f32() * TAU) * STEP,
            });
        }

        let mut army = Self { scene, queries: Queries::new(), units, side };
        (0..FIRST_STEPS).try_for_each(|step| army.advance(step))?;
        Ok(army)
    }
}

fn standing_at(position: Vec2) -> Affine3A {
    Affine3A::from_translation(Vec3::new(position.x, 0.5, position.y))
}

impl Workload for Army {
    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    fn camera(&self) -> Camera {
        let (rise, back) = 60f32.to_radians().sin_cos();
        Camera::looking_at(Vec3::new(0.0, rise, back) * CAMERA_DISTANCE, Vec3::ZERO).with_near(0.5)
    }

    fn advance(&mut self, _: u32) -> Result<(), SceneError> {
        for unit in &mut self.units {
            // They turn back at the map's edge.
            let leaves = (unit.position + unit.step).abs().cmpgt(Vec2::splat(self.side / 2.0));
            unit.step = Vec2::select(leaves, -unit.step, unit.step);
            unit.position += unit.step;
            self.scene.set_transform(unit.object, standing_at(unit.position))?;
            self.scene.edit(unit.sight, |sight| sight.position = unit.position)?;
        }
        self.queries.explore(&mut self.scene)?;
        let query = self.queries.of(&self.scene);
        for unit in &self.units {
            black_box(query.lit(unit.position));
        }
        Ok(())
    }
}
