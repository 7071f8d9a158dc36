//! Writing a file so that it is either whole or untouched.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) enum Compression {
    Gzip,
    Zstd,
}

impl Compression {
    /// `path` without the extension that names a compression.
    pub(super) fn strip(path: &Path) -> PathBuf {
        if Self::of(path).is_some() { path.with_extension("") } else { path.to_owned() }
    }

    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "gz" => Some(Self::Gzip),
            "zst" | "zstd" => Some(Self::Zstd),
            _ => None,
        }
    }
}

/// Fills a temporary file beside `path` and renames it, compressing if `path` ends in `.gz` or `.zst`.
pub(crate) fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path, |file| {
        let mut out = BufWriter::new(file);
        match Compression::of(path) {
            None => write(&mut out)?,
            Some(Compression::Gzip) => {
                let mut gzip = flate2::write::GzEncoder::new(&mut out, flate2::Compression::default());
                write(&mut gzip)?;
                gzip.finish()?;
            }
            Some(Compression::Zstd) => {
                let mut zstd = zstd::Encoder::new(&mut out, zstd::DEFAULT_COMPRESSION_LEVEL)?;
                zstd.include_checksum(true)?;
                write(&mut zstd)?;
                zstd.finish()?;
            }
        }
        out.flush()
    })
    .map_err(|error| Error::io(path, error))
}

fn replace(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device must not be renamed over.
        return fill(&File::options().write(true).open(path)?);
    }
    // Through a symbolic link, so that the link stays one.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().unwrap_or(Path::new(""));
    // Opened here because `tempfile` would make the file private and put its own name in the errors.
    let temporary = tempfile::Builder::new().prefix(".springfield-").make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    fill(temporary.as_file())?;
    temporary.as_file().sync_data()?;
    temporary.persist(&path).map(drop).map_err(|failure| failure.error)
}
