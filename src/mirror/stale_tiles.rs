//! Which tiles of a canvas are out of date. They stay so until a view needs them.

use glam::{IVec2, UVec2, Vec2};

use crate::{
    rules::tiles::{TILE, covering},
    scene::Rect,
};

#[derive(Default)]
pub struct StaleTiles {
    resolution: UVec2,
    is_stale: Vec<bool>,
    /// False only if none is stale.
    any: bool,
    /// Scratch space for a move.
    before: Vec<bool>,
}

impl StaleTiles {
    pub fn mark_all(&mut self, resolution: UVec2) {
        self.resolution = resolution;
        self.is_stale.clear();
        self.is_stale.resize((self.columns() * resolution.y.div_ceil(TILE)) as usize, true);
        self.any = true;
    }

    pub fn mark(&mut self, texels: Rect) {
        let (first, last) = (texels.origin / TILE, (texels.end() - 1) / TILE);
        for y in first.y..=last.y {
            let row = (y * self.columns()) as usize;
            self.is_stale[row + first.x as usize..=row + last.x as usize].fill(true);
        }
        self.any = true;
    }

    /// Marks the texels whose centres lie in the ellipse between two corners. Those are in texels
    /// from the first one's centre, and `texels` is what lies between them.
    pub fn mark_ellipse(&mut self, [low, high]: [Vec2; 2], texels: Rect) {
        // A texel more, for rounding.
        let (center, radii) = ((low + high) / 2.0, (high - low) / 2.0 + 1.0);
        for y in (texels.origin.y / TILE * TILE..texels.end().y).step_by(TILE as usize) {
            let nearest = center.y.clamp(y as f32, (y + TILE - 1) as f32);
            let half_chord = radii.x * (1.0 - ((nearest - center.y) / radii.y).powi(2)).sqrt();
            let first = ((center.x - half_chord) as u32).max(texels.origin.x);
            let end = ((center.x + half_chord + 1.0) as u32).min(texels.end().x);
            if first < end {
                self.mark(Rect::new([first, y], [end - first, 1]));
            }
        }
    }

    /// The canvas has moved `by` texels. Its stale texels stay where they are in the world, and
    /// the strips that enter join them.
    pub fn scroll(&mut self, by: IVec2) {
        if by == IVec2::ZERO {
            return;
        }
        let mut before = std::mem::take(&mut self.before);
        before.clone_from(&self.is_stale);
        self.is_stale.fill(false);
        let tiles = covering(Rect::sized(self.resolution), self.columns());
        for (_, origin) in tiles.filter(|&(index, _)| before[index]) {
            let moved =
                |corner: UVec2| corner.saturating_add_signed(IVec2::ZERO.saturating_sub(by));
            let [first, end] = [origin, origin + TILE].map(|it| moved(it).min(self.resolution));
            if first.cmplt(end).all() {
                self.mark(Rect::new(first, end - first));
            }
        }
        self.before = before;
        Rect::entering(self.resolution, by).for_each(|strip| self.mark(strip));
    }

    /// Calls `repaint` with a texel of each stale tile that `texels` overlaps.
    pub fn take(&mut self, texels: Rect, mut repaint: impl FnMut(Rect)) {
        if !self.any {
            return;
        }
        self.any = texels != Rect::sized(self.resolution);
        for (index, origin) in covering(texels, self.columns()) {
            if std::mem::take(&mut self.is_stale[index]) {
                repaint(Rect::new(origin, UVec2::ONE));
            }
        }
    }

    fn columns(&self) -> u32 {
        self.resolution.x.div_ceil(TILE)
    }
}
