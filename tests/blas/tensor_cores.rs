//! The tensor-core mode. On a device without any, these show that the f32 kernels take its place.

use springfield::ops::{Tier, Triangle};

use crate::support::*;

/// Each element is within 2e-5 of the product of the lengths of its row and column, and all of them together within
/// 2e-5 of the result's own length.
fn check(device: Device, [a, b]: [&Operand; 2], c: &Operand, triangle: Option<Triangle>) {
    let ([.., result], stages) = try_run(device, [a, b, c], move |blas, operands| {
        let ([a, b, c], blas) = (operands.map(|operand| operand.matrix()), blas.tier(Tier::Large).tensor_cores(true));
        match triangle {
            Some(triangle) => blas.gemmtr(triangle, 2.0, &a, &b, 0.0, &c),
            None => blas.gemm(2.0, &a, &b, 0.0, &c),
        }
    })
    .unwrap();
    let expected = if engine(device).gpu().unwrap().has_tensor_cores() { "gemm on tensor cores" } else { "gemm large" };
    assert!(stages.iter().all(|stage| stage.starts_with(expected)), "{stages:?}");

    let squares = std::cell::Cell::new([0.0; 2]);
    result.assert_is(c, &format!("{:?} by {:?}", a.shape, b.shape), |i, j| {
        triangle.is_none_or(|triangle| is_in(triangle, i, j)).then(|| {
            let sum = |term: &dyn Fn(usize) -> f64| (0..a.shape[1]).map(term).sum::<f64>();
            let exact = 2.0 * sum(&|k| a.get(i, k) * b.get(k, j));
            squares.update(|[error, size]| [error + (result.get(i, j) - exact).powi(2), size + exact * exact]);
            (exact, 4e-5 * (sum(&|k| a.get(i, k).powi(2)) * sum(&|k| b.get(k, j).powi(2))).sqrt())
        })
    });
    let [error, size] = squares.get();
    assert!(error.sqrt() <= 2e-5 * size.sqrt(), "the relative error is {:e}", (error / size).sqrt());
}

fn operands([m, n, k]: [usize; 3], storage: Storage) -> [Operand; 3] {
    let c = Operand::matrix([m, n], storage, 3).map(|_, _, _| f32::NAN);
    [Operand::matrix([m, k], storage, 1), Operand::matrix([k, n], storage, 2), c]
}

#[test]
fn sizes_around_blocks_and_tiles() {
    for sizes in [[1, 2, 1], [15, 17, 16], [127, 129, 17], [129, 128, 15], [20, 9, 257]] {
        for storage in [ROWS, COLUMNS, ODD_ROWS] {
            let [a, b, c] = operands(sizes, storage);
            check(Device::Best, [&a, &b], &c, None);
        }
    }
}

#[test]
fn the_error_does_not_grow_with_the_depth() {
    let [a, b, c] = operands([12, 12, 20_000], ROWS);
    check(Device::Best, [&a, &b], &c, None);
    // Sums that are cut off, not rounded, would all err in one direction here.
    let [a, b] = [a, b].map(|factor| factor.map(|_, _, value| value.abs()));
    check(Device::Best, [&a, &b], &c, None);
}

#[test]
fn rows_and_columns_of_any_scale_keep_their_accuracy() {
    let [a, b, c] = operands([40, 30, 50], ROWS);
    let a = a.map(|i, _, value| if i == 7 { 0.0 } else { value * 10f32.powi(i as i32 - 20) });
    check(Device::Best, [&a, &b.map(|_, j, value| value * 10f32.powi(j as i32 - 13))], &c, None);
}

#[test]
fn one_triangle() {
    let [a, b, c] = operands([300, 270, 6], ROWS);
    TRIANGLES.into_iter().for_each(|triangle| check(Device::Best, [&a, &b], &c, Some(triangle)));
}

#[test]
fn under_the_least_limits() {
    let [a, b, c] = operands([140, 20, 150], ROWS);
    check(Device::Least, [&a, &b], &c, None);
}

/// The kernel for the tensor cores themselves compiles on no other device, so this is all that such a device can show.
#[test]
fn the_kernels_are_valid() {
    use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
    let shared = [include_str!("../../shaders/lib/launch.wgsl"), "var<uniform> control: Control;"].concat();
    for kernel in [
        [
            include_str!("../../shaders/ops/dense/tensor_gemm.wgsl"),
            include_str!("../../shaders/ops/dense/lib/tile_order.wgsl"),
            "const TILE_ROWS = 128u; const TILE_COLUMNS = 64u;",
        ],
        [
            include_str!("../../shaders/ops/dense/split_halves.wgsl"),
            concat!(
                include_str!("../../shaders/ops/dense/lib/operands.wgsl"),
                include_str!("../../shaders/ops/dense/lib/power_of_two.wgsl")
            ),
            "const VECTOR_LOADS = true; const A_ALONG_DEPTH = true; const B_ALONG_DEPTH = true;",
        ],
    ] {
        let source = kernel.concat() + &shared;
        let module =
            wgpu::naga::front::wgsl::parse_str(&source).map_err(|error| error.emit_to_string(&source)).unwrap();
        let mut validator = Validator::new(ValidationFlags::all() - ValidationFlags::BINDINGS, Capabilities::all());
        validator.validate(&module).map_err(|error| error.emit_to_string(&source)).unwrap();
    }
}
