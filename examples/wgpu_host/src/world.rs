//! A ring of standing stones at dawn, in mist. The engine draws the stones and the sky, and
//! zonelight's scene holds only the air and the lights that shine in it.

use std::f32::consts::TAU;

use zonelight::{
    Billow, Boundary, Camera, Canvas, DefaultZone, Fog, GroundFog, Haze, Light, LightId, LightMask,
    Look, Scene, Settings, Shape, Tonemap, Transform,
    glam::{Affine3A, Quat, Vec3, vec3},
};

use crate::Result;

/// Metres of view depth.
pub const SHADOW_DISTANCE: f32 = 45.0;
const RING_RADIUS: f32 = 8.0;
const STONES: u32 = 18;

/// A matte box.
pub struct Block {
    /// From a cube of 1 m.
    pub transform: Affine3A,
    pub color: Vec3,
}

pub struct World {
    pub scene: Scene,
    pub sun: LightId,
    pub blocks: Vec<Block>,
    pub camera: Camera,
    /// The sky's light at the horizon, and overhead.
    pub sky: [Vec3; 2],
}

impl World {
    pub fn new() -> Result<Self> {
        let mut scene = Scene::new();
        let settings = Settings::default().with_tonemap(Tonemap::Shoulder).with_antialias(false);
        scene.set_settings(settings.with_shadow_distance(SHADOW_DISTANCE))?;
        let mist = Haze::new([0.03, 0.04, 0.08], 0.02).with_falloff(0.2).with_level(3.0);
        let mist = mist.with_scatter([0.8; 3]).with_anisotropy(0.55);
        let dawn = Look::new([0.1, 0.13, 0.24]).with_fog(Fog::NONE).with_haze(mist);
        scene.set_default_zone(DefaultZone::new(dawn))?;
        let sun = Light::directional([0.3, -0.24, 1.0]).with_color([1.0, 0.62, 0.32]);
        let sun = scene.add(sun.with_intensity(6.0).with_shadows(true))?;

        // The mask dims nothing, since WGSL cannot call the includes. It only holds the fog back.
        let fog = GroundFog::new([0.2, 0.2, 0.3], 0.5, 0.7).with_billow(Billow::new(0.3, 4.0));
        let mask = LightMask::new(Canvas::new([64; 2]), [64.0; 2]).with_sun(1.0);
        let mask = mask.with_boundary(Boundary::default().with_blend_width(5.0));
        scene.set_mask(mask.with_ground_fog(fog))?;
        scene.add(Shape::circle([0.0, 3.0], 10.0))?;

        let camera = Camera::looking_at([3.5, 2.2, 14.5], [-0.5, 2.6, 0.0]).with_far(120.0);
        let sky = [vec3(0.5, 0.3, 0.25), vec3(0.03, 0.07, 0.22)];
        Ok(Self { scene, sun, blocks: blocks(), camera, sky })
    }
}

fn blocks() -> Vec<Block> {
    let block = |center: Vec3, turn: Quat, size: [f32; 3], color: Vec3| Block {
        transform: Transform::at(center).with_rotation(turn).with_scale(size).into(),
        color,
    };
    let turf = vec3(0.12, 0.2, 0.08);
    let mut blocks = vec![
        block(Vec3::NEG_Y * 0.5, Quat::IDENTITY, [400.0, 1.0, 400.0], turf),
        block(Vec3::Y * 0.45, Quat::from_rotation_y(0.4), [2.6, 0.9, 1.3], Vec3::splat(0.45)),
    ];
    let turn = |place: f32| Quat::from_rotation_y(TAU * place / STONES as f32);
    // Those nearest the camera have gone.
    for stone in 2..STONES {
        let place = stone as f32;
        let color = vec3(0.42, 0.4, 0.36) * (1.0 + 0.2 * (place * 2.3).sin());
        let lean = turn(place) * Quat::from_rotation_z(0.03 * (place * 5.1).sin());
        blocks.push(block(turn(place) * vec3(0.0, 2.2, RING_RADIUS), lean, [1.5, 4.6, 0.9], color));
        if stone % 3 != 2 && stone + 1 < STONES {
            let between = turn(place + 0.5);
            blocks.push(block(between * vec3(0.0, 4.85, 7.9), between, [2.7, 0.7, 1.0], color));
        }
    }
    blocks
}
