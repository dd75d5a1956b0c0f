//! Items in stable slots, reached through handles that know when they are stale or foreign.

use std::{cmp::Ordering, fmt, hash, marker::PhantomData, num::NonZeroU32};

use super::{
    changes::{ChangeLog, Cursor},
    error::{Result, SceneError},
    vacancies::{Vacancies, cut_short},
};

/// Tells one scene's handles from another's.
pub type SceneId = NonZeroU32;

/// Names an item of one [`Scene`](crate::Scene). It stays safe to use after the item is removed:
/// calls then fail with [`SceneError::Stale`].
pub struct Handle<T> {
    pub(crate) slot: u32,
    scene: SceneId,
    /// Counts additions to the table, so it is both a generation and an order.
    pub(crate) serial: u64,
    kind: PhantomData<fn() -> T>,
}

impl<T> Handle<T> {
    /// A small number that is unique among the scene's present items of this kind, and is reused
    /// after a removal. An object's is its index in the shaders; a zone's number is one more.
    pub fn index(self) -> u32 {
        self.slot
    }

    /// As a number, to pass through another language. The low 32 bits are its
    /// [`index`](Self::index), the next 32 tell its scene, and the rest count the items of its kind
    /// that the scene had added, from 1. It means nothing to another run of the program.
    pub fn to_bits(self) -> u128 {
        u128::from(self.serial) << 64 | u128::from(self.scene.get()) << 32 | u128::from(self.slot)
    }

    /// Undoes [`to_bits`](Self::to_bits). Any number is safe: it gives `None`, or a handle that a
    /// scene checks as it does every other.
    pub fn from_bits(bits: u128) -> Option<Self> {
        let scene = SceneId::new((bits >> 32) as u32)?;
        Some(Self { slot: bits as u32, scene, serial: (bits >> 64) as u64, kind: PhantomData })
    }

    fn key(self) -> (SceneId, u64) {
        (self.scene, self.serial)
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialOrd for Handle<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Handles of one scene sort in the order in which their items were added.
impl<T> Ord for Handle<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl<T> hash::Hash for Handle<T> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}v{}", self.slot, self.serial)
    }
}

// The serial lies first, beside the start of the item, so that moving an object touches few
// cache lines.
#[derive(Debug)]
#[repr(C)]
struct Slot<T> {
    serial: u64,
    /// References from other items, which keep this one from being removed.
    users: u32,
    item: Option<T>,
}

#[derive(Debug)]
pub struct Table<T> {
    kind: &'static str,
    limit: usize,
    pub(super) scene: SceneId,
    slots: Vec<Slot<T>>,
    free: Vacancies,
    len: usize,
    span: u32,
    added: u64,
    pub changes: ChangeLog,
}

impl<T> Table<T> {
    pub fn new(kind: &'static str, limit: usize, scene: SceneId) -> Self {
        let (slots, free, changes) = Default::default();
        Self { kind, limit, scene, slots, free, len: 0, span: 0, added: 0, changes }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// One more than the highest slot ever used, and so than any in the journal.
    pub fn span(&self) -> u32 {
        self.span
    }

    /// One more than the highest slot in use.
    pub fn end(&self) -> u32 {
        self.slots.len() as u32
    }

    pub fn insert(&mut self, item: T) -> Result<Handle<T>> {
        if self.len() >= self.limit {
            return Err(SceneError::Limit { kind: self.kind, limit: self.limit });
        }
        self.added += 1;
        let filled = Slot { serial: self.added, users: 0, item: Some(item) };
        let slot = self.free.take(self.end());
        match self.slots.get_mut(slot as usize) {
            Some(vacant) => *vacant = filled,
            None => self.slots.push(filled),
        }
        self.len += 1;
        self.span = self.span.max(self.end());
        self.changes.mark(slot);
        Ok(self.handle(slot))
    }

    pub fn remove(&mut self, handle: Handle<T>) -> Result<T> {
        self.check_unused(handle)?;
        let item = self.slots[handle.slot as usize].item.take();
        self.len -= 1;
        self.free.give(handle.slot);
        cut_short(&mut self.slots, |slot| slot.item.is_none());
        self.changes.mark(handle.slot);
        item.ok_or(SceneError::Stale { kind: self.kind })
    }

    pub fn check_unused(&self, handle: Handle<T>) -> Result {
        self.get(handle)?;
        match self.slots[handle.slot as usize].users {
            0 => Ok(()),
            users => Err(SceneError::InUse { kind: self.kind, users }),
        }
    }

    #[inline]
    pub fn get(&self, handle: Handle<T>) -> Result<&T> {
        self.check_scene(handle)?;
        let slot = self.slots.get(handle.slot as usize).filter(|slot| slot.serial == handle.serial);
        slot.and_then(|slot| slot.item.as_ref()).ok_or(SceneError::Stale { kind: self.kind })
    }

    /// The item, journalled as changed.
    pub fn get_mut(&mut self, handle: Handle<T>) -> Result<&mut T> {
        self.get(handle)?;
        self.changes.mark(handle.slot);
        self.get_unjournalled(handle)
    }

    /// The item, for a change that the caller records in a journal of its own.
    #[inline]
    pub fn get_unjournalled(&mut self, handle: Handle<T>) -> Result<&mut T> {
        self.check_scene(handle)?;
        let slot =
            self.slots.get_mut(handle.slot as usize).filter(|slot| slot.serial == handle.serial);
        slot.and_then(|slot| slot.item.as_mut()).ok_or(SceneError::Stale { kind: self.kind })
    }

    #[inline]
    pub fn check_scene(&self, handle: Handle<T>) -> Result {
        if handle.scene != self.scene {
            return Err(SceneError::Foreign { kind: self.kind });
        }
        Ok(())
    }

    /// Allows a handle whose item was removed, but not one that this table never gave out.
    pub fn check_issued(&self, handle: Handle<T>) -> Result {
        self.check_scene(handle)?;
        if handle.slot >= self.span || !(1..=self.added).contains(&handle.serial) {
            return Err(SceneError::Foreign { kind: self.kind });
        }
        Ok(())
    }

    #[inline]
    pub fn at(&self, slot: u32) -> Option<&T> {
        self.slots.get(slot as usize)?.item.as_ref()
    }

    pub fn entry(&self, slot: u32) -> Option<(Handle<T>, &T)> {
        self.at(slot).map(|item| (self.handle(slot), item))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle<T>, &T)> {
        (0..self.end()).filter_map(|slot| self.entry(slot))
    }

    /// Each item with its slot, for changes that the caller journals.
    pub fn iter_unjournalled(&mut self) -> impl Iterator<Item = (u32, &mut T)> {
        (0..).zip(&mut self.slots).filter_map(|(slot, held)| Some((slot, held.item.as_mut()?)))
    }

    /// Takes what changed in `source` after `cursor`. `update` brings up to date an item that both
    /// hold. Users and vacancies are not kept, so the table is then only to be read.
    pub fn follow(&mut self, source: &Self, cursor: &mut Cursor, update: impl Fn(&mut T, &T))
    where
        T: Clone,
    {
        self.slots.resize_with(source.slots.len(), || Slot { serial: 0, users: 0, item: None });
        self.len = source.len;
        self.span = source.span;
        for slot in source.changes.drain(cursor) {
            self.changes.mark(slot);
            let Some(theirs) = source.slots.get(slot as usize) else { continue };
            let ours = &mut self.slots[slot as usize];
            match (&mut ours.item, &theirs.item) {
                (Some(old), Some(new)) if ours.serial == theirs.serial => update(old, new),
                (old, new) => *old = new.clone(),
            }
            ours.serial = theirs.serial;
        }
    }

    /// Moves references from `old` to `new`. All the handles must have been checked.
    pub fn rebind(
        &mut self,
        old: impl IntoIterator<Item = Handle<T>>,
        new: impl IntoIterator<Item = Handle<T>>,
    ) {
        new.into_iter().for_each(|handle| self.slots[handle.slot as usize].users += 1);
        old.into_iter().for_each(|handle| self.slots[handle.slot as usize].users -= 1);
    }

    fn handle(&self, slot: u32) -> Handle<T> {
        let serial = self.slots[slot as usize].serial;
        Handle { slot, scene: self.scene, serial, kind: PhantomData }
    }
}

/// For handles that the scene keeps alive, such as an object's mesh.
impl<T> std::ops::Index<Handle<T>> for Table<T> {
    type Output = T;

    fn index(&self, handle: Handle<T>) -> &T {
        self.at(handle.slot).expect("an item in use cannot be removed")
    }
}
