//! Finding a node by the name that people know it under.

use hashbrown::HashMap;

use super::Graph;
use crate::{Error, Result};

/// networkx's GML keeps a node's name in the first, and igraph's files in the second.
const COLUMNS: [&str; 2] = ["label", "name"];

impl Graph {
    /// The node that has this id, or else the only one that has it in the column `label` or `name`.
    pub fn find_node(&self, name: &str) -> Option<u32> {
        self.index_of(name).or_else(|| self.labelled(name))
    }

    /// The only node that has this label.
    pub(crate) fn labelled(&self, name: &str) -> Option<u32> {
        *self.labels().get(name)?
    }

    /// As [`find_node`](Self::find_node), with an error about `option`.
    pub(crate) fn require_node(&self, option: &str, name: &str) -> Result<u32> {
        self.find_node(name).ok_or_else(|| {
            let reason = match self.labels().contains_key(name) {
                true => format!("several nodes have the label {name:?}; give the id of one"),
                false => format!("the graph has no node with the id {name:?}"),
            };
            Error::invalid(option, reason)
        })
    }

    fn labels(&self) -> &HashMap<String, Option<u32>> {
        self.labels.get_or_init(|| {
            let mut nodes = HashMap::new();
            let has_labels = |name: &str| COLUMNS.iter().any(|known| known.eq_ignore_ascii_case(name));
            for (_, column) in self.columns().filter(|(name, _)| has_labels(name)) {
                for (node, label) in (0..).zip(column.cells()).filter(|(_, label)| !label.is_empty()) {
                    let known = nodes.entry(label.into_owned()).or_insert(Some(node));
                    *known = known.filter(|&known| known == node);
                }
            }
            nodes
        })
    }
}
