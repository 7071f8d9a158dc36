//! The schedule behind plain function calls. This is the only code that waits.

use std::time::Duration;

use bevy_app::SubApp;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bytemuck::Pod;

use crate::gpu::{Gpu, GpuOptions};
use crate::schedule::{
    Activity, AddAlgorithm, Algorithm, Array, Device, EngineSchedule, FrameBudget, Inputs, Inspect, Inspection,
    OnGraph, Output, Status, WarmUp, open_device, wait_for_activity,
};
use crate::{Error, Graph, Result};

/// Long enough to hide the cost of a frame, and far below any driver's watchdog.
const BATCH_TIME: Duration = Duration::from_millis(30);
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// Runs jobs and waits for them.
///
/// ```
/// use springfield::prelude::*;
///
/// let ring = Graph::undirected(100, (0..100).map(|node| (node, (node + 1) % 100)))?;
/// let layout = Engine::new().run(&ring, ForceAtlas2::default())?;
/// assert_eq!(layout.positions.rows(), 100);
/// # Ok::<(), springfield::Error>(())
/// ```
pub struct Engine {
    app: SubApp,
    /// The graph of the last [`Engine::run`], which stays resident for the next.
    graph: Option<Entity>,
}

impl Default for Engine {
    fn default() -> Self {
        Self::new()
    }
}

impl Engine {
    /// Starts to open the fastest adapter and returns at once, so a file can be read meanwhile. If there is no
    /// adapter, the first job says so.
    pub fn new() -> Self {
        let engine = Self::without_device();
        open_device(engine.world(), GpuOptions::default());
        engine
    }

    /// An engine on `gpu`.
    pub fn with_gpu(gpu: Gpu) -> Self {
        let mut engine = Self::without_device();
        engine.world_mut().insert_resource(Device::new(gpu));
        engine
    }

    fn without_device() -> Self {
        let mut app = SubApp::new();
        app.update_schedule = Some(EngineSchedule.intern());
        app.insert_resource(FrameBudget::Time(BATCH_TIME));
        super::install(&mut app);
        Self { app, graph: None }
    }

    /// Runs `algorithm` on `graph`. The graph stays on the device until another one is given.
    pub fn run<A: Algorithm>(&mut self, graph: &Graph, algorithm: A) -> Result<A::Output> {
        self.run_with(graph, algorithm, [])
    }

    /// As [`run`](Self::run), with the arrays that the algorithm takes by name.
    pub fn run_with<'a, A: Algorithm>(
        &mut self,
        graph: &Graph,
        algorithm: A,
        arrays: impl IntoIterator<Item = (&'a str, Array)>,
    ) -> Result<A::Output> {
        let world = self.app.world_mut();
        let graph = match self.graph.and_then(|entity| world.get_entity_mut(entity).ok()) {
            Some(mut entity) => entity.insert(graph.clone()).id(),
            None => world.spawn(graph.clone()).id(),
        };
        self.graph = Some(graph);
        self.run_job(algorithm, OnGraph(graph), arrays)
    }

    /// Runs an algorithm that needs no graph, such as those of [`blas`](crate::blas), on arrays that it takes by name.
    pub fn compute<'a, A: Algorithm>(
        &mut self,
        algorithm: A,
        arrays: impl IntoIterator<Item = (&'a str, Array)>,
    ) -> Result<A::Output> {
        self.run_job(algorithm, (), arrays)
    }

    fn run_job<'a, A: Algorithm>(
        &mut self,
        algorithm: A,
        on_graph: impl Bundle,
        arrays: impl IntoIterator<Item = (&'a str, Array)>,
    ) -> Result<A::Output> {
        let world = self.app.add_algorithm::<A>().world_mut();
        let arrays: Vec<_> = arrays.into_iter().map(|(name, array)| (name, world.spawn(array).id())).collect();
        let inputs = arrays.iter().fold(Inputs::default(), |inputs, &(name, array)| inputs.with(name, array));
        let job = world.spawn((algorithm, on_graph, inputs)).id();
        let output = self.wait(job).and_then(|_| self.output::<A::Output>(job).cloned());
        for entity in arrays.into_iter().map(|(_, array)| array).chain([job]) {
            self.world_mut().despawn(entity);
        }
        output
    }

    /// Compiles the kernels that jobs with these options need.
    pub fn warm_up<A: Algorithm>(&mut self, algorithm: A) -> Result<()> {
        let job = self.add_algorithm::<A>().spawn((algorithm, WarmUp));
        let outcome = self.wait(job);
        self.world_mut().despawn(job);
        outcome.map(drop)
    }

    /// Spawns a graph, an array or a job, as in a Bevy app.
    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    /// Runs one frame without waiting.
    pub fn update(&mut self) {
        self.app.update();
    }

    /// Runs one frame and waits, for a tenth of a second at most, until there is reason for the next. Returns false
    /// once no job can get any further.
    pub fn advance(&mut self) -> bool {
        self.update();
        wait_for_activity(self.world(), LONGEST_WAIT) == Activity::Busy
    }

    /// Runs frames until `job` has finished or come to its pause, and returns which. A failure is the error.
    pub fn wait(&mut self, job: Entity) -> Result<Status> {
        self.wait_for(job, |job| match job.get::<Status>()? {
            status @ (Status::Finished(_) | Status::Paused) => Some(status.clone()),
            _ => None,
        })
    }

    /// The result of `job`, or its last checkpoint.
    pub fn output<O: Send + Sync + 'static>(&self, job: Entity) -> Result<&O> {
        let output = self.job(job)?.get::<Output<O>>();
        let missing = || Error::NotLoaded(format!("the job has no output of type {} yet", std::any::type_name::<O>()));
        output.map(|output| &**output).ok_or_else(missing)
    }

    /// Reads a buffer that the plan of `job` exposes: see [`Inspect`].
    pub fn inspect<T: Pod>(&mut self, job: Entity, buffer: &str) -> Result<Vec<T>> {
        self.job(job)?;
        self.world_mut().entity_mut(job).remove::<Inspection>().insert(Inspect::new([buffer]));
        let contents = self.wait_for(job, |job| Some(job.get::<Inspection>()?.get(buffer)))?;
        self.world_mut().entity_mut(job).remove::<Inspection>();
        contents
    }

    /// The device, once it is open.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.world().get_resource().map(Device::gpu)
    }

    /// The world that holds the graphs, the arrays and the jobs.
    pub fn world(&self) -> &World {
        self.app.world()
    }

    /// The world, to change them.
    pub fn world_mut(&mut self) -> &mut World {
        self.app.world_mut()
    }

    /// The app inside, to add systems to its [`EngineSchedule`].
    pub fn app_mut(&mut self) -> &mut SubApp {
        &mut self.app
    }

    fn job(&self, job: Entity) -> Result<EntityRef<'_>> {
        let entity = self.world().get_entity(job).map_err(|_| Error::Disposed("the job was despawned".into()))?;
        if !entity.contains::<Status>() {
            return Err(Error::invalid(
                "job",
                "this entity is none; call `add_algorithm` before spawning one of its jobs",
            ));
        }
        Ok(entity)
    }

    fn wait_for<T>(&mut self, job: Entity, found: impl Fn(EntityRef) -> Option<T>) -> Result<T> {
        loop {
            self.update();
            let entity = self.job(job)?;
            if let Some(Status::Failed(error)) = entity.get::<Status>() {
                return Err(error.clone());
            }
            if let Some(value) = found(entity) {
                return Ok(value);
            }
            if wait_for_activity(self.world(), LONGEST_WAIT) == Activity::Idle {
                return Err(Error::NotLoaded("the job waits for a graph or an input that nothing is making".into()));
            }
        }
    }
}

impl AddAlgorithm for Engine {
    fn add_algorithm<A: Algorithm>(&mut self) -> &mut Self {
        self.app.add_algorithm::<A>();
        self
    }

    fn compare_options<A: Algorithm + PartialEq>(&mut self) -> &mut Self {
        self.app.compare_options::<A>();
        self
    }
}
