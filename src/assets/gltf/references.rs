//! Follows the keys by which one glTF object refers to another.

use super::extensions::is_read;
use crate::assets::{
    document::{Reader, form::COUNT},
    error::{Fault, Result},
};

/// The table of one of an object's extensions.
pub fn extension_of<'a>(table: &Reader<'a>, name: &'static str) -> Result<Option<Reader<'a>>> {
    table.table("extensions")?.map_or(Ok(None), |extensions| extensions.table(name))
}

/// That of the first of `names` that the object has, and that this build reads.
pub fn first_extension_of<'a>(
    table: &Reader<'a>,
    names: &[&'static str],
) -> Result<Option<Reader<'a>>> {
    let read = names.iter().filter(|name| is_read(name));
    read.map(|name| extension_of(table, name)).find_map(Result::transpose).transpose()
}

/// The index that `key` gives in a list of `count` things.
pub fn index(table: &Reader<'_>, key: &'static str, count: usize) -> Result<Option<usize>> {
    match table.get(key, COUNT)?.map(|index| index as usize) {
        Some(index) if index >= count => Err(table.invalid(key, below(count))),
        index => Ok(index),
    }
}

/// The indices that `key` gives in a list of `count` things.
pub fn indices(table: &Reader<'_>, key: &'static str, count: usize) -> Result<Vec<usize>> {
    let indices = table.list(key, COUNT)?.unwrap_or_default();
    match indices.iter().position(|&index| index as usize >= count) {
        Some(stray) => {
            let key = format!("{key}[{stray}]");
            Err(table.blame(Fault::invalid(&key, indices[stray], below(count))))
        }
        None => Ok(indices.into_iter().map(|index| index as usize).collect()),
    }
}

fn below(count: usize) -> String {
    format!("below {count}, the length of the list that it refers to")
}

/// The item of `list` that `key` refers to.
pub fn item<'l, T>(table: &Reader<'_>, key: &'static str, list: &'l [T]) -> Result<Option<&'l T>> {
    Ok(index(table, key, list.len())?.map(|index| &list[index]))
}

pub fn required_item<'l, T>(table: &Reader<'_>, key: &'static str, list: &'l [T]) -> Result<&'l T> {
    item(table, key, list)?.ok_or_else(|| table.missing(key))
}
