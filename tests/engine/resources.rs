//! What jobs upload, allocate, compile and submit. Each test counts on a device of its own.

use springfield::gpu::Gpu;
use springfield::graph::generate;
use springfield::layout::Start;
use springfield::prelude::*;
use springfield::schedule::FrameBudget;

use crate::support::*;

fn counted_engine() -> (Engine, Gpu) {
    let gpu = open_gpu();
    (Engine::with_gpu(gpu.clone()), gpu)
}

fn tree() -> ForceAtlas2 {
    ForceAtlas2::default().repulsion(Repulsion::Tree).start(Start::Random)
}

fn spawn_held(engine: &mut Engine, graph: Entity) -> Entity {
    let job = engine.spawn((tree(), OnGraph(graph), Paused::now()));
    engine.wait(job).unwrap();
    job
}

#[test]
fn two_jobs_share_one_upload() {
    let ((mut engine, gpu), graph) = (counted_engine(), generate::communities(5000, 1).unwrap());
    let (arc_bytes, graph) = (8 * graph.edge_count() as u64, engine.spawn(graph));
    let [first, second] = [(); 2].map(|()| {
        let before = gpu.usage().uploaded_bytes;
        spawn_held(&mut engine, graph);
        gpu.usage().uploaded_bytes - before
    });
    assert!(first >= second + arc_bytes && second < arc_bytes, "{first} and {second} bytes");
}

#[test]
fn despawning_cancels_and_frees() {
    let (mut engine, gpu) = counted_engine();
    let graph = engine.spawn(generate::communities(2000, 1).unwrap());
    let job = engine.spawn((tree().iterations(u32::MAX), OnGraph(graph)));
    while engine.world().get::<Progress>(job).unwrap().iteration < 3 {
        assert!(engine.advance());
    }
    let running = gpu.usage();
    engine.world_mut().despawn(job);
    while engine.advance() {}
    assert!(gpu.usage().submits == running.submits && (1..running.bytes).contains(&gpu.usage().bytes));
    engine.world_mut().despawn(graph);
    while engine.advance() {}
    assert_eq!(gpu.usage().bytes, 0);
}

#[test]
fn a_steady_frame_allocates_and_compiles_nothing_and_an_idle_one_submits_nothing() {
    let (mut engine, gpu) = counted_engine();
    engine.world_mut().insert_resource(FrameBudget::Steps(2));
    let graph = engine.spawn(ring(300));
    let job = spawn_held(&mut engine, graph);
    let planned = gpu.usage();
    resume(&mut engine, job, Paused::after_steps(70));
    let ran = gpu.usage();
    assert_eq!((ran.allocations, ran.compilations), (planned.allocations, planned.compilations));
    assert!(ran.submits >= planned.submits + 35);
    (0..20).for_each(|_| engine.update());
    assert_eq!(gpu.usage(), ran);
}

fn assert_warming_up_is_enough_for(graph: &Graph) {
    let (mut engine, gpu) = counted_engine();
    let model = ForceAtlas2::default().iterations(1);
    engine.run(&ring(30), model.clone()).unwrap();
    let for_small_graph = gpu.usage().compilations;
    engine.warm_up(model.clone()).unwrap();
    let warmed = gpu.usage().compilations;
    assert!(warmed > for_small_graph);
    engine.run(graph, model).unwrap();
    assert_eq!(gpu.usage().compilations, warmed);
    Engine::with_gpu(gpu.clone()).run(&ring(30), ForceAtlas2::default().iterations(1)).unwrap();
    assert_eq!(gpu.usage().compilations, warmed, "engines on one device share its kernels");
}

#[test]
fn only_needed_kernels_are_compiled_and_warming_up_compiles_them_all() {
    assert_warming_up_is_enough_for(&lattice(30, 30));
}

#[test]
#[ignore = "long"]
fn warming_up_is_enough_for_a_large_graph() {
    assert_warming_up_is_enough_for(&generate::communities(15_000, 1).unwrap());
}

#[test]
fn memory_is_within_128_bytes_a_node_and_12_an_arc_or_24_with_weights() {
    let plain = generate::communities(50_000, 1).unwrap();
    let weighted =
        plain.clone().with_weights((0..plain.edge_count()).map(|edge| 1.0 + (edge % 3) as f32).collect()).unwrap();
    for (graph, per_arc) in [(plain, 12), (weighted, 24)] {
        let (mut engine, gpu) = counted_engine();
        let limit = 128 * graph.node_count() + per_arc * 2 * graph.edge_count();
        let graph = engine.spawn(graph);
        spawn_held(&mut engine, graph);
        assert!(gpu.usage().peak_bytes <= limit as u64, "{:?} of {limit}", gpu.usage());
    }
}
