//! A layout whose plan is replaced while it runs.

use springfield::glam::Vec3;
use springfield::graph::generate::communities;
use springfield::layout::{Quality, Start};
use springfield::prelude::*;
use springfield::{Column, WeightKind};

use crate::layouts::*;

/// Inserts the graph again, which makes a new plan and changes nothing else.
fn replan(live: &mut Live) {
    let graph = live.app.world().get::<Graph>(live.graph).unwrap().clone();
    live.app.world_mut().entity_mut(live.graph).insert(graph);
}

#[test]
fn a_plan_that_is_replaced_in_every_frame_loses_nothing() {
    for dim in [2, 3] {
        // Both keep all their state in the motion of the nodes and the speed.
        let atlas = ForceAtlas2::default().start(Start::Random).dim(dim);
        let springs = SpringElectrical::default().start(Start::Random).dim(dim);
        let run = |mut live: Live, replans: bool| {
            for _ in 0..6 {
                live.frames(1);
                replans.then(|| replan(&mut live));
            }
            let points = live.frames(1);
            assert_eq!(live.start(), if replans { "predecessor" } else { "random" });
            points
        };
        assert_eq!(run(Live::new(grid(6), atlas.clone(), 2), true), run(Live::new(grid(6), atlas, 2), false));
        assert_eq!(run(Live::new(grid(6), springs.clone(), 2), true), run(Live::new(grid(6), springs, 2), false));
    }
}

#[test]
fn the_tree_takes_over_in_the_order_of_the_places() {
    let model = ForceAtlas2::default().repulsion(Repulsion::Tree).iterations(5);
    let mut engine = crate::support::engine();
    let graph = engine.spawn(communities(400, 1).unwrap());
    let job = engine.spawn((model, OnGraph(graph)));
    engine.wait(job).unwrap();
    let before: Vec<Vec3> = engine.output::<Layout>(job).unwrap().points().collect();
    engine.world_mut().get_mut::<springfield::graph::GraphEdits>(graph).unwrap().remove_node(399);
    engine.world_mut().entity_mut(job).insert(Paused::now());
    engine.wait(job).unwrap();
    let slots = engine.inspect::<u32>(job, "node").unwrap();
    let in_slots: Vec<Vec3> = slots.iter().map(|&node| before[node as usize]).collect();
    let mut shuffled = in_slots.clone();
    shuffled.rotate_left(200);
    assert!(mean_move(&in_slots, &in_slots[1..]) < 0.2 * mean_move(&in_slots, &shuffled));
}

#[test]
fn a_settled_picture_hardly_moves_when_a_node_goes() {
    for_each_model!(quick: ["Balanced", "ForceAtlas2"], |model| {
        let mut live = Live::settled(communities(200, 1).unwrap(), model.clone(), 5);
        let (before, radius) = (live.points(), live.radius());
        live.edit().remove_node(199);
        let moves = [live.frames(1), live.frames(1), live.finish()].map(|after| mean_move(&before, &after) / radius);
        assert!(moves[0] < 0.01 && moves[1] < 0.015 && moves[2] < 0.04, "{model:?}: {moves:?}");
    });
}

#[test]
fn a_layout_makes_progress_and_stays_calm_under_an_edit_in_every_frame() {
    for_each_model!(quick: ["Balanced", "SpringElectrical"], |model| {
        let graph = communities(120, 1).unwrap();
        let mut live = Live::new(graph.clone(), model.clone().start(Start::Random), 8);
        let mut frames = vec![live.frames(1)];
        for frame in 0..40 {
            match frame % 2 {
                0 => live.edit().add_node("guest").add_edge("guest", frame),
                _ => live.edit().remove_node("guest"),
            };
            frames.push(live.frames(1));
        }
        let undisturbed = Live::new(graph.clone(), model.clone().start(Start::Random), 8 * 41).frames(1);
        let length = |points: &[Vec3]| {
            let positions = Array::matrix(points.iter().flat_map(|point| [point.x, point.y]).collect(), 2).unwrap();
            Quality::measure(&graph, &positions).unwrap().edge_length
        };
        let (got, wanted) = (length(&frames[40]), length(&undisturbed));
        let last_move = mean_move(&frames[39], &frames[40]) / live.radius();
        assert!(got < 1.2 * wanted && last_move < 0.03, "{model:?}: {got} against {wanted}, {last_move}");
    });
}

#[test]
fn new_nodes_start_beside_their_neighbours_or_on_the_rim_and_always_alike() {
    let place = |dim: u32| {
        let mut live = Live::settled(grid(8), ForceAtlas2::default().dim(dim).pack(false), 50);
        let before = live.points();
        live.job().insert(Paused::now());
        let mut edits = live.edit();
        for id in ["between", "chain", "link", "end", "lone", "island", "shore"] {
            edits.add_node(id);
        }
        edits.add_edge("between", 27).add_edge(29, "between").add_edge("island", "shore");
        edits.add_edge("end", "link").add_edge("link", "chain").add_edge("chain", 0);
        assert_eq!(live.frames(1)[..64], before);
        let (edge, (centre, radius)) = (before[27].distance(before[28]), disc(&before));
        assert!(live.at("between").distance(before[27].midpoint(before[29])) < edge);
        for [a, b] in [["0", "chain"], ["chain", "link"], ["link", "end"], ["island", "shore"]] {
            assert!((0.01 * edge..2.0 * edge).contains(&live.at(a).distance(live.at(b))), "{a} to {b}");
        }
        assert!(["lone", "island"].iter().all(|id| (0.6..2.0).contains(&(live.at(id).distance(centre) / radius))));
        live.points()
    };
    for dim in [2, 3] {
        assert_eq!(place(dim), place(dim));
    }
}

#[test]
fn a_graph_that_grows_from_nothing_ends_as_a_good_layout() {
    let side = 10;
    for bursts in [vec![1; 100], vec![3, 40, 57], vec![12, 5, 6, 8, 11, 15, 20, 23]] {
        let (mut live, mut count) = (Live::new(Graph::undirected(0, []).unwrap(), ForceAtlas2::default(), 10), 0);
        for &burst in &bursts {
            for node in count..count + burst {
                live.edit().add_node(node);
                grid_edges(side).filter(|edge| edge.1 == node).for_each(|(a, b)| _ = live.edit().add_edge(a, b));
            }
            count += burst;
            live.frames(1);
            assert!(burst > 1 || count < 2 || live.start() == "predecessor", "{count}");
        }
        live.finish();
        let stress = Quality::measure(&grid(side), &live.output().positions).unwrap().stress;
        assert!(stress < 0.05, "{bursts:?}: {stress}");
    }
}

#[test]
fn packed_components_keep_their_places_and_sizes_through_edits_and_rests() {
    for_each_model!(|model| {
        let mut live = Live::settled(pieces(), model.clone(), 10);
        let (first, radius) = (live.points(), disc(&live.points()[..64]).1);
        for round in 0..2 {
            match round {
                0 => live.edit().add_edge(27, 36),
                _ => live.edit().remove_edge(27, 36),
            };
            for points in [live.frames(1), live.frames(1), live.finish()] {
                assert!(mean_move(&first[..64], &points) < 0.04 * radius, "{model:?}");
                for nodes in &PIECES[1..] {
                    let (was, is) = (disc(&first[nodes.clone()]), disc(&points[nodes.clone()]));
                    let change = (was.0.distance(is.0) + (was.1 - is.1).abs()) / radius;
                    // A pair in `Balanced` wanders by up to an edge's length.
                    assert!(change < 0.25, "{model:?}: {nodes:?} changed by {change}");
                }
            }
        }
    });
}

#[test]
fn components_that_were_shrunk_into_the_corners_stay_there_and_stay_small() {
    let paths: Vec<_> = (0..40).map(|path| 64 + 3 * path..67 + 3 * path).collect();
    let along = paths.iter().flat_map(|nodes| (nodes.start + 1..nodes.end).map(|node| (node as u32 - 1, node as u32)));
    let graph = Graph::undirected(184, grid_edges(8).chain(along)).unwrap();
    for_each_model!(|model| {
        let mut live = Live::settled(graph.clone(), model.clone(), 25);
        let (first, (centre, radius)) = (live.points(), disc(&live.points()[..64]));
        assert!(first[64..].iter().any(|point| point.distance(centre) < radius), "{model:?}");
        live.edit().add_edge(27, 36);
        for points in [live.frames(1), live.frames(1), live.finish()] {
            // One that is squeezed may have to pass another, so only their mean is small.
            let mut ways = 0.0;
            for nodes in &paths {
                let (was, is) = (disc(&first[nodes.clone()]), disc(&points[nodes.clone()]));
                let (way, growth) = (was.0.distance(is.0) / radius, is.1 / was.1);
                assert!(way < 0.3 && (growth - 1.0).abs() < 0.1, "{model:?}: {nodes:?} went {way}, grew by {growth}");
                ways += way;
            }
            let moves = [mean_move(&first[..64], &points) / radius, ways / paths.len() as f32];
            assert!(moves.iter().all(|way| *way < 0.08), "{model:?}: {moves:?}");
        }
    });
}

#[test]
fn components_part_and_stay_near_in_a_layout_that_never_rests() {
    // An edge of no strength joins nothing, and nor does one that is removed.
    let joined =
        pieces().edges().iter().map(|&[a, b]| (a, b)).chain([(27, 64), (28, 70), (35, 72)]).collect::<Vec<_>>();
    let graph = Graph::undirected(73, joined.clone()).unwrap().with_weights(vec![1.0; joined.len()]).unwrap();
    let mut live = Live::settled(graph, ForceAtlas2::default(), 10);
    live.edit().remove_edge(27, 64).remove_edge(28, 70).set_weight(35, 72, 0.0);
    live.frames(1);
    live.steer().move_to(72, &[1e4, 0.0]);
    for _ in 0..25 {
        replan(&mut live);
        live.frames(1);
    }
    assert_eq!(live.output().stop, None);
    let running = live.points();
    assert_apart(&running, &PIECES);
    assert!(disc(&running).1 < 2.0 * disc(&running[..64]).1);
    assert!(mean_move(&running[64..], &live.finish()[64..]) < 0.1 * live.radius());
}

#[test]
fn a_layout_of_few_iterations_is_packed_by_its_new_components() {
    let joined =
        pieces().edges().iter().map(|&[a, b]| (a, b)).chain([(27, 64), (28, 70), (35, 72)]).collect::<Vec<_>>();
    let mut live = Live::settled(Graph::undirected(73, joined).unwrap(), ForceAtlas2::default().iterations(2), 10);
    live.edit().remove_edge(27, 64).remove_edge(28, 70).remove_edge(35, 72);
    assert_apart(&live.finish(), &PIECES);
}

#[test]
fn components_that_are_found_on_the_device_lose_their_mean_force() {
    // The sizes lie round the length of a run and its square.
    let sizes = [1, 31, 1025, 32, 33, 2];
    let part_of: Vec<usize> = sizes.iter().enumerate().flat_map(|(part, &size)| vec![part; size]).collect();
    let edges = (1..part_of.len() as u32).filter(|&node| part_of[node as usize - 1] == part_of[node as usize]);
    let graph = Graph::undirected(part_of.len(), edges.map(|node| (node - 1, node))).unwrap();
    let mut engine = crate::support::engine();
    let on = engine.spawn(graph.clone());
    let model = ForceAtlas2::default().start(Start::Random).repulsion(Repulsion::Exact);
    let job = engine.spawn((model, OnGraph(on), Paused::now()));
    engine.wait(job).unwrap();
    engine.world_mut().entity_mut(on).insert(graph.clone());
    let [before, after] = ["K3", "balance"].map(|stage| {
        engine.world_mut().entity_mut(job).insert(Paused::after_stage(stage));
        engine.wait(job).unwrap();
        engine.inspect::<[f32; 2]>(job, "force").unwrap()
    });
    let masses: Vec<f64> = graph.degrees().iter().map(|&degree| f64::from(degree) + 1.0).collect();
    for axis in 0..2 {
        let mut totals = [(0.0, 0.0); 6];
        for (node, &part) in part_of.iter().enumerate() {
            totals[part] = (totals[part].0 + f64::from(before[node][axis]), totals[part].1 + masses[node]);
        }
        for (node, &part) in part_of.iter().enumerate() {
            let expected = f64::from(before[node][axis]) - masses[node] * totals[part].0 / totals[part].1;
            assert!((f64::from(after[node][axis]) - expected).abs() < 1e-3 + 1e-5 * expected.abs(), "{node}");
        }
    }
}

#[test]
fn masses_follow_loops_and_columns_through_edits() {
    let graph = Graph::undirected(12, grid_edges(3).chain([(2, 2), (5, 5), (5, 5)])).unwrap();
    let graph = graph.with_column("heft", Column::from_numbers([2.0; 12])).unwrap();
    let mut engine = crate::support::engine();
    let on = engine.spawn(graph);
    let jobs = [ForceAtlas2::default(), ForceAtlas2::default().mass_column("heft")];
    let jobs = jobs.map(|model| engine.spawn((model.iterations(1), OnGraph(on))));
    let mut edit_and_weigh = |job: usize, edit: &dyn Fn(&mut springfield::graph::GraphEdits)| {
        engine.wait(jobs[job]).unwrap();
        edit(&mut engine.world_mut().get_mut(on).unwrap());
        // An edit of cells alone gives no new version for the job to wait for.
        while job == 1 && engine.world().get::<Graph>(on).unwrap().column("heft").unwrap().number(0) != Some(5.0) {
            engine.advance();
        }
        engine.wait(jobs[job]).unwrap();
        (engine.inspect::<f32>(jobs[job], "mass").unwrap(), engine.world().get::<Graph>(on).unwrap().degrees())
    };
    let (masses, degrees) = edit_and_weigh(0, &|edits| _ = edits.remove_node(2).add_edge(7, 7));
    assert!(masses.into_iter().eq(degrees.into_iter().map(|degree| degree as f32 + 1.0)));
    assert_eq!(edit_and_weigh(1, &|edits| _ = edits.set_cell(0, "heft", 5.0)).0[..2], [5.0, 2.0]);
}

#[test]
fn weights_keep_their_meaning_through_edits() {
    for kind in [WeightKind::Strengths, WeightKind::Lengths] {
        let weights = (0..grid(6).edge_count()).map(|edge| [1.0, 2.0, 3.0][edge % 3]).collect();
        let graph = grid(6).with_weights(weights).unwrap().weights_are(kind);
        let mut live = Live::settled(graph, ForceAtlas2::default(), 20);
        let (before, radius) = (live.points(), live.radius());
        live.edit().add_node("a").add_node("b").add_weighted_edge(0, "a", 1.0).add_weighted_edge(35, "b", 3.0);
        assert!(mean_move(&before, &live.finish()) < 0.1 * radius, "{kind}");
        let ratio = live.at("b").distance(live.at("35")) / live.at("a").distance(live.at("0"));
        assert!(if kind == WeightKind::Lengths { ratio > 2.0 } else { ratio < 0.8 }, "{kind}: {ratio}");
    }
}

#[test]
fn strengths_that_the_device_works_out_are_those_of_the_host() {
    let weights: Vec<f32> =
        (0..grid(6).edge_count()).map(|edge| [0.0, 1.0, 2.5, 40.0, 3.0, 1e6, 7.0][edge % 7]).collect();
    let plain = ForceAtlas2::default().start(Start::Random).pack(false);
    let (inverted, normalized) = (plain.clone().invert_weights(true), plain.clone().normalize_weights(true));
    let cases = [(plain.clone(), WeightKind::Lengths), (normalized.clone(), WeightKind::Lengths)];
    for (model, kind) in
        [plain, inverted, normalized].map(|model| (model, WeightKind::Strengths)).into_iter().chain(cases)
    {
        let graph = grid(6).with_weights(weights.clone()).unwrap().weights_are(kind);
        let [on_host, on_device] = [false, true].map(|replans| {
            let mut live = Live::new(graph.clone(), model.clone(), 2);
            live.frames(1);
            replans.then(|| replan(&mut live));
            (live.frames(1), live.radius())
        });
        assert!(mean_move(&on_host.0, &on_device.0) < 1e-4 * on_host.1, "{model:?}, {kind}");
    }
}
