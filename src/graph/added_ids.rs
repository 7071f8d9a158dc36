//! The ids of the nodes or edges that edits added. An edit copies them, and hashes only its own.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use bevy_ecs::entity::Entity;
use rayon::prelude::*;

use super::TextList;
use super::index_map::IndexMap;
use super::node_id::Key;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// An edge that stands for no entity.
    Unnamed,
    Integer,
    Entity,
    Text,
}

#[derive(Default)]
pub(super) struct AddedIds {
    kinds: Vec<Kind>,
    /// The integer, the entity's bits or the text's hash.
    codes: Vec<u64>,
    text: TextList,
    /// The places that have an id, by rising code.
    order: Vec<u32>,
}

fn encode<'a>(key: &'a Key) -> (Kind, u64, &'a str) {
    match key {
        Key::Integer(number) => (Kind::Integer, *number, ""),
        Key::Entity(entity) => (Kind::Entity, entity.to_bits(), ""),
        Key::Text(text) => (Kind::Text, BuildHasherDefault::<DefaultHasher>::new().hash_one(text), text),
    }
}

impl AddedIds {
    pub(super) fn len(&self) -> usize {
        self.kinds.len()
    }

    pub(super) fn get(&self, place: usize) -> Option<Key<'_>> {
        match self.kinds.get(place)? {
            Kind::Unnamed => None,
            Kind::Integer => Some(Key::Integer(self.codes[place])),
            Kind::Entity => Entity::try_from_bits(self.codes[place]).map(Key::Entity),
            Kind::Text => Some(Key::Text(self.text.get(place).into())),
        }
    }

    pub(super) fn find(&self, key: &Key) -> Option<u32> {
        if self.order.is_empty() {
            return None;
        }
        let (kind, code, text) = encode(key);
        let alike = self.order[self.rank(&self.order, code)..].iter().copied();
        (alike.take_while(|&place| self.codes[place as usize] == code))
            .find(|&place| self.kinds[place as usize] == kind && self.text.get(place as usize) == text)
    }

    /// How many of `places`, which rise by code, have a smaller one.
    fn rank(&self, places: &[u32], code: u64) -> usize {
        places.partition_point(|&place| self.codes[place as usize] < code)
    }

    /// The ids that `map` keeps, in their old order, and then `added`.
    pub(super) fn edited(&self, map: &IndexMap, added: &[Option<&Key>]) -> Self {
        let mut next = Self::default();
        for run in map.runs() {
            next.kinds.extend_from_slice(&self.kinds[run.old_range()]);
            next.codes.extend_from_slice(&self.codes[run.old_range()]);
            next.text.extend_from(&self.text, run.old_range());
        }
        let mut named = Vec::new();
        for key in added {
            named.extend(key.map(|_| next.len() as u32));
            let (kind, code, text) = key.map_or((Kind::Unnamed, 0, ""), encode);
            next.kinds.push(kind);
            next.codes.push(code);
            next.text.push(text);
        }
        named.par_sort_unstable_by_key(|&place| next.codes[place as usize]);
        let kept: Vec<u32> = self.order.par_iter().with_min_len(1 << 15).filter_map(|&place| map.new(place)).collect();
        let (mut order, mut rest) = (Vec::with_capacity(kept.len() + named.len()), &kept[..]);
        for place in named {
            let (before, after) = rest.split_at(next.rank(rest, next.codes[place as usize]));
            order.extend_from_slice(before);
            order.push(place);
            rest = after;
        }
        order.extend_from_slice(rest);
        Self { order, ..next }
    }
}
