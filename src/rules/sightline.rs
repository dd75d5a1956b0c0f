//! One ray of sight over hills and low walls, and the stretches of ground that they hide from it.

use glam::{FloatExt, Vec2};

use super::terrain::{Creases, Terrain};

/// A hill hides only ground that lies this many metres under the line of sight. Otherwise every
/// bump would speckle the land that is seen at a graze.
pub const GRACE: f32 = 0.1;
/// The fewest and the most steps over hills.
const STEPS: [f32; 2] = [12.0, 1024.0];

/// A wall that an eye may see over. Its ends are offsets from the viewer.
#[derive(Debug, Clone, Copy)]
pub struct Fence {
    pub ends: [Vec2; 2],
    pub height: f32,
}

/// All that may hide the ground round one viewer, but for walls that nobody sees over.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    /// An offset from the viewer.
    pub eye: Vec2,
    pub eye_height: f32,
    /// Metres.
    pub range: f32,
    pub fences: &'a [Fence],
    /// Without one, the ground is level.
    pub terrain: Option<Terrain<'a>>,
}

/// Hidden ground, in metres along a ray.
#[derive(Debug, Clone, Copy)]
pub struct Stretch {
    pub start: f32,
    /// Infinite if it is still hidden at the end of the range.
    pub end: f32,
    pub starts_at_wall: bool,
}

/// A fence that a ray crosses.
#[derive(Debug, Clone, Copy)]
struct Crossing {
    metres: f32,
    height: f32,
}

/// Scratch space, kept so that a steady frame allocates nothing.
#[derive(Debug, Default)]
pub struct Sightline {
    /// Farthest first.
    crossings: Vec<Crossing>,
}

/// The steepest slopes, from the eye, of all that a ray has passed.
struct Skyline {
    hills: f32,
    walls: f32,
}

impl Skyline {
    /// Metres by which ground at `y` from the eye is hidden. It is seen unless that is positive.
    fn depth(&self, metres: f32, y: f32) -> f32 {
        (self.hills * metres - GRACE).max(self.walls * metres) - y
    }

    /// Where ground that runs straight between two points of `[metres, y]` passes into or out of
    /// sight. It is hidden while it is under either line.
    fn edge(&self, from: Vec2, to: Vec2, goes_hidden: bool) -> f32 {
        let crossing = |slope: f32, grace: f32| {
            let [before, after] = [from, to].map(|at| slope * at.x - grace - at.y);
            ((before > 0.0) != (after > 0.0)).then(|| before / (before - after))
        };
        let shares = [crossing(self.hills, GRACE), crossing(self.walls, 0.0)].into_iter().flatten();
        let share = if goes_hidden { shares.reduce(f32::min) } else { shares.reduce(f32::max) };
        from.x.lerp(to.x, share.unwrap_or(0.0))
    }
}

impl Sightline {
    /// Adds the hidden stretches along `direction` to `hidden`, nearest first.
    pub fn cast(&mut self, around: &Surroundings<'_>, direction: Vec2, hidden: &mut Vec<Stretch>) {
        let Surroundings { eye, range, terrain, .. } = *around;
        self.find_crossings(around, direction);
        let terrain = terrain.as_ref();
        let eye_y = terrain.map_or(0.0, |it| it.height(eye)) + around.eye_height;
        let mut creases = terrain.map_or(Creases::NONE, |it| it.creases(eye, direction));
        let longest = if terrain.is_some() { range / STEPS[0] } else { range };
        let shortest = range / STEPS[1];

        let mut skyline = Skyline { hills: -1e20, walls: -1e20 };
        let mut from = Vec2::new(0.0, -around.eye_height);
        let mut open: Option<Stretch> = None;
        while from.x < range {
            let step_end = creases.after(from.x + shortest).min(from.x + longest).min(range);
            let fence = self.crossings.pop_if(|fence| fence.metres <= step_end);
            let metres = fence.map_or(step_end, |fence| fence.metres);
            let mut to = Vec2::new(metres, -eye_y);
            if let Some(terrain) = terrain {
                to.y += terrain.height(eye + direction * metres);
            }

            let is_hidden = skyline.depth(to.x, to.y) > 0.0;
            if is_hidden != open.is_some() {
                let edge = skyline.edge(from, to, is_hidden);
                hidden.extend(open.map(|open| Stretch { end: edge, ..open }));
                open = is_hidden.then(|| Stretch::opening_at(edge, false));
            }
            skyline.hills = skyline.hills.max(to.y / metres);
            if let Some(fence) = fence {
                skyline.walls = skyline.walls.max((to.y + fence.height) / metres);
                open.get_or_insert(Stretch::opening_at(metres, true));
            }
            from = to;
        }
        hidden.extend(open);
    }

    fn find_crossings(&mut self, around: &Surroundings<'_>, direction: Vec2) {
        self.crossings.clear();
        self.crossings.extend(around.fences.iter().filter_map(|fence| {
            let [a, b] = fence.ends.map(|end| end - around.eye);
            let [left, right] = [a, b].map(|end| direction.perp_dot(end));
            let metres = ((left > 0.0) != (right > 0.0))
                .then(|| direction.dot(a.lerp(b, left / (left - right))))?;
            (metres > 0.0).then_some(Crossing { metres, height: fence.height })
        }));
        self.crossings.sort_unstable_by(|a, b| b.metres.total_cmp(&a.metres));
    }
}

impl Stretch {
    fn opening_at(start: f32, starts_at_wall: bool) -> Self {
        Self { start, end: f32::INFINITY, starts_at_wall }
    }
}
