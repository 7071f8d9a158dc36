//! One call from Fortran: its arguments checked, copied to the device, and copied back.

use std::sync::{LazyLock, Mutex};

use springfield::gpu::{Buffer, Recording};
use springfield::ops::{Blas, Diagonal, Matrix, Tier, Triangle, Vector};
use springfield::{Engine, Error, Result};

use crate::calls::{Calls, Outcome};

static ENGINE: LazyLock<Mutex<Engine>> = LazyLock::new(Mutex::default);
static TIER: LazyLock<Tier> = LazyLock::new(|| ron::from_str(&std::env::var("NETLIB_TIER").unwrap()).unwrap());

unsafe extern "C" {
    /// The tester's own, which notes the routine and the position of its bad argument.
    fn xerbla_(routine: *const u8, position: &i32, routine_len: usize);
}

/// The address of a Fortran array.
pub type Array = *mut f32;

/// A routine's name, and the position of the first argument that Rust's types cannot express.
pub struct Call {
    routine: &'static str,
    bad: Option<i32>,
}

/// An array with its layout. `position` is that of its leading dimension or increment, among the routine's arguments.
pub struct Operand {
    name: &'static str,
    position: i32,
    array: Array,
    len: usize,
    layout: Layout,
}

#[derive(Clone, Copy)]
struct Layout {
    shape: [usize; 2],
    step: i32,
    transposed: bool,
}

/// An operand on the device.
pub struct View<'a>(Layout, pub &'a Buffer<f32>);

/// A column-major matrix that has this shape once it is `transposed`.
pub fn matrix(name: &'static str, array: Array, shape: [usize; 2], transposed: bool, leading: (i32, &i32)) -> Operand {
    let ([rows, columns], (position, &step)) = (if transposed { [shape[1], shape[0]] } else { shape }, leading);
    let exists = rows > 0 && columns > 0 && step >= rows as i32;
    let len = if exists { (columns - 1) * step as usize + rows } else { 0 };
    Operand { name, position, array, len, layout: Layout { shape: [rows, columns], step, transposed } }
}

pub fn vector(name: &'static str, array: Array, count: usize, (position, &step): (i32, &i32)) -> Operand {
    let len = if count > 0 && step != 0 { (count - 1) * step.unsigned_abs() as usize + 1 } else { 0 };
    Operand { name, position, array, len, layout: Layout { shape: [count, 1], step, transposed: false } }
}

impl View<'_> {
    pub fn matrix(&self) -> Matrix {
        let Layout { shape: [rows, columns], step, transposed } = self.0;
        let stored = Matrix::column_major(self.1, rows, columns).leading_dimension(step.max(0) as usize);
        if transposed { stored.transposed() } else { stored }
    }

    pub fn vector(&self) -> Vector {
        Vector::new(self.1, self.0.shape[0]).stride(self.0.step as isize)
    }
}

impl Call {
    pub fn to(routine: &'static str) -> Self {
        Self { routine, bad: None }
    }

    /// Sizes that follow one another from the position `first`.
    pub fn sizes<const N: usize>(&mut self, first: i32, sizes: [&i32; N]) -> [usize; N] {
        self.bad = self.bad.or(sizes.iter().position(|&&size| size < 0).map(|index| first + index as i32));
        sizes.map(|&size| size.max(0) as usize)
    }

    /// Whether the letter is any but the first of `letters`.
    fn is_other(&mut self, position: i32, letter: &u8, letters: &[u8]) -> bool {
        self.bad = self.bad.or((!letters.contains(letter)).then_some(position));
        *letter != letters[0]
    }

    pub fn transposes(&mut self, position: i32, letter: &u8) -> bool {
        self.is_other(position, letter, b"NTC")
    }

    pub fn is_right(&mut self, position: i32, letter: &u8) -> bool {
        self.is_other(position, letter, b"LR")
    }

    pub fn triangle(&mut self, position: i32, letter: &u8) -> Triangle {
        if self.is_other(position, letter, b"LU") { Triangle::Upper } else { Triangle::Lower }
    }

    pub fn diagonal(&mut self, position: i32, letter: &u8) -> Diagonal {
        if self.is_other(position, letter, b"NU") { Diagonal::Unit } else { Diagonal::Stored }
    }

    /// Runs the work and logs a line with the routine and its stages. Inputs are copied back too, so that the tester
    /// sees any stray write.
    pub fn run<const N: usize>(
        self,
        operands: [Operand; N],
        record: impl Fn(Blas, [View; N]) -> Result<Recording> + Send + Sync + 'static,
    ) {
        if let Some(position) = self.bad {
            return self.refuse(position);
        }
        // SAFETY: BLAS has the caller promise that an array is as long as its sizes and its step say.
        let read = |operand: &Operand| unsafe { std::slice::from_raw_parts(operand.array, operand.len) }.to_vec();
        let layouts = operands.each_ref().map(|operand| operand.layout);
        let calls = Calls::new(operands.iter().map(read).collect(), move |planner, buffers| {
            record(Blas::new(planner).tier(*TIER), std::array::from_fn(|index| View(layouts[index], &buffers[index])))
        });
        match ENGINE.lock().unwrap().compute(calls, []) {
            Ok(Outcome { contents, stages }) => {
                for (operand, values) in operands.iter().zip(contents).filter(|(old, new)| read(old) != *new) {
                    // SAFETY: the array is as long as when it was read, and the testers pass no constant arrays.
                    unsafe { operand.array.copy_from(values.as_ptr(), operand.len) };
                }
                eprintln!("{}: {}", self.routine, stages.join("; "));
            }
            Err(Error::InvalidArgument { name, .. }) => {
                self.refuse(operands.iter().find(|operand| operand.name == name).map_or(0, |operand| operand.position));
            }
            Err(error) => panic!("{}: {error}", self.routine),
        }
    }

    fn refuse(&self, position: i32) {
        let routine = format!("{:<6}", self.routine);
        // SAFETY: Fortran takes a text as its address, with its length after the other arguments.
        unsafe { xerbla_(routine.as_ptr(), &position, routine.len()) };
    }
}
