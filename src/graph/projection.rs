//! One side of a two-mode graph, in which two nodes are joined by the number of neighbours that they share.
//!
//! The nodes of that side are the members, and those of the other their groups. A group of k members makes k (k - 1) / 2
//! pairs, so the cost is counted from the groups' sizes before any pair is made.

use rayon::prelude::*;

use super::{Column, Csr, Graph, MODE, MODE_ID, View, split_by_lengths};
use crate::memory::zeros;
use crate::message::{Message, message, option};
use crate::{Error, Result};

/// Without `max_members`, a projection may have this many edges, or `GROWTH` for each that the graph has.
const USUAL_EDGES: u64 = 10_000_000;
const GROWTH: u64 = 10;
/// With it, this many. They take 3 GB.
const MOST_EDGES: u64 = 250_000_000;
/// Many pairs can be one edge, and still take time. This many are allowed for each edge that is.
const PAIRS_PER_EDGE: u64 = 1_000;
/// The values of `max_members` to suggest.
const ROUND_SIZES: [u32; 9] = [1000, 500, 200, 100, 50, 20, 10, 5, 2];
/// A larger group gets a note if it makes most of the pairs.
const LARGE_GROUP: u32 = 100;

/// The distinct neighbours of each node, in order.
struct Memberships {
    rows: Csr,
    sizes: Vec<u32>,
    is_member: Vec<bool>,
    members: Vec<u32>,
}

/// What a projection would take.
struct Cost {
    pairs: u64,
    /// No member can have more neighbours than there are members.
    most_edges: u64,
}

impl Cost {
    fn fits(&self, edges: u64) -> bool {
        self.most_edges <= edges && self.pairs <= PAIRS_PER_EDGE * edges
    }
}

fn pairs_of(size: u32) -> u64 {
    u64::from(size) * u64::from(size.saturating_sub(1)) / 2
}

impl Memberships {
    fn new(graph: &Graph, is_member: Vec<bool>) -> Result<Self> {
        let mut rows = Csr::build(&graph.without_weights(), View::Symmetric)?;
        let members = (0..graph.node_count() as u32).filter(|&node| is_member[node as usize]).collect();
        Ok(Self { sizes: rows.deduplicate_rows(), rows, is_member, members })
    }

    fn of(&self, node: u32) -> &[u32] {
        &self.rows.row(node as usize)[..self.sizes[node as usize] as usize]
    }

    /// Each group with its size.
    fn groups(&self) -> impl DoubleEndedIterator<Item = (u32, u32)> {
        (0..self.sizes.len()).filter(|&node| !self.is_member[node]).map(|node| (node as u32, self.sizes[node]))
    }

    /// The members of each of a member's groups that is not too large.
    fn groups_of(&self, member: u32, max_members: u32) -> impl Iterator<Item = &[u32]> {
        self.of(member).iter().map(|&group| self.of(group)).filter(move |group| group.len() <= max_members as usize)
    }

    fn cost(&self, max_members: u32) -> Cost {
        let others = self.members.len().saturating_sub(1) as u64;
        let met = |&member: &u32| self.groups_of(member, max_members).map(|group| group.len() as u64 - 1).sum::<u64>();
        let sums = self.members.par_iter().map(met).map(|met| (met, met.min(others)));
        let (pairs, edges) = sums.reduce(|| (0, 0), |a, b| (a.0.saturating_add(b.0), a.1 + b.1));
        Cost { pairs: pairs / 2, most_edges: edges / 2 }
    }

    /// Calls `visit` with each member, its item, the later members that it shares groups with, in order, and the number
    /// of shared groups for each node.
    fn for_each_row<T: Send>(
        &self,
        max_members: u32,
        items: &mut [T],
        visit: impl Fn(u32, &mut T, &[u32], &[u32]) + Sync,
    ) {
        // Each task has a counter for every node, so there are few tasks. Early members have the longest rows.
        let size = items.len().div_ceil(8 * rayon::current_num_threads()).max(1);
        (items.par_chunks_mut(size).zip(self.members.par_chunks(size))).for_each(|(items, members)| {
            let (mut shared, mut later) = (vec![0u32; self.sizes.len()], Vec::new());
            for (item, &member) in items.iter_mut().zip(members) {
                for group in self.groups_of(member, max_members) {
                    for &other in &group[group.partition_point(|&other| other <= member)..] {
                        if shared[other as usize] == 0 {
                            later.push(other);
                        }
                        shared[other as usize] += 1;
                    }
                }
                later.sort_unstable();
                visit(member, item, &later, &shared);
                later.drain(..).for_each(|other| shared[other as usize] = 0);
            }
        });
    }

    /// The edges are counted first, so that nothing is allocated but the result.
    fn edges(&self, max_members: u32) -> (Vec<[u32; 2]>, Vec<f32>) {
        let (mut counts, mut numbers) = (vec![0; self.members.len()], vec![0; self.sizes.len()]);
        (0..).zip(&self.members).for_each(|(number, &member)| numbers[member as usize] = number);
        self.for_each_row(max_members, &mut counts, |_, count, later, _| *count = later.len());
        let total = counts.iter().sum();
        let (mut edges, mut weights): (Vec<[u32; 2]>, Vec<f32>) = (zeros(total), zeros(total));
        let lengths = || counts.iter().copied();
        let mut rows: Vec<_> = split_by_lengths(&mut edges, lengths())
            .into_iter()
            .zip(split_by_lengths(&mut weights, lengths()))
            .collect();
        self.for_each_row(max_members, &mut rows, |member, (edges, weights), later, shared| {
            for (place, &other) in later.iter().enumerate() {
                edges[place] = [member, other].map(|node| numbers[node as usize]);
                weights[place] = shared[other as usize] as f32;
            }
        });
        (edges, weights)
    }
}

impl Graph {
    pub(super) fn project(&self, mode: &str, max_members: Option<u32>, notes: &mut Vec<Message>) -> Result<Self> {
        if self.node_count == 0 || self.has_lost_mode(mode) {
            return Ok(Self::empty_undirected());
        }
        let memberships = Memberships::new(self, self.find_side(mode)?)?;
        let largest = max_members.unwrap_or(u32::MAX);
        notes.extend(self.check_cost(&memberships, max_members)?);
        let left_out = || memberships.groups().filter(|&(_, size)| size > largest);
        if let Some((hub, size)) = left_out().rev().max_by_key(|&(_, size)| size) {
            let (count, hub) = (left_out().count(), self.id(hub));
            notes.push(message!(
                "{} leaves out {count} of the other side's nodes, such as {hub:?} with {size} members",
                option("max_members").is(largest)
            ));
        }
        if self.weights().is_some() {
            notes.push("the projection's weights count what two nodes share, and ignore the file's weights".into());
        }

        let (edges, weights) = memberships.edges(largest);
        let side = self.select_edges(&[]).induced(&memberships.is_member);
        let mut graph = Self::new(side.node_count, edges, false)?.with_weights(weights)?;
        let own_ids = side.column(MODE_ID).and_then(|ids| graph.clone().with_ids(ids.cells()).ok());
        graph = own_ids.map_or_else(|| graph.with_ids(side.ids()), Ok)?;
        let has_cell = |column: &Column| column.cells().any(|cell| !cell.is_empty());
        let mut columns = side.columns().filter(|(name, column)| ![MODE, MODE_ID].contains(name) && has_cell(column));
        columns.try_fold(graph, |graph, (name, column)| graph.with_column(name, column.clone()))
    }

    /// The nodes of the mode of this name. Failing that, those of one value in another column that splits the graph.
    fn find_side(&self, name: &str) -> Result<Vec<bool>> {
        let modes = self.column(MODE).and_then(|column| Some((column, self.modes_in(column)?)));
        let by_place = |(column, modes): &(&Column, [String; 2])| {
            // The columns of a table without a header go by their positions.
            let is_unnamed = *modes == ["source", "target"] || *modes == ["left", "right"];
            let place = modes.iter().position(|mode| mode.eq_ignore_ascii_case(name));
            self.side(column, &modes[place.or(["1", "2"].iter().position(|&it| is_unnamed && it == name))?])
        };
        let mut columns = self.column(MODE).into_iter().chain(self.columns().map(|(_, column)| column));
        let side = modes.as_ref().and_then(by_place).or_else(|| columns.find_map(|column| self.side(column, name)));
        side.ok_or_else(|| {
            let reason = match modes {
                Some((_, [first, second])) if self.edge_column(name).is_some() => message!(
                    "the modes are {first:?} and {second:?}; to make {name:?} one, name both with {} and {}",
                    option("source_column"),
                    option("target_column")
                ),
                Some((_, [first, second])) => message!("there is no mode {name:?}; choose {first:?} or {second:?}"),
                None if self.edges.is_empty() => message!("no node has the mode {name:?}"),
                None if self.column(MODE).is_some() => message!("the column {MODE:?} does not split every edge"),
                None => message!("the graph has no modes; read it with {}", option("two_mode").is(true)),
            };
            Error::invalid("projection", reason)
        })
    }

    /// Refuses a projection that is too large. Gives a note if one group makes most of it.
    fn check_cost(&self, memberships: &Memberships, max_members: Option<u32>) -> Result<Option<Message>> {
        let largest = max_members.unwrap_or(u32::MAX);
        let usual = (GROWTH * self.edge_count() as u64).clamp(USUAL_EDGES, MOST_EDGES);
        let (cost, limit) = (memberships.cost(largest), if max_members.is_some() { MOST_EDGES } else { usual });
        let kept = memberships.groups().filter(|&(_, size)| size <= largest);
        let Some((hub, size)) = kept.rev().max_by_key(|&(_, size)| size) else { return Ok(None) };
        let is_dominant = max_members.is_none() && size > LARGE_GROUP && 2 * pairs_of(size) > cost.pairs;
        if cost.fits(limit) && !is_dominant {
            return Ok(None);
        }
        let mode = self.column(MODE).and_then(|modes| modes.text(hub as usize)).filter(|it| it.len() > 1);
        let id = self.column(MODE_ID).and_then(|ids| ids.text(hub as usize)).unwrap_or_else(|| self.id(hub));
        let (mode, pairs, all) = (mode.unwrap_or("node".into()), pairs_of(size), cost.pairs);
        let cause = format!("{mode} {id:?} has {size} members, and alone makes {pairs} of the {all} pairs");
        let smaller = ROUND_SIZES.into_iter().find(|&it| it < size && memberships.cost(it).fits(usual)).unwrap_or(2);
        let way_out = message!("{} leaves out any with more members", option("max_members").is(smaller));
        if cost.fits(limit) {
            return Ok(Some(message!("{cause}; {}", way_out)));
        }
        let all_the_same = match cost.fits(MOST_EDGES) {
            true => message!(", and {} makes every pair all the same", option("max_members").is(size)),
            false => Message::default(),
        };
        Err(Error::invalid("projection", message!("it would be too large: {cause}. {}{}", way_out, all_the_same)))
    }
}
