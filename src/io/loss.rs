//! What a file holds that its replacement would not.
//!
//! Readers pass over comments, titles, styles, times and attributes of the whole graph. Comparing words finds all of
//! these in every format.

use std::path::Path;

use hashbrown::HashSet;

use super::Source;
use super::container::Container;
use super::table::ColumnSource;
use crate::Result;
use crate::graph::parse_number;

/// Words by which programs differ in writing the same graph as a document.
const SYNTAX: &str = "encoding utf standalone xmlns xsi xmlschema instance schemalocation xsd http https www org net w3 \
    viz meta creator lastmodifieddate networkx gephi mode static name id label int integer long float double string \
    boolean true false null nan type directed undirected multigraph graph links source target weight";

/// Which tokens of a file must be in its replacement.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Compared {
    /// Every value has a name there, so the words will do.
    Document,
    Table,
    /// Its numbers are to be replaced, but for those in its first line.
    Positions,
}

/// Words in lower case, and numbers in one spelling.
fn tokens(text: &str) -> impl Iterator<Item = (String, bool)> {
    let runs = text.split(|character: char| !character.is_alphanumeric() && character != '.');
    runs.flat_map(|run| match parse_number(run) {
        Some(number) => vec![(number.to_string(), true)],
        None => run.split('.').filter(|word| !word.is_empty()).map(|word| (word.to_lowercase(), false)).collect(),
    })
}

/// A line of the names of the columns, and then a line of cells for each that is read.
fn text_of(source: &dyn ColumnSource) -> Result<String> {
    let names = source.names();
    let plain: Vec<usize> = (0..names.len()).filter(|&column| source.kind(column).nested().is_none()).collect();
    let lines =
        source.read(&plain, source.row_count())?.into_iter().map(|column| Vec::from_iter(column.cells()).join(" "));
    Ok(Vec::from_iter([names.join(" ")].into_iter().chain(lines)).join("\n"))
}

/// The first token of the file at `path` that is not in `replacement`. A number may also be in `numbers`.
pub(crate) fn first_lost_token(
    path: &Path,
    encoding: Option<&str>,
    compared: Compared,
    [replacement, numbers]: [&str; 2],
) -> Result<Option<String>> {
    let syntax = if compared == Compared::Document { SYNTAX } else { "" };
    let numbers = tokens(numbers).filter(|(_, is_number)| *is_number);
    let kept: HashSet<String> = tokens(replacement).chain(tokens(syntax)).chain(numbers).map(|it| it.0).collect();
    let container = Container::open(&super::Files::Disk, path, None)?;
    let source = match &container {
        Container::Text(bytes) => Source::decode(path, bytes, encoding)?,
        Container::Columns(_, columns) => Source::new(path, text_of(&**columns)?.into(), None),
        _ => return Ok(Some("its format".to_owned())),
    };
    let counts = |line: usize, word: &str| match compared {
        Compared::Table => true,
        Compared::Positions if line == 0 => true,
        // GraphML's keys are numbered as `d0`.
        _ => {
            word.starts_with(char::is_alphabetic) && word.strip_prefix('d').is_none_or(|it| it.parse::<u32>().is_err())
        }
    };
    let all = source.text().lines().enumerate().flat_map(|(line, text)| tokens(text).map(move |it| (line, it.0)));
    Ok(all.filter(|(line, word)| counts(*line, word)).map(|it| it.1).find(|word| !kept.contains(word)))
}
