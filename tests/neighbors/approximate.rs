//! The approximate search reaches the recall that it reports.

use springfield::neighbors::Metric::{self, Cosine, Euclidean};
use springfield::neighbors::{Neighbors, Search};
use springfield::prelude::*;

use crate::support::*;

#[track_caller]
fn check(engine: &mut Engine, vectors: &Array, metric: Metric, wanted: f32) -> Neighbors {
    let job = NearestNeighbors::default().metric(metric).search(Search::Approximate).recall(wanted);
    let found = find(engine, vectors, job);
    let (reported, measured) = (found.recall.unwrap(), recall(&found, metric, vectors, None));
    assert!(reported >= wanted.into() && (reported - measured).abs() < 0.04, "{reported} against {measured}");
    found
}

#[test]
fn a_low_recall_is_reported_as_it_is_and_repeats() {
    let vectors = random([1600, 12]);
    let [first, second] = [(); 2].map(|()| check(&mut engine(), &vectors, Euclidean, 0.6));
    assert!(first.recall.unwrap() < 0.9);
    assert_eq!((first.indices, first.distances), (second.indices, second.distances));
}

#[test]
fn clusters_are_found_however_far_they_are_and_in_several_bindings() {
    check(&mut engine(), &clustered([1600, 12], 20, 1e4), Euclidean, 0.95);
    check(&mut least_engine(), &clustered([2400, 8], 20, 3.0), Cosine, 0.95);
}

#[test]
fn too_few_distinct_points_for_cells_are_searched_exactly() {
    for vectors in [random([50, 4]), matrix([800, 4], |_, _, _| 3.0)] {
        let found = find(&mut engine(), &vectors, NearestNeighbors::default().search(Search::Approximate));
        assert_eq!((found.recall, recall(&found, Euclidean, &vectors, None)), (None, 1.0));
    }
}

#[test]
#[ignore = "long"]
fn large_tiles_reach_the_recall_with_duplicates_and_zeros() {
    let value = |row: usize, column, near: f32| match row % 10 {
        0 => 0.0,
        1 => noise(column),
        _ => 2.0 * noise(row % 37 * 20 + column) + near,
    };
    for metric in [Euclidean, Cosine] {
        check(&mut engine(), &matrix([12_000, 18], value), metric, 0.95);
    }
}
