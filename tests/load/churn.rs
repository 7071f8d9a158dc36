//! Jobs are spawned, changed and cancelled at random. What finishes is right, and nothing is left behind.

use bevy_ecs::entity::Entity;
use springfield::Error;
use springfield::gpu::Gpu;
use springfield::prelude::*;

use crate::heap::{device_bytes, host_bytes};
use crate::tasks::{CHOICES, Catalog, Task, array, graph};

const MOST_JOBS: usize = 16;
const SLOTS: usize = 3;

/// A graph's or an array's entity, and the choice that it holds now.
type Slot = (Entity, usize);

struct Job {
    entity: Entity,
    kind: usize,
    options: usize,
    slot: usize,
    /// A layout that starts again goes on from where it was, so it no longer equals a single run.
    is_changed: bool,
}

#[derive(Debug, Default)]
struct Tally {
    spawned: usize,
    changed: usize,
    cancelled: usize,
    compared: usize,
}

struct Churn<'a> {
    engine: Engine,
    catalog: &'a Catalog,
    random: u64,
    graphs: [Slot; SLOTS],
    arrays: [Slot; SLOTS],
    jobs: Vec<Job>,
    tally: Tally,
}

impl<'a> Churn<'a> {
    fn new(mut engine: Engine, catalog: &'a Catalog, seed: u64) -> Self {
        let graphs = std::array::from_fn(|slot| (engine.spawn(graph(slot)), slot));
        let arrays = std::array::from_fn(|slot| (engine.spawn(array(slot)), slot));
        Self { engine, catalog, random: seed, graphs, arrays, jobs: Vec::new(), tally: Tally::default() }
    }

    fn below(&mut self, end: usize) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.random >> 33) as usize % end
    }

    /// Goes on until at least `count` more jobs have been spawned, and all have ended.
    fn run(&mut self, count: usize) {
        let end = self.tally.spawned + count;
        // The draws depend on when jobs end, so the mix is waited for.
        let is_mixed = |tally: &Tally| tally.compared > end / 2 && tally.changed.min(tally.cancelled) > end / 20;
        while self.tally.spawned < end || !is_mixed(&self.tally) {
            match self.below(100) {
                0..35 if self.jobs.len() < MOST_JOBS => self.spawn(),
                35..47 if !self.jobs.is_empty() => self.change_job(),
                47..52 if !self.jobs.is_empty() => self.cancel(),
                52..54 => self.change_input(),
                54 => self.despawn_graph(),
                55..60 => self.engine.update(),
                _ => _ = self.frame(),
            }
        }
        for job in &self.jobs {
            self.engine.world_mut().entity_mut(job.entity).remove::<Paused>();
        }
        while self.frame() || self.jobs.iter().any(|job| self.has_finished(job)) {}
        assert_eq!(self.jobs.len(), 0, "the engine rests with jobs that have not ended");
    }

    fn spawn(&mut self) {
        let (kind, options, slot) = (self.below(self.catalog.kinds.len()), self.below(CHOICES), self.below(SLOTS));
        let inputs = self.catalog.kinds[kind].reading(self.arrays[slot].0);
        let mut entity = self.engine.world_mut().spawn((OnGraph(self.graphs[slot].0), inputs));
        (self.catalog.kinds[kind].insert)(&mut entity, options);
        self.jobs.push(Job { entity: entity.id(), kind, options, slot, is_changed: false });
        self.tally.spawned += 1;
    }

    fn change_job(&mut self) {
        let kinds = &self.catalog.kinds;
        let [index, change, kind, choice] = [self.jobs.len(), 5, kinds.len(), CHOICES].map(|end| self.below(end));
        let job = &mut self.jobs[index];
        let mut entity = self.engine.world_mut().entity_mut(job.entity);
        match change {
            0 => {
                entity.insert(Paused::after_steps(choice as u32));
                return;
            }
            1 => {
                job.slot = choice;
                entity.insert((OnGraph(self.graphs[choice].0), kinds[job.kind].reading(self.arrays[choice].0)));
            }
            2 => {
                (kinds[job.kind].remove)(&mut entity);
                job.kind = kind;
                (kinds[kind].insert)(entity.insert(kinds[kind].reading(self.arrays[job.slot].0)), job.options);
            }
            _ => {
                job.options = choice;
                (kinds[job.kind].insert)(&mut entity, choice);
            }
        }
        job.is_changed = true;
        self.tally.changed += 1;
    }

    fn cancel(&mut self) {
        let index = self.below(self.jobs.len());
        self.engine.world_mut().despawn(self.jobs.swap_remove(index).entity);
        self.tally.cancelled += 1;
    }

    fn change_input(&mut self) {
        let [slot, choice, is_graph] = [SLOTS, CHOICES, 2].map(|end| self.below(end));
        let held = if is_graph == 1 { &mut self.graphs[slot] } else { &mut self.arrays[slot] };
        held.1 = choice;
        let mut entity = self.engine.world_mut().entity_mut(held.0);
        _ = if is_graph == 1 { entity.insert(graph(choice)) } else { entity.insert(array(choice)) };
        self.jobs.iter_mut().filter(|job| job.slot == slot).for_each(|job| job.is_changed = true);
    }

    fn despawn_graph(&mut self) {
        self.engine.update();
        let slot = self.below(SLOTS);
        self.engine.world_mut().despawn(self.graphs[slot].0);
        self.engine.update();
        for job in self.jobs.extract_if(.., |job| job.slot == slot).collect::<Vec<_>>() {
            match self.engine.world().get(job.entity).unwrap() {
                Status::Finished(_) => self.compare(&job),
                status => assert!(matches!(status, Status::Failed(Error::Disposed(_))), "{status:?}"),
            }
            self.engine.world_mut().despawn(job.entity);
        }
        self.graphs[slot].0 = self.engine.spawn(graph(self.graphs[slot].1));
    }

    fn has_finished(&self, job: &Job) -> bool {
        matches!(self.engine.world().get(job.entity), Some(Status::Finished(_)))
    }

    /// Returns whether the engine is busy. Some finished jobs stay a while, so that changes meet those too.
    fn frame(&mut self) -> bool {
        let mut is_busy = self.engine.advance();
        for job in std::mem::take(&mut self.jobs) {
            match self.engine.world().get(job.entity).cloned().unwrap() {
                Status::Failed(error) => panic!("{} failed: {error}", self.catalog.kinds[job.kind].name),
                Status::Finished(_) if self.below(2) == 0 => {
                    self.compare(&job);
                    self.engine.world_mut().despawn(job.entity);
                    continue;
                }
                Status::Paused if self.below(4) == 0 => {
                    self.engine.world_mut().entity_mut(job.entity).remove::<Paused>();
                    is_busy = true;
                }
                _ => {}
            }
            self.jobs.push(job);
        }
        is_busy
    }

    fn compare(&mut self, job: &Job) {
        let kind = &self.catalog.kinds[job.kind];
        if kind.is_layout && job.is_changed {
            let positions = &self.engine.output::<Layout>(job.entity).unwrap().positions;
            assert_eq!(positions.rows(), graph(self.graphs[job.slot].1).node_count());
            return assert!(positions.values().iter().all(|value| value.is_finite()));
        }
        let (graph, array) = (self.graphs[job.slot].1, self.arrays[job.slot].1);
        let task = Task { kind: job.kind, options: job.options, graph, array };
        assert_eq!((kind.result)(&self.engine, job.entity), self.catalog.result(task), "{} {task:?}", kind.name);
        self.tally.compared += 1;
    }

    /// Despawns the graphs and arrays too.
    fn finish(mut self) -> Engine {
        for (entity, _) in self.graphs.into_iter().chain(self.arrays) {
            self.engine.world_mut().despawn(entity);
        }
        while self.engine.advance() {}
        self.engine
    }
}

fn check_memory_is_flat(kinds: usize, jobs: usize) {
    const ROUNDS: usize = 5;
    let _alone = crate::PROCESS.write();
    let gpu = Gpu::open().unwrap();
    let mut engine = Engine::with_gpu(gpu.clone());
    let catalog = Catalog::new(&mut engine, kinds);
    let mut churn = Churn::new(engine, &catalog, 1);
    let held = [(); ROUNDS].map(|()| {
        churn.run(jobs / ROUNDS);
        [host_bytes(), device_bytes(&gpu), churn.engine.world().archetypes().len() as u64]
    });
    println!("{:?}; bytes on the host and the device, and archetypes, after each round: {held:?}", churn.tally);
    let _engine = churn.finish();
    assert_eq!(gpu.usage().bytes, 0);
    // Tables and pools fill in the first rounds, and what the pools hold varies.
    let [host, device, archetypes] = [0, 1, 2].map(|what| held[ROUNDS - 1][what].saturating_sub(held[1][what]));
    // The world keeps about 15 kB for each set of components that it has seen. Only so many sets can occur.
    assert!(host < (1 << 20) + 16_000 * archetypes && device < 1 << 20 && archetypes < 400, "{held:?}");
}

#[test]
fn hundreds_of_jobs_are_right_and_leave_memory_flat() {
    check_memory_is_flat(6, 400);
}

#[test]
#[ignore = "long"]
fn ten_thousand_jobs_are_right_and_leave_memory_flat() {
    check_memory_is_flat(usize::MAX, 10_000);
}

#[test]
fn engines_work_in_several_threads_on_one_device_and_on_their_own() {
    let (_shared, gpu) = (crate::share_process(), Gpu::open().unwrap());
    let catalog = &Catalog::new(&mut Engine::with_gpu(gpu.clone()), 4);
    let engines =
        [Engine::with_gpu(gpu.clone()), Engine::with_gpu(gpu.clone()), Engine::with_gpu(gpu.clone()), Engine::new()];
    std::thread::scope(|scope| {
        for (seed, engine) in (2..).zip(engines) {
            scope.spawn(move || {
                let mut churn = Churn::new(engine, catalog, seed);
                churn.run(100);
                churn.finish();
            });
        }
    });
    assert_eq!(gpu.usage().bytes, 0);
}

#[test]
#[ignore = "long"]
fn threads_open_use_and_drop_devices_at_once() {
    let (_shared, path) = (crate::share_process(), Graph::undirected(3, [(0, 1), (1, 2)]).unwrap());
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                for _ in 0..5 {
                    assert!(!Gpu::adapters().unwrap().is_empty());
                    assert_eq!(Engine::new().run(&path, Components::default()).unwrap().count, 1);
                }
            });
        }
    });
}
