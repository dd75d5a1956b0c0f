//! Shapes and tiles, as the painter draws them.

use glam::{DVec2, IVec2, UVec2, Vec2, Vec3};

use super::{flags, mask::GpuPlanar, twins};
use crate::{
    rules::sight::{self, Corner},
    scene::{Outline, Shape},
};

const _: () = assert!(sight::MOST_CORNERS <= u16::MAX as usize, "a count is half a word");

twins! {
    pub struct PaintShape as "PaintShape" {
        position: Vec2,
        radius: f32,
        smoothing: f32,
        color: Vec3,
        falloff: f32,
        unturn: Vec2,
        extent: Vec2,
        kind: u32,
        sign: f32,
        first_point: u32,
        corners: u32,
    }

    pub struct PaintCorner as "PaintCorner" {
        point: Vec2,
        ends_wall: u32,
        padding: u32,
    }

    pub struct PaintTile as "PaintTile" {
        pub origin: UVec2,
        pub first: u32,
        pub count: u32,
        pub stage: PaintStage,
        pub padding: u32,
    }

    pub struct PaintConstants as "PaintConstants" {
        pub underlay: GpuPlanar,
        pub texel: Vec2,
        pub shift: IVec2,
        pub reach: f32,
        pub edge: f32,
        pub spill: f32,
        pub tile_count: u32,
        pub underlay_color: Vec3,
        pub wall_run: f32,
        pub wall_rise: f32,
        pub padding: u32,
        pub reserved: Vec2,
    }
}

flags! {
    pub struct PaintOptions(u32) as "OPTION_" {
        OUTLINES = 0,
        POLYGONS = 1,
        TEXTURE = 2,
        JOINS = 3,
        CROWD = 4,
    }
}

flags! {
    /// For a tile whose shapes take several dispatches.
    pub struct PaintStage(u32) as "STAGE_" {
        RESUMED = 0,
        UNFINISHED = 1,
    }
}

impl PaintShape {
    /// How many points [`Self::of`] adds.
    pub fn corner_count(shape: &Shape, sight: &[Corner]) -> usize {
        match &shape.outline {
            Outline::Polygon { points } => points.len() + sight.len(),
            _ => sight.len(),
        }
    }

    /// Adds its polygon and its `sight` to `points`. `corner` is the canvas's.
    pub fn of(
        shape: &Shape,
        sight: &[Corner],
        corner: DVec2,
        points: &mut Vec<PaintCorner>,
    ) -> Self {
        let (kind, radius, extent, polygon): (_, _, _, &[Vec2]) = match &shape.outline {
            Outline::Circle { radius } => (0, *radius, Vec2::ZERO, &[]),
            Outline::Capsule { to, radius } => (0, *radius, *to, &[]),
            Outline::Box { size } => (1, 0.0, *size / 2.0, &[]),
            Outline::Cone { radius, half_angle } => {
                (2, *radius, Vec2::from_angle(*half_angle), &[])
            }
            Outline::Polygon { points } => (3, 0.0, Vec2::ZERO, points),
        };
        let first_point = points.len() as u32;
        let outline = polygon.iter().map(|&point| Corner { point, ends_wall: false });
        points.extend(outline.chain(sight.iter().copied()).map(|corner| PaintCorner {
            point: corner.point,
            ends_wall: corner.ends_wall.into(),
            padding: 0,
        }));
        Self {
            position: (shape.position.as_dvec2() - corner).as_vec2(),
            radius,
            smoothing: shape.smooth,
            color: if shape.subtract { Vec3::ZERO } else { shape.color },
            falloff: shape.falloff,
            unturn: shape.unturn(),
            extent,
            kind,
            sign: if shape.subtract { -1.0 } else { 1.0 },
            first_point,
            corners: polygon.len() as u32 | (sight.len() as u32) << 16,
        }
    }
}
