//! What the painter draws on a painted mask, and the walls that stop it.

use std::{f32::consts::PI, sync::Arc};

use glam::{Vec2, Vec3};

use super::{MaskId, check, error::Result, limits, setters::setters};

/// A [`Shape`]'s outline, about its position and before its rotation. Points are x and z.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Outline {
    /// A disc.
    Circle {
        /// Metres.
        radius: f32,
    },
    /// Everything within `radius` of the line from the position to `to`.
    Capsule {
        /// The far end.
        to: Vec2,
        /// Metres.
        radius: f32,
    },
    /// A centred rectangle.
    Box {
        /// Metres along x and z.
        size: Vec2,
    },
    /// A slice of a disc that opens along -z, the way a camera looks.
    Cone {
        /// Metres.
        radius: f32,
        /// Half its opening, in radians.
        half_angle: f32,
    },
    /// A closed outline of either winding, convex or not.
    Polygon {
        /// Three or more corners.
        points: Arc<[Vec2]>,
    },
}

/// A lit area of a [painted](crate::MaskSource::Painted) mask, or a hole in one. Shapes are drawn
/// in the order in which they were added.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// Its form.
    pub outline: Outline,
    /// World x and z.
    pub position: Vec2,
    /// Radians about +y, as an object turns.
    pub rotation: f32,
    /// Darkens what earlier shapes lit.
    pub subtract: bool,
    /// Metres over which it melts into earlier shapes.
    pub smooth: f32,
    /// Its [`FillLight`](crate::FillLight), linear RGB. Where shapes overlap, the brighter shows.
    pub color: Vec3,
    /// Metres inside its outline over which that light builds to its full strength.
    pub falloff: f32,
    /// Stops it at every [`Wall`], as seen from its position. On a wall, it sees the side that it
    /// faces, which is -z before its rotation.
    pub line_of_sight: bool,
    /// Stops it at hills, as seen from its position. Only a [height map](crate::Relief::Map) has
    /// them: the CPU cannot read a baked ground.
    pub terrain: bool,
    /// Metres from the ground up to the eye, which sees over lower walls and hills.
    pub eye_height: f32,
    /// The mask that it is painted on. `None` is the scene's first.
    pub mask: Option<MaskId>,
}

setters!(Shape {
    with_rotation => rotation: f32,
    with_subtract => subtract: bool,
    with_smooth => smooth: f32,
    with_color => color: impl Into<Vec3>,
    with_falloff => falloff: f32,
    with_line_of_sight => line_of_sight: bool,
    with_terrain => terrain: bool,
    with_eye_height => eye_height: f32,
    with_mask => Some mask: MaskId,
});

impl Shape {
    /// A white, hard-joined shape on the first mask, which nothing stops. Its eye is 1.7 m high.
    pub fn new(position: impl Into<Vec2>, outline: Outline) -> Self {
        Self {
            outline,
            position: position.into(),
            rotation: 0.0,
            subtract: false,
            smooth: 0.0,
            color: Vec3::ONE,
            falloff: 0.0,
            line_of_sight: false,
            terrain: false,
            eye_height: 1.7,
            mask: None,
        }
    }

    /// [`Self::new`] with an [`Outline::Circle`].
    pub fn circle(position: impl Into<Vec2>, radius: f32) -> Self {
        Self::new(position, Outline::Circle { radius })
    }

    pub(crate) fn check(&self) -> Result {
        check::coordinate("position", self.position)?;
        check::coordinate("rotation", self.rotation)?;
        check::length("smooth", self.smooth)?;
        check::within("color", self.color, 0.0, half::f16::MAX.to_f32())?;
        check::length("falloff", self.falloff)?;
        check::length("eye_height", self.eye_height)?;
        match &self.outline {
            Outline::Circle { radius } => check::length("radius", *radius),
            Outline::Capsule { to, radius } => {
                check::coordinate("to", *to)?;
                check::length("radius", *radius)
            }
            Outline::Box { size } => check::positive("size", *size),
            Outline::Cone { radius, half_angle } => {
                check::length("radius", *radius)?;
                let holds = *half_angle > 0.0 && *half_angle <= PI;
                let allowed = "above 0 and at most 180 degrees";
                check::that(holds, "half_angle", half_angle.to_degrees(), allowed)
            }
            Outline::Polygon { points } => {
                let count = points.len();
                let most = limits::POLYGON_POINTS;
                let allowed = format_args!("from 3 to {most} long");
                let holds = (3..=most).contains(&count);
                check::that(holds, "points", format_args!("{count} long"), allowed)?;
                points.iter().try_for_each(|&point| check::coordinate("points", point))
            }
        }
    }
}

/// A line on the ground that stops shapes marked `line_of_sight`, from either side.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// World x and z of one end.
    pub from: Vec2,
    /// World x and z of the other.
    pub to: Vec2,
    /// Metres from the ground up to its top. An eye above that sees the land some way beyond it.
    pub height: f32,
    /// The mask that it belongs to. `None` is the scene's first. Others can share it, by
    /// [`walls_from`](field@crate::LightMask::walls_from).
    pub mask: Option<MaskId>,
}

setters!(Wall {
    with_height => height: f32,
    with_mask => Some mask: MaskId,
});

impl Wall {
    /// An endlessly high wall of the first mask, between two points.
    pub fn new(from: impl Into<Vec2>, to: impl Into<Vec2>) -> Self {
        Self { from: from.into(), to: to.into(), height: f32::INFINITY, mask: None }
    }

    pub(crate) fn check(&self) -> Result {
        check::coordinate("from", self.from)?;
        check::coordinate("to", self.to)?;
        check::within("height", self.height, 0.0, f32::INFINITY)
    }
}
