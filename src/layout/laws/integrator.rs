//! How a force becomes a step.

use crate::gpu::{Binder, Kernel, shader};

#[derive(Clone, Copy)]
pub(crate) enum Integrator {
    /// ForceAtlas2's: by a global speed, and less for a node whose force swings.
    Swing {
        tolerance: f32,
        networkx: bool,
    },
    AdaptiveCooling,
    LinearCooling,
    Inertia {
        drag: f32,
        time_step: f32,
    },
    /// The force over the node's stiffness, with momentum: the fastest way to rest, for the start.
    Relax,
    /// The same with a longer step and a longer memory, which needs the stiffness of the push too.
    Momentum {
        starting: bool,
    },
}

impl Integrator {
    /// Adds `step_of`.
    pub(crate) fn specialize(self, kernel: Kernel) -> Kernel {
        let code = match self {
            Self::Swing { .. } => 0u32,
            Self::AdaptiveCooling => 1,
            Self::LinearCooling => 2,
            Self::Inertia { .. } => 3,
            Self::Relax => 4,
            Self::Momentum { .. } => 5,
        };
        kernel.with(shader!("layout/laws/integrator")).constant("INTEGRATOR", code)
    }

    pub(crate) fn bind(self, binder: Binder<'_>) -> Binder<'_> {
        let (drag, time_step) =
            if let Self::Inertia { drag, time_step } = self { (drag, time_step) } else { (0.0, 0.0) };
        let networkx = matches!(self, Self::Swing { networkx: true, .. });
        binder.param("drag", drag).param("time_step", time_step).param("networkx", networkx)
    }

    /// What takes its place in the start.
    pub(crate) fn for_start(self) -> Self {
        if matches!(self, Self::Momentum { .. }) { Self::Momentum { starting: true } } else { Self::Relax }
    }

    /// Whether it is one of the start.
    pub(crate) fn relaxes(self) -> bool {
        matches!(self, Self::Relax | Self::Momentum { starting: true })
    }

    pub(crate) fn needs_stiffness(self) -> bool {
        matches!(self, Self::Relax | Self::Momentum { .. })
    }
}
