//! Edits against a plain model, which is a list of nodes and a list of edges.

use bevy_ecs::entity::Entity;

use crate::graph::{Filter, NodeId, Random};
use crate::{Column, Graph, GraphEdits};

#[derive(Clone)]
struct Node {
    id: NodeId,
    entity: Option<Entity>,
    /// Unlike the id, it is never used again.
    serial: u64,
    note: Option<String>,
}

#[derive(Clone)]
struct Edge {
    ends: [NodeId; 2],
    entity: Option<Entity>,
    serial: u64,
    weight: f64,
    rank: Option<f64>,
}

#[derive(Clone)]
struct Model {
    directed: bool,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

fn entity(number: usize) -> Entity {
    Entity::from_raw_u32(number as u32).unwrap()
}

/// One of few ids, so that they are removed and added again.
fn any_id(random: &mut Random) -> (NodeId, Option<Entity>) {
    match (random.below(4), random.below(8)) {
        (0, number) => (entity(number).into(), Some(entity(number))),
        (1, number) => (format!("n{number}").into(), None),
        (kind, number) => ((number * kind).into(), None),
    }
}

impl Model {
    fn of(graph: &Graph, random: &mut Random) -> Self {
        let node = |id: NodeId| Node { id, entity: None, serial: random.next_u64(), note: None };
        let nodes: Vec<_> = graph.ids().map(NodeId::from).map(node).collect();
        let edges = graph.edges().iter().enumerate().map(|(edge, ends)| Edge {
            ends: ends.map(|node| nodes[node as usize].id.clone()),
            entity: None,
            serial: random.next_u64(),
            weight: graph.exact_weight(edge),
            rank: None,
        });
        Self { directed: graph.is_directed(), edges: edges.collect(), nodes }
    }

    fn node(&self, id: &NodeId) -> Option<usize> {
        self.nodes.iter().position(|node| node.id == *id)
    }

    /// Makes one edit both here and in `edits`. `None` if it is a bad one.
    fn edit(&mut self, edits: &mut GraphEdits, random: &mut Random) -> Option<()> {
        let ((mut a, stands_for), (mut b, _)) = (any_id(random), any_id(random));
        let (kind, serial, weight, link) =
            (random.below(14), random.next_u64(), random.unit(), entity(random.below(9)));
        if kind >= 11 && !self.edges.is_empty() {
            [a, b] = self.edges[random.below(self.edges.len())].ends.clone();
            if random.below(3) == 0 {
                std::mem::swap(&mut a, &mut b);
            }
        }
        let (ends, back) = ([a.clone(), b.clone()], [b.clone(), a.clone()]);
        let named = self.edges.iter().rposition(|edge| edge.ends == ends || (!self.directed && edge.ends == back));
        match kind {
            0..3 => {
                edits.add_node(&a);
                if self.node(&a).is_none() {
                    self.nodes.push(Node { id: a, entity: stands_for, serial, note: None });
                }
            }
            3 => {
                edits.remove_node(&a);
                self.nodes.remove(self.node(&a)?);
                self.edges.retain(|edge| !edge.ends.contains(&a));
            }
            4 => {
                let note = (weight < 0.8).then(|| format!("é{serial}"));
                edits.set_cell(&a, "note", note.clone());
                let node = self.node(&a)?;
                self.nodes[node].note = note;
            }
            5..9 => {
                let (weight, entity) = match kind {
                    5 => (edits.add_edge(&a, &b), (1.0, None)).1,
                    6 => (edits.add_weighted_edge(&a, &b, weight), (weight, None)).1,
                    _ => (edits.add_entity_edge(link, &a, &b, None), (1.0, Some(link))).1,
                };
                self.node(&a).and(self.node(&b))?;
                self.edges.retain(|edge| entity.is_none() || edge.entity != entity);
                self.edges.push(Edge { ends, entity, serial, weight, rank: None });
            }
            9 => {
                edits.remove_entity_edge(link);
                self.edges.retain(|edge| edge.entity != Some(link));
            }
            10 => {
                edits.set_entity_edge_weight(link, weight);
                self.edges.iter_mut().filter(|edge| edge.entity == Some(link)).for_each(|edge| edge.weight = weight);
            }
            11 => {
                edits.remove_edge(&a, &b);
                self.edges.remove(named?);
            }
            12 => {
                edits.set_weight(&a, &b, weight);
                self.edges[named?].weight = weight;
            }
            _ => {
                edits.set_edge_cell(&a, &b, "rank", weight);
                self.edges[named?].rank = Some(weight);
            }
        }
        Some(())
    }

    fn check(&self, graph: &Graph) {
        assert_eq!((graph.node_count(), graph.edge_count()), (self.nodes.len(), self.edges.len()));
        for (index, node) in (0..).zip(&self.nodes) {
            assert_eq!((graph.id(index).into_owned(), graph.entity(index)), (node.id.to_string(), node.entity));
            assert_eq!([graph.node_of(&node.id), graph.index_of(&node.id.to_string())], [Some(index); 2]);
            let note = graph.column("note").and_then(|column| column.text(index as usize));
            assert_eq!(note.as_deref(), node.note.as_deref());
        }
        for (index, edge) in self.edges.iter().enumerate() {
            assert_eq!(graph.edges()[index], edge.ends.each_ref().map(|id| self.node(id).unwrap() as u32));
            assert_eq!((graph.exact_weight(index), graph.weight(index)), (edge.weight, edge.weight as f32));
            assert_eq!(graph.edge_entity(index as u32), edge.entity);
            assert_eq!(graph.edge_column("rank").and_then(|column| column.number(index)), edge.rank);
        }
        let mut random = Random::new(0);
        for link in (0..40).map(entity) {
            let id = any_id(&mut random).0;
            assert_eq!(graph.node_of(&id), self.node(&id).map(|node| node as u32));
            let edge = self.edges.iter().position(|edge| edge.entity == Some(link));
            assert_eq!(graph.edge_of(link), edge.map(|edge| edge as u32));
        }
        assert!(graph.columns().all(|(_, column)| column.len() == self.nodes.len()));
    }

    fn serials(&self) -> [Vec<u64>; 2] {
        [self.nodes.iter().map(|node| node.serial).collect(), self.edges.iter().map(|edge| edge.serial).collect()]
    }
}

fn check_maps((new, new_model): &(Graph, Model), (old, old_model): &(Graph, Model)) {
    assert!(new.shares_lineage(old));
    let maps = [new.nodes_from(old), new.edges_from(old)];
    for ((map, ours), theirs) in maps.iter().zip(new_model.serials()).zip(old_model.serials()) {
        let places = |items: &[u64], among: &[u64]| -> Vec<_> {
            items.iter().map(|serial| Some(among.iter().position(|other| other == serial)? as u32)).collect()
        };
        let (origins, fates) = (places(&ours, &theirs), places(&theirs, &ours));
        assert!((0..).zip(&origins).all(|(index, &origin)| map.old(index) == origin));
        assert!((0..).zip(&fates).all(|(index, &fate)| map.new(index) == fate));
        assert!(map.added().eq((0..).zip(&origins).filter(|(_, it)| it.is_none()).map(|(index, _)| index)));
        assert!(map.removed().eq((0..).zip(&fates).filter(|(_, it)| it.is_none()).map(|(index, _)| index)));
        assert_eq!(map.is_identity(), ours == theirs);
    }
    assert!((0..=new.node_count() as u32).all(|node| new.same_node(node, old) == maps[0].old(node)));
}

#[test]
fn any_queue_of_edits_matches_the_model_in_every_version() {
    for seed in 0..24 {
        let mut random = Random::new(seed);
        let nodes = [0, 8, 20][seed as usize % 3];
        let edges = (0..2 * nodes).map(|_| [0; 2].map(|_| random.below(nodes) as u32)).collect();
        let mut graph = Graph::new(nodes, edges, seed % 2 == 0).unwrap();
        if seed % 4 < 2 {
            graph = graph.with_ids((0..nodes).rev().map(|node| format!("n{node}"))).unwrap();
        }
        let mut versions = vec![(graph.clone(), Model::of(&graph, &mut random))];
        for _ in 0..40 {
            // Now and then the parent is not the latest, so that the versions branch.
            let (graph, mut model) = versions[versions.len() - 1 - random.below(versions.len().min(2))].clone();
            let (mut edits, count) = (GraphEdits::default(), [1, 3, 20, 250][random.below(4)]);
            let refused = (0..count).filter(|_| model.edit(&mut edits, &mut random).is_none()).count();
            let (next, errors) = graph.edited_leniently(&edits);
            assert_eq!((errors.len(), graph.edited(&edits).is_err()), (refused, refused > 0));
            model.check(&next);
            let (version, other) = ((next, model), &versions[random.below(versions.len())]);
            check_maps(&version, other);
            check_maps(other, &version);
            versions.push(version);
        }
    }
}

#[test]
fn edges_keep_their_ends_across_tasks_whether_few_nodes_go_or_many() {
    let (mut random, nodes) = (Random::new(1), 3000);
    let edges: Vec<_> = (0..70_000).map(|_| [0; 2].map(|_| random.below(nodes) as u32)).collect();
    let graph = Graph::new(nodes, edges.clone(), true).unwrap();
    for count in [1, 8, 9, 500] {
        let (gone, mut edits) = (&random.permutation(nodes)[..count], GraphEdits::default());
        gone.iter().for_each(|&node| _ = edits.remove_node(node));
        let next = graph.edited(&edits).unwrap();
        let ids: Vec<u32> = next.ids().map(|id| id.parse().unwrap()).collect();
        let kept = edges.iter().filter(|ends| ends.iter().all(|node| ids.binary_search(node).is_ok()));
        assert!(ids.len() == nodes - count && gone.iter().all(|node| !ids.contains(node)));
        assert!(next.edges().iter().map(|ends| ends.map(|node| ids[node as usize])).eq(kept.copied()));
    }
}

#[test]
fn only_edits_of_nodes_edges_or_weights_make_another_graph_for_jobs() {
    let graph = Graph::undirected(3, [(0, 1)]).unwrap().with_weights(vec![2.0]).unwrap();
    let is_same = |edits: &mut GraphEdits| graph.edited(edits).unwrap().is_same(&graph);
    let edits = GraphEdits::default;
    assert!(is_same(edits().set_cell(0, "color", "red").set_edge_cell(1, 0, "kind", 3)));
    assert!(is_same(edits().add_node(1).set_weight(0, 1, 2).add_node("x").add_edge("x", 0).remove_node("x")));
    assert!(!is_same(edits().add_node("x")) && !is_same(edits().remove_node(2).add_node(2)));
    assert!(!is_same(edits().set_weight(0, 1, 3)));
}

#[test]
fn a_bad_edit_says_what_is_wrong_and_the_others_apply() {
    let graph = Graph::directed(2, [(0, 1)]).unwrap().with_column("age", Column::from_numbers([1, 2])).unwrap();
    let mut edits = GraphEdits::default();
    edits.add_edge(0, "x").remove_edge(1, 0).set_weight(0, 1, f32::NAN).add_weighted_edge(1, 0, 1e40);
    edits.set_cell(0, "age", "old").add_node("5v0").add_node(entity(5));
    let (next, errors) = graph.edited_leniently(&edits);
    let expected = [
        r#"invalid add_edge: the graph has no node with the id "x""#,
        r#"invalid remove_edge: the graph has no edge from "1" to "0""#,
        r#"invalid set_weight: the edge from "0" to "1" has weight NaN, which is not finite in single precision"#,
        r#"invalid add_edge: the edge from "1" to "0" has weight 1e40, which is not finite in single precision"#,
        r#"invalid set_cell: the column "age" holds numbers, and "old" is text"#,
        "invalid add_node: another node has the id of the entity 5v0",
    ];
    assert_eq!(errors.iter().map(ToString::to_string).collect::<Vec<_>>(), expected);
    assert_eq!((next.node_count(), next.edge_count(), next.weights(), next.entity(2)), (3, 1, None, None));
}

#[test]
fn columns_and_weights_keep_every_digit() {
    let long = Column::from_integers([Some(1), None, Some(i64::MAX)]);
    let graph = Graph::undirected(3, [(1, 2)]).unwrap().with_weights(vec![0.1]).unwrap();
    let graph = graph.with_column("whole", long.clone()).unwrap().with_column("mixed", long).unwrap();
    let mut edits = GraphEdits::default();
    edits.remove_node(0).add_node("a").add_node("b").set_cell("a", "whole", -7).set_cell("a", "mixed", 0.5);
    edits.set_cell(1, "up", true).set_cell(2, "load", 0.1f32).add_weighted_edge("a", "b", 0.123_456_789_012);
    let graph = graph.edited(&edits).unwrap();
    let cells = |name| graph.column(name).unwrap().cells().collect::<Vec<_>>().join(",");
    assert_eq!([cells("whole"), cells("mixed")], [",9223372036854775807,-7,", ",9223372036854775807,0.5,"]);
    assert_eq!([cells("up"), cells("load")], ["true,,,", ",0.1,,"]);
    assert_eq!([0, 1].map(|edge| graph.weight_text(edge).unwrap()), ["0.1", "0.123456789012"]);
}

#[test]
fn a_filter_keeps_entities_and_other_graphs_match_by_id() {
    let mut edits = GraphEdits::default();
    edits.add_node(entity(1)).add_node(entity(2)).add_entity_edge(entity(3), entity(1), entity(2), None);
    let graph = Graph::undirected(2, [(0, 0)]).unwrap().edited(&edits).unwrap();
    let part = graph.filter(&Filter::LargestComponent).unwrap();
    assert_eq!((part.node_of(entity(2)), part.edge_of(entity(3)), part.index_of("0")), (Some(1), Some(0), None));

    let named = |ids: [&str; 3], edges: &[(u32, u32)]| Graph::undirected(3, edges.to_vec()).unwrap().with_ids(ids);
    let old = named(["a", "b", "c"], &[(0, 1), (1, 2), (0, 1)]).unwrap();
    let new = named(["d", "b", "a"], &[(0, 1), (1, 2), (2, 1), (2, 1)]).unwrap();
    let (nodes, edges) = (new.nodes_from(&old), new.edges_from(&old));
    assert!(!new.shares_lineage(&old));
    assert_eq!(
        [0, 1, 2].map(|node| (nodes.old(node), nodes.new(node))),
        [(None, Some(2)), (Some(1), Some(1)), (Some(0), None)]
    );
    assert_eq!([0, 1, 2, 3].map(|edge| edges.old(edge)), [None, Some(0), Some(2), None]);
}
