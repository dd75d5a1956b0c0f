//! Moves the world's origin, so that a player far from it keeps an `f32`'s precision.

use glam::{DVec3, Vec2, Vec3};

use super::{
    DefaultZone, Ground, Group, Light, LightMask, Object, Relief, Scene, Shape, Wall, Zone,
    changes::ChangeLog, check, error::Result, limits::DISTANCE, table::Table,
};

/// One number of an item that lies along a world axis.
struct Coordinate<'a> {
    /// 0 for x, to 2 for z.
    axis: usize,
    value: &'a mut f32,
}

/// Anything that has a place in the world.
trait Located {
    /// The most coordinates that one has.
    const COUNT: usize;

    fn coordinates(&mut self) -> impl Iterator<Item = Coordinate<'_>>;
}

fn xyz(point: &mut [f32; 3]) -> impl Iterator<Item = Coordinate<'_>> {
    point.iter_mut().enumerate().map(|(axis, value)| Coordinate { axis, value })
}

fn xz(point: &mut Vec2) -> [Coordinate<'_>; 2] {
    [Coordinate { axis: 0, value: &mut point.x }, Coordinate { axis: 2, value: &mut point.y }]
}

fn y(value: &mut f32) -> Coordinate<'_> {
    Coordinate { axis: 1, value }
}

impl Located for Object {
    const COUNT: usize = 3;

    fn coordinates(&mut self) -> impl Iterator<Item = Coordinate<'_>> {
        xyz(self.transform.translation.as_mut())
    }
}

impl Located for Group {
    const COUNT: usize = 3;

    fn coordinates(&mut self) -> impl Iterator<Item = Coordinate<'_>> {
        xyz(self.transform.translation.as_mut())
    }
}

impl Located for Zone {
    const COUNT: usize = 3;

    fn coordinates(&mut self) -> impl Iterator<Item = Coordinate<'_>> {
        xyz(self.transform.position.as_mut())
    }
}

impl Located for Light {
    const COUNT: usize = 3;

    fn coordinates(&mut self) -> impl Iterator<Item = Coordinate<'_>> {
        let position: Option<&mut Vec3> = (!self.is_directional()).then_some(&mut self.position);
        position.into_iter().flat_map(|position| xyz(position.as_mut()))
    }
}

impl Located for Shape {
    const COUNT: usize = 2;

    fn coordinates(&mut self) -> impl Iterator<Item = Coordinate<'_>> {
        xz(&mut self.position).into_iter()
    }
}

impl Located for Wall {
    const COUNT: usize = 4;

    fn coordinates(&mut self) -> impl Iterator<Item = Coordinate<'_>> {
        xz(&mut self.from).into_iter().chain(xz(&mut self.to))
    }
}

impl Located for Ground {
    const COUNT: usize = 3;

    fn coordinates(&mut self) -> impl Iterator<Item = Coordinate<'_>> {
        let center = match &mut self.relief {
            Relief::Map(map) => Some(&mut map.center),
            Relief::Flat | Relief::Baked(_) => None,
        };
        [y(&mut self.height)].into_iter().chain(center.into_iter().flat_map(xz))
    }
}

impl Located for LightMask {
    const COUNT: usize = 6 + Ground::COUNT;

    fn coordinates(&mut self) -> impl Iterator<Item = Coordinate<'_>> {
        let explored = self.explored.iter_mut().flat_map(|explored| xz(&mut explored.center));
        let heights = self.heights.iter_mut().flatten().map(y);
        let ground = self.ground.iter_mut().flat_map(Ground::coordinates);
        xz(&mut self.center).into_iter().chain(explored).chain(heights).chain(ground)
    }
}

/// Its own y is the world's.
impl Located for DefaultZone {
    const COUNT: usize = 2;

    fn coordinates(&mut self) -> impl Iterator<Item = Coordinate<'_>> {
        let band = self.look.height_fog.iter_mut().map(|band| y(&mut band.level));
        band.chain(self.look.haze.iter_mut().map(|haze| y(&mut haze.level)))
    }
}

/// Where the last shift found each coordinate, from the first origin and before it was rounded. So
/// what is left far behind is exactly where it was when the origin comes back. Each is by slot.
#[derive(Debug, Default)]
pub struct Anchors {
    objects: Vec<f64>,
    groups: Vec<f64>,
    zones: Vec<f64>,
    lights: Vec<f64>,
    masks: Vec<f64>,
    shapes: Vec<f64>,
    walls: Vec<f64>,
    ground: Vec<f64>,
    default_zone: Vec<f64>,
}

/// A coordinate from the first origin. Its `last` anchor holds, unless it has moved since.
fn anchored(value: f32, origin: f64, last: f64) -> f64 {
    let has_stayed = (last - origin) as f32 == value;
    // A plain sum would lose the sign of a zero, which a bake's hashes see.
    if has_stayed { last } else { f64::from(value) - (0.0 - origin) }
}

/// One walk over a scene's coordinates.
struct Shift {
    from: DVec3,
    to: DVec3,
    /// If not, it only measures.
    writes: bool,
    /// Metres from the new origin, along any axis, of what is now within the limit.
    farthest: f32,
}

impl Shift {
    fn table<T: Located>(&mut self, table: &mut Table<T>, anchors: &mut Vec<f64>) {
        for (slot, item) in table.iter_unjournalled() {
            self.item(item, slot, anchors);
        }
    }

    fn item<T: Located>(&mut self, item: &mut T, slot: u32, anchors: &mut Vec<f64>) {
        let first = slot as usize * T::COUNT;
        anchors.resize(anchors.len().max(first + T::COUNT), f64::NAN);
        for (Coordinate { axis, value }, anchor) in item.coordinates().zip(&mut anchors[first..]) {
            *anchor = anchored(*value, self.from[axis], *anchor);
            let shifted = (*anchor - self.to[axis]) as f32;
            // A storey's heights may be endless.
            if value.abs() <= DISTANCE {
                self.farthest = self.farthest.max(shifted.abs());
            }
            if self.writes {
                *value = shifted;
            }
        }
    }
}

impl Scene {
    /// Where the present origin lies from the first: the sum of every
    /// [shift](Self::shift_origin).
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// Moves the origin by `by` metres, so that every position in the scene becomes that much less.
    /// Take the same from your cameras, and from any bounds of your own.
    ///
    /// The picture, the explored maps, motion vectors and the queries carry on as they were. The
    /// next frame uploads every transform, and draws every shadow map and canvas again. It is
    /// refused if it would leave anything past [`limits::DISTANCE`](super::limits::DISTANCE).
    ///
    /// ```
    /// use zonelight::{Light, Scene};
    ///
    /// let mut scene = Scene::new();
    /// let lamp = scene.add(Light::point([0.01, 2.0, 0.0]))?;
    /// scene.shift_origin([300_000.0, 0.0, 0.0])?;
    /// assert_eq!(scene.get(lamp)?.position.x, -300_000.0);
    /// scene.shift_origin([-300_000.0, 0.0, 0.0])?;
    /// assert_eq!(scene.get(lamp)?.position.x, 0.01);
    /// # Ok::<(), zonelight::SceneError>(())
    /// ```
    pub fn shift_origin(&mut self, by: impl Into<DVec3>) -> Result {
        let by = by.into();
        let to = self.origin + by;
        check::that(to.is_finite(), "by", by.to_array(), "finite")?;
        let mut shift = Shift { from: self.origin, to, writes: false, farthest: 0.0 };
        self.walk(&mut shift);
        let allowed = format_args!("one that leaves everything within {DISTANCE} m of the origin");
        check::that(shift.farthest <= DISTANCE, "by", by.to_array(), allowed)?;

        self.walk(&mut Shift { writes: true, ..shift });
        self.origin = to;
        mark_all(self.objects.end(), &mut self.moves);
        mark_all(self.groups.end(), &mut self.groups.changes);
        mark_all(self.zones.end(), &mut self.zones.changes);
        mark_all(self.lights.end(), &mut self.lights.changes);
        mark_all(self.masks.end(), &mut self.masks.changes);
        mark_all(self.shapes.end(), &mut self.shapes.changes);
        mark_all(self.walls.end(), &mut self.walls.changes);
        Ok(())
    }

    /// A zone as it stands from the first origin.
    #[cfg(feature = "bake")]
    pub(crate) fn unshifted_zone(&self, id: super::ZoneId) -> Zone {
        let mut zone = self.zones[id].clone();
        let first = id.slot as usize * Zone::COUNT;
        for Coordinate { axis, value } in zone.coordinates() {
            let last = self.anchors.zones.get(first + axis).copied().unwrap_or(f64::NAN);
            *value = anchored(*value, self.origin[axis], last) as f32;
        }
        zone
    }

    fn walk(&mut self, shift: &mut Shift) {
        let anchors = &mut self.anchors;
        shift.table(&mut self.objects, &mut anchors.objects);
        shift.table(&mut self.groups, &mut anchors.groups);
        shift.table(&mut self.zones, &mut anchors.zones);
        shift.table(&mut self.lights, &mut anchors.lights);
        shift.table(&mut self.masks, &mut anchors.masks);
        shift.table(&mut self.shapes, &mut anchors.shapes);
        shift.table(&mut self.walls, &mut anchors.walls);
        shift.item(&mut self.ground, 0, &mut anchors.ground);
        shift.item(&mut self.default_zone, 0, &mut anchors.default_zone);
    }
}

fn mark_all(end: u32, journal: &mut ChangeLog) {
    (0..end).for_each(|slot| journal.mark(slot));
}
