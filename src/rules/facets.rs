//! A prism's walls or a hull's faces, in metres along their zone's axes. The GPU reads these rows.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use crate::scene::{Hull, Zone, ZoneShape};

#[derive(Debug, PartialEq)]
pub struct Facets {
    /// A prism's: the x and z of each wall's two ends. A hull's: each face's normal and distance,
    /// and then each corner.
    pub rows: Vec<Vec4>,
    /// How many rows are walls or faces.
    pub face_count: usize,
    /// The most that any corner moves when every face moves out by a metre.
    pub mitre: f32,
    shape: ZoneShape,
    scale: Vec3,
}

impl Facets {
    pub fn of(zone: &Zone) -> Self {
        let scale = zone.transform.scale.abs();
        let shape = zone.shape.clone();
        let mut facets = Self { rows: Vec::new(), face_count: 0, mitre: 1.0, shape, scale };
        match &zone.shape {
            ZoneShape::Prism(prism) => {
                let row = |[from, to]: [Vec2; 2]| Vec4::from((from, to)) * scale.xzxz();
                facets.rows.extend(prism.sides().map(row));
                facets.face_count = facets.rows.len();
            }
            ZoneShape::Hull(hull) => facets.add_hull(hull),
            _ => {}
        }
        facets
    }

    pub fn are_of(&self, zone: &Zone) -> bool {
        self.scale == zone.transform.scale.abs() && self.shape == zone.shape
    }

    fn add_hull(&mut self, hull: &Hull) {
        let scale = self.scale.as_dvec3();
        let corners = hull.points().iter().map(|corner| corner.as_dvec3() * scale);
        self.rows.extend(hull.normals().iter().map(|normal| {
            let normal = (normal / scale).normalize();
            let distance = corners.clone().map(|at| normal.dot(at)).fold(f64::MIN, f64::max);
            normal.extend(distance).as_vec4()
        }));
        self.face_count = self.rows.len();
        self.rows.extend(corners.map(|corner| corner.as_vec3().extend(0.0)));

        let middle = self.corners().sum::<Vec3>() / hull.points().len() as f32;
        let mitres = self.corners().map(|corner| self.mitre_at(corner, middle));
        self.mitre = mitres.fold(1.0, f32::max);
    }

    /// For any unit `axis`, a corner moves at most one over the least cosine between it and the
    /// faces there. Their mean normal is usually best, and the way from the middle always serves.
    fn mitre_at(&self, corner: Vec3, middle: Vec3) -> f32 {
        let nearness = 1e-3 * corner.distance(middle) + 1e-6 * corner.length();
        let meets = |face: &&Vec4| face.w - face.xyz().dot(corner) <= nearness;
        let normals = self.faces().iter().filter(meets).map(|face| face.xyz());
        let least_cosine = |axis: Vec3| {
            normals.clone().map(|normal| normal.dot(axis.normalize_or_zero())).fold(1.0, f32::min)
        };
        1.0 / least_cosine(normals.clone().sum()).max(least_cosine(corner - middle)).max(1e-6)
    }

    pub fn faces(&self) -> &[Vec4] {
        &self.rows[..self.face_count]
    }

    fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.rows[self.face_count..].iter().map(|corner| corner.xyz())
    }

    /// Metres to a prism's nearest wall, negative inside.
    pub fn past_polygon(&self, point: Vec2) -> f32 {
        let mut nearest = f32::MAX;
        let mut inside = false;
        for wall in self.faces() {
            let from_start = point - wall.xy();
            let along = wall.zw() - wall.xy();
            let share = (from_start.dot(along) / along.length_squared().max(1e-30)).clamp(0.0, 1.0);
            nearest = nearest.min((from_start - along * share).length_squared());
            // Whether a ray toward +x crosses it.
            let straddles = (wall.y > point.y) != (wall.w > point.y);
            inside ^= straddles && (along.perp_dot(from_start) > 0.0) == (along.y > 0.0);
        }
        if inside { -nearest.sqrt() } else { nearest.sqrt() }
    }

    /// The most metres past any of a hull's faces.
    pub fn past_planes(&self, point: Vec3) -> f32 {
        self.faces().iter().map(|face| face.xyz().dot(point) - face.w).fold(f32::MIN, f32::max)
    }

    /// A hull's farthest corner along `toward`.
    pub fn farthest(&self, toward: Vec3) -> Vec3 {
        let farthest = self.corners().max_by(|a, b| a.dot(toward).total_cmp(&b.dot(toward)));
        farthest.unwrap_or_default()
    }
}
