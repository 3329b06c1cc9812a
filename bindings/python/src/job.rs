//! Runs long work without the GIL and within the caller's limits. It shows the work's progress, and
//! cancels it on Ctrl-C.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use inarow::Limits;
use pyo3::prelude::*;

use crate::watch::Watch;

/// How often Python is asked whether a signal has come.
const POLL: Duration = Duration::from_millis(50);

/// The searches recurse, and some systems give a new thread very little stack.
const STACK_BYTES: usize = 16 << 20;

/// The `Limits` of `_limits.py`, which has checked them.
#[derive(Clone, Copy, Default, FromPyObject)]
pub struct UserLimits {
    seconds: Option<f64>,
    memory: Option<u64>,
    threads: Option<usize>,
}

impl UserLimits {
    pub fn to_limits(self) -> Limits {
        let mut limits = Limits::default();
        // With no number named, work would go to a pool that outlives the call. A process forked
        // after that would wait for ever for threads that it does not have.
        let threads = self.threads.unwrap_or_else(|| limits.threads());
        limits = limits.with_threads(threads);
        // A time too long for a `Duration`, such as infinity, is no limit.
        if let Some(Ok(time)) = self.seconds.map(Duration::try_from_secs_f64) {
            limits = limits.with_time(time);
        }
        if let Some(bytes) = self.memory {
            limits = limits.with_memory(bytes);
        }
        limits
    }
}

/// Does `work` with limits that Ctrl-C also ends.
pub fn run<T: Send>(
    py: Python<'_>,
    limits: UserLimits,
    work: impl FnOnce(&Limits) -> T + Send,
) -> PyResult<T> {
    let watch = Arc::<Watch>::default();
    let limits = limits.to_limits().with_progress(watch.clone());
    run_until_cancelled(py, &watch, || work(&limits))
}

/// Only the calling thread can hear Python's signals, so it listens while another does the work.
pub fn run_until_cancelled<T: Send>(
    py: Python<'_>,
    watch: &Watch,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    py.detach(|| {
        // Nothing is sent. The channel closes when the work ends, even by a panic.
        let (sender, receiver) = mpsc::channel::<()>();
        thread::scope(|scope| {
            let worker = new_thread().spawn_scoped(scope, move || {
                let _sender = sender;
                work()
            })?;
            if let Err(signal) = listen(&receiver, watch) {
                watch.cancel();
                return Err(signal);
            }
            match worker.join() {
                Ok(result) => Ok(result),
                Err(panic) => std::panic::resume_unwind(panic),
            }
        })
    })
}

/// Waits for the work to `end`, unless Python raises an exception first.
fn listen(end: &Receiver<()>, watch: &Watch) -> PyResult<()> {
    let is_working = || end.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout);
    if !is_working() && watch.waiting_notes().is_empty() {
        return Ok(());
    }
    let meter = Python::attach(|py| {
        let module = py.import("inarow._progress")?;
        module.call_method0("Meter").map(Bound::unbind)
    })?;
    let mut heard = Ok(());
    while heard.is_ok() && is_working() {
        heard = Python::attach(|py| py.check_signals().and_then(|()| watch.show(meter.bind(py))));
    }
    let closed = Python::attach(move |py| {
        meter.call_method0(py, "close")?;
        watch.pass_on_notes(meter.bind(py))
    });
    heard.and(closed)
}

/// Does `work` on each of `items`, on all the threads of `limits`, until the job is cancelled.
pub fn for_each_in_parallel<T: Send>(
    limits: &Limits,
    items: impl ExactSizeIterator<Item = T> + Send,
    work: impl Fn(T) + Sync,
) {
    let threads = limits.threads().min(items.len());
    let queue = Mutex::new(items);
    let take_one = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work_to_the_end = || {
        while !limits.progress().cancelled()
            && let Some(item) = take_one()
        {
            work(item);
        }
    };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its work.
            let _ = new_thread().spawn_scoped(scope, work_to_the_end);
        }
        work_to_the_end();
    });
}

/// What is left of `limits` for work that `started` earlier.
pub fn remaining(limits: &Limits, started: Instant) -> Limits {
    match limits.time() {
        Some(time) => limits
            .clone()
            .with_time(time.saturating_sub(started.elapsed())),
        None => limits.clone(),
    }
}

fn new_thread() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}
