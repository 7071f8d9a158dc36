//! Summaries, groups, routes and projections, against networkx. `scripts/test` installs it.

use std::process::{Command, Stdio};

use serde_json::{Value, json};
use springfield::Column;
use springfield::analytics::{Groups, Summarize};
use springfield::graph::{Filter, generate};
use springfield::prelude::*;

use crate::graphs::{in_four_kinds, random, ring, small, with_quarters};
use crate::support::{Random, undirected};

/// The answer to `question` for each graph with its further fields.
fn networkx<'g>(question: &str, cases: impl IntoIterator<Item = (&'g Graph, Value)>) -> Vec<Value> {
    let case = |(graph, mut case): (&Graph, Value)| {
        let weight = |edge: usize| graph.weights().map_or(1.0, |weights| weights[edge]);
        case["edges"] = graph.edges().iter().enumerate().map(|(edge, [a, b])| json!([a, b, weight(edge)])).collect();
        (case["nodes"], case["directed"]) = (graph.node_count().into(), graph.is_directed().into());
        case
    };
    let cases: Vec<Value> = cases.into_iter().map(case).collect();
    let mut python = Command::new("python3");
    python.args(["-c", include_str!("questions.py"), question]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut python = python.spawn().unwrap();
    serde_json::to_writer(python.stdin.take().unwrap(), &cases).unwrap();
    let answers: Vec<Value> = serde_json::from_slice(&python.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(answers.len(), cases.len());
    answers
}

#[track_caller]
fn assert_same(ours: &Value, theirs: &Value, about: &str) {
    match (ours.as_f64(), theirs.as_f64()) {
        (Some(ours), Some(theirs)) => assert!((ours - theirs).abs() < 1e-9, "{about}: {ours}, not {theirs}"),
        _ => assert_eq!(ours, theirs, "{about}"),
    }
}

#[test]
fn a_summary_has_the_figures_of_networkx() {
    let star = Graph::directed(200, (1..200).map(|leaf| (leaf, 0))).unwrap();
    let [nothing, ring] = [Graph::empty_directed(), ring(41)];
    let odd = [undirected(&nothing), nothing, undirected(&ring), ring, undirected(&star), star];
    let graphs: Vec<Graph> = small().chain(odd).collect();
    let mut engine = Engine::new();
    for (graph, theirs) in graphs.iter().zip(networkx("summary", graphs.iter().map(|graph| (graph, json!({}))))) {
        let ours = serde_json::to_value(engine.run(graph, Summarize::default()).unwrap()).unwrap();
        for (name, value) in theirs.as_object().unwrap() {
            assert_same(ours.get(name).unwrap(), value, &format!("{name} of {graph:?}"));
        }
        assert_eq!((&ours["estimates"], &ours["sources"]), (&json!([]), &json!(graph.node_count())));
    }
}

#[test]
fn sampled_distances_are_named_as_estimates_and_come_close() {
    // Past one batch of sources. In a grid, the hops along each axis add up.
    let (side, mut engine) = (33.0, Engine::new());
    let grid = generate::lattice(side as u32, 1).unwrap();
    let exact = engine.run(&grid, Summarize::default()).unwrap();
    assert_eq!((exact.diameter, exact.mean_distance, exact.estimates.len()), (Some(64), Some(2.0 * side / 3.0), 0));

    let [sampled, again] = [(); 2].map(|()| engine.run(&grid, Summarize::default().samples(40)).unwrap());
    assert_eq!((&sampled.estimates[..], sampled.sources), (&["connected_pairs", "diameter", "mean_distance"][..], 40));
    assert!((sampled.mean_distance.unwrap() / 22.0 - 1.0).abs() < 0.06, "{sampled:?}");
    assert_eq!((sampled.diameter, sampled.connected_pairs, sampled.density), (Some(64), Some(1.0), exact.density));
    assert_eq!(sampled, again);

    // The last search goes against the edges.
    let path = Graph::directed(60, (1..60).map(|node| (node - 1, node))).unwrap();
    assert_eq!(engine.run(&path, Summarize::default().samples(3)).unwrap().diameter, Some(59));
}

#[test]
fn groups_have_the_counts_and_the_modularity_of_networkx() {
    let graphs = in_four_kinds(random(31, 120, 5));
    for (graph, theirs) in graphs.iter().zip(networkx("groups", graphs.iter().map(|graph| (graph, json!({}))))) {
        let names = Column::from_text((0..31).map(|node| ["a", "", "c"][node % 3]));
        let ours = Groups::of(graph, &names, 2).unwrap();
        assert_same(&json!(ours.modularity), &theirs["modularity"], "modularity");
        let sizes: Vec<_> = ours.groups.iter().map(|group| (group.group.as_deref(), group.nodes)).collect();
        assert_eq!(sizes, [(Some("a"), 11), (None, 10), (Some("c"), 10)]);
        for (ours, theirs) in ours.groups.iter().zip(theirs["rows"].as_array().unwrap()) {
            let weight = ours.weight_inside.unwrap_or(ours.edges_inside as f64);
            let figures = json!({ "edges_inside": ours.edges_inside, "edges_out": ours.edges_out,
                "edges_in": ours.edges_in, "weight_inside": weight, "leader": graph.index_of(&ours.leaders[0]) });
            theirs.as_object().unwrap().iter().for_each(|(name, value)| assert_same(&figures[name], value, name));
        }
    }
}

#[test]
fn a_route_is_a_shortest_path_or_there_is_none() {
    let acyclic = Graph::directed(40, random(40, 150, 8).edges().iter().filter(|[a, b]| a < b).map(|&it| it.into()));
    let acyclic = with_quarters(&acyclic.unwrap(), 3);
    // Lengths of 0 and below.
    let lowered = acyclic.weights().unwrap().iter().map(|weight| weight - 1.0).collect();
    let graphs: Vec<_> = in_four_kinds(random(40, 55, 7)).into_iter().chain(acyclic.with_weights(lowered)).collect();
    let (mut engine, mut cases) = (Engine::new(), Vec::new());
    for graph in &graphs {
        let source = graph.edges().iter().map(|ends| ends[0]).min().unwrap();
        for target in [source, 13, 26, 39] {
            let [from, to] = [source, target].map(|node| node.to_string());
            let by_hops = engine.run(graph, Bfs::default().source(&from).target(&to)).unwrap().route;
            let by_weight = engine.run(graph, Sssp::default().source(from).target(to)).unwrap().route;
            for (route, weighted) in [(by_hops, false), (by_weight, true)] {
                let route = route.unwrap().nodes;
                assert!(route.is_empty() || [route[0], route[route.len() - 1]] == [source, target]);
                cases
                    .push((graph, json!({ "source": source, "target": target, "route": route, "weighted": weighted })));
            }
        }
    }
    let answers = networkx("route", cases.clone());
    for ((_, case), costs) in cases.iter().zip(&answers) {
        assert_eq!(costs.is_null(), case["route"] == json!([]), "{case}");
        assert_same(&costs[1], &costs[0], &case.to_string());
    }
    assert!(answers.contains(&Value::Null) && answers.iter().any(|costs| costs[0].as_f64() > Some(2.0)));
    assert_eq!(engine.run(&graphs[0], Bfs::default().source("0")).unwrap().route, None);
}

#[test]
fn a_projection_has_the_edges_and_the_weights_of_networkx() {
    let (mut random, mut cases) = (Random(9), Vec::new());
    for (members, groups, edges) in [(1, 1, 2), (5, 3, 0), (30, 12, 90), (60, 200, 400), (300, 4, 350)] {
        let mut membership = |_| (random.below(members) as u32, (members + random.below(groups)) as u32);
        let modes =
            Column::from_text((0..members + groups).map(|node| if node < members { "member" } else { "group" }));
        let graph = Graph::directed(members + groups, (0..edges).map(&mut membership)).unwrap();
        for (graph, max_members) in in_four_kinds(graph).into_iter().zip([None, Some(3), None, Some(7)]) {
            let case = json!({ "members": members, "max_members": max_members });
            cases.push((graph.with_column("mode", modes.clone()).unwrap(), case, max_members));
        }
    }
    let answers = networkx("projection", cases.iter().map(|(graph, case, _)| (graph, case.clone())));
    for ((graph, case, max_members), theirs) in cases.into_iter().zip(answers) {
        let ours = graph.filter(&Filter::Project { mode: "member".into(), max_members }).unwrap();
        let edges = ours.edges().iter().zip(ours.weights().unwrap());
        assert_eq!(edges.map(|([a, b], &weight)| json!([a, b, weight as u32])).collect::<Value>(), theirs, "{case}");
        assert_eq!((json!(ours.node_count()), ours.is_directed()), (case["members"].clone(), false));
    }
}
