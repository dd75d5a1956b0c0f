//! The fly camera.

use std::{collections::HashSet, f32::consts::FRAC_PI_2, sync::Arc};

use winit::keyboard::KeyCode;
use zonelight::{
    Camera, Object, Projection, Scene,
    assets::SceneFile,
    glam::{EulerRot, Quat, Vec2, Vec3},
    limits,
};

/// Radians for each point that the pointer is dragged.
const TURN: f32 = 0.004;
/// How much quicker Shift is.
const HURRY: f32 = 4.0;
/// Points of scrolling that double the speed.
const SCROLL_TO_DOUBLE: f32 = 120.0;

pub struct Fly {
    pub camera: Camera,
    /// Metres a second.
    pub speed: f32,
    /// By their places on the keyboard, so that any layout has them in a cluster.
    pub held: HashSet<KeyCode>,
    /// Which of the file's cameras is home. `None` is its main one.
    pub home_name: Option<Arc<str>>,
    /// The view mask of the team whose sight is shown. `None` is the camera's own.
    pub team: Option<u32>,
    home: Camera,
}

impl Fly {
    /// At a speed that reaches the middle of the scene in a few seconds.
    pub fn new(home: Camera, scene: &Scene) -> Self {
        let boxes = scene.iter::<Object>().filter_map(|(handle, object)| {
            Some(scene.bounds(handle).ok()?.transformed(&object.transform))
        });
        let middle = boxes.reduce(|all, one| all.union(one)).unwrap_or_default().center();
        let speed = (middle.distance(home.position) / 3.0).max(0.5 * home.near).max(0.01);
        Self { camera: home, speed, held: HashSet::new(), home_name: None, team: None, home }
    }

    pub fn go_home(&mut self) {
        self.camera = self.home;
    }

    /// The camera to draw with.
    pub fn eye(&self) -> Camera {
        self.camera.with_view_mask(self.team.unwrap_or(self.camera.view_mask))
    }

    /// Finds its home in a file that has been reloaded, or after `home_name` has changed.
    pub fn follow(&mut self, file: &SceneFile) {
        let named = file.cameras.iter().find(|it| Some(&it.name) == self.home_name.as_ref());
        self.home_name.take_if(|_| named.is_none());
        self.set_home(named.map_or(file.camera, |it| it.camera));
    }

    /// Takes its lens, and its place too unless the camera has been flown.
    fn set_home(&mut self, home: Camera) {
        let Camera { position, rotation, .. } = self.camera;
        let was_flown = (position, rotation) != (self.home.position, self.home.rotation);
        (self.camera, self.home) = (home, home);
        if was_flown {
            (self.camera.position, self.camera.rotation) = (position, rotation);
        }
    }

    /// `drag` is in points, with y down. It levels the horizon.
    pub fn turn(&mut self, drag: Vec2) {
        if drag == Vec2::ZERO {
            return;
        }
        // The camera's right gives its heading even when it looks straight down.
        let right = self.camera.rotation * Vec3::X;
        let yaw = (-right.z).atan2(right.x) - drag.x * TURN;
        let pitch = self.camera.forward().y.clamp(-1.0, 1.0).asin() - drag.y * TURN;
        let pitch = pitch.clamp(-FRAC_PI_2, FRAC_PI_2);
        self.camera.rotation = Quat::from_euler(EulerRot::YXZ, yaw, pitch, 0.0);
    }

    /// Changes the speed, or zooms a camera that flying forward would not bring nearer.
    pub fn scroll(&mut self, points: f32) {
        let factor = (points / SCROLL_TO_DOUBLE).exp2();
        let value = match &mut self.camera.projection {
            Projection::Orthographic(height) => {
                *height /= factor;
                height
            }
            _ => {
                self.speed *= factor;
                &mut self.speed
            }
        };
        *value = value.clamp(1e-3, limits::DISTANCE);
    }

    pub fn is_flying(&self) -> bool {
        self.velocity() != Vec3::ZERO
    }

    pub fn advance(&mut self, seconds: f32) {
        let reach = Vec3::splat(limits::DISTANCE);
        let position = self.camera.position + self.velocity() * seconds;
        self.camera.position = position.clamp(-reach, reach);
    }

    fn velocity(&self) -> Vec3 {
        use KeyCode::*;
        let held = |keys: [KeyCode; 2]| f32::from(keys.iter().any(|key| self.held.contains(key)));
        let right = held([KeyD, ArrowRight]) - held([KeyA, ArrowLeft]);
        let back = held([KeyS, ArrowDown]) - held([KeyW, ArrowUp]);
        let up = held([KeyE, PageUp]) - held([KeyQ, PageDown]);
        let way = self.camera.rotation * Vec3::new(right, 0.0, back) + up * Vec3::Y;
        way.normalize_or_zero() * self.speed * HURRY.powf(held([ShiftLeft, ShiftRight]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_from_straight_down_keeps_the_heading() {
        let mut fly = Fly::new(Camera::looking_at([0.0, 9.0, 0.0], Vec3::ZERO), &Scene::new());
        fly.turn(Vec2::new(0.0, -FRAC_PI_2 / TURN));
        assert!(fly.camera.forward().abs_diff_eq(Vec3::NEG_Z, 1e-3));
        fly.turn(Vec2::new(FRAC_PI_2 / TURN, 0.0));
        assert!(fly.camera.forward().abs_diff_eq(Vec3::X, 1e-3));
    }

    #[test]
    fn a_reload_moves_only_a_camera_that_was_not_flown() {
        let mut fly = Fly::new(Camera::default(), &Scene::new());
        let moved = Camera::looking_at([5.0, 0.0, 0.0], Vec3::ZERO);
        fly.set_home(moved);
        assert_eq!(fly.camera, moved);

        fly.held.insert(KeyCode::KeyW);
        fly.advance(1.0);
        fly.set_home(Camera::default().with_far(50.0));
        assert!(fly.camera.position.abs_diff_eq(Vec3::X * (5.0 - fly.speed), 1e-4));
        assert_eq!(fly.camera.far, 50.0);
    }
}
