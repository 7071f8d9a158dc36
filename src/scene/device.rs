//! A run's own device, which opens while the files are read and closes while the outputs are written.

use std::panic::catch_unwind;
use std::sync::OnceLock;
use std::thread::JoinHandle;

use bevy_platform::time::Instant;
use parking_lot::Mutex;
use tracing::Span;

use crate::gpu::Gpu;
use crate::{Engine, Error, Result};

pub(super) struct OpeningDevice {
    span: Span,
    /// With the seconds that it took.
    device: OnceLock<(Result<Gpu>, f64)>,
    waited: Mutex<f64>,
}

impl OpeningDevice {
    pub(super) fn new(span: Span) -> Self {
        Self { span, device: OnceLock::new(), waited: Mutex::new(0.0) }
    }

    /// Opens it, or waits for the thread that does.
    pub(super) fn open(&self) -> &(Result<Gpu>, f64) {
        self.device.get_or_init(|| {
            let (start, _span) = (Instant::now(), self.span.enter());
            let gpu = catch_unwind(Gpu::open).unwrap_or_else(|panic| Err(Error::from_panic(&*panic)));
            (gpu, start.elapsed().as_secs_f64())
        })
    }

    pub(super) fn engine(&self) -> Result<Engine> {
        let start = Instant::now();
        let engine = self.open().0.clone().map(Engine::with_gpu);
        *self.waited.lock() += start.elapsed().as_secs_f64();
        engine
    }

    /// The seconds that [`engine`](Self::engine) has taken.
    pub(super) fn waited(&self) -> f64 {
        *self.waited.lock()
    }
}

/// The engine of a run, if it has one.
pub(super) enum RunEngine<'e> {
    Lent(&'e mut Engine),
    Own(Option<Box<Engine>>),
    Closing(Option<JoinHandle<()>>),
}

impl RunEngine<'_> {
    pub(super) fn get(&mut self) -> Option<&mut Engine> {
        match self {
            Self::Lent(engine) => Some(engine),
            Self::Own(engine) => engine.as_deref_mut(),
            Self::Closing(_) => None,
        }
    }

    /// Says that the run needs it no more. A driver takes as long to close a device as a picture takes to write.
    pub(super) fn close(&mut self) {
        if let Self::Own(own) = self
            && let Some(engine) = own.take()
        {
            // If there is no thread to be had, it is dropped here.
            *self = Self::Closing(std::thread::Builder::new().spawn(|| drop(engine)).ok());
        }
    }
}

impl Drop for RunEngine<'_> {
    fn drop(&mut self) {
        // A thread that is inside the driver when the process exits can crash it.
        if let Self::Closing(thread) = self {
            thread.take().map(JoinHandle::join);
        }
    }
}
