//! Shares out threads and time.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use inarow::Limits;

/// The jobs for each thread that may be begun before an earlier one has been handed over.
const AHEAD: u64 = 8;
/// Jobs grow until one takes about this long, so slow items still come out steadily.
const JOB_TIME: Duration = Duration::from_millis(10);

struct Sink<T, E, F> {
    /// A thread borrows it, so that the others need not wait while it writes.
    take: Option<F>,
    /// The number of the job whose turn it is.
    turn: u64,
    early: BTreeMap<u64, Result<T, E>>,
    failure: Option<E>,
}

/// Works through jobs on every thread, and hands the results over in the jobs' order.
///
/// `next` makes a job of about the size that it is given, which is at most `largest`. An error
/// from any of the three ends the run, after the results before it have been taken.
pub(crate) fn in_order<J, T: Send, E: Send>(
    (threads, largest): (usize, usize),
    next: impl FnMut(usize) -> Result<Option<J>, E> + Send,
    work: impl Fn(J) -> Result<T, E> + Sync,
    take: impl FnMut(T) -> Result<(), E> + Send,
) -> Result<(), E> {
    let source = Mutex::new((Some(next), 0));
    let sink = Mutex::new(Sink {
        take: Some(take),
        turn: 0,
        early: BTreeMap::new(),
        failure: None,
    });
    let (turned, size) = (Condvar::new(), AtomicUsize::new(1));
    let begin = || {
        let (next, number) = &mut *lock(&source);
        let is_far_ahead = |sink: &mut Sink<T, E, _>| {
            *number >= sink.turn + AHEAD * threads as u64 && sink.failure.is_none()
        };
        let has_failed = turned
            .wait_while(lock(&sink), is_far_ahead)
            .ok()?
            .failure
            .is_some();
        next.take_if(|_| has_failed);
        let job = next.as_mut()?(size.load(Relaxed)).transpose();
        next.take_if(|_| !matches!(job, Some(Ok(_))));
        *number += 1;
        Some((*number - 1, job?))
    };
    let run = || {
        while let Some((number, job)) = begin() {
            let (started, was) = (Instant::now(), size.load(Relaxed));
            let result = job.and_then(&work);
            match started.elapsed() < JOB_TIME {
                true => size.store(largest.min(2 * was), Relaxed),
                false => size.store(was.div_ceil(4), Relaxed),
            }
            let mut held = lock(&sink);
            held.early.insert(number, result);
            while let Sink {
                take: lent @ Some(_),
                failure: None,
                early,
                turn,
            } = &mut *held
                && let Some((result, mut take)) =
                    early.remove(turn).and_then(|it| Some((it, lent.take()?)))
            {
                drop(held);
                let failure = result.and_then(&mut take).err();
                held = lock(&sink);
                (held.take, held.failure, held.turn) = (Some(take), failure, held.turn + 1);
                turned.notify_all();
            }
        }
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its work.
        for _ in 1..threads {
            let _ = thread::Builder::new()
                .stack_size(8 << 20)
                .spawn_scoped(scope, run);
        }
        run();
    });
    lock(&sink).failure.take().map_or(Ok(()), Err)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What is left of `limits` for a command that `started` earlier.
pub(crate) fn rest(limits: &Limits, started: Instant) -> Limits {
    let left = limits
        .time()
        .map(|time| time.saturating_sub(started.elapsed()));
    left.into_iter().fold(limits.clone(), Limits::with_time)
}
