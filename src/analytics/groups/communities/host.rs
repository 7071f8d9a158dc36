//! Leiden on the host, for graphs and levels too small to keep a GPU busy.

use std::collections::VecDeque;

use crate::graph::{Csr, Random, counts_to_starts, order_by_label};

/// A pass that adds less modularity than this is the last.
const LEAST_GAIN: f64 = 1e-5;
const MOST_PASSES: usize = 16;

/// Symmetric rows without loops.
pub(super) struct HostLevel {
    pub offsets: Vec<u32>,
    pub arcs: Vec<(u32, f64)>,
    /// Weighted degrees, in which loops still count.
    pub volumes: Vec<f64>,
}

impl HostLevel {
    pub(super) fn of(rows: &Csr) -> Self {
        let mut network = Self { offsets: vec![0], arcs: Vec::new(), volumes: Vec::new() };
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
        network
    }

    fn len(&self) -> usize {
        self.volumes.len()
    }

    fn row(&self, node: usize) -> impl Iterator<Item = (usize, f64)> {
        let arcs = &self.arcs[self.offsets[node] as usize..self.offsets[node + 1] as usize];
        arcs.iter().map(|&(other, weight)| (other as usize, weight))
    }

    /// A node for each of the `count` parts.
    fn contract(&self, parts: &[u32], count: usize) -> Self {
        let by_part: Vec<usize> = order_by_label(parts, count).into_iter().map(|node| node as usize).collect();
        let mut coarse = Self { offsets: vec![0], arcs: Vec::new(), volumes: Vec::new() };
        let mut links = Links::new(count);
        for members in by_part.chunk_by(|&a, &b| parts[a] == parts[b]) {
            let arcs = members.iter().flat_map(|&node| self.row(node)).map(|(other, weight)| (parts[other], weight));
            coarse.arcs.extend(links.sum(arcs.filter(|&(part, _)| part != parts[members[0]])));
            coarse.offsets.push(coarse.arcs.len() as u32);
            coarse.volumes.push(members.iter().map(|&node| self.volumes[node]).sum());
        }
        coarse
    }
}

/// Sums weights by group.
struct Links {
    places: Vec<u32>,
    sums: Vec<(u32, f64)>,
}

impl Links {
    fn new(groups: usize) -> Self {
        Self { places: vec![0; groups], sums: Vec::new() }
    }

    fn sum(&mut self, arcs: impl Iterator<Item = (u32, f64)>) -> &[(u32, f64)] {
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

/// Improves `labels` until a pass gains next to nothing. The new ones are less than the number of nodes.
pub(super) fn leiden(network: &HostLevel, mut labels: Vec<u32>, resolution: f32, seed: u64) -> Vec<u32> {
    let total = network.volumes.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let mut leiden = Leiden { penalty: f64::from(resolution) / total, random: Random::new(seed), gain: 0.0 };
    renumber(&mut labels);
    for _ in 0..MOST_PASSES {
        leiden.gain = 0.0;
        leiden.pass(network, &mut labels);
        if 2.0 * leiden.gain / total < LEAST_GAIN {
            break;
        }
    }
    labels
}

/// Numbers the labels from 0 without gaps, and returns their count.
fn renumber(labels: &mut [u32]) -> usize {
    let mut numbers = vec![0; labels.iter().max().map_or(0, |&last| last as usize + 1)];
    labels.iter().for_each(|&label| numbers[label as usize] = 1);
    let count = numbers.iter().sum::<u32>();
    counts_to_starts(&mut numbers, 0);
    labels.iter_mut().for_each(|label| *label = numbers[*label as usize]);
    count as usize
}

struct Leiden {
    /// The resolution over the volume of the graph.
    penalty: f64,
    random: Random,
    gain: f64,
}

impl Leiden {
    fn pass(&mut self, network: &HostLevel, labels: &mut [u32]) {
        let mut members: Vec<u32> = (0..network.len() as u32).collect();
        let (mut coarse, mut communities) = (None, labels.to_vec());
        loop {
            let level = coarse.as_ref().unwrap_or(network);
            self.move_nodes(level, &mut communities);
            let mut parts = self.refine(level, &communities);
            let count = renumber(&mut parts);
            if count == level.len() {
                break;
            }
            let mut coarse_communities = vec![0; count];
            parts.iter().zip(&communities).for_each(|(&part, &label)| coarse_communities[part as usize] = label);
            renumber(&mut coarse_communities);
            members.iter_mut().for_each(|member| *member = parts[*member as usize]);
            (coarse, communities) = (Some(level.contract(&parts, count)), coarse_communities);
        }
        labels.iter_mut().zip(members).for_each(|(label, member)| *label = communities[member as usize]);
    }

    /// Moves each node to the best community, and looks again at the neighbours that it leaves behind.
    fn move_nodes(&mut self, network: &HostLevel, labels: &mut [u32]) {
        let (mut totals, mut sizes) = (vec![0.0; labels.len()], vec![0u32; labels.len()]);
        for (&label, volume) in labels.iter().zip(&network.volumes) {
            totals[label as usize] += volume;
            sizes[label as usize] += 1;
        }
        let mut empty: Vec<u32> = (0..).zip(&sizes).filter(|(_, size)| **size == 0).map(|(label, _)| label).collect();
        let mut queue = VecDeque::from(self.random.permutation(labels.len()));
        let (mut queued, mut links) = (vec![true; labels.len()], Links::new(labels.len()));
        while let Some(node) = queue.pop_front().map(|node| node as usize) {
            queued[node] = false;
            let (own, volume) = (labels[node], network.volumes[node]);
            let sums = links.sum(network.row(node).map(|(other, weight)| (labels[other], weight)));
            let score = |&(label, sum): &(u32, f64)| {
                let others = totals[label as usize] - if label == own { volume } else { 0.0 };
                (label, sum - self.penalty * volume * others)
            };
            let (_, staying) = score(sums.iter().find(|(label, _)| *label == own).unwrap_or(&(own, 0.0)));
            let alone = empty.last().map(|&label| (label, 0.0));
            // A margin above rounding, so that no two nodes trade places for ever.
            let (label, best) = best_of(sums.iter().map(score).chain(alone), (own, staying + 1e-9 * volume));
            if label == own {
                continue;
            }
            self.gain += best - staying;
            empty.pop_if(|last| *last == label);
            labels[node] = label;
            totals[own as usize] -= volume;
            totals[label as usize] += volume;
            sizes[own as usize] -= 1;
            sizes[label as usize] += 1;
            empty.extend(Some(own).filter(|_| sizes[own as usize] == 0));
            for (other, _) in network.row(node).filter(|&(other, _)| labels[other] != label) {
                if !std::mem::replace(&mut queued[other], true) {
                    queue.push_back(other as u32);
                }
            }
        }
    }

    /// Parts grow from single nodes, within their communities and along edges only.
    fn refine(&mut self, network: &HostLevel, labels: &[u32]) -> Vec<u32> {
        let (mut parts, mut totals): (Vec<u32>, _) = ((0..labels.len() as u32).collect(), network.volumes.clone());
        let (mut joined, mut links) = (vec![false; labels.len()], Links::new(labels.len()));
        for node in self.random.permutation(labels.len()).into_iter().map(|node| node as usize) {
            if joined[node] {
                continue;
            }
            let within = network.row(node).filter(|&(other, _)| labels[other] == labels[node]);
            let sums = links.sum(within.map(|(other, weight)| (parts[other], weight)));
            let volume = network.volumes[node];
            let scores = sums.iter().map(|&(part, sum)| (part, sum - self.penalty * volume * totals[part as usize]));
            let (part, _) = best_of(scores, (node as u32, 0.0));
            if part as usize != node {
                (parts[node], joined[part as usize]) = (part, true);
                totals[part as usize] += volume;
            }
        }
        parts
    }
}

fn best_of(scores: impl Iterator<Item = (u32, f64)>, first: (u32, f64)) -> (u32, f64) {
    scores.fold(first, |best, next| if next.1 > best.1 { next } else { best })
}
