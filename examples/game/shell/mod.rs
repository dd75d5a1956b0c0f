//! The window, and the loop: read the input, step the world, draw between the last two steps.

mod controls;
mod hud;
mod pace;
mod pen;

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    event::{StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::WindowId,
};
use zonelight::{
    DebugView, Scene,
    ash::vk::PhysicalDeviceType,
    glam::UVec2,
    standalone::{Capture, DeviceOptions, Shot, Window},
};

pub use self::hud::Hud;
use self::{
    controls::{Command, Controls},
    pace::{Clock, Governor},
};
use crate::{
    Result,
    art::{Art, Detail},
    world::{State, World},
};

/// Seconds for which a notice shows.
const NOTICE_SECONDS: f32 = 6.0;
/// How often a hidden window checks whether it is back, since not every system says so.
const HIDDEN_INTERVAL: Duration = Duration::from_millis(250);

/// Plays until the window is closed.
pub fn play(size: UVec2, options: DeviceOptions) -> Result {
    let mut builder = EventLoop::builder();
    // RenderDoc cannot capture a Wayland window.
    #[cfg(target_os = "linux")]
    if options.uses_renderdoc() {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    let events = builder.build().map_err(|_| {
        "there is no display to open a window on. Set DISPLAY or WAYLAND_DISPLAY, or pass \
         --tour DIR to write pictures of the game instead"
    })?;
    let mut shell = Shell { size, options, session: None, outcome: Ok(()) };
    events.run_app(&mut shell)?;
    shell.outcome
}

struct Shell {
    size: UVec2,
    options: DeviceOptions,
    session: Option<Session>,
    outcome: Result,
}

impl Shell {
    fn stop_on_error(&mut self, events: &ActiveEventLoop, outcome: Result) {
        if outcome.is_err() && self.outcome.is_ok() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for Shell {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.session.is_none() {
            let opened = Session::open(events, self.size, self.options);
            let outcome = opened.map(|session| self.session = Some(session));
            self.stop_on_error(events, outcome);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(session) = self.session.as_mut().filter(|_| !events.exiting()) else { return };
        if event == WindowEvent::RedrawRequested {
            let outcome = session.frame();
            return self.stop_on_error(events, outcome);
        }
        if let WindowEvent::Occluded(is_occluded) = event {
            session.is_occluded = is_occluded;
        }
        match session.controls.read(&event) {
            Some(Command::Quit) => events.exit(),
            Some(Command::Pause) => session.paused = !session.paused,
            Some(Command::Restart) => session.restart(),
            Some(Command::NextView) => session.next_view(),
            Some(Command::Capture) => session.wants_capture = true,
            None => {}
        }
    }

    fn new_events(&mut self, _: &ActiveEventLoop, cause: StartCause) {
        if let (Some(session), StartCause::ResumeTimeReached { .. }) = (&self.session, cause) {
            session.window.request_redraw();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(match &self.session {
            Some(session) if session.last_frame.is_none() => {
                ControlFlow::wait_duration(HIDDEN_INTERVAL)
            }
            _ => ControlFlow::Wait,
        });
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        // Closing the device last lets validation report anything that leaked.
        if let Some(device) = self.session.take().map(|session| session.renderer.device().clone()) {
            self.stop_on_error(events, device.close().map_err(Into::into));
        }
    }
}

struct Session {
    renderer: Window,
    window: Arc<winit::window::Window>,
    scene: Scene,
    world: World,
    /// The state one step before the world's.
    previous: State,
    art: Art,
    hud: Hud,
    controls: Controls,
    clock: Clock,
    governor: Governor,
    /// `None` while the window is hidden, when the game's time stands still.
    last_frame: Option<Instant>,
    is_occluded: bool,
    paused: bool,
    /// A place in [`DebugView::ALL`].
    view: usize,
    /// Until a frame has been drawn in it.
    is_new_view: bool,
    wants_capture: bool,
    notice: (String, Instant),
}

impl Session {
    fn open(events: &ActiveEventLoop, size: UVec2, options: DeviceOptions) -> Result<Self> {
        let attributes = winit::window::Window::default_attributes()
            .with_title("zonelight")
            .with_inner_size(PhysicalSize::new(size.x, size.y));
        let window = Arc::new(events.create_window(attributes)?);
        let mut renderer = Window::new(window.clone(), options)?;
        let is_software = renderer.device().info().kind == PhysicalDeviceType::CPU;
        let detail = if is_software { Detail::Sparing } else { Detail::Full };

        let mut scene = Scene::new();
        let world = World::new(&mut scene)?;
        let mut art = Art::new(&mut scene, &world, detail)?;
        // Pipelines are built now, so that none stalls a frame of play.
        art.pose(&mut scene, &world, &world.state, world.state.camera().position)?;
        renderer.prepare(&scene)?;
        window.request_redraw();
        Ok(Self {
            renderer,
            window,
            scene,
            previous: world.state,
            world,
            art,
            hud: Hud::new(size)?,
            controls: Controls::default(),
            clock: Clock::default(),
            governor: Governor::new(is_software),
            last_frame: None,
            is_occluded: false,
            paused: false,
            view: 0,
            is_new_view: true,
            wants_capture: false,
            notice: (String::new(), Instant::now()),
        })
    }

    fn is_hidden(&self, size: UVec2) -> bool {
        self.is_occluded
            || size.min_element() == 0
            || self.window.is_minimized() == Some(true)
            || self.renderer.is_unmapped()
    }

    fn frame(&mut self) -> Result {
        let size = UVec2::from(<[u32; 2]>::from(self.window.inner_size()));
        if self.is_hidden(size) {
            self.last_frame = None;
            return Ok(());
        }
        self.window.request_redraw();
        let last_frame = self.last_frame.replace(Instant::now());
        let seconds = last_frame.map_or(0.0, |then| then.elapsed().as_secs_f32());
        self.governor.record(seconds);
        for _ in 0..self.clock.steps(seconds) {
            self.previous = self.world.state;
            let input = self.controls.take_input();
            if !self.paused {
                self.world.step(&mut self.scene, input)?;
            }
        }

        let capture = std::mem::take(&mut self.wants_capture);
        let capture = capture.then(|| Capture::start(self.renderer.device()));
        self.draw(size)?;
        if let Some(capture) = capture {
            let mut paths = (1..).map(|number| format!("zonelight-{number}.rdc"));
            let path = paths.find(|it| !Path::new(it).exists()).unwrap_or_default();
            let saved = capture.and_then(|capture| capture.save(&path));
            self.tell(saved.map_or_else(|error| error.to_string(), |()| format!("Saved {path}")));
        }
        Ok(())
    }

    fn draw(&mut self, size: UVec2) -> Result {
        let state = self.previous.blend(&self.world.state, self.clock.share());
        let camera = state.camera();
        self.art.pose(&mut self.scene, &self.world, &state, camera.position)?;
        let (notice, since) = &self.notice;
        let notice = if since.elapsed().as_secs_f32() < NOTICE_SECONDS { notice } else { "" };
        let shot = Shot::new(camera)
            .with_debug_view(DebugView::ALL[self.view])
            .with_scale(self.governor.scale())
            .with_overlay(self.hud.draw(size, &state, self.paused, notice)?);
        self.renderer.draw(&self.scene, &shot, size)?;
        // A view that was not prepared for draws with slow, general pipelines until it is.
        if std::mem::take(&mut self.is_new_view) && self.renderer.stats().pipelines_lacking > 0 {
            self.renderer.prepare(&self.scene)?;
        }
        Ok(())
    }

    fn restart(&mut self) {
        self.world.restart();
        (self.previous, self.paused) = (self.world.state, false);
    }

    fn next_view(&mut self) {
        self.view = (self.view + 1) % DebugView::ALL.len();
        self.is_new_view = true;
        self.tell(format!("View: {}", DebugView::ALL[self.view].name()));
    }

    fn tell(&mut self, notice: String) {
        eprintln!("{notice}");
        self.notice = (notice, Instant::now());
    }
}
