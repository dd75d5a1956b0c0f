//! Turns the window's events into commands, and into each step's input.

use std::collections::HashSet;

use winit::{
    event::WindowEvent,
    keyboard::{KeyCode, PhysicalKey},
};
use zonelight::glam::Vec2;

use crate::world::{Input, STEP};

/// Radians a second.
const KEY_TURN: f32 = 2.0;
/// Radians a pixel.
const MOUSE_TURN: f32 = 0.005;

pub enum Command {
    Quit,
    Pause,
    Restart,
    NextView,
    Capture,
}

#[derive(Default)]
pub struct Controls {
    held: HashSet<KeyCode>,
    /// Pressed since the last step, so that a tap within one slow frame still counts.
    tapped: HashSet<KeyCode>,
    cursor: Vec2,
    is_dragging: bool,
    /// Pixels since the last step.
    dragged: Vec2,
}

impl Controls {
    pub fn read(&mut self, event: &WindowEvent) -> Option<Command> {
        match event {
            WindowEvent::CloseRequested => return Some(Command::Quit),
            WindowEvent::Focused(false) => *self = Self { cursor: self.cursor, ..Self::default() },
            WindowEvent::MouseInput { state, .. } => self.is_dragging = state.is_pressed(),
            WindowEvent::CursorMoved { position, .. } => {
                let cursor = Vec2::new(position.x as f32, position.y as f32);
                if self.is_dragging {
                    self.dragged += cursor - self.cursor;
                }
                self.cursor = cursor;
            }
            WindowEvent::KeyboardInput { event, .. } if !event.repeat => {
                let PhysicalKey::Code(key) = event.physical_key else { return None };
                if event.state.is_pressed() {
                    return self.press(key);
                }
                self.held.remove(&key);
            }
            _ => {}
        }
        None
    }

    fn press(&mut self, key: KeyCode) -> Option<Command> {
        self.held.insert(key);
        self.tapped.insert(key);
        match key {
            KeyCode::Escape => Some(Command::Quit),
            KeyCode::KeyP => Some(Command::Pause),
            KeyCode::KeyR => Some(Command::Restart),
            KeyCode::KeyV => Some(Command::NextView),
            KeyCode::F12 => Some(Command::Capture),
            _ => None,
        }
    }

    pub fn take_input(&mut self) -> Input {
        use KeyCode::*;
        let tapped = std::mem::take(&mut self.tapped);
        let is_down = |key: &KeyCode| self.held.contains(key) || tapped.contains(key);
        let axis = |less: &[KeyCode], more: &[KeyCode]| {
            f32::from(more.iter().any(is_down)) - f32::from(less.iter().any(is_down))
        };
        let walk = Vec2::new(axis(&[KeyA], &[KeyD]), axis(&[KeyS, ArrowDown], &[KeyW, ArrowUp]));
        let turn = axis(&[KeyE, ArrowRight], &[KeyQ, ArrowLeft]) * KEY_TURN * STEP;
        Input {
            walk: walk.normalize_or_zero(),
            look: Vec2::X * turn - std::mem::take(&mut self.dragged) * MOUSE_TURN,
            act: is_down(&Space),
        }
    }
}
