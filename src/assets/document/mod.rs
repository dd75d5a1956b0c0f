//! TOML and JSON as one tree, so that a scene file and a glTF's `extras` share their readers.

pub mod form;
mod layers;
mod parse;
mod reader;
mod spelling;
mod value;

pub use self::{
    parse::{decode_text, parse_json, parse_toml},
    reader::Reader,
    spelling::{is_misspelling, nearest},
    value::{Data, Dialect, Value, excerpt},
};
