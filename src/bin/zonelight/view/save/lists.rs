//! Adds a table to a list, and takes one out, whether the list is `[[zone]]` or `zone = [...]`.

use toml_edit::{
    Array, ArrayOfTables, DocumentMut, Item, RawString, Table, Value,
    visit_mut::{VisitMut, visit_table_mut},
};

use super::home::{Address, Step};
use crate::Result;

/// The new table has the keys of `pattern`, without its comments.
pub fn append(
    files: &mut [DocumentMut],
    list: &Address,
    pattern: Option<&Item>,
) -> Result<Address> {
    let pattern = pattern.and_then(|item| item.clone().into_value().ok());
    let mut table = pattern.and_then(|it| it.as_inline_table().cloned()).unwrap_or_default();
    table.fmt();
    table.decor_mut().clear();

    let outer = list.outer().reach(files)?;
    let takes_headers = outer.as_table().is_some_and(|outer| !outer.is_dotted());
    let item = list.reach(files)?;
    if !item.is_array() && !item.is_array_of_tables() {
        *item = match std::mem::take(item) {
            // An included list lets a lone `[zone]` join it.
            Item::Table(lone) => ArrayOfTables::from_iter([lone]).into(),
            Item::Value(Value::InlineTable(lone)) => Array::from_iter([lone]).into(),
            _ if takes_headers => ArrayOfTables::new().into(),
            _ => Array::new().into(),
        };
    }
    let index = match item {
        Item::ArrayOfTables(tables) => {
            tables.push(table.into_table());
            tables.len() - 1
        }
        Item::Value(Value::Array(tables)) => {
            insert_inline(tables, tables.len(), table.into());
            tables.len() - 1
        }
        _ => unreachable!("it has been made a list"),
    };
    Ok(list.then(Step::Index(index)))
}

/// It gets a line of its own if the others have theirs, and each keeps the comment at its end.
pub fn insert_inline(list: &mut Array, index: usize, value: Value) {
    let before_last = list.iter().last().map(|last| text_of(last.decor().prefix()));
    let Some((_, indent)) = before_last.and_then(|text| text.rsplit_once('\n')) else {
        list.insert(index, value);
        return list.fmt();
    };
    let new_line = format!("\n{indent}");
    let prefix = match list.get_mut(index) {
        Some(next) => {
            let prefix = text_of(next.decor().prefix()).to_owned();
            next.decor_mut().set_prefix(new_line);
            prefix
        }
        None => {
            let trailing = text_of(Some(list.trailing())).to_owned();
            let (comment, end) = trailing.split_at(trailing.rfind('\n').unwrap_or(0));
            list.set_trailing(end);
            format!("{comment}{new_line}")
        }
    };
    list.insert_formatted(index, value.decorated(prefix, ""));
}

/// A comment that a blank line parts from the table is not about it alone, and stays. So does
/// one that opens the file.
pub fn remove(files: &mut [DocumentMut], table: &Address) -> Result {
    let removed = match (table.steps.last(), table.outer().reach(files)?) {
        (Some(&Step::Index(index)), Item::ArrayOfTables(tables)) => Some(tables.remove(index)),
        (Some(&Step::Index(index)), Item::Value(Value::Array(tables))) => {
            remove_inline(tables, index);
            None
        }
        _ => std::mem::take(table.reach(files)?).into_table().ok(),
    };
    let Some(removed) = removed else { return Ok(()) };
    let (file, above) =
        (&mut files[table.source], text_of(removed.decor().prefix()).replace('\r', ""));
    let mut opens_the_file = file.get_values().is_empty();
    each_table(file, |other| {
        opens_the_file &= other.position().is_none_or(|it| it == 0 || Some(it) > removed.position())
    });
    let parted = above.rsplit_once("\n\n").map(|(comment, _)| format!("{comment}\n"));
    let kept = parted.or(opens_the_file.then_some(above));
    if let Some(comment) = kept.filter(|it| it.contains('#')) {
        keep_comment(file, removed.position(), &comment);
    }
    // With no list of its own, a mask would take an included file's walls.
    let (list, includes_others) = (table.outer(), table.source > 0);
    if includes_others && list.steps.last() == Some(&Step::Key("wall")) {
        let list = list.reach(files)?;
        if list.as_array_of_tables().is_some_and(ArrayOfTables::is_empty) {
            *list = Array::new().into();
        }
    }
    Ok(())
}

/// What stands before an item is the end of the line of the one before, with its comment.
pub fn remove_inline(tables: &mut Array, index: usize) {
    let removed = tables.remove(index);
    let before = text_of(removed.decor().prefix());
    if let Some(next) = tables.get_mut(index) {
        next.decor_mut().set_prefix(before);
    } else if let Some((comment, _)) = before.rsplit_once('\n').filter(|_| before.contains('#')) {
        let indent = text_of(Some(tables.trailing())).rsplit('\n').next().unwrap_or_default();
        tables.set_trailing(format!("{comment}\n{indent}"));
    }
}

/// Puts it above the first table after `position`, or else at the file's end.
fn keep_comment(file: &mut DocumentMut, position: Option<isize>, comment: &str) {
    let mut next = None;
    each_table(file, |table| {
        if table.position() > position && (next.is_none() || table.position() < next) {
            next = table.position();
        }
    });
    if next.is_none() {
        return file.set_trailing(format!("{comment}{}", text_of(Some(file.trailing()))));
    }
    each_table(file, |table| {
        if table.position() == next {
            let above = format!("{comment}{}", text_of(table.decor().prefix()));
            table.decor_mut().set_prefix(above);
        }
    });
}

/// Those that have a header of their own.
fn each_table(file: &mut DocumentMut, visit: impl FnMut(&mut Table)) {
    struct Visitor<F>(F);

    impl<F: FnMut(&mut Table)> VisitMut for Visitor<F> {
        fn visit_table_mut(&mut self, table: &mut Table) {
            if !table.is_dotted() && !table.is_implicit() {
                self.0(table);
            }
            visit_table_mut(self, table);
        }
    }

    Visitor(visit).visit_document_mut(file);
}

fn text_of(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}
