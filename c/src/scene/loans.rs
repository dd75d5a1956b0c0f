//! Keeps what a `zl_scene_get_*` points to where the scene has no such bytes, such as a name with
//! a final zero.

use std::{
    any::Any,
    collections::HashMap,
    sync::{Mutex, PoisonError},
};

use super::id::ZlKind;
use crate::prelude::*;

/// By an item's kind and index.
#[derive(Default)]
pub(crate) struct Loans(Mutex<HashMap<(ZlKind, u32), Arrays>>);

/// One item's loans: a `Vec` for each type of element.
#[derive(Default)]
struct Arrays(Vec<Box<dyn Any>>);

// SAFETY: the elements are C's plain structs. Their pointers are only ever followed by the host.
unsafe impl Send for Arrays {}

impl Loans {
    pub fn of(&self, item: ZlId) -> Lender<'_> {
        Lender { loans: self, item }
    }

    pub fn end(&mut self, item: ZlId) {
        let items = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        items.remove(&(item.kind(), item.index));
    }
}

/// Lends arrays for one item.
pub(crate) struct Lender<'a> {
    loans: &'a Loans,
    item: ZlId,
}

impl Lender<'_> {
    /// Null if there are no values. An earlier loan of the same values stays where it is, since
    /// the host may still hold it.
    pub fn array<T: PartialEq + 'static>(
        &self,
        values: impl Iterator<Item = T> + Clone,
    ) -> *const T {
        if values.clone().next().is_none() {
            return std::ptr::null();
        }
        let mut items = self.loans.0.lock().unwrap_or_else(PoisonError::into_inner);
        let Arrays(arrays) = items.entry((self.item.kind(), self.item.index)).or_default();
        if !arrays.iter().any(|array| array.is::<Vec<T>>()) {
            arrays.push(Box::new(Vec::<T>::new()));
        }
        let lent = arrays.iter_mut().find_map(|array| array.downcast_mut::<Vec<T>>());
        let lent = lent.expect("it was just added");

        let is_same = lent.len() == values.clone().count()
            && lent.iter().zip(values.clone()).all(|(old, new)| *old == new);
        if !is_same {
            lent.clear();
            lent.extend(values);
        }
        lent.as_ptr()
    }

    pub fn name(&self, name: Option<&str>) -> *const c_char {
        name.map_or(std::ptr::null(), |name| self.array(name.bytes().chain([0])).cast())
    }
}

/// Points C at one of the scene's own arrays. An empty one is null.
pub(crate) fn first<R, C>(array: &[R]) -> *const C {
    const { assert!(size_of::<R>() == size_of::<C>()) };
    if array.is_empty() { std::ptr::null() } else { array.as_ptr().cast() }
}
