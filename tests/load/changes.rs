//! What a job makes of changes to its entity: which start it again, which do not, and what observers hear.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use bevy_ecs::prelude::*;
use crossbeam_channel::{Receiver, Sender, unbounded};
use parking_lot::Mutex;
use springfield::gpu::Gpu;
use springfield::prelude::*;
use springfield::schedule::{Algorithm, Device, Plan, Planned, Planner, Readback};
use springfield::{Error, Result};
use tracing::span::{Attributes, Id, Record};

use crate::share_process;

/// Its output is its `number` and the sum of its input. Its plan says that it has begun, and waits at the gate.
#[derive(Component, Clone)]
struct Gated {
    number: u32,
    begun: Sender<u32>,
    gate: Receiver<()>,
    refused: Arc<AtomicU32>,
}

impl Gated {
    /// With the numbers of the plans that begin, and the gate, which opens when it is dropped.
    fn new() -> (Self, Receiver<u32>, Sender<()>) {
        let ((begun, numbers), (opener, gate)) = (unbounded(), unbounded());
        (Self { number: 0, begun, gate, refused: Arc::default() }, numbers, opener)
    }
}

impl Algorithm for Gated {
    const NAME: &'static str = "gated";
    const INPUTS: &'static [&'static str] = &["x"];
    type State = f32;
    type Output = f32;

    fn plan(&self, planner: &Planner) -> Result<Plan<f32>> {
        self.begun.send(self.number).ok();
        self.gate.recv().ok();
        planner.zeroed::<u32>(1).inspect_err(|_| _ = self.refused.fetch_add(1, Relaxed))?;
        let sum = planner.input("x").map_or(0.0, |x| x.host().unwrap().values().iter().sum());
        Ok(Plan::new(self.number as f32 + sum))
    }

    fn output(&self, value: &f32, _: &Readback) -> Result<f32> {
        Ok(*value)
    }
}

#[derive(Resource, Default, Debug, PartialEq)]
struct Heard {
    finished: u32,
    failed: u32,
}

fn listening(mut engine: Engine) -> Engine {
    let world = engine.add_algorithm::<Gated>().world_mut();
    world.init_resource::<Heard>();
    world.add_observer(|_: On<Finished>, mut heard: ResMut<Heard>| heard.finished += 1);
    world.add_observer(|_: On<Failed>, mut heard: ResMut<Heard>| heard.failed += 1);
    engine
}

fn engine() -> Engine {
    listening(Engine::with_gpu(Gpu::open().unwrap()))
}

fn heard_at_rest(engine: &mut Engine) -> (u32, u32) {
    while engine.advance() {}
    let Heard { finished, failed } = *engine.world().resource();
    (finished, failed)
}

fn path() -> Graph {
    Graph::undirected(3, [(0, 1), (1, 2)]).unwrap()
}

#[test]
fn options_that_change_in_every_frame_leave_no_queue_of_plans() {
    let (_shared, mut engine, (options, begun, gate)) = (share_process(), engine(), Gated::new());
    let refused = options.refused.clone();
    let job = engine.spawn(options);
    for number in 0..100 {
        engine.world_mut().get_mut::<Gated>(job).unwrap().number = number;
        engine.update();
        if number == 0 {
            assert_eq!(begun.recv_timeout(Duration::from_secs(60)), Ok(0));
        }
    }
    // Each time that the changes pause, the plan under way is given up for the newest.
    for number in 100..103 {
        engine.world_mut().get_mut::<Gated>(job).unwrap().number = number;
        (0..50).for_each(|_| engine.update());
        if number == 100 {
            assert_eq!(begun.recv_timeout(Duration::from_secs(60)), Ok(100));
        }
    }
    // The two that are stuck leave workers for other jobs.
    assert_eq!(engine.run(&path(), Degree::default()).unwrap().degree, [1, 2, 1]);
    drop(gate);
    engine.wait(job).unwrap();
    while engine.advance() {}
    assert_eq!(*engine.output::<f32>(job).unwrap(), 102.0);
    assert_eq!((begun.try_iter().collect::<Vec<_>>(), refused.load(Relaxed)), (vec![102], 2));
}

#[test]
fn the_plans_of_despawned_jobs_never_begin() {
    let (_shared, mut engine, (options, begun, gate)) = (share_process(), engine(), Gated::new());
    let jobs: Vec<_> = (0..50).map(|_| engine.spawn(options.clone())).collect();
    engine.update();
    jobs.into_iter().for_each(|job| _ = engine.world_mut().despawn(job));
    drop(gate);
    assert_eq!(heard_at_rest(&mut engine), (0, 0));
    // Each worker may have taken one.
    assert!(begun.len() <= 4, "{}", begun.len());
}

#[test]
fn borrowing_options_without_changing_them_restarts_nothing() {
    let (_shared, mut engine) = (share_process(), engine());
    let on = OnGraph(engine.spawn(path()));
    let jobs =
        [0.85, f32::NAN].map(|damping| engine.spawn((PageRank::default().damping(damping), on, Inputs::default())));
    let slide = |engine: &mut Engine| {
        for job in jobs {
            engine.world_mut().get_mut::<PageRank>(job).unwrap().set_changed();
            engine.world_mut().get_mut::<Inputs>(job).unwrap().set_changed();
        }
        engine.advance()
    };
    assert!((0..5000).any(|_| !slide(&mut engine)), "the job never ends");
    assert!(!slide(&mut engine));
    assert_eq!(heard_at_rest(&mut engine), (1, 1));

    let before = engine.output::<Ranking>(jobs[0]).unwrap().scores.clone();
    engine.world_mut().get_mut::<PageRank>(jobs[0]).unwrap().damping = 0.5;
    assert_eq!(heard_at_rest(&mut engine), (2, 1));
    assert_ne!(engine.output::<Ranking>(jobs[0]).unwrap().scores, before);
}

#[test]
fn two_algorithms_on_one_entity_fail_until_one_is_removed() {
    let (_shared, mut engine, (options, ..)) = (share_process(), engine(), Gated::new());
    let on = OnGraph(engine.spawn(path()));
    let jobs = [(); 2].map(|()| engine.spawn((options.clone(), Degree::default(), on)));
    for job in jobs {
        let message = engine.wait(job).unwrap_err().to_string();
        assert!(["gated", "degree", "an entity for each"].iter().all(|part| message.contains(part)), "{message}");
    }
    engine.world_mut().entity_mut(jobs[0]).remove::<Degree>();
    engine.world_mut().entity_mut(jobs[1]).remove::<Gated>();
    assert_eq!(heard_at_rest(&mut engine), (2, 2));
    assert_eq!(*engine.output::<f32>(jobs[0]).unwrap(), 0.0);
    assert!(engine.output::<f32>(jobs[1]).is_err());

    // Between two frames, the order of a swap does not matter.
    engine.world_mut().entity_mut(jobs[0]).insert(Degree::default()).remove::<Gated>();
    assert_eq!(heard_at_rest(&mut engine), (3, 2));
    assert!(engine.output::<f32>(jobs[0]).is_err());
}

#[test]
fn removing_the_inputs_runs_the_job_without_them() {
    let (_shared, mut engine, (options, ..)) = (share_process(), engine(), Gated::new());
    let inputs = Inputs::default().with("x", engine.spawn(Array::vector(vec![1.0, 2.0])));
    let job = engine.spawn((options, inputs));
    engine.wait(job).unwrap();
    assert_eq!(*engine.output::<f32>(job).unwrap(), 3.0);
    engine.world_mut().entity_mut(job).remove::<Inputs>();
    engine.wait(job).unwrap();
    assert_eq!(*engine.output::<f32>(job).unwrap(), 0.0);
}

#[test]
fn a_failure_is_announced_once() {
    let (_shared, mut engine, (options, ..)) = (share_process(), listening(Engine::new()), Gated::new());
    let (on, array) = (OnGraph(engine.spawn(path())), engine.spawn(Array::vector(vec![1.0])));
    // These fail before the device is open, and before another job has had their array uploaded.
    engine.spawn((PageRank::default().damping(7.0), on));
    engine.spawn((options.clone(), Inputs::default().with("misspelt", array)));
    engine.spawn((options, Inputs::default().with("x", array)));
    // This one fails in its plan.
    engine.spawn((Bfs::default().source("nobody"), on));
    assert_eq!(heard_at_rest(&mut engine), (1, 3));
    engine.world_mut().insert_resource(Device::new(Gpu::open().unwrap()));
    assert_eq!(heard_at_rest(&mut engine), (2, 3));
}

#[test]
fn a_job_that_an_observer_spawns_or_changes_runs_before_the_engine_rests() {
    let (_shared, mut engine, (options, ..)) = (share_process(), engine(), Gated::new());
    let job = engine.spawn(options.clone());
    let go_on = move |_: On<Finished>, mut jobs: Query<&mut Gated>, mut commands: Commands| {
        let mut own = jobs.get_mut(job).unwrap();
        match own.number {
            0 => own.number = 1,
            _ => _ = commands.spawn(options.clone()),
        }
    };
    engine.world_mut().entity_mut(job).observe(go_on);
    assert_eq!(heard_at_rest(&mut engine), (3, 0));
}

#[test]
fn an_observer_may_despawn_jobs_in_the_middle_of_a_frame() {
    fn despawn_all<E: Event, B: Bundle>(_: On<E, B>, jobs: Query<Entity, With<Status>>, mut commands: Commands) {
        jobs.iter().for_each(|job| commands.entity(job).try_despawn());
    }
    let (_shared, gpu) = (share_process(), Gpu::open().unwrap());
    let cases: [(fn(&mut World), f32, _); 4] = [
        (|world| _ = world.add_observer(despawn_all::<Insert, Planned>), 0.85, (0, 0)),
        (|world| _ = world.add_observer(despawn_all::<Insert, Output<Ranking>>), 0.85, (0, 0)),
        (|world| _ = world.add_observer(despawn_all::<Finished, ()>), 0.85, (1, 0)),
        (|world| _ = world.add_observer(despawn_all::<Failed, ()>), 7.0, (0, 1)),
    ];
    for (observe, damping, heard) in cases {
        let mut engine = listening(Engine::with_gpu(gpu.clone()));
        observe(engine.world_mut());
        let on = OnGraph(engine.spawn(path()));
        let jobs = [(); 4].map(|()| engine.spawn((PageRank::default().damping(damping), on)));
        assert_eq!(heard_at_rest(&mut engine), heard);
        assert!(jobs.iter().all(|&job| engine.world().get_entity(job).is_err()));
    }
}

#[test]
fn a_job_follows_its_input_into_failure_and_out_of_it() {
    let (_shared, mut engine, (options, ..)) = (share_process(), engine(), Gated::new());
    let on = OnGraph(engine.spawn(path()));
    let ranks = engine.spawn((PageRank::default().damping(7.0), on));
    let sum = engine.spawn((options, Inputs::default().with("x", ranks)));
    assert_eq!(heard_at_rest(&mut engine), (0, 2));
    engine.world_mut().insert_resource(Device::new(Gpu::open().unwrap()));
    assert_eq!(heard_at_rest(&mut engine), (0, 2));
    engine.world_mut().get_mut::<PageRank>(ranks).unwrap().damping = 0.5;
    assert_eq!(heard_at_rest(&mut engine), (2, 2));
    assert!((engine.output::<f32>(sum).unwrap() - 1.0).abs() < 1e-5);
    engine.world_mut().get_mut::<PageRank>(ranks).unwrap().damping = 7.0;
    assert!(matches!(engine.wait(sum), Err(Error::NotLoaded(_))));
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
struct InPhase(u32);

#[derive(Component, Clone)]
struct OnlyInTheFirst;

/// It has three phases, of which the last has a state if this says so.
#[derive(Component, Clone)]
struct ThreePhases(bool);

impl Algorithm for ThreePhases {
    const NAME: &'static str = "three-phases";
    type State = ();
    type Output = ();

    fn plan(&self, _: &Planner) -> Result<Plan<()>> {
        let has_state = self.0;
        let last = move || if has_state { Plan::new(()) } else { Plan::intermediate() }.insert(InPhase(2));
        let first = Plan::intermediate().insert((InPhase(0), OnlyInTheFirst));
        Ok(first.then(move |_, _| Ok(Plan::intermediate().insert(InPhase(1)).then(move |_, _| Ok(last())))))
    }

    fn output(&self, (): &(), _: &Readback) -> Result<()> {
        Ok(())
    }
}

/// Keeps the job and the index of each span of a phase.
#[derive(Clone, Default)]
struct PhaseSpans(Arc<Mutex<Vec<String>>>);

impl tracing::Subscriber for PhaseSpans {
    fn enabled(&self, metadata: &tracing::Metadata) -> bool {
        metadata.name() == "phase"
    }

    fn new_span(&self, span: &Attributes) -> Id {
        self.0.lock().push(span.values().to_string());
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn event(&self, _: &tracing::Event) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn each_phase_has_its_components_and_its_span() {
    let (_shared, mut engine, spans) = (share_process(), engine(), PhaseSpans::default());
    tracing::subscriber::set_global_default(spans.clone()).unwrap();
    let (job, mut seen) = (engine.add_algorithm::<ThreePhases>().spawn(ThreePhases(true)), Vec::new());
    while engine.advance() {
        let job = engine.world().entity(job);
        let phase = job.get::<Progress>().unwrap().phase;
        seen.extend(job.get().map(|&InPhase(index)| (index, phase, job.contains::<OnlyInTheFirst>())));
    }
    seen.dedup();
    assert_eq!(seen, [(0, 0, true), (1, 1, false), (2, 2, false)]);
    engine.update();
    assert!(engine.output::<()>(job).is_ok() && engine.world().get::<InPhase>(job).is_none());
    let own: Vec<_> = spans.0.lock().iter().filter(|span| span.contains("three-phases")).cloned().collect();
    assert!(own.len() == 3 && (0..3).all(|index| own[index].contains(&format!("index: {index}"))), "{own:?}");

    let unfinished = engine.compute(ThreePhases(false), []);
    assert!(matches!(unfinished, Err(Error::Compute(message)) if message.contains("no state")));
}
