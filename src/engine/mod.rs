//! A blocking engine that drives the schedule. This is the only code that waits.

mod kept;
mod waiting;

use std::ops::ControlFlow;
use std::time::Duration;

use bevy_app::SubApp;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
use bytemuck::Pod;

use crate::catalog::{JobResult, JobSpec, Registry};
use crate::gpu::{Gpu, GpuOptions, at_once, block_on};
use crate::schedule::{
    self, AddAlgorithm, Algorithm, Array, Device, Frame, FrameBudget, Inputs, Inspect, Inspection, OnGraph, Output,
    Status, WarmUp, open_device,
};
use crate::{Error, Graph, Result};
use kept::Kept;
pub use waiting::JobProgress;
pub(crate) use waiting::JobSet;
use waiting::{is_at_rest, run_frames, status, wait_for_work};

/// Long enough to hide the cost of a frame, and far below any driver's watchdog.
const BATCH_TIME: Duration = Duration::from_millis(30);

/// Runs jobs and waits for them. A browser cannot wait, so there every job gives an error: use the
/// [plugin](crate::SpringfieldPlugin) or a [`Session`](crate::scene::Session).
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
        app.update_schedule = Some(Frame.intern());
        app.insert_resource(FrameBudget::Time(BATCH_TIME));
        schedule::install(&mut app);
        Registry::default().install(&mut app);
        Self::of(app)
    }

    /// The engine of an app that has the schedule.
    pub(crate) fn of(app: SubApp) -> Self {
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
        self.run_until(algorithm, Some(graph), arrays, |_| ControlFlow::Continue(()))
    }

    /// Runs an algorithm that needs no graph, such as those of [`blas`](crate::blas), on arrays that it takes by name.
    pub fn compute<'a, A: Algorithm>(
        &mut self,
        algorithm: A,
        arrays: impl IntoIterator<Item = (&'a str, Array)>,
    ) -> Result<A::Output> {
        self.run_until(algorithm, None, arrays, |_| ControlFlow::Continue(()))
    }

    /// Runs `algorithm` until it ends or `watch` says to stop. That is asked after each frame, and so at least ten
    /// times a second. A job that is stopped gives what it has reached if it
    /// [has a checkpoint](JobProgress::has_checkpoint), and [`Error::Interrupted`] if not.
    pub fn run_until<'a, A: Algorithm>(
        &mut self,
        algorithm: A,
        graph: Option<&Graph>,
        arrays: impl IntoIterator<Item = (&'a str, Array)>,
        mut watch: impl FnMut(JobProgress) -> ControlFlow<()>,
    ) -> Result<A::Output> {
        let graph = graph.map(|graph| self.keep_resident(graph));
        let mut jobs = JobSet::new(self.app.add_algorithm::<A>());
        let inputs = spawn_arrays(&mut jobs, arrays);
        let job = connect(jobs.spawn_job(A::NAME, algorithm), graph, inputs);
        block_on(jobs.wait(|world| watch(JobProgress::of(world, job, None))))?;
        jobs.world().get::<Output<A::Output>>(job).map(|output| A::Output::clone(output)).ok_or(Error::Interrupted)
    }

    /// As [`run_until`](Self::run_until), for a job that was [made by name](crate::catalog).
    pub fn run_spec<'a>(
        &mut self,
        spec: &JobSpec,
        graph: Option<&Graph>,
        arrays: impl IntoIterator<Item = (&'a str, Array)>,
        watch: impl FnMut(JobProgress) -> ControlFlow<()>,
    ) -> Result<JobResult> {
        self.run_spec_with(spec, (), graph, arrays, watch)
    }

    /// As [`run_spec`](Self::run_spec), with more components on the job, such as a layout's
    /// [`Steering`](crate::layout::Steering).
    pub fn run_spec_with<'a>(
        &mut self,
        spec: &JobSpec,
        components: impl Bundle,
        graph: Option<&Graph>,
        arrays: impl IntoIterator<Item = (&'a str, Array)>,
        mut watch: impl FnMut(JobProgress) -> ControlFlow<()>,
    ) -> Result<JobResult> {
        if graph.is_none() && spec.needs_graph() {
            return Err(Error::invalid("graph", format!("{} needs one", spec.kind.label)));
        }
        let graph = graph.map(|graph| self.keep_resident(graph));
        let mut jobs = JobSet::new(&mut self.app);
        let inputs = spawn_arrays(&mut jobs, arrays);
        let mut job = jobs.spawn_spec(spec.kind.label, spec);
        job.insert(components);
        let job = connect(job, graph, inputs);
        block_on(jobs.wait(|world| watch(JobProgress::of(world, job, Some(spec)))))?;
        JobResult::read(&spec.kind, jobs.world(), job).ok_or(Error::Interrupted)
    }

    /// Lets `graph` stay on the device, from the first job on it until the returned entity is despawned, whatever other
    /// graphs are given meanwhile. A job that needs its memory can still take it.
    pub fn keep(&mut self, graph: &Graph) -> Entity {
        self.spawn((graph.clone(), Kept))
    }

    fn keep_resident(&mut self, graph: &Graph) -> Entity {
        let world = self.app.world_mut();
        if let Some(kept) = kept::entity_for(world, graph) {
            return kept;
        }
        let entity = match self.graph.and_then(|entity| world.get_entity_mut(entity).ok()) {
            Some(mut entity) => entity.insert(graph.clone()).id(),
            None => world.spawn(graph.clone()).id(),
        };
        *self.graph.insert(entity)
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
        at_once(wait_for_work(self.world())) == Some(true)
    }

    /// Runs frames until `job` has finished or come to its pause, and returns which. A failure is the error.
    pub fn wait(&mut self, job: Entity) -> Result<Status> {
        self.wait_for(job, |job| job.get::<Status>().filter(|status| is_at_rest(status)).cloned())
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

    /// The app inside, to add systems to its [`EngineSchedule`](crate::schedule::EngineSchedule).
    pub fn app_mut(&mut self) -> &mut SubApp {
        &mut self.app
    }

    /// The entity of a job, which may have failed.
    fn job(&self, job: Entity) -> Result<EntityRef<'_>> {
        if self.world().get::<Status>(job).is_none() {
            status(self.world(), job)?;
        }
        Ok(self.world().entity(job))
    }

    fn wait_for<T>(&mut self, job: Entity, found: impl Fn(EntityRef) -> Option<T>) -> Result<T> {
        let found = block_on(run_frames(&mut self.app, |world| status(world, job).map(|_| found(world.entity(job)))))?;
        found.ok_or_else(|| Error::NotLoaded("the job waits for a graph or an input that nothing is making".into()))
    }
}

fn spawn_arrays<'a>(jobs: &mut JobSet, arrays: impl IntoIterator<Item = (&'a str, Array)>) -> Inputs {
    arrays.into_iter().fold(Inputs::default(), |inputs, (name, array)| inputs.with(name, jobs.spawn_input(array)))
}

fn connect(mut job: EntityWorldMut, graph: Option<Entity>, inputs: Inputs) -> Entity {
    if let Some(graph) = graph {
        job.insert(OnGraph(graph));
    }
    job.insert(inputs).id()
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
