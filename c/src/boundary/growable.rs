//! Structs that start with their size, so that a program and the library may differ in age.
//!
//! To grow one, add fields at its end, with defaults that change nothing. Leave no padding after
//! the last, since an older program's padding would be read as the next new field.

use std::ptr::NonNull;

use super::{
    pointers,
    status::{Error, Result, ZL_ERROR_UNSUPPORTED, ZlStatus, entry},
    twin::name_of,
};

/// No struct will grow this far, so a larger size was never set.
const MOST_BYTES: usize = 4096;

/// A struct of C's that later versions may lengthen.
///
/// # Safety
///
/// It is `repr(C)`, its first field is `size: u32`, and any bits are a valid value.
pub(crate) unsafe trait Growable: Copy + Default {}

fn check_size<T>(size: usize) -> Result {
    if size == 0 || size > MOST_BYTES || !size.is_multiple_of(size_of::<u32>()) {
        let name = name_of::<T>();
        return Err(Error::invalid(format_args!("{size} is not the size of a {name}")));
    }
    Ok(())
}

/// The caller's struct, with the defaults for any fields that it is too old to have.
pub(crate) unsafe fn read<T: Growable>(pointer: *const T, name: &str) -> Result<T> {
    let theirs = pointers::checked(pointer.cast::<u32>(), name)?;
    let size = theirs.read() as usize;
    check_size::<T>(size).map_err(|error| error.within(format_args!("{name}.size")))?;

    let theirs = theirs.cast::<u8>();
    let known = size.min(size_of::<T>());
    // `write` leaves the fields that it does not know at zero. Any other value asks for something.
    let newer = std::slice::from_raw_parts(theirs.add(known).as_ptr(), size - known);
    if newer.iter().any(|&byte| byte != 0) {
        let message = format_args!("{name} sets a field that needs a newer zonelight");
        return Err(Error::new(ZL_ERROR_UNSUPPORTED, message));
    }

    let mut ours = T::default();
    theirs.copy_to_nonoverlapping(NonNull::from(&mut ours).cast(), known);
    Ok(ours)
}

pub(crate) unsafe fn read_optional<T: Growable>(
    pointer: *const T,
    name: &str,
) -> Result<Option<T>> {
    (!pointer.is_null()).then(|| read(pointer, name)).transpose()
}

/// Each of an array's structs. They lie as far apart as the first one's size says.
pub(crate) unsafe fn read_array<T: Growable>(
    first: *const T,
    count: usize,
    name: &str,
) -> impl Iterator<Item = Result<T>> {
    (0..count).map(move |index| {
        let stride = pointers::value(first.cast::<u32>(), name)?;
        check_size::<T>(stride as usize).map_err(|error| error.within(name))?;
        let element = first.byte_add(index * stride as usize);
        if element.cast::<u32>().read() != stride {
            return Err(Error::invalid(format_args!("{name} differ in their `size`")));
        }
        read(element, name)
    })
}

/// A struct of the caller's, to be filled in.
pub(crate) struct Destination<T> {
    pointer: NonNull<T>,
    size: usize,
}

impl<T: Growable> Destination<T> {
    pub unsafe fn new(pointer: *mut T, size: usize) -> Result<Self> {
        let pointer = pointers::checked(pointer.cast::<u32>(), name_of::<T>())?.cast();
        check_size::<T>(size)?;
        Ok(Self { pointer, size })
    }

    /// Writes as much as fits, and zeros in the fields of a newer header.
    pub fn write(self, value: T) -> Result {
        let theirs = self.pointer.cast::<u8>();
        let known = self.size.min(size_of::<T>());
        // SAFETY: whoever made this vouched for `size` bytes, and there are at least four.
        unsafe {
            theirs.copy_from_nonoverlapping(NonNull::from(&value).cast(), known);
            theirs.add(known).write_bytes(0, self.size - known);
            theirs.cast().write(self.size as u32);
        }
        Ok(())
    }
}

/// The body of every `zl_*_init`.
pub(crate) unsafe fn init<T: Growable>(pointer: *mut T, size: usize) -> ZlStatus {
    entry(|| Destination::new(pointer, size)?.write(T::default()))
}

/// Marks structs as [`Growable`]. Their fields must be numbers, pointers and structs of those.
macro_rules! growable {
    ($($name:ident),*) => {$(
        const _: () = assert!(std::mem::offset_of!($name, size) == 0);
        // SAFETY: it starts with its size, and has no `bool`, enum or reference.
        unsafe impl $crate::boundary::growable::Growable for $name {}
    )*};
}
