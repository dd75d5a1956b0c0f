//! The light and air at a point, from the zones that blend there.

use glam::{UVec3, Vec3};

use super::{
    haze::haze_at,
    obb::Point,
    probes,
    zone_map::{DEFAULT_ZONE, Layers, ZoneMap},
};
use crate::scene::{Fog, Look, Scene, Texture, TextureKind, Zone};

impl Scene {
    /// `None` for the default zone.
    pub(crate) fn numbered_zone(&self, number: u32) -> Option<&Zone> {
        self.zones.at(number.checked_sub(1)?)
    }

    pub(crate) fn numbered_look(&self, number: u32) -> &Look {
        self.numbered_zone(number).map_or(&self.default_zone().look, |zone| &zone.look)
    }
}

pub fn look_at(scene: &Scene, zones: &ZoneMap, point: Point) -> Look {
    let layers = zones.layers_at(point);
    let [mut up, mut down] = [Vec3::ZERO; 2];
    let mut fog = Fog::new(Vec3::ZERO, 0.0, 0.0);
    for (zone, weight) in layers.zones.into_iter().zip(layers.weights).filter(|&(_, w)| w > 0.0) {
        let [zone_up, zone_down] = ambient(scene, zones, zone, point);
        if let Some(own) = scene.numbered_zone(zone) {
            let bounced = |normal| probes::light_at(own, &zones[zone].shape.bounds, point, normal);
            up += bounced(Vec3::Y) * weight;
            down += bounced(Vec3::NEG_Y) * weight;
        }
        let zone_fog = scene.numbered_look(zones.fog_source(zone)).fog;
        up += zone_up * weight;
        down += zone_down * weight;
        fog.color += zone_fog.color * weight;
        fog.start += zone_fog.start * weight;
        fog.end += zone_fog.end * weight;
        fog.sun_scatter += zone_fog.sun_scatter * weight;
    }
    let best = zones.best_at(point, |_| true);
    Look {
        ambient: up,
        ambient_ground: (down != up).then_some(down),
        fog,
        height_fog: scene.numbered_look(zones.fog_source(best)).height_fog,
        haze: haze_at(scene, zones, point),
        exposure: exposure(scene, layers),
        ..*scene.numbered_look(best)
    }
}

/// What the zones at the eye multiply the scene's exposure by.
pub fn exposure(scene: &Scene, layers: Layers) -> f32 {
    let exposures = layers.zones.map(|zone| scene.numbered_look(zone).exposure);
    // From the least, so that it is exact where they are all alike.
    let least = exposures.into_iter().fold(f32::MAX, f32::min);
    let above =
        exposures.into_iter().zip(layers.weights).map(|(own, weight)| (own - least) * weight);
    least + above.sum::<f32>()
}

/// For surfaces that face up, and down.
pub fn ambient(scene: &Scene, zones: &ZoneMap, zone: u32, point: Point) -> [Vec3; 2] {
    let look = scene.numbered_look(zone);
    let mut ambient = [look.ambient, look.ambient_ground.unwrap_or(look.ambient)];
    if zone == DEFAULT_ZONE {
        return ambient;
    }
    let fraction = zones[zone].shape.bounds.fraction(point);
    if scene.numbered_zone(zone).is_some_and(|zone| zone.gradient) {
        let [from, to] = zones.neighbours(zone).map(|other| scene.numbered_look(other).ambient);
        ambient = [from.lerp(to, fraction.z); 2];
    }
    let texture = look.texture.filter(|_| look.texture_lighting).map(|id| &scene.textures[id]);
    match texture.filter(|texture| texture.kind() == TextureKind::Volume) {
        Some(volume) => {
            ambient.map(|light| light * trilinear(volume, fraction) * look.texture_gain())
        }
        None => ambient,
    }
}

pub fn trilinear(texture: &Texture, uvw: Vec3) -> Vec3 {
    let position = (uvw * texture.size().as_vec3() - 0.5).max(Vec3::ZERO);
    let corners = (0..8).map(|bits| UVec3::new(bits & 1, bits >> 1 & 1, bits >> 2));
    corners
        .map(|corner| {
            let weight = (1.0 - corner.as_vec3() - position.fract()).abs().element_product();
            texture.color(position.as_uvec3() + corner).truncate().max(Vec3::ZERO) * weight
        })
        .sum()
}
