//! `zonelight info`: the devices, and what each lacks.

use std::io::{self, Write};

use zonelight::standalone::{Device, DeviceOptions};

use crate::Result;

pub fn run() -> Result {
    let mut out = io::stdout().lock();
    for info in Device::list()? {
        let kind = format!("{:?}", info.kind).to_lowercase().replace('_', " ");
        writeln!(out, "{} ({kind}; {})", info.name, info.driver)?;
        match &info.missing[..] {
            [] => writeln!(out, "  lacks nothing")?,
            missing => writeln!(out, "  lacks {}", missing.join(", "))?,
        }
    }
    let chosen = Device::new(DeviceOptions::default())?;
    Ok(writeln!(out, "In use: {}. Set ZONELIGHT_DEVICE to choose by name.", chosen.info().name)?)
}
