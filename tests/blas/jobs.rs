//! Each job passes its options and inputs on to its routine, shown on integers that can be checked by hand.

use springfield::blas::*;
use springfield::prelude::*;
use springfield::schedule::Algorithm;

use crate::support::*;

fn rows<const R: usize, const C: usize>(rows: [[i8; C]; R]) -> Array {
    Array::matrix(rows.as_flattened().iter().map(|&value| value.into()).collect(), C).unwrap()
}

/// The same small operands for every job.
fn input(name: char) -> (&'static str, Array) {
    match name {
        'a' => ("a", rows([[1, 2], [3, 4]])),
        'b' => ("b", rows([[2, 0], [-2, 8]])),
        'c' => ("c", rows([[1, 1], [1, 1]])),
        'x' => ("x", rows([[3], [-4]])),
        _ => ("y", rows([[1], [2]])),
    }
}

fn compute<A: Algorithm>(job: A, inputs: &str) -> springfield::Result<A::Output> {
    engine(Device::Best).compute(job, inputs.chars().map(input))
}

#[track_caller]
fn check<const R: usize, const C: usize>(job: impl Algorithm<Output = Array>, inputs: &str, expected: [[i8; C]; R]) {
    let (result, expected) = (compute(job, inputs).unwrap(), rows(expected));
    let close = result.values().iter().zip(expected.values()).all(|(got, exact)| (got - exact).abs() < 1e-5);
    assert!(close && (result.rows(), result.columns()) == (R, C), "{result:?}");
}

#[test]
fn matrices_with_matrices() {
    check(Gemm::default(), "ab", [[-2, 16], [-2, 32]]);
    check(Gemm::default().transpose_a(true).alpha(2.0).beta(3.0), "abc", [[-5, 51], [-5, 67]]);
    check(Gemm::default().transpose_b(true).tier(Tier::SplitK), "ab", [[2, 14], [6, 26]]);
    check(Gemmtr::default(), "ab", [[-2, 0], [-2, 32]]);
    check(Gemmtr::default().triangle(Triangle::Upper).beta(2.0), "abc", [[0, 18], [1, 34]]);
    check(Symm::default(), "ab", [[-4, 24], [-2, 32]]);
    check(Symm::default().side(Side::Right).triangle(Triangle::Upper).beta(1.0), "abc", [[3, 5], [15, 29]]);
    check(Syrk::default(), "a", [[5, 0], [11, 25]]);
    check(Syrk::default().transpose(true).triangle(Triangle::Upper).beta(1.0), "ac", [[11, 15], [1, 21]]);
    check(Syr2k::default(), "ab", [[4, 0], [20, 52]]);
    check(Syr2k::default().transpose(true).alpha(0.5), "ab", [[-4, 0], [10, 32]]);
    check(Trmm::default(), "ab", [[2, 0], [-2, 32]]);
    check(Trmm::default().side(Side::Right).transpose(true), "ab", [[2, 6], [-2, 26]]);
    check(Trsm::default(), "ab", [[2, 0], [-2, 2]]);
    check(Trsm::default().side(Side::Right).diagonal(Diagonal::Unit).alpha(2.0), "ab", [[4, 0], [-52, 16]]);
    check(Submatrix::default().first_row(1).transpose(true), "a", [[3], [4]]);
    check(Submatrix::default().rows(1).first_column(1).columns(1), "a", [[2]]);
}

#[test]
fn matrices_with_vectors() {
    check(Gemv::default(), "ax", [[-5], [-7]]);
    check(Gemv::default().transpose(true).alpha(2.0).beta(1.0), "axy", [[-17], [-18]]);
    check(Symv::default().triangle(Triangle::Upper), "ax", [[-5], [-10]]);
    check(Trmv::default().transpose(true), "ax", [[-9], [-16]]);
    check(Trsv::default().triangle(Triangle::Upper), "ax", [[5], [-1]]);
    check(Ger::default(), "xy", [[3, 6], [-4, -8]]);
    check(Syr::default().alpha(2.0), "xa", [[19, 2], [-21, 36]]);
    check(Syr2::default().triangle(Triangle::Upper), "xy", [[6, 2], [0, -16]]);
}

#[test]
fn vectors_with_vectors() {
    check(Axpy::default().alpha(2.0), "xy", [[7], [-6]]);
    check(Scal::default().alpha(-2.0), "x", [[-6], [8]]);
    check(Dot::default(), "xy", [[-5]]);
    check(Nrm2::default(), "x", [[5]]);
    check(Asum::default(), "x", [[7]]);
    check(Rot::default().cos(0.0).sin(1.0), "xy", [[1, -3], [2, 4]]);
    check(Rotm::default().h12(2.0).h21(3.0), "xy", [[5, 10], [0, -10]]);
    assert_eq!(compute(Iamax::default(), "x").unwrap(), 1);
}

#[test]
fn a_missing_or_misshapen_input_is_named() {
    assert_eq!(refusal(compute(Gemm::default(), "a")).0, "b");
    assert_eq!(refusal(compute(Gemm::default().beta(1.0), "ab")).0, "c");
    assert_eq!(refusal(compute(Submatrix::default().first_row(3), "a")).0, "rows");
    let matrix_as_x = engine(Device::Best).compute(Gemv::default(), [input('a'), ("x", input('b').1)]);
    assert_eq!(refusal(matrix_as_x), ("x".into(), "it is 2 x 2 and must be a vector".into()));
}
