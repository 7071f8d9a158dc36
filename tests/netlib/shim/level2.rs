//! Matrices with vectors.

use springfield::Result;
use springfield::gpu::Recording;
use springfield::ops::{Blas, Diagonal, Matrix, Triangle, Vector};

use crate::call::{Array, Call, matrix, vector};

fn triangular(
    mut call: Call,
    [uplo, trans, diag]: [&u8; 3],
    n: &i32,
    [(a, lda), (x, incx)]: [(Array, &i32); 2],
    routine: fn(Blas, Triangle, Diagonal, &Matrix, &Vector) -> Result<Recording>,
) {
    let (triangle, transposed, diagonal) = (call.triangle(1, uplo), call.transposes(2, trans), call.diagonal(3, diag));
    let ([n], triangle) = (call.sizes(4, [n]), if transposed { triangle.transposed() } else { triangle });
    let operands = [matrix("a", a, [n, n], transposed, (6, lda)), vector("x", x, n, (8, incx))];
    call.run(operands, move |blas, [a, x]| routine(blas, triangle, diagonal, &a.matrix(), &x.vector()));
}

crate::export! {
    fn sgemv_(
        trans: &u8, m: &i32, n: &i32, alpha: &f32, a: Array, lda: &i32, x: Array, incx: &i32, beta: &f32, y: Array,
        incy: &i32
    ) {
        let (mut call, alpha, beta) = (Call::to("SGEMV"), *alpha, *beta);
        let (transposed, [m, n]) = (call.transposes(1, trans), call.sizes(2, [m, n]));
        let [m, n] = if transposed { [n, m] } else { [m, n] };
        let a = matrix("a", a, [m, n], transposed, (6, lda));
        call.run([a, vector("x", x, n, (8, incx)), vector("y", y, m, (11, incy))], move |blas, [a, x, y]| {
            blas.gemv(alpha, &a.matrix(), &x.vector(), beta, &y.vector())
        });
    }

    fn ssymv_(
        uplo: &u8, n: &i32, alpha: &f32, a: Array, lda: &i32, x: Array, incx: &i32, beta: &f32, y: Array, incy: &i32
    ) {
        let (mut call, alpha, beta) = (Call::to("SSYMV"), *alpha, *beta);
        let (triangle, [n]) = (call.triangle(1, uplo), call.sizes(2, [n]));
        let a = matrix("a", a, [n, n], false, (5, lda));
        call.run([a, vector("x", x, n, (7, incx)), vector("y", y, n, (10, incy))], move |blas, [a, x, y]| {
            blas.symv(triangle, alpha, &a.matrix(), &x.vector(), beta, &y.vector())
        });
    }

    fn strmv_(uplo: &u8, trans: &u8, diag: &u8, n: &i32, a: Array, lda: &i32, x: Array, incx: &i32) {
        triangular(Call::to("STRMV"), [uplo, trans, diag], n, [(a, lda), (x, incx)], |blas, triangle, diagonal, a, x| {
            blas.trmv(triangle, diagonal, a, x)
        });
    }

    fn strsv_(uplo: &u8, trans: &u8, diag: &u8, n: &i32, a: Array, lda: &i32, x: Array, incx: &i32) {
        triangular(Call::to("STRSV"), [uplo, trans, diag], n, [(a, lda), (x, incx)], |blas, triangle, diagonal, a, x| {
            blas.trsv(triangle, diagonal, a, x)
        });
    }

    fn sger_(m: &i32, n: &i32, alpha: &f32, x: Array, incx: &i32, y: Array, incy: &i32, a: Array, lda: &i32) {
        let (mut call, alpha) = (Call::to("SGER"), *alpha);
        let [m, n] = call.sizes(1, [m, n]);
        let a = matrix("a", a, [m, n], false, (9, lda));
        call.run([vector("x", x, m, (5, incx)), vector("y", y, n, (7, incy)), a], move |blas, [x, y, a]| {
            blas.ger(alpha, &x.vector(), &y.vector(), &a.matrix())
        });
    }

    fn ssyr_(uplo: &u8, n: &i32, alpha: &f32, x: Array, incx: &i32, a: Array, lda: &i32) {
        let (mut call, alpha) = (Call::to("SSYR"), *alpha);
        let (triangle, [n]) = (call.triangle(1, uplo), call.sizes(2, [n]));
        call.run([vector("x", x, n, (5, incx)), matrix("a", a, [n, n], false, (7, lda))], move |blas, [x, a]| {
            blas.syr(triangle, alpha, &x.vector(), &a.matrix())
        });
    }

    fn ssyr2_(uplo: &u8, n: &i32, alpha: &f32, x: Array, incx: &i32, y: Array, incy: &i32, a: Array, lda: &i32) {
        let (mut call, alpha) = (Call::to("SSYR2"), *alpha);
        let (triangle, [n]) = (call.triangle(1, uplo), call.sizes(2, [n]));
        let a = matrix("a", a, [n, n], false, (9, lda));
        call.run([vector("x", x, n, (5, incx)), vector("y", y, n, (7, incy)), a], move |blas, [x, y, a]| {
            blas.syr2(triangle, alpha, &x.vector(), &y.vector(), &a.matrix())
        });
    }
}
