//! `zonelight view`: a scene in a window, with a fly camera and a panel that explains and edits it.

mod baker;
mod edit;
mod fitter;
mod fly;
mod gui;
mod handles;
mod job;
mod lens;
mod messages;
mod panel;
mod pick;
mod project;
mod save;
#[cfg(test)]
mod testing;
mod theme;
mod tools;
mod verdict;
mod viewer;
mod watch;
mod words;

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
    task::Wake,
};

use winit::{
    application::ApplicationHandler,
    dpi::{LogicalSize, PhysicalSize, Size},
    event::{StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy},
    window::{Window, WindowId},
};
use zonelight::{DebugView, glam::UVec2, standalone::DeviceOptions};

use self::{project::Project, viewer::Viewer};
use crate::Result;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .toml, .gltf or .glb file.
    scene: PathBuf,
    /// Pixels, in place of 1280x720.
    #[arg(long, value_name = "WxH", value_parser = crate::parse_size)]
    size: Option<UVec2>,
    /// One of the scene's named cameras, to start from.
    #[arg(long, value_name = "NAME")]
    camera: Option<String>,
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
    let alarm = Arc::new(Alarm::default());
    let project = Project::open(&arguments.scene, arguments.validate, alarm.clone().into())?;
    if let Some(name) = &arguments.camera {
        crate::camera_named(&project.editor.file, name)?;
    }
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
    alarm.0.get_or_init(|| events.create_proxy());
    let mut app = App { arguments, project: Some(project), viewer: None, outcome: Ok(()) };
    events.run_app(&mut app)?;
    app.outcome
}

/// Lets other threads ask for a frame, once there is a loop to ask.
#[derive(Default)]
struct Alarm(OnceLock<EventLoopProxy<()>>);

impl Wake for Alarm {
    fn wake(self: Arc<Self>) {
        // The loop may have ended.
        let _ = self.0.get().map(|events| events.send_event(()));
    }
}

struct App<'a> {
    arguments: &'a Arguments,
    /// Until there is a window to show it in.
    project: Option<Project>,
    viewer: Option<Viewer>,
    outcome: Result,
}

impl App<'_> {
    fn open(&mut self, events: &ActiveEventLoop) -> Result {
        let Some(project) = self.project.take() else { return Ok(()) };
        let size = self.arguments.size.map_or(Size::from(LogicalSize::new(1280, 720)), |size| {
            let size = size.min(UVec2::splat(zonelight::limits::TEXTURE_SIDE));
            PhysicalSize::new(size.x, size.y).into()
        });
        let attributes = Window::default_attributes()
            .with_title(viewer::title_of(&project))
            .with_inner_size(size);
        let window = Arc::new(events.create_window(attributes)?);
        self.viewer = Some(Viewer::new(window, self.arguments, project)?);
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

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.viewer.iter().for_each(Viewer::wake);
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let next_frame = self.viewer.as_ref().and_then(|viewer| viewer.next_frame);
        events.set_control_flow(next_frame.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    fn exiting(&mut self, events: &ActiveEventLoop) {
        self.stop(events, Ok(()));
    }
}
