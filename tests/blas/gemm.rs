//! gemm and gemmtr at every tier.

use springfield::ops::{Blas, Matrix, Tier, Triangle};

use crate::calls::Calls;
use crate::support::*;

/// Each tier with the sides of its tile, and its name in a stage.
const TIERS: [(Tier, [usize; 2], &str); 4] = [
    (Tier::Small, [32, 32], "small"),
    (Tier::Medium, [128, 64], "medium"),
    (Tier::Large, [128, 128], "large"),
    (Tier::SplitK, [64, 64], "split-k"),
];

#[derive(Clone, Copy, Debug)]
struct Case {
    device: Device,
    tier: Tier,
    sizes: [usize; 3],
    storage: [Storage; 3],
    triangle: Option<Triangle>,
    alpha: f32,
    beta: f32,
}

const CASE: Case = Case {
    device: Device::Best,
    tier: Tier::Auto,
    sizes: [37, 41, 19],
    storage: [ROWS; 3],
    triangle: None,
    alpha: 0.7,
    beta: -1.3,
};

impl Case {
    fn operands(&self) -> [Operand; 3] {
        let ([m, n, k], [a, b, c]) = (self.sizes, self.storage);
        [Operand::matrix([m, k], a, 1), Operand::matrix([k, n], b, 2), Operand::matrix([m, n], c, 3)]
    }

    fn check(self) -> Vec<String> {
        self.check_on(self.operands())
    }

    fn check_on(self, [a, b, c]: [Operand; 3]) -> Vec<String> {
        let Self { tier, triangle, alpha, beta, .. } = self;
        let ([.., result], stages) = try_run(self.device, [&a, &b, &c], move |blas, operands| {
            let [a, b, c] = operands.map(|operand| operand.matrix());
            match triangle {
                Some(triangle) => blas.tier(tier).gemmtr(triangle, alpha, &a, &b, beta, &c),
                None => blas.tier(tier).gemm(alpha, &a, &b, beta, &c),
            }
        })
        .unwrap();
        result.assert_is(&c, &format!("{self:?}"), |i, j| {
            let terms = (0..self.sizes[2]).map(|k| a.get(i, k) * b.get(k, j));
            triangle.is_none_or(|triangle| is_in(triangle, i, j)).then(|| ruled(alpha, terms, beta, c.get(i, j)))
        });
        stages
    }
}

#[test]
fn sizes_one_off_every_tile_edge() {
    for (tier, [rows, columns], _) in TIERS {
        for storage in [[ROWS; 3], [ODD_ROWS; 3]] {
            for (m, n) in [0, 1, 2].into_iter().flat_map(|m| [0, 1, 2].map(|n| (rows - 1 + m, columns - 1 + n))) {
                Case { tier, storage, sizes: [m, n, 5], ..CASE }.check();
            }
            for k in [1, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 129] {
                Case { tier, storage, sizes: [6, 7, k], ..CASE }.check();
            }
        }
    }
}

/// Each case is a kernel of its own, which a software driver is slow to compile.
fn check_transpositions(tiers: &[(Tier, [usize; 2], &str)]) {
    for &(tier, [rows, columns], name) in tiers {
        for aligned in [true, false] {
            for layouts in 0..8 {
                let storage = [0, 1, 2].map(|bit| Storage { row_major: layouts >> bit & 1 == 1, aligned });
                let stages = Case { tier, storage, sizes: [rows + 6, columns + 3, 35], ..CASE }.check();
                assert_eq!(stages, [format!("gemm {name}{}", if aligned { "" } else { ", scalar loads" })]);
            }
        }
    }
}

#[test]
fn every_transposition_with_vector_and_scalar_loads() {
    check_transpositions(&TIERS[..1]);
}

#[test]
#[ignore = "long"]
fn every_transposition_in_the_larger_tiers() {
    check_transpositions(&TIERS[1..]);
}

#[test]
fn only_some_operands_are_aligned() {
    for storage in [[ODD_ROWS, ROWS, ROWS], [ROWS, ODD_COLUMNS, ROWS], [ROWS, ROWS, ODD_ROWS]] {
        Case { storage, ..CASE }.check();
    }
}

#[test]
fn more_rows_of_tiles_than_one_strip() {
    Case { tier: Tier::Small, sizes: [32 * 11 + 1, 70, 3], ..CASE }.check();
}

#[test]
fn beta_zero_clears_nan_from_the_output() {
    for (tier, ..) in TIERS {
        for (storage, alpha) in [([ROWS; 3], 0.7), ([ODD_ROWS; 3], 0.7), ([ROWS; 3], 0.0)] {
            let case = Case { tier, storage, alpha, beta: 0.0, ..CASE };
            let [a, b, c] = case.operands();
            case.check_on([a, b, c.map(|i, _, _| if i % 2 == 0 { f32::NAN } else { f32::INFINITY })]);
        }
    }
}

#[test]
fn alpha_zero_ignores_nan_in_the_factors() {
    for triangle in [None, Some(Triangle::Upper)] {
        let case = Case { alpha: 0.0, triangle, ..CASE };
        let [a, b, c] = case.operands();
        case.check_on([a.map(|_, _, _| f32::NAN), b.map(|_, _, _| f32::NAN), c]);
    }
}

#[test]
fn no_depth_still_scales_and_no_rows_do_nothing() {
    for sizes in [[5, 6, 0], [0, 6, 3], [5, 0, 3], [0, 0, 0]] {
        for storage in STORAGES {
            Case { sizes, storage: [storage; 3], ..CASE }.check();
        }
    }
}

#[test]
fn an_infinity_stays_in_its_own_row() {
    let case = Case { beta: 0.0, ..CASE };
    let [a, b, c] = case.operands();
    let a = a.map(|i, k, value| if (i, k) == (36, 18) { f32::INFINITY } else { value });
    let [.., c] = run([&a, &b, &c], |blas, [a, b, c]| blas.gemm(1.0, &a.matrix(), &b.matrix(), 0.0, &c.matrix()));
    assert!(c.places().all(|(i, j)| if i == 36 { c.get(i, j).is_infinite() } else { c.get(i, j).is_finite() }));
}

#[test]
fn gemmtr_leaves_the_other_triangle_of_square_and_oblong_results() {
    for (tier, [rows, columns], _) in TIERS {
        for triangle in TRIANGLES.map(Some) {
            for (m, n) in [(2 * rows + 1, 2 * rows + 1), (2 * rows + 3, columns - 5), (rows - 5, 2 * columns + 3)] {
                for storage in [[ROWS; 3], [ODD_COLUMNS; 3]] {
                    Case { tier, triangle, storage, sizes: [m, n, 18], ..CASE }.check();
                }
            }
        }
    }
    for (triangle, sizes) in TRIANGLES.into_iter().flat_map(|t| [(Some(t), [9, 1, 5]), (Some(t), [1, 9, 5])]) {
        Case { triangle, sizes, ..CASE }.check();
    }
}

#[test]
fn the_shape_picks_the_tier() {
    for (sizes, stage) in [
        ([2048, 2048, 128], "gemm large"),
        ([1024, 1024, 256], "gemm medium"),
        ([100, 100, 40], "gemm small"),
        ([64, 64, 20_000], "gemm split-k"),
        ([300, 1, 300], "gemv"),
    ] {
        let [m, n, k] = sizes;
        let contents = [m * k, k * n, m * n].map(|len| vec![0.0; len]).to_vec();
        let calls = Calls::new(contents, move |planner, buffers| {
            let matrix = |index: usize, rows, columns| Matrix::row_major(&buffers[index], rows, columns);
            let work = Blas::new(planner).gemm(1.0, &matrix(0, m, k), &matrix(1, k, n), 0.0, &matrix(2, m, n))?;
            assert_eq!(work.stages().collect::<Vec<_>>(), [stage], "{sizes:?}");
            Ok(Default::default())
        });
        engine(Device::Best).compute(calls, []).unwrap();
    }
}

/// Large tiles are the fastest here only because the last 122 rows are cut along the depth.
#[test]
#[ignore = "long"]
fn the_rows_of_a_last_round_are_split() {
    let [a, b, c] = Case { sizes: [6778, 640, 256], ..CASE }.operands();
    // Small whole numbers sum exactly, and these repeat, which spares the test most sums.
    let (a, b) = (a.map(|i, k, _| ((i + k) % 7) as f32), b.map(|k, j, _| ((k + 2 * j) % 5) as f32));
    let sums: Vec<f64> = (0..35).map(|at| (0..256).map(|k| a.get(at / 5, k) * b.get(k, at % 5)).sum()).collect();
    let ([.., c], stages) = try_run(Device::Best, [&a, &b, &c], |blas, [a, b, c]| {
        blas.gemm(1.0, &a.matrix(), &b.matrix(), 0.0, &c.matrix())
    })
    .unwrap();
    assert_eq!(stages, ["gemm large"]);
    assert!(c.places().all(|(i, j)| c.get(i, j) == sums[i % 7 * 5 + j % 5]));
}

/// Ones sum exactly, so this shows a single term that is lost.
#[test]
fn a_very_deep_product_counts_every_term() {
    const DEPTH: usize = 600_001;
    let [a, b, c] = Case { sizes: [2, 2, DEPTH], ..CASE }.operands().map(|operand| operand.map(|_, _, _| 1.0));
    for tier in [Tier::Small, Tier::SplitK] {
        let [.., c] = run([&a, &b, &c], move |blas, [a, b, c]| {
            blas.tier(tier).gemm(1.0, &a.matrix(), &b.matrix(), 1.0, &c.matrix())
        });
        assert!(c.places().all(|(i, j)| c.get(i, j) == DEPTH as f64 + 1.0), "{tier:?}");
    }
}

#[test]
fn a_split_product_gives_the_same_bits_every_time() {
    let [a, b, c] = Case { sizes: [9, 10, 5000], ..CASE }.operands();
    let bits = || {
        let [.., c] = run([&a, &b, &c], |blas, [a, b, c]| blas.gemm(1.0, &a.matrix(), &b.matrix(), 0.0, &c.matrix()));
        c.values.iter().map(|value| value.to_bits()).collect::<Vec<_>>()
    };
    assert_eq!(bits(), bits());
}

#[test]
fn every_tier_runs_under_the_least_limits() {
    for (tier, ..) in TIERS {
        Case { device: Device::Least, tier, sizes: [70, 66, 21], ..CASE }.check();
    }
}

#[test]
fn matrices_may_be_larger_than_a_binding() {
    for sizes in [[300, 200, 9], [5, 6, 9000], [700, 9, 60], [9, 700, 60], [300, 200, 0], [400, 1, 90]] {
        for (storage, triangle) in [([ROWS; 3], None), ([COLUMNS; 3], Some(Triangle::Lower))] {
            Case { device: Device::Least, sizes, storage, triangle, ..CASE }.check();
        }
    }
}
