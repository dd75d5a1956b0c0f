//! Finds a cube's suns and lamps: small parts that hold much of its light.
//!
//! A blur that takes a few hundred samples hits or misses such a part by chance. So its light is
//! taken out of the cube, and added back exactly, as lights from single directions.

use glam::{UVec3, Vec3, Vec4};

use crate::scene::{
    Texture,
    cube::{direction, steradians},
};

/// Times the cube's mean, past which a texel's light is a highlight's.
const CONTRAST: f32 = 16.0;
/// Along a face. The texels of a cell make one light, which is narrower than any blur.
const CELLS: u32 = 32;
/// Weaker ones stay in the cube.
const MOST_LIGHTS: usize = 256;

#[derive(Debug, Clone, Copy, Default)]
pub struct Highlight {
    /// Toward it.
    pub direction: Vec3,
    /// Radiance times steradians.
    pub flux: Vec3,
}

pub struct Highlights<'a> {
    pub lights: Vec<Highlight>,
    texture: &'a Texture,
    ceiling: f32,
    /// By cell.
    taken: Vec<bool>,
}

impl<'a> Highlights<'a> {
    /// `None` if there are none, or if a texel is wider than a cell and so is no small part.
    pub fn of(texture: &'a Texture) -> Option<Self> {
        let side = Some(texture.size().x).filter(|&side| side >= CELLS)?;
        let texels = || {
            let rows = (0..6).flat_map(move |face| (0..side).map(move |y| (y, face)));
            rows.flat_map(move |(y, face)| (0..side).map(move |x| UVec3::new(x, y, face)))
        };
        let (mut flux, mut brightest) = (0.0, 0.0_f32);
        for texel in texels() {
            let brightness = light(texture, texel).max_element();
            flux += f64::from(brightness * steradians(texel, side));
            brightest = brightest.max(brightness);
        }
        let ceiling = CONTRAST * (flux / (4.0 * std::f64::consts::PI)) as f32;
        if brightest <= ceiling {
            return None;
        }

        let mut cells = vec![Highlight::default(); (6 * CELLS * CELLS) as usize];
        for texel in texels() {
            let flux = excess(light(texture, texel), ceiling) * steradians(texel, side);
            if flux != Vec3::ZERO {
                let cell = &mut cells[cell_of(texel, side)];
                cell.flux += flux;
                cell.direction += direction(texel, side).normalize() * flux.element_sum();
            }
        }
        let strength = |&cell: &usize| cells[cell].flux.element_sum();
        let mut strongest: Vec<_> = (0..cells.len()).filter(|cell| strength(cell) > 0.0).collect();
        strongest.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
        strongest.truncate(MOST_LIGHTS);

        let mut taken = vec![false; cells.len()];
        let lights = strongest.iter().map(|&cell| {
            taken[cell] = true;
            Highlight { direction: cells[cell].direction.normalize_or_zero(), ..cells[cell] }
        });
        Some(Self { lights: lights.collect(), texture, ceiling, taken })
    }

    /// A texel, less what went to a light.
    pub fn rest(&self, texel: UVec3) -> Vec4 {
        let color = self.texture.color(texel).max(Vec4::ZERO);
        let brightness = color.truncate().max_element();
        if brightness <= self.ceiling || !self.taken[cell_of(texel, self.texture.size().x)] {
            return color;
        }
        (color.truncate() * (self.ceiling / brightness)).extend(color.w)
    }
}

fn light(texture: &Texture, texel: UVec3) -> Vec3 {
    texture.color(texel).truncate().max(Vec3::ZERO)
}

fn excess(light: Vec3, ceiling: f32) -> Vec3 {
    let brightness = light.max_element();
    if brightness > ceiling { light * (1.0 - ceiling / brightness) } else { Vec3::ZERO }
}

fn cell_of(texel: UVec3, side: u32) -> usize {
    let cell = texel.truncate() * CELLS / side;
    ((texel.z * CELLS + cell.y) * CELLS + cell.x) as usize
}
