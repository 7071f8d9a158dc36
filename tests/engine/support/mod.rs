//! Devices, point sets and graphs that the tests share.

mod repulsion;

use std::sync::LazyLock;

pub use bevy_ecs::entity::Entity;
pub use repulsion::*;
use springfield::Result;
use springfield::gpu::{Gpu, GpuOptions};
use springfield::prelude::*;

/// With `SPRINGFIELD_TEST_FLOOR` set, every test runs a GPU's kernels, under WebGPU's lowest limits and with all of wgpu's
/// checks.
fn is_floor_run() -> bool {
    std::env::var_os("SPRINGFIELD_TEST_FLOOR").is_some()
}

fn options() -> GpuOptions {
    if is_floor_run() { GpuOptions::default().software_kernels(false) } else { GpuOptions::default() }
}

pub fn open_gpu() -> Gpu {
    open_gpu_with(options())
}

fn open_gpu_with(options: GpuOptions) -> Gpu {
    let gpu = Gpu::open_with(options.clone()).unwrap();
    if !is_floor_run() {
        return gpu;
    }
    let mut limits = wgpu::Limits::defaults();
    if gpu.info().device_type == wgpu::DeviceType::Cpu {
        // Without room for uniforms as storage, lavapipe compiles in every iteration. Checked kernels assert the limit.
        limits.max_storage_buffers_per_shader_stage = gpu.limits().max_storage_buffers_per_shader_stage;
    }
    Gpu::open_with(options.limits(limits).check_shaders(true)).unwrap()
}

pub fn floor_gpu(limits: wgpu::Limits) -> Gpu {
    Gpu::open_with(options().limits(limits).check_shaders(true)).unwrap()
}

/// An engine on the device that the tests share.
pub fn engine() -> Engine {
    static GPU: LazyLock<Gpu> = LazyLock::new(open_gpu);
    Engine::with_gpu(GPU.clone())
}

/// One with the kernels for a GPU and one with those for a software driver, whatever the adapter is.
pub fn engines() -> [Engine; 2] {
    static GPUS: LazyLock<[Gpu; 2]> =
        LazyLock::new(|| [false, true].map(|software| open_gpu_with(GpuOptions::default().software_kernels(software))));
    GPUS.clone().map(Engine::with_gpu)
}

/// Any of the three models, so that one loop can test them all.
#[derive(Clone, Debug)]
pub enum Model {
    Atlas(ForceAtlas2),
    Cooled(FruchtermanReingold),
    Springs(SpringElectrical),
}

macro_rules! on_model {
    ($self:expr, $model:ident => $body:expr) => {
        match $self.clone() {
            Model::Atlas($model) => $body,
            Model::Cooled($model) => $body,
            Model::Springs($model) => $body,
        }
    };
}

impl Model {
    pub const NAMES: [&str; 3] = ["forceatlas2", "fruchterman-reingold", "spring-electrical"];

    /// `options` are the fields as a scene writes them.
    pub fn parse(name: &str, options: &str) -> Self {
        let text = format!("#![enable(implicit_some)] ({options})");
        match name {
            "forceatlas2" => Self::Atlas(ron::from_str(&text).unwrap()),
            "fruchterman-reingold" => Self::Cooled(ron::from_str(&text).unwrap()),
            _ => Self::Springs(ron::from_str(&text).unwrap()),
        }
    }

    pub fn all(options: &str) -> [Self; 3] {
        Self::NAMES.map(|name| Self::parse(name, options))
    }

    pub fn law(&self, graph: &Graph) -> Law {
        match self {
            Self::Atlas(_) => Law::force_atlas2(graph),
            Self::Cooled(_) => Law::fruchterman_reingold(graph),
            Self::Springs(_) => Law::spring_electrical(graph),
        }
    }

    pub fn run(&self, engine: &mut Engine, graph: &Graph, start: Option<&Array>) -> Result<Layout> {
        on_model!(self, model => engine.run_with(graph, model, start.map(|start| ("start", start.clone()))))
    }

    /// A job at `start` that has come to rest as `pause` says.
    pub fn held(&self, engine: &mut Engine, graph: &Graph, start: &Array, pause: Paused) -> Entity {
        let (graph, start) = (engine.spawn(graph.clone()), engine.spawn(start.clone()));
        let inputs = Inputs::default().with("start", start);
        let job = on_model!(self, model => engine.spawn((model, OnGraph(graph), inputs, Steering::default(), pause)));
        engine.wait(job).unwrap();
        job
    }

    pub fn repulsion(&self, engine: &mut Engine, graph: &Graph, positions: &Array) -> Vec<Vector> {
        on_model!(self, model => repulsion(engine, graph, model, positions).unwrap())
    }

    /// The force error at `positions`, over at most a thousand nodes.
    pub fn force_error(&self, engine: &mut Engine, graph: &Graph, positions: &Array) -> f64 {
        self.law(graph).error(&points(positions), &self.repulsion(engine, graph, positions), 1000)
    }
}

/// Moves a held job on to `pause`.
pub fn resume(engine: &mut Engine, job: Entity, pause: Paused) {
    engine.world_mut().entity_mut(job).insert(pause);
    engine.wait(job).unwrap();
}

pub fn layout_of(engine: &Engine, job: Entity) -> Layout {
    engine.output::<Layout>(job).unwrap().clone()
}

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// From -1 to 1.
    pub fn signed(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1u64 << 52) as f64 - 1.0
    }

    pub fn in_cube(&mut self, half: f64) -> Vector {
        [(); 3].map(|()| half * self.signed())
    }

    /// Roughly normal on each axis.
    pub fn in_blob(&mut self, deviation: f64) -> Vector {
        [(); 3].map(|()| deviation * (self.signed() + self.signed() + self.signed()))
    }
}

pub fn array(points: &[Vector], dim: usize) -> Array {
    Array::matrix(points.iter().flat_map(|point| &point[..dim]).map(|&value| value as f32).collect(), dim).unwrap()
}

pub fn uniform(count: usize, dim: usize, half: f64) -> Array {
    let mut random = Random(count as u64);
    array(&(0..count).map(|_| random.in_cube(half)).collect::<Vec<_>>(), dim)
}

pub fn ring(count: usize) -> Graph {
    Graph::undirected(count, (0..count as u32).map(|node| (node, (node + 1) % count as u32))).unwrap()
}

/// Row by row.
pub fn lattice(width: u32, height: u32) -> Graph {
    let along = (0..width * height).filter(|node| node % width > 0).map(|node| (node - 1, node));
    let across = (width..width * height).map(|node| (node - width, node));
    Graph::undirected((width * height) as usize, along.chain(across)).unwrap()
}

/// A lattice of 100 nodes, an edge apart from it, and a lone node.
pub fn lattice_with_strays() -> Graph {
    Graph::undirected(103, lattice(10, 10).edges().iter().map(|&[a, b]| (a, b)).chain([(100, 101)])).unwrap()
}

/// Paths of these sizes, and the path of each node.
pub fn paths(sizes: &[usize]) -> (Graph, Vec<usize>) {
    let part_of: Vec<usize> = sizes.iter().enumerate().flat_map(|(part, &size)| vec![part; size]).collect();
    let joined = (1..part_of.len() as u32).filter(|&node| part_of[node as usize - 1] == part_of[node as usize]);
    (Graph::undirected(part_of.len(), joined.map(|node| (node - 1, node))).unwrap(), part_of)
}

/// No edges, so that repulsion is not lost in the rounding of a far larger pull.
pub fn isolated(count: usize) -> Graph {
    Graph::undirected(count, []).unwrap()
}

/// The root of the summed squared distances between the points of two lists.
pub fn separation(a: &[Vector], b: &[Vector]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(&a, &b)| norm(minus(a, b)).powi(2)).sum::<f64>().sqrt()
}

/// Each vector is within `tolerance` of the expected one, relative to that or to a typical one if that is longer.
#[track_caller]
pub fn assert_vectors(got: &[Vector], expected: &[Vector], tolerance: f64, what: impl std::fmt::Debug) {
    assert_eq!(got.len(), expected.len(), "{what:?}");
    let typical = expected.iter().map(|&vector| norm(vector)).sum::<f64>() / expected.len() as f64;
    for (index, (&got, &expected)) in got.iter().zip(expected).enumerate() {
        let allowed = tolerance * norm(expected).max(typical);
        assert!(norm(minus(got, expected)) <= allowed, "{what:?}: {index} has {got:?}, not {expected:?}");
    }
}

#[track_caller]
pub fn assert_close(got: impl Into<f64>, expected: f64, tolerance: f64) {
    let got = got.into();
    assert!((got - expected).abs() <= tolerance * expected.abs(), "{got} is not {expected}");
}
