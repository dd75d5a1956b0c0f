//! The light in the lodge: its fire, its lamp, and what they bounce off the timber.

use zonelight::{
    Aabb, Haze, Light, Look, Scene, TexelFormat, Texture, Transform, Zone, ZoneId,
    glam::{Vec3, vec3},
};

use super::{
    Detail, INDOORS, Studio,
    bounce::Room,
    fire::Fire,
    lodge::{self, HEARTH, LAMPLIGHT, NIGHT_PANE, TABLE_LAMP},
    sky::cube_directions,
    volume,
};
use crate::{
    Result,
    math::ease,
    world::{
        Place, Places,
        island::{LODGE, LODGE_SIZE},
    },
};

/// The room, about the middle of its floor.
const ROOM: Aabb = Aabb {
    min: vec3(-LODGE_SIZE.x / 2.0, 0.0, -LODGE_SIZE.z / 2.0),
    max: vec3(LODGE_SIZE.x / 2.0, LODGE_SIZE.y, LODGE_SIZE.z / 2.0),
};

/// How much of the view from within the room is window, generously.
const WINDOW_SHARE: f32 = 0.15;

pub struct Hearth {
    fire: Fire,
    /// The lodge's zone, whose 3D texture is the bounced light.
    room: ZoneId,
    /// A zone has one texture, so what is polished is pinned to this one, which has a cube.
    pub mirrored: ZoneId,
}

impl Hearth {
    pub fn new(studio: &mut Studio, places: &Places) -> Result<Self> {
        let lamp = |at: Vec3| Light::point(at).with_range(12.0).with_light_mask(INDOORS);
        let firelight = lamp(HEARTH + vec3(0.0, 0.7, 0.65)).with_color([1.0, 0.55, 0.24]);
        let lamps = [
            firelight.with_intensity(23.0),
            lamp(TABLE_LAMP).with_color(LAMPLIGHT).with_intensity(2.5),
        ];
        let room = Room::lit_by(&lamps, ROOM, lodge::albedo);
        let [firelight, lamplight] = lamps.map(|mut lamp| {
            lamp.position += LODGE;
            lamp
        });
        studio.scene.add(lamplight)?;

        let zone = places.zone(Place::Lodge);
        // The zone reaches under the floor, where there is no light to gather.
        let within = |point: Vec3| point.clamp(ROOM.min + 0.3, ROOM.max - 0.3);
        let bounds = studio.scene.get(zone)?.bounds;
        let bounced = volume(bounds, [14, 8, 12], |point| {
            room.ambient(within(point)) + NIGHT_PANE * WINDOW_SHARE
        })?;
        let bounced = studio.scene.add(bounced.with_name("bounced firelight"))?;
        let smoke = Haze::new(Vec3::ZERO, studio.detail.choose(0.0, 0.012)).with_scatter(Vec3::ONE);
        let indoors = Look::new(Vec3::ZERO).with_texture_lighting(true).with_light_mask(INDOORS);
        studio
            .scene
            .edit(zone, |zone| zone.look = indoors.with_texture(bounced).with_haze(smoke))?;

        let cube = studio.scene.add(reflections(&room)?)?;
        let mirrored = Zone::new(Transform::at(LODGE + ROOM.center()), ROOM.size())
            .with_name("Lodge's reflections")
            .with_look(indoors.with_texture(cube))
            .with_parallax(true)
            .with_sheltered(true)
            .with_mask_strength(0.0)
            .with_priority(-2);
        Ok(Self {
            fire: Fire::new(
                studio,
                LODGE + HEARTH,
                0.9,
                firelight.with_shadows(studio.detail == Detail::Full),
            )?,
            room: zone,
            mirrored: studio.scene.add(mirrored)?,
        })
    }

    pub fn pose(&self, scene: &mut Scene, time: f32) -> Result {
        self.fire.pose(scene, 1.0, time)?;
        // The texture multiplies the ambient, so the bounce flickers with the fire.
        let ambient = Vec3::splat(self.fire.flicker(time));
        Ok(scene.edit(self.room, |room| room.look.ambient = ambient)?)
    }
}

/// The room as seen from its middle: lit timber, the fire, and the night in the windows.
fn reflections(room: &Room) -> Result<Texture> {
    const SIDE: u32 = 32;
    let texel = |way: Vec3| {
        let wall = ROOM.center() + way * (ROOM.size() / 2.0 / way.abs()).min_element();
        let from_fire = wall.distance(HEARTH.with_z(ROOM.min.z) + Vec3::Y * 0.4);
        let fire = vec3(14.0, 5.0, 1.0) * ease(0.7, 0.2, from_fire);
        if lodge::is_window(wall) { NIGHT_PANE } else { room.radiance(wall) + fire }.extend(1.0)
    };
    let texels: Vec<_> = cube_directions(SIDE).map(texel).collect();
    Ok(Texture::cube(SIDE, TexelFormat::Rgba32Float, &texels)?.with_name("lodge"))
}
