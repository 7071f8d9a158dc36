//! The grid tier: each stage against plain code, and its force error.

use std::collections::HashMap;

use springfield::layout::LayoutStage;
use springfield::prelude::*;

use crate::support::*;

/// The grid that the tier should build over some points of unit mass.
struct Grid {
    dim: usize,
    side: i64,
    width: f64,
    centroid: Vector,
}

impl Grid {
    fn over(at: &[Vector], dim: usize) -> Self {
        let count = at.len() as f64;
        let centroid = at.iter().fold([0.0; 3], |sum, &point| plus_scaled(sum, 1.0 / count, point));
        let span = |axis: usize| {
            let values = at.iter().map(|point| point[axis]);
            values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
        };
        let rms_radius = separation(at, &vec![centroid; at.len()]) / count.sqrt();
        let side = ((2.0 * count.powf(1.0 / dim as f64)).ceil() as u64).next_power_of_two() as i64;
        let width = (1.01 * (0..dim).map(span).fold(0.0, f64::max)).min(6.0 * rms_radius) / side as f64;
        Self { dim, side, width, centroid }
    }

    fn cell(&self, point: Vector) -> [i64; 3] {
        let along = |axis: usize| ((point[axis] - self.centroid[axis]) / self.width).floor() as i64 + self.side / 2;
        std::array::from_fn(|axis| if axis < self.dim { along(axis) } else { 0 })
    }

    fn key(&self, point: Vector) -> u32 {
        let (cell, side) = (self.cell(point), self.side);
        let index = |[x, y, z]: [i64; 3], side: i64| x + side * (y + side * z);
        match cell.iter().all(|along| (0..side).contains(along)) {
            true => index(cell, side) as u32,
            false => (side.pow(self.dim as u32) + index(cell.map(|along| i64::from(along >= side / 2)), 2)) as u32,
        }
    }
}

/// Uniform points, a crowd in one cell, and a few nodes off the grid.
fn crowded(dim: usize) -> Array {
    let mut random = Random(3);
    let mut point = |index| match index {
        0..4 => random.in_cube(2000.0),
        4..1500 => plus_scaled([20.3, 20.3, 20.3], 1.0, random.in_cube(0.01)),
        _ => random.in_cube(100.0),
    };
    array(&(0..3000).map(&mut point).collect::<Vec<_>>(), dim)
}

#[test]
fn binning_and_the_pyramid_match_plain_code_on_both_sort_paths() {
    let mut engine = engine();
    for (dim, deterministic) in [(2, true), (2, false), (3, true), (3, false)] {
        let model =
            Model::parse("forceatlas2", &format!("repulsion: Grid, dim: {dim}, deterministic: {deterministic}"));
        let (start, graph) = (crowded(dim), isolated(3000));
        let (at, grid) = (points(&start), Grid::over(&points(&start), dim));
        let job = model.held(&mut engine, &graph, &start, Paused::after_stage(LayoutStage::Key));
        let keys = engine.inspect::<u32>(job, "cell_key").unwrap();
        assert!(keys == at.iter().map(|&point| grid.key(point)).collect::<Vec<_>>());

        resume(&mut engine, job, Paused::after_stage(LayoutStage::Pyramid));
        let [mut order, sorted, counts, starts, hubs, hub_count] =
            ["sorted_idx", "sorted_key", "cell_hist", "cell_start", "hub_list", "hub_counters"]
                .map(|buffer| engine.inspect::<u32>(job, buffer).unwrap());
        assert!(sorted.is_sorted() && order.iter().map(|&slot| keys[slot as usize]).eq(sorted.iter().copied()));
        assert!(!deterministic || order.is_sorted_by_key(|&slot| (keys[slot as usize], slot)));
        order.sort_unstable();
        assert!(order.into_iter().eq(0..3000));
        for (key, count) in (0..).zip(&counts) {
            let [first, end] = [key, key + 1].map(|key| sorted.partition_point(|&other| other < key) as u32);
            assert_eq!((starts[key as usize], *count), (first, end - first));
        }
        assert_eq!((hub_count[0], hubs[0]), (1, keys[100]));

        let finest = grid.side.pow(dim as u32) as usize;
        let mut expected = vec![[0.0; 4]; engine.inspect::<[f32; 4]>(job, "pyramid").unwrap().len()];
        for (&point, &key) in at.iter().zip(&keys) {
            let (mut places, mut first) = (vec![key as usize], counts.len());
            for level in (1..grid.side.ilog2() - 1).filter(|_| (key as usize) < finest) {
                let ([x, y, z], side) = (grid.cell(point).map(|along| along >> level), grid.side >> level);
                places.push(first + (x + side * (y + side * z)) as usize);
                first += side.pow(dim as u32) as usize;
            }
            let [x, y, z] = minus(point, grid.centroid);
            places
                .into_iter()
                .for_each(|place| expected[place].iter_mut().zip([x, y, z, 1.0]).for_each(|(a, b)| *a += b));
        }
        for (got, expected) in engine.inspect::<[f32; 4]>(job, "pyramid").unwrap().into_iter().zip(expected) {
            assert_eq!(f64::from(got[3]), expected[3]);
            assert!((0..3).all(|axis| (f64::from(got[axis]) - expected[axis]).abs() <= 1e-3 * expected[3]));
        }
    }
}

#[test]
fn the_far_and_near_fields_match_f64() {
    let mut engine = engine();
    for dim in [2, 3] {
        // Mirrored points keep the centroid in the middle, and so every node on the grid.
        let half = points(&uniform(300, dim, 100.0));
        let start = array(&half.iter().flat_map(|&point| [point, point.map(|x| -x)]).collect::<Vec<_>>(), dim);
        let (at, grid) = (points(&start), Grid::over(&points(&start), dim));
        let apart = |a: [i64; 3], b: [i64; 3], level: u32| {
            (0..3).any(|axis| ((a[axis] >> level) - (b[axis] >> level)).abs() > 1)
        };
        let (mut far, mut both) = (Vec::new(), Vec::new());
        for &own in &at {
            let (mut cells, mut near) = (HashMap::<_, (Vector, f64)>::new(), [0.0; 3]);
            for &other in at.iter().filter(|&&other| other != own) {
                match (0..grid.side.ilog2() - 1).rfind(|&level| apart(grid.cell(own), grid.cell(other), level)) {
                    Some(level) => {
                        let cell = cells.entry((level, grid.cell(other).map(|along| along >> level))).or_default();
                        *cell = (plus_scaled(cell.0, 1.0, other), cell.1 + 1.0);
                    }
                    None => near = plus_scaled(near, 2.0 / norm(minus(own, other)).powi(2), minus(own, other)),
                }
            }
            far.push(cells.values().fold([0.0; 3], |sum, &(moment, mass)| {
                let offset = plus_scaled(own, -1.0 / mass, moment);
                plus_scaled(sum, 2.0 * mass / (norm(offset).powi(2) + (0.25 * grid.width).powi(2)), offset)
            }));
            both.push(plus_scaled(far[far.len() - 1], 1.0, near));
        }
        let model = Model::parse("forceatlas2", &format!("repulsion: Grid, dim: {dim}, gravity: 0"));
        let job = model.held(&mut engine, &isolated(at.len()), &start, Paused::after_stage(LayoutStage::Far));
        assert_vectors(&by_node(&mut engine, job, "force", dim).unwrap(), &far, 1e-4, "far");
        resume(&mut engine, job, Paused::after_stage(LayoutStage::Near));
        assert_vectors(&by_node(&mut engine, job, "force", dim).unwrap(), &both, 1e-4, "near");
    }
}

#[test]
fn the_force_error_is_within_five_percent_on_uniform_points() {
    let mut engine = engine();
    for dim in [2, 3] {
        for model in Model::all(&format!("repulsion: Grid, dim: {dim}")) {
            let error = model.force_error(&mut engine, &isolated(10_000), &uniform(10_000, dim, 100.0));
            assert!(error < 0.05, "{model:?}: {error}");
        }
    }
}

#[test]
fn a_crowded_cell_is_sampled_without_bias() {
    // From outside the crowd, any 64 of its nodes look alike, so a wrong scale would show in full.
    let mut at = points(&crowded(2));
    at[2999] = [20.6, 20.6, 0.0];
    let (start, graph, model) = (array(&at, 2), isolated(3000), Model::parse("forceatlas2", "repulsion: Grid"));
    let got = model.repulsion(&mut engine(), &graph, &start)[2999];
    assert_vectors(&[got], &[model.law(&graph).field(&points(&start), 2999)], 0.02, "beside the crowd");
}
