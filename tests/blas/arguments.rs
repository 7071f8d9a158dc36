//! Bad arguments, and views that share a buffer.

use springfield::Result;
use springfield::gpu::{Buffer, Recording};
use springfield::ops::Diagonal::Stored;
use springfield::ops::Triangle::Lower;
use springfield::ops::{Blas, Matrix, Vector};

use crate::support::*;

type Call = fn(Blas, [&Buffer<f32>; 3]) -> Result<Recording>;

fn matrix(buffer: &Buffer<f32>, rows: usize, columns: usize) -> Matrix {
    Matrix::row_major(buffer, rows, columns)
}

fn square(buffer: &Buffer<f32>) -> Matrix {
    matrix(buffer, 4, 4)
}

fn vector(buffer: &Buffer<f32>) -> Vector {
    Vector::new(buffer, 4)
}

#[test]
fn a_bad_argument_is_refused_by_name() {
    #[rustfmt::skip]
    let cases: [(&str, &str, Call); 20] = [
        ("a", "leading dimension is 3", |blas, [a, b, c]| blas.gemm(1.0, &square(a).leading_dimension(3), &square(b), 0.0, &square(c))),
        ("b", "at least 5", |blas, [a, b, c]| blas.gemm(1.0, &matrix(a, 4, 5), &Matrix::column_major(b, 5, 4).leading_dimension(4), 0.0, &square(c))),
        ("b", "3 x 4 after any transposition, and must have 4 rows", |blas, [a, b, c]| blas.gemm(1.0, &square(a), &matrix(b, 3, 4), 0.0, &square(c))),
        ("c", "4 x 5 and must be 4 x 4", |blas, [a, b, c]| blas.gemm(0.0, &square(a), &square(b), 0.0, &matrix(c, 4, 5))),
        ("c", "has 32 elements and needs 33", |blas, [a, b, c]| blas.gemm(1.0, &square(a), &square(b), 0.0, &square(c).offset(17))),
        ("a", "needs", |blas, [a, b, c]| blas.gemm(1.0, &square(a).leading_dimension(usize::MAX), &square(b), 0.0, &square(c))),
        ("a", "is over", |blas, [a, b, c]| blas.gemm(1.0, &matrix(a, usize::MAX, 0), &matrix(b, 0, 0), 0.0, &matrix(c, 4, 0))),
        ("c", "shares elements with b", |blas, [a, b, _]| blas.gemm(1.0, &square(a), &square(b), 0.0, &square(b).offset(15))),
        ("c", "shares elements with a", |blas, [a, ..]| blas.syrk(Lower, 1.0, &square(a), 0.0, &square(&a.slice(8..32)?))),
        ("c", "shares elements with a", |blas, [a, b, _]| blas.symm(Lower, 1.0, &square(a), &square(b), 0.0, &square(a))),
        ("x", "stride is 0", |blas, [a, x, y]| blas.gemv(1.0, &square(a), &vector(x).stride(0), 0.0, &vector(y))),
        ("x", "has 5 elements and must have 4", |blas, [a, x, y]| blas.gemv(1.0, &square(a), &Vector::new(x, 5), 0.0, &vector(y))),
        ("y", "needs 34", |blas, [a, x, y]| blas.gemv(1.0, &square(a), &vector(x), 0.0, &vector(y).stride(-11))),
        ("y", "shares elements with x", |blas, [a, x, _]| blas.gemv(1.0, &square(a), &vector(x).stride(3), 0.0, &vector(x).offset(1).stride(4))),
        ("a", "must be square", |blas, [a, b, _]| blas.trsm(Lower, Stored, 1.0, &matrix(a, 4, 3), &square(b))),
        ("a", "4 x 3 and must be 4 x 4", |blas, [x, y, a]| blas.ger(1.0, &vector(x), &vector(y), &matrix(a, 4, 3))),
        ("y", "shares elements with x", |blas, [x, ..]| blas.swap(&vector(x), &vector(x).stride(-1))),
        ("y", "has 3 elements", |blas, [x, y, result]| blas.dot(&vector(x), &Vector::new(y, 3), result)),
        ("result", "has 0 elements", |blas, [x, result, _]| blas.nrm2(&vector(x), &result.slice(0..0)?)),
        ("columns", "2..5", |blas, [a, b, _]| blas.copy_matrix(&square(a).block(0..2, 2..5)?, &square(b))),
    ];
    let buffer = Operand::vector(32, 1, 1);
    for (index, (argument, words, call)) in cases.into_iter().enumerate() {
        let (name, reason) =
            refusal(try_run(Device::Best, [&buffer; 3], move |blas, [a, b, c]| call(blas, [a.1, b.1, c.1])));
        assert!(name == argument && reason.contains(words), "case {index}: {name}: {reason}");
    }
}

#[test]
fn blocks_of_one_matrix_update_another_of_its_blocks() {
    for storage in STORAGES {
        let whole = Operand::matrix([50, 60], storage, 1);
        let [result] = run([&whole], |blas, [whole]| {
            let block = |rows, columns| whole.matrix().block(rows, columns);
            blas.gemm(-1.0, &block(9..50, 0..9)?, &block(0..9, 9..60)?, 1.0, &block(9..50, 9..60)?)
        });
        result.assert_is(&whole, "the Schur complement", |i, j| {
            let terms = (0..9).map(|k| whole.get(i, k) * whole.get(k, j));
            (i >= 9 && j >= 9).then(|| ruled(-1.0, terms, 1.0, whole.get(i, j)))
        });
    }
}

#[test]
fn interleaved_vectors_share_a_buffer() {
    let pairs = Operand::vector(600, 1, 1);
    let [swapped] = run([&pairs], |blas, [pairs]| {
        let every_other = Vector::new(pairs.1, 300).stride(2);
        blas.swap(&every_other, &every_other.clone().offset(1))
    });
    swapped.assert_is(&pairs, "swap", |i, _| Some((pairs.get(i ^ 1, 0), 0.0)));
}

#[test]
fn a_slice_may_start_anywhere() {
    let (x, y) = (Operand::vector(200, 1, 1), Operand::vector(200, 1, 2));
    let [_, result] = run([&x, &y], |blas, [x, y]| {
        blas.copy_matrix(&matrix(&x.1.slice(67..167)?, 10, 10), &matrix(&y.1.slice(3..103)?, 10, 10).transposed())
    });
    let source = |at: usize| 67 + at % 10 * 10 + at / 10;
    result.assert_is(&y, "a transposing copy", |i, _| (3..103).contains(&i).then(|| (x.get(source(i - 3), 0), 0.0)));
}
