//! The region that a zone fills, placed in the world. `shape.glsl` is the GPU's side.

use std::sync::Arc;

use glam::{BVec3, Vec3, Vec3Swizzles};

use super::{
    facets::Facets,
    obb::{Obb, Point},
    overlap::LocalBox,
    zone_box::ZoneBox,
};
use crate::scene::{Aabb, Haze, Zone, ZoneShape};

/// Metres past a measure that a shape does not have: deeper inside than any blend is wide.
const DEEP: f32 = -1e9;

/// It decides zoning, haze and shelter.
#[derive(Debug, Clone, PartialEq)]
pub struct PlacedShape {
    pub bounds: ZoneBox,
    pub form: Form,
    pub fade: Fade,
    /// Metres past the box within which the zone or its haze has any weight.
    margin: f32,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Form {
    Box,
    Sphere,
    Cylinder,
    Prism(Arc<Facets>),
    Hull(Arc<Facets>),
}

/// How a zone, or its haze, fades at the shape's surface.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Fade {
    /// Metres at the faces toward -x, -y and -z, and at those opposite.
    pub min: Vec3,
    pub max: Vec3,
    pub by_face: bool,
    pub inward: bool,
}

impl Fade {
    fn new(width: f32, faces: Option<[f32; 6]>, inward: bool) -> Self {
        let [left, right, bottom, top, back, front] = faces.unwrap_or([width; 6]);
        let min = Vec3::new(left, bottom, back);
        let max = Vec3::new(right, top, front);
        Self { min, max, by_face: faces.is_some(), inward }
    }

    pub fn of_zone(zone: &Zone) -> Self {
        Self::new(zone.blend, zone.blend_faces, zone.blend_inward)
    }

    pub fn of_haze(zone: &Zone, haze: &Haze) -> Self {
        Self::new(haze.blend, haze.blend_faces, zone.blend_inward)
    }

    pub fn widest(&self) -> f32 {
        self.min.max(self.max).max_element()
    }

    /// The product of `1 - smoothstep` over three measures. It is computed from the outer edge, so
    /// that small weights do not round to 0.
    fn weight(&self, past: Vec3, widths: Vec3) -> f32 {
        let at_surface = if self.inward { 0.0 } else { 1.0 };
        let t = (at_surface - past / widths.max(Vec3::splat(1e-20))).clamp(Vec3::ZERO, Vec3::ONE);
        (t * t * (3.0 - 2.0 * t)).element_product()
    }
}

impl PlacedShape {
    /// `before` is the zone's last, whose facets serve again unless its shape or scale changed.
    pub fn of(zone: &Zone, before: Option<&Self>) -> Self {
        let facets = || {
            let kept = before.and_then(Self::facets).filter(|facets| facets.are_of(zone));
            kept.map_or_else(|| Arc::new(Facets::of(zone)), Arc::clone)
        };
        let form = match zone.shape {
            ZoneShape::Box => Form::Box,
            ZoneShape::Sphere => Form::Sphere,
            ZoneShape::Cylinder => Form::Cylinder,
            ZoneShape::Prism(_) => Form::Prism(facets()),
            ZoneShape::Hull(_) => Form::Hull(facets()),
        };
        let fade = Fade::of_zone(zone);
        let mut shape = Self { bounds: ZoneBox::of(zone), form, fade, margin: 0.0 };
        let of_haze = zone.look.haze.map_or(0.0, |haze| shape.margin(Fade::of_haze(zone, &haze)));
        shape.margin = shape.margin(fade).max(of_haze);
        shape
    }

    pub fn facets(&self) -> Option<&Arc<Facets>> {
        match &self.form {
            Form::Prism(facets) | Form::Hull(facets) => Some(facets),
            _ => None,
        }
    }

    /// Metres past the box at which `fade` has surely ended.
    pub fn margin(&self, fade: Fade) -> f32 {
        let mitre = self.facets().map_or(1.0, |facets| facets.mitre);
        if fade.inward { 0.0 } else { fade.widest() * mitre }
    }

    /// Metres outside the shape, by each of its measures. None is positive inside it.
    fn past(&self, local: Vec3) -> Vec3 {
        let of_box = self.bounds.past_faces(local);
        let tolerance = self.bounds.tolerance;
        match &self.form {
            Form::Box => of_box,
            Form::Sphere => Vec3::new(self.past_ellipsoid(local, BVec3::TRUE), DEEP, DEEP),
            Form::Cylinder => {
                let round = BVec3::new(true, false, true);
                Vec3::new(self.past_ellipsoid(local, round), of_box.y, DEEP)
            }
            Form::Prism(walls) => {
                Vec3::new(walls.past_polygon(local.xz()) - tolerance, of_box.y, DEEP)
            }
            Form::Hull(faces) => Vec3::new(faces.past_planes(local) - tolerance, DEEP, DEEP),
        }
    }

    /// Along the line from its centre, counting only the axes that are `round`.
    fn past_ellipsoid(&self, local: Vec3, round: BVec3) -> f32 {
        let ZoneBox { min, max, .. } = self.bounds;
        let radii = (max - min) / 2.0;
        let from_center = Vec3::select(round, local - (min + max) / 2.0, Vec3::ZERO);
        let in_radii = (from_center / radii).length();
        if in_radii < 1e-12 {
            return -Vec3::select(round, radii, Vec3::INFINITY).min_element();
        }
        from_center.length() * (1.0 - 1.0 / in_radii)
    }

    pub fn holds(&self, point: Point) -> bool {
        let local = self.bounds.local(point);
        self.bounds.past_faces(local).max_element() <= 0.0
            && (self.form == Form::Box || self.past(local).max_element() <= 0.0)
    }

    /// From 1 where the zone is whole to 0 where it has faded out.
    pub fn weight(&self, point: Point) -> f32 {
        self.weight_under(self.fade, point)
    }

    pub fn weight_under(&self, fade: Fade, point: Point) -> f32 {
        let local = self.bounds.local(point);
        if !fade.by_face {
            return fade.weight(self.past(local), fade.min);
        }
        fade.weight(self.bounds.min - local, fade.min)
            * fade.weight(local - self.bounds.max, fade.max)
    }

    pub fn touches(&self, obb: &Obb) -> bool {
        let ZoneBox { min, max, tolerance, .. } = self.bounds;
        let other = LocalBox {
            center: self.bounds.local(obb.center),
            half_edges: obb.half_edges.map(|edge| self.bounds.along_axes(edge)),
        };
        if !other.overlaps_box(Aabb { min, max }) {
            return false;
        }
        let center = (min + max) / 2.0;
        let radii = (max - min) / 2.0;
        let of_ellipsoid = |toward: Vec3| center + radii * (radii * toward).normalize_or_zero();
        match &self.form {
            Form::Box => true,
            Form::Sphere => other.overlaps_convex(tolerance, of_ellipsoid),
            Form::Cylinder => other.overlaps_convex(tolerance, |toward| {
                of_ellipsoid(toward.with_y(0.0)).with_y(if toward.y > 0.0 { max.y } else { min.y })
            }),
            Form::Prism(walls) => other.overlaps_prism(walls, [min.y, max.y], tolerance),
            Form::Hull(faces) => other.overlaps_convex(tolerance, |toward| faces.farthest(toward)),
        }
    }

    /// World bounds of every point that has any weight, with a margin for rounding.
    pub fn reach(&self) -> Aabb {
        let ZoneBox { origin, min, max, .. } = self.bounds;
        let world = self.bounds.obb(min - self.margin, max + self.margin).world_bounds();
        let slack = world.min.abs().max(world.max.abs()).max(origin.abs()) * 1e-6 + 1e-3;
        Aabb::new(world.min - slack, world.max + slack)
    }

    /// False only if no point of a world-aligned cube has any weight.
    pub fn may_reach_cube(&self, center: Vec3, side: f32) -> bool {
        let ZoneBox { origin, axes, min, max, .. } = &self.bounds;
        let slack = (center.abs().max(origin.abs()).max_element() + side) * 1e-5;
        let radius = Vec3::from_array(axes.map(|axis| axis.abs().element_sum())) * side / 2.0;
        let local = self.bounds.local(center.into());
        let reach = radius + self.margin + slack;
        (local + reach).cmpge(*min).all() && (local - reach).cmple(*max).all()
    }
}
