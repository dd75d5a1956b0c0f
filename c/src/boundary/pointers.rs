//! Checks C's pointers. Each function takes the name of the argument or field, for its message.

use std::{
    ffi::{CStr, CString, c_char},
    ptr::NonNull,
};

use super::status::{Error, Result};

/// Refuses a pointer that is null or misaligned.
pub(crate) fn checked<T>(pointer: *const T, name: &str) -> Result<NonNull<T>> {
    let pointer = NonNull::new(pointer.cast_mut()).ok_or_else(|| Error::null(name))?;
    if !pointer.is_aligned() {
        return Err(Error::invalid(format_args!("{name} is misaligned")));
    }
    Ok(pointer)
}

pub(crate) unsafe fn value<T: Copy>(pointer: *const T, name: &str) -> Result<T> {
    Ok(checked(pointer, name)?.read())
}

/// An empty array may be null.
pub(crate) unsafe fn array<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Error::invalid(format_args!("{name} cannot have {count} elements")));
    }
    Ok(std::slice::from_raw_parts(checked(first, name)?.as_ptr(), count))
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    let text = CStr::from_ptr(checked(pointer, name)?.as_ptr());
    text.to_str().map_err(|_| Error::invalid(format_args!("{name} is not UTF-8")))
}

pub(crate) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<Option<&'a str>> {
    (!pointer.is_null()).then(|| text(pointer, name)).transpose()
}

/// For C, which would stop at a zero within it.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// Where a result goes. It is checked first, so that a call never fails after its work is done.
pub(crate) struct Output<T>(Option<NonNull<T>>);

impl<T> Output<T> {
    pub unsafe fn new(pointer: *mut T, name: &str) -> Result<Self> {
        Ok(Self(Some(checked(pointer, name)?)))
    }

    /// Null is for a caller that does not want the result.
    pub unsafe fn optional(pointer: *mut T, name: &str) -> Result<Self> {
        if pointer.is_null() { Ok(Self(None)) } else { Self::new(pointer, name) }
    }

    /// It cannot fail, and gives `Ok` so that it can end a call.
    pub fn set(self, value: T) -> Result {
        if let Some(pointer) = self.0 {
            // SAFETY: whoever made this vouched for the pointer.
            unsafe { pointer.write(value) };
        }
        Ok(())
    }
}

/// Writes the first `capacity` of `values`, and how many there are in all.
pub(crate) unsafe fn fill<T>(
    values: impl Iterator<Item = T>,
    first: *mut T,
    capacity: usize,
    count: *mut usize,
) -> Result {
    let count = Output::new(count, "count")?;
    if capacity > 0 {
        checked(first, "the array")?;
    }
    let mut total = 0;
    for value in values {
        if total < capacity {
            first.add(total).write(value);
        }
        total += 1;
    }
    count.set(total)
}
