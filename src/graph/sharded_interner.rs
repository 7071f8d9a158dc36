//! Numbering strings in the order in which they first appear, on many threads.
//!
//! A string's hash gives its shard. Threads first sort a batch each by shard, and then take a shard each through all
//! the batches, so no two write to one table and each table stays in a core's cache.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU32, Ordering};

use hashbrown::DefaultHashBuilder;
use rayon::prelude::*;

use super::ids::shard_of;
use super::{Interner, TextList, split_by_lengths};
use crate::memory::{concat, tabulate};

const SHARDS: usize = 64;

/// Consecutive strings, sorted by shard.
#[derive(Clone)]
pub(crate) struct TextBatch {
    hasher: DefaultHashBuilder,
    /// The shard of each string, in order.
    shards: Vec<u8>,
    lists: Vec<TextList>,
}

impl TextBatch {
    pub(crate) fn push(&mut self, text: &str) {
        let shard = shard_of(self.hasher.hash_one(text), SHARDS);
        self.shards.push(shard as u8);
        self.lists[shard].push(text);
    }

    pub(crate) fn len(&self) -> usize {
        self.shards.len()
    }
}

/// Until all strings are in, each is known by a key: its number in its shard times [`SHARDS`], plus the shard.
pub(crate) struct ShardedInterner {
    shards: Vec<Interner>,
    /// For each batch, the key of each string.
    keys: Vec<Vec<u32>>,
    /// For each batch, the keys that are new in it.
    new_keys: Vec<Vec<u32>>,
}

/// The strings that a batch has in one shard.
struct Interned {
    /// How many the shard knew before.
    known: u32,
    numbers: Vec<u32>,
}

impl ShardedInterner {
    pub(crate) fn new() -> Self {
        // The clones hash alike.
        Self { shards: vec![Interner::default(); SHARDS], keys: Vec::new(), new_keys: Vec::new() }
    }

    pub(crate) fn empty_batch(&self) -> TextBatch {
        TextBatch {
            hasher: self.shards[0].hasher.clone(),
            shards: Vec::new(),
            lists: vec![TextList::default(); SHARDS],
        }
    }

    /// Takes the next batches, in order.
    pub(crate) fn add(&mut self, batches: Vec<TextBatch>) {
        let intern_shard = |(shard, interner): (usize, &mut Interner)| {
            let intern = |batch: &TextBatch| Interned {
                known: interner.len() as u32,
                numbers: batch.lists[shard].iter().map(|text| interner.intern(text)).collect(),
            };
            batches.iter().map(intern).collect()
        };
        let by_shard: Vec<Vec<Interned>> =
            self.shards.par_iter_mut().enumerate().with_max_len(1).map(intern_shard).collect();
        let put_in_order = |(index, batch): (usize, TextBatch)| {
            let parts = by_shard.iter().map(|batches| &batches[index]);
            let mut cursors: Vec<_> = parts.map(|part| (part.numbers.iter(), part.known)).collect();
            let mut new_keys = Vec::new();
            let key = |&shard: &u8| {
                let (numbers, known) = &mut cursors[usize::from(shard)];
                let number = *numbers.next().expect("each string has a number");
                let key = number * SHARDS as u32 + u32::from(shard);
                if number == *known {
                    *known += 1;
                    new_keys.push(key);
                }
                key
            };
            (batch.shards.iter().map(key).collect(), new_keys)
        };
        let (keys, new_keys): (Vec<_>, Vec<_>) = batches.into_par_iter().enumerate().map(put_in_order).unzip();
        self.keys.extend(keys);
        self.new_keys.extend(new_keys);
    }

    /// Writes the number of every string to `numbers`, and returns what one thread would have made of them.
    pub(crate) fn finish(self, numbers: &mut [u32]) -> Interner {
        let (order, hasher) = (concat::<u32>(&self.new_keys), self.shards[0].hasher.clone());
        let by_key =
            tabulate(SHARDS * self.shards.iter().map(Interner::len).fold(0, usize::max), |_| AtomicU32::new(0));
        let note = |(number, &key): (usize, &u32)| by_key[key as usize].store(number as u32, Ordering::Relaxed);
        order.par_iter().enumerate().for_each(note);
        let number_of = |key: usize| by_key[key].load(Ordering::Relaxed);

        let places = split_by_lengths(numbers, self.keys.iter().map(Vec::len));
        (places, self.keys).into_par_iter().for_each(|(places, keys)| {
            places.iter_mut().zip(keys).for_each(|(place, key)| *place = number_of(key as usize));
        });
        let text = |number: usize| self.shards[order[number] as usize % SHARDS].get(order[number] / SHARDS as u32);
        let list = TextList::tabulate(order.len(), text);
        let renumber = |(shard, mut interner): (usize, Interner)| {
            let mut table = interner.tables.swap_remove(0);
            table.iter_mut().for_each(|number| *number = number_of(*number as usize * SHARDS + shard));
            table
        };
        Interner { list, tables: self.shards.into_par_iter().enumerate().map(renumber).collect(), hasher }
    }
}
