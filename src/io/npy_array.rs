//! Vectors and matrices in NumPy's `.npy`.

use std::io::{self, Write};
use std::path::Path;

use half::f16;
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriterBuilder};

use super::input::{Data, zeroed};
use super::matrix::Matrix;
use super::source::check_columns;
use super::{Files, excerpt};
use crate::graph::widen;
use crate::{Column, Error, Result};

const MAGIC: &[u8] = b"\x93NUMPY";

/// As in NumPy.
const MAX_HEADER_BYTES: usize = 10_000;
/// The bytes that hold any header.
pub(super) const TOP_BYTES: usize = MAX_HEADER_BYTES + 12;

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
    let data = Data::open(path.as_ref())?;
    let header = Header::read(&data)?;
    header.check_matrix(&data.path)?;
    Ok(NpyArray { values: header.read_matrix(&data, false)?.values, shape: header.shape })
}

/// Writes `values`, which are row by row, as a `float32` array. The file appears whole or not at all.
pub fn write_npy(path: impl AsRef<Path>, shape: &[usize], values: &[f32]) -> Result<()> {
    if !(1..=2).contains(&shape.len()) || element_count(shape) != Some(values.len()) {
        let reason = format!("{shape:?} is not a vector or a matrix of {} values", values.len());
        return Err(Error::invalid("shape", reason));
    }
    Files::Disk.write_npy(path.as_ref(), shape, values)
}

/// Arrays whose `values` fill `shape` row by row.
impl Files {
    pub(crate) fn write_npy(&self, path: &Path, shape: &[usize], values: &[f32]) -> Result<()> {
        self.write(path, |out| {
            write_header(out, "<f4", shape)?;
            write_values(out, values, f32::to_le_bytes)
        })
    }

    pub(crate) fn write_npy_doubles(&self, path: &Path, shape: &[usize], values: &[f64]) -> Result<()> {
        self.write(path, |out| {
            write_header(out, "<f8", shape)?;
            write_values(out, values, f64::to_le_bytes)
        })
    }
}

fn element_count(shape: &[usize]) -> Option<usize> {
    shape.iter().try_fold(1usize, |count, &length| count.checked_mul(length))
}

/// How an array is stored.
pub(super) struct Header {
    pub(super) shape: Vec<usize>,
    kind: TypeChar,
    /// The bytes of an element.
    width: usize,
    big_endian: bool,
    by_column: bool,
    /// Where the elements start.
    start: usize,
}

impl Header {
    pub(super) fn read(data: &Data) -> Result<Self> {
        Self::parse(&data.head(TOP_BYTES)?, data.len).map_err(|reason| data.fault(reason))
    }

    /// From the `top` of a file of `length` bytes.
    pub(super) fn parse(top: &[u8], length: usize) -> Result<Self, String> {
        let (header, start) = split_header(top, length)?;
        let shape: Vec<usize> = header.shape().iter().map(|&length| length.try_into().unwrap_or(usize::MAX)).collect();
        let DType::Plain(dtype) = header.dtype() else { return Err(unread_type("record")) };
        let (kind, width) = match (dtype.type_char(), dtype.size_field() as usize) {
            (TypeChar::UnicodeStr, letters @ 1..) => (TypeChar::UnicodeStr, letters.saturating_mul(4)),
            read @ ((TypeChar::Float, 2 | 4 | 8)
            | (TypeChar::Int | TypeChar::Uint | TypeChar::Bool, 1 | 2 | 4 | 8)
            | (TypeChar::ByteStr, 1..)) => read,
            _ => return Err(unread_type(&dtype.to_string())),
        };
        if element_count(&shape).and_then(|count| count.checked_mul(width)) != Some(length - start) {
            return Err(wrong_size(&format!("the shape {shape:?}"), length - start));
        }
        let (big_endian, by_column) = (dtype.endianness() == Endianness::Big, header.order() == Order::Fortran);
        Ok(Self { shape, kind, width, big_endian, by_column, start })
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.kind, TypeChar::UnicodeStr | TypeChar::ByteStr)
    }

    pub(super) fn is_single(&self) -> bool {
        self.kind == TypeChar::Float && self.width <= 4
    }

    pub(super) fn check_numbers(&self, path: &Path) -> Result<()> {
        if self.is_text() { Err(Error::parse(path, None, unread_type("text"))) } else { Ok(()) }
    }

    fn check_dimensions(&self, path: &Path) -> Result<()> {
        let reason = || format!("the array has {} dimensions; only vectors and matrices are read", self.shape.len());
        if (1..=2).contains(&self.shape.len()) { Ok(()) } else { Err(Error::parse(path, None, reason())) }
    }

    pub(super) fn check_matrix(&self, path: &Path) -> Result<()> {
        self.check_dimensions(path).and_then(|()| self.check_numbers(path))
    }

    fn bits(&self, element: &[u8]) -> u64 {
        let bits = match *element {
            [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            ref bytes => bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)),
        };
        if self.big_endian { bits.swap_bytes() >> (64 - 8 * element.len()) } else { bits }
    }

    fn signed(&self, element: &[u8]) -> i64 {
        let unused = 64 - 8 * element.len();
        (self.bits(element) << unused) as i64 >> unused
    }

    fn number(&self, element: &[u8]) -> f64 {
        match (self.kind, element.len()) {
            (TypeChar::Float, 2) => f16::from_bits(self.bits(element) as u16).to_f32().into(),
            (TypeChar::Float, 4) => f32::from_bits(self.bits(element) as u32).into(),
            (TypeChar::Float, _) => f64::from_bits(self.bits(element)),
            (TypeChar::Int, _) => self.signed(element) as f64,
            _ => self.bits(element) as f64,
        }
    }

    fn text(&self, element: &[u8]) -> String {
        let letter = |bytes| char::from_u32(self.bits(bytes) as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        let text: String = match self.kind {
            TypeChar::UnicodeStr => element.chunks(4).map(letter).collect(),
            _ => String::from_utf8_lossy(element).into(),
        };
        text.trim_end_matches('\0').to_owned()
    }

    /// The array with all but its first axis along the rows, read in parallel and straight from the file.
    pub(super) fn read_matrix(&self, data: &Data, center: bool) -> Result<Matrix> {
        if self.shape.is_empty() || self.by_column {
            self.check_dimensions(&data.path)?;
        }
        self.check_numbers(&data.path)?;
        let (rows, columns) = (self.shape[0], element_count(&self.shape[1..]).unwrap_or(usize::MAX));
        let is_native = self.big_endian == cfg!(target_endian = "big") && !self.by_column;
        if (self.kind, self.width) == (TypeChar::Float, 4) && is_native {
            let mut values = zeroed(rows * columns, &data.path)?;
            data.read_into(self.start, bytemuck::cast_slice_mut(&mut values))?;
            return Ok(Matrix { values, columns, origin: None });
        }
        let is_narrowed = !self.is_single() && self.width > 2;
        Matrix::narrow(&data.path, [rows, columns], center && is_narrowed, |first, out| {
            let (runs, mut reader) = (if self.by_column { columns } else { 1 }, data.reader()?);
            let mut bytes = vec![0; out.len() / runs * self.width];
            for run in 0..runs {
                let index = if self.by_column { run * rows + first } else { first * columns };
                data.read_with(&mut reader, self.start + index * self.width, &mut bytes)?;
                let values = out[run..].iter_mut().step_by(runs);
                values.zip(bytes.chunks_exact(self.width)).for_each(|(value, element)| *value = self.number(element));
            }
            Ok(())
        })
    }
}

/// An array in memory.
pub(super) struct Array {
    pub(super) header: Header,
    bytes: Vec<u8>,
}

impl Array {
    pub(super) fn read(data: Data) -> Result<Self> {
        Ok(Self { header: Header::read(&data)?, bytes: data.into_bytes()? })
    }

    /// The element at this index of each axis.
    fn element(&self, indices: &[usize]) -> &[u8] {
        let (Header { shape, width, by_column, start, .. }, step) =
            (&self.header, |offset: usize, (index, length): (&usize, &usize)| offset * length + index);
        let axes = indices.iter().zip(shape);
        &self.bytes[start + width * if *by_column { axes.rfold(0, step) } else { axes.fold(0, step) }..][..*width]
    }

    pub(super) fn number(&self, indices: &[usize]) -> f64 {
        self.header.number(self.element(indices))
    }

    /// A number as it prints, so that a weight of 0.1 in single precision is 0.1.
    pub(super) fn decimal(&self, indices: &[usize]) -> f64 {
        if self.header.is_single() { widen(self.number(indices) as f32) } else { self.number(indices) }
    }

    pub(super) fn id(&self, indices: &[usize]) -> Option<u64> {
        let (number, is_float) = (self.number(indices), self.header.kind == TypeChar::Float);
        let is_id = (0.0..1e19).contains(&number) && (!is_float || number.fract() == 0.0);
        is_id.then(|| if is_float { number as u64 } else { self.header.bits(self.element(indices)) })
    }

    pub(super) fn text(&self, indices: &[usize]) -> String {
        self.header.text(self.element(indices))
    }

    /// A vector or a matrix as a table without names.
    pub(super) fn columns(&self, path: &Path) -> Result<Vec<Column>> {
        let header = &self.header;
        header.check_dimensions(path)?;
        let count = header.shape.get(1).copied().unwrap_or(1);
        check_columns(path, count)?;
        let column = |column: usize| {
            let elements = (0..header.shape[0]).map(|row| self.element(&[row, column]));
            match header.kind {
                TypeChar::Float => Column::from_numbers(elements.map(|it| header.number(it))),
                TypeChar::Int => Column::from_integers(elements.map(|it| header.signed(it))),
                TypeChar::Uint => Column::from_unsigned(elements.map(|it| header.bits(it))),
                TypeChar::Bool => Column::from_booleans(elements.map(|it| header.bits(it) != 0)),
                _ => Column::from_text((0..header.shape[0]).map(|row| self.text(&[row, column]))),
            }
        };
        Ok((0..count).map(column).collect())
    }
}

/// The header at the top of a file of `total` bytes, and where it ends.
///
/// npyz trusts a header: it recurses and backtracks in its brackets, and multiplies its numbers unchecked. So it only
/// gets those that have the two brackets of a plain array, and too few digits to overflow.
fn split_header(bytes: &[u8], total: usize) -> Result<(NpyHeader, usize), String> {
    let damaged = || "the .npy header is damaged".to_owned();
    let start = match bytes.strip_prefix(MAGIC).ok_or("this is not a .npy file")? {
        [1, ..] => 10,
        [_, _, _, _, 0, 0, ..] => 12,
        _ => return Err(damaged()),
    };
    let length = bytes.iter().skip(start).take(MAX_HEADER_BYTES).position(|&byte| byte == b'\n').ok_or_else(damaged)?;
    let end = start + length + 1;
    let text = String::from_utf8_lossy(&bytes[start..end]);
    let count = |signs: &[u8]| text.bytes().filter(|byte| signs.contains(byte)).count();
    if count(b"({[") > 2 || count(b"xX") > 0 {
        // Dates have a bracket too, as in `<M8[ns]`.
        let name = text.split_once("'descr': '").and_then(|(_, rest)| rest.split('\'').next());
        return Err(if count(b"[") > 0 { unread_type(name.unwrap_or("record")) } else { damaged() });
    } else if count(b"0123456789") > 19 {
        return Err(wrong_size("a vast shape", total - end));
    } else if text.contains("'|O") {
        let advice = "save it with astype('float32'), with rows of one length, or with astype(str) if it holds text";
        return Err(format!("the array holds Python objects; {advice}"));
    }
    // Python 2 wrote `3L`, and some programs write `=` for the usual byte order.
    let text = text.replace('L', " ").replace('=', "<");
    let header = [&bytes[..start], text.as_bytes()].concat();
    Ok((NpyHeader::from_reader(&header[..]).map_err(|_| damaged())?, end))
}

fn unread_type(name: &str) -> String {
    format!("the type {} is not read; save the array with astype('float32')", excerpt(name))
}

fn wrong_size(declared: &str, bytes: usize) -> String {
    format!("the header declares {declared}, but {bytes} bytes of data follow")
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
