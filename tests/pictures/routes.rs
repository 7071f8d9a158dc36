//! A path that a column numbers.

use springfield::picture::Theme;
use springfield::{Column, Graph};

use crate::support::*;

fn with_steps(graph: Graph, steps: &[(usize, f64)]) -> Graph {
    let mut cells = vec![f64::NAN; graph.node_count()];
    steps.iter().for_each(|&(node, step)| cells[node] = step);
    graph.with_column("way", Column::from_numbers(cells)).unwrap()
}

#[test]
fn a_route_stands_out_of_a_hairball_in_the_order_of_its_steps() {
    let complete = Graph::undirected(40, (0..40).flat_map(|a| (0..a).map(move |b| (a, b)))).unwrap();
    let graph = with_steps(complete, &[(39, 0.0), (3, 1.0), (30, 2.0)]);
    for theme in [Theme::Dark, Theme::Light] {
        let seen = Seen::spread(bare().theme(theme).route("way"), &graph);
        let [casing, line] = seen.all("route", "path")[..] else { panic!("a route is one cased line") };
        let stops = [39, 3, 30].map(|node| seen.node(node).center());
        assert_eq!(line.pieces(), [stops]);
        assert_eq!(casing.paint("stroke"), seen.background());
        assert!(line.number("stroke-width") > 2.0 * seen.all("edges", "line")[0].number("stroke-width"));
        assert!((brightness(line.paint("stroke")) - brightness(seen.background())).abs() > 200.0);
        for [a, b] in stops.array_windows() {
            let middle = seen.at([0, 1].map(|axis| (a[axis] + b[axis]) / 2.0));
            assert_eq!(middle, line.paint("stroke"));
        }
        assert_eq!(seen.color(3), Seen::spread(bare().theme(theme), &graph).color(3));
    }
}

#[test]
fn a_missing_step_breaks_a_route_and_an_empty_column_draws_none() {
    let draw = |steps| Seen::spread(bare().route("way"), &with_steps(path(6), steps));
    let broken = draw(&[(0, 0.0), (1, 1.0), (3, 3.0), (4, 4.0)]);
    assert!(broken.all("route", "path").len() == 4 && broken.noted("broken"));
    let none = draw(&[]);
    assert!(none.all("route", "path").is_empty() && none.noted("no route"));
    let single = draw(&[(2, 0.0)]);
    assert!(single.all("route", "path").is_empty() && !single.all("route", "circle").is_empty());
}

#[test]
fn a_column_that_numbers_no_path_is_refused() {
    for (steps, words) in [([(0, 1.0), (2, 1.0)], "both step 1"), ([(0, 0.0), (2, 0.5)], "node `2` has \"0.5\"")] {
        let (name, reason) = refusal(bare().route("way").draw(&with_steps(path(3), &steps), &sunflower(3)));
        assert!(name == "route" && reason.contains(words), "{reason}");
    }
    assert_eq!(refusal(bare().route("way").draw(&path(3), &sunflower(3))).0, "route");
}
