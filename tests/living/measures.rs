//! A measure that runs again starts from its last result, and is still as good as one that starts afresh.

use std::collections::HashSet;

use bevy_ecs::prelude::*;
use springfield::analytics::{HubsAndAuthorities, Labels, Partition};
use springfield::graph::generate::communities;
use springfield::prelude::*;
use springfield::schedule::Algorithm;

use crate::support::*;

/// One job on a graph that changes.
struct Living<A> {
    engine: Engine,
    graph: Entity,
    job: Entity,
    options: A,
}

impl<A: Algorithm<Output: Clone>> Living<A> {
    fn new(graph: &Graph, options: A) -> Self {
        let mut engine = engine();
        let graph = engine.spawn(graph.clone());
        let job = engine.spawn((options.clone(), OnGraph(graph)));
        let mut living = Self { engine, graph, job, options };
        living.result();
        living
    }

    fn graph(&self) -> Graph {
        self.engine.world().get::<Graph>(self.graph).unwrap().clone()
    }

    fn result(&mut self) -> Output<A::Output> {
        self.engine.update();
        self.engine.wait(self.job).unwrap();
        self.engine.world().get::<Output<A::Output>>(self.job).unwrap().clone()
    }

    fn replace(&mut self, graph: Graph) {
        self.engine.world_mut().entity_mut(self.graph).insert(graph);
    }

    fn edit(&mut self, edit: impl FnOnce(&mut GraphEdits)) -> Output<A::Output> {
        let mut edits = GraphEdits::default();
        edit(&mut edits);
        self.replace(self.graph().edited(&edits).unwrap());
        self.result()
    }

    fn set(&mut self, options: A) -> Output<A::Output> {
        self.options = options.clone();
        self.engine.world_mut().entity_mut(self.job).insert(options);
        self.result()
    }

    fn afresh(&mut self) -> A::Output {
        self.engine.run(&self.graph(), self.options.clone()).unwrap()
    }
}

/// A number under `bound` that looks random.
fn pick(seed: u32, bound: u32) -> u32 {
    ((u64::from(seed + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
        >> 33)
        % u64::from(bound)) as u32
}

fn random_graph(nodes: u32, directed: bool) -> Graph {
    let edges = (0..6 * nodes).map(|edge| (edge % nodes, pick(edge, nodes)));
    if directed { Graph::directed(nodes as usize, edges) } else { Graph::undirected(nodes as usize, edges) }.unwrap()
}

fn add_clique(edits: &mut GraphEdits, nodes: std::ops::Range<u32>) {
    for node in nodes.clone() {
        edits.add_node(node);
        (nodes.start..node).for_each(|other| _ = edits.add_edge(node, other));
    }
}

/// Cliques of these sizes, one after the other.
fn cliques(sizes: &[u32]) -> Graph {
    let (mut edits, mut first) = (GraphEdits::default(), 0);
    for size in sizes {
        add_clique(&mut edits, first..first + size);
        first += size;
    }
    Graph::undirected(0, []).unwrap().edited(&edits).unwrap()
}

#[track_caller]
fn assert_close(found: &Array, expected: &Array) {
    let total: f32 = expected.values().iter().sum();
    let error: f32 = found.values().iter().zip(expected.values()).map(|(a, b)| (a - b).abs()).sum();
    assert!(found.rows() == expected.rows() && error <= 3e-5 * total, "off by {:e}", error / total);
}

/// After each small edit the scores are the fresh ones, and in all they take fewer iterations.
fn follows_edits<A: Algorithm<Output: Clone>>(options: A, read: impl Fn(&A::Output) -> (Array, u32)) {
    for directed in [false, true] {
        let (mut living, mut iterations) = (Living::new(&random_graph(400, directed), options.clone()), [0, 0]);
        for round in 0..4 {
            let output = living.edit(|edits| {
                edits.remove_node(round).add_node(1000 + round);
                (0..4).for_each(|end| _ = edits.add_edge(1000 + round, 20 + end).add_edge(50 + end, 1000 + round));
            });
            let (warm, fresh) = (read(&output), read(&living.afresh()));
            assert_close(&warm.0, &fresh.0);
            iterations = [iterations[0] + warm.1, iterations[1] + fresh.1];
        }
        assert!(iterations[0] < iterations[1], "{} with directed {directed}: {iterations:?}", A::NAME);
        living.replace(communities(400, 3).unwrap());
        assert_close(&read(&living.result()).0, &read(&living.afresh()).0);
    }
}

#[test]
fn rankings_follow_edits_in_fewer_iterations() {
    let read = |ranking: &Ranking| (ranking.scores.clone(), ranking.iterations);
    follows_edits(PageRank::default(), read);
    follows_edits(Eigenvector::default(), read);
    follows_edits(Katz::default().alpha(0.02), read);
    follows_edits(Katz::default().alpha(0.02).beta(7.0).normalized(false), read);
    follows_edits(Hits::default(), |hits| (hits.hubs.clone(), hits.iterations));
}

/// Parts of a graph overtake each other, tie, and come apart into a tie.
fn follows_the_lead<A: Algorithm<Output: Clone>>(options: A, read: impl Fn(&A::Output) -> Array) {
    let mut living = Living::new(&cliques(&[8, 5]), options);
    let changes: [&dyn Fn(&mut GraphEdits); 6] = [
        &|edits| (0..4).for_each(|node| _ = edits.remove_node(node)),
        &|edits| _ = edits.remove_node(8),
        &|edits| _ = edits.add_edge(4, 9).add_edge(4, 5),
        &|edits| _ = edits.add_node("leaf").add_edge("leaf", 6),
        &|edits| _ = edits.remove_edge(4, 9).remove_edge(4, 5).remove_node("leaf"),
        &|edits| add_clique(edits, 20..27),
    ];
    for change in changes {
        assert_close(&read(&living.edit(change)), &read(&living.afresh()));
    }
}

#[test]
fn eigenvectors_find_the_part_that_leads_now_and_keep_ties_even() {
    follows_the_lead(Eigenvector::default(), |ranking| ranking.scores.clone());
    follows_the_lead(Hits::default(), |hits: &HubsAndAuthorities| hits.authorities.clone());

    // Two directed cycles feed one node, and the first loses what made it stronger.
    let cycles =
        [(0, 1), (1, 0), (0, 0), (1, 1), (2, 3), (3, 2), (2, 2), (3, 3), (0, 4), (2, 4), (0, 2), (3, 1), (0, 1)];
    let mut living = Living::new(&Graph::directed(5, cycles).unwrap(), Eigenvector::default());
    let tied = living.edit(|edits| _ = edits.remove_edge(0, 2).remove_edge(3, 1).remove_edge(0, 1));
    assert_close(&tied.scores, &living.afresh().scores);
}

#[test]
fn rankings_obey_new_options_and_still_fail_where_they_must() {
    let mut living = Living::new(&cliques(&[4, 3]), PageRank::default().personalize([0]));
    assert_eq!(living.set(PageRank::default().personalize([5])).of(0), Some(0.0));
    assert_close(&living.set(PageRank::default().personalize([5]).damping(0.5)).scores, &living.afresh().scores);
    living.set(PageRank::default());
    assert_eq!(*living.set(PageRank::default().iterations(2)), living.afresh());

    let mut living = Living::new(&cliques(&[4, 3]), Katz::default());
    let mut edits = GraphEdits::default();
    add_clique(&mut edits, 10..23);
    living.replace(living.graph().edited(&edits).unwrap());
    living.engine.update();
    assert!(living.engine.wait(living.job).unwrap_err().to_string().contains("katz diverges"));
}

/// The share of the nodes of both results whose number differs.
fn changed_share(old: &Output<Partition>, new: &Output<Partition>) -> f64 {
    let nodes = new.graph().unwrap().nodes_from(old.graph().unwrap());
    let pairs =
        (0..).zip(&new.labels).filter_map(|(node, label)| Some(old.labels[nodes.old(node)? as usize] != *label));
    let changes: Vec<bool> = pairs.collect();
    changes.iter().filter(|&&is| is).count() as f64 / changes.len() as f64
}

/// Removes a node and adds one like it in each of `rounds`, so many times over.
fn stays_calm_and_good(nodes: u32, rounds: u32, per_round: u32) {
    let mut living = Living::new(&communities(nodes as usize, 1).unwrap(), Communities::default());
    let (mut last, mut most) = (living.result(), 0.0f64);
    for round in 0..rounds {
        let mut graph = living.graph();
        for step in round * per_round..(round + 1) * per_round {
            let [gone, model] = [0, 1].map(|which| pick(2 * step + which, nodes));
            let (mut edits, new) = (GraphEdits::default(), nodes + step);
            edits.add_node(new);
            for ends in graph.edges().iter().filter(|ends| ends.contains(&model)) {
                edits.add_edge(new, graph.id(ends[0] ^ ends[1] ^ model));
            }
            graph = graph.edited(edits.remove_node(graph.id(gone))).unwrap();
        }
        living.replace(graph);
        let next = living.result();
        assert_eq!(next.labels.iter().collect::<HashSet<_>>().len(), next.count);
        most = most.max(changed_share(&last, &next));
        last = next;
    }
    let [warm, fresh] = [last.modularity.unwrap(), living.afresh().modularity.unwrap()];
    println!("at most {most:.4} of the nodes changed; modularity {warm:.4}, and afresh {fresh:.4}");
    assert!(most <= 0.05 && warm > fresh - 0.005);
}

#[test]
fn communities_stay_calm_and_good_under_edits() {
    stays_calm_and_good(1000, 30, 2);
}

#[test]
#[ignore = "long"]
fn communities_of_ten_thousand_nodes_stay_calm_and_good_under_hundreds_of_edits() {
    stays_calm_and_good(10_000, 100, 3);
}

#[test]
fn communities_split_and_follow_their_options() {
    // A clique is thinned to two with one edge between them, by too few edits for a search from single nodes.
    let mut living = Living::new(&cliques(&[24, 5, 80]), Communities::default());
    let before = living.edit(|edits| _ = edits.add_node("lone"));
    let cut = (0..12).flat_map(|a| (12..24).map(move |b| (a, b))).skip(1);
    let after = living.edit(|edits| cut.for_each(|(a, b)| _ = edits.remove_edge(a, b)));
    assert_eq!((before.count, after.count, after.of(24), after.of(50)), (4, 5, before.of(24), before.of(50)));
    assert!(after.of(0) != after.of(23) && [after.of(0), after.of(23)].contains(&before.of(0)));

    living.replace(communities(500, 2).unwrap());
    for resolution in [1.0, 4.0, 0.2] {
        let found = living.set(Communities::default().resolution(resolution));
        assert!(found.modularity.unwrap() >= living.afresh().modularity.unwrap() - 0.005, "{resolution}");
    }
    let reseeded = living.set(Communities::default().seed(9)).modularity;
    assert_eq!(reseeded, living.afresh().modularity);
}

#[test]
#[ignore = "long"]
fn communities_on_the_device_keep_their_numbers_and_split() {
    let mut living = Living::new(&communities(30_000, 1).unwrap(), Communities::default());
    assert!(2 * living.graph().edge_count() > 1 << 19);
    let first = living.result();
    let second = living.edit(|edits| add_clique(edits.remove_node(0), 40_000..40_060));
    let cut = (40_000..40_030).flat_map(|a| (40_030..40_060).map(move |b| (a, b))).skip(1);
    let third = living.edit(|edits| cut.for_each(|(a, b)| _ = edits.remove_edge(a, b)));
    assert!(second.of(40_000) == second.of(40_059) && third.of(40_000) != third.of(40_059));
    assert!(changed_share(&first, &third) <= 0.05);
    assert!(third.modularity.unwrap() > living.afresh().modularity.unwrap() - 0.005);

    // These are compared with a search from single nodes.
    let finer = living.set(Communities::default().resolution(20.0));
    assert!(finer.count > third.count);
    assert!(finer.modularity.unwrap() >= living.afresh().modularity.unwrap() - 0.005);
}

#[test]
fn groups_keep_their_numbers_when_they_grow_go_come_and_merge() {
    let mut living = Living::new(&cliques(&[5, 4, 3, 2]), Components::default());
    let numbers = |found: Output<Partition>| ([0, 5, 9, 12, 30].map(|id| found.of(id)), found.count);
    assert_eq!(numbers(living.result()), ([Some(0), Some(1), Some(2), Some(3), None], 4));
    let grown = living.edit(|edits| (20..29).for_each(|node| _ = edits.add_node(node).add_edge(node, 12)));
    assert_eq!(numbers(grown), ([Some(0), Some(1), Some(2), Some(3), None], 4));
    let replaced = living.edit(|edits| (5..9).for_each(|node| _ = edits.remove_node(node).add_node(30)));
    assert_eq!(numbers(replaced), ([Some(0), None, Some(2), Some(3), Some(4)], 4));
    let merged = living.edit(|edits| _ = edits.add_edge(0, 12).add_node(5));
    assert_eq!(numbers(merged), ([Some(3), Some(1), Some(2), Some(3), Some(4)], 4));

    living.replace(cliques(&[2, 3]).with_ids(["a", "b", "c", "d", "e"]).unwrap());
    assert_eq!(living.result().labels, [1, 1, 0, 0, 0]);
}

#[test]
fn propagated_labels_stay_with_their_groups_and_part_when_those_do() {
    let mut living = Living::new(&cliques(&[4, 4, 20]), LabelPropagation::default());
    let names = |found: Output<Labels>, ids: [i32; 3]| {
        ids.map(|id| found.graph().unwrap().id(found.of(id).unwrap()).parse::<i32>().unwrap())
    };
    let joined = living.edit(|edits| _ = edits.add_node(-1).add_edge(-1, 8).add_edge(-1, 9).remove_node(4));
    assert_eq!(names(joined, [1, 6, -1]), [0, 5, 8]);
    let pairs = || (0..4).flat_map(|a| (5..8).map(move |b| (a, b)));
    let merged = living.edit(|edits| pairs().for_each(|(a, b)| _ = edits.add_edge(a, b)));
    assert_eq!(names(merged, [1, 6, -1]), [0, 0, 8]);
    let parted = living.edit(|edits| pairs().for_each(|(a, b)| _ = edits.remove_edge(a, b)));
    assert_eq!(names(parted, [1, 6, -1]), [0, 5, 8]);
    assert_eq!(*living.set(LabelPropagation::default().iterations(3)), living.afresh());
}

#[test]
fn results_are_read_by_entity_and_do_not_depend_on_its_number() {
    let run = |entities: [Entity; 4]| {
        let mut edits = GraphEdits::default();
        entities.iter().for_each(|&entity| _ = edits.add_node(entity));
        edits.add_edge(entities[0], entities[1]).add_edge(entities[1], entities[2]).add_edge(entities[2], entities[0]);
        let graph = Graph::undirected(0, []).unwrap().edited(&edits).unwrap();
        let hops = Living::new(&graph, Bfs::default().source(entities[1].to_string())).result();
        assert_eq!(entities.map(|entity| hops.of(entity)), [Some(1), Some(0), Some(1), None]);
        assert_eq!((hops.of(Entity::PLACEHOLDER), hops.of("other")), (None, None));
        Living::new(&graph, LabelPropagation::default()).result().labels.clone()
    };
    let [rising, falling] = [[1, 2, 3, 4], [9, 8, 7, 6]].map(|all| all.map(|it| Entity::from_raw_u32(it).unwrap()));
    assert_eq!(run(rising), run(falling));
}
