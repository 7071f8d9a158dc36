//! Writing a file so that it is either whole or untouched.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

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
pub(super) fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    replace(path, |file| write_compressed(path, &mut BufWriter::new(file), write))
        .map_err(|error| Error::io(path, error))
}

/// Fills `out` as a file at `path` would be.
pub(super) fn write_compressed(
    path: &Path,
    out: &mut dyn Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    match Compression::of(path) {
        None => write(out)?,
        Some(Compression::Gzip) => {
            let mut gzip = flate2::write::GzEncoder::new(&mut *out, flate2::Compression::default());
            write(&mut gzip)?;
            gzip.finish()?;
        }
        Some(Compression::Zstd) => {
            let mut zstd = zstd::Encoder::new(&mut *out, zstd::DEFAULT_COMPRESSION_LEVEL)?;
            zstd.include_checksum(true)?;
            write(&mut zstd)?;
            zstd.finish()?;
        }
    }
    out.flush()
}

/// The temporary files that are being filled.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// For a program that is about to end without unwinding. No file is begun while the result is held.
#[cfg(feature = "cli")]
pub(crate) fn discard_unfinished_files() -> impl Drop {
    let paths = UNFINISHED.lock();
    paths.iter().for_each(|path| drop(fs::remove_file(path)));
    paths
}

/// A file that is to take the place of `path`.
struct Replacement {
    path: PathBuf,
    temporary: PathBuf,
    file: File,
}

impl Replacement {
    /// There is none for a pipe or a device, which must not be renamed over.
    fn begin(path: &Path) -> io::Result<Option<Self>> {
        let old = match fs::metadata(path) {
            Ok(old) if !old.is_file() => return Ok(None),
            // Renaming would pay no heed to the file's own permissions.
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
            }
            Ok(old) => Some(File::options().write(true).open(path).map(|_| old)?),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        // Through a symbolic link, so that the link stays one.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let (folder, mut unfinished) = (path.parent().unwrap_or(Path::new("")), UNFINISHED.lock());
        // Opened here because `tempfile` would make the file private and put its own name in the errors.
        let made = tempfile::Builder::new().prefix(".springfield-").make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            made.as_file().set_permissions(old.permissions())?;
        }
        let (file, temporary) = made.keep()?;
        unfinished.push(temporary.clone());
        Ok(Some(Self { path, temporary, file }))
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        // After the rename there is nothing to remove.
        fs::remove_file(&self.temporary).ok();
        UNFINISHED.lock().retain(|path| *path != self.temporary);
    }
}

/// Fails as writing to `path` would, short of a full disk, and changes nothing.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    Replacement::begin(path).map(drop).map_err(|error| Error::io(path, error))
}

fn replace(path: &Path, fill: impl FnOnce(&File) -> io::Result<()>) -> io::Result<()> {
    let Some(new) = Replacement::begin(path)? else { return fill(&File::options().write(true).open(path)?) };
    fill(&new.file)?;
    new.file.sync_data()?;
    fs::rename(&new.temporary, &new.path)
}
