//! Adjacency lists: a node, perhaps a colon, and its neighbours on each line.

use crate::Result;
use crate::io::csv::Rows;
use crate::io::table::{Delimiter, Row};
use crate::io::{GraphBuilder, numbering};

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    let source = builder.source;
    let is_between_ids = |delimiter: &u8| {
        let has_colon = source.lines(&['#', '%']).next().is_some_and(|line| line.contains(": "));
        !has_colon && source.lines(&['#', '%']).take(100).any(|line| line.contains(char::from(*delimiter)))
    };
    let delimiter = [b';', b','].into_iter().find(is_between_ids).map_or(Delimiter::Spaces, Delimiter::Byte);
    let (mut rows, mut row) = (Rows::new(source, source.text(), delimiter), Row::default());
    while rows.next_into(&mut row)? {
        let id = row.cell(0).strip_suffix(':').unwrap_or(row.cell(0));
        if id.is_empty() {
            return Err(source.error(row.text, "the line does not start with a node"));
        }
        let node = builder.names.intern(id);
        let neighbors = row.cells[1..].iter().map(|cell| cell.trim_end_matches(','));
        for neighbor in neighbors.filter(|&cell| !cell.is_empty() && cell != ":") {
            let ends = [node, builder.names.intern(neighbor)];
            builder.add_edge(ends);
        }
    }
    numbering::number_in_order(builder);
    Ok(())
}
