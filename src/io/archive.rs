//! The members of a zip archive, under the limit on expansion.

use std::io::{self, Read, Write};

use zip::ZipArchive;

use super::expansion::{ExpansionLimit, damaged};
use super::input::{Data, Seekable};
use crate::Result;

pub(super) struct Archive<'a> {
    data: &'a Data,
    zip: ZipArchive<io::BufReader<Box<dyn Seekable + 'a>>>,
}

impl<'a> Archive<'a> {
    pub(super) fn open(data: &'a Data) -> Result<Self> {
        let zip = ZipArchive::new(io::BufReader::new(data.reader()?)).map_err(|error| damaged(&data.path, error))?;
        Ok(Self { data, zip })
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.zip.file_names().map(|name| name.map(String::from).unwrap_or_default()).collect()
    }

    /// Decompresses a member into `out`, and stops at the size that the archive states for it.
    pub(super) fn copy(&mut self, index: usize, limit: &ExpansionLimit, out: &mut impl Write) -> Result<()> {
        let path = &self.data.path;
        let member = self.zip.by_index(index).map_err(|error| damaged(path, error))?;
        let size = member.size();
        limit.spend(size.try_into().unwrap_or(usize::MAX))?;
        match io::copy(&mut member.take(size + 1), out) {
            Ok(copied) if copied == size => Ok(()),
            Ok(_) => Err(damaged(path, "a member does not have the size that the archive states")),
            Err(error) => Err(damaged(path, error)),
        }
    }

    /// The start of a member.
    #[cfg(feature = "npz")]
    pub(super) fn head(&mut self, index: usize, count: usize) -> Result<(Vec<u8>, usize)> {
        let (path, mut bytes) = (&self.data.path, Vec::new());
        let member = self.zip.by_index(index).map_err(|error| damaged(path, error))?;
        let size = member.size().try_into().unwrap_or(usize::MAX);
        member.take(size.min(count) as u64).read_to_end(&mut bytes).map_err(|error| damaged(path, error))?;
        Ok((bytes, size))
    }
}
