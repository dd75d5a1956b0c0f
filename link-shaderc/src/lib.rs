//! Empty on purpose: this crate's build script adds link flags to whatever depends on it.
//!
//! A build script cannot add flags to its own link, so zonelight's `build.rs` names this crate.
