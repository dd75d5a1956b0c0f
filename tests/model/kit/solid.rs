//! Zones of every shape by brute force, in `f64`.

use std::{cmp::Reverse, f32::consts::TAU};

use zonelight::{
    Aabb, Hull, Prism, Scene, Transform, Zone, ZoneId, ZoneShape,
    glam::{DAffine3, DVec2, DVec3, Vec2, Vec3, Vec3Swizzles},
};

use super::{dice::Dice, set::smoothstep};

pub const SHAPES: [&str; 5] = ["box", "sphere", "cylinder", "prism", "hull"];

/// Up to about `size` metres across, turned, stretched and perhaps mirrored. A prism is a star
/// about its own origin.
pub fn random_zone(dice: &mut Dice, shape: &str, place: Vec3, size: f32) -> Zone {
    let scale = dice.vec3(0.6..1.6) * Vec3::new(dice.pick(&[1.0, -1.0]), 1.0, 1.0);
    let transform = Transform::at(place).with_rotation(dice.rotation()).with_scale(scale);
    let mut zone = Zone::new(transform, Vec3::ONE);
    let half = size / 2.0;
    zone.bounds = Aabb::new(dice.vec3(-half..-0.3 * half), dice.vec3(0.3 * half..half));
    match shape {
        "box" => zone,
        "sphere" => zone.with_shape(ZoneShape::Sphere),
        "cylinder" => zone.with_shape(ZoneShape::Cylinder),
        "prism" => {
            let count = 4 + dice.below(8);
            let turn = dice.pick(&[TAU, -TAU]) / count as f32;
            let corner = |at| Vec2::from_angle(at as f32 * turn) * dice.number(0.3 * half..half);
            let heights = [zone.bounds.min.y, zone.bounds.max.y];
            zone.with_shape(Prism::new((0..count).map(corner), heights).unwrap())
        }
        _ => zone.with_shape(Hull::new((0..12).map(|_| dice.vec3(-half..half))).unwrap()),
    }
}

struct Plane {
    outward: DVec3,
    offset: f64,
}

/// Each plane through three of the points that has all the rest behind it.
fn faces_round(points: &[DVec3]) -> Vec<Plane> {
    let mut faces = Vec::new();
    for (first, &a) in points.iter().enumerate() {
        for (&b, &c) in
            points[..first].iter().flat_map(|b| points[..first].iter().map(move |c| (b, c)))
        {
            let Some(outward) = (b - a).cross(c - a).try_normalize() else { continue };
            if points.iter().all(|&point| outward.dot(point - a) < 1e-9) {
                faces.push(Plane { outward, offset: outward.dot(a) });
            }
        }
    }
    faces
}

fn past_faces(faces: &[Plane], point: DVec3) -> f64 {
    faces.iter().map(|face| face.outward.dot(point) - face.offset).fold(f64::MIN, f64::max)
}

/// The least of a convex function from -1 to 1.
fn least(function: impl Fn(f64) -> f64) -> f64 {
    // By golden sections. `inner` is the best so far, and lies toward `near`.
    const SHARE: f64 = 0.381_966;
    let (mut near, mut far, mut inner) = (-1.0, 1.0, 2.0 * SHARE - 1.0);
    let mut best = function(inner);
    for _ in 0..18 {
        let probe = inner + SHARE * (far - inner);
        let value = function(probe);
        if value < best {
            (near, inner, best) = (inner, probe, value);
        } else {
            (near, far) = (probe, near);
        }
    }
    best
}

/// A zone in its own axes, in world metres.
pub struct Solid<'a> {
    pub id: ZoneId,
    pub zone: &'a Zone,
    from_world: DAffine3,
    min: DVec3,
    max: DVec3,
    polygon: Vec<DVec2>,
    /// A hull, or the wedges of a star-shaped prism.
    convex_parts: Vec<Vec<Plane>>,
}

impl<'a> Solid<'a> {
    /// A scene's zones, best first.
    pub fn ranked(scene: &'a Scene) -> Vec<Self> {
        let mut all: Vec<_> = scene.iter().map(|(id, zone)| Self::new(id, zone)).collect();
        all.sort_by_key(|it| (Reverse(it.zone.priority), it.zone.volume().to_bits(), it.id));
        all
    }

    fn new(id: ZoneId, zone: &'a Zone) -> Self {
        let Transform { position, rotation, scale, .. } = zone.transform;
        let (rotation, size) = (rotation.as_dquat().normalize(), scale.abs().as_dvec3());
        let to_world = DAffine3::from_scale_rotation_translation(
            scale.signum().as_dvec3(),
            rotation,
            position.as_dvec3(),
        );
        let [min, max] = [zone.bounds.min, zone.bounds.max].map(|it| it.as_dvec3() * size);
        let (polygon, convex_parts) = (Vec::new(), Vec::new());
        let mut solid =
            Self { id, zone, from_world: to_world.inverse(), min, max, polygon, convex_parts };
        if let ZoneShape::Prism(prism) = &zone.shape {
            solid.polygon = prism.points().iter().map(|it| it.as_dvec2() * size.xz()).collect();
            let wedge = |[a, b]: [DVec2; 2]| {
                let upright = |at: DVec2| [min.y, max.y].map(|y| DVec3::new(at.x, y, at.y));
                faces_round([a, b, DVec2::ZERO].map(upright).as_flattened())
            };
            solid.convex_parts = solid.sides().map(wedge).collect();
        }
        if let ZoneShape::Hull(hull) = &zone.shape {
            let points: Vec<_> = hull.points().iter().map(|it| it.as_dvec3() * size).collect();
            solid.convex_parts = vec![faces_round(&points)];
        }
        solid
    }

    fn sides(&self) -> impl Iterator<Item = [DVec2; 2]> {
        let next = self.polygon.iter().cycle().skip(1);
        self.polygon.iter().zip(next).map(|(&a, &b)| [a, b])
    }

    fn past_polygon(&self, point: DVec2) -> f64 {
        let to_side = |[a, b]: [DVec2; 2]| {
            point.distance(
                a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)),
            )
        };
        let distance = self.sides().map(to_side).fold(f64::MAX, f64::min);
        let crossed = self.sides().filter(|&[a, b]| {
            (a.y > point.y) != (b.y > point.y) && (b - a).perp_dot(point - a) * (b.y - a.y) > 0.0
        });
        if crossed.count() % 2 == 1 { -distance } else { distance }
    }

    /// Metres past each of its measures. Those that a shape lacks are deep inside.
    fn past(&self, point: DVec3) -> DVec3 {
        const DEEP: f64 = -1e9;
        let local = self.from_world.transform_point3(point);
        let of_box = (self.min - local).max(local - self.max);
        let (aside, radii) = (local - self.min.midpoint(self.max), (self.max - self.min) / 2.0);
        let round = |aside: DVec3| aside.length() - aside.length() / (aside / radii).length();
        match self.zone.shape.name() {
            "box" => of_box,
            "sphere" => DVec3::new(round(aside), DEEP, DEEP),
            "cylinder" => DVec3::new(round(aside.with_y(0.0)), of_box.y, DEEP),
            "prism" => DVec3::new(self.past_polygon(local.xz()), of_box.y, DEEP),
            _ => DVec3::new(past_faces(&self.convex_parts[0], local), DEEP, DEEP),
        }
    }

    /// Metres outside it, or inside if negative.
    pub fn outside(&self, point: Vec3) -> f64 {
        self.past(point.as_dvec3()).max_element()
    }

    /// Under a blend of one `width`, or of one for each face.
    pub fn weight(&self, point: Vec3, width: f32, faces: Option<[f32; 6]>) -> f32 {
        let fade = |past: f64, width: f32| {
            let past = past as f32 + if self.zone.blend_inward { width } else { 0.0 };
            if width > 0.0 { 1.0 - smoothstep(0.0, width, past) } else { f32::from(past <= 0.0) }
        };
        let Some(faces) = faces else {
            return self
                .past(point.as_dvec3())
                .to_array()
                .iter()
                .map(|&it| fade(it, width))
                .product();
        };
        let local = self.from_world.transform_point3(point.as_dvec3());
        let along = |axis: usize| {
            fade(self.min[axis] - local[axis], faces[2 * axis])
                * fade(local[axis] - self.max[axis], faces[2 * axis + 1])
        };
        (0..3).map(along).product()
    }

    /// Negative if it overlaps the cube from -1 to 1 under `transform`, and otherwise no more than
    /// the metres between them.
    pub fn gap(&self, transform: DAffine3) -> f64 {
        let to_local = self.from_world * transform;
        let over_cube = |convex: &dyn Fn(DVec3) -> f64| {
            let at = |x, y, z| convex(to_local.transform_point3(DVec3::new(x, y, z)));
            least(|x| least(|y| least(|z| at(x, y, z))))
        };
        let (center, radii) = (self.min.midpoint(self.max), (self.max - self.min) / 2.0);
        let round = |aside: DVec3| ((aside / radii).length() - 1.0) * radii.min_element();
        let of_box = |point: DVec3| (point - center).abs() - radii;
        match self.zone.shape.name() {
            "box" => over_cube(&|point| of_box(point).max_element()),
            "sphere" => over_cube(&|point| round(point - center)),
            "cylinder" => over_cube(&|at| round((at - center).with_y(0.0)).max(of_box(at).y)),
            _ => (self.convex_parts.iter())
                .map(|faces| over_cube(&|point| past_faces(faces, point)))
                .fold(f64::MAX, f64::min),
        }
    }
}
