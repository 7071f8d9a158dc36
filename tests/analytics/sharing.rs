//! Rankings and a layout on one resident graph.

use bevy_ecs::component::Component;
use springfield::Result;
use springfield::gpu::Gpu;
use springfield::prelude::*;
use springfield::schedule::{Algorithm, DeviceArray, FrameBudget, Plan, Planner, Readback};

use crate::support::*;

#[test]
fn jobs_advance_in_the_same_frames_on_one_upload() {
    let graph = undirected(&with_degrees(&[500; 200], &mut Random(1)));
    // A device of its own, whose counts no other test moves.
    let gpu = Gpu::open().unwrap();
    let mut engine = Engine::with_gpu(gpu.clone());
    engine.world_mut().insert_resource(FrameBudget::Steps(1));
    let on = (OnGraph(engine.spawn(graph.clone())), Paused::now());
    let jobs = [
        engine.spawn((PageRank::default().iterations(10), on.clone())),
        engine.spawn((Hits::default().iterations(10), on.clone())),
        engine.spawn((ForceAtlas2::default().iterations(10), on)),
    ];
    jobs.iter().for_each(|&job| drop(engine.wait(job).unwrap()));
    let arc_bytes = 4 * 2 * graph.edge_count() as u64;
    assert!(gpu.usage().uploaded_bytes < arc_bytes * 3 / 2);

    let submits = gpu.usage().submits;
    jobs.iter().for_each(|&job| drop(engine.world_mut().entity_mut(job).take::<Paused>()));
    jobs.iter().for_each(|&job| drop(engine.wait(job).unwrap()));
    assert!(gpu.usage().submits - submits < 20, "30 steps should share their submits");
    let together = engine.output::<Ranking>(jobs[0]).unwrap().clone();
    assert_eq!(together, engine.run(&graph, PageRank::default().iterations(10)).unwrap());
}

#[test]
fn one_ranking_personalises_another() {
    let (mut engine, graph) = (engine(), tiered(2));
    let on = OnGraph(engine.spawn(graph.clone()));
    let degree = engine.spawn((Degree::default(), on));
    let rank = engine.spawn((PageRank::default(), on, Inputs::default().with("personalization", degree)));
    engine.wait(rank).unwrap();
    let expected = pagerank(&graph, 0.85, graph.degrees().into_iter().map(f64::from).collect());
    assert_close(engine.output::<Ranking>(rank).unwrap().scores.values(), &expected, 1e-4);
}

#[test]
fn a_warmed_up_ranking_compiles_nothing_more() {
    let gpu = limited(1 << 27, false);
    let mut engine = Engine::with_gpu(gpu.clone());
    let options = PageRank::default().personalize(["7"]);
    engine.warm_up(options.clone()).unwrap();
    let compilations = gpu.usage().compilations;
    engine.run(&weighted(reversed(&tiered(3)), 3), options).unwrap();
    assert_eq!(gpu.usage().compilations, compilations);
}

/// Gives other jobs these values, on the device alone.
#[derive(Component, Clone)]
struct OnDevice(Vec<f32>);

impl Algorithm for OnDevice {
    const NAME: &'static str = "on-device";
    type State = ();
    type Output = ();

    fn plan(&self, planner: &Planner) -> Result<Plan<()>> {
        Ok(Plan::new(()).provide(DeviceArray::new(planner.upload(&self.0)?, 1)?))
    }

    fn output(&self, (): &(), _: &Readback) -> Result<()> {
        Ok(())
    }
}

/// The masses, in node order, of a layout that takes them from `source`.
fn masses_from(graph: &Graph, source: impl Algorithm) -> Result<Vec<f32>> {
    let mut engine = engine();
    let on = OnGraph(engine.add_algorithm::<OnDevice>().spawn(graph.clone()));
    let inputs = Inputs::default().with("mass", engine.spawn((source, on)));
    let layout = engine.spawn((ForceAtlas2::default().iterations(2), on, inputs));
    engine.wait(layout)?;
    let mut masses = vec![0.0; graph.node_count()];
    for (node, mass) in engine.inspect::<u32>(layout, "node")?.into_iter().zip(engine.inspect(layout, "mass")?) {
        masses[node as usize] = mass;
    }
    Ok(masses)
}

#[test]
fn a_ranking_shares_out_the_mass_of_a_layout() {
    let graph = reversed(&tiered(4));
    let shared_out = |shares: Vec<f64>| -> Vec<f64> {
        normalized(shares, 1.0).iter().map(|share| 1.0 + share * 2.0 * graph.edge_count() as f64).collect()
    };
    let ranks = pagerank(&graph, 0.85, vec![1.0; graph.node_count()]);
    assert_close(&masses_from(&graph, PageRank::default()).unwrap(), &shared_out(ranks), 1e-4);
    let by_default: Vec<_> = graph.degrees().into_iter().map(|degree| f64::from(degree) + 1.0).collect();
    assert_close(&masses_from(&graph, Degree::default()).unwrap(), &by_default, 1e-6);

    let values = Random(1).values(graph.node_count());
    assert_close(&masses_from(&graph, OnDevice(values.clone())).unwrap(), &shared_out(widened(&values)), 1e-6);
    let alike = shared_out(vec![1.0; graph.node_count()]);
    assert_close(&masses_from(&graph, OnDevice(vec![0.0; graph.node_count()])).unwrap(), &alike, 1e-6);
}

#[test]
fn bad_masses_are_refused_on_the_host_and_on_the_device() {
    let graph = Graph::directed(2, [(0, 1)]).unwrap();
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        assert_fails(masses_from(&graph, OnDevice(vec![3.0, bad])), &["inputs"]);
        let input = [("mass", Array::vector(vec![3.0, bad]))];
        assert_fails(engine().run_with(&graph, ForceAtlas2::default(), input), &["mass", "node 1"]);
    }
    assert_fails(masses_from(&graph, OnDevice(vec![1.0])), &["mass", "1 x 1", "2 nodes"]);
}
