//! Draws text and flat shapes into an overlay.

use ab_glyph::{Font, FontRef, ScaleFont};
use zonelight::{
    TexelFormat, Texture,
    glam::{UVec2, Vec2, Vec4, vec2},
    standalone::{Overlay, OverlayVertex},
};

use crate::Result;

#[derive(Clone, Copy)]
pub enum Type {
    Small,
    Large,
}

/// Points from one line to the next, for each [`Type`].
const HEIGHTS: [f32; 2] = [19.0, 48.0];
const LETTERS: std::ops::RangeInclusive<char> = ' '..='~';

/// In pixels.
#[derive(Default)]
struct Glyph {
    in_atlas: Vec2,
    size: Vec2,
    offset: Vec2,
    advance: f32,
}

/// It measures in points. Colours are sRGB with straight alpha.
pub struct Pen {
    pub overlay: Overlay,
    /// Pixels a point. Glyphs are rasterized for it, and land on whole pixels.
    pub zoom: f32,
    atlas_side: f32,
    glyphs: [Vec<Glyph>; 2],
}

impl Pen {
    pub fn new(zoom: f32) -> Result<Self> {
        let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT)?;
        let cell = (HEIGHTS[1] * zoom) as u32 + 4;
        let side = 14 * cell;
        let mut texels = vec![[0u8; 4]; (side * side) as usize];
        // The first cell holds the white texel that shapes are drawn with.
        texels[0] = [255; 4];
        let mut cells = (1..).map(|index| UVec2::new(index % 14, index / 14) * cell);

        let glyphs = HEIGHTS.map(|height| {
            let font = font.as_scaled(height * zoom);
            let rasterize = |(letter, origin): (char, UVec2)| {
                let advance = font.h_advance(font.glyph_id(letter));
                let Some(outline) = font.outline_glyph(font.scaled_glyph(letter)) else {
                    return Glyph { advance, ..Glyph::default() };
                };
                outline.draw(|x, y, cover| {
                    // The root gives a light face the weight to be read over a picture.
                    let cover = (cover.powf(0.6) * 255.0) as u8;
                    texels[((origin.y + y) * side + origin.x + x) as usize] = [cover; 4];
                });
                let bounds = outline.px_bounds();
                let size = vec2(bounds.width(), bounds.height());
                let offset = vec2(bounds.min.x, bounds.min.y);
                Glyph { in_atlas: origin.as_vec2(), size, offset, advance }
            };
            LETTERS.zip(&mut cells).map(rasterize).collect()
        });
        let overlay = Overlay::new(Texture::flat([side; 2], TexelFormat::Rgba8, &texels)?)?;
        Ok(Self { overlay, zoom, atlas_side: side as f32, glyphs })
    }

    /// One line with a shadow. `at` is on its baseline, `align` of the way along it.
    pub fn text(&mut self, text: &str, kind: Type, at: Vec2, align: f32, color: Vec4) -> Result {
        let all = &self.glyphs[kind as usize];
        let glyph = |letter| &all[LETTERS.clone().position(|it| it == letter).unwrap_or_default()];
        let width: f32 = text.chars().map(|letter| glyph(letter).advance).sum();
        for (drop, color) in [(1.0, Vec4::W * color.w * 0.7), (0.0, color)] {
            let mut pen = at * self.zoom - Vec2::X * width * align + drop;
            for glyph in text.chars().map(glyph) {
                let corners = SQUARE.map(|corner| OverlayVertex {
                    position: pen.round() + glyph.offset + corner * glyph.size,
                    uv: (glyph.in_atlas + corner * glyph.size) / self.atlas_side,
                    color: premultiplied(color),
                });
                self.overlay.push(&corners, &QUAD, None)?;
                pen.x += glyph.advance;
            }
        }
        Ok(())
    }

    pub fn rectangle(&mut self, corner: Vec2, size: Vec2, color: Vec4) -> Result {
        self.fill(SQUARE.map(|it| corner + it * size), color)
    }

    pub fn diamond(&mut self, center: Vec2, radius: f32, color: Vec4) -> Result {
        self.fill([Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|it| center + it * radius), color)
    }

    fn fill(&mut self, corners: [Vec2; 4], color: Vec4) -> Result {
        let (uv, color) = (Vec2::splat(0.5 / self.atlas_side), premultiplied(color));
        let corners = corners.map(|at| OverlayVertex { position: at * self.zoom, uv, color });
        Ok(self.overlay.push(&corners, &QUAD, None)?)
    }
}

const SQUARE: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
const QUAD: [u32; 6] = [0, 1, 2, 0, 2, 3];

fn premultiplied(color: Vec4) -> [u8; 4] {
    (color.with_w(1.0) * color.w * 255.0).round().as_u8vec4().to_array()
}
