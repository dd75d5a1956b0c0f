//! What a click in the picture adds: a zone, a light, a drawn prism or a wall.

use egui::{Painter, Pos2};
use zonelight::{
    Light, Prism, Queries, Transform, Wall, Zone, ZoneShape,
    glam::{Vec2, Vec3, Vec3Swizzles},
};

use super::{
    edit::{
        Editor, Id,
        tidy::{self, Snap},
    },
    handles,
    lens::Lens,
    theme,
};
use crate::Result;

/// Metres.
const ZONE_SIZE: Vec3 = Vec3::new(4.0, 3.0, 4.0);
/// Metres by which a new zone passes the surface that was clicked, so that it holds it.
const SINK: f32 = 0.05;
/// Metres from the surface that was clicked.
const LAMP_CLEARANCE: f32 = 1.0;
const SPOT_CLEARANCE: f32 = 2.5;
/// Candela.
const LAMP_INTENSITY: f32 = 8.0;
const SPOT_INTENSITY: f32 = 30.0;
/// Lux.
const SUN_INTENSITY: f32 = 3.0;
/// Metres ahead of the camera, for a click on the sky.
const IN_THE_AIR: f32 = 10.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tool {
    Box,
    Sphere,
    Cylinder,
    Prism,
    Room,
    Lamp,
    Spot,
    Sun,
    Walls { mask: Id },
}

impl Tool {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Box | Self::Sphere | Self::Cylinder => "Click where the zone is to stand.",
            Self::Prism => "Click each corner on the floor, and then the first again.",
            Self::Room => "Click inside a room.",
            Self::Lamp | Self::Spot => "Click the surface that it is to light.",
            Self::Sun => "Click where its light is to fall, as seen from the sun.",
            Self::Walls { .. } => "Click along the walls. Enter ends them.",
        }
    }
}

/// The surface under the pointer. Failing that it is the ground, or a point in the air.
#[derive(Debug, Clone, Copy)]
pub struct Spot {
    pub point: Vec3,
    pub normal: Vec3,
}

impl Spot {
    pub fn under(at: Pos2, lens: &Lens, editor: &Editor) -> Self {
        let (ray, scene) = (lens.ray(at), editor.scene());
        match ray.cast(scene, Queries::new().of(scene), lens.camera.view_mask) {
            Some(hit) => Self { point: hit.point, normal: hit.normal },
            None => {
                let on_ground = ray.on_plane(Vec3::Y * scene.ground().height, Vec3::Y);
                Self { point: on_ground.unwrap_or(ray.ahead(IN_THE_AIR)), normal: Vec3::Y }
            }
        }
    }

    pub fn clear_by(self, metres: f32) -> Vec3 {
        Snap::FINE.point(self.point + self.normal * metres)
    }
}

#[derive(Default)]
pub struct Tools {
    in_hand: Option<Tool>,
    /// Clicked so far, for a prism or for walls.
    corners: Vec<Vec3>,
}

impl Tools {
    pub fn in_hand(&self) -> Option<Tool> {
        self.in_hand
    }

    pub fn take(&mut self, tool: Option<Tool>) {
        *self = Self { in_hand: tool, corners: Vec::new() };
    }

    /// Takes it, or puts it down if it is in hand.
    pub fn toggle(&mut self, tool: Tool) {
        self.take((self.in_hand != Some(tool)).then_some(tool));
    }

    /// Returns the point whose room is to be found, for that tool.
    pub fn click(
        &mut self,
        at: Pos2,
        snap: Snap,
        lens: &Lens,
        editor: &mut Editor,
    ) -> Result<Option<Vec3>> {
        let Some(tool) = self.in_hand else { return Ok(None) };
        let spot = Spot::under(at, lens, editor);
        if !matches!(tool, Tool::Prism | Tool::Walls { .. }) {
            self.take(None);
        }
        match tool {
            Tool::Room => return Ok(Some(spot.clear_by(2.0 * SINK))),
            Tool::Box => add_zone(editor, spot, ZoneShape::Box),
            Tool::Sphere => add_zone(editor, spot, ZoneShape::Sphere),
            Tool::Cylinder => add_zone(editor, spot, ZoneShape::Cylinder),
            Tool::Lamp => editor
                .add(Light::point(spot.clear_by(LAMP_CLEARANCE)).with_intensity(LAMP_INTENSITY)),
            Tool::Spot => {
                let light =
                    Light::spot(spot.clear_by(SPOT_CLEARANCE), Snap::FINE.point(-spot.normal));
                editor.add(light.with_intensity(SPOT_INTENSITY))
            }
            Tool::Sun => {
                let sun = Light::directional(Snap::FINE.point(lens.ray(at).direction()));
                editor.add(sun.with_intensity(SUN_INTENSITY).with_shadows(true))
            }
            Tool::Prism => self.add_corner(at, spot, snap, lens, editor),
            Tool::Walls { mask } => self.add_wall(mask, snap.point(spot.point), editor),
        }?;
        Ok(None)
    }

    fn add_corner(
        &mut self,
        at: Pos2,
        spot: Spot,
        snap: Snap,
        lens: &Lens,
        editor: &mut Editor,
    ) -> Result {
        let first = self.corners.first().and_then(|&first| lens.point(first));
        if first.is_some_and(|first| first.distance(at) <= handles::REACH) {
            return self.finish(editor);
        }
        let corner = self.level_with_the_first(at, lens).unwrap_or(spot.point);
        self.corners.push(snap.point(corner).with_y(Snap::FINE.length(corner.y)));
        Ok(())
    }

    /// So that furniture in the way does not catch a corner.
    fn level_with_the_first(&self, at: Pos2, lens: &Lens) -> Option<Vec3> {
        lens.ray(at).on_plane(*self.corners.first()?, Vec3::Y)
    }

    fn add_wall(&mut self, mask: Id, end: Vec3, editor: &mut Editor) -> Result {
        let start = std::mem::replace(&mut self.corners, vec![end]).pop();
        let start = start.filter(|start| start.xz() != end.xz());
        start.map_or(Ok(()), |start| editor.add_wall(mask, Wall::new(start.xz(), end.xz())))
    }

    /// For an undo. Returns whether that was all of it, as it is for a prism that is being drawn.
    pub fn take_back_a_corner(&mut self) -> bool {
        self.corners.pop().is_some() && self.in_hand == Some(Tool::Prism)
    }

    /// Closes a prism, and puts the tool down. A prism that is refused can still be drawn on.
    pub fn finish(&mut self, editor: &mut Editor) -> Result {
        if let (Some(Tool::Prism), Some(&first)) = (self.in_hand, self.corners.first()) {
            let from_first = |corner: &Vec3| -> Vec2 { tidy::cleaned(*corner - first).xz() };
            let prism = Prism::new(self.corners.iter().map(from_first), [-SINK, ZONE_SIZE.y])?;
            let name = editor.unused_name("prism");
            editor.add(Zone::shaped(Transform::at(first), prism).with_name(name))?;
        }
        self.take(None);
        Ok(())
    }

    /// What has been drawn so far, and the line to the pointer.
    pub fn paint(&self, painter: &Painter, pointer: Option<Pos2>, lens: &Lens) {
        let next = pointer.and_then(|at| self.level_with_the_first(at, lens));
        let corners: Vec<_> = self.corners.iter().copied().chain(next).collect();
        let sides: Vec<_> = corners.array_windows().copied().collect();
        handles::lines(painter, lens, &sides, 2.0, theme::AMBER);
        for corner in self.corners.iter().filter_map(|&corner| lens.point(corner)) {
            painter.circle_filled(corner, 4.5, theme::AMBER);
        }
    }
}

/// It stands against the surface. A sphere is centred on it.
fn add_zone(editor: &mut Editor, spot: Spot, shape: ZoneShape) -> Result {
    let (size, clearance) = match shape {
        ZoneShape::Sphere => (Vec3::splat(ZONE_SIZE.x), 0.0),
        _ => (ZONE_SIZE, spot.normal.abs().dot(ZONE_SIZE) / 2.0 - SINK),
    };
    let zone = Zone::new(Transform::at(spot.clear_by(clearance)), size);
    editor.add(zone.with_name(editor.unused_name(shape.name())).with_shape(shape))
}
