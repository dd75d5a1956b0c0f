//! The things that can be edited, and their places in a scene.

use zonelight::{
    DefaultZone, Handle, Item, Light, LightId, LightKind, LightMask, MaskId, Scene, SceneError,
    Settings, Transform, Wall, WallId, Zone, ZoneId, glam::Vec3,
};

use crate::view::verdict::zone_name;

/// As a file would give it: with no baked light, and at the file's own time.
#[derive(Debug, Clone, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "most are zones, and they are few")]
pub enum Thing {
    Settings(Settings),
    DefaultZone(DefaultZone),
    Zone(Zone),
    Light(Light),
    Mask(LightMask),
    Wall(Wall),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Settings,
    DefaultZone,
    Zone,
    Light,
    Mask,
    Wall,
}

macro_rules! things {
    ($($variant:ident: $item:ty),*) => {
        $(impl From<$item> for Thing {
            fn from(item: $item) -> Self {
                Self::$variant(item)
            }
        })*

        impl Thing {
            pub fn kind(&self) -> Kind {
                match self {
                    $(Self::$variant(_) => Kind::$variant,)*
                }
            }
        }
    };
}

things!(Settings: Settings, DefaultZone: DefaultZone, Zone: Zone, Light: Light, Mask: LightMask, Wall: Wall);

impl Thing {
    pub fn zone(&self) -> Option<&Zone> {
        if let Self::Zone(zone) = self { Some(zone) } else { None }
    }

    /// Whether it can be added, copied and deleted.
    pub fn comes_and_goes(&self) -> bool {
        Slot::vacant(self.kind()).is_some()
    }

    /// Less what a scene file has no way to name.
    pub fn apart_from_its_model(mut self) -> Self {
        match &mut self {
            Self::Light(light) => light.group = None,
            Self::Zone(zone) => {
                (zone.look.texture, zone.look.texture_lighting) = (None, false);
                zone.look.haze.iter_mut().for_each(|haze| haze.texture = None);
            }
            _ => {}
        }
        self
    }
}

/// Where a thing lies in the scene. One that is not there has no handle.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Slot {
    Settings,
    DefaultZone,
    Zone(Option<ZoneId>),
    Light(Option<LightId>),
    Mask(MaskId),
    Wall(Option<WallId>),
}

impl Slot {
    /// For a new thing, if there can be more of its kind.
    pub fn vacant(kind: Kind) -> Option<Self> {
        match kind {
            Kind::Zone => Some(Self::Zone(None)),
            Kind::Light => Some(Self::Light(None)),
            Kind::Wall => Some(Self::Wall(None)),
            Kind::Settings | Kind::DefaultZone | Kind::Mask => None,
        }
    }

    pub fn get(self, scene: &Scene) -> Option<Thing> {
        Some(match self {
            Self::Settings => (*scene.settings()).into(),
            Self::DefaultZone => (*scene.default_zone()).into(),
            Self::Zone(zone) => scene.get(zone?).ok()?.clone().into(),
            Self::Light(light) => (*scene.get(light?).ok()?).into(),
            Self::Mask(mask) => (*scene.get(mask).ok()?).into(),
            Self::Wall(wall) => (*scene.get(wall?).ok()?).into(),
        })
    }

    /// A refusal changes nothing.
    pub fn put(&mut self, scene: &mut Scene, thing: Option<&Thing>) -> Result<(), SceneError> {
        match (self, thing) {
            (Self::Settings, Some(Thing::Settings(settings))) => {
                scene.set_settings(settings.with_time(scene.settings().time))
            }
            (Self::DefaultZone, Some(Thing::DefaultZone(zone))) => scene.set_default_zone(*zone),
            (Self::Zone(slot), Some(Thing::Zone(zone))) => {
                let shown = slot.map(|handle| scene.get(handle)).transpose()?;
                let zone = shown.map_or_else(|| zone.clone(), |shown| with_bake_of(shown, zone));
                fill(scene, slot, zone)
            }
            (Self::Light(slot), Some(Thing::Light(light))) => fill(scene, slot, *light),
            (Self::Mask(mask), Some(Thing::Mask(new))) => scene.replace(*mask, *new).map(drop),
            (Self::Wall(slot), Some(Thing::Wall(wall))) => fill(scene, slot, *wall),
            // Ties go to the earlier zone, so a deleted one keeps its place for an undo.
            (Self::Zone(slot), None) => {
                let mut nothing = Zone::new(Transform::default(), Vec3::ZERO);
                nothing.enabled = false;
                fill(scene, slot, nothing)
            }
            (Self::Light(slot), None) => empty(scene, slot),
            (Self::Wall(slot), None) => empty(scene, slot),
            (slot, thing) => unreachable!("{slot:?} cannot hold {thing:?}"),
        }
    }

    pub fn label(self, scene: &Scene) -> String {
        match self {
            Self::Settings => "the picture's settings".into(),
            Self::DefaultZone => zone_name(scene, None),
            Self::Zone(zone) => zone_name(scene, zone),
            Self::Mask(mask) => format!("mask[{}]", mask.index()),
            Self::Wall(wall) => format!("wall[{}]", wall.map_or(0, Handle::index)),
            Self::Light(light) => {
                let kind = light.and_then(|light| scene.get(light).ok()).map(|light| light.kind);
                let word = match kind {
                    Some(LightKind::Directional) => "sun",
                    Some(LightKind::Spot) => "spot",
                    _ => "lamp",
                };
                format!("{word} {}", light.map_or(0, Handle::index))
            }
        }
    }
}

fn fill<T: Item>(
    scene: &mut Scene,
    slot: &mut Option<Handle<T>>,
    item: T,
) -> Result<(), SceneError> {
    match *slot {
        Some(handle) => scene.replace(handle, item).map(drop),
        None => scene.add(item).map(|handle| *slot = Some(handle)),
    }
}

fn empty<T: Item>(scene: &mut Scene, slot: &mut Option<Handle<T>>) -> Result<(), SceneError> {
    slot.take().map_or(Ok(()), |handle| scene.remove(handle).map(drop))
}

/// An edited zone keeps the light that was baked for it, until the next bake.
fn with_bake_of(shown: &Zone, edited: &Zone) -> Zone {
    let mut zone = edited.clone();
    if let (Some(probes), Some(old)) = (&mut zone.probes, &shown.probes) {
        probes.baked.clone_from(&old.baked);
    }
    if zone.capture_at.is_some() {
        zone.look.texture = shown.look.texture;
        zone.look.texture_lighting = shown.look.texture_lighting;
    }
    zone
}
