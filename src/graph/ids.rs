//! Node ids: text to the user, stored as compactly as their form allows.

use std::borrow::Cow;
use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::TextList;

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
#[derive(Clone)]
pub(crate) struct Interner {
    pub(super) list: TextList,
    /// A table for each [shard](shard_of). There is only one unless threads filled them.
    pub(super) tables: Vec<HashTable<u32>>,
    pub(super) hasher: DefaultHashBuilder,
}

/// Which of `shards`, a power of two, has a string. It goes by bits of the hash that a table does not use.
pub(super) fn shard_of(hash: u64, shards: usize) -> usize {
    (hash >> 40) as usize & (shards - 1)
}

impl Default for Interner {
    fn default() -> Self {
        Self { list: TextList::default(), tables: vec![HashTable::new()], hasher: DefaultHashBuilder::default() }
    }
}

impl Interner {
    pub(crate) fn intern(&mut self, text: &str) -> u32 {
        let Self { list, tables, hasher } = self;
        let (hash, known) = (hasher.hash_one(text), |&index: &u32| list.get(index as usize));
        let shard = shard_of(hash, tables.len());
        match tables[shard].entry(hash, |index| known(index) == text, |index| hasher.hash_one(known(index))) {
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
        let hash = self.hasher.hash_one(text);
        self.tables[shard_of(hash, self.tables.len())].find(hash, |&index| self.get(index) == text).copied()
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
