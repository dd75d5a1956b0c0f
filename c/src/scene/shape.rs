//! What is painted on a mask, and the walls that stop it.

use zonelight::{Outline, Shape, Wall, glam::Vec2};

use super::{
    item::{self, Description},
    loans::{self, Lender},
};
use crate::prelude::*;

/// A shape's form, about its position and before its rotation.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlOutline(pub u32);

impl ZlOutline {
    /// A disc of `radius`.
    pub const CIRCLE: ZlOutline = ZlOutline(0);
    /// All within `radius` of the line from the position to `to`.
    pub const CAPSULE: ZlOutline = ZlOutline(1);
    /// A centred rectangle of `span`.
    pub const BOX: ZlOutline = ZlOutline(2);
    /// A slice of a disc of `radius`, which opens along -z by `half_angle` each way.
    pub const CONE: ZlOutline = ZlOutline(3);
    /// Three or more `points`, of either winding.
    pub const POLYGON: ZlOutline = ZlOutline(4);
}

/// A lit area of a painted mask, or a hole in one. Shapes are drawn in the order of their adding.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlShape {
    pub size: u32,
    pub outline: ZlOutline,
    pub radius: f32,
    pub half_angle: f32,
    pub to: ZlVec2,
    pub span: ZlVec2,
    pub points: *const ZlVec2,
    pub point_count: usize,
    /// World x and z.
    pub position: ZlVec2,
    /// About +y.
    pub rotation: f32,
    /// Darkens what earlier shapes lit.
    pub subtract: ZlBool,
    /// Metres over which it melts into earlier shapes.
    pub smooth: f32,
    /// Its fill light.
    pub color: ZlVec3,
    /// Metres inside its outline over which that light builds.
    pub falloff: f32,
    /// Stops it at walls, as seen from its position.
    pub line_of_sight: ZlBool,
    /// Stops it at the hills of a height map.
    pub terrain: ZlBool,
    /// Metres from the ground up to the eye, which sees over lower walls and hills.
    pub eye_height: f32,
    /// With no id, the scene's first.
    pub mask: ZlId,
}

fields!(
    ZlShape,
    Shape {
        position,
        rotation,
        subtract,
        smooth,
        color,
        falloff,
        line_of_sight,
        terrain,
        eye_height,
        mask,
    }
);

/// A line on the ground that stops shapes marked `line_of_sight`, from either side.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlWall {
    pub size: u32,
    /// World x and z.
    pub from: ZlVec2,
    pub to: ZlVec2,
    /// Metres from the ground up to its top.
    pub height: f32,
    /// With no id, the scene's first.
    pub mask: ZlId,
}

twins!(ZlWall, Wall = Wall::new([0.0, 0.0], [1.0, 0.0]), {
    from,
    to,
    height,
    mask,
});

growable!(ZlShape, ZlWall);
described_by_twin!(ZlWall, Wall);

fn blank() -> Shape {
    Shape::circle([0.0; 2], 1.0)
}

impl Default for ZlShape {
    fn default() -> Self {
        item::describe_default(&blank())
    }
}

impl Description for ZlShape {
    type Item = Shape;

    fn describe(shape: &Shape, _: &Lender<'_>) -> Self {
        let this = Self::with_fields_of(shape);
        match shape.outline {
            Outline::Circle { radius } => Self { outline: ZlOutline::CIRCLE, radius, ..this },
            Outline::Capsule { to, radius } => {
                Self { outline: ZlOutline::CAPSULE, to: to.into(), radius, ..this }
            }
            Outline::Box { size } => Self { outline: ZlOutline::BOX, span: size.into(), ..this },
            Outline::Cone { radius, half_angle } => {
                Self { outline: ZlOutline::CONE, radius, half_angle, ..this }
            }
            Outline::Polygon { ref points } => Self {
                outline: ZlOutline::POLYGON,
                points: loans::first(points),
                point_count: points.len(),
                ..this
            },
            ref other => unreachable!("{other:?} has no ZlOutline"),
        }
    }

    unsafe fn build(&self, old: Option<&Shape>) -> Result<Shape> {
        let mut shape = old.cloned().unwrap_or_else(blank);
        self.copy_to(&mut shape)?;
        let Self { radius, half_angle, .. } = *self;
        shape.outline = match self.outline {
            ZlOutline::CIRCLE => Outline::Circle { radius },
            ZlOutline::CAPSULE => Outline::Capsule { to: self.to.into(), radius },
            ZlOutline::BOX => Outline::Box { size: self.span.into() },
            ZlOutline::CONE => Outline::Cone { radius, half_angle },
            ZlOutline::POLYGON => {
                let new = pointers::array(self.points, self.point_count, "points")?;
                let new: &[Vec2] = bytemuck::cast_slice(new);
                match shape.outline {
                    Outline::Polygon { points } if *points == *new => Outline::Polygon { points },
                    _ => Outline::Polygon { points: new.into() },
                }
            }
            ZlOutline(other) => return Err(no_such::<ZlOutline>(other)),
        };
        Ok(shape)
    }
}

/// A white circle of radius 1 m at the origin, which nothing stops.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_shape_init(shape: *mut ZlShape, size: usize) -> ZlStatus {
    growable::init(shape, size)
}

/// Adds a shape. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_add_shape(
    scene: ZlScene,
    shape: *const ZlShape,
    id: *mut ZlId,
) -> ZlStatus {
    item::add(scene, shape, id)
}

/// Reads a shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_shape(
    scene: ZlScene,
    id: ZlId,
    shape: *mut ZlShape,
    size: usize,
) -> ZlStatus {
    item::get(scene, id, shape, size)
}

/// Changes a shape, which keeps its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_replace_shape(
    scene: ZlScene,
    id: ZlId,
    shape: *const ZlShape,
) -> ZlStatus {
    item::replace(scene, id, shape)
}

/// An endlessly high wall from the origin to 1 m along x.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_wall_init(wall: *mut ZlWall, size: usize) -> ZlStatus {
    growable::init(wall, size)
}

/// Adds a wall. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_add_wall(
    scene: ZlScene,
    wall: *const ZlWall,
    id: *mut ZlId,
) -> ZlStatus {
    item::add(scene, wall, id)
}

/// Reads a wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_wall(
    scene: ZlScene,
    id: ZlId,
    wall: *mut ZlWall,
    size: usize,
) -> ZlStatus {
    item::get(scene, id, wall, size)
}

/// Changes a wall, which keeps its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_replace_wall(
    scene: ZlScene,
    id: ZlId,
    wall: *const ZlWall,
) -> ZlStatus {
    item::replace(scene, id, wall)
}
