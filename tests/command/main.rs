//! The `zonelight` command and the example game, run as a user runs them.

mod baking;
#[cfg(target_os = "linux")]
mod driver;
mod files;
mod fitting;
mod outputs;
#[cfg(target_os = "linux")]
mod pipeline_cache;
mod refusals;
mod run;
#[cfg(all(target_os = "linux", feature = "viewer"))]
mod screen;
mod shots;
mod strays;
#[path = "../support/mod.rs"]
mod support;
mod tutorial;
#[cfg(all(target_os = "linux", feature = "viewer"))]
mod windows;
#[cfg(all(target_os = "linux", feature = "viewer"))]
mod with_renderdoc;
