//! Telling text from the binary formats, and opening those.

use std::path::Path;

#[cfg(feature = "arrow")]
use super::columnar;
use super::input::Data;
#[cfg(feature = "npz")]
use super::npz::Npz;
use super::table::ColumnSource;
#[cfg(feature = "xlsx")]
use super::workbook::Workbook;
use super::{Files, Format, ReadOptions};
use crate::message::{message, option};
use crate::{Error, Result};

/// An input of which only the outer form is known.
pub(super) enum Container {
    Text(Vec<u8>),
    Npy(Data),
    #[cfg(feature = "npz")]
    Npz(Npz),
    #[cfg(feature = "xlsx")]
    Workbook(Box<Workbook>),
    #[cfg_attr(not(feature = "arrow"), expect(dead_code))]
    Columns(Format, Box<dyn ColumnSource>),
}

impl Container {
    /// Opens a file, a folder of part files, or standard input for `-`. `format` overrides the content.
    pub(super) fn open(files: &Files, path: &Path, format: Option<Format>) -> Result<Self> {
        if *files != Files::Disk || !path.is_dir() || path == Path::new("-") {
            return Self::of(files.open(path)?, format);
        }
        #[cfg(feature = "arrow")]
        return columnar::open_folder(path).map(|(format, frame)| Self::Columns(format, Box::new(frame)));
        #[cfg(not(feature = "arrow"))]
        Err(Error::parse(
            path,
            None,
            format!("it is a folder; {}", Format::Parquet.missing_feature().unwrap_or_default()),
        ))
    }

    pub(super) fn of(data: Data, format: Option<Format>) -> Result<Self> {
        let format = format.map_or_else(|| data.binary_format(), |format| Ok(Some(format)))?;
        if let Some(reason) = format.and_then(Format::missing_feature) {
            return Err(data.fault(reason));
        }
        Ok(match format {
            Some(Format::Npy) => Self::Npy(data),
            #[cfg(feature = "npz")]
            Some(Format::Npz) => Self::Npz(Npz::open(data)?),
            #[cfg(feature = "xlsx")]
            Some(Format::Xlsx) => Self::Workbook(Box::new(Workbook::open(data)?)),
            #[cfg(feature = "arrow")]
            Some(format) if format.is_columnar() => Self::Columns(format, Box::new(columnar::open_file(data, format)?)),
            _ => Self::Text(data.into_bytes()?),
        })
    }

    /// Text counts as CSV.
    pub(super) fn format(&self) -> Format {
        match self {
            Self::Text(_) => Format::Csv,
            Self::Npy(_) => Format::Npy,
            #[cfg(feature = "npz")]
            Self::Npz(_) => Format::Npz,
            #[cfg(feature = "xlsx")]
            Self::Workbook(_) => Format::Xlsx,
            Self::Columns(format, _) => *format,
        }
    }

    /// Refuses an option that names a `sheet` of anything but a workbook.
    pub(super) fn check_sheet(&self, path: &Path, name: &'static str, sheet: &Option<String>) -> Result<()> {
        match self {
            #[cfg(feature = "xlsx")]
            Self::Workbook(_) => Ok(()),
            _ if sheet.is_none() => Ok(()),
            _ => Err(Error::parse(path, None, message!("this is no workbook, so {} does not apply", option(name)))),
        }
    }

    /// Refuses the options about the graph's own file that its form has no use for.
    pub(super) fn check_options(&self, path: &Path, options: &ReadOptions) -> Result<()> {
        self.check_sheet(path, "sheet", &options.sheet)?;
        if options.nodes.is_none() {
            self.check_sheet(path, "nodes_sheet", &options.nodes_sheet)?;
        }
        let unused = match self {
            Self::Text(_) => None,
            _ if options.delimiter.is_some() => Some("delimiter"),
            #[cfg(feature = "xlsx")]
            Self::Workbook(_) => None,
            _ => options.header.map(|_| "header"),
        };
        let refusal = |name| Error::parse(path, None, message!("this is not text, so {} does not apply", option(name)));
        unused.map_or(Ok(()), |name| Err(refusal(name)))
    }
}
