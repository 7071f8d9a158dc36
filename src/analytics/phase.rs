//! The frame of a measure that runs in phases: each plan carries what is to be done with its readback.

use bytemuck::Pod;

use crate::gpu::{Buffer, Recording};
use crate::ops::STEPS_PER_BATCH;
use crate::schedule::{Plan, Planner, Readback, Steps};
use crate::{Error, Result};

/// The [`State`](crate::schedule::Algorithm::State) of a measure with the output `O`.
pub struct Phase<O>(Sequel<O>);

pub(super) type Phased<O> = Result<Plan<Phase<O>>>;

enum Sequel<O> {
    Plan(Box<dyn Fn(&Readback, &Planner) -> Phased<O> + Send + Sync>),
    Output(Box<dyn Fn(&Readback) -> Result<O> + Send + Sync>),
}

impl<O: 'static> Phase<O> {
    /// An empty plan, which `next` follows with another.
    pub(super) fn then(next: impl Fn(&Readback, &Planner) -> Phased<O> + Send + Sync + 'static) -> Plan<Self> {
        Plan::new(Self(Sequel::Plan(Box::new(next))))
    }

    /// A plan that repeats `step` until it stops itself, and which `next` follows. How many steps a search takes means
    /// nothing to a user, so it is never the last phase, which reports describe.
    pub(super) fn repeat(step: Recording, next: impl Fn(&Planner) -> Phased<O> + Send + Sync + 'static) -> Plan<Self> {
        Self::then(move |_, planner| next(planner)).repeat(step, u32::MAX)
    }

    /// An empty plan, from whose readback `output` makes the result.
    pub(super) fn last(output: impl Fn(&Readback) -> Result<O> + Send + Sync + 'static) -> Plan<Self> {
        Plan::new(Self(Sequel::Output(Box::new(output))))
    }

    /// A last plan that reads `buffer`, of whose contents `output` makes the result.
    pub(super) fn of<T: Pod + Send + Sync>(
        buffer: &Buffer<T>,
        output: impl Fn(Vec<T>) -> Result<O> + Send + Sync + 'static,
    ) -> Plan<Self> {
        let read = buffer.clone();
        Self::last(move |readback| output(readback.get(&read)?)).read(buffer)
    }

    pub(super) fn next(&self, readback: &Readback, planner: &Planner) -> Result<Option<Plan<Self>>> {
        if let Sequel::Plan(next) = &self.0 { next(readback, planner).map(Some) } else { Ok(None) }
    }

    pub(super) fn output(&self, readback: &Readback) -> Result<O> {
        let Sequel::Output(output) = &self.0 else { return Err(Error::NotLoaded("a phase is still to run".into())) };
        output(readback)
    }
}

impl<O: 'static> Plan<Phase<O>> {
    /// Repeats a brief `step` until it stops the plan, or `most` times.
    pub(super) fn repeat(self, step: Recording, most: u32) -> Self {
        self.step(step).steps(Steps::AtMost(most)).largest_batch(STEPS_PER_BATCH)
    }
}

/// The items of `Algorithm` that are the same for every measure with phases.
macro_rules! phases {
    ($output:ty) => {
        type State = $crate::analytics::phase::Phase<$output>;
        type Output = $output;

        fn next_phase(
            &self,
            phase: &Self::State,
            readback: &$crate::schedule::Readback,
            planner: &$crate::schedule::Planner,
        ) -> $crate::Result<Option<$crate::schedule::Plan<Self::State>>> {
            phase.next(readback, planner)
        }

        fn output(&self, phase: &Self::State, readback: &$crate::schedule::Readback) -> $crate::Result<$output> {
            phase.output(readback)
        }
    };
}

pub(super) use phases;
