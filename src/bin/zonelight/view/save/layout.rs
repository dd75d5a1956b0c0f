//! Finds the table of each thing that a scene's files hold, in the order in which they are loaded.

use std::collections::HashMap;

use toml_edit::{DocumentMut, Item};

use super::home::{Address, Home, Step};
use crate::Result;

/// A glTF file alone has none of these.
#[derive(Default)]
pub struct Layout {
    pub render: Option<Home>,
    pub default_zone: Option<Home>,
    pub zones: Vec<Home>,
    pub lights: Vec<Home>,
    pub masks: Vec<Home>,
    pub walls: Vec<Home>,
    /// One for each mask.
    pub new_walls: Vec<Home>,
}

/// Tables that merge into one, from the lowest up.
type Stack = Vec<Address>;

impl Layout {
    pub fn of(texts: &[String]) -> Result<Self> {
        let files = &super::parse(texts)?[..];
        let Some(own) = files.len().checked_sub(1) else { return Ok(Self::default()) };
        let word_at = |table: &Address, key| table.find(files)?.get(key)?.as_str();
        let looks = stacks(files, "look").into_iter().flatten();
        let looks: HashMap<_, _> =
            looks.filter_map(|it| Some((word_at(&it, "name")?, it))).collect();
        let home = |mut stack: Stack| {
            let look = stack.iter().rev().find_map(|table| word_at(table, "look"));
            let (look, top) = (look.and_then(|name| looks.get(name)), stack.pop()?);
            Some(Home {
                beneath: look.cloned().into_iter().chain(stack).collect(),
                ..Home::at(top)
            })
        };
        // These are saved in the scene's own file, since others may include the same ones.
        let own_table = |key| {
            let mut stack = stacks(files, key).pop().unwrap_or_default();
            stack.retain(|table| table.source != own);
            stack.push(Address::of_key(own, key));
            home(stack)
        };
        let homes = |key| stacks(files, key).into_iter().filter_map(home).collect();
        let named_home = |stack: Stack| {
            let name = stack.iter().rev().find_map(|table| word_at(table, "name"));
            Some(Home { mask_name: name.map(str::to_owned), ..home(stack)? })
        };

        let wall_lists: Vec<_> =
            stacks(files, "mask").iter().map(|it| wall_list(files, it)).collect();
        Ok(Self {
            render: own_table("render"),
            default_zone: own_table("default_zone"),
            zones: homes("zone"),
            lights: homes("light"),
            masks: stacks(files, "mask").into_iter().filter_map(named_home).collect(),
            walls: wall_lists.iter().flat_map(|list| list.tables(files)).map(Home::at).collect(),
            new_walls: wall_lists.into_iter().map(Home::at_end_of).collect(),
        })
    }
}

/// What the files make of one key: lists are joined, lone tables merge, and `false` takes away.
fn stacks(files: &[DocumentMut], key: &'static str) -> Vec<Stack> {
    let (mut stacks, mut is_list) = (Vec::<Stack>::new(), false);
    for address in (0..files.len()).map(|source| Address::of_key(source, key)) {
        let Some(item) = address.find(files) else { continue };
        if item.is_bool() {
            (stacks, is_list) = (Vec::new(), false);
            continue;
        }
        is_list |= !item.is_table_like();
        match stacks.last_mut().filter(|_| !is_list) {
            Some(stack) => stack.push(address),
            None => stacks.extend(address.tables(files).into_iter().map(|table| vec![table])),
        }
    }
    stacks
}

/// The uppermost of a mask's lists of walls, or where its first would go.
fn wall_list(files: &[DocumentMut], mask: &Stack) -> Address {
    let list_in = |table: &Address| table.then(Step::Key("wall"));
    let written = mask
        .iter()
        .rev()
        .map(list_in)
        .find(|list| list.find(files).is_some_and(|it: &Item| !it.is_none()));
    written.unwrap_or_else(|| list_in(&mask[mask.len() - 1]))
}
