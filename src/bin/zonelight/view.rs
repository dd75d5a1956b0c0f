//! `zonelight view`.

#[derive(clap::Args)]
pub struct Arguments {}

pub fn run(_: &Arguments) -> crate::Result {
    Err("not built yet".into())
}
