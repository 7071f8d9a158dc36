//! Small jobs of many kinds, and what each gives on an engine that has nothing else to do.

use std::collections::HashMap;
use std::fmt::Debug;

use bevy_ecs::prelude::*;
use springfield::analytics::Partition;
use springfield::blas::{Gemm, Spmm};
use springfield::graph::generate;
use springfield::layout::Start;
use springfield::prelude::*;
use springfield::schedule::Algorithm;

/// Each kind has this many sets of options, and there are as many graphs and arrays.
pub const CHOICES: usize = 3;
const NODES: usize = 64;

pub fn graph(choice: usize) -> Graph {
    let edges = |step: u32| (0..3 * NODES as u32).map(move |edge| (edge * edge % 61, edge * step % 64));
    match choice {
        0 => generate::lattice(8, 1),
        1 => Graph::directed(NODES, edges(7)),
        _ => Graph::undirected(NODES, edges(11)),
    }
    .unwrap()
}

pub fn array(choice: usize) -> Array {
    Array::matrix((0..4 * NODES).map(|index| (index % (5 + choice)) as f32).collect(), 4).unwrap()
}

/// An algorithm with its type erased.
pub struct Kind {
    pub name: &'static str,
    pub inputs: &'static [&'static str],
    pub is_layout: bool,
    pub insert: Box<dyn Fn(&mut EntityWorldMut, usize) + Send + Sync>,
    pub remove: fn(&mut EntityWorldMut),
    /// The output as text, which has every bit of it.
    pub result: fn(&Engine, Entity) -> String,
}

fn kind<A: Algorithm<Output: Debug>>(inputs: &'static [&'static str], options: fn(u32) -> A) -> Kind {
    Kind {
        name: A::NAME,
        inputs,
        is_layout: A::INPUTS.contains(&"start"),
        insert: Box::new(move |job, choice| _ = job.insert(options(choice as u32))),
        remove: |job| _ = job.remove::<A>(),
        result: |engine, job| format!("{:?}", engine.output::<A::Output>(job).unwrap()),
    }
}

/// The numbers of groups follow those of the job's last result, so each node is given the first of its group instead.
fn groups(kind: Kind) -> Kind {
    let result = |engine: &Engine, job| {
        let labels = &engine.output::<Partition>(job).unwrap().labels;
        format!("{:?}", Vec::from_iter(labels.iter().map(|label| labels.iter().position(|other| other == label))))
    };
    Kind { result, ..kind }
}

/// PageRank and communities have options with which their last result makes no difference.
fn kinds() -> Vec<Kind> {
    vec![
        kind(&[], |choice| PageRank::default().damping(0.3 + 0.2 * choice as f32).iterations(20)),
        kind(&[], |choice| Bfs::default().source(choice.to_string())),
        kind(&["a", "b"], |choice| Gemm::default().transpose_a(true).alpha(choice as f32 + 1.0)),
        kind(&[], |choice| ForceAtlas2::default().start(Start::Random).iterations(3 + 5 * choice)),
        kind(&[], |_| Triangles::default()),
        kind(&["b"], |choice| Spmm::default().alpha(choice as f32 + 1.0)),
        kind(&[], |_| Degree::default()),
        groups(kind(&[], |_| Components::default())),
        kind(&[], |choice| Sssp::default().source(choice.to_string())),
        kind(&[], |_| Core::default()),
        kind(&[], |choice| Closeness::default().samples(2 + choice)),
        groups(kind(&[], |choice| Communities::default().resolution(0.0).seed(u64::from(choice)))),
        kind(&[], |choice| Hits::default().iterations(2 + choice)),
        kind(&[], |_| AllPairs::default()),
        kind(&[], |choice| {
            SpringElectrical::default().repulsion(Repulsion::Tree).start(Start::Random).iterations(1 + choice)
        }),
    ]
}

/// All that a result depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Task {
    pub kind: usize,
    pub options: usize,
    pub graph: usize,
    pub array: usize,
}

pub struct Catalog {
    pub kinds: Vec<Kind>,
    results: HashMap<Task, String>,
}

impl Catalog {
    /// The first `count` kinds, with each of their tasks run alone.
    pub fn new(engine: &mut Engine, count: usize) -> Self {
        let (kinds, mut results) = (Vec::from_iter(kinds().into_iter().take(count)), HashMap::new());
        for (index, kind) in kinds.iter().enumerate() {
            for code in 0..CHOICES.pow(if kind.inputs.is_empty() { 2 } else { 3 }) {
                let [options, graph_choice, array_choice] = [0, 1, 2].map(|place| code / CHOICES.pow(place) % CHOICES);
                let (graph, array) = (engine.spawn(graph(graph_choice)), engine.spawn(array(array_choice)));
                let job = engine.spawn((OnGraph(graph), kind.reading(array)));
                (kind.insert)(&mut engine.world_mut().entity_mut(job), options);
                engine.wait(job).unwrap();
                let task = Task { kind: index, options, graph: graph_choice, array: array_choice };
                results.insert(task, (kind.result)(engine, job));
                [job, graph, array].into_iter().for_each(|entity| _ = engine.world_mut().despawn(entity));
            }
        }
        Self { kinds, results }
    }

    pub fn result(&self, task: Task) -> &str {
        let array = if self.kinds[task.kind].inputs.is_empty() { 0 } else { task.array };
        &self.results[&Task { array, ..task }]
    }
}

impl Kind {
    pub fn reading(&self, array: Entity) -> Inputs {
        self.inputs.iter().fold(Inputs::default(), |inputs, &name| inputs.with(name, array))
    }
}
