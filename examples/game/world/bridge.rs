//! The rope bridge, which runs north from the rim to the sea stack.

use zonelight::glam::{Vec2, Vec3, vec3};

/// The middle of the deck's southern end.
pub const HEAD: Vec3 = vec3(32.0, 12.0, -50.0);
/// Metres.
pub const LENGTH: f32 = 19.0;
/// Metres from the middle of the deck to a rail.
pub const HALF_WIDTH: f32 = 1.15;
/// Metres by which the deck hangs below its ends.
const SAG: f32 = 0.9;
/// Metres from the keeper's middle to a rail that stops them.
const ELBOW_ROOM: f32 = 0.4;

/// The middle of the deck, `share` of the way across.
pub fn deck(share: f32) -> Vec3 {
    HEAD - vec3(0.0, 4.0 * SAG * share * (1.0 - share), LENGTH * share)
}

/// The deck's y, if the keeper can stand on it at `point`.
pub fn footing(point: Vec2) -> Option<f32> {
    let share = (HEAD.z - point.y) / LENGTH;
    let is_between_rails = (point.x - HEAD.x).abs() < HALF_WIDTH - ELBOW_ROOM;
    (is_between_rails && (0.0..=1.0).contains(&share)).then(|| deck(share).y)
}

/// Metres from the nearer end of the deck, or 0 off it.
pub fn metres_out(point: Vec2) -> f32 {
    let along = HEAD.z - point.y;
    footing(point).map_or(0.0, |_| along.min(LENGTH - along))
}
