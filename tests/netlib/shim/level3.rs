//! Matrices with matrices. With A on the right, a product is the transpose of one with A on the left.

use springfield::Result;
use springfield::gpu::Recording;
use springfield::ops::{Blas, Diagonal, Matrix, Triangle};

use crate::call::{Array, Call, matrix};

fn triangular(
    mut call: Call,
    [side, uplo, trans, diag]: [&u8; 4],
    (sizes, &alpha): ([&i32; 2], &f32),
    [(a, lda), (b, ldb)]: [(Array, &i32); 2],
    routine: fn(Blas, (Triangle, Diagonal), f32, [&Matrix; 2]) -> Result<Recording>,
) {
    let (right, triangle) = (call.is_right(1, side), call.triangle(2, uplo));
    let (transposed, diagonal) = (call.transposes(3, trans) != right, call.diagonal(4, diag));
    let ([m, n], triangle) = (call.sizes(5, sizes), if transposed { triangle.transposed() } else { triangle });
    let [m, n] = if right { [n, m] } else { [m, n] };
    let operands = [matrix("a", a, [m, m], transposed, (9, lda)), matrix("b", b, [m, n], right, (11, ldb))];
    call.run(operands, move |blas, [a, b]| routine(blas, (triangle, diagonal), alpha, [&a.matrix(), &b.matrix()]));
}

crate::export! {
    fn sgemm_(
        transa: &u8, transb: &u8, m: &i32, n: &i32, k: &i32, alpha: &f32, a: Array, lda: &i32, b: Array, ldb: &i32,
        beta: &f32, c: Array, ldc: &i32
    ) {
        let (mut call, alpha, beta) = (Call::to("SGEMM"), *alpha, *beta);
        let (transa, transb) = (call.transposes(1, transa), call.transposes(2, transb));
        let [m, n, k] = call.sizes(3, [m, n, k]);
        let (a, b) = (matrix("a", a, [m, k], transa, (8, lda)), matrix("b", b, [k, n], transb, (10, ldb)));
        call.run([a, b, matrix("c", c, [m, n], false, (13, ldc))], move |blas, [a, b, c]| {
            blas.gemm(alpha, &a.matrix(), &b.matrix(), beta, &c.matrix())
        });
    }

    fn ssymm_(
        side: &u8, uplo: &u8, m: &i32, n: &i32, alpha: &f32, a: Array, lda: &i32, b: Array, ldb: &i32, beta: &f32,
        c: Array, ldc: &i32
    ) {
        let (mut call, alpha, beta) = (Call::to("SSYMM"), *alpha, *beta);
        let (right, triangle, [m, n]) = (call.is_right(1, side), call.triangle(2, uplo), call.sizes(3, [m, n]));
        let [m, n] = if right { [n, m] } else { [m, n] };
        let (b, c) = (matrix("b", b, [m, n], right, (9, ldb)), matrix("c", c, [m, n], right, (12, ldc)));
        call.run([matrix("a", a, [m, m], false, (7, lda)), b, c], move |blas, [a, b, c]| {
            blas.symm(triangle, alpha, &a.matrix(), &b.matrix(), beta, &c.matrix())
        });
    }

    fn strmm_(
        side: &u8, uplo: &u8, trans: &u8, diag: &u8, m: &i32, n: &i32, alpha: &f32, a: Array, lda: &i32, b: Array,
        ldb: &i32
    ) {
        let (letters, arrays) = ([side, uplo, trans, diag], [(a, lda), (b, ldb)]);
        triangular(Call::to("STRMM"), letters, ([m, n], alpha), arrays, |blas, (triangle, diagonal), alpha, [a, b]| {
            blas.trmm(triangle, diagonal, alpha, a, b)
        });
    }

    fn strsm_(
        side: &u8, uplo: &u8, trans: &u8, diag: &u8, m: &i32, n: &i32, alpha: &f32, a: Array, lda: &i32, b: Array,
        ldb: &i32
    ) {
        let (letters, arrays) = ([side, uplo, trans, diag], [(a, lda), (b, ldb)]);
        triangular(Call::to("STRSM"), letters, ([m, n], alpha), arrays, |blas, (triangle, diagonal), alpha, [a, b]| {
            blas.trsm(triangle, diagonal, alpha, a, b)
        });
    }

    fn ssyrk_(
        uplo: &u8, trans: &u8, n: &i32, k: &i32, alpha: &f32, a: Array, lda: &i32, beta: &f32, c: Array, ldc: &i32
    ) {
        let (mut call, alpha, beta) = (Call::to("SSYRK"), *alpha, *beta);
        let (triangle, transposed, [n, k]) = (call.triangle(1, uplo), call.transposes(2, trans), call.sizes(3, [n, k]));
        let operands = [matrix("a", a, [n, k], transposed, (7, lda)), matrix("c", c, [n, n], false, (10, ldc))];
        call.run(operands, move |blas, [a, c]| blas.syrk(triangle, alpha, &a.matrix(), beta, &c.matrix()));
    }

    fn ssyr2k_(
        uplo: &u8, trans: &u8, n: &i32, k: &i32, alpha: &f32, a: Array, lda: &i32, b: Array, ldb: &i32, beta: &f32,
        c: Array, ldc: &i32
    ) {
        let (mut call, alpha, beta) = (Call::to("SSYR2K"), *alpha, *beta);
        let (triangle, transposed, [n, k]) = (call.triangle(1, uplo), call.transposes(2, trans), call.sizes(3, [n, k]));
        let (a, b) = (matrix("a", a, [n, k], transposed, (7, lda)), matrix("b", b, [n, k], transposed, (9, ldb)));
        call.run([a, b, matrix("c", c, [n, n], false, (12, ldc))], move |blas, [a, b, c]| {
            blas.syr2k(triangle, alpha, &a.matrix(), &b.matrix(), beta, &c.matrix())
        });
    }
}
