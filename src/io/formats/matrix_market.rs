//! Matrix Market: an entry is an edge from its row to its column.

use std::io::{self, Write};

use crate::graph::parse_number;
use crate::io::csv::integers;
use crate::io::table::Delimiter;
use crate::io::{Export, GraphBuilder, Origin, Source, excerpt, push, write_rows};
use crate::message::{message, option};
use crate::{Error, Result, WeightKind};

/// The comment in which we say what the format cannot.
const LENGTHS: &str = "% weights are lengths";

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
}

struct Matrix<'a> {
    size_line: &'a str,
    rows: u64,
    columns: u64,
    /// The numbers in an entry's value: none for a pattern, two if complex.
    value_words: usize,
    symmetry: Symmetry,
}

/// The line that says what the file holds. People put comments of their own above it, or a title.
pub(in crate::io) fn banner<'a>(source: &'a Source) -> Option<&'a str> {
    let is_banner = |line: &&str| line.to_ascii_lowercase().replace(' ', "").contains("%matrixmarket");
    let top = source.lines(&[]).enumerate().take_while(|(index, line)| *index < 3 || line.starts_with('%'));
    top.map(|(_, line)| line).filter(|line| line.starts_with('%')).find(is_banner)
}

/// The comments above the first line of numbers.
fn comments<'a>(source: &'a Source) -> impl Iterator<Item = &'a str> {
    source.lines(&[]).take_while(|line| line.starts_with('%'))
}

/// The error for a file whose size is in a comment, so that its first entry was taken for the size.
fn commented_size(source: &Source) -> Option<Error> {
    let sizes = |line: &str| {
        line.trim_start_matches('%').split_ascii_whitespace().map(str::parse).collect::<Result<Vec<u64>, _>>().ok()
    };
    let (entries, first) = (source.lines(&['%']).count() as u64, source.lines(&['%']).next().and_then(sizes));
    let width = if banner(source)?.to_ascii_lowercase().contains("array") { 2 } else { 3 };
    let has_size = first.is_some_and(|first| first.len() == width);
    let is_size = |sizes: Vec<u64>| sizes.len() == width && (!has_size || sizes.get(2) == Some(&entries));
    let line = comments(source).filter(|line| sizes(line).is_some_and(is_size)).last()?;
    Some(source.error(line, format!("the matrix's size is in the comment {}; remove the %", excerpt(line))))
}

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    builder.weight_kind = comments(builder.source).any(|line| line == LENGTHS).then_some(WeightKind::Lengths);
    read_matrix(builder).map_err(|error| commented_size(builder.source).unwrap_or(error))
}

fn read_matrix(builder: &mut GraphBuilder) -> Result<()> {
    let source = builder.source;
    let banner = banner(source).unwrap_or_default();
    let words = banner.trim_start_matches('%').to_ascii_lowercase();
    let expected = || source.error(banner, "expected a banner such as `%%MatrixMarket matrix coordinate real general`");
    let ["matrixmarket", "matrix", storage @ ("coordinate" | "array"), field, symmetry] =
        words.split_ascii_whitespace().collect::<Vec<_>>()[..]
    else {
        return Err(expected());
    };
    let value_words = match field {
        "pattern" if storage == "coordinate" => 0,
        "real" | "double" | "integer" | "unsigned-integer" => 1,
        "complex" if builder.options.no_weights => 2,
        "complex" => {
            let advice = option("no_weights").is(true);
            let reason = message!("complex values cannot be weights; pass {} to read the pattern", advice);
            return Err(source.error(banner, reason));
        }
        _ => return Err(expected()),
    };
    let symmetry = match symmetry {
        "general" => Symmetry::General,
        "symmetric" | "hermitian" => Symmetry::Symmetric,
        "skew-symmetric" => Symmetry::Skew,
        _ => return Err(expected()),
    };

    let mut lines = source.lines(&['%']);
    let size_line = lines.next().ok_or_else(|| source.fault("the file ends before the line with the matrix's size"))?;
    let mut sizes = size_line.split_ascii_whitespace();
    let rows = source.integer(size_line, sizes.next(), "the number of rows")?;
    let columns = source.integer(size_line, sizes.next(), "the number of columns")?;
    let matrix = Matrix { size_line, rows, columns, value_words, symmetry };
    builder.declare_numbered(size_line, matrix.first_column().saturating_add(columns))?;
    builder.directed = Some(symmetry != Symmetry::Symmetric);
    if rows != columns {
        if symmetry != Symmetry::General {
            return Err(source.error(size_line, "a symmetric matrix must be square"));
        }
        builder.note(format!("the matrix is not square, so the graph is bipartite: column j is node {rows} + j"));
    }
    if storage == "array" {
        matrix.read_array(builder, lines)?;
    } else {
        let declared = source.integer(size_line, sizes.next(), "the number of entries")?;
        if !matrix.read_in_parallel(builder) {
            lines.into_iter().try_for_each(|line| matrix.read_entry(builder, line))?;
        }
        if builder.edges.len() as u64 != declared {
            return Err(source.miscount(size_line, declared, builder.edges.len() as u64));
        }
    }
    if symmetry == Symmetry::Skew {
        builder.edges.extend_from_within(..);
        builder.weights.extend_from_within(..);
        let (edges, weights) = (builder.edges.len() / 2, builder.weights.len() / 2);
        builder.edges[edges..].iter_mut().for_each(|edge| edge.reverse());
        builder.weights[weights..].iter_mut().for_each(|weight| *weight = -*weight);
    }
    Ok(())
}

impl Matrix<'_> {
    /// The node of the first column.
    fn first_column(&self) -> u64 {
        if self.rows == self.columns { 0 } else { self.rows }
    }

    fn ends(&self, row: u64, column: u64) -> Option<[u32; 2]> {
        let is_inside = (1..=self.rows).contains(&row) && (1..=self.columns).contains(&column);
        is_inside.then(|| [row as u32 - 1, (self.first_column() + column) as u32 - 1])
    }

    /// Says whether every entry was plain and in range. If not, the serial reader finds the line to blame.
    fn read_in_parallel(&self, builder: &mut GraphBuilder) -> bool {
        let body = &builder.source.text()[builder.source.offset_of(self.size_line) + self.size_line.len()..];
        let pairs =
            (self.value_words < 2).then(|| integers::parse::<u32>(body, Delimiter::Spaces, self.value_words == 1, ""));
        let Some(mut pairs) = pairs.flatten() else { return false };
        let number = |ends: &mut [u32; 2]| self.ends(ends[0].into(), ends[1].into()).map(|nodes| *ends = nodes);
        let is_inside = pairs.ends.iter_mut().try_for_each(number).is_some();
        if is_inside {
            (builder.edges, builder.weights) = (pairs.ends, pairs.weights);
        }
        is_inside
    }

    fn read_entry(&self, builder: &mut GraphBuilder, line: &str) -> Result<()> {
        let (source, mut words) = (builder.source, line.split_ascii_whitespace());
        let (row, column) =
            (source.integer(line, words.next(), "a row")?, source.integer(line, words.next(), "a column")?);
        let outside = || {
            format!("({row}, {column}) is outside the {} by {} matrix, which counts from 1", self.rows, self.columns)
        };
        builder.add_edge(self.ends(row, column).ok_or_else(|| source.error(line, outside()))?);
        for _ in 0..self.value_words {
            let value = words
                .next()
                .ok_or_else(|| source.error(line, "the entry has no value, and the banner does not say pattern"))?;
            // Fortran writes the exponent of a double with a D.
            builder.weigh_last(&value.replace(['D', 'd'], "e"), source.offset_of(line))?;
        }
        source.expect_end(line, words.next())
    }

    /// Dense values come column by column, and only from the diagonal down if the matrix is symmetric.
    fn read_array<'a>(&self, builder: &mut GraphBuilder, lines: impl Iterator<Item = &'a str>) -> Result<()> {
        let source = builder.source;
        let first_row = |column: u64| match self.symmetry {
            Symmetry::General => 1,
            Symmetry::Symmetric => column,
            Symmetry::Skew => column + 1,
        };
        let mut places = (1..=self.columns)
            .flat_map(|column| (first_row(column)..=self.rows).filter_map(move |row| self.ends(row, column)));
        let mut words = lines.flat_map(str::split_ascii_whitespace);
        while let Some(real) = words.next() {
            let ends =
                places.next().ok_or_else(|| source.error(real, "there are more values than the matrix holds"))?;
            let imaginary = if self.value_words == 2 { words.next() } else { None };
            if [real].into_iter().chain(imaginary).any(|part| parse_number(part) != Some(0.0)) {
                builder.add_edge(ends);
                builder.weigh_last(real, source.offset_of(real))?;
            }
        }
        places.next().map_or(Ok(()), |_| Err(source.fault("the file ends before the matrix is full")))
    }
}

pub(in crate::io) fn write(export: &mut Export, out: &mut dyn Write) -> io::Result<()> {
    export.note_numbering(1);
    let graph = export.graph;
    let field = if graph.weights().is_some() { "real" } else { "pattern" };
    let symmetry = if graph.is_directed() { "general" } else { "symmetric" };
    writeln!(out, "%%MatrixMarket matrix coordinate {field} {symmetry}")?;
    if graph.lengths().is_some() {
        writeln!(out, "{LENGTHS}")?;
    }
    writeln!(out, "{0} {0} {1}", graph.node_count(), graph.edge_count())?;
    write_rows(out, graph.edge_count(), |edge, text| {
        let [source, target] = graph.edges()[edge].map(|node| node + 1);
        let [row, column] = if graph.is_directed() || source >= target { [source, target] } else { [target, source] };
        match graph.weight_text(edge) {
            Some(weight) => push!(text, "{row} {column} {weight}\n"),
            None => push!(text, "{row} {column}\n"),
        }
    })
}
