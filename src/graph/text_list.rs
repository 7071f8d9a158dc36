//! Many short strings in one block of memory.

use std::ops::Range;

use rayon::prelude::*;

use crate::memory::{concat_with, task_ranges};

/// A list of strings that costs 8 bytes each on top of their text.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TextList {
    text: String,
    ends: Vec<usize>,
}

impl TextList {
    /// `item(0)` to `item(len - 1)`, made in parallel.
    pub(crate) fn tabulate<S: AsRef<str>>(len: usize, item: impl Fn(usize) -> S + Sync) -> Self {
        Self::concat(task_ranges(len).map(|range| range.map(&item).collect()).collect())
    }

    /// The items of all `lists`, in order.
    pub(crate) fn concat(mut lists: Vec<Self>) -> Self {
        if lists.len() < 2 {
            return lists.pop().unwrap_or_default();
        }
        let start = |end: &mut usize, list: &Self| Some(std::mem::replace(end, *end + list.text.len()));
        let starts: Vec<usize> = lists.iter().scan(0, start).collect();
        let text = || String::from_utf8(concat_with(&lists, |list| list.text.as_bytes(), |_, byte| byte));
        let (text, ends) = rayon::join(text, || concat_with(&lists, |list| &list.ends, |list, end| starts[list] + end));
        Self { text: text.expect("each part is text"), ends }
    }

    #[inline]
    pub(crate) fn push(&mut self, item: &str) {
        self.text.push_str(item);
        self.ends.push(self.text.len());
    }

    /// Appends these items of `other`.
    pub(crate) fn extend_from(&mut self, other: &Self, items: Range<usize>) {
        let (start, own) = (other.start(items.start), self.text.len());
        self.text.push_str(&other.text[start..other.start(items.end)]);
        self.ends.extend(other.ends[items].iter().map(|end| end - start + own));
    }

    #[inline]
    fn start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |previous| self.ends[previous])
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The bytes of all items together.
    pub(crate) fn text_len(&self) -> usize {
        self.text.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &str {
        &self.text[self.start(index)..self.ends[index]]
    }
}

impl<S: AsRef<str>> FromIterator<S> for TextList {
    fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
        let mut list = Self::default();
        items.into_iter().for_each(|item| list.push(item.as_ref()));
        list
    }
}
