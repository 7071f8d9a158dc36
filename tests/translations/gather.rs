//! Kernels are put together while jobs plan. Between them these tests use every shader, for `scripts/check_kernels`.

// The kernels of `render`, without the time that Bevy's renderer takes to build.
#[allow(dead_code, clippy::duplicate_mod)]
#[path = "../../src/render/kernels.rs"]
mod drawing;
mod own_kernels;

use super::sources::save_text;
use super::{BufferPool, Context, Gpu, GpuOptions, kernel, shader};
use crate::picture::Picture;
use crate::scene::{Registry, Scene};
use crate::{Engine, Graph};

#[test]
fn every_kind_of_job_runs() {
    // Some tiles follow this limit. The other tests have the adapter's own.
    let limits = wgpu::Limits { max_compute_workgroup_storage_size: 16_384, ..Gpu::open().unwrap().limits().clone() };
    let mut engine =
        Engine::with_gpu(Gpu::open_with(GpuOptions::default().software_kernels(false).limits(limits)).unwrap());
    let scene =
        Scene::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/translations/every_kernel.ron"), &Registry::default())
            .unwrap();
    scene.run_on(&mut engine, |_| {}).unwrap();
    // A slow random walk takes a ranking through the solver and its multigrid.
    let steps = (1..1000).flat_map(|node| [(node - 1, node), (node, node - 1)]).chain([(0, 1), (999, 998)]);
    let walk = Graph::directed(1000, steps).unwrap();
    engine.run(&walk, crate::analytics::Eigenvector::default()).unwrap();
    engine.run(&walk, crate::analytics::PageRank::default().damping(0.999)).unwrap();
    let edge = Graph::directed(2, [(0, 1)]).unwrap();
    Picture::default().draw(&edge, &[0.0, 0.0, 1.0, 1.0]).unwrap().draw_edges_on(&mut engine).unwrap();
}

/// They have several components, an anchor and an app's force.
#[test]
fn layouts_go_on_through_an_edit() {
    use bevy_ecs::prelude::*;

    use crate::layout::{LayoutStage, OwnForce};
    use crate::prelude::*;
    use crate::schedule::{EngineSchedule, EngineSet, Planned, Step};

    fn add_idle_work(jobs: Query<(&Planned, &mut Step), With<OwnForce>>) {
        for (planned, mut step) in jobs {
            let scratch = planned.context().zeroed::<u32>(1).unwrap();
            step.append(&crate::ops::fill(planned.context(), &scratch, 0).unwrap());
        }
    }

    let mut engine = Engine::with_gpu(Gpu::open_with(GpuOptions::default().software_kernels(false)).unwrap());
    let as_a_force = add_idle_work.in_set(EngineSet::Record).after(LayoutStage::Near).before(LayoutStage::Speed);
    engine.app_mut().add_systems(EngineSchedule, as_a_force);
    let small = Graph::undirected(40, [(0, 1), (1, 2), (2, 3), (4, 5)]).unwrap();
    let small = engine.spawn(small.with_weights(vec![1.0, 2.0, 3.0, 2.0]).unwrap());
    // Only the views of a large graph are patched.
    let large = engine.spawn(Graph::undirected(70_000, (1..70_000).map(|node| (node - 1, node))).unwrap());
    let mut steering = Steering::default();
    steering.anchor(0, NodeAnchor::row(1.0).strength(1.0));
    let jobs = [
        engine.spawn((Balanced::default().iterations(2), OnGraph(small))),
        engine.spawn((ForceAtlas2::default().iterations(2), OnGraph(small), steering, OwnForce)),
        engine.spawn((Components::default(), OnGraph(large))),
    ];
    jobs.iter().for_each(|&job| _ = engine.wait(job).unwrap());
    for graph in [small, large] {
        engine.world_mut().get_mut::<GraphEdits>(graph).unwrap().add_node("new");
    }
    engine.world_mut().get_mut::<GraphEdits>(large).unwrap().add_edge("new", 0);
    jobs.iter().for_each(|&job| _ = engine.wait(job).unwrap());
}

#[test]
fn the_kernels_for_software_run() {
    use crate::layout::{Balanced, Repulsion};

    let mut engine = Engine::with_gpu(Gpu::open_with(GpuOptions::default().software_kernels(true)).unwrap());
    let graph = Graph::undirected(5, [(0, 1), (1, 2), (3, 4)]).unwrap();
    engine.run(&graph, Balanced::default().repulsion(Repulsion::Tree).iterations(1)).unwrap();
}

#[test]
fn the_kernels_of_an_app_compile() {
    let context = Context::new(&BufferPool::new(&Gpu::open().unwrap())).unwrap();
    context.prepare(&kernel!("entities/gather")).unwrap();
    for kind in [(2, false), (2, true), (3, false), (3, true)] {
        drawing::Kernels::compile(&context, kind).unwrap();
    }
    save_text("render/composite", || format!("{}\n// checks: all", shader!("render/composite")));
}
