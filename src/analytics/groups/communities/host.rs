//! Leiden on the host, for graphs and levels too small to keep a GPU busy.

use std::collections::VecDeque;

use super::host_level::{HostLevel, Links};
use crate::graph::{Random, counts_to_starts};

/// A pass that adds less modularity than this is the last.
const LEAST_GAIN: f64 = 1e-5;
/// Settled components are left out if they have one in this many nodes, which pays for copying the others.
const SETTLED_ONE_IN: usize = 8;

/// Improves `labels` until a pass gains next to nothing. The new ones are less than the number of nodes.
pub(super) fn leiden(
    network: &HostLevel,
    labels: Vec<u32>,
    resolution: f32,
    seed: u64,
    most_passes: usize,
) -> Vec<u32> {
    let mut leiden = Leiden { penalty: f64::from(resolution) / network.total, random: Random::new(seed), gain: 0.0 };
    let settled = network.settled_components(leiden.penalty);
    let open: Vec<usize> = (0..network.len()).filter(|&node| settled[node].is_none()).collect();
    if network.len() - open.len() <= network.len() / SETTLED_ONE_IN {
        return leiden.improve(network, labels, most_passes);
    }
    let start = open.iter().map(|&node| labels[node]).collect();
    let found = leiden.improve(&network.of_components(&open), start, most_passes);
    let mut labels: Vec<u32> = settled.into_iter().map(Option::unwrap_or_default).collect();
    open.iter().zip(found).for_each(|(&node, label)| labels[node] = open[label as usize] as u32);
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
    fn improve(&mut self, network: &HostLevel, mut labels: Vec<u32>, most_passes: usize) -> Vec<u32> {
        renumber(&mut labels);
        for _ in 0..most_passes {
            self.gain = 0.0;
            self.pass(network, &mut labels);
            if 2.0 * self.gain / network.total < LEAST_GAIN {
                break;
            }
        }
        labels
    }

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
