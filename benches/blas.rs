//! The GPU time of dense products, and their error against f64 on a sample of the result.
//!
//!     cargo bench --bench blas                                    # the workloads of docs/performance.md
//!     cargo bench --bench blas | python3 benches/blas_cublas.py   # the same, beside cuBLAS
//!     cargo bench --bench blas -- gemm:TN:512x512x8192,tier=SplitK
//!
//! A workload is `ROUTINE:TRANSPOSES:SIZE`, where the size is one side or `MxNxK`. `gram` is gemm of a matrix with
//! itself, and `gemv` takes no N. The options are `tier=TIER`, `tensor`, and `positive` for factors from 0 to 1.

use std::collections::HashMap;
use std::error::Error;
use std::time::{Duration, Instant};

use bevy_ecs::component::Component;
use rayon::prelude::*;
use springfield::gpu::{Buffer, Gpu, Kernel};
use springfield::ops::{Blas, Matrix, Tier, Triangle, Vector};
use springfield::prelude::*;
use springfield::schedule::{AddAlgorithm, Algorithm, Plan, Planner, Profile, Readback, Steps, Timings};

const WORKLOADS: &str = "gemm:NN:4096 gemm:NT:4096 gemm:TN:4096 gemm:TT:4096 gemm:NN:8192 gemm:NT:8192 gemm:TN:8192 \
    gemm:TT:8192 gemm:NN:1024 gemm:NN:2048 gemm:NN:4095 gram:TN:64x64x1000000 gemv:NN:16384 gemv:TN:16384 \
    gemm:NN:4096,tensor gemmtr:NN:4096";
const STEPS: u32 = 9;
const WARM_UP: Duration = Duration::from_millis(500);
const SAMPLES: usize = 1024;
const SEEDS: [u32; 2] = [0x2000_0000, 0x5555_5555];

fn main() -> Result<(), Box<dyn Error>> {
    let given: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let names = if given.is_empty() { WORKLOADS.split(' ').map(String::from).collect() } else { given };
    let gpu = Gpu::open()?;
    println!("# {} ({})", gpu.info().name, gpu.info().driver_info);
    let mut engine = Engine::with_gpu(gpu);
    engine.add_algorithm::<Workload>();
    // A group is spawned paused, so that its kernels compile side by side.
    for group in names.chunks(32) {
        let workloads = group.iter().map(|name| Workload::parse(name)).collect::<Result<Vec<_>, _>>()?;
        let spawn = |workload: &Workload| engine.spawn((workload.clone(), Profile::Steps, Paused::now()));
        let jobs: Vec<_> = workloads.iter().map(spawn).collect();
        while engine.advance() {}
        raise_clocks(&mut engine, &workloads[0]);
        for ((name, workload), job) in group.iter().zip(workloads).zip(jobs) {
            engine.world_mut().entity_mut(job).remove::<Paused>();
            engine.wait(job)?;
            let laps = &engine.world().get::<Timings>(job).ok_or("the job has no timings")?.laps;
            let mut times: Vec<_> = laps.iter().map(|lap| lap.time.as_secs_f64() * 1e3).collect();
            times.sort_by(f64::total_cmp);
            let time = times[times.len() / 2] / workload.calls_in_a_step() as f64;
            let (error, stages) = engine.output::<(f64, String)>(job)?;
            let speed = workload.operations() / time / 1e9;
            println!("{name:<24} {time:8.4} ms {speed:6.2} TFLOP/s  error {error:.1e}  {stages}");
            engine.world_mut().despawn(job);
        }
    }
    Ok(())
}

/// A GPU that has been idle takes a moment to reach its full speed.
fn raise_clocks(engine: &mut Engine, workload: &Workload) {
    let (job, start) = (engine.spawn(Workload { steps: u32::MAX, ..workload.clone() }), Instant::now());
    while start.elapsed() < WARM_UP && engine.advance() {}
    engine.world_mut().despawn(job);
}

#[derive(Component, Clone)]
struct Workload {
    routine: String,
    transposed: [bool; 2],
    sizes: [usize; 3],
    tier: Tier,
    tensor_cores: bool,
    least: f32,
    steps: u32,
}

impl Workload {
    fn parse(text: &str) -> Result<Self, Box<dyn Error>> {
        let (name, options) = text.split_once(',').unwrap_or((text, ""));
        let options: HashMap<_, _> = options.split(',').map(|it| it.split_once('=').unwrap_or((it, ""))).collect();
        let [routine @ ("gemm" | "gemmtr" | "gram" | "gemv"), transposes, size] =
            name.split(':').collect::<Vec<_>>()[..]
        else {
            return Err(format!("{name} is not gemm, gemmtr, gram or gemv with :TRANSPOSES:SIZE").into());
        };
        let sizes = match size.split('x').map(str::parse).collect::<Result<Vec<usize>, _>>()?[..] {
            [side] => [side; 3],
            [m, n, k] => [m, n, k],
            _ => return Err(format!("{size} is not one side or MxNxK").into()),
        };
        Ok(Self {
            routine: routine.into(),
            transposed: [transposes.starts_with('T'), transposes.ends_with('T')],
            sizes: if routine == "gemv" { [sizes[0], 1, sizes[2]] } else { sizes },
            tier: ron::from_str(options.get("tier").unwrap_or(&"Auto"))?,
            tensor_cores: options.contains_key("tensor"),
            least: if options.contains_key("positive") { 0.0 } else { -1.0 },
            steps: STEPS,
        })
    }

    fn operations(&self) -> f64 {
        self.sizes.iter().product::<usize>() as f64 * if self.routine == "gemmtr" { 1.0 } else { 2.0 }
    }

    /// Short calls are timed in batches, as the peer's are.
    fn calls_in_a_step(&self) -> usize {
        ((1 << 36) / self.sizes.iter().product::<usize>()).clamp(1, 20)
    }

    /// What `blas_noise.wgsl` puts in the row `line` of A, or in that column of B.
    fn element(&self, factor: usize, line: usize, k: usize) -> f64 {
        let along_depth = self.transposed[factor] == (factor == 1);
        let index = if along_depth { line * self.sizes[2] + k } else { k * self.sizes[factor] + line };
        let mut bits =
            (index as u32 ^ SEEDS[if self.routine == "gram" { 0 } else { factor }]).wrapping_mul(0x9e37_79b9);
        bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
        bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
        (self.least + (1.0 - self.least) * (bits >> 8) as f32 / 16_777_216.0).into()
    }

    /// How many elements of the result are checked, and how far apart they lie.
    fn sample(&self) -> (usize, usize) {
        let [m, n, k] = self.sizes;
        let count = SAMPLES.min((1 << 22) / k).min(m * n / 4).max(1);
        (count, (m * n / count - 1) | 1)
    }
}

impl Algorithm for Workload {
    const NAME: &'static str = "workload";
    type State = (Buffer<f32>, String);
    /// The relative error in the Euclidean norm, and the stages.
    type Output = (f64, String);

    fn plan(&self, planner: &Planner) -> springfield::Result<Plan<Self::State>> {
        let [m, n, k] = self.sizes;
        let (a, c) = (planner.zeroed(m * k)?, planner.zeroed(m * n)?);
        let b = if self.routine == "gram" { a.clone() } else { planner.zeroed(k * n)? };
        let view = |buffer, rows, columns, transposed| match transposed {
            true => Matrix::column_major(buffer, rows, columns),
            false => Matrix::row_major(buffer, rows, columns),
        };
        let (left, right) = (view(&a, m, k, self.transposed[0]), view(&b, k, n, self.transposed[1]));
        let (blas, result) =
            (Blas::new(planner).tier(self.tier).tensor_cores(self.tensor_cores), view(&c, m, n, false));
        let call = match &*self.routine {
            "gemv" => blas.gemv(1.0, &left, &Vector::new(&b, k), 0.0, &Vector::new(&c, m))?,
            "gemmtr" => blas.gemmtr(Triangle::Lower, 1.0, &left, &right, 0.0, &result)?,
            _ => blas.gemm(1.0, &left, &right, 0.0, &result)?,
        };

        let (count, stride) = self.sample();
        let sample = planner.zeroed(count)?;
        let mut plan = (Plan::new((sample.clone(), call.stages().collect::<Vec<_>>().join("; "))).read(&sample))
            .publish(blas.copy(&Vector::new(&c, count).stride(stride as isize), &Vector::new(&sample, count))?);
        for (buffer, seed) in [(&b, SEEDS[1]), (&a, SEEDS[0])] {
            let fill = planner.dispatch(&Kernel::new("noise", include_str!("blas_noise.wgsl"))).bind("values", buffer);
            let fill = fill.param("len", buffer.len() as u32).param("seed", seed).param("least", self.least);
            plan = plan.setup(fill.threads(buffer.len())?);
        }
        Ok(std::iter::repeat_n(call, self.calls_in_a_step()).fold(plan, Plan::step).steps(Steps::Exactly(self.steps)))
    }

    fn output(&self, (sample, stages): &Self::State, readback: &Readback) -> springfield::Result<Self::Output> {
        let ([_, n, depth], (_, stride)) = (self.sizes, self.sample());
        let squares = |(index, got): (usize, f32)| {
            let (row, column) = (index * stride / n, index * stride % n);
            let depth = if self.routine == "gemmtr" && column > row { 0 } else { depth };
            let exact: f64 = (0..depth).map(|k| self.element(0, row, k) * self.element(1, column, k)).sum();
            [(f64::from(got) - exact).powi(2), exact * exact]
        };
        let squares: Vec<_> = readback.get(sample)?.into_par_iter().enumerate().map(squares).collect();
        let [error, size] = [0, 1].map(|part| squares.iter().map(|pair| pair[part]).sum::<f64>());
        Ok(((error / size).sqrt(), stages.clone()))
    }
}
