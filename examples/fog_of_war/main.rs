//! Fog of war: three scouts explore a ruined keep, seen from above.
//!
//! What they see now is bright, and stops at walls. What they have seen stays dim, but hides the
//! enemies on it. The rest lies under fog. Halfway, the game is saved and loaded into a new scene.
//!
//! `cargo run --example fog_of_war -- OUT.png` needs no display.

mod map;

use std::{path::PathBuf, process::ExitCode};

use zonelight::{
    Billow, Boundary, Camera, Canvas, Explored, FillLight, GroundFog, LightMask, ObjectId,
    Projection, Queries, Rect, Rim, Scene, Shape, ShapeId, TexelFormat, Texture, TextureId, Wall,
    assets::save_picture,
    glam::Vec2,
    standalone::{Device, DeviceOptions, Offscreen, Shot},
};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Metres and texels, of both the mask and its memory.
const SIZE: [f32; 2] = [108.0, 72.0];
const RESOLUTION: [u32; 2] = [768, 512];
/// Metres that a scout sees.
const SIGHT: f32 = 8.0;
/// Steps along each leg of a route.
const STEPS: usize = 16;

struct Game {
    scene: Scene,
    queries: Queries,
    explored: TextureId,
    scouts: Vec<(ObjectId, ShapeId)>,
}

impl Game {
    fn new() -> Result<Self> {
        let mut scene = Scene::new();
        map::build(&mut scene)?;
        for [from, to] in map::walls() {
            scene.add(Wall::new(from, to))?;
        }

        let explored = scene.add(Texture::blank(RESOLUTION, TexelFormat::R8)?)?;
        let fog = GroundFog::new([0.019, 0.031, 0.059], 4.0, 3.0).with_softness(0.7);
        let line = Boundary::default().with_rim(Rim::new(0.6, [0.9, 0.6, 0.25]));
        let mask = LightMask::new(Canvas::new(RESOLUTION), SIZE)
            .with_fill(0.8)
            .with_boundary(line)
            .with_fill_light(FillLight::new(0.25))
            .with_ground_fog(fog.with_billow(Billow::new(0.6, 7.0)))
            .with_explored(Explored::new(explored, SIZE).with_brightness(0.12));
        scene.set_mask(mask)?;

        let mut scouts = Vec::new();
        for [start, ..] in map::ROUTES {
            let sight = Shape::circle(start, SIGHT).with_line_of_sight(true);
            let unit = map::unit(&mut scene, start, [0.05, 0.3, 1.0])?;
            scouts.push((scene.add(unit)?, scene.add(sight.with_color([1.0, 0.7, 0.35]))?));
        }
        for post in map::ENEMIES {
            let enemy = map::unit(&mut scene, post, [0.9, 0.04, 0.03])?;
            scene.add(enemy.with_hide_in_dark(true))?;
        }
        Ok(Self { scene, queries: Queries::new(), explored, scouts })
    }

    /// Walks every scout along one leg of its route.
    fn march(&mut self, leg: usize) -> Result {
        for step in 0..=STEPS {
            for (&(unit, sight), route) in self.scouts.iter().zip(map::ROUTES) {
                let at =
                    Vec2::from(route[leg]).lerp(route[leg + 1].into(), step as f32 / STEPS as f32);
                self.scene.set_transform(unit, map::standing_at(at))?;
                self.scene.edit(sight, |sight| sight.position = at)?;
            }
            self.queries.explore(&mut self.scene)?;
        }
        Ok(())
    }

    /// What was explored, as bytes for a saved game. It is on the CPU, so no frame waits for it.
    fn save(&self) -> Result<Vec<u8>> {
        Ok(self.scene.get(self.explored)?.bytes().to_vec())
    }

    fn load(saved: &[u8]) -> Result<Self> {
        let mut game = Self::new()?;
        game.scene.write_texture(game.explored, Rect::new([0, 0], RESOLUTION), saved)?;
        Ok(game)
    }

    /// The whole expedition, with a break in the middle.
    fn played() -> Result<Self> {
        let mut game = Self::new()?;
        game.march(0)?;
        game.march(1)?;
        let mut game = Self::load(&game.save()?)?;
        game.march(2)?;
        Ok(game)
    }

    fn picture(&self, options: DeviceOptions, size: [u32; 2]) -> Result<Texture> {
        let camera = Camera::looking_at([0.0, 62.0, 42.0], [-2.0, 0.0, 0.5]);
        let shot = Shot::new(camera.with_projection(Projection::Perspective(0.53)));
        Ok(Offscreen::new(&Device::new(options)?)?.render(&self.scene, &shot, size)?)
    }
}

fn run() -> Result {
    let path = PathBuf::from(std::env::args_os().nth(1).unwrap_or("fog-of-war.png".into()));
    let mut game = Game::played()?;
    save_picture(&path, &game.picture(DeviceOptions::default(), [1280, 720])?)?;

    let query = game.queries.of(&game.scene);
    let seen = map::ENEMIES.iter().filter(|&&post| query.lit(post) >= Some(0.5)).count();
    println!("{}: {seen} of {} enemies are in sight", path.display(), map::ENEMIES.len());
    Ok(())
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn land_is_seen_or_remembered_or_unknown() -> Result {
        let mut game = Game::played()?;
        let query = game.queries.of(&game.scene);
        let state = |point: [f32; 2]| (query.lit(point) > Some(0.5), query.explored(point) > 0.5);
        for [start, .., end] in map::ROUTES {
            assert_eq!(state(end), (true, true));
            assert_eq!(state(start), (false, true), "it was seen only before the save");
        }
        let behind_a_wall = [-1.0, -5.5];
        assert!(Vec2::from(map::ROUTES[0][3]).distance(behind_a_wall.into()) < SIGHT - 1.0);
        assert_eq!(state(behind_a_wall), (false, false));
        Ok(())
    }

    #[test]
    fn only_enemies_in_sight_change_the_picture() -> Result {
        let (mut game, size) = (Game::played()?, [256, 144]);
        let mut remove_enemies = |in_sight: bool| -> Result<(usize, Texture)> {
            let query = game.queries.of(&game.scene);
            let enemies = game.scene.iter::<zonelight::Object>().filter(|(_, object)| {
                let at = object.transform.translation;
                object.hide_in_dark && (query.lit([at.x, at.z]) >= Some(0.5)) == in_sight
            });
            let enemies: Vec<_> = enemies.map(|(id, _)| id).collect();
            enemies.iter().try_for_each(|&enemy| game.scene.remove(enemy).map(drop))?;
            Ok((enemies.len(), game.picture(DeviceOptions::default().with_validation(true), size)?))
        };
        let all = Game::played()?.picture(DeviceOptions::default().with_validation(true), size)?;
        let (hidden, without_hidden) = remove_enemies(false)?;
        let (seen, without_any) = remove_enemies(true)?;
        assert!(hidden > 0 && seen > 0);
        assert!(all.bytes() == without_hidden.bytes());
        assert!(all.bytes() != without_any.bytes());
        Ok(())
    }
}
