//! X unmaps a window that is minimised or on another desktop, and winit does not pass that on.

use raw_window_handle::RawWindowHandle;
use x11rb::{
    protocol::xproto::{self, ConnectionExt},
    rust_connection::RustConnection,
};

pub struct MapState {
    connection: RustConnection,
    window: xproto::Window,
}

impl MapState {
    /// `None` under Wayland, where a hidden window is not asked to draw.
    pub fn new(handle: RawWindowHandle) -> Option<Self> {
        let window = match handle {
            RawWindowHandle::Xlib(handle) => handle.window as xproto::Window,
            RawWindowHandle::Xcb(handle) => handle.window.get(),
            _ => return None,
        };
        let (connection, _) = x11rb::connect(None).ok()?;
        Some(Self { connection, window })
    }

    /// Whether it, or the frame that a window manager has put round it, is unmapped.
    pub fn is_unmapped(&self) -> bool {
        let request = self.connection.get_window_attributes(self.window);
        let attributes = request.ok().and_then(|request| request.reply().ok());
        attributes.is_some_and(|it| it.map_state != xproto::MapState::VIEWABLE)
    }
}
