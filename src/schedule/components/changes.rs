//! What has changed for a job since its work began, and how long that work may still go on.

/// The frames without a change after which outdated work is given up, at first.
const PATIENCE: u32 = 8;

#[derive(Debug)]
pub(crate) struct Changes {
    /// Something that the job was started from has changed.
    pub is_outdated: bool,
    /// The work under way is of no use any more, so it does not go on.
    pub must_restart: bool,
    /// There are new options, which the plan can take as it is.
    pub is_adjusted: bool,
    /// More came while the job waited to start, so it no longer waits for the newest of its inputs.
    pub keep_coming: bool,
    quiet_frames: u32,
    patience: u32,
}

impl Default for Changes {
    fn default() -> Self {
        Self {
            is_outdated: true,
            must_restart: true,
            is_adjusted: false,
            keep_coming: false,
            quiet_frames: 0,
            patience: PATIENCE,
        }
    }
}

impl Changes {
    /// The job's options or data are newer than its work, which may go on for now.
    pub(crate) fn outdate(&mut self) {
        (self.is_outdated, self.quiet_frames) = (true, 0);
    }

    /// The job is another one now.
    pub(crate) fn restart(&mut self) {
        (self.is_outdated, self.must_restart) = (true, true);
    }

    /// The job has been admitted with all that has changed.
    pub(crate) fn take(&mut self, was_waiting: bool) {
        self.keep_coming = was_waiting && !self.must_restart;
        (self.is_outdated, self.must_restart) = (false, false);
    }

    /// Counts a frame of outdated work, and says whether to give it up. After a single change that is soon. Each time
    /// doubles the wait, so that changes at any pace let the work end at last.
    pub(crate) fn gives_up(&mut self) -> bool {
        self.quiet_frames += 1;
        let gives_up = self.quiet_frames > self.patience;
        if gives_up {
            self.patience = self.patience.saturating_mul(2);
        }
        gives_up
    }

    /// The job has finished with nothing newer to take.
    pub(crate) fn catch_up(&mut self) {
        self.patience = PATIENCE;
    }
}
