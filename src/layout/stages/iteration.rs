//! Plans the stages of one iteration, for any level and any model, and picks the tier of repulsion.

use wgpu::DeviceType;

use super::arcs::Arcs;
use super::attraction::Attraction;
use super::balance::Balance;
use super::centroids::Centroids;
use super::components::ComponentBuffers;
use super::exact::ExactRepulsion;
use super::far_field::FarField;
use super::grid::Grid;
use super::inputs::{NamedBuffers, StageInputs};
use super::keys::Keys;
use super::movement::Movement;
use super::near_field::NearField;
use super::pyramid::Pyramid;
use super::ranges::Ranges;
use super::slots;
use super::sort::Sort;
use super::speed::Speed;
use super::statistics::LayoutStats;
use super::summaries::Summaries;
use super::tree::Tree;
use crate::Result;
use crate::gpu::{Gpu, Recording};
use crate::layout::buffers::LayoutBuffers;
use crate::layout::models::{Model, Repulsion};
use crate::ops::RadixSort;
use crate::schedule::{Plan, Planner};

/// The components that make a phase iterate forces.
pub(in crate::layout) struct Iteration {
    pub stats: LayoutStats,
    pub speed: Speed,
    pub balance: Balance,
    /// In a tier that renumbers, fills the slots in the order of the nodes' places. The state must have its frame.
    pub load_by_place: Option<Recording>,
    /// The tier that was chosen.
    pub repulsion: Repulsion,
    pub exposed: NamedBuffers,
    others: (LayoutBuffers, Model, Attraction, Movement),
    tier: Tier,
}

enum Tier {
    Exact(ExactRepulsion),
    Cells((Keys, Sort, Ranges, Centroids, Pyramid, FarField, NearField)),
}

impl Iteration {
    /// None of the `components` moves as a whole.
    pub(crate) fn new(planner: &Planner, arcs: &Arcs, components: Option<&ComponentBuffers>) -> Result<Self> {
        let inputs @ StageInputs { buffers, model, .. } = arcs.inputs;
        let repulsion = match model.settings.repulsion {
            // Warming up compiles the kernels of both.
            Repulsion::Auto if planner.is_warming_up() => {
                ExactRepulsion::new(inputs, components).map(|_| Repulsion::Tree)?
            }
            Repulsion::Auto if buffers.count < crossover(planner.gpu()) => Repulsion::Exact,
            Repulsion::Auto => Repulsion::Tree,
            chosen => chosen,
        };
        let (tier, load_by_place, mut exposed) = if repulsion == Repulsion::Exact {
            (Tier::Exact(ExactRepulsion::new(inputs, components)?), None, Vec::new())
        } else {
            let sort = RadixSort::new(planner, buffers.count, 32)?;
            // A recorded sort holds scratch memory, so a tree of all nodes shares that of renumbering.
            let sorting = sort.sort_indices(planner)?;
            let load_by_place = slots::load_by_place(arcs, &sort, &sorting)?;
            let (tier, exposed) = match repulsion {
                Repulsion::Grid => grid_tier(&Grid::new(inputs, &sort)?)?,
                _ => tree_tier(inputs, components, sort, sorting)?,
            };
            (tier, Some(load_by_place), exposed)
        };
        let summaries = Summaries::new(inputs)?;
        let (speed, balance) = (Speed::new(&summaries)?, Balance::new(buffers, components)?);
        let renumber = load_by_place.as_ref().map(|load| slots::renumber(buffers, load)).transpose()?;
        exposed.extend([
            ("node", buffers.node.clone()),
            ("position", buffers.position.cast()),
            ("force", buffers.force.cast()),
            ("previous", buffers.previous.cast()),
            ("mass", buffers.mass.cast()),
        ]);
        exposed.extend(buffers.stiffness.as_ref().map(|stiffness| ("stiffness", stiffness.cast())));
        exposed.extend((!speed.trace.is_empty()).then(|| ("trace", speed.trace.cast())));
        let others = (buffers.clone(), model.clone(), Attraction::new(arcs, renumber)?, Movement::new(&summaries)?);
        let stats = LayoutStats::new(&summaries, components)?;
        Ok(Self { stats, speed, balance, load_by_place, repulsion, exposed, others, tier })
    }

    pub(crate) fn insert_into<S: Send + Sync + 'static>(self, plan: Plan<S>) -> Plan<S> {
        let plan = plan.insert((self.stats, self.speed, self.balance, self.others));
        match self.tier {
            Tier::Exact(stage) => plan.insert(stage),
            Tier::Cells(stages) => plan.insert(stages),
        }
    }
}

/// The number of nodes from which the tree is faster than all pairs.
fn crossover(gpu: &Gpu) -> usize {
    match gpu.info().device_type {
        DeviceType::DiscreteGpu => 14_000,
        DeviceType::Cpu => 1_000,
        _ => 5_000,
    }
}

/// `sorting` runs `sort`, which has a key for every node.
fn tree_tier(
    inputs: StageInputs,
    components: Option<&ComponentBuffers>,
    sort: RadixSort,
    sorting: Recording,
) -> Result<(Tier, NamedBuffers)> {
    // Discs must go on pushing, or they would overlap.
    let components = components.filter(|_| inputs.buffers.radius.is_none());
    let outside = components.and_then(|all| Some((all, all.small.as_ref()?)));
    let (tree, sort_by_key) = match outside {
        Some((components, small)) => {
            let (context, inside) = (&inputs.buffers.context, components.members.slice(0..small.first)?);
            let sort = RadixSort::new(context, inside.len(), 32)?;
            (&Tree::new(inputs, sort.clone(), Some(&inside))?, sort.sort_indices(context)?)
        }
        None => (&Tree::new(inputs, sort, None)?, sorting),
    };
    let stages = (
        Keys::of_tree(tree)?,
        Sort { sort_by_key },
        Ranges::of_tree(tree)?,
        Centroids::of_tree(tree)?,
        Pyramid::of_tree(tree)?,
        FarField::of_tree(tree)?,
        NearField::of_tree(tree, outside)?,
    );
    Ok((Tier::Cells(stages), tree.exposed()))
}

fn grid_tier(grid: &Grid) -> Result<(Tier, NamedBuffers)> {
    let stages = (
        Keys::of_grid(grid)?,
        Sort::of_grid(grid)?,
        Ranges::of_grid(grid)?,
        Centroids::of_grid(grid)?,
        Pyramid::of_grid(grid)?,
        FarField::of_grid(grid)?,
        NearField::of_grid(grid)?,
    );
    Ok((Tier::Cells(stages), grid.exposed()))
}
