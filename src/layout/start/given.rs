//! Start positions from the host: random ones, and given ones with their gaps filled.

use rayon::prelude::*;

use crate::graph::{Csr, Random};
use crate::layout::models::{Model, require_positions};
use crate::layout::point::{FARTHEST, point_of, vec3_of};
use crate::schedule::{Array, Input};
use crate::{Error, Graph, Result, View};

fn checked<'a>(input: &'a Input, graph: &Graph) -> Result<&'a Array> {
    let array = input.host().ok_or_else(|| Error::invalid("start", "the array must be on the host too"))?;
    require_positions("start", array, graph)?;
    match array.values().iter().position(|value| value.abs() > FARTHEST) {
        Some(index) => {
            let (id, value) = (graph.id((index / array.columns()) as u32), array.values()[index]);
            Err(Error::invalid("start", format!("node {id} is at {value:e}; no coordinate may be past {FARTHEST:e}")))
        }
        None => Ok(array),
    }
}

/// Springs that start far shorter than their lengths buckle. So a start whose edges are under half as long as those of
/// `springs`, such as a town in degrees, is centred and enlarged to fit.
pub(super) fn make_room(positions: &mut [f32], dim: usize, springs: &Graph, unit: f32) {
    let at = |node: u32| point_of(&positions[node as usize * dim..][..dim]);
    let ties = springs.edges().iter().enumerate().filter(|&(edge, [a, b])| a != b && springs.weight(edge) > 0.0);
    let (wanted, given) = ties.fold((0.0, 0.0), |(wanted, given), (edge, &[a, b])| {
        (wanted + f64::from(unit / springs.weight(edge).sqrt()), given + at(a).distance(at(b)))
    });
    if given > 0.0 && given < 0.5 * wanted {
        for axis in 0..dim {
            let sum: f64 = positions.iter().skip(axis).step_by(dim).map(|&value| f64::from(value)).sum();
            let centre = sum / springs.node_count() as f64;
            for value in positions.iter_mut().skip(axis).step_by(dim) {
                *value = (((f64::from(*value) - centre) * wanted / given) as f32).clamp(-FARTHEST, FARTHEST);
            }
        }
    }
}

pub(super) struct Placer<'a> {
    graph: &'a Graph,
    dim: usize,
    side: f32,
    random: Random,
}

impl<'a> Placer<'a> {
    /// `side` is that of a random start.
    pub(super) fn new(graph: &'a Graph, model: &Model, side: f32) -> Self {
        Self { graph, dim: model.dim(), side, random: Random::new(model.settings.seed) }
    }

    pub(super) fn at_random(&mut self) -> Vec<f32> {
        (0..self.graph.node_count() * self.dim).map(|_| self.around_zero(self.side)).collect()
    }

    pub(super) fn take(&mut self, input: &Input) -> Result<Vec<f32>> {
        self.complete(self.rows_of(checked(input, self.graph)?))
    }

    fn around_zero(&mut self, width: f32) -> f32 {
        (self.random.unit() - 0.5) as f32 * width
    }

    /// Each node's row of `array`, cut or padded to this layout's dimension, and NaN where it has none.
    fn rows_of(&self, array: &Array) -> Vec<f32> {
        let mut positions = vec![f32::NAN; self.graph.node_count() * self.dim];
        positions.par_chunks_mut(self.dim).enumerate().for_each(|(node, position)| {
            if let Some(row) = array.row(node).filter(|row| !row.iter().any(|value| value.is_nan())) {
                position.copy_from_slice(&vec3_of(row).to_array()[..self.dim]);
            }
        });
        positions
    }

    /// Places the missing nodes outwards from the known ones, each beside its neighbours.
    fn complete(&mut self, mut positions: Vec<f32>) -> Result<Vec<f32>> {
        if !positions.iter().any(|value| value.is_nan()) {
            return Ok(positions);
        }
        let (dim, csr) = (self.dim, Csr::build(self.graph, View::Symmetric)?);
        let (centre, width) = self.extent(&positions);
        let spacing = self.typical_edge(&positions).unwrap_or(width / (self.graph.node_count() as f32).sqrt());
        let mut reached: Vec<_> = positions.chunks(dim).map(|position| !position[0].is_nan()).collect();
        let mut queue: std::collections::VecDeque<_> = (0..reached.len()).filter(|&node| reached[node]).collect();
        while let Some(node) = queue.pop_front() {
            for neighbor in csr.row(node).iter().map(|&neighbor| neighbor as usize) {
                if !std::mem::replace(&mut reached[neighbor], true) {
                    for axis in 0..dim {
                        let placed = csr.row(neighbor).iter().map(|&other| positions[other as usize * dim + axis]);
                        let (sum, count) = (placed.filter(|value| !value.is_nan()))
                            .fold((0.0, 0.0), |(sum, count), value| (sum + f64::from(value), count + 1.0));
                        positions[neighbor * dim + axis] = (sum / count) as f32 + self.around_zero(spacing);
                    }
                    queue.push_back(neighbor);
                }
            }
        }
        for (index, value) in positions.iter_mut().enumerate().filter(|(_, value)| value.is_nan()) {
            *value = centre[index % dim] + self.around_zero(width);
        }
        Ok(positions)
    }

    /// The centre and the longest side of the known nodes' box. If they span nothing, a random start's side.
    fn extent(&self, positions: &[f32]) -> (Vec<f32>, f32) {
        let span = |axis: usize| {
            let values = positions.iter().skip(axis).step_by(self.dim).copied().filter(|value| !value.is_nan());
            (values.clone().reduce(f32::min).unwrap_or(0.0), values.reduce(f32::max).unwrap_or(0.0))
        };
        let spans: Vec<_> = (0..self.dim).map(span).collect();
        let longest = spans.iter().map(|(low, high)| high - low).fold(0.0, f32::max);
        (spans.iter().map(|(low, high)| 0.5 * (low + high)).collect(), if longest > 0.0 { longest } else { self.side })
    }

    /// The median length of a sample of the edges between known nodes.
    fn typical_edge(&self, positions: &[f32]) -> Option<f32> {
        let at = |node: u32| vec3_of(&positions[node as usize * self.dim..][..self.dim]);
        let length = |&[a, b]: &[u32; 2]| at(a).distance(at(b));
        let sample = self.graph.edges().iter().step_by(self.graph.edge_count() / 4096 + 1);
        let mut lengths: Vec<_> = sample.map(length).filter(|&length| length > 0.0).collect();
        lengths.sort_by(f32::total_cmp);
        lengths.get(lengths.len() / 2).copied()
    }
}
