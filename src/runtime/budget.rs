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
        self.left()
            .map_or(*self, |left| self.at_most(left.mul_f64(fraction)))
    }

    /// A budget that also ends after `time`.
    pub(crate) fn at_most(&self, time: Duration) -> Self {
        let deadline = Instant::now()
            .checked_add(time)
            .into_iter()
            .chain(self.deadline)
            .min();
        Self { deadline, ..*self }
    }

    pub(crate) fn left(&self) -> Option<Duration> {
        Some(self.deadline?.saturating_duration_since(Instant::now()))
    }
}

impl Limits {
    /// Starts the clock.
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
