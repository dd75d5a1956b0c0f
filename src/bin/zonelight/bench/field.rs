//! A field of cubes under a sun, point lights and zones.

use zonelight::{
    Band, Boundary, Camera, Canvas, DarkFog, DefaultZone, FillLight, Fog, GroundFog, Light,
    LightMask, LocalLights, Look, Material, Mesh, Object, ObjectId, Rim, Scene, SceneError, Shape,
    ShapeId, TexelFormat, Texture, Transform, Zone,
    glam::{Affine3A, Quat, Vec2, Vec3},
};

use super::workload::{Workload, plain_settings};

const GREY: Vec3 = Vec3::splat(0.5);
const AMBIENT: Vec3 = Vec3::splat(0.15);
const FOG: Vec3 = Vec3::new(0.35, 0.42, 0.5);
const LAMP: Vec3 = Vec3::new(1.0, 0.8, 0.6);
const LANTERNS: u32 = 64;

/// What a field holds.
#[derive(Debug, Clone, Copy, Default)]
pub struct Recipe {
    pub cubes: u32,
    pub zones: u32,
    pub lights: u32,
    /// One cube in so many moves each frame; none if 0.
    pub moving_stride: u32,
    pub shadows: bool,
    pub night: bool,
    pub ground_fog: bool,
}

pub struct Field {
    scene: Scene,
    camera: Camera,
    /// Each with its number, and where it rests.
    movers: Vec<(ObjectId, f32, Vec3)>,
    lanterns: Vec<(ShapeId, Vec2)>,
    /// Metres along a side of the field.
    extent: f32,
}

/// The centres of the cells of a square grid of `count` over `extent` metres, and a cell's side.
fn grid(count: u32, extent: f32) -> (impl Iterator<Item = (u32, Vec2)>, f32) {
    let side = f64::from(count).sqrt().ceil() as u32;
    let cell = extent / side as f32;
    let center = move |i: u32| (Vec2::new((i % side) as f32, (i / side) as f32) + 0.5) * cell;
    ((0..count).map(move |i| (i, center(i) - extent / 2.0)), cell)
}

impl Field {
    pub fn new(recipe: Recipe) -> Result<Self, SceneError> {
        let extent = 2.0 * f64::from(recipe.cubes).sqrt().ceil() as f32;
        let camera = Camera::looking_at([0.0, 0.25 * extent, 0.55 * extent], Vec3::ZERO);
        let camera = camera.with_near(0.5).with_far(2.0 * extent);
        let (scene, movers, lanterns) = Default::default();
        let mut field = Self { scene, camera, movers, lanterns, extent };

        field.scene.set_settings(plain_settings().with_shadow_distance(2.0 * extent))?;
        field.add_cubes(recipe)?;
        field.add_zones(recipe.zones)?;
        field.add_lights(recipe)?;
        if recipe.night {
            field.add_night(recipe)?;
        }
        Ok(field)
    }

    fn add_cubes(&mut self, recipe: Recipe) -> Result<(), SceneError> {
        let grey = self.scene.add(Material::new(GREY).with_roughness(0.8))?;
        let (cube, plane) = (self.scene.add(Mesh::cube())?, self.scene.add(Mesh::plane())?);
        for (number, at) in grid(recipe.cubes, self.extent).0 {
            let rest = Vec3::new(at.x, 0.5, at.y);
            let cube = self.scene.add(Object::new(cube, grey, Transform::at(rest)))?;
            if number.checked_rem(recipe.moving_stride) == Some(0) {
                self.movers.push((cube, number as f32, rest));
            }
        }
        let floor = Transform::default().with_scale([self.extent, 1.0, self.extent]);
        self.scene.add(Object::new(plane, grey, floor)).map(drop)
    }

    fn add_zones(&mut self, count: u32) -> Result<(), SceneError> {
        let fog = Fog::new(FOG, 0.3 * self.extent, 1.5 * self.extent);
        self.scene.set_default_zone(DefaultZone::new(Look::new(AMBIENT).with_fog(fog)))?;
        let (cells, cell) = grid(count, self.extent);
        for (number, at) in cells {
            let turn = Quat::from_rotation_y((37.0 * number as f32).to_radians());
            let place = Transform::at([at.x, 0.0, at.y]).with_rotation(turn);
            let tint = (Vec3::new(0.37, 0.61, 0.83) * number as f32).fract();
            let look = Look::new(AMBIENT * (0.4 + 1.2 * tint)).with_fog(fog);
            let zone = Zone::new(place, [1.5 * cell, 10.0, 1.5 * cell]);
            self.scene.add(zone.with_priority(number as i32 % 7).with_look(look))?;
        }
        Ok(())
    }

    fn add_lights(&mut self, recipe: Recipe) -> Result<(), SceneError> {
        let sun = Light::directional([-0.4, -1.0, -0.3]).with_intensity(2.0);
        self.scene.add(sun.with_shadows(recipe.shadows))?;
        let range = self.extent / (recipe.lights as f32).sqrt();
        for (_, at) in grid(recipe.lights, self.extent).0 {
            let lamp = Light::point([at.x, 2.0, at.y]).with_color(LAMP);
            self.scene.add(lamp.with_intensity(20.0).with_range(range))?;
        }
        Ok(())
    }

    fn add_night(&mut self, recipe: Recipe) -> Result<(), SceneError> {
        let moon: Vec<u8> =
            (0..64 * 64).map(|texel| 128 + (texel % 64 + texel / 64) as u8).collect();
        let moon = self.scene.add(Texture::flat([64, 64], TexelFormat::R8, &moon)?)?;
        let boundary = Boundary::default()
            .with_band(Band::new(1.5, [0.0, 0.005, 0.02]))
            .with_rim(Rim::new(0.8, [0.5, 0.25, 0.05]));
        let dark = DarkFog::default().with_color([0.005, 0.008, 0.02]).with_end(self.extent);
        let mut mask = LightMask::new(Canvas::new([1024; 2]), [self.extent; 2])
            .with_sun(0.05)
            .with_fill(0.2)
            .with_sun_map(moon)
            .with_boundary(boundary)
            .with_fill_light(FillLight::new(0.4))
            .with_fog(dark)
            .with_local_lights(LocalLights::default());
        mask.ground_fog = recipe.ground_fog.then_some(GroundFog::new([0.03, 0.04, 0.07], 1.0, 2.0));
        self.scene.set_mask(mask)?;

        let (cells, cell) = grid(LANTERNS, self.extent);
        for (_, rest) in cells {
            let lantern = self.scene.add(Shape::circle(rest, 0.3 * cell).with_color(LAMP))?;
            self.lanterns.extend((recipe.moving_stride > 0).then_some((lantern, rest)));
        }
        Ok(())
    }
}

impl Workload for Field {
    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    fn camera(&self) -> Camera {
        self.camera
    }

    fn advance(&mut self, frame: u32) -> Result<(), SceneError> {
        let phase = 0.1 * frame as f32;
        self.scene.set_transforms(self.movers.iter().map(|&(cube, number, rest)| {
            let position = rest + Vec3::X * 3.0 * (phase + number).sin();
            (cube, Affine3A::from_translation(position))
        }))?;
        for (number, &(lantern, rest)) in self.lanterns.iter().enumerate() {
            let position = rest + Vec2::from_angle(phase + number as f32) * 0.025 * self.extent;
            self.scene.edit(lantern, |lantern| lantern.position = position)?;
        }
        Ok(())
    }
}
