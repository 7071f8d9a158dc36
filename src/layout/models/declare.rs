//! The declaration that makes a model an algorithm.

/// Declares a model's options after the shared ones, and implements `Algorithm` through its `check`, `forces` and
/// `model`. A running plan takes the options listed in `adjusts` as it is, so they may change only
/// [parameters](super::Model::bind). Those in `columns` name columns of the graph.
macro_rules! layout_model {
    ($(#[$meta:meta])* pub struct $name:ident(
        $label:literal,
        inputs: $inputs:expr,
        adjusts: [$($adjusted:ident),*]
        $(, columns: [$($column:ident),*])?
    ) { $($fields:tt)* }) => {
        $crate::options::options! {
            $(#[$meta])*
            #[derive(bevy_ecs::component::Component)]
            pub struct $name {
                /// The number of dimensions, 2 or 3.
                dim: u32 = 2,
                /// How repulsion is computed: auto, exact, grid or tree.
                repulsion: Repulsion = Repulsion::Auto,
                /// Where the nodes start: auto, random, given, pivot-mds or multilevel.
                start: Start = Start::Auto,
                /// Runs exactly this many iterations after the start. Without it, the layout stops when it has settled.
                iterations: u32,
                /// The iteration at which a layout that has not settled stops.
                max_iterations: u32 = 3000,
                /// Seeds the start and every other random choice.
                seed: u64 = 1,
                /// Gives the same bits on every run. Turning it off lets the grid use a faster sort.
                deterministic: bool = true,
                /// Packs separate components round the largest. Without it, only gravity holds them.
                pack: bool = true,
                $($fields)*
            }
        }

        impl $name {
            fn settings(&self) -> super::settings::Settings {
                let Self { dim, repulsion, start, iterations, max_iterations, seed, deterministic, pack, .. } = *self;
                super::settings::Settings { dim, repulsion, start, iterations, max_iterations, seed, deterministic, pack }
            }
        }

        impl super::parameters::LayoutOptions for $name {
            fn forces(&self, totals: super::model::Totals) -> (super::settings::Settings, $crate::layout::laws::Laws) {
                Self::forces(self, totals)
            }
        }

        impl $crate::describe::Describe for $name {
            fn describe(kind: $crate::describe::JobKind<Self>) -> $crate::describe::JobKind<Self> {
                kind.positions()
            }
        }

        impl $crate::schedule::Algorithm for $name {
            const NAME: &'static str = $label;
            const INPUTS: &'static [&'static str] = $inputs;
            type State = $crate::layout::LayoutPlan;
            type Output = $crate::layout::Layout;

            fn validate(&self) -> Result<()> {
                self.settings().validate()?;
                self.check()
            }

            fn adjusts(&self, old: &Self) -> bool {
                // Whether there is a number of iterations decides more than a parameter.
                let Self { iterations, max_iterations, .. } = *old;
                self.iterations.is_some() == iterations.is_some()
                    && *old == Self { iterations, max_iterations, $($adjusted: old.$adjusted,)* ..self.clone() }
            }

            fn reads_columns(&self) -> bool {
                false $($(|| self.$column.is_some())*)?
            }

            fn views(&self) -> Vec<$crate::View> {
                vec![$crate::View::Symmetric]
            }

            fn least_memory(&self, nodes: u64, arcs: u64) -> u64 {
                // Four vectors and five words for each node, and the copy of the arcs.
                4 * (nodes * (4 * u64::from(self.dim) + 5) + arcs)
            }

            fn plan(&self, planner: &Planner) -> Result<$crate::schedule::Plan<Self::State>> {
                $crate::layout::start::first_phase(planner, std::sync::Arc::new(self.clone()), |planner| self.model(planner))
            }

            fn output(&self, plan: &Self::State, readback: &$crate::schedule::Readback) -> Result<Self::Output> {
                plan.output(readback)
            }

            fn host_array(layout: &Self::Output) -> Option<$crate::schedule::Array> {
                Some(layout.positions.clone())
            }

            fn build(app: &mut bevy_app::SubApp) {
                $crate::layout::plugin::install::<Self>(app);
            }
        }
    };
}

pub(super) use layout_model;
