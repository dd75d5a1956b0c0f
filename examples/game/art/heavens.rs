//! The sky, the moon and the sun in the scene, and their light, as night turns to dawn.

use zonelight::{
    AlphaMode, Fog, Light, LightId, Look, Material, MaterialId, ObjectId, Scene, TextureId,
    Transform, Zone,
    glam::{FloatExt, Vec3, Vec3Swizzles, vec3},
};

use super::{
    OUTDOORS, Studio,
    sky::{self, Skies, TO_MOON, TO_SUN},
};
use crate::{
    Result,
    math::ease,
    world::island::{LAKE, LAKE_RADIUS},
};

/// The dawn at which the moon has gone and the sun starts to shine.
const MOONSET: f32 = 0.4;
/// Water's index of refraction.
const WATER: f32 = 1.33;
/// What scales their light in haze, so that shafts show without a thick veil.
const SHAFTS: f32 = 2.2;
const SHAFTS_UNDER_WATER: f32 = 4.5;

pub struct Heavens {
    skies: Skies,
    pub sky: TextureId,
    /// The moon, and then the sun.
    light: LightId,
    night_sky: MaterialId,
    sun: MaterialId,
    bodies: Vec<ObjectId>,
}

impl Heavens {
    pub fn new(studio: &mut Studio) -> Result<Self> {
        // Pinned to a zone whose fog never starts, they show from beyond the fog's end.
        let clear =
            Look::new(Vec3::ZERO).with_fog(Fog::new(Vec3::ZERO, 1e4, 1e4)).with_light_mask(0);
        let aloft = Zone::new(Transform::at([0.0, -50.0, 0.0]), Vec3::ONE).with_name("Heavens");
        let aloft = studio.scene.add(aloft.with_look(clear))?;

        let additive = |color| Material::new(color).with_alpha_mode(AlphaMode::Additive);
        let night_sky = studio.scene.add(additive(Vec3::ONE).with_unlit(true))?;
        let sun = additive(Vec3::ZERO).with_specular(0.0).with_emissive([40.0, 26.0, 8.0]);
        let sun = studio.scene.add(sun)?;
        let mut bodies = Vec::new();
        for (name, model, material) in [
            ("moon", sky::moon(studio.detail.choose(1, 5)), night_sky),
            ("stars", sky::stars(studio.detail.choose(300, 2400)), night_sky),
            ("sun", sky::disc(TO_SUN, 0.028, 1, |_| Vec3::ONE), sun),
        ] {
            let object = studio.object(name, model, material)?;
            bodies.push(studio.scene.add(object.with_zone(aloft))?);
        }

        let light = Light::directional(Vec3::NEG_Y).with_shadows(true).with_light_mask(OUTDOORS);
        let skies = Skies::new();
        Ok(Self {
            sky: studio.scene.add(skies.at(0.0)?)?,
            light: studio.scene.add(light)?,
            skies,
            night_sky,
            sun,
            bodies,
        })
    }

    /// Uploads the sky anew. `daylight` runs from 0 at night to 1.
    pub fn paint_sky(&self, scene: &mut Scene, daylight: f32) -> Result {
        scene.replace(self.sky, self.skies.at(daylight)?)?;
        Ok(())
    }

    /// Puts out the moon and brings up the sun, as `dawn` goes from 0 to 1.
    pub fn turn(&self, scene: &mut Scene, dawn: f32) -> Result {
        let (night, day) = (ease(MOONSET, 0.0, dawn), ease(MOONSET, 1.0, dawn));
        scene.edit(self.night_sky, |stars| stars.alpha = ease(0.7, 0.0, dawn))?;
        scene.edit(self.sun, |sun| sun.alpha = day)?;
        let color = vec3(0.9, 1.3, 1.9) * night + vec3(8.0, 4.2, 1.5) * day;
        Ok(scene.edit(self.light, |light| light.color = color)?)
    }

    /// Keeps them far from `eye`, and bends their light as it goes under the lake.
    pub fn follow(&self, scene: &mut Scene, dawn: f32, eye: Vec3) -> Result {
        for &body in &self.bodies {
            scene.set_transform(body, Transform::at(eye))?;
        }
        // The sun's light stands higher than its disc, to reach the ground between the trees.
        let in_air = -if dawn < MOONSET { TO_MOON } else { TO_SUN + Vec3::Y * 0.2 }.normalize();
        let in_water = in_air.refract(Vec3::Y, 1.0 / WATER);
        let is_over_lake = eye.xz().distance(LAKE) < LAKE_RADIUS;
        let submerged = f32::from(is_over_lake) * ease(0.7, 0.1, eye.y);
        let direction = in_air.lerp(in_water, submerged);
        if scene.get(self.light)?.direction != direction {
            scene.edit(self.light, |light| {
                light.direction = direction;
                light.scatter = SHAFTS.lerp(SHAFTS_UNDER_WATER, submerged);
            })?;
        }
        Ok(())
    }
}
