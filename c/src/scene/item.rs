//! Adding, getting and replacing, for every kind of item.

use std::sync::Arc;

use super::{
    id::Kinded,
    loans::{Lender, Loans},
};
use crate::{boundary::growable::Growable, prelude::*};

/// The struct by which C describes one kind of item.
pub(crate) trait Description: Growable {
    type Item: Kinded;

    fn describe(item: &Self::Item, lender: &Lender<'_>) -> Self;

    /// The item that it describes, which is to replace `old`. Whatever is unchanged is shared with
    /// that one, so that an edit in every frame allocates nothing.
    unsafe fn build(&self, old: Option<&Self::Item>) -> Result<Self::Item>;
}

/// Describes an item that has nothing to lend, as a default has not.
pub(crate) fn describe_default<D: Description>(item: &D::Item) -> D {
    D::describe(item, &Loans::default().of(ZlId::default()))
}

pub(crate) unsafe fn add<D: Description>(
    scene: ZlScene,
    item: *const D,
    id: *mut ZlId,
) -> ZlStatus {
    entry(|| {
        let id = Output::optional(id, "id")?;
        let item = growable::read(item, "the item")?.build(None)?;
        id.set(ZlId::of(scene.write()?.edit()?.add(item)?))
    })
}

pub(crate) unsafe fn get<D: Description>(
    scene: ZlScene,
    id: ZlId,
    item: *mut D,
    size: usize,
) -> ZlStatus {
    entry(|| {
        let destination = Destination::new(item, size)?;
        let scene = scene.read()?;
        destination.write(D::describe(scene.get(id.handle()?)?, &scene.loans.of(id)))
    })
}

pub(crate) unsafe fn replace<D: Description>(scene: ZlScene, id: ZlId, item: *const D) -> ZlStatus {
    entry(|| {
        let handle = id.handle()?;
        let description = growable::read(item, "the item")?;
        let mut scene = scene.write()?;
        let item = description.build(Some(scene.get(handle)?))?;
        scene.edit()?.replace(handle, item)?;
        Ok(())
    })
}

/// Keeps the name that is there if it is the same.
pub(crate) unsafe fn set_name(name: &mut Option<Arc<str>>, to: *const c_char) -> Result {
    let to = pointers::optional_text(to, "name")?;
    if name.as_deref() != to {
        *name = to.map(Arc::from);
    }
    Ok(())
}

/// Implements [`Description`] for a struct that has no pointers.
macro_rules! described_by_twin {
    ($c:ident, $rust:ident) => {
        impl Description for $c {
            type Item = $rust;

            fn describe(item: &$rust, _: &Lender<'_>) -> Self {
                Twin::from_rust(item)
            }

            unsafe fn build(&self, _: Option<&$rust>) -> Result<$rust> {
                self.to_rust()
            }
        }
    };
}
