//! The exact search, at the boundaries of its tiles and on hard inputs.

use springfield::neighbors::Metric::{self, Cosine, Euclidean};
use springfield::neighbors::{Neighbors, Search};
use springfield::prelude::*;

use crate::support::*;

#[track_caller]
fn check(engine: &mut Engine, vectors: &Array, count: usize, metric: Metric) -> Neighbors {
    let found =
        find(engine, vectors, NearestNeighbors::default().neighbors(count).metric(metric).search(Search::Exact));
    assert_eq!((found.count, found.recall), (count.min(vectors.rows() - 1), None));
    assert_eq!(recall(&found, metric, vectors, None), 1.0, "{} x {}", vectors.rows(), vectors.columns());
    found
}

#[test]
fn small_sets_are_right_at_every_edge_of_a_tile() {
    let mut engine = engine();
    for (shape, count) in [([2, 1], 1), ([63, 3], 5), ([64, 8], 15), ([65, 9], 64), ([129, 4], 1), ([300, 17], 100)] {
        check(&mut engine, &random(shape), count, Euclidean);
        check(&mut engine, &random(shape), count, Cosine);
    }
}

#[test]
fn products_find_what_differences_do() {
    check(&mut engine(), &random([1100, 12]), 15, Euclidean);
    check(&mut engine(), &matrix([1025, 12], |row, _, noise| (1.0 + noise) * 10f32.powi(row as i32 % 9)), 3, Cosine);
}

#[test]
fn points_far_from_the_origin_and_from_each_other_are_right() {
    let mut engine = engine();
    check(&mut engine, &matrix([1100, 12], |_, _, noise| 1e5 + noise), 10, Euclidean);
    // No one centre suits these.
    let far = |row: usize| [0.0, 300.0, -1e6][row % 3];
    check(&mut engine, &matrix([1100, 12], |row, _, noise| far(row) + noise), 10, Euclidean);
    check(&mut engine, &matrix([200, 12], |row, _, noise| if row == 7 { 1e25 } else { noise }), 10, Euclidean);
    for scale in [1e-30, 1e30] {
        check(&mut engine, &matrix([100, 4], |_, _, noise| scale * noise), 5, Euclidean);
        check(&mut engine, &matrix([100, 4], |_, _, noise| scale * noise), 5, Cosine);
    }
}

#[test]
fn duplicates_are_at_no_distance_and_ties_go_to_the_first_rows() {
    for metric in [Euclidean, Cosine] {
        let found = check(&mut engine(), &matrix([1100, 12], |row, at, _| noise(row % 25 * 12 + at)), 4, metric);
        assert!(found.distances.iter().all(|&distance| distance == 0.0));
        assert_eq!(
            (&found.indices[..4], &found.indices[4 * 1000..][..4]),
            (&[25, 50, 75, 100][..], &[0, 25, 50, 75][..])
        );
    }
}

#[test]
fn zero_vectors_are_near_each_other_alone_under_the_cosine() {
    for rows in [6, 1100] {
        let vectors = matrix([rows, 12], |row, _, noise| if [0, 2, 5].contains(&row) { 0.0 } else { noise });
        check(&mut engine(), &vectors, 5, Euclidean);
        let found = check(&mut engine(), &vectors, 5, Cosine);
        assert_eq!((&found.indices[..2], &found.distances[..3]), (&[2, 5][..], &[0.0, 0.0, 1.0][..]));
        let graph = found.graph.unwrap();
        assert_eq!(graph.edges().iter().filter(|ends| ends.contains(&0)).collect::<Vec<_>>(), [&[0, 2], &[0, 5]]);
    }
    check(&mut engine(), &matrix([20, 4], |_, _, _| 0.0), 3, Cosine);
    check(&mut engine(), &matrix([20, 4], |_, _, _| 0.0), 3, Euclidean);
}

#[test]
fn more_neighbors_than_points_gives_all_the_others() {
    assert_eq!(check(&mut engine(), &random([9, 4]), usize::MAX, Euclidean).graph.unwrap().edge_count(), 36);
    for rows in [0, 1] {
        for search in [Search::Exact, Search::Approximate] {
            let found = find(&mut engine(), &random([rows, 4]), NearestNeighbors::default().search(search));
            let graph = found.graph.unwrap();
            assert_eq!((found.count, found.indices.len(), graph.node_count(), graph.edge_count()), (0, 0, rows, 0));
        }
    }
}

#[test]
fn queries_get_their_nearest_vectors_and_no_graph() {
    let (vectors, queries) = (random([1100, 12]), matrix([70, 12], |row, _, noise| (row % 10) as f32 * noise));
    for metric in [Euclidean, Cosine] {
        let inputs = [("vectors", vectors.clone()), ("queries", queries.clone())];
        let found = engine().compute(NearestNeighbors::default().metric(metric), inputs).unwrap();
        assert_eq!((recall(&found, metric, &vectors, Some(&queries)), found.count), (1.0, 15));
        assert!(found.graph.is_none());
    }
}

#[test]
fn vectors_of_several_bindings_give_the_same_bits_at_the_least_limits() {
    let vectors = random([1100, 12]);
    let [whole, cut] = [engine(), least_engine()].map(|mut engine| check(&mut engine, &vectors, 6, Euclidean));
    assert_eq!((whole.indices, whole.distances), (cut.indices, cut.distances));
}

#[test]
fn bad_input_is_named() {
    let error = |job: NearestNeighbors, inputs: Vec<(&'static str, Array)>| {
        engine().compute(job, inputs).unwrap_err().to_string()
    };
    let (job, plain) = (NearestNeighbors::default, ("vectors", random([9, 3])));
    let with = |bad: f32| matrix([9, 3], move |row, column, noise| if (row, column) == (4, 2) { bad } else { noise });
    assert!(error(job(), vec![("vectors", with(f32::NAN))]).contains("vectors: row 4 has NaN in column 2"));
    assert!(error(job(), vec![plain.clone(), ("queries", with(f32::INFINITY))]).contains("queries: row 4 has inf"));
    assert!(error(job(), vec![plain.clone(), ("queries", random([2, 4]))]).contains("4 columns"));
    assert!(
        error(job(), vec![("vectors", with(f32::MAX))]).contains("row 4, counted from 0, lies 3.4e38 from the others")
    );
    assert!(error(job(), vec![]).contains("vectors"));
    assert!(error(job().neighbors(0), vec![plain]).contains("at least one"));
    assert!(error(job().neighbors(1025), vec![("vectors", random([1100, 1]))]).contains("limit is 1024"));
}

#[test]
#[ignore = "long"]
fn large_tiles_and_long_lists_and_long_vectors_are_right() {
    let mut engine = engine();
    for (shape, count) in [([4096, 3], 15), ([4223, 16], 15), ([4225, 21], 40), ([1030, 12], 1024), ([70, 131_072], 3)]
    {
        check(&mut engine, &random(shape), count, Euclidean);
    }
    check(&mut engine, &matrix([9000, 4], |row, _, _| row as f32), 15, Euclidean);
    check(&mut engine, &clustered([4100, 16], 7, 1e4), 15, Euclidean);
    check(&mut engine, &clustered([4100, 16], 7, 5.0), 15, Cosine);
}
