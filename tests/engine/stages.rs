//! K1 to K5, each against f64 code that starts from what the stage before it left.

use springfield::layout::{GravityCenter, LayoutStage, SwingMode};
use springfield::prelude::*;
use springfield::{Column, graph::generate};

use crate::support::*;

/// Rows on both sides of each degree tier's edge, arcs in both directions, a loop, parallel edges and a lone node.
fn tiered_graph() -> Graph {
    let hubs = [31, 32, 255, 256, 1023, 1024, 2500].into_iter().enumerate();
    let spokes = hubs.flat_map(|(hub, degree)| (10..10 + degree).map(move |leaf| (hub as u32, leaf)));
    let edges = spokes.map(|(hub, leaf)| if leaf % 3 == 0 { (leaf, hub) } else { (hub, leaf) });
    let graph = Graph::directed(2510, edges.chain([(7, 7), (7, 8), (7, 8), (8, 7)])).unwrap();
    let weights = (0..graph.edge_count()).map(|edge| 0.25 * (edge % 11) as f32).collect();
    let sizes = Column::from_numbers((0..2510).map(|node| 1.0 + f64::from(node % 5)));
    graph.with_weights(weights).unwrap().with_column("size", sizes).unwrap()
}

fn centroid(points: &[Vector]) -> Vector {
    points.iter().fold([0.0; 3], |sum, &point| plus_scaled(sum, 1.0 / points.len() as f64, point))
}

fn sizes(graph: &Graph) -> Vec<f64> {
    (0..graph.node_count()).map(|node| graph.column("size").unwrap().number(node).unwrap()).collect()
}

/// Each edge pulls both its ends with their offset times `tension(edge, length)`.
fn pulls(graph: &Graph, at: &[Vector], tension: impl Fn(usize, f64) -> f64) -> Vec<Vector> {
    let mut forces = vec![[0.0; 3]; at.len()];
    for (edge, [a, b]) in graph.edges().iter().map(|edge| edge.map(|node| node as usize)).enumerate() {
        let offset = minus(at[b], at[a]);
        if a != b {
            forces[a] = plus_scaled(forces[a], tension(edge, norm(offset)), offset);
            forces[b] = plus_scaled(forces[b], -tension(edge, norm(offset)), offset);
        }
    }
    forces
}

fn atlas_attraction(options: &ForceAtlas2, graph: &Graph, at: &[Vector]) -> Vec<Vector> {
    let masses = if options.mass_column.is_some() { sizes(graph) } else { Law::force_atlas2(graph).masses };
    let mean_mass = masses.iter().sum::<f64>() / masses.len() as f64;
    let inverted =
        |&weight: &f32| f64::from(if options.invert_weights && weight > 0.0 { 1.0 / weight } else { weight });
    let weights: Vec<_> = graph.weights().unwrap().iter().map(inverted).collect();
    let scale = if options.normalize_weights { weights.iter().copied().fold(0.0, f64::max) } else { 1.0 };
    let (radii, networkx) = (sizes(graph), options.swing_mode == SwingMode::Networkx);
    let forces = pulls(graph, at, |edge, length| {
        let [source, target] = graph.edges()[edge].map(|node| node as usize);
        let gap = if options.prevent_overlap { length - radii[source] - radii[target] } else { length };
        let law = if options.lin_log { gap.ln_1p() / gap } else { 1.0 };
        let hubs = if options.dissuade_hubs && !networkx { mean_mass / masses[source] } else { 1.0 };
        if gap > 0.0 { (weights[edge] / scale).powf(options.weight_influence.into()) * law * hubs } else { 0.0 }
    });
    let centre = if options.gravity_center == GravityCenter::Centroid { centroid(at) } else { [0.0; 3] };
    let with_gravity = |(node, pull): (usize, Vector)| {
        let inwards = minus(centre, at[node]);
        let gravity =
            f64::from(options.gravity) * masses[node] / if options.strong_gravity { 1.0 } else { norm(inwards) };
        let divisor = if options.dissuade_hubs && networkx { masses[node] } else { 1.0 };
        plus_scaled(pull.map(|value| value / divisor), gravity, inwards)
    };
    forces.into_iter().enumerate().map(with_gravity).collect()
}

fn attraction(model: &Model, graph: &Graph, at: &[Vector]) -> Vec<Vector> {
    let nodes = graph.node_count() as f64;
    match model {
        Model::Atlas(options) => atlas_attraction(options, graph, at),
        Model::Cooled(_) => pulls(graph, at, |edge, d| f64::from(graph.weights().unwrap()[edge]) * d * nodes.sqrt()),
        Model::Springs(_) => pulls(graph, at, |_, d| 0.8 * 300.0 / nodes * (d - 10.0) / d),
    }
}

#[test]
fn attraction_matches_f64_in_every_tier_and_law() {
    let atlas = [
        "lin_log: true, weight_influence: 0",
        "dissuade_hubs: true, weight_influence: 0.5",
        "dissuade_hubs: true, swing_mode: Networkx, gravity_center: Centroid",
        "invert_weights: true, normalize_weights: true, strong_gravity: true, gravity: 3",
        r#"mass_column: "size", dissuade_hubs: true, gravity: 20"#,
        r#"prevent_overlap: true, radius_column: "size""#,
        r#"prevent_overlap: true, radius_column: "size", lin_log: true"#,
    ];
    let atlas =
        atlas.map(|options| (Model::parse("forceatlas2", &format!("repulsion: Exact, iterations: 9, {options}")), 2));
    let all = |dim| Model::all(&format!("repulsion: Exact, iterations: 9, dim: {dim}")).map(|model| (model, dim));
    let graph = tiered_graph();
    for mut engine in engines() {
        for (model, dim) in atlas.iter().cloned().chain(all(2)).chain(all(3)) {
            let start = uniform(graph.node_count(), dim, 20.0);
            let job = model.held(&mut engine, &graph, &start, Paused::after_stage(LayoutStage::Attract));
            let got = by_node(&mut engine, job, "force", dim).unwrap();
            assert_vectors(&got, &attraction(&model, &graph, &points(&start)), 1e-4, &model);
        }
    }
}

#[test]
fn attraction_is_right_after_the_slots_are_renumbered() {
    let (mut engine, graph) = (engine(), tiered_graph());
    let model = Model::parse("forceatlas2", "repulsion: Tree, dissuade_hubs: true, iterations: 20");
    let job = model.held(&mut engine, &graph, &uniform(graph.node_count(), 2, 500.0), Paused::after_steps(8));
    let [order, previous] = [engine.inspect::<u32>(job, "node").unwrap(), engine.inspect(job, "previous").unwrap()];
    let before = ["position", "previous"].map(|buffer| by_node(&mut engine, job, buffer, 2).unwrap());
    resume(&mut engine, job, Paused::after_stage(LayoutStage::Attract));
    assert!(
        engine.inspect::<u32>(job, "node").unwrap() != order
            && engine.inspect::<u32>(job, "previous").unwrap() != previous
    );
    assert!(["position", "previous"].map(|buffer| by_node(&mut engine, job, buffer, 2).unwrap()) == before);
    assert_vectors(&by_node(&mut engine, job, "force", 2).unwrap(), &attraction(&model, &graph, &before[0]), 1e-4, "");
}

pub fn exact_forces(law: &Law, positions: &Array) -> Vec<Vector> {
    let at = points(positions);
    (0..at.len()).map(|node| law.field(&at, node).map(|value| value * law.masses[node])).collect()
}

#[test]
fn exact_repulsion_matches_f64_at_the_edges_of_its_tiles() {
    for mut engine in engines() {
        for dim in [2, 3] {
            for model in Model::all(&format!("repulsion: Exact, dim: {dim}")) {
                for count in [2, 17, 31, 32, 33, 257, 511, 512, 513, 1025] {
                    let (graph, start) = (isolated(count), uniform(count, dim, 0.5));
                    let got = model.repulsion(&mut engine, &graph, &start);
                    assert_vectors(&got, &exact_forces(&model.law(&graph), &start), 1e-4, (count, &model));
                }
            }
        }
    }
}

#[test]
fn discs_push_as_in_f64_on_every_tier() {
    let graph = tiered_graph();
    for mut engine in engines() {
        let law = Law { radii: Some(sizes(&graph)), ..Law::force_atlas2(&graph) };
        for (tier, tolerance) in [("Exact", 1e-3), ("Tree", 0.01), ("Grid", 0.05)] {
            for (dim, half) in [(2, 400.0), (3, 120.0)] {
                let options = format!(r#"repulsion: {tier}, dim: {dim}, prevent_overlap: true, radius_column: "size""#);
                let start = uniform(graph.node_count(), dim, half);
                let got = Model::parse("forceatlas2", &options).repulsion(&mut engine, &graph, &start);
                // A pair that all but touches pushes without bound, and would hide every other error.
                let expected = exact_forces(&law, &start).into_iter();
                let mut errors: Vec<_> = expected.zip(got).map(|(a, b)| norm(minus(a, b)) / norm(a)).collect();
                errors.sort_by(f64::total_cmp);
                let ninth_decile = errors[errors.len() * 9 / 10];
                assert!(ninth_decile < tolerance, "{options}: {ninth_decile}");
            }
        }
    }
}

#[test]
fn coincident_nodes_get_equal_and_opposite_kicks() {
    // The larger pile takes a software driver's threads as far into their loops as they can get.
    for (count, model) in [2, 1100].into_iter().flat_map(|count| Model::all("repulsion: Exact").map(|it| (count, it))) {
        let start = array(&vec![[1.0; 3]; count], 2);
        let [forces, in_software] = engines().map(|mut engine| model.repulsion(&mut engine, &isolated(count), &start));
        let (sum, lengths) = (centroid(&forces), forces.iter().map(|&force| norm(force)));
        assert!(norm(sum) < 1e-4 * lengths.fold(0.0, f64::max), "{count} nodes, {model:?}");
        assert_vectors(&in_software, &forces, 1e-4, model);
    }
}

#[test]
fn the_largest_component_feels_no_others_once_they_are_packed() {
    let (graph, start) = (lattice_with_strays(), uniform(103, 2, 10.0));
    let model = Model::parse("forceatlas2", "repulsion: Exact");
    for mut engine in engines() {
        let job = model.held(&mut engine, &graph, &start, Paused::now());
        engine.world_mut().get_mut::<Steering>(job).unwrap().pin(0);
        resume(&mut engine, job, Paused::after_stage(LayoutStage::Attract));
        let [at, before] = ["position", "force"].map(|buffer| by_node(&mut engine, job, buffer, 2).unwrap());
        resume(&mut engine, job, Paused::after_stage(LayoutStage::Exact));
        let after = by_node(&mut engine, job, "force", 2).unwrap();
        let got: Vec<_> = after.into_iter().zip(before).map(|(after, before)| minus(after, before)).collect();
        let law = model.law(&graph);
        let felt = |node: usize| if node < 100 { &at[..100] } else { &at };
        let force = |node| law.field(felt(node), node).map(|value| value * law.masses[node]);
        assert_vectors(&got, &(0..103).map(force).collect::<Vec<_>>(), 1e-4, "");
    }
}

#[test]
fn statistics_describe_the_positions() {
    let mut engine = engine();
    // The larger size has more nodes than the move has threads.
    for (count, dim) in [(300, 2), (300, 3), (270_000, 2)] {
        let start: Vec<_> = points(&uniform(count, dim, 50.0)).iter().map(|point| point.map(|x| x + 1000.0)).collect();
        let model = Model::parse("forceatlas2", &format!("dim: {dim}, iterations: {}", u32::from(count < 1000)));
        let layout = model.run(&mut engine, &isolated(count), Some(&array(&start, dim))).unwrap();
        let (at, statistics) = (points(&layout.positions), layout.statistics);
        let centre = centroid(&at);
        assert_vectors(&[statistics.centroid.as_dvec3().to_array()], &[centre], 1e-5, count);
        assert_close(statistics.rms_radius, separation(&at, &vec![centre; count]) / (count as f64).sqrt(), 1e-3);
        for axis in 0..dim {
            let values = at.iter().map(|point| point[axis] as f32);
            assert_eq!(Some(statistics.low[axis]), values.clone().reduce(f32::min));
            assert_eq!(Some(statistics.high[axis]), values.reduce(f32::max));
        }
        let steps = at.iter().zip(points(&array(&start, dim))).map(|(&a, b)| norm(minus(a, b)));
        assert_close(statistics.mean_step, steps.sum::<f64>() / count as f64, 1e-3);
    }
}

/// Runs one more iteration, and returns its forces and its steps.
fn step(engine: &mut Engine, job: Entity) -> (Vec<Vector>, Vec<Vector>) {
    let before = by_node(engine, job, "position", 2).unwrap();
    resume(engine, job, Paused::after_steps(1));
    let after = by_node(engine, job, "position", 2).unwrap();
    (by_node(engine, job, "force", 2).unwrap(), after.into_iter().zip(before).map(|(a, b)| minus(a, b)).collect())
}

fn capped(vector: Vector, limit: f64) -> Vector {
    vector.map(|value| value * (limit / norm(vector)).min(1.0))
}

#[test]
fn the_speed_and_the_move_of_forceatlas2_match_f64() {
    let (mut engine, graph) = (engine(), generate::communities(700, 1).unwrap());
    let (masses, count) = (Law::force_atlas2(&graph).masses, graph.node_count());
    for overlap in [false, true] {
        let model = Model::parse("forceatlas2", &format!("repulsion: Exact, prevent_overlap: {overlap}"));
        let job = model.held(&mut engine, &graph, &uniform(count, 2, 1000.0), Paused::now());
        let (mut speed, mut efficiency, mut previous) = (1.0f64, 1.0, vec![[0.0; 3]; count]);
        for iteration in 0..25 {
            let (forces, steps) = step(&mut engine, job);
            let weighed = |sign: f64, node: usize| masses[node] * norm(plus_scaled(forces[node], sign, previous[node]));
            let swing: f64 = (0..count).map(|node| weighed(-1.0, node)).sum();
            let traction: f64 = (0..count).map(|node| 0.5 * weighed(1.0, node)).sum();
            let estimate = 0.05 * (count as f64).sqrt();
            let mut jitter = estimate.sqrt().max((estimate * traction / (count * count) as f64).min(10.0));
            if swing > 2.0 * traction {
                efficiency *= if efficiency > 0.05 { 0.5 } else { 1.0 };
                jitter = jitter.max(1.0);
            }
            let target = jitter * efficiency * traction / swing;
            match swing > jitter * traction {
                true if efficiency > 0.05 => efficiency *= 0.7,
                false if speed < 1000.0 => efficiency *= 1.3,
                _ => {}
            }
            speed += (target - speed).min(0.5 * speed);

            let record = layout_of(&engine, job).trace[iteration];
            let got = [record.swing, record.traction, record.speed, record.efficiency];
            got.into_iter().zip([swing, traction, speed, efficiency]).for_each(|(a, b)| assert_close(a, b, 1e-4));
            let expected = |node: usize| {
                let step = forces[node].map(|value| value * speed / (1.0 + (speed * weighed(-1.0, node)).sqrt()));
                if overlap { capped(step.map(|value| 0.1 * value), 10.0) } else { step }
            };
            assert_vectors(&steps, &(0..count).map(expected).collect::<Vec<_>>(), 1e-3, (overlap, iteration));
            previous = forces;
        }
    }
}

#[test]
fn adaptive_cooling_follows_the_energy() {
    let (mut engine, graph) = (engine(), generate::lattice(12, 1).unwrap());
    let start = uniform(144, 2, 50.0);
    let job = Model::parse("fruchterman-reingold", "").held(&mut engine, &graph, &start, Paused::now());
    let box_of = layout_of(&engine, job).statistics;
    let mut temperature = 0.1 * f64::from((box_of.high[0] - box_of.low[0]).max(box_of.high[1] - box_of.low[1]));
    let (mut energy, mut falls, mut changes) = (f64::MAX, 0, [0, 0]);
    for iteration in 0..40 {
        let (forces, steps) = step(&mut engine, job);
        let expected: Vec<_> = forces.iter().map(|&force| capped(force, temperature)).collect();
        assert_vectors(&steps, &expected, 1e-3, iteration);
        let now: f64 = forces.iter().map(|&force| norm(force).powi(2)).sum();
        if now >= std::mem::replace(&mut energy, now) {
            (falls, temperature, changes[0]) = (0, temperature * 0.9, changes[0] + 1);
        } else if falls == 4 {
            (falls, temperature, changes[1]) = (0, temperature / 0.9, changes[1] + 1);
        } else {
            falls += 1;
        }
    }
    assert!(changes[0] > 0 && changes[1] > 0, "it must both cool and warm: {changes:?}");
}
