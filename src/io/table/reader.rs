//! What the rules need of a table, whether it is text or typed.

use std::ops::DerefMut;

use super::roles::Roles;
use super::{Preview, Row};
use crate::graph::FileType;
use crate::io::attributes::AttributeBuilder;
use crate::io::{GraphBuilder, Origin};
use crate::message::Message;
use crate::{Column, Result};

/// So many parts of a table are read side by side, and then taken before the next are begun.
pub(crate) const PARTS_PER_ROUND: usize = 64;

/// What a thread makes of consecutive rows. The parts are taken in order, up to the first row that fails.
pub(crate) trait PartReader: Sync {
    type Part: Send;

    fn empty_part(&self) -> Self::Part;

    fn read_row(&self, part: &mut Self::Part, row: &Row) -> Result<()>;
}

/// Hands over the parts of a round, each of which comes with how its reading ended, and returns the first error.
pub(crate) fn take_round<P>(
    round: impl IntoIterator<Item = (P, Result<()>)>,
    take: &mut impl FnMut(Vec<P>) -> Result<()>,
) -> Result<()> {
    let mut parts = Vec::new();
    let outcome = round.into_iter().try_for_each(|(part, outcome)| {
        parts.push(part);
        outcome
    });
    take(parts).and(outcome)
}

/// A [`Preview`], and the rest of its table.
pub(crate) trait TableReader<'a>: DerefMut<Target = Preview<'a>> {
    /// Calls `visit` with each row, and returns notes on what was skipped. Only `columns` need have their cells.
    fn scan(&self, columns: &[usize], visit: impl FnMut(&Row) -> Result<()>) -> Result<Vec<Message>>;

    /// As [`scan`](Self::scan), on many threads.
    fn scan_parts<R: PartReader>(
        &self,
        columns: &[usize],
        reader: &R,
        take: impl FnMut(Vec<R::Part>) -> Result<()>,
    ) -> Result<Vec<Message>>;

    /// A whole column, if the table is typed and the column is loaded.
    fn typed_column(&self, column: usize) -> Option<&Column>;

    /// The type that a sampled column has in its file.
    fn file_type(&self, _column: usize) -> Option<FileType> {
        None
    }

    /// Reads these columns of a typed table, side by side.
    fn load(&self, _columns: &[usize]) -> Result<()> {
        Ok(())
    }

    /// Whether a column is to become an attribute if it has no other role.
    fn keeps(&self, _column: usize) -> bool {
        true
    }

    /// Reads the edges in parallel if their ends are plain integers, and says whether it did.
    fn read_integers(&self, builder: &mut GraphBuilder<impl Origin>, roles: &Roles) -> Result<bool>;

    /// Decides whether the first row of a table of edges is a header. Typed tables always have one.
    fn find_header(&mut self, _builder: &mut GraphBuilder<impl Origin>, _is_matrix: bool) -> Result<()> {
        Ok(())
    }

    /// Adds a field for each named column, and returns each column with its field. Typed columns fill theirs at once.
    fn add_fields(
        &self,
        attributes: &mut AttributeBuilder,
        columns: impl Iterator<Item = (usize, String)>,
    ) -> Result<Vec<(usize, usize)>> {
        let columns: Vec<_> = columns.filter(|&(column, _)| self.keeps(column)).collect();
        self.load(&Vec::from_iter(columns.iter().map(|&(column, _)| column)))?;
        let add = |(column, name): (usize, String)| {
            let field = attributes.add(&name);
            if let Some(cells) = self.typed_column(column) {
                attributes.fill(field, cells);
            }
            (column, field)
        };
        Ok(columns.into_iter().map(add).collect())
    }
}
