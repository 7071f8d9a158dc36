//! Work without the GIL. What can take long runs on a thread of its own, so the caller can always answer Ctrl-C, and
//! no Python code ever runs while an engine is locked.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crossbeam_channel::RecvTimeoutError;
use parking_lot::Mutex;
use pyo3::prelude::*;
use springfield::scene::{Event, JobReport};
use springfield::schedule::{Progress, Stop};
use springfield::{Error, Message, Result};

use crate::errors::{OrRaise, exception, spell};
use crate::process;

const LOOK_EVERY: Duration = Duration::from_millis(50);
/// That of a main thread. Drivers compile shaders recursively.
const STACK_BYTES: usize = 8 << 20;

/// What a worker and its caller tell each other.
#[derive(Default)]
pub struct Watch {
    is_stopped: AtomicBool,
    latest: Mutex<Option<(String, Progress, Option<f32>)>>,
    notes: Mutex<Vec<String>>,
}

impl Watch {
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed) || process::is_exiting()
    }

    pub fn advance(&self, job: &str, progress: Progress, share_done: Option<f32>) {
        *self.latest.lock() = Some((job.to_owned(), progress, share_done));
    }

    pub fn note(&self, note: &Message) {
        self.notes.lock().push(spell(note));
    }

    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes.lock())
    }

    pub fn note_cap(&self, job: &str, iterations: u32) {
        let note = format!("{job} was still changing after {iterations} iterations; raise `max_iterations` to go on");
        self.notes.lock().push(note);
    }

    pub fn observe(&self, event: Event) {
        match event {
            Event::Progress { job, progress, share_done, .. } => self.advance(job, progress, share_done),
            Event::Note(note) => self.note(note),
            Event::Finished(JobReport { name, iterations, stop: Stop::IterationCap, .. }) => {
                self.note_cap(name, *iterations);
            }
            _ => {}
        }
    }

    /// Runs Python's signal handlers, and calls `report`, which may return `False` to stop the work.
    fn attend(&self, py: Python, report: Option<&Bound<PyAny>>) -> PyResult<()> {
        py.check_signals()?;
        process::require_not_ending()?;
        let latest = self.latest.lock().clone();
        if let (Some(report), Some((job, Progress { phase, iteration, limit, .. }, share_done))) = (report, latest)
            && report.call1((job, phase, iteration, limit, share_done))?.extract().ok() == Some(false)
        {
            self.is_stopped.store(true, Ordering::Relaxed);
        }
        Ok(())
    }
}

/// A value with the notes of the work that made it.
pub type Noted<T> = (T, Vec<String>);

/// Short work on the caller's thread, which may borrow its arrays.
pub fn briefly<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    let _call = process::claim(py)?;
    py.detach(work).or_raise(py)
}

/// Work that only reads. After an exception it runs on unseen, and the process may end in its middle.
pub fn abandonable<T: Send + 'static>(
    py: Python,
    work: impl FnOnce(&Watch) -> Result<T> + Send + 'static,
) -> PyResult<Noted<T>> {
    wait_for(py, None, work)
}

/// Work on a device or on an output. After an exception it is told to stop, and the end of the process waits for that.
pub fn watched<T: Send + 'static>(
    py: Python,
    report: Option<&Bound<PyAny>>,
    work: impl FnOnce(&Watch) -> Result<T> + Send + 'static,
) -> PyResult<Noted<T>> {
    wait_for(py, report, |watch| process::delay_exit().map_or(Err(Error::Interrupted), |_delay| work(watch)))
}

fn wait_for<T: Send + 'static>(
    py: Python,
    report: Option<&Bound<PyAny>>,
    work: impl FnOnce(&Watch) -> Result<T> + Send + 'static,
) -> PyResult<Noted<T>> {
    let _call = process::claim(py)?;
    let (watch, (sender, receiver)) = (Arc::new(Watch::default()), crossbeam_channel::bounded(1));
    let (shared, thread) = (watch.clone(), std::thread::Builder::new().name("springfield call".into()));
    thread.stack_size(STACK_BYTES).spawn(move || _ = sender.send(work(&shared)))?;
    loop {
        match py.detach(|| receiver.recv_timeout(LOOK_EVERY)) {
            Ok(outcome) => return Ok((outcome.or_raise(py)?, watch.take_notes())),
            Err(RecvTimeoutError::Timeout) => {
                watch.attend(py, report).inspect_err(|_| watch.is_stopped.store(true, Ordering::Relaxed))?;
            }
            Err(RecvTimeoutError::Disconnected) => {
                return Err(exception(py, "Error", ("the engine panicked; standard error has the message",)));
            }
        }
    }
}
