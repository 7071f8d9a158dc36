//! One node's id, in whichever form a program has it.

use std::borrow::Cow;
use std::fmt;

use bevy_ecs::entity::{Entity, EntityGeneration, EntityIndex};

use super::plain_integer;

/// A node's id, made from text, an integer or an [`Entity`].
///
/// `7` and `"7"` are one id. An entity's id is spelled as the entity prints, such as `12v0`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(pub(super) Key<'static>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key<'a> {
    /// What [`plain_integer`] reads.
    Integer(u64),
    Entity(Entity),
    Text(Cow<'a, str>),
}

impl<'a> Key<'a> {
    pub(super) fn of_text(text: impl Into<Cow<'a, str>>) -> Self {
        let text = text.into();
        plain_integer(text.as_bytes()).map_or(Self::Text(text), Self::Integer)
    }

    pub(super) fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Integer(number) => number.to_string().into(),
            Self::Entity(entity) => entity.to_string().into(),
            Self::Text(text) => text,
        }
    }

    pub(super) fn entity(&self) -> Option<Entity> {
        if let Self::Entity(entity) = self { Some(*entity) } else { None }
    }

    /// The entity that prints as this text.
    pub(super) fn spelled_entity(&self) -> Option<Key<'static>> {
        let Self::Text(text) = self else { return None };
        let (index, generation) = text.split_once('v')?;
        let number = |digits: &str| u32::try_from(plain_integer(digits.as_bytes())?).ok();
        let (index, generation) = (EntityIndex::from_raw_u32(number(index)?)?, number(generation)?);
        Some(Key::Entity(Entity::from_index_and_generation(index, EntityGeneration::from_bits(generation))))
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0.clone().into_text())
    }
}

impl From<Entity> for NodeId {
    fn from(entity: Entity) -> Self {
        Self(Key::Entity(entity))
    }
}

impl From<String> for NodeId {
    fn from(text: String) -> Self {
        Self(Key::of_text(text))
    }
}

impl From<&Self> for NodeId {
    fn from(id: &Self) -> Self {
        id.clone()
    }
}

macro_rules! from_spelling {
    ($($source:ty),*) => {$(
        impl From<$source> for NodeId {
            fn from(id: $source) -> Self {
                id.to_string().into()
            }
        }
    )*};
}

from_spelling!(&str, &String, Cow<'_, str>, u16, u32, u64, usize, i32, i64);
