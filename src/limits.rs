//! What a long job may use, and how it reports progress.

use std::fmt;
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

/// Hears how a long job is going, and may call it off. Any thread may call any method.
pub trait Progress: Send + Sync {
    /// A stage has begun, of `total` steps where that is known.
    fn stage(&self, _name: &str, _total: Option<u64>) {}

    /// The current stage has made `steps` more steps.
    fn advance(&self, _steps: u64) {}

    /// Something the user should hear now, such as that the job will take days.
    fn note(&self, _message: &str) {}

    /// Asked often. Once it is true, the job ends as if its time had run out.
    fn cancelled(&self) -> bool {
        false
    }
}

struct Silent;

impl Progress for Silent {}

/// Limits on one call. Whatever they leave unproved is reported as unknown.
///
/// The default has no time limit, every core, and a safe share of the memory.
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

    pub(crate) fn time(&self) -> Option<Duration> {
        self.time
    }

    /// The bytes that a job may use.
    pub(crate) fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(crate::machine::safe_memory)
    }

    /// The bytes for a search's tables: the program itself takes the rest.
    pub(crate) fn table_memory(&self) -> u64 {
        const PROGRAM_BYTES: u64 = 7 << 20;
        let bytes = self.memory();
        bytes - PROGRAM_BYTES.min(bytes / 2)
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
            .map_or_else(crate::machine::cores, NonZeroUsize::get)
    }

    pub(crate) fn progress(&self) -> &dyn Progress {
        self.progress.as_deref().unwrap_or(&Silent)
    }

    /// Adds `key` to a search's dead ends, first forgetting them all rather than grow too large.
    pub(crate) fn remember<K: Eq + Hash>(&self, dead_ends: &mut FxHashSet<K>, key: K) {
        // A set that grows holds its old table and one twice as large, and two may be in use.
        let bytes = 8 * dead_ends.len() * (size_of::<K>() + 1);
        if dead_ends.len() == dead_ends.capacity()
            && bytes > 1 << 16
            && bytes as u64 > self.memory().min(1 << 30)
        {
            dead_ends.clear();
        }
        dead_ends.insert(key);
    }

    /// Says how long a job of `core_seconds` will take, if that is minutes or more.
    pub(crate) fn warn_if_long(&self, core_seconds: f64) {
        const UNITS: [(&str, f64); 4] = [
            ("years", 365.0 * 86400.0),
            ("days", 86400.0),
            ("hours", 3600.0),
            ("minutes", 60.0),
        ];
        let cores = self.threads().min(crate::machine::cores());
        let seconds = core_seconds / cores as f64;
        if let Some((unit, length)) = UNITS.iter().find(|(_, length)| seconds >= 2.0 * length) {
            let (time, s) = (seconds / length, if cores == 1 { "" } else { "s" });
            self.progress().note(&format!(
                "this will take about {time:.0} {unit} on {cores} core{s}"
            ));
        }
    }

    /// Runs `job` with rayon held to the thread limit.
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

    /// Starts the clock.
    pub(crate) fn start(&self) -> Budget<'_> {
        Budget {
            limits: self,
            deadline: self.time.and_then(|time| Instant::now().checked_add(time)),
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

/// An amount of memory in words, rounded up so that a limit of this size is enough.
pub(crate) fn size(bytes: f64) -> String {
    let units = ["KiB", "MiB", "GiB", "TiB", "PiB"];
    let power = (bytes.log2() / 10.0).clamp(1.0, units.len() as f64) as i32;
    let number = (bytes / 1024_f64.powi(power) * 10.0).ceil() / 10.0;
    format!("{number} {}", units[power as usize - 1])
}

/// A limit ended the work before it proved anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stopped;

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
        let now = Instant::now();
        let shorten =
            |deadline: Instant| now + deadline.saturating_duration_since(now).mul_f64(fraction);
        Self {
            limits: self.limits,
            deadline: self.deadline.map(shorten),
        }
    }
}
