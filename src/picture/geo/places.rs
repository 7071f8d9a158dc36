//! The latitude and the longitude of each node.

use glam::DVec2;
use rayon::prelude::*;

use crate::error::unknown;
use crate::graph::{Column, Graph, parse_number};
use crate::message::{Message, message, option};
use crate::picture::Picture;
use crate::{Error, Result};

struct Axis {
    option: &'static str,
    /// The columns that are taken for it, in any letter case.
    names: &'static [&'static str],
    /// The letters for the positive and the negative side.
    sides: [char; 2],
    /// Longitudes are also counted from 0 to 360.
    range: [f64; 2],
}

const LATITUDE: Axis =
    Axis { option: "latitude", names: &["latitude", "lat"], sides: ['N', 'S'], range: [-90.0, 90.0] };
const LONGITUDE: Axis = Axis {
    option: "longitude",
    names: &["longitude", "lon", "lng", "long"],
    sides: ['E', 'W'],
    range: [-180.0, 360.0],
};

pub(crate) struct Places {
    /// Longitude and latitude in degrees. A node may have none.
    pub(crate) degrees: Vec<Option<DVec2>>,
    /// About the nodes that have none.
    pub(crate) note: Option<Message>,
}

/// The names of the columns that are taken for places.
pub(crate) fn place_columns() -> impl Iterator<Item = &'static str> {
    LATITUDE.names.iter().chain(LONGITUDE.names).copied()
}

/// Whether most nodes have a place in columns that are named for it.
pub(crate) fn has_places(graph: &Graph) -> bool {
    Places::of(&Picture::default(), graph).is_ok_and(|it| 2 * it.degrees.iter().flatten().count() > graph.node_count())
}

impl Places {
    /// The part of `graph` that has places, and those.
    pub(crate) fn located(&self, graph: &Graph) -> (Graph, Vec<DVec2>) {
        let kept: Vec<bool> = self.degrees.iter().map(Option::is_some).collect();
        let part = if self.note.is_some() { graph.induced(&kept) } else { graph.clone() };
        (part, self.degrees.iter().flatten().copied().collect())
    }

    pub(crate) fn of(picture: &Picture, graph: &Graph) -> Result<Self> {
        let latitudes = LATITUDE.find(graph, picture.latitude.as_deref())?;
        let longitudes = LONGITUDE.find(graph, picture.longitude.as_deref())?;
        let place = |longitudes: &Column, latitudes: &Column, node: usize| {
            Some(DVec2::new(LONGITUDE.read(longitudes, node)?, LATITUDE.read(latitudes, node)?))
        };
        let nodes = 0..graph.node_count();
        let degrees: Vec<_> = nodes.clone().into_par_iter().map(|node| place(longitudes, latitudes, node)).collect();
        let lacking = || nodes.clone().filter(|&node| degrees[node].is_none());
        let Some(first) = lacking().next() else { return Ok(Self { degrees, note: None }) };

        let cells = |node: usize| [latitudes, longitudes].map(|column| column.text(node));
        let faulty: Vec<usize> = lacking().filter(|&node| cells(node).iter().all(Option::is_some)).collect();
        let example = match faulty
            .first()
            .map(|&node| (graph.id(node as u32), cells(node).map(Option::unwrap_or_default)))
        {
            Some((id, [latitude, longitude])) => format!("`{id}` has latitude {latitude} and longitude {longitude}"),
            None => format!("`{}` has an empty cell", graph.id(first as u32)),
        };
        let are_swapped = !faulty.is_empty()
            && nodes.clone().filter(|&node| place(latitudes, longitudes, node).is_some()).count()
                > degrees.len() - lacking().count();
        let advice = match are_swapped {
            true => message!("; {} and {} may be swapped", option("latitude"), option("longitude")),
            false => Message::default(),
        };
        match lacking().count() {
            count if count == degrees.len() => {
                Err(Error::invalid_option("latitude", message!("no node has a place in degrees: {example}{}", advice)))
            }
            count => {
                let (all, wrong) = (degrees.len(), faulty.len());
                let wrong =
                    if wrong > 0 { format!(", {wrong} of them out of range or no number") } else { String::new() };
                let what =
                    format!("{count} of {all} nodes have no place{wrong}, and are left off the map with their edges");
                Ok(Self { note: Some(message!("{what}: {example}{}", advice)), degrees })
            }
        }
    }
}

impl Axis {
    fn find<'a>(&self, graph: &'a Graph, name: Option<&str>) -> Result<&'a Column> {
        let known = || graph.columns().map(|(name, _)| name);
        let like = |wanted: &&str| graph.columns().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|it| it.1);
        let found = name.map_or_else(|| self.names.iter().find_map(like), |name| graph.column(name));
        found.ok_or_else(|| match name {
            Some(name) if known().len() > 0 => {
                Error::invalid_option(self.option, unknown("node column", name, known()))
            }
            _ => {
                let name = name.unwrap_or(self.option);
                let advice = message!(
                    "read the nodes' table with {}, and name it with {}",
                    option("nodes"),
                    option(self.option)
                );
                Error::invalid_option(self.option, message!("a map needs a node column such as `{name}`; {}", advice))
            }
        })
    }

    /// A number of degrees, which in text may have `°` and the letter of its side.
    fn read(&self, column: &Column, row: usize) -> Option<f64> {
        let spelled = || {
            let text = column.text(row)?.trim().to_ascii_uppercase();
            let number = parse_number(text.trim_end_matches(self.sides).trim_end().trim_end_matches('°'))?;
            Some(if text.ends_with(self.sides[1]) { -number.abs() } else { number })
        };
        column.number(row).or_else(spelled).filter(|degrees| (self.range[0]..=self.range[1]).contains(degrees))
    }
}
