//! The viewer's keys, and its frame.

use std::{mem, path::PathBuf, sync::Arc, time::Instant};

use winit::{
    event::{KeyEvent, WindowEvent},
    keyboard::{KeyCode, PhysicalKey},
};
use zonelight::{
    DebugView, RenderError,
    assets::SceneFile,
    standalone::{Capture, Shot, Window},
};

use super::{Arguments, fly::Fly, gui::Gui, panel::Panel, watch::Reloads};
use crate::Result;

/// Seconds. A stall, such as a shader's first use, should not throw the camera far.
const LONGEST_STEP: f32 = 0.25;

const VIEW_KEYS: [KeyCode; 10] = {
    use KeyCode::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0]
};

pub struct Viewer {
    pub is_done: bool,
    /// While it is, nothing is drawn, and no frame is asked for.
    pub is_hidden: bool,
    window: Arc<winit::window::Window>,
    renderer: Window,
    gui: Gui,
    panel: Panel,
    fly: Fly,
    file: SceneFile,
    /// The last scene that was drawn, until a reloaded one has been.
    last_good: Option<SceneFile>,
    reloads: Reloads,
    /// Whether `prepare` has been called since `file` was loaded.
    is_prepared: bool,
    /// How many pipelines were built, and how many lacking, before the last `prepare`.
    pipeline_counts: (u32, u32),
    last_frame: Instant,
    is_occluded: bool,
    wants_capture: bool,
}

impl Viewer {
    pub fn new(
        window: Arc<winit::window::Window>,
        arguments: &Arguments,
        name: String,
        file: SceneFile,
        reloads: Reloads,
    ) -> Result<Self> {
        let options = arguments.device_options();
        let (renderer, gui) = (Window::new(window.clone(), options)?, Gui::new(&window)?);
        let device = renderer.device().info().name.clone();
        window.request_redraw();
        Ok(Self {
            is_done: false,
            is_hidden: false,
            panel: Panel::new(&gui.context, name, device, arguments.view),
            fly: Fly::new(file.camera, &file.scene),
            last_good: None,
            is_prepared: false,
            pipeline_counts: (0, 0),
            last_frame: Instant::now(),
            is_occluded: false,
            wants_capture: false,
            window,
            renderer,
            gui,
            file,
            reloads,
        })
    }

    pub fn close(self) -> Result {
        Ok(self.renderer.close()?)
    }

    pub fn wake(&self) {
        self.window.request_redraw();
    }

    pub fn handle(&mut self, event: &WindowEvent) -> Result {
        self.gui.handle(&self.window, event);
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.is_done = true,
            WindowEvent::Focused(false) => self.fly.held.clear(),
            WindowEvent::Occluded(is_occluded) => self.is_occluded = *is_occluded,
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => self.key(event),
            WindowEvent::RedrawRequested => {
                self.reload();
                let size = self.window.inner_size();
                self.is_hidden = self.is_occluded
                    || size.width.min(size.height) == 0
                    || self.window.is_minimized() == Some(true)
                    || self.renderer.is_unmapped();
                if self.is_hidden {
                    return Ok(());
                }
                self.frame(size.into())?;
            }
            _ => {}
        }
        self.window.request_redraw();
        Ok(())
    }

    fn key(&mut self, event: &KeyEvent) {
        let PhysicalKey::Code(key) = event.physical_key else { return };
        if !event.state.is_pressed() {
            self.fly.held.remove(&key);
        } else if !event.repeat && !self.gui.has_keyboard() {
            self.fly.held.insert(key);
            match key {
                KeyCode::Escape => self.is_done = true,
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

    fn reload(&mut self) {
        while let Ok(loaded) = self.reloads.try_recv() {
            match loaded {
                // An editor that writes in place empties the file first, and may stall there.
                Ok(file) if file.is_blank() => self.panel.messages.broken(file.warnings.join("\n")),
                Ok(file) => {
                    file.warnings.iter().for_each(|warning| crate::tell("warning", warning));
                    let old = self.show(file);
                    self.last_good.get_or_insert(old);
                    self.panel.messages.mended();
                }
                Err(error) => self.panel.messages.broken(error),
            }
        }
    }

    /// Returns the scene that it replaces.
    fn show(&mut self, file: SceneFile) -> SceneFile {
        self.fly.set_home(file.camera);
        self.panel.follow(&self.file, &file);
        self.is_prepared = false;
        mem::replace(&mut self.file, file)
    }

    /// Builds the pipelines for a new scene, or those that an edit has left it without.
    fn prepare(&mut self) -> std::result::Result<(), RenderError> {
        let stats = self.renderer.stats();
        let counts = (stats.pipelines_built, stats.pipelines_lacking);
        // It costs as much as a first frame, so it is not repeated if it changed nothing.
        if self.is_prepared && (stats.pipelines_lacking == 0 || counts == self.pipeline_counts) {
            return Ok(());
        }
        self.is_prepared = true;
        self.pipeline_counts = counts;
        self.renderer.prepare(&self.file.scene)
    }

    fn frame(&mut self, size: [u32; 2]) -> Result {
        let seconds = mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        let prepared = self.prepare();
        self.fly.advance(seconds.min(LONGEST_STEP));
        self.panel.advance(seconds, self.renderer.stats(), &mut self.file.scene);
        let overlay = self.gui.run(&self.window, |ui| {
            self.panel.show(ui, &mut self.file, &mut self.fly, self.renderer.stats());
        })?;
        let shot = Shot::new(self.fly.camera)
            .with_debug_view(self.panel.view)
            .with_scale(self.panel.scale)
            .with_overlay(overlay);

        let capture = mem::take(&mut self.wants_capture);
        let capture = capture.then(|| Capture::start(self.renderer.device()));
        self.window.pre_present_notify();
        let drawn = prepared.and_then(|()| self.renderer.draw(&self.file.scene, &shot, size));
        if let Some(capture) = capture {
            let path = unused_capture_path();
            match capture.and_then(|capture| capture.save(&path)) {
                Ok(()) => self.panel.messages.note(format_args!("captured {}", path.display())),
                Err(error) => self.panel.messages.refuse(error),
            }
        }

        match (drawn, self.last_good.take()) {
            (Ok(true), _) => {}
            (Ok(false), last_good) => self.last_good = last_good,
            // The file is sound, but more than this device can draw.
            (
                Err(
                    error @ (RenderError::Invalid(_)
                    | RenderError::OutOfMemory { .. }
                    | RenderError::Unsupported(_)),
                ),
                Some(last_good),
            ) => {
                self.show(last_good);
                self.panel.messages.broken(error);
            }
            (Err(error), _) => return Err(error.into()),
        }
        Ok(())
    }
}

fn unused_capture_path() -> PathBuf {
    let mut paths = (1..).map(|number| PathBuf::from(format!("zonelight-{number}.rdc")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}
