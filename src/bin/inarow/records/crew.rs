//! Shares the threads among records that need a search.
//!
//! Each record starts with one thread. Once no record is waiting, a long search stops, takes on
//! the idle threads and starts again; the solver's table keeps what it had proved.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use inarow::{Limits, Position, Progress, Status};

use super::DataError;
use super::fields::{Labeller, Labels};

/// A search shorter than this is not worth starting again.
const PATIENCE: Duration = Duration::from_millis(20);
/// How often finished records are handed over.
const REPORT: Duration = Duration::from_millis(100);

pub(super) struct Job {
    pub(super) position: Position,
    pub(super) status: Option<Status>,
    /// The part of the record's time that went into reading it.
    pub(super) spent: Duration,
}

struct Crew {
    limits: Limits,
    /// Threads that no search is using.
    idle: AtomicUsize,
    is_dismissed: AtomicBool,
}

/// One try at one record, which calls itself off when it has claimed more threads.
struct Attempt {
    crew: Arc<Crew>,
    /// The threads that it runs on, and so the most that it claims; 0 if more would not help.
    wanted: usize,
    started: Instant,
    claimed: AtomicUsize,
}

impl Progress for Attempt {
    fn cancelled(&self) -> bool {
        let Crew {
            limits,
            idle,
            is_dismissed,
        } = &*self.crew;
        // Each new start must add at least half as many threads again, so there are few.
        let leave =
            |idle: usize| (2 * idle >= self.wanted).then(|| idle.saturating_sub(self.wanted));
        if self.claimed.load(Relaxed) == 0
            && idle.load(Relaxed) > 0
            && self.started.elapsed() > PATIENCE
            && let Ok(before) = idle.fetch_update(Relaxed, Relaxed, leave)
        {
            self.claimed.fetch_add(before.min(self.wanted), Relaxed);
        }
        self.claimed.load(Relaxed) > 0
            || is_dismissed.load(Relaxed)
            || limits.progress().cancelled()
    }
}

/// Labels `jobs`, and hands `take` each new run of them in order.
pub(super) fn label(
    jobs: &[Job],
    labeller: &Labeller,
    limits: &Limits,
    mut take: impl FnMut(&mut dyn Iterator<Item = &Labels>) -> Result<(), DataError>,
) -> Result<(), DataError> {
    let hands = limits.threads().min(jobs.len());
    let crew = Arc::new(Crew {
        limits: limits.clone(),
        idle: AtomicUsize::new(limits.threads() - hands),
        is_dismissed: AtomicBool::new(false),
    });
    let results: Vec<OnceLock<Labels>> = jobs.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        // Nothing is sent: the channel closes when the last thread ends.
        let (working, ended) = mpsc::channel::<()>();
        for working in vec![working; hands] {
            scope.spawn(|| {
                while !crew.is_dismissed.load(Relaxed)
                    && let at = next.fetch_add(1, Relaxed)
                    && let Some(job) = jobs.get(at)
                {
                    results[at].get_or_init(|| work(&crew, job, labeller));
                }
                crew.idle.fetch_add(1, Relaxed);
                drop(working);
            });
        }
        let mut taken = 0;
        loop {
            let has_ended = ended.recv_timeout(REPORT) == Err(RecvTimeoutError::Disconnected);
            let ready = results[taken..].iter().map_while(OnceLock::get).count();
            // Asked after the results are counted, so that none cut short by Ctrl-C is written.
            let outcome = if limits.progress().cancelled() {
                Err(DataError::Interrupted)
            } else {
                take(&mut results[taken..][..ready].iter().filter_map(OnceLock::get))
            };
            taken += ready;
            if has_ended || outcome.is_err() {
                crew.is_dismissed.store(true, Relaxed);
                return outcome;
            }
        }
    })
}

fn work(crew: &Arc<Crew>, job: &Job, labeller: &Labeller) -> Labels {
    let (mut labels, mut threads, mut spent) = (Labels::of(job.status), 1, job.spent);
    loop {
        let attempt = Arc::new(Attempt {
            crew: crew.clone(),
            wanted: if labeller.solves() { threads } else { 0 },
            started: Instant::now(),
            claimed: AtomicUsize::new(0),
        });
        let mut limits = crew
            .limits
            .clone()
            .with_threads(threads)
            .with_progress(attempt.clone());
        if let Some(time) = limits.time() {
            limits = limits.with_time(time.saturating_sub(spent));
        }
        labeller.prove(&job.position, &mut labels, &limits);
        match attempt.claimed.load(Relaxed) {
            0 => break,
            claimed => threads += claimed,
        }
        spent += attempt.started.elapsed();
    }
    if threads > 1 {
        crew.idle.fetch_add(threads - 1, Relaxed);
    }
    labels
}
