//! Whether any of the window can be seen, and so is worth drawing.

use winit::window::Window;

pub struct Visibility {
    /// As the last `WindowEvent::Occluded` had it.
    pub is_occluded: bool,
    #[cfg(all(unix, not(target_vendor = "apple")))]
    x11: Option<x11::MapState>,
}

impl Visibility {
    #[cfg_attr(not(all(unix, not(target_vendor = "apple"))), expect(unused_variables))]
    pub fn new(window: &Window) -> Self {
        Self {
            is_occluded: false,
            #[cfg(all(unix, not(target_vendor = "apple")))]
            x11: x11::MapState::new(window),
        }
    }

    pub fn is_hidden(&self, window: &Window) -> bool {
        #[cfg(all(unix, not(target_vendor = "apple")))]
        if self.x11.as_ref().is_some_and(x11::MapState::is_unmapped) {
            return true;
        }
        let size = window.inner_size();
        self.is_occluded
            || size.width == 0
            || size.height == 0
            || window.is_minimized() == Some(true)
    }
}

/// X unmaps a window that is minimised or on another desktop, and winit does not pass that on.
#[cfg(all(unix, not(target_vendor = "apple")))]
mod x11 {
    use winit::{
        raw_window_handle::{HasWindowHandle, RawWindowHandle},
        window::Window,
    };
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
        pub fn new(window: &Window) -> Option<Self> {
            let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else {
                return None;
            };
            let (connection, _) = x11rb::connect(None).ok()?;
            Some(Self { connection, window: handle.window as xproto::Window })
        }

        /// Whether it, or the frame that a window manager has put round it, is unmapped.
        pub fn is_unmapped(&self) -> bool {
            let request = self.connection.get_window_attributes(self.window);
            let attributes = request.ok().and_then(|request| request.reply().ok());
            attributes.is_some_and(|it| it.map_state != xproto::MapState::VIEWABLE)
        }
    }
}
