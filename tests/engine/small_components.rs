//! Lone nodes and small components, which take no part in the tree or in the coarse levels.

use springfield::layout::{LayoutLevel, Quality};
use springfield::prelude::*;

use crate::support::*;

#[test]
fn in_the_tree_a_small_component_feels_only_itself() {
    let (graph, part_of) = paths(&[300, 17, 16, 5, 2, 2, 1, 1]);
    let group_of = |node: usize| part_of[node].max(1);
    for mut engine in engines() {
        for (name, dim, limit) in [("forceatlas2", 2, 0.002), ("spring-electrical", 3, 0.01)] {
            let model = Model::parse(name, &format!("repulsion: Tree, dim: {dim}"));
            let (start, law) = (uniform(part_of.len(), dim, 30.0), model.law(&graph));
            let (at, forces) = (points(&start), model.repulsion(&mut engine, &graph, &start));
            let expected = |node: usize| {
                let mut own = law.clone();
                (0..at.len())
                    .filter(|&other| group_of(other) != group_of(node))
                    .for_each(|other| own.masses[other] = 0.0);
                own.field(&at, node).map(|value| value * law.masses[node])
            };
            let (small, large): (Vec<_>, Vec<_>) = (0..at.len()).partition(|&node| group_of(node) > 1);
            for (nodes, limit) in [(small, 1e-4), (large, limit)] {
                let (got, expected): (Vec<_>, Vec<_>) =
                    nodes.iter().map(|&node| (forces[node], expected(node))).unzip();
                let error = separation(&got, &expected) / separation(&expected, &vec![[0.0; 3]; nodes.len()]);
                assert!(error < limit, "{name}, {} nodes: {error}", nodes.len());
            }
        }
    }
}

#[test]
fn the_coarse_levels_leave_them_out_and_the_rest_is_laid_out_as_well() {
    let mesh = lattice(30, 30);
    let pairs = (0..300).map(|pair| (900 + 2 * pair, 901 + 2 * pair));
    let graph = Graph::undirected(3000, mesh.edges().iter().map(|&[a, b]| (a, b)).chain(pairs)).unwrap();
    let mut engine = engine();
    let on = OnGraph(engine.spawn(graph.clone()));
    let (job, mut counts) = (engine.spawn((Balanced::default(), on)), std::collections::BTreeSet::new());
    while engine.advance() {
        counts.extend(engine.world().get::<LayoutLevel>(job).map(LayoutLevel::node_count));
    }
    let counts = Vec::from_iter(counts);
    assert!(counts[0] <= 201 && counts[counts.len() - 2] <= 751, "{counts:?}");

    let (layout, alone) = (layout_of(&engine, job), engine.run(&mesh, Balanced::default()).unwrap());
    let [with, without] =
        [(&graph, &layout), (&mesh, &alone)].map(|(graph, it)| Quality::measure(graph, &it.positions).unwrap());
    assert!(
        with.neighborhood > without.neighborhood - 0.02 && with.stress < without.stress + 0.005,
        "{with:?}, {without:?}"
    );
    let at = points(&layout.positions);
    let nearest = |node: usize| {
        let distance = |other: &usize| norm(minus(at[node], at[*other]));
        let nearest = (0..at.len()).filter(|&other| other != node).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.map(|other| distance(&other)).unwrap()
    };
    let pair = norm(minus(at[900], at[901]));
    assert!((900..at.len()).step_by(7).all(|node| nearest(node) > 0.5 * pair), "some lie on each other");
}

#[test]
fn nodes_with_a_loop_or_nothing_are_packed_as_lone_ones() {
    let mut engine = engine();
    let graphs = [Graph::undirected(400, (0..300).map(|node| (node, node))).unwrap(), isolated(400)];
    let [looped, bare] = graphs.map(|graph| engine.run(&graph, ForceAtlas2::default()).unwrap());
    let shape = |layout: &Layout| {
        let at = points(&layout.positions);
        let gaps = (0..at.len()).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| norm(minus(at[a], at[b])));
        gaps.fold(f64::MAX, f64::min) / f64::from(layout.statistics.rms_radius)
    };
    assert_close(shape(&looped), shape(&bare), 1e-3);
}
