//! Node ids: text to the user, stored as compactly as their form allows.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

pub(crate) enum Ids {
    /// Node `i` is called `first + i`.
    Counted {
        first: u64,
    },
    /// Plain integers in rising order.
    Sorted(Vec<u64>),
    Text(Interner),
}

impl Ids {
    pub(crate) fn get(&self, node: u32) -> Cow<'_, str> {
        match self {
            Self::Counted { first } => (first + u64::from(node)).to_string().into(),
            Self::Sorted(ids) => ids[node as usize].to_string().into(),
            Self::Text(interner) => interner.get(node).into(),
        }
    }

    /// The ids of `nodes`, which are in rising order.
    pub(super) fn select(&self, nodes: &[u32]) -> Self {
        match self {
            Self::Counted { first } => Self::Sorted(nodes.iter().map(|&node| first + u64::from(node)).collect()),
            Self::Sorted(ids) => Self::Sorted(nodes.iter().map(|&node| ids[node as usize]).collect()),
            Self::Text(all) => Self::Text(nodes.iter().map(|&node| all.get(node)).collect()),
        }
    }

    /// `Counted` does not know where it ends, so the caller checks the range.
    pub(crate) fn find(&self, id: &str) -> Option<u32> {
        match self {
            Self::Text(interner) => interner.find(id),
            _ => self.find_integer(plain_integer(id.as_bytes())?),
        }
    }

    pub(super) fn find_integer(&self, id: u64) -> Option<u32> {
        match self {
            Self::Counted { first } => id.checked_sub(*first)?.try_into().ok(),
            Self::Sorted(ids) => ids.binary_search(&id).ok().map(|node| node as u32),
            Self::Text(interner) => interner.find(&id.to_string()),
        }
    }
}

/// The value of an id that prints back as it is written: digits only, with no leading zero.
pub(crate) fn plain_integer(id: &[u8]) -> Option<u64> {
    if id.is_empty() || id.len() > 19 || (id[0] == b'0' && id.len() > 1) {
        return None;
    }
    id.iter().try_fold(0, |value, byte| byte.is_ascii_digit().then(|| value * 10 + u64::from(byte - b'0')))
}

/// Numbers distinct strings in the order in which they first appear.
#[derive(Clone, Default)]
pub(crate) struct Interner {
    list: TextList,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Interner {
    pub(crate) fn intern(&mut self, text: &str) -> u32 {
        let Self { list, table, hasher } = self;
        let known = |&index: &u32| list.get(index as usize);
        match table.entry(hasher.hash_one(text), |index| known(index) == text, |index| hasher.hash_one(known(index))) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let index = list.len() as u32;
                entry.insert(index);
                list.push(text);
                index
            }
        }
    }

    pub(crate) fn find(&self, text: &str) -> Option<u32> {
        self.table.find(self.hasher.hash_one(text), |&index| self.get(index) == text).copied()
    }

    pub(crate) fn get(&self, index: u32) -> &str {
        self.list.get(index as usize)
    }

    pub(crate) fn len(&self) -> usize {
        self.list.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        self.list.iter()
    }
}

impl<S: AsRef<str>> FromIterator<S> for Interner {
    fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
        let mut interner = Self::default();
        items.into_iter().for_each(|item| _ = interner.intern(item.as_ref()));
        interner
    }
}

/// A list of strings that costs 8 bytes each on top of their text.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TextList {
    text: String,
    ends: Vec<usize>,
}

impl TextList {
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

    fn start(&self, index: usize) -> usize {
        index.checked_sub(1).map_or(0, |previous| self.ends[previous])
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.get(index))
    }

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
