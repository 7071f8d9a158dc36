//! Users' kernels as the docs show them, with barriers. `scripts/check_kernels` has Chromium compile these too.

use crate::gpu::{Buffer, Kernel, Recording};
use crate::schedule::{Algorithm, FrameBudget, Plan, Planner, Readback, Steps};
use crate::{Engine, Error, Graph, Result, View};

/// Up to ten steps of a kernel that writes a number for each node.
#[derive(bevy_ecs::component::Component, Clone)]
struct Own {
    kernel: Kernel,
    over_rows: bool,
}

impl Algorithm for Own {
    const NAME: &'static str = "own";
    type State = Buffer<u32>;
    type Output = Vec<u32>;

    fn views(&self) -> Vec<View> {
        vec![View::Forward]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Buffer<u32>>> {
        let rows = planner.view(View::Forward)?;
        let results = planner.zeroed(rows.row_count())?;
        let step: Recording = if self.over_rows {
            rows.dispatch_reduction(planner, self.kernel.clone(), |binder, _| Ok(binder.bind("results", &results)))?
        } else {
            planner.dispatch(&self.kernel).bind("results", &results).groups(rows.row_count())?.into()
        };
        Ok(Plan::new(results.clone()).step(step).steps(Steps::AtMost(10)).read(&results))
    }

    fn output(&self, results: &Buffer<u32>, readback: &Readback) -> Result<Vec<u32>> {
        readback.get(results)
    }
}

fn run_alone(kernel: Kernel) -> Result<Vec<u32>> {
    let mut engine = Engine::new();
    engine.world_mut().insert_resource(FrameBudget::Steps(10));
    engine.run(&Graph::undirected(5, [(0, 1)])?, Own { kernel, over_rows: false })
}

#[test]
fn a_kernel_that_stops_its_job_runs_whole_and_then_no_more() {
    const WGSL: &str = "
        var<storage, read_write> results: array<u32>;
        var<workgroup> arrived: atomic<u32>;

        @compute @workgroup_size(64)
        fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
            let group = group_index(id);
            if idle(group) { return; }
            if group == 0u && lane == 0u && control.iteration == 2u { control.stop = STOP_CONVERGED; }
            atomicAdd(&arrived, 1u);
            workgroupBarrier();
            if lane == 0u { results[group] += atomicLoad(&arrived); }
        }";
    assert_eq!(run_alone(Kernel::new("stops", WGSL).writes_control()).unwrap(), [3 * 64; 5]);
}

#[test]
fn rows_are_reduced_in_every_tier() {
    const WGSL: &str = "
        alias Reduced = u32;
        const IDENTITY = 0u;
        var<storage, read_write> results: array<u32>;

        fn combine(a: u32, b: u32) -> u32 { return a + b; }
        fn term(row: u32, arc: u32, neighbor: u32) -> u32 { return neighbor; }

        @compute @workgroup_size(256)
        fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
            if idle(group_index(id)) { return; }
            let share = share_of(group_index(id), lane);
            let sum = reduce_row(share, lane);
            if share.writes { results[share.row] = sum; }
        }";
    let degrees = [7, 8, 63, 64, 4095, 4096];
    let arcs = (0..).zip(degrees).flat_map(|(row, degree)| (10..10 + degree).map(move |neighbor| (row, neighbor)));
    let own = Own { kernel: Kernel::new("sums", WGSL).writes_control(), over_rows: true };
    let sums = Engine::new().run(&Graph::directed(4200, arcs).unwrap(), own).unwrap();
    assert_eq!(sums[..6], degrees.map(|degree| (10..10 + degree).sum::<u32>()));
}

#[test]
fn more_workgroup_memory_than_the_device_has_is_refused() {
    const WGSL: &str = "
        var<workgroup> tile: array<f32, 1000000>;
        @compute @workgroup_size(1) fn main() { tile[0] = 1.0; }";
    let refusal = run_alone(Kernel::new("wide", WGSL)).unwrap_err();
    assert!(matches!(refusal, Error::TooLarge { needed: 4_000_000, .. }), "{refusal}");
}

#[test]
fn a_refusal_by_fxc_says_what_to_install() {
    // wgpu refuses this pipeline on any device and quotes the kernel's name, which puts FXC's words in its error.
    let refusal = |name| run_alone(Kernel::new(name, "@compute @workgroup_size(64, 64) fn main() {}")).unwrap_err();
    let by_fxc = refusal("FXC D3DCompile error (0x80004005): error X3511");
    assert!(matches!(&by_fxc, Error::UnsupportedDevice(text) if text.contains("put `dxcompiler.dll`")), "{by_fxc}");
    assert!(matches!(refusal("another"), Error::Compute(text) if !text.contains("DXC")));
}
