//! What each column of a table of edges holds.

use super::cells::{are_unix_times, dictionary, is_number};
use super::{Preview, ends};
use crate::Result;
use crate::io::words::{direction_of, names_direction, names_weights, normalize};
use crate::io::{GraphBuilder, Origin};
use crate::message::{Setting, message, option};

pub(crate) struct Roles {
    pub(crate) ends: [usize; 2],
    pub(crate) weight: Option<usize>,
    pub(crate) direction: Option<usize>,
    /// The third column has no name, and holds Unix times.
    pub(crate) has_times: bool,
    /// What goes before the ids of each end, where the two are kinds of node that share their numbers.
    pub(crate) prefixes: Option<[String; 2]>,
}

impl Roles {
    pub(crate) fn find(builder: &mut GraphBuilder<impl Origin>, table: &Preview) -> Result<Self> {
        let (source, options) = (builder.source, builder.options);
        let asked = |setting, name: &Option<String>| {
            name.as_deref().map(|name| find_column(source, table, option(setting), name)).transpose()
        };
        let asked_ends =
            [asked("source_column", &options.source_column)?, asked("target_column", &options.target_column)?];
        let has_dictionary = table.sample.first().is_some_and(|row| dictionary(row.cell(2)).is_some());
        let asked_weight = match has_dictionary && table.header.is_none() {
            true => None,
            false => asked("weight", &options.weight)?,
        };
        let ends = match asked_ends {
            [None, None] => ends::find(source, table, asked_weight)?,
            _ => complete(table, asked_ends, asked_weight),
        };
        if ends[0] == ends[1] || asked_weight.is_some_and(|weight| ends.contains(&weight)) {
            return Err(source.fault("the source, the target and the weight must be different columns"));
        }

        // SNAP and KONECT state in their first comment that a graph is undirected, and KONECT that it has weights.
        let first = table.first_line;
        let says = |word: &str| first.strip_prefix("% ").is_some_and(|line| line.split(' ').next() == Some(word));
        let prefixes = says("bip").then(|| ["left-", "right-"].map(String::from));
        if says("bip") || says("sym") || first.starts_with("# Undirected graph") {
            builder.directed = Some(false);
        } else if table.is_own_list {
            builder.directed = Some(true).filter(|_| table.header.is_some());
        }
        let states_weights = table.is_own_list
            || (first.starts_with("% ") && first.contains("weighted") && !first.contains("unweighted"));

        let is_other = |column: &usize| !ends.contains(column);
        let named =
            |fits: fn(&str) -> bool| (0..table.width()).filter(is_other).filter(move |&at| fits(&table.name(at)));
        let has_third = table.header.is_none() && is_other(&2) && table.column(2).any(is_number);
        let has_times = has_third
            && asked_weight.is_none()
            && !states_weights
            && are_unix_times(table.column(2).filter(|cell| !cell.is_empty()));
        let weight = asked_weight.or_else(|| match table.header {
            Some(_) => named(names_weights).next().or_else(|| (table.is_own_list && table.width() == 3).then_some(2)),
            None => (has_third && !has_times).then_some(2),
        });
        let direction = named(names_direction).find(|&column| {
            table.column(column).any(|cell| direction_of(cell).is_some())
                && table.column(column).all(|cell| cell.is_empty() || direction_of(cell).is_some())
        });
        Ok(Self { ends, weight, direction, has_times, prefixes })
    }
}

/// Adds the end that was not asked for: the partner of the other or the one that is named, or else the first free one.
fn complete(table: &Preview, mut ends: [Option<usize>; 2], weight: Option<usize>) -> [usize; 2] {
    let pairs = ends::named(table);
    for end in 0..2 {
        let is_free =
            |column: &usize| !ends.contains(&Some(*column)) && weight != Some(*column) && !table.is_row_number(*column);
        let partners = pairs.iter().filter(|pair| pair.columns.iter().any(|&column| ends[1 - end] == Some(column)));
        let named = partners.flat_map(|pair| pair.columns).chain(pairs.first().map(|pair| pair.columns[end]));
        ends[end] = ends[end].or_else(|| named.chain(0..).find(is_free));
    }
    ends.map(Option::unwrap_or_default)
}

/// The column of this name in any letter case, or at this position from 1.
pub(crate) fn position_of(names: &[impl AsRef<str>], name: &str) -> Option<usize> {
    let exact = names.iter().position(|known| known.as_ref() == name);
    exact
        .or_else(|| names.iter().position(|known| normalize(known.as_ref()) == normalize(name)))
        .or_else(|| name.parse::<usize>().ok()?.checked_sub(1).filter(|&column| column < names.len()))
}

fn find_column(source: &impl Origin, table: &Preview, setting: Setting, name: &str) -> Result<usize> {
    let names = table.names();
    position_of(&names, name)
        .ok_or_else(|| source.fault(message!("{} names {name:?}, but the columns are {names:?}", setting)))
}
