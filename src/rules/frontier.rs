//! The texels of an explored map that one shape may raise.
//!
//! Most of what a shape sees was explored long ago. Its bare outline bounds its distance from
//! above, so only the texels that the outline would raise are tested against walls and hills.

use glam::{UVec2, Vec4};

use super::{
    contour::{Points, WallRamp},
    hinterland::{SEEN, is_full},
    planar::{Area, Planar},
    stroke::Stroke,
};
use crate::scene::{Boundary, Rect, Shape};

/// Vectors of four texels that walk a contour together.
const BATCH: usize = 4;

/// From a mask's values to an explored map's codes, 0 to 255.
#[derive(Debug, Clone, Copy)]
pub struct Encoding {
    codes_per_unit: f32,
    /// The code of a value of zero, and a half, so that a cast rounds to the nearest.
    offset: f32,
    /// How far from zero a value is kept. Any farther one has the code 0 or 255.
    pub depth: f32,
}

impl Encoding {
    pub const OF_SHARES: Self = Self { codes_per_unit: 255.0, offset: 0.5, depth: 1.0 };

    pub fn of_distances(Boundary { level, scale, .. }: Boundary, depth: f32) -> Self {
        Self { codes_per_unit: 255.0 / scale, offset: 255.0 * level + 0.5, depth }
    }

    #[inline]
    fn unrounded(&self, values: Vec4) -> Vec4 {
        let codes = (values * self.codes_per_unit + self.offset).min(Vec4::splat(255.0));
        let farthest = Vec4::select(values.cmpgt(Vec4::ZERO), Vec4::splat(255.0), Vec4::ZERO);
        Vec4::select(values.abs().cmple(Vec4::splat(self.depth)), codes, farthest)
    }

    #[inline]
    pub fn codes(&self, values: Vec4) -> [u8; 4] {
        self.unrounded(values).to_array().map(|code| code as u8)
    }
}

/// Rectangles round the texels that have risen.
#[derive(Debug, Default)]
pub struct Rise {
    pub all: Option<Rect>,
    pub newly_seen: Option<Rect>,
}

impl Rise {
    /// Raises a texel to `code`, if that is more than it has `kept`.
    #[inline]
    pub fn apply(&mut self, texel: UVec2, kept: &mut u8, code: u8) {
        if code <= *kept {
            return;
        }
        let texel = Rect::new(texel, UVec2::ONE);
        let with_texel = |rect: Option<Rect>| Some(rect.map_or(texel, |rect| rect.union(texel)));
        self.all = with_texel(self.all);
        if *kept < SEEN && code >= SEEN {
            self.newly_seen = with_texel(self.newly_seen);
        }
        *kept = code;
    }
}

#[derive(Debug, Clone, Copy, Default)]
struct Candidate {
    texel: UVec2,
    /// Metres from the shape's position.
    x: f32,
    z: f32,
    uncut: f32,
}

/// Scratch space, kept so that a steady frame allocates nothing.
#[derive(Debug, Default)]
pub struct Frontier {
    /// Those that hold a texel which can still rise.
    rows: Vec<u32>,
    /// Metres along x from the shape's position, four texels at a time.
    columns: Vec<Vec4>,
    candidates: Vec<Candidate>,
    /// Texels in a row of the map.
    width: usize,
}

impl Frontier {
    /// Says whether there are any. `area` holds the shape's outline.
    pub fn find(
        &mut self,
        map: &[u8],
        planar: &Planar,
        encoding: Encoding,
        shape: &Shape,
        area: Area,
    ) -> bool {
        self.candidates.clear();
        self.width = planar.resolution.x as usize;
        let Some(rect) = planar.texels_in(area.grown(encoding.depth)) else { return false };
        let offset = |x, y| planar.center_of(UVec2::new(x, y)) - shape.position.as_dvec2();
        // Its own pass, with no branch, so that the rows' cache misses overlap.
        self.rows.clear();
        self.rows.resize(rect.size.y as usize, 0);
        let mut unfinished = 0;
        for y in rect.origin.y..rect.end().y {
            let row =
                &map[y as usize * self.width..][rect.origin.x as usize..rect.end().x as usize];
            self.rows[unfinished] = y;
            unfinished += usize::from(!is_full(row));
        }
        self.columns.clear();
        let firsts = (rect.origin.x..rect.end().x).step_by(4).filter(|_| unfinished > 0);
        self.columns
            .extend(firsts.map(|first| {
                Vec4::from([0, 1, 2, 3].map(|step| offset(first + step, 0).x as f32))
            }));

        for &y in &self.rows[..unfinished] {
            let z = offset(0, y).y as f32;
            let row = &map[y as usize * self.width..][rect.origin.x as usize..self.width];
            for (group, &x) in self.columns.iter().enumerate() {
                let codes = four_from(&row[4 * group..]);
                if codes == [u8::MAX; 4] {
                    continue;
                }
                let uncut = shape.distances(Points { x, z: Vec4::splat(z) });
                let kept = Vec4::from(codes.map(f32::from));
                let mut lanes = encoding.unrounded(uncut).cmpge(kept + 1.0).bitmask();
                while lanes != 0 {
                    let lane = lanes.trailing_zeros() as usize;
                    lanes &= lanes - 1;
                    let texel = UVec2::new(rect.origin.x + (4 * group + lane) as u32, y);
                    self.candidates.push(Candidate { texel, x: x[lane], z, uncut: uncut[lane] });
                }
            }
        }
        !self.candidates.is_empty()
    }

    /// Raises what was found.
    pub fn raise(
        &self,
        map: &mut [u8],
        encoding: Encoding,
        stroke: &Stroke,
        ramp: WallRamp,
    ) -> Rise {
        let mut rise = Rise::default();
        for batch in self.candidates.chunks(4 * BATCH) {
            let spare = Points { x: Vec4::splat(batch[0].x), z: Vec4::splat(batch[0].z) };
            let mut offsets = [spare; BATCH];
            let mut uncut = [Vec4::ZERO; BATCH];
            for (index, candidate) in batch.iter().enumerate() {
                offsets[index / 4].x[index % 4] = candidate.x;
                offsets[index / 4].z[index % 4] = candidate.z;
                uncut[index / 4][index % 4] = candidate.uncut;
            }
            let codes =
                stroke.cut(uncut, &offsets, ramp, encoding.depth).map(|own| encoding.codes(own));
            for (&Candidate { texel, .. }, &code) in batch.iter().zip(codes.as_flattened()) {
                rise.apply(texel, &mut map[texel.y as usize * self.width + texel.x as usize], code);
            }
        }
        rise
    }
}

/// Past the end of the row, nothing can rise.
#[inline]
fn four_from(row: &[u8]) -> [u8; 4] {
    let padded = || std::array::from_fn(|lane| row.get(lane).copied().unwrap_or(u8::MAX));
    row.first_chunk().copied().unwrap_or_else(padded)
}
