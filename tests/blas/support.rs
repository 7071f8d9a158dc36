//! Operands on the host, and the accuracy rule.

use std::sync::{LazyLock, Mutex, MutexGuard};

use springfield::gpu::{Buffer, Gpu, GpuOptions, Recording};
use springfield::ops::{Blas, Matrix, Triangle, Vector};
use springfield::{Engine, Error, Result};

use crate::calls::{Calls, Outcome};

/// What lies between and around the elements of an operand: a NaN that spoils any sum, and shows any write.
pub const PADDING: f32 = f32::from_bits(0x7fc0_beef);
pub const EPSILON: f64 = f32::EPSILON as f64;
pub const TRIANGLES: [Triangle; 2] = [Triangle::Lower, Triangle::Upper];

#[derive(Clone, Copy, Debug)]
pub enum Device {
    Best,
    /// WebGPU's least limits with bindings of 64 KiB, and all of wgpu's checks.
    Least,
}

/// One engine for all tests, so that each kernel compiles once.
pub fn engine(device: Device) -> MutexGuard<'static, Engine> {
    fn open(options: GpuOptions) -> Mutex<Engine> {
        Mutex::new(Engine::with_gpu(Gpu::open_with(options).unwrap()))
    }
    static ENGINES: [LazyLock<Mutex<Engine>>; 2] = [
        LazyLock::new(|| open(GpuOptions::default())),
        LazyLock::new(|| {
            let limits = wgpu::Limits { max_storage_buffer_binding_size: 1 << 16, ..wgpu::Limits::default() };
            open(GpuOptions::default().limits(limits).check_shaders(true))
        }),
    ];
    ENGINES[device as usize].lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

/// Numbers from -1 to 1 that depend on `seed` alone.
pub fn random(len: usize, seed: u64) -> Vec<f32> {
    let mut state = seed;
    let mut next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((state ^ (state >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f32 / (1 << 23) as f32 - 1.0
    };
    (0..len).map(|_| next()).collect()
}

/// How a matrix lies in its buffer.
#[derive(Clone, Copy, Debug)]
pub struct Storage {
    pub row_major: bool,
    /// Whether the offset and the leading dimension are multiples of 4. Otherwise both are odd.
    pub aligned: bool,
}

pub const ROWS: Storage = Storage { row_major: true, aligned: true };
pub const COLUMNS: Storage = Storage { row_major: false, aligned: true };
pub const ODD_ROWS: Storage = Storage { row_major: true, aligned: false };
pub const ODD_COLUMNS: Storage = Storage { row_major: false, aligned: false };
pub const STORAGES: [Storage; 4] = [ROWS, COLUMNS, ODD_ROWS, ODD_COLUMNS];

/// A matrix or a vector in a buffer that ends with its last element.
#[derive(Clone, Debug)]
pub struct Operand {
    pub values: Vec<f32>,
    pub shape: [usize; 2],
    offset: usize,
    leading: usize,
    row_major: bool,
    reversed: bool,
}

/// An operand on the device.
pub struct Bound<'a>(&'a Operand, pub &'a Buffer<f32>);

impl Operand {
    pub fn matrix(shape: [usize; 2], Storage { row_major, aligned }: Storage, seed: u64) -> Self {
        let line = shape[usize::from(row_major)];
        let (offset, leading) = if aligned { (8, (line + 1).next_multiple_of(4)) } else { (3, (line + 1) | 1) };
        Self { values: Vec::new(), shape, offset, leading, row_major, reversed: false }.filled(seed)
    }

    pub fn vector(len: usize, stride: isize, seed: u64) -> Self {
        let (leading, reversed) = (stride.unsigned_abs(), stride < 0);
        let offset = if stride == 1 { 0 } else { 5 };
        Self { values: Vec::new(), shape: [len, 1], offset, leading, row_major: true, reversed }.filled(seed)
    }

    fn filled(mut self, seed: u64) -> Self {
        self.values = vec![PADDING; self.places().map(|(i, j)| self.at(i, j) + 1).max().unwrap_or(0)];
        let values = random(self.shape[0] * self.shape[1], seed);
        let columns = self.shape[1];
        self.map(|i, j, _| values[i * columns + j])
    }

    pub fn map(mut self, change: impl Fn(usize, usize, f32) -> f32) -> Self {
        for (i, j) in self.places() {
            let at = self.at(i, j);
            self.values[at] = change(i, j, self.values[at]);
        }
        self
    }

    pub fn places(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let [rows, columns] = self.shape;
        (0..rows).flat_map(move |i| (0..columns).map(move |j| (i, j)))
    }

    fn at(&self, i: usize, j: usize) -> usize {
        let i = if self.reversed { self.shape[0] - 1 - i } else { i };
        self.offset + if self.row_major { i * self.leading + j } else { j * self.leading + i }
    }

    pub fn get(&self, i: usize, j: usize) -> f64 {
        self.values[self.at(i, j)].into()
    }

    /// Checks that this is `before` with each element within its `(value, bound)`, and with the same bits wherever
    /// `expected` gives none.
    #[track_caller]
    pub fn assert_is(&self, before: &Self, case: &str, expected: impl Fn(usize, usize) -> Option<(f64, f64)>) {
        let mut rest = self.values.clone();
        for (i, j) in self.places() {
            if let Some((exact, bound)) = expected(i, j) {
                let got = self.get(i, j);
                assert!((got - exact).abs() <= bound, "{case}: ({i}, {j}) is {got}, not {exact} within {bound:e}");
                rest[self.at(i, j)] = before.values[self.at(i, j)];
            }
        }
        let written = rest.iter().zip(&before.values).position(|(now, was)| now.to_bits() != was.to_bits());
        assert_eq!(written, None, "{case}: an element outside the result was written");
    }
}

impl Bound<'_> {
    pub fn matrix(&self) -> Matrix {
        let Operand { shape: [rows, columns], offset, leading, row_major, .. } = *self.0;
        let layout = if row_major { Matrix::row_major } else { Matrix::column_major };
        layout(self.1, rows, columns).leading_dimension(leading).offset(offset)
    }

    pub fn vector(&self) -> Vector {
        let stride = self.0.leading as isize * if self.0.reversed { -1 } else { 1 };
        Vector::new(self.1, self.0.shape[0]).stride(stride).offset(self.0.offset)
    }
}

/// The operands after `record`'s work, and the stages of that work.
pub fn try_run<const N: usize>(
    device: Device,
    operands: [&Operand; N],
    record: impl Fn(Blas, [Bound; N]) -> Result<Recording> + Send + Sync + 'static,
) -> Result<([Operand; N], Vec<String>)> {
    let owned = operands.map(Operand::clone);
    let contents = operands.iter().map(|operand| operand.values.clone()).collect();
    let calls = Calls::new(contents, move |planner, buffers| {
        record(Blas::new(planner), std::array::from_fn(|index| Bound(&owned[index], &buffers[index])))
    });
    let Outcome { contents, stages } = engine(device).compute(calls, [])?;
    Ok((std::array::from_fn(|index| Operand { values: contents[index].clone(), ..*operands[index] }), stages))
}

pub fn run<const N: usize>(
    operands: [&Operand; N],
    record: impl Fn(Blas, [Bound; N]) -> Result<Recording> + Send + Sync + 'static,
) -> [Operand; N] {
    try_run(Device::Best, operands, record).unwrap().0
}

/// `alpha × the sum of terms + beta × old`, and the error that the documented rule allows it.
pub fn ruled(alpha: f32, terms: impl Iterator<Item = f64>, beta: f32, old: f64) -> (f64, f64) {
    let terms = terms.filter(|_| alpha != 0.0);
    let (count, sum, size) =
        terms.fold((0.0, 0.0, 0.0), |(n, sum, size), term| (n + 1.0, sum + term, size + term.abs()));
    let (alpha, kept) = (f64::from(alpha), if beta == 0.0 { 0.0 } else { f64::from(beta) * old });
    (alpha * sum + kept, EPSILON * ((count + 1.0) * alpha.abs() * size + kept.abs()))
}

pub fn is_in(triangle: Triangle, i: usize, j: usize) -> bool {
    if triangle == Triangle::Lower { j <= i } else { j >= i }
}

/// The argument that `outcome` refuses, and why.
#[track_caller]
pub fn refusal<T>(outcome: Result<T>) -> (String, String) {
    match outcome {
        Err(Error::InvalidArgument { name, reason, .. }) => (name, reason.to_string()),
        Err(other) => panic!("another error: {other}"),
        Ok(_) => panic!("it was not refused"),
    }
}
