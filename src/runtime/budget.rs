//! Limits with the clock running.

use std::time::Duration;

use super::{Instant, Limits};

/// Time ran out, or [`Progress::cancelled`](crate::Progress::cancelled) ended the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a limit was reached")]
pub struct Stopped;

/// [`Limits`] with the clock running.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget<'a> {
    pub(crate) limits: &'a Limits,
    /// `None` without a time limit, or with one too long for the clock to count.
    deadline: Option<Instant>,
}

impl Budget<'_> {
    /// Fails once time is up or the job is cancelled. It reads the clock, so a search calls it
    /// every few thousand nodes, or through [`Self::tick`].
    pub(crate) fn check(&self) -> Result<(), Stopped> {
        let late = self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline);
        if late || self.limits.progress().cancelled() {
            Err(Stopped)
        } else {
            Ok(())
        }
    }

    /// Counts one node, and checks the budget on every 1,024th.
    #[inline]
    pub(crate) fn tick(&self, nodes: &mut u64) -> Result<(), Stopped> {
        *nodes += 1;
        if nodes.is_multiple_of(1024) {
            self.check()
        } else {
            Ok(())
        }
    }

    /// A budget that ends after `fraction` of the time now left.
    pub(crate) fn share(&self, fraction: f64) -> Self {
        match self.left() {
            Some(left) => self.at_most(left.mul_f64(fraction)),
            None => *self,
        }
    }

    /// A budget that also ends after `time`.
    pub(crate) fn at_most(&self, time: Duration) -> Self {
        let deadlines = [self.deadline, Instant::now().checked_add(time)];
        Self {
            deadline: deadlines.into_iter().flatten().min(),
            ..*self
        }
    }

    /// As [`Self::at_most`], if there is a `time`.
    pub(crate) fn until(&self, time: Option<Duration>) -> Self {
        time.map_or(*self, |time| self.at_most(time))
    }

    /// The same deadline, with other `limits` for the rest.
    pub(crate) fn under<'a>(&self, limits: &'a Limits) -> Budget<'a> {
        Budget {
            limits,
            deadline: self.deadline,
        }
    }

    /// The time until the deadline, if there is one.
    pub(crate) fn left(&self) -> Option<Duration> {
        Some(self.deadline?.saturating_duration_since(Instant::now()))
    }
}

impl Limits {
    /// Starts the clock. Without a time limit it is never read, which saves a small job's time.
    pub(crate) fn start(&self) -> Budget<'_> {
        Budget {
            limits: self,
            deadline: self
                .time()
                .and_then(|time| Instant::now().checked_add(time)),
        }
    }

    /// These limits, with the clock started earlier.
    #[inline]
    pub(crate) fn since(&self, started: Instant) -> Budget<'_> {
        Budget {
            limits: self,
            deadline: self.time().and_then(|time| started.checked_add(time)),
        }
    }
}
