//! Hashes whatever a bake depends on, to tell when it is stale.
//!
//! Each item is hashed by content and by named fields. So neither moving it within a file, nor a
//! field that a later version adds, makes a bake stale.

use std::{
    cell::RefCell,
    collections::{BTreeSet, HashMap},
    hash::Hasher,
};

use bytemuck::NoUninit;
use glam::Vec3;
use twox_hash::XxHash64;

use super::{geometry::is_baked, lights::range_of, paths::EVERYWHERE};
use crate::{
    rules::{obb::Obb, zone_map::ZoneMap},
    scene::{
        Aabb, Light, Look, Material, Mesh, MeshId, Object, Scene, TextureId, TextureMap, Zone,
        ZoneId, ZoneShape, probes::Lattice,
    },
};

/// Metres by which a reach is widened, since its sides lie on surfaces.
const MARGIN: f32 = 0.02;

/// What is baked of a zone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Probes,
    /// A picture, which shows air and gloss too.
    Capture,
}

#[derive(Default)]
struct Hash(XxHash64);

impl Hash {
    fn all<T: NoUninit>(mut self, values: &[T]) -> Self {
        self.0.write(&(values.len() as u64).to_le_bytes());
        self.0.write(bytemuck::cast_slice(values));
        self
    }

    fn and(self, value: impl NoUninit) -> Self {
        self.all(&[value])
    }

    fn done(self) -> u64 {
        self.0.finish()
    }
}

fn placement(zone: &Zone) -> Hash {
    let transform = zone.transform;
    Hash::default().and([transform.position, transform.scale]).and(transform.rotation.to_array())
}

/// Tells which of a bake's parts belongs to a zone: it hashes where and how that part is taken.
pub fn place(zone: &Zone, kind: Kind) -> Option<u64> {
    let hash = match kind {
        Kind::Probes => {
            let probes = zone.probes.as_ref()?;
            let Lattice { span, counts } = probes.lattice(zone);
            placement(zone).and([span.min, span.max]).and(counts).and(probes.rays)
        }
        Kind::Capture => placement(zone).and(zone.capture_at?),
    };
    Some(hash.done())
}

/// A zone's [`place`], which no shift of the origin changes.
pub fn place_in(scene: &Scene, id: ZoneId, kind: Kind) -> Option<u64> {
    place(&scene.unshifted_zone(id), kind)
}

/// One item's hash, and the box within which it matters.
struct Entry {
    hash: u64,
    bounds: Aabb,
    /// For a light with shadows: it matters only if a bake has seen this box too.
    source: Option<Aabb>,
    /// For an object that light may pass through.
    casts_no_shadow: bool,
}

impl Entry {
    fn new(hash: Hash, bounds: Aabb) -> Self {
        Self { hash: hash.done(), bounds, source: None, casts_no_shadow: false }
    }
}

/// A scene's items, hashed for one kind of bake.
pub struct Fingerprints(Vec<Entry>);

impl Fingerprints {
    /// `of_probes` gives the fingerprint of a zone's baked probes, which a capture shows.
    pub fn new(scene: &Scene, kind: Kind, of_probes: impl Fn(ZoneId) -> u64) -> Self {
        let mut map = ZoneMap::default();
        map.sync(scene);
        let hasher =
            Items { scene, map, kind, textures: RefCell::default(), meshes: RefCell::default() };
        let objects = scene.objects.iter().filter_map(|(_, object)| hasher.object(object));
        let lights =
            scene.lights.iter().filter(|(_, light)| light.bake).map(|(_, it)| light(it, kind));
        let zones = scene.zones.iter().filter(|(_, zone)| zone.enabled).map(|(id, zone)| {
            let entry = hasher.zone(id, zone);
            let shown = if kind == Kind::Capture { of_probes(id) } else { 0 };
            Entry { hash: Hash::default().and([entry.hash, shown]).done(), ..entry }
        });
        let default_zone = scene.default_zone();
        let mut hash = Hash::default().and(default_zone.sky);
        if kind == Kind::Capture {
            hash = hash.and([scene.settings().fog_distance as u8, scene.settings().fallback as u8]);
        }
        let outside = hasher.look(hash, &default_zone.look, false);
        Self(objects.chain(lights).chain(zones).chain([Entry::new(outside, EVERYWHERE)]).collect())
    }

    /// Of all that can change the light within `reach`, and of `more`.
    pub fn within(&self, reach: Aabb, more: u64) -> u64 {
        let (min, max) = (reach.min - MARGIN, reach.max + MARGIN);
        let meets = |bounds: Aabb| bounds.min.cmple(max).all() && bounds.max.cmpge(min).all();
        let near = || self.0.iter().filter(|entry| meets(entry.bounds));
        let is_sealed = !near().any(|entry| entry.casts_no_shadow);
        let counted = near().filter(|entry| !is_sealed || entry.source.is_none_or(meets));
        let mut hashes: Vec<_> = counted.map(|entry| entry.hash).collect();
        hashes.sort_unstable();
        Hash::default().all(&hashes).and(more).done()
    }
}

fn light(light: &Light, kind: Kind) -> Entry {
    let hash = Hash::default()
        .and([light.position, light.direction, light.color * light.intensity, light.bounce])
        .and([light.range, light.cone[0], light.cone[1]])
        .and([light.kind as u32, light.light_mask, light.shadows.into()]);
    let hash = match kind {
        Kind::Probes => hash,
        Kind::Capture => hash.and(light.scatter).and([light.view_mask != 0, light.fill]),
    };
    // Only a bake that saw out of the scene reaches a sun.
    let place = if light.is_directional() { Vec3::MAX } else { light.position };
    let bounds = if light.is_directional() { EVERYWHERE } else { range_of(light) };
    let is_blocked = light.shadows && light.bounce == Vec3::ZERO;
    Entry { source: is_blocked.then_some(Aabb::new(place, place)), ..Entry::new(hash, bounds) }
}

struct Items<'a> {
    scene: &'a Scene,
    map: ZoneMap,
    kind: Kind,
    textures: RefCell<HashMap<TextureId, u64>>,
    meshes: RefCell<HashMap<MeshId, u64>>,
}

impl Items<'_> {
    fn texture(&self, id: Option<TextureId>) -> u64 {
        let Some(id) = id else { return 0 };
        *self.textures.borrow_mut().entry(id).or_insert_with(|| {
            let texture = &self.scene.textures[id];
            let hash = Hash::default().and(texture.size()).and(texture.format() as u32);
            hash.and(texture.linear).all(&texture.decode()).done()
        })
    }

    fn mesh(&self, id: MeshId) -> u64 {
        *self.meshes.borrow_mut().entry(id).or_insert_with(|| {
            let Mesh { positions, indices, normals, uvs, second_uvs, colors, .. } =
                &self.scene.meshes[id];
            let hash = Hash::default().all(positions).all(indices).all(normals);
            hash.all(uvs).all(second_uvs).all(colors).done()
        })
    }

    fn map(&self, hash: Hash, map: Option<&TextureMap>) -> Hash {
        let Some(map) = map else { return hash.and(0u8) };
        hash.and(self.texture(Some(map.texture)))
            .and([map.uv_set, map.sampler.wrap[0] as u32, map.sampler.wrap[1] as u32])
            .and(map.transform.to_cols_array())
    }

    fn material(&self, hash: Hash, it: &Material) -> Hash {
        let hash = hash.and([it.color, it.emissive]).and([it.alpha, it.alpha_cutoff]).and([
            it.alpha_mode as u8,
            it.double_sided.into(),
            it.unlit.into(),
        ]);
        if self.kind == Kind::Probes {
            return self.map(self.map(hash, it.color_map.as_ref()), it.emissive_map.as_ref());
        }
        let hash = hash
            .and([it.roughness, it.metallic, it.specular, it.translucency])
            .and([it.normal_scale, it.occlusion_strength])
            .and(it.specular_color);
        // Only where they are used, so that other scenes keep the fingerprints in their files.
        let hash = if it.is_glass() { hash.and(it.transmission) } else { hash };
        let hash = if it.specular_glossiness { hash.and(true) } else { hash };
        it.maps().into_iter().fold(hash, |hash, (_, map)| self.map(hash, map))
    }

    fn object(&self, object: &Object) -> Option<Entry> {
        let material = &self.scene.materials[object.material];
        if !is_baked(self.scene, object) || self.kind == Kind::Probes && material.is_blended() {
            return None;
        }
        let pin = object.zone.and_then(|id| Some((id, self.scene.get(id).ok()?)));
        let pin = pin.filter(|(_, zone)| zone.enabled);
        let hash = Hash::default()
            .and(object.transform.to_cols_array())
            .and([self.mesh(object.mesh), pin.map_or(0, |(id, zone)| self.zone(id, zone).hash)])
            .and([object.light_mask, object.shadow_mask, object.zone_mask])
            .and([object.cast_shadows.into(), object.zoning as u8]);
        let hash = match self.kind {
            Kind::Probes => hash,
            Kind::Capture => hash.and(object.view_mask != 0).and(object.sort_order),
        };
        let bounds = self.scene.meshes[object.mesh].extent.rest.transformed(&object.transform);
        let casts_no_shadow = !object.cast_shadows || object.shadow_mask != u32::MAX;
        Some(Entry { casts_no_shadow, ..Entry::new(self.material(hash, material), bounds) })
    }

    fn look(&self, hash: Hash, look: &Look, is_captured: bool) -> Hash {
        let mut hash = hash
            .and([look.ambient, look.ambient_ground.unwrap_or(look.ambient)])
            .and([look.light_mask, look.shadow_mask]);
        if !is_captured {
            hash = hash.and(self.texture(look.texture)).and(look.texture_lighting);
            hash = hash.and(look.texture_gain()).and(look.texture_turn);
        }
        if self.kind == Kind::Probes {
            return hash;
        }
        let (fog, haze) = (look.fog, look.haze.unwrap_or_default());
        let band = look.height_fog.map(|band| [band.level, band.scale, band.ramp]);
        hash.and([fog.color, haze.color, haze.density, haze.scatter])
            .and([fog.start, fog.end, fog.sun_scatter])
            .and([haze.blend, haze.falloff, haze.level, haze.anisotropy])
            .all(band.as_slice())
            .all(haze.blend_faces.as_slice())
            .all(haze.billow.map(|billow| [billow.amount, billow.size]).as_slice())
            .and(self.texture(haze.texture))
    }

    fn zone(&self, id: ZoneId, zone: &Zone) -> Entry {
        let (number, bounds) = (id.index() + 1, zone.bounds.transformed(&zone.transform.into()));
        // Of zones that tie for a place, the earlier wins.
        let own = self.map[number].rank;
        let own_box = Obb::new(&zone.transform.into(), zone.bounds);
        let wins_a_tie = |&other: &u32| {
            let its = self.map[other].rank;
            (its.priority, its.volume) == (own.priority, own.volume)
                && its.serial < own.serial
                && self.map[other].shape.touches(&own_box)
        };
        let ties: BTreeSet<_> = self.map.near(bounds).filter(wins_a_tie).collect();
        let ends = self.map.neighbours(number).map(|it| self.scene.numbered_look(it).ambient);
        let mut hash = placement(zone)
            .and([zone.bounds.min, zone.bounds.max])
            .all(zone.shape.name().as_bytes())
            .and([zone.priority as u32, zone.zone_mask, ties.len() as u32])
            .all(if zone.gradient { &ends } else { &[] });
        hash = match &zone.shape {
            ZoneShape::Prism(prism) => hash.all(prism.points()),
            ZoneShape::Hull(hull) => hash.all(hull.points()),
            _ => hash,
        };
        if self.kind == Kind::Capture {
            hash = hash.and(zone.blend).all(zone.blend_faces.as_slice());
            hash = hash.and([zone.blend_inward, zone.r#override, zone.inherit_fog]);
        }
        let entry = Entry::new(self.look(hash, &zone.look, zone.capture_at.is_some()), bounds);
        Entry { casts_no_shadow: zone.look.shadow_mask != u32::MAX, ..entry }
    }
}

/// Of the grids that a zone's own touches, whose light its faces may have taken.
pub fn of_neighbouring_grids(scene: &Scene, zone: &Zone) -> u64 {
    let bounds = |zone: &Zone| {
        Some(zone.probes.as_ref()?.lattice(zone).span.transformed(&zone.transform.into()))
    };
    let Some(own) = bounds(zone) else { return 0 };
    let touches =
        |its: Aabb| its.min.cmple(own.max + MARGIN).all() && its.max.cmpge(own.min - MARGIN).all();
    let touching = scene.zones.iter().filter(|(_, other)| bounds(other).is_some_and(touches));
    let mut places: Vec<_> = touching.filter_map(|(_, other)| place(other, Kind::Probes)).collect();
    places.sort_unstable();
    Hash::default().all(&places).done()
}
