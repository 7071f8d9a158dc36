//! Where paths lead: to the disk, or to files in memory.

use std::collections::HashMap;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::input::Data;
use super::output::{write_atomically, write_compressed};
use crate::{Error, Result};

/// Clones share the files in memory.
#[derive(Clone, Default)]
pub(crate) enum Files {
    #[default]
    Disk,
    Memory(Arc<Mutex<HashMap<PathBuf, Arc<Vec<u8>>>>>),
}

impl Files {
    pub(crate) fn in_memory(files: impl IntoIterator<Item = (PathBuf, Vec<u8>)>) -> Self {
        Self::Memory(Arc::new(Mutex::new(files.into_iter().map(|(path, bytes)| (path, Arc::new(bytes))).collect())))
    }

    pub(super) fn has(&self, path: &Path) -> bool {
        match self {
            Self::Disk => path.is_file(),
            Self::Memory(files) => files.lock().contains_key(path),
        }
    }

    pub(super) fn open(&self, path: &Path) -> Result<Data> {
        let Self::Memory(files) = self else { return Data::open(path) };
        let bytes = files.lock().get(path).cloned().ok_or_else(|| Error::io(path, ErrorKind::NotFound.into()))?;
        Data::from_stream(&bytes[..], path)
    }

    /// The file is whole or untouched, and compressed if `path` ends in `.gz` or `.zst`.
    pub(crate) fn write(&self, path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let Self::Memory(files) = self else { return write_atomically(path, write) };
        let mut bytes = Vec::new();
        write_compressed(path, &mut bytes, write).map_err(|error| Error::io(path, error))?;
        files.lock().insert(path.to_owned(), Arc::new(bytes));
        Ok(())
    }

    /// Takes a file out of memory.
    pub(crate) fn take(&self, path: &Path) -> Option<Vec<u8>> {
        let Self::Memory(files) = self else { return None };
        files.lock().remove(path).map(Arc::unwrap_or_clone)
    }
}

impl PartialEq for Files {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Memory(own), Self::Memory(other)) => Arc::ptr_eq(own, other),
            _ => matches!((self, other), (Self::Disk, Self::Disk)),
        }
    }
}

impl std::fmt::Debug for Files {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(if *self == Self::Disk { "Disk" } else { "Memory" })
    }
}
