//! What a fork and the end of the process mean for threads and devices.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering};
use std::thread::ThreadId;
use std::time::{Duration, Instant};

use parking_lot::{RwLock, RwLockReadGuard};
use pyo3::exceptions::PySystemExit;
use pyo3::prelude::*;

use crate::errors::exception;

const FORKED: &str = "springfield_graph was used before this process was forked, and neither its threads nor a GPU \
    survive a fork. Start processes with multiprocessing.get_context(\"spawn\"), or fork before the first use";

/// The process that has started threads, or 0.
static OWNER: AtomicU32 = AtomicU32::new(0);
static IS_EXITING: AtomicBool = AtomicBool::new(false);
/// Read by all work that the end of the process must wait for.
static UNFINISHED: RwLock<()> = RwLock::new(());
/// The thread that runs Python's exit handlers, once it does.
static LAST_THREAD: OnceLock<ThreadId> = OnceLock::new();
static CALLS: AtomicUsize = AtomicUsize::new(0);

/// A call that lets go of the GIL.
pub struct Call(());

impl Call {
    pub fn begin() -> PyResult<Self> {
        require_not_ending()?;
        CALLS.fetch_add(1, Ordering::SeqCst);
        Ok(Self(()))
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        CALLS.fetch_sub(1, Ordering::SeqCst);
    }
}

/// Quietly ends a daemon thread once the interpreter is about to.
pub fn require_not_ending() -> PyResult<()> {
    match LAST_THREAD.get() {
        Some(&last) if last != std::thread::current().id() => Err(PySystemExit::new_err(())),
        _ => Ok(()),
    }
}

/// An exit handler, which has daemon threads leave their calls. Python would end them with `pthread_exit` as they take
/// the GIL again, and that crashes in Rust's frames where those have another unwinder than glibc, as a wheel's do.
#[pyfunction]
pub fn end_other_threads(py: Python) {
    // A function that follows progress might never return.
    let deadline = Instant::now() + Duration::from_secs(10);
    LAST_THREAD.get_or_init(|| std::thread::current().id());
    while !is_forked() && CALLS.load(Ordering::SeqCst) > 0 && Instant::now() < deadline {
        py.detach(|| std::thread::sleep(Duration::from_millis(1)));
    }
}

/// Comes before anything that needs a thread or a device, and fails where those are a parent's.
pub fn claim(py: Python) -> PyResult<Call> {
    let _ = OWNER.compare_exchange(0, std::process::id(), Ordering::Relaxed, Ordering::Relaxed);
    if is_forked() { Err(exception(py, "ForkError", (FORKED,))) } else { Call::begin() }
}

pub fn is_forked() -> bool {
    ![0, std::process::id()].contains(&OWNER.load(Ordering::Relaxed))
}

pub fn is_exiting() -> bool {
    IS_EXITING.load(Ordering::SeqCst)
}

/// Holds off the end of the process, unless that has begun.
pub fn delay_exit() -> Option<RwLockReadGuard<'static, ()>> {
    Some(UNFINISHED.read_recursive()).filter(|_| !is_exiting())
}

/// Stops all jobs, and waits for them and for the files that are being written.
pub fn finish_work() {
    IS_EXITING.store(true, Ordering::SeqCst);
    drop(UNFINISHED.write());
}

/// Calls `last` after Python's own exit handlers, which may still run jobs, and before the driver's.
pub fn at_exit(last: extern "C" fn()) {
    // SAFETY: the module is being imported, so the thread is attached. `last` does not call into Python.
    #[expect(unsafe_code)]
    unsafe {
        pyo3::ffi::Py_AtExit(Some(last))
    };
}

/// Has the process end with its status as soon as `exit` is called. In a forked one, NVIDIA's own exit handler would wait
/// for ever for the parent's threads.
pub fn skip_exit_handlers() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[expect(unsafe_code)]
    {
        use std::ffi::{c_int, c_void};
        use std::ptr::null_mut;

        unsafe extern "C" {
            fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
            fn fflush(stream: *mut c_void) -> c_int;
            safe fn _exit(status: c_int) -> !;
        }
        extern "C" fn end(status: c_int, _: *mut c_void) {
            // SAFETY: a null stream stands for all that are open.
            unsafe { fflush(null_mut()) };
            _exit(status)
        }
        // SAFETY: the handler ignores its argument, and Python never unloads a module. The newest handler runs first.
        unsafe { on_exit(end, null_mut()) };
    }
}
