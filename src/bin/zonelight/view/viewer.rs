//! The viewer's keys, and its frame.

use std::{
    mem,
    path::PathBuf,
    sync::Arc,
    time::{Duration, Instant},
};

use winit::{
    event::{KeyEvent, WindowEvent},
    keyboard::{KeyCode, ModifiersState, PhysicalKey},
};
use zonelight::{
    DebugView, RenderError,
    standalone::{Capture, Shot, Window},
};

use super::{Arguments, fly::Fly, gui::Gui, panel::Panel, project::Project};
use crate::Result;

/// How often a hidden window checks whether it is back, since not every system says so.
const HIDDEN_INTERVAL: Duration = Duration::from_millis(250);
/// Seconds. A stall, such as a shader's first use, should not throw the camera far.
const LONGEST_STEP: f32 = 0.25;

const VIEW_KEYS: [KeyCode; 10] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0]
};

pub struct Viewer {
    pub is_done: bool,
    /// With `None`, nothing is drawn until something happens.
    pub next_frame: Option<Instant>,
    window: Arc<winit::window::Window>,
    renderer: Window,
    gui: Gui,
    panel: Panel,
    fly: Fly,
    project: Project,
    /// The project's, when the camera and the panel last followed it.
    generation: u32,
    /// How many pipelines were built, and how many lacking, before the last `prepare` for this scene.
    pipeline_counts: Option<[u32; 2]>,
    /// When the last frame began, or a key set the camera flying.
    last_frame: Instant,
    /// Of the last frame, from its start until it was submitted.
    frame_time: Duration,
    title: String,
    modifiers: ModifiersState,
    is_occluded: bool,
    wants_capture: bool,
}

pub fn title_of(project: &Project) -> String {
    let mark = if project.editor.has_unsaved_work() { "*" } else { "" };
    format!("{mark}{} - zonelight", project.name())
}

impl Viewer {
    pub fn new(
        window: Arc<winit::window::Window>,
        arguments: &Arguments,
        project: Project,
    ) -> Result<Self> {
        let options = arguments.device_options();
        let (renderer, gui) = (Window::new(window.clone(), options)?, Gui::new(&window)?);
        let device = renderer.device().info().name.clone();
        let mut fly = Fly::new(project.editor.file.camera, project.editor.scene());
        fly.home_name = arguments.camera.as_deref().map(Arc::from);
        fly.follow(&project.editor.file);
        window.request_redraw();
        Ok(Self {
            is_done: false,
            next_frame: None,
            panel: Panel::new(&gui.context, device, arguments.view),
            generation: project.generation,
            pipeline_counts: None,
            last_frame: Instant::now(),
            frame_time: Duration::ZERO,
            title: title_of(&project),
            modifiers: ModifiersState::empty(),
            is_occluded: false,
            wants_capture: false,
            window,
            renderer,
            gui,
            fly,
            project,
        })
    }

    pub fn close(self) -> Result {
        Ok(self.renderer.close()?)
    }

    pub fn wake(&self) {
        self.window.request_redraw();
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result {
        let may_show = self.gui.handle(&self.window, event);
        match event {
            WindowEvent::RedrawRequested => return self.redraw(),
            WindowEvent::Destroyed => self.is_done = true,
            WindowEvent::CloseRequested => self.is_done = self.panel.may_quit(&self.project),
            WindowEvent::Focused(false) => self.fly.held.clear(),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            WindowEvent::ModifiersChanged(modifiers) => self.modifiers = modifiers.state(),
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(event),
            _ => {}
        }
        if may_show {
            self.wake();
        }
        Ok(())
    }

    /// The keys that go by their place on the keyboard. The panel takes the rest, by their letters.
    fn key(&mut self, event: &KeyEvent) {
        let PhysicalKey::Code(key) = event.physical_key else { return };
        let is_a_command = self.modifiers.control_key() || self.modifiers.super_key();
        if !event.state.is_pressed() {
            self.fly.held.remove(&key);
        } else if !event.repeat && !is_a_command && !self.gui.has_keyboard() {
            if self.next_frame.is_none() && !self.fly.is_flying() {
                self.last_frame = Instant::now();
            }
            self.fly.held.insert(key);
            match key {
                KeyCode::Escape => self.is_done = self.panel.escape(&self.project),
                KeyCode::KeyH => self.panel.is_hidden ^= true,
                KeyCode::KeyR | KeyCode::Home => self.fly.go_home(),
                KeyCode::F12 => self.wants_capture = true,
                _ => {}
            }
            if let Some((_, &view)) = VIEW_KEYS.iter().zip(DebugView::ALL).find(|it| *it.0 == key) {
                self.panel.view = view;
            }
        }
    }

    fn redraw(&mut self) -> Result {
        self.project.advance();
        self.follow_the_project();
        let size = self.window.inner_size();
        let is_hidden = self.is_occluded
            || size.width.min(size.height) == 0
            || self.window.is_minimized() == Some(true)
            || self.renderer.is_unmapped();
        if is_hidden {
            self.next_frame = Some(Instant::now() + HIDDEN_INTERVAL);
            return Ok(());
        }

        let is_shown = self.frame(size.into())?;
        let is_unsettled = !is_shown || self.generation != self.project.generation;
        if is_unsettled || self.needs_pipelines() || self.fly.is_flying() {
            self.gui.rest = Duration::ZERO;
        }
        self.next_frame = Instant::now().checked_add(self.gui.rest);
        if self.gui.rest.is_zero() {
            self.wake();
        }
        let title = title_of(&self.project);
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        Ok(())
    }

    fn follow_the_project(&mut self) {
        if mem::replace(&mut self.generation, self.project.generation) != self.project.generation {
            self.fly.follow(&self.project.editor.file);
            self.panel.let_go();
            self.pipeline_counts = None;
        }
    }

    /// For a new scene, or one that an edit has left without some.
    fn needs_pipelines(&self) -> bool {
        let stats = self.renderer.stats();
        // Preparing costs as much as a first frame, so it is not repeated if it changed nothing.
        self.pipeline_counts.is_none_or(|counts| {
            stats.pipelines_lacking > 0
                && counts != [stats.pipelines_built, stats.pipelines_lacking]
        })
    }

    fn prepare(&mut self) -> std::result::Result<(), RenderError> {
        if !self.needs_pipelines() {
            return Ok(());
        }
        let stats = self.renderer.stats();
        self.pipeline_counts = Some([stats.pipelines_built, stats.pipelines_lacking]);
        self.renderer.prepare(self.project.editor.scene())
    }

    /// Returns whether it was shown.
    fn frame(&mut self, size: [u32; 2]) -> Result<bool> {
        let started = Instant::now();
        let since_the_last = started - mem::replace(&mut self.last_frame, started);
        self.fly.advance(since_the_last.as_secs_f32().min(LONGEST_STEP));
        let took = if self.gui.rest.is_zero() { since_the_last } else { self.frame_time };
        self.panel.advance(took.as_secs_f32(), self.renderer.stats(), &mut self.project.editor);
        let prepared = self.prepare();
        self.gui.run(&self.window, |ui| {
            self.panel.show(ui, &mut self.project, &mut self.fly, self.renderer.stats());
        })?;
        self.is_done |= self.panel.has_quit;
        let shot = Shot::new(self.fly.eye())
            .with_debug_view(self.panel.view)
            .with_scale(self.panel.picture.scale)
            .with_overlay(&self.gui.overlay);

        let capture = mem::take(&mut self.wants_capture);
        let capture = capture.then(|| Capture::start(self.renderer.device()));
        self.window.pre_present_notify();
        let drawn =
            prepared.and_then(|()| self.renderer.draw(self.project.editor.scene(), &shot, size));
        self.frame_time = started.elapsed();
        if let Some(capture) = capture {
            let (path, messages) = (unused_capture_path(), &mut self.project.messages);
            match capture.and_then(|capture| capture.save(&path)) {
                Ok(()) => messages.note(format_args!("captured {}", path.display())),
                Err(error) => messages.refuse(error),
            }
            self.gui.rest = Duration::ZERO;
        }

        match drawn {
            Ok(true) => self.project.has_been_drawn(),
            Ok(false) => return Ok(false),
            Err(error) => return self.recover_from(error).map(|()| false),
        }
        Ok(true)
    }

    /// From a reload or an edit that is sound, but more than this device can draw.
    fn recover_from(&mut self, error: RenderError) -> Result {
        use RenderError::{Invalid, OutOfMemory, Unsupported};
        let is_of_the_scene = matches!(error, Invalid(_) | OutOfMemory { .. } | Unsupported(_));
        if is_of_the_scene && self.project.fall_back() {
            self.project.messages.broken(error);
        } else if is_of_the_scene && self.project.editor.can_undo() {
            self.project.undo()?;
            self.project.messages.refuse(format_args!("{error}; the last edit is undone"));
        } else {
            if self.project.editor.has_unsaved_work() {
                self.project.attempt(Project::save_a_copy);
            }
            return Err(error.into());
        }
        Ok(())
    }
}

fn unused_capture_path() -> PathBuf {
    let mut paths = (1..).map(|number| PathBuf::from(format!("zonelight-{number}.rdc")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}
