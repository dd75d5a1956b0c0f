//! The window. The mouse and the keys command the team whose half the pointer is in.

use std::{collections::HashSet, sync::Arc, time::Instant};

use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent},
    event_loop::{ActiveEventLoop, EventLoop},
    keyboard::{KeyCode, PhysicalKey},
    window::WindowId,
};
use zonelight::{
    ash::vk::PhysicalDeviceType,
    glam::{UVec2, Vec2, Vec3, Vec3Swizzles},
    standalone::{DeviceOptions, Shot, Window},
};

use crate::{
    Result, SIZE, UNITS_A_TEAM,
    battle::{Battle, STEP, Team},
    hud::Hud,
    land,
    player::{DISTANCES, Frame, Player},
};

const TITLE: &str =
    "zonelight: drag to select, Space for all, right click to march, WASD and the wheel to look";
/// After a longer frame, in seconds, the battle slows down instead of leaping ahead.
const LONGEST_FRAME: f32 = 0.25;
const STEPS_A_MINIMAP: u32 = 5;
/// Pixels round a click within which it selects.
const CLICK: f32 = 8.0;
const PANS: [([KeyCode; 2], Vec2); 4] = [
    ([KeyCode::KeyW, KeyCode::ArrowUp], Vec2::NEG_Y),
    ([KeyCode::KeyA, KeyCode::ArrowLeft], Vec2::NEG_X),
    ([KeyCode::KeyS, KeyCode::ArrowDown], Vec2::Y),
    ([KeyCode::KeyD, KeyCode::ArrowRight], Vec2::X),
];

pub fn play(events: EventLoop<()>) -> Result {
    let mut shell = Shell { session: None, outcome: Ok(()) };
    events.run_app(&mut shell)?;
    shell.outcome
}

struct Shell {
    session: Option<Session>,
    outcome: Result,
}

impl Shell {
    fn stop_on_error(&mut self, events: &ActiveEventLoop, outcome: Result) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let opened = Session::open(events).map(|session| self.session = Some(session));
        self.stop_on_error(events, opened);
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(session) = self.session.as_mut().filter(|_| !events.exiting()) else { return };
        match event {
            WindowEvent::RedrawRequested => {
                let drawn = session.frame();
                self.stop_on_error(events, drawn);
            }
            WindowEvent::CloseRequested
            | WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(KeyCode::Escape), .. },
                ..
            } => events.exit(),
            event => session.read(event),
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.session = None;
    }
}

struct Session {
    renderer: Window,
    window: Arc<winit::window::Window>,
    /// The share of the window's size at which the scene is drawn.
    scale: f32,
    battle: Battle,
    hud: Hud,
    players: [Player; 2],
    /// The team that is being commanded.
    active: Team,
    pointer: Vec2,
    /// Where the left button went down, while it is held.
    drag_start: Option<Vec2>,
    keys: HashSet<KeyCode>,
    last_frame: Instant,
    /// Seconds that the battle is behind.
    owed: f32,
    steps: u32,
}

impl Session {
    fn open(events: &ActiveEventLoop) -> Result<Self> {
        let attributes = winit::window::Window::default_attributes()
            .with_title(TITLE)
            .with_inner_size(PhysicalSize::new(SIZE.x, SIZE.y));
        let window = Arc::new(events.create_window(attributes)?);
        let renderer = Window::new(window.clone(), DeviceOptions::default())?;
        let is_software = renderer.device().info().kind == PhysicalDeviceType::CPU;
        let mut battle = Battle::new(UNITS_A_TEAM)?;
        if is_software {
            battle.spare_the_device()?;
        }
        window.request_redraw();
        Ok(Self {
            renderer,
            window,
            scale: if is_software { 0.4 } else { 1.0 },
            hud: Hud::new(&mut battle)?,
            battle,
            players: Team::BOTH.map(Player::new),
            active: Team::Blue,
            pointer: Vec2::ZERO,
            drag_start: None,
            keys: HashSet::new(),
            last_frame: Instant::now(),
            owed: 0.0,
            steps: 0,
        })
    }

    fn size(&self) -> UVec2 {
        <[u32; 2]>::from(self.window.inner_size()).into()
    }

    fn read(&mut self, event: WindowEvent) {
        let size = self.size();
        let player = &mut self.players[self.active as usize];
        match event {
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Vec2::new(position.x as f32, position.y as f32);
                if self.drag_start.is_none() {
                    self.active = Team::BOTH[usize::from(2.0 * self.pointer.x > size.x as f32)];
                }
            }
            WindowEvent::MouseInput { button: MouseButton::Left, state, .. } => {
                match state.is_pressed() {
                    true => self.drag_start = Some(self.pointer),
                    false => self.end_drag(),
                }
            }
            WindowEvent::MouseInput { button: MouseButton::Right, state, .. }
                if state.is_pressed() =>
            {
                self.battle.order(player.team, player.point_at(self.pointer, size));
            }
            WindowEvent::MouseWheel { delta, .. } => {
                let notches = match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines,
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
                };
                let [nearest, farthest] = DISTANCES;
                player.distance = (player.distance * 0.9f32.powf(notches)).clamp(nearest, farthest);
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, .. },
                ..
            } => match (key, state.is_pressed()) {
                (KeyCode::Space, true) => self.select(|_| true),
                (_, true) => _ = self.keys.insert(key),
                (_, false) => _ = self.keys.remove(&key),
            },
            WindowEvent::Focused(false) => self.keys.clear(),
            _ => {}
        }
    }

    fn end_drag(&mut self) {
        let Some(start) = self.drag_start.take() else { return };
        let size = self.size();
        let player = &mut self.players[self.active as usize];
        player.selection = None;
        if player.minimap(size).holds(start) {
            return self.look_by_minimap();
        }
        let boxed =
            Frame::between(start.min(self.pointer) - CLICK, start.max(self.pointer) + CLICK);
        self.select(|pixel| boxed.holds(pixel));
    }

    /// Selects those of the active team whose pixels pass.
    fn select(&mut self, passes: impl Fn(Vec2) -> bool) {
        let (player, size) = (&self.players[self.active as usize], self.size());
        for unit in self.battle.units.iter_mut().filter(|unit| unit.team == player.team) {
            unit.is_selected = passes(player.pixel_of(unit.feet + 0.8 * Vec3::Y, size));
        }
    }

    fn look_by_minimap(&mut self) {
        let size = self.size();
        let player = &mut self.players[self.active as usize];
        if player.minimap(size).holds(self.pointer) {
            player.focus = player.point_at(self.pointer, size).xz();
        }
    }

    fn steer(&mut self, seconds: f32) {
        let size = self.size();
        let player = &mut self.players[self.active as usize];
        let held = PANS.iter().filter(|(keys, _)| keys.iter().any(|key| self.keys.contains(key)));
        let pan = held.map(|&(_, way)| way).sum::<Vec2>() * 0.7 * player.distance * seconds;
        player.focus = (player.focus + pan).clamp(-land::SIZE / 2.0, land::SIZE / 2.0);
        match self.drag_start {
            Some(start) if player.minimap(size).holds(start) => self.look_by_minimap(),
            start => player.selection = start.map(|start| Frame::between(start, self.pointer)),
        }
    }

    fn frame(&mut self) -> Result {
        self.window.request_redraw();
        let seconds = std::mem::replace(&mut self.last_frame, Instant::now()).elapsed();
        let seconds = seconds.as_secs_f32().min(LONGEST_FRAME);
        self.steer(seconds);
        self.owed += seconds;
        while self.owed >= STEP {
            self.owed -= STEP;
            self.battle.step()?;
            self.hud.note_sightings(&self.battle);
            self.steps += 1;
            if self.steps.is_multiple_of(STEPS_A_MINIMAP) {
                self.hud.refresh_minimaps(&mut self.battle)?;
            }
        }
        self.battle.pose(self.owed / STEP)?;

        let size = self.size();
        let [left, right] = self.players.each_ref().map(Player::camera);
        let (split, overlay) = ([right], self.hud.draw(&self.battle, &self.players, size)?);
        let shot = Shot::new(left).with_split(&split).with_scale(self.scale).with_overlay(overlay);
        self.renderer.draw(&self.battle.scene, &shot, size)?;
        Ok(())
    }
}
