//! Jobs that take other jobs as inputs.

use bevy_ecs::entity::Entity;
use springfield::Error;
use springfield::blas::{Dot, Gemm, Scal, Spmm};
use springfield::prelude::*;
use springfield::schedule::{DeviceArray, KeepOnDevice};

use crate::support::refusal;

fn scaled(engine: &mut Engine, alpha: f32, x: Entity) -> Entity {
    engine.spawn((Scal::default().alpha(alpha), Inputs::default().with("x", x)))
}

fn result(engine: &mut Engine, job: Entity) -> Vec<f32> {
    engine.wait(job).unwrap();
    engine.output::<Array>(job).unwrap().values().to_vec()
}

#[test]
fn a_chain_shares_one_submit_and_keeps_its_middle_on_the_device() {
    let mut engine = Engine::new();
    // The last job is spawned first, and the chain has two branches.
    let last = engine.spawn(Dot::default());
    let graph = engine.spawn(Graph::undirected(3, [(0, 1), (1, 2)]).unwrap());
    let x = engine.spawn(Array::matrix(vec![1.0, 0.0, 0.0, 1.0, 2.0, 0.0], 2).unwrap());
    let w = engine.spawn(Array::vector(vec![1.0, 10.0]));
    let summed = engine.spawn((Spmm::default(), OnGraph(graph), Inputs::default().with("b", x), KeepOnDevice));
    let [left, right] =
        [summed, x].map(|a| engine.spawn((Gemm::default(), Inputs::default().with("a", a).with("b", w), KeepOnDevice)));
    engine.world_mut().entity_mut(last).insert(Inputs::default().with("x", left).with("y", right));

    assert_eq!(result(&mut engine, last), [10.0 + 30.0 + 20.0]);
    assert_eq!(engine.gpu().unwrap().usage().submits, 1);
    for job in [summed, left, right] {
        engine.wait(job).unwrap();
        assert!(engine.output::<Array>(job).is_err() && engine.world().get::<DeviceArray>(job).is_some());
    }
}

#[test]
fn a_change_runs_the_chain_again_from_there() {
    let mut engine = Engine::new();
    let x = engine.spawn(Array::vector(vec![1.0]));
    let first = scaled(&mut engine, 2.0, x);
    let second = scaled(&mut engine, 3.0, first);
    let third = scaled(&mut engine, 5.0, second);
    assert_eq!(result(&mut engine, third), [30.0]);
    engine.world_mut().entity_mut(x).insert(Array::vector(vec![10.0]));
    assert_eq!(result(&mut engine, third), [300.0]);
    engine.world_mut().entity_mut(second).insert(Scal::default().alpha(1.0));
    assert_eq!(result(&mut engine, third), [100.0]);
    assert_eq!(result(&mut engine, first), [20.0]);
    while engine.advance() {}
    assert_eq!(engine.gpu().unwrap().usage().submits, 3);
}

#[test]
fn a_bad_argument_runs_nothing_and_leaves_the_output_as_it_was() {
    let mut engine = Engine::new();
    let a = engine.spawn(Array::matrix(vec![1.0, 2.0], 2).unwrap());
    let product = engine.spawn((Gemm::default().transpose_b(true), Inputs::default().with("a", a).with("b", a)));
    let next = scaled(&mut engine, 2.0, product);
    assert_eq!((result(&mut engine, next), result(&mut engine, product)), (vec![10.0], vec![5.0]));

    engine.world_mut().entity_mut(product).insert(Gemm::default());
    assert_eq!(refusal(engine.wait(product)).0, "b");
    assert!(engine.wait(next).unwrap_err().to_string().contains("the input \"x\" failed: invalid b"));
    assert_eq!(engine.output::<Array>(product).unwrap().values(), [5.0]);
    assert_eq!(engine.gpu().unwrap().usage().submits, 1);
}

#[test]
fn nothing_runs_on_an_array_that_a_paused_job_has_not_written() {
    for resume in [true, false] {
        let mut engine = Engine::new();
        let x = engine.spawn(Array::vector(vec![1.0]));
        let first = scaled(&mut engine, 2.0, x);
        engine.world_mut().entity_mut(first).insert(Paused::now());
        let second = scaled(&mut engine, 3.0, first);
        while engine.advance() {}
        assert!(engine.output::<Array>(second).is_err());
        if resume {
            engine.world_mut().entity_mut(first).remove::<Paused>();
            assert_eq!(result(&mut engine, second), [6.0]);
        } else {
            engine.world_mut().despawn(first);
            assert!(matches!(engine.wait(second), Err(Error::Disposed(_))));
        }
    }
}

#[test]
fn chains_and_other_jobs_feed_each_other() {
    let mut engine = Engine::new();
    let graph = engine.spawn(Graph::directed(3, [(0, 1), (0, 2), (1, 2)]).unwrap());
    let x = engine.spawn(Array::vector(vec![1.0, 2.0, 3.0]));
    let doubled = scaled(&mut engine, 2.0, x);
    let summed =
        engine.spawn((SegmentedReduce::default(), OnGraph(graph), Inputs::default().with("accumulate", doubled)));
    // This waits for `summed`, so `doubled` must not wait for it.
    let dot = engine.spawn((Dot::default(), Inputs::default().with("x", doubled).with("y", summed)));
    assert_eq!(result(&mut engine, dot), [2.0 * 4.0 + 4.0 * 5.0 + 6.0 * 6.0]);

    let kept = engine.spawn((SegmentedReduce::default(), OnGraph(graph), KeepOnDevice));
    assert_eq!(refusal(engine.wait(kept)).0, "KeepOnDevice");
}

#[test]
fn a_cycle_is_an_error() {
    let mut engine = Engine::new();
    let first = engine.spawn(Scal::default());
    let second = scaled(&mut engine, 1.0, first);
    engine.world_mut().entity_mut(first).insert(Inputs::default().with("x", second));
    assert!(matches!(engine.wait(second), Err(Error::NotLoaded(_))));
}
