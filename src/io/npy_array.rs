//! Vectors and matrices in NumPy's `.npy`.

use std::io::{self, Write};
use std::path::Path;

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriterBuilder};

use super::{excerpt, input, write_atomically};
use crate::{Error, Result};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// As in NumPy.
const MAX_HEADER_BYTES: usize = 10_000;

/// The content of a `.npy` file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NpyArray {
    /// The length of a vector, or the rows and columns of a matrix.
    pub shape: Vec<usize>,
    /// The values, row by row.
    pub values: Vec<f32>,
}

/// Reads a vector or a matrix of floats, integers or booleans, in either byte order and either storage order.
pub fn read_npy(path: impl AsRef<Path>) -> Result<NpyArray> {
    let bytes = input::load(path.as_ref())?;
    let array = Array::parse(&bytes, input::name_of(path.as_ref()))?;
    let (rows, columns) = (array.shape[0], array.shape.get(1).copied().unwrap_or(1));
    let values = (0..rows * columns).map(|index| array.number(index / columns, index % columns) as f32).collect();
    Ok(NpyArray { shape: array.shape, values })
}

/// Writes `values`, which are row by row, as a `float32` array. The file appears whole or not at all.
pub fn write_npy(path: impl AsRef<Path>, shape: &[usize], values: &[f32]) -> Result<()> {
    if !(1..=2).contains(&shape.len()) || element_count(shape) != Some(values.len()) {
        let reason = format!("{shape:?} is not a vector or a matrix of {} values", values.len());
        return Err(Error::invalid("shape", reason));
    }
    write_atomically(path.as_ref(), |out| {
        write_header(out, "<f4", shape)?;
        write_values(out, values, f32::to_le_bytes)
    })
}

/// Writes `values`, which fill `shape` row by row, as a `float64` array.
pub(crate) fn write_npy_doubles(path: &Path, shape: &[usize], values: &[f64]) -> Result<()> {
    write_atomically(path, |out| {
        write_header(out, "<f8", shape)?;
        write_values(out, values, f64::to_le_bytes)
    })
}

fn element_count(shape: &[usize]) -> Option<usize> {
    shape.iter().try_fold(1usize, |count, &length| count.checked_mul(length))
}

pub(super) struct Array<'a> {
    pub(super) shape: Vec<usize>,
    kind: TypeChar,
    width: usize,
    big_endian: bool,
    by_column: bool,
    data: &'a [u8],
}

impl<'a> Array<'a> {
    pub(super) fn parse(bytes: &'a [u8], path: &Path) -> Result<Self> {
        let fault = |reason: String| Error::parse(path, None, reason);
        let (header, data) = split_header(bytes).map_err(fault)?;
        let shape: Vec<usize> = header.shape().iter().map(|&length| length.try_into().unwrap_or(usize::MAX)).collect();
        if !(1..=2).contains(&shape.len()) {
            return Err(fault(format!("the array has {} dimensions; only vectors and matrices are read", shape.len())));
        }
        let DType::Plain(dtype) = header.dtype() else { return Err(fault(unread_type("record"))) };
        let (kind, width) = match (dtype.type_char(), dtype.size_field() as usize) {
            read @ ((TypeChar::Float, 4 | 8) | (TypeChar::Int | TypeChar::Uint | TypeChar::Bool, 1 | 2 | 4 | 8)) => {
                read
            }
            _ => return Err(fault(unread_type(&dtype.to_string()))),
        };
        if element_count(&shape).and_then(|count| count.checked_mul(width)) != Some(data.len()) {
            return Err(fault(wrong_size(&format!("the shape {shape:?}"), data)));
        }
        let (big_endian, by_column) = (dtype.endianness() == Endianness::Big, header.order() == Order::Fortran);
        Ok(Self { shape, kind, width, big_endian, by_column, data })
    }

    fn bits(&self, row: usize, column: usize) -> u64 {
        let index =
            if self.by_column { column * self.shape[0] + row } else { row * self.shape.get(1).unwrap_or(&1) + column };
        let bits = match self.data[index * self.width..][..self.width] {
            [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            ref bytes => bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)),
        };
        if self.big_endian { bits.swap_bytes() >> (64 - 8 * self.width) } else { bits }
    }

    pub(super) fn number(&self, row: usize, column: usize) -> f64 {
        let (bits, unused) = (self.bits(row, column), 64 - 8 * self.width);
        match (self.kind, self.width) {
            (TypeChar::Float, 4) => f32::from_bits(bits as u32).into(),
            (TypeChar::Float, _) => f64::from_bits(bits),
            (TypeChar::Int, _) => ((bits << unused) as i64 >> unused) as f64,
            _ => bits as f64,
        }
    }

    pub(super) fn is_single(&self) -> bool {
        (self.kind, self.width) == (TypeChar::Float, 4)
    }

    pub(super) fn id(&self, row: usize, column: usize) -> Option<u64> {
        let number = self.number(row, column);
        let is_id = (0.0..1e19).contains(&number) && number.fract() == 0.0;
        is_id.then(|| if self.kind == TypeChar::Float { number as u64 } else { self.bits(row, column) })
    }
}

/// The header and the data after it.
///
/// npyz trusts a header: it recurses and backtracks in its brackets, and multiplies its numbers unchecked. So it only
/// gets those that have the two brackets of a plain array, and too few digits to overflow.
fn split_header(bytes: &[u8]) -> Result<(NpyHeader, &[u8]), String> {
    let damaged = || "the .npy header is damaged".to_owned();
    let start = match bytes.strip_prefix(MAGIC).ok_or("this is not a .npy file")? {
        [1, ..] => 10,
        [_, _, _, _, 0, 0, ..] => 12,
        _ => return Err(damaged()),
    };
    let length = bytes.iter().skip(start).take(MAX_HEADER_BYTES).position(|&byte| byte == b'\n').ok_or_else(damaged)?;
    let (text, data) = bytes[start..].split_at(length + 1);
    let text = String::from_utf8_lossy(text);
    let count = |signs: &[u8]| text.bytes().filter(|byte| signs.contains(byte)).count();
    if count(b"({[") > 2 || count(b"xX") > 0 {
        // Dates have a bracket too, as in `<M8[ns]`.
        let name = text.split_once("'descr': '").and_then(|(_, rest)| rest.split('\'').next());
        return Err(if count(b"[") > 0 { unread_type(name.unwrap_or("record")) } else { damaged() });
    } else if count(b"0123456789") > 19 {
        return Err(wrong_size("a vast shape", data));
    }
    // Python 2 wrote `3L`, and some programs write `=` for the usual byte order.
    let text = text.replace('L', " ").replace('=', "<");
    let header = [&bytes[..start], text.as_bytes()].concat();
    Ok((NpyHeader::from_reader(&header[..]).map_err(|_| damaged())?, data))
}

fn unread_type(name: &str) -> String {
    format!("the type {} is not read; save the array with astype('float32')", excerpt(name))
}

fn wrong_size(declared: &str, data: &[u8]) -> String {
    format!("the header declares {declared}, but {} bytes of data follow", data.len())
}

pub(super) fn write_header(out: &mut dyn Write, dtype: &str, shape: &[usize]) -> io::Result<()> {
    let dtype = DType::Plain(dtype.parse().map_err(io::Error::other)?);
    let shape: Vec<u64> = shape.iter().map(|&length| length as u64).collect();
    npyz::WriteOptions::new_header_only().dtype(dtype).shape(&shape).writer(out).write_header_only().map(drop)
}

pub(super) fn write_values<T: Copy, const WIDTH: usize>(
    out: &mut dyn Write,
    values: &[T],
    bytes: impl Fn(T) -> [u8; WIDTH],
) -> io::Result<()> {
    let chunk = |values: &[T]| values.iter().map(|&value| bytes(value)).collect::<Vec<_>>();
    values.chunks(1 << 16).try_for_each(|values| out.write_all(chunk(values).as_flattened()))
}
