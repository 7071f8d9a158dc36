//! One of several equal parts of the sources, so that engines can divide a centrality's searches among them.

use std::ops::Range;

use crate::message::{message, option};
use crate::{Error, Result};

/// The sources whose terms a kernel adds in `f32`. Shares keep them together, so that they round as in the whole.
const TOGETHER: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Share {
    index: u32,
    count: u32,
}

impl Share {
    /// From the options `share_index` and `shares`. There is none for a job that searches from all of its sources.
    pub(super) fn new(index: u32, shares: Option<u32>) -> Result<Option<Self>> {
        match shares {
            None if index == 0 => Ok(None),
            None => {
                Err(Error::invalid("share_index", message!("it needs the number of shares ({})", option("shares"))))
            }
            Some(0) => Err(Error::invalid("shares", "it must be at least 1")),
            Some(count) if index < count => Ok(Some(Self { index, count })),
            Some(count) => Err(Error::invalid(
                "share_index",
                format!("of {count} shares, it is from 0 to {}, not {index}", count - 1),
            )),
        }
    }

    /// Its places among so many `sources`.
    pub(super) fn places(self, sources: usize) -> Range<usize> {
        let groups = sources.div_ceil(TOGETHER) as u64;
        let start = |index: u32| (TOGETHER * (groups * u64::from(index) / u64::from(self.count)) as usize).min(sources);
        start(self.index)..start(self.index + 1)
    }
}
