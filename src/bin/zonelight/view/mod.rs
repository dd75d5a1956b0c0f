//! `zonelight view`: a scene in a window, with a fly camera and a panel that explains it.

mod fly;
mod gui;
mod panel;
mod pick;
mod verdict;
mod viewer;
mod watch;

use std::{path::PathBuf, sync::Arc, time::Duration};

use winit::{
    application::ApplicationHandler,
    dpi::{LogicalSize, PhysicalSize, Size},
    event::{StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop},
    window::{Window, WindowId},
};
use zonelight::{DebugView, assets::SceneFile, glam::UVec2, standalone::DeviceOptions};

use self::{viewer::Viewer, watch::Reloads};
use crate::Result;

/// How often a hidden window checks whether it is back, since not every system says so.
const HIDDEN_INTERVAL: Duration = Duration::from_millis(250);

#[derive(clap::Args)]
pub struct Arguments {
    /// A .toml, .gltf or .glb file.
    scene: PathBuf,
    /// Pixels, in place of 1280x720.
    #[arg(long, value_name = "WxH", value_parser = crate::parse_size)]
    size: Option<UVec2>,
    /// What to show at first.
    #[arg(long, default_value = "final", value_parser = crate::debug_view_parser())]
    view: DebugView,
    /// Runs under the validation layer, and fails on any warning.
    #[arg(long)]
    validate: bool,
    /// Loads RenderDoc, so that F12 saves a capture.
    #[arg(long, conflicts_with_all = ["validate", "no_capture"])]
    capture: bool,
    /// The default, which scripts may spell out.
    #[arg(long, hide = true)]
    no_capture: bool,
}

impl Arguments {
    fn device_options(&self) -> DeviceOptions {
        DeviceOptions::default().with_validation(self.validate).with_renderdoc(self.capture)
    }
}

pub fn run(arguments: &Arguments) -> Result {
    let loaded = Some(watch::load(&arguments.scene, arguments.validate)?);
    let mut builder = EventLoop::builder();
    // RenderDoc cannot capture a Wayland window.
    #[cfg(target_os = "linux")]
    if arguments.device_options().uses_renderdoc() {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(&mut builder);
    }
    let events = builder.build().map_err(|error| {
        log::info!("{error}");
        "no window can be opened. Set DISPLAY or WAYLAND_DISPLAY, or use `zonelight render`."
    })?;
    let mut app = App { arguments, loaded, viewer: None, outcome: Ok(()) };
    events.run_app(&mut app)?;
    app.outcome
}

struct App<'a> {
    arguments: &'a Arguments,
    /// Until there is a window to show it in.
    loaded: Option<(SceneFile, Reloads)>,
    viewer: Option<Viewer>,
    outcome: Result,
}

impl App<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result {
        let Some((file, reloads)) = self.loaded.take() else { return Ok(()) };
        let name = self.arguments.scene.file_name().unwrap_or_default().to_string_lossy();
        let size = self.arguments.size.map_or(Size::from(LogicalSize::new(1280, 720)), |size| {
            let size = size.min(UVec2::splat(zonelight::limits::TEXTURE_SIDE));
            PhysicalSize::new(size.x, size.y).into()
        });
        let attributes = Window::default_attributes()
            .with_title(format!("{name} - zonelight"))
            .with_inner_size(size);
        let window = Arc::new(events.create_window(attributes)?);
        self.viewer = Some(Viewer::new(window, self.arguments, name.into(), file, reloads)?);
        Ok(())
    }

    /// Keeps the first failure.
    fn stop(&mut self, events: &ActiveEventLoop, outcome: Result) {
        let closed = self.viewer.take().map_or(Ok(()), Viewer::close);
        if self.outcome.is_ok() {
            self.outcome = outcome.and(closed);
        }
        events.exit();
    }
}

impl ApplicationHandler for App<'_> {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if let Err(error) = self.open(events) {
            self.stop(events, Err(error));
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(viewer) = &mut self.viewer else { return };
        let outcome = viewer.handle(&event);
        if outcome.is_err() || viewer.is_done {
            self.stop(events, outcome);
        }
    }

    fn new_events(&mut self, _: &ActiveEventLoop, cause: StartCause) {
        if let (Some(viewer), StartCause::ResumeTimeReached { .. }) = (&self.viewer, cause) {
            viewer.wake();
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        events.set_control_flow(match &self.viewer {
            Some(viewer) if viewer.is_hidden => ControlFlow::wait_duration(HIDDEN_INTERVAL),
            _ => ControlFlow::Wait,
        });
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        self.stop(events, Ok(()));
    }
}
