//! A scene's triangles, and the two questions that they answer.

use zonelight::{
    AlphaMode, Mesh, Object, Scene,
    glam::{DVec3, IVec2, Vec3, Vec3Swizzles},
};

use super::{
    Error, Options, Room,
    bvh::{Bvh, Triangle},
    field::{Field, Grid},
    lids, locate,
    places::Places,
    tiles,
};

const MOST_TRIANGLES: usize = 20_000_000;
/// How far round a point its room is first sought, in metres.
const FIRST_REACH: f32 = 50.0;
/// A room that comes this near to the end of the search, in metres, may go on past it.
const REACH_MARGIN: f32 = 8.0;

/// The surfaces of a scene that can bound a room, as they were when it was made.
pub struct Level {
    /// The triangles are measured from here, so that they keep their precision far from the origin.
    origin: DVec3,
    bvh: Result<Bvh, Error>,
}

/// An object that can bound a room.
struct Part<'a> {
    object: &'a Object,
    mesh: &'a Mesh,
    double_sided: bool,
}

impl Level {
    /// Takes every visible object, glass too, but for skinned and additive ones.
    pub fn of(scene: &Scene) -> Self {
        let parts: Vec<_> =
            scene.iter::<Object>().filter_map(|(_, object)| Part::of(scene, object)).collect();
        let origin = median_position(&parts).round().as_dvec3();
        let count: usize = parts.iter().map(|part| part.mesh.indices.len() / 3).sum();
        if count > MOST_TRIANGLES {
            return Self { origin, bvh: Err(Error::TooManyTriangles { most: MOST_TRIANGLES }) };
        }
        let mut triangles = Vec::with_capacity(count);
        parts.iter().for_each(|part| part.add_triangles(origin, &mut triangles));
        Self { origin, bvh: Ok(Bvh::new(triangles)) }
    }

    /// The room that holds `point`, or with none, every room. There is at least one.
    pub fn find(&self, point: Option<Vec3>, options: &Options) -> Result<Vec<Room>, Error> {
        let rooms = match point {
            Some(point) => vec![self.room_at(point, options)?],
            None => self.rooms(options)?,
        };
        if rooms.is_empty() { Err(Error::NoRooms) } else { Ok(rooms) }
    }

    /// The room that holds `point`, at any height.
    fn room_at(&self, point: Vec3, options: &Options) -> Result<Room, Error> {
        let bvh = self.bvh()?;
        let point = (point.as_dvec3() - self.origin).as_vec3();
        let grid = self.grid(options);
        let survey_round =
            |reach| survey(bvh, grid, &tiles::roofed_round(bvh, grid, point.xz(), reach)?, options);
        let mut places = survey_round(FIRST_REACH)?;
        let mut span = locate::span_at(bvh, &places, point)?;
        if places.reach_of(span, point.xz()) + REACH_MARGIN > FIRST_REACH {
            places = survey_round(f32::INFINITY)?;
            span = locate::span_at(bvh, &places, point)?;
        }
        Room::fit(bvh, &places, places.room_of(span)?, options, self.origin)
    }

    /// Every enclosed room, the largest first.
    fn rooms(&self, options: &Options) -> Result<Vec<Room>, Error> {
        let bvh = self.bvh()?;
        let grid = self.grid(options);
        let places = survey(bvh, grid, &tiles::roofed(bvh, grid)?, options)?;
        let fit = |room| Room::fit(bvh, &places, room, options, self.origin).ok();
        Ok((0..places.rooms.len()).filter_map(fit).collect())
    }

    fn bvh(&self) -> Result<&Bvh, Error> {
        self.bvh.as_ref().map_err(|&error| error)
    }

    fn grid(&self, options: &Options) -> Grid {
        let ceiling = options.ceiling.map(|y| (f64::from(y) - self.origin.y) as f32);
        Grid { cell: options.cell, ceiling }
    }
}

fn survey(bvh: &Bvh, grid: Grid, tiles: &[IVec2], options: &Options) -> Result<Places, Error> {
    let mut field = Field::new(bvh, grid, tiles)?;
    lids::close_holes(&mut field);
    Ok(Places::new(bvh, field, options))
}

fn median_position(parts: &[Part]) -> Vec3 {
    let position = |part: &Part| {
        let first = part.mesh.positions.first()?;
        Some(part.object.transform.transform_point3(*first))
    };
    let mut positions: Vec<_> = parts.iter().filter_map(position).collect();
    Vec3::from([0, 1, 2].map(|axis| {
        positions.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
        positions.get(positions.len() / 2).map_or(0.0, |median| median[axis])
    }))
}

impl<'a> Part<'a> {
    fn of(scene: &'a Scene, object: &'a Object) -> Option<Self> {
        let mesh = scene.get(object.mesh).ok()?;
        let material = scene.get(object.material).ok()?;
        let is_built = object.visible
            && mesh.influences.is_empty()
            && material.alpha_mode != AlphaMode::Additive;
        is_built.then_some(Self { object, mesh, double_sided: material.double_sided })
    }

    fn add_triangles(&self, origin: DVec3, triangles: &mut Vec<Triangle>) {
        let mut transform = self.object.transform;
        transform.translation = (transform.translation.as_dvec3() - origin).as_vec3a();
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        for &[a, b, c] in self.mesh.indices.as_chunks().0 {
            let indices = if is_mirrored { [a, c, b] } else { [a, b, c] };
            let corners = indices
                .map(|index| transform.transform_point3(self.mesh.positions[index as usize]));
            let triangle = Triangle { corners, double_sided: self.double_sided };
            let normal = triangle.normal();
            if normal.is_finite() && normal != Vec3::ZERO {
                triangles.push(triangle);
            }
        }
    }
}
