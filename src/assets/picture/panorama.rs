//! Averages an equirectangular picture over the texels of a cube.
//!
//! Each cube texel takes every panorama texel by the solid angle that the two share. So a sun gives
//! the same light from the cube as from the panorama, however small it is and wherever it lies.
//!
//! The work is done on an equal-area map of the sphere. There the panorama's texels are
//! rectangles, a cube's texel is a polygon, and their overlaps are line integrals along its sides.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, DVec4, UVec3, Vec4};

use super::grid::coordinates;
use crate::Texture;

/// Radians of longitude. A cube texel's side is curved on the map, and is cut into straight pieces
/// no longer than this, which keeps the texel's area within 0.2%.
const LONGEST_PIECE: f64 = 0.02;
/// A side that ends on a pole spans any longitude there, however short it is cut.
const MOST_HALVINGS: u32 = 10;

/// A direction, and its position on the map.
#[derive(Clone, Copy)]
struct Point {
    direction: DVec3,
    /// Radians from +x towards +z.
    longitude: f64,
    /// `1 - y` of the unit direction: 0 straight up, and 2 straight down.
    drop: f64,
}

impl Point {
    fn new(direction: DVec3) -> Self {
        let longitude = direction.z.atan2(direction.x);
        Self { direction, longitude, drop: 1.0 - direction.y / direction.length() }
    }
}

/// Each texel of a cube that is `side` texels across, with its mean linear light, in no set order.
pub fn cube_texels(panorama: &Texture, side: u32) -> impl Iterator<Item = (UVec3, Vec4)> {
    // Mirroring along y or z takes both grids onto themselves, so a quarter of the overlaps serve.
    // That quarter is above the horizon, since areas are measured from the top pole.
    let is_in_quarter = move |coords: &UVec3| {
        let center = (coords.truncate().as_dvec2() + 0.5) * 2.0 / f64::from(side) - 1.0;
        let direction = direction(coords.z, center);
        direction.y >= 0.0 && direction.z >= 0.0
    };
    let mut resampler = Resampler::new(panorama, side);
    coordinates(UVec3::new(side, side, 6)).filter(is_in_quarter).flat_map(move |coords| {
        let below = mirror_y(coords, side);
        let mirrored = [coords, mirror_z(coords, side), below, mirror_z(below, side)];
        mirrored.into_iter().zip(resampler.average(coords))
    })
}

struct Resampler<'a> {
    panorama: &'a Texture,
    /// Texels along a face of the cube.
    side: u32,
    /// The [drop](Point::drop) at the top of each row, and at the bottom of the last.
    row_edges: Vec<f64>,
    /// The cube texel in hand, with its first point repeated. x is in columns, and runs on past the
    /// panorama's ends; y is the drop.
    outline: Vec<DVec2>,
    /// Its overlap with each panorama texel in its bounding rectangle, column by column.
    overlaps: Vec<f64>,
}

impl<'a> Resampler<'a> {
    fn new(panorama: &'a Texture, side: u32) -> Self {
        let rows = panorama.size().y;
        let row_edges = (0..=rows).map(|row| 1.0 - (PI * f64::from(row) / f64::from(rows)).cos());
        let (outline, overlaps) = Default::default();
        Self { panorama, side, row_edges: row_edges.collect(), outline, overlaps }
    }

    /// The mean linear light over one texel of the cube, whose face is `coords.z`. After it come
    /// those of its mirror images: along z, along y, and along both.
    fn average(&mut self, coords: UVec3) -> [Vec4; 4] {
        self.trace_outline(coords);
        let low = self.outline.iter().fold(DVec2::MAX, |low, &point| low.min(point));
        let high = self.outline.iter().fold(DVec2::MIN, |high, &point| high.max(point));
        let first_column = low.x.floor() as i32;
        let columns = (high.x.floor() as i32 - first_column + 1) as usize;
        let first_row = self.row_at(low.y);
        let rows = self.row_at(high.y) - first_row + 1;

        self.overlaps.clear();
        self.overlaps.resize(columns * rows, 0.0);
        let row_edges = &self.row_edges[first_row..=first_row + rows];
        for ends in self.outline.windows(2) {
            let origin = DVec2::new(first_column.into(), 0.0);
            add_area_above(ends[0] - origin, ends[1] - origin, row_edges, &mut self.overlaps);
        }

        // The outline may wind either way, which gives all overlaps the sign of their sum.
        let area: f64 = self.overlaps.iter().sum();
        let size = self.panorama.size();
        let mut means = [DVec4::ZERO; 4];
        for (column, overlaps) in (first_column..).zip(self.overlaps.chunks_exact(rows)) {
            let x = column.rem_euclid(size.x as i32) as u32;
            for (y, overlap) in (first_row as u32..).zip(overlaps) {
                let share = overlap / area;
                if share > 0.0 {
                    let (far_x, far_y) = (size.x - 1 - x, size.y - 1 - y);
                    let sources = [[x, y], [far_x, y], [x, far_y], [far_x, far_y]];
                    for (mean, [x, y]) in means.iter_mut().zip(sources) {
                        *mean += share * self.panorama.color(UVec3::new(x, y, 0)).as_dvec4();
                    }
                }
            }
        }
        means.map(|mean| mean.as_vec4())
    }

    fn row_at(&self, drop: f64) -> usize {
        let inner_edges = &self.row_edges[1..self.row_edges.len() - 1];
        inner_edges.partition_point(|&edge| edge <= drop)
    }

    fn trace_outline(&mut self, coords: UVec3) {
        let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[right, down]| {
            let corner = DVec2::new((coords.x + right).into(), (coords.y + down).into());
            Point::new(direction(coords.z, corner * 2.0 / f64::from(self.side) - 1.0))
        });
        let column = (0.5 + corners[0].longitude / TAU) * f64::from(self.panorama.size().x);
        self.outline.clear();
        self.outline.push(DVec2::new(column, corners[0].drop));
        for corner in 0..4 {
            self.trace_side(corners[corner], corners[(corner + 1) % 4], MOST_HALVINGS);
        }
    }

    /// Extends the outline, which ends at `from`, to `to`.
    fn trace_side(&mut self, from: Point, to: Point, halvings_left: u32) {
        let turn = to.longitude - from.longitude;
        let turn = if turn.abs() > PI { turn - TAU.copysign(turn) } else { turn };
        if turn.abs() > LONGEST_PIECE && halvings_left > 0 {
            let middle = Point::new(from.direction.midpoint(to.direction));
            self.trace_side(from, middle, halvings_left - 1);
            self.trace_side(middle, to, halvings_left - 1);
        } else {
            let column = self.outline[self.outline.len() - 1].x;
            let columns = turn / TAU * f64::from(self.panorama.size().x);
            self.outline.push(DVec2::new(column + columns, to.drop));
        }
    }
}

/// Adds to each texel of a rectangle its area above a line, signed by the line's direction. Over a
/// closed outline, what lies outside it cancels.
fn add_area_above(from: DVec2, to: DVec2, row_edges: &[f64], areas: &mut [f64]) {
    let rows = row_edges.len() - 1;
    let (left, right, sign) = if from.x < to.x { (from, to, 1.0) } else { (to, from, -1.0) };
    let slope = (right.y - left.y) / (right.x - left.x);
    let mut start = left;
    while start.x < right.x {
        let column = start.x as usize;
        let x = right.x.min(column as f64 + 1.0);
        let end = DVec2::new(x, left.y + slope * (x - left.x));
        let width = sign * (end.x - start.x);
        let depth_below = |edge: f64| mean_above_zero(start.y - edge, end.y - edge);
        let mut below_top = depth_below(row_edges[0]);
        for (area, &bottom) in areas[column * rows..].iter_mut().zip(&row_edges[1..]) {
            let below_bottom = depth_below(bottom);
            *area += width * (below_top - below_bottom);
            below_top = below_bottom;
        }
        start = end;
    }
}

/// The mean of `max(value, 0)`, as the value runs evenly from `a` to `b`.
fn mean_above_zero(a: f64, b: f64) -> f64 {
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    if low >= 0.0 {
        (low + high) / 2.0
    } else if high <= 0.0 {
        0.0
    } else {
        high * high / (2.0 * (high - low))
    }
}

/// The way to a point of a face, from -1 to 1 across and down it, as Vulkan defines cubes.
fn direction(face: u32, DVec2 { x: s, y: t }: DVec2) -> DVec3 {
    match face {
        0 => DVec3::new(1.0, -t, -s),
        1 => DVec3::new(-1.0, -t, s),
        2 => DVec3::new(s, 1.0, t),
        3 => DVec3::new(s, -1.0, -t),
        4 => DVec3::new(s, -t, 1.0),
        _ => DVec3::new(-s, -t, -1.0),
    }
}

fn mirror_y(UVec3 { x, y, z: face }: UVec3, side: u32) -> UVec3 {
    UVec3::new(x, side - 1 - y, [0, 1, 3, 2, 4, 5][face as usize])
}

fn mirror_z(UVec3 { x, y, z: face }: UVec3, side: u32) -> UVec3 {
    match face {
        2 | 3 => UVec3::new(x, side - 1 - y, face),
        _ => UVec3::new(side - 1 - x, y, [0, 1, 2, 3, 5, 4][face as usize]),
    }
}
