//! Shapes and tiles, as the painter draws them.

use bytemuck::Zeroable;
use glam::{DVec2, IVec2, UVec2, Vec2, Vec3};

use super::{flags, mask::GpuPlanar, twins};
use crate::{
    rules::{
        contour::{Corner, Edge},
        stroke::Stroke,
    },
    scene::{Outline, Shape},
};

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
        outline_corners: u32,
        sight_corners: u32,
        dead_ground_corners: u32,
        padding: UVec2,
    }

    pub struct PaintCorner as "PaintCorner" {
        point: Vec2,
        edge: u32,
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
        DEAD_GROUND = 5,
    }
}

flags! {
    /// For a tile whose shapes take several dispatches.
    pub struct PaintStage(u32) as "STAGE_" {
        RESUMED = 0,
        UNFINISHED = 1,
    }
}

/// `SHAPE_*` in `paint.comp`. A circle is a capsule of no length.
enum ShapeKind {
    Capsule = 0,
    Box = 1,
    Cone = 2,
    Polygon = 3,
}

impl PaintShape {
    /// How many points [`Self::of`] adds.
    pub fn corner_count(shape: &Shape, stroke: &Stroke) -> usize {
        polygon_of(shape).len() + stroke.sight.len() + stroke.dead_ground.len()
    }

    /// Adds its polygon and its contours to `points`. `corner` is the canvas's, in the world.
    pub fn of(
        shape: &Shape,
        stroke: &Stroke,
        corner: DVec2,
        points: &mut Vec<PaintCorner>,
    ) -> Self {
        let polygon = polygon_of(shape);
        let first_point = points.len() as u32;
        let outline = polygon.iter().map(|&point| Corner { point, edge: Edge::Plain });
        let corners = outline.chain(stroke.sight.iter().chain(&stroke.dead_ground).copied());
        points.extend(corners.map(|Corner { point, edge }| PaintCorner {
            point,
            edge: edge as u32,
            padding: 0,
        }));
        Self {
            position: (shape.position.as_dvec2() - corner).as_vec2(),
            smoothing: shape.smooth,
            color: if shape.subtract { Vec3::ZERO } else { shape.color },
            falloff: shape.falloff,
            unturn: shape.unturn(),
            sign: if shape.subtract { -1.0 } else { 1.0 },
            first_point,
            outline_corners: polygon.len() as u32,
            sight_corners: stroke.sight.len() as u32,
            dead_ground_corners: stroke.dead_ground.len() as u32,
            ..Self::of_outline(&shape.outline)
        }
    }

    fn of_outline(outline: &Outline) -> Self {
        let of_kind = |kind: ShapeKind| Self { kind: kind as u32, ..Self::zeroed() };
        match *outline {
            Outline::Circle { radius } => Self { radius, ..of_kind(ShapeKind::Capsule) },
            Outline::Capsule { to, radius } => {
                Self { radius, extent: to, ..of_kind(ShapeKind::Capsule) }
            }
            Outline::Box { size } => Self { extent: size / 2.0, ..of_kind(ShapeKind::Box) },
            Outline::Cone { radius, half_angle } => {
                Self { radius, extent: Vec2::from_angle(half_angle), ..of_kind(ShapeKind::Cone) }
            }
            Outline::Polygon { .. } => of_kind(ShapeKind::Polygon),
        }
    }
}

fn polygon_of(shape: &Shape) -> &[Vec2] {
    if let Outline::Polygon { points } = &shape.outline { points } else { &[] }
}
