//! An engine that Python's threads share, and the graphs that it keeps on its device.

use std::sync::{Arc, Weak};

use bevy_ecs::entity::Entity;
use parking_lot::Mutex;
use pyo3::prelude::*;
use springfield::gpu::{Gpu, GpuOptions, driver_variables};
use springfield::{Error, Graph, Result};

use crate::process;
use crate::worker::{Watch, watched};

static OPEN: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());

/// An adapter's name, kind, backend and driver.
type Adapter = (String, String, String, String);

macro_rules! adapter_of {
    ($info:expr) => {{
        let info = $info;
        let driver = format!("{} {}", info.driver, info.driver_info).trim().to_owned();
        let kind = heck::AsSnakeCase(format!("{:?}", info.device_type)).to_string();
        (info.name.clone(), kind, info.backend.to_string(), driver)
    }};
}

/// The adapters of this machine, with the preferred one first.
#[pyfunction]
pub fn adapters(py: Python) -> PyResult<Vec<Adapter>> {
    Ok(watched(py, None, |_| Gpu::adapters())?.0.iter().map(|info| adapter_of!(info)).collect())
}

/// Why this machine's GPU is not among them, if it has one and they are all software.
#[pyfunction]
pub fn unusable_gpu(py: Python) -> PyResult<Option<String>> {
    Ok(watched(py, None, |_| Ok(Gpu::unusable()))?.0)
}

/// For the import of the module. Later, its threads and those of the drivers could be reading the environment.
pub fn set_driver_variables(py: Python) -> PyResult<()> {
    let os = py.import("os")?;
    driver_variables().into_iter().try_for_each(|variable| os.call_method1("putenv", variable).map(drop))
}

#[derive(FromPyObject)]
enum AdapterChoice {
    Index(usize),
    Name(String),
}

#[pyclass(frozen, module = "springfield_graph._native")]
pub struct Engine(pub Arc<Shared>);

#[pymethods]
impl Engine {
    #[new]
    fn new(py: Python, adapter: Option<AdapterChoice>, memory_limit: Option<u64>) -> PyResult<Self> {
        let options = memory_limit.into_iter().fold(GpuOptions::default(), GpuOptions::memory_limit);
        let options = match adapter {
            Some(AdapterChoice::Index(index)) => options.adapter_index(index),
            Some(AdapterChoice::Name(name)) => options.adapter(name),
            None => options,
        };
        Ok(Self(watched(py, None, |_| Gpu::open_with(options).map(Shared::new))?.0))
    }

    fn adapter(&self) -> Adapter {
        adapter_of!(self.0.gpu.info())
    }

    /// The bytes in use, the most that have been, and those that were uploaded and read back.
    fn usage(&self, py: Python) -> PyResult<(u64, u64, u64, u64)> {
        let _call = process::claim(py)?;
        let usage = self.0.gpu.usage();
        Ok((usage.bytes, usage.peak_bytes, usage.uploaded_bytes, usage.downloaded_bytes))
    }
}

pub struct Shared {
    gpu: Gpu,
    /// There is none once the process is ending.
    engine: Mutex<Option<springfield::Engine>>,
    /// The kept graphs that Python has dropped.
    released: Mutex<Vec<Entity>>,
}

impl Shared {
    fn new(gpu: Gpu) -> Arc<Self> {
        let engine = Mutex::new(Some(springfield::Engine::with_gpu(gpu.clone())));
        let (shared, mut open) = (Arc::new(Self { gpu, engine, released: Mutex::default() }), OPEN.lock());
        open.retain(|other| other.strong_count() > 0);
        open.push(Arc::downgrade(&shared));
        shared
    }

    /// Runs `work` once it is this thread's turn, with `graph` kept on the device.
    pub fn with<T>(
        self: &Arc<Self>,
        graph: Option<(&Graph, &Places)>,
        watch: &Watch,
        work: impl FnOnce(&mut springfield::Engine) -> Result<T>,
    ) -> Result<T> {
        let outcome = match self.engine.lock().as_mut().filter(|_| !watch.is_stopped()) {
            Some(engine) => {
                graph.inspect(|(graph, places)| places.add(self, || engine.keep(graph)));
                work(engine)
            }
            None => Err(Error::Interrupted),
        };
        self.free_released();
        outcome
    }

    /// It never waits: a thread that has the engine does this when it is done.
    fn free_released(&self) {
        while !self.released.lock().is_empty()
            && let Some(_delay) = process::delay_exit()
            && let Some(mut turn) = self.engine.try_lock()
            && let Some(engine) = turn.as_mut()
        {
            let released = std::mem::take(&mut *self.released.lock());
            released.into_iter().for_each(|graph| _ = engine.world_mut().despawn(graph));
            engine.update();
        }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // It would wait for threads that only the parent has.
        if process::is_forked() {
            std::mem::forget(self.engine.get_mut().take());
        }
    }
}

/// A thread that is inside the driver when the process exits can crash it.
pub extern "C" fn close_all() {
    if process::is_forked() {
        process::skip_exit_handlers();
    } else {
        process::finish_work();
        OPEN.lock().iter().filter_map(Weak::upgrade).for_each(|shared| drop(shared.engine.lock().take()));
    }
}

/// Keeps a graph on the device of each engine that has run on it, until this is dropped.
#[pyclass(frozen, module = "springfield_graph._native")]
pub struct Residency(pub Arc<Places>);

#[pymethods]
impl Residency {
    #[new]
    fn new() -> Self {
        Self(Arc::default())
    }
}

/// A graph's entity in each engine.
#[derive(Default)]
pub struct Places(Mutex<Vec<(Weak<Shared>, Entity)>>);

impl Places {
    fn add(&self, engine: &Arc<Shared>, keep: impl FnOnce() -> Entity) {
        let mut places = self.0.lock();
        if !places.iter().any(|(known, _)| known.as_ptr() == Arc::as_ptr(engine)) {
            places.push((Arc::downgrade(engine), keep()));
        }
    }
}

impl Drop for Places {
    fn drop(&mut self) {
        for (engine, graph) in self.0.get_mut().drain(..).filter(|_| !process::is_forked()) {
            if let Some(engine) = engine.upgrade() {
                engine.released.lock().push(graph);
                engine.free_released();
            }
        }
    }
}
