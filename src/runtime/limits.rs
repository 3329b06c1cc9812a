//! What a long job may use.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use super::machine;
use super::progress::{CancellationOnly, Progress, Silent};

/// Limits on one call. Whatever they leave unproved is reported as unknown.
///
/// The default has no time limit, every core, and three quarters of the memory that the machine or
/// its container has free.
///
/// ```
/// use std::time::Duration;
/// use inarow::{Game, Limits, Position, Status};
///
/// let limits = Limits::default().with_time(Duration::from_secs(10)).with_threads(1);
/// assert_eq!(Position::new(Game::CONNECT4).status(&limits), Some(Status::Winnable));
/// ```
#[derive(Clone, Default)]
pub struct Limits {
    time: Option<Duration>,
    memory: Option<u64>,
    threads: Option<NonZeroUsize>,
    progress: Option<Arc<dyn Progress>>,
}

impl Limits {
    /// Stops each call after `time`.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self {
            time: Some(time),
            ..self
        }
    }

    /// Keeps tables within `bytes`.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self {
            memory: Some(bytes),
            ..self
        }
    }

    /// Uses at most `threads` threads; 0 means one per core.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self {
            threads: NonZeroUsize::new(threads),
            ..self
        }
    }

    /// Reports to `progress`.
    #[must_use]
    pub fn with_progress(self, progress: Arc<dyn Progress>) -> Self {
        Self {
            progress: Some(progress),
            ..self
        }
    }

    /// For a part of a job that counts its own steps: only cancellation gets through.
    pub(crate) fn without_reports(self) -> Self {
        match self.progress.clone() {
            Some(progress) => self.with_progress(Arc::new(CancellationOnly(progress))),
            None => self,
        }
    }

    pub(crate) fn without_time(self) -> Self {
        Self { time: None, ..self }
    }

    /// The time that a call may take, if it is limited.
    pub fn time(&self) -> Option<Duration> {
        self.time
    }

    /// The bytes that a job may use.
    pub fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(machine::safe_memory)
    }

    /// The bytes for a search's tables: the program itself takes the rest.
    pub(crate) fn table_memory(&self) -> u64 {
        const PROGRAM_BYTES: u64 = 7 << 20;
        let bytes = self.memory();
        bytes - PROGRAM_BYTES.min(bytes / 2)
    }

    /// The threads that a job may use.
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(machine::cores, NonZeroUsize::get)
    }

    /// The threads and the memory, where they were set.
    pub(crate) fn chosen(&self) -> (Option<usize>, Option<u64>) {
        (self.threads.map(NonZeroUsize::get), self.memory)
    }

    /// Who hears how a job is going.
    pub fn progress(&self) -> &dyn Progress {
        self.progress.as_deref().unwrap_or(&Silent)
    }

    /// Says how long a job of `core_seconds` will take, if that is minutes or more.
    pub(crate) fn warn_if_long(&self, core_seconds: f64) {
        const UNITS: [(&str, f64); 4] = [
            ("years", 365.0 * 86400.0),
            ("days", 86400.0),
            ("hours", 3600.0),
            ("minutes", 60.0),
        ];
        let cores = self.threads().min(machine::cores());
        let seconds = core_seconds / cores as f64;
        if let Some((unit, length)) = UNITS.iter().find(|(_, length)| seconds >= 2.0 * length) {
            let time = seconds / length;
            let noun = if cores == 1 { "core" } else { "cores" };
            self.progress().note(&format!(
                "this will take about {time:.0} {unit} on {cores} {noun}"
            ));
        }
    }

    /// Runs `job` with rayon held to the thread limit. Without a limit, or if the system refuses the
    /// threads, the caller's own pool serves.
    pub(crate) fn install<T: Send>(&self, job: impl FnOnce() -> T + Send) -> T {
        let build = |threads: NonZeroUsize| {
            rayon::ThreadPoolBuilder::new()
                .num_threads(threads.get())
                .build()
                .ok()
        };
        match self.threads.and_then(build) {
            Some(pool) => pool.install(job),
            None => job(),
        }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Limits")
            .field("time", &self.time)
            .field("memory", &self.memory)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}
