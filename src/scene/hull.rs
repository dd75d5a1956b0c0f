//! A convex solid, given by points.

use std::{collections::BTreeMap, sync::Arc};

use glam::{DVec3, Vec3};

use super::{
    Aabb, check,
    error::{Result, SceneError},
    limits,
    quickhull::{self, Failure},
};

/// Points this near a plane lie in it, as a share of the hull's size.
const FLATNESS: f64 = 1e-5;

/// The convex hull of some points.
///
/// ```
/// use zonelight::{Hull, Transform, Zone};
///
/// let eaves = [[-3.0, 0.0, -5.0], [3.0, 0.0, -5.0], [3.0, 0.0, 5.0], [-3.0, 0.0, 5.0]];
/// let ridge = [[0.0, 2.0, -5.0], [0.0, 2.0, 5.0]];
/// let attic = Zone::shaped(Transform::default(), Hull::new(eaves.into_iter().chain(ridge))?);
/// assert_eq!(attic.volume(), 60.0);
/// # Ok::<(), zonelight::SceneError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Hull(Arc<Polyhedron>);

#[derive(Debug, PartialEq)]
struct Polyhedron {
    corners: Vec<Vec3>,
    /// One for each face: outward, and of unit length.
    normals: Vec<DVec3>,
    edges: Vec<[Vec3; 2]>,
    bounds: Aabb,
    volume: f64,
}

impl Hull {
    /// Points may repeat, and lie inside. It refuses points that all lie in one plane, and a hull
    /// of more than [`limits::HULL_FACES`].
    pub fn new(
        points: impl IntoIterator<Item = impl Into<Vec3>>,
    ) -> std::result::Result<Self, SceneError> {
        let most = limits::HULL_POINTS;
        let points: Vec<Vec3> = points.into_iter().take(most + 1).map(Into::into).collect();
        let allowed = format_args!("at most {most}");
        check::that(points.len() <= most, "points", format_args!("a list of too many"), allowed)?;
        points.iter().try_for_each(|&point| check::coordinate("points", point))?;

        let bounds = points.iter().copied().fold(Aabb::EMPTY, Aabb::including);
        let rounding = bounds.min.abs().max(bounds.max.abs()).max_element() * 2.0 * f32::EPSILON;
        let tolerance = FLATNESS * f64::from(bounds.size().max_element()) + f64::from(rounding);
        // A solid has fewer corners than twice its faces, and some found early may be dropped.
        let triangles = quickhull::triangles(&points, bounds, tolerance, 4 * limits::HULL_FACES);
        let triangles = triangles.map_err(|failure| match failure {
            Failure::Flat => {
                check::invalid("points", format_args!("a flat hull"), "not all in one plane")
            }
            Failure::TooManyCorners => too_many_faces(),
        })?;
        Ok(Self(Arc::new(Polyhedron::new(&points, triangles, bounds, tolerance)?)))
    }

    /// Those of the given points that are its corners.
    pub fn points(&self) -> &[Vec3] {
        &self.0.corners
    }

    pub(crate) fn normals(&self) -> &[DVec3] {
        &self.0.normals
    }

    pub(crate) fn edges(&self) -> &[[Vec3; 2]] {
        &self.0.edges
    }

    pub(crate) fn bounds(&self) -> Aabb {
        self.0.bounds
    }

    pub(crate) fn volume(&self) -> f64 {
        self.0.volume
    }
}

fn too_many_faces() -> SceneError {
    let allowed = format_args!("one of at most {} faces", limits::HULL_FACES);
    check::invalid("points", format_args!("too round a hull"), allowed)
}

impl Polyhedron {
    /// Merges the triangles that lie in one plane into faces.
    fn new(
        points: &[Vec3],
        mut triangles: Vec<[usize; 3]>,
        bounds: Aabb,
        tolerance: f64,
    ) -> Result<Self> {
        let at = |index: usize| points[index].as_dvec3() - bounds.center().as_dvec3();
        let twice_area = |[a, b, c]: [usize; 3]| (at(b) - at(a)).cross(at(c) - at(a));
        // The largest first, since a sliver's normal is mostly rounding.
        triangles.sort_by(|&a, &b| twice_area(b).length().total_cmp(&twice_area(a).length()));

        struct Face {
            normal: DVec3,
            distance: f64,
        }
        let mut faces: Vec<Face> = Vec::new();
        let mut face_left_of = BTreeMap::new();
        for &[a, b, c] in &triangles {
            let holds = |face: &Face| {
                let off = |corner| (face.normal.dot(at(corner)) - face.distance).abs();
                [a, b, c].into_iter().all(|corner| off(corner) <= tolerance)
            };
            let face = faces.iter().position(holds).unwrap_or_else(|| {
                let normal = twice_area([a, b, c]).normalize_or(DVec3::Y);
                faces.push(Face { normal, distance: normal.dot(at(a)) });
                faces.len() - 1
            });
            face_left_of.extend([[a, b], [b, c], [c, a]].map(|edge| (edge, face)));
        }
        if faces.len() > limits::HULL_FACES {
            return Err(too_many_faces());
        }

        let is_crease = |&[a, b]: &[usize; 2]| face_left_of[&[a, b]] != face_left_of[&[b, a]];
        let creases = face_left_of.keys().copied().filter(is_crease);
        let mut corners: Vec<_> = creases.clone().map(|[from, _]| from).collect();
        corners.dedup();
        let six_volumes = triangles.iter().map(|&corners| twice_area(corners).dot(at(corners[0])));
        Ok(Self {
            corners: corners.into_iter().map(|corner| points[corner]).collect(),
            normals: faces.into_iter().map(|face| face.normal).collect(),
            edges: creases.filter(|[a, b]| a < b).map(|[a, b]| [points[a], points[b]]).collect(),
            bounds,
            volume: six_volumes.sum::<f64>() / 6.0,
        })
    }
}
