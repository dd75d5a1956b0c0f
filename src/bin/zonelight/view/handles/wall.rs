//! The handles of a mask's wall.

use zonelight::{
    Relief, Scene, Wall,
    glam::{Vec2, Vec3, Vec3Swizzles},
};

use super::grip::{Grip, Handle};
use crate::view::edit::tidy::Snap;

/// Metres at which an endlessly high wall is drawn.
const DRAWN_HEIGHT: f32 = 2.0;

/// Its two ends, on the ground of its mask.
pub fn on_the_ground(wall: &Wall, scene: &Scene) -> [Vec3; 2] {
    let mask = wall.mask.map_or(scene.mask(), |mask| scene.get(mask).ok());
    let ground = mask.and_then(|mask| mask.ground).unwrap_or(*scene.ground());
    let relief_at = |point: Vec2| {
        let Relief::Map(map) = ground.relief else { return None };
        let texture = scene.get(map.texture).ok()?;
        let size = texture.size().truncate();
        let texel = (((point - map.center) / map.size + 0.5) * size.as_vec2()).as_uvec2();
        Some(map.scale * texture.texel(texel.min(size - 1).extend(0)).x)
    };
    [wall.from, wall.to]
        .map(|end| Vec3::new(end.x, ground.height + relief_at(end).unwrap_or(0.0), end.y))
}

pub fn outline(wall: &Wall, scene: &Scene) -> Vec<[Vec3; 2]> {
    let [from, to] = on_the_ground(wall, scene);
    let up = Vec3::Y * if wall.height.is_finite() { wall.height } else { DRAWN_HEIGHT };
    vec![[from, to], [from, from + up], [to, to + up], [from + up, to + up]]
}

pub fn handles(wall: &Wall, scene: &Scene) -> Vec<Handle> {
    let [from, to] = on_the_ground(wall, scene);
    let knobs = [(Grip::Corner(0), from), (Grip::Corner(1), to), (Grip::Slide, from.midpoint(to))];
    knobs.map(|(grip, knob)| Handle::on_plane(grip, knob, Vec3::Y)).into()
}

pub fn dragged(mut wall: Wall, handle: &Handle, offset: Vec3, snap: Snap) -> Wall {
    for (index, end) in [&mut wall.from, &mut wall.to].into_iter().enumerate() {
        if [Grip::Slide, Grip::Corner(index)].contains(&handle.grip) {
            *end = snap.plan_point(*end + offset.xz());
        }
    }
    wall
}
