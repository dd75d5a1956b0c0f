//! A closed hall of hazy air, with sunlit windows, lamps and a torch.

use zonelight::{
    Camera, Haze, Light, LightId, Look, Material, Mesh, Object, Occlusion, Scene, SceneError,
    Transform, Zone, glam::Vec3,
};

use super::workload::{Workload, plain_settings};

/// Metres. The hall runs from z = 0 toward -z, in bays.
const WIDTH: f32 = 16.0;
const HEIGHT: f32 = 12.0;
const BAY: f32 = 6.0;
const WALL: f32 = 0.4;
const WINDOW_WIDTH: f32 = 2.0;
const WINDOW_SILL: f32 = 5.0;
const WINDOW_TOP: f32 = 9.0;
/// Metres a frame.
const PACE: f32 = 0.05;
/// From the eye.
const TORCH: Vec3 = Vec3::new(0.4, -0.4, 0.0);

#[derive(Clone, Copy)]
pub struct Recipe {
    /// Each has two pillars, two lamps and a window.
    pub bays: u32,
    pub scatters: bool,
    pub occludes: bool,
    pub moves: bool,
}

pub struct Nave {
    scene: Scene,
    recipe: Recipe,
    eye: Vec3,
    torch: LightId,
}

impl Nave {
    pub fn new(recipe: Recipe) -> Result<Self, SceneError> {
        let mut scene = Scene::new();
        let mut settings = plain_settings();
        settings.occlusion = recipe.occludes.then(Occlusion::default);
        scene.set_settings(settings)?;
        add_stone(&mut scene, recipe.bays)?;
        add_lamps(&mut scene, recipe.bays)?;
        let sun = Light::directional([1.0, -0.7, 0.35]).with_color([1.0, 0.95, 0.85]);
        scene.add(sun.with_intensity(12.0).with_shadows(true))?;
        let torch = Light::spot(Vec3::ZERO, [-0.05, -0.05, -1.0])
            .with_cone([15.0, 25.0].map(f32::to_radians))
            .with_intensity(60.0)
            .with_range(20.0);
        let torch = scene.add(torch.with_shadows(true))?;

        let scatter = Vec3::splat(recipe.scatters.into());
        let haze = Haze::new(Vec3::ZERO, 0.03).with_scatter(scatter).with_anisotropy(0.4);
        let size = Vec3::new(WIDTH, HEIGHT, BAY * recipe.bays as f32);
        // The walls' centres lie inside it.
        let hall = Zone::new(Transform::at(size * Vec3::new(0.0, 0.5, -0.5)), size + 2.0 * WALL);
        scene.add(hall.with_look(Look::new([0.03; 3]).with_haze(haze)))?;
        Ok(Self { scene, recipe, eye: Vec3::ZERO, torch })
    }
}

fn add_stone(scene: &mut Scene, bays: u32) -> Result<(), SceneError> {
    let stone = scene.add(Material::new([0.5; 3]).with_roughness(0.8))?;
    let cube = scene.add(Mesh::cube())?;
    let mut block = |min: [f32; 3], max: [f32; 3]| {
        let [min, max] = [min, max].map(Vec3::from);
        let place = Transform::at(min.midpoint(max)).with_scale(max - min);
        scene.add(Object::new(cube, stone, place)).map(drop)
    };
    let inner = WIDTH / 2.0;
    let outer = inner + WALL;
    let end = -BAY * bays as f32;
    block([-outer, -WALL, end - WALL], [outer, 0.0, WALL])?;
    block([-outer, HEIGHT, end - WALL], [outer, HEIGHT + WALL, WALL])?;
    block([-outer, 0.0, 0.0], [outer, HEIGHT, WALL])?;
    block([-outer, 0.0, end - WALL], [outer, HEIGHT, end])?;
    block([inner, 0.0, end], [outer, HEIGHT, 0.0])?;
    block([-outer, 0.0, end], [-inner, WINDOW_SILL, 0.0])?;
    block([-outer, WINDOW_TOP, end], [-inner, HEIGHT, 0.0])?;
    for middle in bay_middles(bays) {
        let pier = (BAY - WINDOW_WIDTH) / 2.0;
        for start in [middle - BAY / 2.0, middle + WINDOW_WIDTH / 2.0] {
            block([-outer, WINDOW_SILL, start], [-inner, WINDOW_TOP, start + pier])?;
        }
        for x in [-4.0, 4.0] {
            block([x - 0.5, 0.0, middle - 0.5], [x + 0.5, HEIGHT, middle + 0.5])?;
        }
    }
    Ok(())
}

/// One in four casts shadows, on each side in turn.
fn add_lamps(scene: &mut Scene, bays: u32) -> Result<(), SceneError> {
    for (bay, z) in bay_middles(bays).enumerate() {
        for (x, shadowed_bay) in [(7.0, 1), (-7.0, 3)] {
            let lamp = Light::point([x, 3.0, z]).with_color([1.0, 0.6, 0.3]).with_intensity(20.0);
            scene.add(lamp.with_range(6.0).with_shadows(bay % 4 == shadowed_bay))?;
        }
    }
    Ok(())
}

fn bay_middles(bays: u32) -> impl Iterator<Item = f32> {
    (0..bays).map(|bay| -BAY * (bay as f32 + 0.5))
}

impl Workload for Nave {
    fn scene(&self) -> &Scene {
        &self.scene
    }

    fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    fn camera(&self) -> Camera {
        Camera::looking_at(self.eye, self.eye + Vec3::new(0.0, 0.1, -1.0))
    }

    fn advance(&mut self, frame: u32) -> Result<(), SceneError> {
        // A long run starts again, so that most of the hall is always ahead.
        let walked = if self.recipe.moves { PACE * frame as f32 % BAY } else { 0.0 };
        self.eye = Vec3::new(0.0, 1.7, -1.0 - walked);
        self.scene.edit(self.torch, |torch| torch.position = self.eye + TORCH)
    }
}
