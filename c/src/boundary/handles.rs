//! The table of all that the host has created. C holds keys into it, and never a pointer.
//!
//! A call borrows what it uses, as a `RefCell` does: many may read, or one may write. It never
//! waits for a borrow, so a callback cannot deadlock. The table is locked only for the look-up.

use std::{
    any::Any,
    ops::{Deref, DerefMut},
    sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard},
};

use aliasable::boxed::{AliasableBox, UniqueBox};
use atomic_refcell::{AtomicRef, AtomicRefCell, AtomicRefMut};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use super::status::{Error, Result, ZL_ERROR_BUSY, ZL_ERROR_PANIC, ZL_ERROR_STALE};

/// A handle of C's, such as `ZlScene`.
pub trait Handle: Copy {
    /// What it stands for.
    type Target: Send + 'static;
    /// For messages.
    const NAME: &str;

    fn from_key(key: u64) -> Self;
    fn key(self) -> u64;

    fn create(target: Self::Target) -> Self {
        let cell = AtomicRefCell::new(Held { target, is_poisoned: false });
        let slot = Slot(AliasableBox::from_unique(UniqueBox::new(cell)));
        Self::from_key(table_mut().insert(Box::new(slot)).data().as_ffi())
    }

    fn read(self) -> Result<Reading<Self::Target>>
    where
        Self::Target: Sync,
    {
        let table = table();
        // SAFETY: the borrow is taken before the table is unlocked.
        let held = unsafe { find(&table, self) }?.try_borrow().map_err(|_| busy::<Self>())?;
        held.check::<Self>()?;
        Ok(Reading(held))
    }

    fn write(self) -> Result<Writing<Self::Target>> {
        let table = table();
        // SAFETY: as in `read`.
        let held = unsafe { find(&table, self) }?.try_borrow_mut().map_err(|_| busy::<Self>())?;
        held.check::<Self>()?;
        Ok(Writing(held))
    }

    fn destroy(self) -> Result {
        let mut table = table_mut();
        // SAFETY: as in `read`. No new borrow can start, since this holds the table.
        drop(unsafe { find(&table, self) }?.try_borrow_mut().map_err(|_| busy::<Self>())?);
        let slot = table.remove(KeyData::from_ffi(self.key()).into());
        // A renderer calls the host's allocator as it drops, and that may call back in.
        drop(table);
        drop(slot);
        Ok(())
    }
}

/// Implements [`Handle`] for a struct whose one field is `key`.
macro_rules! handle {
    ($handle:ident, $target:ty, $name:literal) => {
        impl $crate::boundary::handles::Handle for $handle {
            type Target = $target;
            const NAME: &str = $name;

            fn from_key(key: u64) -> Self {
                Self { key }
            }

            fn key(self) -> u64 {
                self.key
            }
        }
    };
}

struct Held<T> {
    target: T,
    /// A panic may have left it half changed.
    is_poisoned: bool,
}

impl<T> Held<T> {
    fn check<H: Handle>(&self) -> Result {
        if self.is_poisoned {
            let message = format_args!("an earlier call panicked with this {}", H::NAME);
            return Err(Error::new(ZL_ERROR_PANIC, message));
        }
        Ok(())
    }
}

/// The box is aliasable since the table may grow, and move it, while its contents are borrowed.
struct Slot<T>(AliasableBox<AtomicRefCell<Held<T>>>);

// SAFETY: a `T` that is not `Sync` is only ever lent by `write`, to one thread at a time.
unsafe impl<T: Send> Send for Slot<T> {}
// SAFETY: likewise.
unsafe impl<T: Send> Sync for Slot<T> {}

type Table = SlotMap<DefaultKey, Box<dyn Any + Send + Sync>>;

/// cbindgen:ignore
static TABLE: LazyLock<RwLock<Table>> = LazyLock::new(RwLock::default);

fn table() -> RwLockReadGuard<'static, Table> {
    TABLE.read().unwrap_or_else(PoisonError::into_inner)
}

fn table_mut() -> RwLockWriteGuard<'static, Table> {
    TABLE.write().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn count() -> usize {
    table().len()
}

/// # Safety
///
/// The cell lives while `table` is locked, and then while it is borrowed, since `destroy` refuses
/// a borrowed one. The result must be used no longer.
unsafe fn find<H: Handle>(
    table: &Table,
    handle: H,
) -> Result<&'static AtomicRefCell<Held<H::Target>>> {
    let name = H::NAME;
    if handle.key() == 0 {
        return Err(Error::null(name));
    }
    let Some(slot) = table.get(KeyData::from_ffi(handle.key()).into()) else {
        let message = format_args!("this {name} was destroyed, or never created");
        return Err(Error::new(ZL_ERROR_STALE, message));
    };
    let Some(Slot(cell)) = slot.downcast_ref::<Slot<H::Target>>() else {
        return Err(Error::invalid(format_args!("the {name} is a handle of another kind")));
    };
    Ok(&*std::ptr::from_ref(&**cell))
}

fn busy<H: Handle>() -> Error {
    let users = "another thread, an open frame, or the call that led to this callback";
    Error::new(ZL_ERROR_BUSY, format_args!("this {} is in use by {users}", H::NAME))
}

pub struct Reading<T: 'static>(AtomicRef<'static, Held<T>>);

impl<T> Deref for Reading<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.target
    }
}

pub struct Writing<T: 'static>(AtomicRefMut<'static, Held<T>>);

impl<T> Deref for Writing<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.target
    }
}

impl<T> DerefMut for Writing<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0.target
    }
}

impl<T> Drop for Writing<T> {
    fn drop(&mut self) {
        self.0.is_poisoned |= std::thread::panicking();
    }
}
