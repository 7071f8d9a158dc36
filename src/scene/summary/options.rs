//! What a summary holds, and in which form.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::io::Format;
use crate::{Error, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SummaryOptions {
    /// The column or the measure whose values are the groups.
    pub by: Option<String>,
    /// How many members of each group are named.
    pub leaders: usize,
    /// In place of the one that the extension names.
    pub format: Option<SummaryFormat>,
}

impl Default for SummaryOptions {
    fn default() -> Self {
        Self { by: None, leaders: 3, format: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum SummaryFormat {
    Text,
    Json,
    Csv,
    Tsv,
}

impl SummaryOptions {
    pub(crate) fn format(&self, path: &Path) -> Result<SummaryFormat> {
        match (self.format, Format::for_output(path)) {
            (Some(format), _) => Ok(format),
            _ if path == Path::new("-") => Ok(SummaryFormat::Text),
            (_, Ok(Format::EdgeList)) => Ok(SummaryFormat::Text),
            (_, Ok(Format::Json)) => Ok(SummaryFormat::Json),
            (_, Ok(Format::Csv)) => Ok(SummaryFormat::Csv),
            (_, Ok(Format::Tsv)) => Ok(SummaryFormat::Tsv),
            _ => Err(Error::invalid(
                "output",
                format!("{}: a summary must end in .txt, .json, .csv or .tsv", path.display()),
            )),
        }
    }

    /// A table has one kind of row, so that of the groups needs no figures of the whole graph.
    pub(crate) fn has_figures(&self, path: &Path) -> bool {
        self.by.is_none() || !matches!(self.format(path), Ok(SummaryFormat::Csv | SummaryFormat::Tsv))
    }
}
