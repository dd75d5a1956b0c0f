//! The shapes that a zone can take.

use std::f32::consts::TAU;

use glam::{BVec3, Vec2, Vec3};

use super::{Aabb, Hull, Prism};

/// Straight pieces in a drawn circle.
const CIRCLE_SIDES: u32 = 32;

/// The region that a [`Zone`](super::Zone) fills, in its own space.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub enum ZoneShape {
    /// The zone's `bounds`.
    #[default]
    Box,
    /// The ellipsoid inscribed in the bounds.
    Sphere,
    /// The cylinder inscribed in the bounds, about y.
    Cylinder,
    /// A floor plan between two heights. It sets the bounds.
    Prism(Prism),
    /// A convex solid. It sets the bounds.
    Hull(Hull),
}

impl From<Prism> for ZoneShape {
    fn from(prism: Prism) -> Self {
        Self::Prism(prism)
    }
}

impl From<Hull> for ZoneShape {
    fn from(hull: Hull) -> Self {
        Self::Hull(hull)
    }
}

impl ZoneShape {
    /// As a scene file's `shape` spells it.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Box => "box",
            Self::Sphere => "sphere",
            Self::Cylinder => "cylinder",
            Self::Prism(_) => "prism",
            Self::Hull(_) => "hull",
        }
    }

    /// The box round its points, if it is made of points.
    pub(crate) fn own_bounds(&self) -> Option<Aabb> {
        match self {
            Self::Prism(prism) => Some(prism.bounds()),
            Self::Hull(hull) => Some(hull.bounds()),
            _ => None,
        }
    }

    pub(crate) fn volume(&self, bounds: Aabb) -> f64 {
        use std::f64::consts::{FRAC_PI_4, FRAC_PI_6};
        let of_box = (bounds.max.as_dvec3() - bounds.min.as_dvec3()).element_product();
        match self {
            Self::Box => of_box,
            Self::Sphere => of_box * FRAC_PI_6,
            Self::Cylinder => of_box * FRAC_PI_4,
            Self::Prism(prism) => prism.volume(),
            Self::Hull(hull) => hull.volume(),
        }
    }

    /// Calls `line` with the ends of each line of a wireframe.
    pub(crate) fn wireframe(&self, bounds: Aabb, mut line: impl FnMut([Vec3; 2])) {
        let in_bounds = |unit: Vec3| bounds.center() + unit * bounds.size() / 2.0;
        let flat = |point: Vec2, y: f32| Vec3::new(point.x, y, point.y);
        match self {
            Self::Box => box_edges(bounds).for_each(line),
            Self::Sphere => {
                for side in circle() {
                    line(side.map(|at| in_bounds(flat(at, 0.0))));
                    line(side.map(|at| in_bounds(at.extend(0.0))));
                    line(side.map(|at| in_bounds(Vec3::new(0.0, at.x, at.y))));
                }
            }
            Self::Cylinder => {
                for (index, side) in (0..).zip(circle()) {
                    line(side.map(|at| in_bounds(flat(at, -1.0))));
                    line(side.map(|at| in_bounds(flat(at, 1.0))));
                    if index % (CIRCLE_SIDES / 8) == 0 {
                        line([-1.0, 1.0].map(|y| in_bounds(flat(side[0], y))));
                    }
                }
            }
            Self::Prism(prism) => {
                let [low, high] = prism.heights();
                for side in prism.sides() {
                    line(side.map(|at| flat(at, low)));
                    line(side.map(|at| flat(at, high)));
                    line([low, high].map(|y| flat(side[0], y)));
                }
            }
            Self::Hull(hull) => hull.edges().iter().copied().for_each(line),
        }
    }
}

/// The sides of a circle of radius 1.
fn circle() -> impl Iterator<Item = [Vec2; 2]> {
    let corner = |index: u32| Vec2::from_angle(index as f32 * TAU / CIRCLE_SIDES as f32);
    (0..CIRCLE_SIDES).map(move |index| [corner(index), corner(index + 1)])
}

fn box_edges(bounds: Aabb) -> impl Iterator<Item = [Vec3; 2]> {
    let corner = move |bits: u32| {
        let is_max = BVec3::from([1, 2, 4].map(|axis| bits & axis != 0));
        Vec3::select(is_max, bounds.max, bounds.min)
    };
    let edges = (0..8).flat_map(|bits| [1, 2, 4].map(|axis| [bits, bits | axis]));
    edges.filter(|[from, to]| from != to).map(move |ends| ends.map(corner))
}
