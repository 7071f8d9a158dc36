//! Writing a summary in each of its forms.

use std::io::{self, Write, stdout};
use std::path::Path;

use serde::Serialize;

use super::options::{SummaryFormat, SummaryOptions};
use super::{table, text};
use crate::analytics::{GraphSummary, Groups};
use crate::io::{Files, write_table};
use crate::{Column, Error, Graph, Result};

#[derive(Serialize)]
struct Json<'s> {
    #[serde(flatten)]
    figures: Option<&'s GraphSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<&'s str>,
    #[serde(flatten)]
    groups: Option<&'s Groups>,
}

/// `groups` is the column that the options name.
pub(in crate::scene) fn write(
    files: &Files,
    path: &Path,
    options: &SummaryOptions,
    (graph, groups): (&Graph, Option<&Column>),
    figures: Option<&GraphSummary>,
) -> Result<()> {
    let groups = groups.map(|column| Groups::of(graph, column, options.leaders)).transpose()?;
    let (format, by, groups) = (options.format(path)?, options.by.as_deref(), groups.as_ref());
    let table =
        groups.map(table::of_groups).or_else(|| figures.map(table::of_figures)).transpose()?.unwrap_or_default();
    let write = |out: &mut dyn Write| -> io::Result<()> {
        match format {
            SummaryFormat::Csv => write_table(out, &table, ','),
            SummaryFormat::Tsv => write_table(out, &table, '\t'),
            SummaryFormat::Json => writeln!(out, "{}", serde_json::to_string_pretty(&Json { figures, by, groups })?),
            SummaryFormat::Text => {
                let parts = [figures.map(text::of_figures), by.zip(groups).map(|(by, it)| text::of_groups(by, it))];
                out.write_all(parts.into_iter().flatten().collect::<Vec<_>>().join("\n").as_bytes())
            }
        }
    };
    match path == Path::new("-") {
        true => write(&mut stdout().lock()).map_err(|error| Error::io("standard output".as_ref(), error)),
        false => files.write(path, write),
    }
}
