//! A fire: dancing tongues, rising sparks and a flickering light.

use zonelight::{
    Light, LightId, ObjectId, Scene, Transform,
    glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3},
};

use super::{
    Studio,
    model::{Model, placed, spoke},
    motes, show,
};
use crate::{
    Result,
    math::{lift, noise},
};

const TONGUES: usize = 9;
const SPARKS: usize = 14;

pub struct Fire {
    foot: Vec3,
    /// Metres tall.
    size: f32,
    tongues: Vec<ObjectId>,
    sparks: Vec<ObjectId>,
    light: LightId,
    intensity: f32,
}

fn tongue() -> Model {
    const PROFILE: [[f32; 2]; 5] =
        [[0.06, 0.0], [0.17, 0.18], [0.13, 0.42], [0.05, 0.72], [0.0, 1.0]];
    let mut model = Model::default();
    model.grid([5, 4], |side, ring| {
        let point = spoke(side, 5, PROFILE[ring]);
        (point + Vec3::X * 0.07 * (point.y * 6.0).sin(), Vec3::ONE)
    });
    model
}

impl Fire {
    /// It burns in the colour of its `light`.
    pub fn new(studio: &mut Studio, foot: Vec3, size: f32, light: Light) -> Result<Self> {
        let hot = studio.glowing("flame", tongue(), light.color.powf(0.6) * 3.2)?;
        let cool = studio.glowing("flame", tongue(), light.color.powf(1.6) * 1.3)?;
        let spark = studio.glowing("spark", motes::speck(), light.color * 12.0)?;
        let mut put = |object| studio.put(object, Affine3A::IDENTITY);
        let tongues = (0..TONGUES).map(|index| put(if index < 3 { &hot } else { &cool }));
        let tongues = tongues.collect::<Result<_>>()?;
        let sparks = (0..SPARKS).map(|_| put(&spark)).collect::<Result<_>>()?;
        let (intensity, light) = (light.intensity, studio.scene.add(light)?);
        Ok(Self { foot, size, tongues, sparks, light, intensity })
    }

    /// What its light is multiplied by, about 1.
    pub fn flicker(&self, time: f32) -> f32 {
        1.0 + 0.12 * noise(vec2(time * 8.0, self.foot.x))
    }

    /// `strength` runs from embers at 0 to a blaze at 1.
    pub fn pose(&self, scene: &mut Scene, strength: f32, time: f32) -> Result {
        let size = self.size * (0.16 + 0.84 * strength);
        let wobble =
            |index: usize, rate: f32| noise(vec2(time * rate, index as f32 * 7.0 + self.foot.x));
        for (index, &tongue) in self.tongues.iter().enumerate() {
            let (out, tall) = if index < 3 { (0.07, 0.95) } else { (0.2, 0.55) };
            let way = Vec2::from_angle(index as f32 * 2.4) * out;
            let pose = Transform::at(self.foot + lift(way * size, 0.0))
                .with_rotation(Quat::from_rotation_y(time * 3.0 + index as f32))
                .with_scale(vec3(0.85, tall * (1.0 + 0.4 * wobble(index, 5.0)), 0.85) * size);
            scene.set_transform(tongue, pose)?;
        }
        for (index, &spark) in self.sparks.iter().enumerate() {
            let age = (time * 0.45 + index as f32 * 0.618).fract();
            let drift =
                vec3(0.5 * wobble(index, 0.7) + 0.3 * age, 2.2, 0.5 * wobble(index + 20, 0.7));
            let scale = size * 0.022 * (1.05 - age);
            scene.set_transform(spark, placed(self.foot + drift * age * size, 0.0, scale))?;
            show(scene, spark, strength > 0.0)?;
        }
        let intensity = self.intensity * (0.01 + strength) * self.flicker(time);
        Ok(scene.edit(self.light, |light| light.intensity = intensity)?)
    }
}
