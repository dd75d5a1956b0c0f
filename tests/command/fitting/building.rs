//! A building's pieces, with the truth about its rooms.

use zonelight::glam::{Vec2, Vec3};

use super::pieces::{Piece, at_height};

pub const SLAB: f32 = 0.3;
const DOOR_HEIGHT: f32 = 2.1;
const SILL: f32 = 0.9;

#[derive(Default)]
pub struct Building {
    /// Of every wall. With none, a wall is two planes, back to back.
    pub thickness: f32,
    pub pieces: Vec<Piece>,
    pub rooms: Vec<Room>,
    /// Lines through the doors between rooms, from the air of one to the air of the other.
    pub doorways: Vec<[Vec3; 2]>,
}

#[derive(Clone)]
pub struct Room {
    /// Along the middles of its walls, turning from +x towards +z.
    pub outline: Vec<Vec2>,
    /// Of its floor and its ceiling.
    pub heights: [f32; 2],
}

/// With its width.
#[derive(Clone, Copy)]
pub enum Opening {
    None,
    Door(f32),
    Arch(f32),
    /// A door with no lintel.
    Gap(f32),
    Window(f32),
    GlazedWindow(f32),
}

pub fn rectangle(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Vec<Vec2> {
    let [min, max] = [min.into(), max.into()];
    vec![min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

pub fn sides(outline: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..outline.len()).map(|index| [outline[index], outline[(index + 1) % outline.len()]])
}

impl Building {
    pub fn new(thickness: f32) -> Self {
        Self { thickness, ..Self::default() }
    }

    /// A room with a wall on each side, which has the opening of the same index, if any.
    pub fn add_room(&mut self, outline: Vec<Vec2>, heights: [f32; 2], openings: &[Opening]) {
        for (index, ends) in sides(&outline).enumerate() {
            self.add_wall(
                ends,
                heights,
                openings.get(index).copied().unwrap_or(Opening::None),
                0.5,
            );
        }
        self.rooms.push(Room { outline, heights });
    }

    /// Its top is at `y`.
    pub fn add_slab(&mut self, min: impl Into<Vec2>, max: impl Into<Vec2>, y: f32) {
        let margin = self.thickness / 2.0;
        let min = at_height(min.into() - margin, y - SLAB);
        self.pieces.push(Piece::between(min, at_height(max.into() + margin, y)));
    }

    /// The opening's middle is at `share` of the way along.
    pub fn add_wall(
        &mut self,
        [from, to]: [Vec2; 2],
        heights: [f32; 2],
        opening: Opening,
        share: f32,
    ) {
        let [floor, ceiling] = heights;
        let along = (to - from).normalize();
        let middle = from.lerp(to, share);
        let thickness = self.thickness;
        // `offsets` are from the opening's middle.
        let mut add = |offsets: [f32; 2], heights: [f32; 2], is_glass: bool| {
            let [from, to] = offsets.map(|offset| middle + along * offset);
            let thickness = if is_glass { thickness.min(0.02) } else { thickness };
            let piece = Piece { is_glass, ..Piece::wall(from, to, heights, thickness) };
            if thickness == 0.0 {
                self.pieces.extend(piece.flattened());
            } else {
                self.pieces.push(piece);
            }
        };
        let half = opening.width() / 2.0;
        add([-from.distance(middle), -half], heights, false);
        add([half, to.distance(middle)], heights, false);
        let head = floor + DOOR_HEIGHT;
        match opening {
            Opening::None | Opening::Gap(_) => {}
            Opening::Door(_) => add([-half, half], [head, ceiling], false),
            Opening::Arch(_) => {
                for step in -4..4 {
                    let across = [step, step + 1].map(|step| step as f32 / 4.0);
                    let rise = 0.6 * (1.0 - across[0].midpoint(across[1]).powi(2)).sqrt();
                    add(across.map(|it| it * half), [head - 0.3 + rise, ceiling], false);
                }
            }
            Opening::Window(_) | Opening::GlazedWindow(_) => {
                add([-half, half], [floor, floor + SILL], false);
                add([-half, half], [head, ceiling], false);
                if matches!(opening, Opening::GlazedWindow(_)) {
                    add([-half, half], [floor + SILL, head], true);
                }
            }
        }
    }

    /// A wall that has a room on both sides.
    pub fn add_partition(
        &mut self,
        ends: [Vec2; 2],
        heights: [f32; 2],
        opening: Opening,
        share: f32,
    ) {
        self.add_wall(ends, heights, opening, share);
        let [from, to] = ends;
        let along = (to - from).normalize();
        let across = along.perp() * (self.thickness / 2.0 + 0.2);
        for offset in [-0.45, 0.0, 0.45] {
            let point = from.lerp(to, share) + along * offset * opening.width();
            self.doorways
                .push([across, -across].map(|it| at_height(point + it, heights[0] + 0.01)));
        }
    }
}

impl Opening {
    pub fn width(self) -> f32 {
        match self {
            Self::None => 0.0,
            Self::Door(width) | Self::Arch(width) | Self::Gap(width) => width,
            Self::Window(width) | Self::GlazedWindow(width) => width,
        }
    }
}
