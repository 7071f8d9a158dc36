//! Reading text as a table of edges.

use super::body::skipped_note;
use super::header::{self, EdgeHeader};
use super::integers::{self, Pairs};
use super::text_table::TextTable;
use crate::io::numbering::{self, IntegerId};
use crate::io::table::roles::Roles;
use crate::io::table::{self, Delimiter, PartReader, Row, TableReader};
use crate::io::words::direction_of;
use crate::io::{Format, GraphBuilder, Origin, push};
use crate::message::Message;
use crate::{Column, Result};

/// Reads a table of edges, and returns the format that it turned out to have.
pub(in crate::io) fn read_edges(builder: &mut GraphBuilder) -> Result<Format> {
    let (source, options) = (builder.source, builder.options);
    let delimiter = options.delimiter.or((options.format == Some(Format::Tsv)).then_some('\t'));
    let mut text = TextTable::find(source, &EdgeHeader(options), options.header, delimiter)?;
    if source.text().trim().is_empty() {
        return Err(source.fault("the file is empty"));
    }
    table::read_edges(builder, &mut text)?;
    let is_list = text.is_spaced() || (text.delimiter == Delimiter::Byte(b'\t') && text.header.is_none());
    Ok(if is_list { Format::EdgeList } else { Format::Csv })
}

impl<'a> TableReader<'a> for TextTable<'a> {
    fn scan(&self, _: &[usize], mut visit: impl FnMut(&Row) -> Result<()>) -> Result<Vec<Message>> {
        self.for_each_row(|row| visit(row))
    }

    fn scan_parts<R: PartReader>(
        &self,
        _: &[usize],
        reader: &R,
        take: impl FnMut(Vec<R::Part>) -> Result<()>,
    ) -> Result<Vec<Message>> {
        self.for_each_part(reader, take)
    }

    fn typed_column(&self, _: usize) -> Option<&Column> {
        None
    }

    fn find_header(&mut self, builder: &mut GraphBuilder<impl Origin>, is_matrix: bool) -> Result<()> {
        match self.header {
            None if is_matrix => self.take_header(),
            None if builder.options.header.is_none() => header::resolve(builder, self)?,
            _ => {}
        }
        Ok(())
    }

    fn read_integers(&self, builder: &mut GraphBuilder<impl Origin>, roles: &Roles) -> Result<bool> {
        fn keep(builder: &mut GraphBuilder<impl Origin>, table: &TextTable, pairs: Pairs<impl IntegerId>) {
            builder.weights = pairs.weights;
            builder.notes.messages.extend(table.title_note.clone());
            builder.notes.messages.extend((pairs.comments > 0).then(|| skipped_note(pairs.comments, "comment line")));
            numbering::set_edges(builder, pairs.ends);
        }
        let direction = roles.direction.filter(|&column| column + 1 == self.width());
        let width = self.width() - usize::from(direction.is_some());
        // A third column of lengths is the weight if every row has one, which this parser requires anyway.
        let is_length = width == 3 && self.name(2) == "length" && builder.options.weight.is_none();
        let weighted = roles.weight == Some(2) || roles.has_times || (is_length && !builder.options.no_weights);
        // It also takes every line that starts with `#` for a comment.
        let has_hashtags = self.column(0).any(|id| id.starts_with(['#', '%']));
        let last = direction.and_then(|column| self.column(column).next()).unwrap_or_default();
        if roles.ends != [0, 1] || width != 2 + usize::from(weighted) || roles.prefixes.is_some() || has_hashtags {
            return Ok(false);
        } else if let Some(pairs) = integers::parse::<u32>(self.body, self.delimiter, weighted, last) {
            keep(builder, self, pairs);
        } else if let Some(pairs) = integers::parse::<u64>(self.body, self.delimiter, weighted, last) {
            keep(builder, self, pairs);
        } else {
            return Ok(false);
        }
        builder.directed = direction_of(last).or(builder.directed);
        if roles.has_times {
            let (field, mut cell) = (builder.edge_attributes.add("time"), String::new());
            for (edge, time) in (0..).zip(std::mem::take(&mut builder.weights)) {
                cell.clear();
                // Whole numbers print several times as fast.
                match time.fract() == 0.0 {
                    true => push!(&mut cell, "{}", time as i128),
                    false => push!(&mut cell, "{time}"),
                }
                builder.edge_attributes.set(field, edge, &cell, 0)?;
            }
        } else {
            builder.notes.weight_column = weighted.then(|| self.name(2));
        }
        Ok(true)
    }
}
