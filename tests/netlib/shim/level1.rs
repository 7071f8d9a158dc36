//! Vectors with vectors. BLAS refuses no argument of these.

use springfield::Result;
use springfield::gpu::{Buffer, Recording};
use springfield::ops::{Blas, Vector};

use crate::call::{Array, Call, vector};

type Strided<'a> = (Array, &'a i32);

fn on_pair(
    routine: &'static str,
    n: &i32,
    [x, y]: [Strided; 2],
    record: impl Fn(Blas, &Vector, &Vector, &Buffer<f32>) -> Result<Recording> + Send + Sync + 'static,
) -> f32 {
    let (n, mut number) = (*n.max(&0) as usize, f32::NAN);
    let result = vector("result", &raw mut number, 1, (0, &1));
    Call::to(routine)
        .run([vector("x", x.0, n, (0, x.1)), vector("y", y.0, n, (0, y.1)), result], move |blas, [x, y, result]| {
            record(blas, &x.vector(), &y.vector(), result.1)
        });
    number
}

crate::export! {
    fn sdot_(n: &i32, x: Array, incx: &i32, y: Array, incy: &i32) -> f32 {
        on_pair("SDOT", n, [(x, incx), (y, incy)], |blas, x, y, result| blas.dot(x, y, result))
    }

    fn snrm2_(n: &i32, x: Array, incx: &i32) -> f32 {
        on_pair("SNRM2", n, [(x, incx); 2], |blas, x, _, result| blas.nrm2(x, result))
    }

    fn sasum_(n: &i32, x: Array, incx: &i32) -> f32 {
        on_pair("SASUM", n, [(x, incx); 2], |blas, x, _, result| blas.asum(x, result))
    }

    fn isamax_(n: &i32, x: Array, incx: &i32) -> u32 {
        let index = on_pair("ISAMAX", n, [(x, incx); 2], |blas, x, _, result| blas.iamax(x, &result.cast()));
        index.to_bits().wrapping_add(1)
    }

    fn sscal_(n: &i32, alpha: &f32, x: Array, incx: &i32) {
        let (alpha, x) = (*alpha, vector("x", x, *n.max(&0) as usize, (0, incx)));
        Call::to("SSCAL").run([x], move |blas, [x]| blas.scal(alpha, &x.vector()));
    }

    fn saxpy_(n: &i32, alpha: &f32, x: Array, incx: &i32, y: Array, incy: &i32) {
        let alpha = *alpha;
        on_pair("SAXPY", n, [(x, incx), (y, incy)], move |blas, x, y, _| blas.axpy(alpha, x, y));
    }

    fn scopy_(n: &i32, x: Array, incx: &i32, y: Array, incy: &i32) {
        // We refuse a stride of 0. The tester passes two, which copy the first element again and again.
        let (n, incx, incy) = if (*incx, *incy) == (0, 0) { (n.min(&1), &1, &1) } else { (n, incx, incy) };
        on_pair("SCOPY", n, [(x, incx), (y, incy)], |blas, x, y, _| blas.copy(x, y));
    }

    fn sswap_(n: &i32, x: Array, incx: &i32, y: Array, incy: &i32) {
        on_pair("SSWAP", n, [(x, incx), (y, incy)], |blas, x, y, _| blas.swap(x, y));
    }

    fn srot_(n: &i32, x: Array, incx: &i32, y: Array, incy: &i32, cos: &f32, sin: &f32) {
        let (cos, sin) = (*cos, *sin);
        on_pair("SROT", n, [(x, incx), (y, incy)], move |blas, x, y, _| blas.rot(x, y, cos, sin));
    }

    fn srotm_(n: &i32, x: Array, incx: &i32, y: Array, incy: &i32, parameters: &[f32; 5]) {
        let [flag, h11, h21, h12, h22] = *parameters;
        let h = match flag as i32 {
            -1 => [[h11, h12], [h21, h22]],
            0 => [[1.0, h12], [h21, 1.0]],
            1 => [[h11, 1.0], [-1.0, h22]],
            _ => [[1.0, 0.0], [0.0, 1.0]],
        };
        on_pair("SROTM", n, [(x, incx), (y, incy)], move |blas, x, y, _| blas.rotm(x, y, h));
    }
}
