//! A level of Leiden on the host.

use crate::graph::{Csr, order_by_label};

/// Symmetric rows without loops.
pub(super) struct HostLevel {
    pub offsets: Vec<u32>,
    pub arcs: Vec<(u32, f64)>,
    /// Weighted degrees, in which loops still count.
    pub volumes: Vec<f64>,
    /// The volume of the whole graph, of which this may lack some components.
    pub total: f64,
}

impl HostLevel {
    pub(super) fn of(rows: &Csr) -> Self {
        let mut network = Self::empty(0.0);
        for (node, row) in (0..).zip(rows.offsets.windows(2)) {
            let mut volume = 0.0;
            for arc in row[0] as usize..row[1] as usize {
                let weight = rows.weights.as_ref().map_or(1.0, |weights| f64::from(weights[arc]));
                volume += if rows.neighbors[arc] == node { 2.0 * weight } else { weight };
                network.arcs.extend(Some((rows.neighbors[arc], weight)).filter(|&(other, _)| other != node));
            }
            network.offsets.push(network.arcs.len() as u32);
            network.volumes.push(volume);
        }
        Self { total: network.volumes.iter().sum::<f64>().max(f64::MIN_POSITIVE), ..network }
    }

    fn empty(total: f64) -> Self {
        Self { offsets: vec![0], arcs: Vec::new(), volumes: Vec::new(), total }
    }

    pub(super) fn len(&self) -> usize {
        self.volumes.len()
    }

    pub(super) fn row(&self, node: usize) -> impl Iterator<Item = (usize, f64)> {
        let arcs = &self.arcs[self.offsets[node] as usize..self.offsets[node + 1] as usize];
        arcs.iter().map(|&(other, weight)| (other as usize, weight))
    }

    /// A node for each of the `count` parts.
    pub(super) fn contract(&self, parts: &[u32], count: usize) -> Self {
        let by_part: Vec<usize> = order_by_label(parts, count).into_iter().map(|node| node as usize).collect();
        let mut coarse = Self::empty(self.total);
        let mut links = Links::new(count);
        for members in by_part.chunk_by(|&a, &b| parts[a] == parts[b]) {
            let arcs = members.iter().flat_map(|&node| self.row(node)).map(|(other, weight)| (parts[other], weight));
            coarse.arcs.extend(links.sum(arcs.filter(|&(part, _)| part != parts[members[0]])));
            coarse.offsets.push(coarse.arcs.len() as u32);
            coarse.volumes.push(members.iter().map(|&node| self.volumes[node]).sum());
        }
        coarse
    }

    /// The first node of each node's component, if that is so light that any split of it loses modularity: its weakest
    /// arc outweighs the `penalty` for the volumes of two halves.
    pub(super) fn settled_components(&self, penalty: f64) -> Vec<Option<u32>> {
        let (mut firsts, mut is_seen, mut members) = (vec![None; self.len()], vec![false; self.len()], Vec::new());
        for first in 0..self.len() {
            if std::mem::replace(&mut is_seen[first], true) {
                continue;
            }
            members.push(first);
            let (mut visited, mut volume, mut weakest) = (0, 0.0, f64::INFINITY);
            while let Some(&node) = members.get(visited) {
                (visited, volume) = (visited + 1, volume + self.volumes[node]);
                for (other, weight) in self.row(node) {
                    weakest = weakest.min(weight);
                    members.extend(Some(other).filter(|_| !std::mem::replace(&mut is_seen[other], true)));
                }
            }
            let settled = Some(first as u32).filter(|_| weakest > penalty * volume * volume / 4.0);
            members.drain(..).for_each(|node| firsts[node] = settled);
        }
        firsts
    }

    /// The level of only these `nodes`, which are whole components.
    pub(super) fn of_components(&self, nodes: &[usize]) -> Self {
        let (mut some, mut places) = (Self::empty(self.total), vec![0; self.len()]);
        (0..).zip(nodes).for_each(|(place, &node)| places[node] = place);
        for &node in nodes {
            some.arcs.extend(self.row(node).map(|(other, weight)| (places[other], weight)));
            some.offsets.push(some.arcs.len() as u32);
            some.volumes.push(self.volumes[node]);
        }
        some
    }
}

/// Sums weights by group.
pub(super) struct Links {
    places: Vec<u32>,
    sums: Vec<(u32, f64)>,
}

impl Links {
    pub(super) fn new(groups: usize) -> Self {
        Self { places: vec![0; groups], sums: Vec::new() }
    }

    pub(super) fn sum(&mut self, arcs: impl Iterator<Item = (u32, f64)>) -> &[(u32, f64)] {
        self.sums.clear();
        arcs.for_each(|(group, weight)| {
            let place = &mut self.places[group as usize];
            match self.sums.get_mut(*place as usize).filter(|(known, _)| *known == group) {
                Some((_, sum)) => *sum += weight,
                None => {
                    *place = self.sums.len() as u32;
                    self.sums.push((group, weight));
                }
            }
        });
        &self.sums
    }
}
