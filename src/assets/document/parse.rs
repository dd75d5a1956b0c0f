//! From bytes to a [`Value`].

use std::{borrow::Cow, path::PathBuf, sync::Arc};

use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::value::{Data, Value, excerpt};
use crate::assets::error::{Fault, Place, Result};

/// UTF-8, or whatever a byte order mark says.
pub fn decode_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, encoding, damaged) = encoding_rs::UTF_8.decode(bytes);
    if !damaged {
        return Ok(text);
    }
    let line = text.find(char::REPLACEMENT_CHARACTER).map(|offset| Lines::of(&text).at(offset));
    let message = format!("this is not {} text; save the file as UTF-8", encoding.name());
    Err(Fault::malformed(message).with_line(line))
}

/// `included` is the text's file, if another scene file includes it.
pub fn parse_toml(text: &str, included: Option<Arc<PathBuf>>) -> Result<Value> {
    let lines = Lines::of(text);
    let root = DeTable::parse(text).map_err(|error| {
        let line = error.span().map(|span| lines.at(span.start));
        // Quoted with escapes, which show what an editor does not, such as a no-break space.
        let written = line.and_then(|line| text.lines().nth(line as usize - 1));
        let written =
            written.map(|written| format!(", in: {}", excerpt(written))).unwrap_or_default();
        Fault::malformed(format_args!("invalid TOML: {}{written}", error.message())).with_line(line)
    })?;
    let place_at = |offset| Place { file: included.clone(), line: Some(lines.at(offset)) };
    let data = toml_table(root.into_inner(), &place_at);
    Ok(Value { place: Place { file: included.clone(), line: None }, data })
}

fn toml_table(table: DeTable<'_>, place_at: &impl Fn(usize) -> Place) -> Data {
    let entries = table.into_iter();
    let entries = entries.map(|(key, it)| (key.into_inner().into(), toml_value(it, place_at)));
    Value::table(entries.collect()).data
}

fn toml_value(value: Spanned<DeValue<'_>>, place_at: &impl Fn(usize) -> Place) -> Value {
    let place = place_at(value.span().start);
    let data = match value.into_inner() {
        DeValue::Boolean(value) => Data::Bool(value),
        DeValue::Integer(digits) => i64::from_str_radix(digits.as_str(), digits.radix())
            .map_or(Data::Other("an integer past 64 bits"), Data::Integer),
        DeValue::Float(digits) => Data::Float(digits.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::String(text) => Data::Text(text.into()),
        DeValue::Datetime(_) => Data::Other("a date"),
        DeValue::Array(items) => {
            Data::List(items.into_iter().map(|item| toml_value(item, place_at)).collect())
        }
        DeValue::Table(table) => toml_table(table, place_at),
    };
    Value { place, data }
}

pub fn parse_json(text: &str) -> Result<Value> {
    let root = serde_json::from_str(text);
    root.map(json_value).map_err(|error| Fault::malformed(format_args!("invalid JSON: {error}")))
}

fn json_value(value: serde_json::Value) -> Value {
    use serde_json::Value as Json;
    let data = match value {
        Json::Null => Data::Other("null"),
        Json::Bool(value) => Data::Bool(value),
        Json::Number(number) => match number.as_f64().unwrap_or(f64::NAN) {
            // JSON has one kind of number: 3.0 and 3 are the same index.
            whole if whole as i64 as f64 == whole => Data::Integer(whole as i64),
            other => Data::Float(other),
        },
        Json::String(text) => Data::Text(text.into()),
        Json::Array(items) => Data::List(items.into_iter().map(json_value).collect()),
        Json::Object(entries) => {
            let entries = entries.into_iter().map(|(key, value)| (key, json_value(value)));
            return Value::table(entries.collect());
        }
    };
    Value { place: Place::default(), data }
}

/// Where each line of a text ends.
struct Lines(Vec<usize>);

impl Lines {
    fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    /// The line, from 1, that holds a byte.
    fn at(&self, offset: usize) -> u32 {
        self.0.partition_point(|&end| end < offset) as u32 + 1
    }
}
