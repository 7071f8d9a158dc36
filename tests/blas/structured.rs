//! Symmetric and triangular matrices and rank updates, at sizes past those of Netlib's testers. The half of a matrix
//! that does not count is NaN.

use springfield::ops::{Diagonal, Triangle};

use crate::support::*;

fn cases() -> impl Iterator<Item = (Triangle, Storage)> {
    TRIANGLES.into_iter().flat_map(|triangle| [ROWS, ODD_COLUMNS].map(|storage| (triangle, storage)))
}

#[test]
fn symm_and_symv() {
    for ((triangle, storage), n) in cases().flat_map(|case| [(case, 67), (case, 530)]) {
        let a =
            Operand::matrix([n, n], storage, 1).map(|i, j, value| if is_in(triangle, i, j) { value } else { PADDING });
        let (b, c) = (Operand::matrix([n, 3], storage, 2), Operand::matrix([n, 3], storage, 3));
        let (x, y) = (Operand::vector(n, -2, 4), Operand::vector(n, 3, 5));
        let [_, _, new_c, _, new_y] = run([&a, &b, &c, &x, &y], move |blas, [a, b, c, x, y]| {
            let mut work = blas.symm(triangle, 0.7, &a.matrix(), &b.matrix(), 1.3, &c.matrix())?;
            work.append(&blas.symv(triangle, 0.7, &a.matrix(), &x.vector(), 1.3, &y.vector())?);
            Ok(work)
        });
        let element = |i, k| if is_in(triangle, i, k) { a.get(i, k) } else { a.get(k, i) };
        for (result, old, factor) in [(new_c, &c, &b), (new_y, &y, &x)] {
            result.assert_is(old, &format!("{triangle:?} {storage:?} {n}"), |i, j| {
                Some(ruled(0.7, (0..n).map(|k| element(i, k) * factor.get(k, j)), 1.3, old.get(i, j)))
            });
        }
    }
}

/// A well-conditioned triangular matrix, and its elements as the routines see them.
fn triangular(
    n: usize,
    triangle: Triangle,
    diagonal: Diagonal,
    storage: Storage,
) -> (Operand, impl Fn(usize, usize) -> f64) {
    let a = Operand::matrix([n, n], storage, 1).map(|i, j, value| match (i == j, diagonal) {
        (true, Diagonal::Stored) => value + 2.0,
        (false, _) if is_in(triangle, i, j) => value / (n as f32).sqrt(),
        _ => PADDING,
    });
    (a.clone(), move |i, j| match a.get(i, j) {
        value if value.is_nan() => f64::from(u8::from(i == j)),
        value => value,
    })
}

#[test]
fn trmm_trmv_trsm_and_trsv() {
    let sizes = [(Device::Best, 31, 9), (Device::Best, 33, 7), (Device::Best, 150, 17), (Device::Least, 140, 2)];
    for ((triangle, storage), (device, n, columns)) in cases().flat_map(|case| sizes.map(|size| (case, size))) {
        for diagonal in [Diagonal::Stored, Diagonal::Unit] {
            let (a, element) = triangular(n, triangle, diagonal, storage);
            let (b, x) = (Operand::matrix([n, columns], storage, 2), Operand::vector(n, -2, 3));
            let ([_, product, solution, vector_product, vector_solution], _) =
                try_run(device, [&a, &b, &b, &x, &x], move |blas, [a, b, other_b, x, other_x]| {
                    let a = a.matrix();
                    let mut work = blas.trmm(triangle, diagonal, 0.7, &a, &b.matrix())?;
                    work.append(&blas.trsm(triangle, diagonal, 0.7, &a, &other_b.matrix())?);
                    work.append(&blas.trmv(triangle, diagonal, &a, &x.vector())?);
                    work.append(&blas.trsv(triangle, diagonal, &a, &other_x.vector())?);
                    Ok(work)
                })
                .unwrap();
            let case = format!("{triangle:?} {diagonal:?} {storage:?} {n}");
            for (product, solution, old, alpha) in
                [(product, solution, &b, 0.7), (vector_product, vector_solution, &x, 1.0)]
            {
                let times = |factor: &Operand, alpha, i, j| {
                    ruled(alpha, (0..n).map(|k| element(i, k) * factor.get(k, j)), 0.0, 0.0)
                };
                product.assert_is(old, &case, |i, j| Some(times(old, alpha, i, j)));
                // A solution is right if multiplying it back gives the right-hand side.
                solution.assert_is(old, &case, |i, j| {
                    let (back, bound) = times(&solution, 1.0, i, j);
                    Some((solution.get(i, j) + back - f64::from(alpha) * old.get(i, j), bound))
                });
            }
        }
    }
}

#[test]
fn trmm_keeps_an_infinity_from_the_rows_that_do_not_depend_on_it() {
    let (a, _) = triangular(70, Triangle::Lower, Diagonal::Stored, ROWS);
    let b = Operand::matrix([70, 2], ROWS, 2).map(|i, _, value| if i == 50 { f32::INFINITY } else { value });
    let [_, b] =
        run([&a, &b], |blas, [a, b]| blas.trmm(Triangle::Lower, Diagonal::Stored, 1.0, &a.matrix(), &b.matrix()));
    assert!(b.places().all(|(i, j)| b.get(i, j).is_finite() == (i < 50)));
}

#[test]
fn alpha_zero_reads_no_factor() {
    let nan = Operand::matrix([9, 9], ROWS, 1).map(|_, _, _| f32::NAN);
    let [_, product, solution, symmetric] = run([&nan; 4], |blas, operands| {
        let [a, b, other_b, c] = operands.map(|operand| operand.matrix());
        let mut work = blas.trmm(Triangle::Lower, Diagonal::Stored, 0.0, &a, &b)?;
        work.append(&blas.trsm(Triangle::Upper, Diagonal::Stored, 0.0, &a, &other_b)?);
        work.append(&blas.symm(Triangle::Upper, 0.0, &a, &a, 0.0, &c)?);
        Ok(work)
    });
    [product, solution, symmetric].iter().for_each(|result| result.assert_is(&nan, "alpha 0", |_, _| Some((0.0, 0.0))));
}

#[test]
fn rank_updates() {
    const N: usize = 67;
    for (triangle, storage) in cases() {
        let (a, b) = (Operand::matrix([N, 21], storage, 1), Operand::matrix([N, 21], storage, 2));
        let (x, y, c) = (Operand::vector(N, -2, 3), Operand::vector(N, 1, 4), Operand::matrix([N, N], storage, 5));
        let [.., syrk, syr2k, syr, syr2, ger] =
            run([&a, &b, &x, &y, &c, &c, &c, &c, &c], move |blas, [a, b, x, y, results @ ..]| {
                let (a, b, x, y, c) = (a.matrix(), b.matrix(), x.vector(), y.vector(), results.map(|c| c.matrix()));
                let mut work = blas.syrk(triangle, 0.7, &a, 1.0, &c[0])?;
                work.append(&blas.syr2k(triangle, 0.7, &a, &b, 1.0, &c[1])?);
                work.append(&blas.syr(triangle, 0.7, &x, &c[2])?);
                work.append(&blas.syr2(triangle, 0.7, &x, &y, &c[3])?);
                work.append(&blas.ger(0.7, &x, &y, &c[4])?);
                Ok(work)
            });
        for (name, result, pairs) in [
            ("syrk", syrk, vec![(&a, &a)]),
            ("syr2k", syr2k, vec![(&a, &b), (&b, &a)]),
            ("syr", syr, vec![(&x, &x)]),
            ("syr2", syr2, vec![(&x, &y), (&y, &x)]),
            ("ger", ger, vec![(&x, &y)]),
        ] {
            result.assert_is(&c, name, |i, j| {
                let terms = pairs.iter().flat_map(|(p, q)| (0..p.shape[1]).map(move |k| p.get(i, k) * q.get(j, k)));
                (name == "ger" || is_in(triangle, i, j)).then(|| ruled(0.7, terms, 1.0, c.get(i, j)))
            });
        }
    }
}
