//! Work that would trip a driver's watchdog goes out in several submits, with the same result.

use springfield::Error;
use springfield::blas::{Gemm, Spmm};
use springfield::gpu::Gpu;
use springfield::layout::Start;
use springfield::prelude::*;
use springfield::schedule::{Profile, Timings};

use crate::share_process;

/// An engine, and the flops that a submit may hold on its device.
fn counted() -> (Engine, Gpu, u64) {
    let gpu = Gpu::open().unwrap();
    let bits = match gpu.info().device_type {
        wgpu::DeviceType::Cpu => 32,
        wgpu::DeviceType::DiscreteGpu if gpu.has_tensor_cores() => 40,
        kind if kind == wgpu::DeviceType::DiscreteGpu || gpu.info().name.starts_with("Apple") => 38,
        _ => 36,
    };
    (Engine::with_gpu(gpu.clone()), gpu, 1 << bits)
}

fn exact() -> ForceAtlas2 {
    ForceAtlas2::default().repulsion(Repulsion::Exact).start(Start::Random).iterations(1)
}

fn matrix(rows: usize, columns: usize) -> Array {
    Array::matrix((0..rows * columns).map(|index| (index % 7) as f32 - 2.0).collect(), columns).unwrap()
}

#[test]
#[ignore = "long"]
fn exact_repulsion_is_spread_over_submits_and_counts_every_pair_once() {
    let (_shared, (mut engine, gpu, flops)) = (share_process(), counted());
    let nodes = (flops * 5 / 2 / 32).isqrt() as usize;
    let graph = engine.spawn(Graph::undirected(nodes, []).unwrap());
    let job =
        engine.spawn((exact().scaling(2.0).gravity(0.0), OnGraph(graph), Paused::after_stage("K3"), Profile::Stages));
    engine.wait(job).unwrap();
    assert!(gpu.usage().submits >= 3, "{:?}", gpu.usage());
    let laps = &engine.world().get::<Timings>(job).unwrap().laps;
    assert!(matches!(&laps[..], [.., last] if last.stage.as_deref() == Some("K3") && !last.time.is_zero()));

    let [points, forces] = ["position", "force"].map(|name| engine.inspect::<[f32; 2]>(job, name).unwrap());
    let field = |slot: usize| {
        let offsets = points.iter().map(|other| [0, 1].map(|axis| f64::from(points[slot][axis] - other[axis])));
        let pushes = offsets.filter(|&d| d != [0.0; 2]).map(|[x, y]| [x, y].map(|along| along / (x * x + y * y)));
        pushes.fold([0.0; 2], |sum, push| [sum[0] + push[0], sum[1] + push[1]])
    };
    for slot in (0..nodes).step_by(nodes / 20) {
        let [x, y] = field(slot).map(|along| along * 2.0);
        let error = (f64::from(forces[slot][0]) - x).hypot(f64::from(forces[slot][1]) - y);
        assert!(error < 1e-3 * x.hypot(y), "slot {slot}: {:?} for {x}, {y}", forces[slot]);
    }
}

#[test]
fn exact_repulsion_that_would_take_minutes_an_iteration_is_refused() {
    let (_shared, (mut engine, gpu, flops)) = (share_process(), counted());
    let most = (512 * flops / 32).isqrt();
    let refusal = engine.run(&Graph::undirected(most as usize + 1, []).unwrap(), exact().start(Start::Auto));
    assert!(matches!(&refusal, Err(Error::TooLarge { limit, what, .. }) if *limit == most && what.contains("tree")));
    assert_eq!(gpu.usage().submits, 0);
}

#[test]
#[ignore = "long"]
fn a_large_product_is_spread_over_submits_along_its_longest_side() {
    let (_shared, (mut engine, gpu, flops)) = (share_process(), counted());
    let side = (flops as f64 / 3.5).cbrt() as usize;
    for [m, n, k] in [[2 * side, side, side], [side, 2 * side, side], [side, side, 2 * side]] {
        let (before, a, b, c) = (gpu.usage().submits, matrix(m, k), matrix(k, n), matrix(m, n));
        let inputs = [("a", a.clone()), ("b", b.clone()), ("c", c.clone())];
        let product = engine.compute(Gemm::default().beta(2.0), inputs).unwrap();
        assert!(gpu.usage().submits - before >= 2);
        for at in (0..m * n).step_by(m * n / 997) {
            let sum: f32 = (0..k).map(|depth| a.values()[at / n * k + depth] * b.values()[depth * n + at % n]).sum();
            assert_eq!(product.values()[at], sum + 2.0 * c.values()[at], "{m} x {n} x {k} at {at}");
        }
    }
}

#[test]
fn a_wide_sparse_product_is_spread_over_submits() {
    let (_shared, (mut engine, gpu, flops)) = (share_process(), counted());
    let (nodes, columns, degree) = (1024, 128, (flops >> 22) as u32);
    let edges = (0..nodes).flat_map(|node| (0..degree).map(move |arc| (node, (node + arc % 3) % nodes)));
    let (graph, b) = (Graph::directed(nodes as usize, edges).unwrap(), matrix(nodes as usize, columns));
    let product = engine.run_with(&graph, Spmm::default(), [("b", b.clone())]).unwrap();
    assert!(gpu.usage().submits >= 2);
    for at in (0..b.values().len()).step_by(1001) {
        let term = |arc: usize| b.values()[(at + arc % 3 * columns) % b.values().len()];
        assert_eq!(product.values()[at], (0..degree as usize).map(term).sum::<f32>());
    }
}
