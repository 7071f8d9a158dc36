//! Rankings and a layout on one resident graph.

use springfield::prelude::*;
use springfield::schedule::FrameBudget;

use crate::support::*;

#[test]
fn jobs_advance_in_the_same_frames_on_one_upload() {
    let graph = undirected(&with_degrees(&[500; 200], &mut Random(1)));
    // A device of its own, whose counts no other test moves.
    let gpu = limited(1 << 27, false);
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
