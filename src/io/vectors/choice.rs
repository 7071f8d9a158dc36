//! Which columns of a table are the coordinates of its vectors.

use crate::Result;
use crate::io::table::ColumnKind;
use crate::io::table::by_rows::is_unnamed;
use crate::io::table::names::is_annotation;
use crate::io::table::roles::position_of;
use crate::io::words::{is_among, words};
use crate::io::{Origin, ReadOptions, counted};
use crate::message::{Message, message, option};

/// What tells a column of vectors from other lists of numbers, such as tokens.
const VECTOR_WORDS: &str = "embedding embeddings emb vector vectors vec features";

pub(super) enum Choice {
    /// One column that has a whole vector in each cell.
    Lists(usize),
    /// A column for each coordinate.
    Numbers(Vec<usize>),
}

impl Choice {
    /// The columns that the options name, or else the column of lists, or else the numeric ones.
    pub(super) fn new(
        source: &impl Origin,
        names: &[impl AsRef<str>],
        kinds: &[ColumnKind],
        options: &ReadOptions,
        notes: &mut Vec<Message>,
    ) -> Result<Self> {
        let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
        if !options.vector_columns.is_empty() {
            return Self::asked(source, &names, kinds, &options.vector_columns);
        }
        let of_kind = |kind| (0..names.len()).filter(move |&column| kinds[column] == kind);
        let advice = option("vector_columns");
        let mut lists: Vec<usize> = of_kind(ColumnKind::Vectors).collect();
        let is_named = |&column: &usize| words(names[column]).iter().any(|word| is_among(VECTOR_WORDS, word));
        if lists.iter().any(is_named) {
            lists.retain(is_named);
        }
        if let [column] = lists[..] {
            notes.push(format!("the vectors are the column {:?}", names[column]).into());
            return Ok(Self::Lists(column));
        } else if !lists.is_empty() {
            let lists = listed(&names, &lists);
            return Err(source.fault(message!("the vectors could be any of {lists}; name one with {}", advice)));
        }
        let is_unread = |&column: &usize| {
            kinds[column] != ColumnKind::Numbers
                && words(names[column]).last().is_some_and(|word| is_among(VECTOR_WORDS, word))
        };
        if let Some(name) = (0..names.len()).find(is_unread).map(|column| names[column]) {
            return Err(source.fault(message!(
                "{name:?} does not hold lists of numbers such as [0.1, 0.2]; save it so, or name other columns with {}",
                advice
            )));
        }
        // Beside `x`, `y` is a coordinate. Beside anything else it is what a model is to predict.
        let has_x = names.iter().any(|name| name.eq_ignore_ascii_case("x"));
        let is_other =
            |name: &str| is_unnamed(name) || is_annotation(name) || (name.eq_ignore_ascii_case("y") && !has_x);
        let (others, taken): (Vec<_>, Vec<_>) = of_kind(ColumnKind::Numbers).partition(|&at| is_other(names[at]));
        if taken.is_empty() {
            let all = listed(&names, &Vec::from_iter(0..names.len()));
            return Err(
                source.fault(message!("none of the columns {all} seems to hold vectors; name them with {}", advice))
            );
        }
        let others: Vec<usize> = others.into_iter().filter(|&column| !is_unnamed(names[column])).collect();
        let but = if others.is_empty() { String::new() } else { format!(", and not {}", listed(&names, &others)) };
        let (count, list) = (counted(taken.len(), "numeric column"), listed(&names, &taken));
        notes.push(message!("the vectors are the {count} {list}{but}; {} names others", advice));
        Ok(Self::Numbers(taken))
    }

    fn asked(source: &impl Origin, names: &[&str], kinds: &[ColumnKind], asked: &[String]) -> Result<Self> {
        let mut columns = Vec::new();
        for name in asked {
            let found = matching(names, name);
            if found.is_empty() {
                let all = listed(names, &Vec::from_iter(0..names.len()));
                return Err(
                    source.fault(message!("{} names {name:?}, but the columns are {all}", option("vector_columns")))
                );
            }
            let new: Vec<usize> = found.into_iter().filter(|column| !columns.contains(column)).collect();
            columns.extend(new);
        }
        match (&columns[..], columns.iter().find(|&&column| kinds[column] != ColumnKind::Numbers)) {
            (_, None) => Ok(Self::Numbers(columns)),
            (&[column], _) if kinds[column] == ColumnKind::Vectors => Ok(Self::Lists(column)),
            (_, Some(&column)) => Err(source.fault(format!(
                "the vectors are either one column of lists or columns of numbers, and {:?} holds {}",
                names[column],
                kinds[column].nested().unwrap_or("text")
            ))),
        }
    }

    /// The other columns of a table of this `width`.
    pub(super) fn others(&self, width: usize) -> Vec<usize> {
        let mut is_other = vec![true; width];
        self.columns().iter().for_each(|&column| is_other[column] = false);
        (0..width).filter(|&column| is_other[column]).collect()
    }

    pub(super) fn columns(&self) -> &[usize] {
        match self {
            Self::Lists(column) => std::slice::from_ref(column),
            Self::Numbers(columns) => columns,
        }
    }
}

/// The columns that a name, a position, `start*` or `first..last` stands for.
fn matching(names: &[&str], pattern: &str) -> Vec<usize> {
    if let Some(column) = names.iter().position(|&name| name == pattern) {
        vec![column]
    } else if let Some(start) = pattern.strip_suffix('*').map(str::to_lowercase) {
        (0..names.len()).filter(|&column| names[column].to_lowercase().starts_with(&start)).collect()
    } else if let Some((first, last)) = pattern.split_once("..") {
        position_of(names, first).zip(position_of(names, last)).map_or(Vec::new(), |(a, b)| (a..=b).collect())
    } else {
        position_of(names, pattern).into_iter().collect()
    }
}

/// The names of these columns, without the middle of a long list.
fn listed(names: &[&str], columns: &[usize]) -> String {
    let join = |columns: &[usize]| Vec::from_iter(columns.iter().map(|&at| format!("{:?}", names[at]))).join(", ");
    match columns.len() {
        ..=12 => join(columns),
        count => format!("{} ... {}", join(&columns[..3]), join(&columns[count - 3..])),
    }
}
