//! The limit on what a binary format, which compresses and encodes its cells, may expand to.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use super::input::MAX_DECOMPRESSION_RATIO;
use crate::{Error, Result};

const FLOOR: u64 = 256 << 20;

/// The bytes that all threads together may decompress and decode.
pub(super) struct ExpansionLimit {
    pub path: PathBuf,
    limit: u64,
    spent: AtomicU64,
}

impl ExpansionLimit {
    /// For a file of this many bytes.
    pub(super) fn new(path: &Path, bytes: usize) -> Self {
        let limit = (bytes as u64).saturating_mul(MAX_DECOMPRESSION_RATIO).saturating_add(FLOOR);
        Self { path: path.to_owned(), limit, spent: AtomicU64::new(0) }
    }

    /// Accounts for memory that a reader is about to take.
    pub(super) fn spend(&self, bytes: usize) -> Result<()> {
        let add = |spent: u64| spent.saturating_add(bytes as u64);
        let (Ok(before) | Err(before)) =
            self.spent.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |it| Some(add(it)));
        let what = || format!("the data that {} expands to, in bytes,", self.path.display());
        if add(before) > self.limit { Err(Error::too_large(what(), add(before), self.limit)) } else { Ok(()) }
    }
}

pub(super) fn damaged(path: &Path, cause: impl Display) -> Error {
    Error::parse(path, None, format!("the file is damaged or cut short ({cause})"))
}

/// Calls another library's decoder, which may panic on damage that the checks before it have missed.
#[cfg_attr(not(any(feature = "arrow", feature = "xlsx")), expect(dead_code))]
pub(super) fn decode<T, E: Display>(path: &Path, call: impl FnOnce() -> Result<T, E>) -> Result<T> {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(result) => result.map_err(|error| damaged(path, error)),
        Err(_) => Err(damaged(path, "its parts contradict each other")),
    }
}
