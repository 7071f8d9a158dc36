//! The text of word2vec, fastText and GloVe: a word and its numbers on each line, with no quotes or comments.

use crate::io::attributes::why_not_number;
use crate::io::matrix::Matrix;
use crate::io::sparse_cells::parse_single;
use crate::io::table::by_rows::{RowTable, default_name};
use crate::io::table::cells::{are_counting, is_missing, is_number};
use crate::io::{ReadOptions, Source, counted, excerpt};
use crate::message::Message;
use crate::{Column, Result};

pub(super) struct WordVectors {
    /// The number of words, if a first line states it.
    declared: Option<usize>,
    dimensions: usize,
}

impl WordVectors {
    /// The shape of the file, if it starts as word vectors do and no option says that it is a table.
    pub(super) fn find(source: &Source, options: &ReadOptions) -> Option<Self> {
        let is_table = options.header == Some(true)
            || options.delimiter.is_some_and(|delimiter| delimiter != ' ')
            || !options.vector_columns.is_empty();
        let mut lines = source.lines(&[]);
        let (word, rest) = lines.next().filter(|_| !is_table)?.split_once(' ')?;
        let count = |numbers: &str| {
            let are_numbers = numbers.split(' ').all(|number| parse_single(number).is_some());
            Some(numbers.split(' ').count()).filter(|&count| are_numbers && count > 1)
        };
        if let (Ok(words), Ok(dimensions)) = (word.parse::<usize>(), rest.parse::<usize>()) {
            let fits = count(lines.next()?.split_once(' ')?.1)? == dimensions;
            return fits.then_some(Self { declared: Some(words), dimensions });
        }
        let is_word = !(is_number(word) || is_missing(word) || word.starts_with(['#', '%', '"']));
        let dimensions = count(rest).filter(|_| is_word && !are_counting(rest.split(' ')))?;
        Some(Self { declared: None, dimensions })
    }

    /// The vectors, and the words as their labels.
    pub(super) fn read(&self, source: &Source, center: bool, notes: &mut Vec<Message>) -> Result<(Matrix, RowTable)> {
        let (mut words, mut values, dimensions) = (Vec::new(), Vec::new(), self.dimensions);
        for line in source.lines(&[]).skip(usize::from(self.declared.is_some())) {
            // A few of GloVe's words have spaces.
            let parts: Vec<&str> = line.rsplitn(dimensions + 1, ' ').collect();
            let has_more = |word: &str| word.rsplit_once(' ').is_some_and(|(_, last)| is_number(last));
            let Some(&word) = parts.get(dimensions).filter(|word| !has_more(word)) else {
                return Err(source.error(line, format!("the line is not a word and {dimensions} numbers")));
            };
            words.push(word);
            for &part in parts[..dimensions].iter().rev() {
                let reason = || format!("the vector has {}, which {}", excerpt(part), why_not_number(part));
                values.push(parse_single(part).ok_or_else(|| source.error(line, reason()))?);
            }
        }
        let rows = words.len();
        if let Some(declared) = self.declared.filter(|&declared| declared != rows) {
            notes.push(format!("the first line declares {}, and there are {rows}", counted(declared, "word")).into());
        }
        let table = RowTable { columns: vec![(default_name(0, 1), Column::from_text(words))], rows };
        Ok((Matrix::of_doubles(source.path, &[values], dimensions, center)?, table))
    }
}
