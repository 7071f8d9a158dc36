//! NumPy's `.npy`: vectors, matrices, and graphs as an adjacency matrix or an array of edges.

use std::io::{self, Write};
use std::path::Path;

use super::Mirror;
use crate::graph::{Csr, Ids, View};
use crate::io::draft::Draft;
use crate::io::table::{integers, python};
use crate::io::write::{Export, Rows};
use crate::io::{input, write_atomically};
use crate::{Error, Result};

pub(in crate::io) const MAGIC: &[u8] = b"\x93NUMPY";
/// The most nodes written as a dense matrix, which then takes 4 GiB.
const MAX_DENSE_NODES: u64 = 1 << 15;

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
        return Err(Error::invalid(
            "shape",
            format!("{shape:?} is not a vector or a matrix of {} values", values.len()),
        ));
    }
    write_atomically(path.as_ref(), |out| {
        write_header(out, "<f4", shape)?;
        write_singles(out, values)
    })
}

fn element_count(shape: &[usize]) -> Option<usize> {
    shape.iter().try_fold(1usize, |count, &length| count.checked_mul(length))
}

struct Array<'a> {
    shape: Vec<usize>,
    /// `f`, `i`, `u` or `b`.
    kind: u8,
    width: usize,
    big_endian: bool,
    by_column: bool,
    data: &'a [u8],
}

impl<'a> Array<'a> {
    fn parse(bytes: &'a [u8], path: &Path) -> Result<Self> {
        let fault = |reason: &str| Error::parse(path, None, reason);
        let (header, data) = match bytes.strip_prefix(MAGIC).ok_or_else(|| fault("this is not a .npy file"))? {
            [1, _, a, b, rest @ ..] => rest.split_at_checked(u16::from_le_bytes([*a, *b]).into()),
            [2 | 3, _, a, b, c, d, rest @ ..] => rest.split_at_checked(u32::from_le_bytes([*a, *b, *c, *d]) as usize),
            _ => None,
        }
        .unwrap_or_default();
        let entries = str::from_utf8(header).ok().and_then(|header| python::entries(header.trim())).unwrap_or_default();
        let damaged = || fault("the .npy header is damaged");
        let entry = |name: &str| entries.iter().find(|entry| entry.0 == name).map(|entry| entry.1).ok_or_else(damaged);
        let lengths = entry("shape")?.split(['(', ',', ')', ' ', 'L']).filter(|length| !length.is_empty());
        let shape: Vec<usize> = lengths.map(|length| length.parse().map_err(|_| damaged())).collect::<Result<_>>()?;
        if !(1..=2).contains(&shape.len()) {
            return Err(fault(&format!(
                "the array has {} dimensions; only vectors and matrices are read",
                shape.len()
            )));
        }
        let descr = entry("descr")?;
        let (&[order, kind @ b'f', width @ (b'4' | b'8')]
        | &[order, kind @ (b'i' | b'u' | b'b'), width @ (b'1' | b'2' | b'4' | b'8')]) = descr.as_bytes()
        else {
            return Err(fault(&format!(
                "the type {} is not read; save the array with astype('float32')",
                input::excerpt(descr)
            )));
        };
        let width = usize::from(width - b'0');
        if element_count(&shape).and_then(|count| count.checked_mul(width)) != Some(data.len()) {
            return Err(fault(&format!(
                "the header declares the shape {shape:?}, but {} bytes of data follow",
                data.len()
            )));
        }
        Ok(Self { shape, kind, width, big_endian: order == b'>', by_column: entry("fortran_order")? == "True", data })
    }

    fn bits(&self, row: usize, column: usize) -> u64 {
        let index =
            if self.by_column { column * self.shape[0] + row } else { row * self.shape.get(1).unwrap_or(&1) + column };
        let (bytes, append) =
            (self.data[index * self.width..][..self.width].iter(), |bits, &byte| bits << 8 | u64::from(byte));
        if self.big_endian { bytes.fold(0, append) } else { bytes.rfold(0, append) }
    }

    fn number(&self, row: usize, column: usize) -> f64 {
        let (bits, unused) = (self.bits(row, column), 64 - 8 * self.width);
        match (self.kind, self.width) {
            (b'f', 4) => f32::from_bits(bits as u32).into(),
            (b'f', _) => f64::from_bits(bits),
            (b'i', _) => ((bits << unused) as i64 >> unused) as f64,
            _ => bits as f64,
        }
    }

    fn id(&self, row: usize, column: usize) -> Option<u64> {
        let number = self.number(row, column);
        let is_id = (0.0..1e19).contains(&number) && number.fract() == 0.0;
        is_id.then(|| if self.kind == b'f' { number as u64 } else { self.bits(row, column) })
    }
}

/// A square array is an adjacency matrix. Any other lists edges: as rows of two or three, or as columns of two.
pub(in crate::io) fn read(draft: &mut Draft, bytes: &[u8]) -> Result<()> {
    let (source, array) = (draft.source, Array::parse(bytes, draft.source.path)?);
    let (edges, transposed) = match array.shape[..] {
        [rows, columns] if rows == columns => {
            read_adjacency(draft, &array);
            return Ok(());
        }
        [rows, 2] => (rows, false),
        [2, columns] => (columns, true),
        [rows, 3] => (rows, false),
        _ => {
            return Err(
                source.fault(format!("the shape {:?} is neither a square matrix nor a list of edges", array.shape))
            );
        }
    };
    let id = |index: usize| if transposed { array.id(index % 2, index / 2) } else { array.id(index / 2, index % 2) };
    let not_ids =
        || source.fault("the array is not square, and its edges do not have whole numbers from 0 as their ends");
    let mut ends: Vec<u64> = (0..2 * edges).map(id).collect::<Option<_>>().ok_or_else(not_ids)?;
    draft.numbered = Some(integers::rank(&mut ends));
    draft.edges = ends.chunks(2).map(|ends| [ends[0] as u32, ends[1] as u32]).collect();
    if !transposed && array.shape[1] == 3 {
        draft.weights = (0..edges).map(|edge| array.number(edge, 2)).collect();
    }
    Ok(())
}

fn read_adjacency(draft: &mut Draft, array: &Array) {
    let (nodes, mut mirror) = (array.shape[0], Mirror::new(draft.options()));
    draft.numbered = Some((Ids::Counted { first: 0 }, nodes));
    for (row, column) in (0..nodes).flat_map(|row| (0..nodes).map(move |column| (row, column))) {
        let (ends, weight) = ([row as u32, column as u32], array.number(row, column));
        if weight != 0.0 && mirror.is_new(ends, weight) {
            draft.add_edge(ends);
            draft.weights.push(weight);
        }
    }
    if draft.weights.iter().all(|&weight| weight == 1.0) {
        draft.weights.clear();
    }
}

pub(in crate::io) fn check(export: &Export) -> Result<()> {
    let nodes = export.graph.node_count() as u64;
    match (export.rows, export.node_columns[..export.computed].iter().find(|(_, column)| !column.is_numeric())) {
        (Rows::Edges, _) if nodes > MAX_DENSE_NODES => {
            Err(Error::too_large("a dense adjacency matrix, in nodes,", nodes, MAX_DENSE_NODES))
        }
        (_, Some((name, _))) => {
            Err(Error::invalid("output", format!(".npy holds only numbers, and the column {name:?} is text")))
        }
        _ => Ok(()),
    }
}

pub(in crate::io) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    let (graph, nodes) = (export.graph, export.graph.node_count());
    let computed: Vec<_> = export.node_columns.drain(..export.computed).collect();
    export.note_numbering(0);
    if export.rows == Rows::Nodes {
        write_header(out, "<f8", &[nodes, computed.len()][..if computed.len() == 1 { 1 } else { 2 }])?;
        let mut cells = (0..nodes).flat_map(|node| computed.iter().map(move |(_, column)| column.number(node)));
        return cells.try_for_each(|cell| out.write_all(&cell.unwrap_or(f64::NAN).to_le_bytes()));
    }
    let rows = Csr::build(graph, View::Forward).map_err(io::Error::other)?;
    write_header(out, "<f4", &[nodes, nodes])?;
    rows.offsets.windows(2).try_for_each(|bounds| {
        let mut dense = vec![0.0; nodes];
        for arc in bounds[0] as usize..bounds[1] as usize {
            dense[rows.neighbors[arc] as usize] += rows.weights.as_ref().map_or(1.0, |weights| weights[arc]);
        }
        write_singles(out, &dense)
    })
}

fn write_header(out: &mut dyn Write, descr: &str, shape: &[usize]) -> io::Result<()> {
    let lengths: String = shape.iter().map(|length| format!("{length}, ")).collect();
    let header = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({lengths}), }}");
    // The data starts at a multiple of 64 bytes, of which 10 come before the header and one is its newline.
    let padded = (header.len() + 11).next_multiple_of(64) - 11;
    out.write_all(&[MAGIC, &[1, 0], &(padded as u16 + 1).to_le_bytes()].concat())?;
    writeln!(out, "{header:padded$}")
}

fn write_singles(out: &mut dyn Write, values: &[f32]) -> io::Result<()> {
    values
        .chunks(1 << 16)
        .try_for_each(|values| out.write_all(&values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>()))
}
