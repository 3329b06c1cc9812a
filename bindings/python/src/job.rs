//! Runs long work without the GIL, and calls it off on Ctrl-C.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use inarow::{Limits, Progress};

use pyo3::prelude::*;

const POLL: Duration = Duration::from_millis(50);
const STACK_BYTES: usize = 16 << 20;

/// Seconds, bytes and threads, which `_limits.py` has checked.
#[derive(Clone, Copy, Default, FromPyObject)]
pub struct Given(Option<f64>, Option<u64>, Option<usize>);

impl Given {
    /// The threads are always named, so that no pool outlives a call and breaks a forked process.
    pub fn limits(self) -> Limits {
        let limits =
            Limits::default().with_threads(self.2.unwrap_or_else(|| Limits::default().threads()));
        let limits = self
            .0
            .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
            .into_iter()
            .fold(limits, Limits::with_time);
        self.1.into_iter().fold(limits, Limits::with_memory)
    }
}

#[derive(Default)]
pub struct Switch(AtomicBool);

impl Progress for Switch {
    fn cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}

pub fn run<T: Send>(
    py: Python<'_>,
    given: Given,
    work: impl FnOnce(&Limits) -> T + Send,
) -> PyResult<T> {
    let switch = Arc::<Switch>::default();
    let limits = given.limits().with_progress(switch.clone());
    watch(py, &switch, || work(&limits))
}

/// Only this thread can hear signals, so another does the work.
pub fn watch<T: Send>(
    py: Python<'_>,
    switch: &Switch,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    py.detach(|| {
        let (sender, done) = std::sync::mpsc::channel::<()>();
        thread::scope(|scope| {
            let worker = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, move || {
                    let _ends_with_the_work = sender;
                    work()
                })?;
            while done.recv_timeout(POLL) == Err(std::sync::mpsc::RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals())
                    .inspect_err(|_| switch.0.store(true, Relaxed))?;
            }
            Ok(worker
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}

/// Does `work` on each of `items`, on all the threads of `limits`, until the job is called off.
pub fn share<T: Send>(
    limits: &Limits,
    items: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(T) + Sync,
) {
    let (threads, items) = (limits.threads().min(items.len()), Mutex::new(items));
    let next = || {
        items
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .next()
            .filter(|_| !limits.progress().cancelled())
    };
    let drain = || std::iter::from_fn(next).for_each(&work);
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its work.
        (1..threads).for_each(|_| {
            drop(
                thread::Builder::new()
                    .stack_size(STACK_BYTES)
                    .spawn_scoped(scope, drain),
            )
        });
        drain();
    });
}

/// What is left of `limits` for work that `started` earlier.
pub fn rest(limits: &Limits, started: Instant) -> Limits {
    limits
        .time()
        .into_iter()
        .fold(limits.clone(), |limits, time| {
            limits.with_time(time.saturating_sub(started.elapsed()))
        })
}
