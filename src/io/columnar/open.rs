//! Opening one columnar file, or a folder of them as Spark, Dask and pyarrow write it.

use std::fs;
use std::path::{Path, PathBuf};

use arrow_schema::DataType;
use rayon::prelude::*;

use super::frame::Frame;
use super::ipc::IpcFile;
use super::part::Part;
use super::schema::{Leaf, Values, leaves};
use crate::io::Format;
use crate::io::expansion::{ExpansionLimit, damaged};
use crate::io::input::Data;
use crate::io::source::MAX_DEPTH;
use crate::{Error, Result};

/// What a folder is called for the rows that have no value in its column.
const NO_PARTITION: &str = "__HIVE_DEFAULT_PARTITION__";

pub(in crate::io) fn open_file(data: Data, format: Format) -> Result<Frame> {
    let limit = ExpansionLimit::new(&data.path, data.stored_len);
    Frame::new(vec![open_part(data, format, &limit)?], limit)
}

fn open_part(data: Data, format: Format, limit: &ExpansionLimit) -> Result<(Box<dyn Part>, Vec<Leaf>)> {
    let part: Box<dyn Part> = match (format.missing_feature(), format) {
        (Some(reason), _) => return Err(data.fault(reason)),
        #[cfg(feature = "parquet")]
        (_, Format::Parquet) => Box::new(super::parquet::ParquetFile::open(data)?),
        _ => Box::new(IpcFile::open(data, limit)?),
    };
    let leaves = leaves(part.schema());
    Ok((part, leaves))
}

/// The table of all Parquet and Arrow files under `folder`, in the order of their names.
pub(in crate::io) fn open_folder(folder: &Path) -> Result<(Format, Frame)> {
    let refuse = |reason: &str| Error::parse(folder, None, reason);
    if folder.join("_delta_log").exists() {
        return Err(refuse("this is a Delta table, whose files include deleted rows; export it as Parquet"));
    }
    let (mut paths, mut files) = (Vec::new(), Vec::new());
    list(folder, 0, &mut paths)?;
    paths.sort_by_cached_key(|path| natural_order(path));
    for path in paths {
        let data = Data::open(&path)?;
        match data.binary_format()?.filter(|format| format.is_columnar()) {
            Some(format) => files.push((data, format)),
            None if Format::of_extension(&path).is_some_and(Format::is_columnar) => {
                return Err(damaged(&path, "it does not start as its format does"));
            }
            None => {}
        }
    }
    let Some(&(_, format)) = files.first() else {
        return Err(refuse("this is a folder, and it has no Parquet or Arrow files; name a file in it"));
    };
    let limit = ExpansionLimit::new(folder, files.iter().map(|(data, _)| data.stored_len).sum());
    let mut parts: Vec<_> =
        files.into_par_iter().map(|(data, format)| open_part(data, format, &limit)).collect::<Result<_>>()?;
    // Parts may lack columns that were added later, but a folder of nodes and edges is not one table.
    let has = |leaves: &[Leaf], wanted: &Leaf| leaves.iter().any(|leaf| leaf.name == wanted.name);
    let is_within = |one: &[Leaf], other: &[Leaf]| {
        one.iter().enumerate().all(|(at, leaf)| has(&other[at.min(other.len())..], leaf) || has(other, leaf))
    };
    let (widest, all) = parts.iter().rev().max_by_key(|(_, leaves)| leaves.len()).unwrap_or(&parts[0]);
    if let Some((part, _)) = parts.iter().find(|(_, leaves)| !is_within(leaves, all)) {
        let [one, other] = [widest, part].map(|part| part.path().strip_prefix(folder).unwrap_or(part.path()).display());
        return Err(refuse(&format!(
            "{one} and {other} have different columns, so they are not one table; name a file"
        )));
    }
    for (part, leaves) in &mut parts {
        let constants = partitions(part.path().strip_prefix(folder).unwrap_or(part.path()));
        let new: Vec<Leaf> = constants.filter(|leaf| !has(leaves, leaf)).collect();
        leaves.extend(new);
    }
    Ok((format, Frame::new(parts, limit)?))
}

/// The files under `folder`, but for those whose name marks them as bookkeeping.
fn list(folder: &Path, depth: usize, paths: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(folder).map_err(|error| Error::io(folder, error))? {
        let entry = entry.map_err(|error| Error::io(folder, error))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with('.') || (name.starts_with('_') && !name.contains('=')) {
            continue;
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) && depth < MAX_DEPTH {
            list(&entry.path(), depth + 1, paths)?;
        } else if entry.path().is_file() {
            paths.push(entry.path());
        }
    }
    Ok(())
}

/// A key by which `part.2` comes before `part.10`.
fn natural_order(path: &Path) -> (Vec<(usize, Vec<u8>)>, PathBuf) {
    let runs = path.as_os_str().as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    (runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect(), path.to_owned())
}

/// The columns that folders such as `year=2024` stand for.
fn partitions(file: &Path) -> impl Iterator<Item = Leaf> {
    file.parent().into_iter().flat_map(Path::iter).filter_map(|folder| {
        let (name, cell) = folder.to_str()?.split_once('=')?;
        let cell = Some(unescape(cell)).filter(|cell| cell != NO_PARTITION);
        let data_type = match &cell {
            None => DataType::Null,
            Some(cell) if cell.parse::<i64>().is_ok_and(|number| number.to_string() == *cell) => DataType::Int64,
            Some(_) => DataType::Utf8,
        };
        Some(Leaf { name: unescape(name), data_type, values: Values::Constant(cell) })
    })
}

/// Undoes `%20` and the like.
fn unescape(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for part in parts {
        let escaped =
            part.split_at_checked(2).and_then(|(code, rest)| Some((u8::from_str_radix(code, 16).ok()?, rest)));
        let (byte, rest) = escaped.unwrap_or((b'%', part));
        bytes.push(byte);
        bytes.extend(rest.bytes());
    }
    String::from_utf8_lossy(&bytes).into()
}
