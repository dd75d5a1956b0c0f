//! A scene that is being edited: what it holds, what has changed, and how to undo that.

mod history;
mod saving;
mod thing;
pub mod tidy;

use std::collections::BTreeSet;

use zonelight::{Light, Object, Scene, Wall, Zone, ZoneId, assets::SceneFile};

pub use self::thing::{Kind, Thing};
use self::{
    history::{Change, History},
    thing::Slot,
};
use super::save::{Home, Layout};
use crate::Result;

/// Names a thing for as long as the scene is open, through deleting and undoing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(usize);

impl Id {
    pub const SETTINGS: Self = Self(0);
    pub const DEFAULT_ZONE: Self = Self(1);
}

struct Entry {
    /// `None` for what a glTF file brings, which cannot be saved.
    home: Option<Home>,
    slot: Slot,
    /// Each is `None` while the thing does not exist.
    loaded: Option<Thing>,
    saved: Option<Thing>,
    now: Option<Thing>,
}

pub struct Editor {
    pub selected: Id,
    /// Counts the changes.
    pub revision: u64,
    /// Its scene follows the entries, and also holds baked light and the running time.
    pub file: SceneFile,
    /// Every save starts from these, so that undoing an edit also undoes what it wrote.
    loaded_texts: Vec<String>,
    entries: Vec<Entry>,
    /// For each mask in order, where its new walls are saved.
    new_walls: Vec<Home>,
    unsaved: BTreeSet<Id>,
    history: History,
}

impl Editor {
    pub fn new(file: SceneFile) -> Result<Self> {
        let loaded_texts: Vec<_> = file.sources.iter().map(|source| source.text.clone()).collect();
        let (layout, scene) = (Layout::of(&loaded_texts)?, &file.scene);
        let mut entries = Vec::new();
        let mut list = |slot: Slot, home: Option<Home>| {
            let thing = slot.get(scene);
            entries.push(Entry {
                home,
                slot,
                loaded: thing.clone(),
                saved: thing.clone(),
                now: thing,
            });
        };
        list(Slot::Settings, layout.render);
        list(Slot::DefaultZone, layout.default_zone);
        // A scene file's own come first, and those of its models after them.
        let mut homes = layout.zones.into_iter();
        file.zones.iter().for_each(|&zone| list(Slot::Zone(Some(zone)), homes.next()));
        let mut homes = layout.lights.into_iter();
        scene.iter::<Light>().for_each(|(light, _)| list(Slot::Light(Some(light)), homes.next()));
        let mut homes = layout.masks.into_iter();
        scene.masks().for_each(|(mask, _)| list(Slot::Mask(mask), homes.next()));
        let mut homes = layout.walls.into_iter();
        scene.iter::<Wall>().for_each(|(wall, _)| list(Slot::Wall(Some(wall)), homes.next()));

        Ok(Self {
            selected: Id::DEFAULT_ZONE,
            revision: 0,
            file,
            loaded_texts,
            entries,
            new_walls: layout.new_walls,
            unsaved: BTreeSet::new(),
            history: History::default(),
        })
    }

    pub fn scene(&self) -> &Scene {
        &self.file.scene
    }

    pub fn get(&self, id: Id) -> Option<&Thing> {
        self.entries.get(id.0)?.now.as_ref()
    }

    /// Those that exist, in the file's order and then as they were added.
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = (Id, &Thing)> {
        let things = self.entries.iter().enumerate();
        let things = things.filter_map(|(index, entry)| Some((Id(index), entry.now.as_ref()?)));
        things.filter(move |(_, thing)| thing.kind() == kind)
    }

    /// `None` is the default zone.
    pub fn id_of_zone(&self, zone: Option<ZoneId>) -> Id {
        let is_it = |entry: &Entry| zone.is_some() && entry.slot == Slot::Zone(zone);
        self.entries.iter().position(is_it).map_or(Id::DEFAULT_ZONE, Id)
    }

    /// Its name, or else what it is and its number.
    pub fn label(&self, id: Id) -> String {
        let Entry { home, slot, .. } = &self.entries[id.0];
        let mask_name = home.as_ref().and_then(|home| home.mask_name.clone());
        mask_name.unwrap_or_else(|| slot.label(self.scene()))
    }

    /// A glTF file that was opened alone has none.
    pub fn has_scene_file(&self) -> bool {
        !self.loaded_texts.is_empty()
    }

    pub fn is_from_a_model(&self, id: Id) -> bool {
        self.entries[id.0].home.is_none()
    }

    pub fn unused_name(&self, base: &str) -> String {
        crate::unused_zone_names(self.scene(), base).next().unwrap_or_default()
    }

    pub fn set(&mut self, id: Id, thing: impl Into<Thing>) -> Result {
        self.change(id, Some(thing.into()))
    }

    /// Adds a zone or a light, and selects it.
    pub fn add(&mut self, thing: impl Into<Thing>) -> Result {
        let thing = thing.into();
        let source = self.loaded_texts.len().checked_sub(1);
        let source =
            source.ok_or("a glTF file alone takes nothing new; start a scene file first")?;
        self.insert(Home::new_in(source, thing.kind()), thing)
    }

    /// Adds a wall to a mask, and selects it.
    pub fn add_wall(&mut self, mask: Id, wall: Wall) -> Result {
        let Slot::Mask(mask) = self.entries[mask.0].slot else {
            return Err("a wall needs a [mask] to belong to".into());
        };
        self.insert(self.new_walls[mask.index() as usize].clone(), wall.with_mask(mask).into())
    }

    /// Adds the like of a zone, light or wall in the same place, and selects it.
    pub fn copy(&mut self, id: Id) -> Result {
        let entry = &self.entries[id.0];
        let mut thing = entry.now.clone().filter(Thing::comes_and_goes).ok_or(NOTHING_CHOSEN)?;
        if let Thing::Zone(Zone { name: Some(name), .. }) = &mut thing {
            let base = name.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix('-');
            *name = self.unused_name(base.unwrap_or(name)).into();
        }
        match &entry.home {
            Some(home) => self.insert(home.copy(entry.loaded.as_ref()), thing),
            None => self.add(thing.apart_from_its_model()),
        }
    }

    pub fn delete(&mut self, id: Id) -> Result {
        self.get(id).filter(|thing| thing.comes_and_goes()).ok_or(NOTHING_CHOSEN)?;
        if self.is_from_a_model(id) {
            return Err(
                format!("{} is part of a glTF model; delete it there", self.label(id)).into()
            );
        }
        self.change(id, None)
    }

    fn insert(&mut self, home: Home, thing: Thing) -> Result {
        let slot = Slot::vacant(thing.kind()).ok_or(NOTHING_CHOSEN)?;
        self.entries.push(Entry { home: Some(home), slot, loaded: None, saved: None, now: None });
        let id = Id(self.entries.len() - 1);
        self.change(id, Some(thing))?;
        self.selected = id;
        Ok(())
    }

    fn change(&mut self, id: Id, thing: Option<Thing>) -> Result {
        if self.entries[id.0].now != thing {
            self.check_pins(id, thing.as_ref())?;
            let before = self.swap(Change { id, thing })?;
            self.history.record(before);
        }
        Ok(())
    }

    /// A file pins an object to a zone by a name that no other zone has.
    fn check_pins(&self, id: Id, new: Option<&Thing>) -> Result {
        let [old, new] = [self.get(id), new].map(|thing| thing?.zone()?.name.as_deref());
        if old == new {
            return Ok(());
        }
        let pins = self.scene().iter::<Object>().filter_map(|(_, object)| object.zone);
        let mut names = pins.filter_map(|zone| self.scene().get(zone).ok()?.name.as_deref());
        match names.find(|&name| [old, new].contains(&Some(name))) {
            Some(name) => Err(format!("objects are pinned to the one zone named {name:?}").into()),
            None => Ok(()),
        }
    }

    /// Returns the change that undoes it.
    fn swap(&mut self, Change { id, thing }: Change) -> Result<Change> {
        let entry = &mut self.entries[id.0];
        entry.slot.put(&mut self.file.scene, thing.as_ref())?;
        self.revision += 1;
        let before = std::mem::replace(&mut entry.now, thing);
        match entry.home.is_some() && entry.now != entry.saved {
            true => self.unsaved.insert(id),
            false => self.unsaved.remove(&id),
        };
        Ok(Change { id, thing: before })
    }

    /// What is edited from now on is undone apart from what went before.
    pub fn end_step(&mut self) {
        self.history.end_step();
    }

    pub fn can_undo(&self) -> bool {
        self.history.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        !self.history.undone.is_empty()
    }

    pub fn undo(&mut self) -> Result {
        self.end_step();
        let Some(step) = self.history.done.pop() else { return Ok(()) };
        let reverse = self.play(step)?;
        self.history.undone.push(reverse);
        Ok(())
    }

    pub fn redo(&mut self) -> Result {
        let Some(step) = self.history.undone.pop() else { return Ok(()) };
        let reverse = self.play(step)?;
        self.history.done.push(reverse);
        Ok(())
    }

    fn play(&mut self, step: Vec<Change>) -> Result<Vec<Change>> {
        let restored = step.iter().find(|it| it.thing.as_ref().is_some_and(Thing::comes_and_goes));
        self.selected = restored.map_or(self.selected, |change| change.id);
        step.into_iter().rev().map(|change| self.swap(change)).collect()
    }

    /// Selects what is selected in the scene that this one replaces.
    pub fn follow(&mut self, old: &Self) {
        let Some(kind) = old.get(old.selected).map(Thing::kind) else { return };
        let label = old.label(old.selected);
        let found = self.all(kind).map(|(id, _)| id).find(|&id| self.label(id) == label);
        self.selected = found.unwrap_or(self.selected);
    }

    pub fn walls_of(&self, mask: Id) -> impl Iterator<Item = (Id, &Wall)> {
        let slot = self.entries[mask.0].slot;
        self.all(Kind::Wall).filter_map(move |(id, thing)| match thing {
            // The walls of a scene's only mask do not name it.
            Thing::Wall(wall) if wall.mask.is_none_or(|it| Slot::Mask(it) == slot) => {
                Some((id, wall))
            }
            _ => None,
        })
    }
}

const NOTHING_CHOSEN: &str = "choose a zone, a light or a wall first";
