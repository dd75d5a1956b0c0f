//! Wins the game by a scripted route, and takes a picture of each place on the way.

pub mod script;

use std::{fs, path::Path};

use zonelight::{
    Scene, Texture,
    glam::UVec2,
    standalone::{Device, DeviceOptions, Offscreen, Shot},
};

use self::script::Cue::{self, *};
use crate::{
    Result,
    art::{Art, Detail},
    shell::Hud,
    world::World,
};

pub const ROUTE: &[Cue] = &[
    Walk(0.0, 47.0),
    Screenshot("shore"),
    Walk(4.0, 38.0),
    Walk(9.0, 30.0),
    Walk(9.6, 26.5),
    Screenshot("ring"),
    Walk(10.0, 23.5),
    Walk(9.0, 30.0),
    Walk(4.0, 38.0),
    Walk(-1.5, 42.5),
    Lure(5.2),
    Photograph("island", [3.0, 9.5, 60.0], [-3.0, 8.4, 30.0], 54.0),
    Lure(3.6),
    Photograph("woods", [-4.2, 4.9, 48.8], [-2.4, 7.1, 36.0], 58.0),
    Walk(-9.0, 45.0),
    Walk(-15.0, 43.0),
    Walk(-15.0, 36.0),
    Walk(-13.4, 34.0),
    Wait(2.0),
    Photograph("lodge", [-14.0, 4.7, 38.5], [-15.6, 4.2, 32.0], 58.0),
    Walk(-15.0, 37.0),
    Walk(-15.0, 43.0),
    Walk(-23.0, 42.0),
    Walk(-24.5, 38.0),
    Photograph("grove", [-25.0, 4.7, 43.5], [-24.0, 7.3, 28.0], 62.0),
    Walk(-27.0, 30.0),
    Walk(-35.0, 17.0),
    Walk(-41.0, 6.5),
    Walk(-36.5, 11.0),
    Wait(2.1),
    Photograph("marsh", [-33.4, 2.3, 18.2], [-40.8, 3.0, 5.0], 50.0),
    Walk(-27.0, -4.0),
    Walk(-26.0, -12.0),
    Walk(-25.4, -18.0),
    Photograph("tunnel", [-26.7, 3.7, -12.0], [-25.8, 3.9, -28.0], 55.0),
    Walk(-26.0, -36.2),
    Walk(-23.0, -34.5),
    Wait(1.5),
    Photograph("cave", [-26.5, 4.0, -28.5], [-25.5, 5.2, -42.0], 60.0),
    Walk(-26.0, -28.0),
    Walk(-26.0, -12.0),
    Walk(-26.0, -5.0),
    Walk(-14.0, -4.0),
    Walk(-2.0, -7.0),
    Walk(4.0, -8.0),
    Dive(11.6, -9.5),
    Dive(9.6, -7.0),
    Walk(12.6, -6.0),
    Photograph("lake", [15.0, -4.0, 0.0], [14.0, -3.6, -10.0], 60.0),
    Walk(17.5, -4.0),
    Wait(3.5),
    Photograph("waterline", [17.0, 0.01, 1.0], [14.5, -0.5, -10.0], 65.0),
    Walk(21.0, -24.0),
    Walk(27.0, -32.0),
    Walk(30.0, -38.0),
    Photograph("rim", [27.0, 15.5, -28.0], [32.0, 14.6, -48.0], 55.0),
    Walk(32.0, -43.0),
    Walk(32.0, -49.0),
    Walk(32.0, -58.0),
    Photograph("bridge", [39.5, 14.8, -50.5], [30.0, 14.2, -66.0], 62.0),
    Walk(32.0, -71.5),
    Wait(10.0),
    Photograph("dawn", [44.0, 19.0, -84.0], [26.0, 13.5, -52.0], 50.0),
];

pub fn write(folder: &Path, size: UVec2, options: DeviceOptions) -> Result {
    fs::create_dir_all(folder).map_err(|error| format!("{}: {error}", folder.display()))?;
    let device = Device::new(options)?;
    let mut offscreen = Offscreen::new(&device)?;
    let mut scene = Scene::new();
    let mut world = World::new(&mut scene)?;
    let mut art = Art::new(&mut scene, &world, Detail::Full)?;
    let mut hud = Hud::new(size)?;

    for cue in ROUTE {
        cue.play(&mut world, &mut scene)?;
        let Some((name, camera)) = cue.picture(&world.state) else { continue };
        art.pose(&mut scene, &world, &world.state, camera.position)?;
        let mut shot = Shot::new(camera);
        if matches!(cue, Screenshot(_)) {
            shot = shot.with_overlay(hud.draw(size, &world.state, false, "")?);
        }
        let path = folder.join(name).with_extension("png");
        let picture = offscreen.render(&scene, &shot, size)?;
        save_png(&path, &picture).map_err(|error| format!("{}: {error}", path.display()))?;
        println!("{}", path.display());
    }
    drop(offscreen);
    Ok(device.close()?)
}

/// As `assets::save_picture`, which would add every decoder to the game's build.
fn save_png(path: &Path, picture: &Texture) -> Result {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, picture.size().x, picture.size().y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(picture.bytes())?;
    // A failure leaves an older picture as it was.
    let unfinished = path.with_extension("part");
    let saved = fs::write(&unfinished, bytes).and_then(|()| fs::rename(&unfinished, path));
    Ok(saved.inspect_err(|_| drop(fs::remove_file(&unfinished)))?)
}

#[cfg(test)]
mod tests {
    use zonelight::{assets::load_texture, glam::Vec3};

    use super::*;

    const NAMES: &str =
        "shore ring island woods lodge grove marsh tunnel cave lake waterline rim bridge dawn";

    #[test]
    fn every_place_gets_a_picture_of_its_own() -> Result {
        let (folder, size) = (tempfile::tempdir()?, UVec2::new(128, 72));
        let folder = folder.path().join("new");
        write(&folder, size, DeviceOptions::default().with_validation(true))?;

        let mut seen: Vec<Vec<Vec3>> = Vec::new();
        for name in NAMES.split(' ') {
            let picture = load_texture(folder.join(name).with_extension("png"))?;
            assert_eq!(picture.size().truncate(), size);
            let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| [x, y, 0]));
            let pixels: Vec<_> = places.map(|place| picture.texel(place).truncate()).collect();
            let difference = |other: &[Vec3]| {
                let each = pixels.iter().zip(other).map(|(own, other)| own.distance(*other));
                each.sum::<f32>() / pixels.len() as f32
            };
            let mean = pixels.iter().sum::<Vec3>() / pixels.len() as f32;
            assert!(difference(&vec![mean; pixels.len()]) > 0.08, "{name} is blank");
            assert!(seen.iter().all(|other| difference(other) > 0.08), "{name} repeats another");
            seen.push(pixels);
        }
        Ok(())
    }
}
