//! Changes a table so that it gives other keys, and touches no more of it than it must.

use toml_edit::{Array, InlineTable, Item, Value};

use super::{
    keys::{Content, Keys, Row},
    lists,
};
use crate::Result;

/// `table` lies over those `beneath`, from the lowest up. Together they gave `old`, if that is known.
pub fn apply(table: &mut Item, beneath: &[&Item], old: Option<&Keys>, new: &Keys) -> Result {
    let old_row = |row: &Row| old?.rows.iter().find(|it| it.key == row.key);
    let has_changed = |row: &Row| old_row(row).is_none_or(|it| it.content != row.content);
    let tie_has_changed = new.rows.iter().any(|row| row.is_tied && has_changed(row));
    for row in new.rows.iter().filter(|row| has_changed(row) || (row.is_tied && tie_has_changed)) {
        let inherited: Vec<_> = beneath.iter().filter_map(|table| table.get(row.key)).collect();
        match &row.content {
            Content::Absent => match inherited.last().is_some_and(|it| !it.is_bool()) {
                true => set(table, row.key, false.into()),
                false => remove(table, row.key),
            },
            Content::Value { literal, is_default } => {
                let value: Value = literal.parse()?;
                let is_so = match table.get(row.key).or(inherited.last().copied()) {
                    Some(written) => {
                        written.as_value().is_some_and(|it| reads_the_same(it, &value))
                    }
                    None => *is_default,
                };
                if !is_so {
                    set(table, row.key, value);
                }
            }
            Content::Table(keys) => {
                let old = match old_row(row).map(|it| &it.content) {
                    Some(Content::Table(old)) if !row.is_tied => Some(old),
                    _ => None,
                };
                apply_within(table, row.key, &inherited, old, keys)?;
            }
        }
    }
    Ok(())
}

fn apply_within(
    outer: &mut Item,
    key: &str,
    inherited: &[&Item],
    old: Option<&Keys>,
    new: &Keys,
) -> Result {
    // A word or a `false` hides the tables beneath it.
    let hidden = inherited.iter().rposition(|it| !it.is_table_like()).map_or(0, |last| last + 1);
    if !outer.get(key).is_some_and(Item::is_table_like) {
        set(outer, key, InlineTable::new().into());
    }
    apply(&mut outer[key], &inherited[hidden..], old, new)?;
    // A table that only its dotted keys made would go with the last of them.
    if outer[key].as_table_like().is_some_and(|table| table.is_empty()) {
        set(outer, key, InlineTable::new().into());
    }
    Ok(())
}

/// A value that is there keeps its place, and the comment beside it.
fn set(table: &mut Item, key: &str, mut value: Value) {
    if let (true, Value::Array(items)) = (table.get(key).is_some_and(Item::is_array), &value) {
        return table[key].as_array_mut().into_iter().for_each(|list| set_items(list, items));
    }
    let written = table.get(key).and_then(Item::as_value);
    match written.filter(|it| !it.as_inline_table().is_some_and(InlineTable::is_dotted)) {
        Some(written) => {
            *value.decor_mut() = written.decor().clone();
            table[key] = value.into();
        }
        None => {
            remove(table, key);
            table[key] = value.into();
            respace(table);
        }
    }
}

/// Those that are the same at either end stay, with their comments.
fn set_items(written: &mut Array, items: &Array) {
    let (old, new): (Vec<_>, Vec<_>) = (written.iter().collect(), items.iter().collect());
    let is_same = |(a, b): &(&&Value, &&Value)| reads_the_same(a, b);
    let start = old.iter().zip(&new).take_while(is_same).count();
    let kept = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count();
    let (old_end, new_end) = (old.len() - kept, new.len() - kept);
    for (index, &item) in new.iter().enumerate().take(new_end).skip(start) {
        if index >= old_end {
            lists::insert_inline(written, index, item.clone());
        } else if !written.get(index).is_some_and(|old| reads_the_same(old, item)) {
            written.replace(index, item.clone());
        }
    }
    (new_end..old_end).rev().for_each(|index| lists::remove_inline(written, index));
}

fn remove(table: &mut Item, key: &str) {
    if table.as_table_like_mut().and_then(|table| table.remove(key)).is_some() {
        respace(table);
    }
}

/// The spaces of `{ a = 1 }` belong to its first key and its last value.
fn respace(table: &mut Item) {
    if let Some(table) =
        table.as_inline_table_mut().filter(|it| !it.to_string().trim().contains('\n'))
    {
        table.fmt();
        table.set_trailing("");
    }
}

fn reads_the_same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| reads_the_same(a, b))
        }
        (Value::Integer(a), Value::Integer(b)) => a.value() == b.value(),
        (Value::Boolean(a), Value::Boolean(b)) => a.value() == b.value(),
        (Value::String(a), Value::String(b)) => a.value() == b.value(),
        _ => number(a).is_some() && number(a) == number(b),
    }
}

/// Its bits, as the loader reads it.
fn number(value: &Value) -> Option<u32> {
    let number = value.as_float().or(value.as_integer().map(|whole| whole as f64))?;
    Some((number as f32).to_bits())
}
