//! The graph of the neighbours, and jobs that run on it.

use std::collections::BTreeMap;
use std::sync::Arc;

use springfield::Column;
use springfield::analytics::Partition;
use springfield::neighbors::Neighbors;
use springfield::prelude::*;

use crate::support::*;

#[test]
fn an_edge_weighs_the_mean_of_what_its_ends_give() {
    let found = find(&mut engine(), &random([200, 4]), NearestNeighbors::default());
    let mut expected = BTreeMap::new();
    for (row, (others, distances)) in (0..).zip(found.indices.chunks(15).zip(found.distances.chunks(15))) {
        let weights = |rate: f64| distances.iter().map(move |&it| (-rate * f64::from(it - distances[0])).exp());
        let halve = |[low, high]: [f64; 2], _| match (low + high) / 2.0 {
            middle if weights(middle).sum::<f64>() > 4.0 => [middle, high],
            middle => [low, middle],
        };
        for ((&other, &distance), weight) in
            others.iter().zip(distances).zip(weights((0..50).fold([0.0, 1e4], halve)[0]))
        {
            expected.entry([other.min(row), other.max(row)]).or_insert((0.0, distance)).0 += weight.max(0.01) / 2.0;
        }
    }
    let graph = found.graph.unwrap();
    assert_eq!((graph.edge_count(), graph.is_directed()), (expected.len(), false));
    for (edge, &[a, b]) in graph.edges().iter().enumerate() {
        let (weight, distance) = expected.remove(&[a.min(b), a.max(b)]).unwrap();
        assert!((f64::from(graph.weights().unwrap()[edge]) - weight).abs() < 0.01);
        assert_eq!(graph.edge_column("distance").unwrap().number(edge).unwrap() as f32, distance);
    }
}

#[test]
fn the_graph_has_the_nodes_of_the_one_that_the_job_is_on() {
    let nodes = Graph::directed(3, [(0, 2)]).unwrap().with_ids(["a", "b", "c"]).unwrap();
    let nodes = nodes.with_column("kind", Column::from_text(["x", "y", "z"])).unwrap();
    let run = |values| {
        engine().run_with(&nodes, NearestNeighbors::default().neighbors(1), [("vectors", Array::vector(values))])
    };
    let graph = run(vec![0.0, 1.0, 5.0]).unwrap().graph.unwrap();
    assert_eq!((graph.edges(), graph.index_of("c")), (&[[0, 1], [2, 1]][..], Some(2)));
    assert_eq!(graph.column("kind").unwrap().text(1).unwrap(), "y");
    assert!(run(vec![0.0]).unwrap_err().to_string().contains("there are 1, for 3 nodes"));
}

#[test]
fn an_edit_of_a_cell_reaches_its_graph_without_another_search() {
    let mut engine = engine();
    let nodes = engine.spawn(Graph::directed(3, []).unwrap().with_ids(["a", "b", "c"]).unwrap());
    let (vectors, job) = (engine.spawn(Array::vector(vec![0.0, 1.0, 5.0])), NearestNeighbors::default().neighbors(1));
    let near = engine.spawn((job.clone(), OnGraph(nodes), Inputs::default().with("vectors", vectors)));
    let found = |engine: &mut Engine| {
        while engine.advance() {}
        engine.output::<Neighbors>(near).unwrap().indices.clone()
    };
    let first = found(&mut engine);
    engine.world_mut().get_mut::<GraphEdits>(nodes).unwrap().set_cell("b", "kind", "y");
    assert!(Arc::ptr_eq(&found(&mut engine), &first));
    let graph = engine.world().get::<Graph>(near).unwrap();
    assert_eq!((graph.edges(), &*graph.column("kind").unwrap().text(1).unwrap()), (&[[0, 1], [2, 1]][..], "y"));

    engine.world_mut().entity_mut(vectors).insert(Array::vector(vec![0.0, 4.0, 5.0]));
    assert_eq!(*found(&mut engine), [1, 2, 1]);
    engine.world_mut().entity_mut(near).insert(job.neighbors(2));
    assert_eq!(*found(&mut engine), [1, 2, 2, 0, 1, 0]);
}

#[test]
fn a_job_on_its_entity_follows_the_vectors_and_hears_of_a_failure() {
    let mut engine = engine();
    let vectors = engine.spawn(matrix([60, 4], |_, _, _| f32::NAN));
    let near = engine.spawn((NearestNeighbors::default().neighbors(5), Inputs::default().with("vectors", vectors)));
    let components = engine.spawn((Components::default(), OnGraph(near)));
    for clusters in [3, 5] {
        // The second time, it has a result from the graph before.
        let error = engine.wait(components).unwrap_err().to_string();
        assert!(error.contains("its graph's job failed: invalid vectors: row 0"), "{error}");
        engine.world_mut().entity_mut(vectors).insert(clustered([60, 4], clusters, 100.0));
        while engine.advance() {}
        engine.wait(components).unwrap();
        assert_eq!(engine.output::<Partition>(components).unwrap().count, clusters);
        if clusters == 3 {
            engine.world_mut().entity_mut(vectors).insert(matrix([60, 4], |_, _, _| f32::NAN));
            while engine.advance() {}
        }
    }
    let on_no_graph = engine.spawn((Components::default(), OnGraph(components)));
    assert!(engine.wait(on_no_graph).unwrap_err().to_string().contains("that job gives none"));
}

#[test]
fn a_layout_that_runs_on_its_entity_hears_of_a_failure() {
    let mut engine = engine();
    let vectors = engine.spawn(random([20, 4]));
    let near = engine.spawn((NearestNeighbors::default().neighbors(3), Inputs::default().with("vectors", vectors)));
    let layout = engine.spawn((ForceAtlas2::default().iterations(u32::MAX), OnGraph(near)));
    while engine.world().get::<Progress>(layout).is_none_or(|progress| progress.steps == 0) {
        assert!(engine.advance());
    }
    engine.world_mut().entity_mut(vectors).insert(matrix([20, 4], |_, _, _| f32::NAN));
    assert!(engine.wait(layout).unwrap_err().to_string().contains("its graph's job failed"));
}
