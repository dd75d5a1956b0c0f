//! Which parts of the shaders a scene needs.

use glam::Vec3;

use super::flags;
use crate::{
    rules::zone_shape::Fade,
    scene::{
        Fallback, Haze, Light, LightKind, LightMask, Look, Mesh, Object, Probes, Relief, Scene,
        TextureKind, Zone, ZoneShape, Zoning,
    },
};

flags! {
    /// The low word is `ZL_FEATURES`, and the next 24 bits are `ZL_MORE_FEATURES`. The top byte
    /// only chooses passes and their options.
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
        LIT_AIR = 30,
        MORE = 31,
        ROUND_ZONES = 32,
        PRISMS = 33,
        HULLS = 34,
        BLEND_FACES = 35,
        BLEND_INWARD = 36,
        INHERITED_FOG = 37,
        HAZE_BLEND = 38,
        HAZE_FALLOFF = 39,
        HAZE_TEXTURE = 40,
        HAZE_BILLOW = 41,
        MANY_AIR_ZONES = 42,
        PROBES = 43,
        SECOND_PROBES = 44,
        TUNED_TEXTURES = 45,
        STOREYS = 46,
        CONCEAL = 47,
        SMALL_SHADOWS = 48,
        LODS = 49,
        LENT_SHADOWS = 50,
        OBLIQUE = 51,
        TOUCH_ZONING = 56,
        SHADOW_MASKS = 57,
    }
}

impl Features {
    /// Those that shaders are specialized with.
    pub const IN_SHADERS: Self = Self::from_bits_truncate(u64::MAX >> 8);
    /// Those that decide which zones hold a point, and with what weight.
    pub const OF_SHAPES: Self = Self::BLEND
        .union(Self::MORE)
        .union(Self::ROUND_ZONES)
        .union(Self::PRISMS)
        .union(Self::HULLS)
        .union(Self::BLEND_FACES)
        .union(Self::BLEND_INWARD);
    /// Those that decide whether a point is lit or explored.
    pub const OF_HIDING: Self =
        Self::MASK.union(Self::EXPLORED).union(Self::MORE).union(Self::STOREYS);
    /// Those of the low word that a view may add to its scene's.
    pub const OF_VIEWS: Self = Self::SUN_SHADOWS.union(Self::LOCAL_SHADOWS).union(Self::MORE);
    /// Those that count only with `MORE`.
    const UNDER_MORE: Self = Self::from_bits_truncate(Self::IN_SHADERS.bits() >> 32 << 32)
        .difference(Self::MANY_AIR_ZONES);

    /// With `MORE`, if any of these counts only with it.
    pub fn completed(self) -> Self {
        self | Self::MORE.when(self.intersects(Self::UNDER_MORE))
    }

    /// The value of `ZL_FEATURES`.
    pub const fn constant(self) -> u32 {
        self.bits() as u32
    }
}

fn of_masks(light_mask: u32, shadow_mask: u32) -> Features {
    Features::LIGHT_MASKS.when(light_mask != u32::MAX)
        | Features::SHADOW_MASKS.when(shadow_mask != u32::MAX)
}

fn of_haze(haze: Haze) -> Features {
    Features::HAZE
        | Features::LIT_AIR.when(haze.takes_light())
        | Features::HAZE_FALLOFF.when(haze.falloff > 0.0)
        | Features::HAZE_TEXTURE.when(haze.texture.is_some())
        | Features::HAZE_BILLOW.when(haze.billow.is_some())
}

fn of_shape(zone: &Zone) -> Features {
    let shape = match zone.shape {
        ZoneShape::Box => Features::empty(),
        ZoneShape::Sphere | ZoneShape::Cylinder => Features::ROUND_ZONES,
        ZoneShape::Prism(_) => Features::PRISMS,
        ZoneShape::Hull(_) => Features::HULLS,
    };
    let of_fade = |fade: Fade, blend: Features| {
        let kind =
            Features::BLEND_FACES.when(fade.by_face) | Features::BLEND_INWARD.when(fade.inward);
        (blend | kind).when(fade.widest() > 0.0)
    };
    let of_haze = |haze| of_fade(Fade::of_haze(zone, &haze), Features::HAZE_BLEND);
    shape
        | of_fade(Fade::of_zone(zone), Features::BLEND)
        | zone.look.haze.map(of_haze).unwrap_or_default()
}

fn of_look(scene: &Scene, look: &Look) -> Features {
    let lighting = look
        .texture
        .filter(|_| look.texture_lighting)
        .map(|texture| scene.textures[texture].kind());
    let is_tuned = look.texture_gain() != Vec3::ONE || look.texture_turn != 0.0;
    of_masks(look.light_mask, look.shadow_mask)
        | Features::HEMISPHERE.when(look.ambient_ground.is_some())
        | Features::HEIGHT_FOG.when(look.height_fog.is_some())
        | Features::SUN_SCATTER.when(look.fog.sun_scatter > 0.0)
        | look.haze.map(of_haze).unwrap_or_default()
        | Features::TUNED_TEXTURES.when(look.texture.is_some() && is_tuned)
        | Features::VOLUMES.when(lighting == Some(TextureKind::Volume))
        | Features::CUBES.when(lighting == Some(TextureKind::Cube))
}

fn of_probes(probes: &Probes) -> Features {
    Features::PROBES.when(probes.baked.is_some())
        | Features::SECOND_PROBES.when(probes.second.is_some())
}

pub fn of_zone(scene: &Scene, zone: &Zone) -> Features {
    let features = of_look(scene, &zone.look)
        | Features::GROUND_FOG_ZONES
        | of_shape(zone)
        | zone.probes.as_ref().map(of_probes).unwrap_or_default()
        | Features::INHERITED_FOG.when(zone.inherit_fog)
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

pub fn of_mesh(mesh: &Mesh) -> Features {
    Features::LODS.when(!mesh.lods.is_empty())
}

/// `lamps` are all the point and spot lights that ask for shadows.
pub fn of_shadow_budget<'a>(scene: &Scene, lamps: impl Iterator<Item = &'a Light>) -> Features {
    let budget = scene.settings().local_shadow_maps;
    // Each takes a map at least.
    let maps: u32 = lamps.take(budget as usize + 1).map(Light::shadow_faces).sum();
    Features::SMALL_SHADOWS.when(budget > 0 && maps > budget)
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
    let of_masks: Features =
        scene.masks().map(|(_, mask)| of_mask(scene, mask, features)).collect();
    ((features - Features::MASK_ZONES - Features::GROUND_FOG_ZONES) | of_masks).completed()
}

/// `others` are those of the rest of the scene.
fn of_mask(scene: &Scene, mask: &LightMask, others: Features) -> Features {
    let fog = mask.ground_fog.filter(|fog| fog.density > 0.0);
    let own_fog = mask.fog.is_some_and(|fog| fog.color.is_some() && fog.end.is_some());
    let needs_ground = fog.is_some() || mask.local_lights.is_some();
    let needs_zones = fog.is_some() && (!own_fog || others.contains(Features::SUN_SCATTER));
    Features::MASK
        | (others & Features::MASK_ZONES)
        | (others & Features::GROUND_FOG_ZONES.when(needs_zones))
        | Features::STOREYS.when(mask.heights.is_some())
        | Features::CONCEAL.when(mask.explored.is_some_and(|explored| explored.conceal))
        | Features::FILL_LIGHT.when(mask.fill_light.is_some())
        | Features::SUN_MAP.when(mask.sun_map.is_some())
        | Features::EXPLORED.when(mask.explored.is_some())
        | Features::GROUND_MAP.when(needs_ground && scene.ground_of(mask).relief != Relief::Flat)
        | Features::MASK_SURVEY.when(mask.has_walls(scene))
        | fog.map_or(Features::empty(), |fog| {
            Features::GROUND_FOG
                | Features::MASK_SURVEY.when(!mask.is_plain_distance(scene))
                | Features::LIT_AIR.when(fog.scatter != Vec3::ZERO)
                | Features::BILLOW.when(fog.billow.is_some())
                | Features::GLOW.when(fog.glow > 0.0 && mask.fill_light.is_some())
        })
}

/// The same, by looking at every item.
pub fn of_whole_scene(scene: &Scene) -> Features {
    let zones = scene.zones.iter().map(|(_, zone)| of_zone(scene, zone));
    let objects = scene.objects.iter().map(|(_, object)| of_object(object));
    let lights = scene.lights.iter().map(|(_, light)| of_light(light));
    let meshes = scene.meshes.iter().map(|(_, mesh)| of_mesh(mesh));
    let of_items: Features = zones.chain(objects).chain(lights).chain(meshes).collect();
    let lamps = scene.lights.iter().map(|(_, light)| light);
    let lamps = lamps.filter(|light| light.shadows && !light.is_directional());
    of_scene(scene, of_items | of_shadow_budget(scene, lamps))
}
