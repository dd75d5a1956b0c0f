//! For `scripts/check-install`: draws a scene, and compares it with the command's picture.

use std::{env, error::Error, io::Cursor};

use zonelight::{
    assets::{SceneFile, load_texture},
    standalone::{Device, DeviceOptions, Offscreen, Shot},
};

fn main() -> Result<(), Box<dyn Error>> {
    let shader = include_bytes!(concat!(env!("OUT_DIR"), "/glass.spv"));
    zonelight::ash::util::read_spv(&mut Cursor::new(shader))?;

    let [_, scene, expected] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("give a scene, and the command's picture of it".into());
    };
    let file = SceneFile::load(scene)?;
    let device = Device::new(DeviceOptions::default().with_validation(true))?;
    let picture =
        Offscreen::new(&device)?.render(&file.scene, &Shot::new(file.camera), file.size)?;
    assert!(picture.texel([0, 0, 0]) != picture.texel(picture.size() / 2), "the picture is blank");
    assert!(picture.bytes() == load_texture(expected)?.bytes(), "the pictures differ");
    Ok(device.close()?)
}
