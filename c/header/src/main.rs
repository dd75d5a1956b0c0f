//! Writes `c/include/zonelight.h` from the source of zonelight-c.

use std::{error::Error, fs};

const CONFIG: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/cbindgen.toml");
const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../src/lib.rs");
const HEADER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../include/zonelight.h");

fn generate() -> Result<Vec<u8>, Box<dyn Error>> {
    let config = cbindgen::Config::from_file(CONFIG)?;
    let mut header = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src(SOURCE).generate()?.write(&mut header);
    Ok(header)
}

fn main() -> Result<(), Box<dyn Error>> {
    Ok(fs::write(HEADER, generate()?)?)
}

#[test]
fn the_committed_header_is_up_to_date() -> Result<(), Box<dyn Error>> {
    let is_same = fs::read(HEADER)? == generate()?;
    assert!(is_same, "zonelight.h is stale: run `cargo run -p zonelight-c-header`");
    Ok(())
}
