//! Zones, and the default zone.

use zonelight::{
    DefaultZone, Hull, Prism, Probes, Transform, Zone, ZoneShape,
    glam::{Vec2, Vec3},
};

use super::{
    item::{self, Description},
    loans::{self, Lender},
    look::ZlLook,
};
use crate::prelude::*;

/// The region that a zone fills.
#[derive(Clone, Copy, Default, PartialEq, Eq, Zeroable)]
#[repr(transparent)]
pub struct ZlZoneShape(pub u32);

impl ZlZoneShape {
    /// Its `bounds`.
    pub const BOX: ZlZoneShape = ZlZoneShape(0);
    /// The ellipsoid within its bounds.
    pub const SPHERE: ZlZoneShape = ZlZoneShape(1);
    /// The cylinder about y within its bounds.
    pub const CYLINDER: ZlZoneShape = ZlZoneShape(2);
    /// `prism_points`, from `bounds.min.y` up to `bounds.max.y`.
    pub const PRISM: ZlZoneShape = ZlZoneShape(3);
    /// The convex hull of `hull_points`. It sets the bounds.
    pub const HULL: ZlZoneShape = ZlZoneShape(4);
}

/// A grid of light probes. It does nothing until `zl_scene_apply_bake` fills it.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlProbes {
    /// The most metres from one probe to the next.
    pub spacing: f32,
    /// Paths traced from each.
    pub rays: u32,
    /// From 0, which shows the first bake, to 1, which shows the second.
    pub fade: f32,
}

twins!(ZlProbes, Probes = Probes::default(), {
    spacing,
    rays,
    fade,
});

/// A region with its own look. Where zones overlap, the higher priority wins, then the smaller
/// volume, and then the one added first.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlZone {
    pub size: u32,
    /// Optional.
    pub name: *const c_char,
    /// Places `bounds` in the world.
    pub transform: ZlTransform,
    /// In the zone's own space.
    pub bounds: ZlBox,
    pub shape: ZlZoneShape,
    /// The x and z of a simple polygon, in either winding.
    pub prism_points: *const ZlVec2,
    pub hull_points: *const ZlVec3,
    /// Of whichever list the shape reads.
    pub point_count: usize,
    pub priority: i32,
    pub enabled: ZlBool,
    /// While the camera is in it, its ambient, fog and texture replace every object's.
    pub overrides: ZlBool,
    /// Fades the ambient along its z, between the neighbours at those two faces.
    pub gradient: ZlBool,
    /// Keeps ground fog out, and lamps uncut by the mask.
    pub sheltered: ZlBool,
    /// How much the light mask applies to its surfaces, 0 to 1.
    pub mask_strength: f32,
    /// Metres past its surface over which it fades out.
    pub blend: f32,
    pub has_blend_faces: ZlBool,
    /// On a box, in place of `blend`: -x, +x, -y, +y, -z and +z.
    pub blend_faces: [f32; 6],
    /// Moves its fades inside its shape.
    pub blend_inward: ZlBool,
    /// Takes the fog of the zone round its centre.
    pub inherit_fog: ZlBool,
    /// Only objects that share a bit of this can lie in it.
    pub zone_mask: u32,
    /// Projects its cube's reflections onto its box.
    pub parallax: ZlBool,
    pub has_probes: ZlBool,
    pub probes: ZlProbes,
    pub has_capture_at: ZlBool,
    /// The point in its own space from which a bake draws its cube.
    pub capture_at: ZlVec3,
    pub look: ZlLook,
}

fields!(ZlZone, Zone {
    transform,
    bounds,
    priority,
    enabled,
    overrides as r#override,
    gradient,
    sheltered,
    mask_strength,
    blend,
    blend_faces if has_blend_faces,
    blend_inward,
    inherit_fog,
    zone_mask,
    parallax,
    probes if has_probes,
    capture_at if has_capture_at,
    look,
});

/// What holds outside every zone.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct ZlDefaultZone {
    pub size: u32,
    /// Draws the look's cube as the sky.
    pub sky: ZlBool,
    /// It takes no 3D texture.
    pub look: ZlLook,
}

twins!(ZlDefaultZone, DefaultZone = DefaultZone::default(), {
    sky,
    look,
});

growable!(ZlZone, ZlDefaultZone);

fn blank() -> Zone {
    Zone::new(Transform::default(), [20.0; 3])
}

impl Default for ZlZone {
    fn default() -> Self {
        item::describe_default(&blank())
    }
}

impl Description for ZlZone {
    type Item = Zone;

    fn describe(zone: &Zone, lender: &Lender<'_>) -> Self {
        let mut this = Self::with_fields_of(zone);
        this.name = lender.name(zone.name.as_deref());
        this.shape = match &zone.shape {
            ZoneShape::Box => ZlZoneShape::BOX,
            ZoneShape::Sphere => ZlZoneShape::SPHERE,
            ZoneShape::Cylinder => ZlZoneShape::CYLINDER,
            ZoneShape::Prism(prism) => {
                this.prism_points = loans::first(prism.points());
                this.point_count = prism.points().len();
                ZlZoneShape::PRISM
            }
            ZoneShape::Hull(hull) => {
                this.hull_points = loans::first(hull.points());
                this.point_count = hull.points().len();
                ZlZoneShape::HULL
            }
            other => unreachable!("{other:?} has no ZlZoneShape"),
        };
        this
    }

    unsafe fn build(&self, old: Option<&Zone>) -> Result<Zone> {
        let mut zone = old.cloned().unwrap_or_else(blank);
        let old_probes = zone.probes.take();
        self.copy_to(&mut zone)?;
        item::set_name(&mut zone.name, self.name)?;
        zone.shape = self.shape(zone.shape)?;
        // C cannot describe what was baked, so that stays.
        if let (Some(new), Some(mut kept)) = (&mut zone.probes, old_probes) {
            self.probes.copy_to(&mut kept)?;
            *new = kept;
        }
        Ok(zone)
    }
}

impl ZlZone {
    /// It keeps `old` if that is the same, since a prism or a hull is slow to build.
    unsafe fn shape(&self, old: ZoneShape) -> Result<ZoneShape> {
        Ok(match self.shape {
            ZlZoneShape::BOX => ZoneShape::Box,
            ZlZoneShape::SPHERE => ZoneShape::Sphere,
            ZlZoneShape::CYLINDER => ZoneShape::Cylinder,
            ZlZoneShape::PRISM => {
                let points = pointers::array(self.prism_points, self.point_count, "prism_points")?;
                let points: &[Vec2] = bytemuck::cast_slice(points);
                let heights = [self.bounds.min.y, self.bounds.max.y];
                match &old {
                    ZoneShape::Prism(it) if it.points() == points && it.heights() == heights => old,
                    _ => Prism::new(points.iter().copied(), heights)?.into(),
                }
            }
            ZlZoneShape::HULL => {
                let points = pointers::array(self.hull_points, self.point_count, "hull_points")?;
                let points: &[Vec3] = bytemuck::cast_slice(points);
                match &old {
                    ZoneShape::Hull(hull) if hull.points() == points => old,
                    _ => Hull::new(points.iter().copied())?.into(),
                }
            }
            ZlZoneShape(other) => return Err(no_such::<ZlZoneShape>(other)),
        })
    }
}

/// A box 20 m across about the origin, with a dim grey ambient and distant black fog.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_zone_init(zone: *mut ZlZone, size: usize) -> ZlStatus {
    growable::init(zone, size)
}

/// Adds a zone. `id` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_add_zone(
    scene: ZlScene,
    zone: *const ZlZone,
    id: *mut ZlId,
) -> ZlStatus {
    item::add(scene, zone, id)
}

/// Reads a zone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_zone(
    scene: ZlScene,
    id: ZlId,
    zone: *mut ZlZone,
    size: usize,
) -> ZlStatus {
    item::get(scene, id, zone, size)
}

/// Changes a zone, which keeps its id. It keeps its baked probes too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_replace_zone(
    scene: ZlScene,
    id: ZlId,
    zone: *const ZlZone,
) -> ZlStatus {
    item::replace(scene, id, zone)
}

/// Black ambient and black fog.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_default_zone_init(
    default_zone: *mut ZlDefaultZone,
    size: usize,
) -> ZlStatus {
    growable::init(default_zone, size)
}

/// Reads what holds outside every zone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_get_default_zone(
    scene: ZlScene,
    default_zone: *mut ZlDefaultZone,
    size: usize,
) -> ZlStatus {
    entry(|| {
        let destination = Destination::new(default_zone, size)?;
        destination.write(Twin::from_rust(scene.read()?.default_zone()))
    })
}

/// Sets what holds outside every zone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn zl_scene_set_default_zone(
    scene: ZlScene,
    default_zone: *const ZlDefaultZone,
) -> ZlStatus {
    entry(|| {
        let zone = growable::read(default_zone, "default_zone")?.to_rust()?;
        Ok(scene.write()?.edit()?.set_default_zone(zone)?)
    })
}
