//! NumPy's arrays in and out, through the buffer protocol.

use std::any::Any;
use std::ffi::c_int;
use std::sync::atomic::{AtomicPtr, Ordering};

use pyo3::buffer::{ElementType, PyUntypedBuffer};
use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;

/// An array of the caller's, which is only ever read.
pub struct Lent(PyUntypedBuffer);

/// The elements of an array, row after row.
#[derive(Clone, Copy)]
pub enum Numbers<'a> {
    Bool(&'a [u8]),
    I32(&'a [i32]),
    I64(&'a [i64]),
    U32(&'a [u32]),
    U64(&'a [u64]),
    F32(&'a [f32]),
    F64(&'a [f64]),
}

impl<'py> FromPyObject<'_, 'py> for Lent {
    type Error = PyErr;

    fn extract(array: pyo3::Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let lent = Self(PyUntypedBuffer::get(&array)?);
        let refusal = || PyTypeError::new_err("expected an aligned, contiguous array of 32-bit or 64-bit numbers");
        if lent.checked().is_some() { Ok(lent) } else { Err(refusal()) }
    }
}

impl Lent {
    pub fn numbers(&self) -> Numbers<'_> {
        self.checked().expect("it was checked when it was lent")
    }

    fn checked(&self) -> Option<Numbers<'_>> {
        Some(match ElementType::from_format(self.0.format()) {
            ElementType::Bool => Numbers::Bool(self.slice()?),
            ElementType::SignedInteger { bytes: 4 } => Numbers::I32(self.slice()?),
            ElementType::SignedInteger { bytes: 8 } => Numbers::I64(self.slice()?),
            ElementType::UnsignedInteger { bytes: 4 } => Numbers::U32(self.slice()?),
            ElementType::UnsignedInteger { bytes: 8 } => Numbers::U64(self.slice()?),
            ElementType::Float { bytes: 4 } => Numbers::F32(self.slice()?),
            ElementType::Float { bytes: 8 } => Numbers::F64(self.slice()?),
            _ => return None,
        })
    }

    /// `T` is a number, for which any bits will do.
    fn slice<T>(&self) -> Option<&[T]> {
        let (start, len) = (self.0.buf_ptr().cast::<T>().cast_const(), self.0.item_count());
        if len == 0 {
            return Some(&[]);
        }
        let fits = self.0.is_c_contiguous() && self.0.item_size() == size_of::<T>() && start.is_aligned();
        // SAFETY: the exporter keeps `len` aligned elements there until the buffer is released, which is when `self` is
        // dropped. As with NumPy's own functions, the caller must not write to an array that a call is reading.
        #[expect(unsafe_code)]
        fits.then(|| unsafe { std::slice::from_raw_parts(start, len) })
    }
}

macro_rules! each_type {
    ($numbers:expr, $values:ident => $body:expr) => {
        match $numbers {
            Numbers::Bool($values) => $body,
            Numbers::I32($values) => $body,
            Numbers::I64($values) => $body,
            Numbers::U32($values) => $body,
            Numbers::U64($values) => $body,
            Numbers::F32($values) => $body,
            Numbers::F64($values) => $body,
        }
    };
}

#[allow(clippy::unnecessary_cast, reason = "one of the types needs none")]
impl Numbers<'_> {
    pub fn len(self) -> usize {
        each_type!(self, values => values.len())
    }

    #[inline]
    pub fn float(self, at: usize) -> f64 {
        each_type!(self, values => values[at] as f64)
    }

    /// A negative integer is past every length.
    #[inline]
    pub fn index(self, at: usize) -> usize {
        each_type!(self, values => values[at] as usize)
    }
}

/// A vector that becomes a NumPy array without a copy.
pub struct Exported(Memory, &'static str);

pub trait Element: Send + Sync + 'static {
    const DTYPE: &'static str;
}

macro_rules! elements {
    ($($type:ty: $dtype:literal),*) => {$(impl Element for $type { const DTYPE: &'static str = $dtype; })*};
}

elements!(u8: "bool", u32: "uint32", i64: "int64", u64: "uint64", f32: "float32", f64: "float64");

impl<T: Element> From<Vec<T>> for Exported {
    fn from(mut values: Vec<T>) -> Self {
        let (bytes, start) = (size_of_val(values.as_slice()), AtomicPtr::new(values.as_mut_ptr().cast()));
        Self(Memory { start, bytes, _owner: Box::new(values) }, T::DTYPE)
    }
}

impl<T: Element> FromIterator<T> for Exported {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Vec::from_iter(values).into()
    }
}

impl<'py> IntoPyObject<'py> for Exported {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        py.import("numpy")?.call_method1("frombuffer", (self.0, self.1))
    }
}

#[pyclass(frozen, module = "springfield_graph._native")]
struct Memory {
    start: AtomicPtr<u8>,
    bytes: usize,
    _owner: Box<dyn Any + Send + Sync>,
}

#[pymethods]
#[expect(unsafe_code)]
impl Memory {
    unsafe fn __getbuffer__(this: Bound<Self>, view: *mut ffi::Py_buffer, flags: c_int) -> PyResult<()> {
        let (start, bytes) = (this.get().start.load(Ordering::Relaxed), this.get().bytes);
        // SAFETY: Python gives a view to fill. That holds a reference to `this`, whose vector Rust never touches again.
        let status = unsafe { ffi::PyBuffer_FillInfo(view, this.as_ptr(), start.cast(), bytes as isize, 0, flags) };
        if status == 0 { Ok(()) } else { Err(PyErr::fetch(this.py())) }
    }
}
