//! `zonelight classify`: each object's zone, as the GPU pass found it.

use std::{
    collections::HashMap,
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use zonelight::{
    Fallback, ObjectId, Queries,
    standalone::{Device, DeviceOptions, Offscreen},
};

use crate::Result;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .toml, .gltf or .glb file.
    scene: PathBuf,
    /// Runs under the validation layer, and fails on any warning.
    #[arg(long)]
    validate: bool,
}

pub fn run(arguments: &Arguments) -> Result {
    let file = crate::load(&arguments.scene)?;
    let device = Device::new(DeviceOptions::default().with_validation(arguments.validate))?;
    let mut offscreen = Offscreen::new(&device)?;
    offscreen.update(&file.scene)?;
    let found = offscreen.classifications()?;
    drop(offscreen);
    device.close()?;

    // From a zone's number on the GPU to its place in the file.
    let mut places: HashMap<u32, usize> =
        file.zones.iter().enumerate().map(|(place, zone)| (zone.index() + 1, place)).collect();
    if file.scene.settings().fallback == Fallback::Camera
        && let Some(zone) = Queries::new().of(&file.scene).zone_at(file.camera.position)
    {
        places.insert(0, places[&(zone.index() + 1)]);
    }
    let zone_of = |object: &ObjectId| {
        let place = places.get(&found[object.index() as usize].zone);
        place.map_or("null".into(), usize::to_string)
    };

    let mut out = BufWriter::new(io::stdout().lock());
    for (place, parts) in file.objects.iter().enumerate() {
        let zones: Vec<_> = parts.iter().map(zone_of).collect();
        let first = zones.first().map_or("null", String::as_str);
        write!(out, r#"{{"object": {place}, "zone": {first}"#)?;
        if zones.iter().any(|zone| zone != first) {
            write!(out, r#", "parts": [{}]"#, zones.join(", "))?;
        }
        writeln!(out, "}}")?;
    }
    Ok(out.flush()?)
}
