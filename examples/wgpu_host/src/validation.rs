//! Counts the validation layer's warnings and errors, which wgpu passes to `log`. It warns too if
//! the layer is missing.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::Result;

static COMPLAINTS: AtomicUsize = AtomicUsize::new(0);

struct Listener;

impl log::Log for Listener {
    fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
        metadata.target().starts_with("wgpu_hal")
    }

    fn log(&self, record: &log::Record<'_>) {
        if self.enabled(record.metadata()) {
            eprintln!("{}", record.args());
            COMPLAINTS.fetch_add(1, Ordering::Relaxed);
        }
    }

    fn flush(&self) {}
}

pub fn listen() {
    log::set_logger(&Listener).expect("nothing else sets a logger");
    log::set_max_level(log::LevelFilter::Warn);
}

pub fn check() -> Result {
    match COMPLAINTS.load(Ordering::Relaxed) {
        0 => Ok(()),
        complaints => Err(format!("validation complained {complaints} times").into()),
    }
}
