//! The hops, the forces and the step of `Balanced`, against plain f64 code for the law in docs/layout.md.

use std::collections::VecDeque;

use springfield::graph::generate::{communities, tree};
use springfield::layout::LayoutStage;
use springfield::prelude::*;

use crate::support::*;

/// The law on a graph in which every node has an edge.
struct Reference {
    masses: Vec<f64>,
    mean_mass: f64,
    mean_degree: f64,
    separation: f64,
    likeness_to_tree: f64,
}

/// A force and its stiffness.
type Term = (Vector, f64);

fn sum(terms: impl Iterator<Item = Term>) -> Term {
    terms.fold(([0.0; 3], 0.0), |sum, term| (plus_scaled(sum.0, 1.0, term.0), sum.1 + term.1))
}

fn spring(offset: Vector, factor: f64, stiffness: f64) -> Term {
    (offset.map(|part| part * factor), stiffness)
}

fn weight(graph: &Graph, edge: usize) -> f64 {
    graph.weights().map_or(1.0, |weights| weights[edge].into())
}

fn cross(a: Vector, b: Vector) -> Vector {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

impl Reference {
    fn new(graph: &Graph, separation: f32) -> Self {
        let masses: Vec<_> = graph.degrees().iter().map(|&degree| (f64::from(degree) + 1.0).sqrt()).collect();
        let mean_degree = 2.0 * graph.edge_count() as f64 / masses.len() as f64;
        let (mean_mass, likeness_to_tree) =
            (masses.iter().sum::<f64>() / masses.len() as f64, ((3.4 - mean_degree) / 1.4).clamp(0.0, 1.0));
        Self { masses, mean_mass, mean_degree, separation: separation.into(), likeness_to_tree }
    }

    fn pull(&self, graph: &Graph, at: &[Vector], node: usize) -> Term {
        let edges = (0..graph.edge_count()).filter(|&edge| graph.edges()[edge].contains(&(node as u32)));
        sum(edges.map(|edge| {
            let [a, b] = graph.edges()[edge];
            let (offset, t) = (minus(at[(a + b) as usize - node], at[node]), self.likeness_to_tree);
            let tension = 0.35 + 10.0 * t + 16.0 * (1.0 - t) / (1.0 + (norm(offset) / 2.5).powi(2));
            let factor = weight(graph, edge) * tension / self.mean_degree;
            let slack = (1.0 - (norm(offset) / 0.25).powi(2)).max(0.0);
            spring(offset, factor * (1.0 - slack * slack), factor)
        }))
    }

    fn push(&self, at: &[Vector], node: usize, contacts: bool) -> Term {
        sum(at.iter().zip(&self.masses).map(|(&other, mass)| {
            let (offset, s) = (minus(at[node], other), self.separation);
            let q = 1.0 / (1.0 + norm(offset).powi(2));
            let contact = f64::from(contacts) * 10.0 * (-19.0 * norm(offset).powi(2)).exp();
            let falloff = contact + 2.0 * q.powi(3) + 2.0 * s * q * q + 2.0 * s.powi(4) * q.powf(1.5);
            let factor = self.masses[node] * mass / self.mean_mass.powi(2) * falloff;
            spring(offset, factor, 0.25 * factor)
        }))
    }

    /// Of every node, before what acts on the whole is taken out.
    fn stress(&self, graph: &Graph, at: &[Vector], pivots: &[u32]) -> Vec<Term> {
        let hops: Vec<_> = pivots.iter().map(|&pivot| hops_from(graph, pivot)).collect();
        let springs = |node: usize| {
            let far = pivots.iter().zip(&hops).filter(move |(_, hops)| hops[node] >= 2);
            far.map(move |(&pivot, hops)| (minus(at[node], at[pivot as usize]), f64::from(hops[node])))
        };
        let moment = |power: i32| -> f64 {
            let of_node = |node| springs(node).map(|(offset, hops)| (norm(offset) / hops).powi(power)).sum::<f64>();
            (0..at.len()).map(|node| self.masses[node] * of_node(node)).sum()
        };
        let hop = moment(2) / moment(1);
        let strength = 48.0 * (0.012 * 0.4f64.powf(self.likeness_to_tree)).powf(self.separation) / pivots.len() as f64;
        let of_node = |node: usize| {
            sum(springs(node).map(|(offset, hops)| {
                let stiffness = strength * self.masses[node] / self.mean_mass / hops.powi(2);
                spring(offset, stiffness * (hop * hops / norm(offset) - 1.0), stiffness)
            }))
        };
        (0..at.len()).map(of_node).collect()
    }

    /// Takes from `terms` the shift, the turn and the growth that they would give the nodes.
    fn without_motion_of_the_whole(&self, at: &[Vector], mut terms: Vec<Term>) -> Vec<Term> {
        let masses = || self.masses.iter().copied();
        let (moment, total_mass) = sum(at.iter().zip(masses()).map(|(&point, mass)| spring(point, mass, mass)));
        let arms: Vec<_> = at.iter().map(|&point| plus_scaled(point, -1.0 / total_mass, moment)).collect();
        let inertia: f64 = arms.iter().zip(masses()).map(|(&arm, mass)| mass * norm(arm).powi(2)).sum();
        for _ in 0..50 {
            let force = sum(terms.iter().copied()).0;
            let torque = sum(arms.iter().zip(&terms).map(|(&arm, term)| (cross(arm, term.0), 0.0))).0;
            let outwards = |(arm, term): (&Vector, &Term)| (0..3).map(|axis| arm[axis] * term.0[axis]).sum::<f64>();
            let virial: f64 = arms.iter().zip(&terms).map(outwards).sum();
            for ((term, &arm), mass) in terms.iter_mut().zip(&arms).zip(masses()) {
                term.0 =
                    plus_scaled(plus_scaled(term.0, -mass / total_mass, force), -mass / inertia, cross(torque, arm));
                term.0 = plus_scaled(term.0, -mass * virial / inertia, arm);
            }
        }
        terms
    }
}

/// Over the edges that pull, with 0 for a node that is not reached.
fn hops_from(graph: &Graph, source: u32) -> Vec<u16> {
    let mut rows = vec![Vec::new(); graph.node_count()];
    for (_, &[a, b]) in graph.edges().iter().enumerate().filter(|&(edge, _)| weight(graph, edge) > 0.0) {
        rows[a as usize].push(b);
        rows[b as usize].push(a);
    }
    let (mut hops, mut queue) = (vec![0; rows.len()], VecDeque::from([source]));
    while let Some(node) = queue.pop_front() {
        for &other in &rows[node as usize] {
            if other != source && hops[other as usize] == 0 {
                hops[other as usize] = hops[node as usize] + 1;
                queue.push_back(other);
            }
        }
    }
    hops
}

fn pivots_of(engine: &mut Engine, job: Entity) -> Vec<u32> {
    engine.inspect::<u32>(job, "pivots").unwrap().into_iter().filter(|&pivot| pivot != u32::MAX).collect()
}

/// The job has `count` pivots, and every node's hops from them up to `most`.
#[track_caller]
fn assert_hops(engine: &mut Engine, job: Entity, graph: &Graph, count: usize, most: u16) -> Vec<u32> {
    let (pivots, table) = (pivots_of(engine, job), engine.inspect::<u16>(job, "hops").unwrap());
    assert_eq!(pivots.len(), count);
    for (column, &pivot) in pivots.iter().enumerate() {
        let got: Vec<_> = table.chunks(table.len() / graph.node_count()).map(|row| row[column]).collect();
        let expected: Vec<_> = hops_from(graph, pivot).into_iter().map(|hops| hops * u16::from(hops <= most)).collect();
        assert!(got == expected, "pivot {column}, node {pivot}");
    }
    pivots
}

/// The plain model at `start`, before its first stage.
fn held(engine: &mut Engine, graph: &Graph, model: Balanced, start: &Array) -> Entity {
    let model = model.dim(start.columns() as u32).iterations(10);
    let (graph, inputs) = (engine.spawn(graph.clone()), Inputs::default().with("start", engine.spawn(start.clone())));
    let job = engine.spawn((model, OnGraph(graph), inputs, Paused::after_stage(LayoutStage::Stats)));
    engine.wait(job).unwrap();
    job
}

/// The sums so far. The first iteration has its slots in the order of the degree tiers.
fn terms_after(engine: &mut Engine, job: Entity, stage: LayoutStage, dim: usize) -> Vec<Term> {
    resume(engine, job, Paused::after_stage(stage));
    let mut terms: Vec<Term> =
        by_node(engine, job, "force", dim).unwrap().into_iter().map(|force| (force, 0.0)).collect();
    let stiffness = engine.inspect::<f32>(job, "stiffness").unwrap();
    for (node, stiffness) in engine.inspect::<u32>(job, "node").unwrap().into_iter().zip(stiffness) {
        terms[node as usize].1 = stiffness.into();
    }
    terms
}

fn added(after: &[Term], before: &[Term]) -> Vec<Term> {
    after.iter().zip(before).map(|(after, before)| (minus(after.0, before.0), after.1 - before.1)).collect()
}

/// The relative RMS errors of the forces and of the stiffnesses.
fn errors(got: &[Term], expected: &[Term]) -> [f64; 2] {
    let size = |terms: &[Term], part: fn(&Term) -> f64| terms.iter().map(|term| part(term).powi(2)).sum::<f64>().sqrt();
    let parts: [fn(&Term) -> f64; 2] = [|term| norm(term.0), |term| term.1];
    parts.map(|part| size(&added(got, expected), part) / size(expected, part))
}

#[track_caller]
fn assert_terms(got: &[Term], expected: &[Term], limits: [f64; 2], what: impl std::fmt::Debug) {
    let errors = errors(got, expected);
    assert!(errors[0] < limits[0] && errors[1] < limits[1], "{what:?}: {errors:?}");
}

#[test]
fn hops_are_those_of_a_plain_search_from_pivots_in_the_largest_component() {
    // A hub of several pieces, a ring that only an edge of no strength joins to it, and a lone node.
    let edges = (1..700).map(|node| (if node < 600 { 0 } else { node - 1 }, node));
    let edges = edges.chain((0..20).map(|node| (700 + node, 700 + (node + 1) % 20))).chain([(5, 705)]);
    let weights = (0..720).map(|edge| f32::from(edge < 719)).collect();
    let hub = Graph::undirected(721, edges).unwrap().with_weights(weights).unwrap();
    let mut engine = engine();
    for (graph, members) in [(hub, 700), (ring(3), 3), (ring(63), 63), (ring(65), 65), (ring(600), 600)] {
        let job = held(&mut engine, &graph, Balanced::default(), &uniform(graph.node_count(), 2, 9.0));
        let mut pivots = assert_hops(&mut engine, job, &graph, members.min(64), 256);
        pivots.sort_unstable();
        assert!(pivots.windows(2).all(|pair| pair[0] < pair[1]) && pivots.iter().all(|&pivot| pivot < members as u32));
    }
}

#[test]
fn a_small_binding_takes_fewer_pivots_and_arcs_in_windows() {
    let limits = wgpu::Limits { max_storage_buffer_binding_size: 1 << 18, ..engine().gpu().unwrap().limits().clone() };
    let mut engine = Engine::with_gpu(floor_gpu(limits));
    let graph = Graph::undirected(2500, lattice(50, 50).edges().repeat(8).into_iter().map(|[a, b]| (a, b))).unwrap();
    let job = held(&mut engine, &graph, Balanced::default().repulsion(Repulsion::Exact), &uniform(2500, 2, 30.0));
    assert_hops(&mut engine, job, &graph, 48, 256);
}

#[test]
fn hops_follow_edits_and_the_pivots_stay() {
    let mut engine = engine();
    let on = engine.spawn(lattice(20, 12));
    for steering in [Some(Steering::default()), None] {
        let job = engine.spawn((Balanced::default(), OnGraph(on)));
        // Without it the plan is freed, and the next goes on from the output.
        steering.into_iter().for_each(|steering| _ = engine.world_mut().entity_mut(job).insert(steering));
        engine.world_mut().entity_mut(on).insert(lattice(20, 12));
        engine.wait(job).unwrap();
        let first = engine.spawn((Balanced::default(), OnGraph(on), Paused::now()));
        engine.wait(first).unwrap();
        let before = pivots_of(&mut engine, first);
        engine.world_mut().despawn(first);

        // A pivot goes, a shortcut comes, and the first row breaks off.
        let gone = *before.iter().find(|&&pivot| (41..200).contains(&pivot)).unwrap();
        let mut edits = engine.world_mut().get_mut::<springfield::graph::GraphEdits>(on).unwrap();
        edits.remove_node(gone).add_edge(40, 239);
        (0..20).for_each(|node| _ = edits.remove_edge(node, node + 20));
        engine.world_mut().entity_mut(job).insert(Steering::default());
        engine.wait(job).unwrap();
        let graph = engine.world().get::<Graph>(on).unwrap().clone();
        let after = assert_hops(&mut engine, job, &graph, 64, 256);
        for (old, new) in before.into_iter().zip(after) {
            assert!(new >= 20 && (old < 20 || old == gone || new == old - u32::from(old > gone)), "{old} to {new}");
        }
        engine.world_mut().despawn(job);
    }
}

#[test]
fn every_force_and_the_step_follow_the_law() {
    let social = communities(300, 1).unwrap();
    let social = social.clone().with_weights((0..social.edge_count()).map(|edge| 0.5 + (edge % 3) as f32).collect());
    let cases = [(social.unwrap(), 2, 0.3), (tree(700, 1).unwrap(), 3, 0.8), (lattice(9, 4), 2, 0.0)];
    for (mut engine, (graph, dim, separation)) in cases.iter().flat_map(|case| engines().map(|it| (it, case.clone()))) {
        let (start, law) = (uniform(graph.node_count(), dim, 8.0), Reference::new(&graph, separation));
        let (at, model) = (points(&start), Balanced::default().separation(separation).repulsion(Repulsion::Exact));
        let job = held(&mut engine, &graph, model, &start);
        let [pulled, stressed, pushed] = [LayoutStage::Attract, LayoutStage::Stress, LayoutStage::Exact]
            .map(|stage| terms_after(&mut engine, job, stage, dim));
        let of_each = |term: &dyn Fn(usize) -> Term| (0..at.len()).map(term).collect::<Vec<_>>();
        assert_terms(&pulled, &of_each(&|node| law.pull(&graph, &at, node)), [1e-5; 2], ("pull", separation));
        let stress = law.without_motion_of_the_whole(&at, law.stress(&graph, &at, &pivots_of(&mut engine, job)));
        assert_terms(&added(&stressed, &pulled), &stress, [0.02, 1e-3], ("stress", separation));
        assert_terms(
            &added(&pushed, &stressed),
            &of_each(&|node| law.push(&at, node, true)),
            [1e-4; 2],
            ("push", separation),
        );

        resume(&mut engine, job, Paused::after_stage(LayoutStage::Move));
        let moved = |(&from, &(force, stiffness)): (&Vector, &Term)| {
            plus_scaled(from, (0.9 / stiffness).min(3.0 / norm(force)), force)
        };
        let expected: Vec<_> = at.iter().zip(&pushed).map(moved).collect();
        assert_vectors(&by_node(&mut engine, job, "position", dim).unwrap(), &expected, 1e-5, ("step", separation));
    }
}

#[test]
fn the_tree_and_the_grid_come_close_to_the_push_at_every_density() {
    let graph = ring(1500);
    for mut engine in engines() {
        for (repulsion, dim, limits) in
            [(Repulsion::Tree, 2, [0.02, 0.15]), (Repulsion::Tree, 3, [0.02, 0.15]), (Repulsion::Grid, 2, [0.1, 0.15])]
        {
            for (half, separation) in [(0.15, 0.5), (8.0, 0.0), (20.0, 1.0), (50.0, 0.6)] {
                let (start, law) = (uniform(1500, dim, half), Reference::new(&graph, separation));
                let job =
                    held(&mut engine, &graph, Balanced::default().separation(separation).repulsion(repulsion), &start);
                let [before, after] =
                    [LayoutStage::Stress, LayoutStage::Near].map(|stage| terms_after(&mut engine, job, stage, dim));
                let (at, got) = (points(&start), added(&after, &before).into_iter().step_by(7).collect::<Vec<_>>());
                // In the densest set, the tree takes every leaf whole.
                let contacts = half > 1.0 || repulsion == Repulsion::Grid;
                let expected: Vec<_> = (0..1500).step_by(7).map(|node| law.push(&at, node, contacts)).collect();
                println!(
                    "{repulsion:?} {dim}D, within {half}, separation {separation}: {:.4?}",
                    errors(&got, &expected)
                );
                assert_terms(&got, &expected, limits, (repulsion, dim, half, separation));
                engine.world_mut().despawn(job);
            }
        }
    }
}

#[test]
fn beside_the_tree_a_small_component_has_its_own_push_and_no_stress() {
    let (graph, part_of) = paths(&[100, 16, 3, 2]);
    let (start, law) = (uniform(part_of.len(), 2, 2.0), Reference::new(&graph, 0.5));
    let (mut engine, at) = (engine(), points(&start));
    let (on, inputs) = (OnGraph(engine.spawn(graph)), Inputs::default().with("start", engine.spawn(start)));
    let model = Balanced::default().separation(0.5).repulsion(Repulsion::Tree);
    let job = engine.spawn((model, on, inputs, Paused::after_stage(LayoutStage::Stats)));
    engine.wait(job).unwrap();
    let [pulled, stressed, pushed] = [LayoutStage::Attract, LayoutStage::Stress, LayoutStage::Near]
        .map(|stage| terms_after(&mut engine, job, stage, 2));
    assert!(stressed[100..] == pulled[100..] && (0..100).all(|node| stressed[node].1 > pulled[node].1));
    let push = |node: usize| {
        let masses = law.masses.iter().zip(&part_of).map(|(mass, &part)| mass * f64::from(part == part_of[node]));
        Reference { masses: masses.collect(), ..law }.push(&at, node, true)
    };
    assert_terms(&added(&pushed, &stressed)[100..], &(100..at.len()).map(push).collect::<Vec<_>>(), [1e-4; 2], "");
}
