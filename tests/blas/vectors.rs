//! gemv and the routines on vectors alone.

use crate::support::*;

fn check_gemv(a: &Operand, x: &Operand, y: &Operand, alpha: f32, beta: f32) {
    let [.., result] =
        run([a, x, y], move |blas, [a, x, y]| blas.gemv(alpha, &a.matrix(), &x.vector(), beta, &y.vector()));
    result.assert_is(y, &format!("gemv {:?}", a.shape), |i, _| {
        let terms = (0..a.shape[1]).map(|k| a.get(i, k) * x.get(k, 0));
        (a.shape[1] > 0).then(|| ruled(alpha, terms, beta, y.get(i, 0)))
    });
}

#[test]
fn gemv_in_both_orientations_with_any_strides() {
    let shapes =
        [[1, 1], [3, 5], [127, 9], [129, 8], [1025, 3], [5, 1023], [6, 2049], [130, 513], [2, 40_001], [4, 0], [0, 4]];
    for shape in shapes {
        for (storage, (x, y)) in STORAGES.into_iter().zip([(1, 1), (-3, 1), (2, -1), (-1, -5)]) {
            let a = Operand::matrix(shape, storage, 1);
            check_gemv(&a, &Operand::vector(shape[1], x, 2), &Operand::vector(shape[0], y, 3), 0.7, -1.3);
        }
    }
}

#[test]
fn gemv_does_not_read_what_has_a_factor_of_zero() {
    let nan = |operand: &Operand| operand.clone().map(|_, _, _| f32::NAN);
    for (storage, depth) in [(ROWS, 9), (COLUMNS, 3000)] {
        let (a, x, y) =
            (Operand::matrix([70, depth], storage, 1), Operand::vector(depth, 1, 2), Operand::vector(70, 2, 3));
        check_gemv(&a, &x, &nan(&y), 0.7, 0.0);
        check_gemv(&nan(&a), &nan(&x), &y, 0.0, 0.5);
    }
}

/// dot with y, asum, nrm2 and iamax.
fn folds(x: &Operand, y: &Operand) -> (f64, f64, f64, u32) {
    let [.., results] = run([x, y, &Operand::vector(4, 1, 0)], |blas, [x, y, results]| {
        let slot = |index: usize| results.1.slice(index..index + 1);
        let mut work = blas.dot(&x.vector(), &y.vector(), &slot(0)?)?;
        work.append(&blas.asum(&x.vector(), &slot(1)?)?);
        work.append(&blas.nrm2(&x.vector(), &slot(2)?)?);
        work.append(&blas.iamax(&x.vector(), &slot(3)?.cast())?);
        Ok(work)
    });
    (results.get(0, 0), results.get(1, 0), results.get(2, 0), results.values[3].to_bits())
}

fn folds_of(values: &[f32]) -> (f64, f64, f64, u32) {
    let x = Operand::vector(values.len(), 1, 0).map(|i, _, _| values[i]);
    folds(&x, &x)
}

#[test]
fn sums_and_lengths_in_one_pass_and_in_two() {
    for (len, strides) in [(1, (1, 1)), (255, (-1, 2)), (2048, (3, -2)), (2049, (1, 1)), (70_001, (-2, 1))] {
        let (x, y) = (Operand::vector(len, strides.0, 1), Operand::vector(len, strides.1, 2));
        let (dot, asum, nrm2, iamax) = folds(&x, &y);
        let sum = |term: &dyn Fn(usize) -> f64| (0..len).map(term).sum::<f64>();
        let size = sum(&|i| x.get(i, 0).abs());
        assert!((dot - sum(&|i| x.get(i, 0) * y.get(i, 0))).abs() <= 4.0 * EPSILON * size, "{len}");
        assert!((asum / size - 1.0).abs() <= 4.0 * EPSILON, "{len}");
        assert!((nrm2 / sum(&|i| x.get(i, 0).powi(2)).sqrt() - 1.0).abs() <= 4.0 * EPSILON, "{len}");
        let first_largest = (0..len).rev().max_by(|&i, &j| x.get(i, 0).abs().total_cmp(&x.get(j, 0).abs()));
        assert_eq!(Some(iamax as usize), first_largest);
    }
    assert_eq!(folds_of(&[]), (0.0, 0.0, 0.0, u32::MAX));
}

#[test]
fn nrm2_neither_overflows_nor_underflows() {
    let cases: [&[f32]; 7] =
        [&[2e38, -1e38], &[3e-37, 4e-37], &[3e12, 1e12, 1e-30], &[3e-12, 4e-13], &[1e30, 1.0], &[1e19; 5000], &[0.0]];
    for values in cases {
        let exact = values.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt();
        let length = folds_of(values).2;
        assert!((length - exact).abs() <= 4.0 * EPSILON * exact, "{length:e} is not {exact:e}");
    }
    assert_eq!(folds_of(&[3, 4].map(f32::from_bits)).2, f64::from(f32::from_bits(5)));
    assert_eq!(folds_of(&[3e38, 3e38]).2, f64::INFINITY);
    assert!(folds_of(&[1e30, f32::NAN]).2.is_nan());
    assert_eq!(folds_of(&[1.0, f32::NEG_INFINITY]).2, f64::INFINITY);
}

#[test]
fn iamax_takes_the_first_of_equals_and_any_nan() {
    let mut values = vec![1.0; 5000];
    assert_eq!(folds_of(&values).3, 0);
    (values[4100], values[2500]) = (2.0, -2.0);
    assert_eq!(folds_of(&values).3, 2500);
    (values[10], values[3000], values[4999]) = (f32::INFINITY, f32::NAN, PADDING);
    assert_eq!(folds_of(&values).3, 3000);
}

#[test]
fn elementwise_routines_with_any_strides_and_past_a_binding() {
    // What each routine makes of x and y.
    let mixes: [[[f32; 2]; 2]; 6] = [
        [[1.0, 0.0], [0.3, 1.0]],
        [[-2.5, 0.0], [0.0, 1.0]],
        [[1.0, 0.0], [1.0, 0.0]],
        [[0.0, 1.0], [1.0, 0.0]],
        [[0.6, 0.8], [-0.8, 0.6]],
        [[2.0, -3.0], [0.5, 7.0]],
    ];
    for (device, len, strides) in [
        (Device::Best, 1, (1, 1)),
        (Device::Best, 1023, (-3, 2)),
        (Device::Best, 1025, (1, -1)),
        (Device::Least, 20_000, (-1, 2)),
    ] {
        let (x, y) = (Operand::vector(len, strides.0, 1), Operand::vector(len, strides.1, 2));
        for (routine, mix) in mixes.into_iter().enumerate() {
            let (results, _) = try_run(device, [&x, &y], move |blas, operands| {
                let [x, y] = operands.map(|operand| operand.vector());
                match routine {
                    0 => blas.axpy(0.3, &x, &y),
                    1 => blas.scal(-2.5, &x),
                    2 => blas.copy(&x, &y),
                    3 => blas.swap(&x, &y),
                    4 => blas.rot(&x, &y, 0.6, 0.8),
                    _ => blas.rotm(&x, &y, mix),
                }
            })
            .unwrap();
            for ((result, before), [of_x, of_y]) in results.iter().zip([&x, &y]).zip(mix) {
                result.assert_is(before, &format!("routine {routine} on {len}"), |i, _| {
                    Some(ruled(of_x, std::iter::once(x.get(i, 0)), of_y, y.get(i, 0)))
                });
            }
        }
    }
}

#[test]
fn axpy_with_alpha_zero_ignores_nan() {
    let (x, y) = (Operand::vector(9, 1, 1).map(|_, _, _| f32::NAN), Operand::vector(9, 1, 2));
    let [_, result] = run([&x, &y], |blas, [x, y]| blas.axpy(0.0, &x.vector(), &y.vector()));
    result.assert_is(&y, "axpy", |_, _| None);
}
