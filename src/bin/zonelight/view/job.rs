//! Slow work, on a thread of its own, so that the window stays live.

use std::{
    sync::mpsc::{self, Receiver, TryRecvError},
    task::Waker,
    thread,
};

use crate::Result;

pub struct Job<T>(Receiver<std::result::Result<T, String>>);

impl<T: Send + 'static> Job<T> {
    /// `waker` is woken when it ends.
    pub fn start(
        name: &str,
        waker: Waker,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<Self> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().name(name.into()).spawn(move || {
            // Nothing may be waiting any more.
            let _ = sender.send(work().map_err(|error| error.to_string()));
            waker.wake();
        })?;
        Ok(Self(receiver))
    }

    /// `None` while it runs.
    pub fn outcome(&self) -> Option<Result<T>> {
        match self.0.try_recv() {
            Ok(outcome) => Some(outcome.map_err(Into::into)),
            Err(TryRecvError::Empty) => None,
            Err(ended) => Some(Err(ended.into())),
        }
    }

    pub fn wait(self) {
        let _ = self.0.recv();
    }
}
