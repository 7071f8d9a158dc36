//! Every option of a layout either gives finite positions or is refused by name.

use springfield::prelude::*;
use springfield::{Column, Error};

use crate::support::*;

/// Each number, with the least and the greatest value that it takes.
const RANGES: [(&str, &str, f32, f32); 11] = [
    ("forceatlas2", "scaling", 1e-6, 1e6),
    ("forceatlas2", "gravity", 0.0, 1e6),
    ("forceatlas2", "weight_influence", 0.0, 10.0),
    ("forceatlas2", "jitter_tolerance", 1e-4, 100.0),
    ("forceatlas2", "radius", 0.01, 1e6),
    ("fruchterman-reingold", "k", 1e-6, 1e6),
    ("spring-electrical", "spring_length", 1e-3, 1e6),
    ("spring-electrical", "spring_strength", 1e-9, 1e6),
    ("spring-electrical", "charge", 1e-9, 1e9),
    ("spring-electrical", "drag", 0.0, 1e3),
    ("spring-electrical", "time_step", 1e-4, 1e3),
];

fn refused_name(outcome: springfield::Result<Layout>) -> String {
    match outcome {
        Err(Error::InvalidArgument { name, .. }) => name,
        other => panic!("not refused: {other:?}"),
    }
}

#[test]
fn numbers_out_of_range_are_refused_by_name() {
    let mut engine = engine();
    for (model, option, _, most) in RANGES {
        for value in ["NaN", "inf", "-1.0", &format!("{:?}", 2.0 * most)] {
            let outcome = Model::parse(model, &format!("{option}: {value}")).run(&mut engine, &ring(3), None);
            assert_eq!(refused_name(outcome), option);
        }
    }
    assert_eq!(refused_name(engine.run(&ring(3), ForceAtlas2::default().dim(4))), "dim");
}

fn assert_finite_with_extreme_numbers(rounds: usize) {
    let graph = springfield::graph::generate::rmat(6, 4, 1).unwrap();
    let graph = graph.clone().with_weights((0..graph.edge_count()).map(|edge| (edge % 4) as f32).collect()).unwrap();
    let (mut engine, mut random) = (engine(), Random(1));
    for (round, model) in (0..rounds).flat_map(|round| Model::NAMES.map(|model| (round, model))) {
        let mut coin = || random.next().is_multiple_of(2);
        let mut options = format!("iterations: 40, repulsion: {}", ["Exact", "Grid", "Tree"][round % 3]);
        for (_, option, least, most) in RANGES.iter().filter(|range| range.0 == model) {
            options += &format!(", {option}: {:?}", if coin() { least } else { most });
        }
        if model == "forceatlas2" {
            options += &format!(", strong_gravity: {}, lin_log: {}, prevent_overlap: {}", coin(), coin(), coin());
        }
        let layout = Model::parse(model, &options).run(&mut engine, &graph, None);
        let layout = layout.unwrap_or_else(|error| panic!("{options}: {error}"));
        assert!(layout.positions.values().iter().all(|value| value.is_finite()), "{options}");
    }
}

#[test]
fn mixes_of_extreme_numbers_give_finite_positions() {
    assert_finite_with_extreme_numbers(3);
}

#[test]
#[ignore = "long"]
fn so_do_many_more_mixes() {
    assert_finite_with_extreme_numbers(24);
}

#[test]
fn columns_and_arrays_that_do_not_fit_are_refused_by_name() {
    let graph = ring(3).with_column("word", Column::from_text(["a", "b", "c"])).unwrap();
    let graph = graph.with_column("signed", Column::from_numbers([1, -1, 2])).unwrap();
    let (mut engine, atlas) = (engine(), ForceAtlas2::default);
    for column in ["absent", "word", "signed"] {
        assert_eq!(refused_name(engine.run(&graph, atlas().mass_column(column))), "mass_column");
        assert_eq!(
            refused_name(engine.run(&graph, atlas().prevent_overlap(true).radius_column(column))),
            "radius_column"
        );
    }
    for (input, array, name) in [
        ("start", uniform(2, 2, 1.0), "start"),
        ("start", Array::vector(vec![1.0; 3]), "start"),
        ("start", array(&[[f64::INFINITY; 3]; 3], 2), "start"),
        ("mass", Array::vector(vec![1.0; 4]), "mass"),
        ("masses", Array::vector(vec![1.0; 3]), "input"),
    ] {
        assert_eq!(refused_name(engine.run_with(&graph, atlas(), [(input, array)])), name);
    }
    assert_eq!(refused_name(engine.run(&graph, atlas().start(springfield::layout::Start::Given))), "start");
}
