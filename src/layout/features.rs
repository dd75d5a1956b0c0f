//! Which parts of the shaders a scene needs.

use super::{bit_if, bits};
use crate::scene::{
    Fallback, Light, LightKind, Look, Object, Relief, Scene, TextureKind, Zone, Zoning,
};

bits! {
    /// The bits of `ZL_FEATURES`.
    pub mod feature as "ZL_FEATURE_" {
        PIXEL_ZONING = 0,
        BLEND = 1,
        EYE_ZONES = 2,
        GRADIENT = 3,
        HEMISPHERE = 4,
        HEIGHT_FOG = 5,
        SUN_SCATTER = 6,
        HAZE = 7,
        AIR_ZONES = 8,
        VOLUMES = 9,
        CUBES = 10,
        SKY = 11,
        SUN = 12,
        MORE_SUNS = 13,
        SUN_SHADOWS = 14,
        LOCAL_LIGHTS = 15,
        SPOTS = 16,
        LOCAL_SHADOWS = 17,
        LIGHT_MASKS = 18,
        MASK = 19,
        MASK_ZONES = 20,
        FILL_LIGHT = 21,
        SUN_MAP = 22,
        EXPLORED = 23,
        GROUND_MAP = 24,
        GROUND_FOG = 25,
        MASK_SURVEY = 26,
        BILLOW = 27,
        GLOW = 28,
        GROUND_FOG_ZONES = 29,
    }
}
use feature::*;

/// These choose passes and their options, and are no part of `ZL_FEATURES`.
pub const TOUCH_ZONING: u32 = 1 << 30;
pub const SHADOW_MASKS: u32 = 1 << 31;
pub const SHADER_FEATURES: u32 = TOUCH_ZONING - 1;

fn of_masks(light_mask: u32, shadow_mask: u32) -> u32 {
    bit_if(light_mask != u32::MAX, LIGHT_MASKS) | bit_if(shadow_mask != u32::MAX, SHADOW_MASKS)
}

fn of_look(scene: &Scene, look: &Look) -> u32 {
    let lighting = look
        .texture
        .filter(|_| look.texture_lighting)
        .map(|texture| scene.textures[texture].kind());
    of_masks(look.light_mask, look.shadow_mask)
        | bit_if(look.ambient_ground.is_some(), HEMISPHERE)
        | bit_if(look.height_fog.is_some(), HEIGHT_FOG)
        | bit_if(look.fog.sun_scatter > 0.0, SUN_SCATTER)
        | bit_if(look.haze.is_some(), HAZE)
        | bit_if(lighting == Some(TextureKind::Volume), VOLUMES)
        | bit_if(lighting == Some(TextureKind::Cube), CUBES)
}

pub fn of_zone(scene: &Scene, zone: &Zone) -> u32 {
    let features = of_look(scene, &zone.look)
        | GROUND_FOG_ZONES
        | bit_if(zone.blend > 0.0, BLEND)
        | bit_if(zone.r#override, EYE_ZONES)
        | bit_if(zone.gradient, GRADIENT)
        | bit_if(zone.sheltered || zone.look.haze.is_some(), AIR_ZONES)
        | bit_if(zone.sheltered || zone.mask_strength < 1.0, MASK_ZONES);
    bit_if(zone.enabled, features)
}

pub fn of_object(object: &Object) -> u32 {
    of_masks(object.light_mask, object.shadow_mask)
        | bit_if(object.zoning == Zoning::Pixel, PIXEL_ZONING)
        | bit_if(object.zoning == Zoning::Touch, TOUCH_ZONING)
}

pub fn of_light(light: &Light) -> u32 {
    let kind = match light.kind {
        LightKind::Directional => SUN | bit_if(light.shadows, SUN_SHADOWS),
        kind => {
            LOCAL_LIGHTS
                | bit_if(kind == LightKind::Spot, SPOTS)
                | bit_if(light.shadows, LOCAL_SHADOWS)
        }
    };
    // With every bit on the surfaces, any light with a bit reaches them.
    kind | bit_if(light.light_mask == 0, LIGHT_MASKS | SHADOW_MASKS)
        | bit_if(light.view_mask != u32::MAX || light.hides(), LIGHT_MASKS)
}

/// Adds the scene's own features to those of its `items`, and drops any that can do nothing.
pub fn of_scene(scene: &Scene, items: u32) -> u32 {
    let features = items
        | of_look(scene, &scene.default_zone().look)
        | bit_if(scene.default_zone().sky, SKY)
        | bit_if(scene.directional.len() > 1, MORE_SUNS)
        | bit_if(scene.settings().fallback == Fallback::Camera, EYE_ZONES);
    let Some(mask) = scene.mask() else { return features & !(MASK_ZONES | GROUND_FOG_ZONES) };

    let fog = mask.ground_fog.filter(|fog| fog.density > 0.0);
    let own_fog = mask.fog.is_some_and(|fog| fog.color.is_some() && fog.end.is_some());
    let needs_ground = fog.is_some() || mask.local_lights.is_some();
    let needs_zones = fog.is_some() && (!own_fog || features & SUN_SCATTER != 0);
    (features & !bit_if(!needs_zones, GROUND_FOG_ZONES))
        | MASK
        | bit_if(mask.fill_light.is_some(), FILL_LIGHT)
        | bit_if(mask.sun_map.is_some(), SUN_MAP)
        | bit_if(mask.explored.is_some(), EXPLORED)
        | bit_if(needs_ground && scene.ground().relief != Relief::Flat, GROUND_MAP)
        | bit_if(mask.has_walls(scene), MASK_SURVEY)
        | fog.map_or(0, |fog| {
            GROUND_FOG
                | bit_if(!mask.is_plain_distance(scene), MASK_SURVEY)
                | bit_if(fog.billow.is_some(), BILLOW)
                | bit_if(fog.glow > 0.0 && mask.fill_light.is_some(), GLOW)
        })
}

/// The same, by looking at every item.
pub fn of_whole_scene(scene: &Scene) -> u32 {
    let zones = scene.zones.iter().map(|(_, zone)| of_zone(scene, zone));
    let objects = scene.objects.iter().map(|(_, object)| of_object(object));
    let lights = scene.lights.iter().map(|(_, light)| of_light(light));
    of_scene(scene, zones.chain(objects).chain(lights).fold(0, |all, one| all | one))
}

/// Keeps the union of many slots' bits as they change.
#[derive(Debug, Default)]
pub struct Tally {
    pub any: u32,
    slots: Vec<u32>,
    counts: [u32; 32],
}

impl Tally {
    pub fn set(&mut self, slot: u32, bits: u32) {
        let slot = slot as usize;
        if slot >= self.slots.len() {
            if bits == 0 {
                return;
            }
            self.slots.resize(slot + 1, 0);
        }
        let mut flipped = std::mem::replace(&mut self.slots[slot], bits) ^ bits;
        while flipped != 0 {
            let (place, bit) =
                (flipped.trailing_zeros() as usize, flipped & flipped.wrapping_neg());
            flipped ^= bit;
            self.counts[place] =
                self.counts[place].wrapping_add_signed(if bits & bit != 0 { 1 } else { -1 });
            self.any = self.any & !bit | bit_if(self.counts[place] > 0, bit);
        }
    }
}
