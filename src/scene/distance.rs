//! Turns a black and white picture into a signed distance, so that it gets a sharp line.

use glam::{UVec2, Vec2};

use super::{TexelFormat, Texture, TextureKind, check, error::Result};

impl Texture {
    /// Metres to the line where this flat picture's red crosses 0.5, positive on the white side,
    /// for a picture that spans `size` metres. Use it as a mask with a default
    /// [`Boundary`](crate::Boundary). Grey texels put the line between texels, so a soft or
    /// antialiased edge comes out smooth. Green, blue and alpha are kept.
    pub fn to_distance(&self, size: impl Into<Vec2>) -> Result<Self> {
        let size = size.into();
        let texels = self.size().truncate();
        check::positive("size", size)?;
        self.kind().check_flat("texture")?;
        self.check_held("texture")?;
        let channels = self.format().channels();
        let format = if channels == 1 { TexelFormat::R32Float } else { TexelFormat::Rgba32Float };
        Self::checked_length(TextureKind::Flat, self.size(), format)?;

        let positions = || (0..texels.y).flat_map(|y| (0..texels.x).map(move |x| UVec2::new(x, y)));
        let sides: Vec<f32> =
            positions().map(|position| self.texel(position.extend(0)).x - 0.5).collect();
        let mut line = NearestLine::new(&sides, texels, size / texels.as_vec2());
        line.spread();

        let mut values = Vec::with_capacity(sides.len() * channels);
        for (index, position) in positions().enumerate() {
            let mut texel = self.texel(position.extend(0));
            texel.x = line.offsets[index].length().min(size.length()).copysign(sides[index]);
            values.extend_from_slice(&texel.to_array()[..channels]);
        }
        let mut distance = Self::flat(texels, format, &values)?;
        distance.name.clone_from(&self.name);
        Ok(distance)
    }
}

/// For each texel, the metres from its centre to the nearest known point of the line.
struct NearestLine {
    offsets: Vec<Vec2>,
    width: usize,
    texel: Vec2,
}

impl NearestLine {
    /// Knows the line only at the texels beside it.
    fn new(sides: &[f32], texels: UVec2, texel: Vec2) -> Self {
        let width = texels.x as usize;
        let offsets = (0..sides.len()).map(|index| {
            // The inverse of the distance to where the line crosses one axis, or zero.
            let nearness = |stride: usize, along: usize, count: usize, metres: f32| {
                let before = (along > 0).then(|| (index - stride, -metres));
                let after = (along + 1 < count).then(|| (index + stride, metres));
                let own = sides[index];
                let neighbours = before.into_iter().chain(after);
                neighbours
                    .filter(|&(other, _)| (sides[other] < 0.0) != (own < 0.0))
                    .map(|(other, step)| 1.0 / (step * (own / (own - sides[other])).max(1e-4)))
                    .max_by(|a, b| a.abs().total_cmp(&b.abs()))
                    .unwrap_or(0.0)
            };
            let x = nearness(1, index % width, width, texel.x);
            let y = nearness(width, index / width, texels.y as usize, texel.y);
            // The foot of the perpendicular on the line through both crossings.
            let normal = Vec2::new(x, y);
            if normal == Vec2::ZERO { Vec2::INFINITY } else { normal / normal.length_squared() }
        });
        Self { offsets: offsets.collect(), width, texel }
    }

    /// Passes each texel's nearest point on to its neighbours: down the rows, then up.
    fn spread(&mut self) {
        let (width, height) = (self.width as isize, (self.offsets.len() / self.width) as isize);
        let down = (0..height).map(|y| (y, -1));
        for (y, from) in down.chain((0..height).rev().map(|y| (y, 1))) {
            for x in 0..width {
                for step in [(-1, from), (0, from), (1, from), (-1, 0)] {
                    self.adopt(x, y, step);
                }
            }
            (0..width).rev().for_each(|x| self.adopt(x, y, (1, 0)));
        }
    }

    fn adopt(&mut self, x: isize, y: isize, (dx, dy): (isize, isize)) {
        let width = self.width as isize;
        let theirs = usize::try_from((y + dy) * width + x + dx).ok();
        let theirs = theirs.filter(|_| (0..width).contains(&(x + dx)));
        let Some(&theirs) = theirs.and_then(|index| self.offsets.get(index)) else { return };
        let offered = theirs + Vec2::new(dx as f32, dy as f32) * self.texel;
        let own = &mut self.offsets[(y * width + x) as usize];
        if offered.length_squared() < own.length_squared() {
            *own = offered;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_painted_disc_becomes_the_distance_to_its_edge() {
        let (texels, size) = (UVec2::new(96, 48), Vec2::splat(48.0));
        let exact = |x: u32, y: u32| {
            15.0 - ((UVec2::new(x, y).as_vec2() + 0.5) / texels.as_vec2() * size)
                .distance(size / 2.0)
        };
        let positions = || (0..texels.y).flat_map(|y| (0..texels.x).map(move |x| (x, y)));
        let hard: Vec<u8> = positions().map(|(x, y)| 255 * u8::from(exact(x, y) > 0.0)).collect();
        let soft: Vec<u8> = positions().map(|(x, y)| (127.5 + 100.0 * exact(x, y)) as u8).collect();
        for (picture, tolerance) in [(hard, 0.55), (soft, 0.15)] {
            let picture = Texture::flat(texels, TexelFormat::R8, &picture).unwrap();
            let distance = picture.to_distance(size).unwrap();
            for (x, y) in positions() {
                let error = distance.texel([x, y, 0]).x - exact(x, y);
                assert!(error.abs() < tolerance, "{error} m at {x}, {y}");
            }
        }
    }

    #[test]
    fn a_picture_with_no_line_is_far_from_one() {
        let black = Texture::blank([3, 2], TexelFormat::R8).unwrap();
        assert_eq!(black.to_distance([3.0, 4.0]).unwrap().texel([1, 1, 0]).x, -5.0);
    }
}
