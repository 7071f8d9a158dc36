//! Options that name nodes.

use serde::{Deserialize, Serialize};

use crate::options::{OptionType, Typed};
use crate::schedule::Planner;
use crate::{Error, Graph, OptionValue, Result};

/// A list of nodes by their ids or labels. It converts from an array or a `Vec` of strings or
/// numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[serde(transparent)]
pub struct NodeIds(Vec<String>);

impl<T: ToString> From<Vec<T>> for NodeIds {
    fn from(ids: Vec<T>) -> Self {
        Self(ids.iter().map(T::to_string).collect())
    }
}

impl<T: ToString, const N: usize> From<[T; N]> for NodeIds {
    fn from(ids: [T; N]) -> Self {
        Vec::from(ids).into()
    }
}

impl Typed for NodeIds {
    const TYPE: OptionType = OptionType::NodeIds;

    fn to_value(&self) -> OptionValue {
        OptionValue::NodeIds(self.0.clone())
    }

    fn from_value(value: &OptionValue) -> Option<Self> {
        match value {
            OptionValue::NodeIds(ids) => Some(Self(ids.clone())),
            one => String::from_value(one).map(|id| Self(vec![id])),
        }
    }
}

impl NodeIds {
    pub(super) fn find(&self, graph: &Graph, option: &'static str) -> Result<Vec<u32>> {
        self.0.iter().map(|name| graph.require_node(option, name)).collect()
    }
}

pub(super) fn require_source(source: Option<&str>) -> Result<&str> {
    source.ok_or_else(|| Error::invalid_option("source", "a search needs the id of the node to start at"))
}

/// The node at which a search starts.
pub(super) fn find_source(planner: &Planner, source: Option<&str>) -> Result<u32> {
    match planner.is_warming_up() {
        true => Ok(0),
        false => Ok(NodeIds::from([require_source(source)?]).find(planner.graph()?, "source")?[0]),
    }
}
