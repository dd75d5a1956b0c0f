//! How the light masks look: the dark, the fog that lies on it, and the storey of the bridge.

use zonelight::{
    Billow, Boundary, FillLight, Ground, GroundFog, HeightMap, LocalLights, MaskId, Relief, Scene,
    TexelFormat, Texture, TextureId,
    glam::{FloatExt, Vec2, vec2, vec3},
};

use super::{Detail, Studio};
use crate::{
    Result,
    world::{Pools, State, Storey, World, bridge, island},
};

/// The y at which the storeys meet: under the bridge's deck, and over the fog beneath it.
const STOREY_HEIGHT: f32 = bridge::HEAD.y - 2.5;
/// Metres by which the fog's top rises and sinks.
const BILLOW_HEIGHT: f32 = 1.0;

pub struct Night {
    masks: Vec<MaskId>,
    /// Without it, the lantern's pool closes on the bridge.
    upper_storey: Option<Pools>,
    sun_map: TextureId,
    detail: Detail,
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

impl Night {
    pub fn new(studio: &mut Studio, world: &World) -> Result<Self> {
        let scene = &mut *studio.scene;
        let heights = scene.add(map("fog's floor", 64, island::fog_floor)?)?;
        let relief = Relief::Map(HeightMap::new(heights, Vec2::splat(island::SIDE)));
        scene.set_ground(Ground::new(0.0).with_relief(relief))?;

        let mut night = Self {
            masks: vec![world.pools.mask],
            upper_storey: None,
            sun_map: scene.add(sun_map(0.0)?)?,
            detail: studio.detail,
        };
        if studio.detail == Detail::Full {
            let heights = Some([-island::SIDE, STOREY_HEIGHT]);
            scene.edit(world.pools.mask, |mask| mask.heights = heights)?;
            let upper_storey = Pools::new(scene, Storey::Bridge)?;
            night.masks.push(upper_storey.mask);
            night.upper_storey = Some(upper_storey);
        }
        Ok(night)
    }

    pub fn paint(&self, scene: &mut Scene, world: &World, state: &State) -> Result {
        world.pools.paint(scene, state)?;
        self.upper_storey.iter().try_for_each(|pools| pools.paint(scene, state))
    }

    /// Gives the rim its share of the light, as `dawn` goes from 0 to 1.
    pub fn uncover_rim(&self, scene: &mut Scene, dawn: f32) -> Result {
        scene.replace(self.sun_map, sun_map(dawn)?)?;
        Ok(())
    }

    /// Lifts the dark, as `daylight` goes from 0 to 1.
    pub fn lift(&self, scene: &mut Scene, daylight: f32) -> Result {
        let color = vec3(0.049, 0.114, 0.204).lerp(vec3(0.624, 0.384, 0.324), daylight);
        let mut fog = GroundFog::new(color, 0.75, island::FOG_TOP - BILLOW_HEIGHT)
            .with_softness(1.1)
            .with_glow(1.0);
        fog.billow =
            self.detail.choose(None, Some(Billow::new(BILLOW_HEIGHT, 7.0).with_wind([0.5, 0.2])));
        for &mask in &self.masks {
            scene.edit(mask, |mask| {
                *mask = mask
                    .with_sun(1.0)
                    .with_lit_sun(0.3.lerp(1.0, daylight))
                    .with_fill(0.75.lerp(1.0, daylight))
                    .with_sun_map(self.sun_map)
                    .with_boundary(Boundary::default().with_blend_width(2.5))
                    .with_fill_light(FillLight::new(0.48.lerp(0.1, daylight)))
                    .with_local_lights(LocalLights::new(0.3, 1.2))
                    .with_ground_fog(fog);
            })?;
        }
        Ok(())
    }
}
