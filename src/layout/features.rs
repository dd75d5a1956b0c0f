//! Which parts of the shaders a scene needs.

use super::flags;
use crate::scene::{
    Fallback, Light, LightKind, Look, Object, Relief, Scene, TextureKind, Zone, Zoning,
};

flags! {
    /// The low word is `ZL_FEATURES`. The top byte only chooses passes and their options, and the
    /// bits between are free for a second specialization constant.
    pub struct Features(u64) as "ZL_FEATURE_" {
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
        TOUCH_ZONING = 56,
        SHADOW_MASKS = 57,
    }
}

impl Features {
    /// Those that shaders are specialized with.
    pub const IN_SHADERS: Self = Self::from_bits_truncate(u32::MAX as u64);

    /// The value of `ZL_FEATURES`.
    pub fn constant(self) -> u32 {
        self.bits() as u32
    }
}

fn of_masks(light_mask: u32, shadow_mask: u32) -> Features {
    Features::LIGHT_MASKS.when(light_mask != u32::MAX)
        | Features::SHADOW_MASKS.when(shadow_mask != u32::MAX)
}

fn of_look(scene: &Scene, look: &Look) -> Features {
    let lighting = look
        .texture
        .filter(|_| look.texture_lighting)
        .map(|texture| scene.textures[texture].kind());
    of_masks(look.light_mask, look.shadow_mask)
        | Features::HEMISPHERE.when(look.ambient_ground.is_some())
        | Features::HEIGHT_FOG.when(look.height_fog.is_some())
        | Features::SUN_SCATTER.when(look.fog.sun_scatter > 0.0)
        | Features::HAZE.when(look.haze.is_some())
        | Features::VOLUMES.when(lighting == Some(TextureKind::Volume))
        | Features::CUBES.when(lighting == Some(TextureKind::Cube))
}

pub fn of_zone(scene: &Scene, zone: &Zone) -> Features {
    let features = of_look(scene, &zone.look)
        | Features::GROUND_FOG_ZONES
        | Features::BLEND.when(zone.blend > 0.0)
        | Features::EYE_ZONES.when(zone.r#override)
        | Features::GRADIENT.when(zone.gradient)
        | Features::AIR_ZONES.when(zone.sheltered || zone.look.haze.is_some())
        | Features::MASK_ZONES.when(zone.sheltered || zone.mask_strength < 1.0);
    features.when(zone.enabled)
}

pub fn of_object(object: &Object) -> Features {
    of_masks(object.light_mask, object.shadow_mask)
        | Features::PIXEL_ZONING.when(object.zoning == Zoning::Pixel)
        | Features::TOUCH_ZONING.when(object.zoning == Zoning::Touch)
}

pub fn of_light(light: &Light) -> Features {
    let kind = match light.kind {
        LightKind::Directional => Features::SUN | Features::SUN_SHADOWS.when(light.shadows),
        kind => {
            Features::LOCAL_LIGHTS
                | Features::SPOTS.when(kind == LightKind::Spot)
                | Features::LOCAL_SHADOWS.when(light.shadows)
        }
    };
    // With every bit on the surfaces, any light with a bit reaches them.
    kind | (Features::LIGHT_MASKS | Features::SHADOW_MASKS).when(light.light_mask == 0)
        | Features::LIGHT_MASKS.when(light.view_mask != u32::MAX || light.hides())
}

/// Adds the scene's own features to those of its `items`, and drops any that can do nothing.
pub fn of_scene(scene: &Scene, items: Features) -> Features {
    let features = items
        | of_look(scene, &scene.default_zone().look)
        | Features::SKY.when(scene.default_zone().sky)
        | Features::MORE_SUNS.when(scene.directional.len() > 1)
        | Features::EYE_ZONES.when(scene.settings().fallback == Fallback::Camera);
    let Some(mask) = scene.mask() else {
        return features - Features::MASK_ZONES - Features::GROUND_FOG_ZONES;
    };

    let fog = mask.ground_fog.filter(|fog| fog.density > 0.0);
    let own_fog = mask.fog.is_some_and(|fog| fog.color.is_some() && fog.end.is_some());
    let needs_ground = fog.is_some() || mask.local_lights.is_some();
    let needs_zones = fog.is_some() && (!own_fog || features.contains(Features::SUN_SCATTER));
    (features - Features::GROUND_FOG_ZONES.when(!needs_zones))
        | Features::MASK
        | Features::FILL_LIGHT.when(mask.fill_light.is_some())
        | Features::SUN_MAP.when(mask.sun_map.is_some())
        | Features::EXPLORED.when(mask.explored.is_some())
        | Features::GROUND_MAP.when(needs_ground && scene.ground().relief != Relief::Flat)
        | Features::MASK_SURVEY.when(mask.has_walls(scene))
        | fog.map_or(Features::empty(), |fog| {
            Features::GROUND_FOG
                | Features::MASK_SURVEY.when(!mask.is_plain_distance(scene))
                | Features::BILLOW.when(fog.billow.is_some())
                | Features::GLOW.when(fog.glow > 0.0 && mask.fill_light.is_some())
        })
}

/// The same, by looking at every item.
pub fn of_whole_scene(scene: &Scene) -> Features {
    let zones = scene.zones.iter().map(|(_, zone)| of_zone(scene, zone));
    let objects = scene.objects.iter().map(|(_, object)| of_object(object));
    let lights = scene.lights.iter().map(|(_, light)| of_light(light));
    of_scene(scene, zones.chain(objects).chain(lights).collect())
}
