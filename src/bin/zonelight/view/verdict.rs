//! Says in words which zone a surface has, and why the others lost.

use zonelight::{Camera, Fallback, Query, Scene, SceneError, Zone, ZoneId, Zoning, glam::Vec3};

use super::pick::{Hit, tested_center};

/// Metres along its normal at which a surface is tested, with `zoning = "pixel"`.
const PIXEL_OFFSET: f32 = 0.01;

#[derive(Debug)]
pub struct Verdict {
    /// The object's name, or "background".
    pub subject: String,
    /// `None` is the default zone.
    pub zone: Option<ZoneId>,
    pub reason: &'static str,
    /// Every other zone that holds the tested point or the surface, and why it lost.
    pub losers: Vec<(ZoneId, String)>,
    /// The camera's zone, if its look replaces this one's.
    pub overridden_by: Option<ZoneId>,
}

/// Its own name, or its place as the scene file's errors spell it.
pub fn zone_name(scene: &Scene, zone: Option<ZoneId>) -> String {
    let Some(zone) = zone else { return "default zone".into() };
    let name = scene.get(zone).ok().and_then(|zone| zone.name.as_deref());
    name.map_or_else(|| format!("zone[{}]", zone.index()), str::to_owned)
}

impl Verdict {
    pub fn on(
        hit: Option<Hit>,
        scene: &Scene,
        query: Query<'_>,
        camera: &Camera,
    ) -> Result<Self, SceneError> {
        let mut verdict = match hit {
            Some(hit) => Self::on_surface(hit, scene, query)?,
            None => Self::on_background(scene, query, camera)?,
        };
        let camera_zone = query.zone_at(camera.position);
        if verdict.zone.is_none() && scene.settings().fallback == Fallback::Camera {
            verdict.zone = camera_zone;
            verdict.reason = "No zone takes it, so it falls back to the camera's.";
        }
        verdict.overridden_by = camera_zone.filter(|&zone| {
            Some(zone) != verdict.zone && scene.get(zone).is_ok_and(|zone| zone.r#override)
        });
        Ok(verdict)
    }

    fn on_background(scene: &Scene, query: Query<'_>, camera: &Camera) -> Result<Self, SceneError> {
        let mut holders = query.zones_at(camera.position + camera.forward() * camera.far);
        let mut verdict = Self::new("background".into(), holders.next(), "It holds the far point.");
        if let Some(winner) = verdict.zone {
            for loser in holders {
                verdict.losers.push((loser, outranked(scene.get(loser)?, scene.get(winner)?)));
            }
        }
        Ok(verdict)
    }

    fn on_surface(hit: Hit, scene: &Scene, query: Query<'_>) -> Result<Self, SceneError> {
        let (object, own) = (scene.get(hit.object)?, query.zone_of(hit.object)?);
        let is_pinned = own.is_some() && own == object.zone;
        let shares_a_bit =
            |zone: ZoneId| scene.get(zone).is_ok_and(|it| it.zone_mask & object.zone_mask != 0);
        let surface = hit.point + hit.normal * PIXEL_OFFSET;
        let center = tested_center(scene, hit.object)?;
        let as_one = object.group.is_some();
        let (zone, tested, reason): (_, &[Vec3], _) = match object.zoning {
            _ if is_pinned => (own, &[center, surface], "The object is pinned to it."),
            Zoning::Pixel => {
                let zone = query.zones_at(surface).find(|&zone| shares_a_bit(zone));
                (zone, &[surface], "It holds this point of the surface.")
            }
            Zoning::Touch if as_one => {
                (own, &[center, hit.point], "It touches the whole model's bounds.")
            }
            Zoning::Touch => (own, &[center, hit.point], "It touches the object's bounds."),
            _ if as_one => (own, &[center], "It holds the whole model's centre."),
            _ => (own, &[center], "It holds the object's centre."),
        };

        let subject = object.name.as_deref().map(str::to_owned);
        let subject = subject.unwrap_or_else(|| format!("object {}", hit.object.index()));
        let mut verdict = Self::new(subject, zone, reason);
        let rivals = tested.iter().flat_map(|&point| query.zones_at(point)).map(|it| (it, true));
        for (loser, passed) in rivals.chain(query.zones_at(surface).map(|it| (it, false))) {
            if Some(loser) == zone || verdict.losers.iter().any(|(known, _)| *known == loser) {
                continue;
            }
            let why = match zone {
                _ if is_pinned => "a pin skips the test".into(),
                _ if !shares_a_bit(loser) => "shares no bit of zone_mask".into(),
                Some(winner) if passed => outranked(scene.get(loser)?, scene.get(winner)?),
                _ => "holds this point, but not the centre".into(),
            };
            verdict.losers.push((loser, why));
        }
        Ok(verdict)
    }

    fn new(subject: String, zone: Option<ZoneId>, reason: &'static str) -> Self {
        let reason = if zone.is_some() { reason } else { "No zone takes it." };
        Self { subject, zone, reason, losers: Vec::new(), overridden_by: None }
    }
}

fn outranked(loser: &Zone, winner: &Zone) -> String {
    let [larger, smaller] = [loser, winner].map(Zone::volume);
    if loser.priority != winner.priority {
        format!("priority {} is below {}", loser.priority, winner.priority)
    } else if larger != smaller {
        format!("same priority, but {:.1} times the volume", larger / smaller)
    } else {
        "same priority and volume, but added later".into()
    }
}

#[cfg(test)]
mod tests {
    use zonelight::{Aabb, Group, Queries, Transform, assets::SceneFile};

    use super::*;

    /// On the top of a slab, 8 m from its centre.
    fn judge(object_keys: &str, render_keys: &str) -> Vec<String> {
        let text = format!(
            "render = {{ {render_keys} }}
            object = [{{ mesh = 'cube', scale = [20, 1, 20], {object_keys} }}]
            zone = [
                {{ name = 'low', size = [2, 2, 2], priority = -1 }},
                {{ name = 'large', size = [8, 4, 4] }},
                {{ name = 'first', size = [4, 4, 4] }},
                {{ name = 'second', size = [4, 4, 4] }},
                {{ name = 'ghost', size = [4, 4, 4], priority = 9, zone_mask = 2 }},
                {{ name = 'edge', size = [2, 2, 2], position = [8, 1.5, 0], priority = 3 }},
                {{ name = 'eye', size = [1, 1, 1], position = [0, 30, 0], override = true, zone_mask = 0 }},
            ]"
        );
        let SceneFile { scene, objects, .. } = SceneFile::parse(&text, ".").unwrap();
        let hit = Hit { object: objects[0][0], point: Vec3::new(8.0, 0.5, 0.0), normal: Vec3::Y };
        let camera = Camera::looking_at([0.0, 30.0, 0.0], hit.point);
        let verdict = Verdict::on(Some(hit), &scene, Queries::new().of(&scene), &camera).unwrap();

        let name = |zone| zone_name(&scene, zone);
        let mut lines = vec![format!("{}: {}", name(verdict.zone), verdict.reason)];
        lines.extend(verdict.losers.iter().map(|(it, why)| format!("{}: {why}", name(Some(*it)))));
        lines.extend(verdict.overridden_by.map(|zone| format!("{} overrides", name(Some(zone)))));
        lines
    }

    #[test]
    fn each_loser_gets_the_first_rule_that_it_fails() {
        let expected = [
            "first: It holds the object's centre.",
            "ghost: shares no bit of zone_mask",
            "second: same priority and volume, but added later",
            "large: same priority, but 2.0 times the volume",
            "low: priority -1 is below 0",
            "edge: holds this point, but not the centre",
            "eye overrides",
        ];
        assert_eq!(judge("zone_mask = 1", ""), expected);
    }

    #[test]
    fn a_part_of_a_group_is_judged_by_the_groups_centre() {
        let text = "object = [{ mesh = 'cube' }]
            zone = [
                { size = [4, 4, 4], priority = 9 },
                { size = [4, 4, 4], position = [8, 0, 0] },
                { size = [4, 4, 4], position = [8, 0, 0], priority = -1 },
            ]";
        let SceneFile { mut scene, objects, zones, camera, .. } =
            SceneFile::parse(text, ".").unwrap();
        let whole = Group::new(Transform::at([8.0, 0.0, 0.0]), Aabb::centered([17.0, 1.0, 1.0]));
        let whole = scene.add(whole).unwrap();
        scene.edit(objects[0][0], |part| part.group = Some(whole)).unwrap();
        let hit = Hit { object: objects[0][0], point: Vec3::Y / 2.0, normal: Vec3::Y };
        let verdict = Verdict::on(Some(hit), &scene, Queries::new().of(&scene), &camera).unwrap();
        assert_eq!(verdict.zone, Some(zones[1]));
        assert_eq!(verdict.reason, "It holds the whole model's centre.");
        let losers = [
            (zones[2], "priority -1 is below 0"),
            (zones[0], "holds this point, but not the centre"),
        ];
        assert_eq!(verdict.losers, losers.map(|(zone, why)| (zone, why.to_owned())));
    }

    #[test]
    fn the_reason_follows_the_zoning_the_pin_and_the_fallback() {
        let cases = [
            ("zoning = 'pixel'", "", "edge: It holds this point of the surface."),
            ("zoning = 'touch', zone_mask = 1", "", "edge: It touches the object's bounds."),
            ("zone = 'low'", "", "low: The object is pinned to it."),
            ("zone_mask = 0", "", "default zone: No zone takes it."),
            (
                "zone_mask = 0",
                "fallback = 'camera'",
                "eye: No zone takes it, so it falls back to the camera's.",
            ),
        ];
        for (object_keys, render_keys, expected) in cases {
            assert_eq!(judge(object_keys, render_keys)[0], expected);
        }
    }
}
