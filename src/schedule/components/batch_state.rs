//! The host's account of a running plan: what the next batch holds, and what a returned batch means.

use std::ops::Range;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_platform::time::Instant;

use super::planned::Planned;
use super::requests::Hold;
use super::status::{Status, Stop};
use super::task::Decoding;
use crate::gpu::{Buffer, CancelGuard, CancelToken, Control, Recording, StagingRing, Stopwatch};
use crate::schedule::pace::{BatchTime, Pace};
use crate::schedule::{FrameBudget, Steps};
use crate::{Error, Result};

/// One batch runs while the next waits behind it, so the device is never idle and never far behind.
const MOST_IN_FLIGHT: usize = 2;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);

#[derive(Component)]
#[require(Decoding)]
pub(crate) struct BatchState {
    pub planned: Planned,
    pub stopwatch: Option<Stopwatch>,
    pub cursor: Cursor,
    /// Something has changed since the plan was made, so its end is not the job's.
    pub is_overtaken: bool,
    pace: Pace,
    flight: Flight,
    versions: Versions,
}

/// What is yet to be encoded.
pub(crate) struct Cursor {
    /// Runs ahead of the next step: the setup, and then interruptions and amendments.
    prelude: Option<Recording>,
    /// The step to encode next, and how many of its dispatches have been already.
    next: (u32, usize),
    pub limit: u32,
    pub hold: Option<Hold>,
    /// The plan is about to be replaced.
    is_retiring: bool,
    ended: Option<Stop>,
}

/// The batches that have gone to the device.
#[derive(Default)]
struct Flight {
    /// With those of the plans that this one took over from.
    unanswered: usize,
    /// Those plans' batches have a token of this too.
    series: CancelGuard,
    sent: u64,
    /// A batch from before the last interruption cannot end the job.
    interruptions: u64,
    /// The latest batch that has returned. Where several threads poll one device, they can return out of order.
    newest: (Stamp, Control),
    last_return: Option<Instant>,
}

/// Which state of the device's buffers the host has. A version is made by each batch that does work.
struct Versions {
    current: u64,
    requested: u64,
    delivered: u64,
    amended: u64,
    last_request: Instant,
}

#[derive(Clone, Copy, Default)]
struct Stamp {
    serial: u64,
    interruptions: u64,
}

/// What one submit does for one job.
pub(crate) struct Batch {
    pub prelude: Option<Recording>,
    /// Each step, with the dispatches of it that run. A step ends where its range does at the step's length.
    pub steps: Vec<(u32, Range<usize>)>,
    pub reads_output: bool,
    pub inspects: bool,
    pub version: u64,
    stamp: Stamp,
    series: CancelToken,
}

impl Batch {
    pub(crate) fn works(&self) -> bool {
        self.prelude.is_some() || !self.steps.is_empty()
    }
}

impl BatchState {
    pub(crate) fn new(planned: Planned, staging: &StagingRing, is_profiled: bool) -> Result<Self> {
        let stopwatch = Stopwatch::new(planned.context(), if is_profiled { Stopwatch::MOST_LAPS } else { 1 })?;
        if is_profiled && stopwatch.is_none() {
            let adapter = &planned.context().gpu().info().name;
            return Err(Error::UnsupportedDevice(format!("{adapter} has no timestamp queries, which a profile needs")));
        }
        let (prelude, limit) = (Some(planned.0.work.setup.clone()), planned.0.work.steps.count());
        let state = Self {
            planned,
            stopwatch,
            cursor: Cursor { prelude, next: (0, 0), limit, hold: None, is_retiring: false, ended: None },
            is_overtaken: false,
            pace: Pace::default(),
            flight: Flight::default(),
            versions: Versions { current: 1, requested: 0, delivered: 0, amended: 0, last_request: Instant::now() },
        };
        let always_read = state.always_read();
        // One more set is on the host while its output is decoded.
        let all_sets = std::iter::repeat_n(&always_read, MOST_IN_FLIGHT + 1).flatten();
        staging.reserve(all_sets.chain(&state.planned.0.work.reads))?;
        Ok(state)
    }

    /// Goes on from `old`, whose batches in flight still count, and whose unsent work runs first.
    pub(crate) fn take_over(&mut self, old: Self) {
        if let Some(mut unsent) = old.cursor.prelude {
            unsent.append(&old.planned.0.work.publish);
            unsent.append(&self.cursor.prelude.take().unwrap_or_default());
            self.cursor.prelude = Some(unsent);
        }
        (self.flight.unanswered, self.flight.series) = (old.flight.unanswered, old.flight.series);
        self.versions = Versions { current: old.versions.current + 1, ..old.versions };
        if !self.planned.is_preparatory() {
            self.pace = old.pace;
        }
    }

    /// Takes note of a returned batch of another plan, if this one took over from that.
    pub(crate) fn inherits(&mut self, batch: &Batch) -> bool {
        let inherits = self.flight.series.gave(&batch.series);
        self.flight.unanswered -= usize::from(inherits);
        inherits
    }

    /// Whether the plan can go on running until the next takes over from it.
    pub(crate) fn can_hand_over(&self) -> bool {
        self.planned.keeps_checkpoints() && !self.cursor.is_retiring
    }

    /// Whether its setup has to wait for room on the device.
    pub(crate) fn is_backed_up(&self) -> bool {
        self.flight.sent == 0 && self.flight.unanswered >= MOST_IN_FLIGHT
    }

    pub(crate) fn batches(&self) -> u64 {
        self.flight.sent
    }

    /// The buffers that every batch reads back.
    pub(crate) fn always_read(&self) -> Vec<Buffer<u32>> {
        [self.planned.context().control().cast()]
            .into_iter()
            .chain(self.stopwatch.iter().map(Stopwatch::buffer))
            .collect()
    }

    /// The control block after the latest batch that has returned.
    pub(crate) fn control(&self) -> Control {
        self.flight.newest.1
    }

    pub(crate) fn at_end(&self) -> bool {
        self.cursor.at_end()
    }

    /// The job's.
    pub(crate) fn status(&self) -> Status {
        match self.own_status() {
            Status::Finished(_) | Status::Paused if self.is_overtaken => Status::Waiting,
            status => status,
        }
    }

    /// Whether the plan has steps to run or an output to give.
    pub(crate) fn is_at_work(&self) -> bool {
        matches!(self.own_status(), Status::Running)
    }

    fn own_status(&self) -> Status {
        let Self { cursor, versions, .. } = self;
        let is_output_due = self.owes_output() && versions.delivered != versions.current;
        match cursor.ended {
            _ if cursor.is_retiring => Status::Waiting,
            _ if !cursor.is_resting() || cursor.prelude.is_some() || is_output_due => Status::Running,
            Some(stop) => Status::Finished(stop),
            None if self.flight.unanswered > 0 => Status::Running,
            None => Status::Paused,
        }
    }

    fn owes_output(&self) -> bool {
        self.at_end() || self.planned.keeps_checkpoints()
    }

    pub(crate) fn interrupt(&mut self, work: &Recording, steps: u32) -> Result<()> {
        let refusal = || Error::invalid("Interrupt", format!("a {} job cannot be interrupted", self.planned.name()));
        let wake = self.planned.0.wake.clone().ok_or_else(refusal)?;
        let prelude = self.cursor.prelude.get_or_insert_default();
        prelude.push(wake);
        prelude.append(work);
        self.cursor.limit = self.cursor.next.0.saturating_add(steps);
        self.cursor.ended = None;
        self.flight.interruptions += 1;
        self.versions.current += 1;
        Ok(())
    }

    pub(crate) fn is_amended(&self, version: u64) -> bool {
        self.versions.amended == version
    }

    /// Runs `work` on the output of `version`, unless the job has gone on since.
    pub(crate) fn amend(&mut self, version: u64, work: &Recording) {
        if version == self.versions.current {
            self.cursor.prelude.get_or_insert_default().append(work);
            self.versions.current += 1;
            self.versions.amended = self.versions.current;
        }
    }

    /// Stops stepping, and says whether the plan can be dropped without losing anything.
    pub(crate) fn retire(&mut self) -> bool {
        self.cursor.is_retiring = true;
        !self.planned.keeps_checkpoints() || self.versions.delivered == self.versions.current
    }

    /// Whether the plan has nothing more to give once its last batch is back.
    pub(crate) fn will_release(&self) -> bool {
        !self.planned.is_released() && !self.planned.keeps_checkpoints() && matches!(self.status(), Status::Finished(_))
    }

    pub(crate) fn can_release(&self) -> bool {
        self.flight.unanswered == 0 && self.will_release()
    }

    pub(crate) fn steps_in_budget(&self, budget: FrameBudget, running_jobs: u32) -> u32 {
        self.pace.steps(budget, running_jobs).min(self.planned.0.work.largest_batch)
    }

    /// The next batch, of at most `most_steps` steps, if there is anything to do and room for it. In a lockstep, its
    /// steps come out of `steps_left`.
    pub(crate) fn next_batch(
        &mut self,
        step: &Recording,
        most_steps: u32,
        inspect: bool,
        steps_left: Option<&mut u32>,
    ) -> Result<Option<Batch>> {
        if self.flight.unanswered >= MOST_IN_FLIGHT {
            return Ok(None);
        }
        let steps_left = steps_left.filter(|_| !self.planned.is_preparatory());
        let (mut steps, most_steps) =
            (Vec::new(), steps_left.as_deref().map_or(most_steps, |&left| left.min(most_steps)));
        while !self.cursor.is_resting() && steps.len() < most_steps as usize {
            steps.push(self.cursor.take_step(step)?);
        }
        let (prelude, is_resting) = (self.cursor.prelude.take(), self.cursor.is_resting());
        self.versions.current += u64::from(!steps.is_empty());
        let Versions { current: version, requested, last_request, .. } = self.versions;
        let is_time = match steps_left {
            Some(left) => {
                *left -= steps.len() as u32;
                *left == 0
            }
            None => last_request.elapsed() >= CHECKPOINT_INTERVAL,
        };
        let is_checkpoint_due = self.planned.keeps_checkpoints() && is_time;
        let reads_output = requested != version && (is_checkpoint_due || is_resting && self.owes_output());
        let inspects = inspect && !self.planned.is_preparatory() && (is_resting || self.cursor.hold.is_none());
        let stamp = Stamp { serial: self.flight.sent + 1, interruptions: self.flight.interruptions };
        let batch =
            Batch { prelude, steps, reads_output, inspects, version, stamp, series: self.flight.series.token() };
        if !(batch.works() || reads_output || inspects) {
            return Ok(None);
        }
        if reads_output {
            (self.versions.requested, self.versions.last_request) = (version, Instant::now());
        }
        self.flight.unanswered += 1;
        self.flight.sent = stamp.serial;
        Ok(Some(batch))
    }

    /// Takes note of a returned batch. If its output is the plan's last, returns why the plan ended.
    pub(crate) fn returned(&mut self, batch: &Batch, control: Control, time: BatchTime) -> Result<Option<Stop>> {
        let Self { cursor, flight, .. } = self;
        flight.unanswered -= 1;
        if control.done == 0 {
            self.pace.observe(batch.steps.len() as u32, time);
        }
        if batch.stamp.serial > flight.newest.0.serial {
            flight.newest = (batch.stamp, control);
        }
        let (stamp, control) = flight.newest;
        if flight.unanswered == 0 && cursor.next.0 != control.iteration {
            // Steps that were encoded after the end did nothing.
            cursor.next = (control.iteration, 0);
        }
        if stamp.interruptions == flight.interruptions {
            cursor.ended = match (control.done, control.stop, self.planned.0.work.steps) {
                (1, STOP_SETTLED, _) => Some(Stop::Settled),
                (1, ..) => Some(Stop::Converged),
                _ if control.iteration < cursor.limit => None,
                (.., Steps::Exactly(_)) => Some(Stop::Completed),
                (.., Steps::AtMost(_)) => Some(Stop::IterationCap),
            };
        }
        Ok(cursor.ended.filter(|_| batch.version == self.versions.current))
    }

    /// What a returned batch adds to the job's time on the device. By the host's clock, that is the part of its wait
    /// which it has not shared with the batch before.
    pub(crate) fn time_added(&mut self, BatchTime { on_device, waited }: BatchTime) -> Duration {
        let before = self.flight.last_return.replace(Instant::now());
        on_device.unwrap_or_else(|| before.map_or(waited, |before| waited.min(before.elapsed())))
    }

    /// Takes note of a decoded output, and says whether it is the newest so far.
    pub(crate) fn delivered(&mut self, version: u64) -> bool {
        self.versions.delivered = self.versions.delivered.max(version);
        self.versions.delivered == version
    }
}

impl Cursor {
    fn at_end(&self) -> bool {
        self.ended.is_some() || self.next.0 >= self.limit
    }

    /// Whether no step is waiting to be encoded.
    pub(crate) fn is_resting(&self) -> bool {
        self.at_end() || self.is_retiring || self.hold == Some(Hold::AfterSteps(0))
    }

    /// Moves to the end of the step, or to where the hold cuts it. The step's last place is its ending.
    fn take_step(&mut self, step: &Recording) -> Result<(u32, Range<usize>)> {
        let (iteration, first) = self.next;
        let mut end = step.len() + 1;
        match &mut self.hold {
            Some(Hold::AfterSteps(steps)) => *steps -= 1,
            Some(Hold::AfterStage(stage)) => {
                let last = step.entries().iter().rposition(|entry| entry.stage() == stage).ok_or_else(|| {
                    let stages = step.stages().collect::<Vec<_>>().join(", ");
                    Error::invalid("stage", format!("this job has none named \"{stage}\"; it has: {stages}"))
                })?;
                if last >= first && step.entries()[last].runs_in(iteration) {
                    end = last + 1;
                    self.hold = Some(Hold::AfterSteps(0));
                }
            }
            None => {}
        }
        self.next = if end > step.len() { (iteration + 1, 0) } else { (iteration, end) };
        Ok((iteration, first..end))
    }
}

/// The code of `lib/launch.wgsl`.
const STOP_SETTLED: u32 = 2;
