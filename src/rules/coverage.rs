//! Alpha test coverage at each mipmap level of a cut-out, and the cutoffs that keep it constant.
//!
//! Each level's alpha is sampled at the same scatter of points, filtered as a device would. A
//! level's cutoff is the one that lets as many points pass as the first level does.

use glam::{UVec2, Vec2, Vec4};

use crate::scene::{Filter, Rect, TexelFormat, Texture, blocks::Blocks};

/// One more than the largest texture has, since a level blends with the next.
pub const LEVELS: usize = 16;
const POINTS: u32 = 4096;
/// Points by which two counts may differ by chance. A cutoff is not moved for so few.
const NOISE: u32 = 12;
/// A level is too blurred to be cut if it misses the cover, or the gaps, by more than this share.
const WORST_MISS: f32 = 0.3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cutoffs {
    /// Each level's, over the first's.
    pub shares: [f32; LEVELS],
    /// The coarsest level that may be read.
    pub last_level: f32,
}

impl Cutoffs {
    pub const UNCHANGED: Self = Self { shares: [1.0; LEVELS], last_level: 64.0 };
}

/// For each 8-bit alpha, how many points have at least that.
type PassCounts = [u16; 256];

#[derive(Default)]
pub struct Coverage {
    revision: Option<u64>,
    shift: UVec2,
    /// The alpha of every level after the first, which is the texture itself.
    mipmaps: Vec<Vec<u8>>,
    /// By level.
    linear: Vec<PassCounts>,
    nearest: Vec<PassCounts>,
}

impl Coverage {
    /// Catches up with `texture`, which must have the same handle each time. With `blocks`, the
    /// mipmaps are theirs.
    pub fn sync(&mut self, texture: &Texture, blocks: Option<&Blocks>) {
        if !texture.has_texels() || self.revision == Some(texture.revision) {
            return;
        }
        let known = self.revision.replace(texture.revision);
        if let Some(blocks) = blocks {
            let decoded = (0..blocks.levels.len()).map(|level| texture.decode_level(blocks, level));
            (self.linear, self.nearest) =
                decoded.map(|level| Level::new(&level, &[], 0).pass_counts()).unzip();
            return;
        }
        let scrolled = std::mem::replace(&mut self.shift, texture.shift) != texture.shift;
        let written = texture.written_since(known.filter(|_| !scrolled));
        if let Some(changed) = written.reduce(Rect::union) {
            self.build_mipmaps(texture, changed);
            self.count(texture);
        }
    }

    /// For cutting where the texture's alpha is under `cutoff`.
    pub fn cutoffs(&self, cutoff: f32, minify: Filter) -> Cutoffs {
        let mut cutoffs = Cutoffs::UNCHANGED;
        if !(cutoff > 0.0 && cutoff <= 1.0) || self.linear.is_empty() {
            return cutoffs;
        }
        let levels = if minify == Filter::Nearest { &self.nearest } else { &self.linear };
        let given = ((cutoff * 255.0 - 0.25).ceil() as usize).max(1);
        let cover = u32::from(levels[0][given]);
        let worst = NOISE + (WORST_MISS * cover.min(POINTS - cover) as f32) as u32;

        for (level, passing) in levels.iter().enumerate().skip(1) {
            let miss = |alpha: usize| u32::from(passing[alpha]).abs_diff(cover);
            let least = (1..256).map(miss).min().unwrap_or(0);
            if least > worst {
                cutoffs.last_level = level as f32 - 1.0;
                break;
            }
            let good = (1..256).filter(|&alpha| miss(alpha) <= least + NOISE);
            let best = good.min_by_key(|alpha| alpha.abs_diff(given)).filter(|&best| best != given);
            let share = best.map_or(1.0, |best| (best as f32 - 0.5) / 255.0 / cutoff);
            // A half float holds it.
            cutoffs.shares[level..].fill(share.min(6e4));
        }
        cutoffs
    }

    fn build_mipmaps(&mut self, texture: &Texture, mut changed: Rect) {
        let count = texture.size().truncate().max_element().ilog2() as usize;
        self.mipmaps.resize(count, Vec::new());
        for index in 0..count {
            let (finer, rest) = self.mipmaps.split_at_mut(index);
            let source = Level::new(texture, finer, index);
            let size = (source.size / 2).max(UVec2::ONE);
            [_, changed] = changed.halved(source.size);
            rest[0].resize(size.element_product() as usize, 0);
            for y in changed.origin.y..changed.end().y {
                for x in changed.origin.x..changed.end().x {
                    let uv = (UVec2::new(x, y).as_vec2() + 0.5) / size.as_vec2();
                    rest[0][(y * size.x + x) as usize] = source.linear(uv);
                }
            }
        }
    }

    fn count(&mut self, texture: &Texture) {
        self.linear.clear();
        self.nearest.clear();
        for level in 0..=self.mipmaps.len() {
            let (linear, nearest) = Level::new(texture, &self.mipmaps, level).pass_counts();
            self.linear.push(linear);
            self.nearest.push(nearest);
        }
    }
}

fn passing(alpha: impl Fn(Vec2) -> u8) -> PassCounts {
    // The R2 sequence, in 32-bit fractions: even, and in step with no grid.
    const STEPS: UVec2 = UVec2::new(3_242_174_889, 2_447_445_414);
    let mut counts = [0; 256];
    for point in 0..POINTS {
        let position: UVec2 = STEPS.wrapping_mul(UVec2::splat(point)) >> 8;
        counts[usize::from(alpha(position.as_vec2() / (1 << 24) as f32))] += 1;
    }
    for alpha in (0..255).rev() {
        counts[alpha] += counts[alpha + 1];
    }
    counts
}

/// One level's alpha, which repeats.
struct Level<'a> {
    texture: &'a Texture,
    /// `None` for the first.
    mipmap: Option<&'a [u8]>,
    size: UVec2,
}

impl<'a> Level<'a> {
    fn new(texture: &'a Texture, mipmaps: &'a [Vec<u8>], level: usize) -> Self {
        let mipmap = level.checked_sub(1).map(|index| &mipmaps[index][..]);
        Self { texture, mipmap, size: (texture.size().truncate() >> level as u32).max(UVec2::ONE) }
    }

    /// Under a linear filter, and under a nearest one.
    fn pass_counts(&self) -> (PassCounts, PassCounts) {
        let nearest = |uv: Vec2| self.at((uv * self.size.as_vec2()).as_uvec2());
        (passing(|uv| self.linear(uv)), passing(nearest))
    }

    fn at(&self, texel: UVec2) -> u8 {
        let texel = UVec2::select(texel.cmplt(self.size), texel, texel.wrapping_sub(self.size));
        let index = (texel.y * self.size.x + texel.x) as usize;
        match self.mipmap {
            Some(alphas) => alphas[index],
            None if self.texture.format() == TexelFormat::Rgba8 => {
                self.texture.bytes()[4 * index + 3]
            }
            None => (self.texture.texel(texel.extend(0)).w * 255.0).round() as u8,
        }
    }

    fn linear(&self, uv: Vec2) -> u8 {
        let position = uv * self.size.as_vec2() - 0.5;
        let along = position - position.floor();
        let first = UVec2::select(position.cmplt(Vec2::ZERO), self.size - 1, position.as_uvec2());
        let corners = [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE];
        let alphas = Vec4::from(corners.map(|corner| f32::from(self.at(first + corner))));
        let across = Vec4::new(1.0 - along.x, along.x, 1.0 - along.x, along.x);
        let down = Vec4::new(1.0 - along.y, 1.0 - along.y, along.y, along.y);
        (alphas.dot(across * down) + 0.5) as u8
    }
}
