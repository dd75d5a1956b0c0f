//! The light and air out of doors, as night turns to dawn.

use zonelight::{
    AlphaMode, Billow, Boundary, DefaultZone, FillLight, Fog, Ground, GroundFog, Haze, HeightFog,
    HeightMap, Light, LightId, LocalLights, Look, Material, MaterialId, ObjectId, Relief, Scene,
    TexelFormat, Texture, TextureId, Transform, Zone,
    glam::{FloatExt, Vec2, Vec3, vec2, vec3},
};

use super::{
    Detail, OUTDOORS, Studio, halo,
    sky::{self, Skies, TO_MOON, TO_SUN},
};
use crate::{
    Result,
    math::ease,
    world::{Place, Places, island},
};

/// The sky is uploaded and filtered anew this many times over the dawn.
const SKY_STEPS: f32 = 24.0;

pub struct Air {
    skies: Skies,
    sky: TextureId,
    sun_map: TextureId,
    /// The moon, and then the sun.
    light: LightId,
    night_sky: MaterialId,
    sun: MaterialId,
    heavens: Vec<ObjectId>,
    /// The dawn that the scene shows.
    shown: Option<f32>,
}

/// A texture over the whole island, from a value for each point.
fn map(name: &str, side: u32, value: impl Fn(Vec2) -> f32) -> Result<Texture> {
    let texel = |index| (vec2((index % side) as f32, (index / side) as f32) + 0.5) / side as f32;
    let texels = (0..side * side).map(|index| value((texel(index) - 0.5) * island::SIDE));
    Ok(Texture::flat([side; 2], TexelFormat::R32Float, &texels.collect::<Vec<_>>())?
        .with_name(name))
}

fn sun_map(dawn: f32) -> Result<Texture> {
    map("moonlight", 64, |point| 1.0 - island::moonlessness(point) * (1.0 - dawn))
}

impl Air {
    pub fn new(studio: &mut Studio) -> Result<Self> {
        let heights = studio.scene.add(map("ground", 64, |it| island::height(it).max(0.0))?)?;
        let relief = Relief::Map(HeightMap::new(heights, Vec2::splat(island::SIDE)));
        studio.scene.set_ground(Ground::new(0.0).with_relief(relief))?;

        // Pinned to a zone whose fog never starts, the heavens show from beyond the fog's end.
        let clear =
            Look::new(Vec3::ZERO).with_fog(Fog::new(Vec3::ZERO, 1e4, 1e4)).with_light_mask(0);
        let aloft = Zone::new(Transform::at([0.0, -50.0, 0.0]), Vec3::ONE).with_name("Heavens");
        let aloft = studio.scene.add(aloft.with_look(clear))?;

        let sun = Material::new(Vec3::ZERO).with_alpha_mode(AlphaMode::Additive).with_specular(0.0);
        let night_sky = studio.scene.add(halo::shine())?;
        let sun = studio.scene.add(sun.with_emissive([40.0, 26.0, 8.0]))?;
        let mut heavens = Vec::new();
        for (name, model, material) in [
            ("moon", sky::moon(studio.detail.choose(1, 5)), night_sky),
            ("stars", sky::stars(studio.detail.choose(300, 2400)), night_sky),
            ("sun", sky::disc(TO_SUN, 0.028, 1, |_| Vec3::ONE), sun),
        ] {
            let object = studio.object(name, model, material)?;
            heavens.push(studio.scene.add(object.with_zone(aloft))?);
        }

        let light = Light::directional(-TO_MOON).with_shadows(studio.detail == Detail::Full);
        let (skies, scene) = (Skies::new(), &mut studio.scene);
        Ok(Self {
            sky: scene.add(skies.at(0.0)?)?,
            sun_map: scene.add(sun_map(0.0)?)?,
            light: scene.add(light.with_light_mask(OUTDOORS))?,
            skies,
            night_sky,
            sun,
            heavens,
            shown: None,
        })
    }

    pub fn pose(&mut self, scene: &mut Scene, places: &Places, dawn: f32, eye: Vec3) -> Result {
        for &object in &self.heavens {
            scene.set_transform(object, Transform::at(eye))?;
        }
        let before = self.shown.replace(dawn);
        if before == Some(dawn) {
            return Ok(());
        }
        let stepped = |dawn: f32| (dawn * SKY_STEPS).round() / SKY_STEPS;
        if stepped(before.unwrap_or_default()) != stepped(dawn) {
            scene.replace(self.sky, self.skies.at(stepped(dawn).powi(2))?)?;
            scene.replace(self.sun_map, sun_map(stepped(dawn))?)?;
        }
        let (night, day) = (ease(0.4, 0.0, dawn), ease(0.4, 1.0, dawn));
        scene.edit(self.night_sky, |stars| stars.alpha = ease(0.7, 0.0, dawn))?;
        scene.edit(self.sun, |sun| sun.alpha = day)?;
        scene.edit(self.light, |light| {
            // It stands higher than its disc, so that it reaches the ground between the trees.
            light.direction = -(if night > 0.0 { TO_MOON } else { TO_SUN } + Vec3::Y * 0.2);
            light.color = vec3(0.9, 1.3, 1.9) * night + vec3(8.0, 4.2, 1.5) * day;
        })?;
        self.set_zones(scene, places, dawn * dawn)?;
        self.set_mask(scene, dawn * dawn)
    }

    fn set_zones(&self, scene: &mut Scene, places: &Places, dawn: f32) -> Result {
        let mix = |night: [f32; 3], day: [f32; 3]| Vec3::from(night).lerp(day.into(), dawn);
        let fog = Fog::new(mix([0.026, 0.071, 0.141], [0.384, 0.204, 0.204]), 10.0, 190.0);
        let open = Look::new(mix([0.04, 0.08, 0.14], [0.02, 0.03, 0.07]))
            .with_fog(fog)
            .with_texture(self.sky)
            .with_texture_lighting(true)
            .with_light_mask(OUTDOORS)
            .with_shadow_mask(OUTDOORS);
        scene.set_default_zone(DefaultZone::new(open).with_sky(true))?;

        let marsh = open
            .with_fog(Fog::new(mix([0.064, 0.164, 0.134], [0.514, 0.414, 0.264]), 4.0, 110.0))
            .with_height_fog(HeightFog::new(0.1, 0.6).with_ramp(30.0));
        let mut rim = open.with_fog(Fog::new(
            mix([0.016, 0.041, 0.096], [0.384, 0.204, 0.204]),
            0.0,
            85.0.lerp(210.0, dawn),
        ));
        rim.ambient = mix([0.035, 0.035, 0.06], [0.05, 0.06, 0.1]);
        let water = mix([0.001, 0.048, 0.083], [0.013, 0.173, 0.213]);
        let lake = Look::new([0.1, 0.26, 0.32])
            .with_ambient_ground([0.04, 0.16, 0.22])
            .with_fog(Fog::new(water, 2.0, 45.0))
            .with_haze(Haze::tinted(water, [0.2, 0.075, 0.06]))
            .with_light_mask(OUTDOORS);
        for (place, look) in
            [(Place::Mouth, open), (Place::Marsh, marsh), (Place::Rim, rim), (Place::Lake, lake)]
        {
            scene.edit(places.zone(place), |zone| zone.look = look)?;
        }
        Ok(())
    }

    fn set_mask(&self, scene: &mut Scene, dawn: f32) -> Result {
        let color = vec3(0.049, 0.114, 0.204).lerp(vec3(0.624, 0.384, 0.324), dawn);
        let fog = GroundFog::new(color, 0.75, 1.7)
            .with_softness(1.1)
            .with_glow(1.0)
            .with_billow(Billow::new(1.0, 7.0).with_wind([0.5, 0.2]));
        Ok(scene.edit_mask(|mask| {
            *mask = mask
                .with_sun(1.0)
                .with_lit_sun(0.25.lerp(1.0, dawn))
                .with_fill(0.75.lerp(1.0, dawn))
                .with_sun_map(self.sun_map)
                .with_boundary(Boundary::default().with_blend_width(2.5))
                .with_fill_light(FillLight::new(0.48.lerp(0.1, dawn)))
                .with_local_lights(LocalLights::new(0.3, 1.2))
                .with_ground_fog(fog);
        })?)
    }
}
