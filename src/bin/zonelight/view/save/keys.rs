//! The keys by which a scene file would give a thing. Those that no control changes are left out.

use zonelight::{
    Aabb, Billow, Boundary, DefaultZone, Fog, GroundFog, Haze, HazeBillow, HeightFog, Light,
    LightKind, LightMask, LocalLights, Look, Occlusion, Probes, Settings, Transform, Wall, Zone,
    ZoneShape, glam::Vec3,
};

use super::literal::{Bits, Literal, PerAxis};
use crate::view::{
    edit::{Kind, Thing, tidy},
    words::{self, LIGHT_KINDS, TONEMAPS},
};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Keys {
    pub(super) rows: Vec<Row>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub key: &'static str,
    pub content: Content,
    /// The tied rows of a table rule each other out, or set each other's defaults. If one
    /// changes, all are written.
    pub is_tied: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    Value { literal: String, is_default: bool },
    Table(Keys),
    Absent,
}

/// Adds the fields that have their keys' names, with the defaults that `$plain` has.
macro_rules! fields {
    ($keys:ident, $item:expr, $plain:expr; $($field:ident),+) => {{
        let plain = $plain;
        $($keys.value(stringify!($field), $item.$field, plain.$field);)+
    }};
}

impl Keys {
    pub fn of(thing: &Thing) -> Self {
        let mut keys = Self::default();
        match thing {
            Thing::Settings(settings) => keys.settings(settings),
            Thing::DefaultZone(zone) => keys.look(&zone.look, DefaultZone::default().look, false),
            Thing::Zone(zone) => keys.zone(zone),
            Thing::Light(light) => keys.light(light),
            Thing::Mask(mask) => keys.mask(mask),
            Thing::Wall(wall) => keys.wall(wall),
        }
        keys
    }

    /// Of a table with nothing in it, if that makes a thing.
    pub fn of_blank(kind: Kind) -> Option<Self> {
        (kind == Kind::Zone).then(|| Self::of(&blank_zone().into()))
    }

    fn push(&mut self, key: &'static str, content: Content) {
        self.rows.push(Row { key, content, is_tied: false });
    }

    fn value<T: Literal>(&mut self, key: &'static str, value: T, default: T) {
        let literal = value.literal();
        self.push(key, Content::Value { is_default: literal == default.literal(), literal });
    }

    /// It has no default.
    fn given(&mut self, key: &'static str, value: impl Literal) {
        self.optional(key, Some(value));
    }

    fn optional(&mut self, key: &'static str, value: Option<impl Literal>) {
        let content = value.map(|it| Content::Value { literal: it.literal(), is_default: false });
        self.push(key, content.unwrap_or(Content::Absent));
    }

    fn bits(&mut self, key: &'static str, mask: u32) {
        self.value(key, Bits(mask), Bits(u32::MAX));
    }

    fn table<T>(&mut self, key: &'static str, item: Option<T>, fill: impl FnOnce(&mut Self, T)) {
        let Some(item) = item else { return self.push(key, Content::Absent) };
        let mut table = Self::default();
        fill(&mut table, item);
        self.push(key, Content::Table(table));
    }

    fn tied(&mut self, fill: impl FnOnce(&mut Self)) {
        let first = self.rows.len();
        fill(self);
        self.rows[first..].iter_mut().for_each(|row| row.is_tied = true);
    }

    fn settings(&mut self, settings: &Settings) {
        let [curve, plain] =
            [settings.tonemap, Settings::default().tonemap].map(|it| words::of(TONEMAPS, it));
        self.value("tonemap", curve, plain);
        fields!(self, settings, Settings::default(); exposure, bloom, antialias);
        self.table("occlusion", settings.occlusion, |keys, occlusion| {
            fields!(keys, occlusion, Occlusion::default(); radius, strength);
        });
    }

    fn zone(&mut self, zone: &Zone) {
        self.optional("name", zone.name.as_deref());
        fields!(self, zone.transform, Transform::default(); position, rotation);
        self.value("scale", PerAxis(zone.transform.scale), PerAxis(Vec3::ONE));
        self.tied(|keys| {
            keys.shape(zone);
            keys.capture(zone);
        });
        fields!(self, zone, blank_zone(); priority, enabled, gradient, sheltered, mask_strength);
        self.value("override", zone.r#override, false);
        self.blend(zone.blend, zone.blend_faces);
        self.value("blend_inward", zone.blend_inward, false);
        self.bits("zone_mask", zone.zone_mask);
        self.look(&zone.look, blank_zone().look, zone.inherit_fog);
        self.table("probes", zone.probes.as_ref(), |keys, probes| {
            fields!(keys, probes, Probes::default(); spacing, rays);
        });
    }

    fn shape(&mut self, Zone { shape, bounds, .. }: &Zone) {
        self.value("shape", shape.name(), ZoneShape::Box.name());
        let has_points = matches!(shape, ZoneShape::Prism(_) | ZoneShape::Hull(_));
        let is_centred = Aabb::centered(bounds.size()) == *bounds;
        self.optional("size", (!has_points && is_centred).then(|| bounds.size()));
        self.optional("min", (!has_points && !is_centred).then_some(bounds.min));
        self.optional("max", (!has_points && !is_centred).then_some(bounds.max));
        match shape {
            ZoneShape::Prism(prism) => self.given("points", prism.points()),
            ZoneShape::Hull(hull) => self.given("points", hull.points()),
            _ => self.push("points", Content::Absent),
        }
        let is_prism = matches!(shape, ZoneShape::Prism(_));
        self.optional("heights", is_prism.then_some([bounds.min.y, bounds.max.y]));
    }

    fn capture(&mut self, zone: &Zone) {
        let is_captured = zone.capture_at.is_some();
        // The path of a texture is not known here, and stays as it is written.
        if zone.look.texture.is_none() {
            self.optional("texture", is_captured.then_some("capture"));
        }
        self.optional("capture_at", zone.capture_at.filter(|&at| at != zone.bounds.center()));
        self.value("texture_lighting", is_captured || zone.look.texture_lighting, is_captured);
        self.value("parallax", zone.parallax, is_captured);
    }

    fn blend(&mut self, width: f32, faces: Option<[f32; 6]>) {
        match faces {
            Some(faces) => self.given("blend", faces),
            None => self.value("blend", width, 0.0),
        }
    }

    fn look(&mut self, look: &Look, plain: Look, inherits_fog: bool) {
        fields!(self, look, plain; ambient, exposure);
        self.optional("ambient_ground", look.ambient_ground);
        if inherits_fog {
            self.given("fog", "inherit");
        } else if look.fog == Fog::NONE {
            self.given("fog", "none");
        } else {
            self.table("fog", Some(look.fog), |keys, fog| {
                fields!(keys, fog, Fog::default(); color, start, end, sun_scatter);
            });
        }
        self.table("height_fog", look.height_fog.filter(|_| !inherits_fog), |keys, band| {
            fields!(keys, band, HeightFog::default(); level, scale, ramp);
        });
        self.table("haze", look.haze, Self::haze);
        self.bits("light_mask", look.light_mask);
        self.bits("shadow_mask", look.shadow_mask);
        if look.texture.is_some() {
            fields!(self, look, plain; texture_lighting, texture_intensity);
        }
    }

    fn haze(&mut self, haze: Haze) {
        fields!(self, haze, Haze::default(); color);
        self.value("density", PerAxis(haze.density), PerAxis(Vec3::ZERO));
        self.blend(haze.blend, haze.blend_faces);
        self.value("scatter", PerAxis(haze.scatter), PerAxis(Vec3::ZERO));
        fields!(self, haze, Haze::default(); anisotropy, falloff, level);
        self.table("billow", haze.billow, |keys, billow| {
            fields!(keys, billow, HazeBillow::default(); amount, size, wind);
        });
    }

    fn light(&mut self, light: &Light) {
        let plain = Light::point(Vec3::ZERO);
        self.tied(|keys| {
            keys.given("type", words::of(LIGHT_KINDS, light.kind));
            match light.kind {
                LightKind::Directional => fields!(keys, light, plain; position),
                _ => keys.given("position", light.position),
            }
            match light.kind {
                LightKind::Point => fields!(keys, light, plain; direction),
                _ => keys.given("direction", light.direction),
            }
        });
        fields!(self, light, plain; color, intensity, range);
        let degrees = |cone: [f32; 2]| cone.map(|angle| tidy::rounded(angle.to_degrees(), 1e3));
        self.value("cone", degrees(light.cone), degrees(plain.cone));
        fields!(self, light, plain; shadows, fill, bounce, scatter, bake);
        fields!(self, light, plain; hide_in_dark, hide_until_explored);
        self.bits("light_mask", light.light_mask);
        self.bits("view_mask", light.view_mask);
    }

    fn wall(&mut self, wall: &Wall) {
        self.given("from", wall.from);
        self.given("to", wall.to);
        self.value("height", wall.height, f32::INFINITY);
    }

    fn mask(&mut self, mask: &LightMask) {
        let plain = LightMask::new(mask.source, mask.size);
        self.tied(|keys| {
            keys.given("size", mask.size);
            fields!(keys, mask, plain; center);
            keys.table("explored", mask.explored, |keys, explored| {
                fields!(keys, explored, mask; size, center);
                let plain = zonelight::Explored::new(explored.texture, mask.size);
                fields!(keys, explored, plain; brightness);
            });
        });
        fields!(self, mask, plain; sun, lit_sun, fill);
        self.table("fill_light", mask.fill_light, |keys, it| {
            keys.value("intensity", it.intensity, 1.0)
        });
        self.table("local_lights", mask.local_lights, |keys, cut| {
            fields!(keys, cut, LocalLights::default(); height, fade);
        });
        self.table("boundary", mask.boundary, Self::boundary);
        self.table("ground_fog", mask.ground_fog, Self::ground_fog);
        self.table("fog", mask.fog, |keys, fog| {
            keys.optional("color", fog.color);
            keys.optional("start", fog.start);
            keys.optional("end", fog.end);
        });
    }

    fn boundary(&mut self, boundary: Boundary) {
        fields!(self, boundary, Boundary::default(); level, scale, blend_width);
        self.table("band", boundary.band, |keys, band| {
            keys.given("width", band.width);
            keys.given("color", band.color);
            keys.value("opacity", band.opacity, 1.0);
        });
        self.table("rim", boundary.rim, |keys, rim| {
            keys.given("width", rim.width);
            keys.given("color", rim.color);
        });
    }

    fn ground_fog(&mut self, fog: GroundFog) {
        fields!(self, fog, GroundFog::default(); color, density, height, softness, depth, glow);
        self.table("billow", fog.billow, |keys, billow| {
            fields!(keys, billow, Billow::default(); height, size, wind);
        });
    }
}

/// What `[[zone]]` alone makes.
fn blank_zone() -> Zone {
    Zone::new(Transform::default(), Vec3::splat(20.0))
}
