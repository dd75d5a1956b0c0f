//! One team's half of the screen: its camera, and the places in it.

use zonelight::{
    Camera, Projection,
    glam::{UVec2, Vec2, Vec3, Vec3Swizzles, vec2},
};

use crate::{battle::Team, land};

/// The least and greatest metres from the camera to its focus.
pub const DISTANCES: [f32; 2] = [25.0, 130.0];
/// From the focus toward the camera.
const BACK: Vec3 = Vec3::new(0.0, 0.83, 0.56);
/// Of the half's width.
const MINIMAP_SHARE: f32 = 0.34;

/// In pixels.
#[derive(Clone, Copy)]
pub struct Frame {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Frame {
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self { corner: a.min(b), size: (a - b).abs() }
    }

    pub fn holds(&self, pixel: Vec2) -> bool {
        pixel.cmpge(self.corner).all() && pixel.cmple(self.corner + self.size).all()
    }
}

pub struct Player {
    pub team: Team,
    /// The x and z that the camera looks at.
    pub focus: Vec2,
    pub distance: f32,
    /// The box that is being dragged round some units.
    pub selection: Option<Frame>,
}

impl Player {
    pub fn new(team: Team) -> Self {
        let focus = (land::CAMP - vec2(8.0, 0.0)) * team.side();
        Self { team, focus, distance: 85.0, selection: None }
    }

    pub fn camera(&self) -> Camera {
        let focus = Vec3::new(self.focus.x, 0.0, self.focus.y);
        Camera::looking_at(focus + BACK * self.distance, focus)
            .with_projection(Projection::Perspective(0.75))
            .with_near(2.0)
            .with_far(2.0 * self.distance)
            .with_view_mask(self.team.view_mask())
    }

    /// Its half of a window of `size`.
    pub fn pane(&self, size: UVec2) -> Frame {
        let size = size.as_vec2() * vec2(0.5, 1.0);
        Frame { corner: Vec2::X * size.x * self.team as u32 as f32, size }
    }

    pub fn minimap(&self, size: UVec2) -> Frame {
        let pane = self.pane(size);
        let size = land::SIZE / land::SIZE.x * pane.size.x * MINIMAP_SHARE;
        Frame { corner: pane.corner + vec2(10.0, pane.size.y - size.y - 10.0), size }
    }

    pub fn pixel_of(&self, point: Vec3, size: UVec2) -> Vec2 {
        let (camera, pane) = (self.camera(), self.pane(size));
        let in_view = camera.rotation.inverse() * (point - camera.position);
        let ndc = camera.clip_from_view(pane.size.x / pane.size.y).project_point3(in_view);
        pane.corner + (ndc.xy() * 0.5 + 0.5) * pane.size
    }

    /// The land under a pixel of its picture, or of its minimap.
    pub fn point_at(&self, pixel: Vec2, size: UVec2) -> Vec3 {
        let minimap = self.minimap(size);
        if minimap.holds(pixel) {
            return land::surface(((pixel - minimap.corner) / minimap.size - 0.5) * land::SIZE);
        }
        let (camera, pane) = (self.camera(), self.pane(size));
        let ndc = (pixel - pane.corner) / pane.size * 2.0 - 1.0;
        let view_from_clip = camera.clip_from_view(pane.size.x / pane.size.y).inverse();
        let ray = (camera.rotation * view_from_clip.project_point3(ndc.extend(1.0))).normalize();
        let mut points = (0..1200).map(|step| camera.position + ray * 0.25 * step as f32);
        let hit = points.find(|point| point.y <= land::surface(point.xz()).y);
        hit.unwrap_or(land::surface(self.focus))
    }
}
