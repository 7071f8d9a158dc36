//! The pictures of a scene that share their scales, or the layout of another graph.

use hashbrown::HashMap;

use super::output::{Content, Output};
use crate::layout::place_missing;
use crate::picture::{Drawing, Picture, Scales};
use crate::schedule::Array;
use crate::{Error, Graph, Result};

/// A picture, its graph with every column that it names, and its positions.
pub(super) struct Prepared {
    pub picture: Picture,
    pub graph: Graph,
    pub positions: Option<Array>,
}

impl Prepared {
    pub(super) fn draw(&self) -> Result<Drawing> {
        self.picture.draw(&self.graph, self.positions())
    }

    pub(super) fn scales(&self) -> Result<Scales> {
        self.picture.scales_of(&self.graph, self.positions())
    }

    fn positions(&self) -> &[f32] {
        self.positions.as_ref().map_or(&[], Array::values)
    }
}

/// The scales of each set of panels that has been measured.
#[derive(Default)]
pub(super) struct Panels(HashMap<String, Scales>);

impl Panels {
    /// The scales that the pictures of this name share. `prepare` takes a picture with its graph and its layout.
    pub(super) fn scales(
        &mut self,
        name: &str,
        outputs: &[Output],
        prepare: impl Fn(usize, Option<usize>, &Picture) -> Result<Prepared>,
    ) -> Result<&Scales> {
        if !self.0.contains_key(name) {
            let (mut seen, mut members) = (Vec::new(), Vec::new());
            for output in outputs {
                if let Content::Picture { graph, layout, picture } = &output.content
                    && picture.panels.as_deref() == Some(name)
                    && !seen.contains(&(graph, layout, picture))
                {
                    seen.push((graph, layout, picture));
                    members.push(prepare(*graph, *layout, picture)?);
                }
            }
            let measure = |shared: &Scales| {
                members.iter().try_fold(Scales::default(), |all, member| {
                    all.merged(&member.picture.clone().sharing(shared).scales_of(&member.graph, member.positions())?)
                })
            };
            // Legends and the outlines of maps change with the scales, so several panels are measured again under those.
            let first = measure(&Scales::default())?;
            self.0.insert(name.to_owned(), if members.len() > 1 { measure(&first)? } else { first });
        }
        Ok(&self.0[name])
    }
}

/// The `positions` of the graph `source`, for the nodes of `graph` that have the same ids. Others go beside their
/// neighbours.
pub(super) fn positions_by_id(source: &Graph, positions: &Array, graph: &Graph) -> Result<Array> {
    let (dimensions, nowhere) = (positions.columns(), [f32::NAN; 3]);
    let rows: Vec<_> = graph.ids().map(|id| positions.row(source.index_of(&id)? as usize)).collect();
    if !rows.is_empty() && rows.iter().all(Option::is_none) {
        return Err(Error::invalid("layout", "its graph has no id in common with the picture's"));
    }
    let mut values: Vec<f32> =
        rows.into_iter().flat_map(|row| row.unwrap_or(&nowhere[..dimensions])).copied().collect();
    place_missing(graph, &mut values, dimensions);
    Array::matrix(values, dimensions)
}
